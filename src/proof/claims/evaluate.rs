//! A claim at one point beyond the table. The evaluator has the last word on whether it is false there.

use std::cell::Cell;

use crate::claim::{Counterexample, Statement, Variable, in_words, period_figure};
use crate::error::Result;
use crate::expr::{Lookup, Program};
use crate::pattern::Periodicity;
use crate::proof::sentence::is_limit;

/// The nimber of a position of one of the claim's games, which are counted from its own. With `false` it
/// is only the least that the nimber may be.
pub(super) type Reading<'a> = dyn Fn(usize, &[i128]) -> Option<(i128, bool)> + 'a;

struct Reader<'a> {
    statement: &'a Statement,
    read: &'a Reading<'a>,
    /// Whether every nimber that was read so far was known.
    is_exact: Cell<bool>,
}

impl Lookup for Reader<'_> {
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64> {
        let (game, code) = self.statement.functions[function].target();
        let position: Vec<_> = code.iter().chain(arguments).map(|&it| it.into()).collect();
        let (nimber, is_exact) = (self.read)(game, &position)?;
        self.is_exact.set(self.is_exact.get() && is_exact);
        nimber.try_into().ok()
    }
}

/// What the evaluator says of a claim at one point.
pub(super) enum Evaluated {
    False(Counterexample),
    /// It is true there, or not made.
    Stands,
    /// A number is too large, or a nimber is not known.
    Unknown,
}

impl Statement {
    /// Evaluates the claim at `point`, with the least nimber wherever one is not known. A fault in it is
    /// an error. The `periods` are those of its own game.
    pub(super) fn evaluate(
        &self,
        point: &[i128],
        read: &Reading<'_>,
        periods: &[Periodicity],
    ) -> Result<Evaluated> {
        let Some((value, is_exact)) = read(0, &point[self.open()..]) else {
            return Ok(Evaluated::Unknown);
        };
        let Some(variables) = self.variables_at(point, value, periods) else {
            return Ok(Evaluated::Unknown);
        };
        let reader = Reader { statement: self, read, is_exact: Cell::new(true) };
        for (program, wanted) in
            self.filter.iter().map(|it| (it, true)).chain([(&self.claim, false)])
        {
            match program.evaluate(&variables, &reader) {
                Ok(Some(truth)) if (truth != 0) == wanted => {}
                Ok(Some(_)) => return Ok(Evaluated::Stands),
                Ok(None) => return Ok(Evaluated::Unknown),
                Err(fault) if is_limit(fault.cause) => return Ok(Evaluated::Unknown),
                Err(fault) => return Err(program.error(fault, in_words(&self.named(point)))),
            }
        }
        let reads_nimber = self.variables.contains(&Some(Variable::Nimber));
        let shows_sides = reader.is_exact.get() && (is_exact || !reads_nimber);
        let evaluate = |program: &Program| {
            Some(program.evaluate(&variables, &reader).ok()?.filter(|_| shows_sides)?.into())
        };
        Ok(Evaluated::False(self.counterexample(
            self.named(point),
            value as u128,
            is_exact,
            &evaluate,
        )))
    }

    /// The evaluator's variables at a point with this value. `None` if one is lacking or too large.
    fn variables_at(
        &self,
        point: &[i128],
        value: i128,
        periods: &[Periodicity],
    ) -> Option<Vec<i64>> {
        let position = &point[self.open()..];
        let kind = if self.has_kinds { position[0] as usize } else { 0 };
        let variable = |variable: &Option<Variable>| match *variable {
            None => Some(0),
            Some(Variable::Parameter(index)) => point[index].try_into().ok(),
            Some(Variable::Coordinate(column)) => position[column].try_into().ok(),
            Some(Variable::Nimber) => value.try_into().ok(),
            Some(Variable::Loses) => Some((value == 0).into()),
            Some(Variable::Period(figure)) => Some(period_figure(*periods.get(kind)?, figure)),
        };
        self.variables.iter().map(variable).collect()
    }
}
