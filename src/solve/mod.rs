//! Who wins a position or a sum of positions, and with which moves.

mod compound;
mod judged;
mod lawful;
mod loopy;
mod misere;
mod nim_sum;
mod quotient;
mod states;
mod tabulated;
mod terms;
#[cfg(test)]
mod tests;
mod winner;
#[cfg(test)]
mod winner_tests;

use std::collections::HashSet;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::strategy::Method;
use crate::game::{Game, Move, Position};
use crate::nimber::{Convention, GeneralisedNimber, Nimber, Outcome};
use crate::rules::Halt;
use crate::settings::Settings;
pub use compound::{Compound, solve_compound};
pub(crate) use judged::{Judged, conclusion};
use lawful::Lawful;
pub(crate) use misere::{Planned, SEARCHED, Searched, piece_rules, pieces};
pub(crate) use nim_sum::{NimSum, columns};
pub(crate) use quotient::ByQuotient;
use states::Backwards;
pub use states::remoteness;
pub(crate) use states::{BACKWARDS, StateGraph, moves_of};
pub(crate) use tabulated::Tabulated;

/// What a listed move takes besides its words and its state: its places in the list and in the set
/// of those seen, with room for both to double.
const MOVE_BYTES: usize = 512;

/// What [`solve`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins with best play.
    pub outcome: Outcome,
    /// `None` under misère play, in a game graph, and where only the winner can be computed.
    pub nimber: Option<Nimber>,
    /// The value under normal play, if some part may not end. It may be infinite, and `nimber` is then `None`.
    pub generalised: Option<GeneralisedNimber>,
    /// The winning moves. Where play may not end, always playing the first one ends it.
    pub moves: Vec<Move>,
    /// Whether there may be winning moves that are not listed.
    pub truncated: bool,
    /// The working, in lines of text.
    pub explanation: String,
}

fn shared_convention(games: &[&Game]) -> Result<Convention> {
    let Some(convention) = games.first().map(|game| game.convention) else {
        return Err(Error::input("there is no position to solve"));
    };
    if games.iter().any(|game| game.convention != convention) {
        return Err(Error::input("a sum is played to one end: all of it misère, or none"));
    }
    Ok(convention)
}

/// The method that one of the `games` offers for their sum, or else the general one.
pub(crate) fn choose_method<'a>(
    games: &[&'a Game],
    settings: &'a Settings,
) -> Result<Box<dyn Method + 'a>> {
    let convention = shared_convention(games)?;
    if games.iter().any(|game| game.has_cycles()) {
        // A game that cannot be a part of any sum says why.
        games
            .iter()
            .filter(|game| !game.has_cycles())
            .try_for_each(|&game| game.rules.method(&[game, game], settings).map(drop))?;
        return Ok(match convention {
            Convention::Normal => Box::new(loopy::LoopySum::new(games, settings)),
            Convention::Misere => Box::new(Backwards::new(games, settings)),
        });
    }
    for game in games {
        if let Some(method) = game.rules.method(games, settings)? {
            return Ok(method);
        }
    }
    let general = match convention.is_misere() {
        true => misere::method(games, settings),
        false => Box::new(nim_sum::NimSum::new(games, settings)),
    };
    Ok(winner::WinnerFirst::or(general, games, settings))
}

/// Finds who wins the sum of `positions`, and up to `most_moves` winning moves.
///
/// Positions too large to tabulate are answered from a proved period or formula. For a rule file,
/// such a law is first looked for and proved.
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
    // In normal play each board has a search of its own, which grows until its memory is full.
    let searches = games.iter().filter(|game| game.is_searched() && !game.is_misere()).count();
    let each = settings.clone().with_memory(settings.memory / searches.max(1) as u64);
    let direct = choose_method(&games, &each)?;
    let laws = lawful::laws(&games, &sum, settings)?;
    let mut method = lawful::method(&games, &laws, settings).unwrap_or(direct);
    let outcome = method.outcome(&sum)?;
    let nimber = method.nimber(&sum)?.map(Nimber);
    if let Some(nimber) = nimber.filter(|_| searches > 0) {
        // Each first move on a board needs a search too, so the nimber is shown while those run.
        settings.progress.begin(&format!("positions for the moves; nimber {nimber}"), u64::MAX);
    }
    let (mut moves, mut seen) = (Vec::new(), HashSet::new());
    let mut bytes = 0;
    let mut note = |part: usize, state: &[i64]| {
        if seen.insert((part, state.to_vec())) {
            if moves.len() == most_moves {
                return Err(Halt::Enough);
            }
            let winning = positions[part].move_to(part, state.to_vec());
            bytes += (MOVE_BYTES + winning.words.capacity() + 2 * size_of_val(state)) as u128;
            moves.push(winning);
            let what = format_args!("a list of {} winning moves (see --max-moves)", moves.len());
            settings.require_memory(bytes, what)?;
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
    Ok(Solution {
        outcome,
        nimber,
        generalised: method.generalised_nimber(&sum)?,
        moves,
        truncated,
        explanation,
    })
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
    settings: &'a Settings,
    method: Box<dyn Method + 'a>,
    /// The law that `method` uses, if the first position called for one.
    law: Option<Lawful<'a>>,
    has_begun: bool,
    /// For positions so small that it can tell how long they last.
    endgame: Backwards<'a>,
}

impl<'a> Opponent<'a> {
    /// A player of the positions that are parsed with `game` or a clone of it.
    pub fn new(game: &'a Game, settings: &'a Settings) -> Result<Self> {
        Ok(Self {
            game,
            settings,
            method: choose_method(&[game], settings)?,
            law: None,
            has_begun: false,
            endgame: Backwards::new(&[game], settings),
        })
    }

    /// Who wins `position` with best play, or has won it if there is no move.
    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        let game = position.game();
        if !Arc::ptr_eq(&game.rules, &self.game.rules) || game.is_misere() != self.game.is_misere()
        {
            return Err(Error::input("parse the position with the opponent's own `Game` value"));
        }
        let (games, sum) = ([self.game], std::slice::from_ref(&position.state));
        if !std::mem::replace(&mut self.has_begun, true) {
            let mut laws = lawful::laws(&games, sum, self.settings)?;
            if let Some(method) = lawful::method(&games, &laws, self.settings) {
                (self.method, self.law) = (method, laws.remove(0));
            }
        }
        if self.law.take_if(|law| !law.covers(&position.state)).is_some() {
            self.method = choose_method(&games, self.settings)?;
        }
        self.method.outcome(sum)
    }

    /// As [`Position::moves`], but also where only a law can list the moves of so large a position.
    pub fn moves(&self, position: &Position, most: usize) -> Result<Vec<Move>> {
        match &self.law {
            Some(law) => position.first_moves(most, |visit| law.moves(&position.state, visit)),
            None => position.moves(most),
        }
    }

    /// As [`Position::read_move`], but also where only a law can tell whether the move is legal.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Move> {
        match &self.law {
            Some(law) => Ok(position.move_to(0, law.read_move(&position.state, text.trim())?)),
            None => position.read_move(text),
        }
    }

    /// A move that wins if any does, and otherwise draws if any does. `None` if the game is over.
    ///
    /// Where [`remoteness`] is found, it wins as soon and loses as late as it can.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        let mut best = None;
        let outcome = self.outcome(position)?;
        let Some(first) = self.moves(position, 1)?.pop() else { return Ok(None) };
        let sum = std::slice::from_ref(&position.state);
        if self.law.is_none() && self.endgame.judge_briefly(sum)?.is_some() {
            return Ok(self
                .endgame
                .ranked_moves(sum)?
                .into_iter()
                .next()
                .map(|it| position.move_to(0, it.1)));
        }
        if outcome != Outcome::N {
            let defence = self.method.best_defence(&position.state);
            return Ok(Some(defence.map_or(first, |state| position.move_to(0, state))));
        }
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
