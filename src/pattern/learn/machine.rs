//! A finite automaton with an output in each state, kept as a plain table of transitions.

use std::hash::Hash;

use indexmap::IndexSet;

use super::places::Places;
use crate::automata::{DigitTable, Numeration, Order, breadth_first};

/// The output for an N-position, and for digits that spell no position.
pub(crate) const NOTHING: u32 = u32::MAX;

/// The most transitions of one machine. They take 16 MiB.
const MOST_TRANSITIONS: usize = 1 << 22;

/// How a machine reads numbers: side by side, one on each track, padded with zeros to one length.
/// A letter is the digits in one place, as a number in which the first track counts most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    pub(crate) numeration: Numeration,
    pub(super) order: Order,
    pub(crate) tracks: usize,
}

impl Reading {
    pub(crate) fn high_first(numeration: Numeration, tracks: usize) -> Self {
        Self { numeration, order: Order::HighFirst, tracks }
    }

    pub(crate) fn radix(self) -> usize {
        self.numeration.radix()
    }

    /// How many letters there are, or `usize::MAX` if that overflows.
    pub(crate) fn letters(self) -> usize {
        self.radix().saturating_pow(self.tracks as u32)
    }

    /// The digit of `letter` on each track.
    pub(crate) fn digits(self, letter: usize) -> impl Iterator<Item = usize> {
        self.numeration.letter_digits(self.tracks, letter)
    }
}

/// State 0 is the start. A machine that is built here is the least with its outputs, and its states
/// are numbered breadth first, so two machines that give the same outputs are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Machine {
    pub(crate) reading: Reading,
    /// Whether the last track is a nimber, and the output is 0 if the position has that nimber.
    pub(crate) is_relation: bool,
    /// A row for each state, and in it the next state for each letter.
    next: Vec<u32>,
    pub(crate) outputs: Vec<u32>,
}

impl Machine {
    /// The least machine that acts as `step` and `output` do from `start`. `None` if they reach
    /// more than `most` states.
    pub(super) fn explore<State: Clone + Eq + Hash>(
        (reading, is_relation): (Reading, bool),
        start: State,
        most: usize,
        step: impl Fn(&State, usize) -> State,
        output: impl Fn(&State) -> u32,
    ) -> Option<Self> {
        let most = most.min(MOST_TRANSITIONS / reading.letters());
        let (states, next) = breadth_first(start, reading.letters(), most, step)?;
        let outputs = states.iter().map(output).collect();
        Some(Self { reading, is_relation, next, outputs }.minimised())
    }

    /// The machine whose output is the index of the first of `tables` that does not give 0.
    pub(crate) fn of_tables(tables: &[DigitTable]) -> Option<Self> {
        let reading = Reading::high_first(tables[0].numeration, tables[0].tracks);
        let step = |states: &Vec<u32>, letter: usize| {
            let each = tables.iter().zip(states);
            each.map(|(table, &state)| table.next[state as usize * reading.letters() + letter])
                .collect()
        };
        let output = |states: &Vec<u32>| {
            let mut each = tables.iter().zip(states);
            let first = each.position(|(table, &state)| table.outputs[state as usize] != 0);
            first.map_or(NOTHING, |index| index as u32)
        };
        Self::explore((reading, false), vec![0; tables.len()], usize::MAX, step, output)
    }

    /// Moore's algorithm: states stay together while their outputs and their successors' classes agree.
    fn minimised(self) -> Self {
        let (mut classes, mut count) = numbered(self.outputs.iter());
        loop {
            let signatures = (0..self.len()).map(|state| {
                let successors = self.row(state).iter().map(|&next| classes[next as usize]);
                (classes[state], successors.collect::<Vec<_>>())
            });
            let (finer, finer_count) = numbered(signatures);
            if finer_count == count {
                break;
            }
            (classes, count) = (finer, finer_count);
        }
        let mut member = vec![0; count];
        (0..self.len()).for_each(|state| member[classes[state] as usize] = state);
        let step = |&class: &u32, letter| classes[self.step(member[class as usize], letter)];
        let (order, next) = breadth_first(classes[0], self.reading.letters(), count, step)
            .expect("a quotient is no larger than its machine");
        let outputs = order.iter().map(|&class| self.outputs[member[class as usize]]).collect();
        Self { next, outputs, ..self }
    }

    /// How many states there are, with the dead one.
    pub(crate) fn len(&self) -> usize {
        self.outputs.len()
    }

    /// How many states there are besides the dead one, which pictures and files leave out.
    pub(crate) fn live_states(&self) -> usize {
        self.len() - usize::from(self.dead_state().is_some())
    }

    /// The state, other than the start, after which no digits give an output.
    pub(crate) fn dead_state(&self) -> Option<usize> {
        (1..self.len()).find(|&state| {
            self.outputs[state] == NOTHING && self.row(state).iter().all(|&to| to as usize == state)
        })
    }

    pub(crate) fn row(&self, state: usize) -> &[u32] {
        let letters = self.next.len() / self.len();
        &self.next[state * letters..][..letters]
    }

    pub(crate) fn step(&self, state: usize, letter: usize) -> usize {
        self.row(state)[letter] as usize
    }

    /// The output after one number on each track, where the highest digits are read first.
    pub(super) fn output(&self, numbers: &[u64], places: &Places) -> u32 {
        let mut word = [0; u128::BITS as usize];
        let length = places.length(numbers.iter().copied().max().unwrap_or(0));
        for &number in numbers {
            let digits = word[..length].iter_mut().zip(places.digits(number, length));
            digits.for_each(|(letter, digit)| *letter = *letter * self.reading.radix() + digit);
        }
        self.outputs[word[..length].iter().fold(0, |state, &letter| self.step(state, letter))]
    }

    /// Whether the machine gives `position` the `value` of a grid's cell.
    pub(crate) fn gives(&self, position: &[u64], value: u32) -> bool {
        let nimber = self.is_relation.then_some(u64::from(value));
        let numbers: Vec<_> = position.iter().copied().chain(nimber).collect();
        let output = self.output(&numbers, &Places::of(self.reading.numeration));
        output == if self.is_relation { 0 } else { value }
    }

    /// The same machine for the prover, with `output` applied to each output.
    pub(crate) fn digit_table(&self, output: impl Fn(u32) -> u64) -> DigitTable {
        DigitTable {
            numeration: self.reading.numeration,
            tracks: self.reading.tracks,
            next: self.next.clone(),
            outputs: self.outputs.iter().copied().map(output).collect(),
        }
    }

    /// The machine that gives the same outputs and reads the highest digits first, if it has at most
    /// `most` states. A state of the reversal is the output that the digits so far give from each
    /// state here.
    pub(super) fn high_first(self, most: usize) -> Option<Self> {
        let order = Order::HighFirst;
        if order == self.reading.order {
            return Some(self);
        }
        let step = |outputs: &Vec<u32>, letter| {
            (0..self.len()).map(|state| outputs[self.step(state, letter)]).collect()
        };
        let form = (Reading { order, ..self.reading }, self.is_relation);
        let most = most.min(MOST_TRANSITIONS / self.next.len());
        Self::explore(form, self.outputs.clone(), most, step, |outputs| outputs[0])
    }

    /// This machine with no output where `outside` gives 1, if that takes few enough states.
    pub(crate) fn without(&self, outside: &DigitTable) -> Option<Self> {
        // The table does not read the nimber, which is the last track of a relation.
        let spread = if self.is_relation { self.reading.radix() } else { 1 };
        let letters = outside.letters();
        let step = |&(own, other): &(usize, usize), letter| {
            (self.step(own, letter), outside.next[other * letters + letter / spread] as usize)
        };
        let output = |&(own, other): &(usize, usize)| match outside.outputs[other] {
            0 => self.outputs[own],
            _ => NOTHING,
        };
        Self::explore((self.reading, self.is_relation), (0, 0), usize::MAX, step, output)
    }

    /// The machine for the P-positions, where this one gives the nimbers.
    pub(crate) fn zeros(&self) -> Self {
        // The nimber 0 has the digit 0 in every place of the last track.
        let (tracks, spread) = match self.is_relation {
            true => (self.reading.tracks - 1, self.reading.radix()),
            false => (self.reading.tracks, 1),
        };
        let step = |&state: &usize, letter| self.step(state, letter * spread);
        let output = |&state: &usize| if self.outputs[state] == 0 { 0 } else { NOTHING };
        Self::explore((Reading { tracks, ..self.reading }, false), 0, self.len(), step, output)
            .expect("it has no new states")
    }
}

/// A number for each of `items`, the same for equal ones, and how many numbers that takes.
fn numbered<T: Eq + Hash>(items: impl Iterator<Item = T>) -> (Vec<u32>, usize) {
    let mut distinct = IndexSet::new();
    (items.map(|item| distinct.insert_full(item).0 as u32).collect(), distinct.len())
}
