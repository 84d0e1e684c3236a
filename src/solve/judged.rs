//! Games that are decided by outcomes alone, and so cannot be parts of a sum.

use crate::error::Result;
use crate::game::notation::State;
use crate::game::strategy::{Judge, Method, MoveBudget, VisitMove, outcome_of};
use crate::game::{Game, Move};
use crate::nimber::Outcome;
use crate::rules::Visited;
use crate::settings::Settings;

/// One game alone, whose winning moves are those to positions that its judge calls lost.
pub(crate) struct Judged<'a> {
    game: &'a Game,
    judge: Box<dyn Judge + 'a>,
    settings: &'a Settings,
}

impl<'a> Judged<'a> {
    pub(crate) fn method(
        game: &'a Game,
        judge: impl Judge + 'a,
        settings: &'a Settings,
    ) -> Box<dyn Method + 'a> {
        Box::new(Self { game, judge: Box::new(judge), settings })
    }

    /// The only one of `games`, if it is played under the misère convention.
    pub(crate) fn lone_misere_game(games: &[&'a Game]) -> Option<&'a Game> {
        games.first().copied().filter(|game| games.len() == 1 && game.is_misere())
    }
}

impl Method for Judged<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        self.judge.wins(&sum[0]).map(outcome_of)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        if let Some(visited) = self.judge.winning_moves(&sum[0], &mut |state| visit(0, state)) {
            return visited;
        }
        let mut budget = MoveBudget::new(self.settings);
        self.game.notation().moves(&sum[0], &mut |state| {
            budget.spend()?;
            if self.judge.wins(state)? { Ok(()) } else { visit(0, state) }
        })
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        let outcome = self.outcome(sum)?;
        Ok(format!("{}\n{}", self.judge.source(), conclusion(outcome, winning)))
    }
}

/// Why an outcome follows from those of the options.
pub(crate) fn conclusion(outcome: Outcome, winning: Option<&Move>) -> String {
    match (outcome, winning) {
        (Outcome::N, Some(winning)) => {
            format!("One move leaves the opponent a lost position: {}.\n", winning.words)
        }
        (Outcome::N, None) => "The player to move wins.\n".to_owned(),
        (Outcome::P, _) => "No move escapes: each leaves the opponent a won position.\n".to_owned(),
        (Outcome::D, _) => "Neither player can force a win.\n".to_owned(),
    }
}
