//! Who wins a game whose coordinates may be permuted, from its sorted positions alone.

use std::cell::RefCell;

use super::depth_first::{DepthFirst, ON_PATH, Positions};
use super::valuation::Outcomes;
use crate::error::{Error, Result};
use crate::nimber::Convention;
use crate::rules::file::{MOST_COORDINATES, RuleFile, Scratch};
use crate::rules::{Visit, Visited};
use crate::settings::Settings;
use crate::table::{Ascending, Axis, Shape};

/// The states of a position besides 0 for P and 1 for N.
const UNKNOWN: u8 = 2;
const OPEN: u8 = 3;

/// The outcomes within a box. They are right only if the order of the coordinates does not matter.
pub(crate) struct SortedOutcomes<'a> {
    file: &'a RuleFile,
    sorted: Ascending,
    states: Vec<u8>,
    scratch: RefCell<Scratch>,
}

impl<'a> SortedOutcomes<'a> {
    /// With every coordinate up to `last`. The game must have neither kinds nor sums, and it is past a
    /// limit if play leaves the box.
    pub(crate) fn fill(
        file: &'a RuleFile,
        last: u64,
        convention: Convention,
        settings: &'a Settings,
    ) -> Result<Self> {
        let axes = vec![Axis { first: 0, len: last + 1 }; file.columns.len()];
        let sorted = Ascending::spaced(file.columns.clone(), &axes, 0)?;
        let (len, mut position) = (sorted.len(), vec![0; axes.len()]);
        let (states, scratch) =
            (vec![UNKNOWN; len as usize], Scratch::within(settings.memory).into());
        let mut search = DepthFirst::over(Self { file, sorted, states, scratch }, settings);
        settings.progress.begin("positions", len);
        for rank in 0..len {
            search.positions.sorted.unrank(rank, &mut position);
            if file.in_domain(&position)? {
                search.value_within(&position, &mut Outcomes { convention }, u64::MAX)?;
            }
            if rank.is_multiple_of(1 << 12) {
                settings.advance(rank)?;
            }
        }
        Ok(search.positions)
    }

    pub(crate) fn loses(&self, position: &[i64]) -> bool {
        self.get(position) == Some(0)
    }

    #[inline]
    fn rank(&self, position: &[i64]) -> Option<usize> {
        let sorted = &mut [0; MOST_COORDINATES][..position.len()];
        sorted.copy_from_slice(position);
        sorted.sort_unstable();
        self.sorted.rank(sorted).map(|rank| rank as usize)
    }
}

impl Positions for SortedOutcomes<'_> {
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        self.file.options_with(position, &mut self.scratch.borrow_mut(), visit)
    }

    #[inline]
    fn get(&self, position: &[i64]) -> Option<u64> {
        match self.states[self.rank(position)?] {
            UNKNOWN => None,
            OPEN => Some(ON_PATH),
            outcome => Some(outcome.into()),
        }
    }

    fn open(&mut self, position: &[i64], _: &[i64], _: u64) -> Result<()> {
        let rank = self.rank(position).ok_or_else(|| Error::limit("play leaves the table"))?;
        self.states[rank] = OPEN;
        Ok(())
    }

    fn close(&mut self, position: &[i64], value: Option<u64>) {
        let rank = self.rank(position).expect("a position that was opened");
        self.states[rank] = value.map_or(UNKNOWN, |value| (value != 0).into());
    }

    fn len(&self) -> usize {
        self.states.len()
    }

    fn bytes(&self) -> usize {
        self.states.len()
    }

    fn spell(&self, position: &[i64]) -> String {
        self.file.spell(position)
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::fill::naive::Oracle;
    use crate::game::Game;

    #[test]
    fn agrees_with_the_definition() {
        let moves = ["(x - k, y + 1, z) if y + 1 < x", "(x - k, y, z - 1)"];
        let line = |(names, option): (&str, &str)| format!("({names}) -> {}", option);
        let orders = ["x, y, z", "x, z, y", "y, x, z", "y, z, x", "z, x, y", "z, y, x"];
        let text = iproduct!(orders, moves).map(line).map(|it| it + " for k in 2..x\n");
        let game = Game::from_rules("symmetric", &text.collect::<String>()).unwrap();
        let (file, settings) = (game.rules.rule_file().unwrap(), Settings::default());
        for convention in [Convention::Normal, Convention::Misere] {
            let outcomes = SortedOutcomes::fill(file, 7, convention, &settings).unwrap();
            let mut oracle = Oracle::new(file);
            for position in iproduct!(0..8, 0..8, 0..8).map(<[i64; 3]>::from) {
                assert_eq!(outcomes.loses(&position), !oracle.wins(&position, convention));
            }
        }
    }
}
