//! The generalised nimbers of a table, beside its outcomes.

use indexmap::IndexSet;

use super::Packed;
use crate::nimber::GeneralisedNimber;

/// Few values differ, so each position has only the index of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Generalised {
    pub(crate) indexes: Packed,
    pub(crate) values: IndexSet<GeneralisedNimber, foldhash::fast::RandomState>,
}

impl Generalised {
    pub(crate) fn get(&self, rank: u64) -> &GeneralisedNimber {
        &self.values[self.indexes.get(rank) as usize]
    }

    /// Appends the values that `other` has at these `ranks`.
    pub(crate) fn extend_from(&mut self, other: &Self, ranks: impl Iterator<Item = u64>) {
        let own: Vec<_> =
            other.values.iter().map(|it| self.values.insert_full(it.clone()).0 as u64).collect();
        ranks.for_each(|rank| self.indexes.push(own[other.indexes.get(rank) as usize]));
    }
}
