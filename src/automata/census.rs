//! Totals over all solutions of an automaton within bounds, digit by digit and without listing them.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use super::diagram::{LEAF, Link, Map};
use super::relation::{Order, Relation};
use super::{Stop, Track};

/// An automaton with more states would take minutes.
const MOST_STATES: usize = 1 << 17;

/// What is known of a set of digit strings.
pub(crate) trait Total: Sized {
    /// The same of the strings in which the variable with this `index` is `amount` larger.
    fn raised(&self, index: usize, amount: u128) -> Self;

    /// Takes in the `other` strings, none of which is among these.
    fn merge(&mut self, other: Self);
}

/// A track that is counted over, and the values that it may have. Without any, it is below 2^120.
pub(crate) type Variable = (Track, Option<RangeInclusive<u128>>);

/// For each variable, how its digits so far compare with those of its two bounds, in two bits each.
type Standing = u128;

impl Relation {
    /// The total of the solutions, if there are any. `empty` is that of the one string without digits.
    /// The `variables` ascend, and include all tracks of the relation. Unless the numeration is a base,
    /// the relation must read them all.
    pub(crate) fn total<T: Total + Clone>(
        &self,
        variables: &[Variable],
        empty: T,
    ) -> Result<Option<T>, Stop> {
        if self.layout.changes_made() > 0 {
            return Err(Stop::Inexpressible("a power of a coordinate here"));
        }
        if self.states() > MOST_STATES || variables.len() > Standing::BITS as usize / 4 {
            return Err(Stop::TooComplex);
        }
        assert!(self.tracks.iter().all(|track| variables.iter().any(|it| it.0 == *track)));
        let (numeration, dead) = (self.reading.numeration, self.dfa.sink(false));
        let weights = numeration.weights();
        let digits =
            |it: &RangeInclusive<u128>| [it.start(), it.end()].map(|&it| numeration.digits(it));
        let bounds: Vec<_> = variables.iter().map(|it| it.1.as_ref().map(digits)).collect();
        let length =
            |bounds: &Option<[Vec<u8>; 2]>| bounds.as_ref().map_or(weights.len(), |it| it[1].len());
        let length = bounds.iter().map(length).max().unwrap_or(0);
        let mut reached = Map::<(Link, Standing), T>::from_iter([((LEAF, 0), empty)]);
        for step in 0..length {
            let place = self.place_at(step, length);
            for (index, ((track, _), bounds)) in variables.iter().zip(&bounds).enumerate() {
                let (own, mut next) = (self.tracks.binary_search(track), Map::<_, T>::default());
                for ((link, standing), total) in reached {
                    let link =
                        if index == 0 { self.dfa.roots[(link - LEAF) as usize] } else { link };
                    for digit in 0..numeration.radix() {
                        let link = own.map_or(link, |own| self.follow(link, own, digit));
                        let standing = match bounds {
                            Some(bounds) => self.compared(standing, index, bounds, place, digit),
                            None => Some(standing),
                        };
                        let Some(standing) = standing.filter(|_| link != dead) else { continue };
                        let raised = match digit {
                            0 => total.clone(),
                            _ => total.raised(index, digit as u128 * weights[place]),
                        };
                        match next.entry((link, standing)) {
                            Entry::Occupied(known) => known.into_mut().merge(raised),
                            Entry::Vacant(new) => _ = new.insert(raised),
                        }
                    }
                }
                reached = next;
            }
        }
        let is_solution = |&(link, standing): &(Link, Standing)| {
            self.dfa.accepting[(link - LEAF) as usize] && standing & BEYOND == 0
        };
        let solutions = reached.into_iter().filter(|it| is_solution(&it.0)).map(|it| it.1);
        Ok(solutions.reduce(|mut all, more| {
            all.merge(more);
            all
        }))
    }

    /// The `standing` after the variable with this `index` has read `digit` in this `place`. `None` if it
    /// is sure to pass one of its `bounds`.
    fn compared(
        &self,
        mut standing: Standing,
        index: usize,
        bounds: &[Vec<u8>; 2],
        place: usize,
        digit: usize,
    ) -> Option<Standing> {
        let is_high_first = self.reading.order == Order::HighFirst;
        for (side, (bound, passes)) in
            bounds.iter().zip([Ordering::Less, Ordering::Greater]).enumerate()
        {
            let order = digit.cmp(&bound.iter().rev().nth(place).map_or(0, |&it| it.into()));
            let shift = 4 * index + 2 * side;
            // The highest digit that differs decides.
            if order.is_ne() && !(is_high_first && standing >> shift & 0b11 != 0) {
                let code =
                    if order == passes { BEYOND & 0b11 } else { Standing::from(is_high_first) };
                standing = standing & !(0b11 << shift) | code << shift;
            }
        }
        (!is_high_first || standing & BEYOND == 0).then_some(standing)
    }
}

/// The higher of each two bits says that the bound is passed, and the lower that it is sure to be kept.
const BEYOND: Standing = Standing::MAX / 3 * 2;
