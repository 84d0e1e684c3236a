//! A game's table, from its rules and, once one is proved, from its period.

use std::ops::Range;

use super::run::{Run, Stage};
use crate::error::{Error, Result};
use crate::fill;
use crate::game::Game;
use crate::proof::{
    FIRST_LENGTH, Finding, Growing, PeriodProver, ProvedPeriod, Reach, Shown, doubling,
    grow_until_proved,
};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table, width_of};

/// Periods are looked for only in this fraction of a table, at doubling lengths, so that a game
/// without one pays next to nothing.
const SEARCHED_FRACTION: u64 = 8;

/// Heaps copied from a period between two progress reports.
const COPY_STEP: u64 = 1 << 22;

/// The value of every position within `bounds`.
///
/// A table that cannot fit in memory is refused at once. Heaps too far out to reach are answered
/// from the game's period, if one can be proved.
///
/// ```
/// use nimbers::{Bounds, Nimber, Settings};
///
/// let table = nimbers::table(&"kayles".parse()?, &Bounds::up_to(20), &Settings::default())?;
/// assert_eq!(table.nimber(&[11]), Some(Nimber(6)));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    if game.holds_outcomes()
        && let Some(table) = super::outcomes::table(game, bounds, settings)?
    {
        return Ok(table);
    }
    if let Some(table) = super::saved::table(game, bounds, settings)? {
        return Ok(table);
    }
    if let Some(table) = super::quotient::uses::table(game, &game.bounds(bounds), settings)? {
        return Ok(table.of_rules(Some(game.canonical())));
    }
    if game.rules.heap_rules().is_none() || game.is_misere() {
        let bounds = game.bounds(bounds);
        let table = match game.rules.own_table(game, &bounds, settings)? {
            Some(table) => table,
            None => fill::table(&*game.rules, &bounds, game.is_misere(), settings)?,
        };
        return Ok(table.of_rules(Some(game.canonical())));
    }
    heap_table(Run::of(game)?, bounds, settings)
}

pub(super) fn heap_table(run: Run, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    let (shape, heaps) = run.heaps(bounds)?;
    let values = match run.resume(heaps.end, settings)? {
        Stage::Whole(fill) => {
            heap_values(PeriodProver::continuing(fill, Shown::Nimbers), heaps, settings)?
        }
        Stage::Windowed(mut windowed) => {
            require_room(shape.len(), windowed.window.replayer.states.width(), settings)?;
            let mut values = Packed::default();
            windowed.replay(heaps, settings, |block| values.extend_from_slice(block))?;
            values
        }
    };
    Ok(Table::new(shape, values).of_rules(Some(run.game.canonical())))
}

/// The nimbers of `heaps`: filled, or copied from a period that is proved early on the way.
pub(super) fn heap_values(
    mut prover: PeriodProver,
    heaps: Range<u64>,
    settings: &Settings,
) -> Result<Packed> {
    settings.progress.begin("heaps", heaps.end);
    let early = doubling(FIRST_LENGTH.max(prover.values().len()), u64::MAX)
        .take_while(|&len| len <= heaps.end / SEARCHED_FRACTION);
    let mut is_distant = false;
    let is_proved = grow_until_proved(&mut prover, early, settings, |prover| {
        let width = prover.values().width();
        require_room(heaps.end - heaps.start, width, settings)?;
        is_distant = require_room(heaps.end, width, settings).is_err();
        Ok(is_distant)
    })?;
    if is_distant {
        return from_period(&distant_period(prover, heaps.start, settings)?, heaps, settings);
    }
    if !is_proved {
        prover.grow(heaps.end, settings)?;
    }
    let values = match prover.finish()? {
        Finding::Proved(proved) => return from_period(&proved, heaps, settings),
        Finding::Open(values) => values,
    };
    if heaps.start == 0 {
        return Ok(values);
    }
    require_room(heaps.end + (heaps.end - heaps.start), values.width(), settings)?;
    let mut part = Packed::default();
    part.extend_from(&values, heaps);
    Ok(part)
}

fn require_room(len: u64, width: u32, settings: &Settings) -> Result<()> {
    settings
        .require_memory(Packed::bytes_needed(len, width), format_args!("a table of {len} heaps"))
}

/// The period that `heap` needs because the heaps before it do not fit in memory.
fn distant_period(
    mut prover: PeriodProver,
    heap: u64,
    settings: &Settings,
) -> Result<ProvedPeriod> {
    let out_of_reach = |reason: &str| {
        Error::limit(format_args!(
            "the heaps before {heap} do not fit in memory, so it needs a proved period, and \
             {reason}; lower --from or raise --memory"
        ))
    };
    if !prover.has_theorem() {
        return Err(out_of_reach("no theorem covers these rules"));
    }
    prover.search(Reach::PATIENT, settings, |_| false)?;
    let filled = prover.values().len();
    prover
        .into_period()?
        .ok_or_else(|| out_of_reach(&format!("the first {filled} heaps prove none")))
}

pub(super) fn from_period(
    proved: &ProvedPeriod,
    heaps: Range<u64>,
    settings: &Settings,
) -> Result<Packed> {
    let largest = proved.bound_before(heaps.end).ok_or_else(|| {
        Error::limit(format_args!("the values near heap {} exceed 64 bits", heaps.end - 1))
    })?;
    require_room(heaps.end - heaps.start, width_of(largest), settings)?;
    settings.progress.begin("heaps", heaps.end - heaps.start);
    let mut values = Packed::default();
    for start in heaps.clone().step_by(COPY_STEP as usize) {
        proved.append(start..heaps.end.min(start + COPY_STEP), &mut values);
        settings.advance(values.len())?;
    }
    Ok(values)
}
