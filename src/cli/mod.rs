//! The command line: a thin layer on the library's public calls.
//!
//! The Python package compiles this folder too, and runs the commands as their [`host::Host`].

mod answer;
mod certificate;
mod checkpoint;
mod commands;
pub mod context;
mod destination;
pub mod failure;
mod flags;
pub mod host;
mod inputs;
pub mod progress;
mod prose;
mod selection;
pub mod signals;

use std::ffi::OsString;

use clap::Parser;

use commands::Command;
use context::{CommonFlags, Context};

/// Nimber tables, proved periods and pictures for impartial games
#[derive(Parser)]
#[command(
    name = "nimbers",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  nimbers period kayles                  find a period and prove it
  nimbers table 0.137 --to 100           the nimbers of heaps 0 to 100
  nimbers plot officers --to 1e5 -o officers.png
  nimbers games                          every game and notation

Counts may be written 1000000, 1_000_000, 1e6 or 2^20. Ranges include both ends."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: CommonFlags,
}

/// Runs the program on its name and `arguments`, and gives the exit code. A run that a signal
/// stops does not return, but dies of that signal.
pub fn main(arguments: &[OsString]) -> u8 {
    let Cli { command, common } = Cli::parse_from(arguments);
    let typed = arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    // The context is dropped, and the progress bar with it, before a failure is reported.
    match Context::new(common, typed).and_then(|context| command.run(&context)) {
        Ok(()) => 0,
        Err(failure) => {
            let (signal, code) = (failure.signal, failure.report());
            signal.into_iter().for_each(signals::die_of);
            code
        }
    }
}
