//! Who wins a position of a game graph, and with which moves.

use super::Graph;
use super::notation::parts;
use super::turns::Turns;
use crate::game::Player;
use crate::games::prelude::*;
use crate::solve::{BACKWARDS, NimSum, Searched, conclusion};

/// Solves one token backwards from the ends of the graph, and several as a sum of games.
pub(super) struct ByTokens<'a> {
    graph: &'a Graph,
    solved: Turns,
    convention: Convention,
    several: Box<dyn Method + 'a>,
}

/// The position and the player to move, if `state` has one token.
fn lone_token(state: &[i64]) -> Option<(usize, Player)> {
    let (&[token], player) = parts(state) else { return None };
    Some((token as usize, player))
}

impl<'a> ByTokens<'a> {
    pub(super) fn new(graph: &'a Graph, game: &'a Game, settings: &'a Settings) -> Result<Self> {
        let convention = game.convention;
        let several: Box<dyn Method> = match convention {
            Convention::Misere => Box::new(Searched::new(&[game], settings)),
            Convention::Normal => Box::new(NimSum::new(&[game], settings)),
        };
        Ok(Self { graph, solved: Turns::new(graph, convention, settings)?, convention, several })
    }

    /// The states after each move with their outcomes, from the soonest ended to the drawn.
    fn options(&self, (token, player): (usize, Player)) -> impl Iterator<Item = (State, Outcome)> {
        let (moves, other) = (self.graph.moves(token, player), player.other());
        let moves = moves.sorted_by_key(|&next| self.solved.remoteness(next, other));
        moves.map(move |next| (vec![next as i64, other as i64], self.solved.outcome(next, other)))
    }
}

impl Method for ByTokens<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        let Some((token, player)) = lone_token(&sum[0]) else { return self.several.outcome(sum) };
        Ok(self.solved.outcome(token, player))
    }

    fn nimber(&mut self, sum: &[State]) -> Result<Option<u64>> {
        let Some((token, _)) = lone_token(&sum[0]) else { return self.several.nimber(sum) };
        let nimbers = self.graph.nimbers().ok().filter(|_| !self.convention.is_misere());
        Ok(nimbers.map(|nimbers| nimbers[token].into()))
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let Some(token) = lone_token(&sum[0]) else {
            return self.several.winning_moves(sum, visit);
        };
        let mut winning = self.options(token).filter(|(_, outcome)| *outcome == Outcome::P);
        winning.try_for_each(|(state, _)| visit(0, &state))
    }

    fn best_defence(&mut self, state: &[i64]) -> Option<State> {
        self.options(lone_token(state)?).last().map(|(state, _)| state)
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        if lone_token(&sum[0]).is_none() {
            return self.several.explain(sum, winning);
        }
        let outcome = self.outcome(sum)?;
        let draw = self.best_defence(&sum[0]).filter(|_| outcome == Outcome::D).map(|next| {
            format!("A move to {} keeps the draw.\n", self.graph.names()[next[0] as usize])
        });
        Ok(format!("{BACKWARDS}\n{}{}", conclusion(outcome, winning), draw.unwrap_or_default()))
    }
}
