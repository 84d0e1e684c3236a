//! Which positions a table holds, and in what order.

use std::borrow::Cow;
use std::fmt::Debug;

use super::Lists;
use crate::error::{Error, Result};

/// A set of positions, ranked densely from 0 in table order: lexicographic in the columns.
///
/// A position is one integer per column. Where people know a column by name, such as a kind of
/// heap or a board, the integer is a code and [`Shape::label`] gives the name.
pub(crate) trait Shape: Debug + Send + Sync {
    fn columns(&self) -> &[String];

    /// How many positions there are.
    fn len(&self) -> u64;

    /// The rank of `position`, if the table holds it.
    fn rank(&self, position: &[i64]) -> Option<u64>;

    /// Appends the ranks of `positions`, which lie end to end and are all in the table. No shape
    /// overrides this: it is here to be compiled with each shape's `rank` inlined.
    fn rank_all(&self, positions: &[i64], ranks: &mut Vec<u64>) {
        let rank = |position| self.rank(position).expect("a position of the table");
        ranks.extend(positions.chunks_exact(self.columns().len()).map(rank));
    }

    /// For each column the term of each coordinate from 0 on, if a rank is the sum of those.
    fn rank_terms(&self) -> Option<&[Vec<u64>]> {
        None
    }

    /// Writes the position of this rank into `position`, which has one slot per column.
    fn unrank(&self, rank: u64, position: &mut [i64]);

    /// The position of this rank.
    fn position(&self, rank: u64) -> Vec<i64> {
        let mut position = vec![0; self.columns().len()];
        self.unrank(rank, &mut position);
        position
    }

    /// As [`Shape::unrank`], where `position` holds the rank just before (`forward`) or just after.
    fn step(&self, rank: u64, _forward: bool, position: &mut [i64]) {
        self.unrank(rank, position);
    }

    /// The name that `coordinate` has in `column`, unless it is a plain number.
    fn label(&self, _column: usize, _coordinate: i64) -> Option<Cow<'_, str>> {
        None
    }

    /// The range of each column, if the positions are all combinations of those.
    fn axes(&self) -> Option<&[Axis]> {
        None
    }

    /// The lists that the last coordinate numbers, if it does.
    fn lists(&self) -> Option<&Lists> {
        None
    }

    /// The names of the kinds, in the order of their codes. There are none unless the first column is a
    /// kind.
    fn kind_names(&self) -> Vec<String> {
        if self.columns().first().is_none_or(|column| column != "kind") {
            return Vec::new();
        }
        (0..).map_while(|code| Some(self.label(0, code)?.into_owned())).collect()
    }
}

impl dyn Shape + '_ {
    /// Visits the positions in table order.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(&[i64])) {
        let mut position = vec![0; self.columns().len()];
        for rank in 0..self.len() {
            if rank == 0 {
                self.unrank(0, &mut position)
            } else {
                self.step(rank, true, &mut position)
            }
            visit(&position);
        }
    }

    /// The rank of a position that is `spelt` out, where the shape is its `lists` or a part of them.
    #[inline]
    pub(crate) fn rank_of_list(&self, lists: &Lists, spelt: &[i64]) -> Option<u64> {
        let rank = lists.rank_of(spelt)?;
        if lists.len() == self.len() { Some(rank) } else { self.rank(&lists.position(rank)) }
    }

    /// Whether `other` has the same columns and the same positions.
    pub(crate) fn is_same_as(&self, other: &dyn Shape) -> bool {
        let mut is_same = self.len() == other.len() && self.columns() == other.columns();
        match (self.axes(), other.axes()) {
            (Some(ours), Some(theirs)) => is_same &= ours == theirs,
            _ if is_same => {
                self.for_each(&mut |position| is_same &= other.rank(position).is_some())
            }
            _ => {}
        }
        is_same
    }

    /// The least and the greatest number in each column, as `--from` and `--to` take them: with
    /// columns of names left out. `None` if one is negative.
    pub(crate) fn extent(&self) -> Option<(Vec<u64>, Vec<u64>)> {
        let mut ranges = vec![(i64::MAX, i64::MIN); self.columns().len()];
        match self.axes() {
            Some(axes) => ranges = axes.iter().map(|axis| (axis.first, axis.last())).collect(),
            None => self.for_each(&mut |position| {
                for ((least, greatest), &coordinate) in ranges.iter_mut().zip(position) {
                    (*least, *greatest) = (coordinate.min(*least), coordinate.max(*greatest));
                }
            }),
        }
        let numbers = ranges.into_iter().enumerate().filter(|&(column, (least, greatest))| {
            least > greatest || self.label(column, least).is_none()
        });
        let natural = |number: i64| u64::try_from(number).ok();
        numbers.map(|(_, (least, greatest))| natural(least).zip(natural(greatest))).collect()
    }
}

/// Consecutive coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub(crate) first: i64,
    pub(crate) len: u64,
}

impl Axis {
    /// How far `coordinate` lies from the first, if it is in range.
    #[inline]
    pub(crate) fn offset(self, coordinate: i64) -> Option<u64> {
        Some(coordinate.wrapping_sub(self.first) as u64).filter(|&offset| offset < self.len)
    }

    #[inline]
    pub(crate) fn last(self) -> i64 {
        self.first.wrapping_add_unsigned(self.len).wrapping_sub(1)
    }

    /// This axis, extended down to 0.
    pub(crate) fn extended_to_zero(self) -> Self {
        Self { first: 0, len: self.first as u64 + self.len }
    }
}

pub(crate) fn too_many_positions() -> Error {
    Error::limit("the table has over 2^64 positions; lower --to, or choose a smaller game")
}

/// Every combination of one range per column.
#[derive(Clone, Debug)]
pub(crate) struct Cuboid {
    columns: Vec<String>,
    axes: Vec<Axis>,
    len: u64,
    /// The names that the first coordinate is an index into, if it is a kind of position.
    kinds: Vec<String>,
}

impl Cuboid {
    /// `None` if the number of positions overflows.
    pub(crate) fn new(columns: Vec<String>, axes: Vec<Axis>) -> Option<Self> {
        let len = axes.iter().try_fold(1u64, |len, axis| len.checked_mul(axis.len))?;
        Some(Self { columns, axes, len, kinds: Vec::new() })
    }

    /// As [`Cuboid::new`], with an error for the user.
    pub(crate) fn within_limit(columns: Vec<String>, axes: Vec<Axis>) -> Result<Self> {
        Self::new(columns, axes).ok_or_else(too_many_positions)
    }

    pub(crate) fn with_kinds(self, kinds: Vec<String>) -> Self {
        Self { kinds, ..self }
    }

    /// This box, with every axis extended down to 0.
    pub(crate) fn extended_to_zero(self) -> Result<Self> {
        let axes = self.axes.into_iter().map(Axis::extended_to_zero).collect();
        Ok(Self::within_limit(self.columns, axes)?.with_kinds(self.kinds))
    }

    /// `len` heaps from `first` on, in a column `n`.
    pub(crate) fn line(first: i64, len: u64) -> Self {
        let (columns, axes) = (vec!["n".to_owned()], vec![Axis { first, len }]);
        Self { columns, axes, len, kinds: Vec::new() }
    }
}

impl Shape for Cuboid {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    fn rank(&self, position: &[i64]) -> Option<u64> {
        self.axes.iter().zip(position).try_fold(0, |rank, (axis, &coordinate)| {
            axis.offset(coordinate).map(|offset| rank * axis.len + offset)
        })
    }

    #[inline]
    fn unrank(&self, mut rank: u64, position: &mut [i64]) {
        for (axis, coordinate) in self.axes.iter().zip(position).rev() {
            *coordinate = axis.first + (rank % axis.len) as i64;
            rank /= axis.len;
        }
    }

    #[inline]
    fn step(&self, rank: u64, forward: bool, position: &mut [i64]) {
        match (self.axes.last(), position.last_mut()) {
            (Some(axis), Some(last)) if forward && *last < axis.last() => *last += 1,
            (Some(axis), Some(last)) if !forward && *last > axis.first => *last -= 1,
            _ => self.unrank(rank, position),
        }
    }

    fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        self.kinds.get(coordinate as usize).filter(|_| column == 0).map(Cow::from)
    }

    fn axes(&self) -> Option<&[Axis]> {
        Some(&self.axes)
    }
}
