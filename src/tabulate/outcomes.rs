//! Who wins, without nimbers where the sieve can tell: as a table, a list or a count.

use std::convert::Infallible;
use std::sync::Arc;

use crate::error::Result;
use crate::fill::{Sieve, Sieved, part, sieve_heaps};
use crate::game::Game;
use crate::nimber::{Convention, Nimber};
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
        None if rules.rule_text().is_none() || game.list_rules().is_some() => return Ok(None),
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
    let sieve = sieve.filter(|sieve| rules.rule_file().is_some() || sieve.only_slides());
    sieve.map_or(Ok(None), |sieve| job(sieve, &file, &axes))
}

/// The table of a game that holds outcomes. `None` leaves a misère game or a game graph to its own
/// kernel.
pub(crate) fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let sieved = with_sieve(game, bounds, settings, |sieve, _, _| {
        let shape = game.rules.shape(bounds)?;
        let bytes = Packed::bytes_needed(shape.len(), 1);
        settings.require_memory(bytes, format_args!("a table of {} positions", shape.len()))?;
        Ok(sieve.run(bytes, settings)?.map(|sieved| whole(shape, &sieved)))
    })?;
    if game.is_misere() || game.has_players() {
        return Ok(sieved.map(|table| table.of_rules(Some(game.canonical()))));
    }
    // Other heap games soon have a period, or split and so need their nimbers.
    if let (Some(rules @ HeapRules::Sequence(_)), None) = (game.rules.heap_rules(), &game.saved) {
        let shape = game.rules.shape(bounds)?;
        let heaps = shape.axes().expect("heaps lie on one axis")[0].extended_to_zero();
        let outcomes = sieve_heaps(rules, heaps.len, Convention::Normal, settings)?;
        let outcomes = part(&*shape, outcomes, |heap| Some(heap[0] as u64), settings)?;
        return Ok(Some(Table::of_outcomes(shape, outcomes)));
    }
    let from_nimbers =
        || Ok(super::table(&game.clone().with_outcomes(false), bounds, settings)?.into_outcomes());
    sieved.map_or_else(from_nimbers, Ok).map(Some)
}

fn whole(shape: Arc<dyn Shape>, sieved: &Sieved) -> Table {
    let Ok(outcomes) = Packed::from_bytes(shape.len(), 1, |bytes| {
        bytes.fill(!0);
        sieved.for_each(|position| {
            let rank = shape.rank(position).expect("a position within the bounds");
            bytes[(rank / 8) as usize] &= !(1 << (rank % 8));
        });
        Ok::<_, Infallible>(())
    });
    Table::of_outcomes(shape, outcomes)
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
