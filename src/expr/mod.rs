//! The expression language of claims, filters, families and rule files.
//!
//! Text becomes an [`Expr`], which can be inspected, built and printed. With a [`Scope`] that
//! becomes a [`Program`], which evaluates one position, or through an [`Evaluator`] a batch.
//! All values are 64-bit integers, and whatever does not fit is a [`Fault`].

mod batch;
mod compile;
mod expand;
#[cfg(test)]
mod expand_tests;
mod fold;
mod lists;
mod numbers;
mod operators;
mod parse;
mod primes;
mod print;
mod program;
mod sets;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod unbounded;

pub(crate) use batch::{BATCH, Column, Evaluator};
pub(crate) use compile::Scope;
pub(crate) use expand::{Definition, Room, Vocabulary};
pub(crate) use fold::{Fold, FoldExpr, FoldNode};
pub(crate) use lists::{OneList, WHOLE_LIST, handle_of};
pub(crate) use operators::{Binary, Comparison, Unary, Undefined};
pub(crate) use parse::Parser;
pub(crate) use primes::limit_sieves;
pub(crate) use program::{Fault, Lookup, NoTables, Node, Program};
pub(crate) use sets::{Facts, NamedSet};
pub(crate) use source::{LARGEST_SOURCE, Source, Span};
pub(crate) use syntax::{Binding, Expr, Kind, Members};
pub(crate) use token::numbers_in;
