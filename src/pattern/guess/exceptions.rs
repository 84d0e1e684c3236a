//! Mending a formula that is wrong at a few small positions.

use std::collections::BTreeMap;

use super::sample::{Point, Sample};
use super::search::{Effort, search};
use super::{Guesser, atoms};
use crate::expr::{Binary, Expr};
use crate::pattern::formula::{among, and, at_most, choice, complexity, equal, fold, or};

/// `formula` with its exceptions named one by one, unless there are more than `most`.
pub(super) fn listed(sample: &Sample, formula: Expr, most: usize) -> Option<Expr> {
    let misses: Vec<_> = sample.misses(&formula).take(most + 1).collect();
    if misses.len() > most {
        return None;
    }
    let mut by_value = BTreeMap::<_, Vec<_>>::new();
    misses.into_iter().for_each(|point| by_value.entry(point.value).or_default().push(point));
    Some(by_value.into_iter().rev().fold(formula, |rest, (value, points)| {
        choice(sample.truths, value.into(), one_of(sample, &points), rest)
    }))
}

fn one_of(sample: &Sample, points: &[Point<'_>]) -> Expr {
    let variables = sample.variables();
    if let [only] = &variables[..] {
        return among(only.clone(), &points.iter().map(|point| point.at[0]).collect::<Vec<_>>());
    }
    let here = |point: &Point<'_>| {
        let each = variables.iter().zip(point.at).map(|(name, &value)| equal(name.clone(), value));
        each.fold(1.into(), and)
    };
    points.iter().map(here).fold(0.into(), or)
}

/// `formula` with up to `most` exceptions, listed or under a rule of their own.
pub(super) fn mended(
    sample: &Sample,
    formula: Expr,
    most: usize,
    guesser: Guesser<'_>,
) -> Option<Expr> {
    let list = listed(sample, formula.clone(), most)?;
    let size = fold(Binary::Max, sample.coordinates());
    let Some(corner) = sample.misses(&formula).filter_map(sample.function(&size)).max() else {
        return Some(formula);
    };
    let inside = at_most(size, corner);
    let start = sample.satisfying(&inside);
    let rule = search(&start, &atoms::of(sample), Effort::PLAIN_GLANCE, guesser);
    let rule = rule.map(|rule| choice(sample.truths, rule, inside, formula));
    [list].into_iter().chain(rule).min_by_key(complexity)
}
