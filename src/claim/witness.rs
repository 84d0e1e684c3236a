//! A counterexample, with the values that show why it is one.

use std::fmt;

use super::names::Statement;
use crate::expr::{Comparison, Expr, Kind, Program};
use crate::table::Shape;

/// What a variable is at a counterexample.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A coordinate or a family's number. One found by proof may exceed 64 bits.
    Number(i128),
    /// A kind, a board, a graph's position or a family's set.
    Name(String),
}

impl Value {
    pub(crate) fn of_position(
        shape: &dyn Shape,
        position: impl Iterator<Item = i128>,
    ) -> Vec<(String, Self)> {
        let value = |(column, coordinate): (usize, i128)| {
            let label = i64::try_from(coordinate).ok().and_then(|code| shape.label(column, code));
            label.map_or(Self::Number(coordinate), |label| Self::Name(label.into_owned()))
        };
        shape.columns().iter().cloned().zip(position.enumerate().map(value)).collect()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

/// A position at which a claim is false. It displays as `a=1, n=5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The family's names, then the coordinates.
    pub position: Vec<(String, Value)>,
    /// The position's nimber. `None` where a game has only outcomes, or a proof did not need it.
    pub nimber: Option<u128>,
    /// Whether the player to move loses there.
    pub loses: bool,
    /// The two sides of the comparison that fails, as written, with their values. A claim that
    /// fails elsewhere than in a comparison has one entry.
    pub sides: Vec<(String, i128)>,
    /// `false` if some positions before this one could not be examined.
    pub is_first: bool,
}

impl fmt::Display for Counterexample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&in_words(&self.position))
    }
}

pub(crate) fn in_words(position: &[(String, Value)]) -> String {
    position.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}

impl Statement {
    /// The names and values of a point: the open parameters, and then a position.
    pub(crate) fn named(&self, point: &[i128]) -> Vec<(String, Value)> {
        let (parameters, position) = point.split_at(self.open());
        let parameters = parameters.iter().copied().map(Value::Number);
        let parameters = self.parameters.open.iter().cloned().zip(parameters);
        parameters.chain(Value::of_position(&*self.shape, position.iter().copied())).collect()
    }

    /// `evaluate` gives a program's value at `position`, whose nimber is `value` if that `is_exact`
    /// and otherwise no less.
    pub(crate) fn counterexample(
        &self,
        position: Vec<(String, Value)>,
        value: u128,
        is_exact: bool,
        evaluate: &dyn Fn(&Program) -> Option<i128>,
    ) -> Counterexample {
        let source = &self.text.source;
        let of = |expr: &Expr| evaluate(&self.scope.compile(expr, source).ok()?);
        let side = |expr: &Expr| {
            let written = source.slice(expr.span);
            let balanced = written.matches('(').count() == written.matches(')').count();
            let text =
                if balanced && !written.is_empty() { written.to_owned() } else { expr.to_string() };
            Some((text, of(expr)?))
        };
        let sides = culprits(&self.text.expr, &of).into_iter().filter_map(side).collect();
        let nimber = (is_exact && !self.holds_outcomes).then_some(value);
        Counterexample { position, nimber, loses: value == 0, sides, is_first: true }
    }
}

/// The parts that make `expr` false. Of alternatives, the last is taken to be the point.
fn culprits<'a>(expr: &'a Expr, of: &impl Fn(&Expr) -> Option<i128>) -> Vec<&'a Expr> {
    let is_false = |part: &Expr| of(part) == Some(0);
    let inner = match &expr.kind {
        Kind::And(parts) => parts.iter().find(|part| is_false(part)),
        Kind::Or(parts) => parts.last(),
        Kind::If { condition, then, otherwise } => {
            Some(if is_false(condition) { &**otherwise } else { then })
        }
        Kind::In(sought, _) => return vec![sought],
        Kind::Compare(first, links) => {
            let fails = |comparison: Comparison, left, right| {
                Some(!comparison.holds(of(left)?.cmp(&of(right)?) as i64, 0))
            };
            let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
            let mut pairs = lefts.zip(links);
            match pairs.find(|(left, link)| fails(link.0, *left, &link.1) == Some(true)) {
                Some((left, link)) => return vec![left, &link.1],
                None => None,
            }
        }
        _ => None,
    };
    inner.map_or_else(|| vec![expr], |inner| culprits(inner, of))
}
