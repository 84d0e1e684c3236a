//! Text for people: a sequence wrapped at its period, or else aligned columns.

use std::io::Write;

use super::caption::Caption;
use super::rows::{Cell, for_each_row, header, value_range};
use super::wrap::Wrap;
use crate::error::Result;
use crate::settings::Settings;
use crate::table::Table;

pub(super) fn write(
    table: &Table,
    caption: &Caption,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    for line in caption.lines() {
        writeln!(out, "{line}")?;
    }
    match Wrap::new(table, caption) {
        Some(wrap) => write_wrapped(table, &wrap, out, settings),
        None => write_columns(table, out, settings),
    }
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
