//! Progress on standard error: a bar on a terminal, a line now and then in a log.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::signals::Signals;

/// How often the bar is drawn. A shorter stage shows nothing.
const TICK: Duration = Duration::from_millis(400);

/// After so long without a step, a terminal says only that the work goes on.
const SILENCE: Duration = Duration::from_secs(2);

/// The wait between lines doubles from the first to the longest, so that a week's log stays short.
const FIRST_LINE_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_LINE_INTERVAL: Duration = Duration::from_secs(600);

/// The steps of one stage of a job, and when they were done.
pub struct Stage {
    unit: String,
    total: u64,
    started: Instant,
    /// Seconds from the start, with the steps done by then. The last is the latest, and the times
    /// of the others grow by at least a twentieth each, so there are few.
    history: Vec<(f64, f64)>,
    is_reported: bool,
}

impl Stage {
    pub fn new(unit: &str, total: u64) -> Self {
        let (unit, history) = (unit.to_owned(), vec![(0.0, 0.0); 2]);
        Self { unit, total, started: Instant::now(), history, is_reported: true }
    }

    pub fn advance(&mut self, done: u64) {
        self.record(self.started.elapsed().as_secs_f64(), done as f64);
    }

    fn record(&mut self, seconds: f64, done: f64) {
        // Threads may report out of order.
        let [.., earlier, latest] = self.history[..] else { return };
        if done > latest.1 {
            self.history.pop_if(|_| latest.0 < 1.05 * earlier.0);
            self.history.push((seconds, done));
            self.is_reported = false;
        }
    }

    /// The steps, their rate and the time left, unless no step was made since the last call.
    pub fn status(&mut self) -> Option<String> {
        if std::mem::replace(&mut self.is_reported, true) {
            return None;
        }
        let (rate, left) = self.forecast();
        let rate = if rate < 10.0 {
            format!("{rate:.2}")
        } else {
            HumanCount(rate.round() as u64).to_string()
        };
        let (done, unit) = (HumanCount(self.history.last()?.1 as u64), &self.unit);
        let left = HumanDuration(Duration::from_secs(left.min(u32::MAX.into()) as u64));
        Some(match self.total {
            u64::MAX => format!("{done} {unit}, {rate}/s"),
            total => format!("{done} of {} {unit}, {rate}/s, {left} left", HumanCount(total)),
        })
    }

    /// The recent steps per second, and the seconds left.
    ///
    /// Later steps often cost more: a heap of n tokens may have n options. So the cost of step n is
    /// taken to be a power of n, which is fitted to the last half of the time and the quarter before.
    fn forecast(&self) -> (f64, f64) {
        let now = self.history[self.history.len() - 1];
        let at = |share| self.history.iter().rfind(|it| it.0 <= share * now.0).unwrap_or(&now);
        // The middle step between two moments, and the seconds that each step took.
        let stretch = |from: &(f64, f64), to: &(f64, f64)| {
            (from.1.midpoint(to.1), (to.0 - from.0) / (to.1 - from.1))
        };
        let ((earlier, earlier_cost), (step, cost)) =
            (stretch(at(0.25), at(0.5)), stretch(at(0.5), &now));
        // Noise must not pass for growth. So the power is a multiple of a half, and it is 0 until a
        // resumed run has come some way.
        let fitted = (2.0 * (cost / earlier_cost).log(step / earlier)).round() / 2.0;
        let power = if step > 1.1 * earlier && fitted > 0.0 { fitted.min(3.0) } else { 0.0 };
        let time_to = |end: f64| cost * step * (end / step).powf(power + 1.0) / (power + 1.0);
        (1.0 / cost, (time_to(self.total as f64) - time_to(now.1)).round())
    }
}

/// The line for work that has no steps to count.
pub fn silent_status(elapsed: Duration) -> String {
    format!("still working after {}", HumanDuration(elapsed))
}

pub(super) struct Reporter {
    signals: Signals,
    state: Mutex<State>,
}

struct State {
    quiet: bool,
    stage: Stage,
    started: Instant,
    /// When a status was last shown, or else the start.
    shown: Instant,
    bar: Option<ProgressBar>,
}

impl Reporter {
    /// A thread of its own does the showing, so that work without steps is reported too.
    pub fn start(quiet: bool, signals: Signals) -> Arc<Self> {
        let (now, stage) = (Instant::now(), Stage::new("", 0));
        let state = State { quiet, stage, started: now, shown: now, bar: None };
        let reporter = Arc::new(Self { signals, state: Mutex::new(state) });
        let watched = Arc::downgrade(&reporter);
        let watch = move || {
            while let Some(()) = watched.upgrade().map(|it| it.state().show()) {
                std::thread::sleep(TICK);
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
        self.state().bar = None;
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
        (state.stage, state.bar) = (Stage::new(unit, total), None);
    }

    fn advance(&self, done: u64) {
        self.state().stage.advance(done);
    }

    fn is_cancelled(&self) -> bool {
        self.signals.is_pending()
    }
}

impl State {
    fn show(&mut self) {
        let (is_terminal, silence) = (std::io::stderr().is_terminal(), self.shown.elapsed());
        let interval = (self.shown - self.started + FIRST_LINE_INTERVAL).min(LONGEST_LINE_INTERVAL);
        if self.quiet || !is_terminal && silence < interval {
            return;
        }
        let status = (self.stage.started.elapsed() >= TICK).then(|| self.stage.status()).flatten();
        let has_bar = status.is_some() && self.stage.total != u64::MAX;
        if status.is_none() && silence < SILENCE {
            return;
        }
        let line = status.unwrap_or_else(|| silent_status(self.started.elapsed()));
        self.shown = Instant::now();
        if !is_terminal {
            let _ = writeln!(std::io::stderr(), "{line}");
            return;
        }
        let new = || ProgressBar::new(self.stage.total).with_finish(ProgressFinish::AndClear);
        let bar = self.bar.get_or_insert_with(new);
        let template = if has_bar { "{wide_bar} {msg}" } else { "{msg}" };
        bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        bar.set_position(self.stage.history.last().map_or(0, |it| it.1 as u64));
        bar.set_message(line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A stage of 100,000 heaps, of which those in `done` were finished at the given `seconds`.
    fn stage(done: std::ops::RangeInclusive<u32>, seconds: impl Fn(f64) -> f64) -> Stage {
        let mut stage = Stage::new("heaps", 100_000);
        done.map(f64::from).for_each(|heap| stage.record(seconds(heap), heap));
        stage
    }

    #[test]
    fn the_status_has_a_rate_and_the_time_left() {
        let line = stage(1..=40_000, |heap| heap / 2000.0).status().unwrap();
        assert_eq!(line, "40,000 of 100,000 heaps, 2,000/s, 30 seconds left");
    }

    #[test]
    fn the_time_left_follows_the_growth_of_the_cost() {
        for (power, resumed) in [(1, 0), (2, 0), (3, 0), (1, 5000), (2, 5000)] {
            let seconds =
                |heap: f64| (heap / 1e3).powi(power) - (f64::from(resumed) / 1e3).powi(power);
            let (_, left) = stage(resumed + 1..=10_000, seconds).forecast();
            let share = left / (seconds(1e5) - seconds(1e4));
            assert!((0.95..1.05).contains(&share), "{share} for power {power} from {resumed}");
        }
    }
}
