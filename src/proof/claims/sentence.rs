//! A claim about one position as formulas, given what its nimbers stand for.
//!
//! The first tracks are the open parameters.

use crate::automata::{Formula, Numeration, Solver, Track};
use crate::claim::{Statement, Variable, period_figure};
use crate::error::Result;
use crate::expr::{Comparison, Expr, Source};
use crate::pattern::Periodicity;
use crate::proof::sentence::{Arithmetic, Decided, Names, Term, Unproved, Values};
use crate::proof::{PROOF_STEPS, in_a_numeration};
use crate::settings::Settings;

/// What the nimbers of the claim's own game, which is number 0, and of the others stand for.
pub(super) trait Nimbers {
    /// The nimber of `position`, whose kind comes first if it has one, and where that is no position.
    fn at(
        &self,
        arithmetic: &mut Arithmetic,
        game: usize,
        position: &[Term],
    ) -> Decided<(Term, Formula)>;

    /// The law of the claim's own game, and the periods that are known of its kinds.
    fn own_law(&self) -> Option<(&Values, &[Periodicity])> {
        None
    }
}

/// The law of each game, and the periods of the first.
pub(super) struct Laws<'a>(pub(super) &'a [Values], pub(super) Vec<Periodicity>);

impl Nimbers for Laws<'_> {
    fn at(
        &self,
        arithmetic: &mut Arithmetic,
        game: usize,
        position: &[Term],
    ) -> Decided<(Term, Formula)> {
        self.0[game].at(arithmetic, position)
    }

    fn own_law(&self) -> Option<(&Values, &[Periodicity])> {
        Some((&self.0[0], &self.1))
    }
}

pub(super) struct Sentence {
    /// Where the claim is made and has a value.
    pub(super) speaks: Formula,
    /// Where it is false, or it or its filter has a fault.
    pub(super) fails: Formula,
    /// Where it or its filter asks for a position that does not exist.
    pub(super) skips: Formula,
}

/// The names of a claim at one position.
pub(super) struct At<'a> {
    statement: &'a Statement,
    nimbers: &'a dyn Nimbers,
    position: &'a [Term],
    pub(super) nimber: Term,
    exists: Formula,
    /// The period in terms of open parameters if the claim reads it, and where there is one.
    period: Option<(Term, Formula)>,
    figures: Option<Periodicity>,
}

impl Statement {
    /// How many coordinates a position has, besides its kind.
    pub(super) fn width(&self) -> usize {
        self.shape.columns().len() - usize::from(self.has_kinds)
    }

    /// The tracks of the open parameters, and then those of [`Self::position`].
    pub(super) fn tracks(&self) -> Vec<Track> {
        (0..(self.open() + self.width()) as Track).collect()
    }

    /// The position of this kind whose coordinates are the tracks after the parameters.
    pub(super) fn position(&self, kind: usize) -> Vec<Term> {
        let coordinates = self.tracks().into_iter().skip(self.open()).map(Term::track);
        self.has_kinds
            .then(|| Term::constant(kind as i128))
            .into_iter()
            .chain(coordinates)
            .collect()
    }

    /// An arithmetic in which [`Self::tracks`] are taken.
    pub(super) fn arithmetic(&self, numeration: Numeration) -> Arithmetic {
        Arithmetic::new(numeration, self.tracks().len()).with_parameters(self.open())
    }

    /// Says that the open parameters are in their scope. It has a value everywhere, by
    /// [`Self::covers_scope`].
    pub(super) fn is_in_scope(&self, arithmetic: &mut Arithmetic) -> Decided<Formula> {
        Ok(arithmetic.test(&self.in_scope, &self.parameter_terms())?.value)
    }

    fn parameter_terms(&self) -> Vec<Term> {
        (0..self.open() as Track).map(Term::track).collect()
    }

    /// Whether tracks can hold all values of the open parameters, and their scope has no fault. That is
    /// so unless natural numbers meet the condition that the scope `has_negatives`.
    pub(crate) fn covers_scope(
        &self,
        has_negatives: &Expr,
        settings: &Settings,
    ) -> Result<Decided<bool>> {
        let has_negatives = self.scope.compile(has_negatives, &Source::default())?;
        let covers = in_a_numeration(None, |numeration| {
            let (arithmetic, names) = (&mut self.arithmetic(numeration), self.parameter_terms());
            let (scope, negative) = (
                arithmetic.test(&self.in_scope, &names)?,
                arithmetic.test(&has_negatives, &names)?,
            );
            let fails = Formula::any([scope.fault, negative.fault, negative.value]);
            Ok(!Solver::new(numeration, PROOF_STEPS, settings).is_satisfiable(&fails)?)
        });
        settings.check_cancelled().map(|()| covers)
    }

    pub(super) fn at<'a>(
        &'a self,
        arithmetic: &mut Arithmetic,
        nimbers: &'a dyn Nimbers,
        position: &'a [Term],
    ) -> Decided<At<'a>> {
        let (nimber, is_outside) = nimbers.at(arithmetic, 0, position)?;
        let kind = position[0].as_constant().filter(|_| self.has_kinds).unwrap_or(0) as usize;
        let figures = nimbers.own_law().and_then(|law| law.1.get(kind).copied());
        let reads_period = self.variables.contains(&Some(Variable::Period(0)));
        let general = nimbers.own_law().filter(|law| reads_period && law.0.parameters > 0);
        let period =
            general.map(|law| law.0.period(arithmetic, kind, self.holds_outcomes)).transpose()?;
        Ok(At { statement: self, nimbers, position, nimber, exists: !is_outside, period, figures })
    }
}

impl At<'_> {
    /// The positions that the filter chooses, and those at which it has a fault. It must have no lookup.
    pub(super) fn chosen(&self, arithmetic: &mut Arithmetic) -> Decided<(Formula, Formula)> {
        let Some(filter) = &self.statement.filter else {
            return Ok((self.exists.clone(), Formula::constant(false)));
        };
        let filter = arithmetic.test(filter, self)?;
        Ok((self.exists.and(&filter.value), self.exists.and(&filter.fault)))
    }

    /// The claim, which is made only where the coordinates are at least `from`.
    pub(super) fn sentence(&self, arithmetic: &mut Arithmetic, from: &[i64]) -> Decided<Sentence> {
        let statement = self.statement;
        let mut chosen = self.exists.and(&statement.is_in_scope(arithmetic)?);
        for (coordinate, &from) in self.position.iter().zip(from).filter(|it| *it.1 > 0) {
            let from = Term::constant(from.into());
            chosen = chosen.and(&arithmetic.compare(coordinate, Comparison::AtLeast, &from)?);
        }
        let (mut fails, mut skips) = (Formula::constant(false), Formula::constant(false));
        if let Some((_, has_period)) = &self.period {
            fails = chosen.and(&!has_period);
        }
        if let Some(filter) = &statement.filter {
            let filter = arithmetic.test(filter, self)?;
            (fails, skips) = (fails.or(&chosen.and(&filter.fault)), chosen.and(&filter.outside));
            chosen = Formula::all([chosen, !filter.outside, filter.value]);
        }
        let claim = arithmetic.test(&statement.claim, self)?;
        let speaks = chosen.and(&!&claim.outside);
        let fails = fails.or(&speaks.and(&claim.fault.or(&!claim.value)));
        Ok(Sentence { speaks, fails, skips: skips.or(&chosen.and(&claim.outside)) })
    }
}

impl Names for At<'_> {
    fn allows_unknowns(&self) -> bool {
        true
    }

    fn variable(&self, arithmetic: &mut Arithmetic, index: usize) -> Decided<Term> {
        Ok(match self.statement.variables[index].expect("a variable that the claim reads") {
            Variable::Parameter(index) => Term::track(index as Track),
            Variable::Coordinate(column) => self.position[column].clone(),
            Variable::Nimber => self.nimber.clone(),
            Variable::Loses => Term::truth(&arithmetic.is_zero(&self.nimber)?),
            Variable::Period(figure) => match (self.figures, &self.period) {
                (Some(figures), _) => Term::constant(period_figure(figures, figure).into()),
                (None, Some((period, _))) if figure == 0 => period.clone(),
                _ => return Err(Unproved::NotDefinable("a period that is not known".to_owned())),
            },
        })
    }

    fn call(
        &self,
        arithmetic: &mut Arithmetic,
        function: usize,
        arguments: &[Term],
    ) -> Decided<(Term, Formula)> {
        let (game, code) = self.statement.functions[function].target();
        let code = code.map(|code| Term::constant(code.into()));
        self.nimbers.at(
            arithmetic,
            game,
            &Vec::from_iter(code.into_iter().chain(arguments.to_vec())),
        )
    }
}
