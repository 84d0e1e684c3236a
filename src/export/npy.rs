//! NumPy's `.npy`, version 1.0: the values alone, in the narrowest unsigned type.

use std::io::Write;

use super::rows::{for_each_block, value_range};
use crate::error::Result;
use crate::settings::Settings;
use crate::table::{Table, Unsigned, width_of};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

/// The format starts its data at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) fn write(table: &Table, out: &mut dyn Write, settings: &Settings) -> Result<()> {
    let stored = table.values.width();
    if stored <= 8 {
        write_header(table, "|u1", out)?;
        return for_each_block(table, settings, |_, bytes: &[u8]| Ok(out.write_all(bytes)?));
    }
    // A part of a table may be stored wider than its own values need.
    match width_of(*value_range(table, settings)?.end()) {
        0..=8 => write_values::<u8, 1>(table, "|u1", u8::to_le_bytes, out, settings),
        9..=16 => write_values::<u16, 2>(table, "<u2", u16::to_le_bytes, out, settings),
        17..=32 => write_values::<u32, 4>(table, "<u4", u32::to_le_bytes, out, settings),
        _ => write_values::<u64, 8>(table, "<u8", u64::to_le_bytes, out, settings),
    }
}

fn write_values<T: Unsigned, const SIZE: usize>(
    table: &Table,
    descriptor: &str,
    to_bytes: impl Fn(T) -> [u8; SIZE],
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    write_header(table, descriptor, out)?;
    let mut bytes = Vec::new();
    for_each_block::<u64>(table, settings, |_, values| {
        bytes.clear();
        bytes.extend(values.iter().map(|&value| to_bytes(T::truncate(value))));
        Ok(out.write_all(bytes.as_flattened())?)
    })
}

fn write_header(table: &Table, descriptor: &str, out: &mut dyn Write) -> Result<()> {
    let shape: String = match table.shape.axes() {
        Some(axes) => axes.iter().map(|axis| format!("{},", axis.len)).collect(),
        None => format!("{},", table.positions()),
    };
    let fields =
        format!("{{'descr': '{descriptor}', 'fortran_order': False, 'shape': ({shape}), }}");
    let start = MAGIC.len() + size_of::<u16>();
    let len = (start + fields.len() + 1).next_multiple_of(ALIGNMENT) - start;
    out.write_all(MAGIC)?;
    out.write_all(&(len as u16).to_le_bytes())?;
    Ok(writeln!(out, "{fields:0$}", len - 1)?)
}
