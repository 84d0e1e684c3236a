//! What a search may spend. Steps are counted, so a search ends at the same heap on any machine.

use crate::error::Error;
use crate::settings::Settings;

/// About a millisecond.
const STEPS_PER_REPORT: u64 = 1 << 20;

/// Why a search ended before its last heap.
#[derive(Debug)]
pub(crate) enum Stop {
    Steps,
    Memory,
    /// A monoid would have more elements than can be numbered.
    Order,
    /// Play from some heap does not end.
    Endless(Error),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A step is about one look-up in a multiplication table.
pub(crate) struct Budget<'a> {
    pub(super) settings: &'a Settings,
    steps: u64,
    spent: u64,
    /// The memory that is taken for as long as the search works on one heap.
    pub(crate) held: usize,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(steps: u64, settings: &'a Settings) -> Self {
        Self { settings, steps, spent: 0, held: 0 }
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let before = self.spent;
        self.spent = self.spent.saturating_add(steps as u64).min(self.steps);
        if self.spent == self.steps {
            return Err(Stop::Steps);
        }
        if before / STEPS_PER_REPORT != self.spent / STEPS_PER_REPORT {
            self.settings.advance(self.spent)?;
        }
        Ok(())
    }

    /// Fails unless `bytes` more fit in memory.
    pub(crate) fn afford(&self, bytes: usize) -> Result<(), Stop> {
        let fits = self.held.saturating_add(bytes) as u64 <= self.settings.memory;
        if fits { Ok(()) } else { Err(Stop::Memory) }
    }
}
