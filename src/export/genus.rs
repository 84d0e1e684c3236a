//! A table of genera as text, CSV, JSON or LaTeX: a row for each position.

use std::io::Write;

use super::caption::one_line;
use super::rows::{Cell, Rows, for_each_row};
use super::table::Format;
use super::{csv, json, latex, text};
use crate::drivers::GenusTable;
use crate::error::{Error, Result};
use crate::settings::Settings;

impl GenusTable {
    /// Writes the coordinates, `genus` and `class` of each position to `out`, which should be
    /// buffered. The format must be text, CSV, JSON or LaTeX.
    pub fn write(&self, format: Format, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        let title = format!("Genera of {}", one_line(&self.subject));
        let rows = self.rows(format, settings);
        match format {
            Format::Text => {
                writeln!(out, "{title}")?;
                text::write_columns(&rows, out)
            }
            Format::Csv => csv::write(&rows, out),
            Format::Json => json::write(&rows, out),
            Format::Latex => {
                writeln!(out, "% {title}")?;
                latex::write_rows(&rows, out)
            }
            _ => Err(Error::input("a genus is no number; write it as text, CSV, JSON or LaTeX")),
        }
    }

    fn rows<'a>(&'a self, format: Format, settings: &'a Settings) -> Rows<'a> {
        let genus_cell = move |genus: String| match format {
            Format::Latex => Cell::Formula(genus.replace('^', "^{") + "}"),
            _ => Cell::Text(genus.into()),
        };
        let names = ["genus", "class"].map(|name| Cell::Text(name.into()));
        let mut rows = Rows::new(self.columns(), names, move |visit| {
            let mut indices = self.indices.values.iter();
            for_each_row(&self.indices, settings, |row| {
                let genus = &self.genera[indices.next().expect("a value for each row") as usize];
                let values = [genus_cell(genus.to_string()), Cell::Text(genus.class().into())];
                visit(&[&row[..row.len() - 1], &values].concat())
            })
        });
        rows.has_words = true;
        rows
    }
}
