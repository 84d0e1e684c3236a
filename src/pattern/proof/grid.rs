//! The token-grid theorem: finitely many rows make up every grid with a finite set of steps.

use std::collections::HashMap;
use std::convert::Infallible;

use super::{Hypotheses, Proof, ProvedPeriod, Theorem};
use crate::game::removals::NumberSet;
use crate::nimber::Mex;
use crate::pattern::Periodicity;
use crate::table::Packed;

const NAME: &str = "token grid";

/// The most moves looked at in search of the rows' periods: about a second.
const MOST_WORK: u64 = 400_000_000;

/// Every row that a grid with given steps can have, read from the right, with its period.
#[derive(Debug)]
pub(crate) struct GridRows {
    /// By the leftmost value of the row above, which the top row lacks.
    rows: HashMap<Option<u64>, ProvedPeriod>,
}

impl GridRows {
    pub(crate) const THEOREM: &str = NAME;

    /// `None` if some row's period is out of reach.
    pub(crate) fn prove(steps: &NumberSet) -> Option<Self> {
        let (mut rows, mut waiting, mut work) = (HashMap::new(), vec![None], MOST_WORK);
        while let Some(above) = waiting.pop() {
            let row = prove_row(steps, above, &mut work)?;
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

fn prove_row(steps: &NumberSet, above: Option<u64>, work: &mut u64) -> Option<ProvedPeriod> {
    let moves: u64 = steps.runs().iter().map(|run| run.end() - run.start() + 1).sum();
    let theorem = Theorem(Hypotheses::Subtraction { largest_removal: steps.largest() });
    let (mut values, mut mex) = (Packed::default(), Mex::default());
    loop {
        let len = (2 * values.len()).max(2 * steps.largest() + 16);
        // A square costs about as much as eight of its moves.
        *work = work.checked_sub((len - values.len()).checked_mul(moves + 8)?)?;
        for distance in values.len()..len {
            above.into_iter().for_each(|value| mex.insert(value));
            let Ok(()) = steps.try_each_up_to::<Infallible>(distance, |step| {
                mex.insert(values.get(distance - step));
                Ok(())
            });
            values.push(mex.take());
        }
        if let Some(proof) = theorem.prove(&values, "G") {
            return Some(proof.with_values(values));
        }
    }
}

/// Two rows of one grid that have the same leftmost value. Any steps will do.
#[derive(Clone, Copy)]
pub(crate) struct RowCycle {
    first: u64,
    again: u64,
}

impl RowCycle {
    /// `leftmost` runs from the top row down.
    pub(crate) fn find(leftmost: impl Iterator<Item = u64>) -> Option<Self> {
        let mut seen = HashMap::new();
        (0..)
            .zip(leftmost)
            .find_map(|(again, value)| Some(Self { first: seen.insert(value, again)?, again }))
    }

    /// The period, for every height, of the column that has `value(row)` in each row.
    pub(crate) fn prove(self, value: impl Fn(u64) -> u64) -> ProvedPeriod {
        let Self { first, again } = self;
        let (start, length) = (first + 1, again - first);
        let rows = (0..start).chain(start..=again).chain(start..=again);
        let values: Packed = rows.map(value).collect();
        let pattern = Periodicity::find(&values, length, false, |found| found.preperiod <= start);
        let pattern = pattern.expect("the column repeats after `length` at the latest");
        let argument = format!(
            "A row is determined by the leftmost value of the row above. Rows {first} and {again} \
             have the same one, so the rows after them repeat for every height."
        );
        Proof { pattern, theorem: NAME, argument }.with_values(values)
    }
}
