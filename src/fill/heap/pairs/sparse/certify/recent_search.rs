//! The fast search for an option of one heap with one value, for heaps that no witness serves.
//!
//! It tries only the splits into one of the first heaps and one of the latest. Both are kept
//! unpacked, and the first heaps in reverse order, so that one vector compares the low bytes of 32
//! or 64 splits.
//!
//! A search is short, and where it ends cannot be predicted. So a batch of heaps is searched side
//! by side, and which of them have a hit is noted in a word, with no branch.
//!
//! ```text
//! for each piece of a few slabs of 64 small heaps i, and each splitting move:
//!     for each heap n of the batch that is still open:
//!         note whether G(n − removal − i) = target xor G(i) for some i, in the low bytes
//!     for each heap with a hit: find that i, and close the heap if the whole values agree
//! ```
//!
//! If it finds nothing, `full_search` tries the remaining splits.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32};

use super::bitmaps::ALIGN;
use crate::fill::heap::pairs::moves::{Moves, Split};
use crate::fill::heap::pairs::tuning::PIECE_SLABS;
use crate::table::{Packed, members_of, set_bits};

/// The splits that one vector compares.
pub(super) const SLAB: usize = 64;

type Slab = [u16; SLAB];

/// The most heaps that are searched side by side, so that a word has a bit for each.
pub(super) const BATCH: usize = 64;

/// The state of [`Recent::find`].
struct Batch<'a> {
    indices: &'a [usize],
    target: u16,
    /// A bit for each heap that has no option yet.
    open: u64,
    distances: [usize; BATCH],
}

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

    /// Looks for an option with value `target` of each heap of `indices`, a [`BATCH`] at most. Gives
    /// how far back the largest heap lies that the option leaves, or 0 if it finds none.
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        &self,
        simd: S,
        moves: &Moves,
        indices: &[usize],
        target: u16,
    ) -> [usize; BATCH] {
        let mut batch = Batch { indices, target, open: 0, distances: [0; BATCH] };
        for (at, &index) in indices.iter().enumerate() {
            let mut singles = moves.singles.iter().take_while(|&&removal| removal <= self.reach);
            match singles.find(|&&removal| self.values[index - removal] == target) {
                Some(&removal) => batch.distances[at] = removal,
                None => batch.open |= 1 << at,
            }
        }
        let mut searched = 0;
        while batch.open != 0 && searched < self.depth() {
            let is_whole = searched + PIECE_SLABS * SLAB <= self.depth();
            searched += if is_whole { PIECE_SLABS * SLAB } else { SLAB };
            for split in &moves.splits {
                match is_whole {
                    true => self.try_piece::<S, PIECE_SLABS>(simd, &mut batch, split, searched),
                    false => self.try_piece::<S, 1>(simd, &mut batch, split, searched),
                }
            }
        }
        batch.distances
    }

    /// Tries the `N` slabs of small heaps up to the heap `last`, for every open heap of `batch`.
    #[inline(always)]
    fn try_piece<S: Simd, const N: usize>(
        &self,
        simd: S,
        batch: &mut Batch,
        split: &Split,
        last: usize,
    ) {
        let (furthest, target) = (split.removal + last, batch.target);
        let mut partners = [u8x64::splat(simd, target as u8); N];
        let small = self.small_bytes[self.depth() - last..][..N * SLAB].as_chunks().0;
        for slab in 0..N {
            partners[slab] ^= u8x64::load_array_ref(simd, &small[slab]);
        }
        let mut hit = 0;
        for at in set_bits(batch.open) {
            let hits = self.compare(batch.indices[at] - furthest, &partners);
            let mut any = hits[0];
            hits[1..].iter().for_each(|&hits| any |= hits);
            hit |= u64::from(any.any_true()) << at;
        }
        for at in set_bits(hit) {
            let first = batch.indices[at] - furthest;
            let (hits, mut bits) = (self.compare(first, &partners), [0; N]);
            let mut place = 0;
            for slab in 0..N {
                bits[slab] = hits[slab].to_bitmask();
                let nearest = SLAB * slab + (bits[slab] | 1).ilog2() as usize;
                place = select_unpredictable(bits[slab] != 0, nearest, place);
            }
            let is_option =
                |&place: &usize| self.values[first + place] ^ self.small(last - place) == target;
            // Where values exceed a byte, the nearest hit may be a false one.
            let mut all = members_of(bits.into_iter());
            if let Some(place) = Some(place).filter(is_option).or_else(|| all.find(is_option)) {
                batch.distances[at] = furthest - place;
                batch.open ^= 1 << at;
            }
        }
    }

    /// Which of the low bytes from the index `first` on equal their `partners`.
    #[inline(always)]
    fn compare<S: Simd, const N: usize>(
        &self,
        first: usize,
        partners: &[u8x64<S>; N],
    ) -> [mask8x64<S>; N] {
        let (large, simd) = (self.bytes[first..][..N * SLAB].as_chunks().0, partners[0].simd);
        let mut hits = [mask8x64::splat(simd, false); N];
        for slab in 0..N {
            hits[slab] = u8x64::load_array_ref(simd, &large[slab]).simd_eq(partners[slab]);
        }
        hits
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{BATCH, Moves, Recent, Split};
    use crate::fill::heap::vectors::with_wide_vectors;
    use crate::testing::{every_level, seeded};

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn a_batch_finds_an_option_exactly_where_there_is_one(
            values in prop::collection::vec(0..1024u16, 300..1200),
            run in prop::collection::vec(0..1024u16, 1..=BATCH),
            target in 0..1024u16,
        ) {
            let splits = [1, 3].map(|removal| Split { removal, unequal: false }).into();
            let moves = Moves { singles: vec![2], splits, largest_removal: 3, ..Moves::default() };
            let mut recent = Recent::new(&moves, &values.iter().map(|&it| u64::from(it)).collect(), 1024);
            recent.extend(&run);
            let indices: Vec<_> = (recent.values.len() - run.len()..recent.values.len()).collect();
            let all = [&values[..], &run].concat();
            let options = |heap: usize| {
                let splits = (1..=recent.depth()).flat_map(|small| [(small, small + 1), (small, small + 3)]);
                let splits = splits.map(|(small, distance)| (all[small] ^ all[heap - distance], distance));
                let found = splits.chain([(all[heap - 2], 2)]).filter(|it| it.0 == target);
                found.map(|it| it.1).collect::<Vec<_>>()
            };
            for level in every_level().into_iter().map(|settings| settings.vectors) {
                let found = with_wide_vectors!(level, simd => recent.find(simd, &moves, &indices, target));
                for (heap, distance) in (values.len()..all.len()).zip(found) {
                    let options = options(heap);
                    prop_assert!(options.contains(&distance) || distance == 0 && options.is_empty());
                }
            }
        }
    }
}
