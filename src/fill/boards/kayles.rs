//! The moves and components of Node-Kayles and Arc-Kayles. Cram is Arc-Kayles on a grid.

use std::collections::BTreeMap;

use super::arena::Moves;
use super::lanes::LaneMoves;
use crate::rules::board::{Board, Play};
use crate::rules::cells::{Sets, Word};

/// With more distinct differences between the ends of edges, visiting each vertex is quicker than
/// shifting the whole set once for each difference.
const MOST_SHIFTS: usize = 6;

/// A graph may have dense parts if one pair of vertices in so many is an edge.
const DENSE_SHARE: usize = 8;

/// A rectangle whose cells are joined exactly where they share a side, or perhaps a corner too.
#[derive(Clone, Copy)]
struct Lattice<W> {
    stride: u32,
    /// The cells that are not in the last column.
    has_right: W,
    has_corners: bool,
}

impl<W: Word> Lattice<W> {
    fn of(board: &Board, neighbours: &[W]) -> Option<Self> {
        let stride = Some(board.rows_and_columns().1).filter(|&it| (1..64).contains(&it))?;
        let is_near = |a: u32, b: u32, has_corners: bool| {
            let (down, across) =
                ((a / stride).abs_diff(b / stride), (a % stride).abs_diff(b % stride));
            down + across == 1 || (has_corners && down == 1 && across == 1)
        };
        let has_corners = [false, true].into_iter().find(|&has_corners| {
            let near = |cell| W::of((0..board.cells).filter(|&it| is_near(cell, it, has_corners)));
            (0..).zip(neighbours).all(|(cell, &around)| around == near(cell))
        })?;
        let has_right = W::of((0..board.cells).filter(|cell| cell % stride + 1 < stride));
        Some(Self { stride, has_right, has_corners })
    }
}

pub(super) struct Kayles<W> {
    /// Whether a move removes an edge's ends, and not a vertex with its neighbours.
    arcs: bool,
    neighbours: Vec<W>,
    /// Each difference d with the vertices v that are joined to v + d. Empty if there are many.
    shifts: Vec<(u32, W)>,
    lattice: Option<Lattice<W>>,
    /// Whether it is Node-Kayles, and a share of all pairs are edges that makes dense parts usual.
    is_dense: bool,
}

impl<W: Word> Kayles<W> {
    pub(super) fn new(board: &Board, edges: &[(u32, u32)]) -> Self {
        let (mut neighbours, mut shifts) = (vec![W::EMPTY; board.cells as usize], BTreeMap::new());
        for &(one, other) in edges {
            neighbours[one as usize] = neighbours[one as usize] | W::cell(other);
            neighbours[other as usize] = neighbours[other as usize] | W::cell(one);
            let lower = shifts.entry(one.abs_diff(other)).or_insert(W::EMPTY);
            *lower = *lower | W::cell(one.min(other));
        }
        if shifts.len() > MOST_SHIFTS {
            shifts.clear();
        }
        let arcs = matches!(board.play, Play::Edges(_));
        let pairs = board.cells as usize * board.cells.saturating_sub(1) as usize / 2;
        let is_dense = !arcs && shifts.is_empty() && DENSE_SHARE * edges.len() >= pairs;
        let lattice = Lattice::of(board, &neighbours);
        Self { arcs, neighbours, lattice, is_dense, shifts: shifts.into_iter().collect() }
    }

    /// The neighbours of the vertices in `set`.
    #[inline(always)]
    fn around(&self, set: W) -> W {
        if self.shifts.is_empty() {
            set.cells().fold(W::EMPTY, |around, vertex| around | self.neighbours[vertex as usize])
        } else {
            self.around_by_shifts(set)
        }
    }

    #[inline(always)]
    fn around_by_shifts<T: Sets<W>>(&self, set: T) -> T {
        if let Some(Lattice { stride, has_right, has_corners }) = self.lattice {
            let beside = (set & has_right) << 1 | set >> 1 & has_right;
            // The compiler knows a shift by less than 64 to be quicker in a wide word.
            let (band, stride) = (if has_corners { set | beside } else { set }, stride % 64);
            return beside | band << stride | band >> stride;
        }
        let mut around = set & W::EMPTY;
        for &(by, lower) in &self.shifts {
            around = around | (set & lower) << by | set >> by & lower;
        }
        around
    }

    /// Drops the vertices that Arc-Kayles has no use for: those without a neighbour, and all but
    /// one of the leaves on the same neighbour, since only one of them can ever be taken.
    #[inline(always)]
    fn trimmed(&self, set: W) -> W {
        if !self.shifts.is_empty() {
            return self.trimmed_by_shifts(set);
        }
        let (mut kept, mut stems) = (set, W::EMPTY);
        for vertex in set.cells() {
            let around = self.neighbours[vertex as usize] & set;
            if around.len() <= 1 {
                if stems.includes(around) {
                    kept = kept ^ W::cell(vertex);
                }
                stems = stems | around;
            }
        }
        kept
    }

    #[inline(always)]
    fn trimmed_by_shifts<T: Sets<W>>(&self, set: T) -> T {
        // With the shifts of a grid known, the loops over them unroll.
        match self.shifts[..] {
            [(1, across), down] => Self::trimmed_with(&[(1, across), down], set),
            _ => Self::trimmed_with(&self.shifts, set),
        }
    }

    #[inline(always)]
    fn trimmed_with<T: Sets<W>>(shifts: &[(u32, W)], set: T) -> T {
        let [mut once, mut twice, mut stems] = [set & W::EMPTY; 3];
        for &(by, lower) in shifts {
            for around in [(set & lower) << by, set >> by & lower] {
                (once, twice) = (once | around, twice | once.meet(around));
            }
        }
        let mut kept = set.meet(once);
        let leaves = kept.meet(!twice);
        for &(by, lower) in shifts {
            let (above, below) = (set.meet((leaves & lower) << by), set.meet(leaves >> by & lower));
            kept = kept ^ above.meet(stems) >> by ^ below.meet(stems | above) << by;
            stems = stems | above | below;
        }
        kept
    }
}

impl LaneMoves for Kayles<u64> {
    fn suits_lanes(&self) -> bool {
        !self.shifts.is_empty()
    }

    #[inline(always)]
    fn removals(&self, set: u64, mut visit: impl FnMut(u64)) {
        if self.arcs {
            for &(by, lower) in &self.shifts {
                for vertex in (set & lower & set >> by).cells() {
                    visit((1 | 1 << by) << vertex);
                }
            }
        } else {
            for vertex in set.cells() {
                visit(1 << vertex | self.neighbours[vertex as usize]);
            }
        }
    }

    #[inline(always)]
    fn joined<T: Sets<u64>>(&self, sets: T) -> (T, impl Fn(T) -> T) {
        let sets = if self.arcs { self.trimmed_by_shifts(sets) } else { sets };
        (
            sets,
            #[inline(always)]
            move |reached| reached | sets.meet(self.around_by_shifts(reached)),
        )
    }
}

impl<W: Word> Moves<W> for Kayles<W> {
    #[inline(always)]
    fn moves(&self, set: W, mut visit: impl FnMut(W, W) -> bool) -> bool {
        // One call of `visit`, so that it is compiled in line once.
        let (mut waiting, mut vertex, mut partners) = (set, W::EMPTY, W::EMPTY);
        loop {
            let (needed, removed) = if !partners.is_empty() {
                let ends = vertex | W::cell(partners.first());
                partners = partners.without_first();
                (ends, ends)
            } else if waiting.is_empty() {
                return true;
            } else {
                let around = self.neighbours[waiting.first() as usize];
                (vertex, waiting) = (W::cell(waiting.first()), waiting.without_first());
                if self.arcs {
                    partners = around & waiting;
                    continue;
                }
                (vertex, vertex | around & set)
            };
            if !visit(needed, removed) {
                return false;
            }
        }
    }

    #[inline(always)]
    fn split(&self, set: W, removed: Option<W>, mut visit: impl FnMut(W)) {
        let mut rest = if self.arcs { self.trimmed(set) } else { set };
        // Every component of what was connected touches a vertex that is gone. So once a flood has
        // reached all the vertices that touch one, the rest is one component.
        let mut seeds = match removed {
            Some(removed) => self.around(removed | set ^ rest) & rest,
            None => rest,
        };
        while !rest.is_empty() {
            let mut component = W::cell(seeds.first());
            let mut frontier = component;
            if self.lattice.is_some() {
                // Steps are so quick here that it pays to take several between two tests.
                let step = |set: W| (set | self.around_by_shifts(set)) & rest;
                while !component.includes(seeds) && !frontier.is_empty() {
                    let before = step(step(component));
                    component = step(before);
                    frontier = component ^ before;
                }
            }
            while !frontier.is_empty() {
                if (seeds & !component).is_empty() {
                    component = rest;
                    break;
                }
                frontier = self.around(frontier) & rest & !component;
                component = component | frontier;
            }
            (rest, seeds) = (rest ^ component, seeds & !component);
            visit(component);
        }
    }

    /// The classes of two or more vertices that have the same neighbours, apart from each other.
    fn twins(&self) -> Vec<Vec<u32>> {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for (vertex, &around) in (0..).zip(&self.neighbours) {
            classes.entry(around).or_default().push(vertex);
            classes.entry(around | W::cell(vertex)).or_default().push(vertex);
        }
        classes.into_values().filter(|class| class.len() > 1).collect()
    }

    fn dense_graph(&self) -> Option<&[W]> {
        self.is_dense.then_some(&self.neighbours)
    }

    #[inline(always)]
    fn most_cells_of_one_move(&self) -> u32 {
        2 + u32::from(self.arcs)
    }
}
