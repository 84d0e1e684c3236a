//! What a table shows of its sparse space: the mask, the rare heaps and how often each value occurs.
//!
//! Speculation works on *keys* in place of values. A value's key is the value with one bit dropped,
//! the lowest bit of the mask. That loses nothing for a common value, whose dropped bit follows from
//! its other bits. The keys number the common values 0, 1, 2, … in order, and the key of an xor is
//! the xor of the keys. So the least missing common value is an ordinary mex of keys.

use std::ops::Range;

use crate::fill::heap::pairs::moves::Moves;
use crate::fill::heap::pairs::tuning::{SAMPLE, sparse_cycles, speculation_cycles, steady_cycles};
use crate::table::{Packed, RareMask};

/// Keys per plane.
pub(crate) const PLANE_KEYS: usize = 16;

/// Stands for a rare heap or none in a list of keys. Its xor with a key is never a key, and it
/// lies in no plane.
pub(crate) const NO_KEY: u16 = 0x0FF0;

/// The most planes that speculation handles in vector code. Each takes two bytes of a 32-byte set.
const MAX_PULLED: usize = 16;

/// The bytes in a set of the keys of `pulled` planes.
pub(crate) fn set_bytes(pulled: usize) -> usize {
    (PLANE_KEYS / 8 * pulled).next_power_of_two()
}

/// Heap n has an option whose key is `key` xor the key of heap n − `distance`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) distance: u64,
    pub(crate) key: u16,
}

pub(crate) struct Space {
    pub(crate) moves: Moves,
    pub(crate) mask: RareMask,
    /// Every rare heap and its value, in order.
    pub(crate) rare: Vec<(u64, u16)>,
    /// The share of recent heaps that have each value.
    pub(crate) shares: Vec<f32>,
    /// The largest value of a common heap, or more.
    pub(crate) largest: u16,
}

/// Calls `visit` with each heap of `heaps` and its value.
fn for_each_heap(table: &Packed, heaps: Range<u64>, mut visit: impl FnMut(u64, u16)) {
    table.for_each_block(heaps, |first, values| {
        values.iter().zip(first..).for_each(|(&value, heap)| visit(heap, value));
    });
}

impl Space {
    /// Finds the best mask for `table`, unless it leaves more than `most_rare` rare heaps.
    pub(crate) fn survey(moves: &Moves, table: &Packed, most_rare: u64) -> Option<Self> {
        let mut counts = vec![[0; 2]; 1 << table.width()];
        for_each_heap(table, 1..table.len(), |heap, value| {
            counts[usize::from(value)][heap as usize % 2] += 1
        });
        let (mask, rare) = RareMask::best(&counts, moves.parity);
        if rare > most_rare {
            return None;
        }
        let largest = counts.iter().rposition(|&count| count != [0; 2]).unwrap_or(0) as u16;
        Some(Self::with_mask(moves, table, mask, largest))
    }

    pub(crate) fn with_mask(moves: &Moves, table: &Packed, mask: RareMask, largest: u16) -> Self {
        let (moves, rare, shares) = (moves.clone(), Vec::new(), Vec::new());
        let mut space = Self { moves, mask, rare, shares, largest };
        for_each_heap(table, 1..table.len(), |heap, value| {
            if mask.is_rare(heap, value.into()) {
                space.rare.push((heap, value));
            }
        });
        space.sample(table);
        space
    }

    /// Renews `shares` from the end of `table`.
    pub(crate) fn sample(&mut self, table: &Packed) {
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
    pub(crate) fn key(&self, value: u16) -> u16 {
        value & self.kept_bits() | value >> 1 & !self.kept_bits()
    }

    /// Tells, as 1 or 0, whether a value is rare at an offset from heap `first`.
    #[inline(always)]
    fn rarity(&self, first: u64) -> impl Fn(usize, u16) -> u16 {
        let zero_is_rare = u16::from(self.mask.is_rare(first, 0));
        let (bits, alternates) = (self.mask.bits as u16, u16::from(self.mask.parity.is_some()));
        move |offset, value| {
            let mut folded = value & bits;
            folded ^= folded << 1;
            folded ^= folded << 2;
            // The top bit of the product sums the top bits of the nibbles.
            let parity = (folded & 0x8888).wrapping_mul(0x1111) >> 15;
            parity ^ zero_is_rare ^ offset as u16 & alternates
        }
    }

    /// Fills `keys` with those of the heaps from `first` on. A rare heap has [`NO_KEY`], as have
    /// the places before heap 1.
    pub(crate) fn read_keys(&self, table: &Packed, first: i64, keys: &mut [u16]) {
        let (none, keys) = keys.split_at_mut(((1 - first).max(0) as usize).min(keys.len()));
        none.fill(NO_KEY);
        let first = first.max(1) as u64;
        table.unpack(first, keys);
        let rarity = self.rarity(first);
        for (offset, value) in keys.iter_mut().enumerate() {
            *value = if rarity(offset, *value) == 0 { self.key(*value) } else { NO_KEY };
        }
    }

    /// Fills `values` with the common values that the heaps from `first` on have for their `keys`.
    #[inline(always)]
    pub(crate) fn restore(&self, first: u64, keys: &[u16], values: &mut [u16]) {
        let (kept, rarity) = (self.kept_bits(), self.rarity(first));
        for (offset, (value, key)) in values.iter_mut().zip(keys).enumerate() {
            let spread = key + (key & !kept);
            *value = spread | (rarity(offset, spread) * (kept + 1));
        }
    }

    /// How many planes the common heaps occupy.
    pub(crate) fn planes(&self) -> usize {
        let planes = (0..=self.largest).map(|value| usize::from(self.key(value)) / PLANE_KEYS + 1);
        planes.max().unwrap_or(1)
    }

    /// Whether removing this many tokens from a common heap leaves a value that is common for it.
    fn keeps_class(&self, removal: usize) -> bool {
        self.mask.parity.is_none() || removal.is_multiple_of(2)
    }

    /// The terms that one rare heap adds.
    pub(crate) fn terms_of(&self, (heap, value): (u64, u16)) -> impl Iterator<Item = Term> {
        let distances = self.moves.splits.iter().map(move |split| heap + split.removal as u64);
        distances.map(move |distance| Term { distance, key: self.key(value) })
    }

    /// The terms of plain removals.
    pub(crate) fn single_terms(&self) -> impl Iterator<Item = Term> {
        let singles = self.moves.singles.iter().filter(|&&removal| self.keeps_class(removal));
        singles.map(|&removal| Term { distance: removal as u64, key: 0 })
    }

    /// Every way in which a common heap gives a later heap a common option.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> {
        self.single_terms().chain(self.rare.iter().flat_map(|&rare| self.terms_of(rare)))
    }

    /// The common options of the heaps from `first` on that no term gives, as (heap, key). They
    /// arise only under a mask with parity, when an odd plain removal leaves a rare heap: the
    /// classes change places between the two heaps, so the rare value is common for the larger.
    pub(crate) fn crossings(&self, first: u64) -> Vec<(u64, u16)> {
        let mut crossings = Vec::new();
        for &removal in self.moves.singles.iter().filter(|&&removal| !self.keeps_class(removal)) {
            let later = self.rare.iter().rev().take_while(|rare| rare.0 + removal as u64 >= first);
            crossings.extend(later.map(|&(heap, value)| (heap + removal as u64, self.key(value))));
        }
        crossings
    }

    /// How many planes are best pulled in vector code, and the cycles that speculation then takes
    /// per heap. Heaps with higher keys are done again in scalar code.
    pub(crate) fn best_pull(&self) -> (usize, f64) {
        let mut plane_shares = vec![0.0; self.planes()];
        for (value, &share) in (0..=self.largest).zip(&self.shares) {
            plane_shares[usize::from(self.key(value)) / PLANE_KEYS] += f64::from(share);
        }
        let cost = |pulled: usize| {
            let escalated = plane_shares[pulled..].iter().sum();
            speculation_cycles(&self.moves, self.rare.len(), pulled, set_bytes(pulled), escalated)
        };
        let choices = (1..=plane_shares.len().min(MAX_PULLED)).map(|pulled| (pulled, cost(pulled)));
        choices.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a plane")
    }

    /// The share of rare heaps among the last quarter of `len`.
    pub(crate) fn rare_rate(&self, len: u64) -> f64 {
        let stretch = len / 4;
        let recent = self.rare.iter().rev().take_while(|&&(rare, _)| rare >= len - stretch);
        recent.count() as f64 / stretch as f64
    }

    /// The cycles per heap that the sparse kernel can be expected to take from `heap` on.
    pub(crate) fn cycles(&self, heap: u64) -> f64 {
        let mean = self.shares.iter().zip(0u16..).map(|(share, value)| share * f32::from(value));
        let steady = steady_cycles(self.best_pull().1, mean.sum::<f32>().into());
        sparse_cycles(&self.moves, heap, steady, self.rare_rate(heap))
    }
}
