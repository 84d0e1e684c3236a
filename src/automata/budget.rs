//! The counted work and the memory that a decision may take.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::progress::Progress;

/// Steps between two looks at whether the job is cancelled: a few milliseconds.
const POLL: u64 = 1 << 16;

/// Why a formula was not decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    OutOfSteps,
    OutOfMemory,
    /// A formula or an automaton is past a fixed limit, which more steps would not raise.
    TooComplex,
    /// What no change of coordinates lets automata compute, as the object of a sentence.
    Inexpressible(&'static str),
    /// A constant or a solution has more than 120 bits.
    TooLarge,
    Cancelled,
}

/// A step makes or visits one state or one branch of a transition, so steps bound the time, and
/// the count is the same on every machine.
pub(super) struct Budget {
    pub(super) spent: u64,
    pub(super) limit: u64,
    pub(super) progress: Arc<dyn Progress>,
    pub(super) memory: Reservation,
}

impl Budget {
    /// Reserves `bytes` for as long as the result lives.
    pub(super) fn reserve(&self, bytes: usize) -> Result<Reservation, Stop> {
        let mut reservation = self.memory.another();
        reservation.grow(bytes)?;
        Ok(reservation)
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let before = self.spent;
        self.spent += steps as u64;
        if self.spent > self.limit {
            return Err(Stop::OutOfSteps);
        }
        if before / POLL != self.spent / POLL && self.progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        Ok(())
    }
}

/// The bytes that a solver's automata and tables hold, and the most that they may.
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
