//! Standard output and standard error, and the context that the common flags ask for.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::progress::Reporter;
use super::signals::Signals;
use crate::commands::{Command, Context, FormatName, Render, execute, parse};
use crate::{Error, ErrorKind, Result, Settings, parse_size};

#[derive(clap::Args)]
#[command(next_help_heading = "Common options", next_display_order = 100)]
pub struct CommonFlags {
    /// Write to FILE, in the format of its extension; - is standard output
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format, whatever the extension
    #[arg(long, global = true, ignore_case = true)]
    format: Option<FormatName>,
    /// Short for --format json
    #[arg(long, global = true)]
    json: bool,
    /// Threads to use; the results are the same [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = parse::threads)]
    threads: Option<usize>,
    /// Refuse a job that needs more, such as 512M or 2G [default: 3/4 of what the system allows]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Show no progress
    #[arg(short, long, global = true)]
    quiet: bool,
}

pub struct Terminal {
    pub context: Context,
    pub reporter: Arc<Reporter>,
    /// Whether the user said anything about the output.
    pub is_output_given: bool,
}

impl Terminal {
    pub fn open(flags: CommonFlags, signals: &Signals) -> Result<Self> {
        let format = match (flags.format, flags.json) {
            (format, false) => format,
            (None | Some(FormatName::Json), true) => Some(FormatName::Json),
            (Some(_), true) => return Err(Error::input("--json and --format disagree; drop one")),
        };
        // Rayon would panic if it had to start its threads later and could not.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(flags.threads.unwrap_or(0));
        pool.build_global().map_err(|error| {
            Error::limit(format_args!("cannot start the threads: {error}; lower --threads"))
        })?;
        signals.install()?;
        let quiet = flags.quiet || std::env::var_os("NIMBERS_QUIET").is_some();
        let reporter = Reporter::start(quiet, signals.clone());
        let settings = flags.memory.into_iter().fold(Settings::default(), Settings::with_memory);
        let is_output_given = flags.output.is_some() || format.is_some();
        let bar = reporter.clone();
        let context = Context {
            settings: settings.with_progress(reporter.clone()),
            output: flags.output.filter(|path| path != Path::new("-")),
            format,
            warn: Box::new(move |warning| {
                bar.clear();
                complain("warning", warning);
            }),
            may_stop_at_once: signals.exits_at_once.clone(),
            inputs: Vec::new(),
            certificate: None,
        };
        Ok(Self { context, reporter, is_output_given })
    }

    /// Runs `request`, and writes its report to the output file or to standard output.
    pub fn answer<C: Command>(&mut self, request: C) -> Result<C::Report> {
        let format = self.context.choose_format(request.formats())?;
        let is_binary = matches!(format, FormatName::Npy | FormatName::Nimt | FormatName::Png);
        if is_binary && self.context.output.is_none() && io::stdout().is_terminal() {
            return Err(Error::input(format_args!(
                "{format} is not for a terminal; add -o FILE.{format}"
            )));
        }
        execute(request, &mut self.context, |report, format, settings| {
            self.reporter.stop();
            print(|out| report.write(format, out, settings))
        })
    }
}

pub fn print(contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = contents(&mut out).and_then(|()| Ok(out.flush()?));
    written.map_err(|error| match error.kind() {
        ErrorKind::Io => error.within("cannot write the output"),
        _ => error,
    })
}

/// With standard error gone there is nobody to tell, and that is no reason to stop.
pub fn complain(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}
