//! CSV: a header, then one row per position.

use std::io::Write;

use super::rows::{Cell, Rows};
use crate::error::Result;
use crate::io::sheet::spreadsheet_text;

/// The bytes that are handed on at a time.
const CHUNK: usize = 1 << 16;

/// Nearly all cells are numbers, which a general writer would scan for quotes at twice the cost.
pub(super) fn write(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    let (mut text, mut digits) = (String::with_capacity(2 * CHUNK), itoa::Buffer::new());
    rows.header_and_each(|row| {
        for cell in row {
            match cell {
                Cell::Text(own) => push_text(&spreadsheet_text(own), &mut text),
                Cell::Formula(own) => push_text(own, &mut text),
                _ => text += cell.as_str(&mut digits),
            }
            text.push(',');
        }
        text.pop();
        text.push('\n');
        if text.len() >= CHUNK {
            out.write_all(text.as_bytes())?;
            text.clear();
        }
        Ok(())
    })?;
    Ok(out.write_all(text.as_bytes())?)
}

fn push_text(cell: &str, text: &mut String) {
    match cell.contains([',', '"', '\r', '\n']) {
        true => text.extend(["\"", &cell.replace('"', "\"\""), "\""]),
        false => *text += cell,
    }
}
