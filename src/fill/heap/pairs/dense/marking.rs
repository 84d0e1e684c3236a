//! Marking: notes the values of some splits of one total, one split at a time.
//!
//! ```text
//! for each small heap i up to the depth:  seen[G(i) xor G(total − i)] = true
//! for each rare heap r of the census:     seen[G(r) xor G(total − r)] = true
//! missing = the values that were not seen, as bits
//! ```
//!
//! `seen` has a byte for each value, because stores to separate bytes do not wait for each other.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use super::two_way_table::TwoWayTable;
use crate::fill::heap::pairs::tuning::GROUP;

/// For each total of a group, one byte per value, indexed by any `u16` without a bounds check. The
/// length is no power of two, so that the totals fall into different cache sets.
pub(super) type Scratch = [[u8; (1 << 16) + 512]; GROUP];

/// The part of a [`Scratch`] for one total.
type Seen = [u8; (1 << 16) + 512];

pub(super) fn scratch() -> Box<Scratch> {
    vec![[0; size_of::<Seen>()]; GROUP].try_into().expect("the lengths agree")
}

/// The values of the marked splits of one total, which every heap with a move to that total shares.
/// A split is marked if its smaller heap lies in `smaller`. With a census, the later splits that
/// leave a rare heap are marked too.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) smaller: Range<usize>,
    /// A bit for each value that is not reached.
    pub(super) missing: Vec<u64>,
}

/// Gives `marks` the splits into two different heaps of `two_way`, as far as `depth`, of the totals
/// from `first` on.
#[inline(always)]
pub(super) fn mark_group<S: Simd>(
    simd: S,
    marks: &mut [Marks],
    two_way: &TwoWayTable,
    (first, depth): (usize, usize),
    scratch: &mut Scratch,
) {
    let table = &two_way.forward.values[..two_way.len];
    scratch[..marks.len()].iter_mut().for_each(|seen| seen[..two_way.ceiling()].fill(0));
    // These rare heaps are the smaller heap in every total of the group, beside one that is known,
    // and the others are the larger heap in every total.
    let is_whole = marks.len() == GROUP && first + GROUP <= table.len() + depth + 1;
    let [smaller, larger] = match is_whole && depth + 1 < first / 2 {
        true => [depth + 1..first / 2, (first + GROUP) / 2 + 1..first - depth],
        false => [0..0, 0..0],
    };
    if let Some(census) = &two_way.census {
        for heaps in [&smaller, &larger] {
            mark_for_group(census.among(heaps.clone()), first, table, scratch);
        }
    }
    for ((marks, seen), total) in marks.iter_mut().zip(scratch).zip(first..) {
        let end = depth.min(total.saturating_sub(1) / 2) + 1;
        marks.smaller = (total + 1).saturating_sub(table.len()).clamp(1, end)..end;
        let (small, large) = two_way.values(two_way.stretch(total, marks.smaller.clone()));
        mark(small, large, seen);
        if let Some(census) = &two_way.census {
            // Two equal heaps are left out, as some moves do not allow them.
            let last = (total + 1).saturating_sub(end);
            let left = [
                end.max(smaller.end)..total.div_ceil(2),
                total / 2 + 1..larger.start.min(last),
                larger.end.max(total / 2 + 1)..last,
            ];
            for heaps in left {
                mark_beside(census.among(heaps), total, table, seen);
            }
        }
        marks.missing.resize(two_way.ceiling() / 64, 0);
        for (word, seen) in marks.missing.iter_mut().zip(seen.as_chunks().0) {
            *word = u8x64::load_array_ref(simd, seen).simd_eq(0).to_bitmask();
        }
    }
}

/// Marks the splits that leave one of `heaps`, which have `values`, for a whole group of totals. The
/// larger heaps of those splits are neighbours, so one load fetches four of them.
#[inline(always)]
fn mark_for_group(
    (heaps, values): (&[usize], &[u16]),
    first: usize,
    table: &[u16],
    scratch: &mut Scratch,
) {
    let options = |(&heap, &value): (&usize, &u16)| -> [u64; GROUP / 4] {
        let large = &table[first - heap..][..GROUP];
        std::array::from_fn(|at| word(&large[4 * at..]) ^ (u64::from(value) * (u64::MAX / 0xFFFF)))
    };
    let mut store = |words: [u64; GROUP / 4]| {
        for (lane, seen) in scratch.iter_mut().enumerate() {
            seen[usize::from((words[lane / 4] >> (16 * (lane % 4))) as u16)] = 1;
        }
    };
    let mut all = heaps.iter().zip(values).map(options);
    // As in `mark`, the loads run ahead of the stores.
    let Some(mut ahead) = all.next() else { return };
    all.for_each(|words| store(std::mem::replace(&mut ahead, words)));
    store(ahead);
}

/// The first four of `values` in one word.
#[inline(always)]
fn word(values: &[u16]) -> u64 {
    (0..4).fold(0, |word, lane| word | u64::from(values[lane]) << (16 * lane))
}

#[inline(always)]
fn mark(small: &[u16], large: &[u16], seen: &mut Seen) {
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
fn mark_beside((heaps, values): (&[usize], &[u16]), total: usize, table: &[u16], seen: &mut Seen) {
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

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use proptest::prelude::*;

    use super::{GROUP, Marks, TwoWayTable, mark_group, scratch};
    use crate::fill::heap::vectors::with_vectors;
    use crate::table::RareMask;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn marks_have_the_first_splits_and_those_with_a_rare_heap(
            values in prop::collection::vec(0..4096u64, 300),
            bits in 1..4096u64,
            parity: Option<bool>,
            depth in 20..200usize,
        ) {
            let mask = RareMask { bits, parity };
            let mut two_way = TwoWayTable::of(&values.iter().copied().collect(), 300, false);
            two_way.follow(Some(mask));
            let (mut marked, mut scratch) = (Vec::new(), scratch());
            for first in (0..48).chain(272..320).step_by(GROUP) {
                let mut marks = vec![Marks::default(); GROUP - usize::from(first % 3 == 0)];
                with_vectors!(Level::new(), simd => mark_group(simd, &mut marks, &two_way, (first, depth), &mut scratch));
                marked.extend((first..).zip(marks));
            }
            for (total, marks) in marked {
                let mut missing = vec![u64::MAX; two_way.ceiling() / 64];
                let is_rare = |heap: usize| mask.is_rare(heap as u64, values[heap]);
                for small in (1..total.div_ceil(2)).filter(|small| total - small < 300) {
                    if small <= depth || is_rare(small) || is_rare(total - small) {
                        let value = (values[small] ^ values[total - small]) as usize;
                        missing[value / 64] &= !(1 << (value % 64));
                    }
                }
                prop_assert_eq!(&marks.missing, &missing);
            }
        }
    }
}
