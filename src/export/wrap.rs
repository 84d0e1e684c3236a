//! A sequence laid out in rows, so that its period shows as columns.

use super::caption::Caption;
use super::rows::{Cell, for_each_block, sequence_axis};
use crate::error::Result;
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
    pub(super) width: u64,
}

impl<'a> Wrap<'a> {
    /// `None` unless the table is a sequence.
    pub(super) fn new(table: &'a Table, caption: &Caption) -> Option<Self> {
        let width = match caption.periodicity() {
            Some(pattern) if pattern.period <= LONGEST_PERIOD => {
                USUAL_WIDTH.next_multiple_of(pattern.period)
            }
            _ => USUAL_WIDTH,
        };
        Some(Self { table, axis: sequence_axis(table)?, width })
    }

    /// The heading of each column.
    pub(super) fn offsets(&self) -> impl Iterator<Item = Cell<'static>> + use<> {
        (0..self.width).map(|offset| Cell::Text(format!("+{offset}").into()))
    }

    /// The index at which the first row begins, and that of the last.
    pub(super) fn row_starts(&self) -> [i64; 2] {
        let last = self.axis.first + (self.axis.len - 1) as i64;
        [self.axis.first, last].map(|index| index - index.rem_euclid(self.width as i64))
    }

    /// Visits each row with the index at which it begins. Cells before the table are empty.
    pub(super) fn for_each_row(
        &self,
        settings: &Settings,
        mut visit: impl FnMut(i64, &[Cell]) -> Result<()>,
    ) -> Result<()> {
        let [mut start, _] = self.row_starts();
        let mut row: Vec<_> = (start..self.axis.first).map(|_| Cell::Text("".into())).collect();
        for_each_block::<u64>(self.table, settings, |_, values| {
            for &value in values {
                if row.len() as u64 == self.width {
                    visit(start, &row)?;
                    start += self.width as i64;
                    row.clear();
                }
                row.push(Cell::of_value(self.table, value));
            }
            Ok(())
        })?;
        visit(start, &row)
    }
}
