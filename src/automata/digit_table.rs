//! An automaton with outputs, written out in full.

use std::hash::Hash;

use indexmap::IndexSet;

use super::Numeration;

/// A function of several numbers, which reads their digits together, the most significant first.
///
/// The numbers are padded to the length of the longest, and reading starts in state 0. A letter
/// is one digit of each number, taken as a number in the numeration's radix with the first track
/// highest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DigitTable {
    pub(crate) numeration: Numeration,
    pub(crate) tracks: usize,
    /// The next state, at `state * letters + letter`.
    pub(crate) next: Vec<u32>,
    /// The function's value, by the state in which reading ends.
    pub(crate) outputs: Vec<u64>,
}

impl DigitTable {
    pub(crate) fn letters(&self) -> usize {
        self.numeration.radix().pow(self.tracks as u32)
    }

    pub(crate) fn states(&self) -> usize {
        self.outputs.len()
    }

    /// The function's value at one number for each track.
    #[cfg(test)]
    pub(crate) fn output(&self, numbers: &[u128]) -> u64 {
        let digits: Vec<_> = numbers.iter().map(|&number| self.numeration.digits(number)).collect();
        let length = digits.iter().map(Vec::len).max().unwrap_or(0);
        let (radix, letters) = (self.numeration.radix(), self.letters());
        let state = (0..length).rev().fold(0, |state, place| {
            let digit = |own: &Vec<u8>| own.iter().rev().nth(place).map_or(0, |&it| it.into());
            let letter = digits.iter().map(digit).fold(0, |high, low: usize| high * radix + low);
            self.next[state * letters + letter] as usize
        });
        self.outputs[state]
    }
}

/// The states that `step` reaches from `start`, in breadth-first order, and the table of transitions
/// between their numbers. `None` if there are more than `most`.
pub(crate) fn breadth_first<State: Eq + Hash>(
    start: State,
    letters: usize,
    most: usize,
    step: impl Fn(&State, usize) -> State,
) -> Option<(IndexSet<State>, Vec<u32>)> {
    let (mut states, mut next) = (IndexSet::from([start]), Vec::new());
    while let Some(state) = states.get_index(next.len() / letters) {
        if states.len() > most {
            return None;
        }
        let reached = step(state, next.len() % letters);
        next.push(states.insert_full(reached).0 as u32);
    }
    Some((states, next))
}
