//! Where the value of each first move stands in a picture of the board.

use super::design::Moves;
use super::notation::Picture;
use super::one_board::OneBoard;
use super::strategy::BoardValues;
use crate::game::{FirstMoves, Square};
use crate::games::prelude::*;
use crate::games::squares;
use crate::rules::board::Piece;
use crate::rules::cells::{Cells, Word};

pub(super) fn of(board: &OneBoard, game: &Game, settings: &Settings) -> Result<FirstMoves> {
    let (rows, columns) = board.board.rows_and_columns();
    let square = |cell: u32| (cell % columns, cell / columns);
    let [column_names, row_names] = squares::names(rows, columns);
    let one_row = [board.names.clone(), vec![" ".to_owned()]];
    type Place<'a> = Box<dyn Fn(Cells) -> [Square; 2] + 'a>;
    let (key, names, place): (String, _, Place) = match &board.design.moves {
        Moves::Vertices => (
            "Each value stands on the vertex that is taken".to_owned(),
            if board.is_on_squares() { [column_names, row_names] } else { one_row },
            Box::new(|cells| [square(cells.first()); 2]),
        ),
        _ if board.design.places_dominoes() => (
            "Each value stands between the two cells that are covered".to_owned(),
            [column_names, row_names],
            Box::new(|cells| [square(cells.first()), square(cells.last())]),
        ),
        Moves::Pieces(pieces) => {
            let piece = move |cells: Cells| {
                Piece::new(cells.cells().map(|cell| (cell / columns, cell % columns)))
            };
            let fits = |piece: &&Piece| piece.outline().0 <= rows && piece.outline().1 <= columns;
            let ways: Vec<_> = pieces.orientations.iter().filter(fits).collect();
            let pictures = ways.iter().map(|&piece| picture(piece)).join(", ");
            let key = format!("On the piece's first cell, with a board for each of {pictures}");
            let row_names = vec![row_names; ways.len().max(1)].join(&String::new());
            let place = move |cells: Cells| {
                let way =
                    ways.iter().position(|&way| *way == piece(cells)).expect("a listed piece");
                let (column, row) = square(cells.first());
                [(column, way as u32 * (rows + 1) + row); 2]
            };
            (key, [column_names, row_names], Box::new(place))
        }
        _ => (
            "A value's row and column are the ends of the edge that is taken".to_owned(),
            [board.names.clone(), board.names.clone()],
            Box::new(|cells| [(cells.last(), cells.first()); 2]),
        ),
    };
    let (mut board_values, mut values) =
        (BoardValues::new(board, game.convention, settings), Vec::new());
    for first in &board.moves {
        let left = board.board.all_cells() & !first.removed;
        values.push((
            place(first.needed),
            board_values.search()?.entry(left, game.holds_outcomes())?,
        ));
    }
    Ok(FirstMoves::new(game, key, names, values))
}

/// A piece as the position that it makes of its outline.
fn picture(piece: &Piece) -> String {
    let (rows, columns) = piece.outline();
    let cells = Cells::of(piece.0.iter().map(|(row, column)| row * columns + column));
    Picture { cells: rows * columns, columns }.write(cells)
}
