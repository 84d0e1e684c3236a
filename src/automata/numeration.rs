//! Ways to write a natural number as a string of digits.

use std::fmt;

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
}

impl Numeration {
    pub(crate) const BINARY: Self = Self::Base(2);

    /// How many digits there are.
    pub(crate) fn radix(self) -> usize {
        match self {
            Self::Base(base) => base as usize,
            Self::Metallic(a) => a as usize + 1,
        }
    }

    /// The weight after 1, and the factors of the last two weights in the next one.
    pub(super) fn recurrence(self) -> (u32, [u32; 2]) {
        match self {
            Self::Base(base) => (base, [base, 0]),
            Self::Metallic(a) => (a.max(2), [a, 1]),
        }
    }

    fn each_weight(self) -> impl Iterator<Item = u128> {
        let (second, factors) = self.recurrence();
        let [last, before] = factors.map(u128::from);
        let next =
            move |&(a, b): &(u128, u128)| (b < WEIGHT_LIMIT).then(|| (b, last * b + before * a));
        std::iter::successors(Some((1, second.into())), next).map(|pair| pair.0)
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
        }
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => base.fmt(formatter),
            Self::Metallic(1) => formatter.pad("fibonacci"),
            Self::Metallic(2) => formatter.pad("pell"),
            Self::Metallic(a) => formatter.pad(&format!("metallic:{a}")),
        }
    }
}
