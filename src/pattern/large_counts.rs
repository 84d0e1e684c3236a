//! How often each large value occurs. Where values grow steadily, as with a saltus, they come in
//! millions, and an array counts them ten times as fast as a map.

use std::collections::BTreeMap;

use itertools::Itertools;

/// The array grows only while it has at most so many entries for each value that has occurred, and
/// so many more.
const SPREAD: u64 = 4;
const SLACK: u64 = 1 << 10;

#[derive(Clone, Debug, Default)]
pub(super) struct LargeCounts {
    /// The first value that occurred, and the counts from there on.
    first: u64,
    array: Vec<u64>,
    /// How many of those are not 0.
    used: u64,
    /// The counts of the values outside the array.
    map: BTreeMap<u64, u64>,
}

impl LargeCounts {
    /// How many different values have occurred.
    pub(super) fn len(&self) -> u64 {
        self.used + self.map.len() as u64
    }

    #[inline]
    pub(super) fn add(&mut self, value: u64, count: u64) {
        if self.array.is_empty() {
            self.first = value;
        }
        let may_grow = |index: u64| {
            index <= SPREAD * self.used + SLACK && self.map.range(self.first..).next().is_none()
        };
        let fits = |&index: &u64| index < self.array.len() as u64 || may_grow(index);
        match value.checked_sub(self.first).filter(fits).map(|index| index as usize) {
            Some(index) => {
                self.array.resize(self.array.len().max(index + 1), 0);
                self.used += u64::from(self.array[index] == 0 && count > 0);
                self.array[index] += count;
            }
            None => *self.map.entry(value).or_default() += count,
        }
    }

    /// The values that have occurred, ascending, with their counts.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        let array = (self.first..=u64::MAX).zip(self.array.iter().copied()).filter(|it| it.1 > 0);
        array.merge(self.map.iter().map(|(&value, &count)| (value, count)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn counts_as_a_map_does(
            start in prop_oneof![Just(5000), Just(u64::MAX - 3000)],
            steps in prop::collection::vec(prop_oneof![20 => -4..9i64, 1 => -2000..2000i64], 1..400),
        ) {
            let (mut counts, mut expected, mut value) = (LargeCounts::default(), BTreeMap::new(), start);
            for step in steps {
                value = value.saturating_add_signed(step);
                counts.add(value, 2);
                *expected.entry(value).or_insert(0) += 2;
            }
            prop_assert_eq!(counts.len(), expected.len() as u64);
            prop_assert_eq!(Vec::from_iter(counts.iter()), Vec::from_iter(expected));
        }
    }
}
