//! `stats`: the largest value, records, losing positions, histogram and rare values.

use std::io::{self, Write};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::answer::Answer;
use super::prose::{fact, facts};
use super::selection::Selection;
use super::{Command, Context, Positions, Saves};
use crate::drivers::{count_within, stats, stats_with_sum, table_stats};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;
use crate::laws::{Effort, is_light};
use crate::nimber::Nimber;
use crate::pattern::stats::Tally;
use crate::pattern::{Counts, RareValues, Record, Stats, Sum};
use crate::settings::Settings;
use crate::table::{Bounds, Shape};

/// The longest bar of the histogram, in characters.
const BAR: usize = 40;

/// A table takes seconds if it has more positions or steps than these.
const MANY_POSITIONS: u64 = 1 << 26;
const MANY_STEPS: u64 = 1 << 33;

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
    figures: Figures,
}

enum Figures {
    Listed(Stats, Option<Sum>),
    Counted(Counts),
}

impl Command for Request {
    type Report = Report;

    fn run(self, context: &mut Context) -> Result<Report> {
        let selection = self.positions.select(context)?;
        let Some(saves) = &self.checkpoint else {
            let figures = figures(&selection, self.sum.as_deref(), &context.settings)?;
            return Ok(Report { selection, figures });
        };
        if self.sum.is_some() {
            return Err(Error::input("--sum cannot be used with --checkpoint; drop one"));
        }
        let (game, settings) = (selection.game_to_resume()?, &context.settings);
        let stats = context.resume(saves, game, |it| it.stats(&selection.bounds, settings))?;
        Ok(Report { selection, figures: Figures::Listed(stats, None) })
    }
}

/// From a law where the table is slow and the law says as much, or where there can be no table.
fn figures(selection: &Selection, term: Option<&str>, settings: &Settings) -> Result<Figures> {
    let Selection { family, filter, bounds, whole_game } = selection;
    let listed = || match (term, whole_game) {
        (Some(term), _) => stats_with_sum(family, filter.as_ref(), term, bounds, settings)
            .map(|(stats, sum)| Figures::Listed(stats, Some(sum))),
        (None, Some(game)) => Ok(Figures::Listed(stats(game, bounds, settings)?, None)),
        (None, None) => {
            Ok(Figures::Listed(table_stats(&selection.table(settings)?, settings)?, None))
        }
    };
    let member = family.first()?;
    // A whole heap game also has rare values, and its own way from a period.
    let is_whole_heap =
        filter.is_none() && term.is_none() && member.game.rules.heap_rules().is_some();
    if !family.is_one_game() || is_whole_heap || !is_slow_to_list(&member.game, bounds) {
        return listed();
    }
    let counted = |effort| count_within(&member, (filter.as_ref(), term), bounds, effort, settings);
    let early = counted(Effort::Brief)?.ok();
    // A table would add only the histogram, and that must fit in memory.
    let is_all = |counts: &&Counts| {
        let values = counts.max.as_ref().map_or(0, |max| max.nimber.0);
        counts.histogram.is_some() || Tally::bytes_needed(values) > settings.memory.into()
    };
    if let Some(counts) = early.as_ref().filter(is_all) {
        return Ok(Figures::Counted(counts.clone()));
    }
    match listed() {
        Err(limit) if limit.kind() == ErrorKind::Limit => {
            let counts = early.map_or_else(|| counted(Effort::Full), |counts| Ok(Ok(counts)))?;
            let explained = |why| Error::limit(format_args!("{limit}. {why}"));
            counts.map(Figures::Counted).map_err(explained)
        }
        figures => figures,
    }
}

/// Whether the table within `bounds` would take seconds, or cannot be had.
fn is_slow_to_list(game: &Game, bounds: &Bounds) -> bool {
    let is_quick = |shape: Arc<dyn Shape>| {
        shape.len() <= MANY_POSITIONS
            && (game.rules.rule_file().is_none() || is_light(game, &*shape, MANY_STEPS))
    };
    let columns = game.rules.dimension() as u32;
    // Finding the shape of a box tries the domain on all of it.
    let is_vast =
        |end: u64| game.rules.rule_file().is_some() && end.saturating_pow(columns) > MANY_POSITIONS;
    bounds.end().is_some_and(|end| is_vast(end) || !game.rules.shape(bounds).is_ok_and(is_quick))
}

#[derive(Serialize)]
struct Json<'a> {
    game: String,
    positions: Digits,
    max: Option<Nimber>,
    max_at: Option<Value>,
    zeros: Digits,
    first_zeros: Vec<Value>,
    record_count: Option<u64>,
    records: Option<Vec<(Value, Nimber)>>,
    rare: Option<&'a RareValues>,
    theorem: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sum: Option<Digits>,
    /// Streamed, because in games like Nim it is as long as the table.
    #[serde(serialize_with = "pairs")]
    histogram: &'a Figures,
}

/// A number that may be too large for any type of number.
type Digits = Box<RawValue>;

fn digits(number: impl ToString) -> Digits {
    RawValue::from_string(number.to_string()).expect("a number")
}

fn pairs<S: Serializer>(figures: &Figures, out: S) -> Result<S::Ok, S::Error> {
    match figures {
        Figures::Listed(stats, _) => {
            out.collect_seq(stats.histogram.iter().map(|it| (figures.value(it.0), it.1)))
        }
        Figures::Counted(Counts { histogram: Some(all), .. }) => {
            out.collect_seq(all.iter().map(|it| (figures.value(it.0), digits(&it.1))))
        }
        Figures::Counted(_) => out.serialize_none(),
    }
}

impl Figures {
    fn holds_outcomes(&self) -> bool {
        match self {
            Self::Listed(stats, _) => stats.holds_outcomes,
            Self::Counted(counts) => counts.holds_outcomes,
        }
    }

    fn sum(&self) -> Option<&Sum> {
        let (Self::Listed(_, sum) | Self::Counted(Counts { sum, .. })) = self;
        sum.as_ref()
    }

    fn value_name(&self) -> &'static str {
        if self.holds_outcomes() { "outcome" } else { "nimber" }
    }

    /// A number, or the letter of an outcome.
    fn value(&self, nimber: Nimber) -> Value {
        if self.holds_outcomes() {
            ["P", "N", "D"][nimber.0 as usize].into()
        } else {
            nimber.0.into()
        }
    }

    /// A number or a name where there is one coordinate, and otherwise an array of them.
    fn position(&self, coordinates: &[i64]) -> Value {
        let name = |(column, &coordinate): (_, &i64)| {
            let label = match self {
                Self::Listed(stats, _) => stats.label(column, coordinate),
                Self::Counted(counts) => counts.label(column, coordinate),
            };
            label.map_or(coordinate.into(), Value::from)
        };
        match coordinates {
            [only] => name((0, only)),
            _ => coordinates.iter().enumerate().map(name).collect(),
        }
    }

    /// One bar per value, or per range of values where there are many.
    fn write_histogram<C>(
        &self,
        histogram: &[(Nimber, C)],
        total: impl Fn(&[(Nimber, C)]) -> BigInt,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (Some((least, _)), Some((largest, _))) = (histogram.first(), histogram.last()) else {
            return Ok(());
        };
        let (step, name) =
            (((largest.0 - least.0) / 32 + 1).next_power_of_two(), self.value_name());
        let bars: Vec<(String, BigInt)> = histogram
            .chunk_by(|left, right| left.0.0 / step == right.0.0 / step)
            .map(|values| {
                let low = values[0].0.0 / step * step;
                let high = (low + (step - 1)).min(largest.0);
                let label = match self.value(Nimber(low)) {
                    Value::String(letter) => letter,
                    _ if low == high => low.to_string(),
                    _ => format!("{low}-{high}"),
                };
                (label, total(values))
            })
            .collect();
        let most = bars.iter().map(|(_, count)| count).max().expect("a bar");
        let labels = bars.iter().map(|(label, _)| label.len()).fold(name.len(), usize::max);
        let counts = most.to_string().len().max("count".len());
        writeln!(out, "\n{:>labels$}  {:>counts$}", name, "count")?;
        bars.iter().try_for_each(|(label, count)| {
            let bar = "#".repeat((count * BAR).div_ceil(most).try_into().unwrap_or(BAR));
            writeln!(out, "{label:>labels$}  {count:>counts$}  {bar}")
        })
    }
}

impl Answer for Report {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let figures = &self.figures;
        let play = if self.selection.family.is_misere() { ", misère" } else { "" };
        fact(out, "game", format_args!("{}{play}", self.selection.name()))?;
        let (positions, others) = match figures {
            Figures::Listed(stats, _) => (stats.positions.to_string(), stats.facts()),
            Figures::Counted(counts) => (counts.positions.to_string(), counts.facts()),
        };
        fact(out, "positions", positions)?;
        figures.sum().into_iter().try_for_each(|sum| fact(out, "sum", sum))?;
        facts(out, others)?;
        match figures {
            Figures::Listed(stats, _) => {
                let total = |some: &[(_, u64)]| some.iter().map(|it| it.1).sum::<u64>().into();
                figures.write_histogram(&stats.histogram, total, out)
            }
            Figures::Counted(counts) => {
                let total = |some: &[(_, Sum)]| some.iter().map(|it| &it.1.0).sum();
                figures.write_histogram(counts.histogram.as_deref().unwrap_or_default(), total, out)
            }
        }
    }

    fn json(&self) -> impl Serialize {
        let figures = &self.figures;
        let (positions, zeros, first_zeros, max, records, rare, theorem) = match figures {
            Figures::Listed(it, _) => {
                let of_nimbers = Some(it).filter(|it| !it.holds_outcomes);
                let max = of_nimbers.map(|it| (it.max, &it.max_at));
                let records = of_nimbers.map(|it| (it.record_count, &it.records));
                (
                    digits(it.positions),
                    digits(it.zeros),
                    &it.first_zeros,
                    max,
                    records,
                    it.rare.as_ref(),
                    None,
                )
            }
            Figures::Counted(it) => {
                let max = it.max.as_ref().map(|max| (max.nimber, &max.position));
                let records = it.records.as_ref().map(|all| (all.len() as u64, all));
                (
                    digits(&it.positions),
                    digits(&it.zeros),
                    &it.first_zeros,
                    max,
                    records,
                    None,
                    Some(it.theorem),
                )
            }
        };
        let record = |record: &Record| (figures.position(&record.position), record.nimber);
        Json {
            game: self.selection.family.to_string(),
            positions,
            max: max.map(|max| max.0),
            max_at: max.map(|max| figures.position(max.1)),
            zeros,
            first_zeros: first_zeros.iter().map(|zero| figures.position(zero)).collect(),
            record_count: records.map(|records| records.0),
            records: records.map(|records| records.1.iter().map(record).collect()),
            rare,
            theorem,
            sum: figures.sum().map(digits),
            histogram: figures,
        }
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        let (figures, sum) = (&self.figures, self.figures.sum().map(Sum::to_string));
        let counts: Box<dyn Iterator<Item = (Value, Value)>> = match figures {
            Figures::Listed(stats, _) => {
                Box::new(stats.histogram.iter().map(|it| (figures.value(it.0), it.1.into())))
            }
            Figures::Counted(Counts { histogram: Some(all), .. }) => {
                Box::new(all.iter().map(|it| (figures.value(it.0), it.1.to_string().into())))
            }
            Figures::Counted(counts) => {
                Box::new([("all".into(), counts.positions.to_string().into())].into_iter())
            }
        };
        counts.map(move |(value, count)| {
            let mut row = json!({figures.value_name(): value, "count": count});
            if let Some(sum) = &sum {
                row["sum"] = sum.as_str().into();
            }
            row
        })
    }
}
