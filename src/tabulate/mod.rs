//! A game's table and its statistics, from the kernel that suits its class of rules.
//!
//! Nothing here searches for a law: `laws` does that first, where one would save time. A heap game
//! only stops being filled if its period is proved on the way.

pub(crate) mod outcomes;
pub(crate) mod quotient;
pub(crate) mod run;
mod saved;
pub(crate) mod stats;

use std::ops::Range;

use crate::error::{Error, ErrorKind, Result};
use crate::fill;
use crate::game::{Class, Game};
use crate::proof::{
    FIRST_LENGTH, Finding, Growing, PeriodProver, ProvedPeriod, Target, doubling, grow_until_proved,
};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table, width_of};
use run::{Run, Stage};

/// Periods are looked for only in this fraction of a table, at doubling lengths, so that a game
/// without one pays next to nothing.
const SEARCHED_FRACTION: u64 = 8;

/// Heaps copied from a period between two progress reports.
const COPY_STEP: u64 = 1 << 22;

/// The value of every position within `bounds`. It is public only so that benchmarks can time the
/// kernels on games that have a law.
pub fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    if game.holds_outcomes()
        && let Some(table) = outcomes::table(game, bounds, settings)?
    {
        return Ok(table);
    }
    if let Some(table) = saved::table(game, bounds, settings)? {
        return Ok(table);
    }
    let (rules, bounds) = (&*game.rules, &game.bounds(bounds));
    let table = match game.class() {
        Class::Heaps(_) if !game.is_misere() => {
            return heap_table(Run::of(game)?, bounds, settings);
        }
        Class::Heaps(_) | Class::Kinds if game.is_misere() && rules.splits() => {
            quotient::table(rules, bounds, settings)?
        }
        _ => game.rules.own_table(game, bounds, settings)?,
    };
    let table = table.map_or_else(|| fill::table(rules, bounds, game.convention, settings), Ok)?;
    Ok(table.of_rules(Some(game.canonical())))
}

/// The result of work that a caller can do without: `None` if it ran into a limit.
pub(crate) fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) fn heap_table(run: Run, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    let (shape, heaps) = run.heaps(bounds)?;
    let values = match run.resume(heaps.end, settings)? {
        Stage::Whole(fill) => {
            heap_values(PeriodProver::continuing(fill, Target::Nimbers), heaps, settings)?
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
fn heap_values(mut prover: PeriodProver, heaps: Range<u64>, settings: &Settings) -> Result<Packed> {
    settings.progress.begin("heaps", heaps.end);
    let early = doubling(FIRST_LENGTH.max(prover.values().len()), u64::MAX)
        .take_while(|&len| len <= heaps.end / SEARCHED_FRACTION);
    let is_proved = grow_until_proved(&mut prover, early, settings, |prover| {
        require_room(heaps.end, prover.values().width(), settings).map(|()| false)
    })?;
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

pub(crate) fn from_period(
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
