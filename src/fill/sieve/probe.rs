//! Looks among the options of one position for a losing one, and stops at the first.

use super::losing::Losing;
use super::{Layout, Place, Sieve};
use crate::expr::Column;
use crate::nimber::Convention;
use crate::rules::file::{Affine, Sink, Terms};
use crate::rules::{Halt, Visited};

/// Halts with [`Halt::Enough`] at a losing option.
pub(super) struct Probe<'a> {
    layout: &'a Layout,
    losing: &'a Losing,
    /// The position whose options these are. All before it are settled.
    here: Place,
    convention: Convention,
    pub(super) has_option: bool,
    /// Whether some option is not settled yet, or lies outside the region.
    pub(super) has_stray: bool,
}

impl<'a> Probe<'a> {
    pub(super) fn new(sieve: &'a Sieve, losing: &'a Losing, here: Place) -> Self {
        let (layout, convention) = (&sieve.layout, sieve.convention);
        Self { layout, losing, here, convention, has_option: false, has_stray: false }
    }

    #[inline]
    fn settled(&self, coordinate: impl Fn(usize) -> i64) -> Option<Place> {
        self.layout.place(coordinate).filter(|&place| place < self.here)
    }

    #[inline]
    fn position(&mut self, coordinate: impl Fn(usize) -> i64) -> Visited {
        self.has_option = true;
        match self.settled(coordinate) {
            Some((row, place)) if self.losing.contains(row, place) => return Err(Halt::Enough),
            Some(_) => {}
            None => self.has_stray = true,
        }
        Ok(())
    }
}

impl Sink for Probe<'_> {
    const TAKES_BATCHES: bool = true;

    #[inline]
    fn option(&mut self, parts: &[i64]) -> Visited {
        if !parts.is_empty() {
            return self.position(|column| parts[column]);
        }
        // The finished game is lost in normal play, and won under misère play.
        self.has_option = true;
        if self.convention.is_misere() { Ok(()) } else { Err(Halt::Enough) }
    }

    fn batch(&mut self, parts: &[Column<'_>], lanes: usize) -> Visited {
        if parts.is_empty() {
            return (0..lanes.min(1)).try_for_each(|_| self.option(&[]));
        }
        (0..lanes).try_for_each(|lane| self.position(|column| parts[column].get(lane)))
    }

    #[inline]
    fn progression(&mut self, parts: &[Affine], terms: Terms<'_>) -> Visited {
        if parts.is_empty() {
            return self.option(&[]);
        }
        // The settled positions are convex, so the ends speak for all between them.
        let first = terms.index(0);
        let settled = |index| self.settled(|column| parts[column].at(index));
        let (Some(start), Some(_)) = (settled(first), settled(terms.index(terms.len() - 1))) else {
            let mut indices = (0..terms.len()).map(|before| terms.index(before));
            return indices.try_for_each(|index| self.position(|column| parts[column].at(index)));
        };
        self.has_option = true;
        let step = self.layout.difference(|column| parts[column].step);
        let is_won = |index: i64| {
            let moved =
                |from: u64, step: u64| from.wrapping_add(step.wrapping_mul((index - first) as u64));
            !self.losing.contains(moved(start.0, step.0), moved(start.1, step.1))
        };
        if terms.count_while(is_won) == terms.len() { Ok(()) } else { Err(Halt::Enough) }
    }
}
