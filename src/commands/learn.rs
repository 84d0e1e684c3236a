//! `learn`: a finite automaton that gives every value.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::answer::{joined, learned, write_json};
use super::prose::{fact, paragraphs};
use super::{Certificate, Command, Context, FormatName, Games, Render};
use crate::count::parse_count;
use crate::drivers::{Base, LearnReport, LearnSearch, LearnStatus, learn};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::settings::Settings;

/// The most characters of transitions, or of a formula, that the text lists.
const MOST_LISTED: usize = 3000;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub games: Games,
    /// Learn only who wins, which has an automaton more often than the nimbers do
    #[arg(long)]
    pub outcomes: bool,
    /// How numbers are written: 2, 3, ..., fibonacci, pell, tribonacci, metallic:A or recurrence:A,B,... [default: each in turn]
    #[arg(long, value_name = "B")]
    pub base: Option<Base>,
    /// The last value of each coordinate in the largest table [default: a few seconds' worth]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub to: Option<u64>,
    #[command(flatten)]
    pub certificate: Certificate,
}

pub struct Report {
    game: Game,
    pub found: LearnReport,
}

impl Command for Request {
    type Report = Report;

    fn formats(&self) -> &'static [FormatName] {
        &[FormatName::Text, FormatName::Json, FormatName::Dot, FormatName::Svg, FormatName::Walnut]
    }

    fn run(self, context: &mut Context) -> Result<Report> {
        let game = self.games.game(context)?.with_outcomes(self.outcomes);
        let search = self.base.into_iter().fold(LearnSearch::default(), LearnSearch::with_base);
        let search = self.to.into_iter().fold(search, LearnSearch::with_max);
        context.will_certify(&self.certificate)?;
        Ok(Report { found: learn(&game, &search, &context.settings)?, game })
    }
}

impl Render for Report {
    fn write(&self, format: FormatName, out: &mut dyn Write, _: &Settings) -> Result<()> {
        let Self { game, found } = self;
        match (format, &found.automaton) {
            (FormatName::Text, _) => Ok(text(game, found, out)?),
            (FormatName::Json, _) => Ok(write_json(&json(game, found), out)?),
            (FormatName::Dot, Some(automaton)) => automaton.write_dot(&found.title(game), out),
            (FormatName::Walnut, Some(automaton)) => automaton.write_walnut(out),
            (_, Some(automaton)) => automaton.write_svg(&found.title(game), out),
            (_, None) => {
                let why = format!("{}{}", found.argument, hint(found));
                Err(Error::limit(format_args!("there is no automaton to write. {why}")))
            }
        }
    }

    fn lacks(&self, format: FormatName) -> bool {
        !matches!(format, FormatName::Text | FormatName::Json) && self.found.automaton.is_none()
    }

    fn certificate(&self) -> Option<Result<String, &'static str>> {
        Some(self.found.certificate().ok_or(match self.found.status {
            LearnStatus::Proved => "this proof has no form that MONA can check",
            _ => "nothing was proved",
        }))
    }
}

fn hint(report: &LearnReport) -> &'static str {
    match report.status == LearnStatus::None && !report.is_of_outcomes {
        true => " Who wins may still have an automaton; try --outcomes.",
        false => "",
    }
}

fn text(game: &Game, report: &LearnReport, out: &mut dyn Write) -> io::Result<()> {
    fact(out, "game", game)?;
    fact(out, "target", if report.is_of_outcomes { "P" } else { "g" })?;
    fact(out, "status", report.status_in_words())?;
    fact(out, "positions", report.positions)?;
    if let Some(automaton) = &report.automaton {
        fact(out, "base", automaton.base())?;
        fact(out, "states", automaton.states())?;
        for formula in &report.formulas {
            match formula.to_string() {
                long if long.len() > MOST_LISTED => fact(out, "formula", "long; --json has it")?,
                // On one line, so that it can be pasted.
                formula => writeln!(out, "{:12}{formula}", "formula")?,
            }
        }
        paragraphs(out, &format!("\n{}\n\n", automaton.describe()))?;
        let transitions = automaton.to_string();
        if transitions.len() <= MOST_LISTED {
            transitions.lines().try_for_each(|line| writeln!(out, "  {line}"))?;
        } else {
            writeln!(out, "The transitions are many; -o FILE.json or -o FILE.dot saves them.")?;
        }
    }
    paragraphs(out, &format!("\n{}{}", report.argument, hint(report)))
}

fn json(game: &Game, report: &LearnReport) -> Value {
    let details = json!({
        "misere": game.is_misere(),
        "positions": report.positions,
        "formulas": report.formulas.iter().map(ToString::to_string).collect::<Value>(),
        "argument": report.argument,
        "automaton": report.automaton,
    });
    joined(joined(json!({"game": game.to_string()}), learned(report)), details)
}
