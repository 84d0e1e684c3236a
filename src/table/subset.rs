//! Some of the positions of another shape.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Axis, Cuboid, Lists, Shape};

/// The places of the set bits of `word`, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// As [`set_bits`], for `words` that lie end to end.
#[inline]
pub(crate) fn members_of(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, word)| set_bits(word).map(move |bit| 64 * index + bit))
}

/// A set of numbers, as bits, that can count and find its members.
#[derive(Debug)]
pub(crate) struct Marks {
    words: Vec<u64>,
    /// For each word, how many members precede it. The last entry is the number of all members.
    before: Vec<u64>,
}

impl Marks {
    /// Bit i of word w says whether 64w + i is a member.
    pub(crate) fn new(words: Vec<u64>) -> Self {
        let mut before = Vec::with_capacity(words.len() + 1);
        before.push(0);
        for (index, word) in words.iter().enumerate() {
            before.push(before[index] + u64::from(word.count_ones()));
        }
        Self { words, before }
    }

    pub(crate) fn len(&self) -> u64 {
        self.before[self.words.len()]
    }

    /// The bits, and for each word how many members precede it.
    pub(crate) fn words(&self) -> (&[u64], &[u64]) {
        (&self.words, &self.before)
    }

    #[inline]
    pub(crate) fn contains(&self, number: u64) -> bool {
        self.words[(number / 64) as usize] >> (number % 64) & 1 == 1
    }

    /// How many members are less than `number`, or `None` if `number` is no member.
    #[inline]
    pub(crate) fn rank(&self, number: u64) -> Option<u64> {
        let (index, bit) = ((number / 64) as usize, 1 << (number % 64));
        let word = self.words[index];
        (word & bit != 0).then(|| self.before[index] + u64::from((word & (bit - 1)).count_ones()))
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = u64> + '_ {
        members_of(self.words.iter().copied()).map(|member| member as u64)
    }

    /// The member with `rank` members before it.
    pub(crate) fn member(&self, rank: u64) -> u64 {
        let index = self.before.partition_point(|&before| before <= rank) - 1;
        let word = (self.before[index]..rank).fold(self.words[index], |word, _| word & (word - 1));
        64 * index as u64 + u64::from(word.trailing_zeros())
    }
}

#[derive(Debug)]
pub(crate) struct Subset {
    whole: Arc<dyn Shape>,
    marks: Marks,
}

impl Subset {
    /// The positions of `whole` whose ranks are marked.
    pub(crate) fn of(whole: Arc<dyn Shape>, marks: Marks) -> Arc<dyn Shape> {
        let len = marks.len();
        if len == whole.len() {
            return whole;
        }
        let subset = Self { whole, marks };
        match subset.as_cuboid() {
            Some(cuboid) => Arc::new(cuboid),
            None => Arc::new(subset),
        }
    }

    /// The same positions as a box, if they are one: a slice, or an unbroken stretch of a sequence.
    fn as_cuboid(&self) -> Option<Cuboid> {
        let columns = self.columns().to_vec();
        let [mut position, last] = [0, self.len().checked_sub(1)?].map(|rank| self.position(rank));
        let axis = |(column, (&first, &last)): (usize, (&i64, &i64))| {
            let is_range = first <= last && self.label(column, first).is_none();
            is_range.then(|| Axis { first, len: last.abs_diff(first) + 1 })
        };
        let axes = position.iter().zip(&last).enumerate().map(axis).collect::<Option<_>>()?;
        let cuboid = Cuboid::new(columns, axes).filter(|cuboid| cuboid.len() == self.len())?;
        let is_marked = |rank| {
            cuboid.step(rank, true, &mut position);
            self.rank(&position).is_some()
        };
        (1..cuboid.len()).all(is_marked).then_some(cuboid)
    }
}

impl Shape for Subset {
    fn columns(&self) -> &[String] {
        self.whole.columns()
    }

    fn len(&self) -> u64 {
        self.marks.len()
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        self.marks.rank(self.whole.rank(position)?)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        self.whole.unrank(self.marks.member(rank), position);
    }

    fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        self.whole.label(column, coordinate)
    }

    fn lists(&self) -> Option<&Lists> {
        self.whole.lists()
    }
}
