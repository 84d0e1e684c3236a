//! The search for a misère quotient, heap by heap. It is a heuristic, and proves nothing.
//!
//! The plan is that of Siegel's MisereSolver. Most heaps fit into the monoid so far. For one that
//! does not, a candidate is mended at its least failure until it has none. Each round leaves all
//! smaller positions right, but on an infinite quotient the rounds never end.
//!
//! ```text
//! if some element can be the value of the new heap: done
//! count the copies of the new heap, up to parity from 2 on
//! while the candidate has a least failure:
//!     count enough of its heaps to tell it from all smaller positions
//! ```

mod budget;
mod failures;
mod heaps;
mod monoid;
mod presentation;
mod refine;
mod words;

pub(crate) use budget::{Budget, Stop};
use failures::Failures;
pub(crate) use heaps::Heaps;
pub(crate) use monoid::{Candidate, Element, LARGEST_ORDER, Monoid, ONE};
pub(crate) use presentation::Names;
use refine::{Counter, Product};

use crate::rules::heap_moves::HeapMoves;

/// A candidate in which the search has found no failure.
#[derive(Default)]
pub(crate) struct CandidateSearch {
    candidate: Candidate,
    /// `None` until it is needed.
    failures: Option<Failures>,
    /// The largest order tried for the heap in hand, once the monoid so far has failed it.
    largest_tried: Option<usize>,
}

impl CandidateSearch {
    /// Goes on from the `candidate` that an earlier search ended with.
    pub(crate) fn continuing(candidate: Candidate) -> Self {
        Self { candidate, ..Self::default() }
    }

    pub(crate) fn candidate(&self) -> &Candidate {
        &self.candidate
    }

    /// The largest order that was tried for the heap at which the search stopped.
    pub(crate) fn largest_tried(&self) -> Option<usize> {
        self.largest_tried
    }

    /// Goes back to the quotient of the first `heaps`.
    pub(crate) fn keep_first(
        &mut self,
        heaps: usize,
        moves: &HeapMoves,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        if heaps < self.candidate.pretending.len() {
            self.candidate.pretending.truncate(heaps);
            self.failures = None;
            self.candidate = Product::new(&self.candidate, &[], budget)?.reduced(moves, budget)?;
        }
        Ok(())
    }

    /// Takes in the next heap of `moves`. If it stops, the candidate is as it was.
    pub(crate) fn add_heap(&mut self, moves: &HeapMoves, budget: &mut Budget) -> Result<(), Stop> {
        let mut failures = match self.failures.take() {
            Some(failures) => failures,
            None => {
                let mut failures = Failures::new(&self.candidate, budget)?;
                failures.least(&self.candidate, moves, budget)?;
                failures
            }
        };
        if let Some(value) = failures.next_value(&self.candidate, moves, budget)? {
            self.candidate.pretending.push(value);
            self.failures = Some(failures);
            return Ok(());
        }
        drop(failures);

        let heap = self.candidate.pretending.len() as u32;
        self.candidate.pretending.push(ONE);
        let counters = [Counter { heap, index: 2, period: 2 }];
        let first = Product::new(&self.candidate, &counters, budget)
            .and_then(|product| product.reduced(moves, budget));
        self.candidate.pretending.pop();
        let mut candidate = first?;
        loop {
            self.largest_tried = self.largest_tried.max(Some(candidate.monoid.order));
            let mut failures = Failures::new(&candidate, budget)?;
            let Some(failure) = failures.least(&candidate, moves, budget)? else {
                budget.afford(Candidate::bytes_to_keep(candidate.monoid.order))?;
                *self = Self { candidate, failures: Some(failures), largest_tried: None };
                return Ok(());
            };
            drop(failures);
            candidate =
                Product::separating(&candidate, &failure, budget)?.reduced(moves, budget)?;
        }
    }
}
