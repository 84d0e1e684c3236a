//! Numbers with no header that we know: b-files, pairs of columns, and lists.

use std::sync::Arc;

use super::cell;
use super::rows::{Layout, Rows};
use crate::error::{Error, Result};
use crate::table::{Cuboid, Packed, Table};

/// Commas come last, since they may be decimal points where another sign separates.
const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

struct Line<'a> {
    number: usize,
    /// Without the empty ones at the end.
    cells: Vec<&'a str>,
}

impl Line<'_> {
    fn locate(&self, error: Error) -> Error {
        error.within(format_args!("line {}", self.number))
    }
}

fn cells(line: &str) -> Vec<&str> {
    let line = line.split('#').next().unwrap_or(line).trim_end().trim_end_matches(['…', '.']);
    let line = line.trim().trim_start_matches(['[', '{', '(']).trim_end_matches([']', '}', ')']);
    let mut cells: Vec<&str> =
        match SEPARATORS.into_iter().find(|&separator| line.contains(separator)) {
            Some(separator) => line.split(separator).collect(),
            None => line.split_whitespace().collect(),
        };
    cells.iter_mut().for_each(|cell| *cell = cell.trim().trim_matches(['"', '“', '”']).trim());
    while cells.last().is_some_and(|cell| ["", "...", "…"].contains(cell)) {
        cells.pop();
    }
    cells
}

/// The lines from the first one of numbers on. Those before it are titles.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text.lines().zip(1..).map(|(line, number)| Line { number, cells: cells(line) });
    let lines = lines.filter(|line| !line.cells.is_empty());
    // A first row with a slip in it must give an error, and not pass for a title.
    let width = lines
        .clone()
        .find(|line| line.cells.iter().all(|cell| cell::looks_numeric(cell)))
        .map(|line| line.cells.len());
    lines.skip_while(move |line| {
        let numbers = line.cells.iter().filter(|cell| cell::looks_numeric(cell)).count();
        let is_like_the_rows =
            Some(line.cells.len()) == width && cell::looks_numeric(line.cells[0]);
        2 * numbers <= line.cells.len() && !is_like_the_rows
    })
}

pub(super) fn parse(text: &str) -> Result<Table> {
    let opening: Vec<Line> = lines(text).take(3).collect();
    let has_width = |width: usize| opening.iter().filter(|line| line.cells.len() == width).count();
    match opening.first().map(|line| line.cells.len()) {
        None => Err(Error::input("the file has no numbers; it should hold a list of values, or an index and a value on each line")),
        Some(width) if has_width(2) > 1 || width == 2 && (opening.len() > 1 || !text.contains(',')) => pairs(text),
        Some(1) if has_width(1) == opening.len() => list(text, 1),
        Some(_) if opening.len() > 1 && looks_indexed(text) => Err(opening[0].locate(Error::input(
            "these may be rows of a table or one list; add a header such as `a,b,nimber`, or put the list on one line",
        ))),
        Some(_) => list(text, usize::MAX),
    }
}

/// Whether the lines are equally long and their first numbers count up, as a coordinate's do.
fn looks_indexed(text: &str) -> bool {
    lines(text).zip(lines(text).skip(1)).all(|(line, next)| {
        let step = cell::integer(next.cells[0])
            .zip(cell::integer(line.cells[0]))
            .and_then(|(next, first)| next.checked_sub(first));
        line.cells.len() == next.cells.len() && matches!(step, Some(0 | 1))
    })
}

fn pairs(text: &str) -> Result<Table> {
    Rows::read(Layout::pairs(), |visit| {
        lines(text).try_for_each(|line| {
            match line.cells.get(2) {
                None => visit(&|place| line.cells.get(place).copied().unwrap_or_default()),
                Some(extra) => Err(Error::input(format_args!("`{extra}` follows an index and a value; remove it, or add a header such as `n,nimber,note`"))),
            }
            .map_err(|error| line.locate(error))
        })
    })
}

/// Values alone, at most `per_line` on a line.
fn list(text: &str, per_line: usize) -> Result<Table> {
    let mut values = Packed::default();
    for line in lines(text) {
        if line.cells.len() > per_line {
            return Err(line.locate(Error::input(
                "this line has several numbers, and those before it have one; keep to one layout",
            )));
        }
        for cell in &line.cells {
            values.push(cell::value(cell).map_err(|error| line.locate(error))?);
        }
    }
    Ok(Table::new(Arc::new(Cuboid::line(0, values.len())), values))
}
