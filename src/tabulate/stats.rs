//! The statistics of a game's table.

use std::ops::Range;

use super::run::{Run, Stage, Windowed, fits};
use super::{from_period, heap_values};
use crate::error::{Error, Result};
use crate::fill::Window;
use crate::game::Game;
use crate::nimber::Outcome;
use crate::pattern::stats::Tally;
use crate::pattern::{Periodicity, RareValues, Stats};
use crate::proof::ProvedPeriod;
use crate::proof::{Finding, PeriodProver, Reach, Target};
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Shape, Table};

/// Values counted between two checks for a stop, and of the memory.
const STEP: u64 = 1 << 16;

/// A search of a second or so. It shows whether a game whose table would not fit in memory has a
/// period or is sparse, so that the table is not needed.
const TRIAL: Reach = Reach { len: 1 << 20, work: Some(1_000_000_000) };

pub(crate) fn stats(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Stats> {
    if game.rules.heap_rules().is_some() && !game.holds_outcomes() {
        return heap_stats(Run::of(game)?, bounds, settings);
    }
    if game.holds_outcomes()
        && let Some(stats) = super::outcomes::stats(game, bounds, settings)?
    {
        return Ok(stats);
    }
    table_stats(&super::table(game, bounds, settings)?, settings)
}

/// As [`stats`](crate::stats()), for a table that is already filled, and without the rare values.
pub fn table_stats(table: &Table, settings: &Settings) -> Result<Stats> {
    let mut tally = tally_of(&table.values, 0..table.positions(), settings)?;
    let loses = |value: u64| table.outcome_of(value) == Outcome::P;
    if table.lengths.is_some() {
        tally.list_as_losing((0..table.positions()).filter(|&rank| loses(table.values.get(rank))));
    }
    let mut stats = finish(tally, &*table.shape, None)?;
    stats.zeros =
        stats.histogram.iter().filter(|(value, _)| loses(value.0)).map(|(_, count)| count).sum();
    stats.holds_outcomes = table.holds_outcomes();
    Ok(stats)
}

pub(crate) fn heap_stats(run: Run, bounds: &Bounds, settings: &Settings) -> Result<Stats> {
    let (shape, heaps) = run.heaps(bounds)?;
    let tally = match run.resume(heaps.end, settings)? {
        Stage::Whole(fill) => tally_heaps(
            run,
            PeriodProver::continuing(fill, Target::Nimbers),
            heaps.clone(),
            settings,
        )?,
        Stage::Windowed(windowed) => tally_windowed(windowed, heaps.clone(), settings)?,
    };
    let rare = rare_values(run.rules, &tally, heaps.start);
    finish(tally, &*shape, rare)
}

/// The statistics of the heaps of `shape`, whose nimbers follow a `proved` period.
pub(crate) fn period_stats(
    game: &Game,
    proved: &ProvedPeriod,
    shape: &dyn Shape,
    settings: &Settings,
) -> Result<Stats> {
    let first = shape.axes().expect("heaps lie on one axis")[0].first as u64;
    if let Periodicity { preperiod, period, saltus: 1.. } = proved.periodicity() {
        // With a saltus, each period brings a value that no earlier one had.
        require_histogram(0, shape.len().saturating_sub(preperiod) / period, settings)?;
    }
    let tally = tally_period(proved, first..first + shape.len(), settings)?;
    let rare = game.rules.heap_rules().and_then(|rules| rare_values(rules, &tally, first));
    finish(tally, shape, rare)
}

pub(crate) fn rare_values(rules: &HeapRules, tally: &Tally, first_heap: u64) -> Option<RareValues> {
    match rules {
        HeapRules::Code(code) if code.most_heaps() == Some(2) => {
            tally.rare_values(first_heap, code.splitting_parity())
        }
        _ => None,
    }
}

/// As [`stats`], for the table of `game` that is already filled.
pub(crate) fn game_stats(game: &Game, table: &Table, settings: &Settings) -> Result<Stats> {
    let (Some(rules), Some([heaps]), false) =
        (game.rules.heap_rules(), table.shape.axes(), game.holds_outcomes())
    else {
        return table_stats(table, settings);
    };
    let tally = tally_of(&table.values, 0..table.positions(), settings)?;
    let rare = rare_values(rules, &tally, heaps.first as u64);
    finish(tally, &*table.shape, rare)
}

fn finish(tally: Tally, shape: &dyn Shape, rare: Option<RareValues>) -> Result<Stats> {
    tally
        .finish(shape, rare)
        .ok_or_else(|| Error::input("no position is left; widen the bounds or loosen --where"))
}

fn tally_of(values: &Packed, ranks: Range<u64>, settings: &Settings) -> Result<Tally> {
    let table_bytes = Packed::bytes_needed(values.len(), values.width());
    let mut tally = Tally::default();
    for start in ranks.clone().step_by(STEP as usize) {
        tally.add_range(values, start..ranks.end.min(start + STEP));
        require_histogram(table_bytes, tally.counters(), settings)?;
        settings.check_cancelled()?;
    }
    Ok(tally)
}

fn require_histogram(table_bytes: u128, different: u64, settings: &Settings) -> Result<()> {
    let what = format_args!("a table with a histogram of {different} or more values");
    settings.require_memory(table_bytes + Tally::bytes_needed(different), what)
}

/// Counts the values of a heap game: from its whole table if that fits in memory, and otherwise
/// from its period or a window.
fn tally_heaps(
    run: Run,
    mut prover: PeriodProver,
    heaps: Range<u64>,
    settings: &Settings,
) -> Result<Tally> {
    let from_table = |prover: PeriodProver| {
        let values = heap_values(prover, heaps.clone(), settings)?;
        tally_of(&values, 0..values.len(), settings)
    };
    // A sparse table has under 16 bits a value, so if 16 bits fit, no window will be needed.
    if fits(&Packed::zeros(0, u16::BITS), heaps.end - heaps.start, settings) {
        return from_table(prover);
    }
    let mut windowed = None;
    let mut search = |prover: &mut PeriodProver, reach| -> Result<bool> {
        let is_proved = prover.search(reach, settings, |values| {
            windowed = run.window_after(values, heaps.end, settings);
            windowed.is_some()
        })?;
        Ok(is_proved || windowed.is_some())
    };
    if !search(&mut prover, Reach { len: TRIAL.len.min(heaps.end), ..TRIAL })? {
        if !matches!(run.rules, HeapRules::Code(code) if Window::is_promising(code, prover.values()))
        {
            return from_table(prover);
        }
        search(&mut prover, Reach { len: heaps.end, work: None })?;
    }
    if let Some(windowed) = windowed {
        drop(prover);
        return tally_windowed(windowed, heaps, settings);
    }
    match prover.finish()? {
        Finding::Proved(proved) => tally_period(&proved, heaps, settings),
        Finding::Open(values) => tally_of(&values, heaps, settings),
    }
}

fn tally_windowed(mut windowed: Windowed, heaps: Range<u64>, settings: &Settings) -> Result<Tally> {
    if heaps.start == 0 && windowed.window.len() <= heaps.end {
        windowed.grow_to(heaps.end, settings)?;
        return Ok(windowed.tally);
    }
    let mut tally = Tally::default();
    windowed.replay(heaps, settings, |block| tally.add(block))?;
    Ok(tally)
}

/// Counts the values of `heaps` from a proved period. If there is no saltus, the counts of one
/// period are multiplied, and no table is filled.
fn tally_period(proved: &ProvedPeriod, heaps: Range<u64>, settings: &Settings) -> Result<Tally> {
    let Periodicity { preperiod, period, saltus } = proved.periodicity();
    let (start, cycle) = (preperiod.clamp(heaps.start, heaps.end), 2 * period);
    let times = if saltus == 0 { (heaps.end - start) / cycle } else { 0 };
    let next = heaps.end - times * cycle;
    let first = from_period(proved, heaps.start..next, settings)?;
    let mut tally = tally_of(&first, 0..first.len(), settings)?;
    if times > 0 {
        tally.add_cycle(&from_period(proved, next..next + cycle, settings)?, times);
    }
    Ok(tally)
}
