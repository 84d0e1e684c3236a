//! Rows of coins.

use super::Effort;
use super::nim_sum::{Evaluator, Term};
use crate::error::Result;
use crate::fill::turning::nimbers;
use crate::game::position::rows::{heads, turn_heads, turned};
use crate::game::turning::{Choice, Turning, coins_of};
use crate::game::{Visit, Visited};
use crate::settings::Settings;

/// The game in which a move turns one or two heads to tails.
pub(super) struct HeadCount;

impl Evaluator for HeadCount {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let count = heads(state).count() as u64;
        Ok(vec![Term { label: format!("heads: {count}"), nimber: count % 3 }])
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let count = heads(state).count() as u64;
        let hits = |turns: &u64| (count - turns) % 3 == (count % 3) ^ change;
        (1..=count.min(2)).filter(hits).try_for_each(|turns| turn_heads(state, turns, visit))
    }

    fn source(&self) -> String {
        "Only the number of heads matters, and the nimber is that number mod 3.".to_owned()
    }
}

/// A turning game, as the sum of its heads.
pub(super) struct LoneHeads<'a> {
    rules: &'a Turning,
    settings: &'a Settings,
    values: Vec<u64>,
}

impl<'a> LoneHeads<'a> {
    pub(super) fn new(rules: &'a Turning, settings: &'a Settings) -> Self {
        Self { rules, settings, values: Vec::new() }
    }

    fn values(&mut self, state: &[i64]) -> Result<&[u64]> {
        let last = heads(state).last().unwrap_or(0);
        if last >= self.values.len() {
            self.values = nimbers(self.rules, last as u64, self.settings)?;
        }
        Ok(&self.values)
    }
}

impl Evaluator for LoneHeads<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let values = self.values(state)?;
        let term = |coin| Term { label: format!("head at coin {coin}"), nimber: values[coin] };
        Ok(heads(state).map(term).collect())
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let (rules, mut effort) = (self.rules, Effort::new(self.settings));
        let values = self.values(state)?;
        let xor = |coins: &[usize]| coins.iter().fold(0, |sum, &coin| sum ^ values[coin]);
        let mut search = |choice: &Choice| {
            // A basis of the groups' values, each vector with the first group that needs it. It
            // shows when no choice among the remaining groups can make up the difference.
            let mut basis = Vec::new();
            let outside = |basis: &[(usize, u64)], groups: usize, value: u64| {
                let usable = basis.iter().take_while(|vector| vector.0 < groups);
                usable.fold(value, |value, vector| value.min(value ^ vector.1))
            };
            for (index, group) in choice.groups.iter().enumerate() {
                let vector = outside(&basis, index, xor(coins_of(group)));
                basis.extend((vector != 0).then_some((index, vector)));
            }
            let hopeful =
                |coins: &[usize], groups| outside(&basis, groups, xor(coins) ^ change) == 0;
            choice.each(&hopeful, &mut |coins| {
                effort.spend()?;
                if xor(coins) == change { visit(&turned(state, coins)) } else { Ok(()) }
            })
        };
        // A head in which the highest bit of the change is set is sure to have a move.
        let mut order: Vec<_> = heads(state).collect();
        order.sort_by_key(|&head| values[head] >> change.ilog2() & 1 == 0);
        order.into_iter().try_for_each(|head| {
            rules.turns.iter().try_for_each(|turn| turn.choices(head, &mut search))
        })
    }

    fn source(&self) -> String {
        "A row is the sum of its heads, each alone in its place. Their nimbers come from a table, \
         filled from the rules."
            .to_owned()
    }
}
