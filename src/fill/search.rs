//! The depth-first searches of a [`Ruleset`], whose results are kept in a hash map.

use std::cell::RefCell;
use std::collections::HashMap;

use super::depth_first::{DepthFirst, ON_PATH, Positions};
use super::endless::Lookahead;
use super::valuation::{Nimbers, Outcomes};
use crate::error::{ErrorKind, Result};
use crate::nimber::Convention;
use crate::rules::file::{RuleFile, Scratch};
use crate::rules::{Ruleset, Visit, Visited};
use crate::settings::Settings;

/// What a remembered position costs besides its coordinates, with room for the map to double.
const ENTRY_BYTES: usize = 96;

/// So many values of a loop that give no option take as long as one step of a search.
const IDLE_STEPS_PER_STEP: u64 = 4;

pub(crate) struct RulesetPositions<'a> {
    rules: &'a dyn Ruleset,
    settings: &'a Settings,
    known: HashMap<Box<[i64]>, u64>,
    scratch: RefCell<Scratch>,
    lookahead: Lookahead,
}

impl RulesetPositions<'_> {
    fn entry_bytes(&self) -> usize {
        ENTRY_BYTES + 8 * self.rules.dimension()
    }
}

impl Positions for RulesetPositions<'_> {
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        match self.rules.rule_file() {
            Some(file) => file.options_with(position, &mut self.scratch.borrow_mut(), visit),
            None => self.rules.options(position, visit),
        }
    }

    fn idle_steps(&self) -> u64 {
        self.scratch.borrow().idle_steps / IDLE_STEPS_PER_STEP
    }

    #[inline]
    fn get(&self, position: &[i64]) -> Option<u64> {
        self.known.get(position).copied()
    }

    fn open(&mut self, position: &[i64], _path: &[i64], steps: u64) -> Result<()> {
        self.lookahead.check(self.rules, position, steps, self.settings)?;
        self.known.insert(position.into(), ON_PATH);
        Ok(())
    }

    fn close(&mut self, position: &[i64], value: Option<u64>) {
        match value {
            Some(value) => *self.known.get_mut(position).expect("a position on the path") = value,
            None => _ = self.known.remove(position),
        }
    }

    fn len(&self) -> usize {
        self.known.len()
    }

    fn bytes(&self) -> usize {
        self.known.len() * self.entry_bytes()
    }

    fn spell(&self, position: &[i64]) -> String {
        spell(self.rules, position)
    }
}

pub(super) fn spell(rules: &dyn Ruleset, position: &[i64]) -> String {
    match rules.rule_file() {
        Some(file) => file.spell(position),
        None => format!("{position:?}"),
    }
}

/// Values any position of one game, and remembers all that it meets.
pub(crate) type PositionSearch<'a> = DepthFirst<'a, RulesetPositions<'a>>;

impl<'a> PositionSearch<'a> {
    pub(crate) fn new(rules: &'a dyn Ruleset, settings: &'a Settings) -> Self {
        let positions = RulesetPositions {
            rules,
            settings,
            known: HashMap::new(),
            scratch: RefCell::new(Scratch::within(settings.memory)),
            lookahead: Lookahead::default(),
        };
        Self::over(positions, settings)
    }

    /// A search that is asked for nothing but nimbers.
    pub(crate) fn for_nimbers(rules: &'a dyn Ruleset, settings: &'a Settings) -> Self {
        let search = Self::new(rules, settings);
        search.positions.scratch.replace(Scratch::for_nimbers(settings.memory));
        search
    }

    /// As [`Self::nimber`], but `None` if it takes more than `visits` options and parts, or meets a
    /// limit other than endless play. What it has found by then is kept.
    pub(crate) fn nimber_within(&mut self, position: &[i64], visits: u64) -> Result<Option<u64>> {
        let nimber = self.value_within(position, &mut Nimbers, visits);
        let is_endless = self.positions.lookahead.has_refused();
        match nimber {
            Err(error) if error.kind() == ErrorKind::Limit && !is_endless => Ok(None),
            nimber => nimber,
        }
    }
}

/// Finds who wins the positions of a game whose moves never split, and remembers all that it meets.
pub(crate) struct WinnerSearch<'a> {
    search: PositionSearch<'a>,
    outcomes: Outcomes,
}

impl<'a> WinnerSearch<'a> {
    pub(crate) fn new(rules: &'a RuleFile, convention: Convention, settings: &'a Settings) -> Self {
        let mut search = PositionSearch::new(rules, settings);
        search.reports = true;
        Self { search, outcomes: Outcomes { convention } }
    }

    /// Whether the player to move wins `position`. `None` if that takes over `budget` options more.
    pub(crate) fn wins(&mut self, position: &[i64], budget: u64) -> Result<Option<bool>> {
        let DepthFirst { positions, settings, .. } = &self.search;
        if positions.get(position).is_none() {
            let room = settings.memory / positions.entry_bytes() as u64;
            settings.progress.begin("positions that the memory can hold", room);
        }
        // An option and its one part are a step each.
        let value =
            self.search.value_within(position, &mut self.outcomes, budget.saturating_mul(2))?;
        Ok(value.map(|value| value != 0))
    }
}
