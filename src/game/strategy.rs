//! The traits through which a game says who wins a position, and with which moves.

use super::Move;
use super::notation::State;
use crate::error::Result;
use crate::nimber::{GeneralisedNimber, Outcome};
use crate::rules::{Halt, Visit, Visited};
use crate::settings::Settings;

/// Receives a move as the index of a part and the state that it leaves there.
pub(crate) type VisitMove<'a> = dyn FnMut(usize, &[i64]) -> Visited + 'a;

/// A way to decide sums of positions, one state for each of some games. It keeps what it learns.
pub(crate) trait Method {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome>;

    fn nimber(&mut self, _sum: &[State]) -> Result<Option<u64>> {
        Ok(None)
    }

    /// The value of a sum in which play may not end.
    fn generalised_nimber(&mut self, _sum: &[State]) -> Result<Option<GeneralisedNimber>> {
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

/// An independent piece of a position, such as one heap.
pub(crate) struct Term {
    pub(crate) label: String,
    pub(crate) nimber: u64,
}

/// The nimbers of one game's states.
pub(crate) trait Evaluator {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>>;

    /// Visits the moves that xor the state's nimber with `change`, which is not 0. Halts with
    /// [`Halt::Enough`] where the rest would take too long to find.
    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited;

    /// Checks the `nimber` that a quick formula gave against the law that is proved for it.
    fn confirm(&self, _state: &[i64], _nimber: u64) -> Result<()> {
        Ok(())
    }

    /// Where the nimbers of the last terms came from, in whole sentences.
    fn source(&self) -> String;
}

/// Says who wins the states of one game.
pub(crate) trait Judge {
    /// Whether the player to move wins.
    fn wins(&mut self, state: &[i64]) -> Result<bool>;

    /// Visits the winning moves, if it can do better than to try every move.
    fn winning_moves(&mut self, _state: &[i64], _visit: &mut Visit) -> Option<Visited> {
        None
    }

    /// How it knows, in whole sentences.
    fn source(&self) -> String;
}

/// Moves tried in one search for winning ones: a few seconds' worth.
const MOST_TRIES: u64 = 200_000_000;

/// Bounds a search through moves, of which one position can have 10^18.
pub(crate) struct MoveBudget<'a> {
    tries: u64,
    settings: &'a Settings,
}

impl<'a> MoveBudget<'a> {
    pub(crate) fn new(settings: &'a Settings) -> Self {
        Self { tries: 0, settings }
    }

    #[inline]
    pub(crate) fn spend(&mut self) -> Visited {
        self.tries += 1;
        if self.tries.is_multiple_of(1 << 16) {
            self.settings.check_cancelled()?;
        }
        if self.tries > MOST_TRIES { Err(Halt::Enough) } else { Ok(()) }
    }
}

pub(crate) fn outcome_of(wins: bool) -> Outcome {
    if wins { Outcome::N } else { Outcome::P }
}

/// A method that leaves all to another, which it chooses once it has seen the sum.
pub(crate) trait Chooser {
    fn method(&mut self, sum: &[State]) -> Result<&mut dyn Method>;
}

impl<T: Chooser> Method for T {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        self.method(sum)?.outcome(sum)
    }

    fn nimber(&mut self, sum: &[State]) -> Result<Option<u64>> {
        self.method(sum)?.nimber(sum)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        self.method(sum)?.winning_moves(sum, visit)
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        self.method(sum)?.explain(sum, winning)
    }
}
