//! What every game tells the algorithms about its positions and moves.

use std::fmt::Debug;
use std::sync::Arc;

use super::file::RuleFile;
use super::heap::HeapRules;
use super::heap_kinds::HeapKind;
use super::plan::{Plan, Recurrence, Run};
use super::visit::{Halt, Visit, Visited};
use crate::error::Result;
use crate::table::{Bounds, Shape};

/// The rules of one game. A method that returns an `Option` is an ability that not all games have.
///
/// A position is one integer for each of the game's columns.
pub(crate) trait Ruleset: Debug + Send + Sync {
    /// The notation that all spellings of these rules share.
    fn canonical(&self) -> String;

    /// The rules in whole sentences.
    fn describe(&self) -> String;

    /// How many integers make a position.
    fn dimension(&self) -> usize;

    /// Visits what each move from the legal `position` leaves: a sum of positions, laid end to
    /// end. The empty sum is the finished game. An option may be visited more than once.
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited;

    /// Appends the parts of all options to `parts`, and tells whether a move ends the game. No
    /// game overrides this: it is here to be compiled with each game's `options` inlined.
    fn list_options(&self, position: &[i64], parts: &mut Vec<i64>) -> Result<bool> {
        let mut can_finish = false;
        let visited = self.options(position, &mut |option| {
            can_finish |= option.is_empty();
            parts.extend_from_slice(option);
            Ok(())
        });
        visited.or_else(Halt::into_result).map(|()| can_finish)
    }

    /// Puts the ranks of all options into the empty `ranks`, given a shape's [`Shape::rank_terms`],
    /// if the game has a quicker way to them than by its options. No move may end such a game.
    fn option_ranks(&self, _terms: &[Vec<u64>], _position: &[i64], _ranks: &mut Vec<u64>) -> bool {
        false
    }

    /// The position with exactly the moves of this one of a table. That is another only where the
    /// options of a table's positions merely have the right nimbers, which misère play cannot use.
    fn exactly(&self, position: &[i64]) -> Result<Vec<i64>> {
        Ok(position.to_vec())
    }

    /// Whether an option can be a sum of two or more positions.
    fn splits(&self) -> bool {
        false
    }

    /// The positions that a table within `bounds` shows. Their options may lie outside it.
    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>>;

    /// An order in which to fill a table that includes `shape(bounds)`. Without one, positions
    /// are searched depth first, which suits any rules that have no cycle.
    fn plan(&self, _bounds: &Bounds) -> Result<Option<Plan>> {
        Ok(None)
    }

    /// What a run of the plan follows from, if it may repeat an earlier run. A copied run joins
    /// no line, so every later run that reads one of its lines must be a copy too.
    fn recurrence(&self, _run: &Run) -> Option<Recurrence> {
        None
    }

    /// The name of each kind of position, if the first coordinate numbers them.
    fn kinds(&self) -> Vec<String> {
        Vec::new()
    }

    /// The rules as a heap game, if a position is one heap of tokens.
    fn heap_rules(&self) -> Option<&HeapRules> {
        None
    }

    /// Each kind of heap, if a position is one heap and perhaps its kind.
    fn heap_kinds(&self) -> Option<Vec<HeapKind>> {
        None
    }

    /// The rules as a user wrote them, which can give options in batches.
    fn rule_file(&self) -> Option<&RuleFile> {
        None
    }

    /// The moves as the lines of a rule file.
    fn rule_text(&self) -> Option<String> {
        None
    }

    /// Whether [`Self::rule_text`] has this game's own coordinates and all its moves, however large
    /// the position. Only then may a proof start from that text.
    fn rule_text_is_exact(&self) -> bool {
        true
    }
}
