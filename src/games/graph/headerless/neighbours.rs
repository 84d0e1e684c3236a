//! Recognises the lists of neighbours whose rows are too short to give them away.

use super::edge::{ONE_EDGE_A_LINE, SEPARATORS, is_integer};
use super::sample::{Sample, integers, names};
use crate::error::{Error, Result};
use crate::io::sheet::{CLOSING, OPENING, Row};

pub(super) fn refuse(sample: &Sample) -> Result<()> {
    refuse_lists_in_cells(sample)?;
    if is_by_place(&sample.rows) {
        return Err(Error::input(format_args!(
            "this looks like a list of neighbours, with a line for each vertex in turn; \
             {ONE_EDGE_A_LINE}. If it is an edge list, {}",
            sample.header_advice("")
        )));
    }
    Ok(())
}

/// Fails if the second column holds lists of vertices, which a header does not rule out.
pub(crate) fn refuse_lists_in_cells(sample: &Sample) -> Result<()> {
    let Some(row) = row_with_list(&sample.rows) else { return Ok(()) };
    Err(Error::input(format_args!(
        "line {}: `{}` looks like a list of neighbours; {ONE_EDGE_A_LINE}. If it is one name, \
         begin a line with it",
        sample.lines[row],
        sample.rows[row].cell(1)
    )))
}

/// The first row whose second cell lists vertices, as `[1, 2]` does, where no first cell is so.
fn row_with_list(rows: &[Row]) -> Option<usize> {
    let is_compound = |name: &str| name.contains(SEPARATORS) || name.starts_with(OPENING);
    if rows.iter().any(|row| is_compound(row.cell(0))) {
        return None;
    }
    let names = names(rows);
    rows.iter().position(|row| {
        let inside = row.cell(1).trim_start_matches(OPENING).trim_end_matches(CLOSING);
        let mut parts = inside.split(SEPARATORS).filter(|part| !part.is_empty());
        let is_vertex = |part: &str| {
            names.contains(part.trim_matches('\'')) || is_integer(part) && is_integer(row.cell(0))
        };
        is_compound(row.cell(1)) && parts.all(is_vertex)
    })
}

/// Whether each row holds the neighbours of the vertex that its place numbers, as in METIS.
fn is_by_place(rows: &[Row]) -> bool {
    let Some(lists) = rows.iter().map(integers).collect::<Option<Vec<_>>>() else { return false };
    match &lists[..] {
        [counts, later @ ..] if counts[0] == later.len() as u64 && is_symmetric(later) => true,
        // The three rows of a triangle are its edges too.
        _ => lists.iter().any(|list| list.len() == 1) && is_symmetric(&lists),
    }
}

/// Whether every vertex is among the neighbours of its neighbours, numbered from 0 or from 1.
fn is_symmetric(lists: &[Vec<u64>]) -> bool {
    lists.len() > 2
        && [0, 1].into_iter().any(|first| {
            let of = |vertex: u64| lists.get(usize::try_from(vertex.checked_sub(first)?).ok()?);
            (first..).zip(lists).all(|(vertex, list)| {
                list.iter().all(|&it| it != vertex && of(it).is_some_and(|it| it.contains(&vertex)))
            })
        })
}
