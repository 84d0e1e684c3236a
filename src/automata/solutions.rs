//! Reading numbers out of an automaton. Only those below 2^120 are found.

use std::collections::BTreeMap;

use itertools::iproduct;

use super::diagram::{LEAF, Link, node_at};
use super::relation::{Order, Relation};
use super::{DigitTable, Track};

impl Relation {
    /// Follows `link` through the levels of the track at `place`, which reads `digit`.
    pub(super) fn follow(&self, mut link: Link, place: usize, digit: usize) -> Link {
        let end = (place as u32 + 1) * self.reading.width();
        loop {
            let node = node_at(&self.dfa.nodes, link);
            if node.level >= end {
                return link;
            }
            link = node.children[digit >> (end - 1 - node.level) & 1];
        }
    }

    /// The state after a letter, which has `digit(track)` on each track.
    fn after(&self, state: usize, digit: impl Fn(Track) -> usize) -> usize {
        let follow =
            |link, (place, &track): (usize, &Track)| self.follow(link, place, digit(track));
        (self.tracks.iter().enumerate().fold(self.dfa.roots[state], follow) - LEAF) as usize
    }

    /// Which digit of a number of `length` digits is read at `step`, counted from the lowest.
    pub(super) fn place_at(&self, step: usize, length: usize) -> usize {
        if self.reading.order == Order::LowFirst { step } else { length - 1 - step }
    }

    /// The least value of `track` in a solution in which each other track t is `given[t]`.
    pub(crate) fn least(&self, track: Track, given: &[i128]) -> Option<i128> {
        let known = self.layout.encoded(given)?;
        let least = self.least_sum(&self.layout.weights(track, &known)?, &known)?;
        Some(self.layout.decoded_sum(track, least))
    }

    /// Whether it is a solution that each track t is `given[t]`.
    pub(crate) fn accepts(&self, given: &[i128]) -> bool {
        self.layout.encoded(given).and_then(|known| self.least_sum(&[], &known)).is_some()
    }

    /// The least sum of the `unknown` tracks, each times its weight, in a solution in which the
    /// others are as `known`.
    fn least_sum(&self, unknown: &[(Track, i128)], known: &BTreeMap<Track, i128>) -> Option<i128> {
        let numeration = self.reading.numeration;
        let weights = numeration.weights();
        let digits = |track: &Track| {
            let number = known.get(track).copied().unwrap_or(0);
            let number = u128::try_from(number).ok().filter(|number| number >> 120 == 0)?;
            Some(numeration.digits(number))
        };
        let given: Vec<_> = self.tracks.iter().map(digits).collect::<Option<_>>()?;
        let longest = given.iter().map(Vec::len).max().unwrap_or(0);
        let dead = self.dfa.sink(false);
        let within = |length: usize| {
            // The least sum so far with which each link is reached.
            let (mut reached, mut next) = (vec![(LEAF, 0i128)], Vec::new());
            for step in 0..length {
                let place = self.place_at(step, length);
                reached.iter_mut().for_each(|it| it.0 = self.dfa.roots[(it.0 - LEAF) as usize]);
                for (index, (track, digits)) in self.tracks.iter().zip(&given).enumerate() {
                    let Some((_, weight)) = unknown.iter().find(|it| it.0 == *track) else {
                        let digit = digits.iter().rev().nth(place).map_or(0, |&it| it.into());
                        reached.iter_mut().for_each(|it| it.0 = self.follow(it.0, index, digit));
                        continue;
                    };
                    let unit = weight.saturating_mul(weights[place] as i128);
                    for ((link, sum), digit) in iproduct!(reached.drain(..), 0..numeration.radix())
                    {
                        let sum = sum.saturating_add(unit.saturating_mul(digit as i128));
                        next.push((self.follow(link, index, digit), sum));
                    }
                    std::mem::swap(&mut reached, &mut next);
                }
                reached.retain(|it| it.0 != dead);
                reached.sort_unstable();
                reached.dedup_by_key(|entry| entry.0);
            }
            let ends = reached.into_iter().filter(|it| self.dfa.accepting[(it.0 - LEAF) as usize]);
            ends.map(|it| it.1).min().filter(|sum| sum >> 120 == 0)
        };
        let short = within((longest + 4).min(weights.len()));
        if unknown.is_empty() { short } else { short.or_else(|| within(weights.len())) }
    }

    /// The values of `tracks` in one of the solutions with the fewest digits.
    pub(crate) fn example(&self, tracks: &[Track]) -> Option<Vec<i128>> {
        self.search(tracks, 1, true).pop()
    }

    /// The values of `tracks`, which must be all that the relation reads, in up to `limit`
    /// solutions.
    pub(crate) fn solutions(&self, tracks: &[Track], limit: usize) -> Vec<Vec<i128>> {
        self.search(tracks, limit, false)
    }

    fn search(&self, tracks: &[Track], limit: usize, shortest: bool) -> Vec<Vec<i128>> {
        let (dfa, weights) = (&*self.dfa, self.reading.numeration.weights());
        let mut live: Vec<Vec<bool>> = Vec::new();
        let mut states = dfa.accepting.clone();
        while live.len() < weights.len() && !(shortest && states[0]) {
            let mut row = states;
            for node in &dfa.nodes {
                row.push(node.children.iter().any(|&child| row[self.slot(child)]));
            }
            states = dfa.roots.iter().map(|&root| row[self.slot(root)]).collect();
            live.push(row);
        }
        // Each entry is a word's start: how many digits it has, where it leads, and its values.
        let mut pending = Vec::from_iter(states[0].then(|| (0, LEAF, vec![0; self.tracks.len()])));
        let mut found = Vec::new();
        while found.len() < limit
            && let Some((read, link, values)) = pending.pop()
        {
            if read == live.len() * self.tracks.len() {
                let values = self.tracks.iter().copied().zip(values).collect();
                // A caller that gets no solution of a relation that has one knows it to be too large.
                let Some(solution) = self.layout.decoded(values, tracks) else { return Vec::new() };
                found.push(solution);
                continue;
            }
            let (step, place) = (read / self.tracks.len(), read % self.tracks.len());
            let link = if place == 0 { dfa.roots[(link - LEAF) as usize] } else { link };
            for digit in (0..self.reading.numeration.radix()).rev() {
                let next = self.follow(link, place, digit);
                if live[live.len() - 1 - step][self.slot(next)] {
                    let mut values = values.clone();
                    values[place] +=
                        digit as i128 * weights[self.place_at(step, live.len())] as i128;
                    pending.push((read + 1, next, values));
                }
            }
        }
        found
    }

    /// The index of `link` in a list of the states and then the nodes.
    fn slot(&self, link: Link) -> usize {
        link.checked_sub(LEAF).map_or(self.states() + link as usize, |state| state as usize)
    }

    /// The automaton in full. It must read from the high end, and only the first `tracks` tracks.
    pub(super) fn to_table(&self, tracks: usize) -> DigitTable {
        assert_eq!(self.reading.order, Order::HighFirst);
        let read = |state, digits: &[usize]| self.after(state, |track| digits[track as usize]);
        let output = |state: usize| self.dfa.accepting[state].into();
        DigitTable::explore(self.reading.numeration, tracks, 0, read, output)
    }
}
