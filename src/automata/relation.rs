//! An automaton together with the variables that its tracks hold.

use std::sync::Arc;

use itertools::Itertools;

use super::budget::{Budget, Stop};
use super::dfa::Dfa;
use super::diagram::BOTTOM;
use super::layout::Layout;
use super::{Numeration, Track};

/// Which end of the numbers is read first. One order can need exponentially more states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    HighFirst,
    LowFirst,
}

/// How numbers become a word.
///
/// A digit is [`Self::width`] levels of a diagram, its highest bit first. Codes beyond the
/// largest digit read as that digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reading {
    pub(super) numeration: Numeration,
    pub(super) order: Order,
}

impl Reading {
    pub(super) fn width(self) -> u32 {
        (self.numeration.radix() - 1).ilog2() + 1
    }

    /// The levels of the tracks that stand at these places.
    fn levels(self, places: impl Iterator<Item = usize>) -> Result<Vec<u32>, Stop> {
        let width = self.width();
        let levels: Vec<_> = places
            .flat_map(|place| (0..width).map(move |bit| place as u32 * width + bit))
            .collect();
        if levels.iter().any(|&level| level >= BOTTOM) { Err(Stop::TooComplex) } else { Ok(levels) }
    }
}

/// The solutions of a formula, as the least automaton that accepts them.
#[derive(Clone, Debug)]
pub(crate) struct Relation {
    pub(super) reading: Reading,
    /// Ascending. A variable that is not among them may have any value.
    pub(super) tracks: Vec<Track>,
    pub(super) dfa: Arc<Dfa>,
    /// How the tracks hold the variables of the formula that the solver was given.
    pub(super) layout: Layout,
}

impl Relation {
    /// `dfa` reads the tracks 0 to `tracks` − 1.
    pub(super) fn new(reading: Reading, tracks: usize, dfa: Dfa) -> Self {
        Self::on(reading, (0..tracks as Track).collect(), dfa)
    }

    fn on(reading: Reading, mut tracks: Vec<Track>, dfa: Dfa) -> Self {
        if dfa.roots.len() == 1 {
            tracks.clear();
        }
        Self { reading, tracks, dfa: Arc::new(dfa), layout: Layout::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.dfa.accepting.contains(&true)
    }

    pub(crate) fn states(&self) -> usize {
        self.dfa.roots.len()
    }

    pub(super) fn complement(&self, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self::on(self.reading, self.tracks.clone(), self.dfa.complement(budget)?))
    }

    /// The union if `is_union`, and otherwise the intersection.
    pub(super) fn product(
        &self,
        other: &Self,
        is_union: bool,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let tracks = sorted(self.tracks.iter().chain(&other.tracks).copied());
        let levels = |own: &Self| self.reading.levels(places(&own.tracks, &tracks));
        let factors = [(&*self.dfa, &levels(self)?[..]), (&*other.dfa, &levels(other)?[..])];
        Ok(Self::on(self.reading, tracks, Dfa::product(factors, is_union, budget)?))
    }

    /// The solutions for some value of `track`.
    pub(super) fn without(&self, track: Track, budget: &mut Budget) -> Result<Self, Stop> {
        let Ok(place) = self.tracks.binary_search(&track) else { return Ok(self.clone()) };
        let (width, mut tracks) = (self.reading.width(), self.tracks.clone());
        tracks.remove(place);
        let hidden = place as u32 * width..(place as u32 + 1) * width;
        Ok(Self::on(self.reading, tracks, self.dfa.project(hidden, self.reading.order, budget)?))
    }

    /// With `arguments[t]` in the place of each track t.
    pub(super) fn applied(&self, arguments: &[Track], budget: &mut Budget) -> Result<Self, Stop> {
        self.renamed(|track| arguments[track as usize], budget)
    }

    /// With `name(t)` in the place of each track t.
    pub(super) fn renamed(
        &self,
        name: impl Fn(Track) -> Track,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let renamed: Vec<_> = self.tracks.iter().copied().map(name).collect();
        let tracks = sorted(renamed.iter().copied());
        if tracks == renamed {
            return Ok(Self { tracks, ..self.clone() });
        }
        let levels = self.reading.levels(places(&renamed, &tracks))?;
        Ok(Self::on(self.reading, tracks, self.dfa.reordered(&levels, budget)?))
    }
}

/// Ascending, and each once.
pub(super) fn sorted(tracks: impl Iterator<Item = Track>) -> Vec<Track> {
    tracks.sorted_unstable().dedup().collect()
}

fn places<'a>(some: &'a [Track], all: &'a [Track]) -> impl Iterator<Item = usize> + 'a {
    some.iter().map(|track| all.partition_point(|other| other < track))
}
