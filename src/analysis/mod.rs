//! The drivers, which join filling to pattern finding.

mod checkpoint;
mod exhaustive;
mod family;
mod guess;
mod kinds;
mod lookup;
mod period;
mod run;
mod search;
mod sequences;
mod stats;
mod sweep;
mod table;
mod table_period;
#[cfg(test)]
mod tests;
mod turning_and_powers;
mod verify;
#[cfg(test)]
mod window_tests;

pub use checkpoint::Checkpoint;
pub use family::family_table;
pub use guess::{Guess, GuessReport, guess};
pub(crate) use lookup::HeapValues;
pub use period::{PeriodReport, PeriodSearch, PeriodStatus, period};
pub use sequences::SequenceReport;
pub(crate) use stats::game_stats;
pub use stats::{stats, table_stats};
pub use sweep::{Sweep, merge};
pub use table::table;
pub(crate) use table_period::{TablePeriod, table_period};
pub use verify::{ClaimStatus, Extent, Verdict, verify};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::game::heap::HeapRules;
use crate::table::Bounds;

fn heap_rules(game: &Game) -> Result<&HeapRules> {
    game.rules.heap_rules().ok_or_else(|| Error::input(format_args!("{game} is not a heap game")))
}
