//! Recognises an adjacency matrix, whose rows of two or three numbers would pass for edges.

use super::edge::{ONE_EDGE_A_LINE, number};
use super::sample::Sample;
use crate::error::{Error, Result};
use crate::games::graph::foreign::convertible;
use crate::io::sheet::Row;

/// The cells of a row, with `None` for those that are no numbers.
type Entries = Vec<Option<f64>>;

pub(crate) fn refuse_matrix(sample: &Sample) -> Result<()> {
    let rows: Vec<_> = sample.rows.iter().map(entries).collect();
    if !ends_with_matrix(&rows, false) && !ends_with_matrix(&rows, true) {
        return Ok(());
    }
    if sample.rows.iter().all(|row| row.width() == 2) {
        return Err(Error::input(format_args!(
            "this could be an adjacency matrix or two edges; if it is a matrix, \
             {ONE_EDGE_A_LINE}, and otherwise {}",
            sample.header_advice("")
        )));
    }
    Err(convertible("an adjacency matrix", "nx.DiGraph(MATRIX_AS_NUMPY_ARRAY)"))
}

/// A row may also be written as `0110`, or as NumPy prints it, in brackets.
fn entries(row: &Row) -> Entries {
    if row.width() == 1 && row.cell(0).chars().all(|sign| "01".contains(sign)) {
        return row.cell(0).chars().map(|bit| bit.to_digit(2).map(f64::from)).collect();
    }
    let cells = row.cells().take(row.width());
    cells.flat_map(|cell| cell.trim_matches(['[', ']']).split_whitespace()).map(number).collect()
}

/// Whether the last rows are a square of bits, or of weights with zeros on the diagonal, and only
/// titles, a count or labels stand above them.
fn ends_with_matrix(rows: &[Entries], has_row_labels: bool) -> bool {
    let (width, labels) = (rows.last().map_or(0, Vec::len), usize::from(has_row_labels));
    let side = width.saturating_sub(labels);
    let Some(start) = rows.len().checked_sub(side).filter(|_| side >= 2) else { return false };
    let (above, square) = rows.split_at(start);
    let is_full = |row: &Entries| row.len() == width && !row[labels..].contains(&None);
    let numbers_columns =
        |row: &Entries| side > 2 && (0..).zip(row).all(|(place, it)| *it == Some(place.into()));
    let is_data = |row: &Entries| is_full(row) && row[0].is_some() && !numbers_columns(row);
    if !square.iter().all(is_full) || above.iter().any(is_data) {
        return false;
    }
    let square: Vec<Vec<f64>> =
        square.iter().map(|row| row[labels..].iter().flatten().copied().collect()).collect();
    let has_bits = square.iter().flatten().all(|&entry| entry == 0.0 || entry == 1.0);
    match (side, has_row_labels) {
        // This one is the same graph as edges and as a matrix.
        (2, false) => has_bits && square != [[0.0, 1.0], [1.0, 0.0]],
        (2, true) => has_bits && !above.is_empty(),
        _ => has_bits || (0..side).all(|place| square[place][place] == 0.0),
    }
}
