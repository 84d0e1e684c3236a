//! Positions that are some numbers beside a list of any length up to a bound.
//!
//! Lists come by length and then in dictionary order. The last coordinate of a position is the
//! place of its list in that order, and its label spells the list.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::shape::too_many_positions;
use super::{Axis, Cuboid, Marks, Shape, Subset};
use crate::error::{Error, Result};
use crate::prose::commas;

/// The most counts kept for ranking.
const MOST_COUNTS: u64 = 1 << 25;

/// The most lists among which those of a saved table are marked.
const MOST_MARKED: u64 = 1 << 30;

/// How each number of a sequence compares with the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Any,
    /// Greater by at least this much, which is 0 or 1.
    Rising(i64),
    /// Less by at least this much, which is 0 or 1.
    Falling(i64),
}

/// The lists whose entries lie in a range and follow a trend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entries {
    pub(crate) least: i64,
    pub(crate) greatest: i64,
    pub(crate) trend: Trend,
}

impl Entries {
    /// What an entry may be, between these neighbours.
    #[inline(always)]
    pub(crate) fn between(&self, before: Option<i64>, after: Option<i64>) -> RangeInclusive<i64> {
        let (below, above, gap) = match self.trend {
            Trend::Any => (None, None, 0),
            Trend::Rising(gap) => (before, after, gap),
            Trend::Falling(gap) => (after, before, gap),
        };
        // Nothing lies above the greatest integer.
        if gap > 0 && below == Some(i64::MAX) {
            return RangeInclusive::new(1, 0);
        }
        let least = below.map_or(self.least, |it| self.least.max(it + gap));
        least..=above.map_or(self.greatest, |it| self.greatest.min(it - gap))
    }

    /// Whether `list`, which has no negative entry, is one of them.
    #[inline]
    pub(crate) fn hold(&self, list: &[i64]) -> bool {
        list.iter().all(|entry| (self.least..=self.greatest).contains(entry))
            && self.trend.holds(list)
    }
}

impl Trend {
    /// Whether `list`, which has no negative entry, follows it.
    #[inline(always)]
    fn holds(self, list: &[i64]) -> bool {
        match self {
            Self::Any => true,
            Self::Rising(gap) => list.is_sorted_by(|a, b| b - a >= gap),
            Self::Falling(gap) => list.is_sorted_by(|a, b| a - b >= gap),
        }
    }
}

/// Every list of some [`Entries`] up to a length, beside each combination of some numbers.
#[derive(Debug)]
pub(crate) struct Lists {
    columns: Vec<String>,
    pub(crate) numbers: Cuboid,
    pub(crate) entries: Entries,
    /// How many values an entry may have.
    width: usize,
    /// For each length from 1 on, and each offset from the least entry up to the width: the lists
    /// of that length whose first entry is below that offset.
    below: Vec<Vec<u64>>,
    /// In rows like those, what an entry adds to the place of its list, by how many entries follow.
    terms: Vec<u64>,
    /// The place of the first list of each length, and then the number of all.
    starts: Vec<u64>,
    len: u64,
}

impl Lists {
    /// `name` is that of the last column.
    pub(crate) fn new(numbers: Cuboid, name: &str, entries: Entries, longest: u64) -> Result<Self> {
        let width = entries.greatest.saturating_sub(entries.least).saturating_add(1).max(0) as u64;
        let longest = match entries.trend {
            Trend::Rising(1) | Trend::Falling(1) => longest.min(width),
            _ => {
                if width == 0 {
                    0
                } else {
                    longest
                }
            }
        };
        if width.saturating_mul(longest) > MOST_COUNTS {
            return Err(Error::limit(
                "the table has far too many positions; lower --to or --length",
            ));
        }
        let too_many = || Error::limit("the table has over 2^63 lists; lower --to or --length");
        let (width, mut below, mut terms) = (width as usize, Vec::<Vec<u64>>::new(), Vec::new());
        let mut starts = vec![0, 1u64];
        for _ in 0..longest {
            let mut row = vec![0u64];
            for offset in 0..width {
                // The shorter lists that may follow this entry lie between these places.
                let (first, end) = match (below.last(), entries.trend) {
                    (None, _) => (0, 1),
                    (Some(next), Trend::Any) => (0, next[width]),
                    (Some(next), Trend::Rising(gap)) => (next[offset + gap as usize], next[width]),
                    (Some(next), Trend::Falling(gap)) => (0, next[offset + 1 - gap as usize]),
                };
                terms.push(row[offset].wrapping_sub(first));
                row.push(row[offset].checked_add(end - first).ok_or_else(too_many)?);
            }
            let all = starts[starts.len() - 1].checked_add(row[width]);
            starts.push(all.filter(|all| all >> 63 == 0).ok_or_else(too_many)?);
            below.push(row);
        }
        let len =
            numbers.len().checked_mul(starts[starts.len() - 1]).ok_or_else(too_many_positions)?;
        let columns = [numbers.columns(), &[name.to_owned()]].concat();
        Ok(Self { columns, numbers, entries, width, below, terms, starts, len })
    }

    pub(crate) fn longest(&self) -> usize {
        self.below.len()
    }

    /// How many lists there are.
    #[inline]
    fn count(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// The length of the list at this `place`.
    pub(crate) fn length(&self, place: i64) -> usize {
        self.starts.partition_point(|&start| start <= place as u64) - 1
    }

    /// The entries of the list at this `place`.
    pub(crate) fn list(&self, place: i64) -> impl Iterator<Item = i64> + '_ {
        let length = self.length(place);
        let mut rest = place as u64 - self.starts[length];
        (0..length).rev().map(move |following| {
            let offset = self.below[following].partition_point(|&below| below <= rest) - 1;
            rest = rest.wrapping_sub(self.terms[following * self.width + offset]);
            self.entries.least + offset as i64
        })
    }

    /// The numbers of a `position` of this shape, and then its entries.
    pub(crate) fn spelt_out(&self, position: &[i64]) -> Vec<i64> {
        let (&place, numbers) = position.split_last().expect("a position has a list");
        numbers.iter().copied().chain(self.list(place)).collect()
    }

    /// The rank of the position with these numbers and then these entries, if it is one of the
    /// shape.
    #[inline(always)]
    pub(crate) fn rank_of(&self, spelt: &[i64]) -> Option<u64> {
        let (numbers, list) = spelt.split_at(self.columns.len() - 1);
        let terms = self
            .terms
            .get(..list.len().checked_mul(self.width)?)
            .filter(|_| list.len() <= self.longest())?;
        let mut rank = self.starts[list.len()];
        if !numbers.is_empty() {
            rank += self.numbers.rank(numbers)? * self.count();
        }
        let mut row = terms.len();
        for entry in list {
            let offset = Some(entry.wrapping_sub(self.entries.least) as usize)
                .filter(|&it| it < self.width)?;
            row -= self.width;
            rank = rank.wrapping_add(terms[row + offset]);
        }
        self.entries.trend.holds(list).then_some(rank)
    }

    /// What each of these `values` adds to a rank, as an entry that so many others are `following`.
    #[inline]
    pub(crate) fn terms(&self, following: usize, values: RangeInclusive<i64>) -> &[u64] {
        let at = |value: i64| following * self.width + (value - self.entries.least) as usize;
        &self.terms[at(*values.start())..=at(*values.end())]
    }

    /// Visits the positions of some `ranks` in order, each as its numbers and then its entries.
    #[inline]
    pub(crate) fn for_each_in(
        &self,
        ranks: Range<u64>,
        mut visit: impl FnMut(u64, &[i64]) -> Result<()>,
    ) -> Result<()> {
        let mut spelt = Vec::new();
        for rank in ranks.clone() {
            if rank == ranks.start || !self.advance(&mut spelt[self.columns.len() - 1..]) {
                spelt = self.spelt_out(&self.position(rank));
            }
            visit(rank, &spelt)?;
        }
        Ok(())
    }

    /// Makes `list` the next of its length. `false` if it was the last.
    #[inline]
    fn advance(&self, list: &mut [i64]) -> bool {
        let (Entries { least, greatest, trend }, len) = (self.entries, list.len());
        let following = |place: usize| (len - 1 - place) as i64;
        let may_rise = |&place: &usize| match trend {
            Trend::Rising(gap) => list[place] < greatest - gap * following(place),
            Trend::Falling(gap) if place > 0 => list[place] < list[place - 1] - gap,
            _ => list[place] < greatest,
        };
        let Some(risen) = (0..len).rfind(may_rise) else { return false };
        list[risen] += 1;
        for place in risen + 1..len {
            list[place] = match trend {
                Trend::Any => least,
                Trend::Rising(gap) => list[place - 1] + gap,
                Trend::Falling(gap) => least + gap * following(place),
            };
        }
        true
    }

    /// The same positions as a `saved` shape, if its last column has lists as its labels, in our
    /// order.
    pub(crate) fn of_labels(saved: &dyn Shape) -> Option<Arc<dyn Shape>> {
        let ((name, numbers), (_, lasts)) = (saved.columns().split_last()?, saved.extent()?);
        let count = numbers.len();
        let spelt = |rank| {
            let position = saved.position(rank);
            Some([&position[..count], &read_list(&saved.label(count, position[count])?)?].concat())
        };
        let trends =
            [Trend::Rising(1), Trend::Falling(1), Trend::Rising(0), Trend::Falling(0), Trend::Any];
        let mut fitting =
            trends.map(|trend| Entries { least: 0, greatest: i64::MAX, trend }).to_vec();
        let (mut least, mut greatest, mut longest) = (i64::MAX, 0, 0);
        for rank in 0..saved.len() {
            let list = &spelt(rank)?[count..];
            fitting.retain(|entries| entries.hold(list));
            list.iter()
                .for_each(|&entry| (least, greatest) = (least.min(entry), greatest.max(entry)));
            longest = longest.max(list.len() as u64);
        }
        (0..count)
            .all(|column| saved.label(column, lasts[column] as i64).is_none())
            .then_some(())?;
        let axes = lasts[..count].iter().map(|&last| Axis { first: 0, len: last + 1 }).collect();
        let entries = Entries { least: least.min(greatest), greatest, ..fitting[0] };
        let lists = Self::new(Cuboid::new(numbers.to_vec(), axes)?, name, entries, longest).ok()?;
        let (mut words, mut last) =
            (vec![0; Some(lists.len).filter(|&it| it <= MOST_MARKED)?.div_ceil(64) as usize], None);
        for rank in 0..saved.len() {
            let own = lists.rank_of(&spelt(rank)?).filter(|&own| last.replace(own) < Some(own))?;
            words[(own / 64) as usize] |= 1 << (own % 64);
        }
        Some(Subset::of(Arc::new(lists), Marks::new(words)))
    }

    /// The places of the lists of this `length`.
    pub(crate) fn of_length(&self, length: usize) -> Axis {
        Axis {
            first: self.starts[length] as i64,
            len: self.starts[length + 1] - self.starts[length],
        }
    }
}

/// A list as tables show it and `solve` takes it.
pub(crate) fn spell_list(list: &[i64]) -> String {
    if list.is_empty() { "[]".to_owned() } else { commas(list) }
}

/// The list that [`spell_list`] gives this `label`.
pub(crate) fn read_list(label: &str) -> Option<Vec<i64>> {
    let entries = label.split(',').filter(|_| label != "[]");
    entries.map(|entry| entry.parse().ok().filter(|&it| it >= 0)).collect()
}

impl Shape for Lists {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.len
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        let (&place, numbers) = position.split_last()?;
        let place = Axis { first: 0, len: self.count() }.offset(place)?;
        Some(self.numbers.rank(numbers)? * self.count() + place)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        let (place, numbers) = position.split_last_mut().expect("a position has a list");
        *place = (rank % self.count()) as i64;
        self.numbers.unrank(rank / self.count(), numbers);
    }

    fn label(&self, column: usize, place: i64) -> Option<Cow<'_, str>> {
        let is_list = column + 1 == self.columns.len() && (place as u64) < self.count();
        is_list.then(|| spell_list(&Vec::from_iter(self.list(place))).into())
    }

    fn lists(&self) -> Option<&Lists> {
        Some(self)
    }
}
