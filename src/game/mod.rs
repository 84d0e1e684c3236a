//! Which moves exist. A game knows nothing of the algorithms that fill its table.

pub(crate) mod code;
pub(crate) mod heap;
