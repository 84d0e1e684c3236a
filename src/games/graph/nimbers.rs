//! The nimbers of a game graph that is an impartial game: the same moves for both players, no
//! stated results and no cycle.

use super::Graph;
use super::notation::{for_each_move, parts};
use crate::game::Player;
use crate::games::prelude::*;
use crate::nimber::Mex;

/// Why a graph has no nimbers, with the name of a position that shows it.
#[derive(Debug, thiserror::Error)]
pub(super) enum Obstacle {
    #[error("it states a result for `{0}`")]
    Ending(String),
    #[error("the players have different moves from `{0}`")]
    Partisan(String),
    #[error("play can return to `{0}`")]
    Cycle(String),
}

/// The nimber of each position, or else why there are none.
pub(super) fn of(graph: &Graph) -> Result<Vec<u32>, Obstacle> {
    let (names, moves) = (graph.names(), |position| graph.moves(position, Player::One));
    for (position, name) in names.iter().enumerate() {
        if graph.endings[position].iter().any(Option::is_some) {
            return Err(Obstacle::Ending(name.clone()));
        }
        if graph.moves[0].of(position) != graph.moves[1].of(position) {
            return Err(Obstacle::Partisan(name.clone()));
        }
    }
    let (mut nimbers, mut is_met) = (vec![None; names.len()], vec![false; names.len()]);
    let (mut path, mut mex) = (Vec::new(), Mex::default());
    for root in 0..names.len() {
        if !std::mem::replace(&mut is_met[root], true) {
            path.push((root, moves(root)));
        }
        while let Some((position, options)) = path.last_mut() {
            match options.find(|&next| nimbers[next].is_none()) {
                Some(next) if is_met[next] => {
                    return Err(Obstacle::Cycle(names[next].clone()));
                }
                Some(next) => {
                    is_met[next] = true;
                    path.push((next, moves(next)));
                }
                None => {
                    let values = moves(*position).flat_map(|next| nimbers[next]);
                    values.for_each(|value: u32| mex.insert(value.into()));
                    nimbers[*position] = Some(mex.take() as u32);
                    path.pop();
                }
            }
        }
    }
    Ok(nimbers.into_iter().flatten().collect())
}

/// A graph with its nimbers.
pub(super) struct Valued<'a>(pub(super) &'a Graph, pub(super) &'a [u32]);

impl Evaluator for Valued<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let Self(graph, nimbers) = *self;
        let term = |&token: &i64| Term {
            label: graph.names()[token as usize].clone(),
            nimber: nimbers[token as usize].into(),
        };
        Ok(parts(state).0.iter().map(term).collect())
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let Self(graph, nimbers) = *self;
        let is_wanted = |from: usize, to: usize| u64::from(nimbers[from] ^ nimbers[to]) == change;
        for_each_move(graph, state, is_wanted, visit)
    }

    fn source(&self) -> String {
        "The graph has no cycle, so each nimber is the mex of those of the options.".to_owned()
    }
}
