//! `--checkpoint`, for the commands that can resume.

use std::path::{Path, PathBuf};
use std::time::Duration;

use nimbers::{Checkpoint, Game};

use super::context::Context;
use super::failure::{Failure, Result};

#[derive(clap::Args)]
pub struct CheckpointFlags {
    /// Keep the values in this .nimt file as the run goes, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Seconds between saves; a large table waits longer
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    #[arg(requires = "checkpoint", allow_negative_numbers = true)]
    checkpoint_every: Duration,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("write a number of seconds, such as 60 or 0.5")
}

impl CheckpointFlags {
    /// For a family or a filtered table.
    pub fn refuse(&self) -> Result {
        const ONE_GAME: &str = "a checkpoint holds one whole game; drop it, or --for and --where";
        self.checkpoint.as_ref().map_or(Ok(()), |_| Err(Failure::input(ONE_GAME)))
    }

    /// The file, if one is named, and the time between saves.
    pub fn file(&self, context: &Context) -> Result<Option<(&Path, Duration)>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        if context.output.writes_to(path) {
            return Err(Failure::input("-o would overwrite the checkpoint; name two files"));
        }
        context.inputs.protect("--checkpoint", path)?;
        Ok(Some((path, self.checkpoint_every)))
    }

    /// Runs `resumed` if there is a checkpoint, so that a signal lets it save, and else `plain`.
    pub fn run<T>(
        &self,
        context: &Context,
        game: &Game,
        plain: impl FnOnce() -> nimbers::Result<T>,
        resumed: impl FnOnce(&mut Checkpoint) -> nimbers::Result<T>,
    ) -> Result<T> {
        let Some((path, interval)) = self.file(context)? else { return Ok(plain()?) };
        context.signals.deferred(|| Ok(resumed(&mut Checkpoint::open(path, game, interval)?)?))
    }
}
