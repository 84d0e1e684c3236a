//! The fast search for an option of one heap with one value, for heaps that no witness serves.
//!
//! It tries only the splits into one of the first heaps and one of the latest. Both are kept
//! unpacked, and the first heaps in reverse order, so that one vector compares the low bytes of 32
//! or 64 splits.
//!
//! ```text
//! for each slab of 64 small heaps i, and each splitting move:
//!     if G(n − removal − i) = target xor G(i) for some i: return that move
//! ```
//!
//! If it finds nothing, `full_search` tries the remaining splits.

use fearless_simd::{prelude::*, u8x64, u16x32};

use super::bitmaps::ALIGN;
use crate::fill::heap::pairs::moves::Moves;
use crate::table::Packed;

/// Splits compared between two branches.
pub(super) const SLAB: usize = 64;

type Slab = [u16; SLAB];

pub(super) struct Recent {
    /// The values of the small heaps, in descending order of heap down to heap 1. There are few
    /// enough that, in any split of a later heap, such a heap is the smaller of the two and the
    /// larger one lies within `reach`.
    small: Vec<u16>,
    /// The latest values: more than `reach`, with zeros before heap 0.
    pub(super) values: Vec<u16>,
    /// The low byte of each of the two.
    small_bytes: Vec<u8>,
    bytes: Vec<u8>,
    pub(super) reach: usize,
}

fn low_bytes(values: &[u16]) -> impl Iterator<Item = u8> {
    values.iter().map(|&value| value as u8)
}

impl Recent {
    pub(super) fn new(moves: &Moves, table: &Packed, reach: usize) -> Self {
        let limit =
            (2 * reach).min(table.len() as usize - 1).saturating_sub(2 * moves.largest_removal);
        let mut small = vec![0; limit / 2 / SLAB * SLAB];
        table.unpack(1, &mut small);
        small.reverse();
        let mut values = vec![0; reach + 2 * ALIGN];
        let known = table.len().min(values.len() as u64);
        table.unpack(table.len() - known, &mut values[reach + 2 * ALIGN - known as usize..]);
        let [small_bytes, bytes] = [&small, &values].map(|it| low_bytes(it).collect());
        Self { small, values, small_bytes, bytes, reach }
    }

    /// The largest small heap.
    pub(super) fn depth(&self) -> usize {
        self.small.len()
    }

    pub(super) fn extend(&mut self, run: &[u16]) {
        let kept = self.reach + 2 * ALIGN;
        if self.values.len() + run.len() > 2 * kept {
            self.values.drain(..self.values.len() - kept);
            self.bytes.drain(..self.bytes.len() - kept);
        }
        self.values.extend_from_slice(run);
        self.bytes.extend(low_bytes(run));
    }

    /// Puts one `value` in the place of the last `count`.
    pub(super) fn replace(&mut self, count: usize, value: u16) {
        self.values.truncate(self.values.len() - count);
        self.bytes.truncate(self.values.len());
        self.values.push(value);
        self.bytes.push(value as u8);
    }

    /// The value of a small heap.
    pub(super) fn small(&self, heap: usize) -> u16 {
        self.small[self.small.len() - heap]
    }

    /// Looks for an option with value `target` of the heap at `index`, and returns how far back
    /// the largest heap lies that it leaves.
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        &self,
        simd: S,
        moves: &Moves,
        index: usize,
        target: u16,
    ) -> Option<usize> {
        let mut singles = moves.singles.iter().take_while(|&&removal| removal <= self.reach);
        if let Some(&removal) = singles.find(|&&removal| self.values[index - removal] == target) {
            return Some(removal);
        }
        let low = u8x64::splat(simd, target as u8);
        for (done, small) in self.small_bytes.as_chunks::<SLAB>().0.iter().rev().enumerate() {
            let partners = u8x64::load_array_ref(simd, small) ^ low;
            for split in &moves.splits {
                let furthest = split.removal + (done + 1) * SLAB;
                let large = self.bytes[index - furthest..].first_chunk().expect("a whole slab");
                let hits = u8x64::load_array_ref(simd, large).simd_eq(partners);
                if !hits.any_true() {
                    continue;
                }
                let mut bits = hits.to_bitmask();
                while bits != 0 {
                    let distance = furthest - bits.trailing_zeros() as usize;
                    if self.values[index - distance] ^ self.small(distance - split.removal)
                        == target
                    {
                        return Some(distance);
                    }
                    bits &= bits - 1;
                }
            }
        }
        None
    }

    /// For each small heap from `counts.len()` down to 1, adds `step` for each heap of `indices`
    /// that reaches `target` by leaving it and removing `removal`.
    #[inline(always)]
    pub(super) fn count<S: Simd>(
        &self,
        simd: S,
        (removal, target): (usize, u16),
        indices: &[usize],
        step: i16,
        counts: &mut [u16],
    ) {
        let (target, step) = (u16x32::splat(simd, target), u16x32::splat(simd, step as u16));
        let smalls = self.small.as_chunks::<SLAB>().0.iter().rev();
        for (done, (small, counts)) in
            smalls.zip(counts.as_chunks_mut().0.iter_mut().rev()).enumerate()
        {
            let (partners, mut sums) = (partners(simd, small, target), vectors(simd, counts));
            for &index in indices {
                let large = vectors(simd, self.slab(index - removal - (done + 1) * SLAB));
                for at in 0..SLAB / 32 {
                    sums[at] +=
                        large[at].simd_eq(partners[at]).select(step, u16x32::splat(simd, 0));
                }
            }
            for (counts, sum) in counts.as_chunks_mut().0.iter_mut().zip(&sums) {
                sum.store_array(counts);
            }
        }
    }

    #[inline(always)]
    fn slab(&self, index: usize) -> &Slab {
        self.values[index..].first_chunk().expect("the slab lies before a heap")
    }
}

#[inline(always)]
fn vectors<S: Simd>(simd: S, slab: &Slab) -> [u16x32<S>; SLAB / 32] {
    let mut vectors = [u16x32::splat(simd, 0); SLAB / 32];
    for (vector, values) in vectors.iter_mut().zip(slab.as_chunks().0) {
        *vector = u16x32::load_array_ref(simd, values);
    }
    vectors
}

/// The values that make `target` beside each of `small`.
#[inline(always)]
fn partners<S: Simd>(simd: S, small: &Slab, target: u16x32<S>) -> [u16x32<S>; SLAB / 32] {
    let mut partners = vectors(simd, small);
    partners.iter_mut().for_each(|partner| *partner ^= target);
    partners
}
