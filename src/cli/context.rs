//! The flags that every command takes, and what a command is given to work with.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use nimbers::{Family, Game, Settings};

use super::destination::OutputFlags;
use super::failure::{Failure, Result};
use super::host::Host;
use super::inputs::Inputs;
use super::progress::Reporter;
use super::signals::Signals;

/// More is a slip of the keyboard, and starting them all would hang the machine.
const MOST_THREADS: u64 = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options", next_display_order = 100)]
pub struct CommonFlags {
    #[command(flatten)]
    pub output: OutputFlags,

    /// Threads to use; the results are the same [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,

    /// Refuse a job that needs more, such as 512M or 2G [default: 3/4 of what the system allows]
    #[arg(long, global = true, value_name = "SIZE", value_parser = nimbers::parse_size)]
    pub memory: Option<u64>,

    /// Show no progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

fn threads(text: &str) -> std::result::Result<usize, String> {
    match nimbers::parse_count(text).map_err(|error| error.to_string())? {
        count @ 1..=MOST_THREADS => Ok(count as usize),
        _ => Err(format!("use 1 to {MOST_THREADS} threads")),
    }
}

pub struct Context {
    pub settings: Settings,
    pub output: OutputFlags,
    pub signals: Signals,
    pub reporter: Arc<Reporter>,
    pub host: Option<Arc<dyn Host>>,
    /// The words that followed the program's name. There are none under a host.
    pub typed: Vec<String>,
    pub inputs: Inputs,
}

impl Context {
    pub fn new(flags: CommonFlags, typed: Vec<String>) -> Result<Self> {
        // Rayon would panic if it had to start its threads later and could not.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(flags.threads.unwrap_or(0));
        pool.build_global().map_err(|error| {
            Failure::limit(format!("cannot start the threads: {error}; lower --threads"))
        })?;
        let signals = Signals::install().map_err(nimbers::Error::from)?;
        let reporter = Reporter::start(
            flags.quiet || std::env::var_os("NIMBERS_QUIET").is_some(),
            signals.clone(),
        );
        let mut settings = Settings::default().with_progress(reporter.clone());
        if let Some(bytes) = flags.memory {
            settings = settings.with_memory(bytes);
        }
        let (output, inputs) = (flags.output, Inputs::default());
        Ok(Self { settings, output, signals, reporter, host: None, typed, inputs })
    }

    /// Call this before reading `path`: it fails if `-o` names that file.
    pub fn will_read(&self, path: impl AsRef<Path>) -> Result {
        self.inputs.add(path.as_ref())?;
        self.output.path().map_or(Ok(()), |output| self.inputs.protect("-o", output))
    }

    /// The family that `notation` names, or that it stands for in the host.
    pub fn family(&self, notation: &str, ranges: &[String]) -> Result<Family> {
        Game::file_in(notation).map_or(Ok(()), |path| self.will_read(path))?;
        let held = self.host.as_ref().and_then(|host| host.family(notation, ranges));
        Ok(held.unwrap_or_else(|| Family::parse_with(notation, ranges, &self.settings))?)
    }

    /// The same for a single game, in which an `x` is no wildcard.
    pub fn game(&self, notation: &str) -> Result<Game> {
        Game::file_in(notation).map_or(Ok(()), |path| self.will_read(path))?;
        let held = self.host.as_ref().and_then(|host| host.family(notation, &[])).transpose()?;
        match held.map(|family| family.only_game()).transpose()?.flatten() {
            Some(game) => Ok(game),
            None => Ok(Game::parse_with(notation, &self.settings)?),
        }
    }

    pub fn warn(&self, warning: impl ToString) {
        match &self.host {
            Some(host) => host.warn(warning.to_string()),
            // A warning that cannot be shown is no reason to stop.
            None => drop(writeln!(std::io::stderr(), "warning: {}", warning.to_string())),
        }
    }

    /// Whether the result would go to standard output without the user having asked for that.
    pub fn lacks_output(&self) -> bool {
        self.host.is_none() && !self.output.is_given()
    }
}
