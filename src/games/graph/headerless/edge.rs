//! Whether one row of a file without a header is an edge.

use crate::error::{Error, Result};
use crate::io::sheet::{CLOSING, OPENING, Row};

/// A cell that holds one of these may be a row with the wrong separator.
pub(crate) const SEPARATORS: [char; 5] = [',', ';', '\t', '|', ' '];

pub(super) const ONE_EDGE_A_LINE: &str = "write each edge on its own line, as in `a,b` or `a b`";

/// The number of cells, without the dictionary of attributes that NetworkX writes after an edge.
pub(crate) fn width(row: &Row) -> usize {
    if row.width() == 3 && is_dictionary(row.cell(2)) { 2 } else { row.width() }
}

fn is_dictionary(cell: &str) -> bool {
    cell == "{}" || cell.starts_with("{'") && cell.contains("':") && cell.ends_with('}')
}

pub(super) fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite())
}

pub(super) fn is_integer(cell: &str) -> bool {
    cell.parse::<i64>().is_ok()
}

/// Whether the row has three cells, of which the last is a number.
pub(crate) fn may_have_weight(row: &Row) -> bool {
    row.width() == 3 && number(row.cell(2)).is_some()
}

/// How much `row` looks like an edge under the separator that it was cut at.
pub(crate) fn likeness(row: &Row) -> usize {
    let is_whole = |name: &str| name.starts_with(OPENING) || !name.contains(SEPARATORS);
    match (width(row), row.cells().take(2).all(is_whole)) {
        (2, true) => 3,
        (3, true) if may_have_weight(row) => 3,
        (2, false) => 2,
        (3, false) if may_have_weight(row) => 1 + usize::from(!is_integer(row.cell(2))),
        (3.., true) => 1,
        _ => 0,
    }
}

/// Refuses a row that writes its edges in some other way than as two names.
pub(crate) fn check_edge(row: &Row, has_weights: bool) -> Result<()> {
    if row.is_plain() && row.len() == 2 {
        return Ok(());
    }
    let is_arrow = |word: &&str| word.chars().all(|sign| "<->=→–:".contains(sign));
    let is_open = |name: &str| name.starts_with(OPENING) && !name.contains(CLOSING);
    let words: Vec<_> = row.cells().flat_map(str::split_whitespace).collect();
    let arrow = words.get(1).filter(|word| words.len() >= 3 && width(row) != 2 && is_arrow(word));
    let fault = match (width(row), arrow) {
        (_, Some(arrow)) => format!("`{arrow}` stands between the names"),
        (2.., _) if row.cell(0).ends_with(':') => "this looks like a list of neighbours".to_owned(),
        (2, _) if is_open(row.cell(0)) => "the edge stands in brackets".to_owned(),
        (1, _) if is_joined_pair(row.cell(0)) => format!("`{}` is one cell", row.cell(0)),
        (3, _) if has_weights && may_have_weight(row) => return Ok(()),
        (cells @ 3.., _) => return Err(too_many_cells(cells)),
        _ if ["'player':", "'result':"].iter().any(|key| row.cell(2).contains(key)) => {
            return Err(Error::input(
                "attributes are not read; put players and results in columns under the header \
                 `from,to,player,result`",
            ));
        }
        _ => return Ok(()),
    };
    Err(Error::input(format_args!("{fault}; {ONE_EDGE_A_LINE}")))
}

/// Whether a cell is an edge such as `a->b` or `a--b`, which would pass for a lone vertex.
fn is_joined_pair(cell: &str) -> bool {
    let mut pairs = ["->", "--", "→"].into_iter().filter_map(|sign| cell.split_once(sign));
    pairs.any(|(from, to)| [from, to].iter().all(|name| name.contains(char::is_alphanumeric)))
}

pub(crate) fn too_many_cells(cells: usize) -> Error {
    Error::input(format_args!(
        "this row has {cells} cells, as in a list of neighbours or a matrix, and an edge has two; \
         {ONE_EDGE_A_LINE}"
    ))
}
