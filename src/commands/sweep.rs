//! `sweep` and `merge`. Their rows are written as they are found, so they hold no report.

use std::io::Write;
use std::path::PathBuf;

use super::{Context, FormatName, Games};
use crate::drivers::Sweep;
use crate::error::{Error, Result};

pub struct Request {
    pub games: Games,
    pub max: Option<u64>,
    pub outcomes: bool,
    pub rare: bool,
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
