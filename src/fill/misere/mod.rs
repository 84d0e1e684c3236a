//! Misère outcomes where a table of single positions is not enough, or can be had faster.

mod heaps;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use heaps::misere_heaps;
pub(crate) use sums::MisereSums;
