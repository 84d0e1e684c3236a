//! The counted work and the memory that a decision may take.

use std::sync::Arc;

use super::memory::Reservation;
use crate::progress::Progress;

/// Steps between two looks at whether the job is cancelled: a few milliseconds.
const POLL: u64 = 1 << 16;

/// Why a formula was not decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    OutOfSteps,
    OutOfMemory,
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
