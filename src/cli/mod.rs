//! The command line, which maps flags to the requests of `commands` and prints their reports.

mod arguments;
mod play;
pub mod progress;
mod run;
mod signals;
mod terminal;

use std::ffi::OsString;

use clap::FromArgMatches;

use crate::ErrorKind;
use arguments::Cli;
use signals::Signals;
use terminal::Terminal;

const BAD_INPUT: u8 = 2;
pub const LIMIT_OR_IO: u8 = 3;

/// Runs the program on its name and `arguments`, and gives the exit code. A run that a signal
/// stops does not return, but dies of that signal.
pub fn main(arguments: &[OsString]) -> u8 {
    let Cli { command, common } = Cli::from_arg_matches(&Cli::parser().get_matches_from(arguments))
        .unwrap_or_else(|error| error.exit());
    let signals = Signals::default();
    // The terminal is dropped, and the progress bar with it, before an error is reported.
    let result = Terminal::open(common, &signals)
        .and_then(|mut terminal| run::run(command, arguments, &mut terminal));
    let code = result.unwrap_or_else(|error| match error.kind() {
        ErrorKind::ClosedPipe => 0,
        // Only a signal cancels, and the program is about to die of it.
        ErrorKind::Cancelled => LIMIT_OR_IO,
        kind => {
            terminal::complain("error", error);
            if kind == ErrorKind::Input { BAD_INPUT } else { LIMIT_OR_IO }
        }
    });
    signals.die_of_pending().unwrap_or(code)
}
