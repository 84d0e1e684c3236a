//! What do we know of a game, and how hard should we try to find out?
//!
//! Every command that can use a law starts an [`Inquiry`], which tries the [`SOURCES`] in order within
//! the [budget](Effort::budget) of an [`Effort`]. So what one command can prove, every command knows.
//! A new source of laws is one file here and one line in that list.

pub(crate) mod automata;
mod budget;
pub(crate) mod cones;
mod continued;
mod dearness;
pub(crate) mod formulas;
mod heap_values;
mod inquiry;
mod ladder;
mod large;
mod lines;
pub(crate) mod lists;
pub(crate) mod periods;
pub(crate) mod picture;
mod table;
mod table_period;
#[cfg(test)]
mod tests;
mod theorems;

use crate::error::{ErrorKind, Result};
use crate::game::{Class, Game};
use crate::proof::{Law, Target};
use crate::settings::Settings;
pub(crate) use budget::{Effort, Learning};
pub(crate) use heap_values::HeapValues;
pub(crate) use inquiry::{Found, Inquiry, Reason, awaits_a_period, has_heap_theorem, own_target};
#[cfg(feature = "cli")]
pub(crate) use ladder::is_light;
pub(crate) use large::{by_family, huge_constant};
use periods::{PeriodReport, PeriodSearch};
pub(crate) use table::table_by_law;
pub use table::{stats, table};
pub(crate) use table_period::table_period;

/// A way to find and prove a law that gives at least the target.
type Source = fn(&mut Inquiry<'_>, Target, Effort) -> Result<Found>;

/// The sources of laws, the cheapest first. All but the first prove their law by induction.
const SOURCES: [Source; 6] =
    [theorems::law, continued::law, lines::law, by_formulas, cones::law, by_automata];

impl Inquiry<'_> {
    /// A law from any source.
    pub(crate) fn law(&mut self, target: Target, effort: Effort) -> Result<Found> {
        self.ask(&SOURCES, target, effort)
    }

    /// A law that needs no induction.
    pub(crate) fn by_theorem(&mut self, effort: Effort) -> Result<Found> {
        self.ask(&SOURCES[..1], own_target(self.game), effort)
    }

    /// A law that is a period of the game's own values, however it is proved.
    pub(crate) fn by_periods(&mut self, effort: Effort) -> Result<Found> {
        self.ask(&SOURCES[..2], own_target(self.game), effort)
    }

    /// A law that induction proves, which also gives moves and a certificate.
    pub(crate) fn by_induction(&mut self, target: Target, effort: Effort) -> Result<Found> {
        self.ask(&SOURCES[1..], target, effort)
    }

    fn ask(&mut self, sources: &[Source], target: Target, effort: Effort) -> Result<Found> {
        if self.game.list_rules().is_some() {
            // Such a law reads no coordinates, so it is asked of `lists`.
            return Ok(Found::Open(Reason::OutOfSteps));
        }
        if let Class::Strips { heaps, has_every_length: true } = self.game.class() {
            // Only a period carries over from the heap game, whose positions are others.
            let same = self.game.played_alike(&heaps.game);
            let found = Inquiry::new(&same, self.settings).by_periods(effort)?;
            let Found::Proved(law) = found else { return Ok(found) };
            let lengths = law.periods().get(heaps.kind.unwrap_or(0)).cloned();
            let law = lengths.map(|it| Law::of_periods(vec![it.no_earlier_than(1)], false, None));
            return Ok(law.into());
        }
        // A glance at all sources goes first, so that an easy law from a later source does not wait
        // for a long search by an earlier one.
        let glance = (effort >= Effort::Brief).then_some(Effort::Glance);
        let mut reason = Reason::OutOfSteps;
        for effort in glance.into_iter().chain([effort]) {
            for source in sources {
                match source(self, target, effort) {
                    Ok(Found::Proved(law)) => {
                        return self.with_periods(law, effort).map(Found::Proved);
                    }
                    Ok(Found::Open(Reason::OutOfSteps)) => {}
                    Ok(Found::Open(limit)) => reason = limit,
                    Err(error) if error.kind() == ErrorKind::Limit => reason = error.into(),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(Found::Open(reason))
    }
}

fn by_formulas(inquiry: &mut Inquiry<'_>, target: Target, effort: Effort) -> Result<Found> {
    let Some((game, induction, _)) = inquiry.for_learning(target, effort)? else {
        return Ok(None.into());
    };
    Ok(formulas::law(&game, &induction, inquiry.settings)?.into())
}

fn by_automata(inquiry: &mut Inquiry<'_>, target: Target, effort: Effort) -> Result<Found> {
    let Some((game, induction, budget)) = inquiry.for_learning(target, effort)? else {
        return Ok(None.into());
    };
    Ok(automata::proved(&game, &induction, budget, inquiry.settings)?.law.into())
}

/// Looks for a few seconds for a law that gives every nimber of `game`, or else who wins every
/// position, and proves it. `None` if it finds none.
///
/// ```
/// use nimbers::{Nimber, Outcome, Settings};
///
/// let law = nimbers::law(&"lasker".parse()?, &Settings::default())?.unwrap();
/// assert_eq!(law.nimber(&[1_000_000_000_003]), Some(Nimber(1_000_000_000_004)));
/// assert_eq!((law.outcome(&[0]), law.theorem()), (Some(Outcome::P), "induction"));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn law(game: &Game, settings: &Settings) -> Result<Option<Law>> {
    if game.list_rules().is_some() {
        return Ok(lists::law(game, Target::Outcomes, settings)?.map(Law::from));
    }
    let mut inquiry = Inquiry::new(game, settings);
    match inquiry.law(own_target(game), Effort::Full)?.law() {
        None if !game.holds_outcomes() && !game.rules.splits() => {
            Ok(inquiry.by_induction(Target::Outcomes, Effort::Full)?.law())
        }
        law => Ok(law),
    }
}

/// Grows a heap game's table until its period is proved or the search's bound is reached.
///
/// Any other game with one or two coordinates is tabulated up to the bound, and its periods are
/// only observed unless a theorem covers it or induction on its rules proves them. Under misère play
/// the period is that of the outcomes.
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
    game.require_coordinates()?;
    if let Some(heaps) = game.strip_heaps() {
        return Ok(period(&game.played_alike(&heaps.game), search, settings)?.of_kind(heaps.kind));
    }
    concluded(game, periods::observe(game, search, settings)?, search, settings)
}

/// `report`, with a proof by induction of each observed period, or else the reason for none.
pub(crate) fn concluded(
    game: &Game,
    report: PeriodReport,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    let game = &game.clone().with_outcomes(game.only_outcomes || search.target == Target::Outcomes);
    let needs_induction = report.lines().any(|line| continued::is_worth_induction(game, line));
    let mut inquiry = Inquiry::new(game, settings).having_found(report.explained(game));
    // The periods are at hand, so a long search for some other law would only delay them.
    let effort = search.effort.min(Effort::Brief);
    let law = match needs_induction {
        // The only laws known for codes are periods, so no other is sought to prove one.
        true if has_heap_theorem(game) => inquiry.by_periods(effort)?.law(),
        true => inquiry.by_induction(own_target(game), effort)?.law(),
        false => None,
    };
    let mut report = inquiry.into_periods();
    if needs_induction && law.is_none() && effort >= Effort::Brief {
        lines::prove_first(game, &mut report, settings)?;
    }
    report.law = law.or_else(|| report.as_law(game, None));
    Ok(report)
}
