//! Short reports, which are written as text for people or as JSON or CSV for programs.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::{FormatName, Render};
use crate::drivers::{Automaton, LearnReport};
use crate::error::Result;
use crate::io::sheet::spreadsheet_text;
use crate::settings::Settings;

pub trait Answer: Send + Sync + 'static {
    /// The header of the CSV, for an answer that may have no row to take it from.
    const COLUMNS: &[&str] = &[];

    fn text(&self, out: &mut dyn Write) -> io::Result<()>;

    fn json(&self) -> impl Serialize;

    /// The rows of the CSV, as objects with the same keys.
    fn rows(&self) -> impl Iterator<Item = Value>;

    /// As [`Render::certificate`].
    fn certificate(&self) -> Option<Result<String, &'static str>> {
        None
    }
}

impl<A: Answer> Render for A {
    fn write(&self, format: FormatName, out: &mut dyn Write, _: &Settings) -> Result<()> {
        Ok(match format {
            FormatName::Json => write_json(&self.json(), out),
            FormatName::Csv => write_csv(A::COLUMNS, self.rows(), out),
            _ => self.text(out),
        }?)
    }

    fn certificate(&self) -> Option<Result<String, &'static str>> {
        Answer::certificate(self)
    }
}

/// An object with the keys of `first`, and then the others of `second`. The values of `second` win.
pub fn joined(mut first: Value, mut second: Value) -> Value {
    let [keys, more] = [&mut first, &mut second].map(|it| it.as_object_mut().expect("an object"));
    keys.append(more);
    first
}

/// A value as a cell of a table shows it.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => spreadsheet_text(text).into_owned(),
        other => other.to_string(),
    }
}

pub fn write_json(json: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, json)?;
    writeln!(out)
}

pub fn write_csv(
    columns: &[&str],
    rows: impl Iterator<Item = Value>,
    out: &mut dyn Write,
) -> io::Result<()> {
    // Encoded in memory, because the csv crate's errors hide a closed pipe.
    let mut writer = csv::Writer::from_writer(Vec::new());
    if !columns.is_empty() {
        writer.write_record(columns)?;
    }
    for (index, row) in rows.enumerate() {
        let row = row.as_object().expect("a row is an object");
        if index == 0 && columns.is_empty() {
            writer.write_record(row.keys())?;
        }
        writer.write_record(row.values().map(cell))?;
    }
    out.write_all(&writer.into_inner().map_err(|failed| failed.into_error())?)
}

/// What the JSON of `learn` and of `guess` both say of an automaton.
pub fn learned(report: &LearnReport) -> Value {
    json!({
        "status": report.status,
        "target": if report.is_of_outcomes { "P" } else { "g" },
        "base": report.automaton.as_ref().map(|automaton| automaton.base().to_string()),
        "states": report.automaton.as_ref().map(Automaton::states),
    })
}
