//! Which positions of a row exist, found a stretch at a time where the domain is affine.

use std::ops::Range;

use super::RuleFile;
use super::affine::{Affine, LONGEST_STRETCH, Stretch};
use super::syntax::MOST_COORDINATES;
use crate::error::Result;
use crate::table::{Cuboid, Shape};

/// In shorter rows, a batch of positions is quicker to test than its stretches.
const SHORTEST_ROW: u64 = 32;

impl RuleFile {
    /// Sets `runs` to the stretches of `places` that exist in the place of `position[column]`.
    pub(crate) fn existing_along(
        &self,
        position: &mut [i64],
        column: usize,
        places: Range<i64>,
        runs: &mut Vec<Range<i64>>,
    ) -> Result<()> {
        runs.clear();
        position[column] = places.start;
        while position[column] < places.end {
            let start = position[column];
            let (count, exists) = match self.existing_stretch(position, column, places.end - start)
            {
                Some(found) => found,
                None => (1, self.in_domain(position)?),
            };
            position[column] += count;
            match runs.last_mut() {
                _ if !exists => {}
                Some(run) if run.end == start => run.end += count,
                _ => runs.push(start..start + count),
            }
        }
        Ok(())
    }

    /// Sets a bit of `words` for each of the `ranks` of `cuboid` that exists. `None`, with only some
    /// set, if the rows are short or the domain is not affine along them.
    pub(super) fn mark_stretches(
        &self,
        cuboid: &Cuboid,
        ranks: Range<u64>,
        words: &mut [u64],
    ) -> Option<()> {
        let row = cuboid.axes()?.last().filter(|row| row.len >= SHORTEST_ROW)?;
        let (mut position, mut rank) = (vec![0; cuboid.columns().len()], ranks.start);
        let column = position.len() - 1;
        while rank < ranks.end {
            cuboid.unrank(rank, &mut position);
            let left = (row.last() - position[column]).min((ranks.end - rank - 1) as i64) + 1;
            let (count, exists) = self.existing_stretch(&position, column, left)?;
            if exists {
                let first = (rank - ranks.start) as usize;
                set_bits(words, first..first + count as usize);
            }
            rank += count as u64;
        }
        Some(())
    }

    /// How many positions from `position` on, at most `len`, all exist or all do not as its
    /// `column` counts up, and which. `None` if the domain is not affine there.
    #[inline]
    fn existing_stretch(&self, position: &[i64], column: usize, len: i64) -> Option<(i64, bool)> {
        let (kind, coordinates) = self.split(position);
        if self.kinds[kind].domain.is_empty() {
            return Some((len, true));
        }
        let mut variables = [Affine::default(); MOST_COORDINATES];
        let variables = &mut variables[..coordinates.len()];
        variables.iter_mut().zip(coordinates).for_each(|(it, &at)| it.start = at);
        variables[column + coordinates.len() - position.len()].step = 1;
        let mut stretch = Stretch { len: len.min(LONGEST_STRETCH) };
        let exists = stretch.passes(&self.kinds[kind].domain, variables)?;
        Some((stretch.len, exists))
    }
}

fn set_bits(words: &mut [u64], bits: Range<usize>) {
    let indices = bits.start / 64..bits.end.div_ceil(64);
    for (index, word) in indices.clone().zip(&mut words[indices]) {
        let low = bits.start.saturating_sub(64 * index);
        let high = (bits.end - 64 * index).min(64);
        *word |= u64::MAX >> (64 - (high - low)) << low;
    }
}
