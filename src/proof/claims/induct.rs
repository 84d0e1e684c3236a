//! Takes a candidate for the law from the claim itself, and has induction prove it.

use crate::automata::{Formula, Track};
use crate::claim::{Counterexample, Function, Statement, Value, Variable, in_words};
use crate::error::Result;
use crate::expr::{Lookup, Program};
use crate::proof::sentence::{Arithmetic, Decided, Names, Term, is_limit};
use crate::proof::{Attempt, Describe, Induction, InductiveLaw, Refutation, Unproved};
use crate::settings::Settings;
use crate::table::Table;

/// What came of a claim as the law of its game.
#[derive(Debug)]
pub(crate) enum Inducted {
    /// The claim itself is still to be decided against this law.
    Law(InductiveLaw),
    /// With the argument in whole sentences.
    False(Counterexample, String),
    Open(Unproved),
}

impl Statement {
    /// Tries the claim as a description of every nimber or every outcome, whatever its filter and
    /// `from` say. Those two decide only whether a position that refutes it is a counterexample.
    pub(crate) fn induct(
        &self,
        induction: &Induction,
        table: &Table,
        from: &[i64],
        steps: u64,
        settings: &Settings,
    ) -> Result<Inducted> {
        Ok(match induction.prove_described(self, steps, settings)? {
            Attempt::Proved(law) => Inducted::Law(law),
            Attempt::Refuted(refutation) => self.refuted(&refutation, table, from)?,
            Attempt::Open(reason) => Inducted::Open(reason),
        })
    }

    /// The evaluator has the last word on whether the claim is false at the position.
    fn refuted(&self, refutation: &Refutation, table: &Table, from: &[i64]) -> Result<Inducted> {
        let position = Value::of_position(&*table.shape, refutation.position.iter().copied());
        let open = Inducted::Open(Unproved::Elsewhere(in_words(&position)));
        let narrow = refutation.position.iter().map(|&it| i64::try_from(it).ok());
        let (Some(at), Ok(value)) =
            (narrow.collect::<Option<Vec<_>>>(), refutation.value.try_into())
        else {
            return Ok(open);
        };
        let knows_nimber = refutation.has_nimbers || value == 0;
        let is_admitted =
            at.iter().zip(from).skip(self.has_kinds.into()).all(|(at, from)| at >= from);
        if !is_admitted || !knows_nimber && self.reads_nimbers() {
            return Ok(open);
        }
        let Some(variables) = self.variables_at(&at, value, &[]) else { return Ok(open) };
        let own =
            OnePosition { statement: self, position: &at, nimber: knows_nimber.then_some(value) };
        for (program, wanted) in
            self.filter.iter().map(|it| (it, true)).chain([(&self.claim, false)])
        {
            let truth = program.evaluate(&variables, &own);
            if truth.is_err_and(|fault| is_limit(fault.cause)) {
                return Ok(open);
            }
            let truth = truth.map_err(|fault| program.error(fault, in_words(&position)))?;
            if truth.map(|truth| truth != 0) != Some(wanted) {
                return Ok(open);
            }
        }
        let evaluate = |program: &Program| Some(program.evaluate(&variables, &own).ok()??.into());
        let has_no_nimber = table.holds_outcomes() || !knows_nimber;
        let found = self.counterexample(position, refutation.value, has_no_nimber, &evaluate);
        let argument = format!(
            "Induction on the rules proves that the claim gives the right {} at every position \
             that play can reach from this one, and this one's value follows from its options.",
            if refutation.has_nimbers { "nimber" } else { "winner" }
        );
        // At an earlier position the claim can still be false in what it says of a nimber, if it
        // fixes only who wins, and in how it compares kinds.
        let says_more =
            !refutation.has_nimbers && self.reads_nimbers() || self.has_kinds && self.has_lookups();
        let is_first = refutation.is_first && !says_more;
        Ok(Inducted::False(Counterexample { is_first, ..found }, argument))
    }
}

/// A table with one entry.
struct OnePosition<'a> {
    statement: &'a Statement,
    position: &'a [i64],
    nimber: Option<i64>,
}

impl Lookup for OnePosition<'_> {
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64> {
        let is_own = match self.statement.functions[function] {
            Function::Own => arguments == self.position,
            Function::Kind(code) => self.position.split_first() == Some((&code, arguments)),
            Function::Other(_) => false,
        };
        self.nimber.filter(|_| is_own)
    }
}

/// A claim allows a position each value with which it would be true there.
impl Describe for Statement {
    fn allows(&self, arithmetic: &mut Arithmetic, kind: usize, width: usize) -> Decided<Formula> {
        let kinds = self.functions.iter().filter(|it| matches!(it, Function::Kind(_))).count();
        let value = |code| if code == kind { width as Track } else { arithmetic.fresh() };
        let values = (0..kinds.max(kind + 1)).map(value).collect();
        let claim =
            arithmetic.test(&self.claim, &Supposed { statement: self, kind, width, values })?;
        Ok(claim.value.and(&!claim.fault))
    }

    fn has_nimbers(&self) -> Option<bool> {
        (!self.reads_nimbers()).then_some(false)
    }

    fn in_words(&self) -> String {
        format!("`{}`", self.text.expr)
    }
}

/// The names at a position whose value, and those of the other kinds with its coordinates, are
/// tracks.
struct Supposed<'a> {
    statement: &'a Statement,
    kind: usize,
    width: usize,
    /// By kind.
    values: Vec<Track>,
}

impl Names for Supposed<'_> {
    fn variable(&self, _: &mut Arithmetic, index: usize) -> Decided<Term> {
        let value = self.values[self.kind];
        Ok(match self.statement.variables[index].expect("a variable that the claim reads") {
            Variable::Coordinate(column) => self.statement.coordinate(self.kind, column),
            Variable::Nimber => Term::track(value),
            Variable::Loses => Term::truth(&Formula::is(value, 0)),
            Variable::Period(_) => return Err(Unproved::NotWhole),
        })
    }

    fn call(
        &self,
        _: &mut Arithmetic,
        function: usize,
        arguments: &[Term],
    ) -> Decided<(Term, Formula)> {
        let (code, coordinates) = match self.statement.functions[function] {
            Function::Own if self.statement.has_kinds => {
                (arguments[0].as_constant(), &arguments[1..])
            }
            Function::Own => (Some(0), arguments),
            Function::Kind(code) => (Some(code.into()), arguments),
            Function::Other(_) => return Err(Unproved::NotWhole),
        };
        let are_own = coordinates.iter().map(Term::as_track).eq((0..self.width as Track).map(Some));
        let value = code.and_then(|code| self.values.get(usize::try_from(code).ok()?));
        let &value = value.filter(|_| are_own).ok_or(Unproved::NotWhole)?;
        Ok((Term::track(value), Formula::constant(false)))
    }
}
