//! Runs a command, with what only a command line needs.

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};

use itertools::Itertools;

use super::arguments::{Cli, Command};
use super::terminal::{Terminal, print};
use crate::commands::{FormatName, games, sweep};
use crate::prose::quoted;
use crate::{ClaimStatus, Error, Result};

const FALSE: u8 = 1;
const UNDECIDED: u8 = 3;

/// Runs the `command` that was read from the `typed` words, and gives its exit code.
pub fn run(command: Command, typed: &[OsString], terminal: &mut Terminal) -> Result<u8> {
    match command {
        Command::Table(request) => _ = terminal.answer(request)?,
        Command::Period(request) => _ = terminal.answer(request)?,
        Command::Stats(request) => _ = terminal.answer(request)?,
        Command::Guess(request) => _ = terminal.answer(request)?,
        Command::Learn(request) => _ = terminal.answer(request)?,
        Command::Quotient(request) => _ = terminal.answer(request)?,
        Command::Play(request) => super::play::run(request, terminal)?,
        Command::Verify(request) => match terminal.answer(request)?.verdict.status {
            ClaimStatus::False => return Ok(FALSE),
            ClaimStatus::Undecided => return Ok(UNDECIDED),
            ClaimStatus::Proved | ClaimStatus::Holds => {}
        },
        Command::Solve { words, mut request } => {
            for part in words.split(|word| word == "+") {
                let [game, position @ ..] = part else {
                    return Err(Error::input("put a game and a position on each side of every +"));
                };
                request.sum.push((game.clone().into(), position.to_vec()));
            }
            terminal.answer(request)?;
        }
        Command::Identify { words, mut request } => {
            if !words.concat().is_empty() {
                request.values = words.join(" ").into();
            } else if io::stdin().is_terminal() {
                return Err(Error::input("give the values, as in 0,1,2,3,1,4, or name a file"));
            }
            terminal.answer(request)?;
        }
        Command::Plot(_) if !terminal.is_output_given => {
            return Err(Error::input("a plot needs a file; add -o FILE.png or -o FILE.svg"));
        }
        Command::Plot(request) => _ = terminal.answer(request)?,
        Command::Report(mut request) => {
            if !terminal.is_output_given {
                terminal.context.format = Some(FormatName::Text);
            }
            let words = typed[1..].iter().map(|word| quoted(&word.to_string_lossy())).join(" ");
            request.command = Some(format!("nimbers {words}"));
            terminal.answer(request)?;
        }
        Command::Sweep { checkpoint: Some(_), .. } => {
            return Err(Error::input("a sweep resumes from its -o file; leave out --checkpoint"));
        }
        Command::Sweep { request, .. } => {
            let mut out = BufWriter::new(io::stdout());
            request.run(&mut terminal.context, &mut out)?;
            out.flush()?;
        }
        Command::Merge { shards } => sweep::merge(&shards, &terminal.context)?,
        Command::Games { rules: None, .. } => _ = terminal.answer(games::Request)?,
        Command::Games { rules: Some(source), ranges } => {
            terminal.answer(games::RulesRequest { source, ranges })?;
        }
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::parser(), "nimbers", &mut script);
            let write = |out: &mut dyn Write| Ok(out.write_all(&script)?);
            match terminal.context.output_file()? {
                Some(file) => terminal.context.save(&file, write)?,
                None => print(write)?,
            }
        }
    }
    Ok(0)
}
