//! The layered engine, which fills the table of a game with several coordinates on all threads.
//!
//! The game's [`Plan`] cuts the positions into *runs* of consecutive ranks, and groups the runs into
//! *layers*. It promises that every option of a position lies in an earlier layer, or earlier in the
//! position's own run. So the runs of one layer do not depend on each other, and the mex rule finds
//! every value that it needs already computed.
//!
//! ```text
//! for each layer:
//!     for each run, on any thread:
//!         for each position in order: value = mex of its options, into the run's own buffer
//!     pack the buffers into the table
//! ```
//!
//! The threads only read the table, so it needs no locks and can be widened between layers. There
//! are two shortcuts. Sliding moves use [`LineSets`] in place of visiting each option. And
//! where the game says that a run depends on just one earlier value, a run for which that value
//! recurs is copied.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use rayon::prelude::*;

use super::line_sets::LineSets;
use crate::error::{Error, Result};
use crate::fill::Wanted;
use crate::nimber::{Lengths, Mex};
use crate::rules::Ruleset;
use crate::rules::plan::{Lines, Plan, Run};
use crate::settings::Settings;
use crate::table::{Packed, Shape, width_of};

/// The most positions that wait unpacked, at four bytes each.
const BATCH: u64 = 1 << 20;

/// Where the line sets do not fit in memory, options are visited one by one if there are no more
/// than this, which is some minutes of work.
const MOST_VISITS: u128 = 100_000_000_000;

/// The value of every position of the plan's shape.
pub(crate) fn fill(
    rules: &dyn Ruleset,
    plan: Plan,
    wanted: Wanted,
    settings: &Settings,
) -> Result<Packed> {
    assert!(!rules.splits(), "rules that split have no plan");
    let most_options = plan.lines.as_ref().map_or(0, |lines| lines.most_options());
    let largest = if wanted.is_nimbers() { most_options } else { 1 };
    let fill = if largest < 64 { fill_layers::<1> } else { fill_layers::<2> };
    // The whole job runs inside the thread pool. From outside it, each layer would have to wake a
    // thread and wait for it.
    rayon::scope(|_| fill(rules, plan, (wanted, largest), settings))
}

/// If the plan has lines, no nimber or outcome exceeds `largest`.
fn fill_layers<const WORDS: usize>(
    rules: &dyn Ruleset,
    plan: Plan,
    (wanted, largest): (Wanted, u64),
    settings: &Settings,
) -> Result<Packed> {
    let len = plan.shape.len();
    let require = |width: u32, line_bytes: u128| {
        let bytes = Packed::bytes_needed(len, width).saturating_add(line_bytes);
        settings.require_memory(bytes, format_args!("a table of {len} positions"))
    };
    require(1, 0)?;
    let (mut sliding, mut line_bytes) = (None, 0);
    if let Some(lines) = plan.lines.as_deref() {
        let bytes = LineSets::<WORDS>::bytes_needed(lines.count(), largest);
        match require(width_of(largest), bytes).and_then(|()| narrow(largest)) {
            Ok(largest) => {
                let sets = LineSets::<WORDS>::up_to(largest, lines.count(), wanted);
                (sliding, line_bytes) = (Some((lines, sets)), bytes);
            }
            Err(_) if u128::from(len) * u128::from(lines.most_options()) <= MOST_VISITS => {}
            Err(error) => return Err(error),
        }
    }

    settings.progress.begin("positions", len);
    let (mut table, mut done) = (Packed::default(), 0);
    // Where the first run of each pattern and input value begins.
    let mut originals = HashMap::new();
    for layer in plan.layers {
        for batch in batches(&layer) {
            let key = |run: &Run| rules.recurrence(run).map(|it| (it.pattern, table.get(it.input)));
            // The values of a run by rank, and the bits that they need.
            let value = |run: &Run| {
                let mut values = vec![0; (run.ranks.end - run.ranks.start) as usize];
                if let Some(&original) = key(run).and_then(|key| originals.get(&key)) {
                    table.unpack(original, &mut values);
                    return Ok((values, table.width()));
                }
                match &sliding {
                    Some((lines, sets)) => slide(&*plan.shape, (*lines, sets), run, &mut values),
                    None => visit(rules, wanted, (&*plan.shape, &table), run, &mut values),
                }?;
                let all_bits = values.iter().fold(0, |bits, value| bits | value);
                Ok::<_, Error>((values, width_of(all_bits.into())))
            };
            let buffers: Vec<_> = match batch {
                [run] => vec![value(run)?],
                _ => batch.par_iter().with_max_len(1).map(value).collect::<Result<_>>()?,
            };
            for (run, key) in batch.iter().filter_map(|run| Some((run, key(run)?))) {
                originals.entry(key).or_insert(run.ranks.start);
            }
            let width = buffers.iter().fold(table.width(), |width, (_, own)| width.max(*own));
            if width > table.width() {
                require(width, line_bytes)?;
                table.widen(width);
            }
            for (run, (values, _)) in batch.iter().zip(&buffers) {
                table.overwrite(run.ranks.start, values);
                done += values.len() as u64;
            }
            settings.advance(done)?;
        }
    }
    assert_eq!(done, len, "the layers cover the shape");
    Ok(table)
}

fn batches(mut layer: &[Run]) -> impl Iterator<Item = &[Run]> {
    std::iter::from_fn(move || {
        let mut size = 0;
        let has_room = |run: &&Run| {
            let before = size;
            size += run.ranks.end - run.ranks.start;
            before < BATCH
        };
        let count = layer.iter().take_while(has_room).count();
        layer.split_off(..count).filter(|batch| !batch.is_empty())
    })
}

/// Finds the `values` of a run from the sets of the lines, a stretch of positions at a time.
fn slide<const WORDS: usize>(
    shape: &dyn Shape,
    (lines, sets): (&dyn Lines, &LineSets<WORDS>),
    run: &Run,
    values: &mut [u32],
) -> Result<()> {
    let (mut through, mut advances) = (Vec::new(), Vec::new());
    let (mut position, mut done) = (vec![0; shape.columns().len()], 0);
    while done < values.len() {
        shape.unrank(run.ranks.start + run.offset(done) as u64, &mut position);
        through.clear();
        let count = lines.through(&position, &mut through).min(values.len() - done);
        advances.resize(through.len(), 1);
        advances[through.len() - 1] = 0;
        sets.settle_along((&mut through, &advances), count, |value| {
            values[run.offset(done)] = value;
            done += 1;
        })?;
    }
    sets.insert(lines.begun_by(run).as_slice(), values[run.offset(done - 1)]);
    Ok(())
}

/// Finds the `values` of a run from each option, which lies in the run or in the `table` so far.
fn visit(
    rules: &dyn Ruleset,
    wanted: Wanted,
    (shape, table): (&dyn Shape, &Packed),
    run: &Run,
    values: &mut [u32],
) -> Result<()> {
    let (mut options, mut ranks, terms) = (Vec::new(), Vec::new(), shape.rank_terms());
    let (mut position, mut mex) = (vec![0; rules.dimension()], Mex::default());
    for done in 0..values.len() {
        let rank = run.ranks.start + run.offset(done) as u64;
        match done {
            0 => shape.unrank(rank, &mut position),
            _ => shape.step(rank, !run.descending, &mut position),
        }
        // Three tight loops over the options are twice as fast as three calls for each.
        options.clear();
        ranks.clear();
        let mut can_finish = false;
        if !terms.is_some_and(|terms| rules.option_ranks(terms, &position, &mut ranks)) {
            can_finish = rules.list_options(&position, &mut options)?;
            shape.rank_all(&options, &mut ranks);
        }
        let found = ranks.iter().map(|&rank| {
            let own = values.get(rank.wrapping_sub(run.ranks.start) as usize);
            own.map_or_else(|| table.get(rank), |&value| value.into())
        });
        values[run.offset(done)] = if let Some(lengths) = wanted.lengths() {
            let keys = found.chain(can_finish.then_some(0)).map(|moves| lengths.key(moves as u32));
            lengths.value(keys.fold(Lengths::NO_OPTION, u32::min))
        } else if ranks.len() < 63 || wanted.is_outcomes() {
            // The finished game has nimber 0, and is an N-position under misère play.
            let finished = u64::from(can_finish) << u32::from(wanted.is_outcomes());
            let seen = found.fold(finished, |seen, value| seen | 1 << value.min(63));
            // Misère play is lost only where there is a move and every move reaches an N-position.
            if wanted.is_outcomes() { (seen != 0b10).into() } else { seen.trailing_ones() }
        } else {
            found.chain(can_finish.then_some(0)).for_each(|value| mex.insert(value));
            narrow(mex.take())?
        };
    }
    Ok(())
}

fn narrow(value: u64) -> Result<u32> {
    value.try_into().map_err(|_| Error::limit("the nimbers exceed 32 bits; lower --to"))
}
