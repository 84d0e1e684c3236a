//! Values a graph of moves backwards from where play ends (retrograde analysis). The graph may have cycles.
//!
//! Round r finds the positions whose generalised nimber is r, by the algorithm of Fraenkel and Yesha. A
//! position *reaches* r if it has an option of that value.
//!
//! ```text
//! for r = 0, 1, …, among the positions that have reached every smaller value:
//!     repeat: give r to each whose options all have a smaller value or reach r
//!     those that neither got r nor reach it are infinite
//! ```
//!
//! Round 0 alone says who wins, and how soon. A position that must wait watches the first option that holds
//! it up, and is looked at again only when that option reaches r. So it passes through its options at most
//! once in a round, and mostly far less.

mod adjacency;
mod followers;
mod numbering;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use crate::error::Result;
use crate::nimber::{Convention, GeneralisedNimber, Lengths, Nimber, Outcome};
use crate::settings::Settings;
pub(crate) use adjacency::Adjacency;
pub(crate) use followers::{Followers, Moves};

/// In the place of a value or of a position.
const NONE: u32 = u32::MAX;

/// What is known of one position. It is read together, so it lies together.
#[derive(Clone, Copy)]
struct Node {
    /// `NONE` if it is infinite, or not yet known.
    value: u32,
    /// One more than the last round whose value it reaches.
    reached: u32,
    /// The first position that watches this one.
    watcher: u32,
    /// While it watches an option, the next watcher of that option. With a value, the step of its round at
    /// which it got that.
    link: u32,
}

/// The values of a graph.
pub(crate) struct Retrograde {
    nodes: Vec<Node>,
}

/// The lists of one round.
#[derive(Default)]
struct Round {
    number: u32,
    /// The positions that got the value in the last step, and the watched ones that reached it.
    valued: Vec<u32>,
    reaching: Vec<u32>,
    /// For each position, how many of its first options are known not to hold it up.
    passed: Vec<u32>,
}

impl Retrograde {
    /// Who wins each position. `ending` gives the outcome of one that has no moves.
    pub(crate) fn outcomes(
        moves: &Adjacency,
        ending: impl Fn(usize) -> Outcome,
        settings: &Settings,
    ) -> Result<Self> {
        Self::new(moves, ending, 1, settings)
    }

    /// The same, where all that have no moves end alike.
    pub(crate) fn under(
        convention: Convention,
        moves: &Adjacency,
        settings: &Settings,
    ) -> Result<Self> {
        Self::outcomes(
            moves,
            |_| if convention.is_misere() { Outcome::N } else { Outcome::P },
            settings,
        )
    }

    /// The generalised nimbers of normal play, and with them who wins.
    pub(crate) fn nimbers(moves: &Adjacency, settings: &Settings) -> Result<Self> {
        Self::new(moves, |_| Outcome::P, NONE, settings)
    }

    fn new(
        moves: &Adjacency,
        ending: impl Fn(usize) -> Outcome,
        rounds: u32,
        settings: &Settings,
    ) -> Result<Self> {
        let (len, unknown) =
            (moves.keys(), Node { value: NONE, reached: 0, watcher: NONE, link: NONE });
        let (earlier, mut all) =
            rayon::join(|| moves.reversed(), || Self { nodes: vec![unknown; len] });
        let mut round = Round { passed: vec![0; len], ..Round::default() };
        let mut open = Vec::with_capacity(len);
        for position in 0..len {
            match moves.of(position).is_empty().then(|| ending(position)) {
                Some(Outcome::N) => round.reaching.push(position as u32),
                Some(Outcome::D) => {}
                _ => open.push(position as u32),
            }
        }

        while round.number == 0 || !open.is_empty() && round.number < rounds {
            open.iter().for_each(|&position| all.look_at(position, moves, &mut round, 0));
            // A game that ends as a win shows only after step 0, so that steps count moves.
            round.reaching.iter().for_each(|&position| all.nodes[position as usize].reached = 1);
            let mut step = 0;
            while !(round.valued.is_empty() && round.reaching.is_empty()) {
                step += 1;
                all.take_step(step, (moves, &earlier), &mut round);
                settings.check_cancelled()?;
            }
            open.retain(|&position| {
                let (position, node) = (position as usize, all.nodes[position as usize]);
                let passed = std::mem::take(&mut round.passed[position]) as usize;
                if let Some(&watched) = moves.of(position).get(passed) {
                    all.nodes[watched as usize].watcher = NONE;
                }
                node.value == NONE && node.reached > round.number
            });
            round.number += 1;
        }
        Ok(all)
    }

    /// Gives `position` the value of the round at this `step`, or has it watch an option that holds it up.
    #[inline]
    fn look_at(&mut self, position: u32, moves: &Adjacency, round: &mut Round, step: u32) {
        let (own, options) = (position as usize, moves.of(position as usize));
        let holds_up = |option: &u32| {
            let Node { value, reached, .. } = self.nodes[*option as usize];
            value >= round.number && reached <= round.number
        };
        let passed = &mut round.passed[own];
        *passed += options[*passed as usize..].iter().take_while(|it| !holds_up(it)).count() as u32;
        match options.get(*passed as usize) {
            Some(&option) => {
                self.nodes[own].link =
                    std::mem::replace(&mut self.nodes[option as usize].watcher, position);
            }
            None => {
                (self.nodes[own].value, self.nodes[own].link) = (round.number, step);
                round.valued.push(position);
            }
        }
    }

    /// Goes one move further back. Each step uses only what the steps before it found, so the step at which a
    /// position gets its value depends on its followers alone.
    fn take_step(
        &mut self,
        step: u32,
        (moves, earlier): (&Adjacency, &Adjacency),
        round: &mut Round,
    ) {
        let (mut reaching, older) = (std::mem::take(&mut round.reaching), round.valued.len());
        for position in reaching.drain(..) {
            let mut watcher = std::mem::replace(&mut self.nodes[position as usize].watcher, NONE);
            while let Some(&Node { reached, link, .. }) = self.nodes.get(watcher as usize) {
                if reached <= round.number {
                    self.look_at(watcher, moves, round, step);
                }
                watcher = link;
            }
        }
        for position in round.valued.drain(..older) {
            for &before in earlier.of(position as usize) {
                let node = &mut self.nodes[before as usize];
                if node.reached <= round.number && node.value == NONE {
                    node.reached = round.number + 1;
                    reaching.push(before);
                }
            }
        }
        round.reaching = reaching;
    }

    fn loses(&self, position: usize) -> bool {
        self.nodes[position].value == 0
    }

    pub(crate) fn outcome(&self, moves: &Adjacency, position: usize) -> Outcome {
        match self.nodes[position] {
            Node { value: 0, .. } => Outcome::P,
            Node { value: NONE, reached: 0, .. } => Outcome::D,
            Node { value: NONE, reached: 2.., .. }
                if !moves.of(position).iter().any(|&it| self.loses(it as usize)) =>
            {
                Outcome::D
            }
            _ => Outcome::N,
        }
    }

    /// The moves that best play lasts, unless it is drawn.
    pub(crate) fn remoteness(&self, moves: &Adjacency, position: usize) -> Option<u32> {
        let of_lost = |position: usize| self.loses(position).then(|| self.nodes[position].link);
        let won =
            moves.of(position).iter().filter_map(|&it| of_lost(it as usize)).min().map(|it| it + 1);
        let is_over = moves.of(position).is_empty() && self.nodes[position].reached > 0;
        of_lost(position).or(won).or(is_over.then_some(0))
    }

    /// The finite value of `position`, if it has one, and the step at which it got that. Whatever move is made
    /// from there, a move back to that value with a lower step is at hand, unless the value has been lowered.
    pub(crate) fn finite(&self, position: usize) -> Option<(u32, u32)> {
        let Node { value, link, .. } = self.nodes[position];
        (value != NONE).then_some((value, link))
    }

    pub(crate) fn nimber(&self, moves: &Adjacency, position: usize) -> GeneralisedNimber {
        let value = |position: usize| self.finite(position).map(|it| Nimber(it.0.into()));
        let options =
            || moves.of(position).iter().filter_map(|&it| value(it as usize)).sorted().dedup();
        value(position).map_or_else(
            || GeneralisedNimber::Infinite(options().collect()),
            GeneralisedNimber::Finite,
        )
    }
}

impl Adjacency {
    /// The `value` of each position from those of its options, or else a position from which play may not end.
    pub(crate) fn fold(
        &self,
        mut value: impl FnMut(&[u32], &[u32]) -> u32,
    ) -> Result<Vec<u32>, usize> {
        let (len, earlier) = (self.keys(), self.reversed());
        let mut waiting: Vec<_> = (0..len).map(|position| self.of(position).len() as u32).collect();
        let mut ready: Vec<_> = (0..len).filter(|&position| waiting[position] == 0).collect();
        let mut values = vec![0; len];
        while let Some(position) = ready.pop() {
            values[position] = value(self.of(position), &values);
            for &before in earlier.of(position) {
                waiting[before as usize] -= 1;
                ready.extend((waiting[before as usize] == 0).then_some(before as usize));
            }
        }
        waiting.iter().position(|&count| count > 0).map_or(Ok(values), Err)
    }

    /// The same for remoteness or suspense.
    pub(crate) fn lengths(&self, lengths: Lengths) -> Result<Vec<u32>, usize> {
        self.fold(|options, values| {
            let keys = options.iter().map(|&option| lengths.key(values[option as usize]));
            lengths.value(keys.fold(Lengths::NO_OPTION, u32::min))
        })
    }
}
