//! Who wins, without nimbers where the sieve can tell: as a table, a list or a count.

use std::sync::Arc;

use crate::error::Result;
use crate::fill::{Sieve, Sieved, sequence_outcomes, subtraction_outcomes};
use crate::game::Game;
use crate::nimber::Nimber;
use crate::pattern::Stats;
use crate::rules::file::RuleFile;
use crate::rules::file::slides::is_worth_algebra;
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::{Axis, Bounds, Cuboid, Listed, Packed, Shape, Table};

/// What a listed coordinate takes while the list is sorted, packed and chosen from.
const COORDINATE_BYTES: u128 = 24;

/// More losing positions than [`Stats::first_zeros`] lists.
const FIRST_LOSING: usize = 64;

/// A file is taken for a subtraction game if it is one up to this heap.
const FIRST_REMOVALS: i64 = 1 << 10;

/// Calls `job` with the sieve for `game` within `bounds`, its rules and its box, if there is one.
fn with_sieve<T>(
    game: &Game,
    bounds: &Bounds,
    settings: &Settings,
    job: impl FnOnce(Sieve<'_>, &RuleFile, &[Axis]) -> Result<Option<T>>,
) -> Result<Option<T>> {
    // A saved table needs no work, and a heap game has faster kernels and periods.
    let rules = &*game.rules;
    if game.saved.is_some() || rules.heap_rules().is_some() || rules.splits() {
        return Ok(None);
    }
    let axes = match rules.rule_file() {
        Some(file) => file.axes(bounds)?,
        None if rules.rule_text().is_none()
            || game.plain().is_some()
            || game.list_rules().is_some() =>
        {
            return Ok(None);
        }
        None => match rules.shape(bounds)? {
            shape if shape.axes().is_some() => shape.axes().unwrap_or_default().to_vec(),
            shape if bounds.end().is_some() && rules.kinds().is_empty() => {
                bounds.axes(shape.columns(), 0)?
            }
            _ => return Ok(None),
        },
    };
    let Some(file) = is_worth_algebra(&axes).then(|| game.rule_file()).flatten() else {
        return Ok(None);
    };
    // A built-in game's own kernel is quicker than walking the moves of its text.
    let sieve = Sieve::new(&file, &axes, game.convention, settings);
    // So is the sieve for subtraction games.
    let may_walk = || rules.rule_file().is_some() && file.removals(FIRST_REMOVALS).is_none();
    let sieve = sieve.filter(|sieve| sieve.only_slides() || may_walk());
    sieve.map_or(Ok(None), |sieve| job(sieve, &file, &axes))
}

/// The table of a game that holds outcomes. `None` leaves a misère game or a game graph to its own
/// kernel.
pub(crate) fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let sieved = with_sieve(game, bounds, settings, |sieve, _, _| {
        let shape = game.rules.shape(bounds)?;
        let bytes = Packed::bytes_needed(shape.len(), 1);
        settings.require_memory(bytes, format_args!("a table of {} positions", shape.len()))?;
        Ok(sieve
            .run(bytes, settings)?
            .map(|sieved| Table::of_losing(shape, |visit| sieved.for_each(visit))))
    })?;
    let sieved = match sieved {
        None if game.saved.is_none() => of_subtractions(game, bounds, settings)?,
        sieved => sieved,
    };
    if game.is_misere() || game.has_players() || game.has_cycles() {
        return Ok(sieved.map(|table| table.of_rules(Some(game.canonical()))));
    }
    // A game's own kernel may find who wins faster than it finds the nimbers.
    let found = match sieved {
        None if game.saved.is_none() => game.rules.own_table(game, bounds, settings)?,
        sieved => sieved,
    };
    let nimbers = || super::table(&game.clone().with_outcomes(false), bounds, settings);
    Ok(Some(found.map_or_else(nimbers, Ok)?.into_outcomes()))
}

/// The outcomes of a subtraction game with infinitely many removals. Other heap games soon have a
/// period, or split and so need their nimbers.
fn of_subtractions(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let (rules, convention) = (&*game.rules, game.convention);
    let (len, outcomes) = match (rules.heap_rules(), rules.rule_file()) {
        (Some(&HeapRules::Sequence(sequence)), _) => {
            let len = heaps_from_zero(&*rules.shape(bounds)?);
            (len, sequence_outcomes(sequence, len, convention, settings)?)
        }
        (None, Some(file)) if file.removals(FIRST_REMOVALS).is_some() => {
            let len = heaps_from_zero(&*rules.shape(bounds)?);
            let what = format_args!("a table of {len} heaps");
            let has_room = settings.require_memory(Packed::bytes_needed(len, 4), what).is_ok();
            let Some(removals) = has_room.then(|| file.removals(len as i64 - 1)).flatten() else {
                return Ok(None);
            };
            (len, subtraction_outcomes(&removals, len, convention, settings)?)
        }
        _ => return Ok(None),
    };
    let shape = rules.shape(bounds)?;
    let first = len - shape.len();
    Ok(Some(Table::of_outcomes(
        shape,
        if first == 0 { outcomes } else { outcomes.part(first..len) },
    )))
}

fn heaps_from_zero(shape: &dyn Shape) -> u64 {
    shape.axes().expect("heaps lie on one axis")[0].extended_to_zero().len
}

/// The table of just the losing positions within `bounds`, if they are few enough to be found
/// without the rest.
pub(crate) fn losing(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    with_sieve(game, bounds, settings, |sieve, file, axes| {
        if !sieve.finds_few() {
            return Ok(None);
        }
        let Some(sieved) = sieve.run(0, settings)? else { return Ok(None) };
        let mut count = 0u64;
        sieved.for_each(|_| count += 1);
        let bytes = u128::from(count) * axes.len() as u128 * COORDINATE_BYTES;
        settings.require_memory(bytes, format_args!("a list of {count} losing positions"))?;
        let mut positions = Vec::with_capacity(count as usize * axes.len());
        sieved.for_each(|position| positions.extend_from_slice(position));
        if !sieved.is_in_order() {
            let mut sorted: Vec<_> = positions.chunks(axes.len()).collect();
            sorted.sort_unstable();
            positions = sorted.concat();
        }
        drop(sieved);
        let shape = Arc::new(Listed::of_positions(file.columns.clone(), &positions, |_, _| None));
        let zeros = Packed::zeros(count, 1);
        Ok(Some(Table::holding(shape, zeros, game.holds_outcomes())))
    })
}

/// The statistics of a game that holds outcomes, if the sieve gives them without a table.
pub(crate) fn stats(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Stats>> {
    with_sieve(game, bounds, settings, |sieve, file, axes| {
        let Some(sieved) = sieve.run(0, settings)? else { return Ok(None) };
        // The first few positions of each outcome give all but the counts.
        let (mut sample, mut losing) = (Vec::<Vec<i64>>::new(), 0);
        sieved.for_each(|position| {
            losing += 1;
            if sample.get(FIRST_LOSING - 1).is_none_or(|last| position < &last[..]) {
                sample.insert(sample.partition_point(|it| &it[..] < position), position.to_vec());
                sample.truncate(FIRST_LOSING);
            }
        });
        let winning = sieved.existing - losing;
        if winning > 0 {
            sample.extend(first_winning(file, &file.cuboid(axes.to_vec())?, &sieved)?);
            sample.sort_unstable();
        }
        let outcomes = sample.iter().map(|it| u64::from(sieved.loses(it) == Some(false))).collect();
        let shape = Listed::of_positions(file.columns.clone(), &sample.concat(), |_, _| None);
        let mut stats =
            super::stats::table_stats(&Table::of_outcomes(Arc::new(shape), outcomes), settings)?;
        (stats.positions, stats.zeros) = (sieved.existing, losing);
        stats.histogram = vec![(Nimber(0), losing), (Nimber(1), winning)];
        stats.histogram.retain(|&(_, count)| count > 0);
        Ok(Some(stats))
    })
}

fn first_winning(file: &RuleFile, cuboid: &Cuboid, sieved: &Sieved) -> Result<Option<Vec<i64>>> {
    let mut position = vec![0; cuboid.columns().len()];
    for rank in 0..cuboid.len() {
        cuboid.unrank(rank, &mut position);
        if file.in_domain(&position)? && sieved.loses(&position) == Some(false) {
            return Ok(Some(position));
        }
    }
    Ok(None)
}
