//! Chomp, by running sets: a position costs a step for each row, and not one for each cell.
//!
//! The bites in one row lie on a line. Those of a position are the bites of the position in which
//! that row is one shorter, with the rows below cut to fit, and the bite that leads there. So each
//! row keeps the set of the values along its line so far, for every choice of the rows below.
//!
//! ```text
//! fill(row, the values that the bites above rule out, for each choice of this row and those below):
//!     for each length of this row, ascending:
//!         add this row's running sets to what is ruled out
//!         fill(the next row); past the last row, the value is the least that is not ruled out
//!         add the values to the running sets
//! ```
//!
//! Who wins takes a row less. Call all rows but the top one the *tail*. At most one top row makes a
//! tail losing, and the same recursion finds its length: a bite that leaves the tail t rules out
//! the length that t has. A bite in the top row that cuts the second too leaves a position that
//! does not depend on the top row, and if that is losing, it rules out every length.

mod losing;
mod sets;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::table::{Axis, Descending, Packed, Shape};
pub(crate) use losing::LosingPositions;
use sets::{RunningSets, least_member};

/// What the nimber of a position costs, where the settings count steps.
const NIMBER_STEPS: u64 = 8;

/// More words of sets than this take hours to go through.
const MOST_WORK: u128 = 1 << 44;

/// The positions that lie within one position, turned if that makes the rows fewer.
#[derive(Clone, Debug)]
pub(crate) struct Within {
    /// The lengths of the rows as the kernels see them. There are three at least.
    rows: Vec<i64>,
    is_turned: bool,
}

/// The lengths of the first `count` columns of the position with these `rows`.
fn columns_of(rows: &[i64], count: usize) -> Vec<i64> {
    (0..count as i64).map(|column| rows.partition_point(|&len| len > column) as i64).collect()
}

/// Every choice of lengths up to these, of which none exceeds the one before it.
fn choices(rows: &[i64]) -> Result<Descending> {
    let axes = rows.iter().map(|&len| Axis { first: 0, len: len as u64 + 1 });
    Descending::new(vec![String::new(); rows.len()], axes.collect())
}

impl Within {
    /// For a `position` whose top row is not empty.
    pub(crate) fn new(position: &[i64]) -> Self {
        let count = position.partition_point(|&len| len > 0);
        let is_turned = count as i64 > position[0];
        let mut rows = match is_turned {
            true => columns_of(position, position[0] as usize),
            false => position[..count].to_vec(),
        };
        rows.resize(rows.len().max(3), 0);
        Self { rows, is_turned }
    }

    /// `position` as the kernels see it, if it is one of these.
    fn seen(&self, position: &[i64]) -> Option<Vec<i64>> {
        let count = self.rows.len();
        let mut rows =
            if self.is_turned { columns_of(position, count + 1) } else { position.to_vec() };
        rows.resize(rows.len().max(count), 0);
        let fits =
            rows.iter().zip(self.rows.iter().chain(std::iter::repeat(&0))).all(|(a, b)| a <= b);
        rows.truncate(count);
        fits.then_some(rows)
    }

    /// How many there are, if that fits in 64 bits.
    pub(crate) fn count(&self) -> Option<u64> {
        Some(choices(&self.rows).ok()?.len() - 1)
    }

    /// No nimber is as large as the number of cells.
    fn running_sets(&self) -> Result<RunningSets> {
        RunningSets::new(&self.rows, self.rows.iter().sum::<i64>() as usize)
    }

    /// Whether [`Self::nimbers`] has room for its sets.
    pub(crate) fn has_room(&self, settings: &Settings) -> bool {
        self.running_sets().is_ok_and(|sets| {
            let table = Packed::bytes_needed(sets.len(), (64 * sets.words).ilog2() + 1);
            sets.bytes() + 2 * table <= settings.memory.into()
        })
    }

    /// The nimbers of the positions of `shape`, which all lie within this one.
    pub(crate) fn nimbers(&self, shape: &dyn Shape, settings: &Settings) -> Result<Packed> {
        let mut sets = self.running_sets()?;
        settings.spend(sets.len().saturating_mul(NIMBER_STEPS))?;
        let (words, mut nimbers, mut values) = (sets.words, Packed::default(), Vec::new());
        sets.begin("positions", settings)?;
        for len in 1..=self.rows[0] as usize {
            sets.fill_layer(len, settings, |found, _| {
                for found in found.chunks(words << 10) {
                    values.clear();
                    values.extend(
                        found.chunks_exact(words).flat_map(least_member).map(|it| it as u32),
                    );
                    nimbers.extend_from_slice(&values);
                }
            })?;
        }
        if !self.is_turned && shape.len() == nimbers.len() {
            return Ok(nimbers);
        }
        drop(sets);
        let all = choices(&self.rows)?;
        crate::fill::each_position(shape, 1 << 12, settings, |position| {
            // The first rank is the empty board, which is no position.
            let rank = self.seen(position).and_then(|seen| all.rank(&seen));
            Ok(nimbers.get(rank.expect("a position within this one") - 1))
        })
    }
}

fn too_large() -> Error {
    Error::limit("this board of Chomp has too many positions to go through; take a smaller one")
}
