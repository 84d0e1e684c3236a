//! `play`: a dialogue on standard input and output.

use std::io::{self, BufRead, IsTerminal, Write};

use super::terminal::Terminal;
use crate::commands::prose::paragraphs;
use crate::commands::{Games, Play};
use crate::{Error, ErrorKind, Game, Move, Opponent, Outcome, Position, Result};

/// The most legal moves that `moves` lists.
const LISTED_MOVES: usize = 50;

#[derive(clap::Args)]
pub struct Request {
    /// A name or a notation, such as nim or grid:4x4:1,2; `nimbers games` lists them
    game: String,
    /// Where the game starts, such as 1,3,5,7 or HTHH
    #[arg(required = true)]
    position: Vec<String>,
    #[command(flatten)]
    play: Play,
    /// Let the program move first
    #[arg(long)]
    second: bool,
}

pub fn run(
    Request { game, position, play, second }: Request,
    terminal: &mut Terminal,
) -> Result<()> {
    if terminal.is_output_given {
        return Err(Error::input("play is a dialogue; for a file or JSON, use `solve`"));
    }
    if position.iter().any(|word| word == "+") {
        return Err(Error::input("play takes one game; `solve` takes sums of several"));
    }
    if position == ["-"] || Game::file_in(&game) == Some("-".as_ref()) {
        return Err(Error::input(
            "play reads your moves from standard input; give the position as an argument, and a \
             graph as a file",
        ));
    }
    let start = Games { source: game.into(), play }.position(&position, &mut terminal.context)?;
    let mut opponent = Opponent::new(start.game(), &terminal.context.settings)?;
    // The first position is the dearest, and one out of reach should be refused before play.
    opponent.outcome(&start)?;
    terminal.reporter.stop();
    let (input, out) = (io::stdin().lock(), io::stdout().lock());
    let echoes = !input.is_terminal();
    Dialogue { opponent, input, out, echoes }.play(start.clone(), !second)
}

struct Dialogue<'a> {
    opponent: Opponent<'a>,
    input: io::StdinLock<'static>,
    out: io::StdoutLock<'static>,
    /// Piped input is repeated, so that the output reads as a terminal would.
    echoes: bool,
}

impl Dialogue<'_> {
    fn say(&mut self, text: impl AsRef<str>) -> Result<()> {
        Ok(paragraphs(&mut self.out, text.as_ref())?)
    }

    fn play(&mut self, mut position: Position, mut is_yours: bool) -> Result<()> {
        let ending = if position.game().is_misere() { "wins" } else { "loses" };
        self.say(format!("{} The player who cannot move {ending}.", position.game().describe()))?;
        self.help(&position)?;
        loop {
            write!(self.out, "\nposition {position}\n{}", position.drawing().unwrap_or_default())?;
            if self.opponent.moves(&position, 1)?.is_empty() {
                let verdict = match (self.opponent.outcome(&position)?, is_yours) {
                    (Outcome::D, _) => "It is a draw.",
                    (Outcome::N, true) | (Outcome::P, false) => "You win.",
                    _ => "I win.",
                };
                return self.say(format!("The game is over. {verdict}"));
            }
            let made =
                if is_yours { self.ask(&position)? } else { self.opponent.best_move(&position)? };
            let Some(made) = made else { return self.say("The game is left unfinished.") };
            self.say(format!("{} {}.", if is_yours { "You" } else { "I" }, made.words))?;
            (position, is_yours) = (made.position, !is_yours);
        }
    }

    fn help(&mut self, position: &Position) -> Result<()> {
        let prompt = position.move_prompt();
        self.say(format!("To move, type {prompt}. You may also type hint, moves or quit."))
    }

    /// Asks until there is a legal move, or the player leaves.
    fn ask(&mut self, position: &Position) -> Result<Option<Move>> {
        loop {
            write!(self.out, "your move> ")?;
            self.out.flush()?;
            let mut bytes = Vec::new();
            let has_ended = self.input.read_until(b'\n', &mut bytes)? == 0;
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim_start_matches('\u{feff}').trim();
            if self.echoes || has_ended {
                writeln!(self.out, "{line}")?;
            }
            // A move comes first, because a graph may well have a position called `exit`.
            let refusal = match self.opponent.read_move(position, line) {
                Ok(made) => return Ok(Some(made)),
                Err(error) if error.kind() == ErrorKind::Input => error,
                Err(error) => return Err(error),
            };
            match line.to_lowercase().as_str() {
                "" if !has_ended => {}
                "" | "quit" | "q" | "exit" => return Ok(None),
                "help" | "?" => self.help(position)?,
                "hint" => self.hint(position)?,
                "moves" => self.list(position)?,
                _ => self.say(format!("That is no move: {refusal}. Try again."))?,
            }
        }
    }

    fn hint(&mut self, position: &Position) -> Result<()> {
        let best = self.opponent.best_move(position)?.expect("the game is not over");
        let advice = format!("{} -> {}", best.words, best.position);
        let hint = match self.opponent.outcome(position)? {
            Outcome::N => format!("You can win: {advice}"),
            Outcome::D => format!("You can draw: {advice}"),
            Outcome::P => "Every move loses against best play.".to_owned(),
        };
        self.say(hint)
    }

    fn list(&mut self, position: &Position) -> Result<()> {
        let moves = self.opponent.moves(position, LISTED_MOVES + 1)?;
        for legal in moves.iter().take(LISTED_MOVES) {
            writeln!(self.out, "  {} -> {}", legal.words, legal.position)?;
        }
        if moves.len() > LISTED_MOVES { self.say("  and more") } else { Ok(()) }
    }
}
