//! `verify`: a proof of a claim, a check of it, or its first counterexample.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::answer::{Answer, joined};
use super::prose::fact;
use super::{Certificate, Command, Context, Counting, Region, Source};
use crate::claim::{self, Claim, Counterexample};
use crate::count::parse_count;
use crate::drivers::{ClaimStatus, Extent, Verdict, certify, verify};
use crate::error::{Error, Result};
use crate::game::Family;
use crate::settings::Settings;

const NO_SUCH_FORM: &str = "MONA checks proofs by induction, and this proof has no such form";

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub region: Region,
    #[command(flatten)]
    pub counting: Counting,
    /// A formula in the coordinates, g (the nimber), P (the player to move loses), G(...) (another
    /// position's nimber), period, preperiod and saltus
    #[arg(allow_hyphen_values = true)]
    pub claim: String,
    /// Let the claim read another game's nimbers as NAME(...); --for reaches that game too
    #[arg(long, value_name = "NAME=GAME", value_parser = named_game)]
    pub with: Vec<(String, Source)>,
    /// Make the claim only where this is true
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// Give up a proof by induction after so many steps; 3e7 take about 2 s [default: 3e7]
    #[arg(long, value_name = "STEPS", value_parser = parse_count)]
    pub budget: Option<u64>,
    #[command(flatten)]
    pub certificate: Certificate,
}

fn named_game(text: &str) -> Result<(String, Source)> {
    let missing = || Error::input(format_args!("--with needs a name and a game, as in H={text}"));
    let (name, game) = text.split_once('=').ok_or_else(missing)?;
    Ok((name.to_owned(), game.to_owned().into()))
}

pub struct Report {
    family: Family,
    claim: Claim,
    pub verdict: Verdict,
}

impl Command for Request {
    type Report = Report;

    fn run(self, context: &mut Context) -> Result<Report> {
        let family = self.region.family(self.counting, context)?;
        let mut claim = Claim::parse(&self.claim)?;
        if let Some(condition) = &self.filter {
            claim = claim.only_where(condition)?;
        }
        for (name, source) in &self.with {
            claim = claim.with_template(name.trim(), source.template(&family, context)?)?;
        }
        context.will_certify(&self.certificate)?;
        let decide = if context.certificate.is_some() { certify } else { verify };
        let settings =
            self.budget.into_iter().fold(context.settings.clone(), Settings::with_proof_budget);
        let verdict = decide(&family, &claim, &self.region.bounds(), &settings)?;
        Ok(Report { family, claim, verdict })
    }
}

impl Report {
    /// The keys that JSON and CSV share.
    fn summary(&self) -> Value {
        json!({
            "game": self.family.to_string(),
            "claim": self.claim.to_string(),
            "status": self.verdict.status,
            "scope": self.verdict.scope_in_words(),
            "checked": self.verdict.checked,
            "skipped": self.verdict.skipped,
            "counterexample": self.verdict.counterexample.as_ref().map(Counterexample::to_string),
            "theorem": self.verdict.theorem,
        })
    }
}

fn positions(count: u64) -> String {
    if count == 1 { "1 position".to_owned() } else { format!("{count} positions") }
}

/// A string beyond 64 bits, which few readers of JSON would keep exact.
fn number(value: i128) -> Value {
    serde_json::Number::from_i128(value).map_or_else(|| value.to_string().into(), Value::Number)
}

impl Answer for Report {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let verdict = &self.verdict;
        fact(out, "game", &self.family)?;
        fact(out, "claim", &self.claim)?;
        fact(out, "status", verdict.status_in_words())?;
        if let Some(found) = &verdict.counterexample {
            let value = match found.nimber {
                Some(nimber) => format!("g={nimber}"),
                None => format!("P={}", u8::from(found.loses)),
            };
            let label = if found.is_first { "first at" } else { "at" };
            fact(out, label, format_args!("{found}, where {value}"))?;
            for (index, (side, value)) in found.sides.iter().enumerate() {
                let label = if found.sides.len() == 2 { ["left", "right"][index] } else { "value" };
                let is_literal = *side == value.to_string();
                let words = if is_literal { side.clone() } else { format!("{side} is {value}") };
                fact(out, label, words)?;
            }
        } else if verdict.status != ClaimStatus::Undecided {
            fact(out, "scope", self.verdict.scope_in_words())?;
        }
        fact(out, "checked", positions(verdict.checked))?;
        if verdict.skipped > 0 {
            let why = "at which the claim looks outside the table";
            fact(out, "skipped", format_args!("{} {why}", positions(verdict.skipped)))?;
        }
        if !verdict.argument.is_empty() {
            let label = if verdict.theorem.is_some() { "proof" } else { "no proof" };
            fact(out, label, &verdict.argument)?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let extent = |(name, extent): &(String, Extent)| {
            let extent = match extent {
                Extent::All => json!("all"),
                Extent::From(first) => json!([first, null]),
                Extent::Onward => json!([self.verdict.first_of(name), null]),
                Extent::Range(first, last) => json!([first, last]),
                _ => json!("listed"),
            };
            (name.clone(), extent)
        };
        let values = |found: &Counterexample| {
            let value = |(name, value): &(String, _)| match *value {
                claim::Value::Number(value) => (name.clone(), number(value)),
                _ => (name.clone(), value.to_string().into()),
            };
            let mut values: Map<_, _> = found.position.iter().map(value).collect();
            match found.nimber {
                Some(nimber) => values.entry("g").or_insert(number(nimber as i128)),
                None => values.entry("P").or_insert(u8::from(found.loses).into()),
            };
            values
        };
        let side =
            |(side, value): &(String, _)| json!({"expression": side, "value": number(*value)});
        let (verdict, found) = (&self.verdict, self.verdict.counterexample.as_ref());
        let listing = |(name, _): &(String, _)| Some((name.clone(), json!(verdict.listing(name)?)));
        let details = json!({
            "scope": verdict.scope.iter().map(extent).collect::<Value>(),
            "counterexample": found.map(values),
            "listed": verdict.scope.iter().filter_map(listing).collect::<Value>(),
            "sides": found.map(|found| found.sides.iter().map(side).collect::<Value>()),
            "first": found.map(|found| found.is_first),
            "argument": verdict.argument,
        });
        joined(self.summary(), details)
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        std::iter::once(self.summary())
    }

    fn certificate(&self) -> Option<Result<String, &'static str>> {
        match self.verdict.status {
            ClaimStatus::False | ClaimStatus::Undecided => None,
            ClaimStatus::Holds => Some(Err("the claim is not proved")),
            ClaimStatus::Proved => Some(self.verdict.certificate.clone().ok_or(NO_SUCH_FORM)),
        }
    }
}
