//! What a table shows of its sparse space: the mask, the rare heaps and the usual values.
//!
//! A *key* is a value without the mask's lowest bit. Among the common values of a heap, keys keep
//! both order and xor, so speculation never needs to know about the mask.

use std::ops::Range;

use super::moves::Moves;
use super::tuning::{PULL_CYCLES, SAMPLE, SCALAR_CYCLES, sparse_cycles};
use crate::table::{Packed, RareMask};

/// The most planes that speculation pulls: one byte each of a 32-byte vector.
pub(super) const MAX_PULLED: usize = 32;

/// Heap n has an option whose key is `key` xor the key of heap n − `distance`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub(super) distance: u64,
    pub(super) key: u16,
}

pub(super) struct Space {
    pub(super) mask: RareMask,
    /// Every rare heap and its value, in order.
    pub(super) rare: Vec<(u64, u16)>,
    /// The share of recent heaps that have each value.
    pub(super) shares: Vec<f32>,
    /// The largest value of a common heap, or more.
    pub(super) largest: u16,
}

/// Calls `visit` with each heap of `heaps` and its value.
pub(super) fn for_each_heap(table: &Packed, heaps: Range<u64>, mut visit: impl FnMut(u64, u16)) {
    let mut slab = [0u16; 1024];
    for start in heaps.clone().step_by(slab.len()) {
        let values = &mut slab[..(heaps.end - start).min(1024) as usize];
        table.unpack(start, values);
        values.iter().zip(start..).for_each(|(&value, heap)| visit(heap, value));
    }
}

impl Space {
    /// Finds the best mask for `table`, unless it leaves more than `most_rare` rare heaps.
    pub(super) fn survey(moves: &Moves, table: &Packed, most_rare: u64) -> Option<Self> {
        let mut counts = vec![[0; 2]; 1 << table.width()];
        for_each_heap(table, 1..table.len(), |heap, value| {
            counts[usize::from(value)][heap as usize % 2] += 1
        });
        let (mask, rare) = RareMask::best(&counts, moves.parity);
        if rare > most_rare {
            return None;
        }
        let largest = counts.iter().rposition(|&count| count != [0; 2]).unwrap_or(0) as u16;
        Some(Self::with_mask(table, mask, largest))
    }

    pub(super) fn with_mask(table: &Packed, mask: RareMask, largest: u16) -> Self {
        let mut space = Self { mask, rare: Vec::new(), shares: Vec::new(), largest };
        for_each_heap(table, 1..table.len(), |heap, value| {
            if mask.is_rare(heap, value.into()) {
                space.rare.push((heap, value));
            }
        });
        space.sample(table);
        space
    }

    /// Renews `shares` from the end of `table`.
    pub(super) fn sample(&mut self, table: &Packed) {
        let count = SAMPLE.min(table.len() / 2);
        self.shares = vec![0.0; 1 << table.width()];
        for_each_heap(table, table.len() - count..table.len(), |_, value| {
            self.shares[usize::from(value)] += 1.0
        });
        self.shares.iter_mut().for_each(|share| *share /= count as f32);
    }

    /// The bits of a value below the one that its key drops.
    #[inline(always)]
    fn kept_bits(&self) -> u16 {
        (self.mask.bits as u16 - 1) & !(self.mask.bits as u16)
    }

    #[inline(always)]
    pub(super) fn key(&self, value: u16) -> u16 {
        value & self.kept_bits() | value >> 1 & !self.kept_bits()
    }

    /// The key of `heap`, if `value` is common there.
    #[inline(always)]
    pub(super) fn common_key(&self, heap: u64, value: u16) -> Option<u16> {
        (!self.mask.is_rare(heap, value.into())).then(|| self.key(value))
    }

    /// Turns the keys of the heaps from `first` on into their common values.
    #[inline(always)]
    pub(super) fn restore(&self, first: u64, keys: &mut [u16]) {
        let (kept, bits) = (self.kept_bits(), self.mask.bits as u16);
        let zero_is_rare = u16::from(self.mask.is_rare(first, 0));
        let alternates = u16::from(self.mask.parity.is_some());
        for (index, key) in keys.iter_mut().enumerate() {
            let value = *key & kept | (*key & !kept) << 1;
            let parity =
                [8, 4, 2, 1].iter().fold(value & bits, |folded, shift| folded ^ folded >> shift);
            let rare = (parity ^ zero_is_rare ^ index as u16 & alternates) & 1;
            *key = value | (rare * (kept + 1));
        }
    }

    /// How many planes of eight keys the common heaps occupy.
    pub(super) fn planes(&self) -> usize {
        (0..=self.largest).map(|value| usize::from(self.key(value)) / 8 + 1).max().unwrap_or(1)
    }

    /// Whether removing this many tokens from a common heap leaves a value that is common for it.
    fn keeps_class(&self, removal: usize) -> bool {
        self.mask.parity.is_none() || removal.is_multiple_of(2)
    }

    /// The terms that one rare heap adds.
    pub(super) fn terms_of<'a>(
        &'a self,
        moves: &'a Moves,
        (heap, value): (u64, u16),
    ) -> impl Iterator<Item = Term> + 'a {
        moves
            .splits
            .iter()
            .map(move |split| Term { distance: heap + split.removal as u64, key: self.key(value) })
    }

    /// Every way in which a common heap gives a later heap a common option.
    pub(super) fn terms<'a>(&'a self, moves: &'a Moves) -> impl Iterator<Item = Term> + 'a {
        let singles = moves.singles.iter().filter(|&&removal| self.keeps_class(removal));
        let singles = singles.map(|&removal| Term { distance: removal as u64, key: 0 });
        singles.chain(self.rare.iter().flat_map(|&rare| self.terms_of(moves, rare)))
    }

    /// The only other common options of the heaps from `first` on, as (heap, key): under a mask
    /// with parity, an odd removal that leaves a rare heap.
    pub(super) fn crossings(&self, moves: &Moves, first: u64) -> Vec<(u64, u16)> {
        let mut crossings = Vec::new();
        for &removal in moves.singles.iter().filter(|&&removal| !self.keeps_class(removal)) {
            let later = self
                .rare
                .iter()
                .rev()
                .map(|&(heap, value)| (heap + removal as u64, self.key(value)));
            crossings.extend(later.take_while(|&(heap, _)| heap >= first));
        }
        crossings
    }

    /// How many planes are best pulled in vector code, and the cycles that a term then costs per
    /// heap. Heaps with higher keys are done again in scalar code.
    pub(super) fn best_pull(&self, terms: usize) -> (usize, f64) {
        let mut plane_shares = vec![0.0; self.planes()];
        for (value, &share) in (0..=self.largest).zip(&self.shares) {
            plane_shares[usize::from(self.key(value)) / 8] += f64::from(share);
        }
        // Leaving the vector code has a fixed cost, which matters when there are few terms.
        let scalar = SCALAR_CYCLES + 500.0 / (terms + 1) as f64;
        let cost = |pulled: usize| {
            pulled as f64 * PULL_CYCLES + plane_shares[pulled..].iter().sum::<f64>() * scalar
        };
        let choices = (1..=plane_shares.len().min(MAX_PULLED)).map(|pulled| (pulled, cost(pulled)));
        choices.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a plane")
    }

    /// The cycles per heap that the sparse kernel can be expected to take from `heap` on.
    pub(super) fn cycles(&self, moves: &Moves, heap: u64) -> f64 {
        let terms = self.rare.len() * moves.splits.len() + moves.singles.len();
        let stretch = heap / 4;
        let recent =
            self.rare.iter().rev().take_while(|&&(rare, _)| rare >= heap - stretch).count();
        sparse_cycles(
            moves,
            heap,
            terms as f64 * self.best_pull(terms).1,
            recent as f64 / stretch as f64,
        )
    }
}
