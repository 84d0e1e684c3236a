//! The pattern that a picture of a game should show, and how far the picture must reach for that.

use super::formulas::reach;
use super::periods::{PeriodReport, PeriodSearch, PeriodStatus};
use super::table_period::TablePeriod;
use super::{Effort, cones, own_target, period};
use crate::error::Result;
use crate::game::{Class, Game};
use crate::pattern::Cones;
use crate::rules::Halt;
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate::unless_too_large;

/// The periods that are shown after the last exception.
const PERIODS_SHOWN: u64 = 4;

/// The least and the most heaps that show a period.
const PERIODIC_SPAN: (u64, u64) = (99, 1 << 24);

/// The last heap of a heap game that has no period, and of any other such sequence.
const APERIODIC_SPAN: (u64, u64) = (10_000, 1023);

/// The span of two or more coordinates in which rays show, and the most that cones may ask for.
const PLANE_SPAN: (u64, u64) = (63, 255);

/// The length of the lists that are shown, the span of their entries, and that in longer lists.
const LISTS: (u64, u64, u64) = (2, 31, 7);

/// What is known of a game that its pictures use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pattern {
    /// Of a game that is one sequence.
    pub(crate) period: Option<TablePeriod>,
    /// The proved cones of who wins and of the nimbers, as far as there are any.
    pub(crate) cones: Vec<Cones>,
    /// The last heap that the search for a period recommends.
    span: Option<u64>,
}

impl Pattern {
    /// From what a caller has already found.
    pub(crate) fn new(game: &Game, periods: Option<&PeriodReport>, cones: Vec<Cones>) -> Self {
        let periods = periods.filter(|_| game.is_numbered_by_size());
        let period = periods.filter(|it| it.origin == 0).and_then(|it| {
            Some(TablePeriod { periodicity: it.periodicity()?, is_proved: it.is_proved() })
        });
        Self { period, cones, span: periods.and_then(|it| span(game, it)) }
    }

    /// From a search of about a second at most.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn briefly(game: &Game, settings: &Settings) -> Result<Self> {
        if game.is_numbered_by_size() {
            let is_code = matches!(game.class(), Class::Heaps(_));
            let effort = if is_code { Effort::Brief } else { Effort::Glance };
            let found = period(game, &PeriodSearch::of(own_target(game), effort), settings);
            return Ok(Self::new(game, unless_too_large(found)?.as_ref(), Vec::new()));
        }
        // Who wins has cones if the nimbers do, so it is tried first. Sums need the nimbers.
        let mut found =
            Vec::from_iter(cones::briefly(&game.clone().with_outcomes(true), settings)?);
        if (!found.is_empty() || game.rules.splits()) && !game.holds_outcomes() {
            found.extend(cones::briefly(game, settings)?);
        }
        Ok(Self::new(game, None, found))
    }

    /// `bounds`, with an end that shows this pattern if they name none.
    pub(crate) fn bounds(&self, game: &Game, bounds: &Bounds) -> Bounds {
        if game.has_lists() {
            return of_lists(game, bounds);
        }
        if bounds.end().is_some() || game.saved.is_some() {
            return bounds.clone();
        }
        if let Some(span) = self.span {
            return bounds.with_default_span(span);
        }
        // Misère sums cost far more than their options suggest, and have a default of their own.
        let is_open_ended = matches!(
            game.class(),
            Class::Heaps(_) | Class::Kinds | Class::Turning(_) | Class::Coordinates
        );
        if !is_open_ended || game.rules.is_one_board() || game.is_misere() && game.rules.splits() {
            return bounds.clone();
        }
        let wanted = match game.rules.dimension() - usize::from(!game.rules.kinds().is_empty()) {
            1 => APERIODIC_SPAN.1,
            _ => self.cones.iter().map(reach_of).fold(PLANE_SPAN.0, u64::max).min(PLANE_SPAN.1),
        };
        let wider = reach::of_picture(game, bounds, wanted);
        let len = |bounds| game.rules.shape(bounds).map_or(0, |shape| shape.len());
        if len(&wider) > len(bounds) { wider } else { bounds.clone() }
    }
}

/// `bounds`, with lists that are short enough to be drawn unless they say otherwise.
pub(crate) fn of_lists(game: &Game, bounds: &Bounds) -> Bounds {
    if game.unmeasured().has_cycles() || game.is_misere() && game.rules.splits() {
        return bounds.clone().with_length(bounds.length().unwrap_or(LISTS.0));
    }
    let length = bounds.length().unwrap_or(LISTS.0);
    // Under misère play a list is no sum of its entries, so one that may grow needs a long search.
    let keeps_one = |sum: &[i64]| if sum.len() > 2 { Err(Halt::Enough) } else { Ok(()) };
    let rules = game.list_rules().filter(|it| it.adds_entries && it.numbers.is_empty());
    let may_grow = rules.is_some_and(|it| it.options(&[LISTS.1 as i64], &mut &keeps_one).is_err());
    let is_small = length <= LISTS.0 && !(game.is_misere() && may_grow);
    bounds.with_default_span(if is_small { LISTS.1 } else { LISTS.2 }).with_length(length)
}

/// A few periods past the last exception of every sequence.
fn span(game: &Game, report: &PeriodReport) -> Option<u64> {
    let is_costly = game.is_misere() && game.rules.splits();
    let of_line = |line: &PeriodReport| {
        let pattern = line.periodicity()?;
        // After a long preperiod, a few short periods would be lost at the edge.
        let beyond = (PERIODS_SHOWN * pattern.period).max(pattern.preperiod / 2);
        let span = (pattern.preperiod + beyond).clamp(PERIODIC_SPAN.0, PERIODIC_SPAN.1);
        match line.status {
            PeriodStatus::Proved(_) => Some(span),
            _ => (!is_costly).then(|| span.min(line.computed)),
        }
    };
    let periodic = report.lines().map(of_line).collect::<Option<Vec<_>>>();
    let is_quick = matches!(game.class(), Class::Heaps(_) | Class::Strips { .. }) && !is_costly;
    let aperiodic = is_quick.then(|| report.computed.min(APERIODIC_SPAN.0));
    periodic.and_then(|spans| spans.into_iter().max()).or(aperiodic)
}

/// The span within which `cones` have their exceptions and their apexes, and show their periods.
fn reach_of(cones: &Cones) -> u64 {
    let largest = |entries: &[i64]| entries.iter().map(|it| it.unsigned_abs()).max().unwrap_or(0);
    let exceptions = cones.exceptions().map(|(position, _)| 2 * largest(position));
    let periods = cones.regions().into_iter().flat_map(|cone| cone.periods);
    let apexes = cones
        .cuts()
        .into_iter()
        .map(|cut| 2 * cut.half.least.unsigned_abs() / largest(&cut.half.form).max(1));
    let periods = periods.map(|period| PERIODS_SHOWN * largest(&period));
    exceptions.chain(apexes).chain(periods).max().unwrap_or(0)
}
