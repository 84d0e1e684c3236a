//! A table of several coordinates laid out as grids: the last one across, the one before it down.

use std::ops::RangeInclusive;

use super::rows::{Cell, for_each_row};
use crate::error::Result;
use crate::settings::Settings;
use crate::table::Table;

pub(super) struct Grids<'a> {
    table: &'a Table,
    /// The range of the last coordinate.
    pub(super) across: RangeInclusive<i64>,
    /// The widest label of a row, in characters.
    pub(super) margin: usize,
}

impl<'a> Grids<'a> {
    /// `None` unless there are two coordinates or more, and the last has at most `widest` values.
    pub(super) fn new(table: &'a Table, widest: u64, settings: &Settings) -> Result<Option<Self>> {
        let dimension = table.columns().len();
        if dimension < 2
            || table.generalised.is_some()
            || table.positions() == 0
            || table.label(dimension - 1, 0).is_some()
        {
            return Ok(None);
        }
        let (mut least, mut largest, mut margin) = (i64::MAX, i64::MIN, 0);
        let mut previous = Vec::new();
        for_each_row(table, settings, |row| {
            let (down, across) = split(row);
            (least, largest) = (least.min(across), largest.max(across));
            if previous != down {
                margin = margin.max(down[dimension - 2].width());
                previous = down.iter().map(Cell::owned).collect();
            }
            Ok(())
        })?;
        let grids = Self { table, across: least..=largest, margin };
        Ok((largest.abs_diff(least) < widest).then_some(grids))
    }

    /// Visits each row with all its coordinates but the last, and its stored values. A square
    /// that is no position has none.
    pub(super) fn for_each_row(
        &self,
        settings: &Settings,
        mut visit: impl FnMut(&[Cell], &[Option<u64>]) -> Result<()>,
    ) -> Result<()> {
        let (mut current, mut values, mut rank) = (Vec::new(), Vec::new(), 0);
        for_each_row(self.table, settings, |row| {
            let (down, across) = split(row);
            if current != down {
                if rank > 0 {
                    visit(&current, &values)?;
                }
                current = down.iter().map(Cell::owned).collect();
                values.clear();
            }
            values.resize((across - self.across.start()) as usize, None);
            values.push(Some(self.table.values.get(rank)));
            rank += 1;
            Ok(())
        })?;
        visit(&current, &values)
    }
}

fn split<'a, 'b>(row: &'a [Cell<'b>]) -> (&'a [Cell<'b>], i64) {
    match row {
        [down @ .., Cell::Coordinate(across), _] => (down, *across),
        _ => unreachable!("the last coordinate is a number"),
    }
}
