//! What the kernels for heap games have in common.

use crate::error::Result;
use crate::settings::Settings;
use crate::table::Packed;

/// One way to extend a table of heaps.
///
/// A kernel can start from any correct prefix and rebuilds its state from it, so that a saved
/// table is all that resuming needs.
pub(super) trait Kernel: Send {
    /// Appends at least one final value to `table`, without passing `len` values. Returns within
    /// a few hundredths of a second where it can, so that the caller may report or stop.
    fn step(&mut self, table: &mut Packed, len: u64, settings: &Settings) -> Result<()>;
}
