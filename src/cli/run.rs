//! From a command's flags to its request.

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};

use super::arguments::{Cli, Command};
use super::terminal::{Terminal, print};
use crate::commands::{
    Source, games, guess, identify, learn, period, plot, quotient, report, solve, stats, sweep,
    table, verify,
};
use crate::{ClaimStatus, Error, Result};

const FALSE: u8 = 1;
const UNDECIDED: u8 = 3;

/// Runs the `command` that was read from the `typed` words, and gives its exit code.
pub fn run(command: Command, typed: &[OsString], terminal: &mut Terminal) -> Result<u8> {
    match command {
        Command::Table { region, filter, genus, checkpoint } => {
            let (region, checkpoint) = (region.into(), checkpoint.into());
            terminal.answer(table::Request { region, filter: filter.filter, genus, checkpoint })?;
        }
        Command::Period { games, max, outcomes, checkpoint } => {
            let (games, checkpoint) = (games.into(), checkpoint.into());
            terminal.answer(period::Request { games, max, outcomes, checkpoint })?;
        }
        Command::Stats { region, filter, sum, checkpoint } => {
            let (region, checkpoint) = (region.into(), checkpoint.into());
            terminal.answer(stats::Request { region, filter: filter.filter, sum, checkpoint })?;
        }
        Command::Solve { sum, play, explain, max_moves, checkpoint } => {
            let part = |words: &[String]| match words {
                [] => Err(Error::input("put a game and a position on each side of every +")),
                [game, position @ ..] => Ok((play.games(game), position.to_vec())),
            };
            let sum = sum.split(|word| word == "+").map(part).collect::<Result<_>>()?;
            let checkpoint = checkpoint.into();
            terminal.answer(solve::Request { sum, explain, max_moves, checkpoint })?;
        }
        Command::Play { game, position, play, second } => {
            super::play::run(&game, &position, &play, second, terminal)?;
        }
        Command::Verify { region, claim, with, filter, certificate } => {
            let with = with.iter().map(|text| named_game(text)).collect::<Result<_>>()?;
            let (region, certificate) = (region.into(), certificate.path);
            let request = verify::Request { region, claim, with, filter, certificate };
            match terminal.answer(request)?.verdict.status {
                ClaimStatus::False => return Ok(FALSE),
                ClaimStatus::Undecided => return Ok(UNDECIDED),
                ClaimStatus::Proved | ClaimStatus::Holds => {}
            }
        }
        Command::Guess { region, filter } => {
            terminal.answer(guess::Request { region: region.into(), filter })?;
        }
        Command::Learn { games, outcomes, base, to, certificate } => {
            let (games, certificate) = (games.into(), certificate.path);
            terminal.answer(learn::Request { games, outcomes, base, to, certificate })?;
        }
        Command::Identify { values, to, max_matches } => {
            let text = values.join(" ");
            if text.is_empty() && io::stdin().is_terminal() {
                return Err(Error::input("give the values, as in 0,1,2,3,1,4, or name a file"));
            }
            let values = Source::Notation(if text.is_empty() { "-".into() } else { text });
            terminal.answer(identify::Request { values, to, max_matches })?;
        }
        Command::Quotient { games, to, budget, checkpoint } => {
            let (games, checkpoint) = (games.into(), checkpoint.into());
            terminal.answer(quotient::Request { games, to, budget, checkpoint })?;
        }
        Command::Plot { .. } if !terminal.is_output_given => {
            return Err(Error::input("a plot needs a file; add -o FILE.png or -o FILE.svg"));
        }
        Command::Plot { region, filter, kind, width, title } => {
            let (region, filter) = (region.into(), filter.filter);
            terminal.answer(plot::Request { region, filter, kind, width, title })?;
        }
        Command::Report { .. } if !terminal.is_output_given => {
            return Err(Error::input("a report needs a file; add -o FILE.html"));
        }
        Command::Report { region } => {
            let words: Vec<_> = typed[1..].iter().map(|it| quoted(&it.to_string_lossy())).collect();
            let command = Some(format!("nimbers {}", words.join(" ")));
            terminal.answer(report::Request { region: region.into(), command })?;
        }
        Command::Sweep { checkpoint: Some(_), .. } => {
            return Err(Error::input("a sweep resumes from its -o file; leave out --checkpoint"));
        }
        Command::Sweep { games, max, outcomes, rare, shard, checkpoint: None } => {
            let request = sweep::Request { games: games.into(), max, outcomes, rare, shard };
            let mut out = BufWriter::new(io::stdout());
            request.run(&mut terminal.context, &mut out)?;
            out.flush()?;
        }
        Command::Merge { shards } => sweep::merge(&shards, &terminal.context)?,
        Command::Games { rules: None, .. } => {
            terminal.answer(games::Request)?;
        }
        Command::Games { rules: Some(game), ranges } => {
            terminal.answer(games::RulesRequest { source: Source::Notation(game), ranges })?;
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

fn named_game(text: &str) -> Result<(String, Source)> {
    let missing = || Error::input(format_args!("--with needs a name and a game, as in H={text}"));
    let (name, game) = text.split_once('=').ok_or_else(missing)?;
    Ok((name.to_owned(), Source::Notation(game.to_owned())))
}

/// `word` as a POSIX shell needs it.
fn quoted(word: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "-_.,:/=+%@".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
