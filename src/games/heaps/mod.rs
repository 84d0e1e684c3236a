//! Games whose positions are heaps of tokens: take-and-break codes, subtraction and all-but games.

pub(super) mod bouton;
pub(super) mod notation;
mod strategy;

use crate::games::prelude::*;
use crate::rules::heap::{HeapRules, NIM};
use crate::rules::removals::{NumberSet, Sequence};
use crate::solve::{ByQuotient, Judged, Searched};

pub(super) fn subtraction(set: &str) -> Result<Game> {
    if let Some(sequence) = Sequence::named(set) {
        return Ok(Game::new(HeapRules::Sequence(sequence)));
    }
    if set.starts_with(char::is_alphabetic) {
        let names = Sequence::ALL.map(|sequence| sequence.name().to_owned());
        let (hint, names) = (suggestion(set, names.iter().map(String::as_str)), one_of(&names));
        return Err(Error::input(format_args!("{hint}give numbers, as in sub:1,3,4, or {names}")));
    }
    Ok(Game::new(HeapRules::Subtraction(NumberSet::parse(set)?)))
}

pub(super) fn all_but(set: &str) -> Result<Game> {
    Ok(Game::new(HeapRules::AllBut(NumberSet::parse(set)?)))
}

impl Shortcuts for HeapRules {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Heaps { rules: self, count: None }))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        let heaps = strategy::Heaps::new(self, Convention::Normal, settings);
        Some(if *self == *NIM { Box::new(bouton::Bouton) } else { Box::new(heaps) })
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let one_heap = || {
            let game = Judged::lone_misere_game(games).filter(|_| !self.splits())?;
            let heaps = strategy::Heaps::new(self, Convention::Misere, settings);
            let judge = strategy::OneHeap { heaps, searched: Searched::new(games, settings) };
            Some(ByQuotient::or(Judged::method(game, judge, settings), games, settings))
        };
        Ok(bouton::misere_method(games).or_else(one_heap))
    }
}
