//! One claim about one game, on its way from a table to a verdict.

use super::scope::{self, Extent};
use super::{ClaimStatus, Verdict, statement};
use crate::claim::{Claim, Conclusion, Counterexample, Inducted, Settled, Statement, Tables};
use crate::error::Result;
use crate::game::Member;
use crate::proof::{Induction, InductiveLaw, Law, Theorem, Unproved};
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// A claim that has been checked on a game's table. Laws may then decide it for all positions.
pub(super) struct Case<'a> {
    statement: Statement,
    table: &'a Table,
    /// For each column, the least value about which the claim is made.
    from: Vec<i64>,
    pub(super) verdict: Verdict,
}

/// The law of another game that a claim reads, with the name that calls it.
pub(super) type NamedLaw<'a> = (&'a str, &'a Law);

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
        let statement = statement(claim, member, &*table.shape, table.holds_outcomes(), settings)?;
        let mut verdict = Verdict {
            status: ClaimStatus::Undecided,
            scope: table.columns().iter().cloned().zip(scope::extents(&*table.shape)).collect(),
            checked: 0,
            skipped: 0,
            counterexample: None,
            theorem: None,
            rests_on: None,
            argument: String::new(),
            certificate: None,
            listings: Vec::new(),
        };
        if !(claim.needs_period() && tables.periods.is_empty()) {
            let checked = statement.check(tables, settings)?;
            let is_false = checked.counterexample.is_some();
            verdict.status = if is_false { ClaimStatus::False } else { ClaimStatus::Holds };
            (verdict.checked, verdict.skipped) = (checked.checked, checked.skipped);
            verdict.counterexample = checked.counterexample;
        }
        // The bounds have no entry for a position's kind.
        let has_kinds = usize::from(!member.game.rules.kinds().is_empty());
        let start = |column: usize| column.checked_sub(has_kinds).map_or(0, |it| bounds.start(it));
        let from = (0..table.columns().len()).map(|column| start(column) as i64).collect();
        Ok(Self { statement, table, from, verdict })
    }

    /// Whether the claim holds on the table, and nothing is known beyond it.
    pub(super) fn is_open(&self) -> bool {
        self.verdict.status == ClaimStatus::Holds
    }

    /// Whether the claim is open, or false with perhaps an earlier counterexample.
    pub(super) fn needs_a_law(&self) -> bool {
        self.is_open() || self.verdict.counterexample.as_ref().is_some_and(|it| !it.is_first)
    }

    /// Whether the claim asks for more than who wins.
    pub(super) fn reads_nimbers(&self) -> bool {
        self.statement.reads_nimbers()
    }

    /// Gives the reason why the claim is not proved.
    pub(super) fn explain(&mut self, reason: impl ToString) {
        if self.verdict.status != ClaimStatus::False {
            self.verdict.argument = reason.to_string();
        }
    }

    /// Takes the claim itself for a description of all values, and tries to prove that. Returns the
    /// law, against which the claim must still be decided.
    pub(super) fn induct(
        &mut self,
        induction: &Induction,
        steps: u64,
        settings: &Settings,
    ) -> Result<Result<Option<InductiveLaw>, Unproved>> {
        Ok(match self.statement.induct(induction, self.table, &self.from, steps, settings)? {
            Inducted::Law(law) => Ok(Some(law)),
            Inducted::False(counterexample, argument) => {
                self.refute(counterexample, Theorem::Induction, argument);
                Ok(None)
            }
            Inducted::Open(unproved) => Err(unproved),
        })
    }

    /// Decides the claim from the game's `law` and those of the `others`, or says why it cannot.
    pub(super) fn decide(
        &mut self,
        law: &Law,
        others: &[NamedLaw<'_>],
        settings: &Settings,
    ) -> Result<()> {
        let (theorem, mut argument) = law.grounds();
        for (name, law) in others {
            let (theorem, grounds) = law.grounds();
            argument += &format!(" For {name}, by {theorem}: {grounds}");
        }
        let settled =
            self.statement.settle(self.table, law, &laws(others), &self.from, settings)?;
        // A counterexample that is known gives way only to the very first.
        if !self.is_open() && !matches!(&settled, Settled::False(found) if found.is_first) {
            return Ok(());
        }
        match settled {
            Settled::Vacuous => self.explain(""),
            Settled::True(Conclusion { argument: conclusion, skipped }) => {
                for ((_, extent), &from) in self.verdict.scope.iter_mut().zip(&self.from) {
                    *extent = match (&skipped, from) {
                        (Some(_), _) => Extent::Unskipped(from),
                        (None, 0) => Extent::All,
                        (None, _) => Extent::From(from),
                    };
                }
                argument += &format!(" {conclusion}");
                if let Some(position) = skipped {
                    argument += &format!(
                        " Nothing is proved where the claim asks for a position that does not \
                         exist, as it does at {position}."
                    );
                }
                self.explain(argument);
                self.verdict.settle(ClaimStatus::Proved, theorem);
            }
            Settled::False(counterexample) => {
                let argument =
                    format!("The values outside the table come from a proof. {argument}");
                self.refute(counterexample, theorem, argument);
            }
            Settled::Open(reason) => self.explain(reason),
        }
        Ok(())
    }

    /// The laws and the claim as one sentence for MONA, if they have such a form.
    pub(super) fn certificate(&self, law: &Law, others: &[NamedLaw<'_>]) -> Option<String> {
        self.statement.certificate(law, &laws(others), &self.from)
    }

    fn refute(&mut self, counterexample: Counterexample, theorem: Theorem, argument: String) {
        self.verdict.argument = argument;
        self.verdict.settle(ClaimStatus::False, theorem);
        self.verdict.counterexample = Some(counterexample);
    }
}

fn laws<'a>(others: &[NamedLaw<'a>]) -> Vec<&'a Law> {
    others.iter().map(|other| other.1).collect()
}
