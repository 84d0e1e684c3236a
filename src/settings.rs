//! The resources that a job may use.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::progress::{Progress, Silent};

/// Assumed where the system does not say how much memory there is.
const FALLBACK_MEMORY: u64 = 4 << 30;

/// The memory limit and progress receiver of a job. No setting changes a value.
///
/// Threads come from the current [rayon](https://docs.rs/rayon) pool.
#[derive(Clone)]
pub struct Settings {
    pub(crate) memory: u64,
    pub(crate) progress: Arc<dyn Progress>,
    pub(crate) vectors: fearless_simd::Level,
}

impl Default for Settings {
    /// Three quarters of the machine's memory, and no progress reports.
    fn default() -> Self {
        Self {
            memory: machine_memory().map_or(FALLBACK_MEMORY, |bytes| bytes / 4 * 3),
            progress: Arc::new(Silent),
            vectors: fearless_simd::Level::new(),
        }
    }
}

impl Settings {
    /// Limits a job's memory to `bytes`.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Sends progress to `progress`, which may also cancel the job.
    #[must_use]
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress, ..self }
    }

    /// Refuses a job that needs `bytes` for `what`, such as "a table of 10 heaps".
    pub(crate) fn require_memory(&self, bytes: u128, what: impl std::fmt::Display) -> Result<()> {
        if bytes <= u128::from(self.memory) {
            return Ok(());
        }
        Err(Error::limit(format_args!(
            "{what} needs at least {} of memory and the limit is {}; lower the bound or raise --memory",
            size_in_words(bytes),
            size_in_words(self.memory.into()),
        )))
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

/// A byte count for people, such as "1.5 GiB".
pub(crate) fn size_in_words(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1) {
        0 => format!("{bytes} bytes"),
        unit => format!("{:.1} {}", bytes as f64 / 1024f64.powi(unit as i32), UNITS[unit]),
    }
}

/// Physical memory on Linux, or the container's limit where that is lower.
fn machine_memory() -> Option<u64> {
    let info = std::fs::read_to_string("/proc/meminfo").ok()?;
    let total = info.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    let physical = total.split_whitespace().next()?.parse::<u64>().ok()? * 1024;
    let container = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    let container = container.and_then(|text| text.trim().parse::<u64>().ok());
    Some(container.map_or(physical, |limit| limit.min(physical)))
}
