//! The place values of a numeration, and the numbers whose digits begin alike.

use std::ops::Range;

use crate::automata::Numeration;

pub(super) struct Places {
    /// Ascending from 1, as far as they fit.
    weights: Vec<u64>,
}

impl Places {
    pub(super) fn of(numeration: Numeration) -> Self {
        let weights = numeration.weights().into_iter().map_while(|it| it.try_into().ok());
        Self { weights: weights.collect() }
    }

    /// The value of a 1 in `place`, counted from 0, or `u64::MAX` if it is more.
    pub(super) fn weight(&self, place: usize) -> u64 {
        self.weights.get(place).copied().unwrap_or(u64::MAX)
    }

    /// How many digits `number` has.
    pub(super) fn length(&self, number: u64) -> usize {
        self.weights.partition_point(|&weight| weight <= number)
    }

    /// The `length` digits of `number`, the highest first.
    pub(super) fn digits(&self, mut number: u64, length: usize) -> impl Iterator<Item = usize> {
        self.weights[..length].iter().rev().map(move |weight| {
            let digit = number / weight;
            number %= weight;
            digit as usize
        })
    }

    /// The numbers that are written as the highest digits `prefix` and `more` digits after them.
    pub(super) fn continuations(&self, prefix: &[u8], more: usize) -> Range<u64> {
        let (mut first, mut count) = (0u64, self.weight(more));
        for (&digit, place) in prefix.iter().rev().zip(more..) {
            first = first.saturating_add(self.weight(place).saturating_mul(digit.into()));
            // The digits up to each place are worth less than the next weight.
            count = count.min(self.weight(place + 1).saturating_sub(first));
        }
        first..first.saturating_add(count)
    }
}
