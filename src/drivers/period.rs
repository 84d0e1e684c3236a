//! The search for a game's period.

use super::run::{Run, Stage, Windowed};
use super::sequences::{self, SequenceReport};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::nimber::Nimber;
use crate::pattern::stats::Tally;
use crate::pattern::{ObservedPeriod, Periodicity, RareValues};
use crate::proof::{Finding, PeriodProver, ProvedPeriod, Reach, Shown, has_period_theorem};
use crate::rules::file::RuleFile;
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
    pub(super) shown: Shown,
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
        Self { shown: if outcomes { Shown::Outcomes } else { Shown::Nimbers }, ..self }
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
    pub max: Nimber,
    /// The largest heap computed.
    pub computed: u64,
    /// The heaps whose values depart from the period continued backwards, each with its
    /// value. `None` if there is no period, there are more than 50, or they are no longer held.
    pub exceptions: Option<Vec<(u64, Nimber)>>,
    /// For a table with two coordinates, which has no one period: its rows or kinds, and then
    /// its columns if it is a rectangle.
    pub sequences: Vec<SequenceReport>,
    /// Why the period of a rule file is only observed, in whole sentences.
    pub no_proof: Option<String>,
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

    /// The report on the sequence of a `prover` that has stopped growing.
    pub(super) fn of_search(prover: PeriodProver, shown: Shown) -> Result<Self> {
        let computed = prover.values().len() - 1;
        Ok(match prover.finish()? {
            Finding::Proved(proved) => Self::proved(proved, computed),
            Finding::Open(values) => Self::unproved(&values, shown == Shown::Nimbers),
        })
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
            no_proof: None,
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
            no_proof: None,
            rare: None,
        }
    }

    /// Says of each period that is only observed why that is, if `game` is a rule file.
    pub(super) fn explained(mut self, game: &Game) -> Self {
        let Some(file) = game.rules.rule_file() else { return self };
        let explain = |report: &mut Self, kind: usize| {
            if let PeriodStatus::Observed(_) = report.status {
                report.no_proof = Some(why_unproved(game, file, kind));
            }
        };
        explain(&mut self, 0);
        for sequence in &mut self.sequences {
            explain(&mut sequence.report, sequence.coordinate as usize);
        }
        self
    }

    /// The report on one `kind` of heap, if the game has kinds.
    pub(crate) fn of_kind(mut self, kind: Option<usize>) -> Self {
        let index = self.sequences.iter().position(|it| Some(it.coordinate as usize) == kind);
        index.map(|index| self.sequences.swap_remove(index).report).unwrap_or(self)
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
/// only observed unless a theorem covers it or induction on its rules proves them. Under misère play the period is that of the outcomes.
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
    if game.only_outcomes {
        let search = search.clone().with_outcomes(true);
        return period(&game.clone().with_outcomes(false), &search, settings);
    }
    if let Some(heaps) = game.rules.heaps() {
        let same = heaps.game.clone().with_misere(game.is_misere());
        return Ok(period(&same, search, settings)?.of_kind(heaps.kind));
    }
    let report = match (game.rules.lone_heads(), game.rules.heap_rules()) {
        (Some(coins), _) if !game.is_misere() => super::coins::period(coins, search, settings),
        (_, Some(_)) if !game.is_misere() => heap_period(Run::of(game)?, search, settings),
        (_, Some(rules)) if !game.rules.splits() => {
            sequences::of_misere_heaps(rules, search.max, settings)
        }
        _ => super::quotient::uses::period(game, search.max, search.in_memory, settings)?
            .map_or_else(|| sequences::of_table(game, search.max, search.shown, settings), Ok),
    };
    concluded(game, report?, search, settings)
}

/// `report`, with a proof by induction of each observed period, or else the reason for none.
pub(super) fn concluded(
    game: &Game,
    report: PeriodReport,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    let mut report = report.explained(game);
    super::period_law::prove(game, &mut report, search.shown, search.in_memory, settings)?;
    Ok(report)
}

fn why_unproved(game: &Game, file: &RuleFile, kind: usize) -> String {
    const TOO_SHORT: &str =
        "A theorem covers these rules, and needs a longer table to prove a period; raise --max.";
    let misere = game.is_misere();
    if game.rules.heap_rules().is_some_and(|rules| has_period_theorem(rules, misere)) {
        TOO_SHORT.to_owned()
    } else if file.columns.len() > 1 {
        "The theorems on periods are about one heap, and these positions have two coordinates."
            .to_owned()
    } else if misere {
        "Under misère play a period is proved through the quotient; `quotient` says why this one \
         is not."
            .to_owned()
    } else {
        file.misfit(kind).unwrap_or_else(|| TOO_SHORT.to_owned())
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
    let outcomes = search.shown == Shown::Outcomes;
    let may_window = run.may_window() && search.max.is_some() && !outcomes && !search.in_memory;
    if !has_period_theorem(rules, false) && !may_window {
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
    let (mut prover, mut windowed) = (PeriodProver::continuing(fill, search.shown), None);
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
        super::stats::rare_values(rules, &tally, 0)
    });
    Ok(PeriodReport { rare: rare.flatten(), ..PeriodReport::of_search(prover, search.shown)? })
}

fn largest(values: &Packed) -> Nimber {
    Nimber(values.max())
}

/// Goes on to `end` heaps in constant memory.
fn windowed_period(mut windowed: Windowed, end: u64, settings: &Settings) -> Result<PeriodReport> {
    let (proved, repeat) = windowed.find_period(end, settings)?;
    let (trail, len) = (&windowed.window.replayer, windowed.window.len());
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
        max: Nimber(windowed.tally.max()),
        computed: len - 1,
        exceptions: None,
        sequences: Vec::new(),
        no_proof: None,
        rare: None,
    };
    let held = report.periodicity().filter(|it| it.preperiod + it.period <= trail.prefix.len());
    report.exceptions = held.and_then(|it| it.exceptions(&trail.prefix, LISTED_EXCEPTIONS));
    Ok(report)
}
