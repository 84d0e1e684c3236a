//! Misère outcomes of heaps and of sums, and the canonical forms that give genera.

mod forms;
mod genus;
mod heaps;
pub(crate) mod reach;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use forms::Forms;
pub use genus::Genus;
pub(crate) use heaps::misere_heaps;
pub(crate) use sums::MisereSums;
