//! Misère quotients that the verifier has passed, and the theorem that extends one to all heaps.

mod periodicity;
mod prover;
#[cfg(test)]
mod tests;
mod verifier;

use std::sync::Arc;

use super::period::{Proof, least_pattern};
use super::{ProvedPeriod, Target, Theorem};
use crate::fill::quotient::{Candidate, Element, ONE};
use crate::nimber::Outcome;

pub(crate) use periodicity::Repeat;
pub(crate) use prover::QuotientProver;

/// A size of heap at which the quotient grows, and what it grows to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Growth {
    pub(crate) heap: u64,
    pub(crate) order: usize,
    pub(crate) p_size: usize,
}

/// The misère quotient of the heaps up to a size, or with a [`Repeat`] of all heaps.
#[derive(Clone, Debug)]
pub(crate) struct Quotient {
    candidate: Arc<Candidate>,
    kinds: usize,
    /// The class of each kind of heap of each size, where that exists.
    values: Vec<Option<Element>>,
    growth: Vec<Growth>,
    repeat: Option<Repeat>,
}

impl Quotient {
    /// The monoid, with its P-portion.
    pub(crate) fn monoid(&self) -> &Arc<Candidate> {
        &self.candidate
    }

    /// The last size of heap that was verified.
    pub(crate) fn last_heap(&self) -> u64 {
        (self.values.len() / self.kinds - 1) as u64
    }

    pub(crate) fn growth(&self) -> &[Growth] {
        &self.growth
    }

    /// Whether the moves from the heaps within reach leave only such heaps.
    pub(crate) fn is_closed(&self) -> bool {
        self.values.iter().flatten().count() == self.candidate.pretending.len()
    }

    /// The proved period of the pretending function.
    pub(crate) fn repeat(&self) -> Option<&Repeat> {
        self.repeat.as_ref()
    }

    /// The proof for all heaps, in whole sentences.
    pub(crate) fn argument(&self) -> Option<String> {
        Some(self.repeat.as_ref()?.argument(self.last_heap()))
    }

    /// The class of the heap of this kind and size, if that exists and is within reach.
    pub(crate) fn class_of(&self, kind: usize, heap: u64) -> Option<Element> {
        let heap = self.repeat.as_ref().map_or(heap, |repeat| repeat.earliest(heap));
        *self.values.chunks(self.kinds).nth(usize::try_from(heap).ok()?)?.get(kind)?
    }

    /// The same for a position, which is a size after a kind if the game has kinds.
    pub(crate) fn class(&self, position: &[i64]) -> Option<Element> {
        let (&heap, kind) = position.split_last()?;
        self.class_of(kind.first().map_or(0, |&kind| kind as usize), u64::try_from(heap).ok()?)
    }

    /// The class of the sum of `positions`, if all are within reach.
    pub(crate) fn product<'a>(
        &self,
        mut positions: impl Iterator<Item = &'a [i64]>,
    ) -> Option<Element> {
        positions.try_fold(ONE, |product, it| {
            Some(self.candidate.monoid.times(self.class(it)?, product))
        })
    }

    /// Who wins the positions of a class.
    pub(crate) fn outcome(&self, class: Element) -> Outcome {
        if self.candidate.in_p[usize::from(class)] { Outcome::P } else { Outcome::N }
    }

    /// For each kind, the period of the outcomes of its single heaps.
    pub(crate) fn outcome_periods(&self) -> Option<Vec<ProvedPeriod>> {
        let (repeat, argument) = (self.repeat.as_ref()?, self.argument()?);
        let (start, period) = (repeat.growing_from(), repeat.pattern.period);
        let of_kind = |kind: usize| {
            let wins = |heap| self.class_of(kind, heap).map_or(0, |it| self.outcome(it) as u64);
            let (pattern, outcomes) = least_pattern(start, period, wins);
            let least = (0..=start).find(|&heap| self.class_of(kind, heap).is_some())?;
            let argument = format!(
                "{argument} The player to move loses exactly where Φ(n) is in the P-portion, so \
                 the outcomes repeat too."
            );
            let proof = Proof { pattern, theorem: Theorem::MiserePeriodicity, argument };
            Some(proof.with_values(outcomes, Target::Outcomes).no_earlier_than(least))
        };
        (0..self.kinds).map(of_kind).collect()
    }
}
