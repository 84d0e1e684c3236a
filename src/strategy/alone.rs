//! Games that are decided by outcomes alone, and so cannot be parts of a sum.

use super::{Effort, Method, VisitMove, outcome_of};
use crate::error::Result;
use crate::fill::Retrograde;
use crate::game::graph::{Graph, Player};
use crate::game::position::{Move, State};
use crate::game::{Game, Visit, Visited};
use crate::nimber::Outcome;
use crate::settings::Settings;

/// Says who wins the states of one game.
pub(super) trait Judge {
    /// Whether the player to move wins.
    fn wins(&mut self, state: &[i64]) -> Result<bool>;

    /// Visits the winning moves, if it can do better than to try every move.
    fn winning_moves(&mut self, _state: &[i64], _visit: &mut Visit) -> Option<Visited> {
        None
    }

    /// How it knows, in whole sentences.
    fn source(&self) -> String;
}

pub(super) struct Judged<'a> {
    pub(super) game: &'a Game,
    pub(super) judge: Box<dyn Judge + 'a>,
    pub(super) settings: &'a Settings,
}

impl Method for Judged<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        self.judge.wins(&sum[0]).map(outcome_of)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        if let Some(visited) = self.judge.winning_moves(&sum[0], &mut |state| visit(0, state)) {
            return visited;
        }
        let mut effort = Effort::new(self.settings);
        self.game.notation().moves(&sum[0], &mut |state| {
            effort.spend()?;
            if self.judge.wins(state)? { Ok(()) } else { visit(0, state) }
        })
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        let outcome = self.outcome(sum)?;
        Ok(format!("{}\n{}", self.judge.source(), conclusion(outcome, winning)))
    }
}

/// Why an outcome follows from those of the options.
pub(super) fn conclusion(outcome: Outcome, winning: Option<&Move>) -> String {
    match (outcome, winning) {
        (Outcome::N, Some(winning)) => {
            format!("One move leaves the opponent a lost position: {}.\n", winning.words)
        }
        (Outcome::N, None) => "The player to move wins.\n".to_owned(),
        (Outcome::P, _) => "No move escapes: each leaves the opponent a won position.\n".to_owned(),
        (Outcome::D, _) => "Neither player can force a win.\n".to_owned(),
    }
}

/// A game graph, solved backwards from its ends.
pub(super) struct Backwards<'a> {
    graph: &'a Graph,
    solved: Retrograde,
}

impl<'a> Backwards<'a> {
    pub(super) fn new(graph: &'a Graph, misere: bool) -> Self {
        Self { graph, solved: Retrograde::new(graph, misere) }
    }

    /// The states after each move with their outcomes, from the soonest ended to the drawn.
    fn options(&self, state: &[i64]) -> Vec<(State, Outcome)> {
        let player = Player::BOTH[state[1] as usize];
        let mut moves: Vec<_> = self.graph.moves(state[0] as usize, player).collect();
        moves.sort_by_key(|&next| self.solved.remoteness(next, player.other()));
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
