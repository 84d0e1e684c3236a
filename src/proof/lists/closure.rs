//! The states that steps can reach, as one automaton for each number of steps, until a step adds
//! nothing.

use super::context::{Context, Function, fixed, terms};
use crate::automata::{Formula, Track};
use crate::proof::sentence::{Decided, Unproved};

/// A set that is still growing after so many steps forgets its counters.
const PATIENCE: usize = 6;

/// The most steps in all.
const MOST_STEPS: usize = 64;

/// Reading one entry. The new state is on the first [arguments](Context::arguments).
#[derive(Clone)]
pub(super) struct Step {
    /// The tracks of the old state. A part that never changes has the same track in both.
    pub(super) old: Vec<Track>,
    pub(super) entry: Track,
    pub(super) formula: Formula,
}

/// Some states, with the step that leads to them from the level before.
struct Level {
    states: Function,
    step: Option<Step>,
    /// Whether it has the states of the level before it too.
    is_cumulative: bool,
}

pub(super) struct Levels {
    name: (&'static str, &'static str),
    state: Vec<Track>,
    levels: Vec<Level>,
}

impl Levels {
    /// A `state` has some of the first arguments. The sets go by this `name` and meaning.
    pub(super) fn new(
        name: (&'static str, &'static str),
        state: Vec<Track>,
        start: &Formula,
        context: &Context,
    ) -> Self {
        let states = context.function(name, state.len(), &context.in_scope.and(start));
        Self { name, state, levels: vec![Level { states, step: None, is_cumulative: false }] }
    }

    /// The states of the last level.
    pub(super) fn states(&self) -> &Function {
        &self.levels[self.levels.len() - 1].states
    }

    /// Says that the state on `tracks` is one of the last level.
    pub(super) fn has(&self, tracks: &[Track], context: &mut Context) -> Decided<Formula> {
        context.holds(self.states(), &terms(tracks))
    }

    /// The states that `step` leads to from the last level.
    fn image(&self, step: &Step, context: &mut Context) -> Decided<Formula> {
        let kept = [&context.parameters[..], &self.state].concat();
        Ok(self.has(&step.old, context)?.and(&step.formula).only(&kept))
    }

    fn push(&mut self, states: &Formula, step: &Step, is_cumulative: bool, context: &Context) {
        let states = context.function(self.name, self.state.len(), states);
        self.levels.push(Level { states, step: Some(step.clone()), is_cumulative });
    }

    /// Adds the level that one `step` leads to.
    pub(super) fn advance(&mut self, step: &Step, context: &mut Context) -> Decided<()> {
        let image = self.image(step, context)?;
        self.push(&image, step, false, context);
        Ok(())
    }

    /// Adds a level that also has the states which `step` leads to, unless there are no new ones:
    /// then the last level is closed, which is recorded. It may forget what is on the tracks of the
    /// `counters`.
    pub(super) fn grow(
        &mut self,
        step: &Step,
        counters: &[Track],
        context: &mut Context,
    ) -> Decided<bool> {
        let (image, known) = (self.image(step, context)?, self.has(&self.state, context)?);
        if context.excludes(
            &format!("No step leads out of the last set called `{}`.", self.name.0),
            &image.and(&!&known),
        )? {
            return Ok(false);
        }
        if self.levels.len() > MOST_STEPS {
            return Err(Unproved::NeverCloses);
        }
        let forgotten = if self.levels.len() < PATIENCE { &[] } else { counters };
        self.push(&known.or(&image).exists(forgotten.iter().copied()), step, true, context);
        Ok(true)
    }

    /// A state of the first level and some entries that lead from it to the `state` of the last,
    /// for these `parameters`. A state that came of forgetting may have none.
    pub(super) fn trace(
        &self,
        parameters: &[i128],
        mut state: Vec<i128>,
        context: &mut Context,
    ) -> Option<(Vec<i128>, Vec<i128>)> {
        let (member, mut entries) = (fixed(&context.parameters, parameters), Vec::new());
        for pair in self.levels.windows(2).rev() {
            let (here, step) = (member.and(&fixed(&self.state, &state)), pair[1].step.as_ref()?);
            let was_known = context.holds(&pair[0].states, &terms(&self.state)).ok()?;
            if pair[1].is_cumulative && context.is_possible(&here.and(&was_known)).ok()? {
                continue;
            }
            let from = Formula::all([
                here,
                context.holds(&pair[0].states, &terms(&step.old)).ok()?,
                step.formula.clone(),
            ]);
            (_, state) = context.example(&from, &[&step.old[..], &[step.entry]].concat())?;
            entries.insert(0, state.pop()?);
        }
        Some((state, entries))
    }
}
