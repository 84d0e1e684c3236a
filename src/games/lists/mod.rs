//! Games whose positions are lists of any length.

mod built_in;
mod notation;
mod strategy;
mod table;
#[cfg(test)]
mod tests;

use super::prelude::*;
use crate::game::ListGame;
use crate::rules::file::lists::parts_of;
pub(crate) use built_in::{COINS, GAPS, MARKERS, NIM};

impl Shortcuts for ListGame {
    fn class(&self) -> Class<'_> {
        Class::Lists(&self.rules)
    }

    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Sums(&self.rules)))
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        table::table(self, game, bounds, settings).map(Some)
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(strategy::Values::new(&self.rules, Convention::Normal, settings)))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        Ok(strategy::method(games, settings))
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        let numbers =
            |sum: &[i64]| parts_of(sum).map(|part| Ok(vec![self.numbered.number(part)?])).collect();
        Some(Pieces::new(&self.numbered, numbers))
    }
}
