//! The period of a table that is already filled, to show beside it.

use super::search::{Reach, grow_until};
use crate::error::{ErrorKind, Result};
use crate::fill::HeapFill;
use crate::game::Game;
use crate::pattern::proof::Theorem;
use crate::pattern::{ObservedPeriod, Periodicity};
use crate::settings::Settings;
use crate::table::{Packed, Table};

/// A few milliseconds, which prove the classic periods for a table too short to show them.
const GLANCE: Reach = Reach { len: 1 << 16, work: Some(2_000_000) };

#[derive(Clone, Copy, Debug)]
pub(crate) struct TablePeriod {
    pub(crate) periodicity: Periodicity,
    pub(crate) is_proved: bool,
}

/// The period of a heap game, as far as its `table` and a glance at its first heaps tell.
pub(crate) fn table_period(
    game: &Game,
    table: &Table,
    settings: &Settings,
) -> Result<Option<TablePeriod>> {
    let (Some(rules), Some([axis])) = (game.rules.heap_rules(), table.shape.axes()) else {
        return Ok(None);
    };
    let from_start = (axis.first == 0).then_some(&table.values);
    if let Some(theorem) = Theorem::covering(rules).filter(|_| !table.holds_outcomes()) {
        let prove = |values: &Packed| Some(theorem.prove(values, "G")?.periodicity());
        let mut fill = HeapFill::new(rules);
        let early = match grow_until(&mut fill, rules, GLANCE, settings, prove) {
            Err(error) if error.kind() == ErrorKind::Limit => None,
            other => other?,
        };
        // A proof from the table counts only if the table is this game's.
        let agrees =
            |values: &&Packed| fill.values().iter().zip(values.iter()).all(|(a, b)| a == b);
        if let Some(periodicity) = early.or_else(|| from_start.filter(agrees).and_then(prove)) {
            return Ok(Some(TablePeriod { periodicity, is_proved: true }));
        }
    }
    let observed =
        from_start.and_then(|values| ObservedPeriod::find(values, !table.holds_outcomes()));
    Ok(observed.map(|it| TablePeriod { periodicity: it.periodicity(), is_proved: false }))
}
