//! The sparse kernel, for games in which some mask leaves very few rare heaps.
//!
//! A split has a common value only if it leaves a rare heap. So the common values among a heap's
//! options come from a few moves, and the least common value that they miss is cheap to find. That
//! value is the heap's nimber, provided that the heap also has an option of each smaller rare value.
//! It nearly always does, and such options are quick to find because most splits have rare values.
//!
//! ```text
//! repeat:
//!     speculate: give each heap of a run the least common value that no option has
//!     certify:   find, for each of those heaps, an option of every smaller rare value
//!     if some heap lacks the rare value w:
//!         keep the run only up to that heap, give it the least such w, and note it as rare
//! ```
//!
//! Only certified values reach the table, so each is the mex of its options. One thread speculates
//! the next run while the other threads certify the run before it.

pub(super) mod certify;
pub(super) mod space;
pub(super) mod speculate;

use super::tuning::{
    LEAST_CALM, ONE_STRIP, RUN_LENGTHS, SAMPLE, SPARSE_WIDTH, STEP_CYCLES, is_worth_sharing,
};
use crate::fill::heap::{in_pool, vectors::with_vectors};
use crate::settings::Settings;
use crate::table::Packed;
use certify::{Certifier, Context};
use space::Space;
use speculate::Speculator;

/// The horizon of a table whose middle is not cut out.
pub(super) const WHOLE: u64 = u64::MAX;

pub(super) struct Sparse {
    space: Space,
    speculator: Speculator,
    certifier: Certifier,
    /// The values that the table gained last, until they are observed.
    last_run: Vec<u16>,
    /// Speculated values that follow the table, and a spare buffer for those after them.
    run: Vec<u16>,
    next_run: Vec<u16>,
    /// Expected cycles per heap.
    cycles: f64,
    /// The length that the table had after the last step.
    len: u64,
    /// The table length at which the statistics that guide the kernel are renewed.
    renewal: u64,
    /// The number of rare heaps at which the mask may no longer be the best.
    most_rare: usize,
    /// As in [`Context`].
    horizon: u64,
}

/// Each of speculation and certification may use this much for its window.
fn window_memory(settings: &Settings) -> u64 {
    settings.memory / 8
}

/// The table length at which statistics from `len` heaps are stale.
fn renewal_after(len: u64) -> u64 {
    len.saturating_mul(if len < 2 * SAMPLE { 2 } else { 4 })
}

fn speculator(space: &Space, table: &Packed, settings: &Settings) -> Speculator {
    Speculator::new(space, table, settings.vectors, window_memory(settings))
}

/// A function that is called with each run of values as it enters the table.
pub(super) type Observer<'a> = &'a mut (dyn FnMut(&[u16]) + Send);

impl Sparse {
    /// Continues `table`. `kept` is the certifier that has followed the table so far, if there is
    /// one. It can be reused because a certifier does not depend on the mask.
    ///
    /// The table holds the heaps up to `horizon` from either end. Unless it is [`WHOLE`], no new rare
    /// heap can be confirmed, so [`Self::stuck_at`] tells of one.
    pub(super) fn new(
        space: Space,
        table: &Packed,
        kept: Option<Certifier>,
        horizon: u64,
        settings: &Settings,
    ) -> Self {
        let (len, rare, level) = (table.len(), space.rare.len(), settings.vectors);
        let context = Context { moves: &space.moves, mask: space.mask, table, horizon, level };
        Self {
            speculator: speculator(&space, table, settings),
            certifier: kept.unwrap_or_else(|| Certifier::new(context, window_memory(settings))),
            last_run: Vec::new(),
            run: Vec::new(),
            next_run: Vec::new(),
            cycles: space.cycles(len),
            most_rare: if horizon == WHOLE { rare * 3 / 2 + 32 } else { rare },
            space,
            len,
            renewal: if horizon == WHOLE { renewal_after(len) } else { u64::MAX },
            horizon,
        }
    }

    /// The rare value that the next heap of a windowed table was not shown to reach, if any.
    pub(super) fn stuck_at(&self) -> Option<u16> {
        self.space.rare.get(self.most_rare).map(|&(_, value)| value)
    }

    /// Follows the table when `count` heaps, a multiple of `ALIGN`, are cut out of its middle.
    pub(super) fn renumber(&mut self, count: u64) {
        self.len -= count;
        self.speculator.renumber(count);
    }

    /// Readies the kernel to extend `table` to `len` heaps. Returns `false` if the choice of kernel
    /// is due for review instead.
    pub(super) fn resume(&mut self, table: &Packed, len: u64, settings: &Settings) -> bool {
        let astray = table.len() != self.len || self.len + self.run.len() as u64 > len;
        if astray || self.space.rare.len() > self.most_rare || table.width() > SPARSE_WIDTH {
            return false;
        }
        if self.len >= self.renewal {
            self.space.sample(table);
            self.speculator = speculator(&self.space, table, settings);
            (self.cycles, self.renewal) = (self.space.cycles(self.len), renewal_after(self.len));
        }
        true
    }

    /// The certifier, unless `table` has changed behind its back.
    pub(super) fn into_certifier(self, table: &Packed) -> Option<Certifier> {
        (table.len() == self.len).then_some(self.certifier)
    }

    pub(super) fn step(
        &mut self,
        table: &mut Packed,
        len: u64,
        settings: &Settings,
        observe: Observer,
    ) {
        let heaps = (len.min(self.renewal) - self.len) as f64;
        let shared = is_worth_sharing(heaps * self.cycles / 10.0);
        in_pool(shared, || self.fill(table, len, settings, shared, observe));
        observe(&self.last_run);
        self.last_run.clear();
        self.len = table.len();
    }

    fn fill(
        &mut self,
        table: &mut Packed,
        len: u64,
        settings: &Settings,
        shared: bool,
        observe: Observer,
    ) {
        let (start, end) = (table.len(), len.min(self.renewal));
        let pause = end.min(start + (STEP_CYCLES / self.cycles) as u64 + 1);
        while table.len() < pause
            && self.space.rare.len() <= self.most_rare
            && table.width() <= SPARSE_WIDTH
        {
            let ahead = table.len() + self.run.len() as u64;
            let count = self.run_length(ahead);
            let overlap = shared && is_worth_sharing(2.0 * count as f64 * self.cycles);
            let wanted = overlap || self.run.is_empty();
            let count = if wanted { count.min(end.saturating_sub(ahead) as usize) } else { 0 };
            let stale = self.advance(table, (count, len), settings, observe);
            if stale && (self.horizon != WHOLE || self.doubts_mask(table)) {
                return;
            }
            if stale && !self.speculator.rewind(&self.space)
                || self.run.is_empty() && self.speculator.is_outgrown()
            {
                self.speculator = speculator(&self.space, table, settings);
            }
        }
    }

    /// How many heaps to speculate from `first` on before they are certified.
    fn run_length(&self, first: u64) -> usize {
        // The longer ago the last rare heap was, the longer the next can be expected to take.
        let calm = (first - self.space.rare.last().map_or(0, |&(heap, _)| heap)) as f64;
        // A long run wastes speculation if it is refuted. A run shorter than a strip of the bitmaps
        // wastes part of the work of applying witnesses, which always covers a whole strip.
        let balanced = ((calm + LEAST_CALM) * self.certifier.least_cycles() / self.cycles).sqrt();
        let length = (calm / 4.0).max(balanced.min(ONE_STRIP));
        (length as usize + 1).next_multiple_of(RUN_LENGTHS.0).min(self.certifier.longest_run())
    }

    /// Certifies the present run and appends its correct part to `table`. Meanwhile speculates up
    /// to `count` heaps of the next run, on the way to `len`. Returns whether the run was refuted.
    fn advance(
        &mut self,
        table: &mut Packed,
        (count, len): (usize, u64),
        settings: &Settings,
        observe: Observer,
    ) -> bool {
        let Self { space, speculator, certifier, last_run, run, next_run, horizon, .. } = self;
        let (level, horizon, first) = (settings.vectors, *horizon, table.len());
        let count = speculator.prepare(space, table, count);
        let is_pipelined = count > 0 && !run.is_empty();
        let mut speculate = || speculator.run(space, count, next_run);
        let mut accept = || {
            let largest_of =
                |run: &[u16]| with_vectors!(level, _ => run.iter().copied().fold(0, u16::max));
            let mut largest = largest_of(run);
            let context = Context { moves: &space.moves, mask: space.mask, table, horizon, level };
            let refutation =
                if run.is_empty() { None } else { certifier.certify(context, run, largest, len) };
            if let Some(refutation) = refutation {
                run.truncate(refutation.offset);
                // Within a horizon, a value that was not found may yet be reached from further back.
                run.extend((horizon == WHOLE).then_some(refutation.value));
                largest = largest_of(run);
            }
            table.widen(crate::table::width_of(largest.into()));
            table.overwrite(first, run);
            (refutation, largest)
        };
        let mut observe = || observe(last_run);
        let ((), ((refutation, largest), ())) = if is_pipelined {
            rayon::join(speculate, || rayon::join(accept, observe))
        } else {
            (speculate(), (accept(), observe()))
        };
        space.largest = space.largest.max(largest);
        if let Some(refutation) = refutation {
            next_run.clear();
            space.rare.push((first + refutation.offset as u64, refutation.value));
        }
        std::mem::swap(last_run, run);
        std::mem::swap(run, next_run);
        refutation.is_some()
    }

    /// Whether the rare heap just found casts doubt on the mask; if so, a review is made due. The
    /// mask's top bit was chosen from the few values that had that bit, and may well be wrong.
    fn doubts_mask(&mut self, table: &Packed) -> bool {
        let is_high = |&&(_, value): &&(u64, u16)| value >> (table.width() - 1) == 1;
        let high = self.space.rare.iter().filter(is_high).count();
        let doubts =
            self.space.rare.last().is_some_and(|last| is_high(&last)) && high.is_power_of_two();
        if doubts {
            self.most_rare = 0;
        }
        doubts
    }
}
