//! Conditions that use tricks with bits to say that a remainder is in a set, rewritten to say so.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::sample::Sample;
use crate::expr::{Binary, Expr, Kind, Unary};
use crate::pattern::formula::residue_among;

/// The largest modulus, and how often each residue must have been seen.
const LARGEST_MODULUS: i64 = 24;
const FEWEST_TURNS: usize = 2;

/// `formula`, with a set of residues for each part that is a trick and equals one throughout `sample`.
pub(super) fn without_tricks(sample: &Sample, mut formula: Expr) -> Expr {
    let is_condition =
        matches!(formula.kind, Kind::Compare(..) | Kind::In(..) | Kind::And(_) | Kind::Or(_));
    if is_condition
        && formula.contains(&is_trick)
        && let Some(plain) = as_residues(sample, &formula)
    {
        return plain;
    }
    for part in formula.children_mut() {
        *part = without_tricks(sample, part.clone());
    }
    formula
}

/// Whether `part` works on bits, or takes a remainder of a remainder.
pub(super) fn is_trick(part: &Expr) -> bool {
    use Binary::{BitAnd, BitOr, Gcd, Modulo, ShiftLeft, Xor};
    let is_remainder = |part: &Expr| matches!(part.kind, Kind::Binary(Modulo, ..));
    match &part.kind {
        Kind::Binary(Xor | BitAnd | BitOr | Gcd | ShiftLeft, ..) => true,
        Kind::Binary(Modulo, dividend, _) => dividend.contains(&is_remainder),
        kind => matches!(kind, Kind::Unary(Unary::Lowbit | Unary::Popcount | Unary::V2, _)),
    }
}

/// `condition` as a set of residues of its one variable, or of the sum or difference of its two.
fn as_residues(sample: &Sample, condition: &Expr) -> Option<Expr> {
    let is_read = |variable: &Expr| condition.contains(&|part| part == variable);
    let keys = match &sample.variables().into_iter().filter(is_read).collect_vec()[..] {
        [only] => vec![only.clone()],
        [one, other] => vec![one.clone() + other.clone(), one.clone() - other.clone()],
        _ => return None,
    };
    keys.into_iter().find_map(|key| {
        let truths = sample.tabulate_with(&key, sample.function(condition))?;
        (2..=LARGEST_MODULUS).find_map(|modulus| {
            let mut by_residue = BTreeMap::new();
            let repeats = |(at, truth): (&i64, &i64)| {
                *by_residue.entry(at.rem_euclid(modulus)).or_insert(*truth) == *truth
            };
            let is_periodic =
                truths.len() >= FEWEST_TURNS * modulus as usize && truths.iter().all(repeats);
            let residues = by_residue.iter().filter(|it| *it.1 == 1).map(|it| *it.0);
            is_periodic.then(|| residue_among(key.clone(), modulus, &residues.collect_vec()))
        })
    })
}
