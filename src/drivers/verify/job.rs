//! The verdict on one game: first its table, then a proved period, and then induction.

use std::sync::OnceLock;

use super::case::{Case, NamedLaw};
use super::study::{Effort, Study};
use super::{ClaimStatus, Verdict};
use crate::claim::{Claim, Tables};
use crate::drivers::guess::reach;
use crate::drivers::law::{self, Means, Target};
use crate::drivers::{self, period_law, unless_too_large};
use crate::error::Result;
use crate::game::{Family, Game, Member};
use crate::proof::{
    Attempt, Induction, InductiveLaw, Law, PROOF_STEPS, Shown, Unproved, has_period_theorem,
};
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// The share of the budget that each game of a large family gets for a proof by induction.
const SHARE_IN_A_LARGE_FAMILY: u64 = 32;

/// What all the games of one call share.
pub(super) struct Job<'a> {
    family: &'a Family,
    pub(super) claim: &'a Claim,
    pub(super) bounds: &'a Bounds,
    /// Whether a proof should come with its sentence for MONA.
    certifies: bool,
    /// Of the other games that the claim reads.
    tables: Vec<Table>,
    laws: Vec<Option<Law>>,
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
        let (tables, laws, reach) = Default::default();
        let mut job = Self { family, claim, bounds, certifies, tables, laws, reach };
        for (_, other) in &claim.others {
            let own = if other.rules.dimension() == game.rules.dimension() {
                bounds.clone()
            } else {
                Bounds::default().with_to(bounds.end())
            };
            let Study { table, mut law } = Study::new(other, &own, Effort::ALONE, settings)?;
            if let Some(induction) = law::induction(other).filter(|_| law.is_none() || certifies) {
                let found = found_law(other, &induction, law.as_ref(), Target::Nimbers, settings)?;
                law = found.map(Law::Induction).or(law);
            }
            job.tables.push(table);
            job.laws.push(law);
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
        let Study { table, law } = Study::new(game, self.bounds, effort, settings)?;
        let periods: Vec<_> =
            law.iter().flat_map(Law::periods).map(|proved| proved.periodicity()).collect();
        let tables = Tables { own: &table, others: &self.tables, periods: &periods };
        let mut case = Case::check(member, self.claim, self.bounds, tables, settings)?;
        if case.verdict.status == ClaimStatus::Undecided {
            case.explain(format!("The claim speaks of a period. {}", no_law(game)));
        }
        if !case.needs_a_law() {
            return Ok(case.verdict);
        }
        let mut others = Vec::new();
        for ((name, other), law) in self.claim.others.iter().zip(&self.laws) {
            let Some(law) = law else {
                case.explain(no_law(other));
                return Ok(case.verdict);
            };
            others.push((name.as_str(), law));
        }
        // Only induction has a certificate. Otherwise a law that is already there goes first.
        if self.certifies && case.is_open() {
            self.induct(&mut case, game, law.as_ref(), &others, effort, settings)?;
        }
        if let Some(law) = law.as_ref().filter(|_| case.needs_a_law()) {
            case.decide(law, &others, settings)?;
        }
        // The automata have already tried the claim against a law of periods.
        if case.is_open() && periods.is_empty() && !self.certifies {
            let reason = law.is_some().then(|| case.verdict.argument.clone());
            self.induct(&mut case, game, None, &others, effort, settings)?;
            reason.filter(|_| case.is_open()).into_iter().for_each(|reason| case.explain(reason));
        }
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
        unless_too_large(drivers::table(game, bounds, settings))
    }

    /// Decides the claim against a law that induction proves. The law is taken from the claim if
    /// that describes every value, and is otherwise looked for. `known` is a law of another sort.
    fn induct(
        &self,
        case: &mut Case,
        game: &Game,
        known: Option<&Law>,
        others: &[NamedLaw],
        effort: Effort,
        settings: &Settings,
    ) -> Result<()> {
        let Some(induction) = law::induction(game) else {
            case.explain(no_law(game));
            return Ok(());
        };
        let explain = |case: &mut Case, reason: &Unproved| match reason {
            Unproved::NotWhole if awaits_a_period(game) => case.explain(no_law(game)),
            Unproved::NotWhole => case.explain(format!("{} {reason}", no_law(game))),
            _ if awaits_a_period(game) => case.explain(format!("{} {reason}", no_law(game))),
            _ => case.explain(reason),
        };
        if let Some(obstacle) = induction.obstacle(settings)? {
            explain(case, &obstacle);
            return Ok(());
        }
        let steps = PROOF_STEPS / if effort.is_large_family { SHARE_IN_A_LARGE_FAMILY } else { 1 };
        let mut law = None;
        match case.induct(&induction, steps, settings)? {
            Ok(own) => law = own,
            Err(reason) => explain(case, &reason),
        }
        let target = if case.reads_nimbers() { Target::Nimbers } else { Target::Outcomes };
        let mut may_look = !effort.is_large_family;
        while case.needs_a_law() {
            if law.is_none() && std::mem::take(&mut may_look) {
                law = found_law(game, &induction, known, target, settings)?;
            }
            let Some(proved) = law.take() else { break };
            // A claim can fix who wins everywhere and still say more about some nimbers.
            may_look &= target == Target::Nimbers && !proved.has_nimbers();
            let proved = Law::Induction(proved);
            case.decide(&proved, others, settings)?;
            if self.certifies && case.verdict.status == ClaimStatus::Proved {
                case.verdict.certificate = case.certificate(&proved, others);
            }
        }
        Ok(())
    }
}

/// A law by induction that no claim has suggested: that of the `known` periods, or else one that is
/// guessed or learned from the table.
fn found_law(
    game: &Game,
    induction: &Induction,
    known: Option<&Law>,
    target: Target,
    settings: &Settings,
) -> Result<Option<InductiveLaw>> {
    let periods = known.into_iter().flat_map(Law::periods);
    let patterns: Vec<_> = periods.map(|proved| proved.periodicity()).collect();
    if !patterns.is_empty() {
        let shown = if game.is_misere() { Shown::Outcomes } else { Shown::Nimbers };
        let attempt =
            period_law::continued(game, induction, &patterns, shown, PROOF_STEPS, settings)?;
        return Ok(if let Some(Attempt::Proved(law)) = attempt { Some(law) } else { None });
    }
    if awaits_a_period(game) {
        return Ok(None);
    }
    law::find(game, induction, target, Means::FormulasAndAutomata, settings)
}

/// Whether a theorem would prove any period that the table showed. The laws known for such games
/// are all periods, so a search for another law would only cost time.
fn awaits_a_period(game: &Game) -> bool {
    game.rules.heap_rules().is_some_and(|rules| has_period_theorem(rules, game.is_misere()))
}

fn no_law(game: &Game) -> String {
    if awaits_a_period(game) {
        return format!("No period of {game} was proved; a larger --to looks further.");
    }
    let misfit = game.rules.rule_file().filter(|_| !game.is_misere());
    let misfit = misfit.and_then(|file| file.first_misfit());
    let reason = misfit.map_or(String::new(), |misfit| format!(" {misfit}"));
    format!("No theorem gave the values of {game} beyond its table.{reason}")
}

/// As [`super::judge`], with a scope that has the coordinates alone.
pub(super) fn judge(
    member: &Member,
    claim: &Claim,
    bounds: &Bounds,
    table: &Table,
    law: Result<&Law, String>,
    settings: &Settings,
) -> Result<Verdict> {
    let periods: Vec<_> =
        law.iter().flat_map(|law| law.periods()).map(|proved| proved.periodicity()).collect();
    let tables = Tables { own: table, others: &[], periods: &periods };
    let mut case = Case::check(member, claim, bounds, tables, settings)?;
    match law {
        _ if !case.is_open() => {}
        Ok(law) => case.decide(law, &[], settings)?,
        Err(reason) => case.explain(reason),
    }
    Ok(case.verdict)
}
