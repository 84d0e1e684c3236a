//! Reading numbers out of an automaton. Only those below 2^120 are found.

use super::diagram::{LEAF, Link, node_at};
use super::relation::{Order, Relation};
use super::{DigitTable, Track};

impl Relation {
    /// Follows `link` through the levels of the track at `place`, which reads `digit`.
    fn follow(&self, mut link: Link, place: usize, digit: usize) -> Link {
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
    fn place_at(&self, step: usize, length: usize) -> usize {
        if self.reading.order == Order::LowFirst { step } else { length - 1 - step }
    }

    /// The least value of `track` in a solution in which each other track t is `given[t]`.
    pub(crate) fn least(&self, track: Track, given: &[i128]) -> Option<i128> {
        let numeration = self.reading.numeration;
        let weights = numeration.weights();
        let digits = |&number: &i128| {
            let number = u128::try_from(number).ok().filter(|number| number >> 120 == 0)?;
            Some(numeration.digits(number))
        };
        let given: Vec<_> = given.iter().map(digits).collect::<Option<_>>()?;
        let longest = given.iter().map(Vec::len).max().unwrap_or(0);
        let dead = self.dfa.sink(false);
        let within = |length: usize| {
            // The least value so far with which each state is reached.
            let mut reached = vec![(0, 0)];
            for step in 0..length {
                let place = self.place_at(step, length);
                let digit = |track: Track| {
                    given[track as usize].iter().rev().nth(place).map_or(0, |&it| it.into())
                };
                let mut next = Vec::new();
                for (state, value) in reached {
                    for own in 0..numeration.radix() {
                        let state =
                            self.after(state, |it| if it == track { own } else { digit(it) });
                        if LEAF + state as Link != dead {
                            next.push((state, value + own as i128 * weights[place] as i128));
                        }
                    }
                }
                next.sort_unstable();
                next.dedup_by_key(|entry| entry.0);
                reached = next;
            }
            reached.into_iter().filter(|it| self.dfa.accepting[it.0]).map(|it| it.1).min()
        };
        within((longest + 4).min(weights.len())).or_else(|| within(weights.len()))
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
                let value = |track| self.tracks.binary_search(track).map_or(0, |at| values[at]);
                found.push(tracks.iter().map(value).collect());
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
