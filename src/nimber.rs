//! Nimbers and the mex rule.

use std::fmt;
use std::ops::BitXor;

/// The value of a position under normal play: the size of the Nim heap that it equals.
///
/// The nimber of a sum of games is the xor of its parts' nimbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Nimber(pub u64);

impl BitXor for Nimber {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Convention {
    /// The player who cannot move loses.
    #[default]
    Normal,
    /// The player who cannot move wins.
    Misere,
}

impl Convention {
    /// Flags and stored files say only whether play is misère.
    pub(crate) fn misere_if(is_misere: bool) -> Self {
        if is_misere { Self::Misere } else { Self::Normal }
    }

    pub(crate) fn is_misere(self) -> bool {
        self == Self::Misere
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if self.is_misere() { "misère" } else { "normal" })
    }
}

#[cfg(test)]
impl proptest::arbitrary::Arbitrary for Convention {
    type Parameters = ();
    type Strategy = proptest::sample::Select<Self>;

    fn arbitrary_with((): ()) -> Self::Strategy {
        proptest::sample::select(&[Self::Normal, Self::Misere][..])
    }
}

/// Who wins a position with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Outcome {
    /// The previous player wins: the player to move loses.
    P,
    /// The next player, who is to move, wins.
    N,
    /// A draw, which only a game graph can have.
    D,
}

impl Outcome {
    /// The outcome that a table of outcomes stores as `value`.
    pub(crate) fn from_stored(value: u64) -> Self {
        [Self::P, Self::N, Self::D][value as usize]
    }

    pub(crate) fn letter(self) -> &'static str {
        ["P", "N", "D"][self as usize]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.letter())
    }
}

/// Collects the values of a position's options, and gives the least one absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mex {
    words: Vec<u64>,
}

impl Mex {
    #[inline]
    pub(crate) fn insert(&mut self, value: u64) {
        let word = (value / 64) as usize;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (value % 64);
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * self.words.capacity()
    }

    /// Returns the mex and empties the set for the next position.
    #[inline]
    pub(crate) fn take(&mut self) -> u64 {
        let full = self.words.iter().take_while(|&&word| word == !0).count();
        let rest = self.words.get(full).map_or(0, |word| word.trailing_ones());
        self.words.clear();
        64 * full as u64 + u64::from(rest)
    }
}
