//! Take-and-break codes: digit j says how many heaps may remain after removing j tokens.

/// What a digit demands of the heaps that a move leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Modifier {
    #[default]
    None,
    /// `!`: no two heaps are equal.
    Distinct,
    /// `?`: the heaps are not all equal.
    NotAllEqual,
    /// `=`: the heaps are all equal.
    AllEqual,
}

/// The moves that remove one number of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digit {
    /// Bit i allows leaving exactly i non-empty heaps.
    pub(crate) counts: u64,
    /// Allows leaving this many heaps or more.
    pub(crate) at_least: Option<u32>,
    pub(crate) modifier: Modifier,
}

/// A take-and-break game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Code {
    /// Digit 0, which removes nothing, comes first.
    pub(crate) digits: Vec<Digit>,
    /// Repeats for ever after `digits`. Empty for a finite code.
    pub(crate) tail: Vec<Digit>,
}
