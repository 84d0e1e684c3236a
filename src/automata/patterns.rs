//! Functions that are defined by the digits of a number.

use std::collections::BTreeSet;
use std::hash::Hash;

use super::recurrence::Terms;
use super::{DigitTable, Numeration, breadth_first};

impl DigitTable {
    /// The table whose states are the values that `read` reaches from `start`, letter by letter.
    pub(super) fn explore<S: Clone + Eq + Hash>(
        numeration: Numeration,
        tracks: usize,
        start: S,
        read: impl Fn(S, &[usize]) -> S,
        output: impl Fn(S) -> u64,
    ) -> Self {
        let letters = numeration.radix().pow(tracks as u32);
        let step = |state: &S, letter| {
            read(state.clone(), &Vec::from_iter(numeration.letter_digits(tracks, letter)))
        };
        let (states, next) = breadth_first(start, letters, usize::MAX, step).expect("no limit");
        Self { numeration, tracks, next, outputs: states.into_iter().map(output).collect() }
    }

    /// Gives 1 where this table gives `output` and 0 elsewhere, and skips leading zeros.
    pub(super) fn recognising(&self, output: u64) -> Self {
        let first = self.next[1..self.letters()].iter();
        let next = [0].into_iter().chain(first.chain(&self.next).map(|state| state + 1)).collect();
        let outputs = self.outputs[..1].iter().chain(&self.outputs);
        Self { next, outputs: outputs.map(|&it| (it == output).into()).collect(), ..*self }
    }

    /// The number of ones in binary, modulo `modulus`.
    pub(crate) fn popcount(modulus: u64) -> Self {
        let read = |ones, bit: &[usize]| (ones + bit[0] as u64) % modulus;
        Self::explore(Numeration::BINARY, 1, 0, read, |ones| ones)
    }

    /// The number of binary digits, modulo `modulus`.
    pub(crate) fn bitlen(modulus: u64) -> Self {
        let read = |length: Option<u64>, _: &[usize]| Some((length.unwrap_or(0) + 1) % modulus);
        Self::explore(Numeration::BINARY, 1, None, read, |length| length.unwrap_or(0))
    }

    /// Gives 1 where y is the least term of x's sum of weights, or both are 0. The numeration's
    /// digits must be 0 and 1.
    pub(crate) fn lowest_term(numeration: Numeration) -> Self {
        // The state says whether x has had a one, and whether y has.
        let read = |state: Option<[bool; 2]>, digits: &[usize]| match (state?, digits) {
            (_, [0, 0]) => state,
            ([_, false], &[1, y]) => Some([true, y == 1]),
            _ => None,
        };
        let output = |state: Option<[bool; 2]>| state.is_some_and(|[x, y]| x == y).into();
        Self::explore(numeration, 2, Some([false; 2]), read, output)
    }

    /// Gives 1 where y is the least power of two above x.
    pub(crate) fn power_above() -> Self {
        // The state counts the digits from y's one on, up to 2.
        let read = |state: Option<u8>, digits: &[usize]| match (state?, digits) {
            (0, &[0, y]) => Some(y as u8),
            (1, [1, 0]) | (2, [_, 0]) => Some(2),
            _ => None,
        };
        Self::explore(Numeration::BINARY, 2, Some(0), read, |state| (state > Some(0)).into())
    }

    /// Gives 1 where y has the digits of x and then a zero.
    pub(crate) fn shift(numeration: Numeration) -> Self {
        let read = |due: Option<usize>, digits: &[usize]| (due? == digits[0]).then_some(digits[1]);
        Self::explore(numeration, 2, Some(0), read, |due| (due == Some(0)).into())
    }

    /// Gives 1 where the digits of x come before those of y in dictionary order.
    pub(super) fn less(numeration: Numeration) -> Self {
        use std::cmp::Ordering;
        let read = |order: Ordering, digits: &[usize]| order.then(digits[0].cmp(&digits[1]));
        Self::explore(numeration, 2, Ordering::Equal, read, |order| order.is_lt().into())
    }

    /// Gives 1 on the digit strings that are greedy: the last k digits are worth less than U(k).
    pub(crate) fn greedy(numeration: Numeration) -> Self {
        let recurrence = numeration.recurrence();
        // Each place so far bounds what the digits to come may be worth, by a sequence in their
        // number. A state has those bounds that say more than the next place's will.
        let read = |bounds: Option<BTreeSet<Terms>>, digit: &[usize]| {
            let bounds = bounds?.into_iter().chain([recurrence.weights]);
            let bounds = bounds.map(|bound| recurrence.shifted(bound, -(digit[0] as i64)));
            let bounds: BTreeSet<_> = bounds.filter(|&it| !recurrence.reaches(1, it, 1)).collect();
            Some(bounds).filter(|bounds| !bounds.iter().any(|&it| recurrence.reaches(-1, it, 0)))
        };
        let output = |bounds: Option<BTreeSet<Terms>>| {
            bounds.is_some_and(|bounds| bounds.iter().all(|bound| bound[0] > 0)).into()
        };
        Self::explore(numeration, 1, Some(BTreeSet::new()), read, output)
    }

    /// Gives 1 where Σ `coefficients[t]`·x(t) is one of the ascending `members`, in this `base`. With a
    /// `modulus` it need only be congruent to one. A state is the sum of the numbers read so far.
    pub(crate) fn sum_among(
        base: u32,
        coefficients: &[i64],
        modulus: Option<i64>,
        members: &[i64],
    ) -> Self {
        // A sum beyond these never comes back, whatever digits follow.
        let size = |sign: i64| coefficients.iter().map(|it| (sign * it).max(0)).sum::<i64>();
        let live = members[0].min(-size(1))..=members[members.len() - 1].max(size(-1));
        let read = |sum: Option<i64>, digits: &[usize]| {
            let terms = coefficients.iter().zip(digits).map(|(factor, &it)| factor * it as i64);
            let sum = sum? * i64::from(base) + terms.sum::<i64>();
            modulus.map(|it| sum.rem_euclid(it)).or(live.contains(&sum).then_some(sum))
        };
        let output =
            |sum: Option<i64>| sum.is_some_and(|it| members.binary_search(&it).is_ok()).into();
        Self::explore(Numeration::Base(base), coefficients.len(), Some(0), read, output)
    }

    /// Gives `values[x]`, and 0 beyond them.
    pub(crate) fn listing(numeration: Numeration, values: &[u64]) -> Self {
        let recurrence = numeration.recurrence();
        // The state is the number read so far, and what more zeros would make of it.
        let read = |state: Option<Terms>, digit: &[usize]| {
            Some(recurrence.shifted(state?, digit[0] as i64))
                .filter(|it| it[0] < values.len() as i64)
        };
        let output = |state: Option<Terms>| state.map_or(0, |terms| values[terms[0] as usize]);
        Self::explore(numeration, 1, Some(Terms::default()), read, output)
    }
}
