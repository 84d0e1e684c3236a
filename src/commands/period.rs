//! `period`: whether the nimbers have a period, and whether it is proved.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, joined};
use super::prose::{fact, facts};
use super::{Command, Context, Counting, Games, Saves};
use crate::count::parse_count;
use crate::drivers::{PeriodReport, PeriodSearch, PeriodStatus, SequenceReport, period};
use crate::error::Result;
use crate::game::Game;
use crate::nimber::Nimber;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub games: Games,
    /// Give up after this heap [default: as far as a few seconds reach]
    #[arg(long, alias = "to", value_name = "N", value_parser = parse_count)]
    pub max: Option<u64>,
    /// Look only at who wins, and not at the nimbers
    #[arg(long)]
    pub outcomes: bool,
    #[command(flatten)]
    pub counting: Counting,
    #[command(flatten)]
    pub checkpoint: Option<Saves>,
}

pub struct Report {
    game: Game,
    pub found: PeriodReport,
    outcomes: bool,
}

impl Command for Request {
    type Report = Report;

    fn run(self, context: &mut Context) -> Result<Report> {
        let game = self
            .counting
            .measure(self.outcomes)?
            .into_iter()
            .fold(self.games.game(context)?, Game::with_measure);
        let search = PeriodSearch::default().with_outcomes(self.outcomes);
        let search = self.max.into_iter().fold(search, PeriodSearch::with_max);
        let settings = &context.settings;
        let found = match &self.checkpoint {
            Some(saves) => context.resume(saves, &game, |run| run.period(&search, settings))?,
            None => period(&game, &search, settings)?,
        };
        Ok(Report { outcomes: self.outcomes || game.holds_outcomes(), game, found })
    }
}

impl Report {
    /// The keys that JSON and CSV share.
    fn summary(&self, report: &PeriodReport) -> Value {
        let theorem = match &report.status {
            PeriodStatus::Proved(proved) => Some(proved.theorem()),
            _ => None,
        };
        let pattern = report.periodicity();
        json!({
            "game": self.game.to_string(),
            "status": status(report),
            "preperiod": pattern.map(|pattern| report.index(pattern.preperiod)),
            "period": pattern.map(|pattern| pattern.period),
            "saltus": pattern.map(|pattern| pattern.saltus),
            "theorem": theorem,
            "computed": report.index(report.computed),
        })
    }

    fn with_exceptions(&self, report: &PeriodReport) -> Value {
        let pairs = |list: &Vec<(u64, Nimber)>| -> Value {
            list.iter().map(|(heap, value)| json!([report.index(*heap), value])).collect()
        };
        let mut json = self.summary(report);
        json["exceptions"] = report.exceptions.as_ref().map(pairs).into();
        if let Some(reason) = &report.no_proof {
            json["no_proof"] = reason.as_str().into();
        }
        json
    }
}

/// Of several sequences, the weakest.
fn status(report: &PeriodReport) -> &'static str {
    let is_met = |name: &&str| report.sequences.iter().any(|it| it.report.status.name() == *name);
    ["none", "observed", "proved"].into_iter().find(is_met).unwrap_or(report.status.name())
}

/// A line for each sequence, or for each stretch of numbered ones with the same period.
fn write_sequences(sequences: &[SequenceReport], out: &mut dyn Write) -> io::Result<()> {
    let facts = |it: &SequenceReport| (status(&it.report), it.report.periodicity());
    let alike = |a: &SequenceReport, b: &SequenceReport| {
        a.column == b.column && a.label.is_none() && facts(a) == facts(b)
    };
    writeln!(out, "\n{:20} status   preperiod  period  saltus", "where")?;
    for stretch in sequences.chunk_by(alike) {
        let last = stretch[1..].last().map_or(String::new(), |it| format!("..{}", it.coordinate));
        let (place, (status, pattern)) = (stretch[0].place() + &last, facts(&stretch[0]));
        match pattern.map(|it| (stretch[0].report.index(it.preperiod), it.period, it.saltus)) {
            Some((preperiod, period, saltus)) => {
                writeln!(out, "{place:20} {status:8} {preperiod:9} {period:7} {saltus:7}")?;
            }
            None => writeln!(out, "{place:20} {status}")?,
        }
    }
    Ok(())
}

impl Answer for Report {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let report = &self.found;
        let subject = match (self.game.lengths(), self.game.is_misere(), self.outcomes) {
            (Some(it), ..) => {
                &format!(", {}{}", if it.misere { "misère " } else { "" }, it.measure.name())
            }
            (_, true, _) => ", misère outcomes",
            (_, false, true) => ", outcomes only",
            (_, false, false) => "",
        };
        fact(out, "game", format_args!("{}{subject}", self.game))?;
        if !report.sequences.is_empty() {
            fact(out, "computed", format_args!("up to {}", report.computed))?;
            write_sequences(&report.sequences, out)?;
            let reasons = report.sequences.iter().filter_map(|it| it.report.no_proof.as_ref());
            for reason in reasons.unique() {
                writeln!(out)?;
                fact(out, "no proof", reason)?;
            }
            return Ok(());
        }
        facts(out, report.facts(self.outcomes, "--max"))
    }

    fn json(&self) -> impl Serialize {
        let sequence = |sequence: &SequenceReport| {
            let value = sequence.label.clone().map_or(sequence.coordinate.into(), Value::from);
            joined(
                self.with_exceptions(&sequence.report),
                json!({"where": {&sequence.column: value}}),
            )
        };
        let mut json = self.with_exceptions(&self.found);
        if !self.found.sequences.is_empty() {
            json["sequences"] = self.found.sequences.iter().map(sequence).collect();
        }
        json
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        let whole = self.found.sequences.is_empty().then(|| self.summary(&self.found));
        let row =
            |it: &SequenceReport| joined(self.summary(&it.report), json!({"where": it.place()}));
        whole.into_iter().chain(self.found.sequences.iter().map(row))
    }
}
