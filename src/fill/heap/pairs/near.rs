//! The sequential core of speculation: terms whose two heaps lie in the same block of 32.
//!
//! ```text
//! for each heap of the block:
//!     key = lowest clear bit of pending[heap]
//!     pending[heap + 1 ..] |= row[key]
//! ```
//! `row[key]` holds, for every distance, the keys that the terms at that distance make of `key`.
//! The next two heaps get their part in scalar registers, which shortens the chain from one heap
//! to the next to a load, an or and a bit scan.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::planes::BLOCK;
use super::space::Term;

/// A row has a set of keys for each distance from −32 to 31, so any heap can load it unshifted.
const ROW_SETS: usize = 2 * BLOCK;

pub(super) type Row<const W: usize> = [[u8; W]; ROW_SETS];

/// What each key adds to the heaps after it.
pub(super) struct Rows {
    /// Bytes in a set of keys: a power of two.
    pub(super) set_bytes: usize,
    bytes: Vec<u8>,
    /// The sets at distance 1 again, inverted and as whole words, for the shortest chain.
    unreached: Vec<u64>,
}

impl Rows {
    /// Rows for the keys of `planes` planes, whose sets cover the first `pulled`.
    pub(super) fn new(planes: usize, pulled: usize) -> Self {
        let set_bytes = pulled.next_power_of_two().max(2);
        let bytes = vec![0; 8 * planes * ROW_SETS * set_bytes];
        Self { set_bytes, bytes, unreached: vec![!0; 8 * planes * set_bytes.div_ceil(8)] }
    }

    /// The rows and `unreached` of the first `keys` keys. `W` is `set_bytes`.
    #[inline(always)]
    pub(super) fn by_key<const W: usize, const N: usize>(
        &self,
        keys: usize,
    ) -> (&[Row<W>], &[[u64; N]]) {
        (&self.bytes.as_chunks().0.as_chunks().0[..keys], &self.unreached.as_chunks().0[..keys])
    }

    /// Adds a term whose distance is below [`BLOCK`].
    pub(super) fn add(&mut self, term: Term) {
        for (key, row) in self.bytes.chunks_exact_mut(ROW_SETS * self.set_bytes).enumerate() {
            let set =
                &mut row[(BLOCK + term.distance as usize) * self.set_bytes..][..self.set_bytes];
            let reached = key ^ usize::from(term.key);
            if let Some(byte) = set.get_mut(reached / 8) {
                *byte |= 1 << (reached % 8);
                if term.distance == 1 {
                    self.unreached[key * self.set_bytes.div_ceil(8) + reached / 64] &=
                        !(1 << (reached % 64));
                }
            }
        }
    }
}

/// The keys reached so far by each heap of a block: `W` bytes, or `N` words, per heap.
#[repr(align(32))]
pub(super) struct Pending<const W: usize, const N: usize> {
    vectors: [[u8; BLOCK]; W],
    /// The keys that the next heap does not reach.
    free: [u64; N],
    /// The keys reached by the heap after that, which are complete here and not in `vectors`.
    following: [u64; N],
}

impl<const W: usize, const N: usize> Pending<W, N> {
    /// Transposes `planes`, which hold a byte per heap, into a set per heap.
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, planes: &[[u8; BLOCK]; W]) -> Self {
        let mut vectors = [[0; BLOCK]; W];
        for half in 0..2 {
            let mut rows = [u8x16::splat(simd, 0); W];
            for plane in 0..W {
                rows[plane] = u8x16::from_slice(simd, &planes[plane][16 * half..][..16]);
            }
            // Each perfect shuffle moves one bit of the plane's index into the byte's index.
            for _ in 0..W.ilog2() {
                let before = rows;
                for index in 0..W / 2 {
                    (rows[2 * index], rows[2 * index + 1]) =
                        before[index].interleave(before[index + W / 2]);
                }
            }
            let out = vectors.as_flattened_mut()[16 * W * half..].as_chunks_mut::<16>().0;
            for index in 0..W {
                rows[index].store_array(&mut out[index]);
            }
        }
        let sets = vectors.as_flattened();
        Self { free: Self::set(sets, 0).map(|word| !word), following: Self::set(sets, 1), vectors }
    }

    #[inline(always)]
    fn set(sets: &[u8], index: usize) -> [u64; N] {
        let mut words = [0; N];
        for (at, word) in words.iter_mut().enumerate() {
            let mut bytes = [0; 8];
            bytes[..W.min(8)].copy_from_slice(&sets[index * W + 8 * at..][..W.min(8)]);
            *word = u64::from_le_bytes(bytes);
        }
        words
    }

    /// The least key that the next heap does not reach, or 8·`W` if it reaches all.
    #[inline(always)]
    pub(super) fn mex(&self) -> usize {
        self.free.iter().rev().fold(0, |above, &word| {
            select_unpredictable(word == 0 && N > 1, 64 + above, word.trailing_zeros() as usize)
        })
    }

    /// Gives the key of `row` to the next heap, which is heap `lane` of the block.
    #[inline(always)]
    pub(super) fn push<S: Simd>(
        &mut self,
        simd: S,
        row: &Row<W>,
        unreached: &[u64; N],
        lane: usize,
    ) {
        let row = row.as_flattened();
        let second = Self::set(row, BLOCK + 2);
        let waiting = Self::set(self.vectors.as_flattened(), (lane + 2) % BLOCK);
        for word in 0..N {
            self.free[word] = !self.following[word] & unreached[word];
            self.following[word] = waiting[word] | second[word];
        }
        let shifted = row[(BLOCK - lane) * W..][..BLOCK * W].as_chunks::<BLOCK>().0;
        // With few vectors, a fixed loop beats skipping those that are behind.
        let behind = if W <= 2 { 0 } else { (lane + 3) * W / BLOCK };
        for (pending, added) in
            self.vectors[behind.min(W)..].iter_mut().zip(&shifted[behind.min(W)..])
        {
            (u8x32::load_array_ref(simd, pending) | u8x32::load_array_ref(simd, added))
                .store_array(pending);
        }
    }
}
