//! The dense kernel: looks at every split, for games that keep producing rare heaps.
//!
//! ```text
//! for each total of a block, on any thread:  mark the values of its first splits
//! for each heap of the block, on any thread: join the marks of its totals, and hunt for the mex
//! for each heap in turn:                     add the few options that end inside the block
//! ```
//! Marking a split costs several times as much as sieving it, but leaves the sieve less to find.
//! How many are marked follows what the sieve has lately had to do. Under a mask, the splits with
//! a rare heap are marked too, and the sieve can stop early (see `census`).

use fearless_simd::{Level, prelude::*};
use rayon::prelude::*;

use super::hunt::Hunt;
use super::marks::{Marks, Scratch};
use super::mirror::Mirror;
use super::moves::Moves;
use super::sieve::STEP;
use super::tuning::{
    BLOCK_PER_THREAD, DEPTH_STEP, FIRST_DEPTH, HIT_CYCLES, LEAST_BLOCK, MARK_CYCLES, SIEVE_CYCLES,
    STEP_CYCLES, dense_cycles, is_worth_sharing,
};
use super::vectors::with_vectors;
use crate::table::{Packed, RareMask};

/// The widest table whose every mex fits a `u16`.
pub(super) const MAX_WIDTH: u32 = 15;

/// The most heaps that are searched side by side.
const MOST_HEAPS: usize = 128;

/// A sieve's last step may begin this far before the marks end, and must lie outside the block.
const LEAST_DEPTH: usize = MOST_HEAPS + STEP;

/// What one heap of a block works with.
struct Worker {
    scratch: Box<Scratch>,
    marks: Marks,
    hunt: Hunt,
    mex: usize,
}

impl Worker {
    fn new() -> Self {
        let scratch = vec![0; 1 << 16].try_into().expect("the lengths agree");
        Self { scratch, marks: Marks::default(), hunt: Hunt::default(), mex: 0 }
    }

    /// Finds the mex of the options of `heap` that `totals` has, or that lie beyond them.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, moves: &Moves, known: Known, heap: usize) {
        let Known { mirror, totals } = known;
        self.hunt.missing.clear();
        self.hunt.missing.resize(mirror.ceiling() / 16, !0);
        let splits = moves.splits.iter().filter(|split| split.removal < heap);
        for split in splits.clone() {
            let total = heap - split.removal;
            let marks = &totals[total % totals.len()].missing;
            self.hunt.missing.iter_mut().zip(marks).for_each(|(missing, marks)| *missing &= marks);
            if total.is_multiple_of(2) && !split.unequal {
                self.hunt.strike(0);
            }
        }
        if moves.wholes.contains(&heap) {
            self.hunt.strike(0);
        }
        self.strike_singles(moves, mirror, heap);
        self.hunt.begin(splits.map(|split| {
            let total = heap - split.removal;
            let end = total.div_ceil(2);
            let unmarked = end - totals[total % totals.len()].smaller.end;
            mirror.stretch(total, end - unmarked.next_multiple_of(STEP)..end)
        }));
        self.mex = self.hunt.mex(simd, mirror, heap);
    }

    /// Adds the options of the next heap that leave a heap which its marks did not know.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, moves: &Moves, known: Known) {
        let (Known { mirror, totals }, heap) = (known, known.mirror.len);
        self.strike_singles(moves, mirror, heap);
        for split in moves.splits.iter().filter(|split| split.removal < heap) {
            let total = heap - split.removal;
            let late = mirror.stretch(total, 1..totals[total % totals.len()].smaller.start);
            let (small, large) = mirror.values(late);
            small.iter().zip(large).for_each(|(small, large)| self.hunt.strike(small ^ large));
        }
        if self.hunt.missing.get(self.mex / 16).is_some_and(|row| row >> (self.mex % 16) & 1 == 0) {
            self.mex = self.hunt.mex(simd, mirror, heap);
        }
    }

    #[inline(always)]
    fn strike_singles(&mut self, moves: &Moves, mirror: &Mirror, heap: usize) {
        for &removal in &moves.singles {
            if heap > removal && heap - removal < mirror.len {
                self.hunt.strike(mirror.forward.values[heap - removal]);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Known<'a> {
    mirror: &'a Mirror,
    totals: &'a [Marks],
}

#[derive(Default)]
pub(super) struct Dense {
    mirror: Mirror,
    /// The marks of the latest totals, at each total modulo their number, and the next to mark.
    totals: Vec<Marks>,
    next_total: usize,
    workers: Vec<Worker>,
    /// The largest smaller heap of a split that is marked.
    depth: f64,
    /// The mask to keep a census under, if that pays, and the cycles that a heap then takes.
    pub(super) census: Option<(RareMask, f64)>,
}

impl Dense {
    /// Extends `table`, at most [`MAX_WIDTH`] wide, towards `len`. Stops when it gets wider.
    pub(super) fn step(&mut self, moves: &Moves, table: &mut Packed, len: u64, level: Level) {
        let plain = dense_cycles(moves, len.min(2 * table.len()));
        let cycles = self.census.map_or(plain, |(_, cycles)| cycles);
        let end = len.min(table.len() + (STEP_CYCLES / cycles) as u64 + 1) as usize;
        if self.mirror.len as u64 != table.len() || self.mirror.room() < end {
            self.mirror = Mirror::default();
            self.mirror = Mirror::of(table, 2 * end);
        }
        self.mirror.follow(self.census.map(|(mask, _)| mask));
        let block =
            (BLOCK_PER_THREAD * rayon::current_num_threads()).clamp(LEAST_BLOCK, MOST_HEAPS);
        let block = if is_worth_sharing(cycles * block as f64) { block } else { 1 };
        self.workers.resize_with(block, Worker::new);
        let spread = moves.splits[moves.splits.len() - 1].removal - moves.splits[0].removal;
        self.totals.resize_with((block + spread).next_power_of_two(), Marks::default);
        self.next_total = 0;
        if self.depth == 0.0 {
            self.depth = FIRST_DEPTH;
        }
        let (start, ceiling) = (self.mirror.len, self.mirror.ceiling());
        let mut fill = || {
            while self.mirror.len < end && self.mirror.ceiling() == ceiling {
                self.fill_block(moves, block.min(end - self.mirror.len), level);
            }
        };
        // Inside the pool, each block starts without waking a thread for it.
        if block > 1 {
            rayon::scope(|_| fill())
        } else {
            fill()
        }
        table.extend_from_slice(&self.mirror.forward.values[start..self.mirror.len]);
    }

    /// Appends up to `count` values, ending early at one that raises the ceiling.
    fn fill_block(&mut self, moves: &Moves, count: usize, level: Level) {
        let (start, ceiling) = (self.mirror.len, self.mirror.ceiling());
        let (first, last) = (moves.splits[0].removal, moves.splits[moves.splits.len() - 1].removal);
        self.mark(start.saturating_sub(last)..(start + count).saturating_sub(first), level);
        let workers = &mut self.workers[..count];
        let known = Known { mirror: &self.mirror, totals: &self.totals };
        for_each_worker(workers, |late, worker| {
            with_vectors!(level, simd => worker.begin(simd, moves, known, start + late));
        });
        let depth = self.depth;
        for worker in workers {
            let known = Known { mirror: &self.mirror, totals: &self.totals };
            with_vectors!(level, simd => worker.finish(simd, moves, known));
            self.mirror.push(worker.mex as u16);
            let hunt = &worker.hunt;
            // Twice the marks would cost this much more, and spare most of the hits and repeats.
            let spared = (depth * moves.splits.len() as f64).min(hunt.tested as f64);
            let doubling = depth * MARK_CYCLES - spared * SIEVE_CYCLES;
            let waste = hunt.hits as f64 * HIT_CYCLES + hunt.repeats() as f64 * 2.0 * SIEVE_CYCLES;
            let change = ((waste - doubling) / self.depth).clamp(-4.0, 4.0);
            self.depth *= 1.0 + DEPTH_STEP * change;
            self.depth = self.depth.min((start / 2) as f64 + FIRST_DEPTH).max(LEAST_DEPTH as f64);
            if worker.mex == ceiling {
                break;
            }
        }
    }

    /// Makes sure that `totals` are marked.
    fn mark(&mut self, totals: std::ops::Range<usize>, level: Level) {
        let (mirror, depth) = (&self.mirror, self.depth as usize);
        for first in (self.next_total.max(totals.start)..totals.end).step_by(self.workers.len()) {
            let count = self.workers.len().min(totals.end - first);
            for_each_worker(&mut self.workers[..count], |index, Worker { marks, scratch, .. }| {
                with_vectors!(level, simd => marks.fill(simd, mirror, (first + index, depth), scratch));
            });
            for (total, worker) in (first..).zip(&mut self.workers[..count]) {
                let place = total % self.totals.len();
                std::mem::swap(&mut self.totals[place], &mut worker.marks);
            }
        }
        self.next_total = totals.end;
    }
}

fn for_each_worker(workers: &mut [Worker], work: impl Fn(usize, &mut Worker) + Sync) {
    match workers {
        [worker] => work(0, worker),
        _ => workers
            .par_iter_mut()
            .enumerate()
            .with_max_len(1)
            .for_each(|(at, worker)| work(at, worker)),
    }
}
