//! Automata over digit strings, which decide first-order sentences about the natural numbers.
//!
//! Each variable of a [`Formula`] is a track of digits in some [`Numeration`]. A finite automaton
//! can check a linear equation or inequality between tracks, and `and`, `or`, `not` and `exists`
//! are the product, complement and projection of automata. So the [`Solver`] can turn any formula
//! into a [`Relation`], the least automaton that accepts exactly its solutions (Büchi, Bruyère).
//!
//! Every automaton here gives the same answer however many leading zeros the numbers have.

mod adder;
mod atoms;
mod budget;
mod census;
mod dfa;
mod diagram;
mod digit_table;
mod formula;
mod layout;
mod mona;
mod numeration;
mod patterns;
mod project;
mod propositional;
mod recoding;
mod recurrence;
mod relation;
mod solutions;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use budget::Stop;
pub(crate) use census::{Total, Variable};
pub(crate) use digit_table::{DigitTable, breadth_first};
pub(crate) use formula::{Bitwise, Formula, Modulus, Predicate, Track};
pub(crate) use mona::certificate;
pub(crate) use numeration::{LARGEST_BASE, LARGEST_METALLIC, Numeration};
pub(crate) use relation::{Order, Relation};
pub(crate) use solver::Solver;
