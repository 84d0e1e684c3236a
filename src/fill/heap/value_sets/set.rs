//! Sets of values, with a bit for each value.
//!
//! All the sets in use have the same length, a power of two, so the xor of two members always fits.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u8x16, u8x32, u16x16, u64x2, u64x4};

use crate::fill::heap::vectors::byte_table;

#[inline]
pub(crate) fn insert(set: &mut [u64], value: u64) {
    set[(value / 64) as usize] |= 1 << (value % 64);
}

#[inline]
pub(crate) fn contains(set: &[u64], value: u64) -> bool {
    set.get((value / 64) as usize).is_some_and(|word| word >> (value % 64) & 1 == 1)
}

/// The least absent value, given that all below `from` are present.
pub(crate) fn mex(set: &[u64], from: u64) -> u64 {
    let skipped = (from / 64) as usize;
    let full = skipped + set[skipped..].iter().take_while(|&&word| word == !0).count();
    64 * full as u64 + set.get(full).map_or(0, |word| word.trailing_ones().into())
}

/// A bound above every member.
pub(super) fn end(set: &[u64]) -> u32 {
    let last = set.iter().rposition(|&word| word != 0);
    last.map_or(0, |last| 64 * (last as u32 + 1) - set[last].leading_zeros())
}

/// Adds the value of each split of `tokens` in two whose smaller heap lies in `smaller`.
pub(super) fn add_splits(
    set: &mut [u64],
    values: &[u32],
    tokens: usize,
    smaller: RangeInclusive<usize>,
) {
    if smaller.is_empty() {
        return;
    }
    // Stores to bytes do not wait for each other, as updates of one word would.
    let mut seen = vec![0u8; 64 * set.len()];
    let large = values[tokens - smaller.end()..=tokens - smaller.start()].iter().rev();
    values[smaller].iter().zip(large).for_each(|(a, b)| seen[(a ^ b) as usize] = 1);
    for (word, flags) in set.iter_mut().zip(seen.as_chunks::<64>().0) {
        for (index, &eight) in flags.as_chunks::<8>().0.iter().enumerate() {
            // The product gathers the low bit of each byte in the top byte.
            *word |=
                u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
        }
    }
}

/// `FLIPPED[x][half][bits]`: the byte in which each of `bits`, in that half of a byte, has moved from
/// its place p to p xor x.
static FLIPPED: [[[u8; 16]; 2]; 8] = {
    let mut tables = [[[0; 16]; 2]; 8];
    let mut index = 0;
    while index < 8 * 8 * 16 {
        let (flip, place, bits) = (index / 128, index / 16 % 8, index % 16);
        tables[flip][place / 4][bits] |= ((bits >> (place % 4) & 1) as u8) << (place ^ flip);
        index += 1;
    }
    tables
};

/// As [`add_xored`], 256 values at a time. The bits of `value` move, from the lowest up: bits within
/// their byte, bytes within their half of the vector, the halves, and whole vectors.
#[inline(always)]
pub(super) fn add_shuffled<S: Simd>(simd: S, set: &mut [u64], other: &[u64], value: u64) {
    if set.len() < 4 || cfg!(target_endian = "big") {
        return add_xored(set, other, value);
    }
    let value = value as usize;
    let [low, high] = &FLIPPED[value % 8];
    let (low, high): (u8x32<S>, u8x32<S>) = (byte_table(simd, low), byte_table(simd, high));
    let order = u8x32::from_fn(simd, |lane| lane as u8 % 16) ^ (value / 8 % 16) as u8;
    let (targets, first) = (set.as_chunks_mut::<4>().0, value / 128 % 2);
    for (index, halves) in other.as_chunks::<2>().0.as_chunks::<2>().0.iter().enumerate() {
        let front: u8x16<S> = u64x2::load_array_ref(simd, &halves[first]).bitcast();
        let back: u8x16<S> = u64x2::load_array_ref(simd, &halves[1 - first]).bitcast();
        let bytes = front.combine(back).swizzle_dyn_within_blocks(order);
        let upper: u8x32<S> = (bytes.bitcast::<u16x16<S>>() >> 4).bitcast();
        let moved =
            low.swizzle_dyn_within_blocks(bytes & 15) | high.swizzle_dyn_within_blocks(upper & 15);
        let target = &mut targets[index ^ (value / 256)];
        (u64x4::load_array_ref(simd, target) | moved.bitcast::<u64x4<S>>()).store_array(target);
    }
}

/// Adds `v xor value` to `set` for each v in `other`.
#[inline]
pub(crate) fn add_xored(set: &mut [u64], other: &[u64], value: u64) {
    /// The lower halves of all groups of 2, 4, … 64 bits.
    const HALVES: [u64; 6] =
        [!0 / 3, !0 / 5, !0 / 0x11, !0 / 0x101, !0 / 0x1_0001, !0 / 0x1_0000_0001];
    for (index, &(mut word)) in other.iter().enumerate().filter(|&(_, &word)| word != 0) {
        for (bit, half) in HALVES.into_iter().enumerate() {
            if value >> bit & 1 == 1 {
                word = (word & half) << (1 << bit) | word >> (1 << bit) & half;
            }
        }
        set[index ^ (value / 64) as usize] |= word;
    }
}
