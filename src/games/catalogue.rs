//! Every name and notation, and the reading of a game's one-line statement.

use std::path::Path;
use std::sync::LazyLock;

use crate::count::parse_count;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::io::text::STANDARD_INPUT;
use crate::prose::suggestion;
use crate::rules::code::Code;
use crate::rules::heap::HeapRules;
use crate::settings::Settings;

/// Each game's entries, in the order in which they are listed.
const GAMES: &[&[CatalogueEntry]] = &[
    super::heaps::ENTRIES,
    super::nim::ENTRIES,
    super::wythoff::ENTRIES,
    super::grid::ENTRIES,
    super::coins::ENTRIES,
    super::turning::ENTRIES,
    super::powers::ENTRIES,
    super::markers::ENTRIES,
    super::marking::ENTRIES,
    super::boards::ENTRIES,
    super::chomp::ENTRIES,
    super::rule_file::ENTRIES,
    super::recorded::ENTRIES,
    super::graph::ENTRIES,
];

/// A named game or a notation for a family of games.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// The name, or the notation with its variable parts in capitals.
    pub notation: &'static str,
    /// A game that [`Game::parse`] accepts.
    pub example: &'static str,
    /// The rules in one line.
    pub summary: &'static str,
    #[serde(skip)]
    reading: Reading,
}

#[derive(Clone, Copy, Debug)]
enum Reading {
    /// A name for the game with this notation.
    Alias(&'static str),
    /// A name, and the function that makes its game.
    Name(fn() -> Game),
    /// `prefix:ARGUMENT`, and the function that reads the argument.
    Family(Arguments, fn(&str) -> Result<Game>),
    /// The same, where the argument may be a file, which is read within the memory limit.
    WithFiles(Arguments, fn(&str, &Settings) -> Result<Game>),
    /// Recognised by its point or its extension rather than by a name.
    Unnamed,
}

/// How a family's names enter what follows the colon of a notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arguments {
    /// As expressions between commas.
    Expressions,
    /// As expressions between commas, after a size such as `4x4`.
    Sized,
    /// The same, with sizes after any colon.
    Board,
    /// One by one, because `-` and `+` have a meaning of their own.
    Words,
    /// Not at all, because it is the path of a file.
    Path,
}

/// The game that goes by `name`.
pub(super) const fn named(
    name: &'static str,
    summary: &'static str,
    make: fn() -> Game,
) -> CatalogueEntry {
    CatalogueEntry { notation: name, summary, example: name, reading: Reading::Name(make) }
}

/// Another `name` for the game with this `notation`.
pub(super) const fn alias(
    name: &'static str,
    notation: &'static str,
    summary: &'static str,
) -> CatalogueEntry {
    CatalogueEntry { notation: name, summary, example: name, reading: Reading::Alias(notation) }
}

/// The games `prefix:ARGUMENT`, of which `read` gets the argument.
pub(super) const fn family(
    notation: &'static str,
    example: &'static str,
    summary: &'static str,
    arguments: Arguments,
    read: fn(&str) -> Result<Game>,
) -> CatalogueEntry {
    CatalogueEntry { notation, summary, example, reading: Reading::Family(arguments, read) }
}

/// As [`family`], where the argument may be the path of a file.
pub(super) const fn family_with_files(
    notation: &'static str,
    example: &'static str,
    summary: &'static str,
    arguments: Arguments,
    read: fn(&str, &Settings) -> Result<Game>,
) -> CatalogueEntry {
    CatalogueEntry { notation, summary, example, reading: Reading::WithFiles(arguments, read) }
}

/// A notation that is recognised by its point or its extension.
pub(super) const fn unnamed(
    notation: &'static str,
    example: &'static str,
    summary: &'static str,
) -> CatalogueEntry {
    CatalogueEntry { notation, summary, example, reading: Reading::Unnamed }
}

/// Every named game and notation that [`Game::parse`] reads.
pub fn catalogue() -> &'static [CatalogueEntry] {
    static ALL: LazyLock<Vec<CatalogueEntry>> = LazyLock::new(|| GAMES.concat());
    &ALL
}

/// Reads the number of heaps or other `things` that make a position.
pub(super) fn dimension(count: &str, things: &str) -> Result<usize> {
    match parse_count(count) {
        Ok(count @ 1..=1000) => Ok(count as usize),
        _ => Err(Error::input(format_args!("after the colon, give 1 to 1000 {things}"))),
    }
}

impl CatalogueEntry {
    /// The part of the notation before any colon.
    fn name(&self) -> &'static str {
        self.notation.split_once(':').map_or(self.notation, |(name, _)| name)
    }
}

/// Made once, because a sweep reads a game for each row, and the default memory limit takes
/// system calls to find.
pub(crate) static DEFAULT_SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::default);

/// The built-in game that `text` names.
pub(crate) fn read(text: &str) -> Result<Game> {
    read_with(text, &DEFAULT_SETTINGS)
}

/// As [`read`], with the memory limit for a game that reads a file.
pub(crate) fn read_with(text: &str, settings: &Settings) -> Result<Game> {
    let (head, argument) =
        text.split_once(':').map_or((text, None), |(head, rest)| (head, Some(rest)));
    let name = plain_name(head);
    let named = || catalogue().iter().filter(|entry| !matches!(entry.reading, Reading::Unnamed));
    let mut hint = None;
    for entry in named().filter(|entry| entry.name() == name) {
        match (entry.reading, argument) {
            (Reading::Alias(notation), None) => {
                return Ok(Game { name: entry.notation.into(), ..read(notation)? });
            }
            (Reading::Name(make), None) => return Ok(make()),
            (Reading::Family(_, read), Some(argument)) => return read(argument.trim()),
            (Reading::WithFiles(_, read), Some(argument)) => {
                return read(argument.trim(), settings);
            }
            _ => hint = Some(entry.example),
        }
    }
    if let Some(example) = hint {
        return Err(Error::input(format_args!("write it as in {example}")));
    }
    if argument.is_none() && looks_like_code(text) {
        return Ok(Game::new(HeapRules::Code(Code::parse(text)?)));
    }
    let hint = suggestion(&name, named().map(CatalogueEntry::name));
    Err(Error::input(format_args!("{hint}`nimbers games` lists every name and notation")))
}

/// What follows the colon of `text`, if it is a notation that has one.
fn arguments(text: &str) -> Option<Arguments> {
    let name = plain_name(text.split_once(':')?.0);
    catalogue().iter().find_map(|entry| match entry.reading {
        Reading::Family(arguments, _) | Reading::WithFiles(arguments, _)
            if entry.name() == name =>
        {
            Some(arguments)
        }
        _ => None,
    })
}

/// `None` unless `text` is a notation that takes numbers.
pub(crate) fn arguments_of(text: &str) -> Option<Arguments> {
    arguments(text).filter(|_| !names_a_file(text))
}

/// Whether `text` is a notation that reads its rules from a file.
pub(crate) fn names_a_file(text: &str) -> bool {
    file_in(text).is_some()
}

/// The path in `text`, if it is a notation that reads its rules from a file.
pub(crate) fn file_in(text: &str) -> Option<&str> {
    let argument = text.split_once(':').filter(|_| may_name_a_file(text))?.1.trim();
    match arguments(text)? {
        Arguments::Path => Some(argument),
        _ => path_and_index(argument).map(|(path, _)| path),
    }
}

/// The parts of `FILE` or `FILE:INDEX`, if `text` is one of those.
pub(super) fn path_and_index(text: &str) -> Option<(&str, Option<&str>)> {
    match text.rsplit_once(':') {
        Some((path, index)) if looks_like_path(path) && !Path::new(text).exists() => {
            Some((path, Some(index)))
        }
        _ => looks_like_path(text).then_some((text, None)),
    }
}

/// Whether `text` is `-`, or has a folder or an extension, which the `..` of a range is not.
fn looks_like_path(text: &str) -> bool {
    let plain = text.replace("//", "").replace("..", "");
    text == STANDARD_INPUT
        || plain.contains(['/', '\\'])
        || plain.split('.').skip(1).any(|it| it.starts_with(char::is_alphabetic))
}

/// Whether `text` is a notation whose argument may be a file.
pub(crate) fn may_name_a_file(text: &str) -> bool {
    let name = text.split_once(':').map(|(head, _)| plain_name(head));
    let mut entries = catalogue().iter().filter(|entry| Some(entry.name()) == name.as_deref());
    entries.any(|entry| matches!(entry.reading, Reading::WithFiles(..)))
}

/// Reads `Dawson's Chess` and `dawson_chess` as `dawson-chess`.
fn plain_name(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'").replace("'s", "").replace('_', " ");
    text.split_whitespace().collect::<Vec<_>>().join("-")
}

pub(crate) fn looks_like_code(text: &str) -> bool {
    let before_point = text.split_once(['.', '·']).map(|(before, _)| before);
    text.starts_with(|first: char| first.is_ascii_digit() || "{&".contains(first))
        || before_point.is_some_and(|before| before.trim_end_matches(['!', '?', '=']).len() <= 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_example_is_a_game() {
        for entry in catalogue() {
            assert_eq!(Game::parse(entry.example).unwrap().to_string(), entry.example);
        }
    }

    #[test]
    fn spellings_share_a_canonical_form() {
        for (text, canonical) in [
            ("KAYLES", "0.77"),
            (" .770", "0.77"),
            ("0·77[0]", "0.77"),
            ("Dawson's Chess", "0.137"),
            ("0.3f", "0.3F"),
            ("4?.", "4!.0"),
            ("0.{0, 1}3![33]", "0.[3]"),
            ("0.12[3232]", "0.1[23]"),
            ("0.{2,3}", "0.C"),
            ("0.{0,2,3+,7}={5}", "0.{0,2+}={5}"),
            ("Sub: {4, 1, 3, 3}", "sub:1,3,4"),
            ("sub:1 2;3 .. 5", "sub:1..5"),
            ("sub:1-3,1_000", "sub:1..3,1000"),
            ("sub:Squares", "sub:squares"),
        ] {
            assert_eq!(Game::parse(text).unwrap().canonical(), canonical, "{text}");
        }
    }

    #[test]
    fn mistakes_name_their_cause() {
        for (text, cause) in [
            ("kaylez", "did you mean `kayles`"),
            ("sub:sqares", "did you mean `squares`"),
            ("0.7Z", "`Z` is not a digit"),
            ("20.017", "add tokens"),
            ("2.7", "changes nothing"),
            ("1.7", "cannot empty"),
            ("77", "point"),
            ("0.[3", "`]`"),
            ("0.[3]7", "last"),
            ("0.{64}", "63"),
            ("sub:0", "removing 0"),
            ("sub:", "empty"),
            ("sub:5..2", "backwards"),
            ("sub:-1", "positive whole number"),
            ("sub", "sub:1,3,4"),
        ] {
            let message = Game::parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn canonical_forms_read_back(text in r"(sub:|allbut:|[04C]?\.)?[0-47F.,+!?=é \[\]{}-]{0,7}") {
            if let Ok(game) = Game::parse(&text) {
                let again = Game::parse(&game.canonical()).unwrap();
                prop_assert_eq!(again.rules.heap_rules(), game.rules.heap_rules());
                prop_assert!(game.describe().ends_with('.'));
            }
        }
    }
}
