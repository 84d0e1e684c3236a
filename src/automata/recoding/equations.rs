//! Removing a hidden number that an equation gives, as the s in `n' = n − s`. Each number that gets a
//! quotient and a remainder makes the automata several times as large.

use itertools::chain;

use super::terms;
use crate::automata::formula::{Constraint, Form};
use crate::automata::{Formula, Track};

/// Only small equations are solved, so that no coefficient grows far.
const LARGEST: u128 = 4;

/// A formula without `track` that holds where some value of that makes `body` true, if it is plain to see.
pub(super) fn without(track: Track, body: &Formula) -> Option<Formula> {
    let (others, constant) = solved(track, body)?;
    let is_natural = Formula::linear(others.iter().map(|it| (it.0, -it.1)), constant, false);
    Some(replaced(body, track, &others, constant)?.and(&is_natural))
}

/// The terms and the constant whose sum is `track`, by a conjunct of `formula`.
fn solved(track: Track, formula: &Formula) -> Option<(Vec<(Track, i128)>, i128)> {
    match formula.form() {
        _ if !formula.free().contains(&track) => None,
        Form::All(parts) => parts.iter().find_map(|part| solved(track, part)),
        Form::Linear(Constraint { coefficients, bound, is_equality: true }) => {
            let (_, sign) =
                terms(formula, coefficients).find(|it| it.0 == track && it.1.abs() == 1)?;
            let others = terms(formula, coefficients).filter(|it| it.0 != track);
            let is_small = chain(coefficients, [bound]).all(|it| it.unsigned_abs() <= LARGEST);
            is_small.then(|| (others.map(|it| (it.0, -sign * it.1)).collect(), sign * bound))
        }
        _ => None,
    }
}

/// `formula` with the sum of `others` and `constant` in the place of `track`, if only comparisons read that.
fn replaced(
    formula: &Formula,
    track: Track,
    others: &[(Track, i128)],
    constant: i128,
) -> Option<Formula> {
    match formula.form() {
        _ if !formula.free().contains(&track) => Some(formula.clone()),
        Form::Linear(Constraint { coefficients, bound, is_equality }) => {
            let (_, factor) = terms(formula, coefficients).find(|it| it.0 == track)?;
            let kept = terms(formula, coefficients).filter(|it| it.0 != track);
            let added = others.iter().map(|it| (it.0, factor * it.1));
            (factor.unsigned_abs() <= LARGEST).then(|| {
                Formula::linear(chain(kept, added), bound - factor * constant, *is_equality)
            })
        }
        // A disjunction may share its parts many times over, and a loop's range has none.
        Form::Any(_) => None,
        _ => formula.with_parts(|part| replaced(part, track, others, constant).ok_or(()))?.ok(),
    }
}
