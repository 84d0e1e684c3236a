//! A request and a report for each command, shared by the program and the Python package.
//!
//! A request holds what the user asked, with its games not yet read. Its fields are the command's
//! flags, and their comments its `--help`. Its report writes itself in every format of the command,
//! JSON included. No command calls another.

mod answer;
mod context;
mod format;
pub mod games;
pub mod guess;
pub mod identify;
pub mod learn;
pub mod parse;
pub mod period;
pub mod plot;
pub(crate) mod prose;
pub mod quotient;
pub mod report;
mod selection;
pub mod solve;
pub mod stats;
pub mod sweep;
pub mod table;
pub mod verify;

use std::any::Any;
use std::io::Write;

use crate::error::{Error, ErrorKind, Result};
use crate::settings::Settings;
pub use context::{Certificate, Context, Saves};
pub use format::FormatName;
pub use selection::{Counting, Games, Play, Positions, Region, Source};

/// What the request of every command does.
pub trait Command {
    type Report: Render;

    /// The first is the default, and of two with one extension the later gets it.
    fn formats(&self) -> &'static [FormatName] {
        &[FormatName::Text, FormatName::Json, FormatName::Csv]
    }

    fn run(self, context: &mut Context) -> Result<Self::Report>;
}

/// What the report of every command does.
pub trait Render: Any + Send + Sync {
    /// `format` is one of the command's [`formats`](Command::formats).
    fn write(&self, format: FormatName, out: &mut dyn Write, settings: &Settings) -> Result<()>;

    /// Whether this report turned out to have nothing to show in `format`.
    fn lacks(&self, _format: FormatName) -> bool {
        false
    }

    /// What a reader must know and `format` does not show.
    fn warning(&self, _format: FormatName) -> Option<String> {
        None
    }

    /// The proof as a program for MONA, or else the reason why there is none. `None` if the report
    /// already makes that plain.
    fn certificate(&self) -> Option<Result<String, &'static str>> {
        None
    }
}

/// Runs `request`, and writes its report to the output file, or else passes it to `print`.
pub fn execute<C: Command>(
    request: C,
    context: &mut Context,
    print: impl FnOnce(&C::Report, FormatName, &Settings) -> Result<()>,
) -> Result<C::Report> {
    // A report that could not be written must be refused before the work.
    let format = context.choose_format(request.formats())?;
    let file = context.output_file()?;
    let report = request.run(context)?;
    if let Some(warning) = report.warning(format) {
        (context.warn)(&warning);
    }
    let written = match file {
        Some(file) => context.save(&file, |out| report.write(format, out, &context.settings)),
        None => print(&report, format, &context.settings),
    };
    // A reader that went away changes nothing else: a false claim is still false.
    written
        .or_else(|error| if error.kind() == ErrorKind::ClosedPipe { Ok(()) } else { Err(error) })?;
    // The certificate comes last, so that its failure does not cost the report.
    if let Some(file) = &context.certificate
        && let Some(program) = report.certificate()
    {
        let missing = |reason| Error::limit(format_args!("no certificate was written: {reason}"));
        let program = program.map_err(missing)?;
        context.save(file, |out| Ok(out.write_all(program.as_bytes())?))?;
    }
    Ok(report)
}
