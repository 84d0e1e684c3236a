//! Proving a formula for the nimbers or the outcomes from the rules, by induction.
//!
//! Suppose that play always ends. Then a function is the nimber everywhere exactly when it is, at
//! every position, the mex of its own values at the options. Likewise a set is that of the
//! P-positions exactly when it holds just those positions that have no option in it. Each of these
//! is a first-order sentence about the coordinates, which automata decide.

mod argument;
mod candidate;
mod law;
mod local;
mod moves;
mod periods;
#[cfg(test)]
pub(crate) mod random_tests;
mod region;
mod step;
mod termination;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use super::sentence::{Decided, Unproved};
use crate::automata::{Numeration, Solver};
use crate::error::Result;
use crate::game::Game;
use crate::nimber::Convention;
use crate::rules::Ruleset;
pub(crate) use crate::settings::PROOF_STEPS;
use crate::settings::Settings;
pub(crate) use candidate::{Candidate, Describe};
pub(crate) use law::InductiveLaw;
use law::Proof;
pub(crate) use local::{Local, Spot};
use moves::{Moves, Rules};
pub(crate) use periods::Periodic;
use termination::Descent;

/// What came of a candidate for the law.
#[derive(Debug)]
pub(crate) enum Attempt {
    Proved(InductiveLaw),
    Refuted(Refutation),
    Open(Unproved),
}

/// A position at which the candidate is wrong or has no value, and right on all that play reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refutation {
    /// With the kind first, if it has one.
    pub(crate) position: Vec<i128>,
    /// The true nimber, or else 0 for P and 1 for N.
    pub(crate) value: u128,
    pub(crate) has_nimbers: bool,
    /// Whether the candidate is right at every position before this one in table order.
    pub(crate) is_first: bool,
}

/// The prover for one game.
#[derive(Debug)]
pub(crate) struct Induction {
    rules: Arc<Rules>,
    /// The proof that play ends, which serves every candidate.
    descent: OnceLock<Decided<Descent>>,
}

impl Induction {
    /// The prover for `game`, if the game states its moves as formulas. It remembers what it has
    /// proved about the rules, so one prover should serve all the candidates for a game.
    pub(crate) fn of(game: &Game) -> Option<Self> {
        let file = game.rule_file()?;
        let names = file.kinds.iter().map(|kind| &kind.name).filter(|_| file.has_kinds());
        assert!(names.eq(&game.rules.kinds()), "the rule text has other kinds");
        let is_plain = game.convention == Convention::Normal && !file.splits();
        assert!(is_plain || file.restatement.heap.is_none(), "a heap beside the wrong game");
        let rules = Rules {
            text: file.rule_text().unwrap_or_default(),
            columns: file.columns.clone(),
            kinds: file.kinds.clone(),
            has_kinds: file.has_kinds(),
            has_sums: file.splits(),
            constants: game.rules.constants(),
            convention: game.convention,
            restatement: file.restatement.clone(),
        };
        Some(Self { rules: Arc::new(rules), descent: OnceLock::new() })
    }

    /// Whether a move can leave a sum of games, so that only the nimbers can be proved.
    pub(crate) fn has_sums(&self) -> bool {
        self.rules.has_sums
    }

    /// Whether the first coordinates are open parameters.
    pub(crate) fn has_parameters(&self) -> bool {
        self.rules.parameters() > 0
    }

    /// The largest size of the Nim heap beside the game, if it has one.
    pub(crate) fn heap(&self) -> Option<i64> {
        self.rules.restatement.heap
    }

    /// Why no candidate at all can be proved.
    pub(crate) fn obstacle(&self, settings: &Settings) -> Result<Option<Unproved>> {
        Ok(self.descent(settings)?.as_ref().err().cloned())
    }

    fn descent(&self, settings: &Settings) -> Result<&Decided<Descent>> {
        if let Some(descent) = self.descent.get() {
            return Ok(descent);
        }
        let descent = in_a_numeration(None, |numeration| {
            if self.rules.convention.is_misere() && self.rules.has_sums {
                return Err(Unproved::MisereSums);
            }
            let mut moves = Moves::new(&self.rules, numeration)?;
            let mut solver = Solver::new(numeration, PROOF_STEPS, settings);
            moves.require_no_fault(&self.rules, &mut solver)?;
            let has_region = !self.rules.restatement.region.is_empty();
            if has_region && solver.is_satisfiable(&moves.leaves(&moves.domains, &moves.domains))? {
                return Err(Unproved::LeavesRegion);
            }
            Descent::find(&mut moves, self.rules.own_columns(), &mut solver)
        });
        settings.check_cancelled()?;
        Ok(self.descent.get_or_init(|| descent))
    }

    /// Proves `candidate` or finds where it is wrong, within `steps` steps of the automata.
    pub(crate) fn prove(
        &self,
        candidate: &Candidate,
        steps: u64,
        settings: &Settings,
    ) -> Result<Attempt> {
        self.prove_described(&candidate.compile(&self.rules)?, steps, settings)
    }

    /// As [`Self::prove`], for any description that can be made a formula.
    pub(crate) fn prove_described(
        &self,
        candidate: &dyn Describe,
        steps: u64,
        settings: &Settings,
    ) -> Result<Attempt> {
        let descent = match self.descent(settings)? {
            Ok(descent) => descent,
            Err(obstacle) => return Ok(Attempt::Open(obstacle.clone())),
        };
        let attempt = in_a_numeration(candidate.numeration(), |numeration| {
            let solver = Solver::new(numeration, steps, settings);
            Proof::unchecked(&self.rules, descent, candidate, numeration, solver)?.check()
        });
        settings.check_cancelled()?;
        Ok(attempt.unwrap_or_else(Attempt::Open))
    }
}

/// Runs `job` in the `given` numeration. Without one, runs it in base 2, and again in another
/// numeration if it asks for that.
pub(crate) fn in_a_numeration<T>(
    given: Option<Numeration>,
    job: impl Fn(Numeration) -> Decided<T>,
) -> Decided<T> {
    match job(given.unwrap_or(Numeration::BINARY)) {
        Err(Unproved::OtherNumeration(_, wanted)) if given.is_none() => job(wanted),
        result => result,
    }
}
