//! The resources that a job may use.

pub(crate) mod facts;
mod machine;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};
use crate::progress::{Progress, Quiet, Silent};
use facts::FactStore;

/// The default budget of a proof: two or three seconds if it is all spent.
pub(crate) const PROOF_STEPS: u64 = 30_000_000;

/// The memory limit, the budget of proofs and the progress receiver of a job. No setting changes a
/// value.
///
/// Threads come from the current [rayon](https://docs.rs/rayon) pool.
#[derive(Clone)]
pub struct Settings {
    pub(crate) memory: u64,
    pub(crate) proof_steps: u64,
    pub(crate) progress: Arc<dyn Progress>,
    pub(crate) vectors: fearless_simd::Level,
    /// The checkpoint of the searches on boards.
    pub(crate) facts: Option<Arc<dyn FactStore>>,
    /// What is left of the budget of [`Self::within_steps`].
    pub(crate) steps_left: Option<Arc<AtomicU64>>,
}

impl Default for Settings {
    /// Three quarters of the memory that the system allows this process, and no progress reports.
    fn default() -> Self {
        Self {
            memory: machine::memory() / 4 * 3,
            proof_steps: PROOF_STEPS,
            progress: Arc::new(Silent),
            vectors: fearless_simd::Level::new(),
            facts: None,
            steps_left: None,
        }
    }
}

impl Settings {
    /// Limits a job's memory to `bytes`.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Lets a proof by induction take so many `steps`, in the place of 3·10⁷. The quicker attempts
    /// that go before it keep their shares of that.
    #[must_use]
    pub fn with_proof_budget(self, steps: u64) -> Self {
        Self { proof_steps: steps, ..self }
    }

    /// The most bytes that a job may use.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// Sends progress to `progress`, which may also cancel the job.
    #[must_use]
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress, ..self }
    }

    /// The settings for each of so many `jobs` that run side by side. They share the memory and report
    /// no progress, but stop when this job does.
    pub(crate) fn shared_by(&self, jobs: usize) -> Self {
        let progress = Arc::new(Quiet(self.progress.clone()));
        Self { memory: self.memory / jobs as u64, progress, ..self.clone() }
    }

    /// Refuses a job that needs `bytes` for `what`, such as "a table of 10 heaps".
    pub(crate) fn require_memory(&self, bytes: u128, what: impl std::fmt::Display) -> Result<()> {
        if bytes <= u128::from(self.memory) {
            return Ok(());
        }
        Err(beyond_memory(bytes, self.memory, what))
    }

    /// The result of `work`, or `None` if its searches spend so many `steps`. A step is about one
    /// option that is looked up. The threads share the steps, so their number makes no difference.
    pub(crate) fn within_steps<T>(
        &self,
        steps: u64,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let left = Arc::new(AtomicU64::new(steps));
        match work(&Self { steps_left: Some(left.clone()), ..self.clone() }) {
            Err(error) if error.kind() == ErrorKind::Limit && left.load(Relaxed) == 0 => Ok(None),
            result => result.map(Some),
        }
    }

    /// Whether this is a job of [`Self::within_steps`].
    pub(crate) fn counts_steps(&self) -> bool {
        self.steps_left.is_some()
    }

    /// Counts `steps`, and fails if none are left or the job has been asked to stop.
    pub(crate) fn spend(&self, steps: u64) -> Result<()> {
        let less = |left: u64| Some(left.saturating_sub(steps));
        let before = self.steps_left.as_ref().map(|left| left.fetch_update(Relaxed, Relaxed, less));
        if matches!(before, Some(Ok(left)) if left <= steps) {
            return Err(Error::limit("the search is over its budget"));
        }
        self.check_cancelled()
    }

    /// Fails if the job has been asked to stop.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.progress.is_cancelled() {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        Ok(())
    }

    /// Reports `done` steps, and fails if the job has been asked to stop.
    pub(crate) fn advance(&self, done: u64) -> Result<()> {
        self.progress.advance(done);
        self.check_cancelled()
    }
}

/// The error for `what`, which needs more `bytes` than the `limit`.
pub(crate) fn beyond_memory(bytes: u128, limit: u64, what: impl std::fmt::Display) -> Error {
    Error::limit(format_args!(
        "{what} needs at least {} of memory and the limit is {}; lower the bound or raise --memory",
        size_in_words(bytes),
        size_in_words(limit.into()),
    ))
}

/// A byte count for people, such as "1.5 GiB".
pub(crate) fn size_in_words(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1) {
        0 => format!("{bytes} bytes"),
        unit => format!("{:.1} {}", bytes as f64 / 1024f64.powi(unit as i32), UNITS[unit]),
    }
}
