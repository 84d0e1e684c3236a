//! NumPy's `.npy`, version 1.0: the values alone, in the narrowest unsigned type.

use std::io::Write;

use super::rows::{for_each_block, value_range};
use crate::error::{Error, Result};
use crate::prose::all_of;
use crate::settings::Settings;
use crate::store::sequence::npy::{MAGIC, Meaning, REMARK};
use crate::table::{Axis, Bounds, Table, Unsigned, width_of};

const VERSION: [u8; 2] = [1, 0];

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

/// The axes, if the positions fill a box and every coordinate is a number.
fn numbered_axes(table: &Table) -> Option<&[Axis]> {
    let is_number = |(column, axis): (usize, &Axis)| table.label(column, axis.first).is_none();
    table.shape.axes().filter(|axes| axes.iter().enumerate().all(is_number))
}

fn meaning(table: &Table) -> Meaning {
    let firsts = numbered_axes(table).unwrap_or_default().iter().map(|axis| axis.first);
    let axes = table.columns().iter().cloned().zip(firsts).collect();
    Meaning { axes, outcomes: table.holds_outcomes() }
}

/// What the array's indexes mean, unless each counts a coordinate from its start in `bounds`.
pub(super) fn warning(table: &Table, bounds: &Bounds) -> Option<String> {
    let Some(axes) = numbered_axes(table) else {
        return Some(format!(
            "the array holds the values of {} positions without their coordinates, so an index is \
             not a position; --format csv lists both, in the same order",
            table.positions()
        ));
    };
    let is_shifted =
        |(column, axis): (usize, &Axis)| i128::from(axis.first) != i128::from(bounds.start(column));
    let firsts =
        table.columns().iter().zip(axes).map(|(name, it)| format!("{name} = {}", it.first));
    (axes.iter().enumerate().any(is_shifted))
        .then(|| format!("the array begins where the table does: index 0 is at {}", all_of(firsts)))
}

/// NumPy reads the header as Latin-1, and the header's length is stated in bytes.
fn ascii_json(meaning: &Meaning) -> String {
    let json = serde_json::to_string(meaning).expect("plain data");
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}

fn write_header(table: &Table, descriptor: &str, out: &mut dyn Write) -> Result<()> {
    let shape: String = match table.shape.axes() {
        Some(axes) => axes.iter().map(|axis| format!("{},", axis.len)).collect(),
        None => format!("{},", table.positions()),
    };
    let mut fields =
        format!("{{'descr': '{descriptor}', 'fortran_order': False, 'shape': ({shape}), }}");
    let meaning = meaning(table);
    if meaning != Meaning::usual(table.columns().len()) {
        fields += &format!(" {REMARK}{}", ascii_json(&meaning));
    }
    let start = MAGIC.len() + VERSION.len() + size_of::<u16>();
    let len = (start + fields.len() + 1).next_multiple_of(ALIGNMENT) - start;
    let stated = u16::try_from(len)
        .map_err(|_| Error::input("the coordinates are too many for .npy; use --format csv"))?;
    out.write_all(&[MAGIC, &VERSION, &stated.to_le_bytes()].concat())?;
    Ok(writeln!(out, "{fields:0$}", len - 1)?)
}
