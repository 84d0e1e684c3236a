//! `games`: the catalogue, or one game as a rule file.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, write_json};
use super::{Command, Context, FormatName, Render, Source};
use crate::error::{Error, Result};
use crate::games::{CatalogueEntry, catalogue};
use crate::settings::Settings;

/// Asks for every name and notation.
pub struct Request;

impl Command for Request {
    type Report = &'static [CatalogueEntry];

    fn run(self, _: &mut Context) -> Result<Self::Report> {
        Ok(catalogue())
    }
}

impl Answer for &'static [CatalogueEntry] {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = ["GAME", "EXAMPLE", "RULES"];
        let entries = self.iter().map(|entry| [entry.notation, entry.example, entry.summary]);
        let rows: Vec<_> = std::iter::once(header).chain(entries).collect();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let [first, second] = [0, 1].map(|column| width(column).unwrap_or(0));
        rows.iter().try_for_each(|[notation, example, summary]| {
            writeln!(out, "{notation:first$}  {example:second$}  {summary}")
        })
    }

    fn json(&self) -> impl Serialize {
        self
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        self.iter().map(|entry| json!(entry))
    }
}

/// Asks for a game as a rule file.
pub struct RulesRequest {
    pub source: Source,
    pub ranges: Vec<String>,
}

#[derive(Serialize)]
pub struct RulesReport {
    game: String,
    rules: String,
}

impl Command for RulesRequest {
    type Report = RulesReport;

    fn formats(&self) -> &'static [FormatName] {
        &[FormatName::Rules, FormatName::Json]
    }

    fn run(self, context: &mut Context) -> Result<RulesReport> {
        let game = self.source.family(&self.ranges, context)?.only_game()?.ok_or_else(|| {
            Error::input("--rules takes one game, so give each --for one value and a code no `x`")
        })?;
        Ok(RulesReport { game: game.to_string(), rules: game.to_rules()? })
    }
}

impl Render for RulesReport {
    fn write(&self, format: FormatName, out: &mut dyn Write, _: &Settings) -> Result<()> {
        Ok(match format {
            FormatName::Json => write_json(self, out),
            _ => out.write_all(self.rules.as_bytes()),
        }?)
    }
}
