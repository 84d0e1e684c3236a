//! Positions as people write and see them, and the moves between them.
//!
//! A table ranks a game's simplest positions: one heap, one head. People play whole ones, such as
//! several heaps or a row of coins. Each [`Notation`] holds those as a *state*, a list of integers
//! whose meaning is its own.

use crate::count::parse_count;
use crate::error::{Error, Result};
use crate::prose::commas;
use crate::rules::{Halt, Visit, Visited};

pub(crate) type State = Vec<i64>;

/// The most squares, coins or tokens on a line of a drawing.
pub(crate) const WIDEST_DRAWING: i64 = 40;

/// How the positions of one game are written, drawn and moved between.
pub(crate) trait Notation {
    /// Reads trimmed text. An error names the part that is wrong.
    fn read(&self, text: &str) -> Result<State>;

    /// Text without spaces, where the game allows, that [`Self::read`] accepts.
    fn write(&self, state: &[i64]) -> String {
        commas(state)
    }

    /// Lines that each end in a newline, or `None` if the position is too large.
    fn draw(&self, _state: &[i64]) -> Option<String> {
        None
    }

    /// Whether the words of a move name cells, which only the drawing shows.
    fn has_named_cells(&self) -> bool {
        false
    }

    /// Visits the state after each move, lazily, and some perhaps twice.
    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited;

    /// The states that are played side by side in this one, such as its heaps.
    fn terms(&self, state: &[i64]) -> Vec<State> {
        vec![state.to_vec()]
    }

    /// `state` after its term at `index` has moved to `option`.
    fn with_term(&self, _state: &[i64], _index: usize, option: &[i64]) -> State {
        option.to_vec()
    }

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

pub(crate) fn no_move(notation: &(impl Notation + ?Sized), from: &[i64], to: &[i64]) -> Error {
    let (from, to) = (notation.write(from), notation.write(to));
    Error::input(format_args!("no move leads from {from} to {to}"))
}

/// The items of `1,3,5`, `(1, 3, 5)` or `1 3 5`.
pub(crate) fn items(text: &str) -> Result<Vec<&str>> {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let list = [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find_map(inside).unwrap_or(text);
    let list = list.trim().trim_end_matches([',', ';']);
    if !list.is_empty() && list.split([',', ';']).any(|item| item.trim().is_empty()) {
        return Err(Error::input("something is missing before a comma"));
    }
    Ok(list.split([',', ';']).flat_map(str::split_whitespace).collect())
}

pub(crate) fn read_number(text: &str) -> Result<i64> {
    i64::try_from(parse_count(text)?)
        .map_err(|_| Error::input(format_args!("`{text}` is too large; stay below 2^63")))
}

/// Reads one or more numbers, each of them a `thing`, such as "heap".
pub(crate) fn read_numbers(text: &str, thing: &str) -> Result<Vec<i64>> {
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

pub(crate) fn require_count(numbers: &[i64], count: usize, things: &str) -> Result<()> {
    match numbers.len() {
        given if given == count => Ok(()),
        given => Err(Error::input(format_args!("the number of {things} is {count}, not {given}"))),
    }
}

/// The indices at which two states differ.
pub(crate) fn changes(from: &[i64], to: &[i64]) -> Vec<usize> {
    (0..from.len().min(to.len())).filter(|&index| from[index] != to[index]).collect()
}

/// `state` with `new` in the place of its `index`th chunk of `width` integers.
pub(crate) fn replaced(state: &[i64], index: usize, width: usize, new: &[i64]) -> State {
    [&state[..index * width], new, &state[(index + 1) * width..]].concat()
}

/// A line of signs under their numbers, which begin at `first`.
pub(crate) fn numbered_line(first: i64, signs: impl Iterator<Item = char> + Clone) -> String {
    let numbers: String = (first..).zip(signs.clone()).map(|(at, _)| format!("{at:>3}")).collect();
    format!("{numbers}\n{}\n", signs.map(|sign| format!("{sign:>3}")).collect::<String>())
}

/// Reads a move by the position that it leaves, without listing the moves.
pub(crate) fn read_if(
    notation: &impl Notation,
    from: &[i64],
    text: &str,
    is_legal: impl Fn(&[i64]) -> bool,
) -> Result<State> {
    let to = notation.read(text)?;
    if to.len() == from.len() && is_legal(&to) { Ok(to) } else { Err(no_move(notation, from, &to)) }
}

/// The index of `name`, in any letter case unless one of `names` is spelt just so.
pub(crate) fn find_name(names: &[String], name: &str) -> Option<usize> {
    let exact = names.iter().position(|known| known == name);
    exact.or_else(|| names.iter().position(|known| known.eq_ignore_ascii_case(name)))
}
