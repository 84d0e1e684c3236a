//! The game on one board or graph. A position of its table is an index into [`Positions`].

use std::sync::OnceLock;

use super::design::BoardGame;
use super::graphs::Graphs;
use super::notation::{Picture, free_cells};
use super::positions::Positions;
use super::strategy::{BoardValues, Components};
use crate::game::FirstMoves;
use crate::games::by_size::{Series, sized_name};
use crate::games::prelude::*;
use crate::progress::Quiet;
use crate::rules::board::{Board, BoardMove};
use crate::rules::cells::{Cells, Word};
use crate::settings::size_in_words;
use crate::solve::Judged;

#[derive(Debug)]
pub(super) struct OneBoard {
    pub(super) design: BoardGame,
    pub(super) board: Board,
    pub(super) moves: Vec<BoardMove>,
    /// The name of each cell.
    pub(super) names: Vec<String>,
    name: String,
    /// `None` if there are too many to list.
    positions: OnceLock<Option<Arc<Positions>>>,
    components: OnceLock<Components>,
}

impl OneBoard {
    pub(super) fn new(design: BoardGame, size: &[i64]) -> Result<Self> {
        let board = design.build(size)?;
        Ok(Self {
            name: sized_name(&design, size),
            names: (0..board.cells).map(|cell| design.graphs.vertex_name(size, cell)).collect(),
            moves: board.moves(),
            board,
            design,
            positions: OnceLock::new(),
            components: OnceLock::new(),
        })
    }

    pub(super) fn is_on_squares(&self) -> bool {
        matches!(self.design.graphs, Graphs::Squares(_))
    }

    pub(super) fn picture(&self) -> Picture {
        Picture { cells: self.board.cells, columns: self.board.rows_and_columns().1 }
    }

    /// The moves that can be made where these cells are `free`.
    pub(super) fn moves_in(&self, free: Cells) -> impl Iterator<Item = &BoardMove> {
        self.moves.iter().filter(move |it| free.includes(it.needed))
    }

    fn positions(&self) -> Result<&Arc<Positions>> {
        let list = || Positions::of(self.picture(), &self.moves, u64::MAX).map(Arc::new);
        let name = &self.name;
        self.positions.get_or_init(list).as_ref().ok_or_else(|| {
            Error::limit(format_args!(
                "{name} is too large for a table of all its positions, which holds {}; \
                 `solve {name} empty` values the empty board",
                Positions::LIMITS
            ))
        })
    }
}

impl Ruleset for OneBoard {
    fn canonical(&self) -> String {
        self.name.clone()
    }

    fn describe(&self) -> String {
        let (rows, columns) = self.board.rows_and_columns();
        let rules = self.design.rules();
        match self.is_on_squares() {
            true => format!("{rules} The board is {rows}×{columns}."),
            false => format!("{rules} The number of vertices is {}.", self.board.cells),
        }
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let positions = self.positions()?;
        let removed = positions.removed(position[0]);
        self.moves_in(!removed).try_for_each(|it| visit(&[positions.index(removed | it.removed)]))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        if bounds.is_given() {
            return Err(Error::input(format_args!(
                "{} lists every position and takes no --from or --to; leave the size out of the \
                 game for a table of empty boards",
                self.name
            )));
        }
        Ok(self.positions()?.clone())
    }
}

impl Shortcuts for OneBoard {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(self))
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        if Positions::is_tight(settings.memory) && self.positions.get().is_none() {
            let listed = Positions::of(self.picture(), &self.moves, settings.memory).ok_or_else(|| {
                Error::limit(format_args!(
                    "the positions of {name} do not fit in {} of memory; raise --memory, or value \
                     the empty board with `solve {name} empty`",
                    size_in_words(settings.memory.into()),
                    name = self.name
                ))
            })?;
            self.positions.get_or_init(|| Some(Arc::new(listed)));
        }
        let (shape, positions) = (self.shape(bounds)?, self.positions()?);
        let len = shape.len();
        settings.require_memory(positions.bytes(), format_args!("a table of {len} positions"))?;
        // The search reports nothing itself, since the steps here are the table's positions.
        let quiet = settings.clone().with_progress(Arc::new(Quiet(settings.progress.clone())));
        let quiet = quiet.with_memory(settings.memory - positions.bytes() as u64);
        let mut board_values = BoardValues::new(self, game.convention, &quiet);
        let mut values = Packed::zeros(len, 1);
        settings.progress.begin("positions", len);
        for index in (0..len).rev() {
            let free = self.board.all_cells() & !positions.removed(index as i64);
            values.set(index, board_values.search()?.entry(free, game.is_misere())?);
            if index.is_multiple_of(1 << 10) {
                settings.advance(len - index)?;
            }
        }
        Ok(Some(Table::holding(shape, values, game.is_misere())))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(BoardValues::new(self, Convention::Normal, settings)))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let judge = || BoardValues::new(self, Convention::Misere, settings);
        Ok(Judged::lone_misere_game(games).map(|game| Judged::method(game, judge(), settings)))
    }

    fn class(&self) -> Class<'_> {
        Class::Board
    }

    fn first_moves(&self, game: &Game, settings: &Settings) -> Result<Option<FirstMoves>> {
        super::first_moves::of(self, game, settings).map(Some)
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        let components = self.components.get_or_init(|| Components::new(&self.name, &self.board));
        Some(Pieces::new(components, |state| Ok(components.of(free_cells(&self.board, state)))))
    }

    fn warning(&self) -> Option<String> {
        let Graphs::Listed(list) = &self.design.graphs else { return None };
        list.warning.clone()
    }
}
