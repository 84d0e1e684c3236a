//! The values of the first splits of one total and of those with a rare heap, found one by one.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32};

use super::mirror::Mirror;

/// One byte per value, indexed by any `u16` without a bounds check.
pub(super) type Scratch = [u8; 1 << 16];

/// What the splits of one total reach whose smaller heap lies in `smaller`, or lies beyond and is
/// in the census or beside a heap that is. Every heap that has a move to this total shares it.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) smaller: Range<usize>,
    /// For each row of sixteen values, a bit for each that is not reached.
    pub(super) missing: Vec<u16>,
}

impl Marks {
    /// Marks the splits of `total` into two different heaps of `mirror`, as far as `depth`.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        mirror: &Mirror,
        (total, depth): (usize, usize),
        seen: &mut Scratch,
    ) {
        let end = depth.min(total.saturating_sub(1) / 2) + 1;
        self.smaller = (total + 1).saturating_sub(mirror.len).clamp(1, end)..end;
        seen[..mirror.ceiling()].fill(0);
        let (small, large) = mirror.values(mirror.stretch(total, self.smaller.clone()));
        mark(small, large, seen);
        if let Some(census) = &mirror.census {
            // Two equal heaps are left out, as some moves do not allow them.
            for heaps in [end..total.div_ceil(2), total / 2 + 1..(total + 1).saturating_sub(end)] {
                mark_beside(census.among(heaps), total, &mirror.forward.values[..mirror.len], seen);
            }
        }
        self.missing.resize(mirror.ceiling() / 16, 0);
        for (rows, seen) in self.missing.as_chunks_mut().0.iter_mut().zip(seen.as_chunks().0) {
            let bits = u8x32::load_array_ref(simd, seen).simd_eq(0).to_bitmask();
            *rows = [bits as u16, (bits >> 16) as u16];
        }
    }
}

#[inline(always)]
fn mark(small: &[u16], large: &[u16], seen: &mut Scratch) {
    let word =
        |values: &[u16]| (0..4).fold(0, |word, lane| word | u64::from(values[lane]) << (16 * lane));
    let mut store =
        |values: u64| (0..4).for_each(|lane| seen[usize::from((values >> (16 * lane)) as u16)] = 1);
    let ((small, small_rest), (large, large_rest)) =
        (small.as_chunks::<16>(), large.as_chunks::<16>());
    let mut batches = small.iter().zip(large);
    if let Some((small, large)) = batches.next() {
        // Loads run a batch ahead: a load may have to wait for the address of every earlier store.
        let mut words: [u64; 4] =
            std::array::from_fn(|at| word(&small[4 * at..]) ^ word(&large[4 * at..]));
        for (small, large) in batches {
            for (at, values) in words.iter_mut().enumerate() {
                store(std::mem::replace(values, word(&small[4 * at..]) ^ word(&large[4 * at..])));
            }
        }
        words.into_iter().for_each(store);
    }
    for (small, large) in small_rest.iter().zip(large_rest) {
        seen[usize::from(small ^ large)] = 1;
    }
}

/// Marks the splits of `total` that leave one of `heaps`, which have `values`.
#[inline(always)]
fn mark_beside(
    (heaps, values): (&[usize], &[u16]),
    total: usize,
    table: &[u16],
    seen: &mut Scratch,
) {
    let option = |heap: usize, value: u16| usize::from(value ^ table[total - heap]);
    let ((heaps, heaps_rest), (values, values_rest)) =
        (heaps.as_chunks::<8>(), values.as_chunks::<8>());
    for (heaps, values) in heaps.iter().zip(values) {
        // As in `mark`, loads come before stores.
        let options: [usize; 8] = std::array::from_fn(|at| option(heaps[at], values[at]));
        options.into_iter().for_each(|option| seen[option] = 1);
    }
    heaps_rest.iter().zip(values_rest).for_each(|(&heap, &value)| seen[option(heap, value)] = 1);
}
