//! CSV: a header, then one row per position.

use std::io::{self, Write};

use super::rows::{Cell, Rows};
use crate::error::Result;
use crate::io::sheet::spreadsheet_text;

pub(super) fn write(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
    rows.header_and_each(|row| Ok(write_cells(&mut writer, row).map_err(io_error)?))?;
    Ok(writer.flush()?)
}

fn write_cells(writer: &mut csv::Writer<impl Write>, row: &[Cell]) -> csv::Result<()> {
    for cell in row {
        match cell {
            Cell::Text(text) => writer.write_field(spreadsheet_text(text).as_bytes())?,
            _ => writer.write_field(cell.as_str(&mut itoa::Buffer::new()))?,
        }
    }
    writer.write_record(None::<&[u8]>)
}

/// The crate's own conversion would hide a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}
