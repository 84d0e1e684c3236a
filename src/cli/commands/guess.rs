use std::io::{self, Write};

use nimbers::{Family, Guess, GuessReport};
use serde::Serialize;
use serde_json::{Value, json};

use super::verify::status_name;
use crate::cli::answer::{Answer, answer};
use crate::cli::context::Context;
use crate::cli::failure::Result;
use crate::cli::flags::TableFlags;
use crate::cli::prose::fact;

/// Formulas that fit the nimbers and the losing positions, simplest first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers guess wythoff
  nimbers guess nim:3 --misere
  nimbers guess sub:a..b --for a=1..12 --for b=a..24

Without --to, the table is as large as a second or so allows.")]
pub struct Arguments {
    #[command(flatten)]
    table: TableFlags,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let family = self.table.family()?;
        answer(context, || {
            let report = nimbers::guess(&family, &self.table.bounds(), &context.settings)?;
            Ok(Found { family, report })
        })
    }
}

struct Found {
    family: Family,
    report: GuessReport,
}

impl Answer for Found {
    const COLUMNS: &[&str] = &["claim", "status", "scope", "checked", "theorem"];

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        fact(out, "game", &self.family)?;
        fact(out, "positions", self.report.positions)?;
        if self.report.guesses.is_empty() {
            return fact(out, "claims", "no formula fits; a larger --to gives more to go on");
        }
        for Guess { claim, verdict, .. } in &self.report.guesses {
            // On one line however long, so that it can be pasted.
            writeln!(out, "\n{claim}")?;
            fact(out, "  status", verdict.status_in_words())?;
            fact(out, "  scope", verdict.scope_in_words())?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        json!({
            "game": self.family.to_string(),
            "positions": self.report.positions,
            "claims": self.rows().collect::<Value>(),
        })
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        self.report.guesses.iter().map(|Guess { claim, verdict, .. }| {
            json!({
                "claim": claim.to_string(),
                "status": status_name(verdict),
                "scope": verdict.scope_in_words(),
                "checked": verdict.checked,
                "theorem": verdict.theorem,
            })
        })
    }
}
