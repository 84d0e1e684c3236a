//! Games whose positions are heaps of tokens.

use std::sync::LazyLock;

use super::code::Code;
use super::removals::{NumberSet, Sequence};

/// The rules of a heap game, in the forms that kernels and theorems can rely on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum HeapRules {
    Code(Code),
    /// Remove a number in the set.
    Subtraction(NumberSet),
    /// Remove a number in the infinite sequence.
    Sequence(Sequence),
    /// Remove any number outside the set. With an empty set this is Nim.
    AllBut(NumberSet),
}

/// The rules of one heap of Nim.
pub(crate) static NIM: LazyLock<HeapRules> =
    LazyLock::new(|| HeapRules::AllBut(NumberSet::default()));
