//! Tests 32 splits at once for a few wanted values.
//!
//! ```text
//! hit = low[x & 15] & middle[x >> 4 & 15] & high[x >> 8]      where x = G(a) xor G(b)
//! ```
//! Each of a byte's eight bits stands for a row of 16 consecutive values, and `low` says which
//! values of the row are wanted. The test is exact below 4096. Larger values are folded into
//! twelve bits by a linear map, which may let other splits through but never loses one.

use fearless_simd::{mask8x16, prelude::*, u8x16, u8x32, u16x16};

/// Splits tested per call of [`Sieve::test`].
pub(super) const LANES: usize = 32;

/// How many rows a sieve holds.
pub(super) const ROWS: usize = 8;

/// The low byte and the high nibble of a value. Both respect xor.
pub(super) fn digest(value: u16) -> [u8; 2] {
    [value as u8, ((value >> 8 ^ value >> 12) & 15) as u8]
}

/// Sixteen consecutive values, with a bit for each that is wanted.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub(super) first: u16,
    pub(super) wanted: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Sieve<S: Simd> {
    low: u8x32<S>,
    middle: u8x32<S>,
    high: u8x32<S>,
}

impl<S: Simd> Sieve<S> {
    /// Takes at most [`ROWS`] rows.
    #[inline(always)]
    pub(super) fn new(simd: S, rows: &[Row]) -> Self {
        let none = u8x16::splat(simd, 0);
        let nibbles = u8x16::from_fn(simd, |lane| lane as u8);
        let (mut lows, mut middles, mut highs) = (none, none, none);
        for (index, row) in rows.iter().enumerate() {
            let (bit, [low, high]) = (u8x16::splat(simd, 1 << index), digest(row.first));
            lows |= mask8x16::from_bitmask(simd, row.wanted.into()).select(bit, none);
            middles |= nibbles.simd_eq(low >> 4).select(bit, none);
            highs |= nibbles.simd_eq(high).select(bit, none);
        }
        Self {
            low: u8x32::block_splat(lows),
            middle: u8x32::block_splat(middles),
            high: u8x32::block_splat(highs),
        }
    }

    /// Non-zero in the lanes whose digests may belong to a wanted value.
    #[inline(always)]
    pub(super) fn test(&self, low: u8x32<S>, high: u8x32<S>) -> u8x32<S> {
        let (low, middle) = nibbles(low);
        self.low.swizzle_dyn_within_blocks(low)
            & self.middle.swizzle_dyn_within_blocks(middle)
            & self.high.swizzle_dyn_within_blocks(high)
    }
}

/// The low and the high half of every byte.
#[inline(always)]
pub(super) fn nibbles<S: Simd>(bytes: u8x32<S>) -> (u8x32<S>, u8x32<S>) {
    let shifted: u8x32<S> = (bytes.bitcast::<u16x16<S>>() >> 4).bitcast();
    (bytes & 15, shifted & 15)
}
