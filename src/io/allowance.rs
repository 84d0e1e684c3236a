//! The memory that reading one file may take.

use crate::error::{Error, Result};
use crate::settings::{Settings, size_in_words};

/// Counts the bytes that a reader holds against the memory limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    limit: u64,
    spent: u64,
}

impl Allowance {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { limit: settings.memory, spent: 0 }
    }

    pub(crate) fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    /// Fails if `bytes` more would pass the limit, and does not count them: they are held briefly.
    pub(crate) fn require(mut self, bytes: u64) -> Result<()> {
        self.spend(bytes)
    }

    /// Fails if `bytes` more would pass the limit. Call it before allocating them.
    pub(crate) fn spend(&mut self, bytes: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent <= self.limit {
            return Ok(());
        }
        let limit = size_in_words(self.limit.into());
        let need = match size_in_words(self.spent.into()) {
            need if need == limit => format!("more than {need}"),
            need => format!("at least {need}"),
        };
        Err(Error::limit(format_args!(
            "reading the file needs {need} of memory and the limit is {limit}; raise --memory"
        )))
    }
}
