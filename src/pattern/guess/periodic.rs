//! Values that repeat, perhaps with a saltus and after some exceptions.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::sample::Sample;
use super::search::{Effort, search};
use super::{Guesser, atoms, exceptions};
use crate::expr::{Comparison, Expr, Kind};
use crate::pattern::Periodicity;
use crate::pattern::formula::{among, choice, complexity, equal, or, residue_among};
use crate::table::{Packed, Table};

/// Beyond these, a pattern is better stated as a recurrence than spelt out.
const MOST_RESIDUES: usize = 64;
const MOST_EXCEPTIONS: usize = 40;

/// The limits on a formula that is linear on each residue class.
const LARGEST_MODULUS: i64 = 24;
const MOST_EARLY: usize = 8;

/// A more complex formula for one period is a coincidence, and says less than the cases do.
const LONGEST_CLOSED: usize = 16;

/// A formula in `key` alone, if that decides the values and they are periodic in it.
pub(super) fn in_terms_of(sample: &Sample, key: &Expr, guesser: Guesser<'_>) -> Option<Expr> {
    let by_key = sample.tabulate(key)?;
    let first = *by_key.first_key_value()?.0;
    let run = by_key.iter().zip(0..).take_while(|&((&at, _), index)| at - first == index);
    let values: Packed = run.map(|((_, &value), _)| value as u64).collect();
    let Periodicity { preperiod, period, saltus } = Periodicity::suggested(&values, true)?;
    let (start, period, saltus) = (first + preperiod as i64, period as i64, saltus as i64);

    let trend = match saltus % period {
        0 => Expr::number(saltus / period) * key.clone(),
        _ => Expr::number(saltus) * (key.clone() / period),
    };
    let mut by_offset = BTreeMap::<_, Vec<_>>::new();
    for (at, value) in by_key.range(start..start + period) {
        let rise = if saltus % period == 0 {
            at.checked_mul(saltus / period)
        } else {
            at.div_euclid(period).checked_mul(saltus)
        };
        by_offset.entry(value - rise?).or_default().push(at.rem_euclid(period));
    }
    let mut classes: Vec<_> = by_offset.into_iter().collect();
    classes.sort_by_key(|(offset, residues)| (residues.len(), *offset == 0));
    let (usual, _) = classes.pop()?;
    let spelt_out = classes.iter().map(|class| class.1.len()).sum::<usize>() <= MOST_RESIDUES;
    let cases = spelt_out.then(|| {
        let offset =
            classes.into_iter().rev().fold(usual.into(), |rest, (offset, mut residues)| {
                residues.sort_unstable();
                choice(sample.truths, offset.into(), among(key.clone() % period, &residues), rest)
            });
        trend + offset
    });

    let tail = sample.satisfying(&Expr::compare(key.clone(), Comparison::AtLeast, start.into()));
    let mut atoms = atoms::plain([key.clone()]);
    atoms.extend(atoms::within_period(key, &period.into()));
    let closed = search(&tail, &atoms, Effort::PLAIN_GLANCE, guesser);
    let closed = closed.filter(|closed| cases.is_none() || complexity(closed) <= LONGEST_CLOSED);
    let mend = |formula| exceptions::mended(sample, formula, MOST_EXCEPTIONS, guesser);
    [closed, cases].into_iter().flatten().filter_map(mend).min_by_key(complexity)
}

/// A formula in `key` alone that is linear on each residue class, with slopes that differ or after a few
/// exceptions. The period of a family is often such a formula in a parameter.
pub(super) fn linear_by_residue(sample: &Sample, key: &Expr, guesser: Guesser<'_>) -> Option<Expr> {
    let by_key = sample.tabulate(key).filter(|_| !sample.truths)?;
    let last = *by_key.last_key_value()?.0;
    let with_modulus = |modulus: i64| {
        let mut cases = IndexMap::<String, (Expr, Vec<i64>)>::new();
        for at in last + 1 - modulus..=last {
            let [value, before, earlier] =
                [0, 1, 2].map(|turns| by_key.get(&(at - turns * modulus)));
            let (rise, value) = (value? - before?, value?);
            let line = match rise % modulus {
                _ if rise < 0 || before? - earlier? != rise => return None,
                0 => key.clone() * (rise / modulus) + (value - at.checked_mul(rise / modulus)?),
                _ => {
                    key.clone() / modulus * rise
                        + (value - at.div_euclid(modulus).checked_mul(rise)?)
                }
            };
            cases
                .entry(line.to_string())
                .or_insert((line, Vec::new()))
                .1
                .push(at.rem_euclid(modulus));
        }
        let mut cases = cases.into_values().sorted_by_key(|case| case.1.len()).rev();
        let usual = cases.next()?.0;
        let formula = cases.fold(usual, |rest, (line, mut residues)| {
            residues.sort_unstable();
            choice(false, line, residue_among(key.clone(), modulus, &residues), rest)
        });
        exceptions::mended(sample, formula, (sample.len() / 3).min(MOST_EARLY), guesser)
    };
    (1..=LARGEST_MODULUS).find_map(with_modulus)
}

/// The claims that `G` repeats along one coordinate of `table`, on every line in that direction.
pub(crate) fn recurrences(table: &Table) -> Vec<Expr> {
    let Some(axes) = table.shape.axes().filter(|_| !table.holds_outcomes()) else {
        return Vec::new();
    };
    let along = |column: usize| {
        let len = axes[column].len;
        let stride: u64 = axes[column + 1..].iter().map(|axis| axis.len).product();
        let mut lines = (0..table.positions() / len).map(|line| {
            let start = line / stride * stride * len + line % stride;
            let values: Packed =
                (0..len).map(|step| table.values.get(start + step * stride)).collect();
            Periodicity::suggested(&values, true)
        });
        let first = lines.next().flatten()?;
        let shared = lines.try_fold(first, |shared, line| common(shared, line?, len))?;
        // The first half must suggest what the second confirms.
        let is_tested = 2 * (shared.preperiod + 2 * shared.period) <= len && len >= 16;
        is_tested.then(|| recurrence(table.columns(), column, axes[column].first, shared))
    };
    (0..axes.len()).filter_map(along).collect()
}

/// The least pattern that both patterns imply, if its period is at most `longest`.
fn common(one: Periodicity, other: Periodicity, longest: u64) -> Option<Periodicity> {
    let mut multiples = (one.period..=longest).step_by(one.period as usize);
    let period = multiples.find(|period| period.is_multiple_of(other.period))?;
    let [saltus, same] = [one, other].map(|pattern| pattern.saltus * (period / pattern.period));
    let preperiod = one.preperiod.max(other.preperiod);
    (saltus == same).then_some(Periodicity { preperiod, period, saltus })
}

fn recurrence(columns: &[String], column: usize, first: i64, pattern: Periodicity) -> Expr {
    let mut later: Vec<_> = columns.iter().map(|name| Expr::name(name)).collect();
    let coordinate = later[column].clone();
    later[column] = coordinate.clone() + pattern.period as i64;
    let later = Kind::Call("G".to_owned(), later).into();
    let repeats = equal(later, Expr::name("g") + pattern.saltus as i64);
    match first + pattern.preperiod as i64 {
        0 => repeats,
        start => or(Expr::compare(coordinate, Comparison::Less, start.into()), repeats),
    }
}
