//! Turning one or two coins, anywhere in a row, from heads to tails.

use std::sync::Arc;

use super::heap::HeapRules;
use super::removals::NumberSet;
use super::{Form, Ruleset, Visit, Visited};
use crate::error::Result;
use crate::table::{Bounds, Shape};

/// Only the number of heads matters, so they are a heap from which a move takes one or two.
#[derive(Clone, Debug)]
pub(crate) struct Coins(HeapRules);

impl Coins {
    pub(super) fn new() -> Self {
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

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        self.0.shape(bounds)
    }

    fn heap_rules(&self) -> Option<&HeapRules> {
        Some(&self.0)
    }

    fn form(&self) -> Form<'_> {
        Form::Coins
    }
}
