//! Every name and notation, and the reading of a game's one-line statement.

use std::sync::LazyLock;

use super::boards::{self, Moves, path_and_index};
use super::chomp::AllSizes;
use super::coins::Coins;
use super::graph::GraphFile;
use super::markers::Markers;
use super::marking::{self, MarkingGaps};
use super::nim::Nim;
use super::powers::Powers;
use super::prelude::*;
use super::turning::Turning;
use super::wythoff::Wythoff;
use super::{by_size, grid, heaps};
use crate::count::parse_count;
use crate::rules::code::Code;
use crate::rules::heap::{HeapRules, NIM};
use Arguments::{Board, Expressions, Sized, Words};
use Reading::{Alias, Family, Name, Unnamed, WithFiles};

/// The entries, in the order in which they are listed.
#[rustfmt::skip]
const ENTRIES: &[CatalogueEntry] = &[
    named("nim", "remove any number of tokens", Name(|| Game::new(NIM.clone()))),
    named("kayles", "knock down one pin or two adjacent pins (0.77)", Alias("0.77")),
    named("dawson-chess", "facing rows of pawns, with forced captures (0.137)", Alias("0.137")),
    named("dawson-kayles", "knock down two adjacent pins (0.07)", Alias("0.07")),
    named("officers", "remove one token and leave one or two heaps (0.6)", Alias("0.6")),
    named("treblecross", "knock down three adjacent pins; a strip of n squares is heap n + 2 (0.007)", Alias("0.007")),
    named("grundy", "split a heap into two unequal heaps (4!.0)", Alias("4!.0")),
    named("lasker", "remove any number of tokens, or split a heap in two (4.[3])", Alias("4.[3]")),
    entry("D.DDD", "0.161", "take-and-break code: bit i of digit j allows removing j tokens and leaving i heaps", Unnamed),
    entry("D.{COUNTS}", "0.{2+}", "a digit as a list of how many heaps may remain; {2+} is two or more", Unnamed),
    entry("D.D[DD]", "0.7[03]", "the digits in brackets repeat for ever", Unnamed),
    entry("D.D! D.D? D.D=", "0.7!7", "the heaps left are pairwise unequal (!), not all equal (?) or all equal (=)", Unnamed),
    entry("sub:SET", "sub:1,3,4", "remove a number in SET: a list, 1..5, squares, primes, fibonacci or factorials", Family(Expressions, heaps::subtraction)),
    entry("allbut:SET", "allbut:2,3,7", "remove any number that is not in the list", Family(Expressions, heaps::all_but)),
    entry("nim:HEAPS", "nim:3", "every position of Nim with that many heaps", Family(Expressions, |count| Ok(Game::new(Nim { heaps: dimension(count, "heaps")? })))),
    named("wythoff", "remove any number from one of two heaps, or the same number from both", Name(|| Game::new(Wythoff))),
    entry("grid:RxC:STEPS", "grid:4x4:1,2", "move a token right by one of STEPS (or `any`), or to the start of the row above", Family(Sized, grid::game)),
    entry("grid:all:STEPS", "grid:all:1,2", "the same on every height and width at once, for `verify` and `guess`", Family(Sized, grid::game)),
    named("coins", "turn one or two coins, anywhere, from heads to tails", Name(|| Game::new(Coins::new()))),
    entry("turn:CODE", "turn:1-3", "turn so many coins, the rightmost to tails: C consecutive, E equally spaced, S symmetric, F with the first, C(5) within five", Family(Words, |code| Turning::parse(code).map(Game::new))),
    named("mock-turtles", "turn up to three coins (turn:1-3)", Alias("turn:1-3")),
    named("ruler", "turn any number of consecutive coins (turn:1+C)", Alias("turn:1+C")),
    named("turnips", "turn three equally spaced coins (turn:3E)", Alias("turn:3E")),
    named("grunt", "turn four symmetrically placed coins, the first among them (turn:4SF)", Alias("turn:4SF")),
    named("powers", "erase a number and its powers from 1..n", Name(|| Game::new(Powers))),
    named("markers", "move a marker left along the number line, without passing another", Name(|| Game::new(Markers { count: None }))),
    entry("markers:COUNT", "markers:3", "every position of that many markers", Family(Expressions, |count| Ok(Game::new(Markers { count: Some(dimension(count, "markers")?) })))),
    named("marking", "mark a square of an n×2 board and block three opposite: the four kinds of gap", Name(|| Game::new(MarkingGaps))),
    entry("marking:ROWS", "marking:12", "every legal marking of a board with that many rows", Family(Sized, marking::board)),
    named("cram", "place a domino on two free cells: empty boards by size", Name(|| boards::cram(None).expect("no size is a size"))),
    entry("cram:SIZE", "cram:3x4", "Cram on one board, or with only the rows given, on each number of columns", Family(Board, |size| boards::cram(Some(size)))),
    entry("place:PIECES:SIZE", "place:1x1,2x2:2", "place one of some rectangles or polyominoes, such as L3 or T4; sizes as for cram", Family(Board, boards::place)),
    entry("node-kayles:GRAPH", "node-kayles:grid:3", "remove a vertex and its neighbours, in path, cycle, complete, wheel, petersen, distance:1,3, grid, king, knight, queen, an edge list or FILE.g6", WithFiles(Board, |graph, settings| boards::kayles(Moves::Vertices, graph, settings))),
    entry("arc-kayles:GRAPH", "arc-kayles:wheel:7", "remove both ends of an edge, in the same graphs", WithFiles(Board, |graph, settings| boards::kayles(Moves::Edges, graph, settings))),
    named("chomp", "take a cell with all below it and to its right, never the top left one: boards by size", Name(|| by_size::game(AllSizes, None).expect("no size is a size"))),
    entry("chomp:SIZE", "chomp:3x4", "Chomp on one board, or with only the rows given, on each number of columns", Family(Board, |size| by_size::game(AllSizes, Some(size)))),
    entry("FILE.game", "data/wythoff.game", "your own rules, one move per line", Unnamed),
    entry("FILE.csv", "data/kayles.txt", "values from elsewhere: CSV, an OEIS b-file (.txt) or a list; or a saved table (.nimt)", Unnamed),
    entry("graph:FILE", "graph:data/crossroads.csv", "a CSV file of moves, with cycles, draws and moves for one player", WithFiles(Arguments::Path, |path, settings| GraphFile::read(path, settings)?.graph(true).map(Game::new))),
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

const fn entry(
    notation: &'static str,
    example: &'static str,
    summary: &'static str,
    reading: Reading,
) -> CatalogueEntry {
    CatalogueEntry { notation, example, summary, reading }
}

/// A name is its own example.
const fn named(name: &'static str, summary: &'static str, reading: Reading) -> CatalogueEntry {
    entry(name, name, summary, reading)
}

/// Every named game and notation that [`Game::parse`] reads.
pub fn catalogue() -> &'static [CatalogueEntry] {
    ENTRIES
}

/// Reads the number of heaps or other `things` that make a position.
fn dimension(count: &str, things: &str) -> Result<usize> {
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
    let named = || ENTRIES.iter().filter(|entry| !matches!(entry.reading, Unnamed));
    let mut hint = None;
    for entry in named().filter(|entry| entry.name() == name) {
        match (entry.reading, argument.map(str::trim)) {
            (Alias(rules), None) => {
                return Ok(Game { name: entry.notation.into(), ..read(rules)? });
            }
            (Name(make), None) => return Ok(make()),
            (Family(_, read), Some(argument)) => return read(argument),
            (WithFiles(_, read), Some(argument)) => return read(argument, settings),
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

/// How `text` is read, if it is a notation with a colon.
fn reading_of(text: &str) -> Option<Reading> {
    let name = plain_name(text.split_once(':')?.0);
    let entry = ENTRIES.iter().find(|it| it.name() == name && it.notation.contains(':'));
    entry.map(|entry| entry.reading)
}

/// `None` unless `text` is a notation that takes numbers.
pub(crate) fn arguments_of(text: &str) -> Option<Arguments> {
    match reading_of(text)? {
        Family(arguments, _) | WithFiles(arguments, _) => {
            file_in(text).is_none().then_some(arguments)
        }
        _ => None,
    }
}

/// The path in `text`, if it is a notation that reads its rules from a file.
pub(crate) fn file_in(text: &str) -> Option<&str> {
    let argument = text.split_once(':')?.1.trim();
    match reading_of(text)? {
        WithFiles(Arguments::Path, _) => Some(argument),
        WithFiles(..) => path_and_index(argument).map(|(path, _)| path),
        _ => None,
    }
}

/// Whether `text` is a notation whose argument may be a file.
pub(crate) fn may_name_a_file(text: &str) -> bool {
    matches!(reading_of(text), Some(WithFiles(..)))
}

/// Reads `Dawson's Chess` and `dawson_chess` as `dawson-chess`.
pub(super) fn plain_name(text: &str) -> String {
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
