//! The states of a scan, and the search through them from its end.

use itertools::{Itertools, chain};

use super::closure::{Levels, Step};
use super::context::{Context, fixed};
use crate::automata::{Formula, Track};
use crate::proof::sentence::Decided;

/// How a scan ended.
pub(super) enum Scanned {
    /// It closed after so many steps.
    Closed(usize),
    /// A reading reached the end. These are its parameters and its position, if they could be
    /// traced.
    Passed(Option<(Vec<i128>, Vec<i128>)>),
}

/// The tracks of a state.
#[derive(Clone)]
pub(super) struct State {
    pub(super) value: Track,
    pub(super) numbers: Vec<Track>,
    /// Is 1 if there may have been a move so far.
    pub(super) has_moved: Track,
    pub(super) left: Vec<Track>,
    /// The last entries, which are not yet a part of `left`.
    pub(super) last: Vec<Track>,
    pub(super) right: Vec<Track>,
}

impl State {
    pub(super) fn tracks(&self) -> Vec<Track> {
        let fields = self.left.iter().interleave(&self.right);
        chain!([&self.value], &self.numbers, [&self.has_moved], &self.last, fields)
            .copied()
            .collect()
    }
}

/// The rest of a scan from its end: the states from which a reading reaches the end must not have
/// been `reached`.
pub(super) struct Backwards<'a> {
    pub(super) reached: Levels,
    pub(super) failing: Levels,
    /// From a state to the one before it.
    pub(super) step: Step,
    pub(super) ends: Formula,
    pub(super) state: &'a State,
}

impl Backwards<'_> {
    pub(super) fn run(
        mut self,
        meaning: &str,
        counters: &[Track],
        context: &mut Context,
    ) -> Decided<Scanned> {
        let tracks = self.state.tracks();
        for steps in 1.. {
            let (meets, recorded) = (
                self.reached.has(&tracks, context)?.and(&self.failing.has(&tracks, context)?),
                context.sentences.len(),
            );
            if !context.excludes(meaning, &meets)? {
                return Ok(Scanned::Passed(self.traced(&meets, context)));
            }
            if !self.failing.grow(&self.step, counters, context)? {
                return Ok(Scanned::Closed(steps));
            }
            context.sentences.truncate(recorded);
        }
        unreachable!("the levels are limited")
    }

    /// The parameters and the position of a reading through a state where the two sets have a
    /// `meeting`.
    fn traced(&self, meeting: &Formula, context: &mut Context) -> Option<(Vec<i128>, Vec<i128>)> {
        let tracks = self.state.tracks();
        let (parameters, state) = context.example(meeting, &tracks)?;
        let (start, first) = self.reached.trace(&parameters, state.clone(), context)?;
        let (end, later) = self.failing.trace(&parameters, state, context)?;
        let at_end = Formula::all([
            fixed(&context.parameters, &parameters),
            fixed(&tracks, &end),
            self.ends.clone(),
        ]);
        let (_, last) = context.example(&at_end, &[self.step.entry])?;
        let numbers = start[1..=self.state.numbers.len()].iter().copied();
        Some((parameters, chain!(numbers, first, later.into_iter().rev(), last).collect()))
    }
}
