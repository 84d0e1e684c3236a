//! `guess`: formulas that fit the nimbers and the losing positions.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, joined, learned};
use super::prose::fact;
use super::selection::Selection;
use super::{Command, Context, Positions};
use crate::drivers::{Guess, GuessReport, GuessSearch, guess};
use crate::error::Result;
use crate::game::Family;
use crate::pattern::{Cone, Cones};

/// A longer formula of cones is left to the JSON, and so are more exceptions.
const LONGEST_SHOWN: usize = 600;
const EXCEPTIONS_SHOWN: usize = 12;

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
                Some(cones) if claim.to_string().len() > LONGEST_SHOWN => {
                    let subject =
                        if cones.has_nimbers() { "The nimbers" } else { "The P-positions" };
                    writeln!(out, "\n{subject}, region by region; --json has them as one claim")?;
                }
                // On one line, so that it can be pasted.
                _ => writeln!(out, "\n{claim}")?,
            }
            fact(out, "  status", verdict.status_in_words())?;
            fact(out, "  scope", verdict.scope_in_words())?;
            cones.iter().try_for_each(|cones| write_cones(cones, out))?;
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

fn write_cones(cones: &Cones, out: &mut dyn Write) -> io::Result<()> {
    let tuple = |entries: &[i64]| format!("({})", entries.iter().format(","));
    let regions = cones.regions();
    for Cone { region, is_seam, periods, formula, .. } in &regions {
        let region = if regions.len() == 1 { "everywhere" } else { region };
        fact(out, if *is_seam { "  seam" } else { "  cone" }, region)?;
        fact(out, "    periods", periods.iter().map(|period| tuple(period)).format(", "))?;
        let formula = match (cones.has_nimbers(), formula.as_str()) {
            _ if formula.len() > LONGEST_SHOWN => "too long to show here",
            (false, "0") => "never",
            (false, "1") => "always",
            _ => formula,
        };
        fact(out, if cones.has_nimbers() { "    g" } else { "    P" }, formula)?;
    }
    let exception = |(position, value): (&[i64], u64)| match cones.has_nimbers() {
        true => format!("g{}={value}", tuple(position)),
        false => format!("{}={}", tuple(position), if value == 0 { 'P' } else { 'N' }),
    };
    let shown = cones.exceptions().take(EXCEPTIONS_SHOWN).map(exception).join(", ");
    match cones.exceptions().len() {
        0 => Ok(()),
        1..=EXCEPTIONS_SHOWN => fact(out, "  except", shown),
        all => fact(out, "  except", format_args!("{shown} and {} more", all - EXCEPTIONS_SHOWN)),
    }
}
