//! A game's table, from its rules and, once one is proved, from its period.

use std::ops::Range;

use super::Bounds;
use super::run::{Run, Stage};
use super::search::{FIRST_LENGTH, Reach, grow_until};
use crate::error::{Error, Result};
use crate::fill::HeapFill;
use crate::game::Game;
use crate::game::heap::HeapRules;
use crate::pattern::ProvedPeriod;
use crate::pattern::proof::Theorem;
use crate::settings::Settings;
use crate::table::{Packed, Table, width_of};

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
    if let Some(table) = super::exhaustive::saved(game, bounds, settings)? {
        return Ok(table);
    }
    if game.rules.heap_rules().is_none() || game.is_misere() {
        let table = super::exhaustive::table(game, &game.bounds(bounds), settings)?;
        return Ok(table.of_rules(Some(game.canonical())));
    }
    heap_table(Run::of(game)?, bounds, settings)
}

pub(super) fn heap_table(run: Run, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    let (shape, heaps) = run.heaps(bounds)?;
    let values = match run.resume(heaps.end, settings)? {
        Stage::Whole(fill) => heap_values(fill, run.rules, heaps, settings)?,
        Stage::Windowed(mut windowed) => {
            require_room(shape.len(), windowed.window.trail.states.width(), settings)?;
            let mut values = Packed::default();
            windowed.replay(heaps, settings, |block| values.extend_from_slice(block))?;
            values
        }
    };
    Ok(Table::new(shape, values).of_rules(Some(run.game.canonical())))
}

pub(super) fn heap_values(
    mut fill: HeapFill,
    rules: &HeapRules,
    heaps: Range<u64>,
    settings: &Settings,
) -> Result<Packed> {
    let theorem = Theorem::covering(rules);
    settings.progress.begin("heaps", heaps.end);
    let mut len = FIRST_LENGTH.max(fill.values().len());
    while len <= heaps.end / SEARCHED_FRACTION {
        fill.grow(len, settings)?;
        if let Some(proof) = theorem.and_then(|theorem| theorem.prove(fill.values(), "G")) {
            return from_period(&proof.with_values(fill.finish()?), heaps, settings);
        }
        let width = fill.values().width();
        require_room(heaps.end - heaps.start, width, settings)?;
        if require_room(heaps.end, width, settings).is_err() {
            return from_period(
                &distant_period(fill, rules, heaps.start, settings)?,
                heaps,
                settings,
            );
        }
        len *= 2;
    }
    fill.grow(heaps.end, settings)?;
    let values = fill.finish()?;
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
    mut fill: HeapFill,
    rules: &HeapRules,
    heap: u64,
    settings: &Settings,
) -> Result<ProvedPeriod> {
    let out_of_reach = |reason: &str| {
        Error::limit(format_args!(
            "the heaps before {heap} do not fit in memory, so it needs a proved period, and \
             {reason}; lower --from or raise --memory"
        ))
    };
    let theorem =
        Theorem::covering(rules).ok_or_else(|| out_of_reach("no theorem covers these rules"))?;
    let prove = |values: &Packed| theorem.prove(values, "G");
    match grow_until(&mut fill, rules, Reach::PATIENT, settings, prove)? {
        Some(proof) => Ok(proof.with_values(fill.finish()?)),
        None => Err(out_of_reach(&format!("the first {} heaps prove none", fill.values().len()))),
    }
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
