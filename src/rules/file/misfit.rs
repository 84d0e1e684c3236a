//! Why a line of a rule file keeps the theorems on periods from applying to it.

/// How a line departs from what Guy–Smith for several kinds of heap requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Misfit {
    /// The domain of the kind with this index.
    #[error("the domain is not all heaps from some size on")]
    Domain(usize),
    #[error("a condition, bound or heap in it is not linear")]
    NotLinear,
    #[error("its loops and conditions make too many cases")]
    TooManyCases,
    #[error("the move leaves a sum of any number of heaps")]
    LongSum,
    #[error("the move may leave more tokens than there were")]
    AddsTokens,
    #[error("the move does not remove a number of tokens and then share the rest in every way")]
    SomeSplitsOnly,
    #[error("there is no bound on the number that the move removes")]
    UnboundedRemoval,
    #[error("the move must leave unequal heaps")]
    UnequalHeaps,
}
