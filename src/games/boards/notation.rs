//! A position on a board: `empty`, the moves made so far as in `a1-b1,c2-c3`, or a picture such as
//! `xx./.../..x`. A state is the limbs of the set of cells that are gone.

use super::design::Moves;
use super::one_board::OneBoard;
use crate::game::notation::find_name;
use crate::games::prelude::*;
use crate::games::squares;
use crate::rules::board::Board;
use crate::rules::cells::{Cells, Word};

const FREE: char = '.';
const GONE: char = 'x';

pub(super) fn state_of(removed: Cells) -> State {
    (0..Cells::LIMBS).map(|index| removed.limb(index) as i64).collect()
}

fn removed_cells(state: &[i64]) -> Cells {
    Cells::from_limbs(|index| state[index] as u64)
}

pub(super) fn free_cells(board: &Board, state: &[i64]) -> Cells {
    board.all_cells() & !removed_cells(state)
}

/// Writes a sign for each cell, with `/` between rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picture {
    pub(super) cells: u32,
    pub(super) columns: u32,
}

impl Picture {
    pub(super) fn write(self, removed: Cells) -> String {
        let mut text = String::new();
        for cell in 0..self.cells {
            text.extend((cell > 0 && cell % self.columns == 0).then_some('/'));
            text.push(if removed.has(cell) { GONE } else { FREE });
        }
        text
    }

    /// `None` unless `text` has only the signs of a picture.
    fn read(self, text: &str) -> Option<Result<Cells>> {
        let is_sign = |sign: char| "./xX#".contains(sign) || sign.is_whitespace();
        if text.is_empty() || !text.chars().all(is_sign) {
            return None;
        }
        let rows: Vec<_> = text.split('/').flat_map(str::split_whitespace).collect();
        let signs = rows.concat();
        let has_rows = rows.len() == 1 || rows.iter().all(|row| row.len() == self.columns as usize);
        if !has_rows || signs.len() != self.cells as usize {
            return Some(Err(Error::input(format_args!(
                "a picture has `{FREE}` or `{GONE}` for each cell, so the empty board is {}",
                self.write(Cells::EMPTY)
            ))));
        }
        Some(Ok(Cells::of((0..).zip(signs.chars()).filter(|it| it.1 != FREE).map(|it| it.0))))
    }
}

impl OneBoard {
    /// The names of `cells`, as a move is written.
    fn name_of(&self, cells: impl Iterator<Item = u32>) -> String {
        cells.map(|cell| &self.names[cell as usize]).join("-")
    }

    /// The cells that `text` names. A name from a file may itself hold a sign that separates names.
    fn cells_named(&self, text: &str) -> Result<Vec<u32>> {
        let is_separator = |sign: char| "-,;".contains(sign) || sign.is_whitespace();
        let (mut cells, mut rest) = (Vec::new(), text.trim());
        while let Some(first) = rest.chars().next() {
            let ends = rest.match_indices(is_separator).map(|at| at.0).chain([rest.len()]);
            let named =
                |end: usize| Some((find_name(&self.names, rest[..end].trim())? as u32, end));
            match ends.filter_map(named).last() {
                Some((cell, end)) => {
                    cells.push(cell);
                    rest = rest[end..].strip_prefix(is_separator).unwrap_or_default();
                }
                None if is_separator(first) => rest = &rest[first.len_utf8()..],
                None => {
                    let word = rest.split(is_separator).next().unwrap_or_default();
                    let thing = if self.is_on_squares() { "cell" } else { "vertex" };
                    let range = match (self.names.first(), self.names.last()) {
                        (Some(first), Some(last)) => format!("; they run from {first} to {last}"),
                        _ => String::new(),
                    };
                    return Err(Error::input(format_args!("`{word}` is no {thing}{range}")));
                }
            }
        }
        Ok(cells)
    }

    /// The cells that are gone after the move that needs `cells`.
    fn after(&self, removed: Cells, cells: &[u32]) -> Result<Cells> {
        let needed = Cells::of(cells.iter().copied());
        let has_repeats = needed.len() as usize != cells.len();
        let Some(found) = self.moves.iter().find(|it| it.needed == needed && !has_repeats) else {
            let example = self.moves.first().map(|it| self.name_of(it.needed.cells()));
            let example = example.map_or(String::new(), |name| format!(", such as {name}"));
            let typed = self.name_of(cells.iter().copied());
            return Err(Error::input(format_args!("`{typed}` is not a move{example}")));
        };
        if let Some(cell) = (needed & removed).cells().next() {
            return Err(Error::input(format_args!("{} is not free", self.names[cell as usize])));
        }
        Ok(removed | found.removed)
    }

    /// The cells of each move in a list. Pieces may differ in size, so only commas can part them.
    fn moves_named(&self, text: &str) -> Result<Vec<Vec<u32>>> {
        let size = match self.design.moves {
            Moves::Pieces(_) => {
                return text.split([',', ';']).map(|it| self.cells_named(it)).collect();
            }
            Moves::Vertices => 1,
            Moves::Edges | Moves::Dominoes => 2,
        };
        Ok(self.cells_named(text)?.chunks(size).map(<[u32]>::to_vec).collect())
    }
}

impl Notation for &OneBoard {
    fn read(&self, text: &str) -> Result<State> {
        if text.eq_ignore_ascii_case("empty") {
            return Ok(state_of(Cells::EMPTY));
        }
        let moves = self.moves_named(text);
        // A vertex may be called `x`.
        match (self.picture().read(text), moves) {
            (Some(Ok(removed)), _) => Ok(state_of(removed)),
            (Some(Err(error)), Err(_)) | (None, Err(error)) => Err(error),
            (_, Ok(moves)) if moves.is_empty() => {
                Err(Error::input("write `empty`, some moves or a picture"))
            }
            (_, Ok(moves)) => {
                let play = |gone, cells: &Vec<u32>| self.after(gone, cells);
                moves.iter().try_fold(Cells::EMPTY, play).map(state_of)
            }
        }
    }

    fn write(&self, state: &[i64]) -> String {
        match removed_cells(state) {
            Cells::EMPTY => "empty".to_owned(),
            removed => self.picture().write(removed),
        }
    }

    /// A graph is drawn as each vertex that is left, with its neighbours.
    fn draw(&self, state: &[i64]) -> Option<String> {
        let (free, (rows, columns)) =
            (free_cells(&self.board, state), self.board.rows_and_columns());
        if self.is_on_squares() {
            return squares::draw(rows, columns, |row, column| {
                if free.has(row * columns + column) { FREE } else { GONE }
            });
        }
        let margin = self.names.iter().map(|name| name.chars().count()).max()?;
        let line = |vertex: u32| {
            let touching = self.moves_in(free).filter(|it| it.needed.has(vertex));
            let reached = touching.fold(Cells::EMPTY, |all, it| all | it.removed);
            let around = (reached & free).cells().filter(|&other| other != vertex);
            let names: String = around.map(|it| format!(" {}", self.names[it as usize])).collect();
            format!("{:>margin$}:{names}\n", self.names[vertex as usize])
        };
        (i64::from(free.len()) <= WIDEST_DRAWING).then(|| free.cells().map(line).collect())
    }

    fn has_named_cells(&self) -> bool {
        self.is_on_squares()
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        let removed = removed_cells(state);
        self.moves_in(!removed).try_for_each(|it| visit(&state_of(removed | it.removed)))
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let (from, to) = (removed_cells(from), removed_cells(to));
        let made = self.moves_in(!from).find(|it| from | it.removed == to).expect("a legal move");
        let is_graph = matches!(self.design.moves, Moves::Vertices | Moves::Edges);
        format!("{} {}", if is_graph { "take" } else { "cover" }, self.name_of(made.needed.cells()))
    }

    fn prompt(&self) -> &'static str {
        match (&self.design.moves, self.is_on_squares()) {
            (Moves::Vertices, true) => "the cell to take, such as b2",
            (Moves::Vertices, false) => "the vertex to take",
            (Moves::Edges, _) => "the two ends of the edge to take, joined by -",
            _ => "the cells to cover, such as a1-b1",
        }
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let removed = removed_cells(from);
        match (self.cells_named(text), self.picture().read(text)) {
            (Ok(cells), _) => self.after(removed, &cells).map(state_of),
            (Err(error), None) | (_, Some(Err(error))) => Err(error),
            (_, Some(Ok(to))) if self.moves_in(!removed).any(|it| removed | it.removed == to) => {
                Ok(state_of(to))
            }
            (_, Some(Ok(to))) => Err(no_move(self, from, &state_of(to))),
        }
    }
}
