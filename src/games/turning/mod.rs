//! Coin-turning games: a move turns some coins over, the rightmost from heads to tails.

mod kernel;
pub(super) mod notation;
mod rules;
mod strategy;
mod text;

use crate::games::prelude::*;
use crate::solve::Judged;
pub(super) use rules::Turning;
#[cfg(test)]
pub(super) use rules::tests::CODES;
use strategy::{AllRows, HeadSum};

impl Shortcuts for Turning {
    fn class(&self) -> Class<'_> {
        Class::Turning(self)
    }

    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Row(Some(self))))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(HeadSum { rules: self, settings, values: Vec::new() }))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let judge = AllRows { rules: self, settings, wins: Default::default() };
        Ok(Judged::lone_misere_game(games).map(|game| Judged::method(game, judge, settings)))
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        Some(Pieces::new(self, |state| {
            let row = rules::row_bits(&notation::heads(state).collect_vec())?;
            Ok(vec![vec![-(row as i64)]])
        }))
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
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
