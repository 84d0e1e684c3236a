//! The verdict on one game: first its table, then a theorem on periods, and then induction.

use std::sync::OnceLock;

use super::case::Case;
use super::{ClaimStatus, Verdict};
use crate::claim::{Claim, Tables};
use crate::error::Result;
use crate::game::{Class, Family, Game, Member};
use crate::laws::formulas::reach;
use crate::laws::{
    self, Effort, Found, Inquiry, Reason, awaits_a_period, has_heap_theorem, own_target,
};
use crate::proof::{Law, Target, Unproved};
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate::unless_too_large;

/// The heaps checked by default in one game, unless they are slow to fill.
const HEAPS_ALONE: u64 = 10_000;

/// The heaps checked by default in each member of a family, so that one scope is true of all.
const HEAPS_AMONG_MANY: u64 = 1_000;

/// The table on which a claim about `game` is checked, which `is_alone` or one of a family.
pub(in crate::drivers) fn default_table(
    game: &Game,
    bounds: &Bounds,
    is_alone: bool,
    settings: &Settings,
) -> Result<Table> {
    let span = match game.class() {
        _ if bounds.end().is_some() || game.is_misere() && game.rules.splits() => None,
        Class::Heaps(_) if !is_alone => Some(HEAPS_AMONG_MANY),
        Class::Heaps(_) if game.is_misere() => Some(HEAPS_ALONE),
        Class::Heaps(rules) => Some(reach::last_heap(rules, HEAPS_ALONE, settings)?),
        _ => None,
    };
    laws::table(game, &span.map_or(bounds.clone(), |it| bounds.with_default_span(it)), settings)
}

/// What all the games of one call share.
pub(super) struct Job<'a> {
    family: &'a Family,
    claim: &'a Claim,
    pub(super) bounds: &'a Bounds,
    /// Whether a proof should come with its sentence for MONA.
    certifies: bool,
    is_alone: bool,
    /// Of the other games that the claim reads.
    tables: Vec<Table>,
    laws: Vec<Found>,
    /// The bounds within which `guess` would look, once some game has needed them.
    reach: OnceLock<Bounds>,
}

impl<'a> Job<'a> {
    /// Studies the other games that `claim` reads. `game` is one that the claim is about.
    pub(super) fn new(
        family: &'a Family,
        game: &Game,
        claim: &'a Claim,
        bounds: &'a Bounds,
        certifies: bool,
        settings: &Settings,
    ) -> Result<Self> {
        let (is_alone, (tables, laws, reach)) = (family.only_game()?.is_some(), Default::default());
        let mut job = Self { family, claim, bounds, certifies, is_alone, tables, laws, reach };
        for (_, other) in &claim.others {
            let own = if other.rules.dimension() == game.rules.dimension() {
                bounds.clone()
            } else {
                Bounds::default().with_to(bounds.end())
            };
            let table = default_table(other, &own, true, settings)?;
            let mut inquiry = Inquiry::new(other, settings).having_seen(&table, &own);
            let certified = certifies.then(|| inquiry.by_induction(Target::Nimbers, Effort::Full));
            job.laws.push(match certified.transpose()? {
                Some(found @ Found::Proved(_)) => found,
                _ => inquiry.law(Target::Nimbers, Effort::Full)?,
            });
            job.tables.push(table);
        }
        Ok(job)
    }

    /// The verdict on one member, whose scope has the coordinates alone.
    pub(super) fn verdict(
        &self,
        member: &Member,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Verdict> {
        let game = &member.game;
        let table = default_table(game, self.bounds, self.is_alone, settings)?;
        let mut inquiry = Inquiry::new(game, settings).having_seen(&table, self.bounds);
        let periodic = self.claim.needs_period().then(|| inquiry.law(own_target(game), effort));
        let (periodic, reason) = match periodic.transpose()? {
            Some(Found::Proved(law)) => (Some(law), Reason::OutOfSteps),
            Some(Found::Open(reason)) => (None, reason),
            None => (None, Reason::OutOfSteps),
        };
        let periods = periodic.as_ref().map(Law::periodicities).unwrap_or_default();
        let tables = Tables { own: &table, others: &self.tables, periods: &periods };
        let mut case = Case::check(member, self.claim, self.bounds, tables, settings)?;
        if case.verdict.status == ClaimStatus::Undecided {
            case.explain(format!("The claim speaks of a period. {}", reason.in_words(game)));
        }
        if !case.needs_a_law() {
            return Ok(case.verdict);
        }
        let mut others = Vec::new();
        for ((_, other), found) in self.claim.others.iter().zip(&self.laws) {
            match found {
                Found::Proved(law) => others.push(law),
                Found::Open(reason) => {
                    case.explain(reason.in_words(other));
                    return Ok(case.verdict);
                }
            }
        }
        let mut attempt = Attempt { job: self, game, inquiry, others, effort, settings };
        attempt.decide(&mut case, periodic)?;
        let wider = if case.is_open() { self.wider_table(game, &table, settings)? } else { None };
        let Some(wider) = wider else { return Ok(case.verdict) };
        let tables = Tables { own: &wider, others: &[], periods: &periods };
        let mut further = Case::check(member, self.claim, self.bounds, tables, settings)?;
        if further.is_open() {
            further.explain(case.verdict.argument);
        }
        Ok(further.verdict)
    }

    /// The table that `guess` would look at, if the bounds give no end and it is larger than `table`.
    /// A claim without a proof is worth that much checking. The tables of other games stay as they are,
    /// so a claim that reads them gets none.
    fn wider_table(
        &self,
        game: &Game,
        table: &Table,
        settings: &Settings,
    ) -> Result<Option<Table>> {
        if self.bounds.end().is_some() || !self.claim.others.is_empty() {
            return Ok(None);
        }
        // The search runs on the thread pool, so it must not hold the lock.
        let known = self.reach.get().cloned();
        let bounds = known.map_or_else(|| reach::bounds(self.family, self.bounds, settings), Ok)?;
        let bounds = self.reach.get_or_init(|| bounds);
        if game.rules.shape(&game.bounds(bounds))?.len() <= table.positions() {
            return Ok(None);
        }
        unless_too_large(laws::table(game, bounds, settings))
    }
}

/// The attempt to decide a claim about one game beyond its table.
struct Attempt<'a> {
    job: &'a Job<'a>,
    game: &'a Game,
    inquiry: Inquiry<'a>,
    /// The laws of the other games that the claim reads.
    others: Vec<&'a Law>,
    effort: Effort,
    settings: &'a Settings,
}

impl Attempt<'_> {
    /// Tries one law after another. The claim may have needed a `periodic` law for its table already.
    fn decide(&mut self, case: &mut Case, periodic: Option<Law>) -> Result<()> {
        // Only induction has a certificate. Otherwise a theorem goes first.
        if self.job.certifies && case.is_open() {
            self.induct(case, true)?;
        }
        if !case.needs_a_law() {
            return Ok(());
        }
        // Where there may be a law that no theorem gives, the claim is tried before a long search.
        let effort = match awaits_a_period(self.game) || self.inquiry.induction().is_none() {
            true => self.effort,
            false => self.effort.min(Effort::Member),
        };
        match periodic
            .map_or_else(|| self.inquiry.by_theorem(effort), |it| Ok(Found::Proved(it)))?
        {
            Found::Proved(law) => {
                case.decide(&law, &self.others, self.settings)?;
                // Automata have tried the claim against a law of periods, but cannot read any other.
                if case.is_open() && law.periods().is_empty() && !self.job.certifies {
                    let reason = case.verdict.argument.clone();
                    self.induct(case, true)?;
                    if case.is_open() {
                        case.explain(reason);
                    }
                }
            }
            Found::Open(reason @ Reason::OutOfMemory(_)) if effort == self.effort => {
                case.explain(reason.in_words(self.game));
            }
            Found::Open(_) if case.is_open() => self.induct(case, false)?,
            Found::Open(_) => {}
        }
        Ok(())
    }

    /// Takes the claim itself for the law if it describes every value, and otherwise looks for one. That
    /// may be by a theorem unless it is `only_by_induction`.
    fn induct(&mut self, case: &mut Case, only_by_induction: bool) -> Result<()> {
        let (game, settings) = (self.game, self.settings);
        let no_law = Reason::OutOfSteps.in_words(game);
        let has_theorem = has_heap_theorem(game);
        let attempt = match self.inquiry.induction() {
            Some(induction) => {
                Some(case.induct(&induction, self.effort.budget().proof, settings)?)
            }
            None => None,
        };
        let own = attempt.clone().and_then(Result::ok).flatten();
        match attempt {
            Some(Ok(_)) => {}
            None => case.explain(no_law),
            Some(Err(Unproved::NotWhole)) if has_theorem => case.explain(no_law),
            Some(Err(reason)) if has_theorem || reason == Unproved::NotWhole => {
                case.explain(format!("{no_law} {reason}"));
            }
            Some(Err(reason)) => case.explain(reason),
        }
        let target = if case.reads_nimbers() { Target::Nimbers } else { Target::Outcomes };
        if let Some(law) = &own {
            self.try_law(case, law)?;
        }
        // A claim can fix who wins everywhere and still say more about some nimbers.
        let may_gain = own.is_none_or(|law| target == Target::Nimbers && !law.has_nimbers());
        if !may_gain || !case.needs_a_law() {
            return Ok(());
        }
        let found = match only_by_induction {
            true => self.inquiry.by_induction(target, self.effort)?,
            false => self.inquiry.law(target, self.effort)?,
        };
        match found {
            Found::Proved(law) => self.try_law(case, &law)?,
            Found::Open(reason @ Reason::OutOfMemory(_)) => case.explain(reason.in_words(game)),
            Found::Open(Reason::OutOfSteps) => {}
        }
        Ok(())
    }

    fn try_law(&self, case: &mut Case, law: &Law) -> Result<()> {
        case.decide(law, &self.others, self.settings)?;
        if self.job.certifies {
            case.certify(law, &self.others);
        }
        Ok(())
    }
}
