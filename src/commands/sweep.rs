//! `sweep` and `merge`. Their rows are written as they are found, so they hold no report.

use std::io::Write;
use std::path::PathBuf;

use super::{Context, FormatName, Games, parse};
use crate::count::parse_count;
use crate::drivers::Sweep;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub games: Games,
    /// Give each game up after this heap [default: 2^14]
    #[arg(long, alias = "to", value_name = "N", value_parser = parse_count)]
    pub max: Option<u64>,
    /// Look only at who wins, and not at the nimbers
    #[arg(long)]
    pub outcomes: bool,
    /// Add the number of rare heaps, and the last, for each game without a proved period
    #[arg(long)]
    pub rare: bool,
    /// Take only part I of N, counted from 0; `merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = parse::shard, allow_hyphen_values = true)]
    pub shard: Option<(u64, u64)>,
}

impl Request {
    /// Writes the rows to the output file, or else to `out`.
    pub fn run(self, context: &mut Context, out: &mut (dyn Write + Send)) -> Result<()> {
        let (index, count) = self.shard.unwrap_or((0, 1));
        let sweep = Sweep::new(self.games.family(context)?)
            .with_outcomes(self.outcomes)
            .with_rare_heaps(self.rare)
            .with_shard(index, count)?;
        let sweep = self.max.into_iter().fold(sweep, Sweep::with_max);
        context.choose_format(&[FormatName::Csv])?;
        match &context.output {
            Some(path) => context.tidily(|| sweep.save(path, &context.settings)),
            None => sweep.write(out, &context.settings),
        }
    }
}

/// Joins the `shards` of a sweep into the output file.
pub fn merge(shards: &[PathBuf], context: &Context) -> Result<()> {
    context.choose_format(&[FormatName::Csv])?;
    let Some(output) = &context.output else {
        return Err(Error::input("name the merged file with -o FILE.csv"));
    };
    context.tidily(|| crate::load::merge(shards, output, &context.settings))
}
