//! How the value of a position follows from the values of its options.

use crate::nimber::{Convention, Lengths, Mex};

/// What a kernel puts into its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Nimbers,
    /// This and the next need rules that never split.
    MisereOutcomes,
    Lengths(Lengths),
}

impl Wanted {
    pub(super) fn is_nimbers(self) -> bool {
        self == Self::Nimbers
    }

    #[inline(always)]
    pub(super) fn is_outcomes(self) -> bool {
        self == Self::MisereOutcomes
    }

    #[inline(always)]
    pub(super) fn lengths(self) -> Option<Lengths> {
        if let Self::Lengths(lengths) = self { Some(lengths) } else { None }
    }
}

impl From<Convention> for Wanted {
    fn from(convention: Convention) -> Self {
        if convention.is_misere() { Self::MisereOutcomes } else { Self::Nimbers }
    }
}

/// A way to value a position from its options, which come one at a time and in any order.
pub(crate) trait Valuation {
    /// What the options so far say about one position.
    type Partial: Default;

    /// Whether one option can settle a position. The game's moves must then never split.
    const CUTS_OFF: bool = false;

    /// Takes in an option whose `parts` have these values. Tells whether that settles the position.
    fn option(&mut self, so_far: &mut Self::Partial, parts: &[u64]) -> bool;

    /// The value of a position that is settled, or whose options have all been taken in.
    fn finish(&mut self, so_far: Self::Partial) -> u64;

    /// The memory that the valuation holds.
    fn bytes(&self) -> usize {
        0
    }

    /// The memory that `so_far` owns, unless [`Self::bytes`] counts it.
    fn partial_bytes(_so_far: &Self::Partial) -> usize {
        0
    }
}

/// The mex of the options, each the xor of its parts.
pub(super) struct Nimbers;

impl Valuation for Nimbers {
    type Partial = Mex;

    fn option(&mut self, mex: &mut Mex, parts: &[u64]) -> bool {
        mex.insert(parts.iter().fold(0, |sum, part| sum ^ part));
        false
    }

    fn finish(&mut self, mut mex: Mex) -> u64 {
        mex.take()
    }

    fn partial_bytes(mex: &Mex) -> usize {
        mex.bytes()
    }
}

/// 1 if the player to move wins, and 0 if not. One losing option settles a position, so most options
/// are never searched, where a nimber would need them all.
pub(super) struct Outcomes {
    pub(super) convention: Convention,
}

impl Valuation for Outcomes {
    /// Whether some option is lost. `None` before the first.
    type Partial = Option<bool>;

    const CUTS_OFF: bool = true;

    fn option(&mut self, wins: &mut Option<bool>, parts: &[u64]) -> bool {
        // The finished game is lost in normal play, and won under misère play.
        let is_lost = parts.first().map_or(!self.convention.is_misere(), |&value| value == 0);
        *wins = Some(is_lost);
        is_lost
    }

    fn finish(&mut self, wins: Option<bool>) -> u64 {
        wins.unwrap_or(self.convention.is_misere()).into()
    }
}

impl Valuation for Lengths {
    /// The least key so far.
    type Partial = Option<u32>;

    fn option(&mut self, least: &mut Option<u32>, parts: &[u64]) -> bool {
        let key = self.key(parts.first().map_or(0, |&moves| moves as u32));
        *least = Some(least.map_or(key, |least| least.min(key)));
        false
    }

    fn finish(&mut self, least: Option<u32>) -> u64 {
        self.value(least.unwrap_or(Self::NO_OPTION)).into()
    }
}
