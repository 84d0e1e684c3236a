//! The graph of one game's terms, such as its single heaps, which no move splits.

use super::states::require_bounded;
use crate::error::Result;
use crate::fill::retrograde::{Adjacency, Followers};
use crate::game::Game;
use crate::game::notation::State;
use crate::rules::Visit;
use crate::settings::Settings;

pub(super) struct TermGraph<'a> {
    game: &'a Game,
    /// Unused if the game is a graph with its own numbers.
    followers: Followers,
}

impl<'a> TermGraph<'a> {
    /// The graph of play from the terms of `state`.
    pub(super) fn new(game: &'a Game, state: &[i64], settings: &Settings) -> Result<Self> {
        let (mut followers, notation) = (Followers::new(), game.notation());
        if game.rules.cyclic_graph().is_none() {
            notation.terms(state).iter().for_each(|term| _ = followers.add(term));
            let moves = |term: &[i64], visit: &mut Visit| {
                notation.moves(term, &mut |option| visit(&notation.terms(option).concat()))
            };
            followers.close(moves, |term| require_bounded(game, term, settings), settings)?;
        }
        Ok(Self { game, followers })
    }

    pub(super) fn moves(&self) -> &Adjacency {
        self.game.rules.cyclic_graph().unwrap_or(&self.followers.moves)
    }

    /// The number of each term of `state`, if play reaches them all.
    pub(super) fn numbers(&self, state: &[i64]) -> Option<Vec<usize>> {
        self.game.notation().terms(state).iter().map(|term| self.number(term)).collect()
    }

    pub(super) fn number(&self, term: &State) -> Option<usize> {
        match self.game.rules.cyclic_graph() {
            Some(_) => Some(term[0] as usize),
            None => self.followers.number(term),
        }
    }
}
