//! Expressions as formulas that automata can decide.
//!
//! The translation agrees with the evaluator on every value and on where there is none. The one
//! difference is that integers are unbounded here, so nothing overflows.

mod arithmetic;
mod digits;
mod folds;
mod members;
mod operators;
mod parameters;
mod term;
#[cfg(test)]
mod tests;
mod translate;
mod unproved;
mod values;

pub(crate) use arithmetic::Arithmetic;
pub(crate) use operators::is_limit;
pub(crate) use term::Term;
pub(crate) use translate::{Evaluation, Names};
pub(crate) use unproved::{Decided, Unproved};
pub(crate) use values::{KindValues, Values, at_point, upper_bound};
