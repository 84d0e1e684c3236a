//! Games on a set of cells, in which a move needs some cells to be free and removes some.

use itertools::{Itertools, iproduct};

use super::cells::{Cells, Word};

/// The most cells or vertices of a board.
pub(crate) const MOST_CELLS: u32 = Cells::BITS;

/// A board with its cells numbered from 0, and its moves.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Board {
    pub(crate) cells: u32,
    pub(crate) layout: Layout,
    pub(crate) play: Play,
}

/// How the cells are numbered, and which maps of them keep the moves as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layout {
    /// Row by row. A set of cells is the same game wherever it is shifted, turned or flipped to.
    Rectangle { rows: u32, columns: u32 },
    /// Sector by sector around a circle, which can be turned and reflected. Any further cells lie
    /// at its centre.
    Ring { sectors: u32, width: u32 },
    /// In no known pattern.
    Loose,
}

#[derive(Clone, Debug, Hash)]
pub(crate) enum Play {
    /// Node-Kayles on the graph with these edges: remove a vertex and its neighbours.
    Vertices(Vec<(u32, u32)>),
    /// Arc-Kayles on the graph with these edges: remove both ends of an edge.
    Edges(Vec<(u32, u32)>),
    /// Place a piece on a rectangle. Every orientation is listed.
    Pieces(Vec<Piece>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardMove {
    pub(crate) needed: Cells,
    /// Includes the needed cells. The others go only if they are still there.
    pub(crate) removed: Cells,
}

impl Board {
    pub(crate) fn all_cells(&self) -> Cells {
        Cells::of(0..self.cells)
    }

    /// Every move of the empty board. Later positions have those whose needed cells are free.
    pub(crate) fn moves(&self) -> Vec<BoardMove> {
        let covering = |cells| BoardMove { needed: cells, removed: cells };
        match &self.play {
            Play::Vertices(edges) => {
                let mut moves: Vec<_> = (0..self.cells).map(Cells::cell).map(covering).collect();
                for (from, to) in edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
                    let removed = &mut moves[from as usize].removed;
                    *removed = *removed | Cells::cell(to);
                }
                moves
            }
            Play::Edges(edges) => edges.iter().map(|&(a, b)| covering(Cells::of([a, b]))).collect(),
            Play::Pieces(pieces) => {
                let (rows, columns) = self.rows_and_columns();
                let mut moves = Vec::new();
                for (top, left, piece) in iproduct!(0..rows, 0..columns, pieces) {
                    let (height, width) = piece.outline();
                    if top + height <= rows && left + width <= columns {
                        let cell = |&(row, column)| (top + row) * columns + left + column;
                        moves.push(covering(Cells::of(piece.0.iter().map(cell))));
                    }
                }
                moves
            }
        }
    }

    /// Any board but a rectangle counts as one row.
    pub(crate) fn rows_and_columns(&self) -> (u32, u32) {
        match self.layout {
            Layout::Rectangle { rows, columns } => (rows, columns),
            _ => (1, self.cells),
        }
    }
}

/// The sets of `free` cells that no move joins to each other, without the cells that no move needs.
pub(crate) fn components(moves: &[BoardMove], free: Cells) -> Vec<Cells> {
    let playable = || moves.iter().filter(|it| free.includes(it.needed));
    let live = playable().fold(Cells::EMPTY, |all, it| all | it.needed);
    let mut components = Vec::<Cells>::new();
    for mut joined in playable().map(|it| it.removed & live) {
        components.retain(|&other| {
            let is_apart = (other & joined).is_empty();
            joined = if is_apart { joined } else { joined | other };
            is_apart
        });
        components.push(joined);
    }
    components.sort_unstable_by_key(|component| component.first());
    components
}

/// A polyomino in one orientation: its cells by row and column, sorted, and pushed into the corner.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Piece(pub(crate) Vec<(u32, u32)>);

impl Piece {
    pub(crate) fn new(cells: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let cells = cells.into_iter().sorted_unstable().collect_vec();
        let top = cells.first().map_or(0, |cell| cell.0);
        let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
        Self(cells.into_iter().map(|(row, column)| (row - top, column - left)).collect())
    }

    /// The rows and the columns that it spans.
    pub(crate) fn outline(&self) -> (u32, u32) {
        self.0.iter().fold((0, 0), |most, at| (most.0.max(at.0 + 1), most.1.max(at.1 + 1)))
    }

    /// The piece turned and flipped in every way, sorted and without repeats.
    pub(crate) fn orientations(&self) -> Vec<Self> {
        let (rows, columns) = self.outline();
        let image = |way: u32| {
            Self::new(self.0.iter().map(|&(row, column)| {
                let row = if way & 1 == 0 { row } else { rows - 1 - row };
                let column = if way & 2 == 0 { column } else { columns - 1 - column };
                if way & 4 == 0 { (row, column) } else { (column, row) }
            }))
        };
        (0..8).map(image).sorted_unstable().dedup().collect()
    }
}
