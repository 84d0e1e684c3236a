//! `quotient`: the misère quotient of a game, or of each game of a family.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::answer::{cell, write_csv, write_json};
use super::prose::{fact, facts};
use super::{Command, Context, FormatName, Games, Render, Saves};
use crate::count::parse_count;
use crate::drivers::{Pretending, QuotientReport, QuotientSearch, family_quotients, quotient};
use crate::error::Result;
use crate::settings::Settings;

/// The most heaps of one kind whose classes the text lists.
const LISTED_HEAPS: usize = 600;

/// The room for the classes on a line of the pretending function.
const ROW_WIDTH: usize = 72;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub games: Games,
    /// Stop after this heap [default: 2^16, or 256 where no period can be proved]
    #[arg(long, alias = "max", value_name = "N", value_parser = parse_count)]
    pub to: Option<u64>,
    /// Give up after so many steps; 1e9 take about 2 s [default: 1e9 within 128M; 1e10 with --to; 1e8 in a family]
    #[arg(long, value_name = "STEPS", value_parser = parse_count)]
    pub budget: Option<u64>,
    #[command(flatten)]
    pub checkpoint: Option<Saves>,
}

/// A quotient for each game.
pub struct Report {
    quotients: Vec<QuotientReport>,
    is_family: bool,
}

impl Command for Request {
    type Report = Report;

    fn formats(&self) -> &'static [FormatName] {
        &[FormatName::Text, FormatName::Json, FormatName::Csv, FormatName::Latex]
    }

    fn run(self, context: &mut Context) -> Result<Report> {
        let family = self.games.family(context)?;
        let game = family.only_game()?;
        let search = self.to.into_iter().fold(QuotientSearch::default(), QuotientSearch::with_to);
        let search = self.budget.into_iter().fold(search, QuotientSearch::with_budget);
        let find = |search| match &game {
            Some(game) => Ok(vec![quotient(game, &search, &context.settings)?]),
            None => family_quotients(&family, &search, &context.settings),
        };
        let quotients = match &self.checkpoint {
            Some(saves) => {
                context.saving(saves, || find(search.with_checkpoint(&saves.path, saves.interval)))
            }
            None => find(search),
        }?;
        Ok(Report { quotients, is_family: game.is_none() })
    }
}

impl Render for Report {
    fn write(&self, format: FormatName, out: &mut dyn Write, _: &Settings) -> Result<()> {
        let quotients = &self.quotients;
        Ok(match format {
            FormatName::Latex => return quotients.iter().try_for_each(|it| it.write_latex(out)),
            FormatName::Csv => write_csv(&[], quotients.iter().map(summary), out),
            FormatName::Json if self.is_family => write_json(quotients, out),
            FormatName::Json => write_json(&quotients[0], out),
            _ if self.is_family => write_summaries(quotients, out),
            _ => write_text(&quotients[0], out),
        }?)
    }
}

/// A row of the CSV.
fn summary(report: &QuotientReport) -> Value {
    json!({
        "game": report.game,
        "status": report.status,
        "heap": report.heap,
        "order": report.order,
        "p_size": report.p_size,
        "preperiod": report.preperiod,
        "period": report.period,
        "limit": report.limit,
    })
}

fn write_summaries(reports: &[QuotientReport], out: &mut dyn Write) -> io::Result<()> {
    const COLUMNS: [&str; 6] = ["status", "heap", "order", "p_size", "preperiod", "period"];
    let margin = reports.iter().map(|report| report.game.chars().count()).fold(4, usize::max);
    let mut write_row = |game: &str, cells: [String; 6]| {
        let cells = cells.map(|cell| format!("{cell:>10}")).concat();
        writeln!(out, "{}", format!("{game:margin$}{cells}").trim_end())
    };
    write_row("game", COLUMNS.map(String::from))?;
    reports.iter().try_for_each(|report| {
        let summary = summary(report);
        write_row(&report.game, COLUMNS.map(|column| cell(&summary[column])))
    })
}

fn write_text(report: &QuotientReport, out: &mut dyn Write) -> io::Result<()> {
    fact(out, "game", format_args!("{}, misère quotient", report.game))?;
    facts(out, report.facts(usize::MAX))?;
    report.pretending.iter().try_for_each(|kind| write_pretending(report, kind, out))
}

/// The classes in rows, which are whole periods long where those fit.
fn write_pretending(
    report: &QuotientReport,
    kind: &Pretending,
    out: &mut dyn Write,
) -> io::Result<()> {
    let classes = &kind.classes[..LISTED_HEAPS.min(report.heaps_to_show() as usize)];
    let classes: Vec<_> = classes.iter().map(|class| class.as_deref().unwrap_or("-")).collect();
    let width = classes.iter().map(|class| class.len()).fold(3, usize::max);
    let fitting = (ROW_WIDTH / (width + 1)).max(1);
    let whole_periods = report.period.map(|period| period as usize).filter(|&it| it <= fitting);
    let columns =
        whole_periods.map_or(fitting.min(10), |period| period * (fitting.min(10) / period).max(1));
    let columns = columns.min(classes.len());
    let of_kind = kind.kind.as_ref().map(|kind| format!(" of {kind}")).unwrap_or_default();
    writeln!(out, "\nPretending function{of_kind}")?;
    let offsets: String = (0..columns).map(|it| format!(" {:>width$}", format!("+{it}"))).collect();
    writeln!(out, "  n |{offsets}\n----+{}", "-".repeat(offsets.len()))?;
    for (index, row) in classes.chunks(columns).enumerate() {
        let cells: String = row.iter().map(|class| format!(" {class:>width$}")).collect();
        writeln!(out, "{:3} |{cells}", index * columns)?;
    }
    match report.period {
        _ if (classes.len() as u64) < report.heaps_to_show() => {
            writeln!(out, "--json lists the rest.")
        }
        Some(1) => writeln!(out, "The last class repeats for ever."),
        Some(period) => writeln!(out, "The last {period} classes repeat for ever."),
        None => Ok(()),
    }
}
