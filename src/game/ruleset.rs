//! What every game tells the algorithms about its positions and moves.

use std::fmt::Debug;
use std::sync::Arc;

use super::Form;
use super::graph::Graph;
use super::heap::HeapRules;
use super::heap_kinds::HeapKind;
use super::plan::{Plan, Recurrence, Run};
use super::removals::NumberSet;
use super::rule_file::RuleFile;
use crate::error::{Error, Result};
use crate::table::{Bounds, Shape, Table};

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

    /// What structure the positions have, for a notation and formulas of their own.
    fn form(&self) -> Form<'_> {
        self.heap_rules()
            .map(Form::Heaps)
            .or(self.graph().map(Form::Graph))
            .unwrap_or(Form::General)
    }

    /// The steps, if this is the token game on every grid and they are finitely many.
    fn steps_on_all_grids(&self) -> Option<&NumberSet> {
        None
    }

    /// The values, if they come from a file that gives no moves.
    fn recorded(&self) -> Option<&Table> {
        None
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

    /// The game as a list of moves, if it has outcomes only.
    fn graph(&self) -> Option<&Graph> {
        None
    }
}

/// Receives one option, and may halt the visit.
pub(crate) type Visit<'a> = dyn FnMut(&[i64]) -> Visited + 'a;

/// Small enough to be returned in registers, once for every move.
pub(crate) type Visited = Result<(), Halt>;

/// Why a visit ended before the last option.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The visitor has seen what it needs.
    Enough,
    Failed(Box<Error>),
}

impl Halt {
    /// For `Result::or_else`: having seen enough is no failure.
    pub(crate) fn into_result(self) -> Result<()> {
        match self {
            Self::Enough => Ok(()),
            Self::Failed(error) => Err(*error),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}
