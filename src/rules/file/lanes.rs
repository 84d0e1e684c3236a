//! Lists the options of many neighbouring positions at once, for moves whose loops are short.
//!
//! A short loop gives too few values to share the cost of reading its expressions, so here the
//! positions share it. Each is a lane, and all lanes go through the loops together.

use super::RuleFile;
use super::options::{Loop, Move, Part};
use super::walk::{as_column, run};
use crate::expr::{Column, Evaluator, Node, Program};

/// A longer loop is quicker as a progression or a batch of its own.
const LONGEST_LOOP: i64 = 12;

/// The most values that the loops of one position may take, with one for each move.
const MOST_STEPS: u32 = 64;

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct LaneWalk {
    evaluator: Evaluator,
    /// One for each variable. A single value stands for all lanes.
    variables: Vec<Vec<i64>>,
    steps: u32,
}

/// Receives an option in each lane that is flagged, with a column for each integer of its parts.
/// The parts have no negative coordinate, but may lie outside the domain.
pub(crate) type VisitLanes<'a> = dyn FnMut(&[Column<'_>], &[bool]) + 'a;

impl LaneWalk {
    /// Visits what `moves` give from `position` and those after it in the last coordinate, `lanes`
    /// in all. `None`, with only some visited, if a loop is long or some lane may have a fault.
    pub(crate) fn list<'a>(
        &mut self,
        rules: &RuleFile,
        moves: impl IntoIterator<Item = &'a Move>,
        (position, lanes): (&[i64], usize),
        visit: &mut VisitLanes,
    ) -> Option<()> {
        let (&last, others) = rules.split(position).1.split_last()?;
        self.variables.clear();
        self.variables.extend(others.iter().map(|&coordinate| vec![coordinate]));
        self.variables.push((0..lanes as i64).map(|lane| last + lane).collect());
        self.steps = 0;
        moves.into_iter().try_for_each(|rule| {
            self.descend((rules, rule), &rule.conditions, &rule.loops, vec![true; lanes], visit)
        })
    }

    fn values(&mut self, program: &Program, lanes: usize) -> Option<Vec<i64>> {
        match program.root {
            Node::Constant(value) => Some(vec![value]),
            Node::Variable(index) => Some(self.variables[index].clone()),
            _ => {
                let variables: Vec<_> = self.variables.iter().map(|it| as_column(it)).collect();
                run(&mut self.evaluator, program, &variables, lanes).map(<[i64]>::to_vec)
            }
        }
    }

    /// Goes through `conditions` and then `loops`, in the lanes that are `active`.
    fn descend(
        &mut self,
        (rules, rule): (&RuleFile, &Move),
        conditions: &[Program],
        loops: &[Loop],
        mut active: Vec<bool>,
        visit: &mut VisitLanes,
    ) -> Option<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return None;
        }
        let lanes = active.len();
        for condition in conditions {
            keep(&mut active, &self.values(condition, lanes)?, |truth| truth != 0);
            if !active.contains(&true) {
                return Some(());
            }
        }
        let Some((outer, inner)) = loops.split_first() else {
            return self.visit_parts(rules, rule, active, visit);
        };
        for (first, last) in &outer.ranges {
            let first = self.values(first, lanes)?;
            let spans = match last {
                None => vec![0],
                Some(last) => {
                    let last = self.values(last, lanes)?;
                    let count = first.len().max(last.len());
                    let (first, last) = (as_column(&first), as_column(&last));
                    (0..count).map(|lane| last.get(lane).saturating_sub(first.get(lane))).collect()
                }
            };
            let longest = spans.iter().copied().max().filter(|&span| span < LONGEST_LOOP)?;
            for offset in 0..=longest {
                let mut active = active.clone();
                keep(&mut active, &spans, |span| span >= offset);
                self.variables.push(first.iter().map(|it| it.wrapping_add(offset)).collect());
                self.descend((rules, rule), &outer.conditions, inner, active, visit)?;
                self.variables.pop();
            }
        }
        Some(())
    }

    fn visit_parts(
        &mut self,
        rules: &RuleFile,
        rule: &Move,
        mut active: Vec<bool>,
        visit: &mut VisitLanes,
    ) -> Option<()> {
        let mut integers = Vec::new();
        for part in &rule.parts {
            let Part::Position(place) = part else { return None };
            integers.extend(rules.has_kinds().then(|| vec![place.kind as i64]));
            for coordinate in &place.coordinates {
                let values = self.values(&coordinate.program, active.len())?;
                if values.iter().fold(0, |signs, value| signs | value) < 0 {
                    keep(&mut active, &values, |value| value >= 0);
                }
                integers.push(values);
            }
        }
        visit(&Vec::from_iter(integers.iter().map(|it| as_column(it))), &active);
        Some(())
    }
}

/// Leaves active the lanes whose value passes `test`.
#[inline]
fn keep(active: &mut [bool], values: &[i64], test: impl Fn(i64) -> bool) {
    match *values {
        [same] if test(same) => {}
        [_] => active.fill(false),
        _ => active.iter_mut().zip(values).for_each(|(active, &value)| *active &= test(value)),
    }
}
