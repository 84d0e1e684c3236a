//! Positions as people write and see them, and the moves between them.
//!
//! A table ranks a game's simplest positions: one heap, one head. People play whole ones, such as
//! several heaps or a row of coins. Each [`Notation`] holds those as a *state*, a list of integers
//! whose meaning is its own.

pub(crate) mod coordinates;
pub(crate) mod heaps;
pub(crate) mod marks;
mod nodes;
pub(crate) mod numbers;
pub(crate) mod rows;
mod tokens;

use std::fmt;

use super::{Form, Game, Halt, Visit, Visited};
use crate::count::parse_count;
use crate::error::{Error, Result};

pub(crate) type State = Vec<i64>;

/// The most squares, coins or tokens on a line of a drawing.
const WIDEST_DRAWING: i64 = 40;

/// How the positions of one game are written, drawn and moved between.
pub(crate) trait Notation {
    /// Reads trimmed text. An error names the part that is wrong.
    fn read(&self, text: &str) -> Result<State>;

    /// Text without spaces, where the game allows, that [`Self::read`] accepts.
    fn write(&self, state: &[i64]) -> String;

    /// Lines that each end in a newline, or `None` if the position is too large.
    fn draw(&self, _state: &[i64]) -> Option<String> {
        None
    }

    /// Visits the state after each move, lazily, and some perhaps twice.
    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited;

    /// The legal move between two states, as an order: "take 2 from heap 1".
    fn words(&self, from: &[i64], to: &[i64]) -> String;

    /// What a player types to move.
    fn prompt(&self) -> &'static str {
        "the position that you leave"
    }

    /// The state after the move that a player typed, provided that it is legal.
    fn read_move(&self, from: &[i64], text: &str) -> Result<State>;
}

/// The first state after a move that passes `test`.
pub(crate) fn find_move(
    notation: &(impl Notation + ?Sized),
    from: &[i64],
    mut test: impl FnMut(&[i64]) -> bool,
) -> Result<Option<State>> {
    let mut found = None;
    let visited = notation.moves(from, &mut |option| {
        found = test(option).then(|| option.to_vec());
        if found.is_some() { Err(Halt::Enough) } else { Ok(()) }
    });
    visited.or_else(Halt::into_result).map(|()| found)
}

fn no_move(notation: &(impl Notation + ?Sized), from: &[i64], to: &[i64]) -> Error {
    let (from, to) = (notation.write(from), notation.write(to));
    Error::input(format_args!("no move leads from {from} to {to}"))
}

/// A position of a game. It displays in the notation that [`Position::parse`] reads.
///
/// ```
/// use nimbers::Position;
///
/// let position = Position::parse(&"nim".parse()?, "1, 3, 5")?;
/// assert_eq!(position.to_string(), "1,3,5");
/// assert_eq!(position.read_move("1,3,2")?.words, "take 3 from heap 3, leaving 2");
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    game: Game,
    pub(crate) state: State,
}

/// A legal move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// The index of the part of a sum that it is made in, from 0.
    pub part: usize,
    /// The move in words, such as "take 2 from heap 1, leaving 3".
    pub words: String,
    /// What it leaves of that part.
    pub position: Position,
}

impl Position {
    /// Reads a position such as `1,3,5,7`, `HTHH`, `20/2,9` or `2L,5R`, whichever suits `game`.
    pub fn parse(game: &Game, text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let state = game.notation().read(text);
        let state = state
            .map_err(|error| error.within(format_args!("`{text}` is not a position of {game}")))?;
        Ok(Self { game: game.clone(), state })
    }

    /// The game that it belongs to.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// A picture in lines of text, unless the position is too large or has no shape.
    pub fn drawing(&self) -> Option<String> {
        self.game.notation().draw(&self.state)
    }

    /// The first `most` legal moves. There are none when the game is over.
    pub fn moves(&self, most: usize) -> Result<Vec<Move>> {
        let (mut moves, mut seen) = (Vec::new(), std::collections::HashSet::new());
        let visited = self.game.notation().moves(&self.state, &mut |option| {
            if moves.len() < most && seen.insert(option.to_vec()) {
                moves.push(self.move_to(0, option.to_vec()));
            }
            if moves.len() == most { Err(Halt::Enough) } else { Ok(()) }
        });
        visited.or_else(Halt::into_result).map(|()| moves)
    }

    /// Reads a move, given as the position that it leaves or as [`Self::move_prompt`] says.
    /// An illegal move is an error.
    pub fn read_move(&self, text: &str) -> Result<Move> {
        Ok(self.move_to(0, self.game.notation().read_move(&self.state, text.trim())?))
    }

    /// What to ask a player for, such as "the number to erase".
    pub fn move_prompt(&self) -> &'static str {
        self.game.notation().prompt()
    }

    pub(crate) fn move_to(&self, part: usize, state: State) -> Move {
        let words = self.game.notation().words(&self.state, &state);
        Move { part, words, position: Self { game: self.game.clone(), state } }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.game.notation().write(&self.state))
    }
}

impl Game {
    pub(crate) fn notation(&self) -> Box<dyn Notation + '_> {
        match self.rules.form() {
            Form::Heaps(rules) => Box::new(heaps::Heaps { rules, count: None }),
            Form::Nim(count) => Box::new(heaps::Heaps { rules: &heaps::NIM, count: Some(count) }),
            Form::Wythoff => Box::new(tokens::TwoHeaps),
            Form::Grid(grid) => Box::new(tokens::Square(grid)),
            Form::Markers(markers) => Box::new(tokens::Spots(markers)),
            Form::MarkingBoard(rows) => Box::new(marks::Marks { rows: rows as i64 }),
            Form::Coins => Box::new(rows::Row(None)),
            Form::Turning(rules) => Box::new(rows::Row(Some(rules))),
            Form::Powers => Box::new(numbers::Numbers),
            Form::Graph(graph) => Box::new(nodes::Node { graph, to_move: self.to_move }),
            Form::MarkingGaps | Form::General => Box::new(coordinates::Coordinates(&*self.rules)),
        }
    }
}

/// The items of `1,3,5`, `(1, 3, 5)` or `1 3 5`.
fn items(text: &str) -> Result<Vec<&str>> {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let list = [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find_map(inside).unwrap_or(text);
    let list = list.trim().trim_end_matches([',', ';']);
    if !list.is_empty() && list.split([',', ';']).any(|item| item.trim().is_empty()) {
        return Err(Error::input("something is missing before a comma"));
    }
    Ok(list.split([',', ';']).flat_map(str::split_whitespace).collect())
}

fn read_number(text: &str) -> Result<i64> {
    i64::try_from(parse_count(text)?)
        .map_err(|_| Error::input(format_args!("`{text}` is too large; stay below 2^63")))
}

/// Reads one or more numbers, each of them a `thing`, such as "heap".
fn read_numbers(text: &str, thing: &str) -> Result<Vec<i64>> {
    let items = items(text)?;
    if items.is_empty() {
        return Err(Error::input(format_args!("give at least one {thing}")));
    }
    if items[1..].iter().any(|item| item.len() == 3 && item.starts_with('0')) {
        let joined = items.join("_");
        return Err(Error::input(format_args!("commas separate numbers; for one, write {joined}")));
    }
    let read = |(index, item): (usize, &&str)| {
        read_number(item).map_err(|error| error.within(format_args!("{thing} {}", index + 1)))
    };
    items.iter().enumerate().map(read).collect()
}

fn require_count(numbers: &[i64], count: usize, things: &str) -> Result<()> {
    match numbers.len() {
        given if given == count => Ok(()),
        given => Err(Error::input(format_args!("the number of {things} is {count}, not {given}"))),
    }
}

fn commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

/// Joins items as in "1, 2 and 3".
fn all_of(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// The indices at which two states differ.
fn changes(from: &[i64], to: &[i64]) -> Vec<usize> {
    (0..from.len().min(to.len())).filter(|&index| from[index] != to[index]).collect()
}

/// `state` with `new` in the place of its `index`th chunk of `width` integers.
pub(crate) fn replaced(state: &[i64], index: usize, width: usize, new: &[i64]) -> State {
    [&state[..index * width], new, &state[(index + 1) * width..]].concat()
}

/// A line of signs under their numbers, which begin at `first`.
fn numbered_line(first: i64, signs: impl Iterator<Item = char> + Clone) -> String {
    let numbers: String = (first..).zip(signs.clone()).map(|(at, _)| format!("{at:>3}")).collect();
    format!("{numbers}\n{}\n", signs.map(|sign| format!("{sign:>3}")).collect::<String>())
}
