//! The marking game on an n×2 board: a mark blocks the three nearest squares of the other column.

pub(super) mod boards;
mod notation;
mod strategy;

use std::collections::BTreeMap;
use std::iter::once_with;

use crate::count::parse_count;
use crate::games::prelude::*;
use crate::rules::heap_kinds::{FullSplits, HeapKind};
use crate::rules::plan::Run;
use crate::table::{Stacked, too_many_positions};
use boards::{Board, Boards};

pub(super) fn board(size: &str) -> Result<Game> {
    let rows = ["x2", "X2", "×2"].iter().find_map(|width| size.strip_suffix(width));
    match parse_count(rows.unwrap_or(size).trim()) {
        Ok(rows @ 1..=0x7fff_ffff_ffff_ffff) => Ok(Game::new(MarkingBoard { rows: rows as i64 })),
        _ => Err(Error::input("after the colon, give a positive number of rows")),
    }
}

const RULES: &str = "On a board of two columns, mark a free square. That also blocks the three \
                     neighbouring squares in the other column.";

const DEFAULT_GAP: u64 = 20;

/// Boards that differ only in this many last rows make a run: at most 8119 of them.
const ROWS_OF_A_RUN: u32 = 10;

/// What bounds a gap of unmarked rows. The number is the gap's first coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GapKind {
    /// Marks in different columns.
    Cross,
    /// A mark at one end.
    End,
    /// No mark.
    Open,
    /// Marks in the same column.
    Same,
}

impl GapKind {
    /// The gap between two ends, each the edge of the board or a mark, `true` on the right.
    pub(crate) fn between(above: Option<bool>, below: Option<bool>) -> Self {
        match (above, below) {
            (None, None) => Self::Open,
            (Some(above), Some(below)) if above == below => Self::Same,
            (Some(_), Some(_)) => Self::Cross,
            _ => Self::End,
        }
    }
}

/// Each [`GapKind`], in order, with its name and one pair of ends that makes it.
pub(crate) const KINDS: [(&str, Option<bool>, Option<bool>); 4] = [
    ("cross", Some(false), Some(true)),
    ("end", Some(false), None),
    ("open", None, None),
    ("same", Some(false), Some(false)),
];

/// The game as a sum of gaps. A position is a [`GapKind`] and its number of rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MarkingGaps;

/// The two gaps that a mark leaves of the one between these ends, for a mark on either side.
fn after_a_mark(above: Option<bool>, below: Option<bool>) -> [[usize; 2]; 2] {
    let gaps = |side| [GapKind::between(above, Some(side)), GapKind::between(Some(side), below)];
    [false, true].map(|side| gaps(side).map(|gap| gap as usize))
}

impl Ruleset for MarkingGaps {
    fn canonical(&self) -> String {
        "marking".to_owned()
    }

    fn describe(&self) -> String {
        format!("{RULES} Marked rows cut the board into gaps of n unmarked rows.")
    }

    fn kinds(&self) -> Vec<String> {
        KINDS.iter().map(|gap| gap.0.to_owned()).collect()
    }

    fn dimension(&self) -> usize {
        2
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let ((_, above, below), rows) = (KINDS[position[0] as usize], position[1]);
        for side in [false, true] {
            let blocked = |end: Option<bool>| i64::from(end == Some(!side));
            let (upper, lower) =
                (GapKind::between(above, Some(side)), GapKind::between(Some(side), below));
            for row in blocked(above)..rows - blocked(below) {
                visit(&[upper as i64, row, lower as i64, rows - 1 - row])?;
            }
        }
        Ok(())
    }

    fn rule_text(&self) -> Option<String> {
        let lines = KINDS.into_iter().flat_map(|(name, above, below)| {
            after_a_mark(above, below).map(|gaps| {
                let [upper, lower] = gaps.map(|gap| KINDS[gap].0);
                format!("{name}(n) -> {upper}(a) + {lower}(n - 1 - a)  for a in 0..n - 1\n")
            })
        });
        Some(format!("domain cross(n) if n >= 1\n{}", lines.dedup().join("")))
    }

    fn heap_kinds(&self) -> Option<Vec<HeapKind>> {
        let kind = |&(_, above, below): &(_, Option<bool>, Option<bool>)| {
            let leads_to = after_a_mark(above, below).into_iter().flatten().collect();
            // A mark takes one row, and only a gap between different columns may not be empty.
            let splits = FullSplits {
                leads_to,
                largest_removal: 1,
                most_heaps: 2,
                free_from: 1,
                settled: 0,
            };
            let least = u64::from(GapKind::between(above, below) == GapKind::Cross);
            HeapKind { least: Some(least), splits: Some(splits) }
        };
        Some(KINDS.iter().map(kind).collect())
    }

    fn splits(&self) -> bool {
        true
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let rows = bounds.axes(&["n"], DEFAULT_GAP)?[0];
        rows.len.checked_mul(KINDS.len() as u64).ok_or_else(too_many_positions)?;
        // Marks in different columns cannot touch.
        let cross = Axis { first: rows.first.max(1), len: rows.len - u64::from(rows.first == 0) };
        Ok(Stacked::of_kinds(self.kinds().into_iter().zip([cross, rows, rows, rows])))
    }
}

impl Shortcuts for MarkingGaps {
    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(Self))
    }
}

/// The game on whole boards. A position is the code of a [`Board`].
#[derive(Clone, Copy, Debug)]
struct MarkingBoard {
    rows: i64,
}

impl Ruleset for MarkingBoard {
    fn canonical(&self) -> String {
        format!("marking:{}", self.rows)
    }

    fn describe(&self) -> String {
        format!("{RULES} The board is {}×2.", self.rows)
    }

    fn dimension(&self) -> usize {
        1
    }

    #[inline(always)]
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let Board { left, right } = Board::from_code(position[0]);
        let unmarked = !(left | right) & ((1 << Boards::checked_rows(self.rows as u64)?) - 1);
        let each = |mut rows: u32| {
            std::iter::from_fn(move || {
                let lowest = rows & rows.wrapping_neg();
                rows ^= lowest;
                (lowest != 0).then_some(lowest)
            })
        };
        for row in each(unmarked & !(right << 1 | right >> 1)) {
            visit(&[Board { left: left | row, right }.code()])?;
        }
        for row in each(unmarked & !(left << 1 | left >> 1)) {
            visit(&[Board { left, right: right | row }.code()])?;
        }
        Ok(())
    }

    fn rule_text(&self) -> Option<String> {
        let rows = Boards::checked_rows(self.rows as u64).ok()?;
        Some(format!(
            "# Bit i of a coordinate says that row i of its column is marked.\n\
             param rows = {rows}\n\
             domain (left, right) if left | right < 2**rows\n\
             domain (left, right) if left & (right << 1 | right | right >> 1) == 0\n\
             (left, right) -> (left + 2**i, right)  for i in 0..rows - 1 if left & 2**i == 0\n\
             (left, right) -> (left, right + 2**i)  for i in 0..rows - 1 if right & 2**i == 0\n"
        ))
    }

    /// The text has a coordinate for each column of the board, and this game has one for both.
    fn rule_text_is_exact(&self) -> bool {
        false
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        if bounds.is_given() {
            return Err(Error::input(format_args!(
                "{} lists every board and takes no --from or --to; `marking --to N` gives the gaps",
                self.canonical()
            )));
        }
        Ok(Arc::new(Boards::new(self.rows as u64)?))
    }

    /// A move adds a mark, so runs whose first rows hold equally many marks are independent.
    fn plan(&self, _bounds: &Bounds) -> Result<Option<Plan>> {
        let shape = Arc::new(Boards::new(self.rows as u64)?);
        let boards = shape.clone();
        let layers = once_with(move || {
            let mut layers = BTreeMap::<_, Vec<_>>::new();
            for (first, ranks) in boards.blocks(ROWS_OF_A_RUN) {
                let marks = (first.left | first.right).count_ones();
                layers.entry(marks).or_default().push(Run { ranks, descending: true });
            }
            layers.into_values().rev()
        });
        Ok(Some(Plan { shape, layers: Box::new(layers.flatten()), lines: None }))
    }
}

impl Shortcuts for MarkingBoard {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(*self))
    }

    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(*self))
    }

    fn is_one_board(&self) -> bool {
        true
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        Some(Pieces::new(&MarkingGaps, |state| {
            Ok(self.gaps(state).into_iter().map(|gap| gap.position().to_vec()).collect())
        }))
    }
}
