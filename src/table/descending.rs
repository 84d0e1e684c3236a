//! Positions whose coordinates never increase, such as the rows of a Young diagram.

use super::shape::too_many_positions;
use super::{Axis, Shape};
use crate::error::Result;

/// Every choice of one coordinate from each range in which none exceeds the one before it.
#[derive(Debug)]
pub(crate) struct Descending {
    columns: Vec<String>,
    axes: Vec<Axis>,
    /// For each column and each number up to one beyond its last, the ways to choose this
    /// coordinate and the later ones with this one below that number.
    ways_below: Vec<Vec<u64>>,
}

impl Descending {
    /// No range may begin below 0.
    pub(crate) fn new(columns: Vec<String>, mut axes: Vec<Axis>) -> Result<Self> {
        let mut ways_below = Vec::<Vec<u64>>::new();
        for axis in axes.iter_mut().rev() {
            let (mut below, last) = (vec![0u64], axis.last());
            for coordinate in 0..=last {
                let ways = match ways_below.last() {
                    _ if coordinate < axis.first => 0,
                    Some(next) => next[(coordinate as usize + 1).min(next.len() - 1)],
                    None => 1,
                };
                let total = below[below.len() - 1].checked_add(ways);
                below.push(total.ok_or_else(too_many_positions)?);
            }
            let first = below.partition_point(|&ways| ways == 0) as i64 - 1;
            *axis = Axis { first, len: (last + 1 - first) as u64 };
            ways_below.push(below);
        }
        ways_below.reverse();
        Ok(Self { columns, axes, ways_below })
    }
}

impl Shape for Descending {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.ways_below[0][self.ways_below[0].len() - 1]
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        if !position.is_sorted_by(|upper, lower| upper >= lower) {
            return None;
        }
        let columns = self.axes.iter().zip(&self.ways_below).zip(position);
        columns.map(|((axis, below), &at)| axis.offset(at).map(|_| below[at as usize])).sum()
    }

    fn rank_terms(&self) -> Option<&[Vec<u64>]> {
        Some(&self.ways_below)
    }

    fn unrank(&self, mut rank: u64, position: &mut [i64]) {
        for (below, coordinate) in self.ways_below.iter().zip(position) {
            let found = below.partition_point(|&ways| ways <= rank) - 1;
            (rank, *coordinate) = (rank - below[found], found as i64);
        }
    }

    #[inline]
    fn step(&self, rank: u64, forward: bool, position: &mut [i64]) {
        if !forward {
            return self.unrank(rank, position);
        }
        for column in (0..position.len()).rev() {
            let is_level = column > 0 && position[column] == position[column - 1];
            if !is_level && position[column] < self.axes[column].last() {
                position[column] += 1;
                return;
            }
            position[column] = self.axes[column].first;
        }
    }
}
