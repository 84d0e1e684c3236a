//! Tables: packed values, and the positions that they belong to.

mod ascending;
mod bounds;
mod descending;
mod generalised;
mod lanes;
mod listed;
mod lists;
mod names;
mod packed;
mod rare;
mod shape;
mod stacked;
mod subset;
#[cfg(test)]
pub(crate) mod tests;

use std::borrow::Cow;
use std::sync::Arc;

use crate::nimber::{GeneralisedNimber, Lengths, Measure, Nimber, Outcome};
pub(crate) use ascending::Ascending;
pub use bounds::Bounds;
pub(crate) use descending::Descending;
pub(crate) use generalised::Generalised;
pub(crate) use lanes::load_coordinates;
pub(crate) use listed::{Listed, ListedColumn};
pub(crate) use lists::{Entries, Lists, Trend, read_list, spell_list};
pub(crate) use names::Names;
pub(crate) use packed::{Packed, Unsigned, width_of};
pub(crate) use rare::RareMask;
pub(crate) use shape::{Axis, Cuboid, Shape, too_many_positions};
pub(crate) use stacked::{Key, Stacked};
pub(crate) use subset::{Marks, Subset, members_of, set_bits};

/// The value of every position of a game within some bounds.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) shape: Arc<dyn Shape>,
    /// One value per position, by rank.
    pub(crate) values: Packed,
    holds_outcomes: bool,
    /// Whether the rows of a table of nimbers say who wins as well, as those of a game graph do.
    pub(crate) shows_outcomes: bool,
    /// Beside the outcomes of a game that may not end, under normal play.
    pub(crate) generalised: Option<Generalised>,
    /// What the values are, if they count moves.
    pub(crate) lengths: Option<Lengths>,
    /// The canonical rules that the values were found from, if they are known.
    pub(crate) rules: Option<String>,
}

impl Table {
    pub(crate) fn new(shape: Arc<dyn Shape>, values: Packed) -> Self {
        Self::holding(shape, values, false)
    }

    /// As [`Self::of_outcomes`] if it `holds_outcomes`, and otherwise a table of nimbers.
    pub(crate) fn holding(shape: Arc<dyn Shape>, values: Packed, holds_outcomes: bool) -> Self {
        assert_eq!(shape.len(), values.len(), "one value per position");
        Self {
            shape,
            values,
            holds_outcomes,
            shows_outcomes: false,
            generalised: None,
            lengths: None,
            rules: None,
        }
    }

    pub(crate) fn of_rules(self, rules: Option<String>) -> Self {
        Self { rules, ..self }
    }

    /// A table whose values are each an [`Outcome`] as a number: 0 for P, as with nimbers.
    pub(crate) fn of_outcomes(shape: Arc<dyn Shape>, values: Packed) -> Self {
        Self::holding(shape, values, true)
    }

    /// The outcomes of `shape`, of which the positions that `losing` visits are lost. It may visit
    /// others that lie outside.
    pub(crate) fn of_losing(
        shape: Arc<dyn Shape>,
        losing: impl FnOnce(&mut dyn FnMut(&[i64])),
    ) -> Self {
        let Ok(outcomes) = Packed::from_bytes(shape.len(), 1, |bytes| {
            bytes.fill(!0);
            losing(&mut |position| {
                if let Some(rank) = shape.rank(position) {
                    bytes[(rank / 8) as usize] &= !(1 << (rank % 8));
                }
            });
            Ok::<_, std::convert::Infallible>(())
        });
        Self::of_outcomes(shape, outcomes)
    }

    /// Who wins each position, where the table has nimbers. The result names no rules, because a
    /// saved table of outcomes that names its rules is one of misère play.
    pub(crate) fn into_outcomes(self) -> Self {
        if self.holds_outcomes {
            return Self { generalised: None, ..self };
        }
        let mut outcomes = Packed::default();
        self.values.for_each_block(0..self.positions(), |_, block: &mut [u64]| {
            block.iter_mut().for_each(|value| *value = self.outcome_of(*value) as u64);
            outcomes.extend_from_slice(block);
        });
        Self::of_outcomes(self.shape, outcomes)
    }

    /// Who wins a position that has this stored `value`.
    #[inline]
    pub(crate) fn outcome_of(&self, value: u64) -> Outcome {
        Outcome::from_stored(match self.lengths {
            Some(lengths) => lengths.wins(value).into(),
            None if self.holds_outcomes => value,
            None => value.min(1),
        })
    }

    /// Keeps the generalised nimbers at these `ranks` alone.
    pub(crate) fn keep_generalised(&mut self, ranks: impl Iterator<Item = u64>) {
        if let Some(all) = self.generalised.take() {
            self.generalised.insert(Generalised::default()).extend_from(&all, ranks);
        }
    }

    /// What the values are, if they are no nimbers but count moves, as after
    /// [`Game::with_measure`](crate::Game::with_measure).
    pub fn measure(&self) -> Option<Measure> {
        self.lengths.map(|lengths| lengths.measure)
    }

    /// The remoteness or the suspense of the position with these coordinates, if the table holds that.
    pub fn length(&self, position: &[i64]) -> Option<u64> {
        self.value(position).filter(|_| self.lengths.is_some())
    }

    /// The value of the position with these coordinates in a game that may not end, if the table holds it.
    pub fn generalised_nimber(&self, position: &[i64]) -> Option<&GeneralisedNimber> {
        let rank = self
            .value(position)
            .and(self.generalised.as_ref())
            .and_then(|_| self.shape.rank(position))?;
        Some(self.generalised.as_ref()?.get(rank))
    }

    /// Whether the table says only who wins, as under misère play, for a graph with cycles and after
    /// [`Game::with_outcomes`](crate::Game::with_outcomes).
    pub fn holds_outcomes(&self) -> bool {
        self.holds_outcomes
    }

    /// The names of a position's coordinates.
    pub fn columns(&self) -> &[String] {
        self.shape.columns()
    }

    /// The name that a coordinate stands for, where it is a kind, a list, a board or a graph's
    /// position.
    pub fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        self.shape.label(column, coordinate)
    }

    /// The positions, in table order.
    pub fn iter_positions(&self) -> impl Iterator<Item = Vec<i64>> + '_ {
        (0..self.positions()).map(|rank| self.shape.position(rank))
    }

    /// How many positions the table holds.
    pub fn positions(&self) -> u64 {
        self.shape.len()
    }

    /// The range of each coordinate, if the positions are all the combinations of those.
    pub fn ranges(&self) -> Option<Vec<std::ops::RangeInclusive<i64>>> {
        Some(self.shape.axes()?.iter().map(|axis| axis.first..=axis.last()).collect())
    }

    /// The nimber of the position with these coordinates, if the table holds it.
    pub fn nimber(&self, position: &[i64]) -> Option<Nimber> {
        self.value(position).filter(|_| !self.holds_outcomes && self.lengths.is_none()).map(Nimber)
    }

    /// Who wins the position with these coordinates, if the table holds it.
    pub fn outcome(&self, position: &[i64]) -> Option<Outcome> {
        Some(self.outcome_of(self.value(position)?))
    }

    fn value(&self, position: &[i64]) -> Option<u64> {
        if position.len() != self.columns().len() {
            return None;
        }
        Some(self.values.get(self.shape.rank(position)?))
    }
}
