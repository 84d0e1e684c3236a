//! Files: those that people bring, and the saved tables and checkpoints that outlive a run.

mod archive;
pub(crate) mod checkpoint;
mod contents;
pub(crate) mod lock;
pub(crate) mod sheet;
pub(crate) mod text;
