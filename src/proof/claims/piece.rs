//! Pieces of the set of all positions, and exact arithmetic on a whole piece at once.
//!
//! A piece gives each variable an arithmetic progression, first + step·t. Every operation here
//! either returns a function of the t's that is right on the whole piece, or says how to divide
//! the piece so that it can. Nothing is approximated, so a proof cannot rest on a bad estimate.

use num_integer::gcd;

use crate::expr::Fault;

/// The most unbounded variables.
pub(super) const VARIABLES: usize = 3;

/// Why an expression has no single linear form on a piece.
#[derive(Debug)]
pub(super) enum Obstacle {
    /// The first `at` terms of `variable` differ from the rest.
    Threshold { variable: usize, at: i128 },
    /// Take the terms of `variable` by their residue, or one by one if there is no `modulus`.
    /// The first `steady` of them can stay together.
    Varies { variable: usize, modulus: Option<i128>, steady: i128 },
    /// The numbers are too large to go on.
    Overflow,
    /// Everywhere on the piece, the expression asks for a position that does not exist.
    NoPosition,
    /// The claim is made nowhere on the piece.
    NotChosen,
    /// Everywhere on the piece, the expression has no value.
    Undefined(Fault),
}

pub(super) type Exact<T> = Result<T, Obstacle>;

fn fits(value: Option<i128>) -> Exact<i128> {
    value.ok_or(Obstacle::Overflow)
}

/// base + Σ slope·t. Where a variable has one term its slope is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Linear {
    base: i128,
    slopes: [i128; VARIABLES],
}

impl Linear {
    pub(super) fn constant(base: impl Into<i128>) -> Self {
        Self { base: base.into(), slopes: [0; VARIABLES] }
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        (self.slopes == [0; VARIABLES]).then_some(self.base)
    }

    /// The value at the piece's first position.
    pub(super) fn at_corner(&self) -> i128 {
        self.base
    }

    pub(super) fn plus(self, other: Self) -> Exact<Self> {
        self.combine(other, i128::checked_add)
    }

    pub(super) fn minus(self, other: Self) -> Exact<Self> {
        self.combine(other, i128::checked_sub)
    }

    pub(super) fn times(self, factor: i128) -> Exact<Self> {
        self.combine(self, |term, _| term.checked_mul(factor))
    }

    fn combine(self, other: Self, apply: impl Fn(i128, i128) -> Option<i128>) -> Exact<Self> {
        // Without i128::MIN, every term can be negated.
        let term = |left, right| fits(apply(left, right).filter(|&term| term != i128::MIN));
        let mut slopes = self.slopes;
        for (slope, other) in slopes.iter_mut().zip(other.slopes) {
            *slope = term(*slope, other)?;
        }
        Ok(Self { base: term(self.base, other.base)?, slopes })
    }

    fn varying(&self) -> impl Iterator<Item = usize> + Clone {
        (0..VARIABLES).filter(|&variable| self.slopes[variable] != 0)
    }
}

/// `count` terms from `first` on, or infinitely many.
#[derive(Clone, Copy, Debug)]
struct Progression {
    first: i128,
    step: i128,
    count: Option<i128>,
}

/// Every combination of one progression per variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece([Progression; VARIABLES]);

impl Piece {
    /// A variable for each of `firsts`, which takes every value from there on.
    pub(super) fn unbounded(firsts: &[i64]) -> Self {
        let mut piece = Self([Progression { first: 0, step: 1, count: Some(1) }; VARIABLES]);
        for (terms, &first) in piece.0.iter_mut().zip(firsts) {
            *terms = Progression { first: first.into(), step: 1, count: None };
        }
        piece
    }

    /// The first position alone.
    pub(super) fn corner(&self) -> Self {
        Self(self.0.map(|terms| Progression { count: Some(1), ..terms }))
    }

    pub(super) fn count(&self, variable: usize) -> Option<i128> {
        self.0[variable].count
    }

    pub(super) fn variable(&self, variable: usize) -> Linear {
        let Progression { first, step, count } = self.0[variable];
        let mut value = Linear::constant(first);
        value.slopes[variable] = if count == Some(1) { 0 } else { step };
        value
    }

    /// The first `count` terms of `variable`.
    pub(super) fn before(mut self, variable: usize, count: i128) -> Self {
        self.0[variable].count = Some(count);
        self
    }

    /// Every `modulus`-th term of `variable` from term `start` on, which must exist.
    pub(super) fn every(mut self, variable: usize, start: i128, modulus: i128) -> Option<Self> {
        let Progression { first, step, count } = self.0[variable];
        self.0[variable] = Progression {
            first: first.checked_add(step.checked_mul(start)?)?,
            step: step.checked_mul(modulus)?,
            count: count.map(|count| (count - start - 1) / modulus + 1),
        };
        Some(self)
    }

    /// The largest value for `sign` 1 and the least for −1, unless there is none or it overflows.
    fn extreme(&self, value: &Linear, sign: i128) -> Option<i128> {
        let mut outwards = value.varying().filter(|&index| value.slopes[index].signum() == sign);
        outwards.try_fold(value.base, |sum, index| {
            sum.checked_add(value.slopes[index].checked_mul(self.count(index)? - 1)?)
        })
    }

    /// Asks that the piece be divided into the single values of one variable of `value`: the
    /// variable that takes the fewest.
    fn one_by_one(&self, value: &Linear) -> Obstacle {
        let shortest = value.varying().min_by_key(|&index| self.count(index).unwrap_or(i128::MAX));
        Obstacle::Varies { variable: shortest.expect("not a constant"), modulus: None, steady: 1 }
    }

    /// The one number that `value` is, for an operation that has no linear form.
    pub(super) fn fixed(&self, value: &Linear) -> Exact<i128> {
        value.as_constant().ok_or_else(|| self.one_by_one(value))
    }

    pub(super) fn is_less(&self, left: Linear, right: Linear) -> Exact<bool> {
        self.is_negative(left.minus(right)?)
    }

    pub(super) fn is_zero(&self, value: Linear) -> Exact<bool> {
        match value.as_constant() {
            Some(constant) => Ok(constant == 0),
            None => Ok(!self.is_negative(value)? && !self.is_negative(value.times(-1)?)?),
        }
    }

    pub(super) fn is_negative(&self, value: Linear) -> Exact<bool> {
        let at_corner = value.base < 0;
        let towards_zero = if at_corner { 1 } else { -1 };
        if self.extreme(&value, towards_zero).is_some_and(|end| (end < 0) == at_corner) {
            return Ok(at_corner);
        }
        // If every variable moves the value towards zero, then the sign stays changed once one
        // variable alone has changed it.
        if value.varying().all(|index| value.slopes[index].signum() == towards_zero) {
            let distance = if at_corner { -value.base - 1 } else { value.base };
            for variable in value.varying() {
                let at = fits((distance / value.slopes[variable].abs()).checked_add(1))?;
                if self.count(variable).is_none_or(|count| at < count) {
                    return Err(Obstacle::Threshold { variable, at });
                }
            }
        }
        Err(self.one_by_one(&value))
    }

    /// The quotient, rounded down, and the remainder, which has the sign of `divisor` (not 0).
    pub(super) fn divide(&self, value: Linear, divisor: i128) -> Exact<(Linear, Linear)> {
        if divisor < 0 {
            let (quotient, remainder) = self.divide(value.times(-1)?, -divisor)?;
            return Ok((quotient, remainder.times(-1)?));
        }
        let (first, rest) = (value.base.div_euclid(divisor), value.base.rem_euclid(divisor));
        let Some(variable) = value.varying().find(|&index| value.slopes[index] % divisor != 0)
        else {
            let slopes = value.slopes.map(|slope| slope / divisor);
            return Ok((Linear { base: first, slopes }, Linear::constant(rest)));
        };
        let remainder = Linear { base: rest, ..value };
        let within =
            |sign| self.extreme(&remainder, sign).is_some_and(|end| (0..divisor).contains(&end));
        if within(1) && within(-1) {
            return Ok((Linear::constant(first), remainder));
        }
        let slope = value.slopes[variable];
        let room = if slope > 0 { divisor - 1 - rest } else { rest };
        let modulus = Some(divisor / gcd(slope.abs(), divisor));
        Err(Obstacle::Varies { variable, modulus, steady: room / slope.abs() + 1 })
    }

    /// The remainder by a positive `divisor`, as one number.
    pub(super) fn residue(&self, value: Linear, divisor: i128) -> Exact<i128> {
        self.fixed(&self.divide(value, divisor)?.1)
    }

    /// Reduces `index` ≥ 0 in a sequence that repeats from `preperiod` on: an index before the end
    /// of the first period, and how many periods later `index` lies.
    pub(super) fn reduce(
        &self,
        index: Linear,
        preperiod: u64,
        period: u64,
    ) -> Exact<(u64, Linear)> {
        let beyond = index.minus(Linear::constant(preperiod))?;
        if self.is_negative(beyond)? {
            return Ok((self.fixed(&index)? as u64, Linear::constant(0)));
        }
        let (turns, offset) = self.divide(beyond, period.into())?;
        Ok((preperiod + self.fixed(&offset)? as u64, turns))
    }
}
