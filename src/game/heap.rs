//! Games whose positions are heaps of tokens.

use super::code::Code;

/// The rules of a heap game, in the forms that kernels and theorems can rely on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum HeapRules {
    Code(Code),
}
