//! A learned automaton as people and files see it: one list of states, without the dead one.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Base;
use crate::pattern::learn::{Machine, NOTHING, Reading};
use crate::prose::all_of;

/// A finite automaton that reads the digits of a position and gives its value.
///
/// It reads the coordinates side by side, from the highest digit to the lowest, with zeros in front
/// of the shorter ones. It displays as a list of its transitions, and serialises as
/// `docs/formats.md` describes.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(crate) reading: Reading,
    pub(crate) meaning: Meaning,
    /// The name of the number on each track.
    pub(crate) tracks: Vec<String>,
    /// The first state for each kind of position, or for all positions under an empty name.
    pub(crate) starts: Vec<(String, usize)>,
    pub(crate) states: Vec<State>,
}

/// What the state in which reading ends says of the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// It has an output if the position is a P-position.
    Losing,
    /// Its output is the nimber.
    Nimber,
    /// It has an output if the number on the last track is the nimber.
    Relation,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) output: Option<u32>,
    /// Each state that can follow, with the letters that lead to it. The letters ascend, and so do
    /// the first letters of the lists.
    pub(crate) next: Vec<(usize, Vec<usize>)>,
}

impl Automaton {
    /// `machines` has one machine for each of `kinds`, or a single one if there are none.
    pub(super) fn new(
        machines: &[Machine],
        kinds: &[String],
        coordinates: &[String],
        outcomes: bool,
    ) -> Self {
        let meaning = match (outcomes, machines[0].is_relation) {
            (true, _) => Meaning::Losing,
            (false, false) => Meaning::Nimber,
            (false, true) => Meaning::Relation,
        };
        let mut tracks = coordinates.to_vec();
        tracks.extend((meaning == Meaning::Relation).then(|| "g".to_owned()));
        let (mut starts, mut states) = (Vec::new(), Vec::new());
        for (kind, machine) in machines.iter().enumerate() {
            starts.push((kinds.get(kind).cloned().unwrap_or_default(), states.len()));
            states.extend(live_states(machine, states.len()));
        }
        Self { reading: machines[0].reading, meaning, tracks, starts, states }
    }

    /// How numbers are written for it.
    pub fn base(&self) -> Base {
        Base(self.reading.numeration)
    }

    /// How many states it has. The dead state, after which no digits give a value, does not count.
    pub fn states(&self) -> usize {
        self.states.len()
    }

    /// How to use it, in whole sentences.
    pub fn describe(&self) -> String {
        let (names, base) = (all_of(&self.tracks), self.reading.numeration.in_words());
        let reading = match self.tracks.len() {
            1 => format!("Write {names} in {base}, and read its digits from the highest."),
            _ => format!(
                "Write {names} in {base} with equally many digits, and read them together from the \
                 highest."
            ),
        };
        let ending = match self.meaning {
            Meaning::Losing => "The P-positions are those that end in an accepting state.",
            Meaning::Nimber => "The last state gives the nimber.",
            Meaning::Relation => "Reading ends in an accepting state exactly when g is the nimber.",
        };
        format!("{reading} {ending}")
    }
}

/// The states of `machine` but for the dead one, numbered from `first`.
fn live_states(machine: &Machine, first: usize) -> Vec<State> {
    let dead = machine.dead_state().unwrap_or(usize::MAX);
    let state = |state: usize| {
        let mut moves: Vec<_> = machine.row(state).iter().map(|&to| to as usize).zip(0..).collect();
        moves.retain(|&(to, _)| to != dead);
        moves.sort_unstable();
        let next = moves.chunk_by(|one, other| one.0 == other.0).map(|moves| {
            let to = moves[0].0;
            (first + to - usize::from(to > dead), moves.iter().map(|it| it.1).collect())
        });
        let mut next: Vec<(usize, Vec<usize>)> = next.collect();
        next.sort_by_key(|(_, letters)| letters[0]);
        State { output: Some(machine.outputs[state]).filter(|&it| it != NOTHING), next }
    };
    (0..machine.len()).filter(|&state| state != dead).map(state).collect()
}

impl Serialize for Automaton {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let start = |(kind, state): &(String, usize)| json!({"kind": Some(kind).filter(|kind| !kind.is_empty()), "state": state});
        let state = |state: &State| {
            let letters =
                state.next.iter().flat_map(|(to, letters)| letters.iter().map(move |it| (it, to)));
            let next: Value = letters
                .map(|(&letter, to)| json!({"digits": Vec::from_iter(self.reading.digits(letter)), "to": to}))
                .collect();
            match self.meaning {
                Meaning::Nimber => json!({"nimber": state.output, "next": next}),
                _ => json!({"accepts": state.output.is_some(), "next": next}),
            }
        };
        let gives = match self.meaning {
            Meaning::Losing => "P",
            Meaning::Nimber => "g",
            Meaning::Relation => "relation",
        };
        json!({
            "base": self.base().to_string(),
            "tracks": self.tracks,
            "gives": gives,
            "starts": self.starts.iter().map(start).collect::<Value>(),
            "states": self.states.iter().map(state).collect::<Value>(),
        })
        .serialize(serializer)
    }
}
