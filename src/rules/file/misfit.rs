//! Why a line of a rule file keeps the theorems on periods from applying to it.

/// How a line departs from what Guy–Smith for several kinds of heap requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Misfit {
    /// The domain of the kind with this index.
    Domain(usize),
    NotLinear,
    TooManyCases,
    LongSum,
    AddsTokens,
    SomeSplitsOnly,
    UnboundedRemoval,
    UnequalHeaps,
}

impl Misfit {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Domain(_) => "the domain is not all heaps from some size on",
            Self::NotLinear => "a condition, bound or heap in it is not linear",
            Self::TooManyCases => "its loops and conditions make too many cases",
            Self::LongSum => "the move leaves a sum of any number of heaps",
            Self::AddsTokens => "the move may leave more tokens than there were",
            Self::SomeSplitsOnly => {
                "the move does not remove a number of tokens and then share the rest in every way"
            }
            Self::UnboundedRemoval => "there is no bound on the number that the move removes",
            Self::UnequalHeaps => "the move must leave unequal heaps",
        }
    }
}
