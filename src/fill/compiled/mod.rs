//! Compiles the moves of a rule file to machine code, with Cranelift.
//!
//! Reading an expression costs the interpreter some tens of nanoseconds for each option, where a
//! loop written by hand takes one. So for a table that is not small we write that loop at run time:
//!
//! ```text
//! for each position of a row:
//!     for each value of each move's loops, where its conditions hold:
//!         work out the option, look up the values of its parts, and note their xor
//!     store the mex
//! ```
//!
//! The code handles only the usual case. At a fault, or at an option whose value is not at hand, it
//! returns, and the interpreter takes that position. So all errors and all searches are the
//! interpreter's, and where no code can be made, it does everything.

mod code;
mod expressions;
mod frame;
mod gather;
mod lengths;
mod listing;
mod moves;
mod probe;
mod row;
mod seen;
mod slots;
#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests;

pub(super) use frame::Exit;
pub(super) use gather::{Aside, GatherCode};
pub(super) use listing::ListingCode;
pub(super) use probe::{Earlier, ProbeCode};
pub(super) use row::{Known, RowCode, fills_in_order};
pub(super) use seen::Seen;
pub(super) use slots::Slots;

/// What a slot of 32 bits holds before it has a value.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// In about this many steps, the interpreter spends the millisecond that compiling takes. A
/// position counts as [`POSITION_STEPS`] besides its loops.
pub(super) const WORTH_COMPILING: u64 = 1 << 16;
pub(super) const POSITION_STEPS: u64 = 8;
