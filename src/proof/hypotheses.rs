//! Which theorem on periods covers a game's rules.

use super::period::Proof;
use super::{Target, all_but, austin, bounded_turning, guy_smith, subtraction};
use crate::nimber::Convention;
use crate::rules::code::Modifier;
use crate::rules::heap::HeapRules;
use crate::table::Packed;

/// Whether a theorem could prove a period of the nimbers of `rules`, or of their misère outcomes.
pub(crate) fn has_period_theorem(rules: &HeapRules, convention: Convention) -> bool {
    Hypotheses::covering(rules)
        .is_some_and(|theorem| !convention.is_misere() || theorem.covers_outcomes())
}

/// Whether a theorem could prove any period that `rules` may have. Only a move that leaves three or
/// more heaps allows a saltus in a finite code, and Austin's theorem covers few of those.
pub(crate) fn has_provable_periods_only(rules: &HeapRules, convention: Convention) -> bool {
    let may_rise =
        matches!(Hypotheses::covering(rules), Some(Hypotheses::GuySmith { most_heaps: 3.., .. }));
    has_period_theorem(rules, convention) && !may_rise
}

/// Whether a prover that filled these `values` from heap 0 would prove a period. The answer only
/// says how far to let one search, since the values may come from anywhere.
pub(crate) fn would_prove_period(rules: &HeapRules, values: &Packed, target: Target) -> bool {
    let applies = |it: &Hypotheses| target == Target::Nimbers || it.covers_outcomes();
    Hypotheses::covering(rules).filter(applies).is_some_and(|it| it.prove(values, target).is_some())
}

/// A theorem that covers a game's rules, with the figures that it takes from them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Hypotheses {
    Subtraction { largest_removal: u64 },
    GuySmith { largest_removal: u64, most_heaps: u64, austin: Option<austin::Splits> },
    AllBut { largest_excluded: u64 },
    Turning { span: u64 },
}

impl Hypotheses {
    pub(super) fn covering(rules: &HeapRules) -> Option<Self> {
        Some(match rules {
            HeapRules::Subtraction(set) => Self::Subtraction { largest_removal: set.largest() },
            HeapRules::AllBut(set) => Self::AllBut { largest_excluded: set.largest() },
            HeapRules::Sequence(_) => return None,
            HeapRules::Code(code) => {
                if code.all_digits().any(|digit| digit.modifier != Modifier::None) {
                    return None;
                }
                Self::GuySmith {
                    largest_removal: code.largest_removal()?,
                    most_heaps: code.most_heaps()?.max(1),
                    austin: austin::Splits::of(code),
                }
            }
        })
    }

    /// Whether the theorem holds for a table of outcomes as it does for nimbers. That is so when
    /// no move splits: an outcome then depends on the last few outcomes alone.
    pub(super) fn covers_outcomes(self) -> bool {
        matches!(self, Self::Subtraction { .. } | Self::GuySmith { most_heaps: 1, .. })
    }

    /// Proves a period from `values`, the game's table from heap 0, if that is long enough.
    pub(super) fn prove(self, values: &Packed, target: Target) -> Option<Proof> {
        match self {
            Self::Subtraction { largest_removal } => {
                subtraction::prove(values, target, largest_removal)
            }
            Self::Turning { span } => bounded_turning::prove(values, target, span),
            Self::AllBut { largest_excluded } => all_but::prove(values, target, largest_excluded),
            Self::GuySmith { largest_removal, most_heaps, austin } => {
                guy_smith::prove(values, target, largest_removal, most_heaps)
                    .or_else(|| austin?.prove(values))
            }
        }
    }
}
