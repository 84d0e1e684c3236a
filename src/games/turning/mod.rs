//! Coin-turning games: a move turns some coins over, the rightmost from heads to tails.

mod kernel;
pub(super) mod notation;
mod rules;
mod strategy;
mod text;

use crate::error::Result;
use crate::game::notation::{Notation, State};
use crate::game::strategy::{Evaluator, Method};
use crate::game::{Class, Game, Pieces, Shortcuts};
use crate::rules::Ruleset;
use crate::settings::Settings;
use crate::solve::Judged;
use crate::table::{Bounds, Table};
pub(super) use rules::Turning;
#[cfg(test)]
pub(super) use rules::tests::CODES;

impl Shortcuts for Turning {
    fn class(&self) -> Class<'_> {
        Class::Turning(self)
    }

    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Row(Some(self))))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(strategy::HeadSum::new(self, settings)))
    }

    fn method<'a>(
        &'a self,
        games: &[&'a Game],
        settings: &'a Settings,
    ) -> Result<Option<Box<dyn Method + 'a>>> {
        let judged = |game| Judged::method(game, strategy::AllRows::new(self, settings), settings);
        Ok(Judged::lone_misere_game(games).map(judged))
    }

    fn pieces(&self) -> Option<&dyn Pieces> {
        Some(self)
    }

    fn own_table(
        &self,
        game: &Game,
        bounds: &Bounds,
        settings: &Settings,
    ) -> Result<Option<Table>> {
        let shape = self.shape(bounds)?;
        let axis = shape.axes().expect("coins lie on one axis")[0];
        let (first, last) = (axis.first as u64, axis.last() as u64);
        if game.is_misere() {
            let wins = kernel::misere_wins(self, last, settings)?;
            let outcomes = (first..=last).map(|coin| u64::from(wins[1 << (coin - 1)]));
            return Ok(Some(Table::of_outcomes(shape, outcomes.collect())));
        }
        let values = kernel::nimbers(self, last, settings)?;
        Ok(Some(Table::new(shape, values[first as usize..].iter().copied().collect())))
    }
}

impl Pieces for Turning {
    fn rules(&self) -> &dyn Ruleset {
        self
    }

    fn of(&self, state: &[i64]) -> Result<Vec<State>> {
        Ok(vec![vec![-(strategy::row_bits(state)? as i64)]])
    }
}
