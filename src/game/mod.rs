//! Which moves exist. A game knows nothing of the algorithms that fill its table.

mod all_grids;
mod catalogue;
pub(crate) mod code;
mod code_notation;
mod coins;
mod family;
mod form;
pub(crate) mod graph;
pub(crate) mod graph_file;
pub(crate) mod grid;
pub(crate) mod heap;
pub(crate) mod heap_kinds;
pub(crate) mod heap_options;
pub(crate) mod markers;
pub(crate) mod marking;
pub(crate) mod nim;
pub(crate) mod plan;
pub(crate) mod position;
pub(crate) mod powers;
pub(crate) mod removals;
pub(crate) mod rule_file;
mod ruleset;
pub(crate) mod saved;
pub(crate) mod turning;
pub(crate) mod wythoff;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::table::Bounds;
pub use catalogue::{CatalogueEntry, catalogue};
pub use family::{Family, Member};
pub(crate) use form::Form;
use graph::Player;
pub(crate) use ruleset::{Halt, Ruleset, Visit, Visited};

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
    name: Arc<str>,
    pub(crate) rules: Arc<dyn Ruleset>,
    misere: bool,
    pub(crate) to_move: Player,
    pub(crate) saved: Option<Arc<saved::Saved>>,
}

impl Game {
    /// Reads a name or notation from the [`catalogue`], such as `kayles`, `0.77` or `sub:1,3,4`.
    pub fn parse(text: &str) -> Result<Self> {
        catalogue::parse(text)
    }

    /// The notation of the rules, which is the same for `kayles`, `.77` and `0.770`.
    pub fn canonical(&self) -> String {
        self.rules.canonical()
    }

    /// The rules in words.
    pub fn describe(&self) -> String {
        self.rules.describe()
    }

    /// Chooses misère play, in which the player who cannot move wins. Its tables hold outcomes,
    /// because nimbers do not add there.
    #[must_use]
    pub fn with_misere(self, misere: bool) -> Self {
        // A saved misère table says so itself.
        Self { misere: misere || self.saved.as_ref().is_some_and(|saved| saved.misere), ..self }
    }

    /// Chooses who is to move in a game graph: player 1, as by default, or player 2.
    pub fn with_player_to_move(self, player: u8) -> Result<Self> {
        let to_move = match (player, self.rules.graph()) {
            (1, _) => Player::One,
            (2, Some(_)) => Player::Two,
            (2, None) => {
                return Err(Error::input(format_args!(
                    "both players have the same moves in {self}; --to-move is for graph:FILE.csv"
                )));
            }
            _ => return Err(Error::input("the player to move is 1 or 2")),
        };
        Ok(Self { to_move, ..self })
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// `bounds`, up to the end of the table that the game came from if they name no end.
    pub(crate) fn bounds(&self, bounds: &Bounds) -> Bounds {
        self.saved.as_ref().map_or_else(|| bounds.clone(), |saved| bounds.or(&saved.bounds))
    }

    /// The built-in game with these canonical rules. It reads no file, which might have changed.
    pub(crate) fn from_canonical(rules: &str) -> Option<Self> {
        let game = (!rules.starts_with("graph:")).then(|| catalogue::read(rules).ok())?;
        game.filter(|game| game.canonical() == rules)
    }

    /// A game that goes by its canonical notation.
    fn new(rules: impl Ruleset + 'static) -> Self {
        Self {
            name: rules.canonical().into(),
            rules: Arc::new(rules),
            misere: false,
            to_move: Player::One,
            saved: None,
        }
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

/// Joins alternatives as in "1, 2 or 3".
fn one_of(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `a`, `b`, `c`, …, or `h1`, `h2`, … for more than six.
fn coordinate_names(count: usize) -> Vec<String> {
    match count {
        ..=6 => ('a'..).take(count).map(String::from).collect(),
        _ => (1..=count).map(|index| format!("h{index}")).collect(),
    }
}
