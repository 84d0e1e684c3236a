//! Puts a [`Board`] to the search of [`couples`](super::couples), in the narrowest word that fits.

mod arena;
mod cuts;
mod dense;
mod instructions;
mod kayles;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod lanes;
mod misere;
mod recent;
mod saved;
mod symmetry;
#[cfg(test)]
mod tests;
mod tiles;

use fearless_simd::Level;

use super::couples::{Options, Question};
use crate::error::Result;
use crate::nimber::Convention;
use crate::rules::board::{Board, Layout, Play};
use crate::rules::cells::{Cells, Wide, Word};
use crate::settings::Settings;
use arena::{AnyArena, Components};
use kayles::Kayles;
use misere::WholeSums;
use saved::{Questions, start};
use tiles::Tiles;

/// Evaluates `$work` with `$word` as the narrowest word that holds `$cells` cells.
macro_rules! with_word {
    ($cells:expr, $word:ident => $work:expr) => {
        match $cells {
            ..=64 => with_word!(@ u64, $word => $work),
            65..=128 => with_word!(@ u128, $word => $work),
            129..=256 => with_word!(@ Wide<4>, $word => $work),
            _ => with_word!(@ Cells, $word => $work),
        }
    };
    (@ $type:ty, $word:ident => $work:expr) => {{
        type $word = $type;
        $work
    }};
}

/// Values the positions of one board, and keeps what it learns. A value is a nimber, or under
/// misère play the mex of the options' values with 1 for the finished game. Either way 0 is lost.
pub(crate) struct BoardSearch {
    upright: Upright,
    search: Box<dyn Questions>,
}

impl BoardSearch {
    pub(crate) fn new(
        board: &Board,
        convention: Convention,
        threads: usize,
        settings: &Settings,
    ) -> Result<Self> {
        let upright = Upright::new(board);
        let (board, vectors) = (&upright.board, settings.vectors);
        let about = (board, convention);
        let search = if convention.is_misere() {
            start(Box::new(WholeSums::new(Parts::new(board, vectors))), about, threads, settings)?
        } else if board.cells <= u64::BITS {
            start(arena_in_lanes(board, vectors), about, threads, settings)?
        } else {
            with_word!(board.cells, W => {
                start(arena::<W>(board, convention, vectors), about, threads, settings)?
            })
        };
        Ok(Self { upright, search })
    }

    /// The value of the position with these `free` cells.
    pub(crate) fn value(&mut self, free: Cells) -> Result<u64> {
        self.search.ask(self.upright.cells(free), None)
    }

    /// Whether that value is `value`, which is often far quicker to say.
    pub(crate) fn has_value(&mut self, free: Cells, value: u64) -> Result<bool> {
        Ok(self.search.ask(self.upright.cells(free), Some(value))? == value)
    }

    /// What a table holds for that position: its value, or 0 and 1 if it wants `only_outcome`.
    pub(crate) fn entry(&mut self, free: Cells, only_outcome: bool) -> Result<u64> {
        if only_outcome { Ok((!self.has_value(free, 0)?).into()) } else { self.value(free) }
    }

    /// Ends the search, and adds to a checkpoint no more than what is known of the `free` cells.
    pub(crate) fn close(mut self, free: Cells) -> Result<()> {
        self.search.close(self.upright.cells(free))
    }
}

fn arena<W: Word>(board: &Board, convention: Convention, vectors: Level) -> AnyArena<W> {
    match &board.play {
        Play::Vertices(edges) | Play::Edges(edges) => {
            Box::new(Components::new(Kayles::new(board, edges), board, convention, vectors))
        }
        Play::Pieces(pieces) => {
            Box::new(Components::new(Tiles::new(board, pieces), board, convention, vectors))
        }
    }
}

/// For normal play on at most 64 cells.
fn arena_in_lanes(board: &Board, vectors: Level) -> AnyArena<u64> {
    match &board.play {
        Play::Vertices(edges) | Play::Edges(edges) => {
            lanes::arena(Kayles::new(board, edges), board, vectors)
        }
        Play::Pieces(pieces) => lanes::arena(Tiles::new(board, pieces), board, vectors),
    }
}

/// A board with no more columns than rows, as canonical forms need it.
struct Upright {
    board: Board,
    is_turned: bool,
}

impl Upright {
    fn new(board: &Board) -> Self {
        let mut board = board.clone();
        let (rows, columns) = board.rows_and_columns();
        let is_turned = matches!(board.layout, Layout::Rectangle { .. }) && columns > rows;
        if is_turned {
            board.layout = Layout::Rectangle { rows: columns, columns: rows };
            if let Play::Vertices(edges) | Play::Edges(edges) = &mut board.play {
                let turned = |cell| cell % columns * rows + cell / columns;
                edges.iter_mut().for_each(|edge| *edge = (turned(edge.0), turned(edge.1)));
            }
        }
        Self { board, is_turned }
    }

    /// Where the cells of the given board lie on this one.
    fn cells(&self, set: Cells) -> Cells {
        let (columns, rows) = self.board.rows_and_columns();
        match self.is_turned {
            true => Cells::of(set.cells().map(|cell| cell % columns * rows + cell / columns)),
            false => set,
        }
    }
}

/// Cuts positions into components in canonical form that have the same game tree, as misère play
/// needs. A component is [`Self::width`] limbs, and the empty set stands for a Nim heap of 1.
pub(crate) struct Parts {
    upright: Upright,
    arena: Box<dyn Limbwise>,
}

impl Parts {
    pub(crate) fn new(board: &Board, vectors: Level) -> Self {
        let upright = Upright::new(board);
        let board = &upright.board;
        let arena = with_word!(board.cells, W => Box::new(arena::<W>(board, Convention::Misere, vectors)) as Box<dyn Limbwise>);
        Self { upright, arena }
    }

    pub(crate) fn width(&self) -> usize {
        with_word!(self.upright.board.cells, W => W::LIMBS)
    }

    /// The components of the position with these `free` cells, laid end to end.
    pub(crate) fn of(&self, free: Cells) -> Vec<u64> {
        let (free, mut parts) = (Vec::from_iter(self.upright.cells(free).limbs()), Vec::new());
        self.arena.visit(&free, false, &mut |sum| parts.extend_from_slice(sum));
        parts
    }

    /// Visits each option of a component, as its components laid end to end.
    pub(crate) fn options(&self, part: &[u64], visit: &mut dyn FnMut(&[u64])) {
        if part.iter().all(|&limb| limb == 0) {
            visit(&[])
        } else {
            self.arena.visit(part, true, visit)
        }
    }
}

/// An arena of any word.
trait Limbwise: Send + Sync {
    /// Visits the components of `set`, or those of each of its options.
    fn visit(&self, set: &[u64], of_options: bool, visit: &mut dyn FnMut(&[u64]));
}

impl<W: Word> Limbwise for AnyArena<W> {
    fn visit(&self, set: &[u64], of_options: bool, visit: &mut dyn FnMut(&[u64])) {
        let (set, mut options, mut sum) = (W::of_limbs(set), Options::default(), Vec::new());
        if of_options {
            self.options(&set, &mut options, &mut Question::none())
        } else {
            self.split(&set, &mut options)
        }
        // Two heaps of 1 cancel in misère play too.
        for (heap, parts) in options.iter() {
            sum.clear();
            sum.extend(parts.copied().chain((heap == 1).then_some(W::EMPTY)).flat_map(W::limbs));
            visit(&sum);
        }
    }
}
