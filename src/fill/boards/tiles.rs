//! The moves and components of games in which a move places a polyomino.

use super::arena::Moves;
use super::lanes::LaneMoves;
use crate::rules::board::{Board, Piece};
use crate::rules::cells::{Sets, Word};

/// A piece in one orientation, as offsets from the top left corner of its outline.
struct Tile<W> {
    cells: W,
    offsets: Vec<u32>,
    /// The offsets of the cells whose right neighbour is in the piece too.
    joined_right: Vec<u32>,
    joined_down: Vec<u32>,
    /// Where the corner can lie without the piece leaving the board.
    corners: W,
}

impl<W: Word> Tile<W> {
    #[inline(always)]
    fn places<T: Sets<W>>(&self, set: T) -> T {
        let mut corners = (set | !set) & self.corners;
        for &offset in &self.offsets {
            corners = corners.meet(set >> offset);
        }
        corners
    }
}

pub(super) struct Tiles<W> {
    stride: u32,
    tiles: Vec<Tile<W>>,
}

impl<W: Word> Tiles<W> {
    /// `pieces` lists every orientation.
    pub(super) fn new(board: &Board, pieces: &[Piece]) -> Self {
        let (rows, stride) = board.rows_and_columns();
        let tile = |piece: &Piece| {
            let (height, width) = piece.outline();
            let (last_row, last_column) = (rows.checked_sub(height)?, stride.checked_sub(width)?);
            let joined = |down, right| -> Vec<u32> {
                let cells = piece.0.iter();
                let cells = cells.filter(|cell| piece.0.contains(&(cell.0 + down, cell.1 + right)));
                cells.map(|(row, column)| row * stride + column).collect()
            };
            let corners = (0..=last_row).flat_map(|row| row * stride..=row * stride + last_column);
            Some(Tile {
                cells: W::of(joined(0, 0)),
                offsets: joined(0, 0),
                joined_right: joined(0, 1),
                joined_down: joined(1, 0),
                corners: W::of(corners),
            })
        };
        Self { stride, tiles: pieces.iter().filter_map(tile).collect() }
    }

    /// The cells of `set` that some piece can still cover, and those that a piece can cover together
    /// with their right neighbour and with their lower one. Only such neighbours are joined.
    #[inline(always)]
    fn joints<T: Sets<W>>(&self, set: T) -> [T; 3] {
        let mut joints = [set & W::EMPTY; 3];
        for tile in &self.tiles {
            let places = tile.places(set);
            let offsets = [&tile.offsets, &tile.joined_right, &tile.joined_down];
            for (cells, offsets) in joints.iter_mut().zip(offsets) {
                for &offset in offsets {
                    *cells = *cells | places << offset;
                }
            }
        }
        joints
    }

    /// `set` with the cells that are joined to it.
    #[inline(always)]
    fn grown<T: Sets<W>>(&self, set: T, right: T, down: T) -> T {
        let set = set | set.meet(right) << 1 | right.meet(set >> 1);
        set | set.meet(down) << self.stride | down.meet(set >> self.stride)
    }
}

impl LaneMoves for Tiles<u64> {
    fn suits_lanes(&self) -> bool {
        true
    }

    #[inline(always)]
    fn removals(&self, set: u64, mut visit: impl FnMut(u64)) {
        self.moves(set, |_, removed| {
            visit(removed);
            true
        });
    }

    #[inline(always)]
    fn joined<T: Sets<u64>>(&self, sets: T) -> (T, impl Fn(T) -> T) {
        let [sets, right, down] = self.joints(sets);
        (
            sets,
            #[inline(always)]
            move |reached| self.grown(reached, right, down),
        )
    }
}

impl<W: Word> Moves<W> for Tiles<W> {
    #[inline(always)]
    fn moves(&self, set: W, mut visit: impl FnMut(W, W) -> bool) -> bool {
        for tile in &self.tiles {
            for corner in tile.places(set).cells() {
                let covered = tile.cells << corner;
                if !visit(covered, covered) {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    fn split(&self, set: W, _removed: Option<W>, mut visit: impl FnMut(W)) {
        let [mut rest, right, down] = self.joints(set);
        while !rest.is_empty() {
            let (mut component, mut before) = (W::cell(rest.first()), W::EMPTY);
            while component != before {
                before = component;
                component = self.grown(component, right, down);
            }
            rest = rest ^ component;
            visit(component);
        }
    }

    #[inline(always)]
    fn most_cells_of_one_move(&self) -> u32 {
        1
    }
}
