//! Who wins a position of a game graph, and with which moves.

use super::Graph;
use super::notation::parts;
use super::retrograde::Retrograde;
use crate::error::Result;
use crate::game::notation::State;
use crate::game::strategy::{Method, VisitMove};
use crate::game::{Game, Move, Player};
use crate::nimber::{Convention, Outcome};
use crate::rules::Visited;
use crate::settings::Settings;
use crate::solve::{NimSum, Searched, conclusion};

/// Solves one token backwards, and several as a sum of games.
pub(super) struct ByTokens<'a> {
    one: Backwards<'a>,
    several: Box<dyn Method + 'a>,
}

impl<'a> ByTokens<'a> {
    pub(super) fn new(graph: &'a Graph, game: &'a Game, settings: &'a Settings) -> Self {
        let several: Box<dyn Method> = match game.is_misere() {
            true => Box::new(Searched::new(&[game], settings)),
            false => Box::new(NimSum::new(&[game], settings)),
        };
        Self { one: Backwards::new(graph, game.convention), several }
    }

    fn method(&mut self, state: &[i64]) -> &mut (dyn Method + 'a) {
        if parts(state).0.len() == 1 { &mut self.one } else { &mut *self.several }
    }
}

impl Method for ByTokens<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        self.method(&sum[0]).outcome(sum)
    }

    fn nimber(&mut self, sum: &[State]) -> Result<Option<u64>> {
        self.method(&sum[0]).nimber(sum)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        self.method(&sum[0]).winning_moves(sum, visit)
    }

    fn best_defence(&mut self, state: &[i64]) -> Option<State> {
        self.method(state).best_defence(state)
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        self.method(&sum[0]).explain(sum, winning)
    }
}

/// One token on a game graph, solved backwards from its ends.
struct Backwards<'a> {
    graph: &'a Graph,
    solved: Retrograde,
    convention: Convention,
}

impl<'a> Backwards<'a> {
    fn new(graph: &'a Graph, convention: Convention) -> Self {
        Self { graph, solved: Retrograde::new(graph, convention), convention }
    }

    /// The states after each move with their outcomes, from the soonest ended to the drawn.
    fn options(&self, state: &[i64]) -> Vec<(State, Outcome)> {
        let player = Player::BOTH[state[1] as usize];
        let mut moves: Vec<_> = self.graph.moves(state[0] as usize, player).collect();
        moves.sort_by_cached_key(|&next| u64::from(self.solved.remoteness(next, player.other())));
        let option = |next: usize| {
            (vec![next as i64, player.other() as i64], self.solved.outcome(next, player.other()))
        };
        moves.into_iter().map(option).collect()
    }
}

impl Method for Backwards<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        Ok(self.solved.outcome(sum[0][0] as usize, Player::BOTH[sum[0][1] as usize]))
    }

    fn nimber(&mut self, sum: &[State]) -> Result<Option<u64>> {
        let nimbers = self.graph.nimbers().ok().filter(|_| !self.convention.is_misere());
        Ok(nimbers.map(|nimbers| nimbers[sum[0][0] as usize].into()))
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let mut winning = self.options(&sum[0]).into_iter().filter(|it| it.1 == Outcome::P);
        winning.try_for_each(|(state, _)| visit(0, &state))
    }

    fn best_defence(&mut self, state: &[i64]) -> Option<State> {
        self.options(state).pop().map(|option| option.0)
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        let mut text =
            "The graph is solved backwards from its ends: a position is won if some move \
            leads to a lost one, lost if all lead to won ones, and otherwise drawn.\n"
                .to_owned();
        let outcome = self.outcome(sum)?;
        text += &conclusion(outcome, winning);
        if let (Outcome::D, Some(next)) = (outcome, self.best_defence(&sum[0])) {
            text +=
                &format!("A move to {} keeps the draw.\n", self.graph.names()[next[0] as usize]);
        }
        Ok(text)
    }
}
