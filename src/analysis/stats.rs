//! The statistics of a game's table.

use super::Bounds;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::game::heap::HeapRules;
use crate::pattern::Stats;
use crate::pattern::stats::Tally;
use crate::settings::Settings;
use crate::table::Packed;

/// Values counted between two checks for a stop.
const STEP: u64 = 1 << 24;

/// The largest value, records, losing positions, histogram and rare values within `bounds`.
///
/// ```
/// use nimbers::{Bounds, Nimber, Settings};
///
/// let stats = nimbers::stats(&"kayles".parse()?, &Bounds::up_to(1000), &Settings::default())?;
/// assert_eq!((stats.max, stats.max_at, stats.zeros), (Nimber(8), vec![27], 1));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn stats(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Stats> {
    let table = super::table(game, bounds, settings)?;
    let (len, width) = (table.positions(), table.values.width());
    let bytes = Packed::bytes_needed(len, width) + Tally::bytes_needed(len, width);
    settings.require_memory(bytes, format_args!("a histogram of {len} positions"))?;
    let mut tally = Tally::default();
    for step in 1..=len.div_ceil(STEP) {
        tally.catch_up(&table.values, len.min(step * STEP));
        settings.check_cancelled()?;
    }
    let rare = match (game.rules.heap_rules(), table.shape.axes()) {
        (Some(HeapRules::Code(code)), Some([axis])) if code.most_heaps() == Some(2) => {
            tally.rare_values(axis.first as u64, code.splitting_parity())
        }
        _ => None,
    };
    tally
        .finish(&*table.shape, rare)
        .ok_or_else(|| Error::input("no position lies within the bounds"))
}
