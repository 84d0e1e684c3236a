//! The bytes that a solver's automata and tables hold, counted against its limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::budget::Stop;

#[derive(Debug)]
struct Account {
    limit: u64,
    held: AtomicU64,
}

/// A share of the memory, which is given back when this is dropped.
#[derive(Debug)]
pub(super) struct Reservation {
    account: Arc<Account>,
    bytes: u64,
}

impl Reservation {
    /// No bytes yet, out of a `limit` that all reservations made from this one share.
    pub(super) fn within(limit: u64) -> Self {
        Self { account: Arc::new(Account { limit, held: AtomicU64::new(0) }), bytes: 0 }
    }

    /// No bytes yet, out of the same limit.
    pub(super) fn another(&self) -> Self {
        Self { account: self.account.clone(), bytes: 0 }
    }

    /// Fails if `bytes` more would pass the limit. Call it before allocating them.
    pub(super) fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes += bytes as u64;
        let held = self.account.held.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        if held > self.account.limit { Err(Stop::OutOfMemory) } else { Ok(()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.account.held.fetch_sub(self.bytes, Relaxed);
    }
}
