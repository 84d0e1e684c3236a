//! Turning one or two coins, anywhere in a row, from heads to tails.

use super::lists::COINS;
use super::prelude::*;
use super::turning::notation::{Row, heads, turn_heads};
use crate::rules::heap::HeapRules;
use crate::rules::removals::NumberSet;

/// Only the number of heads matters, so they are a heap from which a move takes one or two.
#[derive(Clone, Debug)]
pub(crate) struct Coins(HeapRules);

impl Coins {
    pub(crate) fn new() -> Self {
        Self(HeapRules::Subtraction(NumberSet::from_runs(vec![1..=2])))
    }
}

impl Ruleset for Coins {
    fn canonical(&self) -> String {
        "coins".to_owned()
    }

    fn describe(&self) -> String {
        "Turn one or two coins, anywhere in the row, from heads to tails.".to_owned()
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        self.0.options(position, visit)
    }

    fn rule_text(&self) -> Option<String> {
        self.0.rule_text()
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        self.0.shape(bounds)
    }

    fn heap_rules(&self) -> Option<&HeapRules> {
        Some(&self.0)
    }
}

impl Shortcuts for Coins {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(Row(None)))
    }

    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(self))
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        Some(Pieces::new(self, |state| Ok(vec![vec![heads(state).count() as i64]])))
    }
}

impl Evaluator for &Coins {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let count = heads(state).count() as u64;
        Ok(vec![Term { label: format!("heads: {count}"), nimber: count % 3 }])
    }

    fn confirm(&self, state: &[i64], nimber: u64) -> Result<()> {
        COINS.confirm(Convention::Normal, &vec![1; heads(state).count()], nimber)
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let count = heads(state).count() as u64;
        let hits = |turns: &u64| (count - turns) % 3 == (count % 3) ^ change;
        (1..=count.min(2)).filter(hits).try_for_each(|turns| turn_heads(state, turns, visit))
    }

    fn source(&self) -> String {
        "Only the number of heads matters, and the nimber is that number mod 3. ".to_owned()
            + &COINS.grounds(Convention::Normal)
    }
}
