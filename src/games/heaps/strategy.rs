//! Who wins several heaps side by side, from a table or a proved period.
//!
//! ```text
//! change = the xor of G(n) over the heaps n
//! for each heap n: search its moves for those that leave the value G(n) xor change
//! ```
//!
//! A huge heap has too many splits to try. If the game has a period, the search gives up on larger
//! parts once a whole period of sizes has failed, since the later sizes only repeat those values.

use super::notation::after;
use crate::game::strategy::MoveBudget;
use crate::games::prelude::*;
use crate::laws::HeapValues;
use crate::pattern::Periodicity;
use crate::rules::code::Digit;
use crate::rules::heap::HeapRules;
use crate::rules::heap_options::permits;
use crate::solve::{SEARCHED, Searched};

pub(crate) fn heap_terms(state: &[i64], nimber: impl Fn(u64) -> u64) -> Vec<Term> {
    let term = |&heap: &i64| Term { label: format!("heap of {heap}"), nimber: nimber(heap as u64) };
    state.iter().map(term).collect()
}

/// Nimbers, or under misère play the outcomes of single heaps that never split.
pub(super) struct Heaps<'a> {
    rules: &'a HeapRules,
    convention: Convention,
    settings: &'a Settings,
    /// The values computed so far, with the largest heap that they cover.
    values: Option<(u64, HeapValues)>,
}

impl<'a> Heaps<'a> {
    pub(super) fn new(
        rules: &'a HeapRules,
        convention: Convention,
        settings: &'a Settings,
    ) -> Self {
        Self { rules, convention, settings, values: None }
    }

    fn values(&mut self, state: &[i64]) -> Result<&HeapValues> {
        let largest = state.iter().copied().max().unwrap_or(0) as u64;
        let find =
            if self.convention.is_misere() { HeapValues::misere } else { HeapValues::nimbers };
        let values = match self.values.take().filter(|known| known.0 >= largest) {
            Some(known) => known,
            None => (largest, find(self.rules, largest, self.settings)?),
        };
        Ok(&self.values.insert(values).1)
    }
}

impl Evaluator for Heaps<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let values = self.values(state)?;
        Ok(heap_terms(state, |heap| values.get(heap)))
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let (rules, budget) = (self.rules, MoveBudget::new(self.settings));
        let values = self.values(state)?;
        let pattern = values.period().map(|proved| proved.periodicity());
        let mut search = MoveSearch { values, pattern, budget, left: Vec::new() };
        // The highest bit of the change is cleared in some heap, which is sure to have a move.
        let mut order: Vec<_> = (0..state.len()).collect();
        order.sort_by_cached_key(|&index| !values.get(state[index] as u64) >> change.ilog2() & 1);
        order.into_iter().try_for_each(|index| {
            let heap = state[index] as u64;
            let mut visit = |left: &[i64]| visit(&after(state, index, left));
            search.moves(rules, heap, values.get(heap) ^ change, &mut visit)
        })
    }

    fn source(&self) -> String {
        let what = if self.convention.is_misere() { "misère outcomes" } else { "nimbers" };
        let Some(proved) = self.values.as_ref().and_then(|known| known.1.period()) else {
            return format!("The {what} of the heaps come from a table, filled from the rules.");
        };
        let Periodicity { preperiod, period, saltus } = proved.periodicity();
        let rise = if saltus == 0 { String::new() } else { format!(" and saltus {saltus}") };
        let theorem = proved.theorem();
        format!(
            "From heap {preperiod} on, the {what} have period {period}{rise} (proved: {theorem})."
        )
    }
}

/// Finds the moves from a heap to a value, and uses a period to skip those that cannot reach it.
struct MoveSearch<'a> {
    values: &'a HeapValues,
    pattern: Option<Periodicity>,
    budget: MoveBudget<'a>,
    /// The heaps chosen so far, ascending.
    left: Vec<i64>,
}

impl MoveSearch<'_> {
    fn moves(&mut self, rules: &HeapRules, heap: u64, target: u64, visit: &mut Visit) -> Visited {
        match (rules, self.pattern) {
            (HeapRules::Code(code), _) => {
                for taken in 0..=heap.min(code.largest_removal().unwrap_or(heap)) {
                    let (digit, rest) = (code.digit(taken), heap - taken);
                    for count in 0..=digit.most_heaps().unwrap_or(rest) {
                        if digit.allows(count) {
                            self.split(digit, rest, count, target, visit)?;
                        }
                    }
                }
                Ok(())
            }
            (HeapRules::AllBut(set), Some(pattern)) if pattern.saltus > 0 => {
                let lefts = self.heaps_worth(target, pattern).into_iter();
                let mut lefts = lefts.filter(|&left| left < heap && !set.contains(heap - left));
                lefts.try_for_each(|left| visit(&[left as i64]))
            }
            _ => rules.options(&[heap as i64], &mut |left| {
                self.budget.spend()?;
                if self.values.get(left[0] as u64) == target { visit(left) } else { Ok(()) }
            }),
        }
    }

    /// Every heap whose value is `target`, of which a saltus leaves only a few.
    fn heaps_worth(&self, target: u64, pattern: Periodicity) -> Vec<u64> {
        let Periodicity { preperiod, period, saltus } = pattern;
        let heaps = (0..preperiod + period).filter_map(|heap| {
            let rise = target.checked_sub(self.values.get(heap))?;
            let is_reached = rise == 0 || heap >= preperiod && rise % saltus == 0;
            (rise / saltus).checked_mul(period)?.checked_add(heap).filter(|_| is_reached)
        });
        heaps.collect()
    }

    /// Adds `count` more heaps that hold `rest` tokens and are worth `target`, in every way.
    /// Says whether there was one.
    fn split(
        &mut self,
        digit: Digit,
        rest: u64,
        count: u64,
        target: u64,
        visit: &mut Visit,
    ) -> Result<bool, Halt> {
        if count == 0 {
            let hits = rest == 0 && target == 0 && permits(digit.modifier, &self.left);
            return if hits { visit(&self.left).map(|()| true) } else { Ok(false) };
        }
        let least = self.left.last().map_or(1, |&heap| heap as u64);
        let least = least.max(if count == 1 { rest } else { 1 });
        // Moving one period's worth of tokens from this heap to the last heap changes neither
        // value. So once a whole period of sizes has failed, all larger sizes fail too.
        let cycle = self.pattern.filter(|pattern| pattern.saltus == 0);
        let (mut found, mut failing_since) = (false, least);
        for size in least..=rest / count {
            if cycle.is_some_and(|it| size >= failing_since.max(it.preperiod) + it.period) {
                break;
            }
            self.budget.spend()?;
            self.left.push(size as i64);
            let hit =
                self.split(digit, rest - size, count - 1, target ^ self.values.get(size), visit);
            self.left.pop();
            if hit? {
                (found, failing_since) = (true, size + 1);
            }
        }
        Ok(found)
    }
}

/// A heap game that never splits. Several heaps still need the search.
pub(super) struct OneHeap<'a> {
    pub(super) heaps: Heaps<'a>,
    pub(super) searched: Searched<'a>,
}

impl Judge for OneHeap<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        let &[heap] = state else { return self.searched.wins(state) };
        Ok(self.heaps.values(state)?.get(heap as u64) != 0)
    }

    fn source(&self) -> String {
        if self.heaps.values.is_some() { self.heaps.source() } else { SEARCHED.to_owned() }
    }
}
