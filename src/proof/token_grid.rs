//! The token-grid theorem: finitely many rows make up every grid with a finite set of steps.

use std::collections::HashMap;

use super::period::{Proof, least_pattern};
use super::{PeriodProver, ProvedPeriod, Target, Theorem, doubling, grow_until_proved};
use crate::error::Result;
use crate::fill;
use crate::game::{Class, Game};
use crate::nimber::Convention;
use crate::rules::removals::NumberSet;
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// The most moves looked at in search of the rows' periods: about a second.
const MOST_WORK: u64 = 400_000_000;

/// Every row that a grid with given steps can have, read from the right, with its period.
#[derive(Debug)]
pub(crate) struct GridRows {
    /// The period of each row, by the leftmost value of the row above. The top row has `None`.
    rows: HashMap<Option<u64>, ProvedPeriod>,
}

impl GridRows {
    /// `None` if some row's period is out of reach.
    pub(crate) fn prove(steps: &NumberSet, settings: &Settings) -> Option<Self> {
        let (mut rows, mut waiting, mut work) = (HashMap::new(), vec![None], MOST_WORK);
        while let Some(above) = waiting.pop() {
            let row = prove_row(steps, above, &mut work, settings)?;
            // Any value of a row is leftmost at some width.
            let mut values: Vec<_> = row.values().iter().map(Some).collect();
            values.sort_unstable();
            values.dedup();
            rows.insert(above, row);
            values.retain(|value| !rows.contains_key(value) && !waiting.contains(value));
            waiting.extend(values);
        }
        Some(Self { rows })
    }

    /// The row below one whose leftmost value is `above`, or the top row.
    pub(crate) fn below(&self, above: Option<u64>) -> &ProvedPeriod {
        &self.rows[&above]
    }

    /// The nimber of a square of the grid with so many `cols`.
    pub(super) fn nimber(&self, cols: u64, row: u64, col: u64) -> Option<u64> {
        let leftmost = |above| self.below(above).nimber(cols - 1).map(|it| it.0).ok_or(());
        let above = leftmost_above(row, leftmost).ok()?;
        Some(self.below(above).nimber(cols - 1 - col)?.0)
    }

    pub(crate) fn argument(&self) -> String {
        format!(
            "Read from the right, a row is a subtraction game in which the leftmost value of the \
             row above is always on offer. With these steps {} such rows arise, and each has a \
             period by finite subtraction. In any one grid the rows repeat as soon as a leftmost \
             value does.",
            self.rows.len()
        )
    }
}

/// The leftmost value of the row above `row`, which the top row lacks. `leftmost` gives that of a row
/// from that of the row above, so the rows go round a cycle as soon as a value recurs.
pub(crate) fn leftmost_above<E>(
    row: u64,
    mut leftmost: impl FnMut(Option<u64>) -> Result<u64, E>,
) -> Result<Option<u64>, E> {
    let mut seen = vec![None];
    while seen.len() as u64 <= row {
        let next = Some(leftmost(seen[seen.len() - 1])?);
        if let Some(first) = seen.iter().position(|&above| above == next) {
            let cycle = &seen[first..];
            return Ok(cycle[((row - first as u64) % cycle.len() as u64) as usize]);
        }
        seen.push(next);
    }
    Ok(seen[row as usize])
}

fn prove_row(
    steps: &NumberSet,
    above: Option<u64>,
    work: &mut u64,
    settings: &Settings,
) -> Option<ProvedPeriod> {
    let moves: u64 = steps.runs().iter().map(|run| run.end() - run.start() + 1).sum();
    let (mut row, mut filled) = (PeriodProver::grid_row(steps, above, Convention::Normal), 0);
    let affordable = doubling(2 * steps.largest() + 16, u64::MAX).map_while(|len| {
        // A square costs about as much as eight of its moves.
        *work = work.checked_sub((len - filled).checked_mul(moves + 8)?)?;
        filled = len;
        Some(len)
    });
    grow_until_proved(&mut row, affordable, settings, |_| Ok(false)).ok()?;
    row.into_period().ok()?
}

/// The table of one grid, from which the period of each column is proved for every height.
pub(crate) struct GridColumns {
    table: Table,
}

impl GridColumns {
    /// Fills the table up to the end of `bounds`. `None` if the theorem does not cover `game`.
    pub(crate) fn fill(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Self>> {
        let Class::Grid = game.class() else { return Ok(None) };
        let table = fill::table(&*game.rules, &game.bounds(bounds), game.convention, settings)?;
        Ok(Some(Self { table }))
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// The period of a column, if the table shows that the rows repeat.
    pub(crate) fn period(&self, col: i64, shown: Target) -> Option<ProvedPeriod> {
        let &[rows, cols] = self.table.shape.axes()? else { return None };
        (rows.first == 0 && cols.first == 0).then_some(())?;
        let at = |row: u64, col: i64| self.table.values.get(row * cols.len + col as u64);
        let cycle = RowCycle::find((0..rows.len).map(|row| at(row, 0)))?;
        let target = if self.table.holds_outcomes() { Target::Outcomes } else { shown };
        Some(cycle.prove(target, |row| match shown {
            Target::Nimbers => at(row, col),
            Target::Outcomes => at(row, col).min(1),
        }))
    }
}

/// Two rows of one grid that have the same leftmost value. Any steps will do.
#[derive(Clone, Copy)]
struct RowCycle {
    first: u64,
    again: u64,
}

impl RowCycle {
    /// `leftmost` runs from the top row down.
    fn find(leftmost: impl Iterator<Item = u64>) -> Option<Self> {
        let mut seen = HashMap::new();
        (0..)
            .zip(leftmost)
            .find_map(|(again, value)| Some(Self { first: seen.insert(value, again)?, again }))
    }

    /// The period, for every height, of the column that has `value(row)` in each row.
    fn prove(self, target: Target, value: impl Fn(u64) -> u64) -> ProvedPeriod {
        let Self { first, again } = self;
        let (pattern, values) = least_pattern(first + 1, again - first, value);
        let argument = format!(
            "A row is determined by the leftmost value of the row above. Rows {first} and {again} \
             have the same one, so the rows after them repeat for every height."
        );
        Proof { pattern, theorem: Theorem::TokenGrid, argument }.with_values(values, target)
    }
}
