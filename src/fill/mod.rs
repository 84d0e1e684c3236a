//! How tables are filled.

mod heap;
#[cfg(test)]
pub(crate) mod naive;
mod search;

pub(crate) use heap::{HeapFill, work_per_heap};
pub(crate) use search::Search;
