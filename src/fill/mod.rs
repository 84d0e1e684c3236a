//! How tables are filled.

mod heap;

pub(crate) use heap::HeapFill;
