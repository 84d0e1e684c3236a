use std::io::{self, Write};

use nimbers::{Move, Outcome, Position, Solution, parse_count};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::cli::answer::{Answer, answer};
use crate::cli::checkpoint::CheckpointFlags;
use crate::cli::context::Context;
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::PlayFlags;
use crate::cli::prose::{fact, paragraphs};

/// Text does not repeat a position of more characters after each winning move.
const LONGEST_REPEATED: usize = 2000;

/// Who wins a position, and with which moves
#[derive(clap::Args)]
#[command(
    override_usage = "nimbers solve [OPTIONS] GAME POSITION [+ GAME POSITION]...",
    after_help = "\
Examples:
  nimbers solve nim 1,3,5,7 --misere
  nimbers solve kayles 10 + nim 3,4 + grid:4x4:1,2 3,0 --explain
  nimbers solve cram:5x6 empty
  nimbers solve mock-turtles HTHH      also powers 20/2,9 and marking:7 2L,5R"
)]
pub struct Arguments {
    /// A game and a position of it, or several of those joined by +
    #[arg(required = true, value_name = "GAME POSITION", allow_negative_numbers = true)]
    sum: Vec<String>,

    #[command(flatten)]
    play: PlayFlags,

    /// Show the working: each term's nimber, their binary columns, and the move that cancels them
    #[arg(long)]
    explain: bool,

    /// List at most this many winning moves
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_count)]
    #[arg(allow_negative_numbers = true)]
    max_moves: u64,

    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let read = |words: &[String]| match words {
            [] => Err(Failure::input("put a game and a position on each side of every +")),
            [game, position @ ..] => self.play.position(game, position, context),
        };
        let sum = self.sum.split(|word| word == "+").map(read).collect::<Result<Vec<_>>>()?;
        answer(context, || {
            let most = usize::try_from(self.max_moves).unwrap_or(usize::MAX);
            let solution = self.checkpoint.run(
                context,
                sum[0].game(),
                || nimbers::solve(&sum, most, &context.settings),
                |run| run.solve(&sum, most, &context.settings),
            )?;
            let is_capped = solution.moves.len() == most;
            Ok(Solved { sum, solution, is_capped, explain: self.explain })
        })
    }
}

struct Solved {
    sum: Vec<Position>,
    solution: Solution,
    is_capped: bool,
    explain: bool,
}

impl Solved {
    fn summary(&self) -> Value {
        let winner = match self.solution.outcome {
            Outcome::N => "first",
            Outcome::P => "second",
            Outcome::D => "draw",
        };
        let nimber = self.solution.nimber.map(|nimber| nimber.0);
        json!({ "winner": winner, "nimber": nimber, "truncated": self.solution.truncated })
    }

    fn line(&self, winning: &Move, shows_position: bool) -> String {
        let Move { part, words, position, .. } = winning;
        let left = if shows_position { format!(" -> {position}") } else { String::new() };
        match self.sum.len() {
            1 => format!("{words}{left}"),
            _ => format!("part {}, {}: {words}{left}", part + 1, position.game()),
        }
    }
}

fn move_json(winning: Option<&Move>) -> Value {
    json!({
        "part": winning.map(|it| it.part),
        "move": winning.map(|it| &it.words),
        "position": winning.map(|it| it.position.to_string()),
    })
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: Value,
    /// Streamed, because `--max-moves` may let them fill the memory.
    #[serde(serialize_with = "each_move")]
    moves: &'a [Move],
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'a str>,
}

fn each_move<S: Serializer>(moves: &[Move], out: S) -> std::result::Result<S::Ok, S::Error> {
    out.collect_seq(moves.iter().map(Some).map(move_json))
}

impl Answer for Solved {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Solution { outcome, nimber, moves, truncated, explanation, .. } = &self.solution;
        let parts: Vec<_> = self.sum.iter().map(|part| format!("{} {part}", part.game())).collect();
        let misere = if self.sum[0].game().is_misere() { ", misère" } else { "" };
        fact(out, "position", parts.join(" + ") + misere)?;
        for drawing in self.sum.iter().filter(|it| it.has_named_cells()).flat_map(Position::drawing)
        {
            drawing.lines().try_for_each(|line| writeln!(out, "{:10}{line}", ""))?;
        }
        let winner = match outcome {
            Outcome::N => "first: the player to move wins",
            Outcome::P => "second: the player to move loses",
            Outcome::D => "draw: neither player can force a win",
        };
        fact(out, "winner", winner)?;
        if let Some(nimber) = nimber {
            fact(out, "nimber", nimber)?;
        }
        let line = |it: &Move| self.line(it, parts[it.part].len() <= LONGEST_REPEATED);
        let lines = moves.iter().map(line).chain(match (truncated, self.is_capped) {
            (true, true) => Some(format!("cut off after {}; --max-moves lists more", moves.len())),
            (true, false) => Some("there are too many moves to try them all".to_owned()),
            _ if *outcome == Outcome::N && moves.is_empty() => {
                Some("none: the game is over".into())
            }
            _ => None,
        });
        for (index, line) in lines.enumerate() {
            fact(out, if index == 0 { "moves" } else { "" }, line)?;
        }
        if self.explain {
            writeln!(out)?;
            paragraphs(out, explanation)?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let explanation = self.explain.then_some(self.solution.explanation.as_str());
        Json { summary: self.summary(), moves: &self.solution.moves, explanation }
    }

    /// One row for each move, or one without a move.
    fn rows(&self) -> impl Iterator<Item = Value> {
        let moves = &self.solution.moves;
        (0..moves.len().max(1)).map(|index| {
            let (mut row, winning) = (self.summary(), move_json(moves.get(index)));
            ["part", "move", "position"]
                .into_iter()
                .for_each(|key| row[key] = winning[key].clone());
            row
        })
    }
}
