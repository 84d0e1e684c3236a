//! What the rows of a file without a header are.
//!
//! Counts, matrices and lists of neighbours are also rows of numbers. A file is read as an edge list
//! only if it is none of those. Where it could be two things, the error says how to choose each.

mod counts;
pub(super) mod edge;
mod matrix;
mod neighbours;
mod sample;

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::io::sheet::Row;
use counts::Counts;
pub(super) use counts::line_warning;
use edge::{ONE_EDGE_A_LINE, check_edge, is_integer, number, width};
pub(super) use matrix::refuse_matrix;
pub(super) use neighbours::refuse_lists_in_cells;
pub(super) use sample::Sample;
use sample::names;

/// Whether a third cell is a weight. Fails unless the rows can only be edges.
pub(super) fn has_weights(sample: &Sample, is_directed: bool) -> Result<bool> {
    neighbours::refuse(sample)?;
    let counts = Counts::of(sample);
    let start = counts.as_ref().map_or(0, |counts| counts.rows);
    let third = ThirdCells::of(&sample.rows[start..], is_directed);
    // Advice on the counts would be wrong if the rows below them are no edges.
    for (row, line) in sample.rows.iter().zip(&sample.lines).skip(start) {
        check_edge(row, third != ThirdCells::NoWeights)
            .map_err(|error| error.within(format_args!("line {line}")))?;
    }
    if let Some(counts) = counts {
        return Err(counts.refusal());
    }
    if third == ThirdCells::Unknown {
        let player = format!("; if it is the player, {}", sample.header_advice("player"));
        return Err(Error::input(format_args!(
            "line {}: this row has 3 cells, and the third could be a weight or a neighbour; if \
             it is a weight, {}{}; otherwise {ONE_EDGE_A_LINE}",
            sample.lines[sample.rows.iter().position(|row| width(row) == 3).unwrap_or(0)],
            sample.header_advice("weight"),
            if is_directed { &player } else { "" }
        )));
    }
    Ok(third == ThirdCells::Weights)
}

#[derive(PartialEq, Eq)]
enum ThirdCells {
    Weights,
    /// There are none, or only some rows have one, as in a list of neighbours.
    NoWeights,
    Unknown,
}

impl ThirdCells {
    fn of(rows: &[Row], is_directed: bool) -> Self {
        let triples: Vec<_> = rows.iter().filter(|row| width(row) == 3).collect();
        let any = |test: &dyn Fn(&Row) -> bool| triples.iter().any(|row| test(row));
        let is_fraction = |cell: &str| number(cell).is_some() && !is_integer(cell);
        if any(&|row| is_fraction(row.cell(2))) && !any(&|row| is_fraction(row.cell(0))) {
            return Self::Weights;
        }
        let column =
            |place: usize| HashSet::<_>::from_iter(triples.iter().map(|it| it.cell(place)));
        // In a list of neighbours each vertex begins one row, which is short if it has few.
        let (repeats, thirds) = (column(0).len() < triples.len(), column(2));
        let is_leaf = |row: &Row| width(row) == 1 && thirds.contains(row.cell(0)) && !repeats;
        if triples.is_empty() || rows.iter().any(|row| width(row) == 2 || is_leaf(row)) {
            return Self::NoWeights;
        }
        let is_no_neighbour =
            |row: &Row| row.cell(2) == row.cell(1) || number(row.cell(1)).is_none();
        // In `e 1 2` and `1 to 2` the edge is not the first two cells.
        let is_mixed = |row: &Row| is_integer(row.cell(0)) != is_integer(row.cell(1));
        // In a game graph the number may also be the player, or a second part of an option.
        let names = names(rows);
        let may_be_of_game =
            is_directed && thirds.iter().all(|it| ["1", "2"].contains(it) || names.contains(it));
        match (repeats || any(&is_no_neighbour)) && !any(&is_mixed) && !may_be_of_game {
            true => Self::Weights,
            false => Self::Unknown,
        }
    }
}
