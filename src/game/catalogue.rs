//! Every name and notation, and the reading of a game's one-line statement.

use super::Game;
use super::all_grids::AllGrids;
use super::code::Code;
use super::coins::Coins;
use super::grid::Grid;
use super::heap::HeapRules;
use super::markers::Markers;
use super::marking::{MarkingBoard, MarkingGaps};
use super::nim::Nim;
use super::powers::Powers;
use super::removals::{self, NumberSet};
use super::rule_file::RuleText;
use super::turning::Turning;
use super::wythoff::Wythoff;
use crate::count::parse_count;
use crate::error::{Error, Result};

/// A named game or a notation for a family of games.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// The name, or the notation with its variable parts in capitals.
    pub notation: &'static str,
    /// The rules in one line.
    pub summary: &'static str,
    /// A game that [`Game::parse`] accepts.
    pub example: &'static str,
    reading: Reading,
}

#[derive(Clone, Copy, Debug)]
enum Reading {
    /// A name for the game with this notation.
    Alias(&'static str),
    /// A name, and the function that makes its game.
    Name(fn() -> Game),
    /// `prefix:ARGUMENT`, and the function that reads the argument.
    Family(fn(&str) -> Result<Game>),
    /// Recognised by its point or its extension rather than by a name.
    Unnamed,
}

const fn entry(
    notation: &'static str,
    example: &'static str,
    summary: &'static str,
    reading: Reading,
) -> CatalogueEntry {
    CatalogueEntry { notation, summary, example, reading }
}

const fn alias(
    name: &'static str,
    notation: &'static str,
    summary: &'static str,
) -> CatalogueEntry {
    entry(name, name, summary, Reading::Alias(notation))
}

#[rustfmt::skip]
const CATALOGUE: &[CatalogueEntry] = &[
    entry("nim", "nim", "remove any number of tokens", Reading::Name(nim)),
    alias("kayles", "0.77", "knock down one pin or two adjacent pins (0.77)"),
    alias("dawson-chess", "0.137", "facing rows of pawns, with forced captures (0.137)"),
    alias("dawson-kayles", "0.07", "knock down two adjacent pins (0.07)"),
    alias("officers", "0.6", "remove one token and leave one or two heaps (0.6)"),
    alias("treblecross", "0.007", "knock down three adjacent pins; a strip of n squares is heap n + 2 (0.007)"),
    alias("grundy", "4!.0", "split a heap into two unequal heaps (4!.0)"),
    alias("lasker", "4.[3]", "remove any number of tokens, or split a heap in two (4.[3])"),
    entry("D.DDD", "0.161", "take-and-break code: bit i of digit j allows removing j tokens and leaving i heaps", Reading::Unnamed),
    entry("D.{COUNTS}", "0.{2+}", "a digit as a list of how many heaps may remain; {2+} is two or more", Reading::Unnamed),
    entry("D.D[DD]", "0.7[03]", "the digits in brackets repeat for ever", Reading::Unnamed),
    entry("D.D! D.D? D.D=", "0.7!7", "the heaps left are pairwise unequal (!), not all equal (?) or all equal (=)", Reading::Unnamed),
    entry("sub:SET", "sub:1,3,4", "remove a number in SET: a list, 1..5, squares, primes, fibonacci or factorials", Reading::Family(subtraction)),
    entry("allbut:SET", "allbut:2,3,7", "remove any number that is not in the list", Reading::Family(all_but)),
    entry("nim:HEAPS", "nim:3", "every position of Nim with that many heaps", Reading::Family(nim_heaps)),
    entry("wythoff", "wythoff", "remove any number from one of two heaps, or the same number from both", Reading::Name(|| Game::new(Wythoff))),
    entry("grid:RxC:STEPS", "grid:4x4:1,2", "move a token right by one of STEPS (or `any`), or to the start of the row above", Reading::Family(grid)),
    entry("grid:all:STEPS", "grid:all:1,2", "the same on every height and width at once, for `verify` and `guess`", Reading::Family(grid)),
    entry("coins", "coins", "turn one or two coins, anywhere, from heads to tails", Reading::Name(|| Game::new(Coins::new()))),
    entry("turn:CODE", "turn:1-3", "turn so many coins, the rightmost to tails: C consecutive, E equally spaced, S symmetric, F with the first, C(5) within five", Reading::Family(|code| Turning::parse(code).map(Game::new))),
    alias("mock-turtles", "turn:1-3", "turn up to three coins (turn:1-3)"),
    alias("ruler", "turn:1+C", "turn any number of consecutive coins (turn:1+C)"),
    alias("turnips", "turn:3E", "turn three equally spaced coins (turn:3E)"),
    alias("grunt", "turn:4SF", "turn four symmetrically placed coins, the first among them (turn:4SF)"),
    entry("powers", "powers", "erase a number and its powers from 1..n", Reading::Name(|| Game::new(Powers))),
    entry("markers", "markers", "move a marker left along the number line, without passing another", Reading::Name(|| Game::new(Markers { count: None }))),
    entry("markers:COUNT", "markers:3", "every position of that many markers", Reading::Family(markers)),
    entry("marking", "marking", "mark a square of an n×2 board and block three opposite: the four kinds of gap", Reading::Name(|| Game::new(MarkingGaps))),
    entry("marking:ROWS", "marking:12", "every legal marking of a board with that many rows", Reading::Family(marking_board)),
    entry("FILE.game", "data/wythoff.game", "your own rules, one move per line", Reading::Unnamed),
    entry("FILE.csv", "data/kayles.txt", "values from elsewhere: CSV, an OEIS b-file (.txt) or a list; or a saved table (.nimt)", Reading::Unnamed),
    entry("graph:FILE", "graph:data/crossroads.csv", "a CSV file of moves, with cycles, draws and moves for one player", Reading::Family(|path| super::graph_file::read(path).map(Game::new))),
];

/// Every named game and notation that [`Game::parse`] reads.
pub fn catalogue() -> &'static [CatalogueEntry] {
    CATALOGUE
}

fn nim() -> Game {
    Game::new(HeapRules::AllBut(NumberSet::default()))
}

fn subtraction(set: &str) -> Result<Game> {
    Ok(Game::new(match removals::Sequence::named(set) {
        Some(sequence) => HeapRules::Sequence(sequence),
        None => HeapRules::Subtraction(NumberSet::parse(set).map_err(|error| {
            if !set.starts_with(char::is_alphabetic) {
                return error;
            }
            let names = removals::Sequence::ALL.map(|sequence| sequence.name().to_owned());
            let hint = suggestion(set, names.iter().map(String::as_str));
            Error::input(format_args!(
                "{hint}give numbers, as in sub:1,3,4, or {}",
                super::one_of(&names)
            ))
        })?),
    }))
}

fn all_but(set: &str) -> Result<Game> {
    Ok(Game::new(HeapRules::AllBut(NumberSet::parse(set)?)))
}

fn nim_heaps(count: &str) -> Result<Game> {
    Ok(Game::new(Nim { heaps: dimension(count, "heaps")? }))
}

fn grid(text: &str) -> Result<Game> {
    match text.split_once(':').filter(|(size, _)| size.trim().eq_ignore_ascii_case("all")) {
        Some((_, steps)) => Ok(Game::new(AllGrids { steps: Grid::parse_steps(steps)? })),
        None => Grid::parse(text).map(Game::new),
    }
}

fn markers(count: &str) -> Result<Game> {
    Ok(Game::new(Markers { count: Some(dimension(count, "markers")?) }))
}

fn dimension(count: &str, things: &str) -> Result<usize> {
    match parse_count(count) {
        Ok(count @ 1..=1000) => Ok(count as usize),
        _ => Err(Error::input(format_args!("after the colon, give 1 to 1000 {things}"))),
    }
}

fn marking_board(size: &str) -> Result<Game> {
    let rows = ["x2", "X2", "×2"].iter().find_map(|width| size.strip_suffix(width));
    match parse_count(rows.unwrap_or(size).trim()) {
        Ok(rows @ 1..=0x7fff_ffff_ffff_ffff) => Ok(Game::new(MarkingBoard { rows })),
        _ => Err(Error::input("after the colon, give a positive number of rows")),
    }
}

impl CatalogueEntry {
    /// The part of the notation before any colon.
    fn name(&self) -> &'static str {
        self.notation.split_once(':').map_or(self.notation, |(name, _)| name)
    }
}

pub(super) fn parse(text: &str) -> Result<Game> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Err(Error::input("the game is missing; try kayles, 0.77 or sub:1,3,4"));
    }
    if let Some(rules) = RuleText::open(text) {
        return rules?.game(&[]);
    }
    if let Some(game) = super::saved::read(text) {
        return game;
    }
    read(text).map_err(|error| error.within(format_args!("`{text}` is not a game")))
}

pub(super) fn read(text: &str) -> Result<Game> {
    let (head, argument) =
        text.split_once(':').map_or((text, None), |(head, rest)| (head, Some(rest)));
    let name = plain_name(head);
    let named = || CATALOGUE.iter().filter(|entry| !matches!(entry.reading, Reading::Unnamed));
    let mut hint = None;
    for entry in named().filter(|entry| entry.name() == name) {
        match (entry.reading, argument) {
            (Reading::Alias(notation), None) => {
                return Ok(Game { name: entry.notation.into(), ..read(notation)? });
            }
            (Reading::Name(make), None) => return Ok(make()),
            (Reading::Family(read), Some(argument)) => return read(argument.trim()),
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

/// How a family's names enter what follows the colon of a notation.
#[derive(Clone, Copy)]
pub(super) enum Arguments {
    /// As expressions between commas.
    Expressions,
    /// The same, after a size such as `4x4`.
    Sized,
    /// One by one, because `-` and `+` have a meaning of their own.
    Words,
}

/// `None` unless `text` is a notation that takes numbers.
pub(super) fn arguments_of(text: &str) -> Option<Arguments> {
    let prefix = format!("{}:", plain_name(text.split_once(':')?.0));
    let entry = CATALOGUE.iter().find(|entry| entry.notation.starts_with(&prefix))?;
    match &entry.notation[prefix.len()..] {
        arguments if arguments.starts_with("FILE") => None,
        arguments if arguments.starts_with("RxC") || arguments == "ROWS" => Some(Arguments::Sized),
        _ if entry.example.contains(['-', '+']) => Some(Arguments::Words),
        _ => Some(Arguments::Expressions),
    }
}

/// Reads `Dawson's Chess` and `dawson_chess` as `dawson-chess`.
fn plain_name(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'").replace("'s", "").replace('_', " ");
    text.split_whitespace().collect::<Vec<_>>().join("-")
}

pub(super) fn looks_like_code(text: &str) -> bool {
    let before_point = text.split_once(['.', '·']).map(|(before, _)| before);
    text.starts_with(|first: char| first.is_ascii_digit() || first == '{')
        || before_point.is_some_and(|before| before.trim_end_matches(['!', '?', '=']).len() <= 1)
}

/// "did you mean …? " if one of `names` is close to `typed`, and otherwise nothing.
pub(super) fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let scored = names.map(|name| (strsim::jaro_winkler(&typed, name), name));
    let best = scored.filter(|&(score, _)| score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(String::new, |(_, name)| format!("did you mean `{name}`? "))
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
