//! The period that goes with a table which the caller has filled.

use super::{Effort, Inquiry};
use crate::error::Result;
use crate::game::{Class, Game};
use crate::pattern::{ObservedPeriod, Periodicity};
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// A period to show beside a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TablePeriod {
    pub(crate) periodicity: Periodicity,
    pub(crate) is_proved: bool,
}

/// The period of a heap game that `effort` proves, or else the one that its `table` shows.
pub(crate) fn table_period(
    game: &Game,
    table: &Table,
    effort: Effort,
    settings: &Settings,
) -> Result<Option<TablePeriod>> {
    let (Class::Heaps(_), Some([heaps])) = (game.class(), table.shape.axes()) else {
        return Ok(None);
    };
    let game = &game.clone().with_outcomes(table.holds_outcomes());
    let mut inquiry = Inquiry::new(game, settings).having_seen(table, &Bounds::default());
    if let Some(law) = inquiry.by_periods(effort)?.law()
        && let [periodicity] = law.periodicities()[..]
    {
        return Ok(Some(TablePeriod { periodicity, is_proved: true }));
    }
    let observed = ObservedPeriod::find(&table.values, !table.holds_outcomes());
    let observed = observed.filter(|_| heaps.first == 0);
    Ok(observed.map(|it| TablePeriod { periodicity: it.periodicity(), is_proved: false }))
}
