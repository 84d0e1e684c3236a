//! Derives a heap game with several kinds from a strip on which every move cuts the board in two.
//!
//! A *segment* is n columns of the strip, less some cells at each end. The two patterns of missing
//! cells are its kind. Each move is first made on a strip without ends. If no later move can touch
//! both what is left of it and what is right of it, the same holds on any part of that strip, so
//! the move cuts every segment into two segments.
//!
//! An end bears on a move only from as far away as its own length and the reach of the move. So a
//! few distances from each end, and one case for all greater distances, give the moves of a kind
//! for every n at once. New kinds are derived in turn, until the moves lead to no other.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

/// The name of the kind that is the empty strip, if there are several kinds.
pub(crate) const WHOLE: &str = "whole";

/// A column is the bits of a `u32`.
pub(crate) const WIDEST_STRIP: u32 = 32;

/// With more kinds, tables of heaps are no quicker than a search of the board.
const MOST_KINDS: usize = 64;

/// A move that can be made at every column. Its cells are a row and a column, and the leftmost
/// needed cell is in column 0.
#[derive(Clone, Debug)]
pub(crate) struct Stencil {
    pub(crate) needed: Vec<(u32, i64)>,
    /// Includes the needed cells.
    pub(crate) removed: Vec<(u32, i64)>,
}

/// The missing cells of each column, from the outermost to the last that lacks any.
pub(crate) type End = Vec<u32>;

/// The rule file of the strip of `width` rows, unless some move does not cut it or the kinds are
/// too many. The `stencils` as a whole must stay the same when the strip is flipped either way.
pub(crate) fn derive(width: u32, stencils: &[Stencil]) -> Option<String> {
    derive_from(width, stencils, &Default::default()).map(|(rules, _)| rules)
}

/// As [`derive`], for play that begins on a segment with these `ends`. It also gives the name of that
/// segment's kind.
pub(crate) fn derive_from(
    width: u32,
    stencils: &[Stencil],
    ends: &[End; 2],
) -> Option<(String, String)> {
    let reach = stencils.iter().flat_map(|it| &it.removed).map(|cell| cell.1.abs()).max()?;
    let strip = Strip { width, full: u32::MAX >> (u32::BITS - width), reach };
    let cuts = stencils.iter().map(|it| strip.cut(it, stencils)).collect::<Option<Vec<_>>>()?;
    let mut closure = Closure { strip, kinds: Vec::new(), lines: BTreeSet::new() };
    closure.kind(ends);
    for kind in 0..=MOST_KINDS {
        if kind == closure.kinds.len() {
            return Some(closure.text());
        }
        cuts.iter().for_each(|cut| closure.add_moves(kind, cut));
    }
    None
}

#[derive(Clone, Copy)]
struct Strip {
    width: u32,
    /// A column with all its cells.
    full: u32,
    /// No move touches a column farther than this from its column 0.
    reach: i64,
}

/// What a move leaves of a strip without ends.
struct Cut {
    /// The columns that its needed cells span.
    span: i64,
    /// The left side as it faces the right end, and the right side, mirrored, as it faces the left.
    sides: [Side; 2],
}

/// One side of a cut, with columns that count up towards the end that it faces.
struct Side {
    needed: Vec<(u32, i64)>,
    /// The cells of the columns from `first` on. Earlier columns are full, and later ones empty.
    columns: Vec<u32>,
    first: i64,
}

/// The numbers from `least` on if `is_open`, and else that one number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    least: i64,
    is_open: bool,
}

/// The new end of a side, and how many columns it has beyond those before the move.
type Outcome = (End, i64);

impl Strip {
    /// `None` if later moves can join the two sides of `made`.
    fn cut(self, made: &Stencil, stencils: &[Stencil]) -> Option<Cut> {
        let reach = self.reach;
        let is_free = |cell: &(u32, i64)| !made.removed.contains(cell);
        // A move farther out touches only columns beyond the reach, all on one side.
        let (mut live, mut joins) = (BTreeSet::new(), Vec::new());
        for (column, stencil) in iproduct!(-2 * reach..=2 * reach, stencils) {
            let placed =
                |cells: &[(u32, i64)]| Vec::from_iter(cells.iter().map(|it| (it.0, it.1 + column)));
            if placed(&stencil.needed).iter().all(is_free) {
                live.extend(placed(&stencil.needed));
                joins.push(Vec::from_iter(placed(&stencil.removed).into_iter().filter(is_free)));
            }
        }
        let mut right = BTreeSet::new();
        while let Some(index) =
            joins.iter().position(|cells| cells.iter().any(|it| it.1 > reach || right.contains(it)))
        {
            right.extend(joins.swap_remove(index));
        }
        if right.iter().any(|cell| cell.1 < -reach) {
            return None;
        }
        let span = made.needed.iter().map(|cell| cell.1).max()? + 1;
        let column = |is_right: bool, column: i64| {
            let has = |&row: &u32| {
                live.contains(&(row, column)) && right.contains(&(row, column)) == is_right
            };
            (0..self.width).filter(has).fold(0, |cells, row| cells | 1 << row)
        };
        let left = Side {
            needed: made.needed.clone(),
            columns: (-reach..=reach).map(|at| column(false, at)).collect(),
            first: -reach,
        };
        let right = Side {
            needed: made.needed.iter().map(|&(row, at)| (row, span - 1 - at)).collect(),
            columns: (-reach..=reach).rev().map(|at| column(true, at)).collect(),
            first: span - 1 - reach,
        };
        Some(Cut { span, sides: [left, right] })
    }

    /// What becomes of `side` where `distance` columns lie between the move and `end`. `None` if
    /// the move needs a cell that the end lacks.
    fn outcome(self, side: &Side, span: i64, end: &End, distance: i64) -> Option<Outcome> {
        let last = span + distance - 1;
        let missing = |column: i64| end.get((last - column) as usize).copied().unwrap_or(0);
        if side.needed.iter().any(|&(row, column)| missing(column) >> row & 1 == 1) {
            return None;
        }
        let cells = |column: i64| match usize::try_from(column - side.first) {
            Ok(index) => side.columns.get(index).map_or(0, |cells| cells & !missing(column)),
            Err(_) => self.full & !missing(column),
        };
        let untouched = side.first.min(-(end.len() as i64)) - 1;
        let outermost = (untouched..=last).rfind(|&column| cells(column) != 0)?;
        let mut new: End = (untouched..=outermost).rev().map(|it| self.full ^ cells(it)).collect();
        new.truncate(new.iter().rposition(|&missing| missing != 0).map_or(0, |index| index + 1));
        Some((new, outermost + 1))
    }

    /// The outcome at every distance from `end` at which the move can be made.
    fn cases(self, side: &Side, span: i64, end: &End) -> Vec<(Distance, Outcome)> {
        // From this distance on, the end lies wholly beyond the side's last column.
        let far = end.len() as i64 + self.reach;
        let outcomes: Vec<_> = (0..=far).map(|it| self.outcome(side, span, end, it)).collect();
        let unlike = outcomes.iter().rposition(|outcome| Some(outcome) != outcomes.last());
        let settled = unlike.map_or(0, |distance| distance as i64 + 1);
        let case = |(least, outcome): (i64, Option<Outcome>)| {
            Some((Distance { least, is_open: least == settled }, outcome?))
        };
        (0..=settled).zip(outcomes).filter_map(case).collect()
    }

    fn flipped(self, end: &End) -> End {
        end.iter().map(|missing| missing.reverse_bits() >> (u32::BITS - self.width)).collect()
    }
}

/// From the kind `from`, remove `removed` columns and leave `parts`. A part whose size is open
/// takes its share of the rest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    from: usize,
    parts: Vec<(usize, Distance)>,
    removed: i64,
}

struct Closure {
    strip: Strip,
    /// The left end and the right end of each.
    kinds: Vec<[End; 2]>,
    lines: BTreeSet<Line>,
}

impl Closure {
    /// The index of the kind with these ends, or with their images under a flip.
    fn kind(&mut self, ends: &[End; 2]) -> usize {
        let sorted = |mut ends: [End; 2]| {
            ends.sort();
            ends
        };
        let ends =
            sorted(ends.clone()).min(sorted(ends.each_ref().map(|it| self.strip.flipped(it))));
        self.kinds.iter().position(|known| *known == ends).unwrap_or_else(|| {
            self.kinds.push(ends);
            self.kinds.len() - 1
        })
    }

    fn add_moves(&mut self, from: usize, cut: &Cut) {
        let [left_end, right_end] = self.kinds[from].clone();
        let befores = self.strip.cases(&cut.sides[1], cut.span, &left_end);
        let afters = self.strip.cases(&cut.sides[0], cut.span, &right_end);
        for (before, after) in iproduct!(befores, afters) {
            let (before, (right_start, right_gain)) = before;
            let (after, (left_stop, left_gain)) = after;
            let ends = [[left_end.clone(), left_stop], [right_start, right_end.clone()]];
            for (left, right) in iproduct!(sizes(before, left_gain), sizes(after, right_gain)) {
                let (mut removed, mut parts) = (cut.span - left_gain - right_gain, Vec::new());
                for (ends, size) in ends.iter().zip([left, right]) {
                    removed += if size.is_open { 0 } else { size.least };
                    if size.is_open || size.least > 0 {
                        parts.push((self.kind(ends), size));
                    }
                }
                parts.sort_unstable_by_key(|&(kind, size)| (!size.is_open, kind, size));
                self.lines.insert(Line { from, parts, removed });
            }
        }
    }

    /// The rule file, and the name of the first kind.
    fn text(&self) -> (String, String) {
        let mut ends: Vec<_> = self.kinds.iter().flatten().filter(|end| !end.is_empty()).collect();
        ends.sort_by_key(|&end| (end.len(), end));
        ends.dedup();
        let number = |end: &End| ends.iter().position(|&known| known == end).map(|index| index + 1);
        let name = |kind: usize| match self.kinds[kind].each_ref().map(number) {
            _ if self.kinds.len() == 1 => String::new(),
            [Some(left), Some(right)] => format!("gap{left}_{right}"),
            [Some(end), None] | [None, Some(end)] => format!("end{end}"),
            [None, None] => WHOLE.to_owned(),
        };
        let mut text = String::new();
        if !ends.is_empty() {
            text += "# Every move cuts the strip. A part of n columns is `whole`, `endI` with one end of shape I,\n\
                     # or `gapI_J` with two. Each shape is drawn from the outside in, with x for a missing cell.\n";
        }
        for (number, end) in (1..).zip(&ends) {
            let row = |row: u32| {
                String::from_iter(end.iter().map(|it| if it >> row & 1 == 1 { 'x' } else { '.' }))
            };
            text += &format!("#   {number}  {}\n", (0..self.strip.width).map(row).join("/"));
        }
        (self.lines.iter().fold(text, |text, line| text + &line.text(name)), name(0))
    }
}

/// The sizes of a part that has `gain` more columns than `distance`. Those below 0, which stand for
/// nothing being left, come one by one.
fn sizes(distance: Distance, gain: i64) -> impl Iterator<Item = Distance> + Clone {
    let least = distance.least + gain;
    let last = if distance.is_open { least.max(0) } else { least };
    (least..=last).map(move |least| Distance { least, is_open: distance.is_open && least == last })
}

impl Line {
    fn text(&self, name: impl Fn(usize) -> String) -> String {
        let n_less = |less: i64| match less {
            0 => "n".to_owned(),
            1.. => format!("n - {less}"),
            _ => format!("n + {}", -less),
        };
        let open: Vec<_> =
            self.parts.iter().map(|part| part.1).filter(|size| size.is_open).collect();
        let (shares, clause) = match open[..] {
            [] => (vec![], format!("if n == {}", self.removed)),
            [rest] => {
                (vec![n_less(self.removed)], format!("if n >= {}", self.removed + rest.least))
            }
            [first, .., second] => (
                vec!["a".to_owned(), format!("{} - a", n_less(self.removed))],
                format!("for a in {}..{}", first.least, n_less(self.removed + second.least)),
            ),
        };
        let part = |(index, &(kind, size)): (usize, &(usize, Distance))| {
            format!("{}({})", name(kind), shares.get(index).unwrap_or(&size.least.to_string()))
        };
        let parts: Vec<_> = self.parts.iter().enumerate().map(part).collect();
        let option = if parts.is_empty() { "0".to_owned() } else { parts.join(" + ") };
        super::written::line(&format!("{}(n)", name(self.from)), &option, &[clause])
    }
}
