//! The system's allocator, with an orderly exit in place of an abort when it refuses.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

use nimbers::cli::LIMIT_OR_IO;

/// The memory limit rests on estimates, and `--memory` may promise more than `ulimit -v` allows.
pub struct Allocator;

// SAFETY: every call goes to `System` with its arguments unchanged, and gives what that returns.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and the block came from `System`.
        or_exit(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn or_exit(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() { out_of_memory(bytes) } else { block }
}

/// Allocates nothing, since standard error has no buffer.
#[cold]
fn out_of_memory(bytes: usize) -> ! {
    let _ = writeln!(
        std::io::stderr(),
        "error: the system refused {bytes} more bytes of memory; lower the bound or --threads, or \
         raise the limit (see `ulimit -v`)"
    );
    signal_hook::low_level::exit(LIMIT_OR_IO.into())
}
