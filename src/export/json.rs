//! JSON: an array with one object per position, each on its own line.

use std::io::Write;

use serde_json::Value;

use super::rows::{Cell, Rows};
use crate::error::Result;

pub(super) fn write(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    let keys: Vec<_> = rows.header.iter().map(|name| quote(&name.to_string()) + ":").collect();
    let (mut line, mut opening) = (String::new(), "\n{");
    out.write_all(b"[")?;
    rows.for_each(|row| {
        line.clear();
        for (column, (key, cell)) in keys.iter().zip(row).enumerate() {
            line += if column == 0 { opening } else { "," };
            line += key;
            match cell {
                Cell::Text(text) => line += &quote(text),
                _ => line += cell.as_str(&mut itoa::Buffer::new()),
            }
        }
        line.push('}');
        opening = ",\n{";
        Ok(out.write_all(line.as_bytes())?)
    })?;
    Ok(out.write_all(b"\n]\n")?)
}

fn quote(text: &str) -> String {
    Value::from(text).to_string()
}
