//! From a user's text or path to a [`Game`] or a [`Family`].

mod merge;
mod path;
mod saved;
pub(crate) mod template;

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::expr::Source;
use crate::game::{Family, Game};
use crate::games::{self, DEFAULT_SETTINGS};
use crate::io::text;
use crate::rules::file::RuleText;
use crate::settings::Settings;
use crate::table::{Bounds, Shape};
pub use merge::merge;

impl Game {
    /// Reads a name or notation from the [`catalogue`](crate::catalogue), such as `kayles`, `0.77`
    /// or `sub:1,3,4`.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &DEFAULT_SETTINGS)
    }

    /// As [`Self::parse`], with a file read within the memory limit of `settings`.
    pub fn parse_with(text: &str, settings: &Settings) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return Err(Error::input("the game is missing; try kayles, 0.77 or sub:1,3,4"));
        }
        if let Some(rules) = RuleText::open(text, settings) {
            return rules?.game(&[]);
        }
        if let Some(kind) = path::file_kind(text) {
            return saved::read(text, kind, settings);
        }
        games::read_with(text, settings).map_err(|error| match error.kind() {
            ErrorKind::Input => error.within(format_args!("`{text}` is not a game")),
            _ => error.within(text),
        })
    }

    /// Reads the text of a rule file. The game goes by `name`, in errors too.
    ///
    /// ```
    /// let game = nimbers::Game::from_rules("pins", "(n) -> (a) + (n - 2 - a) for a in 0..n - 2")?;
    /// assert_eq!(game.canonical(), "0.07");
    /// # Ok::<(), nimbers::Error>(())
    /// ```
    pub fn from_rules(name: &str, rules: &str) -> Result<Self> {
        rule_text(name, rules)?.game(&[])
    }

    /// Reads values without rules from `text`, in any layout that a file of them may have.
    ///
    /// ```
    /// let game = nimbers::Game::from_values("pasted", "A002186 ,0,1,2,3,1,4,")?;
    /// assert_eq!(game.describe(), "The 6 values in pasted. Their rules are unknown.");
    /// # Ok::<(), nimbers::Error>(())
    /// ```
    pub fn from_values(name: &str, text: &str) -> Result<Self> {
        saved::from_text(name, text, &DEFAULT_SETTINGS)
    }

    /// The file that [`Self::parse`] reads for `text`, if any. Standard input is `-`.
    ///
    /// ```
    /// use nimbers::Game;
    ///
    /// assert_eq!(Game::file_in("node-kayles:trees.g6:3"), Some("trees.g6".as_ref()));
    /// assert_eq!(Game::file_in("node-kayles:path:3"), None);
    /// ```
    pub fn file_in(text: &str) -> Option<&Path> {
        path::file_of(text.trim_start_matches('\u{feff}').trim()).map(Path::new)
    }

    /// The built-in game with these canonical rules. It reads no file, which might have changed.
    fn from_canonical(rules: &str) -> Option<Self> {
        let game = games::file_in(rules).is_none().then(|| games::read(rules).ok())?;
        game.filter(|game| game.canonical() == rules)
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Family {
    /// Reads a game's notation and its `ranges`, outermost first, such as `a=1..30`, `b=a+1..60`
    /// `S=subsets(1..9)` or, for [`verify`](crate::verify) and [`guess`](crate::guess), `k=1..`. In a
    /// code, each `x` ranges over the octal digits.
    pub fn parse(notation: &str, ranges: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        Self::parse_with(notation, ranges, &DEFAULT_SETTINGS)
    }

    /// As [`Self::parse`], with a file read within the memory limit of `settings`.
    pub fn parse_with(
        notation: &str,
        ranges: impl IntoIterator<Item: AsRef<str>>,
        settings: &Settings,
    ) -> Result<Self> {
        Self::new(notation, ranges, |notation, names| template::parse(notation, names, settings))
    }

    /// The games of a rule file's text, whose parameters may have `ranges`. They go by `name`.
    pub fn from_rules(
        name: &str,
        rules: &str,
        ranges: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self> {
        Self::new(name, ranges, |_, names| template::of_rules(rule_text(name, rules)?, names))
    }

    /// The same `game` for each value of the `ranges`, whose names a claim may use.
    pub fn of_game(game: Game, ranges: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        Self::new(&game.to_string(), ranges, |_, _| Ok(Arc::new(game.clone())))
    }
}

pub(crate) fn rule_text(name: &str, rules: &str) -> Result<RuleText> {
    let source = Source::new(name, &text::tidy(rules.to_owned())?);
    Ok(RuleText::parse(source)?.within(&DEFAULT_SETTINGS))
}

/// The positions within `bounds` of the built-in game with these canonical `rules`.
pub(crate) fn built_in_shape(rules: &str, bounds: &Bounds) -> Option<Arc<dyn Shape>> {
    Game::from_canonical(rules)?.rules.shape(bounds).ok()
}
