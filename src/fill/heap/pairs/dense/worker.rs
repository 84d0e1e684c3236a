//! The work on the heaps of one block, each of which has a search of its own.
//!
//! Neighbouring heaps read almost the same stretches of the table. A thread therefore takes a group
//! of them, and lets their searches take turns, one slab each, while the slab is in the L1 cache.

use fearless_simd::{Level, prelude::*};

use super::marking::Marks;
use super::mex_search::MexSearch;
use super::sieve::{Hits, STEP};
use super::two_way_table::TwoWayTable;
use crate::fill::heap::pairs::moves::Moves;
use crate::fill::heap::vectors::with_wide_vectors;

/// What the searches read.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub(super) moves: &'a Moves,
    pub(super) two_way: &'a TwoWayTable,
    /// The marks of the latest totals, in a ring whose length is a power of two.
    pub(super) totals: &'a [Marks],
    pub(super) level: Level,
}

impl Known<'_> {
    fn marks(&self, total: usize) -> &Marks {
        &self.totals[total & (self.totals.len() - 1)]
    }
}

/// What one heap of a block works with.
#[derive(Default)]
pub(super) struct Worker {
    pub(super) search: MexSearch,
    /// `None` while the search goes on.
    mex: Option<usize>,
}

/// For the heaps from `first` on, finds the mex of the options that leave only heaps from before
/// the block.
pub(super) fn begin(workers: &mut [Worker], known: Known, first: usize) {
    for (worker, heap) in workers.iter_mut().zip(first..) {
        worker.begin(known, heap);
    }
    search(workers, known);
}

fn search(workers: &mut [Worker], known: Known) {
    with_wide_vectors!(known.level, simd => take_turns(simd, workers, known.two_way));
}

#[inline(always)]
fn take_turns<S: Simd>(simd: S, workers: &mut [Worker], two_way: &TwoWayTable) {
    let (mut hits, mut is_done) = (Hits::new(), false);
    while !is_done {
        is_done = true;
        for worker in workers.iter_mut().filter(|worker| worker.mex.is_none()) {
            worker.mex = worker.search.search_slab(simd, two_way, &mut hits);
            is_done &= worker.mex.is_some();
        }
    }
}

impl Worker {
    fn begin(&mut self, known: Known, heap: usize) {
        let (Known { moves, two_way, .. }, search) = (known, &mut self.search);
        search.missing.clear();
        search.missing.resize(two_way.ceiling() / 64, !0);
        let splits = moves.splits.iter().filter(|split| split.removal < heap);
        for split in splits.clone() {
            let total = heap - split.removal;
            for (missing, marks) in search.missing.iter_mut().zip(&known.marks(total).missing) {
                *missing &= marks;
            }
            if total.is_multiple_of(2) && !split.unequal {
                search.strike(0);
            }
        }
        if moves.wholes.contains(&heap) {
            search.strike(0);
        }
        search.begin(splits.map(|split| {
            let total = heap - split.removal;
            let end = total.div_ceil(2);
            let unmarked = end - known.marks(total).smaller.end;
            two_way.stretch(total, end - unmarked.next_multiple_of(STEP)..end)
        }));
        self.strike_singles(known, heap);
        self.search.set_bound(two_way, heap);
        self.mex = None;
    }

    /// The value of the next heap. This adds the options that leave a heap of the present block,
    /// whose value was not yet known when the splits were marked, and searches on if one of them
    /// has the mex found so far.
    pub(super) fn finish(&mut self, known: Known) -> usize {
        let (Known { moves, two_way, .. }, heap) = (known, known.two_way.len);
        self.strike_singles(known, heap);
        let late = moves.splits.iter().filter(|split| split.removal < heap).map(|split| {
            let total = heap - split.removal;
            let (small, large) =
                two_way.values(two_way.stretch(total, 1..known.marks(total).smaller.start));
            small.iter().zip(large).map(|(small, large)| small ^ large)
        });
        // The other threads wait meanwhile. So the splits are first only compared with the mex,
        // in a loop without an early exit, which becomes vector code.
        let mex = self.mex.expect("a search ends with a value");
        let is_mex = |any, value: u16| any | (value == mex as u16);
        if self.search.has_seen(mex) || late.clone().any(|values| values.fold(false, is_mex)) {
            late.flatten().for_each(|value| self.search.strike(value));
            self.mex = None;
            self.search.set_bound(two_way, heap);
            search(std::slice::from_mut(self), known);
        }
        self.mex.expect("a search ends with a value")
    }

    fn strike_singles(&mut self, Known { moves, two_way, .. }: Known, heap: usize) {
        for &removal in &moves.singles {
            if heap > removal && heap - removal < two_way.len {
                self.search.strike(two_way.forward.values[heap - removal]);
            }
        }
    }
}
