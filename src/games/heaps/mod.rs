//! Games whose positions are heaps of tokens: take-and-break codes, subtraction and all-but games.

pub(super) mod bouton;
pub(super) mod notation;
mod strategy;

use crate::error::{Error, Result};
use crate::game::notation::Notation;
use crate::game::strategy::{Evaluator, Method};
use crate::game::{Game, Shortcuts};
use crate::prose::suggestion;
use crate::rules::Ruleset;
use crate::rules::heap::{HeapRules, NIM};
use crate::rules::removals;
use crate::rules::removals::NumberSet;
use crate::settings::Settings;
use crate::solve::{ByQuotient, Judged};

pub(super) fn subtraction(set: &str) -> Result<Game> {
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

pub(super) fn all_but(set: &str) -> Result<Game> {
    Ok(Game::new(HeapRules::AllBut(NumberSet::parse(set)?)))
}

impl Shortcuts for HeapRules {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Heaps { rules: self, count: None }))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(if *self == *NIM {
            Box::new(bouton::Bouton)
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
        Ok(bouton::misere_method(games).or_else(one_heap))
    }
}
