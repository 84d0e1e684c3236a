//! Who wins a row of coins, and with which moves.
//!
//! In normal play a row is the sum of its heads, so a move changes the row's nimber by the xor of the
//! values of the coins that it turns.
//!
//! ```text
//! change = the xor of G(n) over the heads n
//! for each head, as the rightmost coin of the move:
//!     search the allowed sets of coins for those whose values have the xor `change`
//! ```
//!
//! In misère play a row is no such sum, so the outcomes of all the rows of its length are computed.

use bitvec::vec::BitVec;

use super::kernel::{misere_wins, nimbers};
use super::notation::{heads, turned};
use super::rules::{Choice, Turning, coins_of, row_bits};
use crate::game::strategy::MoveBudget;
use crate::games::prelude::*;

/// A turning game, as the sum of its heads.
pub(crate) struct HeadSum<'a> {
    pub(super) rules: &'a Turning,
    pub(super) settings: &'a Settings,
    pub(super) values: Vec<u64>,
}

impl HeadSum<'_> {
    fn values(&mut self, state: &[i64]) -> Result<&[u64]> {
        let last = heads(state).last().unwrap_or(0);
        if last >= self.values.len() {
            self.values = nimbers(self.rules, last as u64, self.settings)?;
        }
        Ok(&self.values)
    }
}

impl Evaluator for HeadSum<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let values = self.values(state)?;
        let term = |coin| Term { label: format!("head at coin {coin}"), nimber: values[coin] };
        Ok(heads(state).map(term).collect())
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let (rules, mut budget) = (self.rules, MoveBudget::new(self.settings));
        let values = self.values(state)?;
        let xor = |coins: &[usize]| coins.iter().fold(0, |sum, &coin| sum ^ values[coin]);
        let mut search = |choice: &Choice| {
            // `basis` spans the xors that the groups of coins can make, and notes for each vector
            // the first group that needs it. The search uses it to drop a branch when no choice
            // among the remaining groups can give the wanted xor.
            let mut basis = Vec::new();
            let outside = |basis: &[(usize, u64)], groups: usize, value: u64| {
                let usable = basis.iter().take_while(|vector| vector.0 < groups);
                usable.fold(value, |value, vector| value.min(value ^ vector.1))
            };
            for (index, group) in choice.groups.iter().enumerate() {
                let vector = outside(&basis, index, xor(coins_of(group)));
                basis.extend((vector != 0).then_some((index, vector)));
            }
            let may_succeed =
                |coins: &[usize], groups| outside(&basis, groups, xor(coins) ^ change) == 0;
            choice.each(&may_succeed, &mut |coins| {
                budget.spend()?;
                if xor(coins) == change { visit(&turned(state, coins)) } else { Ok(()) }
            })
        };
        // A head in which the highest bit of the change is set is sure to have a move.
        let mut order: Vec<_> = heads(state).collect();
        order.sort_by_cached_key(|&head| !values[head] >> change.ilog2() & 1);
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

/// A turning game, from the outcomes of all rows of its length.
pub(super) struct AllRows<'a> {
    pub(super) rules: &'a Turning,
    pub(super) settings: &'a Settings,
    pub(super) wins: BitVec,
}

impl Judge for AllRows<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        let row = row_bits(&heads(state).collect_vec())?;
        if row >= self.wins.len() as u64 {
            self.wins = misere_wins(self.rules, (64 - row.leading_zeros()).into(), self.settings)?;
        }
        Ok(self.wins[row as usize])
    }

    fn source(&self) -> String {
        "Under misère play a row is not the sum of its heads, so every row up to its last head is \
         decided in turn."
            .to_owned()
    }
}
