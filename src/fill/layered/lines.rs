//! The mex for games whose moves slide any distance along a line, as a rook or a queen does.
//!
//! The options of a position are all the earlier positions on the lines through it. So the kernel
//! keeps, for each line, the set of the values seen on it so far, and never walks along a line.
//!
//! ```text
//! for each position, in the order of the layers:
//!     value = the least value that is in none of the sets of the lines through it
//!     add the value to each of those sets
//! ```

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::misere_outcome;
use crate::nimber::Convention;
use crate::rules::plan::Lines;

/// A set of more words than this gets one more word, which counts its leading words that are full,
/// so that a mex can skip them.
const SHORT_SET: u64 = 8;

/// Positions on one line depend on each other, so no two threads are ever on the same line. The
/// words are atomic only to be shared; the end of a layer orders the accesses.
pub(super) struct LineSets<'a> {
    lines: &'a dyn Lines,
    words: Vec<AtomicU64>,
    /// The words of each line.
    stride: usize,
    convention: Convention,
}

impl<'a> LineSets<'a> {
    /// A bound on the values, and the bytes that the sets take.
    pub(super) fn size(lines: &dyn Lines, convention: Convention) -> (u64, u128) {
        let largest = if convention.is_misere() { 1 } else { lines.most_options() };
        (largest, u128::from(lines.count()) * u128::from(stride(largest)) * 8)
    }

    pub(super) fn new(lines: &'a dyn Lines, convention: Convention) -> Self {
        let (largest, bytes) = Self::size(lines, convention);
        // In parallel, because the system takes long to hand out so many pages.
        let words = (0..bytes as usize / 8).into_par_iter().map(|_| AtomicU64::new(0)).collect();
        Self { lines, words, stride: stride(largest) as usize, convention }
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor { sets: self, through: Vec::new(), next_last: None }
    }

    #[inline]
    fn set(&self, line: u64) -> &[AtomicU64] {
        &self.words[line as usize * self.stride..][..self.stride]
    }

    /// The least value that is in none of the `sets`, or the misère outcome that they make.
    #[inline(always)]
    fn mex<'s>(&self, sets: impl Iterator<Item = &'s [AtomicU64]> + Clone) -> u64 {
        let union = |index: usize| sets.clone().fold(0, |all, set| all | set[index].load(Relaxed));
        if self.convention.is_misere() {
            return misere_outcome(union(0));
        }
        let full = |counter: usize| sets.clone().map(|set| set[counter].load(Relaxed)).max();
        let first = self.counter().and_then(full).unwrap_or(0) as usize;
        let gap = |index| Some(union(index)).filter(|&word| word != !0).map(|word| (index, word));
        let (index, word) = (first..self.stride).find_map(gap).expect("a mex within the bound");
        64 * index as u64 + u64::from(word.trailing_ones())
    }

    /// With the number of lines known, the loop over them unrolls and its bounds checks go.
    #[inline(always)]
    fn mex_of<const COUNT: usize>(&self, lines: [u64; COUNT]) -> u64 {
        self.mex(lines.map(|line| self.set(line)).iter().copied())
    }

    #[inline]
    fn insert(&self, line: u64, value: u64) {
        let set = self.set(line);
        let word = &set[value as usize / 64];
        let bits = word.load(Relaxed) | 1 << (value % 64);
        word.store(bits, Relaxed);
        if let Some(counter) = self.counter().filter(|_| bits == !0) {
            let known = set[counter].load(Relaxed) as usize;
            let more = set[known..counter].iter().take_while(|word| word.load(Relaxed) == !0);
            set[counter].store((known + more.count()) as u64, Relaxed);
        }
    }

    /// Which word counts the full ones.
    #[inline]
    fn counter(&self) -> Option<usize> {
        (self.stride as u64 > SHORT_SET).then_some(self.stride - 1)
    }
}

/// Goes along one run.
pub(super) struct Cursor<'a> {
    sets: &'a LineSets<'a>,
    /// The lines through the last position.
    through: Vec<u64>,
    /// One more than its last coordinate.
    next_last: Option<i64>,
}

impl Cursor<'_> {
    /// Values the run's next `position`, and adds that value to its lines.
    #[inline]
    pub(super) fn settle(&mut self, position: &[i64]) -> u64 {
        let (sets, last) = (self.sets, position[position.len() - 1]);
        if self.next_last.replace(last + 1) != Some(last) || !sets.lines.follow(&mut self.through) {
            self.through.clear();
            sets.lines.through(position, &mut self.through);
        }
        let value = match self.through[..] {
            [a, b] => sets.mex_of([a, b]),
            [a, b, c] => sets.mex_of([a, b, c]),
            [a, b, c, d] => sets.mex_of([a, b, c, d]),
            ref lines => sets.mex(lines.iter().map(|&line| sets.set(line))),
        };
        self.through.iter().for_each(|&line| sets.insert(line, value));
        if let Some(line) = sets.lines.begins(position) {
            sets.insert(line, value);
        }
        value
    }
}

fn stride(largest: u64) -> u64 {
    let words = largest / 64 + 1;
    words + u64::from(words > SHORT_SET)
}
