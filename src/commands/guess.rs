//! `guess`: formulas that fit the nimbers and the losing positions.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, joined, learned};
use super::prose::fact;
use super::selection::Selection;
use super::{Command, Context, Positions};
use crate::drivers::{Guess, GuessReport, GuessSearch, guess};
use crate::error::Result;
use crate::export::facts::LONGEST_FORMULA;
use crate::game::Family;
use crate::pattern::Cones;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub positions: Positions,
}

pub struct Report {
    family: Family,
    pub found: GuessReport,
}

impl Command for Request {
    type Report = Report;

    fn run(self, context: &mut Context) -> Result<Report> {
        let Selection { family, filter, bounds, .. } = self.positions.select(context)?;
        let search = filter.into_iter().fold(GuessSearch::from(&bounds), GuessSearch::with_filter);
        let found = guess(&family, search, &context.settings)?;
        Ok(Report { family, found })
    }
}

impl Answer for Report {
    const COLUMNS: &[&str] = &["claim", "status", "scope", "checked", "theorem"];

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        fact(out, "game", &self.family)?;
        fact(out, "positions", self.found.positions)?;
        if self.found.guesses.is_empty() {
            let is_settled = self.found.learned.as_ref().is_some_and(|it| it.automaton.is_some());
            let advice = if is_settled { "" } else { "; a larger --to gives more to go on" };
            fact(out, "claims", format_args!("no formula fits{advice}"))?;
        }
        for Guess { claim, verdict, cones, .. } in &self.found.guesses {
            match cones {
                Some(cones) if claim.to_string().len() > LONGEST_FORMULA => {
                    let subject =
                        if cones.has_nimbers() { "The nimbers" } else { "The P-positions" };
                    writeln!(out, "\n{subject}, region by region; --json has them as one claim")?;
                }
                // On one line, so that it can be pasted.
                _ => writeln!(out, "\n{claim}")?,
            }
            fact(out, "  status", verdict.status_in_words())?;
            fact(out, "  scope", verdict.scope_in_words())?;
            for (label, value) in cones.iter().flat_map(Cones::facts) {
                fact(out, &format!("  {label}"), value)?;
            }
        }
        let Some(learned) = &self.found.learned else { return Ok(()) };
        let (target, command) = match learned.is_of_outcomes {
            true => ("P", "learn --outcomes"),
            false => ("g", "learn"),
        };
        writeln!(out, "\nNo formula for {target} was proved, so `{command}` was tried.")?;
        let advice = if learned.automaton.is_none() { "; on its own it looks further" } else { "" };
        fact(out, "  status", format_args!("{}{advice}", learned.status_in_words()))?;
        learned.automaton.iter().try_for_each(|automaton| {
            fact(out, "  base", automaton.base())?;
            fact(out, "  states", automaton.states())
        })
    }

    fn json(&self) -> impl Serialize {
        let with_cones = |(row, guess): (Value, &Guess)| {
            let cones = guess.cones.as_ref();
            let exceptions = cones.map(|cones| Vec::from_iter(cones.exceptions()));
            joined(row, json!({"cones": cones.map(Cones::regions), "exceptions": exceptions}))
        };
        json!({
            "game": self.family.to_string(),
            "positions": self.found.positions,
            "claims": self.rows().zip(&self.found.guesses).map(with_cones).collect::<Value>(),
            "learned": self.found.learned.as_ref().map(learned),
        })
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        self.found.guesses.iter().map(|Guess { claim, verdict, .. }| {
            json!({
                "claim": claim.to_string(),
                "status": verdict.status,
                "scope": verdict.scope_in_words(),
                "checked": verdict.checked,
                "theorem": verdict.theorem,
            })
        })
    }
}
