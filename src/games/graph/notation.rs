//! A position of a game graph by its name, or several tokens on the graph, as in `0,2`. A state is
//! the index of each token's position, and then the player to move.

use std::collections::HashMap;

use super::Graph;
use crate::game::Player;
use crate::game::notation::find_move;
use crate::games::prelude::*;

/// What may stand between tokens, in order of preference. Names may hold these signs too.
const SEPARATORS: [&str; 5] = [",", "+", ";", "\n", " "];

/// The tokens of a state, and the player to move.
pub(super) fn parts(state: &[i64]) -> (&[i64], Player) {
    let (&player, tokens) = state.split_last().expect("a state ends with the player");
    (tokens, Player::BOTH[player as usize])
}

/// Visits the state after each move of one token for which `is_wanted(from, to)`.
pub(super) fn for_each_move(
    graph: &Graph,
    state: &[i64],
    is_wanted: impl Fn(usize, usize) -> bool,
    visit: &mut Visit,
) -> Visited {
    let (tokens, player) = parts(state);
    let mut after = [tokens, &[player.other() as i64]].concat();
    for (index, &token) in tokens.iter().enumerate() {
        for next in graph.moves(token as usize, player).filter(|&it| is_wanted(token as usize, it))
        {
            after[index] = next as i64;
            visit(&after)?;
        }
        after[index] = token;
    }
    Ok(())
}

pub(crate) struct Node<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) to_move: Player,
}

impl Node<'_> {
    fn name(&self, token: i64) -> &str {
        &self.graph.names()[token as usize]
    }

    /// A name that is the whole text comes before any reading as several tokens.
    fn tokens(&self, text: &str) -> Result<Vec<i64>> {
        let names = self.graph.names().iter().map(String::as_str);
        let indices: HashMap<&str, i64> = names.clone().zip(0..).collect();
        let split = |separator: &str| -> Option<Vec<i64>> {
            let items = text.trim_end_matches(separator).split(separator);
            items.map(|item| indices.get(item.trim()).copied()).collect()
        };
        let whole = indices.get(text).map(|&index| vec![index]);
        whole.or_else(|| SEPARATORS.into_iter().find_map(split)).ok_or_else(|| {
            let has_commas = names.clone().any(|name| name.contains(','));
            let mut items = text.split(if has_commas { '+' } else { ',' }).map(str::trim);
            let unknown = items.find(|item| !indices.contains_key(item)).unwrap_or(text);
            let hint = suggestion(unknown, names);
            let cause =
                if unknown == text { String::new() } else { format!("there is no `{unknown}`; ") };
            let joint = if has_commas { ", and a + joins several tokens" } else { "" };
            let advice = format!("`nimbers table` lists the graph's names{joint}");
            Error::input(format_args!("{cause}{hint}{advice}"))
        })
    }
}

impl Notation for Node<'_> {
    fn read(&self, text: &str) -> Result<State> {
        let tokens = self.tokens(text)?;
        if tokens.len() > 1 {
            self.graph.require_impartial("solve one token at a time")?;
        }
        Ok([&tokens[..], &[self.to_move as i64]].concat())
    }

    fn write(&self, state: &[i64]) -> String {
        let names: Vec<_> = parts(state).0.iter().map(|&token| self.name(token)).collect();
        let is_free = |separator: &&str| {
            names.len() == 1 || !self.graph.names().iter().any(|name| name.contains(separator))
        };
        names.join(SEPARATORS.into_iter().find(is_free).expect("no name holds a line break"))
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        for_each_move(self.graph, state, |_, _| true, visit)
    }

    fn terms(&self, state: &[i64]) -> Vec<State> {
        parts(state).0.iter().map(|&token| vec![token, Player::One as i64]).collect()
    }

    fn with_term(&self, state: &[i64], index: usize, option: &[i64]) -> State {
        let tokens = replaced(parts(state).0, index, 1, &option[..1]);
        [&tokens[..], &[self.to_move.other() as i64]].concat()
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        if let [token, player] = *to {
            return format!("move to {}, with player {} to move", self.name(token), player + 1);
        }
        // Where no token has left its place, one has taken a move that leads back to it.
        let has_loop = |&token: &i64| {
            self.graph.moves(token as usize, Player::One).contains(&(token as usize))
        };
        let moved = changes(parts(from).0, parts(to).0).first().copied();
        let index = moved.or_else(|| from.iter().position(has_loop)).expect("a move");
        let (before, after) = (self.name(from[index]), self.name(to[index]));
        format!("move token {} from {before} to {after}", index + 1)
    }

    fn prompt(&self) -> &'static str {
        "the name of the next position, or of each token's"
    }

    /// The tokens may come in any order.
    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let sorted = |tokens: &[i64]| tokens.iter().copied().sorted_unstable().collect_vec();
        let wanted = self.tokens(text).map(|it| sorted(&it)).unwrap_or_default();
        find_move(self, from, |to| sorted(parts(to).0) == wanted)?.ok_or_else(|| {
            let (player, here) = (parts(from).1 as u8 + 1, self.write(from));
            Error::input(format_args!("player {player} has no move from {here} to {text}"))
        })
    }
}
