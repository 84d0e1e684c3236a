//! Positions whose coordinates increase.

use super::shape::too_many_positions;
use super::{Axis, Shape};
use crate::error::{Error, Result};

/// The most counts kept for ranking. A table that needs more is far beyond any memory, unless it
/// is a thin slice.
const MOST_COUNTS: u64 = 1 << 25;

/// Every increasing choice of one coordinate from each range.
#[derive(Debug)]
pub(crate) struct Ascending {
    columns: Vec<String>,
    levels: Vec<Level>,
    /// Each coordinate exceeds the one before it by at least this much, which is 0 or 1.
    gap: i64,
    len: u64,
}

#[derive(Debug)]
struct Level {
    axis: Axis,
    /// For each offset up to and including the axis's length, the ways to choose this coordinate
    /// and the later ones with this one at that offset or beyond. Empty for the last coordinate.
    ways: Vec<u64>,
}

impl Level {
    /// The ways to go on with a coordinate at least `gap` above `previous`.
    #[inline]
    fn ways_above(&self, previous: i64, gap: i64) -> u64 {
        let skipped = previous.saturating_sub(self.axis.first).saturating_add(gap).max(0) as u64;
        self.ways_from(skipped.min(self.axis.len))
    }

    #[inline]
    fn ways_from(&self, offset: u64) -> u64 {
        self.ways.get(offset as usize).copied().unwrap_or(self.axis.len - offset)
    }
}

impl Ascending {
    /// With coordinates that strictly increase.
    pub(crate) fn new(columns: Vec<String>, axes: &[Axis]) -> Result<Self> {
        Self::spaced(columns, axes, 1)
    }

    pub(crate) fn spaced(columns: Vec<String>, axes: &[Axis], gap: i64) -> Result<Self> {
        let counted = axes.iter().rev().skip(1);
        if counted.fold(0u64, |sum, axis| sum.saturating_add(axis.len)) > MOST_COUNTS {
            return Err(Error::limit("the table has far too many positions; lower --to"));
        }
        let mut levels: Vec<Level> = Vec::new();
        for &axis in axes.iter().rev() {
            let mut ways = Vec::new();
            if let Some(next) = levels.last() {
                ways.resize(axis.len as usize + 1, 0u64);
                for offset in (0..axis.len as usize).rev() {
                    let here = next.ways_above(axis.first + offset as i64, gap);
                    ways[offset] =
                        ways[offset + 1].checked_add(here).ok_or_else(too_many_positions)?;
                }
            }
            levels.push(Level { axis, ways });
        }
        levels.reverse();
        Ok(Self { columns, gap, len: levels.first().map_or(1, |level| level.ways_from(0)), levels })
    }
}

impl Shape for Ascending {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.len
    }

    /// Counts the later positions, which at some level go on with a larger coordinate.
    #[inline]
    fn rank(&self, position: &[i64]) -> Option<u64> {
        let (mut later, mut previous) = (0, i64::MIN);
        for (level, &coordinate) in self.levels.iter().zip(position) {
            let offset =
                level.axis.offset(coordinate).filter(|_| coordinate >= previous + self.gap)?;
            later = level.ways_from(offset + 1).wrapping_add(later);
            previous = coordinate;
        }
        Some(self.len - 1 - later)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        let mut later = self.len - 1 - rank;
        for (level, coordinate) in self.levels.iter().zip(position) {
            let offset = match level.ways.as_slice() {
                [] => level.axis.len - 1 - later,
                ways => ways.partition_point(|&ways| ways > later) as u64 - 1,
            };
            later -= level.ways_from(offset + 1);
            *coordinate = level.axis.first + offset as i64;
        }
    }

    #[inline]
    fn step(&self, rank: u64, forward: bool, position: &mut [i64]) {
        match (self.levels.last(), position.last_mut()) {
            (Some(level), Some(last)) if forward && *last < level.axis.last() => *last += 1,
            _ => self.unrank(rank, position),
        }
    }
}
