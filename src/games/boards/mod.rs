//! Games on the cells of a board or the vertices of a graph: Cram, placing pieces, Node-Kayles and
//! Arc-Kayles.

mod design;
mod finished;
mod first_moves;
mod graph6;
mod graphs;
mod notation;
mod one_board;
mod pieces;
mod positions;
mod segments;
mod strategy;
#[cfg(test)]
mod tests;

use super::by_size;
use crate::games::prelude::*;
use design::BoardGame;
pub(super) use design::Moves;
pub(super) use graphs::path_and_index;
use graphs::{Graphs, Step};

pub(super) fn cram(size: Option<&str>) -> Result<Game> {
    by_size::game(BoardGame { moves: Moves::Dominoes, graphs: Graphs::Squares(Step::Side) }, size)
}

pub(super) fn place(argument: &str) -> Result<Game> {
    let (pieces, size) = split_size(argument);
    let moves = Moves::Pieces(pieces::read(pieces)?);
    by_size::game(BoardGame { moves, graphs: Graphs::Squares(Step::Side) }, size)
}

pub(super) fn kayles(moves: Moves, argument: &str, settings: &Settings) -> Result<Game> {
    let (graphs, size) = Graphs::read(argument, settings)?;
    let design = BoardGame { moves, graphs };
    if matches!(design.graphs, Graphs::Listed(_)) {
        design.game(&[])
    } else {
        by_size::game(design, size)
    }
}

/// What comes before the first colon, and what follows it.
fn split_size(text: &str) -> (&str, Option<&str>) {
    let (head, size) = text.split_once(':').unzip();
    (head.unwrap_or(text).trim(), size.map(str::trim))
}
