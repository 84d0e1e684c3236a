//! `solve`: who wins a sum of positions, and with which moves.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::answer::{Answer, joined};
use super::prose::{fact, paragraphs};
use super::{Command, Context, Games, Play, Saves, Source};
use crate::count::parse_count;
use crate::error::{Error, Result};
use crate::game::{Move, Position};
use crate::nimber::{GeneralisedNimber, Outcome};
use crate::solve::{Compound, Solution, remoteness, solve_compound};

/// Text does not repeat a position of more characters after each winning move.
const LONGEST_REPEATED: usize = 2000;

#[derive(clap::Args)]
pub struct Request {
    /// Each game, with the words of its position. There is at least one.
    #[arg(skip)]
    pub sum: Vec<(Source, Vec<String>)>,
    #[command(flatten)]
    pub play: Play,
    /// How the heaps and the parts are played together
    #[arg(long, ignore_case = true, default_value_t)]
    pub compound: Compound,
    /// Show the working: each term's nimber, their binary columns, and the move that cancels them
    #[arg(long)]
    pub explain: bool,
    /// List at most this many winning moves
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_count)]
    pub max_moves: u64,
    #[command(flatten)]
    pub checkpoint: Option<Saves>,
}

pub struct Report {
    sum: Vec<Position>,
    solution: Solution,
    compound: Compound,
    is_capped: bool,
    explain: bool,
}

impl Command for Request {
    type Report = Report;

    fn run(self, context: &mut Context) -> Result<Report> {
        let position = |(source, words): (Source, Vec<String>)| {
            Games { source, play: self.play.clone() }.position(&words, context)
        };
        let sum = self.sum.into_iter().map(position).collect::<Result<Vec<_>>>()?;
        let most = usize::try_from(self.max_moves).unwrap_or(usize::MAX);
        let settings = &context.settings;
        let compound = self.compound;
        let mut solution = match &self.checkpoint {
            Some(_) if compound != Compound::Disjunctive => Err(Error::input(
                "a checkpoint keeps the search for the usual sum; drop it, or --compound",
            )),
            Some(saves) => {
                context.resume(saves, sum[0].game(), |it| it.solve(&sum, most, settings))
            }
            None => solve_compound(&sum, compound, most, settings),
        }?;
        if self.explain
            && compound == Compound::Disjunctive
            && let Some(moves @ 1..) = remoteness(&sum, settings)?
        {
            let plural = if moves == 1 { "" } else { "s" };
            solution.explanation += &format!(
                "\nIf the winner hurries and the loser delays, the game lasts {moves} move{plural}.\n"
            );
        }
        Ok(Report {
            is_capped: solution.moves.len() == most,
            sum,
            solution,
            compound,
            explain: self.explain,
        })
    }
}

impl Report {
    fn summary(&self) -> Value {
        let winner = match self.solution.outcome {
            Outcome::N => "first",
            Outcome::P => "second",
            Outcome::D => "draw",
        };
        let Solution { nimber, generalised, truncated, .. } = &self.solution;
        let nimber = nimber
            .map_or_else(|| json!(generalised.as_ref().map(ToString::to_string)), |it| json!(it));
        json!({ "winner": winner, "nimber": nimber, "truncated": truncated })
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

fn each_move<S: Serializer>(moves: &[Move], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(moves.iter().map(Some).map(move_json))
}

impl Answer for Report {
    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Solution { outcome, nimber, generalised, moves, truncated, explanation, .. } =
            &self.solution;
        let parts: Vec<_> = self.sum.iter().map(|part| format!("{} {part}", part.game())).collect();
        let misere = if self.sum[0].game().is_misere() { ", misère" } else { "" };
        fact(out, "position", parts.join(" + ") + misere)?;
        if self.compound != Compound::Disjunctive {
            fact(out, "compound", self.compound)?;
        }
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
        if let Some(nimber) = generalised.clone().or(nimber.map(GeneralisedNimber::Finite)) {
            fact(out, "nimber", nimber)?;
        }
        let line = |it: &Move| self.line(it, parts[it.part].len() <= LONGEST_REPEATED);
        let lines = moves.iter().map(line).chain(match (truncated, self.is_capped) {
            (true, true) => Some(format!("cut off after {}; --max-moves lists more", moves.len())),
            (true, false) => {
                Some("other moves are too many to try, or too long to write".to_owned())
            }
            _ if *outcome == Outcome::N && moves.is_empty() => {
                Some("none: the game is over".into())
            }
            _ => None,
        });
        let are_alternatives =
            matches!(self.compound, Compound::Disjunctive | Compound::Diminished);
        let labels = if are_alternatives { ["moves", ""] } else { ["move", "  and"] };
        for (index, line) in lines.enumerate() {
            fact(out, labels[index.min(1)], line)?;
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
        (0..moves.len().max(1)).map(|index| joined(self.summary(), move_json(moves.get(index))))
    }
}
