//! Files: those that people bring, and the saved tables and checkpoints that outlive a run.

mod archive;
pub(crate) mod checkpoint;
mod contents;
pub(crate) mod sequence;
pub(crate) mod sweep_file;
pub(crate) mod table_file;
