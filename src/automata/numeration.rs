//! Ways to write a natural number as a string of digits.

use std::fmt;

use itertools::Itertools;

use super::recurrence::{Growth, LONGEST_RECURRENCE, Recurrence};

/// The largest base. A transition branches on every digit, so larger ones would be slow.
pub(crate) const LARGEST_BASE: u32 = 36;

/// The largest a of a metallic numeration.
pub(crate) const LARGEST_METALLIC: u32 = 8;

/// Every weight is below this, so that the value of a digit string fits an `i128`.
const WEIGHT_LIMIT: u128 = 1 << 120;

/// A sequence of weights, with which each number is written greedily.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Numeration {
    /// The powers of a base from 2 to [`LARGEST_BASE`].
    Base(u32),
    /// 1, max(a, 2), …, U(i+1) = a·U(i) + U(i−1), for an a from 1 to [`LARGEST_METALLIC`]. That is
    /// Zeckendorf's numeration for a = 1 and Pell's for a = 2.
    Metallic(u32),
    /// Any other recurrence with a Pisot root, as [`Self::obeying`] makes it.
    Pisot {
        /// The factor of the last weight in the next one, then that of the one before, and so on.
        factors: [i8; LONGEST_RECURRENCE],
        radix: u8,
    },
}

impl Numeration {
    pub(crate) const BINARY: Self = Self::Base(2);

    pub(crate) const TRIBONACCI: Self = Self::Pisot { factors: [1, 1, 1, 0, 0, 0], radix: 2 };

    /// The numeration whose weights obey the recurrence with these `factors`, or why there is none.
    pub(crate) fn obeying(factors: &[i64]) -> Result<Self, String> {
        let factors = &factors[..factors.iter().rposition(|&it| it != 0).map_or(0, |it| it + 1)];
        let is_small = |factor: &i64| factor.unsigned_abs() <= LARGEST_METALLIC.into();
        match *factors {
            [base] if (2..=LARGEST_BASE.into()).contains(&base) => {
                return Ok(Self::Base(base as u32));
            }
            [a, 1] if a > 0 && is_small(&a) => return Ok(Self::Metallic(a as u32)),
            _ if factors.len() > LONGEST_RECURRENCE || !factors.iter().all(is_small) => {
                return Err(format!(
                    "a recurrence has at most {LONGEST_RECURRENCE} factors, from -{LARGEST_METALLIC} to \
                     {LARGEST_METALLIC}"
                ));
            }
            _ => {}
        }
        if factors.is_empty() || Growth::of(factors).is_none() {
            return Err(
                "addition has an automaton only if one root of the recurrence exceeds 1 and \
                        all others lie inside the unit circle, as with 1,1,1"
                    .to_owned(),
            );
        }
        let factors = std::array::from_fn(|index| factors.get(index).map_or(0, |&it| it as i8));
        let weights = Self::Pisot { factors, radix: 0 }.weights();
        let radix = weights.windows(2).map(|pair| pair[1].div_ceil(pair[0])).max().unwrap_or(0);
        let numeration = Self::Pisot { factors, radix: radix as u8 };
        match numeration.order() {
            ..=LONGEST_RECURRENCE => Ok(numeration),
            _ => Err("its first terms grow too slowly to serve as place values".to_owned()),
        }
    }

    /// How many digits there are.
    pub(crate) fn radix(self) -> usize {
        match self {
            Self::Base(base) => base as usize,
            Self::Metallic(a) => a as usize + 1,
            Self::Pisot { radix, .. } => radix.into(),
        }
    }

    /// The factor of the last weight in the next one, and so on, up to the last that is not 0.
    fn factors(self) -> Vec<i64> {
        match self {
            Self::Base(base) => vec![base.into()],
            Self::Metallic(a) => vec![a.into(), 1],
            Self::Pisot { factors, .. } => {
                let len = factors.iter().rposition(|&it| it != 0).map_or(0, |it| it + 1);
                factors[..len].iter().map(|&it| it.into()).collect()
            }
        }
    }

    /// The index of the first weight from which on all obey the recurrence.
    fn order(self) -> usize {
        let (factors, weights) = (self.factors(), self.weights());
        let obeys =
            |&index: &usize| following(&factors, &weights[..index]) == weights[index] as i128;
        (factors.len()..weights.len()).rfind(|it| !obeys(it)).map_or(factors.len(), |it| it + 1)
    }

    pub(super) fn recurrence(self) -> Recurrence {
        let (order, mut factors) = (self.order(), self.factors());
        factors.resize(order, 0);
        Recurrence::new(&factors, &self.each_weight().take(order).map(|it| it as i64).collect_vec())
    }

    /// Each weight that has too few before it for the recurrence is one more than the recurrence gives
    /// of those, except in a metallic numeration. Every weight exceeds the one before.
    fn each_weight(self) -> impl Iterator<Item = u128> {
        let factors = self.factors();
        let raised = if let Self::Pisot { .. } = self { factors.len() } else { 0 };
        let next = move |last: &mut [u128; LONGEST_RECURRENCE], index: usize| {
            let next = (following(&factors, last) + i128::from(index < raised)).max(0) as u128;
            let next = next.max(last[LONGEST_RECURRENCE - 1] + 1);
            *last = std::array::from_fn(|place| last.get(place + 1).copied().unwrap_or(next));
            (next < WEIGHT_LIMIT).then_some(next)
        };
        (0..).scan([0; LONGEST_RECURRENCE], next)
    }

    /// The weights below 2^120, from 1 up.
    pub(crate) fn weights(self) -> Vec<u128> {
        self.each_weight().collect()
    }

    /// The digits of a `number` below 2^120, the most significant first. Zero has none.
    pub(crate) fn digits(self, mut number: u128) -> Vec<u8> {
        assert!(number < WEIGHT_LIMIT, "{number} is beyond the weights");
        let weights: Vec<_> = self.each_weight().take_while(|&weight| weight <= number).collect();
        let digit = |&weight: &u128| {
            let digit = number / weight;
            number %= weight;
            digit as u8
        };
        weights.iter().rev().map(digit).collect()
    }

    /// The digit on each of `tracks` tracks in `letter`, in which the first track counts most.
    pub(crate) fn letter_digits(self, tracks: usize, letter: usize) -> impl Iterator<Item = usize> {
        let radix = self.radix();
        (0..tracks as u32).rev().map(move |later| letter / radix.pow(later) % radix)
    }

    /// The name within a sentence, such as "base 2".
    pub(crate) fn in_words(self) -> String {
        match self {
            Self::Base(base) => format!("base {base}"),
            Self::Metallic(1) => "the Zeckendorf numeration".to_owned(),
            Self::Metallic(2) => "the Pell numeration".to_owned(),
            Self::Metallic(a) => format!("the metallic numeration with a = {a}"),
            Self::TRIBONACCI => "the Tribonacci numeration".to_owned(),
            Self::Pisot { .. } => {
                let first = self.each_weight().take(self.order() + 3).format(", ");
                format!("the numeration with the place values {first}, …")
            }
        }
    }
}

/// What the recurrence with these `factors` gives after `weights`.
fn following(factors: &[i64], weights: &[u128]) -> i128 {
    let terms = factors.iter().zip(weights.iter().rev());
    terms.map(|(&factor, &weight)| i128::from(factor) * weight as i128).sum()
}

impl fmt::Display for Numeration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Base(base) => base.fmt(formatter),
            Self::Metallic(1) => formatter.pad("fibonacci"),
            Self::Metallic(2) => formatter.pad("pell"),
            Self::Metallic(a) => formatter.pad(&format!("metallic:{a}")),
            Self::TRIBONACCI => formatter.pad("tribonacci"),
            Self::Pisot { .. } => {
                formatter.pad(&format!("recurrence:{}", self.factors().iter().format(",")))
            }
        }
    }
}
