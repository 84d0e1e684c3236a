//! A game on boards or graphs apart from their size, and the values of its empty boards.

use rayon::prelude::*;

use super::finished::Finished;
use super::graphs::{Graph, Graphs, Step};
use super::notation::state_of;
use super::one_board::OneBoard;
use super::pieces::Pieces;
use super::strategy::begin_search;
use crate::fill::boards::BoardSearch;
use crate::games::by_size::{Series, SizeOf, Sizes, sized_name};
use crate::games::prelude::*;
use crate::progress::Quiet;
use crate::rules::board::{Board, Piece, Play};
use crate::rules::cells::{Cells, Word};
use crate::rules::strip::{self, Stencil, WHOLE, WIDEST_STRIP};

/// Graphs up to this size take so little time that the threads share the graphs, and not each search.
const SMALL_GRAPH: u32 = 20;

/// Small graphs between two progress reports.
const GRAPHS_AT_A_TIME: u64 = 1 << 10;

/// A move that reaches farther along a strip leaves too many kinds of end to be worth deriving them.
const LONGEST_REACH: i64 = 24;

#[derive(Clone, Debug)]
pub(crate) enum Moves {
    /// Node-Kayles.
    Vertices,
    /// Arc-Kayles.
    Edges,
    /// Cram, which is Arc-Kayles on a grid in other words.
    Dominoes,
    Pieces(Pieces),
}

#[derive(Clone, Debug)]
pub(super) struct BoardGame {
    pub(super) moves: Moves,
    pub(super) graphs: Graphs,
}

impl BoardGame {
    pub(super) fn build(&self, size: &[i64]) -> Result<Board> {
        let Graph { vertices, layout, edges } = self.graphs.graph(size)?;
        let play = match &self.moves {
            Moves::Vertices => Play::Vertices(edges),
            Moves::Pieces(pieces) if !self.places_dominoes() => {
                Play::Pieces(pieces.orientations.clone())
            }
            _ => Play::Edges(edges),
        };
        Ok(Board { cells: vertices, layout, play })
    }

    /// The game on the board of this `size`.
    pub(super) fn game(&self, size: &[i64]) -> Result<Game> {
        OneBoard::new(self.clone(), size).map(Game::new)
    }

    /// Whether a move covers two cells of a board that share a side, whatever it is called.
    pub(super) fn places_dominoes(&self) -> bool {
        match &self.moves {
            Moves::Vertices => false,
            Moves::Edges | Moves::Dominoes => matches!(self.graphs, Graphs::Squares(Step::Side)),
            Moves::Pieces(pieces) => pieces.orientations.iter().all(|piece| piece.0.len() == 2),
        }
    }

    /// The most cells of a board that takes about a second.
    fn default_cells(&self, convention: Convention) -> i64 {
        let (normal_play, misere_play) = match self.moves {
            Moves::Vertices => (36, 25),
            _ if self.places_dominoes() => (36, 20),
            Moves::Pieces(_) => (24, 12),
            _ => (16, 12),
        };
        if convention.is_misere() { misere_play } else { normal_play }
    }

    /// The moves of a strip of `width` rows that begin in one column.
    pub(super) fn stencils(&self, width: u32) -> Option<Vec<Stencil>> {
        let covering = |cells: Vec<_>| Stencil { needed: cells.clone(), removed: cells };
        let mut stencils = Vec::new();
        for row in 0..width {
            let around = self.graphs.strip_neighbours(width, row)?.into_iter();
            match &self.moves {
                Moves::Vertices => stencils.push(Stencil {
                    needed: vec![(row, 0)],
                    removed: around.chain([(row, 0)]).collect(),
                }),
                Moves::Edges | Moves::Dominoes => {
                    let later = around.filter(|&(other, column)| (column, other) > (0, row));
                    stencils.extend(later.map(|other| covering(vec![(row, 0), other])));
                }
                Moves::Pieces(pieces) => {
                    let fitting =
                        pieces.orientations.iter().filter(|piece| row + piece.outline().0 <= width);
                    let placed = |piece: &Piece| {
                        piece.0.iter().map(|at| (row + at.0, at.1.into())).collect()
                    };
                    stencils.extend(fitting.map(placed).map(covering));
                }
            }
        }
        let is_near =
            stencils.iter().flat_map(|it| &it.removed).all(|cell| cell.1 <= LONGEST_REACH);
        is_near.then_some(stencils)
    }

    /// The rule file of a cycle or a wheel, if every move leaves nothing or a path.
    fn ring(&self) -> Option<String> {
        let (taken, on_path) = match self.moves {
            Moves::Vertices => (3, "path(n) -> path(n - 2)\npath(n) -> 0  if n == 1\n"),
            _ => (2, ""),
        };
        let at_hub = match (&self.graphs, &self.moves) {
            (Graphs::Cycle, _) => String::new(),
            (Graphs::Wheel, Moves::Vertices) => format!("{WHOLE}(n) -> 0\n"),
            _ => return None,
        };
        Some(format!(
            "domain {WHOLE}(n) if n >= 3\n{WHOLE}(n) -> path(n - {taken})\n{at_hub}{on_path}\
             path(n) -> path(a) + path(n - {taken} - a)  for a in 0..n - {taken}\n"
        ))
    }

    /// The nimber of an empty board, or its outcome if that is all that `game` asks for.
    fn value(&self, size: &[i64], game: &Game, threads: usize, settings: &Settings) -> Result<u64> {
        let board = self.build(size)?;
        let mut search = BoardSearch::new(&board, game.convention, threads, settings)?;
        let value = search.entry(board.all_cells(), game.holds_outcomes())?;
        search.close(board.all_cells())?;
        Ok(value)
    }

    /// Each thread searches graphs of its own, too quickly for a checkpoint of any one search.
    fn small_values(
        &self,
        game: &Game,
        finished: &mut Finished,
        settings: &Settings,
    ) -> Result<()> {
        let Finished { len, size, .. } = *finished;
        let memory = settings.memory / rayon::current_num_threads() as u64;
        let quiet = Arc::new(Quiet(settings.progress.clone()));
        let mut each = settings.clone().with_progress(quiet).with_memory(memory);
        each.facts = None;
        settings.progress.begin("graphs", len);
        for first in (0..len).step_by(GRAPHS_AT_A_TIME as usize) {
            let end = len.min(first + GRAPHS_AT_A_TIME);
            let entry = |size: Vec<i64>| {
                finished.entry(&size).map_or_else(|| self.value(&size, game, 1, &each), Ok)
            };
            let batch: Result<Vec<_>> = (first..end).into_par_iter().map(size).map(entry).collect();
            batch?.into_iter().for_each(|entry| finished.push(entry));
            finished.save_if_due()?;
            settings.advance(end)?;
        }
        Ok(())
    }

    /// All threads search one board after another.
    fn large_values(
        &self,
        game: &Game,
        finished: &mut Finished,
        settings: &Settings,
    ) -> Result<()> {
        for mut size in (0..finished.len).map(finished.size) {
            size.sort_unstable();
            if let Some(entry) = finished.entry(&size) {
                finished.push(entry);
                continue;
            }
            begin_search(&sized_name(self, &size), settings);
            finished.push(self.value(&size, game, rayon::current_num_threads(), settings)?);
            finished.save_if_due()?;
        }
        Ok(())
    }
}

impl Series for BoardGame {
    fn name(&self) -> String {
        match &self.moves {
            Moves::Vertices => format!("node-kayles:{}", self.graphs.name()),
            Moves::Edges => format!("arc-kayles:{}", self.graphs.name()),
            Moves::Dominoes => "cram".to_owned(),
            Moves::Pieces(pieces) => format!("place:{}", pieces.names.join(",")),
        }
    }

    fn rules(&self) -> String {
        match &self.moves {
            Moves::Vertices => {
                format!("Remove a vertex and its neighbours. {}", self.graphs.describe())
            }
            Moves::Edges => format!("Remove both ends of an edge. {}", self.graphs.describe()),
            Moves::Dominoes => "Place a domino on two free cells that share a side.".to_owned(),
            Moves::Pieces(pieces) => {
                let names = one_of(&pieces.names);
                format!("Place the piece {names} on free cells, turned or flipped at will.")
            }
        }
    }

    fn sizes(&self) -> Sizes {
        self.graphs.sizes()
    }

    fn board(&self, size: &[i64]) -> Result<(Game, State)> {
        Ok((self.game(size)?, state_of(Cells::EMPTY)))
    }

    fn default_last(&self, rows: Option<i64>, convention: Convention) -> i64 {
        let cells = self.default_cells(convention);
        match self.graphs {
            Graphs::Squares(_) => rows.map_or(cells.isqrt(), |rows| cells / rows),
            Graphs::Petersen => cells / 2,
            Graphs::Graph6(_) => i64::MAX,
            _ => cells,
        }
    }

    fn values(&self, len: u64, size: &SizeOf, game: &Game, settings: &Settings) -> Result<Packed> {
        // A board beyond the limit is refused before any other is searched.
        self.build(&size(len - 1))?;
        let mut finished = Finished::new(self, len, size, game, settings)?;
        let searched = match &self.graphs {
            Graphs::Graph6(file) if file.most_vertices <= SMALL_GRAPH => {
                self.small_values(game, &mut finished, settings)
            }
            _ => self.large_values(game, &mut finished, settings),
        };
        finished.save().and(searched)?;
        Ok((0..len).map(|rank| finished.entry(&size(rank)).expect("a finished board")).collect())
    }

    fn strip(&self, rows: i64) -> Option<String> {
        if let Some(rules) = self.ring() {
            return Some(rules);
        }
        let width = u32::try_from(rows).ok().filter(|&width| width <= WIDEST_STRIP)?;
        strip::derive(width, &self.stencils(width)?)
    }

    fn is_searched(&self) -> bool {
        true
    }
}
