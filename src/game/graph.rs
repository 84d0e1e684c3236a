//! A game given move by move. It may have cycles, draws, and moves that belong to one player.

use std::collections::HashMap;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Game, Ruleset, Visit, Visited};
use crate::error::{Error, Result};
use crate::table::{Bounds, Names, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Player {
    One,
    Two,
}

impl Player {
    pub(crate) const BOTH: [Self; 2] = [Self::One, Self::Two];

    pub(crate) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A result that the file states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Win(Player),
    Draw,
}

/// A position is the index of its name.
#[derive(Debug)]
pub(crate) struct Graph {
    pub(super) path: String,
    pub(super) names: Arc<Names>,
    /// From where, by whom and to where: sorted, without repeats.
    pub(super) moves: Vec<(u32, Player, u32)>,
    /// By position, then by the player to move.
    pub(super) endings: Vec<[Option<Ending>; 2]>,
}

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.names().len()
    }

    /// The name of each position.
    pub(crate) fn names(&self) -> &[String] {
        self.names.all()
    }

    /// A warning about the first two names that may be one name typed in two ways. They stay
    /// apart, because in many notations letter case tells the players' pieces apart.
    pub(super) fn look_alikes(&self) -> Option<String> {
        let mut seen = HashMap::new();
        self.names().iter().find_map(|name| {
            let plain = name.strip_suffix('.').unwrap_or(name).nfkc().flat_map(char::to_lowercase);
            let earlier = seen.insert(plain.collect::<String>(), name)?;
            Some(format!(
                "`{earlier}` and `{name}` in {} are different positions; if they are one, spell \
                 them alike",
                self.path
            ))
        })
    }

    /// The result, if the game is over when `player` is to move at `position`.
    pub(crate) fn ending(&self, position: usize, player: Player) -> Option<Ending> {
        self.endings[position][player as usize]
    }

    /// Where `player` can move. There is no move once the game has ended.
    pub(crate) fn moves(&self, position: usize, player: Player) -> impl Iterator<Item = usize> {
        let (key, goes_on) = ((position as u32, player), self.ending(position, player).is_none());
        let first = self.moves.partition_point(|&(from, by, _)| (from, by) < key);
        let moves = self.moves[first..].iter();
        moves.take_while(move |it| goes_on && (it.0, it.1) == key).map(|&(_, _, to)| to as usize)
    }
}

impl Game {
    /// Something in the game's file that is valid but may be a slip.
    pub fn warning(&self) -> Option<String> {
        self.rules.graph()?.look_alikes()
    }
}

impl Ruleset for Graph {
    fn canonical(&self) -> String {
        format!("graph:{}", self.path)
    }

    fn describe(&self) -> String {
        format!(
            "The players take turns along the moves listed in {}. Endless play is a draw.",
            self.path
        )
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, _position: &[i64], _visit: &mut Visit) -> Visited {
        Err(Error::input("a game graph has outcomes but no nimbers, so it is played alone").into())
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        if bounds.is_given() {
            return Err(Error::input("a game graph is solved whole; leave out --from and --to"));
        }
        Ok(self.names.clone())
    }

    fn graph(&self) -> Option<&Graph> {
        Some(self)
    }
}
