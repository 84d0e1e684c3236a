//! Reads a move as cases in each of which everything is linear.
//!
//! A loop over constants is unrolled, and any other loop adds a variable with two inequalities.
//! Conditions add inequalities, and split a case where they offer a choice. The recognisers of heap
//! games and of slides both start from these cases, and so never try a position.

mod lattice;
mod polyhedron;
mod setting;

use super::misfit::Misfit;
use super::options::{Loop, MOST_STEPS, Move, Part};
use crate::expr::{Node, Program};
pub(crate) use lattice::Lattice;
pub(crate) use polyhedron::{Linear, Polyhedron};
pub(super) use polyhedron::{MOST_CASES, VARIABLES, bounded};
pub(super) use setting::Setting;
use setting::{LARGEST_MODULUS, gather};

/// A part of a move. Its variables are the coordinates, and then those that stand for loops.
pub(super) struct Case {
    pub(super) region: Polyhedron,
    /// The coordinates of the positions that the move leaves, end to end.
    pub(super) target: Vec<Linear>,
    pub(super) variables: usize,
}

pub(super) type Fit = Result<(), Misfit>;

/// What the cases are for, which decides how a move is best cut into them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Each removal may have its own digit, so every loop with constant bounds is unrolled.
    HeapGame,
    /// The algebra on slides is quadratic in the cases, so only short loops are unrolled. A
    /// remainder splits a case by residue, since each residue is a slide with a longer step.
    Slides,
}

pub(super) struct MoveReader {
    goal: Goal,
    /// How many more ranges, unrolled values and cases may be read.
    budget: u64,
}

impl MoveReader {
    pub(super) fn new(goal: Goal, budget: u64) -> Self {
        Self { goal, budget }
    }

    /// Visits the cases of `rule` within the setting `start`, in which each variable is a
    /// coordinate. Together they are exactly the move, if all could be read.
    pub(super) fn read(
        &mut self,
        rule: &Move,
        start: &Setting,
        visit: &mut dyn FnMut(Case) -> Fit,
    ) -> Fit {
        self.descend(rule, &rule.conditions, &rule.loops, start.clone(), visit)
    }

    /// A step in a long line takes longer, and so costs more.
    fn spend(&mut self, rule: &Move, steps: u64) -> Fit {
        let cost = 1 + (rule.span.end - rule.span.start) as u64 / 256;
        let left = self.budget.checked_sub(steps.saturating_mul(cost));
        self.budget = left.ok_or(Misfit::TooManyCases)?;
        Ok(())
    }

    /// Goes through `conditions`, and then through `loops`.
    fn descend(
        &mut self,
        rule: &Move,
        conditions: &[Program],
        loops: &[Loop],
        outer: Setting,
        visit: &mut dyn FnMut(Case) -> Fit,
    ) -> Fit {
        let mut passed = vec![outer];
        for Program { root, .. } in conditions {
            if self.goal == Goal::Slides {
                passed = gather(passed, |here| here.by_residue(root)).ok_or(Misfit::NotLinear)?;
            }
            passed = gather(passed, |here| here.truth(root, true)).ok_or(Misfit::NotLinear)?;
        }
        self.spend(rule, passed.len().saturating_sub(1) as u64)?;
        for here in passed {
            let Some((clause, inner)) = loops.split_first() else {
                options(rule, here)?.into_iter().try_for_each(&mut *visit)?;
                continue;
            };
            for (first, last) in &clause.ranges {
                let last = last.as_ref().map(|last| &last.root);
                for inside in self.enter(rule, &here, &first.root, last)? {
                    self.descend(rule, &clause.conditions, inner, inside, visit)?;
                }
            }
        }
        Ok(())
    }

    /// The settings inside a loop over one range, or over one value if there is no `last`.
    fn enter(
        &mut self,
        rule: &Move,
        outer: &Setting,
        first: &Node,
        last: Option<&Node>,
    ) -> Result<Vec<Setting>, Misfit> {
        self.spend(rule, 1)?;
        let Some(last) = last else {
            let values = outer.linear(first).ok_or(Misfit::NotLinear)?;
            return Ok(values.into_iter().map(|(here, value)| here.binding(value)).collect());
        };
        let constant_ends = match (self.goal, first, last) {
            (Goal::HeapGame, ..) => outer.constant(first).zip(outer.ceiling(last)),
            (Goal::Slides, &Node::Constant(low), &Node::Constant(high)) => {
                (high.saturating_sub(low) < LARGEST_MODULUS).then_some((low, high))
            }
            (Goal::Slides, ..) => None,
        };
        if let Some((low, high)) = constant_ends {
            let span = high.saturating_sub(low).max(0) as u64;
            // A range that is too long to list must be refused whatever the rest of the file is.
            if span >= MOST_STEPS {
                return Err(Misfit::TooManyCases);
            }
            if self.spend(rule, span).is_ok() {
                return outer.unrolled(low..=high, last).ok_or(Misfit::NotLinear);
            }
        }
        if outer.variables == VARIABLES {
            return Err(Misfit::TooManyCases);
        }
        outer.between(first, last).ok_or(Misfit::NotLinear)
    }
}

/// The cases of the option of `rule`, inside all its loops.
fn options(rule: &Move, inside: Setting) -> Result<Vec<Case>, Misfit> {
    let mut options = vec![(inside, Vec::new())];
    for part in &rule.parts {
        let Part::Position(place) = part else { return Err(Misfit::LongSum) };
        for coordinate in &place.coordinates {
            let longer = |(here, target): (Setting, Vec<Linear>)| {
                let values = here.linear(&coordinate.root)?.into_iter();
                Some(values.map(|(here, value)| (here, [&target[..], &[value]].concat())).collect())
            };
            options = gather(options, longer).ok_or(Misfit::NotLinear)?;
        }
    }
    let case = |(here, target): (Setting, _)| Case {
        region: here.region,
        target,
        variables: here.variables,
    };
    Ok(options.into_iter().map(case).collect())
}
