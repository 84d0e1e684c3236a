//! The structure that a game's positions have beyond their coordinates.

use super::graph::Graph;
use super::grid::Grid;
use super::heap::HeapRules;
use super::markers::Markers;
use super::turning::Turning;

/// Selects a game's own notation, kernel and formulas. Every command also works without any.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'a> {
    General,
    Heaps(&'a HeapRules),
    /// Nim with exactly this many heaps.
    Nim(usize),
    Wythoff,
    Grid(&'a Grid),
    Markers(Markers),
    MarkingGaps,
    /// A board of this many rows.
    MarkingBoard(u64),
    Coins,
    Turning(&'a Turning),
    Powers,
    Graph(&'a Graph),
}
