//! The graph of all the states that play reaches from a sum. It says who wins where no values add, and how
//! long the game lasts.

use itertools::Itertools;

use super::conclusion;
use crate::error::{ErrorKind, Result};
use crate::fill::retrograde::{Adjacency, Followers, Moves, Retrograde};
use crate::game::notation::State;
use crate::game::strategy::{Method, VisitMove};
use crate::game::{Game, Move, Position};
use crate::nimber::Outcome;
use crate::rules::file::lists::{parts_of, sum_of};
use crate::rules::{Halt, Visit, Visited};
use crate::settings::Settings;

/// The steps that the length of a game is worth: a few tenths of a second.
const BRIEF_STEPS: u64 = 1 << 22;

/// The moves of the positions of a game's table.
pub(crate) fn moves_of(game: &Game) -> Moves<'_> {
    let plain = game.plain().unwrap_or(game);
    plain.list_rules().map_or(Moves::Rules(&*plain.rules), |lists| Moves::Lists(lists))
}

/// Fails if play from `state` leaves every bound, which only that of a loopy rule file can.
pub(super) fn require_bounded(game: &Game, state: &[i64], settings: &Settings) -> Result<()> {
    let terms = game.plain().map_or(Vec::new(), |_| game.notation().terms(state));
    terms.iter().try_for_each(|term| moves_of(game).require_bounded(term, settings))
}

/// A state of the graph is the state of each part, after its length.
pub(crate) struct StateGraph {
    followers: Followers,
}

impl StateGraph {
    /// The graph of play from `sum`, and the number of that.
    pub(crate) fn of(sum: &[Position], settings: &Settings) -> Result<(Self, usize)> {
        let states = sum.iter().map(|part| part.state.clone()).collect_vec();
        Self::of_states(&sum.iter().map(Position::game).collect_vec(), &states, settings)
    }

    fn of_states(games: &[&Game], sum: &[State], settings: &Settings) -> Result<(Self, usize)> {
        let (mut followers, notations) =
            (Followers::new(), games.iter().map(|it| it.notation()).collect_vec());
        let start = followers.add(&sum_of(sum.iter().map(Vec::as_slice)));
        let moves = |state: &[i64], visit: &mut Visit| {
            let (parts, mut option) = (parts_of(state).collect_vec(), Vec::new());
            notations.iter().enumerate().try_for_each(|(index, notation)| {
                notation.moves(parts[index], &mut |after| {
                    option.clear();
                    for (at, &part) in parts.iter().enumerate() {
                        let part = if at == index { after } else { part };
                        option.push(part.len() as i64);
                        option.extend_from_slice(part);
                    }
                    visit(&option)
                })
            })
        };
        let look = |state: &[i64]| {
            games
                .iter()
                .zip(parts_of(state))
                .try_for_each(|(game, part)| require_bounded(game, part, settings))
        };
        followers.close(moves, look, settings)?;
        Ok((Self { followers }, start))
    }

    pub(crate) fn moves(&self) -> &Adjacency {
        &self.followers.moves
    }
}

/// A sum that is solved backwards from its ends.
pub(super) struct Backwards<'a> {
    games: Vec<&'a Game>,
    settings: &'a Settings,
    solved: Option<(StateGraph, Retrograde)>,
}

impl<'a> Backwards<'a> {
    pub(super) fn new(games: &[&'a Game], settings: &'a Settings) -> Self {
        Self { games: games.to_vec(), settings, solved: None }
    }

    fn number(&self, sum: &[State]) -> Option<usize> {
        self.solved.as_ref()?.0.followers.number(&sum_of(sum.iter().map(Vec::as_slice)))
    }

    /// Who wins `sum`, and after how many moves unless it is drawn.
    fn judge(&mut self, sum: &[State], settings: &Settings) -> Result<(Outcome, Option<u32>)> {
        if self.number(sum).is_none() {
            let (graph, _) = StateGraph::of_states(&self.games, sum, settings)?;
            let solved = Retrograde::under(self.games[0].convention, graph.moves(), self.settings)?;
            self.solved = Some((graph, solved));
        }
        let (number, (graph, solved)) =
            self.number(sum).zip(self.solved.as_ref()).expect("just solved");
        Ok((solved.outcome(graph.moves(), number), solved.remoteness(graph.moves(), number)))
    }

    /// As [`Self::judge`], if that takes only a moment. The results that a graph states are no part of its
    /// states, so such a graph is left to its own method.
    pub(super) fn judge_briefly(
        &mut self,
        sum: &[State],
    ) -> Result<Option<(Outcome, Option<u32>)>> {
        if self.games.iter().any(|game| game.has_players() && !game.has_cycles()) {
            return Ok(None);
        }
        match self.settings.within_steps(BRIEF_STEPS, |settings| self.judge(sum, settings)) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Ok(None),
            judged => judged,
        }
    }

    /// Each move with its part and with the outcome that it leaves: first those that win soonest, then those
    /// that draw, and then those that lose latest.
    pub(super) fn ranked_moves(&mut self, sum: &[State]) -> Result<Vec<(usize, State, Outcome)>> {
        let mut moves = Vec::new();
        for (part, game) in self.games.clone().into_iter().enumerate() {
            let mut after = sum.to_vec();
            let visited = game.notation().moves(&sum[part], &mut |state| {
                after[part] = state.to_vec();
                let (outcome, length) = self.judge(&after, self.settings)?;
                let rank = length.map_or(0, |it| {
                    (i64::from(it) - i64::from(u32::MAX))
                        * if outcome == Outcome::P { 1 } else { -1 }
                });
                moves.push((rank, (part, state.to_vec(), outcome)));
                Ok(())
            });
            visited.or_else(Halt::into_result)?;
        }
        Ok(moves.into_iter().sorted_by_key(|it| it.0).map(|it| it.1).collect())
    }
}

impl Method for Backwards<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        Ok(self.judge(sum, self.settings)?.0)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let mut winning = self.ranked_moves(sum)?.into_iter().take_while(|it| it.2 == Outcome::P);
        winning.try_for_each(|(part, state, _)| visit(part, &state))
    }

    fn best_defence(&mut self, state: &[i64]) -> Option<State> {
        self.ranked_moves(&[state.to_vec()]).ok()?.into_iter().next().map(|it| it.1)
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        Ok(format!("{BACKWARDS}\n{}", conclusion(self.outcome(sum)?, winning)))
    }
}

pub(crate) const BACKWARDS: &str = "The graph of moves is solved backwards from its ends: a position is won if some move leads \
     to a lost one, lost if all lead to won ones, and otherwise drawn.";

/// How many moves the sum of `positions` lasts if the winner hurries and the loser delays. `None` if it is
/// drawn, or if play reaches too many positions for a search of a few tenths of a second.
///
/// ```
/// use nimbers::{Position, Settings};
///
/// let heaps = Position::parse(&"nim".parse()?, "1,2,3")?;
/// assert_eq!(nimbers::remoteness(&[heaps], &Settings::default())?, Some(6));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn remoteness(positions: &[Position], settings: &Settings) -> Result<Option<u64>> {
    let games = positions.iter().map(Position::game).collect_vec();
    super::shared_convention(&games)?;
    let sum = positions.iter().map(|part| part.state.clone()).collect_vec();
    let judged = Backwards::new(&games, settings).judge_briefly(&sum)?;
    Ok(judged.and_then(|it| it.1).map(u64::from))
}
