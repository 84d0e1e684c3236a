//! Positions that are a table's coordinates, each with its picture: Wythoff, grids and markers.

use super::{
    Notation, State, WIDEST_DRAWING, changes, commas, heaps, no_move, numbered_line, read_numbers,
    require_count,
};
use crate::error::{Error, Result};
use crate::game::grid::Grid;
use crate::game::markers::Markers;
use crate::game::wythoff::Wythoff;
use crate::game::{Ruleset, Visit, Visited};

/// Reads a move by the position that it leaves, without listing the moves.
fn read_if(
    notation: &impl Notation,
    from: &[i64],
    text: &str,
    is_legal: impl Fn(&[i64]) -> bool,
) -> Result<State> {
    let to = notation.read(text)?;
    if to.len() == from.len() && is_legal(&to) { Ok(to) } else { Err(no_move(notation, from, &to)) }
}

pub(super) struct TwoHeaps;

impl Notation for TwoHeaps {
    fn read(&self, text: &str) -> Result<State> {
        let heaps = read_numbers(text, "heap")?;
        require_count(&heaps, 2, "heaps").map(|()| heaps)
    }

    fn write(&self, state: &[i64]) -> String {
        commas(state)
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        heaps::draw(state)
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        Wythoff.options(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        match changes(from, to).len() {
            1 => heaps::words(from, to),
            _ => format!("take {} from both heaps", from[0] - to[0]),
        }
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        read_if(self, from, text, |to| {
            let (a, b) = (from[0] - to[0], from[1] - to[1]);
            a.max(b) > 0 && (a == b || a.min(b) == 0)
        })
    }
}

/// The token's row and column.
pub(super) struct Square<'a>(pub(super) &'a Grid);

impl Notation for Square<'_> {
    fn read(&self, text: &str) -> Result<State> {
        let square = read_numbers(text, "coordinate")?;
        require_count(&square, 2, "coordinates, row and column,")?;
        for (name, at, len) in [("row", square[0], self.0.rows), ("column", square[1], self.0.cols)]
        {
            if at as u64 >= len {
                return Err(Error::input(format_args!(
                    "{name} {at} is off the board, whose {name}s run from 0 to {}",
                    len - 1
                )));
            }
        }
        Ok(square)
    }

    fn write(&self, state: &[i64]) -> String {
        commas(state)
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        let (rows, cols) = (self.0.rows as i64, self.0.cols as i64);
        let line = |row: i64| {
            let squares = (0..cols).map(|col| if [row, col] == state { "  o" } else { "  ." });
            format!("{row:>2}{}\n", squares.collect::<String>())
        };
        (rows.max(cols) <= WIDEST_DRAWING).then(|| {
            let head: String = (0..cols).map(|col| format!("{col:>3}")).collect();
            format!("  {head}\n{}", (0..rows).map(line).collect::<String>())
        })
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        self.0.options(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        if from[0] == to[0] {
            format!("move {} to the right", to[1] - from[1])
        } else {
            "move to the start of the row above".to_owned()
        }
    }

    fn prompt(&self) -> &'static str {
        "the token's new square, as row,col"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        read_if(self, from, text, |to| {
            let step = to[1] - from[1];
            let allowed = self.0.steps.as_ref().is_none_or(|steps| steps.contains(step as u64));
            to == [from[0] - 1, 0] || to[0] == from[0] && step > 0 && allowed
        })
    }
}

/// The markers' spots, ascending.
pub(super) struct Spots(pub(super) Markers);

impl Notation for Spots {
    fn read(&self, text: &str) -> Result<State> {
        let mut spots = read_numbers(text, "marker")?;
        require_count(&spots, self.0.count.unwrap_or(spots.len()), "markers")?;
        spots.sort_unstable();
        match spots.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Error::input(format_args!("two markers stand on spot {}", pair[0]))),
            None => Ok(spots),
        }
    }

    fn write(&self, state: &[i64]) -> String {
        commas(state)
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        let last = *state.last().filter(|&&last| last < WIDEST_DRAWING)?;
        Some(numbered_line(0, (0..=last).map(|spot| if state.contains(&spot) { 'o' } else { '.' })))
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        self.0.options(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let marker = changes(from, to)[0];
        format!("move the marker on {} to {}", from[marker], to[marker])
    }

    fn prompt(&self) -> &'static str {
        "the spots of all the markers after it"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        read_if(self, from, text, |to| matches!(changes(from, to)[..], [it] if to[it] < from[it]))
    }
}
