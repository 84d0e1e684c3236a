//! The b-file of the OEIS: an index and a term on each line.

use std::io::Write;

use super::rows::{for_each_row, sequence_axis};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::table::Table;

pub(super) fn write(table: &Table, out: &mut dyn Write, settings: &Settings) -> Result<()> {
    if sequence_axis(table).is_none() {
        return Err(Error::input(
            "a b-file holds one sequence with a consecutive index, and this table is not one; \
             use --format csv",
        ));
    }
    if table.holds_outcomes() {
        return Err(Error::input(
            "a b-file holds numbers, and outcomes are letters; use --format csv",
        ));
    }
    let (mut line, mut digits) = (String::new(), itoa::Buffer::new());
    for_each_row(table, settings, |row| {
        line.clear();
        for (cell, ending) in row.iter().zip([' ', '\n']) {
            line += cell.as_str(&mut digits);
            line.push(ending);
        }
        Ok(out.write_all(line.as_bytes())?)
    })
}
