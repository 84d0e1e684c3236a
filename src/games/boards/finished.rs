//! The values of the empty boards of a table, which its checkpoint keeps in place of their searches.
//!
//! A fact's position is the size of a board. For a graph from a file that is its index, and then the
//! graph itself, so that no value is taken for that of another graph when the file is edited.

use super::design::BoardGame;
use crate::games::by_size::{Series, SizeOf, Sizes};
use crate::games::prelude::*;
use crate::rules::board::MOST_CELLS;
use crate::settings::facts::{FactList, Known, SavedFact, Subject, VisitFact};

/// The empty boards whose entries are known, from this run or from a checkpoint.
pub(super) struct Finished<'a> {
    design: &'a BoardGame,
    pub(super) len: u64,
    pub(super) size: &'a SizeOf<'a>,
    only_outcomes: bool,
    list: Option<FactList>,
    /// At the [`slot`] of each size, its entry plus 1, or 0.
    entries: Packed,
    /// For each rank so far, 1 if this run found its entry.
    is_new: Packed,
}

/// A number of its own for each size. A board has the value of its transpose, and shares its number.
fn slot(size: &[i64]) -> u64 {
    match *size {
        [rows, columns] => {
            (rows.min(columns) * (i64::from(MOST_CELLS) + 1) + rows.max(columns)) as u64
        }
        _ => size[0] as u64,
    }
}

impl<'a> Finished<'a> {
    /// For the boards whose sizes `size` gives for the ranks below `len`, the last being the largest.
    pub(super) fn new(
        design: &'a BoardGame,
        len: u64,
        size: &'a SizeOf<'a>,
        game: &Game,
        settings: &Settings,
    ) -> Result<Self> {
        let subject = Subject::Series { game: design.name(), misere: game.is_misere() };
        let largest = size(len - 1);
        let (entries, is_new) = (Packed::zeros(slot(&largest) + 1, 1), Packed::default());
        let only_outcomes = game.holds_outcomes();
        let mut new = Self { design, len, size, only_outcomes, list: None, entries, is_new };
        if let Some(store) = &settings.facts {
            let list = FactList::new(store.clone(), subject);
            list.read(&mut |fact| new.recall(fact, &largest))?;
            new.list = Some(list);
        }
        Ok(new)
    }

    /// Takes over a fact, if it gives an entry and its board is no larger than the `largest`.
    fn recall(&mut self, fact: SavedFact<'_>, largest: &[i64]) -> Result<()> {
        let entry = match (fact.known, self.only_outcomes) {
            (Known::Value(value), false) => value,
            (Known::Value(value), true) => value.min(1),
            (Known::NoneOf(values), true) if values & 1 == 1 => 1,
            (Known::NoneOf(_), _) => return Ok(()),
        };
        let size: Vec<_> = fact.position.iter().take(largest.len()).map(|&it| it as i64).collect();
        let longest = largest.iter().copied().max().unwrap_or(0);
        let is_in_reach = size.len() == largest.len()
            && size.iter().all(|side| (0..=longest).contains(side))
            && slot(&size) < self.entries.len();
        if is_in_reach && self.position(&size)? == fact.position {
            self.entries.set(slot(&size), entry.saturating_add(1));
        }
        Ok(())
    }

    fn position(&self, size: &[i64]) -> Result<Vec<u64>> {
        let mut words: Vec<_> = size.iter().map(|&side| side as u64).collect();
        if let Sizes::Index { .. } = self.design.sizes() {
            let graph = self.design.graphs.graph(size)?;
            let pairs_before = |vertex: u32| (vertex * vertex.saturating_sub(1) / 2) as usize;
            let mut pairs = vec![0; pairs_before(graph.vertices).div_ceil(64)];
            for (a, b) in graph.edges {
                let pair = pairs_before(a.max(b)) + a.min(b) as usize;
                pairs[pair / 64] |= 1 << (pair % 64);
            }
            words.push(graph.vertices.into());
            words.extend(pairs);
        }
        Ok(words)
    }

    pub(super) fn entry(&self, size: &[i64]) -> Option<u64> {
        self.entries.get(slot(size)).checked_sub(1)
    }

    /// Notes the entry of the next rank.
    pub(super) fn push(&mut self, entry: u64) {
        let size = (self.size)(self.is_new.len());
        self.is_new.push(self.entry(&size).is_none().into());
        self.entries.set(slot(&size), entry + 1);
    }

    pub(super) fn save_if_due(&self) -> Result<()> {
        self.list.iter().try_for_each(|list| list.save_if_due(&|visit| self.visit_new(visit)))
    }

    pub(super) fn save(&self) -> Result<()> {
        self.list.iter().try_for_each(|list| list.save(&|visit| self.visit_new(visit)))
    }

    fn visit_new(&self, visit: &mut VisitFact<'_>) -> Result<()> {
        (0..self.is_new.len()).filter(|&rank| self.is_new.get(rank) == 1).try_for_each(|rank| {
            let size = (self.size)(rank);
            let known = match self.entry(&size).expect("a finished board") {
                1 if self.only_outcomes => Known::NoneOf(1),
                value => Known::Value(value),
            };
            visit(SavedFact { position: &self.position(&size)?, known, work: 0 })
        })
    }
}
