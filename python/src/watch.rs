//! Does work without the GIL, shows its progress, and stops it on Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use nimbers::cli::progress::{Stage, silent_status};
use nimbers::{Progress, Settings};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::LimitError;

/// How often the calling thread looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A shorter job shows no progress. A longer one is reported at least this far apart.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// How long Ctrl-C waits for a job that has no file to save. The job then ends by itself.
const GRACE: Duration = Duration::from_secs(1);

/// As much as the program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// What `memory`, `threads` and `quiet` asked for.
#[derive(Clone)]
pub struct Resources {
    pub settings: Settings,
    pub threads: Option<usize>,
    pub quiet: bool,
}

/// Where a job runs.
pub enum Manner {
    /// On the calling thread.
    Here,
    /// On threads of its own. After Ctrl-C, the caller leaves it to end, once it `may_leave`.
    Apart { may_leave: Arc<AtomicBool> },
}

/// Does `work` without the GIL. Ctrl-C and a panic become exceptions.
pub fn watched<T: Send + 'static>(
    py: Python<'_>,
    resources: &Resources,
    manner: Manner,
    work: impl FnOnce(Settings) -> T + Send + 'static,
) -> PyResult<T> {
    let watch = Arc::new(Watch::new(resources.quiet));
    let settings = resources.settings.clone().with_progress(watch.clone());
    let work = move || catch_unwind(AssertUnwindSafe(|| work(settings)));
    let ended = match manner {
        Manner::Here => Some(py.detach(work)),
        Manner::Apart { may_leave } => {
            // The global pool would have a fixed size, and no threads in a forked process.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(resources.threads.unwrap_or(0));
            let pool = pool.stack_size(STACK_BYTES).build().map_err(|error| {
                LimitError::new_err(format!("cannot start the threads: {error}; ask for fewer"))
            })?;
            let (sender, receiver) = mpsc::channel();
            pool.spawn(move || drop(sender.send(work())));
            let watch = &watch;
            py.detach(move || watch.wait_for(&receiver, &may_leave))
        }
    };
    watch.finish(py)?;
    ended.expect("only Ctrl-C leaves a job behind").map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        PyRuntimeError::new_err(format!("nimbers has a bug, and the job panicked: {text}"))
    })
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A job's progress. Only the calling thread shows it, so that it lands in the right cell of a
/// notebook.
struct Watch {
    caller: ThreadId,
    quiet: bool,
    started: Instant,
    is_cancelled: AtomicBool,
    state: Mutex<State>,
}

struct State {
    stage: Stage,
    polled: Instant,
    shown: Instant,
    /// The length of the line on the screen.
    width: usize,
    /// What Ctrl-C raised, and when.
    interrupt: Option<(PyErr, Instant)>,
}

impl Watch {
    fn new(quiet: bool) -> Self {
        let now = Instant::now();
        let state =
            State { stage: Stage::new("", 0), polled: now, shown: now, width: 0, interrupt: None };
        let (caller, state) = (thread::current().id(), Mutex::new(state));
        Self { caller, quiet, started: now, is_cancelled: false.into(), state }
    }

    /// The job's result, unless it is left behind after Ctrl-C.
    fn wait_for<T>(&self, receiver: &mpsc::Receiver<T>, may_leave: &AtomicBool) -> Option<T> {
        loop {
            if let Ok(result) = receiver.recv_timeout(POLL_INTERVAL) {
                return Some(result);
            }
            self.poll();
            let since = locked(&self.state).interrupt.as_ref().map(|it| it.1.elapsed());
            if may_leave.load(SeqCst) && since.is_some_and(|since| since > GRACE) {
                return None;
            }
        }
    }

    fn poll(&self) {
        let line = self.next_line();
        let polled = Python::attach(|py| {
            py.check_signals()?;
            line.map_or(Ok(()), |line| show(py, &line))
        });
        if let Err(error) = polled {
            locked(&self.state).interrupt.get_or_insert((error, Instant::now()));
            self.is_cancelled.store(true, SeqCst);
        }
    }

    /// The line to show in place of the last one, if it is time for one.
    fn next_line(&self) -> Option<String> {
        let (mut state, now, elapsed) =
            (locked(&self.state), Instant::now(), self.started.elapsed());
        state.polled = now;
        // The wait grows, because a log keeps every line.
        if self.quiet || now - state.shown < REPORT_INTERVAL.max(elapsed / 50) {
            return None;
        }
        let line = state.stage.status().unwrap_or_else(|| silent_status(elapsed));
        (state.shown, state.width) = (now, state.width.max(line.chars().count()));
        Some(format!("\r{line:0$}", state.width))
    }

    /// Clears the line, and raises what Ctrl-C raised.
    fn finish(&self, py: Python<'_>) -> PyResult<()> {
        let mut state = locked(&self.state);
        let (width, interrupt) = (state.width, state.interrupt.take());
        drop(state);
        if width > 0 {
            show(py, &format!("\r{:width$}\r", ""))?;
        }
        interrupt.map_or(Ok(()), |(error, _)| Err(error))
    }
}

fn show(py: Python<'_>, text: &str) -> PyResult<()> {
    let stream = py.import("sys")?.getattr("stderr")?;
    if !stream.is_none() {
        stream.call_method1("write", (text,))?;
        stream.call_method0("flush")?;
    }
    Ok(())
}

impl Progress for Watch {
    fn begin(&self, unit: &str, total: u64) {
        locked(&self.state).stage = Stage::new(unit, total);
    }

    fn advance(&self, done: u64) {
        locked(&self.state).stage.advance(done);
    }

    fn is_cancelled(&self) -> bool {
        let is_due = || locked(&self.state).polled.elapsed() >= POLL_INTERVAL;
        if thread::current().id() == self.caller && is_due() {
            self.poll();
        }
        self.is_cancelled.load(SeqCst)
    }
}
