//! The value of each first move on a board, laid out for a picture.

use super::Game;
use crate::error::Result;
use crate::settings::Settings;

/// A square of the picture: its column and its row, from the top left.
pub(crate) type Square = (u32, u32);

/// An empty board with the nimber that each first move leaves, or with who then wins.
#[derive(Clone, Debug)]
pub struct FirstMoves {
    pub(crate) title: String,
    /// Where a move's value stands, in a sentence.
    pub(crate) key: String,
    /// The names of the columns and of the rows. A row without a name parts two boards.
    pub(crate) names: [Vec<String>; 2],
    /// Each value stands midway between two squares, which may be the same.
    pub(crate) values: Vec<([Square; 2], u64)>,
    pub(crate) holds_outcomes: bool,
    pub(crate) is_misere: bool,
}

impl FirstMoves {
    /// Of `game`, whose `values` are outcomes if its table's are.
    pub(crate) fn new(
        game: &Game,
        key: String,
        names: [Vec<String>; 2],
        values: Vec<([Square; 2], u64)>,
    ) -> Self {
        let title =
            format!("First moves of {game}{}", if game.is_misere() { ", misère" } else { "" });
        Self {
            title,
            key,
            names,
            values,
            holds_outcomes: game.holds_outcomes(),
            is_misere: game.is_misere(),
        }
    }

    /// Sets the title of the plot.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }
}

impl Game {
    /// Values every first move, if the game is played on one board or graph, as `cram:3x7` is.
    pub fn first_moves(&self, settings: &Settings) -> Result<Option<FirstMoves>> {
        self.rules.first_moves(self, settings)
    }
}
