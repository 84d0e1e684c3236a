//! How tables are filled.

mod heap;
#[cfg(test)]
pub(crate) mod naive;

pub(crate) use heap::{HeapFill, work_per_heap};
