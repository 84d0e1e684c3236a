//! Lists as people write them: `3,5,9`, `[]`, `1,[3,5,9]` with a number beside it, and sums with
//! `+`.

use std::ops::RangeInclusive;

use crate::game::coordinates::FINISHED;
use crate::games::prelude::*;
use crate::rules::file::lists::{ListRules, ListScratch, ListSink, parts_of, sum_of};
use crate::table::spell_list;

/// Words name only so many entries of a list.
const MOST_SHOWN: usize = 12;

/// A state is a sum as [`parts_of`] reads it.
pub(super) struct Sums<'a>(pub(super) &'a ListRules);

/// The `parts` of a sum, with the sum `left` in the place of the one at `index`.
pub(super) fn after(parts: &[&[i64]], index: usize, left: &[i64]) -> State {
    let [before, later] =
        [&parts[..index], &parts[index + 1..]].map(|it| sum_of(it.iter().copied()));
    [&before, left, &later].concat()
}

/// A position for a line of text.
pub(super) fn label(rules: &ListRules, position: &[i64]) -> String {
    match position.len() - rules.numbers.len() {
        ..=MOST_SHOWN => rules.spell(position),
        entries => format!("a list of {entries} entries"),
    }
}

/// How many items `from` and `to` share at their starts, and the two without those and any shared
/// ends.
fn difference<'a, T: PartialEq>(from: &'a [T], to: &'a [T]) -> (usize, &'a [T], &'a [T]) {
    let start = from.iter().zip(to).take_while(|(old, new)| old == new).count();
    let (from, to) = (&from[start..], &to[start..]);
    let end = from.iter().rev().zip(to.iter().rev()).take_while(|(old, new)| old == new).count();
    (start, &from[..from.len() - end], &to[..to.len() - end])
}

/// The entries of the sorted `list` that the sorted `other` has no copy of.
fn beyond(list: &[i64], other: &[i64]) -> Vec<i64> {
    list.iter().merge_join_by(other, Ord::cmp).filter_map(|it| it.just_left().copied()).collect()
}

impl Sums<'_> {
    fn read_term(&self, text: &str) -> Result<Vec<i64>> {
        let (rules, count) = (self.0, self.0.numbers.len());
        let position = match text.split_once(['[', '{']) {
            None => read_numbers(text, "entry")?,
            Some((before, rest)) => {
                let (list, later) = rest
                    .split_once([']', '}'])
                    .ok_or_else(|| Error::input("the list is not closed"))?;
                let read = |text: &str, thing| match text
                    .trim_matches(|it: char| it.is_whitespace() || "(),".contains(it))
                {
                    "" => Ok(Vec::new()),
                    text => read_numbers(text, thing),
                };
                let numbers = [read(before, "number")?, read(later, "number")?].concat();
                if numbers.len() != count {
                    return Err(self.misshapen());
                }
                [numbers, read(list, "entry")?].concat()
            }
        };
        match rules.has(&position)? {
            true => Ok(rules.sorted(position)),
            false if position.len() < count => Err(self.misshapen()),
            false => {
                Err(Error::input(format_args!("{} is not in the domain", label(rules, &position))))
            }
        }
    }

    fn misshapen(&self) -> Error {
        let numbers: String = self.0.numbers.iter().map(|name| format!("{name},")).collect();
        Error::input(format_args!(
            "write it as {numbers}[3,5,9], with + between the parts of a sum"
        ))
    }

    /// The change from one position to another with the same numbers, if few entries take part in
    /// it.
    fn change(&self, from: &[i64], to: &[i64]) -> Option<String> {
        let count = self.0.numbers.len();
        let numbers = (0..count)
            .filter(|&it| from[it] != to[it])
            .map(|it| format!("set {} to {}", self.0.numbers[it], to[it]));
        let (start, old, new) = difference(&from[count..], &to[count..]);
        let (old, new) = if self.0.is_ordered {
            (old.to_vec(), new.to_vec())
        } else {
            (beyond(old, new), beyond(new, old))
        };
        (old.len() + new.len() <= MOST_SHOWN).then_some(())?;
        let place =
            if self.0.is_ordered { format!(" at place {}", start + 1) } else { String::new() };
        let entries = match (old.is_empty(), new.is_empty()) {
            (true, true) => None,
            (true, false) => Some(format!("insert {}{place}", spell_list(&new))),
            (false, true) => Some(format!("remove {}{place}", spell_list(&old))),
            (false, false) => {
                Some(format!("replace {}{place} by {}", spell_list(&old), spell_list(&new)))
            }
        };
        Some(all_of(entries.into_iter().chain(numbers))).filter(|words| !words.is_empty())
    }
}

/// Looks for one option, without going through a line of them.
struct Sought<'a>(&'a [i64]);

impl ListSink for Sought<'_> {
    fn option(&mut self, sum: &[i64]) -> Visited {
        let is_same =
            sum.len() == self.0.len() && parts_of(sum).sorted().eq(parts_of(self.0).sorted());
        if is_same { Err(Halt::Enough) } else { Ok(()) }
    }

    fn line(&mut self, sum: &mut [i64], at: usize, values: RangeInclusive<i64>) -> Option<Visited> {
        let Some(&entry) = self.0.get(at).filter(|it| values.contains(it)) else {
            return Some(Ok(()));
        };
        sum[at] = entry;
        Some(self.option(sum))
    }
}

impl Notation for Sums<'_> {
    fn read(&self, text: &str) -> Result<State> {
        if text.eq_ignore_ascii_case(FINISHED) {
            return Ok(Vec::new());
        }
        let parts =
            text.split('+').map(|term| self.read_term(term.trim())).collect::<Result<Vec<_>>>()?;
        Ok(sum_of(parts.iter().map(Vec::as_slice)))
    }

    fn write(&self, state: &[i64]) -> String {
        if state.is_empty() {
            FINISHED.to_owned()
        } else {
            parts_of(state).map(|it| self.0.spell(it)).join("+")
        }
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        let parts: Vec<_> = parts_of(state).collect();
        (0..parts.len()).try_for_each(|index| {
            self.0.options(parts[index], &mut |left| visit(&after(&parts, index, left)))
        })
    }

    fn terms(&self, state: &[i64]) -> Vec<State> {
        parts_of(state).map(|part| sum_of([part])).collect()
    }

    fn with_term(&self, state: &[i64], index: usize, option: &[i64]) -> State {
        after(&parts_of(state).collect_vec(), index, option)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let [from, to] = [from, to].map(|sum| parts_of(sum).collect_vec());
        // A move may leave the part that it is made in, beside others.
        let index = difference(&from, &to).0.min(from.len() - 1);
        let (old, new) = (from[index], &to[index..index + 1 + to.len() - from.len()]);
        let change = if let [new] = new { self.change(old, new) } else { None };
        match change {
            Some(change) if from.len() == 1 => change,
            Some(change) => format!("in part {}, {change}", index + 1),
            None if new.is_empty() => format!("move from {} to {FINISHED}", label(self.0, old)),
            None => format!(
                "move from {} to {}",
                label(self.0, old),
                new.iter().map(|it| label(self.0, it)).join("+")
            ),
        }
    }

    /// The parts may come in any order.
    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let (to, parts) = (self.read(text)?, parts_of(from).collect_vec());
        for index in 0..parts.len() {
            let mut left = parts_of(&to).collect_vec();
            let mut others = parts.iter().enumerate().filter(|it| it.0 != index);
            if others.all(|(_, other)| {
                left.iter().position(|it| it == other).map(|at| left.remove(at)).is_some()
            }) {
                let left = sum_of(left);
                match self.0.walk(parts[index], &mut ListScratch::default(), &mut Sought(&left)) {
                    Err(Halt::Enough) => return Ok(after(&parts, index, &left)),
                    other => other.or_else(Halt::into_result)?,
                }
            }
        }
        Err(no_move(self, from, &to))
    }
}
