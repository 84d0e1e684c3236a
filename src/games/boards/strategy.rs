//! Who wins a position on a board, and with which moves.

use std::fmt;

use fearless_simd::Level;

use super::notation::{free_cells, state_of};
use super::one_board::OneBoard;
use super::segments::Segments;
use crate::fill::boards::{BoardSearch, Parts};
use crate::games::prelude::*;
use crate::rules::board::{Board, components};
use crate::rules::cells::{Cells, Word};
use crate::solve::SEARCHED;

/// Begins the progress reports of a search, whose end nobody knows.
pub(super) fn begin_search(board: &str, settings: &Settings) {
    settings.progress.begin(&format!("positions of {board}"), u64::MAX);
}

/// The search of one board, which starts with the first question.
pub(super) struct BoardValues<'a> {
    board: &'a OneBoard,
    convention: Convention,
    settings: Settings,
    search: Option<BoardSearch>,
    segments: Option<Segments>,
}

impl<'a> BoardValues<'a> {
    pub(super) fn new(board: &'a OneBoard, convention: Convention, settings: &Settings) -> Self {
        let segments = (!convention.is_misere()).then(|| Segments::of(board)).flatten();
        Self { board, convention, settings: settings.clone(), search: None, segments }
    }

    fn component_value(&mut self, cells: Cells) -> Result<u64> {
        let segment = self.segments.as_mut().map(|it| it.nimber(cells, &self.settings));
        segment.transpose()?.flatten().map_or_else(|| self.search()?.value(cells), Ok)
    }

    /// The nimber of the `free` cells.
    pub(super) fn value(&mut self, free: Cells) -> Result<u64> {
        if self.segments.is_none() {
            return self.search()?.value(free);
        }
        let mut parts = components(&self.board.moves, free).into_iter();
        parts.try_fold(0, |sum, cells| Ok(sum ^ self.component_value(cells)?))
    }

    /// Whether the `free` cells have this `nimber`, which a search tells sooner than it finds theirs.
    fn has_value(&mut self, free: Cells, nimber: u64) -> Result<bool> {
        match self.segments {
            Some(_) => Ok(self.value(free)? == nimber),
            None => self.search()?.has_value(free, nimber),
        }
    }

    pub(super) fn search(&mut self) -> Result<&mut BoardSearch> {
        Ok(match &mut self.search {
            Some(search) => search,
            none => {
                begin_search(&self.board.canonical(), &self.settings);
                let (board, threads) = (&self.board.board, rayon::current_num_threads());
                none.insert(BoardSearch::new(board, self.convention, threads, &self.settings)?)
            }
        })
    }
}

impl Evaluator for BoardValues<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let board = self.board;
        let term = |cells: Cells| {
            let first = &board.names[cells.first() as usize];
            let label = match (cells.len(), board.is_on_squares()) {
                (1, _) => first.clone(),
                (count, true) => format!("{count} cells from {first}"),
                (count, false) => format!("{count} vertices from {first}"),
            };
            Ok(Term { label, nimber: self.component_value(cells)? })
        };
        components(&board.moves, free_cells(&board.board, state)).into_iter().map(term).collect()
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let board = self.board;
        let free = free_cells(&board.board, state);
        let target = self.value(free)? ^ change;
        for left in board.moves_in(free).map(|it| free & !it.removed) {
            if self.has_value(left, target)? {
                visit(&state_of(board.board.all_cells() ^ left))?;
            }
        }
        Ok(())
    }

    fn source(&self) -> String {
        let source = match self.segments {
            Some(_) => "the nimber of each comes from the strip's table of heaps or from a search",
            None => "a search gives the nimber of each",
        };
        format!("Cells that no move joins are independent components, and {source}.")
    }
}

impl Judge for BoardValues<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        let free = free_cells(&self.board.board, state);
        Ok(!self.search()?.has_value(free, 0)?)
    }

    fn source(&self) -> String {
        SEARCHED.to_owned()
    }
}

/// The components of one board in canonical form, as a game of their own for searches over sums.
///
/// A position is a set of cells, 32 to a coordinate. The coordinates are negated, because those
/// searches take a large coordinate for a large heap.
pub(super) struct Components {
    name: String,
    parts: Parts,
}

impl Components {
    pub(super) fn new(name: &str, board: &Board) -> Self {
        Self { name: name.to_owned(), parts: Parts::new(board, Level::new()) }
    }

    pub(super) fn of(&self, free: Cells) -> Vec<State> {
        self.parts.of(free).chunks(self.parts.width()).map(coordinates).collect()
    }
}

fn coordinates(limbs: &[u64]) -> State {
    let halves = limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
    halves.map(|half| -i64::from(half)).collect()
}

impl fmt::Debug for Components {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.canonical())
    }
}

impl Ruleset for Components {
    fn canonical(&self) -> String {
        format!("the components of {}", self.name)
    }

    fn describe(&self) -> String {
        format!("A position is one of {}.", self.canonical())
    }

    fn dimension(&self) -> usize {
        2 * self.parts.width()
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let limb = |halves: &[i64]| halves[0].unsigned_abs() | halves[1].unsigned_abs() << 32;
        let mut visited = Ok(());
        self.parts.options(&Vec::from_iter(position.chunks(2).map(limb)), &mut |option| {
            if visited.is_ok() {
                visited = visit(&coordinates(option));
            }
        });
        visited
    }

    fn splits(&self) -> bool {
        true
    }

    fn shape(&self, _bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        Err(Error::input(format_args!("{} have no table", self.canonical())))
    }
}
