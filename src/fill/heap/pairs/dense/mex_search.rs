//! The search for one heap's mex among the splits that were not marked.
//!
//! The values are grouped in *rows* of 16 or 64, and the sieve has eight *slots*, each of which
//! watches one row. A *round* is one pass over all the unmarked splits.
//!
//! ```text
//! give the slots to the lowest rows that have missing values
//! go round and round the splits, a piece at a time:
//!     strike out the missing values that the piece's splits have
//!     when a row has no missing value left, give its slot to the next row
//!     stop when the lowest row has been watched for a whole round
//! mex = the least missing value of the lowest row
//! ```
//!
//! No split has that value, because each was tested while the value's row was watched. With a census,
//! the search also stops when the least missing value is common, since no unmarked split can have it.

use fearless_simd::prelude::*;

use super::sieve::{Hits, SLOTS, STEP, Sieve, row_len};
use super::two_way_table::{Stretch, TwoWayTable};
use crate::fill::heap::pairs::tuning::{CROWDED_SPLITS, FIRST_PIECE, SIEVE_SLAB, Tuning};
use crate::fill::heap::vectors::is_wide;

/// Stands for the row of a slot that has none.
const VACANT: usize = usize::MAX;

#[derive(Default)]
pub(super) struct MexSearch {
    /// A bit for each value that no option is known to have. The length is a power of two.
    pub(super) missing: Vec<u64>,
    /// The splits to search, and in `round` their number.
    stretches: Vec<Stretch>,
    round: usize,
    /// The index of the stretch that is being searched. A stretch is searched in parts, called
    /// slabs: `slab` is where the present one begins, and `offset` is how much of it is done.
    stretch: usize,
    slab: usize,
    offset: usize,
    /// How many splits of a slab are tested before the sieve learns of their values.
    piece: usize,
    /// How many splits there were for each hit in the last piece.
    splits_per_hit: usize,
    /// The splits tested so far.
    pub(super) tested: usize,
    /// Each slot's row, and what `tested` was when it joined.
    slots: [(usize, usize); SLOTS],
    /// The rows from this one on have never had a slot.
    next_row: usize,
    /// The mex is no larger than this value, which no split has.
    bound: usize,
    /// The splits that passed the sieve.
    pub(super) hits: usize,
}

impl MexSearch {
    /// Starts on `stretches`, each a whole number of steps. `missing` is kept.
    pub(super) fn begin(&mut self, stretches: impl Iterator<Item = Stretch>) {
        self.stretches.clear();
        self.stretches.extend(stretches.filter(|stretch| stretch.len > 0));
        self.round = self.stretches.iter().map(|stretch| stretch.len).sum();
        (self.stretch, self.slab, self.offset) = (0, 0, 0);
        (self.tested, self.next_row, self.hits) = (0, 0, 0);
        (self.piece, self.splits_per_hit) = (FIRST_PIECE, 0);
        self.slots = [(VACANT, 0); SLOTS];
    }

    /// The splits that were tested more than once.
    pub(super) fn repeats(&self) -> usize {
        self.tested.saturating_sub(self.round)
    }

    /// Notes that an option has `value`.
    #[inline(always)]
    pub(super) fn strike(&mut self, value: u16) {
        self.missing[usize::from(value / 64)] &= !(1 << (value % 64));
    }

    /// Whether an option is known to have `value`.
    pub(super) fn has_seen(&self, value: usize) -> bool {
        self.missing.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 0)
    }

    /// Bounds the mex of `heap` by the values that are missing now. This must precede
    /// [`Self::search_slab`] at first, and whenever a value has been struck from outside.
    pub(super) fn set_bound(&mut self, two_way: &TwoWayTable, heap: usize) {
        let census = two_way.census.as_ref();
        let common = census.and_then(|census| census.least_common(heap, &self.missing));
        self.bound = common.unwrap_or(64 * self.missing.len());
    }

    /// Goes on through one slab of every stretch. Returns the least missing value that no split
    /// has, if that is known by then.
    #[inline(always)]
    pub(super) fn search_slab<S: Simd>(
        &mut self,
        simd: S,
        two_way: &TwoWayTable,
        hits: &mut Hits,
    ) -> Option<usize> {
        loop {
            let mut watched = [(VACANT, 0); SLOTS];
            let mut lowest = (VACANT, 0, 0);
            for (slot, watched) in watched.iter_mut().enumerate() {
                *watched = self.renew::<S>(slot);
                if watched.0 < lowest.0 {
                    lowest = (watched.0, watched.1, self.slots[slot].1);
                }
            }
            let (row, wanted, joined) = lowest;
            if row == VACANT {
                return Some(64 * self.missing.len());
            }
            let least = row * row_len::<S>() + wanted.trailing_zeros() as usize;
            if least == self.bound || joined + self.round <= self.tested {
                return Some(least);
            }
            let mut sieve = Sieve::new(simd, &watched);
            loop {
                let due = joined + self.round - self.tested;
                let splits = self.slab().part(self.offset, due.min(self.piece));
                let is_stale = self.sift(simd, &mut sieve, two_way, splits, hits);
                if self.advance(splits.len) {
                    return None;
                }
                if is_stale || splits.len == due {
                    break;
                }
            }
        }
    }

    /// Strikes the watched values that `splits` have. Returns whether the slots are due for renewal.
    #[inline(always)]
    fn sift<S: Simd>(
        &mut self,
        simd: S,
        sieve: &mut Sieve<S>,
        two_way: &TwoWayTable,
        splits: Stretch,
        hits: &mut Hits,
    ) -> bool {
        let (missing, count, mut is_stale);
        missing = &mut self.missing[..];
        if is_wide::<S>() && self.splits_per_hit < CROWDED_SPLITS && missing.len() <= 64 {
            count = sieve.sift_crowded(simd, two_way, splits, hits);
            is_stale = two_way.census.is_some();
            for (slot, &(row, _)) in self.slots.iter().enumerate() {
                if let Some(word) = missing.get_mut(row) {
                    *word = sieve.wanted(slot);
                    is_stale |= *word == 0;
                }
            }
        } else {
            sieve.sift(simd, two_way, splits, hits);
            let batches;
            (count, batches) = hits.values(two_way.values(splits));
            for batch in batches {
                // As in marking, the loads of a batch come before its stores.
                let values = batch.map(usize::from);
                values.into_iter().for_each(|value| missing[value / 64] &= !(1 << (value % 64)));
            }
            is_stale = count > 0;
        }
        // A longer piece would find the same value many times, and a shorter one costs more to
        // set up than to test.
        self.splits_per_hit = (splits.len as u32 / (count as u32 + 1)) as usize;
        let piece_hits = Tuning::for_vectors(is_wide::<S>()).sieve.piece_hits;
        let wanted = (self.splits_per_hit * piece_hits).min(4 * self.piece);
        self.piece = (wanted / STEP * STEP).clamp(STEP, SIEVE_SLAB);
        self.hits += count;
        is_stale
    }

    /// The row in `slot` and the values that it still lacks. If it lacks none, the slot first goes
    /// to the next row that has missing values.
    #[inline(always)]
    fn renew<S: Simd>(&mut self, slot: usize) -> (usize, u64) {
        let (len, missing) = (row_len::<S>(), &self.missing);
        let wanted = |row: usize| {
            let word = missing.get(row / (64 / len)).copied().unwrap_or(0);
            word >> (row % (64 / len) * len) & u64::MAX >> (64 - len)
        };
        let mut row = self.slots[slot].0;
        if wanted(row) == 0 {
            let end = (64 * missing.len() / len).min(self.bound / len + 1);
            row = (self.next_row..end).find(|&row| wanted(row) != 0).unwrap_or(VACANT);
            self.next_row = row.saturating_add(1).min(end);
            self.slots[slot] = (row, self.tested);
        }
        (row, wanted(row))
    }

    #[inline(always)]
    fn slab(&self) -> Stretch {
        self.stretches[self.stretch].part(self.slab, SIEVE_SLAB)
    }

    /// Small heaps have the most varied values, so the stretches take turns, a slab each. Returns
    /// whether all of them have had their turn.
    #[inline(always)]
    fn advance(&mut self, count: usize) -> bool {
        self.tested += count;
        self.offset += count;
        if self.offset < self.slab().len {
            return false;
        }
        let next = |first: usize, slab: usize| {
            let stretch = (first..self.stretches.len()).find(|&at| slab < self.stretches[at].len);
            stretch.map(|stretch| (stretch, slab))
        };
        let beside = next(self.stretch + 1, self.slab);
        let next = beside.or_else(|| next(0, self.slab + SIEVE_SLAB));
        ((self.stretch, self.slab), self.offset) = (next.unwrap_or((0, 0)), 0);
        beside.is_none()
    }
}
