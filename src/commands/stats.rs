//! `stats`: the largest value, records, losing positions, histogram and rare values.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::answer::Answer;
use super::prose::{fact, facts};
use super::selection::Selection;
use super::{Command, Context, Positions, Saves};
use crate::drivers::{Sum, stats, stats_with_sum, table_stats};
use crate::error::{Error, Result};
use crate::nimber::Nimber;
use crate::pattern::{Record, Stats};

/// The longest bar of the histogram, in characters.
const BAR: u128 = 40;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub positions: Positions,
    /// Also add up this over the positions, exactly, such as n or 'a + b'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub sum: Option<String>,
    #[command(flatten)]
    pub checkpoint: Option<Saves>,
}

pub struct Report {
    selection: Selection,
    stats: Stats,
    sum: Option<Sum>,
}

impl Command for Request {
    type Report = Report;

    fn run(self, context: &mut Context) -> Result<Report> {
        let selection = self.positions.select(context)?;
        let Selection { family, filter, bounds, whole_game } = &selection;
        let settings = &context.settings;
        if let Some(term) = &self.sum {
            if self.checkpoint.is_some() {
                return Err(Error::input("--sum cannot be used with --checkpoint; drop one"));
            }
            let (stats, sum) = stats_with_sum(family, filter.as_ref(), term, bounds, settings)?;
            return Ok(Report { selection, stats, sum: Some(sum) });
        }
        let stats = match (&self.checkpoint, whole_game) {
            (Some(saves), _) => context
                .resume(saves, selection.game_to_resume()?, |it| it.stats(bounds, settings))?,
            (None, Some(game)) => stats(game, bounds, settings)?,
            (None, None) => table_stats(&selection.table(settings)?, settings)?,
        };
        Ok(Report { selection, stats, sum: None })
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: Value,
    /// Its digits, since it may be too large for any type of number.
    #[serde(skip_serializing_if = "Option::is_none")]
    sum: Option<Box<RawValue>>,
    /// Streamed, because in games like Nim it is as long as the table.
    #[serde(serialize_with = "pairs")]
    histogram: &'a Stats,
}

fn pairs<S: Serializer>(stats: &Stats, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(stats.histogram.iter().map(|&(nimber, count)| (value(stats, nimber), count)))
}

/// A number, or the letter of an outcome.
fn value(stats: &Stats, nimber: Nimber) -> Value {
    if stats.holds_outcomes { ["P", "N", "D"][nimber.0 as usize].into() } else { nimber.0.into() }
}

impl Answer for Report {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let stats = &self.stats;
        let play = if self.selection.family.is_misere() { ", misère" } else { "" };
        fact(out, "game", format_args!("{}{play}", self.selection.name()))?;
        fact(out, "positions", stats.positions)?;
        if let Some(sum) = &self.sum {
            fact(out, "sum", sum)?;
        }
        facts(out, stats.facts())?;
        write_histogram(stats, out)
    }

    fn json(&self) -> impl Serialize {
        let stats = &self.stats;
        let position = |coordinates: &[i64]| position(stats, coordinates);
        let record = |record: &Record| json!([position(&record.position), record.nimber]);
        let mut summary = json!({
            "game": self.selection.family.to_string(),
            "positions": stats.positions,
            "max": stats.max,
            "max_at": position(&stats.max_at),
            "zeros": stats.zeros,
            "first_zeros": Value::from_iter(stats.first_zeros.iter().map(|zero| position(zero))),
            "record_count": stats.record_count,
            "records": Value::from_iter(stats.records.iter().map(record)),
            "rare": stats.rare,
        });
        if stats.holds_outcomes {
            for key in ["max", "max_at", "record_count", "records"] {
                summary[key] = Value::Null;
            }
        }
        let digits = |sum: &Sum| RawValue::from_string(sum.to_string()).expect("a number");
        Json { summary, sum: self.sum.as_ref().map(digits), histogram: stats }
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        let stats = &self.stats;
        let sum = self.sum.as_ref().map(Sum::to_string);
        let row = move |&(nimber, count)| {
            let mut row = json!({value_name(stats): value(stats, nimber), "count": count});
            if let Some(sum) = &sum {
                row["sum"] = sum.as_str().into();
            }
            row
        };
        stats.histogram.iter().map(row)
    }
}

fn value_name(stats: &Stats) -> &'static str {
    if stats.holds_outcomes { "outcome" } else { "nimber" }
}

/// A number or a name where there is one coordinate, and otherwise an array of them.
fn position(stats: &Stats, coordinates: &[i64]) -> Value {
    let name = |(column, &it): (_, &i64)| stats.label(column, it).map_or(it.into(), Value::from);
    match coordinates {
        [only] => name((0, only)),
        _ => coordinates.iter().enumerate().map(name).collect(),
    }
}

/// One bar per value, or per range of values where there are many.
fn write_histogram(stats: &Stats, out: &mut dyn Write) -> io::Result<()> {
    let (histogram, name) = (&stats.histogram, value_name(stats));
    let (Some((least, _)), Some((largest, _))) = (histogram.first(), histogram.last()) else {
        return Ok(());
    };
    let step = ((largest.0 - least.0) / 32 + 1).next_power_of_two();
    let bars: Vec<(String, u64)> = histogram
        .chunk_by(|left, right| left.0.0 / step == right.0.0 / step)
        .map(|values| {
            let low = values[0].0.0 / step * step;
            let high = (low + (step - 1)).min(largest.0);
            let label = match value(stats, Nimber(low)) {
                Value::String(letter) => letter,
                _ if low == high => low.to_string(),
                _ => format!("{low}-{high}"),
            };
            (label, values.iter().map(|(_, count)| count).sum())
        })
        .collect();
    let most = bars.iter().map(|(_, count)| *count).max().unwrap_or(1);
    let labels = bars.iter().map(|(label, _)| label.len()).fold(name.len(), usize::max);
    let counts = most.to_string().len().max("count".len());
    writeln!(out, "\n{:>labels$}  {:>counts$}", name, "count")?;
    bars.iter().try_for_each(|(label, count)| {
        let bar = "#".repeat((BAR * u128::from(*count)).div_ceil(most.into()) as usize);
        writeln!(out, "{label:>labels$}  {count:>counts$}  {bar}")
    })
}
