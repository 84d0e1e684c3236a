//! The classes of rules, which decide the kernel that fills a table and the theorems that may apply.

use std::sync::Arc;

use super::{Game, Heaps};
use crate::error::Result;
use crate::rules::Ruleset;
use crate::rules::file::Declared;
use crate::rules::file::lists::ListRules;
use crate::rules::heap::HeapRules;
use crate::rules::removals::NumberSet;
use crate::settings::Settings;
use crate::table::Table;

/// What the positions of a game are.
#[derive(Clone, Copy)]
pub(crate) enum Class<'a> {
    /// One heap of tokens, under a take-and-break code or a set of removals.
    Heaps(&'a HeapRules),
    /// One heap of tokens under other rules, which may have several kinds of heap.
    Kinds,
    /// A row of coins with one head.
    Turning(&'a dyn LoneHeads),
    /// A row and a column of one grid. The values of a whole row follow from the leftmost value of
    /// the row above.
    Grid,
    /// A width, a row and a column, with the steps to the right if they are finitely many.
    AllGrids(Option<&'a NumberSet>),
    /// The length of an empty strip that every move cuts, which makes it a heap game. A strip too
    /// long to be a board has one length only.
    Strips { heaps: &'a Heaps, has_every_length: bool },
    /// The size of any other empty board. The cost grows too fast for any default bound but the
    /// game's own.
    Sizes { is_searched: bool },
    /// The free cells of one board.
    Board,
    /// A node of a game graph. Where it matters which player is to move, there are no nimbers.
    Graph { has_players: bool },
    /// Whatever a file of values lists. The moves are unknown.
    Recorded(&'a Table),
    /// A list of any length, perhaps beside some numbers.
    Lists(&'a Arc<ListRules>),
    /// Any other numbers.
    Coordinates,
}

impl<'a> Class<'a> {
    /// The class of `rules` that say no more of themselves.
    pub(super) fn of(rules: &'a (impl Ruleset + ?Sized)) -> Self {
        match rules.heap_rules() {
            Some(heaps) => Self::Heaps(heaps),
            None if rules.heap_kinds().is_some() => Self::Kinds,
            None => Self::Coordinates,
        }
    }
}

/// A game in which a move turns coins over, the rightmost from heads to tails.
pub(crate) trait LoneHeads {
    /// The most coins from the leftmost turned to the rightmost, if there is such a bound.
    fn span(&self) -> Option<u64>;

    /// The nimber of a lone head at each coin up to `last`, after a 0 for the missing coin 0.
    fn nimbers(&self, last: u64, settings: &Settings) -> Result<Vec<u64>>;
}

impl Game {
    pub(crate) fn class(&self) -> Class<'_> {
        self.rules.class()
    }

    /// Whether a position is one heap, perhaps of some kind, and moves leave such heaps.
    pub(crate) fn has_heaps(&self) -> bool {
        matches!(self.class(), Class::Heaps(_) | Class::Kinds)
    }

    /// Whether a position is one size, perhaps of some kind, and the sizes have no end: a heap, a
    /// lone head or a strip.
    pub(crate) fn is_numbered_by_size(&self) -> bool {
        self.has_heaps()
            || matches!(
                self.class(),
                Class::Turning(_) | Class::Strips { has_every_length: true, .. }
            )
    }

    /// Whether it matters which player is to move.
    pub(crate) fn has_players(&self) -> bool {
        matches!(self.class(), Class::Graph { has_players: true })
    }

    /// Whether the values come from searches on boards, which a checkpoint can keep.
    pub(crate) fn is_searched(&self) -> bool {
        matches!(self.class(), Class::Board | Class::Sizes { is_searched: true })
    }

    /// The heap game in which this game's position n is a heap of n.
    pub(crate) fn strip_heaps(&self) -> Option<&Heaps> {
        if let Class::Strips { heaps, .. } = self.class() { Some(heaps) } else { None }
    }

    /// The rules, if the positions are lists.
    pub(crate) fn list_rules(&self) -> Option<&Arc<ListRules>> {
        if let Class::Lists(rules) = self.class() { Some(rules) } else { None }
    }

    /// The names that the game's rule file defines, if a user wrote one.
    pub(crate) fn declared(&self) -> Option<&Declared> {
        if let Some(plain) = self.plain() {
            return plain.declared();
        }
        let of_lists = self.list_rules().map(|rules| &rules.declared);
        of_lists.or(self.rules.rule_file().map(|file| &file.declared))
    }

    /// The values, if they come from a file that gives no moves.
    pub(crate) fn recorded(&self) -> Option<&Table> {
        if let Class::Recorded(table) = self.class() { Some(table) } else { None }
    }
}
