//! SIGINT and SIGTERM end the program with 130 and 143: at once, unless there is tidying to do.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::failure::{Failure, Result};

#[derive(Clone)]
pub struct Signals {
    exits_at_once: Arc<AtomicBool>,
    /// The exit code of the signal that is waiting, or 0.
    pending: Arc<AtomicUsize>,
}

impl Signals {
    pub fn install() -> std::io::Result<Self> {
        let signals = Self { exits_at_once: Arc::new(true.into()), pending: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            let code = 128 + signal;
            flag::register_conditional_shutdown(signal, code, signals.exits_at_once.clone())?;
            flag::register_usize(signal, signals.pending.clone(), code as usize)?;
        }
        Ok(signals)
    }

    pub fn is_pending(&self) -> bool {
        self.pending.load(SeqCst) != 0
    }

    /// Runs `work` so that a signal cancels it through its `Settings`, and it can tidy up.
    pub fn deferred<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let before = self.exits_at_once.swap(false, SeqCst);
        let result = work();
        self.exits_at_once.store(before, SeqCst);
        match self.pending.load(SeqCst) {
            0 => result,
            code => Err(Failure::silent(code as u8)),
        }
    }
}
