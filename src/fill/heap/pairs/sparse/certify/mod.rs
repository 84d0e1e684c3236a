//! Certification: shows that each speculated heap has an option of every rare value below its own.
//!
//! Speculation has already dealt with the common values, so this is all that the mex rule still
//! asks. A few well-chosen moves, the *witnesses* of a value, find that value for most heaps, and
//! they are applied to thousands of heaps at once.
//!
//! ```text
//! for each rare value w, on any thread:
//!     missing = the heaps of the run whose speculated value exceeds w
//!     remove from missing the heaps for which one of w's witnesses gives w
//!     for each heap that is left: search all its moves for w
//!     learn new witnesses from those searches
//! ```
//!
//! The first heap that has no option of some such w is a new rare heap. Its true value is the least
//! such w, and the rest of the run is thrown away. The values before that heap are right by
//! induction, because each option that was found for them leaves only earlier heaps.

mod bitmaps;
mod full_search;
mod recent_search;
mod witness_choice;
mod witnesses;

pub(crate) use bitmaps::ALIGN;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, prelude::*, u64x8};
use rayon::prelude::*;

use crate::fill::heap::pairs::moves::Moves;
use crate::fill::heap::pairs::tuning::{
    COVER_CYCLES, FULL_SAMPLE, RUN_BITS, RUN_LENGTHS, SEARCH_REACH, WITNESS_CYCLES, WITNESS_REACH,
    is_worth_sharing,
};
use crate::fill::heap::vectors::with_wide_vectors;
use crate::table::{Packed, RareMask, set_bits};
use bitmaps::Bitmaps;
use full_search::{History, find_option};
use recent_search::{BATCH, Recent};
use witness_choice::{Sample, Tools, Trainer};
use witnesses::{COVERED_WORDS, Witness};

/// What certification reads and never changes.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) moves: &'a Moves,
    pub(crate) mask: RareMask,
    /// The certified values.
    pub(crate) table: &'a Packed,
    /// The greatest distance at which the table is whole: `u64::MAX` unless its middle is cut out.
    pub(crate) horizon: u64,
    pub(crate) level: Level,
}

/// The first heap of a run whose speculated value is wrong.
#[derive(Clone, Copy)]
pub(crate) struct Refutation {
    /// How many values of the run come before it.
    pub(crate) offset: usize,
    /// Its true value, which is rare.
    pub(crate) value: u16,
}

pub(crate) struct Certifier {
    recent: Recent,
    bitmaps: Bitmaps,
    /// How many of the recent values the bitmaps still lack.
    unmapped: usize,
    /// The witnesses of each value.
    trainers: Vec<Trainer>,
    /// About how many witnesses they have together.
    witnesses: usize,
    /// The splits tried beyond the recent heaps since those were unpacked.
    distant: u64,
    memory: u64,
}

impl Certifier {
    /// Continues the certified table, in about `memory` bytes at most.
    pub(crate) fn new(context: Context, memory: u64) -> Self {
        let mut certifier = Self {
            recent: Recent::new(context.moves, context.table, 0),
            bitmaps: Bitmaps::new(0, 0, 0),
            unmapped: 0,
            trainers: Vec::new(),
            witnesses: 0,
            distant: 0,
            memory,
        };
        certifier.look_back(context, SEARCH_REACH.0);
        certifier
    }

    /// The cycles that applying the witnesses takes, however short the run is.
    pub(crate) fn least_cycles(&self) -> f64 {
        self.witnesses as f64 * WITNESS_CYCLES
    }

    pub(crate) fn longest_run(&self) -> usize {
        (RUN_BITS / self.bitmaps.rows()).clamp(RUN_LENGTHS.0, RUN_LENGTHS.1)
    }

    /// Unpacks the heaps as far back as `wanted`, or as far as it may.
    fn look_back(&mut self, context: Context, wanted: usize) {
        let Context { moves, table, horizon, level, .. } = context;
        // Small heaps take two bytes, and recent ones twice that while they slide.
        let affordable = (self.memory / 2 / 6).min(table.len()).max(SEARCH_REACH.0 as u64);
        let reach = affordable.min(horizon).min(wanted.min(SEARCH_REACH.1) as u64) as usize;
        let reach = (reach / ALIGN * ALIGN).max(self.recent.reach);
        self.recent = Recent::new(moves, table, reach);
        let largest = self.recent.values.iter().copied().max().unwrap_or(0);
        let rows = self.bitmaps.rows().max(usize::from(largest) + 1);
        let affordable = (2 * self.memory / rows as u64).min(WITNESS_REACH as u64) as usize;
        let mapped =
            (affordable / ALIGN * ALIGN).max(self.bitmaps.layout.reach).max(ALIGN).min(reach);
        self.bitmaps = Bitmaps::new(rows, mapped, RUN_LENGTHS.1);
        with_wide_vectors!(level, simd => self.bitmaps.extend(simd, &self.recent.values, mapped, rows));
        self.trainers.iter_mut().for_each(|trainer| trainer.witnesses.lay_out(self.bitmaps.layout));
        (self.unmapped, self.distant) = (0, 0);
    }

    /// Checks `run`, the speculated values that follow the table. `largest` is the largest of them,
    /// and the table is meant to reach `goal` heaps.
    ///
    /// The caller must then append the whole run to the table or, if there is a refutation, the
    /// values before it and the refutation's own value.
    pub(crate) fn certify(
        &mut self,
        context: Context,
        run: &[u16],
        largest: u16,
        goal: u64,
    ) -> Option<Refutation> {
        // Searching the packed table is slow. After this many splits there, unpacking more of the
        // table costs less than going on.
        if self.distant > 16 * self.recent.reach as u64 {
            self.look_back(context, 4 * self.recent.reach);
        }
        let (largest, count) = (usize::from(largest), self.unmapped + run.len());
        self.recent.extend(run);
        let values = &self.recent.values;
        let repeated = with_wide_vectors!(context.level, simd => self.bitmaps.extend(simd, values, count, largest + 1));
        self.trainers.resize_with(self.trainers.len().max(largest), Trainer::default);
        let check = Check {
            recent: &self.recent,
            bitmaps: &self.bitmaps,
            context,
            run,
            ahead: goal - context.table.len(),
            skipped: repeated + self.unmapped,
            failure: AtomicU64::new(u64::MAX),
            distant: AtomicU64::new(self.distant),
        };
        let check_value = |(target, trainer)| check.value(target as u16, trainer);
        let trainers = &mut self.trainers[..largest];
        self.witnesses = trainers.iter().map(|trainer| 8 + trainer.witnesses.len()).sum();
        if is_worth_sharing((self.witnesses * run.len()) as f64 * COVER_CYCLES) {
            trainers.par_iter_mut().enumerate().with_max_len(4).for_each(check_value);
        } else {
            trainers.iter_mut().enumerate().for_each(check_value);
        }
        let failure = check.failure.into_inner();
        self.distant = check.distant.into_inner();

        self.unmapped = usize::from(failure != u64::MAX);
        if failure == u64::MAX {
            return None;
        }
        let (offset, value) = ((failure >> 16) as usize, failure as u16);
        self.bitmaps.retract(run.len() - offset);
        self.recent.replace(run.len() - offset, value);
        Some(Refutation { offset, value })
    }
}

/// The checking of one run, shared among threads.
struct Check<'a> {
    recent: &'a Recent,
    bitmaps: &'a Bitmaps,
    context: Context<'a>,
    run: &'a [u16],
    /// How many heaps are known to be still to come.
    ahead: u64,
    /// The heaps before the run with which the slices of `bitmaps` begin.
    skipped: usize,
    /// The least (offset, value) found unreachable, packed as offset · 2¹⁶ + value.
    failure: AtomicU64,
    /// As in [`Certifier`].
    distant: AtomicU64,
}

impl Check<'_> {
    /// Certifies `target` for every heap of the run at which it is rare.
    fn value(&self, target: u16, trainer: &mut Trainer) {
        let Context { moves, mask, table, level, .. } = self.context;
        let is_rare = |bit: usize| {
            u64::from(mask.is_rare(table.len() + (self.skipped + bit) as u64, target.into()))
        };
        let rare_heaps = (is_rare(0) | is_rare(1) << 1) * (u64::MAX / 3);
        if rare_heaps == 0 {
            return;
        }
        let first = self.recent.values.len() - self.run.len();
        let (end, step) = (self.skipped + self.run.len(), 64 * COVERED_WORDS);
        let (mut hard, mut strips) = (Vec::with_capacity(2 * FULL_SAMPLE), 0.0);
        let mut found = Vec::with_capacity(2 * FULL_SAMPLE);
        for start in (0..end).step_by(step) {
            let is_last = start + step >= end
                || self.is_after_failure((start + step).saturating_sub(self.skipped));
            let note = |bit| {
                if (self.skipped..end).contains(&(start + bit)) {
                    hard.push(first + start + bit - self.skipped);
                }
            };
            with_wide_vectors!(level, simd => self.cover(simd, trainer, (target, rare_heaps), start / 8, note));
            strips += (end - start).min(step) as f64 / step as f64;
            if hard.len() >= FULL_SAMPLE || is_last {
                let searched = self.search(&hard, target, &mut found);
                let sample = Sample {
                    target,
                    indices: &hard[..searched.min(2 * FULL_SAMPLE)],
                    found: &found,
                    per_strip: hard.len() as f64 / strips,
                    strips: (strips, self.ahead as f64 / step as f64),
                };
                let (recent, layout) = (self.recent, self.bitmaps.layout);
                trainer.learn(Tools { moves, recent, layout, level }, &sample);
                if is_last || searched < hard.len() {
                    return;
                }
                hard.clear();
                strips = 0.0;
            }
        }
    }

    /// Passes to `note` the heaps of a strip that need `target` and have no witness for it.
    #[inline(always)]
    fn cover<S: Simd>(
        &self,
        simd: S,
        trainer: &Trainer,
        (target, rare_heaps): (u16, u64),
        start: usize,
        mut note: impl FnMut(usize),
    ) {
        let mut missing = self.bitmaps.above(simd, target.into(), start);
        let mut any = u64x8::splat(simd, 0);
        for vector in &mut missing {
            *vector &= rare_heaps;
            any |= *vector;
        }
        if any.simd_eq(0).all_true() {
            return;
        }
        trainer.witnesses.cover(simd, self.bitmaps.window(start), &mut missing);
        let mut empty = 0;
        for (index, vector) in missing.iter().enumerate() {
            empty |= vector.simd_eq(0).to_bitmask() << (8 * index);
        }
        for word in set_bits(!empty & ((1 << COVERED_WORDS) - 1)) {
            set_bits(missing[word / 8][word % 8]).for_each(|bit| note(64 * word + bit));
        }
    }

    fn is_after_failure(&self, offset: usize) -> bool {
        offset as u64 > self.failure.load(Relaxed) >> 16
    }

    /// Searches every move of the recent heaps at `indices`, and replaces `found` by the splits
    /// that it finds. Returns how many heaps come before the first at which the run may be wrong.
    fn search(&self, indices: &[usize], target: u16, found: &mut Vec<Witness>) -> usize {
        let Context { moves, level, .. } = self.context;
        let first = self.recent.values.len() - self.run.len();
        found.clear();
        for (number, batch) in indices.chunks(BATCH).enumerate() {
            if self.is_after_failure(batch[0] - first) {
                return number * BATCH;
            }
            let distances =
                with_wide_vectors!(level, simd => self.recent.find(simd, moves, batch, target));
            for ((searched, &index), distance) in (number * BATCH..).zip(batch).zip(distances) {
                if distance > 0 {
                    found.push(Witness { partner: self.recent.values[index - distance], distance });
                } else if !self.has_distant_option(index - first, target) {
                    return searched;
                }
            }
        }
        indices.len()
    }

    /// Tries the moves that [`Recent::find`] leaves out, for the heap at `offset` in the run, and
    /// notes a failure. A heap after an earlier failure is not tried.
    fn has_distant_option(&self, offset: usize, target: u16) -> bool {
        if self.is_after_failure(offset) {
            return false;
        }
        let history = History { table: self.context.table, run: &self.run[..offset] };
        let least = self.recent.depth() as u64 + 1;
        let (is_reached, tried) = find_option(self.context, history, target, least);
        self.distant.fetch_add(tried, Relaxed);
        if !is_reached {
            self.failure.fetch_min((offset as u64) << 16 | u64::from(target), Relaxed);
        }
        is_reached
    }
}
