//! Solves the token game on a grid of any size.
//!
//! A row depends on the rest of the grid only through the value of the leftmost square of the row
//! above. So the rows go round a cycle as soon as that value recurs. Read from the right, a row is a
//! subtraction game in which that one value is always on offer, so each row has a period too.
//!
//! ```text
//! above = none
//! for each row from the top, until `above` recurs:  above = row(above)[the leftmost square]
//! find the wanted row's place in that cycle, and read the square from the row's period
//! ```

use std::collections::HashMap;

use super::Grid;
use crate::games::prelude::*;
use crate::laws::HeapValues;
use crate::proof::{PeriodProver, doubling, grow_until_proved, leftmost_above};
use crate::rules::removals::NumberSet;

/// The value that starts the row above, which the top row lacks.
type Above = Option<u64>;

/// Nimbers, or under misère play 0 for P and 1 for N.
pub(super) struct Rows<'a> {
    grid: &'a Grid,
    convention: Convention,
    settings: &'a Settings,
    /// The values of each row met so far, indexed by the distance from the right edge. They are
    /// kept only if the steps are finitely many.
    rows: HashMap<Above, HeapValues>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(grid: &'a Grid, convention: Convention, settings: &'a Settings) -> Self {
        Self { grid, convention, settings, rows: HashMap::new() }
    }

    fn above(&mut self, row: u64) -> Result<Above> {
        leftmost_above(row, |above| self.in_row(above, self.grid.cols - 1))
    }

    fn in_row(&mut self, above: Above, distance: u64) -> Result<u64> {
        let Some(steps) = &self.grid.steps.0 else {
            return Ok(match (self.convention, above) {
                (Convention::Misere, None) => u64::from(distance != 1),
                (Convention::Misere, Some(above)) => u64::from(above == 0 || distance != 0),
                (Convention::Normal, _) => {
                    distance + u64::from(above.is_some_and(|above| distance >= above))
                }
            });
        };
        if let Some(row) = self.rows.get(&above) {
            return Ok(row.get(distance));
        }
        let row = self.fill_row(steps, above)?;
        Ok(self.rows.entry(above).or_insert(row).get(distance))
    }

    /// Fills a row from the right, until it ends or its period is proved.
    fn fill_row(&self, steps: &NumberSet, above: Above) -> Result<HeapValues> {
        let (len, settings) = (self.grid.cols, self.settings);
        let mut row = PeriodProver::grid_row(steps, above, self.convention);
        grow_until_proved(&mut row, doubling(1, len), settings, |row| {
            let least = len.min((2 * row.values().len()).max(steps.largest()));
            let bytes = Packed::bytes_needed(least, row.values().width());
            settings.require_memory(bytes, format_args!("a row of {least} squares")).map(|()| false)
        })?;
        row.finish().map(HeapValues::from)
    }

    fn value(&mut self, square: &[i64]) -> Result<u64> {
        let above = self.above(square[0] as u64)?;
        self.in_row(above, self.grid.cols - 1 - square[1] as u64)
    }

    fn moves_to(&mut self, square: &[i64], target: u64, visit: &mut Visit) -> Visited {
        let (row, grid) = (square[0], self.grid);
        let (above, distance) = (self.above(row as u64)?, grid.cols - 1 - square[1] as u64);
        let mut step = |step: u64| match self.in_row(above, distance - step)? == target {
            true => visit(&[row, square[1] + step as i64]),
            false => Ok(()),
        };
        match &grid.steps.0 {
            Some(steps) => steps.try_each_up_to(distance, step)?,
            // A value is its distance or one more, and a misère P-position is at distance 0 or 1.
            None => (target.saturating_sub(1)..distance.min(target.saturating_add(2)))
                .try_for_each(|left| step(distance - left))?,
        }
        if above == Some(target) { visit(&[row - 1, 0]) } else { Ok(()) }
    }
}

const SOURCE: &str = "Each row follows, from the right, from the square that starts the row \
    above. Rows and values are computed from the rules until they repeat.";

impl Evaluator for Rows<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let label = format!("token on {},{}", state[0], state[1]);
        Ok(vec![Term { label, nimber: self.value(state)? }])
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let target = self.value(state)? ^ change;
        self.moves_to(state, target, visit)
    }

    fn source(&self) -> String {
        SOURCE.to_owned()
    }
}

impl Judge for Rows<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        Ok(self.value(state)? != 0)
    }

    fn winning_moves(&mut self, state: &[i64], visit: &mut Visit) -> Option<Visited> {
        Some(self.moves_to(state, 0, visit))
    }

    fn source(&self) -> String {
        SOURCE.to_owned()
    }
}
