//! The sparse kernel: one thread speculates a run of heaps while the others certify the run before.
//!
//! Only certified values reach the table. When a run is refuted, the table gains the rare heap
//! that refuted it, and speculation starts again from there.

use super::certify::{Certifier, Refutation};
use super::moves::Moves;
use super::space::Space;
use super::speculate::{Context, Speculator};
use super::tuning::{RUN_BITS, RUN_LENGTHS, SAMPLE, SHARED_CYCLES, SPARSE_WIDTH, STEP_CYCLES};
use crate::settings::Settings;
use crate::table::Packed;

pub(super) struct Sparse {
    space: Space,
    speculator: Speculator,
    certifier: Certifier,
    /// Speculated values that follow the table, and a spare buffer for those after them.
    run: Vec<u16>,
    next_run: Vec<u16>,
    longest_run: usize,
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

impl Sparse {
    pub(super) fn new(moves: &Moves, space: Space, table: &Packed, settings: &Settings) -> Self {
        let most_rare = space.rare.len() * 3 / 2 + 32;
        Self::build(moves, space, table, settings, most_rare, u64::MAX)
    }

    /// For a table whose middle is cut out: it holds the heaps up to `horizon` from either end.
    /// No new rare heap can be confirmed there, so [`Self::stuck_at`] tells of one.
    pub(super) fn windowed(
        moves: &Moves,
        space: Space,
        table: &Packed,
        settings: &Settings,
        horizon: u64,
    ) -> Self {
        let most_rare = space.rare.len();
        Self { renewal: u64::MAX, ..Self::build(moves, space, table, settings, most_rare, horizon) }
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

    fn build(
        moves: &Moves,
        space: Space,
        table: &Packed,
        settings: &Settings,
        most_rare: usize,
        horizon: u64,
    ) -> Self {
        let len = table.len();
        let context = Context { moves, space: &space, table, horizon, level: settings.vectors };
        let renewal = if len < 2 * SAMPLE { 2 * len } else { len.saturating_mul(8) };
        let longest_run = (RUN_BITS / (usize::from(space.largest) + 1))
            .min(renewal as usize)
            .clamp(RUN_LENGTHS.0, RUN_LENGTHS.1);
        Self {
            speculator: Speculator::new(context, window_memory(settings)),
            certifier: Certifier::new(context, longest_run, window_memory(settings)),
            run: Vec::new(),
            next_run: Vec::new(),
            longest_run,
            cycles: space.cycles(moves, len),
            space,
            len,
            renewal,
            most_rare,
            horizon,
        }
    }

    /// Readies the kernel to extend `table` to `len`. `None` if the choice of kernel is due for review.
    pub(super) fn resume(
        mut self,
        moves: &Moves,
        table: &Packed,
        len: u64,
        settings: &Settings,
    ) -> Option<Self> {
        let astray = table.len() != self.len || self.len + self.run.len() as u64 > len;
        if astray || self.space.rare.len() > self.most_rare || table.width() > SPARSE_WIDTH {
            return None;
        }
        if self.len < self.renewal {
            return Some(self);
        }
        self.space.sample(table);
        let Self { space, most_rare, speculator, certifier, .. } = self;
        drop((speculator, certifier));
        Some(Self::build(moves, space, table, settings, most_rare, u64::MAX))
    }

    pub(super) fn step(
        &mut self,
        moves: &Moves,
        table: &mut Packed,
        len: u64,
        settings: &Settings,
    ) {
        let heaps = (len.min(self.renewal) - self.len) as f64;
        let shared = rayon::current_num_threads() > 1 && heaps * self.cycles > 10.0 * SHARED_CYCLES;
        let mut fill = || self.fill(moves, table, len, settings, shared);
        // Inside the pool, each run starts without waking a thread for it.
        if shared {
            rayon::scope(|_| fill())
        } else {
            fill()
        }
        self.len = table.len();
    }

    fn fill(
        &mut self,
        moves: &Moves,
        table: &mut Packed,
        len: u64,
        settings: &Settings,
        shared: bool,
    ) {
        let level = settings.vectors;
        let (start, end) = (table.len(), len.min(self.renewal));
        let pause = end.min(start + (STEP_CYCLES / self.cycles) as u64 + 1);
        while table.len() < pause
            && self.space.rare.len() <= self.most_rare
            && table.width() <= SPARSE_WIDTH
        {
            let context =
                Context { moves, space: &self.space, table, horizon: self.horizon, level };
            let ahead = table.len() + self.run.len() as u64;
            // A rare heap is about as likely as the last one is recent.
            let calm = ahead - self.space.rare.last().map_or(0, |&(heap, _)| heap);
            let count =
                (calm as usize / 4 + 1).next_multiple_of(RUN_LENGTHS.0).min(self.longest_run);
            let count =
                count.min(self.speculator.longest_run()).min(end.saturating_sub(ahead) as usize);
            let overlap = shared && count as f64 * self.cycles > SHARED_CYCLES / 2.0;
            if self.run.is_empty() {
                self.speculator.run(context, count, &mut self.run);
                continue;
            }
            let mut speculate = |count| self.speculator.run(context, count, &mut self.next_run);
            let mut certify = || self.certifier.certify(context, &self.run);
            let refutation = if overlap {
                rayon::join(|| speculate(count), certify).1
            } else {
                speculate(0);
                certify()
            };
            let stale = self.accept(table, refutation);
            if stale && (self.horizon != u64::MAX || self.doubts_mask(table)) {
                return;
            }
            let context =
                Context { moves, space: &self.space, table, horizon: self.horizon, level };
            if stale && !self.speculator.rewind(context)
                || self.run.is_empty() && self.speculator.is_outgrown()
            {
                self.speculator = Speculator::new(context, window_memory(settings));
            }
        }
    }

    /// Whether the rare heap just found calls for a review of the mask, which it then brings on.
    /// The mask's top bit was chosen from the few values that had it, and may well be wrong.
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

    /// Moves what was certified into `table`. Returns whether speculation went wrong.
    fn accept(&mut self, table: &mut Packed, refutation: Option<Refutation>) -> bool {
        if let Some(Refutation { offset, value }) = refutation {
            self.run.truncate(offset);
            // Within a horizon, a value that was not found may yet be reached from further back.
            self.run.extend((self.horizon == u64::MAX).then_some(value));
            self.next_run.clear();
            self.space.rare.push((table.len() + offset as u64, value));
        }
        table.extend_from_slice(&self.run);
        self.space.largest = self.run.iter().copied().fold(self.space.largest, u16::max);
        std::mem::swap(&mut self.run, &mut self.next_run);
        refutation.is_some()
    }
}
