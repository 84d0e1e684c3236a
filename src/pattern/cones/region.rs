//! A table as a box of small values, and the convex regions in which its patterns are sought.

use itertools::{Itertools, iproduct};

use super::lattice::{Lattice, Vector, dot, negated, padded, perpendicular, unit};

/// The value of a cell that is no position.
const ABSENT: u8 = u8::MAX;

/// A cell is far if it lies beyond this share of the side. Patterns are fitted on the far cells, and a
/// near cell that differs is an exception.
const NEAR_SHARE: i64 = 3;

/// A position, in a quarter of the room that a [`Vector`] takes.
pub(super) type Cell = [i16; 3];

#[inline]
pub(super) fn widened(cell: Cell) -> Vector {
    cell.map(i64::from)
}

/// The values of a game from the origin on.
pub(crate) struct Cube {
    sides: Vector,
    /// Whether the game has no position beyond each side.
    is_whole: [bool; 3],
    values: Vec<u8>,
}

impl Cube {
    /// No position yet. A coordinate runs to its entry in `ends`, or else is below `side`.
    pub(crate) fn new(ends: &[Option<u64>], side: u64) -> Self {
        let end = |axis: usize| ends.get(axis).copied().unwrap_or(Some(0));
        let sides = [0, 1, 2].map(|axis| end(axis).map_or(side, |end| end + 1) as i64);
        assert!(sides.iter().all(|&side| side <= i16::MAX.into()), "a cell has 16-bit coordinates");
        let values = vec![ABSENT; sides.iter().product::<i64>() as usize];
        Self { sides, is_whole: [0, 1, 2].map(|axis| end(axis).is_some()), values }
    }

    pub(crate) fn set(&mut self, position: &[i64], value: u8) {
        if let Some(index) = self.index(padded(position)) {
            self.values[index] = value;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    fn index(&self, point: Vector) -> Option<usize> {
        let is_inside = (0..3).all(|axis| (point[axis] as u64) < self.sides[axis] as u64);
        is_inside
            .then(|| ((point[0] * self.sides[1] + point[1]) * self.sides[2] + point[2]) as usize)
    }

    #[inline]
    pub(super) fn get(&self, point: Vector) -> Option<u8> {
        Some(self.values[self.index(point)?]).filter(|&value| value != ABSENT)
    }

    #[inline]
    fn is_far(&self, point: Vector) -> bool {
        (0..3).any(|axis| !self.is_whole[axis] && NEAR_SHARE * point[axis] >= self.sides[axis])
    }

    fn positions(&self, sides: Vector) -> impl Iterator<Item = Vector> {
        let points = iproduct!(0..sides[0], 0..sides[1], 0..sides[2]).map(Vector::from);
        points.filter(|&point| self.get(point).is_some())
    }

    pub(super) fn all_positions(&self) -> impl Iterator<Item = Vector> {
        self.positions(self.sides)
    }

    pub(super) fn near_positions(&self) -> impl Iterator<Item = Vector> {
        let near = |axis: usize| match self.is_whole[axis] {
            true => self.sides[axis],
            false => (self.sides[axis] + NEAR_SHARE - 1) / NEAR_SHARE,
        };
        self.positions([0, 1, 2].map(near))
    }

    /// The region of all positions.
    pub(super) fn whole(&self) -> Region {
        let end = |axis: usize| Half { form: negated(unit(axis)), least: 1 - self.sides[axis] };
        let ends = (0..3).filter(|&axis| self.is_whole[axis]).map(end);
        let mut cells = Vec::with_capacity(self.len());
        let far = self.all_positions().filter(|&point| self.is_far(point));
        far.for_each(|point| cells.push(point.map(|entry| entry as i16)));
        Region::new(orthant().chain(ends).collect(), cells)
    }
}

/// The points at which a linear form is at least some number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Half {
    pub(crate) form: Vector,
    pub(crate) least: i64,
}

impl Half {
    #[inline]
    pub(super) fn has(self, point: Vector) -> bool {
        dot(self.form, point) >= self.least
    }

    pub(super) fn opposite(self) -> Self {
        Self { form: negated(self.form), least: 1 - self.least }
    }
}

/// The half-spaces in which no coordinate is negative.
pub(super) fn orthant() -> impl Iterator<Item = Half> {
    (0..3).map(|axis| Half { form: unit(axis), least: 0 })
}

/// The edges of the cone of directions in which one can go for ever within all of `halves`.
pub(super) fn rays(halves: &[Half]) -> Vec<Vector> {
    let pairs = halves.iter().tuple_combinations();
    let lines = pairs.filter_map(|(one, other)| perpendicular(one.form, other.form));
    let rays = lines.flat_map(|line| [line, negated(line)]);
    rays.filter(|&ray| halves.iter().all(|half| dot(half.form, ray) >= 0)).unique().collect()
}

/// The far positions that lie in some half-spaces.
pub(super) struct Region {
    halves: Vec<Half>,
    /// It spans the directions in which the region is unbounded. Only those can be periods.
    pub(super) directions: Lattice,
    pub(super) cells: Vec<Cell>,
}

impl Region {
    fn new(halves: Vec<Half>, cells: Vec<Cell>) -> Self {
        Self { directions: Lattice::of(rays(&halves)), halves, cells }
    }

    pub(super) fn has(&self, cube: &Cube, point: Vector) -> bool {
        cube.is_far(point) && self.halves.iter().all(|half| half.has(point))
    }

    /// The part within `half`, and the rest.
    pub(super) fn split(self, half: Half) -> [Self; 2] {
        let (within, rest) = self.cells.into_iter().partition(|&cell| half.has(widened(cell)));
        [(half, within), (half.opposite(), rest)]
            .map(|(half, cells)| Self::new([&self.halves[..], &[half]].concat(), cells))
    }

    /// The mean of the cells, rounded down.
    pub(super) fn middle(&self) -> Cell {
        let mean = |axis: usize| {
            let sum: i64 = self.cells.iter().map(|cell| i64::from(cell[axis])).sum();
            (sum / self.cells.len() as i64) as i16
        };
        [0, 1, 2].map(mean)
    }

    /// All cells by their distance from `centre`, in a counting sort.
    pub(super) fn around(&self, centre: Cell) -> Vec<Cell> {
        let mut starts = Vec::new();
        for &cell in &self.cells {
            let next = distance(cell, centre) + 1;
            if next >= starts.len() {
                starts.resize(next + 1, 0);
            }
            starts[next] += 1;
        }
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut sorted = vec![centre; self.cells.len()];
        for &cell in &self.cells {
            let start = &mut starts[distance(cell, centre)];
            sorted[*start] = cell;
            *start += 1;
        }
        sorted
    }
}

/// The largest difference in one coordinate.
#[inline]
pub(super) fn distance(a: Cell, b: Cell) -> usize {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2])).into()
}
