//! The losing positions of Chomp, as the top row that makes each tail losing.

use super::sets::{RunningSets, least_member};
use super::{Within, choices, columns_of};
use crate::error::{Error, Result};
use crate::nimber::Convention;
use crate::settings::Settings;
use crate::settings::facts::{FactList, Known, SavedFact, Subject, VisitFact};
use crate::table::{Descending, Shape};

pub(crate) struct LosingPositions {
    within: Within,
    tails: Descending,
    /// For each length of the second row so far, its losing positions in ascending order. Each is
    /// the rank of its tail times [`Self::tops`], plus its top row.
    layers: Vec<Vec<u64>>,
}

impl LosingPositions {
    /// Finds all `within` a position. A checkpoint keeps them for each length of the second row.
    pub(crate) fn find(
        within: Within,
        convention: Convention,
        settings: &Settings,
    ) -> Result<Self> {
        let mut sets = RunningSets::new(&within.rows[1..], within.rows[0] as usize)?;
        let mut found = Self { tails: choices(&within.rows[1..])?, within, layers: Vec::new() };
        settings.spend(sets.len())?;
        sets.begin("choices of the lower rows", settings)?;
        let rows = found.within.rows.iter().map(|&len| len as u64).collect();
        let subject = Subject::Chomp { rows, misere: convention.is_misere() };
        let list = settings.facts.clone().map(|store| FactList::new(store, subject));
        list.iter().try_for_each(|list| list.read(&mut |fact| found.recall(fact, &mut sets)))?;
        let saved = found.layers.len();
        let mut filled = Ok(());
        while filled.is_ok() && found.layers.len() as i64 <= found.within.rows[1] {
            filled = found.add_layer(&mut sets, convention, settings).and_then(|()| {
                list.iter()
                    .try_for_each(|list| list.save_if_due(&|visit| found.visit(saved, visit)))
            });
        }
        list.iter().try_for_each(|list| list.save(&|visit| found.visit(saved, visit)))?;
        filled.map(|()| found)
    }

    /// How many lengths the top row can have.
    fn tops(&self) -> u64 {
        self.within.rows[0] as u64 + 1
    }

    /// Readies the `set` of a tail for the next length of the second row, given its `top` row.
    #[inline(always)]
    fn rule_out(set: &mut [u64], second: usize, top: Option<usize>) {
        // A bite in the top row leads here from every position whose tail is cut to this one.
        if top == Some(second) {
            set.fill(!0);
        }
        set[second / 64] |= 1 << (second % 64);
    }

    fn add_layer(
        &mut self,
        sets: &mut RunningSets,
        convention: Convention,
        settings: &Settings,
    ) -> Result<()> {
        let (second, words, tops) = (self.layers.len(), sets.words, self.tops());
        let (mut layer, mut rank) = (Vec::new(), sets.before(second));
        if second == 0 {
            // A lone cell has no move, so the losing row is 1 long, or 2 under misère play.
            layer.extend(Some(1 + u64::from(convention.is_misere())).filter(|&top| top < tops));
            self.replay(layer, sets);
            return Ok(());
        }
        sets.fill_layer(second, settings, |found, running| {
            for (found, set) in found.chunks_exact(words).zip(running.chunks_exact_mut(words)) {
                let top = least_member(found);
                Self::rule_out(set, second, top);
                if let Some(top) = top.map(|top| top as u64).filter(|&top| top < tops) {
                    layer.push(rank * tops + top);
                }
                rank += 1;
            }
        })?;
        layer.shrink_to_fit();
        self.layers.push(layer);
        let count: usize = self.layers.iter().map(Vec::len).sum();
        settings.require_memory(
            sets.bytes() + 8 * count as u128,
            format_args!("a list of {count} losing positions"),
        )
    }

    /// Takes a `layer` that is known, and makes the running sets what finding it would have. They
    /// then lack only lengths that are too long for the board, and so bear on no shorter one.
    fn replay(&mut self, layer: Vec<u64>, sets: &mut RunningSets) {
        let (second, words, first) =
            (self.layers.len(), sets.words, sets.before(self.layers.len()));
        let running = sets.next_layer(second);
        running.chunks_exact_mut(words).for_each(|set| Self::rule_out(set, second, None));
        for code in &layer {
            let (tail, top) =
                ((code / self.tops() - first) as usize, (code % self.tops()) as usize);
            let set = &mut running[tail * words..][..words];
            set[top / 64] |= 1 << (top % 64);
            Self::rule_out(set, second, Some(top));
        }
        self.layers.push(layer);
    }

    fn recall(&mut self, fact: SavedFact<'_>, sets: &mut RunningSets) -> Result<()> {
        let second = self.layers.len();
        let is_next =
            second as i64 <= self.within.rows[1] && fact.known == Known::Value(second as u64);
        let is_in_layer = |code: &u64| {
            (sets.before(second)..sets.before(second + 1)).contains(&(code / self.tops()))
        };
        if !(is_next && fact.position.is_sorted() && fact.position.iter().all(is_in_layer)) {
            return Err(Error::input(
                "the checkpoint is damaged: a position does not lie on its board; name another file",
            ));
        }
        self.replay(fact.position.to_vec(), sets);
        Ok(())
    }

    /// Visits the layers from `first` on as facts.
    fn visit(&self, first: usize, visit: &mut VisitFact<'_>) -> Result<()> {
        self.layers.iter().enumerate().skip(first).try_for_each(|(second, position)| {
            visit(SavedFact { position, known: Known::Value(second as u64), work: 0 })
        })
    }

    /// Whether the player to move loses `position`, if it lies within the one that was sieved.
    pub(crate) fn loses(&self, position: &[i64]) -> Option<bool> {
        let rows = self.within.seen(position)?;
        let code = self.tails.rank(&rows[1..])? * self.tops() + rows[0] as u64;
        Some(self.layers[rows[1] as usize].binary_search(&code).is_ok())
    }

    /// Visits each as the lengths of so many `rows`, in no stated order.
    pub(crate) fn for_each(&self, rows: usize, mut visit: impl FnMut(&[i64])) {
        let mut seen = vec![0; self.within.rows.len().max(rows)];
        for code in self.layers.iter().flatten() {
            seen[0] = (code % self.tops()) as i64;
            self.tails.unrank(code / self.tops(), &mut seen[1..]);
            if self.within.is_turned {
                visit(&columns_of(&seen, rows))
            } else {
                visit(&seen[..rows])
            }
        }
    }
}
