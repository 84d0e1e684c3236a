//! Who wins a game graph in which it may matter who is to move. A *state* is a position together with that
//! player, and the states make an impartial game.

use super::{Ending, Graph};
use crate::fill::retrograde::{Adjacency, Retrograde};
use crate::game::Player;
use crate::game::strategy::outcome_of;
use crate::games::prelude::*;

pub(super) struct Turns {
    moves: Adjacency,
    solved: Retrograde,
}

fn state(position: usize, player: Player) -> usize {
    2 * position + player as usize
}

impl Turns {
    pub(super) fn new(graph: &Graph, convention: Convention, settings: &Settings) -> Result<Self> {
        let states = (0..graph.len()).flat_map(|at| Player::BOTH.map(|player| (at, player)));
        let pairs = states.flat_map(|(position, player)| {
            let pair = move |next| (state(position, player), state(next, player.other()) as u32);
            graph.moves(position, player).map(pair)
        });
        let moves = Adjacency::new(2 * graph.len(), pairs);
        let ending = |state: usize| {
            let player = Player::BOTH[state % 2];
            match graph.ending(state / 2, player) {
                Some(Ending::Draw) => Outcome::D,
                Some(Ending::Win(winner)) => outcome_of(winner == player),
                None => outcome_of(convention.is_misere()),
            }
        };
        Ok(Self { solved: Retrograde::outcomes(&moves, ending, settings)?, moves })
    }

    pub(super) fn outcome(&self, position: usize, player: Player) -> Outcome {
        self.solved.outcome(&self.moves, state(position, player))
    }

    /// The moves that best play still lasts, and the largest number for a draw.
    pub(super) fn remoteness(&self, position: usize, player: Player) -> u32 {
        self.solved.remoteness(&self.moves, state(position, player)).unwrap_or(u32::MAX)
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
            let turns = Turns::new(&graph, convention, &Settings::default()).unwrap();
            let outcomes = (0..2 * graph.len()).map(|it| turns.outcome(it / 2, Player::BOTH[it % 2]));
            prop_assert_eq!(outcomes.collect_vec(), by_rounds(&graph, convention));
        }
    }
}
