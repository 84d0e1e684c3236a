//! Grows a misère quotient from the rules, size by size, until it is proved for all heaps.

use std::sync::Arc;

use super::periodicity::{Repeat, bounds};
use super::verifier::verify;
use super::{Growth, Quotient};
use crate::error::{Error, Result};
use crate::fill::quotient::{Budget, Candidate, CandidateSearch, Element, Heaps, Stop};
use crate::progress::Silent;
use crate::proof::by_eighths;
use crate::rules::Ruleset;
use crate::rules::heap_kinds::FullSplits;
use crate::settings::Settings;

/// The search for a quotient, and the moves that its result is verified against.
pub(crate) struct QuotientProver<'a> {
    heaps: Heaps<'a>,
    search: CandidateSearch,
    /// The candidate covers the heaps below this size, and no others.
    sizes: usize,
    /// `None` if the periodicity theorem does not cover the rules.
    bounds: Option<FullSplits>,
}

impl<'a> QuotientProver<'a> {
    /// `None` unless a position of `rules` is one number, and perhaps a kind.
    pub(crate) fn new(rules: &'a dyn Ruleset) -> Result<Option<Self>> {
        let prover = |heaps| Self {
            heaps,
            search: CandidateSearch::default(),
            sizes: 0,
            bounds: bounds(rules),
        };
        Ok(Heaps::new(rules)?.map(prover))
    }

    /// Whether any number of heaps could prove the quotient for all.
    pub(crate) fn has_theorem(&self) -> bool {
        self.bounds.is_some()
    }

    /// The largest order that was tried for the heap at which the search stopped.
    pub(crate) fn largest_tried(&self) -> Option<usize> {
        self.search.largest_tried()
    }

    /// How many sizes of heap are done.
    pub(crate) fn sizes(&self) -> u64 {
        self.sizes as u64
    }

    /// Starts from a `saved` quotient of the heaps up to `saved_last`, which is verified again, and
    /// cut back to the heaps up to `last`.
    pub(crate) fn resume(
        &mut self,
        saved: Candidate,
        saved_last: u64,
        last: u64,
        settings: &Settings,
    ) -> Result<(), Stop> {
        let mut budget = Budget::new(u64::MAX, settings);
        budget.held = saved.bytes();
        let is_enough = |heaps: &Heaps| heaps.moves.len() > saved.pretending.len();
        while self.heaps.ends.len() as u64 <= saved_last && !is_enough(&self.heaps) {
            self.heaps.add_size(&mut budget)?;
        }
        if self.heaps.moves.len() != saved.pretending.len() {
            return Err(Error::input("its heaps are not those of this game").into());
        }
        verify(&saved, &self.heaps.moves, settings)?;
        (self.search, self.sizes) =
            (CandidateSearch::continuing(saved), saved_last.min(last) as usize + 1);
        self.cut_back(settings)
    }

    /// Goes on until the period is proved or heap `last` is done, for at most `steps`. `keep` is
    /// called after each size. After a stop, [`Self::quotient`] gives what was done.
    pub(crate) fn search(
        &mut self,
        last: u64,
        steps: u64,
        settings: &Settings,
        mut keep: impl FnMut(&Self) -> Result<()>,
    ) -> Result<(), Stop> {
        settings.progress.begin("steps", steps);
        let mut budget = Budget::new(steps, settings);
        for len in by_eighths(self.sizes(), last.saturating_add(1)) {
            while self.sizes() < len {
                if let Err(stop) = self.add_size(&mut budget) {
                    self.cut_back(settings)?;
                    return Err(stop);
                }
                keep(self)?;
            }
            if self.repeat(&self.values()).is_some() {
                break;
            }
        }
        Ok(())
    }

    fn add_size(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        budget.held = self.search.candidate().bytes();
        self.heaps.add_size(budget)?;
        while self.search.candidate().pretending.len() < self.heaps.moves.len() {
            budget.held = self.heaps.bytes() + self.search.candidate().bytes();
            self.search.add_heap(&self.heaps.moves, budget)?;
        }
        self.sizes += 1;
        Ok(())
    }

    /// Drops the heaps beyond the sizes that are done. That takes less time and memory than their
    /// search did, so no limit applies.
    fn cut_back(&mut self, settings: &Settings) -> Result<(), Stop> {
        let unlimited = settings.clone().with_memory(u64::MAX).with_progress(Arc::new(Silent));
        let heaps = self.heaps.ends[..self.sizes].last().map_or(0, |&end| end);
        self.search.keep_first(heaps, &self.heaps.moves, &mut Budget::new(u64::MAX, &unlimited))
    }

    /// The class of each kind of heap of each size.
    fn values(&self) -> Vec<Option<Element>> {
        let value = |number: u32| self.search.candidate().pretending[number as usize];
        let listed = &self.heaps.listed[..self.sizes * self.heaps.kinds];
        listed.iter().map(|number| number.map(value)).collect()
    }

    fn repeat(&self, values: &[Option<Element>]) -> Option<Repeat> {
        // The theorem speaks of the heaps up to a size, so no move may have left those.
        let is_closed = values.iter().flatten().count() == self.search.candidate().pretending.len();
        Repeat::find(values, self.heaps.kinds, self.bounds.as_ref().filter(|_| is_closed)?)
    }

    /// Verifies the candidate, and tries the theorem on it. `None` if no size is done.
    pub(crate) fn quotient(&self, settings: &Settings) -> Result<Option<Quotient>> {
        let (candidate, values) = (self.search.candidate(), self.values());
        let mut growth: Vec<Growth> = Vec::new();
        for stage in verify(candidate, &self.heaps.moves, settings)? {
            let heap = self.heaps.ends.partition_point(|&end| end <= stage.heap) as u64;
            growth.pop_if(|earlier| earlier.heap == heap);
            growth.push(Growth { heap, order: stage.order, p_size: stage.p_size });
        }
        Ok((self.sizes > 0).then(|| Quotient {
            candidate: Arc::new(candidate.clone()),
            kinds: self.heaps.kinds,
            repeat: self.repeat(&values),
            values,
            growth,
        }))
    }
}
