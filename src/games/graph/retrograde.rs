//! Solves a game graph backwards from the positions where play ends (retrograde analysis).
//!
//! A *state* is a position together with the player to move.
//!
//! ```text
//! queue the states in which the game is over
//! for each state of the queue, and each undecided state with a move to it:
//!     if the queued state is P, the earlier one is N: queue it
//!     if that was the earlier state's last move not known to lead to N, it is P: queue it
//! ```
//!
//! A state that is never decided has no move to a P-position, and is either a drawn ending or has a
//! move to another undecided state. Neither player can be forced to lose from there, so it is a draw.

use super::lists::Lists;
use super::{Ending, Graph};
use crate::game::Player;
use crate::nimber::{Convention, Outcome};

/// The outcome of every position of a graph, for either player to move.
pub(crate) struct Retrograde {
    /// The outcomes, indexed by [`state`].
    outcomes: Vec<Outcome>,
    /// The order in which the states were decided, which is breadth first.
    order: Vec<u32>,
}

fn state(position: usize, player: Player) -> usize {
    2 * position + player as usize
}

impl Retrograde {
    pub(crate) fn new(graph: &Graph, convention: Convention) -> Self {
        let states = || (0..graph.len()).flat_map(|at| Player::BOTH.map(|player| (at, player)));
        let mut outcomes = vec![Outcome::D; 2 * graph.len()];
        let backwards = |(position, player): (usize, Player)| {
            let here = state(position, player) as u32;
            graph.moves(position, player).map(move |next| (state(next, player.other()), here))
        };
        let earlier = Lists::new(outcomes.len(), states().flat_map(backwards));
        // For each state, its moves that are not yet known to lose.
        let mut open_moves = vec![0u32; outcomes.len()];
        let mut decided = Vec::new();
        for (position, player) in states() {
            let here = state(position, player);
            open_moves[here] = graph.moves(position, player).count() as u32;
            let wins = match graph.ending(position, player) {
                Some(Ending::Win(winner)) => winner == player,
                None if open_moves[here] == 0 => convention.is_misere(),
                _ => continue,
            };
            outcomes[here] = if wins { Outcome::N } else { Outcome::P };
            decided.push(here as u32);
        }
        let mut done = 0;
        while let Some(&after) = decided.get(done) {
            done += 1;
            let is_lost = outcomes[after as usize] == Outcome::P;
            for &before in earlier.of(after as usize) {
                let (outcome, open_moves) =
                    (&mut outcomes[before as usize], &mut open_moves[before as usize]);
                *open_moves -= 1;
                if *outcome == Outcome::D && (is_lost || *open_moves == 0) {
                    *outcome = if is_lost { Outcome::N } else { Outcome::P };
                    decided.push(before);
                }
            }
        }
        let mut order = vec![u32::MAX; outcomes.len()];
        (0..).zip(decided).for_each(|(turn, state)| order[state as usize] = turn);
        Self { outcomes, order }
    }

    pub(crate) fn outcome(&self, position: usize, player: Player) -> Outcome {
        self.outcomes[state(position, player)]
    }

    /// Grows with the number of moves that best play still lasts, and is largest for a draw. A
    /// winner who always moves to the P-position with the least of these cannot go round a cycle.
    pub(crate) fn remoteness(&self, position: usize, player: Player) -> u32 {
        self.order[state(position, player)]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::graph::file as graph_file;

    /// The definition: a win or a loss is one that is forced within some number of moves.
    fn by_rounds(graph: &Graph, convention: Convention) -> Vec<Outcome> {
        let mut known = vec![Outcome::D; 2 * graph.len()];
        for _ in 0..=known.len() {
            let judge = |index: usize| {
                let (position, player) = (index / 2, Player::BOTH[index % 2]);
                let moves = graph.moves(position, player);
                let options: Vec<_> =
                    moves.map(|next| known[state(next, player.other())]).collect();
                match graph.ending(position, player) {
                    Some(Ending::Win(winner)) if winner == player => Outcome::N,
                    Some(Ending::Win(_)) => Outcome::P,
                    Some(Ending::Draw) => Outcome::D,
                    None if options.contains(&Outcome::P) => Outcome::N,
                    None if options.contains(&Outcome::D) => Outcome::D,
                    None if options.is_empty() && convention.is_misere() => Outcome::N,
                    None => Outcome::P,
                }
            };
            known = (0..known.len()).map(judge).collect();
        }
        known
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn agrees_with_the_definition(
            text in "from,to,player,result\n([a-h],[a-h],[12]?\n){1,14}(a,,1,[012]\n)?(b,,,[012])?",
            convention: Convention,
        ) {
            let graph = graph_file::parse("", &text).unwrap();
            let solved = Retrograde::new(&graph, convention);
            prop_assert_eq!(&solved.outcomes, &by_rounds(&graph, convention));
        }
    }
}
