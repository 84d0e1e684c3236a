//! The moves of a rule file, with their expressions compiled.

use crate::expr::{Node, Program, Span};

/// The most values that the loops of one position may take. More would never make a table.
pub(crate) const MOST_STEPS: u64 = 100_000_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct KindRules {
    /// Empty in a game without kinds.
    pub(crate) name: String,
    pub(crate) domain: Vec<Program>,
    /// The line of each condition of the domain that the file states.
    pub(super) domain_lines: Vec<Span>,
    pub(crate) moves: Vec<Move>,
}

/// The variables of a move's programs are the coordinates, and then one for each loop around.
#[derive(Clone, Debug, Default)]
pub(crate) struct Move {
    /// The conditions that come before the first loop.
    pub(crate) conditions: Vec<Program>,
    pub(crate) loops: Vec<Loop>,
    pub(crate) parts: Vec<Part>,
    /// Its line, unless it is a sum inside an option.
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// Single values, and ranges with their last.
    pub(crate) ranges: Vec<(Program, Option<Program>)>,
    /// The conditions that come between this loop and the next.
    pub(crate) conditions: Vec<Program>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Position(Place),
    Sum(Move),
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) kind: usize,
    pub(crate) coordinates: Vec<Program>,
}

/// The most equal parts of one option that are ever written out in a move.
pub(crate) const MOST_WRITTEN: u64 = 1 << 16;

impl Move {
    /// Whether it is a sum that leaves the same parts for each value of its only loop, whose
    /// variable has this index. Such parts cancel in pairs under normal play.
    pub(crate) fn repeats(&self, variable: usize) -> bool {
        let [clause] = &self.loops[..] else { return false };
        let reads = |it: &Program| {
            it.root.contains(&|node| matches!(*node, Node::Variable(index) if index == variable))
        };
        self.places().count() == self.parts.len()
            && !self
                .places()
                .flat_map(|place| &place.coordinates)
                .chain(&clause.conditions)
                .any(reads)
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &Place> {
        self.parts.iter().filter_map(|part| match part {
            Part::Position(place) => Some(place),
            Part::Sum(_) => None,
        })
    }
}
