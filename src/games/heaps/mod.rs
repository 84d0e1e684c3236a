//! Games whose positions are heaps of tokens: take-and-break codes, subtraction and all-but games.

pub(super) mod notation;
pub(super) mod strategy;

use super::nim::{self, Bouton};
use crate::error::{Error, Result};
use crate::game::notation::Notation;
use crate::game::strategy::{Evaluator, Method};
use crate::game::{Game, Shortcuts};
use crate::games::catalogue::{Arguments, CatalogueEntry, alias, family, named, unnamed};
use crate::prose::suggestion;
use crate::rules::Ruleset;
use crate::rules::heap::{HeapRules, NIM};
use crate::rules::removals;
use crate::rules::removals::NumberSet;
use crate::settings::Settings;
use crate::solve::{ByQuotient, Judged};

#[rustfmt::skip]
pub(super) const ENTRIES: &[CatalogueEntry] = &[
    named("nim", "remove any number of tokens", || Game::new(NIM.clone())),
    alias("kayles", "0.77", "knock down one pin or two adjacent pins (0.77)"),
    alias("dawson-chess", "0.137", "facing rows of pawns, with forced captures (0.137)"),
    alias("dawson-kayles", "0.07", "knock down two adjacent pins (0.07)"),
    alias("officers", "0.6", "remove one token and leave one or two heaps (0.6)"),
    alias("treblecross", "0.007", "knock down three adjacent pins; a strip of n squares is heap n + 2 (0.007)"),
    alias("grundy", "4!.0", "split a heap into two unequal heaps (4!.0)"),
    alias("lasker", "4.[3]", "remove any number of tokens, or split a heap in two (4.[3])"),
    unnamed("D.DDD", "0.161", "take-and-break code: bit i of digit j allows removing j tokens and leaving i heaps"),
    unnamed("D.{COUNTS}", "0.{2+}", "a digit as a list of how many heaps may remain; {2+} is two or more"),
    unnamed("D.D[DD]", "0.7[03]", "the digits in brackets repeat for ever"),
    unnamed("D.D! D.D? D.D=", "0.7!7", "the heaps left are pairwise unequal (!), not all equal (?) or all equal (=)"),
    family("sub:SET", "sub:1,3,4", "remove a number in SET: a list, 1..5, squares, primes, fibonacci or factorials", Arguments::Expressions, subtraction),
    family("allbut:SET", "allbut:2,3,7", "remove any number that is not in the list", Arguments::Expressions, all_but),
];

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
                crate::prose::one_of(&names)
            ))
        })?),
    }))
}

fn all_but(set: &str) -> Result<Game> {
    Ok(Game::new(HeapRules::AllBut(NumberSet::parse(set)?)))
}

impl Shortcuts for HeapRules {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Heaps { rules: self, count: None }))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(if *self == *NIM {
            Box::new(Bouton)
        } else {
            Box::new(strategy::Heaps::new(self, settings))
        })
    }

    fn method<'a>(
        &'a self,
        games: &[&'a Game],
        settings: &'a Settings,
    ) -> Result<Option<Box<dyn Method + 'a>>> {
        let one_heap = || {
            let game = Judged::lone_misere_game(games).filter(|_| !self.splits())?;
            let plain =
                Judged::method(game, strategy::OneHeap::new(self, game, settings), settings);
            Some(ByQuotient::or(plain, games, settings))
        };
        Ok(nim::misere_method(games).or_else(one_heap))
    }
}
