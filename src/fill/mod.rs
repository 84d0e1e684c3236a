//! How tables are filled.

mod heap;
pub(crate) mod layered;
mod misere;
#[cfg(test)]
pub(crate) mod naive;
pub(crate) mod powers;
mod retrograde;
mod search;
pub(crate) mod turning;
pub(crate) mod unordered;

pub(crate) use heap::{HeapFill, Keeper, Trail, Window, WindowParts, work_per_heap};
pub(crate) use misere::{MisereSums, misere_heaps};
pub(crate) use retrograde::Retrograde;
pub(crate) use search::Search;
