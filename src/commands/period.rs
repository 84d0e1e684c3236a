//! `period`: whether the nimbers have a period, and whether it is proved.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, joined};
use super::prose::{fact, list};
use super::{Command, Context, Games, Saves};
use crate::drivers::{PeriodReport, PeriodSearch, PeriodStatus, SequenceReport, period};
use crate::error::Result;
use crate::game::Game;
use crate::nimber::Nimber;

pub struct Request {
    pub games: Games,
    pub max: Option<u64>,
    pub outcomes: bool,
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
        let game = self.games.game(context)?;
        let search = PeriodSearch::default().with_outcomes(self.outcomes);
        let search = self.max.into_iter().fold(search, PeriodSearch::with_max);
        let settings = &context.settings;
        let found = match &self.checkpoint {
            Some(saves) => context.resume(saves, &game, |run| run.period(&search, settings))?,
            None => period(&game, &search, settings)?,
        };
        Ok(Report { outcomes: self.outcomes || game.is_misere(), game, found })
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
            "preperiod": pattern.map(|pattern| index(report, pattern.preperiod)),
            "period": pattern.map(|pattern| pattern.period),
            "saltus": pattern.map(|pattern| pattern.saltus),
            "theorem": theorem,
            "computed": index(report, report.computed),
        })
    }

    fn with_exceptions(&self, report: &PeriodReport) -> Value {
        let pairs = |list: &Vec<(u64, Nimber)>| -> Value {
            list.iter().map(|(heap, value)| json!([index(report, *heap), value])).collect()
        };
        let mut json = self.summary(report);
        json["exceptions"] = report.exceptions.as_ref().map(pairs).into();
        if let Some(reason) = &report.no_proof {
            json["no_proof"] = reason.as_str().into();
        }
        json
    }

    fn exception(&self, &(heap, value): &(u64, Nimber)) -> String {
        let heap = index(&self.found, heap);
        match (self.outcomes, value) {
            (false, _) => format!("G({heap})={value}"),
            (true, Nimber(0)) => format!("{heap}:P"),
            (true, _) => format!("{heap}:N"),
        }
    }
}

/// Of several sequences, the weakest.
fn status(report: &PeriodReport) -> &'static str {
    let is_met = |name: &&str| report.sequences.iter().any(|it| it.report.status.name() == *name);
    ["none", "observed", "proved"].into_iter().find(is_met).unwrap_or(report.status.name())
}

/// An index of `report` as the sequence numbers it.
fn index(report: &PeriodReport, index: u64) -> i64 {
    report.origin.saturating_add_unsigned(index)
}

fn place(sequence: &SequenceReport) -> String {
    let value = sequence.label.clone().unwrap_or(sequence.coordinate.to_string());
    format!("{} = {value}", sequence.column)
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
        let (place, (status, pattern)) = (place(&stretch[0]) + &last, facts(&stretch[0]));
        match pattern.map(|it| (index(&stretch[0].report, it.preperiod), it.period, it.saltus)) {
            Some((preperiod, period, saltus)) => {
                writeln!(out, "{place:20} {status:8} {preperiod:9} {period:7} {saltus:7}")?;
            }
            None => writeln!(out, "{place:20} {status}")?,
        }
    }
    Ok(())
}

/// Why periods are only observed, with each reason once.
fn write_reasons(sequences: &[SequenceReport], out: &mut dyn Write) -> io::Result<()> {
    let mut given = BTreeSet::new();
    let reasons = sequences.iter().filter_map(|sequence| sequence.report.no_proof.as_ref());
    reasons.filter(|&reason| given.insert(reason)).try_for_each(|reason| {
        writeln!(out)?;
        fact(out, "no proof", reason)
    })
}

impl Answer for Report {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let report = &self.found;
        let subject = match (self.game.is_misere(), self.outcomes) {
            (true, _) => ", misère outcomes",
            (false, true) => ", outcomes only",
            (false, false) => "",
        };
        fact(out, "game", format_args!("{}{subject}", self.game))?;
        if !report.sequences.is_empty() {
            fact(out, "computed", format_args!("up to {}", report.computed))?;
            write_sequences(&report.sequences, out)?;
            return write_reasons(&report.sequences, out);
        }
        let status = match &report.status {
            PeriodStatus::Proved(proved) => format!("proved ({})", proved.theorem()),
            PeriodStatus::Observed(_) => "observed, not proved: it may break later".to_owned(),
            PeriodStatus::None => "none found; a larger --max looks further".to_owned(),
        };
        fact(out, "status", status)?;
        if let Some(pattern) = report.periodicity() {
            fact(out, "preperiod", index(report, pattern.preperiod))?;
            fact(out, "period", pattern.period)?;
            fact(out, "saltus", pattern.saltus)?;
        }
        let [first, last] = [report.first, report.computed].map(|heap| index(report, heap));
        let indices = if first == 0 { "heaps" } else { "n =" };
        fact(out, "computed", format_args!("{indices} {first} to {last}"))?;
        if let Some(exceptions) = &report.exceptions {
            let items = exceptions.iter().map(|exception| self.exception(exception));
            fact(out, "exceptions", list(items, exceptions.len() as u64))?;
        }
        if let PeriodStatus::Proved(proved) = &report.status {
            fact(out, "proof", proved.argument())?;
        }
        report.no_proof.iter().try_for_each(|reason| fact(out, "no proof", reason))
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
            |it: &SequenceReport| joined(self.summary(&it.report), json!({"where": place(it)}));
        whole.into_iter().chain(self.found.sequences.iter().map(row))
    }
}
