//! The pieces of `place:`: rectangles such as `2x3`, and polyominoes by letter and size.

use std::collections::BTreeMap;

use crate::games::by_size::read_size;
use crate::games::prelude::*;
use crate::rules::board::{MOST_CELLS, Piece};

/// The polyominoes up to five cells that are not rectangles, row by row. A shape's first name is
/// the one that it goes by.
const SHAPES: [(&str, &str); 18] = [
    ("L3", "x./xx"),
    ("V3", "x./xx"),
    ("L4", "x../xxx"),
    ("J4", "x../xxx"),
    ("S4", ".xx/xx."),
    ("Z4", ".xx/xx."),
    ("T4", "xxx/.x."),
    ("F5", ".xx/xx./.x."),
    ("L5", "x.../xxxx"),
    ("N5", "xx../.xxx"),
    ("P5", "xx./xxx"),
    ("T5", "xxx/.x./.x."),
    ("U5", "x.x/xxx"),
    ("V5", "x../x../xxx"),
    ("W5", "x../xx./.xx"),
    ("X5", ".x./xxx/.x."),
    ("Y5", ".x../xxxx"),
    ("Z5", "xx./.x./.xx"),
];

/// Some pieces, each of which may be turned and flipped.
#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    /// From the smallest piece on, without repeats.
    pub(super) names: Vec<String>,
    pub(super) orientations: Vec<Piece>,
}

pub(super) fn read(list: &str) -> Result<Pieces> {
    let mut sorted = BTreeMap::new();
    for text in list.split(',') {
        let (name, piece) = read_piece(text.trim())?;
        sorted.insert((piece.0.len(), name), piece);
    }
    let orientations = sorted.values().flat_map(Piece::orientations).collect();
    Ok(Pieces { names: sorted.into_keys().map(|(_, name)| name).collect(), orientations })
}

fn read_piece(text: &str) -> Result<(String, Piece)> {
    let upper = text.to_uppercase();
    if let Some(&(_, picture)) = SHAPES.iter().find(|(name, _)| *name == upper) {
        let name = SHAPES.iter().find(|shape| shape.1 == picture).map_or(text, |shape| shape.0);
        let rows = (0..).zip(picture.split('/'));
        let cells =
            rows.flat_map(|(row, line)| line.match_indices('x').map(move |at| (row, at.0 as u32)));
        return Ok((name.to_owned(), Piece::new(cells)));
    }
    let rectangle = if upper == "O4" {
        "2x2".to_owned()
    } else {
        upper.strip_prefix('I').map_or(upper.clone(), |len| format!("1x{len}"))
    };
    match read_size(&rectangle).unwrap_or_default()[..] {
        [rows, columns] if rows.saturating_mul(columns) > MOST_CELLS.into() => {
            Err(Error::input(format_args!("the piece {text} is larger than any board")))
        }
        [rows, columns] if rows > 0 && columns > 0 => {
            let (short, long) = (rows.min(columns) as u32, rows.max(columns) as u32);
            let cells = (0..short * long).map(|cell| (cell / long, cell % long));
            Ok((format!("{short}x{long}"), Piece::new(cells)))
        }
        _ => Err(Error::input(format_args!(
            "`{text}` is no polyomino; write a rectangle such as 1x3, or one of I3, O4, {}",
            SHAPES.map(|shape| shape.0).join(", ")
        ))),
    }
}
