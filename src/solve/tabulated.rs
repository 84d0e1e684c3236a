//! Any ruleset: a table where the rules say in which order to fill one, and otherwise a search.
//!
//! A rule file gets whichever is cheaper. It is searched for a quarter of the time that the table
//! of the box below the position would take, and then that table is filled.

use crate::error::{ErrorKind, Result};
use crate::fill::{PositionSearch, table_steps};
use crate::game::Game;
use crate::game::coordinates::Coordinates;
use crate::game::notation::{Notation, replaced};
use crate::game::strategy::{Evaluator, Term};
use crate::rules::file::{EqualParts, Scratch};
use crate::rules::{Halt, Visit, Visited};
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate::table;

/// The options that the first search visits, in about a tenth of a second.
pub(super) const FIRST_SEARCH: u64 = 1 << 20;

/// The steps of a table that take as long as a search's visit to one option.
pub(super) const STEPS_PER_VISIT: u128 = 128;

/// A table that would take longer than this, which is hours, is not tried.
const MOST_STEPS: u128 = 1 << 43;

pub(crate) struct Tabulated<'a> {
    game: &'a Game,
    settings: &'a Settings,
    table: Option<Table>,
    search: PositionSearch<'a>,
}

/// The table that ends at `position`, if the game has an order to fill it in.
pub(crate) fn table_to(
    game: &Game,
    position: &[i64],
    settings: &Settings,
) -> Result<Option<Table>> {
    let bounds = bounds_to(game, position);
    let plan = game.rules.plan(&bounds)?;
    plan.map(|_| nimbers_within(game, &bounds, settings)).transpose()
}

fn bounds_to(game: &Game, position: &[i64]) -> Bounds {
    Bounds::default().with_to(Coordinates(&*game.rules).bounded(position))
}

fn nimbers_within(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    table(&game.clone().with_outcomes(false), bounds, settings)
}

pub(crate) fn look_up(table: Option<&Table>, position: &[i64]) -> Option<u64> {
    let table = table?;
    Some(table.values.get(table.shape.rank(position)?))
}

impl<'a> Tabulated<'a> {
    pub(crate) fn new(game: &'a Game, settings: &'a Settings) -> Self {
        Self {
            game,
            settings,
            table: None,
            search: PositionSearch::for_nimbers(&*game.rules, settings),
        }
    }

    fn value(&mut self, position: &[i64]) -> Result<u64> {
        look_up(self.table.as_ref(), position).map_or_else(|| self.search.nimber(position), Ok)
    }

    /// Values a position whose options will be asked for too.
    pub(crate) fn root_value(&mut self, position: &[i64]) -> Result<u64> {
        if look_up(self.table.as_ref(), position).is_some() {
            return self.value(position);
        }
        if self.game.rules.rule_file().is_none() {
            self.table = table_to(self.game, position, self.settings)?;
        } else if self.search.nimber_within(position, FIRST_SEARCH)?.is_none()
            && let Some(steps) = self.table_steps(position).filter(|&steps| steps <= MOST_STEPS)
        {
            self.reaches(position, (steps / STEPS_PER_VISIT / 4) as u64, steps)?;
        }
        self.value(position)
    }

    /// What the table that ends at `position` would take, if the game is a rule file.
    fn table_steps(&self, position: &[i64]) -> Option<u128> {
        let file = self.game.rules.rule_file()?;
        Some(table_steps(file, &file.axes(&bounds_to(self.game, position)).ok()?))
    }

    /// Whether the nimber of a rule file's `position` is found by a search that makes `visits`, or
    /// else by a table of at most `steps`.
    pub(super) fn reaches(&mut self, position: &[i64], visits: u64, steps: u128) -> Result<bool> {
        if self.search.nimber_within(position, visits)?.is_some() {
            return Ok(true);
        }
        if self.table_steps(position).is_none_or(|needed| needed > steps) {
            return Ok(false);
        }
        match nimbers_within(self.game, &bounds_to(self.game, position), self.settings) {
            Ok(table) => self.table = Some(table),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The trouble may lie in a part of the box that play never reaches.
            Err(_) => return Ok(false),
        }
        Ok(true)
    }
}

impl Evaluator for Tabulated<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let rules = &*self.game.rules;
        let term = |position: &[i64]| {
            Ok(Term {
                label: Coordinates(rules).write(position),
                nimber: self.root_value(position)?,
            })
        };
        state.chunks(rules.dimension()).map(term).collect()
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let (rules, width) = (&*self.game.rules, self.game.rules.dimension());
        let mut scratch = Scratch::default();
        scratch.equal_parts = EqualParts::SkippedIfMany;
        for (index, position) in state.chunks(width).enumerate() {
            let target = self.root_value(position)? ^ change;
            let mut try_option = |left: &[i64]| {
                let xor = |sum: u64, part: &[i64]| self.value(part).map(|value| sum ^ value);
                let hits = left.chunks(width).try_fold(0, xor)? == target;
                if hits { visit(&replaced(state, index, width, left)) } else { Ok(()) }
            };
            match rules.rule_file() {
                Some(file) => file.options_with(position, &mut scratch, &mut try_option)?,
                None => rules.options(position, &mut try_option)?,
            }
        }
        if scratch.has_skipped { Err(Halt::Enough) } else { Ok(()) }
    }

    fn source(&self) -> String {
        "The nimbers are computed from the rules, for every position that play can reach."
            .to_owned()
    }
}
