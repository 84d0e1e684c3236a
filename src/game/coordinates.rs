//! The notation of any ruleset: `3,5` or `open(7)`, and sums such as `end(2)+same(3)`.
//!
//! A state is a sum of the ruleset's positions, laid end to end.

use itertools::Itertools;

use super::notation::{
    Notation, State, find_move, find_name, no_move, read_numbers, replaced, require_count,
};
use crate::error::{Error, Result};
use crate::prose::{commas, one_of};
use crate::rules::{Ruleset, Visit, Visited};
use crate::table::Bounds;

/// The sum of no positions.
pub(crate) const FINISHED: &str = "empty";

pub(crate) struct Coordinates<'a>(pub(crate) &'a dyn Ruleset);

impl Coordinates<'_> {
    /// The coordinates of a position that bounds apply to: all but its kind.
    pub(crate) fn bounded(&self, position: &[i64]) -> Vec<u64> {
        let skipped = usize::from(!self.0.kinds().is_empty());
        position[skipped..].iter().map(|&coordinate| coordinate as u64).collect()
    }

    /// Whether a position is one number, so that commas can join a sum as they join heaps.
    fn is_heap(&self) -> bool {
        self.0.dimension() == 1 && self.0.kinds().is_empty()
    }

    fn read_term(&self, text: &str) -> Result<State> {
        let (kinds, dimension) = (self.0.kinds(), self.0.dimension());
        let (mut term, mut numbers) = (Vec::new(), text);
        if !kinds.is_empty() {
            let (name, rest) = text.split_at(text.find('(').unwrap_or(0));
            let Some(kind) = find_name(&kinds, name.trim()) else {
                let forms: Vec<_> = kinds.iter().map(|kind| format!("{kind}(…)")).collect();
                return Err(Error::input(format_args!("write `{text}` as {}", one_of(&forms))));
            };
            (term, numbers) = (vec![kind as i64], rest);
        }
        let numbers = read_numbers(numbers, "coordinate")?;
        if !self.is_heap() {
            require_count(&numbers, dimension - term.len(), "coordinates")?;
        }
        term.extend(numbers);
        for position in term.chunks(dimension) {
            let at = self.bounded(position);
            let shape = self.0.shape(&Bounds::default().with_from(at.clone()).with_to(at));
            if !shape.is_ok_and(|shape| shape.rank(position).is_some()) {
                return Err(Error::input(format_args!("{} does not exist", self.write(position))));
            }
        }
        Ok(term)
    }
}

impl Notation for Coordinates<'_> {
    fn read(&self, text: &str) -> Result<State> {
        if text.eq_ignore_ascii_case(FINISHED) || text == "0" && self.0.dimension() > 1 {
            return Ok(Vec::new());
        }
        let terms = text.split('+').map(|term| self.read_term(term.trim()));
        Ok(terms.collect::<Result<Vec<_>>>()?.concat())
    }

    fn write(&self, state: &[i64]) -> String {
        let kinds = self.0.kinds();
        let term = |position: &[i64]| match kinds.get(position[0] as usize) {
            Some(kind) => format!("{kind}({})", commas(&position[1..])),
            None => commas(position),
        };
        let terms: Vec<_> = state.chunks(self.0.dimension()).map(term).collect();
        match terms.join(if self.is_heap() { "," } else { "+" }) {
            sum if sum.is_empty() => FINISHED.to_owned(),
            sum => sum,
        }
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        let width = self.0.dimension();
        state.chunks(width).enumerate().try_for_each(|(index, position)| {
            self.0.options(position, &mut |left| visit(&replaced(state, index, width, left)))
        })
    }

    fn terms(&self, state: &[i64]) -> Vec<State> {
        state.chunks(self.0.dimension()).map(<[i64]>::to_vec).collect()
    }

    fn with_term(&self, state: &[i64], index: usize, option: &[i64]) -> State {
        replaced(state, index, self.0.dimension(), option)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let width = self.0.dimension();
        let same = from.chunks(width).zip(to.chunks(width)).take_while(|(old, new)| old == new);
        let start = (same.count() * width).min(from.len() - width);
        let left = &to[start..start + width + to.len() - from.len()];
        format!("move from {} to {}", self.write(&from[start..start + width]), self.write(left))
    }

    /// The terms may come in any order.
    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let to = self.read(text)?;
        if let Some(exact) = find_move(self, from, |option| option == to)? {
            return Ok(exact);
        }
        let sorted = |state: &[i64]| {
            state.chunks(self.0.dimension()).sorted().flatten().copied().collect_vec()
        };
        let terms = sorted(&to);
        let found = find_move(self, from, |option| sorted(option) == terms)?;
        found.ok_or_else(|| no_move(self, from, &to))
    }
}
