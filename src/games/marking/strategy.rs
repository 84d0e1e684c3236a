//! Solves the marking game at any size.
//!
//! The marked rows cut a board into gaps that do not affect each other, so a board is the sum of its
//! gaps. Each kind of gap has a formula for its nimber, which the tests compare with the table.
//!
//! ```text
//! nimber(board) = the xor of nimber(gap) over its gaps
//! to win: in each gap, solve for the rows at which a mark leaves two gaps of the wanted xor
//! ```

use std::iter::successors;

use super::notation::{Gap, marking};
use super::{GapKind, KINDS, MarkingBoard, MarkingGaps};
use crate::games::prelude::*;

const SOURCE: &str = "Marked rows cut the board into independent gaps. A gap of n rows is worth n \
    if one end is marked, (n + 1) mod 2 between marks in different columns, and n mod 2 otherwise.";

fn nimber(gap: Gap) -> u64 {
    let rows = gap.rows as u64;
    match gap.kind() {
        GapKind::End => rows,
        GapKind::Cross => (rows + 1) % 2,
        GapKind::Open | GapKind::Same => rows % 2,
    }
}

fn term(gap: Gap) -> Term {
    Term { label: format!("{}({})", KINDS[gap.kind() as usize].0, gap.rows), nimber: nimber(gap) }
}

/// Visits the row within `gap` and the side of each mark that xors its nimber with `change`.
fn marks(gap: Gap, change: u64, visit: &mut dyn FnMut(i64, bool) -> Visited) -> Visited {
    let target = nimber(gap) ^ change;
    for side in [false, true] {
        let (free, last) = (gap.free_rows(side), gap.rows - 1);
        let hits = |row: &i64| {
            free.contains(row)
                && gap.cut(*row, side).map(nimber).into_iter().fold(target, |a, b| a ^ b) == 0
        };
        let Some(wanted) = i64::try_from(target).ok().filter(|&it| it <= gap.rows) else { break };
        let rows: Box<dyn Iterator<Item = i64>> = match (gap.above, gap.below) {
            // The mark leaves two `end` gaps whose lengths must have a given sum and xor. The bits
            // that both lengths have are (sum − xor) / 2, and each bit of the xor may go to either.
            (None, None) => {
                let shared = (last - wanted) / 2;
                let shares = successors(Some(0), move |&bits| {
                    (bits != wanted).then(|| (bits - wanted) & wanted)
                });
                let rows = shares.map(move |bits| shared | bits);
                Box::new(rows.take(if hits(&shared) { usize::MAX } else { 0 }))
            }
            // The new `end` gap is worth its length, and the other gap is worth 0 or 1.
            (None, Some(_)) => Box::new([wanted & !1, wanted | 1].into_iter()),
            (Some(_), None) => Box::new([last - (wanted | 1), last - (wanted & !1)].into_iter()),
            // All marks on one side leave the same value.
            _ => Box::new(free.start..if hits(&free.start) { free.end } else { 0 }),
        };
        rows.filter(hits).try_for_each(|row| visit(row, side))?;
    }
    Ok(())
}

/// States that are whole boards.
impl Evaluator for MarkingBoard {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        Ok(self.gaps(state).into_iter().filter(|gap| gap.rows > 0).map(term).collect())
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        self.gaps(state).into_iter().try_for_each(|gap| {
            marks(gap, change, &mut |row, side| visit(&marking(state, gap.first + row, side)))
        })
    }

    fn source(&self) -> String {
        SOURCE.to_owned()
    }
}

fn gap_at(position: &[i64]) -> Gap {
    let (_, above, below) = KINDS[position[0] as usize];
    Gap { above, below, first: 0, rows: position[1] }
}

/// States that are sums of gaps.
impl Evaluator for MarkingGaps {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        Ok(state.chunks(2).map(gap_at).map(term).collect())
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        state.chunks(2).map(gap_at).enumerate().try_for_each(|(index, gap)| {
            marks(gap, change, &mut |row, side| {
                let left = gap.cut(row, side).map(Gap::position).concat();
                visit(&replaced(state, index, 2, &left))
            })
        })
    }

    fn source(&self) -> String {
        SOURCE.to_owned()
    }
}
