//! The moves of a rule file, with their expressions compiled.

use crate::expr::{Program, Span};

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

impl Move {
    pub(super) fn places(&self) -> impl Iterator<Item = &Place> {
        self.parts.iter().filter_map(|part| match part {
            Part::Position(place) => Some(place),
            Part::Sum(_) => None,
        })
    }
}
