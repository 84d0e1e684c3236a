//! Who wins a position or a sum of positions, and with which moves.

mod alone;
mod grid;
mod heaps;
mod markers;
mod marking;
mod misere;
mod nim_sum;
mod powers;
mod rows;
mod tabulated;
#[cfg(test)]
mod tests;
mod wythoff;

use std::collections::HashSet;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::position::{Move, Position, State};
use crate::game::{Form, Game, Halt, Visited};
use crate::nimber::{Nimber, Outcome};
use crate::settings::Settings;

/// What [`solve`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins with best play.
    pub outcome: Outcome,
    /// `None` under misère play, in a game graph, and where only the winner can be computed.
    pub nimber: Option<Nimber>,
    /// The winning moves.
    pub moves: Vec<Move>,
    /// Whether there may be winning moves that are not listed.
    pub truncated: bool,
    /// The working, in lines of text.
    pub explanation: String,
}

/// Receives a move as the index of a part and the state that it leaves there.
type VisitMove<'a> = dyn FnMut(usize, &[i64]) -> Visited + 'a;

/// A way to decide sums of positions, one state for each of some games. It keeps what it learns.
trait Method {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome>;

    fn nimber(&mut self, _sum: &[State]) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Visits the moves to P-positions from an N-position. Always playing the first one wins.
    /// Halts with [`Halt::Enough`] where the rest would take too long to find.
    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited;

    /// A move that keeps a draw or puts off a loss, where not all moves are as good.
    fn best_defence(&mut self, _state: &[i64]) -> Option<State> {
        None
    }

    /// The working in whole lines, given a winning move if there is one.
    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String>;
}

fn choose_method<'a>(games: &[&'a Game], settings: &'a Settings) -> Result<Box<dyn Method + 'a>> {
    let Some(misere) = games.first().map(|game| game.is_misere()) else {
        return Err(Error::input("there is no position to solve"));
    };
    if games.iter().any(|game| game.is_misere() != misere) {
        return Err(Error::input("a sum is played to one end: all of it misère, or none"));
    }
    let graph = games.iter().find(|game| matches!(game.rules.form(), Form::Graph(_)));
    if let (Some(graph), 2..) = (graph, games.len()) {
        return Err(Error::input(format_args!(
            "{graph} may have draws and moves for one player only, so it has no nimbers to add; \
             solve it alone"
        )));
    }
    Ok(match (games, games[0].rules.form()) {
        (_, Form::Graph(graph)) => Box::new(alone::Backwards::new(graph, misere)),
        ([game], Form::Wythoff) => Box::new(wythoff::GoldenPairs::new(game, settings)),
        _ if misere => misere::method(games, settings),
        _ => Box::new(nim_sum::NimSum::new(games, settings)),
    })
}

/// Finds who wins the sum of `positions`, and up to `most_moves` winning moves.
///
/// Positions too large to tabulate are answered from a proved period or formula, if there is one.
///
/// ```
/// use nimbers::{Nimber, Outcome, Position, Settings};
///
/// let pins = Position::parse(&"kayles".parse()?, "1e18")?;
/// let heaps = Position::parse(&"nim".parse()?, "3,4")?;
/// let solution = nimbers::solve(&[pins, heaps], 10, &Settings::default())?;
/// assert_eq!((solution.outcome, solution.nimber), (Outcome::N, Some(Nimber(6))));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn solve(positions: &[Position], most_moves: usize, settings: &Settings) -> Result<Solution> {
    let games: Vec<_> = positions.iter().map(Position::game).collect();
    let sum: Vec<_> = positions.iter().map(|position| position.state.clone()).collect();
    let mut method = choose_method(&games, settings)?;
    let outcome = method.outcome(&sum)?;
    let nimber = method.nimber(&sum)?.map(Nimber);
    let (mut moves, mut seen) = (Vec::new(), HashSet::new());
    let mut note = |part: usize, state: &[i64]| {
        if seen.insert((part, state.to_vec())) {
            if moves.len() == most_moves {
                return Err(Halt::Enough);
            }
            moves.push(positions[part].move_to(part, state.to_vec()));
        }
        Ok(())
    };
    let listed = match outcome {
        Outcome::N if most_moves == 0 => Err(Halt::Enough),
        Outcome::N => method.winning_moves(&sum, &mut note),
        _ => Ok(()),
    };
    let truncated = listed.is_err();
    listed.or_else(Halt::into_result)?;
    let explanation = method.explain(&sum, moves.first())?;
    Ok(Solution { outcome, nimber, moves, truncated, explanation })
}

/// A perfect player of one game, which keeps its tables from move to move.
///
/// ```
/// use nimbers::{Opponent, Position, Settings};
///
/// let (game, settings) = ("nim".parse()?, Settings::default());
/// let mut opponent = Opponent::new(&game, &settings)?;
/// let reply = opponent.best_move(&Position::parse(&game, "1,3,5")?)?;
/// assert_eq!(reply.unwrap().position.to_string(), "1,3,2");
/// # Ok::<(), nimbers::Error>(())
/// ```
pub struct Opponent<'a> {
    game: &'a Game,
    method: Box<dyn Method + 'a>,
}

impl<'a> Opponent<'a> {
    /// A player of the positions that are parsed with `game` or a clone of it.
    pub fn new(game: &'a Game, settings: &'a Settings) -> Result<Self> {
        Ok(Self { game, method: choose_method(&[game], settings)? })
    }

    /// Who wins `position` with best play, or has won it if there is no move.
    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        let game = position.game();
        if !Arc::ptr_eq(&game.rules, &self.game.rules) || game.is_misere() != self.game.is_misere()
        {
            return Err(Error::input("parse the position with the opponent's own `Game` value"));
        }
        self.method.outcome(std::slice::from_ref(&position.state))
    }

    /// A move that wins if any does, and otherwise draws if any does. `None` if the game is over.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        let mut best = None;
        let outcome = self.outcome(position)?;
        let Some(first) = position.moves(1)?.pop() else { return Ok(None) };
        if outcome != Outcome::N {
            let defence = self.method.best_defence(&position.state);
            return Ok(Some(defence.map_or(first, |state| position.move_to(0, state))));
        }
        let sum = std::slice::from_ref(&position.state);
        let visited = self.method.winning_moves(sum, &mut |_, state| {
            best = Some(position.move_to(0, state.to_vec()));
            Err(Halt::Enough)
        });
        visited.or_else(Halt::into_result)?;
        best.map(Some).ok_or_else(|| {
            Error::limit(format_args!("{position} is won, but has too many moves to find how"))
        })
    }
}

/// Moves tried in one search for winning ones: a few seconds' worth.
const MOST_TRIES: u64 = 200_000_000;

/// Bounds a search through moves, of which one position can have 10^18.
struct Effort<'a> {
    tries: u64,
    settings: &'a Settings,
}

impl<'a> Effort<'a> {
    fn new(settings: &'a Settings) -> Self {
        Self { tries: 0, settings }
    }

    #[inline]
    fn spend(&mut self) -> Visited {
        self.tries += 1;
        if self.tries.is_multiple_of(1 << 16) {
            self.settings.check_cancelled()?;
        }
        if self.tries > MOST_TRIES { Err(Halt::Enough) } else { Ok(()) }
    }
}

fn outcome_of(wins: bool) -> Outcome {
    if wins { Outcome::N } else { Outcome::P }
}
