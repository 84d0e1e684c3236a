//! How tables are filled: a folder for each regime.

pub(crate) mod boards;
mod by_weight;
pub(crate) mod chomp;
mod compiled;
pub(crate) mod couples;
pub(crate) mod depth_first;
mod endless;
mod exhaustive;
mod heap;
mod in_order;
pub(crate) mod layered;
mod line_sets;
pub(crate) mod lists;
mod misere;
#[cfg(test)]
pub(crate) mod naive;
mod prefetch;
pub(crate) mod quotient;
mod ranges;
pub(crate) mod retrograde;
mod search;
mod sieve;
pub(crate) mod symmetric;
pub(crate) mod unordered;
mod valuation;
mod work;

pub(crate) use exhaustive::{each_position, lengths, misere_span, part, table};
pub(crate) use heap::{
    HeapFill, Replayer, TableSaver, Window, WindowParts, sequence_outcomes, subtraction_outcomes,
    value_set, work_per_heap,
};
pub use misere::Genus;
pub(crate) use misere::{Forms, MisereSums, misere_heaps, reach};
pub(crate) use search::{PositionSearch, WinnerSearch};
pub(crate) use sieve::{Sieve, Sieved};
pub(crate) use unordered::table_steps;
pub(crate) use valuation::Wanted;
