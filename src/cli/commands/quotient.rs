use std::io::{self, Write};

use nimbers::{Family, Pretending, QuotientReport, QuotientSearch, parse_count};
use serde_json::{Value, json};

use crate::cli::answer::{write_csv, write_json};
use crate::cli::checkpoint::CheckpointFlags;
use crate::cli::context::Context;
use crate::cli::destination::{Destination, FormatName};
use crate::cli::failure::Result;
use crate::cli::flags::GameFlags;
use crate::cli::prose::{fact, list};

/// The most heaps of one kind whose classes the text lists.
const LISTED_HEAPS: usize = 600;

/// The room for the classes on a line of the pretending function.
const ROW_WIDTH: usize = 72;

/// Stands for a space that a line is not broken at.
const TIE: &str = "\0";

/// The misère quotient, heap by heap, and whether it is proved for all heaps
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers quotient kayles                    order 40, proved for all heaps
  nimbers quotient 0.07 --to 30 -o q30.tex   also .json and .csv
  nimbers quotient 0.26 --budget 1e11 --checkpoint 026.nimt
  nimbers quotient 0.xx                      a line for each game of a family")]
pub struct Arguments {
    #[command(flatten)]
    game: GameFlags,

    /// Stop after this heap [default: 2^16, or 256 where no period can be proved]
    #[arg(long, alias = "max", value_name = "N", value_parser = parse_count)]
    #[arg(allow_negative_numbers = true)]
    to: Option<u64>,

    /// Give up after so many steps; 1e9 take about 2 s [default: 1e9 within 128M; 1e10 with --to; 1e8 in a family]
    #[arg(long, value_name = "STEPS", value_parser = parse_count, allow_negative_numbers = true)]
    budget: Option<u64>,

    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let (family, settings): (Family, _) = (self.game.family(context)?, &context.settings);
        let formats = [FormatName::Text, FormatName::Json, FormatName::Csv, FormatName::Latex];
        let destination = Destination::check(context, &formats.map(|name| (name, name)))?;
        let mut search =
            self.to.into_iter().fold(QuotientSearch::default(), QuotientSearch::with_to);
        search = self.budget.into_iter().fold(search, QuotientSearch::with_budget);
        let checkpoint = self.checkpoint.file(context)?;
        if let Some((path, interval)) = checkpoint {
            search = search.with_checkpoint(path, interval);
        }
        let game = family.only_game()?;
        let work = || match &game {
            Some(game) => Ok(vec![nimbers::quotient(game, &search, settings)?]),
            None => Ok(nimbers::family_quotients(&family, &search, settings)?),
        };
        let reports = if checkpoint.is_some() { context.signals.deferred(work) } else { work() }?;
        destination.deliver(move |format, out, _| match (format, game.is_some()) {
            (FormatName::Latex, _) => reports.iter().try_for_each(|report| report.write_latex(out)),
            (FormatName::Csv, _) => Ok(write_csv(&[], reports.iter().map(summary), out)?),
            (FormatName::Json, true) => Ok(write_json(&reports[0], out)?),
            (FormatName::Json, false) => Ok(write_json(&reports, out)?),
            (_, true) => Ok(write_text(&reports[0], out)?),
            (_, false) => Ok(write_summaries(&reports, out)?),
        })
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
        let cell = |column| match &summary[column] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        write_row(&report.game, COLUMNS.map(cell))
    })
}

fn write_text(report: &QuotientReport, out: &mut dyn Write) -> io::Result<()> {
    fact(out, "game", format_args!("{}, misère quotient", report.game))?;
    fact(out, "status", report.status_in_words())?;
    fact(out, "order", report.order)?;
    unbroken_items(out, "generators", &report.presentation.generators)?;
    unbroken_items(out, "relations", &report.presentation.relations)?;
    unbroken_items(out, "P-portion", &report.p_portion)?;
    if let Some((preperiod, period)) = report.preperiod.zip(report.period) {
        fact(out, "preperiod", preperiod)?;
        fact(out, "period", period)?;
    }
    let stage = |(heap, order, p_size): &(u64, usize, usize)| {
        format!("{order} ({p_size} in P) at heap {heap}")
    };
    unbroken_items(out, "growth", &report.growth.iter().map(stage).collect::<Vec<_>>())?;
    fact(out, if report.theorem.is_some() { "proof" } else { "note" }, &report.argument)?;
    report.pretending.iter().try_for_each(|kind| write_pretending(report, kind, out))
}

/// A fact that lists `items`, each of them on one line.
fn unbroken_items(out: &mut dyn Write, label: &str, items: &[String]) -> io::Result<()> {
    let mut lines = Vec::new();
    fact(&mut lines, label, list(items.iter().map(|it| it.replace(' ', TIE)), items.len() as u64))?;
    out.write_all(String::from_utf8_lossy(&lines).replace(TIE, " ").as_bytes())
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
