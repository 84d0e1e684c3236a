//! Progress on standard error: a bar on a terminal, a line now and then in a log.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::signals::Signals;

/// A shorter stage shows nothing. The bar is then redrawn this often.
const BAR_INTERVAL: Duration = Duration::from_millis(400);

/// The wait between lines doubles from the first to the longest, so that a week's log stays short.
const FIRST_LINE_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_LINE_INTERVAL: Duration = Duration::from_secs(600);

/// How often the reporter looks whether the work has gone silent.
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Reporter {
    signals: Signals,
    state: Mutex<State>,
}

struct State {
    quiet: bool,
    stage: Option<Stage>,
    started: Instant,
    /// When anything was last shown, or else the start.
    shown: Instant,
    /// On a terminal, it stands in for the bar of a stage that reports nothing.
    spinner: Option<ProgressBar>,
}

struct Stage {
    unit: String,
    total: u64,
    /// When the last report was made, and the steps done by then.
    reported: (Instant, u64),
    interval: Duration,
    on_terminal: bool,
    bar: Option<ProgressBar>,
}

impl Reporter {
    /// A reporter that also speaks up for work that has no steps to count.
    pub fn start(quiet: bool, signals: Signals) -> Arc<Self> {
        let now = Instant::now();
        let state = State { quiet, stage: None, started: now, shown: now, spinner: None };
        let reporter = Arc::new(Self { signals, state: Mutex::new(state) });
        let watched = Arc::downgrade(&reporter);
        let watch = move || {
            while let Some(()) = watched.upgrade().map(|it| it.state().break_silence()) {
                std::thread::sleep(WATCH_INTERVAL);
            }
        };
        if !quiet {
            // The job can do without this thread.
            let _ = std::thread::Builder::new().spawn(watch);
        }
        reporter
    }

    /// Clears the bar, so that a message gets a line of its own.
    pub fn clear(&self) {
        let mut state = self.state();
        (state.stage, state.spinner) = (None, None);
    }

    /// Clears the bar and shows no more, so that nothing is drawn over a result.
    pub fn stop(&self) {
        self.state().quiet = true;
        self.clear();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl crate::Progress for Reporter {
    fn begin(&self, unit: &str, total: u64) {
        let mut state = self.state();
        let on_terminal = std::io::stderr().is_terminal();
        state.stage = (!state.quiet).then(|| Stage {
            unit: unit.to_owned(),
            total,
            reported: (Instant::now(), 0),
            interval: if on_terminal { BAR_INTERVAL } else { FIRST_LINE_INTERVAL },
            on_terminal,
            bar: None,
        });
    }

    fn advance(&self, done: u64) {
        let mut state = self.state();
        if state.stage.as_ref().is_some_and(|stage| stage.is_due(done)) {
            (state.spinner, state.shown) = (None, Instant::now());
            state.stage.iter_mut().for_each(|stage| stage.report(done));
        }
    }

    fn is_cancelled(&self) -> bool {
        self.signals.is_pending()
    }
}

impl State {
    /// Says that the work goes on, if no stage has said so for longer than a stage would wait.
    fn break_silence(&mut self) {
        let (elapsed, silence) = (self.started.elapsed(), self.shown.elapsed());
        if self.quiet || self.stage.as_ref().is_some_and(|stage| stage.bar.is_some()) {
            return;
        }
        let status = silent_status(elapsed);
        if std::io::stderr().is_terminal() {
            if silence >= 2 * WATCH_INTERVAL {
                let new = || ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
                self.spinner.get_or_insert_with(new).set_message(status);
            }
            return;
        }
        let wait =
            (elapsed - silence.min(elapsed) + FIRST_LINE_INTERVAL).min(LONGEST_LINE_INTERVAL);
        if silence >= wait + WATCH_INTERVAL {
            self.shown = Instant::now();
            let _ = writeln!(std::io::stderr(), "{status}");
        }
    }
}

impl Stage {
    fn is_due(&self, done: u64) -> bool {
        done > self.reported.1 && self.reported.0.elapsed() >= self.interval
    }

    fn report(&mut self, done: u64) {
        let (elapsed, steps) = (self.reported.0.elapsed(), done - self.reported.1);
        self.reported = (Instant::now(), done);
        // The recent rate, because later heaps often cost more than earlier ones.
        let status = status(done, self.total, &self.unit, steps as f64 / elapsed.as_secs_f64());
        if self.on_terminal {
            let bar = self.bar.get_or_insert_with(|| new_bar(self.total));
            bar.set_position(done);
            bar.set_message(status);
        } else {
            self.interval = (2 * self.interval).min(LONGEST_LINE_INTERVAL);
            let _ = writeln!(std::io::stderr(), "{status}");
        }
    }
}

fn new_bar(total: u64) -> ProgressBar {
    let template = if total == u64::MAX { "{msg}" } else { "{wide_bar} {msg}" };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The line for work that has no steps to count.
pub fn silent_status(elapsed: Duration) -> String {
    format!("still working after {}", HumanDuration(elapsed))
}

pub fn status(done: u64, total: u64, unit: &str, rate: f64) -> String {
    let seconds = (total.saturating_sub(done) as f64 / rate).min(u32::MAX.into());
    let left = HumanDuration(Duration::from_secs_f64(seconds));
    let rate = if rate < 10.0 { format!("{rate:.2}") } else { HumanCount(rate as u64).to_string() };
    if total == u64::MAX {
        return format!("{} {unit}, {rate}/s", HumanCount(done));
    }
    format!("{} of {} {unit}, {rate}/s, {left} left", HumanCount(done), HumanCount(total))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_status_has_a_rate_and_the_time_left() {
        let line = status(40_000, 100_000, "heaps", 2000.0);
        assert_eq!(line, "40,000 of 100,000 heaps, 2,000/s, 30 seconds left");
    }
}
