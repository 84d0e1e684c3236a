//! Which moves exist. A game knows nothing of the algorithms that fill its table.

mod catalogue;
pub(crate) mod code;
mod code_notation;
pub(crate) mod heap;
pub(crate) mod removals;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
pub use catalogue::{CatalogueEntry, catalogue};
use heap::HeapRules;

/// The rules of one game. A method that returns an `Option` is an ability that not all games have.
pub(crate) trait Ruleset: fmt::Debug + Send + Sync {
    /// The notation that all spellings of these rules share.
    fn canonical(&self) -> String;

    /// The rules in whole sentences.
    fn describe(&self) -> String;

    /// The rules as a heap game, if a position is one heap of tokens.
    fn heap_rules(&self) -> Option<&HeapRules> {
        None
    }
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
    name: Arc<str>,
    pub(crate) rules: Arc<dyn Ruleset>,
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

    /// A game that goes by its canonical notation.
    fn new(rules: impl Ruleset + 'static) -> Self {
        Self { name: rules.canonical().into(), rules: Arc::new(rules) }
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
