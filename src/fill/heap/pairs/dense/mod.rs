//! The dense kernel, for games that keep producing rare heaps.
//!
//! The value of a heap is the least value that none of its options has, and nearly all the options
//! are splits. The kernel has two ways to look at a split. *Marking* notes the split's value,
//! whatever it is. *Sieving* only asks whether the split has one of a few values that are still
//! missing, which is several times cheaper because it tests 64 splits at once. So the kernel marks
//! the first splits, which find most of the values, and sieves the rest.
//!
//! The splits of a heap depend only on their *total*, the number of tokens left after the removal.
//! Heaps that can move to the same total therefore share its marks.
//!
//! ```text
//! for each block of consecutive heaps:
//!     for each total, on any thread: mark the values of its first splits
//!     for each heap, on any thread:  join the marks of its totals, and sieve for the mex
//!     for each heap in turn:         add the few options that leave a heap of this same block
//! ```
//!
//! The result is exact because a value is accepted as the mex only when every smaller value has been
//! seen at an option, and every split has been tested for the value itself. A `census` can spare
//! that last test. How many splits are marked follows how much work the sieve has lately had.

mod census;
mod marking;
mod mex_search;
mod sieve;
mod two_way_table;
mod worker;

pub(super) use two_way_table::BYTES_PER_HEAP;

use std::cell::RefCell;

use fearless_simd::Level;
use rayon::prelude::*;

use super::moves::Moves;
use super::tuning::{
    DEPTH_STEP, FIRST_DEPTH, GROUP, MARK_CYCLES, SIEVE_SLAB, STEP_CYCLES, SieveCosts, dense_cycles,
    is_worth_sharing,
};
use crate::fill::heap::in_pool;
use crate::fill::heap::vectors::{has_wide_vectors, with_vectors};
use crate::table::{Packed, RareMask};
use marking::{Marks, Scratch, mark_group};
use sieve::STEP;
use two_way_table::TwoWayTable;
use worker::{Known, Worker};

/// The widest table whose every mex fits a `u16`.
pub(super) const MAX_WIDTH: u32 = 15;

/// The most heaps that are searched side by side.
const MOST_HEAPS: usize = 128;

/// A sieve's last step may begin this far before the marks end, and must lie outside the block.
const LEAST_DEPTH: usize = MOST_HEAPS + STEP;

#[derive(Default)]
pub(super) struct Dense {
    two_way: TwoWayTable,
    /// The marks of the latest totals, in a ring: a total's index is its remainder by the length.
    totals: Vec<Marks>,
    /// The first total that is not yet marked.
    next_total: usize,
    workers: Vec<Worker>,
    /// The marks of a block's totals, until they enter the ring.
    fresh: Vec<Marks>,
    /// Whether a block is worth sharing among threads.
    is_shared: bool,
    /// A split is marked if its smaller heap is at most this.
    depth: f64,
    /// The mask to keep a census under, if that pays, and the cycles that a heap then takes.
    pub(super) census: Option<(RareMask, f64)>,
}

impl Dense {
    /// Extends `table`, at most [`MAX_WIDTH`] wide, towards `len`. Stops when it gets wider.
    pub(super) fn step(
        &mut self,
        moves: &Moves,
        table: &mut Packed,
        len: u64,
        level: Level,
        costs: SieveCosts,
    ) {
        let plain = dense_cycles(moves, len.min(2 * table.len()));
        let cycles = self.census.map_or(plain, |(_, cycles)| cycles);
        let end = len.min(table.len() + (STEP_CYCLES / cycles) as u64 + 1) as usize;
        let is_wide = has_wide_vectors(level);
        let is_current = self.two_way.len as u64 == table.len() && self.two_way.is_wide == is_wide;
        if !is_current || self.two_way.room() < end {
            self.two_way = TwoWayTable::default();
            self.two_way = TwoWayTable::of(table, 2 * end, is_wide);
        }
        self.two_way.follow(self.census.map(|(mask, _)| mask));
        self.is_shared = is_worth_sharing(cycles * MOST_HEAPS as f64);
        // Alone, a thread gains from a group only once the table outgrows the L1 cache.
        let alone = if end > SIEVE_SLAB { GROUP } else { 1 };
        let block = if self.is_shared { MOST_HEAPS } else { alone };
        self.workers.resize_with(block, Worker::default);
        self.fresh.resize_with(block.next_multiple_of(GROUP), Marks::default);
        let spread = moves.splits[moves.splits.len() - 1].removal - moves.splits[0].removal;
        self.totals.resize_with((block + spread).next_power_of_two(), Marks::default);
        self.next_total = 0;
        if self.depth == 0.0 {
            self.depth = FIRST_DEPTH;
        }
        let (start, ceiling) = (self.two_way.len, self.two_way.ceiling());
        in_pool(self.is_shared, || {
            while self.two_way.len < end && self.two_way.ceiling() == ceiling {
                self.fill_block(moves, block.min(end - self.two_way.len), level, costs);
            }
        });
        table.extend_from_slice(&self.two_way.forward.values[start..self.two_way.len]);
    }

    /// Appends up to `count` values, ending early at one that raises the ceiling.
    fn fill_block(&mut self, moves: &Moves, count: usize, level: Level, costs: SieveCosts) {
        let (start, ceiling) = (self.two_way.len, self.two_way.ceiling());
        let (first, last) = (moves.splits[0].removal, moves.splits[moves.splits.len() - 1].removal);
        self.mark(start.saturating_sub(last)..(start + count).saturating_sub(first), level);
        let workers = &mut self.workers[..count];
        let known = Known { moves, two_way: &self.two_way, totals: &self.totals, level };
        for_each_group(workers, self.is_shared, |offset, workers| {
            worker::begin(workers, known, start + offset);
        });
        let depth = self.depth;
        for worker in workers {
            let known = Known { moves, two_way: &self.two_way, totals: &self.totals, level };
            let mex = worker.finish(known);
            self.two_way.push(mex as u16);
            let search = &worker.search;
            // Marking twice as many splits would cost `doubling` more cycles, and would spare most
            // of the `waste` on hits and repeated tests. The depth moves towards their balance.
            let spared = (depth * moves.splits.len() as f64).min(search.tested as f64);
            let doubling = depth * MARK_CYCLES - spared * costs.split;
            let waste = search.hits as f64 * costs.hit + search.repeats() as f64 * costs.repeat;
            let change = ((waste - doubling) / self.depth).clamp(-4.0, 4.0);
            self.depth *= 1.0 + DEPTH_STEP * change;
            self.depth = self.depth.min((start / 2) as f64 + FIRST_DEPTH).max(LEAST_DEPTH as f64);
            if mex == ceiling {
                break;
            }
        }
    }

    /// Makes sure that `totals` are marked.
    fn mark(&mut self, totals: std::ops::Range<usize>, level: Level) {
        let (two_way, depth) = (&self.two_way, self.depth as usize);
        let block = self.fresh.len();
        for first in (self.next_total.max(totals.start)..totals.end).step_by(block) {
            let fresh = &mut self.fresh[..block.min(totals.end - first)];
            for_each_group(fresh, self.is_shared, |offset, marks| {
                let range = (first + offset, depth);
                SCRATCH.with_borrow_mut(|scratch| {
                    with_vectors!(level, simd => mark_group(simd, marks, two_way, range, scratch));
                });
            });
            for (total, marks) in (first..).zip(fresh) {
                let place = total & (self.totals.len() - 1);
                std::mem::swap(&mut self.totals[place], marks);
            }
        }
        self.next_total = totals.end;
    }
}

thread_local! {
    /// Marking writes all over its scratch, which must therefore stay in one core's cache.
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(marking::scratch());
}

/// Calls `work` with each [`GROUP`] of items and the index of its first, on all threads if the work
/// `is_shared`.
fn for_each_group<T: Send>(
    items: &mut [T],
    is_shared: bool,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let work = |(index, group): (usize, &mut [T])| work(index * GROUP, group);
    if is_shared {
        items.par_chunks_mut(GROUP).enumerate().with_max_len(1).for_each(work);
    } else {
        items.chunks_mut(GROUP).enumerate().for_each(work);
    }
}
