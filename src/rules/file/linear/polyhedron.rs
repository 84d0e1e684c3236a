//! The whole-number solutions of systems of linear inequalities.
//!
//! Variables are eliminated by the Fourier–Motzkin method, which may keep too many solutions but
//! never loses one. So "empty" is always true, and "not empty" may be a mere doubt. A function
//! gives `None` where the numbers or the systems grow too large.

use num_integer::gcd;

/// The coordinates of a position, and the loops of a move.
pub(crate) const VARIABLES: usize = 24;

/// Keeps the product of two coefficients, and a sum of a few such, far from overflow.
const LARGEST: i64 = 1 << 28;

/// A constant is only ever multiplied with a check, so it may be larger.
const LARGEST_CONSTANT: u64 = 1 << 40;

/// The most inequalities in a system, and the most systems in a union.
const MOST_ROWS: usize = 256;
pub(crate) const MOST_CASES: usize = 256;

/// A constant plus a multiple of each variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Linear {
    pub(crate) factors: [i64; VARIABLES],
    pub(crate) constant: i64,
}

impl Linear {
    pub(crate) fn variable(index: usize) -> Self {
        Self { factors: std::array::from_fn(|at| (at == index).into()), constant: 0 }
    }

    pub(crate) fn number(constant: i64) -> Option<Self> {
        Self::default().shifted(constant)
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        (self.factors == [0; VARIABLES]).then_some(self.constant)
    }

    pub(crate) fn shifted(self, by: i64) -> Option<Self> {
        let constant = self.constant.checked_add(by)?;
        (constant.unsigned_abs() <= LARGEST_CONSTANT).then_some(Self { constant, ..self })
    }

    /// `self + times * other`.
    pub(crate) fn plus(mut self, times: i64, other: &Self) -> Option<Self> {
        let times = bounded(times)?;
        for (own, other) in self.factors.iter_mut().zip(other.factors) {
            *own = bounded(*own + times * other)?;
        }
        self.shifted(times.checked_mul(other.constant)?)
    }

    pub(crate) fn times(&self, factor: i64) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    /// With `values[i]` in the place of variable i, for each i that has one.
    pub(crate) fn substituted(&self, values: &[Self]) -> Option<Self> {
        let mut rest = *self;
        rest.factors[..values.len()].fill(0);
        let mut used = values.iter().zip(self.factors).filter(|term| term.1 != 0);
        used.try_fold(rest, |sum, (value, factor)| sum.plus(factor, value))
    }

    /// The form that is at least 0 exactly where this one is not.
    pub(crate) fn denied(&self) -> Option<Self> {
        self.times(-1)?.shifted(-1)
    }

    /// The same inequality in whole numbers, with no common divisor in its factors.
    fn reduced(mut self) -> Self {
        let divisor = self.factors.iter().fold(0, |divisor, &factor| gcd(divisor, factor));
        if divisor > 1 {
            self.factors.iter_mut().for_each(|factor| *factor /= divisor);
            self.constant = self.constant.div_euclid(divisor);
        }
        self
    }
}

pub(crate) fn bounded(number: i64) -> Option<i64> {
    (number.unsigned_abs() <= LARGEST as u64).then_some(number)
}

/// The points at which all of some forms are at least 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polyhedron(Vec<Linear>);

impl Polyhedron {
    pub(crate) fn forms(&self) -> &[Linear] {
        &self.0
    }

    /// The part in which `form` is at least 0.
    pub(crate) fn with(mut self, form: Linear) -> Self {
        let form = form.reduced();
        match self.0.iter_mut().find(|other| other.factors == form.factors) {
            Some(other) => other.constant = other.constant.min(form.constant),
            None if form.as_constant().is_some_and(|constant| constant >= 0) => {}
            None => self.0.push(form),
        }
        self
    }

    pub(crate) fn with_all(self, other: &Self) -> Self {
        other.0.iter().copied().fold(self, Self::with)
    }

    /// As [`Linear::substituted`].
    pub(crate) fn substituted(&self, values: &[Linear]) -> Option<Self> {
        self.0.iter().try_fold(Self::default(), |all, it| Some(all.with(it.substituted(values)?)))
    }

    /// Includes every point that some value of `variable` completes to a point of this one.
    pub(crate) fn without(&self, variable: usize) -> Option<Self> {
        let of_sign = |sign| self.0.iter().filter(move |it| it.factors[variable].signum() == sign);
        let mut shadow = Self(of_sign(0).copied().collect());
        for lower in of_sign(1) {
            for upper in of_sign(-1) {
                let sum = lower.times(-upper.factors[variable])?;
                shadow = shadow.with(sum.plus(lower.factors[variable], upper)?);
                if shadow.0.len() > MOST_ROWS {
                    return None;
                }
            }
        }
        Some(shadow)
    }

    /// `true` only if there is no point.
    pub(crate) fn is_empty(&self) -> bool {
        if self.0.iter().any(|form| form.as_constant().is_some()) {
            return true;
        }
        let count = |variable: usize, sign| {
            self.0.iter().filter(|form| form.factors[variable].signum() == sign).count()
        };
        let signs =
            (0..VARIABLES).map(|variable| (count(variable, 1), count(variable, -1), variable));
        let cheapest = signs.filter(|it| it.0 + it.1 > 0).min_by_key(|it| it.0 * it.1);
        cheapest.and_then(|it| self.without(it.2)).is_some_and(|shadow| shadow.is_empty())
    }

    /// The points that are in none of `others`, as polyhedra that share none.
    pub(crate) fn minus(self, others: &[Self]) -> Option<Vec<Self>> {
        let mut left = Vec::from_iter((!self.is_empty()).then_some(self));
        for other in others {
            for mut inside in std::mem::take(&mut left) {
                if inside.clone().with_all(other).is_empty() {
                    left.push(inside);
                    continue;
                }
                for form in &other.0 {
                    let outside = inside.clone().with(form.denied()?);
                    left.extend((!outside.is_empty()).then_some(outside));
                    inside = inside.with(*form);
                }
            }
            if left.len() > MOST_CASES {
                return None;
            }
        }
        Some(left)
    }

    /// Appends the points, in the variables `first..end`, which must be all that the forms use.
    /// `None` if there is no end to them, or more values are tried than `budget` allows.
    pub(crate) fn points(
        &self,
        (first, end): (usize, usize),
        point: &mut Vec<i64>,
        points: &mut Vec<Vec<i64>>,
        budget: &mut u64,
    ) -> Option<()> {
        if self.is_empty() {
            return Some(());
        }
        if first == end {
            points.push(point.clone());
            return Some(());
        }
        let line = (first + 1..end).try_fold(self.clone(), |shadow, it| shadow.without(it))?;
        if line.is_empty() {
            return Some(());
        }
        let bound = |sign| line.0.iter().find(|form| form.factors[first] == sign);
        for value in -bound(1)?.constant..=bound(-1)?.constant {
            *budget = budget.checked_sub(1)?;
            let mut values: Vec<_> = (0..first).map(Linear::variable).collect();
            values.push(Linear::number(bounded(value)?)?);
            point.push(value);
            self.substituted(&values)?.points((first + 1, end), point, points, budget)?;
            point.pop();
        }
        Some(())
    }
}
