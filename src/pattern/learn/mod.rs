//! Learning a finite automaton that reads a position's digits and gives its value, from a table alone.

mod cycles;
mod grid;
mod growth;
mod machine;
mod merge;
mod places;
#[cfg(test)]
mod tests;

pub(crate) use grid::{Grid, Side};
pub(crate) use machine::{Machine, NOTHING, Reading};

use crate::automata::{Numeration, Order};
use merge::{Merged, merge};

/// The most states of an automaton that comes from a period or from reversing another.
const MOST_DERIVED: usize = 2500;

/// The most letters of an automaton, each of which is a prefix to compare in every state.
pub(crate) const MOST_LETTERS: usize = 1 << 12;

/// A larger nimber is no output of a state, unless the game is finite.
const LARGEST_OUTPUT: u32 = 255;

/// An automaton for each grid of the examples, reading the highest digits first.
#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub(crate) machines: Vec<Machine>,
    /// Whether the grids left no choice. Otherwise some transitions are guesses.
    pub(crate) is_forced: bool,
}

impl Fit {
    pub(crate) fn states(&self) -> usize {
        self.machines.iter().map(Machine::live_states).sum()
    }
}

/// What to try on the examples.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub(crate) numeration: Numeration,
    /// The most states that merging may find.
    pub(crate) most_states: usize,
    /// Whether to look for periods. They give an automaton in every base, so one base is enough.
    pub(crate) takes_periods: bool,
}

/// The values to learn: a grid for each kind of position, all with the same sides.
pub(crate) struct Examples {
    grids: Vec<Grid>,
    /// Whether the nimbers grow with the grids, so that they need a track of their own.
    is_relation: bool,
}

impl Examples {
    pub(crate) fn new(grids: Vec<Grid>) -> Self {
        let is_unbounded = |grid: &Grid| {
            let largest = grid.largest_value();
            let is_finite = grid.sides.iter().all(|side| side.is_whole);
            let grows = || grid.corner(|len| len / 2).largest_value() < largest;
            !is_finite && largest > 1 && (largest > LARGEST_OUTPUT || grows())
        };
        Self { is_relation: grids.iter().any(is_unbounded), grids }
    }

    /// The numerations that the growth of the P-positions suggests.
    pub(crate) fn suggested_numerations(&self) -> Vec<Numeration> {
        self.grids[0].suggested_numerations()
    }

    /// Whether there is one grid, in which the order of the coordinates does not matter.
    pub(crate) fn is_symmetric(&self) -> bool {
        matches!(&self.grids[..], [grid] if grid.is_symmetric())
    }

    /// How many letters an automaton in `numeration` would have.
    pub(crate) fn letters(&self, numeration: Numeration) -> usize {
        self.reading(numeration, Order::HighFirst).letters()
    }

    fn reading(&self, numeration: Numeration, order: Order) -> Reading {
        let tracks = self.grids[0].sides.len() + usize::from(self.is_relation);
        Reading { numeration, order, tracks }
    }

    /// The automata that the grids suggest, the best supported first. They are yet to be checked on
    /// the whole of the grids.
    pub(crate) fn fits(&self, trial: Trial) -> Vec<Fit> {
        let each = self
            .grids
            .iter()
            .map(|grid| Some(self.machines(grid, trial)).filter(|it| !it.is_empty()));
        let each: Vec<_> = each.collect::<Option<_>>().unwrap_or_default();
        let fit = |rank: usize| {
            let chosen = || each.iter().map(|found| &found[rank.min(found.len() - 1)]);
            Fit {
                machines: chosen().map(|merged| merged.machine.clone()).collect(),
                is_forced: chosen().all(|merged| merged.is_forced),
            }
        };
        (0..each.iter().map(Vec::len).max().unwrap_or(0)).map(fit).collect()
    }

    fn machines(&self, grid: &Grid, trial: Trial) -> Vec<Merged> {
        if self.letters(trial.numeration) > MOST_LETTERS {
            return Vec::new();
        }
        let merged = |order| {
            let merged = merge(grid, self.reading(trial.numeration, order), trial.most_states)?;
            Some(Merged { machine: merged.machine.high_first(MOST_DERIVED)?, ..merged })
        };
        let mut found = Vec::from_iter(merged(Order::HighFirst));
        if let Numeration::Base(base) = trial.numeration {
            found.extend(merged(Order::LowFirst));
            if trial.takes_periods && !self.is_relation {
                let periodic = cycles::periodic(grid, base).filter(|it| it.len() <= MOST_DERIVED);
                found.extend(periodic.map(|machine| Merged { machine, is_forced: true }));
            }
        }
        found.sort_by_key(|merged| (!merged.is_forced, merged.machine.len()));
        found.dedup_by(|one, other| one.machine == other.machine);
        found
    }

    /// Whether `fit` gives every value of the grids.
    pub(crate) fn obeys(&self, fit: &Fit) -> bool {
        self.grids.iter().zip(&fit.machines).all(|(grid, machine)| grid.obeys(machine))
    }

    /// Whether the numbers with one digit less already suggest `fit`, which then has predicted the
    /// rest of the grids.
    pub(crate) fn is_predicted(&self, fit: &Fit, trial: Trial) -> bool {
        let radix = trial.numeration.radix() as u64;
        self.grids.iter().zip(&fit.machines).all(|(grid, machine)| {
            let found = self.machines(&grid.corner(|len| len / radix), trial);
            found.iter().any(|merged| merged.machine == *machine)
        })
    }
}
