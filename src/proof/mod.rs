//! The theorems that turn a pattern in a finite table into one that holds for ever.
//!
//! Each theorem has a file. Only this module can construct a proved thing, and its provers fill
//! their own tables from the rules, so that no caller can have other values proved.

mod all_but;
mod austin;
mod bounded_turning;
mod claims;
mod grow;
mod guy_smith;
mod hypotheses;
mod induction;
mod kinds;
mod law;
mod lists;
mod period;
mod prover;
mod quotient;
mod sentence;
mod subtraction;
mod theorem;
mod token_grid;
pub(crate) mod window;

#[cfg(test)]
pub(crate) use claims::Ruling;
pub(crate) use claims::{Inducted, Proposal, ProvedClaim, Settled};
pub(crate) use grow::{FIRST_LENGTH, Growing, Reach, by_eighths, doubling, grow_until_proved};
pub(crate) use hypotheses::{has_period_theorem, has_provable_periods_only, would_prove_period};
#[cfg(test)]
pub(crate) use induction::random_tests;
pub(crate) use induction::{
    Attempt, Candidate, Describe, Induction, InductiveLaw, Local, PROOF_STEPS, Periodic,
    Refutation, Spot, in_a_numeration,
};
pub(crate) use kinds::KindProver;
pub use law::Law;
pub(crate) use lists::{ListGoal, ListLaw, Suspect};
pub use period::ProvedPeriod;
pub(crate) use prover::{Finding, PeriodProver, Target};
pub(crate) use quotient::{Quotient, QuotientProver};
pub(crate) use sentence::Unproved;
pub(crate) use theorem::Theorem;
pub(crate) use token_grid::{GridColumns, GridRows, leftmost_above};
