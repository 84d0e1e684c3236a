//! The attempt to decide a claim for lists of every length.

use itertools::Itertools;

use super::attempt::Attempt;
use super::case::Case;
use crate::claim::{Counterexample, Statement};
use crate::error::Result;
use crate::expr::WHOLE_LIST;
use crate::fill::lists::ListSearch;
use crate::laws::{self, Effort};
use crate::proof::{ListGoal, ProvedClaim, Suspect, Target, Theorem, Unproved};

/// The entries of the options that a search from a suspect position may visit, in about half a
/// second.
const REPLAY: u64 = 1 << 25;

impl Attempt<'_> {
    /// Takes the claim itself for a law, and then any law that is guessed.
    pub(super) fn on_lists(self, case: &mut Case) -> Result<()> {
        let Self { game, effort, settings, .. } = self;
        if !case.is_open() {
            return Ok(());
        }
        if !case.statement.others.is_empty() {
            case.explain(Unproved::NotDefinable("another game in a claim about lists".to_owned()));
            return Ok(());
        }
        let least = |(name, least): (&String, &i64)| match name == WHOLE_LIST {
            true => format!("all(entry >= {least} for entry in {name})"),
            false => format!("{name} >= {least}"),
        };
        let bounded = case.statement.shape.columns().iter().zip(&case.from).filter(|it| *it.1 > 0);
        let claim = bounded
            .map(least)
            .fold(case.statement.written().clone(), |claim, it| claim.and_where(&it));
        let claim = case.statement.alike(&claim, game, settings)?;
        let Some(reason) = self.try_candidate(case, &claim, &claim)? else { return Ok(()) };
        case.explain(&reason);
        // Where the rules are at fault, no other law would do better.
        if effort >= Effort::Brief && !matches!(reason, Unproved::NoEnd | Unproved::RuleFault(_)) {
            let target = if claim.level(0) == Some(0) { Target::Outcomes } else { Target::Nimbers };
            laws::lists::try_guesses(game, target, settings, |guess| {
                let candidate = claim.alike(guess, game, settings)?;
                Ok(self.try_candidate(case, &candidate, &claim)?.is_none().then_some(()))
            })?;
        }
        Ok(())
    }

    /// Why the `claim` is still open after the `candidate` has been tried as its law, if it is.
    fn try_candidate(
        self,
        case: &mut Case,
        candidate: &Statement,
        claim: &Statement,
    ) -> Result<Option<Unproved>> {
        let rules = self.game.list_rules().expect("a game of lists");
        let goal = ListGoal { rules, convention: self.game.convention, candidate, claim };
        let doubt = match goal.prove(self.effort.budget().proof, self.settings)? {
            Ok(law) => {
                case.verdict.prove(&ProvedClaim::of_lists(&law), &case.from);
                case.verdict.certificate = self.certifies.then(|| law.certificate()).flatten();
                return Ok(None);
            }
            Err(doubt) => doubt,
        };
        let found = doubt.suspect.and_then(|suspect| self.replay(claim, &suspect));
        self.settings.check_cancelled()?;
        let Some((counterexample, grounds)) = found else { return Ok(Some(doubt.reason)) };
        case.verdict.refute(counterexample, (Theorem::ListInduction, grounds));
        Ok(None)
    }

    /// A counterexample at the `suspect` position or in play from it, with how its value is known.
    fn replay(
        self,
        claim: &Statement,
        Suspect { parameters, position, value }: &Suspect,
    ) -> Option<(Counterexample, String)> {
        let (member, is_exact) = (self.game.member(parameters).ok()?, !self.game.is_misere());
        let rules = member.list_rules()?;
        rules.has(position).ok()?.then_some(())?;
        let mut search = ListSearch::new(rules, self.game.convention, self.settings);
        let searched =
            search.value_within(position, REPLAY / (position.len() as u64 + 4)).ok().flatten();
        let valued = search
            .valued()
            .chain(searched.map(|it| (&position[..], it)))
            .sorted_by_key(|&(it, _)| (it.len(), it));
        if let Some(found) = valued
            .into_iter()
            .find_map(|(it, value)| claim.refuted_by(parameters, it, (value, is_exact)))
        {
            return Some((
                found,
                "The induction fails near this list, whose value a search of its moves then gave."
                    .to_owned(),
            ));
        }
        let found =
            claim.refuted_by(parameters, position, value.filter(|_| searched.is_none())?)?;
        Some((
            found,
            "The value of this list comes from a law that the induction proves for every length."
                .to_owned(),
        ))
    }
}
