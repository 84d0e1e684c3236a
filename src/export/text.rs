//! Text for people: a sequence wrapped at its period, grids, or else aligned columns.

use std::io::Write;

use itertools::Itertools;

use super::caption::Period;
use super::grids::Grids;
use super::rows::{Cell, Rows, value_range};
use super::wrap::Wrap;
use crate::error::Result;
use crate::nimber::Outcome;
use crate::settings::Settings;
use crate::table::Table;

/// A grid with more columns than this is listed a position to a line.
const WIDEST_GRID: u64 = 256;

pub(super) fn write(
    table: &Table,
    period: Option<Period>,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    if let Some(wrap) = Wrap::new(table, period) {
        return write_wrapped(table, wrap, out, settings);
    }
    match Grids::new(table, WIDEST_GRID, settings)? {
        Some(grids) => write_grids(table, &grids, out, settings),
        None => write_columns(&Rows::of(table, settings), out),
    }
}

/// One grid for each choice of the leading coordinates, with the P-positions in brackets.
fn write_grids(
    table: &Table,
    grids: &Grids,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    let (leading, names) = table.columns().split_at(table.columns().len() - 2);
    let corner = format!("{}/{}", names[0], names[1]);
    let margin = grids.margin.max(corner.chars().count());
    let across = || grids.across.clone().map(Cell::Coordinate);
    let widest = widest_value(table, settings)?;
    let width = across().map(|cell| cell.width()).fold(widest, usize::max) + 1;
    let heading: String = across().map(|cell| format!("{cell:>width$} ")).collect();
    writeln!(out, "Rows are {}, columns are {}; brackets mark P-positions", names[0], names[1])?;
    let (mut grid, mut line) = (None, String::new());
    grids.for_each_row(settings, |coordinates, values| {
        let (label, fixed) = coordinates.split_last().expect("two coordinates");
        if grid.as_deref() != Some(fixed) {
            grid = Some(fixed.iter().map(Cell::owned).collect::<Vec<_>>());
            let fixed =
                leading.iter().zip(fixed).map(|(name, it)| format!("{name} = {it}")).join(", ");
            if !fixed.is_empty() {
                writeln!(out, "\n{fixed}")?;
            }
            writeln!(out, "{corner:>margin$} | {}", heading.trim_end())?;
            writeln!(out, "{}-+-{}", "-".repeat(margin), "-".repeat(heading.len()))?;
        }
        line.clear();
        for &value in values {
            line += &match value.map(|value| (value, Cell::of_value(table, value))) {
                Some((value, cell)) if table.outcome_of(value) == Outcome::P => {
                    format!("{:>width$}]", format!("[{cell}"))
                }
                Some((_, cell)) => format!("{cell:>width$} "),
                None => " ".repeat(width + 1),
            };
        }
        Ok(writeln!(out, "{label:>margin$} | {}", line.trim_end())?)
    })
}

fn write_wrapped(
    table: &Table,
    wrap: Wrap,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    let starts = wrap.row_starts().map(Cell::Coordinate);
    let mut rows = wrap.rows(settings);
    let (name, offsets) = rows.header.split_first_mut().expect("a coordinate");
    // Offsets lose their sign where it alone would widen every column.
    if offsets.len() > 20 {
        offsets.iter_mut().zip(0..).for_each(|(cell, offset)| *cell = Cell::Number(offset));
    }
    let margin = starts.iter().map(Cell::width).fold(name.width(), usize::max);
    let width = offsets.iter().map(Cell::width).fold(widest_value(table, settings)?, usize::max);
    let rule = format!("{}-+{}\n", "-".repeat(margin), "-".repeat(offsets.len() * (width + 1)));
    let mut rule = Some(rule);
    rows.header_and_each(|row| {
        write!(out, "{:>margin$} |", row[0])?;
        row[1..].iter().try_for_each(|cell| write!(out, " {cell:>width$}"))?;
        Ok(write!(out, "\n{}", rule.take().unwrap_or_default())?)
    })
}

fn widest_value(table: &Table, settings: &Settings) -> Result<usize> {
    Ok(Cell::of_value(table, *value_range(table, settings)?.end()).width())
}

pub(super) fn write_columns(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    let mut widths = vec![0; rows.header.len()];
    rows.header_and_each(|row| {
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
        Ok(())
    })?;
    rows.header_and_each(|row| {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let gap = if column == 0 { "" } else { "  " };
            match rows.has_words && column >= rows.labels {
                true if column + 1 == row.len() => write!(out, "{gap}{cell}")?,
                true => write!(out, "{gap}{cell:width$}")?,
                false => write!(out, "{gap}{cell:>width$}")?,
            }
        }
        Ok(writeln!(out)?)
    })
}
