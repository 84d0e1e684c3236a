//! Text for people: a sequence wrapped at its period, grids, or else aligned columns.

use std::io::Write;

use super::caption::Caption;
use super::grids::Grids;
use super::rows::{Cell, Rows, value_range};
use super::wrap::Wrap;
use crate::error::Result;
use crate::settings::Settings;
use crate::table::Table;

/// A grid with more columns than this is listed a position to a line.
const WIDEST_GRID: u64 = 256;

pub(super) fn write(
    table: &Table,
    caption: &Caption,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    for line in caption.lines() {
        writeln!(out, "{line}")?;
    }
    if let Some(wrap) = Wrap::new(table, caption) {
        return write_wrapped(table, &wrap, out, settings);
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
    let widest = Cell::of_value(table, *value_range(table, settings)?.end()).width();
    let width = across().map(|cell| cell.width()).fold(widest, usize::max) + 1;
    let heading: String = across().map(|cell| format!("{cell:>width$} ")).collect();
    writeln!(out, "Rows are {}, columns are {}; brackets mark P-positions", names[0], names[1])?;
    let (mut grid, mut line) = (None, String::new());
    grids.for_each_row(settings, |coordinates, values| {
        let (label, fixed) = coordinates.split_last().expect("two coordinates");
        if grid.as_deref() != Some(fixed) {
            grid = Some(fixed.iter().map(Cell::owned).collect::<Vec<_>>());
            let fixed: Vec<_> =
                leading.iter().zip(fixed).map(|(name, it)| format!("{name} = {it}")).collect();
            if !fixed.is_empty() {
                writeln!(out, "\n{}", fixed.join(", "))?;
            }
            writeln!(out, "{corner:>margin$} | {}", heading.trim_end())?;
            writeln!(out, "{}-+-{}", "-".repeat(margin), "-".repeat(heading.len()))?;
        }
        line.clear();
        for &value in values {
            line += &match value.map(|value| (value, Cell::of_value(table, value))) {
                Some((0, cell)) => format!("{:>width$}]", format!("[{cell}")),
                Some((_, cell)) => format!("{cell:>width$} "),
                None => " ".repeat(width + 1),
            };
        }
        Ok(writeln!(out, "{label:>margin$} | {}", line.trim_end())?)
    })
}

fn write_wrapped(
    table: &Table,
    wrap: &Wrap,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    let name = Cell::Text(table.columns()[0].as_str().into());
    let margin = wrap.row_starts().map(|start| Cell::Coordinate(start).width());
    let margin = margin.into_iter().fold(name.width(), usize::max);
    // Offsets lose their sign where it alone would widen every column.
    let offsets: Vec<_> = match wrap.width {
        ..=20 => wrap.offsets().collect(),
        _ => (0..wrap.width).map(Cell::Number).collect(),
    };
    let widest = Cell::of_value(table, *value_range(table, settings)?.end()).width();
    let width = offsets.iter().map(Cell::width).fold(widest, usize::max);

    let write_row = |out: &mut dyn Write, label: &Cell, cells: &[Cell]| -> Result<()> {
        write!(out, "{label:>margin$} |")?;
        cells.iter().try_for_each(|cell| write!(out, " {cell:>width$}"))?;
        Ok(writeln!(out)?)
    };
    write_row(out, &name, &offsets)?;
    writeln!(out, "{}-+{}", "-".repeat(margin), "-".repeat(offsets.len() * (width + 1)))?;
    wrap.for_each_row(settings, |start, cells| write_row(out, &Cell::Coordinate(start), cells))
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
