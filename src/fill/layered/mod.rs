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
//! are two shortcuts. Sliding moves use the sets of `lines` in place of visiting each option. And
//! where the game says that a run depends on just one earlier value, a run for which that value
//! recurs is copied.

mod lines;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::nimber::{Convention, Mex};
use crate::rules::plan::{Plan, Run};
use crate::rules::{Halt, Ruleset};
use crate::settings::Settings;
use crate::table::{Packed, Shape, width_of};
use lines::LineSets;

/// The most positions that wait unpacked, at four bytes each.
const BATCH: u64 = 1 << 20;

/// Where the line sets do not fit in memory, options are visited one by one if there are no more
/// than this, which is some minutes of work.
const MOST_VISITS: u128 = 100_000_000_000;

/// The value of every position of the plan's shape: its nimber, or under `misere` its outcome.
/// Misère play needs rules that never split.
pub(crate) fn fill(
    rules: &dyn Ruleset,
    plan: Plan,
    convention: Convention,
    settings: &Settings,
) -> Result<Packed> {
    // The whole job runs inside the thread pool. From outside it, each layer would have to wake a
    // thread and wait for it.
    rayon::scope(|_| fill_layers(rules, plan, convention, settings))
}

fn fill_layers(
    rules: &dyn Ruleset,
    plan: Plan,
    convention: Convention,
    settings: &Settings,
) -> Result<Packed> {
    let len = plan.shape.len();
    let require = |width: u32, line_bytes: u128| {
        let bytes = Packed::bytes_needed(len, width).saturating_add(line_bytes);
        settings.require_memory(bytes, format_args!("a table of {len} positions"))
    };
    require(1, 0)?;
    let (mut lines, mut line_bytes) = (None, 0);
    if let Some(all) = plan.lines.as_deref() {
        let (largest, bytes) = LineSets::size(all, convention);
        match require(width_of(largest), bytes) {
            Ok(()) => (lines, line_bytes) = (Some(all), bytes),
            Err(_) if u128::from(len) * u128::from(all.most_options()) <= MOST_VISITS => {}
            Err(error) => return Err(error),
        }
    }
    let lines = lines.map(|lines| LineSets::new(lines, convention));
    let engine = Engine { rules, shape: &*plan.shape, lines, convention };

    settings.progress.begin("positions", len);
    let (mut table, mut done) = (Packed::default(), 0);
    // Where the first run of each pattern and input value begins.
    let mut originals = HashMap::new();
    for layer in plan.layers {
        for batch in batches(&layer) {
            let key = |run: &Run| rules.recurrence(run).map(|it| (it.pattern, table.get(it.input)));
            let value = |run: &Run| match key(run).and_then(|key| originals.get(&key)) {
                Some(&original) => Ok(Engine::copy(run, original, &table)),
                None => engine.run(run, &table),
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

struct Engine<'a> {
    rules: &'a dyn Ruleset,
    shape: &'a dyn Shape,
    lines: Option<LineSets<'a>>,
    convention: Convention,
}

impl Engine<'_> {
    /// The values of one run by rank, and the bits that they need.
    fn run(&self, run: &Run, table: &Packed) -> Result<(Vec<u32>, u32)> {
        if let Some(lines) = &self.lines {
            let mut cursor = lines.cursor();
            return self.walk(run, |position, _| Ok(cursor.settle(position)));
        }
        let value_at = |rank: u64, own: &[u32]| {
            let own = own.get(rank.wrapping_sub(run.ranks.start) as usize);
            own.map_or_else(|| table.get(rank), |&value| value.into())
        };
        let mut mex = Mex::default();
        if self.rules.splits() {
            let dimension = self.rules.dimension();
            let rank =
                |part: &[i64]| self.shape.rank(part).expect("a plan's shape holds every option");
            return self.walk(run, |position, own| {
                let visited = self.rules.options(position, &mut |option| {
                    let parts = option.chunks_exact(dimension);
                    mex.insert(parts.fold(0, |sum, part| sum ^ value_at(rank(part), own)));
                    Ok(())
                });
                visited.or_else(Halt::into_result).map(|()| mex.take())
            });
        }
        // Three tight loops over the options are twice as fast as three calls for each.
        let (mut options, mut ranks, terms) = (Vec::new(), Vec::new(), self.shape.rank_terms());
        self.walk(run, |position, own| {
            options.clear();
            ranks.clear();
            let mut can_finish = false;
            if !terms.is_some_and(|terms| self.rules.option_ranks(terms, position, &mut ranks)) {
                can_finish = self.rules.list_options(position, &mut options)?;
                self.shape.rank_all(&options, &mut ranks);
            }
            let values = || ranks.iter().map(|&rank| value_at(rank, own));
            // The finished game has nimber 0, and is an N-position under misère play.
            let finished = u64::from(can_finish) << u32::from(self.convention.is_misere());
            if ranks.len() < 63 || self.convention.is_misere() {
                let seen = values().fold(finished, |seen, value| seen | 1 << value.min(63));
                return Ok(if self.convention.is_misere() {
                    misere_outcome(seen)
                } else {
                    seen.trailing_ones().into()
                });
            }
            values().chain(can_finish.then_some(0)).for_each(|value| mex.insert(value));
            Ok(mex.take())
        })
    }

    /// The values of a run that equals the one beginning at rank `original`.
    fn copy(run: &Run, original: u64, table: &Packed) -> (Vec<u32>, u32) {
        let mut values = vec![0; (run.ranks.end - run.ranks.start) as usize];
        table.unpack(original, &mut values);
        (values, table.width())
    }

    /// Calls `value` on each position in the run's order, with the run's values so far.
    #[inline]
    fn walk(
        &self,
        run: &Run,
        mut value: impl FnMut(&[i64], &[u32]) -> Result<u64>,
    ) -> Result<(Vec<u32>, u32)> {
        let len = (run.ranks.end - run.ranks.start) as usize;
        let (mut values, mut position) = (vec![0; len], vec![0; self.rules.dimension()]);
        let mut all_bits = 0;
        for done in 0..len {
            let offset = if run.descending { len - 1 - done } else { done };
            let rank = run.ranks.start + offset as u64;
            match done {
                0 => self.shape.unrank(rank, &mut position),
                _ => self.shape.step(rank, !run.descending, &mut position),
            }
            let value = value(&position, &values)?;
            all_bits |= value;
            values[offset] = value as u32;
        }
        match width_of(all_bits) {
            width @ ..=32 => Ok((values, width)),
            _ => Err(Error::limit("the nimbers exceed 32 bits; lower --to")),
        }
    }
}

/// The outcome of a position whose options have the outcomes in the bit set `seen`. The player
/// to move loses only where there is a move and every move reaches an N-position.
#[inline]
fn misere_outcome(seen: u64) -> u64 {
    u64::from(seen != 0b10)
}
