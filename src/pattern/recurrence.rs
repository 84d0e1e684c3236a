//! Finds where the end of a table occurred before, in linear time and constant memory.
//!
//! A rolling hash compares the last `window` values with each earlier window. The hash ignores a
//! constant added to every value, so it finds a saltus too. It can only add candidates, never
//! lose one, and the caller checks each exactly.

use std::collections::HashSet;

use super::BLOCK;
use crate::table::Packed;

/// Any odd multiplier with well-mixed bits.
pub(crate) const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

/// The most shifts that one probe rules out, which bounds the memory of the probes' hash set.
const LONGEST_STRIDE: u64 = 1 << 15;

/// Probes read one value in this many.
const SAMPLING: u64 = 16;

/// Offers `accept` every shift at which the last `window` values recur, give or take a constant,
/// least first, until it accepts one.
pub(super) fn find_shift<T>(
    values: &Packed,
    window: u64,
    mut accept: impl FnMut(u64) -> Option<T>,
) -> Option<T> {
    let (len, window) = (values.len(), window.max(1));
    let first = first_possible_shift(values, window, len.checked_sub(window)?)?;
    let wanted = fingerprint(values, len, window);
    let offer = |offset, found| if found == wanted { accept(first + offset) } else { None };
    scan(values, len - first, window, offer)
}

/// Rules out shifts a stride at a time. If the long window recurs at some shift, then the short
/// window at the next multiple of the stride equals one of the last `stride` short windows.
/// Most tables without a period fail every probe, and so are hardly read.
fn first_possible_shift(values: &Packed, window: u64, last_shift: u64) -> Option<u64> {
    let stride = (window / SAMPLING).min(LONGEST_STRIDE);
    let short = stride / SAMPLING;
    if short < SAMPLING {
        return (last_shift > 0).then_some(1);
    }
    let mut recent = HashSet::with_capacity(stride as usize);
    scan(values, values.len(), short, |offset, found| {
        recent.insert(found);
        (offset + 1 == stride).then_some(())
    });
    (1..=last_shift).step_by(stride as usize).find(|first| {
        recent.contains(&fingerprint(values, values.len() - (first + stride - 1), short))
    })
}

fn fingerprint(values: &Packed, end: u64, window: u64) -> u64 {
    scan(values, end, window, |_, found| Some(found)).expect("the first window is always visited")
}

/// Visits the fingerprints of the windows that end before `end`, `end - 1`, … with their offsets
/// from `end`, until `visit` gives an answer or the table's start is reached.
fn scan<T>(
    values: &Packed,
    end: u64,
    window: u64,
    mut visit: impl FnMut(u64, u64) -> Option<T>,
) -> Option<T> {
    let (mut entering, mut leaving) = ([0u64; BLOCK], [0u64; BLOCK]);
    // `ones` is the hash of a window of ones, and `power` is BASE to the window's length.
    let (mut hash, mut ones) = (0u64, 0u64);
    for (start, count) in blocks_backwards(end - window, end) {
        values.unpack(start, &mut entering[..count]);
        for &value in entering[..count].iter().rev() {
            hash = hash.wrapping_mul(BASE).wrapping_add(value);
            ones = ones.wrapping_mul(BASE).wrapping_add(1);
        }
    }
    let power = ones.wrapping_mul(BASE - 1).wrapping_add(1);
    let levelled = |hash: u64, last: u64| hash.wrapping_sub(last.wrapping_mul(ones));
    let mut offset = 0;
    for (start, count) in blocks_backwards(0, end - window) {
        values.unpack(start, &mut entering[..count]);
        values.unpack(start + window, &mut leaving[..count]);
        for (&new, &old) in entering[..count].iter().zip(&leaving[..count]).rev() {
            if let Some(answer) = visit(offset, levelled(hash, old)) {
                return Some(answer);
            }
            hash = hash.wrapping_mul(BASE).wrapping_add(new.wrapping_sub(old.wrapping_mul(power)));
            offset += 1;
        }
    }
    visit(offset, levelled(hash, values.get(window - 1)))
}

/// Cuts `start..end` into blocks, last first, each as its start and length.
pub(super) fn blocks_backwards(start: u64, end: u64) -> impl Iterator<Item = (u64, usize)> {
    (0..(end - start).div_ceil(BLOCK as u64)).map(move |index| {
        let top = end - index * BLOCK as u64;
        let count = (top - start).min(BLOCK as u64);
        (top - count, count as usize)
    })
}
