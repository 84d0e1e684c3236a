//! Decides a claim for all positions against proved laws: by cases where the laws are periods, and
//! otherwise by automata.

mod cases;
mod certificate;
mod count;
mod decide;
mod evaluate;
mod induct;
mod linear;
mod piece;
mod polynomial;
mod probe;
mod relation;
mod sentence;
mod settle;

#[cfg(test)]
pub(crate) use decide::Ruling;
pub(crate) use induct::{Inducted, Proposal};
pub(crate) use settle::{ProvedClaim, Settled};
