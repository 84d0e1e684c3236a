//! How tables are filled.

mod heap;
pub(crate) mod naive;

pub(crate) use heap::{HeapFill, work_per_heap};
