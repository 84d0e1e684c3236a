//! Recent keys in one-hot byte planes, from which one load applies a term to 32 heaps.
//!
//! Key k of a heap is bit k % 8 of that heap's byte in plane k / 8. Xor with a term's key swaps
//! whole planes and permutes the bits of each byte, so
//! ```text
//! reached[p] |= permute(key % 8, plane[p xor key / 8] shifted by distance)
//! ```
//! and terms with the same key % 8 share one permutation.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::sieve::nibbles;
use super::space::Term;
use super::tuning::PLANE_ROOM;

/// Heaps per vector.
pub(super) const BLOCK: usize = 32;

/// Stands for a rare heap or none in [`Planes::keys`]. Its xor with a key is never a key.
pub(super) const NO_KEY: u16 = 1 << 15;

/// `PERMUTATIONS[x][half][nibble]`: the byte with bit b xor x for each bit b of that nibble.
const PERMUTATIONS: [[[u8; 16]; 2]; 8] = {
    let mut tables = [[[0; 16]; 2]; 8];
    let mut index = 0;
    while index < 8 * 16 * 8 {
        let (flip, nibble, bit) = (index / 128, index / 8 % 16, index % 8);
        tables[flip][bit / 4][nibble] |= (nibble as u8 >> (bit % 4) & 1) << (bit ^ flip);
        index += 1;
    }
    tables
};

/// A sliding window of heaps, one per column.
pub(super) struct Planes {
    pub(super) count: usize,
    /// How many columns of history precede the next heap, at least.
    pub(super) reach: usize,
    /// Columns per plane.
    pub(super) stride: usize,
    pub(super) bytes: Vec<u8>,
    pub(super) keys: Vec<u16>,
}

impl Planes {
    pub(super) fn new(count: usize, reach: usize) -> Self {
        let stride = Self::stride_for(reach);
        Self { count, reach, stride, bytes: vec![0; count * stride], keys: vec![NO_KEY; stride] }
    }

    /// Odd in cache lines, so that the planes fall into different cache sets.
    fn stride_for(reach: usize) -> usize {
        reach + PLANE_ROOM.max(reach / 2) + 5 * 64
    }

    pub(super) fn bytes_needed(count: usize, reach: usize) -> u64 {
        ((count + 2) * Self::stride_for(reach)) as u64
    }

    /// Records `key` in a column whose bytes are all zero.
    #[inline(always)]
    pub(super) fn set(&mut self, column: usize, key: u16) {
        self.keys[column] = key;
        self.bytes[usize::from(key / 8) * self.stride + column] = 1 << (key % 8);
    }

    /// Sets the bytes of a block of columns from their keys.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(&mut self, simd: S, column: usize) {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let keys: &[u16; BLOCK] = self.keys[column..].first_chunk().expect("a whole block");
        let (mut planes, mut bits) = ([0; BLOCK], [0; BLOCK]);
        for lane in 0..BLOCK {
            (planes[lane], bits[lane]) = ((keys[lane] / 8) as u8, keys[lane] as u8 % 8);
        }
        let planes = u8x32::load_array(simd, planes);
        let bits = u8x32::block_splat(u8x16::load_array(simd, BITS))
            .swizzle_dyn_within_blocks(u8x32::load_array(simd, bits));
        for plane in 0..self.count {
            let bytes = planes.simd_eq(plane as u8).select(bits, u8x32::splat(simd, 0));
            bytes.store_slice(&mut self.bytes[plane * self.stride + column..][..BLOCK]);
        }
    }

    /// Zeroes the bytes of `N` columns.
    #[inline(always)]
    pub(super) fn clear<const N: usize>(&mut self, column: usize) {
        for plane in 0..self.count {
            self.bytes[plane * self.stride + column..][..N].fill(0);
        }
    }

    /// Moves the history before `column` to the front, so that `column` becomes `reach`.
    pub(super) fn slide(&mut self, column: usize) {
        let history = column - self.reach..column;
        self.keys.copy_within(history.clone(), 0);
        for plane in self.bytes.chunks_exact_mut(self.stride) {
            plane.copy_within(history.clone(), 0);
        }
    }
}

/// Terms of similar distance, as offsets into the planes.
pub(super) struct Tier {
    /// By the plane reached, then by the term's key % 8.
    groups: Vec<[Vec<u32>; 8]>,
    /// For each plane, a bit for each group that has terms.
    used: Vec<u8>,
    pub(super) loads: usize,
}

impl Tier {
    pub(super) fn new(pulled: usize) -> Self {
        Self { groups: vec![Default::default(); pulled], used: vec![0; pulled], loads: 0 }
    }

    pub(super) fn add(&mut self, planes: &Planes, term: Term) {
        for (target, groups) in self.groups.iter_mut().enumerate() {
            let source = target ^ usize::from(term.key / 8);
            if source < planes.count {
                let offset = source * planes.stride + planes.reach - term.distance as usize;
                groups[usize::from(term.key % 8)].push(offset as u32);
                self.used[target] |= 1 << (term.key % 8);
                self.loads += 1;
            }
        }
    }

    /// Orders the loads by address, which the cache prefers.
    pub(super) fn sort(&mut self) {
        self.groups.iter_mut().flatten().for_each(|group| group.sort_unstable());
    }

    /// Adds to `reached` the keys of plane `target` that these terms give `N` blocks of heaps
    /// from `column` on.
    #[inline(always)]
    pub(super) fn pull<S: Simd, const N: usize>(
        &self,
        simd: S,
        planes: &Planes,
        column: usize,
        target: usize,
        reached: &mut [[u8; BLOCK]; N],
    ) {
        let window = &planes.bytes[column - planes.reach..];
        let mut used = self.used[target];
        while used != 0 {
            let flip = used.trailing_zeros() as usize % 8;
            used &= used - 1;
            let mut sums = [u8x32::splat(simd, 0); N];
            for &offset in &self.groups[target][flip] {
                let blocks =
                    window[offset as usize..offset as usize + N * BLOCK].as_chunks::<BLOCK>().0;
                for index in 0..N {
                    sums[index] |= u8x32::load_array_ref(simd, &blocks[index]);
                }
            }
            let from_low = u8x32::block_splat(u8x16::load_array_ref(simd, &PERMUTATIONS[flip][0]));
            let from_high = u8x32::block_splat(u8x16::load_array_ref(simd, &PERMUTATIONS[flip][1]));
            for index in 0..N {
                let (low, high) = nibbles(sums[index]);
                let permuted = from_low.swizzle_dyn_within_blocks(low)
                    | from_high.swizzle_dyn_within_blocks(high);
                (u8x32::load_array_ref(simd, &reached[index]) | permuted)
                    .store_array(&mut reached[index]);
            }
        }
    }
}
