//! The public [`Game`], its positions and families, and the shortcuts that a game may offer.

mod class;
pub(crate) mod coordinates;
pub(crate) mod family;
mod first_moves;
mod lists;
pub(crate) mod notation;
mod position;
mod revalued;
mod shortcuts;
mod stated;
pub(crate) mod strategy;

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::nimber::Convention;
use crate::table::{Bounds, Table};
pub(crate) use class::{Class, LoneHeads};
use coordinates::Coordinates;
pub(crate) use family::Subfamily;
pub use family::{Family, Member};
pub use first_moves::FirstMoves;
pub(crate) use first_moves::Square;
pub(crate) use lists::ListGame;
use notation::Notation;
pub use position::{Move, Position};
pub(crate) use revalued::Revalued;
pub(crate) use shortcuts::{Heaps, OwnMethod, OwnTable, Pieces, Shortcuts};
pub(crate) use stated::Stated;

/// A player of a game graph, in which a move may belong to one player only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Player {
    One,
    Two,
}

impl Player {
    pub(crate) const BOTH: [Self; 2] = [Self::One, Self::Two];

    pub(crate) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// The table that a game was read from.
#[derive(Debug)]
pub(crate) struct Saved {
    pub(crate) table: Arc<Table>,
    /// The bounds that give the whole table.
    pub(crate) bounds: Bounds,
    /// Whether it is a table of the game under misère play.
    pub(crate) convention: Convention,
}

/// An impartial game. Cloning is cheap, and it displays as the name that it was given by.
///
/// ```
/// let game = nimbers::Game::parse("Kayles")?;
/// assert_eq!(game.to_string(), "kayles");
/// assert_eq!(game.canonical(), "0.77");
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) name: Arc<str>,
    pub(crate) rules: Arc<dyn Shortcuts>,
    pub(crate) convention: Convention,
    /// Whether only the winners were asked for, and not the nimbers.
    pub(crate) only_outcomes: bool,
    pub(crate) to_move: Player,
    pub(crate) saved: Option<Arc<Saved>>,
}

impl Game {
    /// The notation of the rules, which is the same for `kayles`, `.77` and `0.770`.
    pub fn canonical(&self) -> String {
        self.rules.canonical()
    }

    /// The rules in words.
    pub fn describe(&self) -> String {
        self.rules.describe()
    }

    /// Chooses who wins when no move is left. The tables of misère play hold outcomes, because
    /// nimbers do not add there.
    #[must_use]
    pub fn with_convention(self, convention: Convention) -> Self {
        if let Some(Revalued { plain, lengths: Some(lengths) }) = self.rules.revalued() {
            return plain.clone().with_convention(convention).with_measure(lengths.measure);
        }
        // A saved misère table says so itself.
        let saved = self.saved.as_ref().map(|saved| saved.convention).filter(|it| it.is_misere());
        Self { convention: saved.unwrap_or(convention), ..self }
    }

    /// Asks only who wins, which is often far quicker to find than the nimbers. The game's tables
    /// then hold outcomes, as they always do under misère play.
    ///
    /// ```
    /// use nimbers::{Bounds, Game, Outcome, Settings};
    ///
    /// let game = Game::parse("wythoff")?.with_outcomes(true);
    /// let table = nimbers::table(&game, &Bounds::up_to(20), &Settings::default())?;
    /// assert_eq!((table.outcome(&[3, 5]), table.nimber(&[3, 5])), (Some(Outcome::P), None));
    /// # Ok::<(), nimbers::Error>(())
    /// ```
    #[must_use]
    pub fn with_outcomes(self, only_outcomes: bool) -> Self {
        Self { only_outcomes, ..self }
    }

    /// Chooses whether player 1 or 2 is to move in a game graph. By default that is player 1.
    pub fn with_player_to_move(self, player: u8) -> Result<Self> {
        let to_move = match player {
            1 => Player::One,
            2 => Player::Two,
            _ => return Err(Error::input("the player to move is 1 or 2")),
        };
        if to_move == Player::Two && !matches!(self.class(), Class::Graph { .. }) {
            return Err(Error::input(format_args!(
                "both players have the same moves in {self}; --to-move is for graph:FILE.csv"
            )));
        }
        Ok(Self { to_move, ..self })
    }

    /// Something in the game's file that is valid but may be a slip.
    pub fn warning(&self) -> Option<String> {
        self.rules.warning()
    }

    /// Whether the game's table says only who wins.
    pub(crate) fn holds_outcomes(&self) -> bool {
        self.only_outcomes || self.convention.is_misere() || self.has_players() || self.has_cycles()
    }

    /// How the game's positions are written: in its own way, or else as coordinates.
    pub(crate) fn notation(&self) -> Box<dyn Notation + '_> {
        self.rules.notation(self).unwrap_or_else(|| Box::new(Coordinates(&*self.rules)))
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.convention.is_misere()
    }

    /// The `other` game, played to the same end and asked for the same values as this one.
    pub(crate) fn played_alike(&self, other: &Self) -> Self {
        Self { convention: self.convention, only_outcomes: self.only_outcomes, ..other.clone() }
    }

    /// `bounds`, up to the end of the table that the game came from if they name no end.
    pub(crate) fn bounds(&self, bounds: &Bounds) -> Bounds {
        self.saved.as_ref().map_or_else(|| bounds.clone(), |saved| bounds.or(&saved.bounds))
    }

    /// A game that goes by its canonical notation.
    pub(crate) fn new(rules: impl Shortcuts + 'static) -> Self {
        Self {
            name: rules.canonical().into(),
            rules: Arc::new(rules),
            convention: Convention::Normal,
            only_outcomes: false,
            to_move: Player::One,
            saved: None,
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

pub(crate) fn has_no_moves(name: impl fmt::Display) -> Error {
    Error::input(format_args!(
        "{name} holds values and no rules, so its moves are unknown; table, period, stats, verify, \
         guess, plot and report take it, without --misere"
    ))
}
