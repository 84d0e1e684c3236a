//! Runs a command without the GIL, shows its progress, and stops it on Ctrl-C.

use std::collections::HashMap;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use clap::Parser;
use nimbers::{Family, Progress, Settings};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;

use crate::cli::Cli;
use crate::cli::context::Context;
use crate::cli::failure::{Cause, Failure};
use crate::cli::host::{Finished, Host};
use crate::cli::progress::{Reporter, silent_status, status};
use crate::cli::signals::Signals;
use crate::games::Source;
use crate::output::Output;

pyo3::import_exception!(nimbers._errors, InputError);
pyo3::import_exception!(nimbers._errors, LimitError);

/// How often the calling thread looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A shorter job shows no progress. A longer one is reported at least this far apart.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// How long Ctrl-C waits for a job that has no file to save. The job then ends by itself.
const GRACE: Duration = Duration::from_secs(1);

/// As much as the program's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub fn exception(failure: impl Into<Failure>) -> PyErr {
    let Failure { cause, message, .. } = failure.into();
    let message = message.unwrap_or_else(|| "the job was stopped".to_owned());
    match cause {
        Cause::Input => InputError::new_err(message),
        Cause::Io => PyOSError::new_err(message),
        Cause::Limit => LimitError::new_err(message),
    }
}

/// Runs the command that `words` spell. A word that is a key of `games` stands for that game.
/// Gives the result, unless it went only to a file, and the warnings.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    words: Vec<OsString>,
    games: HashMap<String, Py<Source>>,
) -> PyResult<(Option<Output>, Vec<String>)> {
    let saves = |word: &OsString| {
        ["--checkpoint=", "--output="].iter().any(|it| word.to_string_lossy().starts_with(it))
    };
    let saves = words.iter().any(saves);
    let Cli { command, common } = Cli::try_parse_from(words).map_err(|error| {
        let message = error.to_string();
        let cause = message.split("\n\n").next().unwrap_or_default();
        InputError::new_err(cause.trim_start_matches("error: ").trim_end().to_owned())
    })?;
    let caller = Arc::new(Caller { games, finished: Mutex::default(), warnings: Mutex::default() });
    let settings = common.memory.into_iter().fold(Settings::default(), Settings::with_memory);
    let threads = Threads { count: common.threads, quiet: common.quiet };
    // A Python function may rely on its thread, as Sage's do, and Ctrl-C reaches no other.
    let stays = caller.games.values().any(|game| game.get().calls_python());
    let (host, signals) = (caller.clone(), Signals::default());
    let work = move |settings| {
        let reporter = Reporter::start(true, signals.clone());
        command.run(&Context {
            settings,
            output: common.output,
            signals,
            reporter,
            host: Some(host),
            typed: Vec::new(),
            inputs: Default::default(),
        })
    };
    let manner = if stays { Manner::Here } else { Manner::Apart { waits: saves } };
    let ended = watched(py, &settings, threads, manner, work);
    let raised: Vec<_> = caller.games.values().filter_map(|it| it.get().take_exception()).collect();
    if let Some(error) = raised.into_iter().next() {
        return Err(error);
    }
    let finished = locked(&caller.finished).take();
    // A false claim is a result, though the program ends with a code that says so.
    if let Err(failure) = ended?
        && (failure.message.is_some() || finished.is_none())
    {
        return Err(exception(failure));
    }
    let output = finished.map(|finished| Output::new(finished, settings, threads));
    Ok((output, std::mem::take(&mut locked(&caller.warnings))))
}

/// What `threads` and `quiet` asked for.
#[derive(Clone, Copy)]
pub struct Threads {
    count: Option<usize>,
    quiet: bool,
}

/// Where a job runs.
pub enum Manner {
    /// On the calling thread.
    Here,
    /// On threads of its own. After Ctrl-C, the caller `waits` for it or leaves it to end.
    Apart { waits: bool },
}

/// Does `work` without the GIL. Ctrl-C and a panic become exceptions.
pub fn watched<T: Send + 'static>(
    py: Python<'_>,
    settings: &Settings,
    threads: Threads,
    manner: Manner,
    work: impl FnOnce(Settings) -> T + Send + 'static,
) -> PyResult<T> {
    let watch = Arc::new(Watch::new(threads.quiet));
    let settings = settings.clone().with_progress(watch.clone());
    let work = move || catch_unwind(AssertUnwindSafe(|| work(settings)));
    let ended = match manner {
        Manner::Here => Some(py.detach(work)),
        Manner::Apart { waits } => {
            // The global pool would have a fixed size, and no threads in a forked process.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.count.unwrap_or(0));
            let pool = pool.stack_size(STACK_BYTES).build().map_err(|error| {
                LimitError::new_err(format!("cannot start the threads: {error}; ask for fewer"))
            })?;
            let (sender, receiver) = mpsc::channel();
            pool.spawn(move || drop(sender.send(work())));
            let watch = &watch;
            py.detach(move || watch.wait_for(&receiver, waits))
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

struct Caller {
    games: HashMap<String, Py<Source>>,
    finished: Mutex<Option<Finished>>,
    warnings: Mutex<Vec<String>>,
}

impl Host for Caller {
    fn family(&self, notation: &str, ranges: &[String]) -> Option<nimbers::Result<Family>> {
        Some(self.games.get(notation)?.get().family(ranges))
    }

    fn warn(&self, warning: String) {
        locked(&self.warnings).push(warning);
    }

    fn keep(&self, finished: Finished) {
        *locked(&self.finished) = Some(finished);
    }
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
    unit: String,
    total: u64,
    done: u64,
    polled: Instant,
    /// When progress was last shown or the stage began, and the steps done by then.
    mark: (Instant, u64),
    shown: Instant,
    /// The length of the line on the screen.
    width: usize,
    /// What Ctrl-C raised, and when.
    interrupt: Option<(PyErr, Instant)>,
}

impl Watch {
    fn new(quiet: bool) -> Self {
        let now = Instant::now();
        let (unit, total, done, width, interrupt) = Default::default();
        let state =
            State { unit, total, done, polled: now, mark: (now, 0), shown: now, width, interrupt };
        let (caller, state) = (thread::current().id(), Mutex::new(state));
        Self { caller, quiet, started: now, is_cancelled: false.into(), state }
    }

    /// The job's result, unless it is left behind after Ctrl-C.
    fn wait_for<T>(&self, receiver: &mpsc::Receiver<T>, waits: bool) -> Option<T> {
        loop {
            if let Ok(result) = receiver.recv_timeout(POLL_INTERVAL) {
                return Some(result);
            }
            self.poll();
            let since = locked(&self.state).interrupt.as_ref().map(|it| it.1.elapsed());
            if !waits && since.is_some_and(|since| since > GRACE) {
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
            self.is_cancelled.store(true, Relaxed);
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
        let line = match state.done.saturating_sub(state.mark.1) {
            0 => silent_status(elapsed),
            steps => {
                let rate = steps as f64 / (now - state.mark.0).as_secs_f64();
                state.mark = (now, state.done);
                status(state.done, state.total, &state.unit, rate)
            }
        };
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
        let mut state = locked(&self.state);
        (state.unit, state.total, state.done) = (unit.to_owned(), total, 0);
        state.mark = (Instant::now(), 0);
    }

    fn advance(&self, done: u64) {
        locked(&self.state).done = done;
    }

    fn is_cancelled(&self) -> bool {
        let is_due = || locked(&self.state).polled.elapsed() >= POLL_INTERVAL;
        if thread::current().id() == self.caller && is_due() {
            self.poll();
        }
        self.is_cancelled.load(Relaxed)
    }
}
