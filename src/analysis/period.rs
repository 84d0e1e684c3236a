//! The search for a game's period.

use super::run::{Run, Stage, Turn, Windowed};
use super::search::{Reach, grow_until};
use super::sequences::{self, SequenceReport};
use crate::error::{Error, Result};
use crate::game::{Form, Game};
use crate::pattern::proof::Theorem;
use crate::pattern::proof::window::Repeat;
use crate::pattern::stats::Tally;
use crate::pattern::{ObservedPeriod, Periodicity, ProvedPeriod, RareValues};
use crate::settings::Settings;
use crate::table::Packed;

/// The most exceptions that are worth listing.
const LISTED_EXCEPTIONS: usize = 50;

/// What [`period`] looks for, and how far.
///
/// By default it looks at the nimbers, as far as a few seconds of work reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PeriodSearch {
    pub(super) max: Option<u64>,
    pub(super) outcomes: bool,
    in_memory: bool,
    counts_rare: bool,
}

impl PeriodSearch {
    /// Gives up after heap `max`. A sparse game whose table would not fit in memory goes on in
    /// constant memory.
    #[must_use]
    pub fn with_max(self, max: u64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Holds the whole table, and fails where that does not fit.
    pub(super) fn in_memory(self) -> Self {
        Self { in_memory: true, ..self }
    }

    /// Fills in [`PeriodReport::rare`].
    pub(super) fn counting_rare(self, counts_rare: bool) -> Self {
        Self { counts_rare, ..self }
    }

    /// Looks only at who wins: a value is 0 where the player to move loses, and 1 elsewhere.
    #[must_use]
    pub fn with_outcomes(self, outcomes: bool) -> Self {
        Self { outcomes, ..self }
    }
}

/// How sure a period is.
#[derive(Clone, Debug)]
pub enum PeriodStatus {
    /// It holds for every heap.
    Proved(ProvedPeriod),
    /// It holds as far as the table was computed.
    Observed(ObservedPeriod),
    /// The table shows none.
    None,
}

impl PeriodStatus {
    /// `proved`, `observed` or `none`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved(_) => "proved",
            Self::Observed(_) => "observed",
            Self::None => "none",
        }
    }
}

/// What [`period`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeriodReport {
    /// The period, if any, and how sure it is.
    pub status: PeriodStatus,
    /// The index at which the sequence begins.
    pub first: u64,
    /// What to add to every index in this report, the preperiod too. It is 0 unless the sequence
    /// comes from a file and begins below 0.
    pub origin: i64,
    /// The largest value computed.
    pub max: crate::Nimber,
    /// The largest heap computed.
    pub computed: u64,
    /// The heaps whose values depart from the period continued backwards, each with its
    /// value. `None` if there is no period, there are more than 50, or they are no longer held.
    pub exceptions: Option<Vec<(u64, crate::Nimber)>>,
    /// For a table with two coordinates, which has no one period: its rows or kinds, and then
    /// its columns if it is a rectangle.
    pub sequences: Vec<SequenceReport>,
    /// Of a whole table without a proved period, if they were asked for.
    pub(super) rare: Option<RareValues>,
}

impl PeriodReport {
    /// The preperiod, period and saltus, whether proved or observed.
    pub fn periodicity(&self) -> Option<Periodicity> {
        match &self.status {
            PeriodStatus::Proved(proved) => Some(proved.periodicity()),
            PeriodStatus::Observed(observed) => Some(observed.periodicity()),
            PeriodStatus::None => None,
        }
    }

    pub(super) fn proved(proved: ProvedPeriod, computed: u64) -> Self {
        let exceptions = proved.periodicity().exceptions(proved.values(), LISTED_EXCEPTIONS);
        Self {
            max: largest(proved.values()),
            status: PeriodStatus::Proved(proved),
            first: 0,
            origin: 0,
            computed,
            exceptions,
            sequences: Vec::new(),
            rare: None,
        }
    }

    pub(super) fn unproved(values: &Packed, with_saltus: bool) -> Self {
        let observed = ObservedPeriod::find(values, with_saltus);
        Self {
            status: observed.map_or(PeriodStatus::None, PeriodStatus::Observed),
            first: 0,
            origin: 0,
            max: largest(values),
            computed: values.len() - 1,
            exceptions: observed
                .and_then(|it| it.periodicity().exceptions(values, LISTED_EXCEPTIONS)),
            sequences: Vec::new(),
            rare: None,
        }
    }

    /// An unproved report, for a sequence whose first value has the index `first`.
    pub(super) fn starting_at(mut self, first: i64) -> Self {
        let (origin, first) = (first.min(0), first.max(0) as u64);
        if let PeriodStatus::Observed(observed) = &mut self.status {
            *observed = observed.starting_at(first);
        }
        self.exceptions.iter_mut().flatten().for_each(|(index, _)| *index += first);
        Self { first, origin, computed: self.computed + first, ..self }
    }
}

/// Grows a heap game's table until its period is proved or the search's bound is reached.
///
/// Any other game with one or two coordinates is tabulated up to the bound, and its periods are
/// only observed unless a theorem covers it. Under misère play the period is that of the outcomes.
///
/// ```
/// use nimbers::{Nimber, PeriodSearch, PeriodStatus, Settings};
///
/// let report = nimbers::period(&"kayles".parse()?, &PeriodSearch::default(), &Settings::default())?;
/// let PeriodStatus::Proved(proved) = report.status else { panic!("Kayles is periodic") };
/// assert_eq!(proved.periodicity().period, 12);
/// assert_eq!(proved.nimber(10u64.pow(18)), Some(Nimber(1)));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn period(game: &Game, search: &PeriodSearch, settings: &Settings) -> Result<PeriodReport> {
    if let (Form::Turning(rules), false) = (game.rules.form(), game.is_misere()) {
        return super::turning_and_powers::turning_period(rules, search, settings);
    }
    match game.rules.heap_rules() {
        Some(_) if !game.is_misere() => heap_period(Run::of(game)?, search, settings),
        Some(rules) if !game.rules.splits() => {
            sequences::of_misere_heaps(rules, search.max, settings)
        }
        _ => sequences::of_table(game, search.max, search.outcomes, settings),
    }
}

pub(super) fn heap_period(
    run: Run,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    let rules = run.rules;
    let reach = search
        .max
        .or(run.saved_values().map(|values| values.len() - 1))
        .map_or(Reach::QUICK, |max| Reach { len: max.saturating_add(1), work: None });
    let theorem = Theorem::covering(rules);
    let may_window =
        run.may_window() && search.max.is_some() && !search.outcomes && !search.in_memory;
    if theorem.is_none() && !may_window {
        // Nothing can end this search early.
        let table = format_args!("a table of {} heaps", reach.len);
        settings
            .require_memory(Packed::bytes_needed(reach.work.map_or(reach.len, |_| 0), 1), table)?;
    }
    let mut fill = match run.resume(reach.len, settings)? {
        Stage::Whole(fill) => fill,
        Stage::Windowed(_) if search.outcomes => {
            return Err(Error::input(
                "--outcomes needs the whole table, and this checkpoint holds a window on it; name another file",
            ));
        }
        Stage::Windowed(windowed) => return windowed_period(windowed, reach.len, settings),
    };
    let directly = search.outcomes && theorem.is_some_and(Theorem::covers_outcomes);
    let mut outcomes = Packed::default();
    let turn = grow_until(&mut fill, rules, reach, settings, |values| {
        if directly {
            append_outcomes(&mut outcomes, values);
            return theorem?.prove(&outcomes, "outcome").map(Turn::Proved);
        }
        let proof = theorem.and_then(|theorem| theorem.prove(values, "G")).map(Turn::Proved);
        proof.or_else(|| may_window.then(|| run.window_after(values, reach.len, settings))?)
    })?;
    let proof = match turn {
        Some(Turn::Windowed(windowed)) => {
            drop(fill);
            return windowed_period(windowed, reach.len, settings);
        }
        Some(Turn::Proved(proof)) => Some(proof),
        None => None,
    };
    let values = fill.finish()?;
    let computed = values.len() - 1;
    let rare = (search.counts_rare && proof.is_none()).then(|| {
        let mut tally = Tally::default();
        tally.catch_up(&values, values.len());
        super::stats::rare_values(rules, &tally, 0)
    });
    let report = match (proof, search.outcomes) {
        (Some(proof), false) => PeriodReport::proved(proof.with_values(values), computed),
        (Some(proof), true) if directly => {
            PeriodReport::proved(proof.with_values(outcomes), computed)
        }
        (Some(proof), true) => {
            PeriodReport::proved(proof.with_values(values).of_outcomes(), computed)
        }
        (None, false) => PeriodReport::unproved(&values, true),
        (None, true) => {
            append_outcomes(&mut outcomes, &values);
            PeriodReport::unproved(&outcomes, false)
        }
    };
    Ok(PeriodReport { rare: rare.flatten(), ..report })
}

fn largest(values: &Packed) -> crate::Nimber {
    crate::Nimber(values.max())
}

/// Goes on to `end` heaps in constant memory.
fn windowed_period(mut windowed: Windowed, end: u64, settings: &Settings) -> Result<PeriodReport> {
    let mut repeat = None;
    let proved = windowed.grow_until(end, settings, |window| {
        if repeat.is_none() {
            repeat = Repeat::find(&window.trail, settings)?;
        }
        repeat.map_or(Ok(None), |repeat| repeat.prove(window, settings))
    })?;
    let (trail, len) = (&windowed.window.trail, windowed.window.len());
    let status = match (proved, repeat) {
        (Some(proved), _) => PeriodStatus::Proved(proved),
        (None, Some(repeat)) => {
            ObservedPeriod::if_convincing(repeat.periodicity(trail, settings)?, len)
                .map_or(PeriodStatus::None, PeriodStatus::Observed)
        }
        (None, None) => PeriodStatus::None,
    };
    let mut report = PeriodReport {
        status,
        first: 0,
        origin: 0,
        max: crate::Nimber(windowed.tally.max()),
        computed: len - 1,
        exceptions: None,
        sequences: Vec::new(),
        rare: None,
    };
    let held = report.periodicity().filter(|it| it.preperiod + it.period <= trail.prefix.len());
    report.exceptions = held.and_then(|it| it.exceptions(&trail.prefix, LISTED_EXCEPTIONS));
    Ok(report)
}

/// Brings `outcomes` up to the length of `values`.
fn append_outcomes(outcomes: &mut Packed, values: &Packed) {
    crate::pattern::copy_values(values, outcomes.len()..values.len(), outcomes, |value| {
        value.min(1)
    });
}
