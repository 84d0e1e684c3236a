//! A rule file of lists as a game.

use std::sync::Arc;

use super::Game;
use crate::error::{Error, Result};
use crate::fill::lists::NumberedLists;
use crate::rules::file::lists::ListRules;
use crate::rules::{Ruleset, Visit, Visited};
use crate::table::{Bounds, Shape};

/// The last coordinate of a position is the place of a list in one table, and means nothing outside
/// it. So the moves are asked of the `rules`, or of the `numbered` game.
#[derive(Debug)]
pub(crate) struct ListGame {
    pub(crate) rules: Arc<ListRules>,
    pub(crate) numbered: NumberedLists,
}

impl Ruleset for ListGame {
    fn canonical(&self) -> String {
        self.numbered.canonical()
    }

    fn describe(&self) -> String {
        self.numbered.describe()
    }

    fn dimension(&self) -> usize {
        self.rules.numbers.len() + 1
    }

    fn options(&self, _: &[i64], _: &mut Visit) -> Visited {
        Err(needs_coordinates(self.rules.name()).into())
    }

    fn splits(&self) -> bool {
        self.rules.splits
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        self.rules.shape(bounds)
    }

    fn rule_text(&self) -> Option<String> {
        Some(self.rules.text.join("\n") + "\n")
    }

    fn rule_text_is_exact(&self) -> bool {
        false
    }
}

fn needs_coordinates(name: &str) -> Error {
    Error::input(format_args!(
        "this needs a fixed number of coordinates, and the positions of {name} are lists; table, stats, \
         plot, report, solve, play, verify and guess take it"
    ))
}

impl Game {
    pub(crate) fn of_lists(rules: ListRules) -> Self {
        let (name, rules) = (rules.name().into(), Arc::new(rules));
        Self { name, ..Self::new(ListGame { numbered: NumberedLists::new(rules.clone()), rules }) }
    }

    /// Fails if the positions are lists.
    pub(crate) fn require_coordinates(&self) -> Result<()> {
        if self.has_lists() { Err(needs_coordinates(&self.name)) } else { Ok(()) }
    }
}
