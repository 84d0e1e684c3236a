//! The file in which a long run keeps what it has found.
//!
//! `file` locks it, checks whose it is and decides when to save. The other modules say what each
//! sort of run keeps in it.

mod boards;
mod file;
mod heaps;
mod quotient;

pub(crate) use boards::SearchFile;
pub(crate) use file::CheckpointFile;
pub(crate) use heaps::Saved;
