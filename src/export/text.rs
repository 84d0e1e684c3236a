//! Text for people: a sequence wrapped at its period, grids, or else aligned columns.

use std::io::Write;

use super::caption::Caption;
use super::lattice::{Lattice, owned};
use super::rows::{Cell, for_each_row, header, value_range};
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
    match Lattice::new(table, WIDEST_GRID, settings)? {
        Some(lattice) => write_grids(table, &lattice, out, settings),
        None => write_columns(table, out, settings),
    }
}

/// One grid for each choice of the leading coordinates, with the P-positions in brackets.
fn write_grids(
    table: &Table,
    lattice: &Lattice,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    let (leading, names) = table.columns().split_at(table.columns().len() - 2);
    let corner = format!("{}/{}", names[0], names[1]);
    let margin = lattice.margin.max(corner.chars().count());
    let across = || lattice.across.clone().map(Cell::Coordinate);
    let widest = Cell::of_value(table, *value_range(table, settings)?.end()).width();
    let width = across().map(|cell| cell.width()).fold(widest, usize::max) + 1;
    let heading: String = across().map(|cell| format!("{cell:>width$} ")).collect();
    writeln!(out, "Rows are {}, columns are {}; brackets mark P-positions", names[0], names[1])?;
    let (mut grid, mut line) = (None, String::new());
    lattice.for_each_row(settings, |coordinates, values| {
        let (label, fixed) = coordinates.split_last().expect("two coordinates");
        if grid.as_deref() != Some(fixed) {
            grid = Some(owned(fixed));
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
    let offsets: Vec<_> =
        (0..wrap.width).map(|offset| Cell::Text(format!("+{offset}").into())).collect();
    let widest = Cell::of_value(table, *value_range(table, settings)?.end()).width();
    // Offsets lose their sign where it alone would widen every column.
    let offsets =
        if wrap.width > 20 { (0..wrap.width).map(Cell::Number).collect() } else { offsets };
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

fn write_columns(table: &Table, out: &mut dyn Write, settings: &Settings) -> Result<()> {
    let header = header(table);
    let mut widths: Vec<_> = header.iter().map(Cell::width).collect();
    for_each_row(table, settings, |row| {
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
        Ok(())
    })?;
    let mut write_row = |row: &[Cell]| {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            write!(out, "{}{cell:>width$}", if column == 0 { "" } else { "  " })?;
        }
        Ok(writeln!(out)?)
    };
    write_row(&header)?;
    for_each_row(table, settings, write_row)
}
