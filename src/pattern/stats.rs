//! Statistics of a table, gathered from a stream of blocks.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::large_counts::LargeCounts;
use crate::nimber::Nimber;
use crate::table::{Packed, RareMask, Shape, Unsigned};

/// Values below the first number are counted in an array. Those below the second are too, for as
/// long as no record leaps ahead by more than the third. The rest are [`LargeCounts`].
const SMALL_VALUES: u64 = 1 << 16;
const DENSE_VALUES: u64 = 1 << 20;
const LONGEST_LEAP: u64 = 1 << 10;

/// The memory that a tally and its histogram take for each value.
const VALUE_BYTES: u128 = 64;

/// Blocks of up to this many values, all below the second number, are counted in bulk.
const BULK: u64 = 1 << 16;
const BULK_VALUES: usize = 1 << 10;

pub(crate) const LISTED_ZEROS: usize = 20;

/// In games like Nim every position sets a record.
const LISTED_RECORDS: usize = 10_000;

/// A summary of a table. Positions are given by their coordinates.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The names of the coordinates.
    pub columns: Vec<String>,
    /// How many positions there are.
    pub positions: u64,
    /// The largest value.
    pub max: Nimber,
    /// The first position that has it.
    pub max_at: Vec<i64>,
    /// How many positions are lost for the player to move.
    pub zeros: u64,
    /// The first 20 of them.
    pub first_zeros: Vec<Vec<i64>>,
    /// How many positions have a larger value than all before them.
    pub record_count: u64,
    /// The first 10,000 of them.
    pub records: Vec<Record>,
    /// Each value that occurs, ascending, with how often it does.
    pub histogram: Vec<(Nimber, u64)>,
    /// The rare values, in games whose moves split a heap in two at most.
    pub rare: Option<RareValues>,
    /// Whether the values stand for outcomes: 0 for P, 1 for N and 2 for a draw.
    pub holds_outcomes: bool,
    /// The names that coordinates stand for, by column and coordinate.
    labels: BTreeMap<(usize, i64), String>,
}

impl Stats {
    /// The name that a coordinate of a listed position stands for, as in [`crate::Table::label`].
    pub fn label(&self, column: usize, coordinate: i64) -> Option<&str> {
        self.labels.get(&(column, coordinate)).map(String::as_str)
    }
}

/// A position with a larger value than all before it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// Its coordinates.
    pub position: Vec<i64>,
    /// Its nimber.
    pub nimber: Nimber,
}

/// The sparse space that holds the fewest heaps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RareValues {
    /// A heap is rare when its value shares an even number of bits with this mask.
    pub mask: u64,
    /// `Some(j)` where parity counts too: heap n is rare when that number plus n + j is even.
    pub parity: Option<u64>,
    /// The values of the rare heaps, ascending.
    pub values: Vec<Nimber>,
    /// How many heaps are rare, heap 0 included.
    pub heaps: u64,
    /// The largest rare heap.
    pub last_heap: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Occurrences {
    count: u64,
    last: u64,
}

/// Gathers [`Stats`] from values in table order, keeping none of them.
///
/// Checkpoints hold its fields by name, so a change to them needs a new format version.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    len: u64,
    /// How often each small value has occurred, at even ranks and at odd ranks.
    small: Vec<[Occurrences; 2]>,
    /// Always empty in a checkpoint, whose values are small.
    #[serde(skip)]
    large: LargeCounts,
    zeros: Vec<u64>,
    /// Ranks and values.
    records: Vec<(u64, u64)>,
    record_count: u64,
    max: Option<(u64, u64)>,
}

impl Tally {
    /// For values of which not just the zeros lose: takes the first of these `ranks` in their place.
    pub(crate) fn list_as_losing(&mut self, ranks: impl Iterator<Item = u64>) {
        self.zeros = ranks.take(LISTED_ZEROS).collect();
    }

    /// The memory that a tally of this many `different` values takes, with its [`Stats`].
    pub(crate) fn bytes_needed(different: u64) -> u128 {
        VALUE_BYTES * u128::from(different)
    }

    /// How many values it keeps a count for.
    pub(crate) fn counters(&self) -> u64 {
        self.small.len() as u64 + self.large.len()
    }

    /// How many values it has seen.
    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn max(&self) -> u64 {
        self.max.map_or(0, |(_, value)| value)
    }

    pub(crate) fn add<T: Unsigned>(&mut self, block: &[T]) {
        for block in block.chunks(BULK as usize) {
            if !self.add_in_bulk(block) {
                self.add_singly(block);
            }
        }
    }

    /// Counts a long block of small values, unless it has a record or a zero that is to be listed.
    fn add_in_bulk<T: Unsigned>(&mut self, block: &[T]) -> bool {
        let known = self.small.len();
        if known > BULK_VALUES || block.len() < 32 * known.max(BULK_VALUES / 8) {
            return false;
        }
        let counts = count_by_parity(block, known);
        let all_bits = block.iter().fold(T::default(), |bits, &value| bits | value).into();
        let is_new = all_bits >= known.next_power_of_two() as u64
            || counts[known..].iter().any(|&count| count != [0; 2]);
        if is_new || counts[0] != [0; 2] && self.zeros.len() < LISTED_ZEROS {
            return false;
        }
        for (value, (slots, counts)) in (0..).zip(self.small.iter_mut().zip(&counts)) {
            for lane in (0..2).filter(|&lane| counts[lane] > 0) {
                let slot = &mut slots[(self.len as usize + lane) % 2];
                slot.count += u64::from(counts[lane]);
                slot.last = self.len + last_place(block, T::truncate(value), lane) as u64;
            }
        }
        self.len += block.len() as u64;
        true
    }

    fn add_singly<T: Unsigned>(&mut self, block: &[T]) {
        let ranked = (self.len..).zip(block.iter().map(|&value| value.into()));
        let wanted = LISTED_ZEROS - self.zeros.len();
        self.zeros.extend(
            ranked.clone().filter(|&(_, value)| value == 0).map(|(rank, _)| rank).take(wanted),
        );
        for (rank, value) in ranked {
            // `small` ends at the largest value so far, so a new record is always beyond its end.
            if value >= self.small.len() as u64 {
                self.admit(rank, value);
            }
            if value < self.small.len() as u64 {
                let slot = &mut self.small[value as usize][(rank % 2) as usize];
                *slot = Occurrences { count: slot.count + 1, last: rank };
            }
        }
        self.len += block.len() as u64;
    }

    #[cold]
    fn admit(&mut self, rank: u64, value: u64) {
        // The array never grows over a value that is in the map.
        let is_dense = self.large.len() == 0 && value <= self.small.len() as u64 + LONGEST_LEAP;
        let array_end = if is_dense { DENSE_VALUES } else { SMALL_VALUES };
        if value < array_end {
            self.small.resize(value as usize + 1, Default::default());
        } else {
            self.large.add(value, 1);
        }
        if self.max.is_none_or(|(_, max)| value > max) {
            self.max = Some((rank, value));
            self.record_count += 1;
            if self.records.len() < LISTED_RECORDS {
                self.records.push((rank, value));
            }
        }
    }

    /// Counts the values from where the tally stands up to rank `end`.
    pub(crate) fn catch_up(&mut self, values: &Packed, end: u64) {
        self.add_range(values, self.len..end);
    }

    pub(crate) fn add_range(&mut self, values: &Packed, range: Range<u64>) {
        if values.width() > u16::BITS {
            return values.for_each_block(range, |_, block: &mut [u64]| self.add(block));
        }
        let mut block = vec![0u16; (range.end - range.start).min(BULK) as usize];
        for start in range.clone().step_by(BULK as usize) {
            let block = &mut block[..(range.end - start).min(BULK) as usize];
            values.unpack(start, block);
            self.add(block);
        }
    }

    /// Counts `cycle`, whose length is even, `times` times over, in time that does not grow with
    /// `times`.
    pub(crate) fn add_cycle(&mut self, cycle: &Packed, times: u64) {
        let mut rest = times;
        // The cycle is counted value by value while it adds to the first zeros or the records. After
        // that, its counts can simply be multiplied.
        while rest > 0 {
            let before = self.clone();
            self.add_range(cycle, 0..cycle.len());
            rest -= 1;
            if self.zeros.len() == before.zeros.len() && self.record_count == before.record_count {
                for (slot, old) in
                    self.small.iter_mut().flatten().zip(before.small.iter().flatten())
                {
                    if slot.count > old.count {
                        slot.count += rest * (slot.count - old.count);
                        slot.last += rest * cycle.len();
                    }
                }
                let old = BTreeMap::from_iter(before.large.iter());
                for (value, count) in Vec::from_iter(self.large.iter()) {
                    self.large.add(value, rest * (count - old.get(&value).unwrap_or(&0)));
                }
                self.len += rest * cycle.len();
                return;
            }
        }
    }

    /// The rare values of a table of heaps from `first_heap` on. `parity` is as for
    /// [`RareMask::best`].
    pub(crate) fn rare_values(&self, first_heap: u64, parity: Option<bool>) -> Option<RareValues> {
        if self.large.len() > 0 {
            return None;
        }
        let by_heap_parity = |slots: &[Occurrences; 2]| {
            [first_heap, first_heap + 1].map(|rank| slots[(rank % 2) as usize].count)
        };
        let counts: Vec<_> = self.small.iter().map(by_heap_parity).collect();
        let (mask, heaps) = RareMask::best(&counts, parity);
        let (mut values, mut last_heap) = (Vec::new(), None);
        for (value, slots) in (0..).zip(&self.small) {
            let lasts =
                slots.iter().filter(|slot| slot.count > 0).map(|slot| first_heap + slot.last);
            let last = lasts.filter(|&heap| mask.is_rare(heap, value)).max();
            values.extend(last.map(|_| Nimber(value)));
            last_heap = last_heap.max(last);
        }
        let (mask, parity) = (mask.bits, mask.parity.map(u64::from));
        Some(RareValues { mask, parity, values, heaps, last_heap })
    }

    /// `None` if there were no values.
    pub(crate) fn finish(self, shape: &dyn Shape, rare: Option<RareValues>) -> Option<Stats> {
        let position = |rank| {
            let mut position = vec![0; shape.columns().len()];
            shape.unrank(rank, &mut position);
            position
        };
        let listed = self.records.iter().chain(&self.max).map(|&(rank, _)| rank);
        let coordinates = listed.chain(self.zeros.iter().copied()).map(position);
        let labels = coordinates
            .flat_map(|position| position.into_iter().enumerate())
            .filter_map(|key| Some((key, shape.label(key.0, key.1)?.into_owned())))
            .collect();
        let record = |(rank, value)| Record { position: position(rank), nimber: Nimber(value) };
        let small = (0..).zip(self.small.iter().map(|[even, odd]| even.count + odd.count));
        let counts = small.filter(|&(_, count)| count > 0).chain(self.large.iter());
        let histogram: Vec<_> = counts.map(|(value, count)| (Nimber(value), count)).collect();
        let max = record(self.max?);
        Some(Stats {
            columns: shape.columns().to_vec(),
            positions: self.len,
            max: max.nimber,
            max_at: max.position,
            zeros: if histogram[0].0 == Nimber(0) { histogram[0].1 } else { 0 },
            first_zeros: self.zeros.into_iter().map(position).collect(),
            record_count: self.record_count,
            records: self.records.into_iter().map(record).collect(),
            histogram,
            rare,
            holds_outcomes: false,
            labels,
        })
    }
}

/// How often each value occurs at even and at odd places. It is right if they are all below the
/// next power of two from `known`.
fn count_by_parity<T: Unsigned>(block: &[T], known: usize) -> [[u32; 2]; BULK_VALUES] {
    const NARROW: usize = BULK_VALUES.isqrt();
    let mut counts = [[0; 2]; BULK_VALUES];
    let (pairs, rest) = block.as_chunks::<2>();
    let index = |value: T| value.into() as usize;
    if known <= NARROW {
        // One increment then counts two values.
        let mut by_pair = [0u32; BULK_VALUES];
        for &[even, odd] in pairs {
            by_pair[(index(even) + NARROW * index(odd)) % BULK_VALUES] += 1;
        }
        for (pair, count) in by_pair.into_iter().enumerate() {
            counts[pair % NARROW][0] += count;
            counts[pair / NARROW][1] += count;
        }
    } else {
        for pair in pairs {
            (0..2).for_each(|parity| counts[index(pair[parity]) % BULK_VALUES][parity] += 1);
        }
    }
    rest.iter().for_each(|&value| counts[index(value) % BULK_VALUES][0] += 1);
    counts
}

/// The last index with this `parity` at which `block` has `value`, which it must have.
fn last_place<T: Unsigned>(block: &[T], value: T, parity: usize) -> usize {
    let stretches = block.chunks(128).enumerate().rev();
    // Without an early exit, this loop becomes vector code.
    let mut likely = stretches
        .filter(|(_, values)| values.iter().fold(false, |any, &other| any | (other == value)));
    let place = likely.find_map(|(stretch, values)| {
        let mut places = (parity..values.len()).step_by(2);
        places.rfind(|&place| values[place] == value).map(|place| 128 * stretch + place)
    });
    place.expect("the value was counted")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::table::{Axis, Cuboid};

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn counts_in_bulk_as_one_by_one(
            lead in prop_oneof![Just(20u16), Just(40)].prop_flat_map(|top| prop::collection::vec(0..top, 100..400)),
            mut block in prop::collection::vec(0..8u16, 4096..5000),
            seldom in prop::collection::vec((0..4096usize, prop_oneof![9 => 0..21u16, 2 => 20..41u16, 1 => 1020..1030u16]), 0..6),
        ) {
            seldom.into_iter().for_each(|(place, value)| block[place] = value);
            let (mut bulk, mut singly) = (Tally::default(), Tally::default());
            for values in [&lead, &block, &block] {
                bulk.add(values);
                singly.add_singly(values);
            }
            prop_assert_eq!(format!("{bulk:?}"), format!("{singly:?}"));
        }
    }

    #[test]
    fn summarises_a_grid_counted_in_blocks() {
        let axes = vec![Axis { first: 1, len: 2 }, Axis { first: 0, len: 3 }];
        let shape = Cuboid::new(vec!["a".into(), "b".into()], axes).unwrap();
        let mut tally = Tally::default();
        tally.add(&[2, 0, u64::MAX, 5]);
        tally.add(&[0, u64::MAX]);
        let stats = tally.finish(&shape, None).unwrap();
        assert_eq!((stats.max, stats.max_at), (Nimber(u64::MAX), vec![1, 2]));
        assert_eq!((stats.zeros, stats.first_zeros), (2, vec![vec![1, 1], vec![2, 1]]));
        assert_eq!((stats.positions, stats.record_count), (6, 2));
        let expected = [(0, 2), (2, 1), (5, 1), (u64::MAX, 2)];
        assert_eq!(stats.histogram, expected.map(|(value, count)| (Nimber(value), count)));
    }
}
