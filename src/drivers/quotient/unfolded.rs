//! Moves for a game whose positions each stand for a board of their own, such as `chomp:2`.
//!
//! A quotient follows the moves from every position of a table. Here a position's
//! coordinates are followed by a flag, which is 1 for the whole board, and by one piece of that board.

use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::game::Game;
use crate::game::notation::State;
use crate::rules::{Ruleset, Visit, Visited};
use crate::solve::piece_rules;
use crate::table::{Bounds, Shape};

#[derive(Debug)]
pub(super) struct Unfolded<'a> {
    game: &'a Game,
    /// A search finishes one board before it begins the next, so one is enough to keep.
    latest: Mutex<Option<Arc<Board>>>,
}

#[derive(Debug)]
struct Board {
    coordinates: Vec<i64>,
    game: Game,
    /// Those of the whole board, laid end to end.
    pieces: State,
}

impl<'a> Unfolded<'a> {
    /// Rules that give the moves of each position of `game`'s tables, once that has passed through
    /// [`Ruleset::exactly`]. `None` if the game's own rules do.
    pub(super) fn of(game: &'a Game) -> Result<Option<Self>> {
        let shape = game.rules.shape(&Bounds::default())?;
        if shape.len() == 0 {
            return Ok(None);
        }
        let mut first = vec![0; shape.columns().len()];
        shape.unrank(0, &mut first);
        Ok(game.rules.stands_for(&first)?.map(|_| Self { game, latest: Mutex::new(None) }))
    }

    fn board(&self, coordinates: &[i64]) -> Result<Arc<Board>> {
        let mut latest = self.latest.lock().expect("no thread panics here");
        if let Some(board) = latest.as_ref().filter(|board| board.coordinates == coordinates) {
            return Ok(board.clone());
        }
        let board = self.game.rules.stands_for(coordinates)?;
        let (game, state) = board.expect("all positions of a game stand for a board, or none");
        let pieces = match game.rules.pieces() {
            Some(pieces) => pieces.of(&state)?.concat(),
            None => state,
        };
        let board = Board { coordinates: coordinates.to_vec(), game, pieces };
        Ok(latest.insert(Arc::new(board)).clone())
    }
}

impl Ruleset for Unfolded<'_> {
    fn canonical(&self) -> String {
        self.game.canonical()
    }

    fn describe(&self) -> String {
        self.game.describe()
    }

    fn dimension(&self) -> usize {
        self.game.rules.dimension()
    }

    fn exactly(&self, position: &[i64]) -> Result<Vec<i64>> {
        let width = piece_rules(&self.board(position)?.game).dimension();
        Ok([position, &[1], &vec![0; width]].concat())
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let (coordinates, rest) = position.split_at(self.dimension());
        let (board, mut option) = (self.board(coordinates)?, Vec::new());
        let (rules, pieces) =
            (piece_rules(&board.game), if rest[0] == 1 { &board.pieces } else { &rest[1..] });
        let width = rules.dimension();
        pieces.chunks(width).enumerate().try_for_each(|(index, piece)| {
            rules.options(piece, &mut |left| {
                option.clear();
                let parts = [&pieces[..index * width], left, &pieces[(index + 1) * width..]];
                for piece in parts.iter().flat_map(|part| part.chunks(width)) {
                    option.extend(coordinates.iter().chain(&[0]).chain(piece));
                }
                visit(&option)
            })
        })
    }

    fn splits(&self) -> bool {
        true
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        self.game.rules.shape(bounds)
    }
}
