//! One claim about one game, on its way from a table to a verdict.

use super::scope;
use super::{ClaimStatus, Verdict};
use crate::claim::{Claim, Statement, Tables, Variable};
use crate::error::Result;
use crate::game::Member;
use crate::proof::{Inducted, Induction, Law, Local, Proposal, Settled, Theorem, Unproved};
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// A claim that has been checked on a game's table. Laws may then decide it for all positions.
pub(super) struct Case<'a> {
    pub(super) statement: Statement,
    table: &'a Table,
    /// For each column, the least value about which the claim is made.
    pub(super) from: Vec<i64>,
    pub(super) verdict: Verdict,
    /// Whether a law has shown that the claim speaks of no position.
    pub(super) is_vacuous: bool,
}

impl<'a> Case<'a> {
    /// Checks `claim` on the table. A claim about a period is undecided if `tables` have none.
    pub(super) fn check(
        member: &Member,
        claim: &Claim,
        bounds: &Bounds,
        tables: Tables<'a>,
        settings: &Settings,
    ) -> Result<Self> {
        let table = tables.own;
        let statement =
            Statement::new(claim, member, &table.shape, table.holds_outcomes(), settings)?;
        let mut case = Self::new(statement, table, bounds);
        let Self { statement, verdict, .. } = &mut case;
        verdict.status = ClaimStatus::Undecided;
        if !(claim.needs_period() && tables.periods.is_empty()) {
            let checked = statement.check(tables, settings)?;
            let is_false = checked.counterexample.is_some();
            verdict.status = if is_false { ClaimStatus::False } else { ClaimStatus::Holds };
            (verdict.checked, verdict.skipped) = (checked.checked, checked.skipped);
            verdict.counterexample = checked.counterexample;
        }
        Ok(case)
    }

    /// A `statement` that is taken to hold on the `table`, which lies within `bounds`.
    pub(super) fn new(statement: Statement, table: &'a Table, bounds: &Bounds) -> Self {
        let scope = table.columns().iter().cloned().zip(scope::extents(&*table.shape)).collect();
        let listings = scope::of_lists(&*table.shape, bounds).into_iter().collect();
        let verdict = Verdict { scope, listings, ..Verdict::unproved(String::new()) };
        // The bounds have no entry for a position's kind.
        let has_kinds = usize::from(statement.has_kinds);
        let start = |column: usize| column.checked_sub(has_kinds).map_or(0, |it| bounds.start(it));
        let from = (0..table.columns().len()).map(|column| start(column) as i64).collect();
        Self { statement, table, from, verdict, is_vacuous: false }
    }

    /// Whether the claim holds on the table, and nothing is known beyond it.
    pub(super) fn is_open(&self) -> bool {
        self.verdict.status == ClaimStatus::Holds && !self.is_vacuous
    }

    /// Whether the claim is open, or false with perhaps an earlier counterexample.
    pub(super) fn needs_a_law(&self) -> bool {
        self.is_open() || self.verdict.counterexample.as_ref().is_some_and(|it| !it.is_first)
    }

    /// Whether the claim reads `g`, and has a counterexample at which that is not known.
    pub(super) fn lacks_a_nimber(&self) -> bool {
        self.statement.variables.contains(&Some(Variable::Nimber))
            && self.verdict.counterexample.as_ref().is_some_and(|it| it.nimber.is_none())
    }

    /// The orders of the coordinates that keep the table's values, if the claim is made only in places.
    pub(super) fn symmetries(&self) -> Vec<Vec<usize>> {
        let is_partial = !self.statement.conditions().is_empty();
        if is_partial { self.statement.symmetries(self.table) } else { Vec::new() }
    }

    /// Makes a further `attempt`. Why that fails is mostly of less interest than the reason so far, unless
    /// more steps might help.
    pub(super) fn quietly(&mut self, attempt: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let reason = self.verdict.argument.clone();
        attempt(self)?;
        if self.is_open() && self.verdict.argument != Unproved::OutOfSteps.to_string() {
            self.explain(reason);
        }
        Ok(())
    }

    /// Gives the reason why the claim is not proved.
    pub(super) fn explain(&mut self, reason: impl ToString) {
        if self.verdict.status != ClaimStatus::False {
            self.verdict.argument = reason.to_string();
        }
    }

    /// Takes the claim itself for a description of all values, and tries to prove that. Returns the
    /// law, against which the claim must still be decided. See [`Proposal`] for what else it is given.
    pub(super) fn induct(
        &mut self,
        induction: &Induction,
        (symmetries, known, others): (&[Vec<usize>], Option<&Law>, &[&Law]),
        steps: u64,
        settings: &Settings,
    ) -> Result<Result<Option<Law>, Unproved>> {
        let proposal =
            Proposal { statement: &self.statement, from: &self.from, symmetries, known, others };
        Ok(match proposal.induct(induction, steps, settings)? {
            Inducted::Law(law) => Ok(Some(law.into())),
            Inducted::False(counterexample, argument) => {
                self.verdict.refute(counterexample, (Theorem::Induction, argument));
                Ok(None)
            }
            Inducted::Open(unproved) => Err(unproved),
        })
    }

    /// Tries to prove the claim as a relation in its `games`. See [`Statement::relate`].
    pub(super) fn relate(
        &mut self,
        games: &[Local],
        asked: (u64, bool),
        settings: &Settings,
    ) -> Result<()> {
        match self.statement.relate(games, &self.from, asked, settings)? {
            Ok((proof, certificate)) => {
                self.verdict.prove(&proof, &self.from);
                self.verdict.certificate = certificate;
            }
            Err(reason @ Unproved::OutOfSteps) => self.explain(reason),
            Err(_) => {}
        }
        Ok(())
    }

    /// Decides the claim from the game's `law` and those of the `others`, or says why it cannot.
    pub(super) fn decide(&mut self, law: &Law, others: &[&Law], settings: &Settings) -> Result<()> {
        let settled = self.statement.settle(law, others, &self.from, settings)?;
        // A counterexample that is known gives way only to the very first, or to one that says more.
        let takes_any = self.lacks_a_nimber() && self.needs_a_law();
        if !self.is_open()
            && !matches!(&settled, Settled::False(found) if found.is_first || takes_any)
        {
            return Ok(());
        }
        match settled {
            Settled::Vacuous => (self.is_vacuous, self.verdict.argument) = (true, String::new()),
            Settled::True(proof) => self.verdict.prove(&proof, &self.from),
            Settled::False(counterexample) => {
                let (theorem, grounds) = self.statement.grounds(law, others);
                let argument = format!("The values outside the table come from a proof. {grounds}");
                self.verdict.refute(counterexample, (theorem, argument));
            }
            Settled::Open(reason) => self.explain(reason),
        }
        Ok(())
    }

    /// Adds the laws and the claim as one sentence for MONA, if the claim is proved and they have such
    /// a form.
    pub(super) fn certify(&mut self, law: &Law, others: &[&Law]) {
        if self.verdict.status == ClaimStatus::Proved {
            self.verdict.certificate = self.statement.certificate(law, others, &self.from);
        }
    }
}
