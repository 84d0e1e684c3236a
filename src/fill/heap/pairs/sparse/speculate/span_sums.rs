//! The keys that each heap of a span reaches, gathered from one term after another.
//!
//! The keys are a bit set for each heap, and a term only adds to it. So the order of the terms does
//! not matter, and threads can share them out and join their results with OR.
//!
//! ```text
//! sums(terms) = sums(first half) | sums(second half)     if two threads are worth it
//!             = pull each term into empty sets           otherwise
//! ```

use fearless_simd::{Level, prelude::*, u8x32, u8x64};

use super::planes::{BLOCK, Load, Planes, pull};
use crate::fill::heap::pairs::tuning::{CACHED_LOADS, PULL_CYCLES, is_worth_sharing};
use crate::fill::heap::vectors::{ByteVector, is_wide, is_wide_token, with_wide_vectors};

const STRIP_BLOCKS: usize = 4;
pub(super) const STRIP: usize = STRIP_BLOCKS * BLOCK;
pub(super) const SPAN: usize = 8 * STRIP;

/// One plane of the keys that a block of heaps and then a span reach, in two halves.
#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Sums([[u8; BLOCK + SPAN]; 2]);

impl Sums {
    pub(super) const EMPTY: Self = Self([[0; BLOCK + SPAN]; 2]);

    #[inline(always)]
    pub(super) fn load<S: Simd, V: ByteVector<S>>(&self, simd: S, at: usize) -> [V; 2] {
        let [low, high] = &self.0;
        [V::from_slice(simd, &low[at..][..V::LEN]), V::from_slice(simd, &high[at..][..V::LEN])]
    }

    #[inline(always)]
    pub(super) fn store<S: Simd, V: ByteVector<S>>(&mut self, at: usize, [low, high]: [V; 2]) {
        low.store_slice(&mut self.0[0][at..][..V::LEN]);
        high.store_slice(&mut self.0[1][at..][..V::LEN]);
    }

    /// Adds `loads` to `N` vectors of heaps from `at` on, which lie in the planes from `column` on.
    #[inline(always)]
    pub(super) fn pull<S: Simd, V: ByteVector<S>, const N: usize>(
        &mut self,
        simd: S,
        loads: &[Load],
        planes: &Planes,
        (at, column): (usize, usize),
    ) {
        let mut reached = [[V::splat(simd, 0); 2]; N];
        for (index, reached) in reached.iter_mut().enumerate() {
            *reached = self.load(simd, at + index * V::LEN);
        }
        pull(simd, loads, planes, column, &mut reached);
        for (index, reached) in reached.iter().enumerate() {
            self.store(at + index * V::LEN, *reached);
        }
    }

    /// Adds `loads` to one strip. The `place` is as in [`Self::pull`].
    #[inline(always)]
    pub(super) fn pull_strip<S: Simd>(
        &mut self,
        simd: S,
        loads: &[Load],
        planes: &Planes,
        place: (usize, usize),
    ) {
        match is_wide::<S>() {
            true => self.pull::<_, u8x64<S>, { STRIP_BLOCKS / 2 }>(simd, loads, planes, place),
            false => self.pull::<_, u8x32<S>, STRIP_BLOCKS>(simd, loads, planes, place),
        }
    }

    /// Notes that the heap at `offset` in the span reaches the key with this `bit` in the plane.
    pub(super) fn insert(&mut self, offset: usize, bit: usize) {
        self.0[bit / 8][BLOCK + offset] |= 1 << (bit % 8);
    }

    /// What `loads`, all of a span's distance or more, give the `len` heaps from `column` on.
    pub(super) fn of_span(
        level: Level,
        loads: &[Load],
        planes: &Planes,
        (column, len): (usize, usize),
        threads: usize,
    ) -> Self {
        if threads > 1 && is_worth_sharing((2 * loads.len() * len) as f64 * PULL_CYCLES) {
            let (first, second) = loads.split_at(loads.len() / 2);
            let half =
                |loads| Self::of_span(level, loads, planes, (column, len), threads.div_ceil(2));
            let (mut sums, others) = rayon::join(|| half(first), || half(second));
            let bytes = sums.0.as_flattened_mut().iter_mut();
            bytes.zip(others.0.as_flattened()).for_each(|(byte, other)| *byte |= other);
            return sums;
        }
        let mut sums = Self::EMPTY;
        with_wide_vectors!(level, simd => for loads in loads.chunks(CACHED_LOADS) {
            // Wide vectors have the registers for two strips at once.
            let is_wide = is_wide_token(simd);
            for start in (0..len).step_by(if is_wide { 2 * STRIP } else { STRIP }) {
                let place = (BLOCK + start, column + start);
                match is_wide {
                    true => sums.pull::<_, u8x64<_>, STRIP_BLOCKS>(simd, loads, planes, place),
                    false => sums.pull_strip(simd, loads, planes, place),
                }
            }
        });
        sums
    }
}
