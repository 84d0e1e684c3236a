//! What one search for a law knows so far, which its sources share.

use std::rc::Rc;

use super::periods::{self, PeriodReport, PeriodSearch, PeriodStatus};
use super::{Effort, Learning};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Class, Game};
use crate::proof::{
    Induction, InductiveLaw, KindProver, Law, Target, Unproved, has_period_theorem,
    has_provable_periods_only, would_prove_period,
};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// A table this short is filled to the end that the user gave, whatever the rules.
const SHORT_TABLE: u64 = 1 << 12;

/// How a search for a law ended.
#[derive(Debug)]
pub(crate) enum Found {
    Proved(Law),
    Open(Reason),
}

/// Why there is no law.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// Every source has had its budget, or does not apply.
    OutOfSteps,
    /// A source had to stop before that, for want of memory. A whole sentence says what to do.
    OutOfMemory(String),
}

impl Found {
    pub(crate) fn law(self) -> Option<Law> {
        if let Self::Proved(law) = self { Some(law) } else { None }
    }
}

impl From<Option<Law>> for Found {
    fn from(law: Option<Law>) -> Self {
        law.map_or(Self::Open(Reason::OutOfSteps), Self::Proved)
    }
}

impl From<Result<InductiveLaw, Unproved>> for Found {
    fn from(proof: Result<InductiveLaw, Unproved>) -> Self {
        match proof {
            Ok(law) => Self::Proved(law.into()),
            Err(it @ Unproved::OutOfMemory) => Self::Open(Reason::OutOfMemory(it.to_string())),
            Err(_) => Self::Open(Reason::OutOfSteps),
        }
    }
}

impl From<Error> for Reason {
    fn from(limit: Error) -> Self {
        Self::OutOfMemory(format!("The search for a law was cut short, because {limit}."))
    }
}

impl Reason {
    /// Why `game` has no law, in whole sentences.
    pub(crate) fn in_words(&self, game: &Game) -> String {
        if let Self::OutOfMemory(words) = self {
            return words.clone();
        }
        if has_heap_theorem(game) {
            return format!("No period of {game} was proved; a larger --to looks further.");
        }
        let misfit = game.rules.rule_file().filter(|_| !game.is_misere());
        let misfit = misfit.and_then(|file| file.first_misfit());
        let reason = misfit.map_or(String::new(), |misfit| format!(" {misfit}"));
        format!("No theorem gave the values of {game} beyond its table.{reason}")
    }
}

/// What the tables of `game` hold.
pub(crate) fn own_target(game: &Game) -> Target {
    if game.holds_outcomes() { Target::Outcomes } else { Target::Nimbers }
}

/// Whether a theorem on periods covers the heap game, given a long enough table.
pub(crate) fn has_heap_theorem(game: &Game) -> bool {
    game.rules.heap_rules().is_some_and(|rules| has_period_theorem(rules, game.convention))
}

/// Whether a theorem would prove any period that the table showed. The laws known for such games
/// are all periods, so a search for another law would only cost time.
pub(crate) fn awaits_a_period(game: &Game) -> bool {
    game.rules.heap_rules().is_some_and(|rules| has_provable_periods_only(rules, game.convention))
}

/// The search for a law of one game. It may be asked again with more effort, and repeats no work.
pub(crate) struct Inquiry<'a> {
    pub(super) game: &'a Game,
    pub(super) settings: &'a Settings,
    /// A table that the caller has filled. It only says where to look, and no proof reads it.
    seen: Option<&'a Table>,
    /// The end of that table, if the user gave one. The search for a period then ends there too.
    last: Option<u64>,
    induction: Option<Option<Rc<Induction>>>,
    /// Each search for a period so far, with its report if the table has one.
    searches: Vec<(Target, Effort, Option<PeriodReport>)>,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(game: &'a Game, settings: &'a Settings) -> Self {
        Self { game, settings, seen: None, last: None, induction: None, searches: Vec::new() }
    }

    /// For a caller that has the game's `table`, within the `bounds` that the user gave.
    pub(crate) fn having_seen(self, table: &'a Table, bounds: &Bounds) -> Self {
        Self { seen: Some(table), last: bounds.end().filter(|_| bounds.start(0) == 0), ..self }
    }

    /// For a caller that has searched for the periods of the game's own values itself.
    pub(super) fn having_found(self, report: PeriodReport) -> Self {
        Self { searches: vec![(own_target(self.game), Effort::Patient, Some(report))], ..self }
    }

    /// The report of [`Self::having_found`], with all that has been proved since.
    pub(super) fn into_periods(mut self) -> PeriodReport {
        self.searches.swap_remove(0).2.expect("the caller gave a report")
    }

    /// The game's prover, if it states its moves as formulas.
    pub(crate) fn induction(&mut self) -> Option<Rc<Induction>> {
        self.induction.get_or_insert_with(|| Induction::of(self.game).map(Rc::new)).clone()
    }

    /// The prover if play is proved to end, and what it must be given to prove `target`.
    pub(super) fn prover(&mut self, target: Target) -> Result<Option<(Rc<Induction>, Target)>> {
        let Some(induction) = self.induction() else { return Ok(None) };
        // Where a move leaves a sum, who wins follows only from the nimbers.
        let target = if induction.has_sums() { Target::Nimbers } else { target };
        let is_possible = target == Target::Outcomes || !self.game.is_misere();
        Ok((is_possible && induction.obstacle(self.settings)?.is_none())
            .then_some((induction, target)))
    }

    /// What a search for a formula or an automaton needs, if it is worth making: the game whose tables
    /// hold the values to describe, its prover, and the budget.
    pub(super) fn for_learning(
        &mut self,
        target: Target,
        effort: Effort,
    ) -> Result<Option<(Game, Rc<Induction>, Learning)>> {
        let budget = effort.budget().learning.filter(|_| !awaits_a_period(self.game));
        let Some(budget) = budget else { return Ok(None) };
        Ok(self.prover(target)?.map(|(induction, target)| {
            (self.game.clone().with_outcomes(target == Target::Outcomes), induction, budget)
        }))
    }

    /// Whether a theorem on periods could give every value of the game.
    pub(super) fn has_theorem(&self) -> bool {
        let (game, convention) = (self.game, self.game.convention);
        match game.class() {
            Class::Heaps(rules) => {
                has_period_theorem(rules, convention)
                    || convention.is_misere() && game.rules.splits()
            }
            Class::Kinds => KindProver::covers_every_kind(&*game.rules) || convention.is_misere(),
            Class::Turning(coins) => coins.span().is_some() && !convention.is_misere(),
            _ => false,
        }
    }

    /// The periods of the game's nimbers or outcomes, as far as `effort` reaches.
    pub(super) fn periods(
        &mut self,
        target: Target,
        effort: Effort,
    ) -> Result<Option<&mut PeriodReport>> {
        let known = self.searches.iter().position(|(own, spent, report)| {
            *own == target
                && (*spent >= effort || report.as_ref().is_some_and(PeriodReport::is_proved))
        });
        if known.is_none() {
            let report = match self.observe(PeriodSearch::of(target, effort)) {
                // The user has not asked for these positions, so it is no fault if there are none.
                Err(error) if error.kind() == ErrorKind::Input => None,
                report => report?,
            };
            self.searches.push((target, effort, report));
        }
        let index = known.unwrap_or(self.searches.len() - 1);
        Ok(self.searches[index].2.as_mut())
    }

    fn observe(&self, search: PeriodSearch) -> Result<Option<PeriodReport>> {
        let (game, settings) = (&self.game.clone().with_outcomes(false), self.settings);
        let observe = |search: &PeriodSearch| periods::observe(game, search, settings).map(Some);
        if game.is_misere() && game.has_heaps() && !periods::misere::is_plain(game) {
            let last = self.seen.and_then(|table| table.shape.axes()?.last()).map(|it| it.last());
            let proved = periods::misere::proved(game, search.effort, last, settings)?;
            if proved.is_some() || game.rules.splits() {
                return Ok(proved);
            }
        }
        let (Class::Heaps(rules), Some(values)) = (game.class(), self.seen_values(search.target))
        else {
            let last = self.last.filter(|&last| last <= SHORT_TABLE || self.has_theorem());
            return observe(&last.into_iter().fold(search, PeriodSearch::with_max));
        };
        // Most periods show at a glance, which is quicker than to read a long table.
        if values.len() > Effort::Glance.budget().heaps.len
            && let Some(report) = observe(&PeriodSearch::of(search.target, Effort::Glance))?
            && report.is_proved()
        {
            return Ok(Some(report));
        }
        if would_prove_period(rules, values, search.target) {
            return observe(&search.with_max(values.len() - 1));
        }
        let searched = if self.last.is_some() { None } else { observe(&search)? };
        let says_more = |report: &PeriodReport| {
            matches!(report.status, PeriodStatus::Proved(_)) || report.computed >= values.len()
        };
        let seen = || Some(PeriodReport::unproved(values, search.target == Target::Nimbers));
        Ok(searched.filter(says_more).or_else(seen))
    }

    /// The values of the caller's table, if they are of `target` and begin at heap 0.
    fn seen_values(&self, target: Target) -> Option<&'a Packed> {
        let table = self.seen.filter(|it| it.holds_outcomes() == (target == Target::Outcomes))?;
        matches!(table.shape.axes(), Some([heaps]) if heaps.first == 0).then_some(&table.values)
    }

    /// `law`, with the periods that follow from it if it is by induction. They are then proved in the
    /// report on the periods too.
    pub(super) fn with_periods(&mut self, law: Law, effort: Effort) -> Result<Law> {
        let (game, settings, target) = (self.game, self.settings, own_target(self.game));
        let is_wanted = game.has_heaps() || !self.searches.is_empty();
        let gives_target = |it: &&InductiveLaw| it.has_nimbers() || target == Target::Outcomes;
        let Some(inductive) = law.inductive().filter(|_| is_wanted).filter(gives_target) else {
            return Ok(law);
        };
        let report = match self.periods(target, effort) {
            Err(error) if error.kind() == ErrorKind::Limit => None,
            report => report?,
        };
        let Some(report) = report else { return Ok(law) };
        report.prove_by(inductive, target, settings)?;
        Ok(report.as_law(game, Some(inductive.clone())).unwrap_or(law))
    }
}
