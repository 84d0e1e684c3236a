//! The values that a position can have, and the rules that give them.

use std::fmt;
use std::ops::BitXor;

use itertools::Itertools;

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

/// The value of a position from which play may not end, after C. A. B. Smith. It displays as `3` or as
/// `inf(0,2)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GeneralisedNimber {
    /// In any sum the position is as good as a Nim heap of this size.
    Finite(Nimber),
    /// It is as good as no Nim heap. These are the finite values of its options, ascending.
    Infinite(Vec<Nimber>),
}

impl GeneralisedNimber {
    /// Who wins under normal play.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Finite(Nimber(0)) => Outcome::P,
            Self::Infinite(options) if !options.contains(&Nimber(0)) => Outcome::D,
            _ => Outcome::N,
        }
    }
}

/// The value of a sum.
impl BitXor for GeneralisedNimber {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(one), Self::Finite(other)) => Self::Finite(one ^ other),
            (Self::Finite(heap), Self::Infinite(mut options))
            | (Self::Infinite(mut options), Self::Finite(heap)) => {
                options.iter_mut().for_each(|option| *option = *option ^ heap);
                options.sort_unstable();
                Self::Infinite(options)
            }
            _ => Self::Infinite(Vec::new()),
        }
    }
}

impl fmt::Display for GeneralisedNimber {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(nimber) => nimber.fmt(formatter),
            Self::Infinite(options) => {
                formatter.pad(&format!("inf({})", options.iter().format(",")))
            }
        }
    }
}

/// A way to count the moves that a game lasts when the winner keeps the win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// The winner hurries, and the loser delays.
    Remoteness,
    /// The winner delays, and the loser hurries.
    Suspense,
}

impl Measure {
    pub(crate) fn name(self) -> &'static str {
        ["remoteness", "suspense"][self as usize]
    }
}

/// How the remoteness or the suspense of a position follows from those of its options.
///
/// Each option gets a *key*, and the player takes the option with the least. So a kernel needs to keep only
/// a minimum. The top bit of a key is set if the option is won by the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Lengths {
    pub(crate) measure: Measure,
    pub(crate) misere: bool,
}

impl Lengths {
    /// The least key of no options.
    pub(crate) const NO_OPTION: u32 = u32::MAX;

    /// Whether the player to move wins a position that lasts so many `moves`.
    #[inline(always)]
    pub(crate) fn wins(self, moves: u64) -> bool {
        (moves % 2 == 1) != self.misere
    }

    /// The bits of a key that are flipped, so that the longer of two won games comes first.
    #[inline(always)]
    pub(crate) fn reversal(self) -> u32 {
        if self.measure == Measure::Suspense { u32::MAX >> 1 } else { 0 }
    }

    /// The key of an option that lasts so many `moves`, which are fewer than 2^31 − 2.
    #[inline(always)]
    pub(crate) fn key(self, moves: u32) -> u32 {
        (moves + 1) ^ u32::from(self.wins(moves.into())).wrapping_neg() ^ self.reversal()
    }

    /// The moves that a position lasts, from the `least` key of its options.
    #[inline(always)]
    pub(crate) fn value(self, least: u32) -> u32 {
        if least == Self::NO_OPTION {
            0
        } else {
            least ^ (least >> 31).wrapping_neg() ^ self.reversal()
        }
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
    /// A draw, which only a game graph or a loopy game can have.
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
