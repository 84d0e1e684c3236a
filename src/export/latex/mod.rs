//! A LaTeX table to `\input`, laid out like the text format and no wider than an `article`'s text.
//!
//! A table that would be too wide first gets less space between its columns. If that is not
//! enough, it is cut into bands of columns, which stand one below the other.

mod text;

use std::io::Write;
use std::ops::Range;

use super::caption::Period;
use super::grids::Grids;
use super::rows::{Cell, Rows};
use super::wrap::Wrap;
use crate::error::Result;
use crate::settings::Settings;
use crate::table::Table;

/// A `tabular` cannot break across pages, so more lines than this make a `longtable`.
const ROWS_ON_A_PAGE: u64 = 40;

/// A grid with more columns than this is listed a position to a row.
const WIDEST_GRID: u64 = 40;

/// All widths are in tenths of a point. This is the text of an `article` of 10 pt, less the indent
/// of a paragraph and one vertical rule.
const PAGE_WIDTH: u64 = 3296;

/// The space around a column: LaTeX's own, and the least that we use.
const PADDINGS: [u64; 2] = [120, 50];

/// Longer text is broken into lines, so that two such cells and a value fit side by side.
const WIDEST_CELL: u64 = 1400;

pub(super) fn write(
    table: &Table,
    period: Option<Period>,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    if table.columns().len() == 2
        && let Some(grid) = Grids::new(table, WIDEST_GRID, settings)?
    {
        let corner = [table.columns().join("/")];
        let cell = |value: &Option<u64>| {
            value.map_or(Cell::Text("".into()), |value| Cell::of_value(table, value))
        };
        let rows = Rows::new(&corner, grid.across.clone().map(Cell::Coordinate), |visit| {
            grid.for_each_row(settings, |label, values| {
                let row = label.iter().map(Cell::owned).chain(values.iter().map(cell));
                visit(&Vec::from_iter(row))
            })
        });
        write_rows(&rows, out)
    } else if let Some(wrap) = Wrap::new(table, period) {
        write_rows(&wrap.rows(settings), out)
    } else {
        write_rows(&Rows::of(table, settings), out)
    }
}

/// The columns of one `tabular`, after the one that begins each row.
struct Band {
    columns: Range<usize>,
    /// Whether a row begins with its number, because its first cell does not tell it from others.
    is_numbered: bool,
    is_long: bool,
}

pub(super) fn write_rows(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    let (mut widths, mut lines) = (vec![0; rows.header.len()], 0);
    rows.header_and_each(|row| {
        let mut tallest = 1;
        for (widest, cell) in widths.iter_mut().zip(row) {
            let width = width(cell);
            *widest = width.min(WIDEST_CELL).max(*widest);
            tallest = tallest.max(width.div_ceil(WIDEST_CELL));
        }
        lines += tallest;
        Ok(())
    })?;
    let is_long = lines > ROWS_ON_A_PAGE + 1;
    if is_long {
        writeln!(out, r"% Needs \usepackage{{longtable}}.")?;
    }
    let span = |widths: &[u64], padding| widths.iter().map(|it| it + padding).sum::<u64>();
    let whole = Band { columns: 1..widths.len(), is_numbered: false, is_long };
    let [usual, tight] = PADDINGS;
    if span(&widths, usual) <= PAGE_WIDTH {
        return write_band(rows, &whole, out);
    }
    writeln!(out, r"\begingroup\setlength{{\tabcolsep}}{{{}pt}}", tight as f64 / 20.0)?;
    if span(&widths, tight) <= PAGE_WIDTH {
        write_band(rows, &whole, out)?;
    } else {
        let is_numbered = rows.labels > 1;
        let margin = if is_numbered { width(&Cell::Number(lines)).max(200) } else { widths[0] };
        let mut start = usize::from(!is_numbered);
        let fits = |columns: &[u64]| span(columns, tight) + margin + tight <= PAGE_WIDTH;
        // Bands of equal length look better than full ones and a remnant.
        let rest = &widths[start..];
        let mut lengths = (1..=rest.len()).map(|bands| rest.len().div_ceil(bands));
        let length = lengths.find(|&length| rest.chunks(length).all(fits)).unwrap_or(1);
        while start < widths.len() {
            let columns = start..widths.len().min(start + length);
            start = columns.end;
            write_band(rows, &Band { columns, is_numbered, is_long }, out)?;
            if start < widths.len() {
                writeln!(out, r"\par\medskip")?;
            }
        }
    }
    Ok(writeln!(out, r"\endgroup")?)
}

fn write_band(rows: &Rows, band: &Band, out: &mut dyn Write) -> Result<()> {
    let Range { start, end } = band.columns;
    let labels = rows.labels.clamp(start, end) - start;
    let align = if rows.has_words { "l" } else { "r" };
    let columns = match (labels, end - start - labels) {
        (0, values @ 2..) => format!("r|*{{{values}}}{{{align}}}"),
        (_, 0) => "r".repeat(1 + labels),
        (_, values) => format!("{}|{}", "r".repeat(1 + labels), align.repeat(values)),
    };
    let (environment, end_of_head) =
        if band.is_long { ("longtable", r"\hline\endhead") } else { ("tabular", r"\hline") };
    let write = |out: &mut dyn Write, number: Cell, row: &[Cell]| {
        let first = if band.is_numbered { &number } else { &row[0] };
        write_row(out, first, &row[start.min(row.len())..end.min(row.len())])
    };
    writeln!(out, r"\begin{{{environment}}}{{{columns}}}")?;
    write(out, Cell::Text("line".into()), &rows.header)?;
    writeln!(out, "{end_of_head}")?;
    let mut number = 0;
    rows.for_each(|row| {
        number += 1;
        if row.len() > start { write(out, Cell::Number(number), row) } else { Ok(()) }
    })?;
    Ok(writeln!(out, r"\end{{{environment}}}")?)
}

fn width(cell: &Cell) -> u64 {
    let minus = if matches!(cell, Cell::Coordinate(..0)) { 30 } else { 0 };
    cell.as_str(&mut itoa::Buffer::new()).chars().map(text::width).sum::<u64>() + minus
}

fn write_row(out: &mut dyn Write, first: &Cell, others: &[Cell]) -> Result<()> {
    for (index, cell) in [first].into_iter().chain(others).enumerate() {
        out.write_all(if index == 0 { b"" } else { b" & " })?;
        match cell {
            Cell::Text(long) if width(cell) > WIDEST_CELL => {
                write!(out, r"\parbox[t]{{{}pt}}{{\raggedright", WIDEST_CELL / 10)?;
                let mut signs = long.chars().map(text::spelling);
                signs.try_for_each(|sign| write!(out, r"\hskip0pt{{}}{sign}"))?;
                write!(out, r"\strut}}")?;
            }
            _ => write_cell(out, cell)?,
        }
    }
    Ok(writeln!(out, r" \\")?)
}

pub(super) fn write_cell(out: &mut dyn Write, cell: &Cell) -> std::io::Result<()> {
    match cell {
        Cell::Text(words) => words.chars().try_for_each(|sign| match sign {
            '0'..='9' | 'A'..='Z' | 'a'..='z' => write!(out, "{sign}"),
            _ => out.write_all(text::spelling(sign).as_bytes()),
        }),
        Cell::Coordinate(negative) if *negative < 0 => write!(out, "${negative}$"),
        Cell::Formula(formula) => write!(out, "${formula}$"),
        _ => write!(out, "{cell}"),
    }
}
