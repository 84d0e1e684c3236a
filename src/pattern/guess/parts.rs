//! Values that fall apart: into one term for each coordinate, into a rule for each binary digit, or
//! into a case for each value of a bounded coordinate.

use std::collections::{BTreeSet, HashMap};

use super::sample::{Point, Sample};
use crate::expr::{Binary, Expr};
use crate::pattern::formula::{among, and, choice, equal, fold};

/// The most quantities whose binary digits are read together.
const MOST_DIGITS: usize = 6;

/// The most values of a coordinate that get a case each.
const MOST_CASES: usize = 8;

/// A case for each value of the coordinate that has the fewest, if those are few and another
/// coordinate has many. `solve` is given the positions of one case.
pub(super) fn by_cases(sample: &Sample, solve: impl Fn(&Sample) -> Option<Expr>) -> Option<Expr> {
    let with_values = |coordinate: Expr| {
        let values: BTreeSet<_> =
            sample.points().filter_map(sample.function(&coordinate)).collect();
        (coordinate, values)
    };
    let mut coordinates: Vec<_> = sample.coordinates().into_iter().map(with_values).collect();
    coordinates.sort_by_key(|(_, values)| values.len());
    let [(narrow, values), .., (_, most)] = &coordinates[..] else { return None };
    if values.len() > MOST_CASES || most.len() <= 2 * MOST_CASES {
        return None;
    }
    let mut cases = Vec::<(Expr, Vec<i64>)>::new();
    for &value in values {
        let slice = sample.satisfying(&equal(narrow.clone(), value));
        match cases.iter_mut().find(|(formula, _)| slice.obeys(formula)) {
            Some((_, members)) => members.push(value),
            None => cases.push((solve(&slice.without_redundant_variables())?, vec![value])),
        }
    }
    let (last, _) = cases.pop()?;
    Some(cases.into_iter().rev().fold(last, |rest, (formula, members)| {
        choice(sample.truths, formula, among(narrow.clone(), &members), rest)
    }))
}

/// The xor or sum of a function of each of `parts`, as in a sum of games. `solve` is given the
/// positions at which only one part is above its least value, and that part.
pub(super) fn separated(
    sample: &Sample,
    parts: &[Expr],
    solve: impl Fn(&Sample, &Expr) -> Option<Expr>,
) -> Option<Expr> {
    let functions: Vec<_> = parts.iter().map(|part| sample.function(part)).collect();
    let origin = sample.points().next().filter(|_| parts.len() > 1)?;
    let slice = |moving: usize| {
        let still = (0..parts.len()).filter(|&other| other != moving);
        let still = still.map(|other| Some(equal(parts[other].clone(), functions[other](origin)?)));
        Some(sample.satisfying(&still.collect::<Option<Vec<_>>>()?.into_iter().reduce(and)?))
    };
    let slices: Vec<_> = (0..parts.len()).map(slice).collect::<Option<_>>()?;
    let parameters = sample.parameters().len();
    let key = |part: usize, point: Point<'_>| {
        (part, functions[part](point), point.at[..parameters].to_vec())
    };
    let mut alone = HashMap::new();
    for (part, slice) in slices.iter().enumerate() {
        alone.extend(slice.points().map(|point| (key(part, point), point.value)));
    }
    let adds_up = |operator: &Binary| {
        sample.points().all(|point| {
            let mut terms = (0..parts.len()).map(|part| alone.get(&key(part, point)));
            let total = terms.try_fold(0, |total, term| operator.exact(total, *term?).ok());
            total.is_none_or(|total| total == point.value)
        })
    };
    let operator = [Binary::Xor, Binary::Add].into_iter().find(adds_up)?;
    let terms = slices.iter().zip(parts).map(|(slice, part)| solve(slice, part));
    Some(fold(operator, terms.collect::<Option<Vec<_>>>()?))
}

/// That in each binary place the digits of `parts` form a pattern which some true position shows,
/// as in Moore's Nim. The other patterns are written as a polynomial over GF(2).
pub(super) fn digitwise(sample: &Sample, parts: &[Expr]) -> Option<Expr> {
    if parts.len() > MOST_DIGITS {
        return None;
    }
    let functions: Vec<_> = parts.iter().map(|part| sample.function(part)).collect();
    let mut forbidden: Vec<_> = (0..1usize << parts.len()).map(|pattern| pattern != 0).collect();
    // Small positions may be exceptions, as under misère play.
    for point in sample.points().skip(forbidden.len()).filter(|point| point.value == 1) {
        let values: Vec<_> = functions.iter().map(|part| part(point)).collect::<Option<_>>()?;
        for place in 0..=values.iter().max()?.checked_ilog2().unwrap_or(0) {
            let digits = values.iter().rev().map(|value| (value >> place & 1) as usize);
            forbidden[digits.fold(0, |pattern, digit| 2 * pattern + digit)] = false;
        }
    }
    // The Möbius transform turns a truth table into coefficients.
    for part in 0..parts.len() {
        for pattern in (0..forbidden.len()).filter(|pattern| pattern >> part & 1 == 1) {
            forbidden[pattern] ^= forbidden[pattern ^ 1 << part];
        }
    }
    let mut monomials: Vec<_> =
        (0..forbidden.len()).filter(|&pattern| forbidden[pattern]).collect();
    monomials.sort_by_key(|pattern| pattern.count_ones());
    let product = |pattern: usize| {
        let factors = parts.iter().enumerate().filter(|(part, _)| pattern >> part & 1 == 1);
        fold(Binary::BitAnd, factors.map(|(_, factor)| factor.clone()))
    };
    (!monomials.is_empty()).then(|| equal(fold(Binary::Xor, monomials.into_iter().map(product)), 0))
}
