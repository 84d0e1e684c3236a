use std::io::{self, Write};

use nimbers::CatalogueEntry;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::answer::{Answer, answer};
use crate::cli::context::Context;
use crate::cli::failure::Result;

/// Every named game and notation, each with an example
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers games
  nimbers games --json")]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        answer(context, || Ok(nimbers::catalogue()))
    }
}

impl Answer for &[CatalogueEntry] {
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
        Value::from_iter(self.rows())
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        self.iter().map(|entry| {
            json!({"notation": entry.notation, "example": entry.example, "summary": entry.summary})
        })
    }
}
