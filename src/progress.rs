//! How a long job reports and is stopped, so that the library never prints.

use std::sync::Arc;

/// Receives a long job's progress, possibly from several threads, and may stop it.
pub trait Progress: Send + Sync {
    /// A stage of at most `total` steps begins. `unit` names the steps, such as "heaps".
    /// A search, whose end nobody knows, gives `u64::MAX`.
    fn begin(&self, _unit: &str, _total: u64) {}

    /// `done` steps of the current stage are finished.
    fn advance(&self, _done: u64) {}

    /// Polled between steps. `true` ends the job with [`ErrorKind::Cancelled`](crate::error::ErrorKind).
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Reports nothing and never cancels.
pub(crate) struct Silent;

impl Progress for Silent {}

/// For the many small jobs inside a large one: reports nothing, but stops when the large one does.
pub(crate) struct Quiet(pub(crate) Arc<dyn Progress>);

impl Progress for Quiet {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
