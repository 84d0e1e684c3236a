//! Functions that are defined by the digits of a number.

use std::hash::Hash;

use super::{DigitTable, Numeration, breadth_first};

impl DigitTable {
    /// The table whose states are the values that `read` reaches from `start`, letter by letter.
    pub(super) fn explore<S: Copy + Eq + Hash>(
        numeration: Numeration,
        tracks: usize,
        start: S,
        read: impl Fn(S, &[usize]) -> S,
        output: impl Fn(S) -> u64,
    ) -> Self {
        let letters = numeration.radix().pow(tracks as u32);
        let step = |&state: &S, letter| {
            read(state, &Vec::from_iter(numeration.letter_digits(tracks, letter)))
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

    /// Gives 1 on the digit strings that are greedy. In a metallic numeration the largest digit a
    /// must be followed by a zero, unless it is a last 1.
    pub(super) fn greedy(numeration: Numeration) -> Self {
        let is_full = |digit| numeration == Numeration::Metallic(digit as u32);
        let read = |full: Option<bool>, digit: &[usize]| {
            (!full? || digit[0] == 0).then(|| is_full(digit[0]))
        };
        let output = |full: Option<bool>| full.is_some_and(|full| !full || is_full(1)).into();
        Self::explore(numeration, 1, Some(false), read, output)
    }

    /// Gives `values[x]`, and 0 beyond them.
    pub(crate) fn listing(numeration: Numeration, values: &[u64]) -> Self {
        let (second, factors) = numeration.recurrence();
        let (second, [last, before]) = (second as usize, factors.map(|it| it as usize));
        // The state is the number read so far, and what one more zero would make of it.
        let read = |state: Option<[usize; 2]>, digit: &[usize]| {
            let [now, next] = state?;
            let state = [next + digit[0], last * next + before * now + second * digit[0]];
            (state[0] < values.len()).then_some(state)
        };
        let output = |state: Option<[usize; 2]>| state.map_or(0, |[number, _]| values[number]);
        Self::explore(numeration, 1, Some([0, 0]), read, output)
    }
}
