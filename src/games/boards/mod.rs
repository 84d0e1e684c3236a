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
use super::catalogue::{Arguments, CatalogueEntry, family, family_with_files, named};
use crate::error::Result;
use crate::game::Game;
use crate::settings::Settings;
use design::{Design, Moves};
use graphs::{Graphs, Step};

#[rustfmt::skip]
pub(super) const ENTRIES: &[CatalogueEntry] = &[
    named("cram", "place a domino on two free cells: empty boards by size", || cram(None).expect("no size is a size")),
    family("cram:SIZE", "cram:3x4", "Cram on one board, or with only the rows given, on each number of columns", Arguments::Board, |size| cram(Some(size))),
    family("place:PIECES:SIZE", "place:1x1,2x2:2", "place one of some rectangles or polyominoes, such as L3 or T4; sizes as for cram", Arguments::Board, place),
    family_with_files("node-kayles:GRAPH", "node-kayles:grid:3", "remove a vertex and its neighbours, in path, cycle, complete, wheel, petersen, distance:1,3, grid, king, knight, queen, an edge list or FILE.g6", Arguments::Board, |graph, settings| kayles(Moves::Vertices, graph, settings)),
    family_with_files("arc-kayles:GRAPH", "arc-kayles:wheel:7", "remove both ends of an edge, in the same graphs", Arguments::Board, |graph, settings| kayles(Moves::Edges, graph, settings)),
];

fn cram(size: Option<&str>) -> Result<Game> {
    by_size::game(Design { moves: Moves::Dominoes, graphs: Graphs::Squares(Step::Side) }, size)
}

fn place(argument: &str) -> Result<Game> {
    let (pieces, size) = split_size(argument);
    let moves = Moves::Pieces(pieces::read(pieces)?);
    by_size::game(Design { moves, graphs: Graphs::Squares(Step::Side) }, size)
}

fn kayles(moves: Moves, argument: &str, settings: &Settings) -> Result<Game> {
    let (graphs, size) = Graphs::read(argument, settings)?;
    match (Design { moves, graphs }, size) {
        (design @ Design { graphs: Graphs::Listed(_), .. }, _) => design.game(&[]),
        (design, size) => by_size::game(design, size),
    }
}

/// What comes before the first colon, and what follows it.
fn split_size(text: &str) -> (&str, Option<&str>) {
    text.split_once(':')
        .map_or((text.trim(), None), |(head, size)| (head.trim(), Some(size.trim())))
}
