//! Adds up the values of an expression over the positions of a table.

use num_bigint::BigInt;
use rayon::prelude::*;

use super::check::{Lanes, Reader, Tables};
use super::names::Statement;
use super::witness::{Value, in_words};
use crate::error::{Error, Result};
use crate::expr::{BATCH, Evaluator};
use crate::settings::Settings;
use crate::table::Table;

/// Positions handed to a thread at a time.
const SHARE: u64 = 64 * BATCH as u64;

impl Statement {
    /// The sum of the text's values at the positions of `chosen`. Its calls read `tables`.
    pub(crate) fn sum(
        &self,
        chosen: &Table,
        tables: Tables<'_>,
        settings: &Settings,
    ) -> Result<BigInt> {
        tables.require_small_values()?;
        let reader = Reader { statement: self, tables };
        let loader = Reader { statement: self, tables: Tables { own: chosen, ..tables } };
        let share = |(evaluator, lanes): &mut (Evaluator, Lanes), share: u64| {
            let (mut sum, end) = (BigInt::ZERO, chosen.positions().min((share + 1) * SHARE));
            for start in (share * SHARE..end).step_by(BATCH) {
                settings.check_cancelled()?;
                let ranks = start..end.min(start + BATCH as u64);
                lanes.load(&loader, ranks.clone());
                let columns = lanes.columns(&loader);
                let batch =
                    evaluator.run(&self.claim, &columns, (ranks.end - start) as usize, &reader);
                if batch.fault.is_none() && batch.skipped.is_empty() {
                    sum += batch.values.iter().map(|&value| i128::from(value)).sum::<i128>();
                    continue;
                }
                // Mostly some term has passed 64 bits.
                for (lane, rank) in ranks.enumerate() {
                    let variables: Vec<_> = columns.iter().map(|column| column.get(lane)).collect();
                    let term = self.claim.evaluate_unbounded(&variables, &reader);
                    let term =
                        term.map_err(|fault| self.claim.error(fault, place(chosen, rank)))?;
                    sum += term.ok_or_else(|| outside(&place(chosen, rank)))?;
                }
            }
            Ok(sum)
        };
        let shares = (0..chosen.positions().div_ceil(SHARE)).into_par_iter();
        // The shares are joined in order, so that the error is the first in table order.
        let sums = shares.map_init(Default::default, share);
        sums.reduce(|| Ok(BigInt::ZERO), |earlier, later| Ok(earlier? + later?))
    }
}

fn place(table: &Table, rank: u64) -> String {
    let mut position = vec![0; table.columns().len()];
    table.shape.unrank(rank, &mut position);
    in_words(&Value::of_position(&*table.shape, position.into_iter().map(i128::from)))
}

fn outside(place: &str) -> Error {
    Error::input(format_args!(
        "at {place}, --sum reads a position outside the table; leave that one out with --where"
    ))
}
