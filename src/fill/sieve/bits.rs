//! A set of numbers that can be read 64 at a time from any start, and that skips what is full.

use crate::table::set_bits;

/// Spare words at the end, so that any read may run over it.
const SLACK: usize = 2;

#[derive(Debug)]
pub(super) struct Bits {
    words: Vec<u64>,
    /// A bit for each word that is full. A single word needs none.
    full: Option<Box<Bits>>,
}

impl Bits {
    /// An empty set of numbers below `len`.
    pub(super) fn new(len: u64) -> Self {
        let words = len.div_ceil(64);
        let full = (words > 1).then(|| Box::new(Self::new(words)));
        Self { words: vec![0; words as usize + SLACK], full }
    }

    pub(super) fn bytes_needed(len: u64) -> u128 {
        u128::from(len) * 65 / 512
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(super) fn contains(&self, number: u64) -> bool {
        self.words[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Bit i tells whether `first + i` is a member.
    #[inline]
    pub(super) fn word_at(&self, first: u64) -> u64 {
        let [low, high] = *self.words[first as usize / 64..].first_chunk().expect("slack");
        ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64
    }

    #[inline]
    pub(super) fn insert(&mut self, number: u64) {
        self.join(number as usize / 64, 1 << (number % 64));
    }

    /// Inserts `first + i` for each bit i of `word`.
    #[inline]
    pub(super) fn insert_word(&mut self, first: u64, word: u64) {
        let shifted = u128::from(word) << (first % 64);
        self.join(first as usize / 64, shifted as u64);
        self.join(first as usize / 64 + 1, (shifted >> 64) as u64);
    }

    #[inline]
    fn join(&mut self, index: usize, word: u64) {
        let before = self.words[index];
        self.words[index] |= word;
        if before | word == !0
            && before != !0
            && let Some(full) = &mut self.full
        {
            full.insert(index as u64);
        }
    }

    /// The least number from `first` on that is no member.
    pub(super) fn next_absent(&self, first: u64) -> u64 {
        let index = first / 64;
        let here = self.words[index as usize] | ((1 << (first % 64)) - 1);
        if here != !0 {
            return 64 * index + u64::from(here.trailing_ones());
        }
        let index = self.full.as_ref().map_or(index + 1, |full| full.next_absent(index + 1));
        64 * index + u64::from(self.words[index as usize].trailing_ones())
    }

    /// Visits each i below `len` for which `first + i` is a member, ascending, while `visit` gives
    /// `true`.
    #[inline]
    pub(super) fn for_each(&self, first: u64, len: u64, mut visit: impl FnMut(u64) -> bool) {
        for start in (0..len).step_by(64) {
            let word = self.word_at(first + start) & low_bits(len - start);
            if !set_bits(word).all(|bit| visit(start + bit as u64)) {
                return;
            }
        }
    }
}

/// A word in which the first `count` bits are set, or all.
#[inline]
pub(super) fn low_bits(count: u64) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}
