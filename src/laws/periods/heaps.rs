//! The period of a heap game in normal play, from its whole table or in constant memory.

use super::{PeriodReport, PeriodSearch, PeriodStatus};
use crate::error::{Error, Result};
use crate::laws::budget::Effort;
use crate::nimber::{Convention, Nimber};
use crate::pattern::ObservedPeriod;
use crate::pattern::stats::Tally;
use crate::proof::{PeriodProver, Reach, Target, has_period_theorem};
use crate::settings::Settings;
use crate::table::Packed;
use crate::tabulate::run::{Run, Stage, Windowed};
use crate::tabulate::stats::rare_values;

pub(crate) fn period(run: Run, search: &PeriodSearch, settings: &Settings) -> Result<PeriodReport> {
    let rules = run.rules;
    let reach = search.max.or(run.saved_values().map(|values| values.len() - 1)).map_or(
        search.effort.budget().heaps,
        |max| Reach { len: max.saturating_add(1), work: None },
    );
    let outcomes = search.target == Target::Outcomes;
    // In a sweep, a window would make `computed` depend on the memory, and so on the number of threads.
    let is_alone = search.effort >= Effort::Full;
    let may_window = run.may_window() && search.max.is_some() && !outcomes && is_alone;
    if !has_period_theorem(rules, Convention::Normal) && !may_window {
        // Nothing can end this search early.
        let table = format_args!("a table of {} heaps", reach.len);
        settings
            .require_memory(Packed::bytes_needed(reach.work.map_or(reach.len, |_| 0), 1), table)?;
    }
    let fill = match run.resume(reach.len, settings)? {
        Stage::Whole(fill) => fill,
        Stage::Windowed(_) if outcomes => {
            return Err(Error::input(
                "--outcomes needs the whole table, and this checkpoint holds a window on it; name another file",
            ));
        }
        Stage::Windowed(windowed) => return windowed_period(windowed, reach.len, settings),
    };
    let (mut prover, mut windowed) = (PeriodProver::continuing(fill, search.target), None);
    let is_proved = prover.search(reach, settings, |values| {
        windowed = may_window.then(|| run.window_after(values, reach.len, settings)).flatten();
        windowed.is_some()
    })?;
    if let Some(windowed) = windowed {
        drop(prover);
        return windowed_period(windowed, reach.len, settings);
    }
    let rare = (search.counts_rare && !is_proved).then(|| {
        let mut tally = Tally::default();
        tally.catch_up(prover.values(), prover.values().len());
        rare_values(rules, &tally, 0)
    });
    Ok(PeriodReport { rare: rare.flatten(), ..PeriodReport::of_search(prover, search.target)? })
}

/// Goes on to `end` heaps in constant memory.
fn windowed_period(mut windowed: Windowed, end: u64, settings: &Settings) -> Result<PeriodReport> {
    let (proved, repeat) = windowed.find_period(end, settings)?;
    let (replayer, len) = (&windowed.window.replayer, windowed.window.len());
    let status = match (proved, repeat) {
        (Some(proved), _) => PeriodStatus::Proved(proved),
        (None, Some(repeat)) => {
            ObservedPeriod::if_convincing(repeat.periodicity(replayer, settings)?, len)
                .map_or(PeriodStatus::None, PeriodStatus::Observed)
        }
        (None, None) => PeriodStatus::None,
    };
    let report = PeriodReport::new(status, Nimber(windowed.tally.max()), len - 1);
    Ok(report.with_exceptions(&replayer.prefix))
}
