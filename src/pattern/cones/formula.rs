//! Cones and tilings as formulas.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use itertools::Itertools;
use num_integer::gcd;

use super::UNSEEN;
use super::lattice::{Key, Vector};
use super::region::Half;
use super::tiling::Tiling;
use crate::expr::{Binary, Comparison, Expr};
use crate::pattern::formula::{among, and, choice, fold, number_cost, or, residue_among};

/// The moduli for which a multiple of the key is sought that makes the residues of each value
/// consecutive. With a smaller one, they are few enough to list.
const SORTED_MODULI: RangeInclusive<i64> = 11..=2048;

pub(super) struct Writer {
    pub(super) coordinates: Vec<Expr>,
    pub(super) has_nimbers: bool,
}

/// The values of some keys, for each of some points or cosets.
type Rows = Vec<Vec<i64>>;

impl Writer {
    /// The sum of the terms of `form` that have this `sign`, without the sign.
    fn terms(&self, form: Vector, sign: i64) -> Expr {
        let terms = self.coordinates.iter().zip(form).filter(|term| term.1.signum() == sign);
        fold(Binary::Add, terms.map(|(name, factor)| name.clone() * factor.abs()))
    }

    fn linear(&self, form: Vector) -> Expr {
        let falling = self.coordinates.iter().zip(form).filter(|term| term.1 < 0);
        falling.fold(self.terms(form, 1), |sum, (name, factor)| sum - name.clone() * -factor)
    }

    /// With the first coordinate that it reads on the left, and no negative coefficient.
    pub(super) fn half(&self, Half { form, least }: Half) -> Expr {
        let is_rising = form > [0; 3];
        let (sign, bound) = if is_rising { (1, least) } else { (-1, -least) };
        let (comparison, bound) = match (is_rising, bound) {
            (true, 1) => (Comparison::Greater, 0),
            (true, _) => (Comparison::AtLeast, bound),
            (false, -1) => (Comparison::Less, 0),
            (false, _) => (Comparison::AtMost, bound),
        };
        Expr::compare(self.terms(form, sign), comparison, self.terms(form, -sign) + bound)
    }

    /// The nimber, or the condition for a P-position, where `tiling` holds.
    pub(super) fn tiling(&self, tiling: &Tiling) -> Expr {
        let (mut keys, mut cosets) = (tiling.lattice.keys.clone(), tiling.cosets().collect_vec());
        if let Some(last) = keys.iter().rposition(|key| key.modulus > 0) {
            let factor = plainest_factor(keys[last], last, &cosets);
            keys[last] = times(keys[last], factor);
            for (row, _) in &mut cosets {
                row[last] = row[last] * factor % keys[last].modulus;
            }
        }
        let is_read = |key: &Key| key.form[..self.coordinates.len()].iter().any(|&it| it != 0);
        let read: Vec<_> = (0..keys.len()).filter(|&index| is_read(&keys[index])).collect();
        let keys: Vec<_> = read.iter().map(|&index| keys[index]).collect();
        let cosets = cosets.into_iter().filter(|coset| coset.1 != UNSEEN);
        let cosets = cosets.map(|(row, value)| (read.iter().map(|&it| row[it]).collect(), value));
        let usual = if self.has_nimbers { UNSEEN.into() } else { 0 };
        self.by_value(&keys, cosets, usual.into())
    }

    pub(super) fn with_exceptions(&self, exceptions: &[(Vector, u8)], formula: Expr) -> Expr {
        let width = self.coordinates.len();
        let keys = (0..width).map(|axis| Key { form: super::lattice::unit(axis), modulus: 0 });
        let points = exceptions.iter().map(|(point, value)| (point[..width].to_vec(), *value));
        self.by_value(&keys.collect_vec(), points, formula)
    }

    /// The value of each of `rows` where the `keys` are as in that row, and elsewhere the `rest`.
    fn by_value(
        &self,
        keys: &[Key],
        rows: impl Iterator<Item = (Vec<i64>, u8)>,
        rest: Expr,
    ) -> Expr {
        let mut by_value = BTreeMap::<u8, Rows>::new();
        rows.for_each(|(row, value)| by_value.entry(value).or_default().push(row));
        by_value.into_iter().rev().fold(rest, |rest, (value, mut rows)| {
            rows.sort_unstable();
            let value = if self.has_nimbers { value.into() } else { i64::from(value == 0) };
            match self.one_of(keys, &rows) {
                everywhere if everywhere == 1.into() => value.into(),
                condition => choice(!self.has_nimbers, value.into(), condition, rest),
            }
        })
    }

    /// That the last keys are as in one of the sorted `rows`. Values of the first of them that allow
    /// the same of the others are taken together.
    fn one_of(&self, keys: &[Key], rows: &[Vec<i64>]) -> Expr {
        let [key, later @ ..] = keys else { return 1.into() };
        let mut groups = IndexMap::<Rows, Vec<i64>>::new();
        for alike in rows.chunk_by(|one, other| one[0] == other[0]) {
            let rests = alike.iter().map(|row| row[1..].to_vec()).collect();
            groups.entry(rests).or_default().push(alike[0][0]);
        }
        let group = |(rests, values): (Rows, Vec<i64>)| {
            let own = match key.modulus {
                0 => among(self.linear(key.form), &values),
                modulus => residue_among(self.linear(times(*key, 1).form), modulus, &values),
            };
            and(own, self.one_of(later, &rests))
        };
        groups.into_iter().map(group).fold(0.into(), or)
    }
}

/// A key with the same cosets, if `factor` is prime to its modulus. Its coefficients are the least in
/// size, but the first is positive.
fn times(Key { form, modulus }: Key, factor: i64) -> Key {
    let mut is_first = true;
    let least = |entry: i64| {
        let entry = (entry * factor).rem_euclid(modulus);
        let is_kept = 2 * entry <= modulus || is_first;
        is_first &= entry == 0;
        if is_kept { entry } else { entry - modulus }
    };
    Key { form: form.map(least), modulus }
}

/// The multiple of `key`, which is in this `column` of the `cosets`, that makes the shortest formula:
/// one with small coefficients, or one in which the residues of each value are consecutive.
fn plainest_factor(key: Key, column: usize, cosets: &[(Vec<i64>, u8)]) -> i64 {
    let modulus = key.modulus;
    let is_alone = cosets.len() == modulus as usize && SORTED_MODULI.contains(&modulus);
    let changes = |factor: i64| {
        let mut values = vec![UNSEEN; modulus as usize];
        cosets
            .iter()
            .for_each(|(row, value)| values[(row[column] * factor % modulus) as usize] = *value);
        values.iter().circular_tuple_windows().filter(|(one, next)| one != next).count()
    };
    let kinds = cosets.iter().map(|coset| coset.1).unique().count();
    let cost = |&factor: &i64| {
        let is_scattered = !is_alone || changes(factor) > kinds;
        let form = times(key, factor).form;
        let factors = form.iter().filter(|entry| entry.abs() > 1).map(|&entry| number_cost(entry));
        (is_scattered, factors.sum::<usize>(), form.map(i64::abs))
    };
    (1..modulus).filter(|&factor| gcd(factor, modulus) == 1).min_by_key(cost).unwrap_or(1)
}
