use std::io::{self, Write};

use nimbers::{Game, Nimber, PeriodReport, PeriodSearch, PeriodStatus, parse_count};
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::answer::{Answer, answer};
use crate::cli::checkpoint::CheckpointFlags;
use crate::cli::context::Context;
use crate::cli::failure::Result;
use crate::cli::flags::GameFlags;
use crate::cli::prose::{fact, list};

/// Whether the nimbers have a period, and whether it is proved
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers period kayles
  nimbers period 0.354 --max 3e7 --json
  nimbers period sub:2,5,7 --outcomes")]
pub struct Arguments {
    #[command(flatten)]
    game: GameFlags,

    /// Give up after this heap [default: as far as a few seconds reach]
    #[arg(long, alias = "to", value_name = "N", value_parser = parse_count)]
    #[arg(allow_negative_numbers = true)]
    max: Option<u64>,

    /// Look only at who wins, and not at the nimbers
    #[arg(long)]
    outcomes: bool,

    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let game = self.game.game()?;
        let mut search = PeriodSearch::default().with_outcomes(self.outcomes);
        if let Some(max) = self.max {
            search = search.with_max(max);
        }
        answer(context, || {
            let settings = &context.settings;
            let plain = || nimbers::period(&game, &search, settings);
            let report =
                self.checkpoint.run(context, &game, plain, |run| run.period(&search, settings))?;
            Ok(Found { game, report, outcomes: self.outcomes })
        })
    }
}

struct Found {
    game: Game,
    report: PeriodReport,
    outcomes: bool,
}

impl Found {
    /// The keys that JSON and CSV share.
    fn summary(&self) -> Value {
        let (status, theorem) = match &self.report.status {
            PeriodStatus::Proved(proved) => ("proved", Some(proved.theorem())),
            PeriodStatus::Observed(_) => ("observed", None),
            PeriodStatus::None => ("none", None),
        };
        let pattern = self.report.periodicity();
        json!({
            "game": self.game.to_string(),
            "status": status,
            "preperiod": pattern.map(|pattern| pattern.preperiod),
            "period": pattern.map(|pattern| pattern.period),
            "saltus": pattern.map(|pattern| pattern.saltus),
            "theorem": theorem,
            "computed": self.report.computed,
        })
    }

    fn exception(&self, &(heap, value): &(u64, Nimber)) -> String {
        match (self.outcomes, value) {
            (false, _) => format!("G({heap})={value}"),
            (true, Nimber(0)) => format!("{heap}:P"),
            (true, _) => format!("{heap}:N"),
        }
    }
}

impl Answer for Found {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let report = &self.report;
        let subject = if self.outcomes { ", outcomes only" } else { "" };
        fact(out, "game", format_args!("{}{subject}", self.game))?;
        let status = match &report.status {
            PeriodStatus::Proved(proved) => format!("proved ({})", proved.theorem()),
            PeriodStatus::Observed(_) => "observed, not proved: it may break later".to_owned(),
            PeriodStatus::None => "none found; a larger --max looks further".to_owned(),
        };
        fact(out, "status", status)?;
        if let Some(pattern) = report.periodicity() {
            fact(out, "preperiod", pattern.preperiod)?;
            fact(out, "period", pattern.period)?;
            fact(out, "saltus", pattern.saltus)?;
        }
        fact(out, "computed", format_args!("heaps 0 to {}", report.computed))?;
        if let Some(exceptions) = &report.exceptions {
            let items = exceptions.iter().map(|exception| self.exception(exception));
            fact(out, "exceptions", list(items, exceptions.len() as u64))?;
        }
        if let PeriodStatus::Proved(proved) = &report.status {
            fact(out, "proof", proved.argument())?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let pairs = |list: &Vec<(u64, Nimber)>| -> Value {
            list.iter().map(|(heap, value)| json!([heap, value.0])).collect()
        };
        let mut json = self.summary();
        json["exceptions"] = self.report.exceptions.as_ref().map(pairs).into();
        json
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        std::iter::once(self.summary())
    }
}
