//! Reading the files that people bring.

pub(crate) mod sheet;
pub(crate) mod text;
