//! The periods that a finite table shows, whether or not they last.

use super::BLOCK;
use super::recurrence::{blocks_backwards, find_shift};
use crate::nimber::Nimber;
use crate::table::Packed;

/// The pattern G(n + period) = G(n) + saltus for all n ≥ preperiod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Periodicity {
    /// The least heap from which the pattern holds.
    pub preperiod: u64,
    /// The least length with which the values repeat.
    pub period: u64,
    /// What each period adds to the values.
    pub saltus: u64,
}

impl Periodicity {
    /// The pattern of least period that passes `test`, among those that hold for the last
    /// `window` values.
    pub(crate) fn find(
        values: &Packed,
        window: u64,
        with_saltus: bool,
        test: impl Fn(Self) -> bool,
    ) -> Option<Self> {
        let last = values.len().checked_sub(1)?;
        find_shift(values, window, |period| {
            let saltus = values.get(last).checked_sub(values.get(last - period))?;
            if saltus > 0 && !with_saltus {
                return None;
            }
            let preperiod = least_preperiod(values, period, saltus);
            Some(Self { preperiod, period, saltus }).filter(|&pattern| test(pattern))
        })
    }

    /// The pattern that covers the last half of `values` and at least three periods, however few
    /// values that is. It is for callers that go on to check it.
    pub(crate) fn suggested(values: &Packed, with_saltus: bool) -> Option<Self> {
        let len = values.len();
        // Such a pattern repeats two thirds of the last half. No period of a third of the table
        // can hide behind a shorter one that repeats as much (Fine–Wilf), so the first decides.
        let window = len.div_ceil(3);
        let repeats = |pattern: Self| pattern.preperiod + pattern.period + window <= len;
        Self::find(values, window, with_saltus, repeats).filter(|least| least.covers_most(len))
    }

    fn covers_most(self, len: u64) -> bool {
        let covered = len - self.preperiod;
        2 * covered >= len && covered >= 3 * self.period
    }

    /// The value that the pattern gives `heap`, continued forwards or backwards from the first
    /// period in `values`. `None` if that is negative or overflows.
    pub(crate) fn predict(self, values: &Packed, heap: u64) -> Option<u64> {
        let (offset, period) = (i128::from(heap) - i128::from(self.preperiod), self.period.into());
        let base = values.get(self.preperiod + offset.rem_euclid(period) as u64);
        let rise = offset.div_euclid(period).checked_mul(self.saltus.into())?;
        u64::try_from(rise + i128::from(base)).ok()
    }

    /// The heaps whose values depart from the pattern continued backwards, unless there are more
    /// than `most`. The empty heap counts, as it does in the literature.
    pub(crate) fn exceptions(self, values: &Packed, most: usize) -> Option<Vec<(u64, Nimber)>> {
        let departs = |&(heap, Nimber(value)): &_| self.predict(values, heap) != Some(value);
        let early = (0..self.preperiod).map(|heap| (heap, Nimber(values.get(heap))));
        let heaps: Vec<_> = early.filter(departs).take(most + 1).collect();
        (heaps.len() <= most).then_some(heaps)
    }
}

/// The least index from which `values` has this period and saltus up to its end.
fn least_preperiod(values: &Packed, period: u64, saltus: u64) -> u64 {
    let (mut early, mut late) = ([0u64; BLOCK], [0u64; BLOCK]);
    let after_last_break = |(start, count): (u64, usize)| {
        values.unpack(start, &mut early[..count]);
        values.unpack(start + period, &mut late[..count]);
        let breaks = |index: &usize| late[*index].checked_sub(early[*index]) != Some(saltus);
        (0..count).rfind(breaks).map(|index| start + index as u64 + 1)
    };
    blocks_backwards(0, values.len() - period).find_map(after_last_break).unwrap_or(0)
}

/// A pattern is observed only if so many values repeat an earlier one. A few do so by chance.
const LEAST_REPEATS: u64 = 8;

/// A pattern that covers the last half of a table and at least three periods, and that at least
/// eight values confirm. It may break later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObservedPeriod(Periodicity);

impl ObservedPeriod {
    pub(crate) fn find(values: &Packed, with_saltus: bool) -> Option<Self> {
        Self::if_convincing(Periodicity::suggested(values, with_saltus)?, values.len())
    }

    /// `pattern` must hold up to the end of a table of `len` values.
    pub(crate) fn if_convincing(pattern: Periodicity, len: u64) -> Option<Self> {
        let repeats = len.saturating_sub(pattern.preperiod + pattern.period);
        (pattern.covers_most(len) && repeats >= LEAST_REPEATS).then_some(Self(pattern))
    }

    /// This pattern, renumbered for a table whose first index is `first`.
    pub(crate) fn starting_at(self, first: u64) -> Self {
        Self(Periodicity { preperiod: self.0.preperiod + first, ..self.0 })
    }

    /// The preperiod, period and saltus within the table.
    pub fn periodicity(&self) -> Periodicity {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn by_definition(values: &[u64]) -> Option<Periodicity> {
        let len = values.len();
        (1..=len / 3).find_map(|period| {
            let saltus = values[len - 1].checked_sub(values[len - 1 - period])?;
            let last_break = (0..len - period).rfind(|&n| values[n + period] != values[n] + saltus);
            let covered = len - last_break.map_or(0, |n| n + 1);
            let (preperiod, period) = ((len - covered) as u64, period as u64);
            let covers_most = 2 * covered >= len && covered as u64 >= 3 * period;
            covers_most.then_some(Periodicity { preperiod, period, saltus })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1500))]

        #[test]
        fn observes_what_the_definition_does(
            cycle in prop_oneof![1..8usize, 1..9000usize].prop_flat_map(|len| prop::collection::vec(0..3u64, len)),
            saltus in 0..3u64,
            tenths in 5..70usize,
            flaw in 0.0..1.0f64,
        ) {
            let len = cycle.len() * tenths / 10 + 1;
            let value = |n: usize| cycle[n % cycle.len()] + saltus * (n / cycle.len()) as u64;
            let mut values: Vec<_> = (0..len).map(value).collect();
            values[(flaw * flaw * len as f64) as usize] ^= 1;
            let (packed, expected) = (values.iter().copied().collect(), by_definition(&values));
            prop_assert_eq!(Periodicity::suggested(&packed, true), expected);
            let confirmed = expected.filter(|it| it.preperiod + it.period + 8 <= len as u64);
            prop_assert_eq!(ObservedPeriod::find(&packed, true).map(|it| it.0), confirmed);
        }
    }
}
