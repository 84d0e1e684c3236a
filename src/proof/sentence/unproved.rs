//! Why automata gave no answer.

use std::fmt;

use crate::automata::{Numeration, Stop};

pub(crate) type Decided<T> = Result<T, Unproved>;

/// Why there is neither a proof nor a counterexample. It displays as a whole sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unproved {
    /// What no automaton can compute, as the object of a sentence.
    NotDefinable(String),
    /// What only automata in this other numeration can compute.
    OtherNumeration(&'static str, Numeration),
    OutOfSteps,
    /// Past a fixed limit, which a larger budget would not raise.
    TooComplex,
    OutOfMemory,
    NoEnd,
    /// A position from which the moves have no value.
    RuleFault(String),
    LeavesRegion,
    NeedsNimbers,
    MisereSums,
    NotWhole,
    TooLarge,
    /// A position at which the claim's formula is wrong, though the claim need not be.
    Elsewhere(String),
    /// A term of a fold over a list may be negative or have no value.
    NoSummary,
    NeverCloses,
    /// What may be so of some list, as a clause.
    StepFails(&'static str),
}

impl From<Stop> for Unproved {
    /// Whoever holds the settings reports a cancelled job.
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::OutOfSteps | Stop::Cancelled => Self::OutOfSteps,
            Stop::TooComplex => Self::TooComplex,
            Stop::Inexpressible(what) => Self::NotDefinable(what.to_owned()),
            Stop::OutOfMemory => Self::OutOfMemory,
            Stop::TooLarge => Self::TooLarge,
        }
    }
}

impl fmt::Display for Unproved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::NotDefinable(what) => {
                format!("A proof by induction is checked by automata, which cannot express {what}.")
            }
            Self::OtherNumeration(what, numeration) => format!(
                "Automata can express {what} only in {}, and the rest of the proof needs another \
                 numeration.",
                numeration.in_words()
            ),
            Self::OutOfSteps => {
                "The automata for a proof by induction outgrew their budget. A larger \
                                 --budget may help."
                    .to_owned()
            }
            Self::TooComplex => "The automata for a proof by induction would be too large for any \
                                 budget."
                .to_owned(),
            Self::OutOfMemory => {
                "The automata for a proof need more memory than the limit; raise --memory."
                    .to_owned()
            }
            Self::NoEnd => {
                "Induction needs play to end, and no quantity was found that every move lowers."
                    .to_owned()
            }
            Self::RuleFault(position) => format!(
                "Induction needs the moves of every position, and an expression in the rules has \
                 no value at {position}."
            ),
            Self::LeavesRegion => {
                "Induction on a region needs every move to stay in it.".to_owned()
            }
            Self::NeedsNimbers => {
                "A proof by induction needs a formula for the nimbers here, not only for P."
                    .to_owned()
            }
            Self::MisereSums => "Induction does not cover misère play in which a move leaves a \
                                 sum of games."
                .to_owned(),
            Self::NotWhole => "Induction needs a formula for g or P at every position, and the \
                               claim gives none."
                .to_owned(),
            Self::NoSummary => "Induction on lists needs every term of a loop over a list to have a value, \
                                which may be negative only in a sum that is taken modulo a constant."
                .to_owned(),
            Self::NeverCloses => "Induction on lists needs the summaries to stop changing as lists grow \
                                  longer, and they did not."
                .to_owned(),
            Self::StepFails(what) => format!("Induction on lists fails, because {what}."),
            Self::TooLarge => "The numbers in a proof by induction grew too large.".to_owned(),
            Self::Elsewhere(position) => format!(
                "Induction needs a formula that is right at every position, and the claim's is \
                 not at {position}."
            ),
        })
    }
}
