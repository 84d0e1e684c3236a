//! A sequence laid out in rows, so that its period shows as columns.

use super::caption::Period;
use super::rows::{Cell, Rows, for_each_block, sequence_axis};
use crate::settings::Settings;
use crate::table::{Axis, Table};

/// How many values a row has if there is no period. A shorter period is repeated until the row has
/// at least this many.
const USUAL_WIDTH: u64 = 10;

/// A longer period would not fit on a screen or a page.
const LONGEST_PERIOD: u64 = 60;

/// Rows that each begin at a multiple of `width`, so that a column is a residue.
pub(super) struct Wrap<'a> {
    table: &'a Table,
    axis: Axis,
    width: u64,
}

impl<'a> Wrap<'a> {
    /// `None` unless the table is a sequence.
    pub(super) fn new(table: &'a Table, period: Option<Period>) -> Option<Self> {
        let period = period.map(|it| it.period).filter(|&period| period <= LONGEST_PERIOD);
        let width = USUAL_WIDTH.next_multiple_of(period.unwrap_or(1));
        // Only columns have room for both an outcome and a nimber.
        Some(Self {
            table,
            axis: sequence_axis(table).filter(|_| table.generalised.is_none())?,
            width,
        })
    }

    /// The index at which the first row begins, and that of the last.
    pub(super) fn row_starts(&self) -> [i64; 2] {
        let last = self.axis.first + (self.axis.len - 1) as i64;
        [self.axis.first, last].map(|index| index - index.rem_euclid(self.width as i64))
    }

    /// Each row begins with the index of its first value. Cells before the table are empty.
    pub(super) fn rows(self, settings: &'a Settings) -> Rows<'a> {
        let offsets = (0..self.width).map(|offset| Cell::Text(format!("+{offset}").into()));
        Rows::new(self.table.columns(), offsets, move |visit| {
            let [mut start, _] = self.row_starts();
            let mut row = vec![Cell::Coordinate(start)];
            row.extend((start..self.axis.first).map(|_| Cell::Text("".into())));
            for_each_block::<u64>(self.table, settings, |_, values| {
                for &value in values {
                    if row.len() as u64 > self.width {
                        visit(&row)?;
                        start += self.width as i64;
                        row.clear();
                        row.push(Cell::Coordinate(start));
                    }
                    row.push(Cell::of_value(self.table, value));
                }
                Ok(())
            })?;
            visit(&row)
        })
    }
}
