//! One set of values for each line, so that a mex is a few ORs and not a walk along the lines.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::misere_outcome;
use crate::game::plan::Lines;

/// A longer set is followed by the number of its leading words that are full, to skip them.
const SHORT_SET: u64 = 8;

/// Positions on one line depend on each other, so no two threads are ever on the same line. The
/// words are atomic only to be shared; the end of a layer orders the accesses.
pub(super) struct LineSets<'a> {
    lines: &'a dyn Lines,
    words: &'a [AtomicU64],
    /// The words of each line.
    stride: usize,
    misere: bool,
}

impl<'a> LineSets<'a> {
    /// A bound on the values, and the bytes that the sets take.
    pub(super) fn size(lines: &dyn Lines, misere: bool) -> (u64, u128) {
        let largest = if misere { 1 } else { lines.most_options() };
        (largest, u128::from(lines.count()) * u128::from(stride(largest)) * 8)
    }

    /// `words` are zeros, as many as [`Self::size`] says. They are borrowed as plain integers
    /// because the system then hands out their pages only when a thread first touches them.
    pub(super) fn new(lines: &'a dyn Lines, misere: bool, words: &'a mut [u64]) -> Self {
        // SAFETY: `AtomicU64` has the size and valid values of `u64`, `align_to_mut` sees to the
        // alignment, and the exclusive borrow lasts as long as the atomics do.
        let (before, words, _) = unsafe { words.align_to_mut::<AtomicU64>() };
        assert!(before.is_empty(), "allocations are aligned for words");
        Self { lines, words, stride: stride(Self::size(lines, misere).0) as usize, misere }
    }

    /// Values `position` and adds that to its lines. `through` is scratch space.
    #[inline]
    pub(super) fn settle(&self, position: &[i64], through: &mut Vec<u64>) -> u64 {
        through.clear();
        self.lines.through(position, through);
        let word = |line: u64, index: usize| &self.words[line as usize * self.stride + index];
        let union = |index| through.iter().fold(0, |all, &it| all | word(it, index).load(Relaxed));
        let counter = (self.stride as u64 > SHORT_SET).then_some(self.stride - 1);
        let value = if self.misere {
            misere_outcome(union(0))
        } else {
            let full = |at| through.iter().map(|&line| word(line, at).load(Relaxed)).max();
            let mut index = counter.and_then(full).unwrap_or(0) as usize;
            while union(index) == !0 {
                index += 1;
            }
            64 * index as u64 + u64::from(union(index).trailing_ones())
        };
        through.extend(self.lines.begins(position));
        for &line in through.iter() {
            let slot = word(line, value as usize / 64);
            let bits = slot.load(Relaxed) | 1 << (value % 64);
            slot.store(bits, Relaxed);
            if let Some(counter) = counter.filter(|_| bits == !0) {
                let mut full = word(line, counter).load(Relaxed);
                while (full as usize) < counter && word(line, full as usize).load(Relaxed) == !0 {
                    full += 1;
                }
                word(line, counter).store(full, Relaxed);
            }
        }
        value
    }
}

fn stride(largest: u64) -> u64 {
    let words = largest / 64 + 1;
    words + u64::from(words > SHORT_SET)
}
