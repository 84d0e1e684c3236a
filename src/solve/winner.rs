//! One position of a rule file whose moves never split: its nimber where that is cheap, and
//! otherwise only who wins.

use super::nim_sum::NimSum;
use super::tabulated::{FIRST_SEARCH, STEPS_PER_VISIT};
use super::{Judged, SEARCHED, Tabulated};
use crate::error::{ErrorKind, Result};
use crate::fill::{Sieve, Sieved, WinnerSearch};
use crate::game::Game;
use crate::game::notation::State;
use crate::game::strategy::{Chooser, Judge, Method};
use crate::nimber::Convention;
use crate::rules::file::RuleFile;
use crate::settings::Settings;
use crate::table::Axis;

/// The steps of a table that are worth a nimber which nobody needs to name the winner: a few
/// seconds. Likewise the options that a search for it visits.
const NIMBER_TABLE: u128 = 1 << 32;
const NIMBER_SEARCH: u64 = 1 << 25;

/// Chooses a method when it sees the first position.
pub(super) struct WinnerFirst<'a> {
    game: &'a Game,
    rules: &'a RuleFile,
    settings: &'a Settings,
    /// For a sum of several positions.
    general: Box<dyn Method + 'a>,
    chosen: Option<Box<dyn Method + 'a>>,
}

impl Chooser for WinnerFirst<'_> {
    fn method(&mut self, sum: &[State]) -> Result<&mut dyn Method> {
        if sum[0].len() != self.game.rules.dimension() {
            return Ok(&mut *self.general);
        }
        let chosen = self.chosen.take().map_or_else(|| self.choose(&sum[0]), Ok)?;
        Ok(&mut **self.chosen.insert(chosen))
    }
}

impl<'a> WinnerFirst<'a> {
    /// Improves on the `general` method, if `games` is one rule file that never splits.
    pub(super) fn or(
        general: Box<dyn Method + 'a>,
        games: &[&'a Game],
        settings: &'a Settings,
    ) -> Box<dyn Method + 'a> {
        let (&[game], Some(rules)) = (games, games[0].rules.rule_file()) else { return general };
        if game.rules.splits() || game.rules.heap_rules().is_some() {
            return general;
        }
        Box::new(Self { game, rules, settings, general, chosen: None })
    }

    fn choose(&self, position: &[i64]) -> Result<Box<dyn Method + 'a>> {
        let Self { game, rules, settings, .. } = *self;
        let (convention, mut nimbers) = (game.convention, Tabulated::new(game, settings));
        if !convention.is_misere() && nimbers.reaches(position, FIRST_SEARCH, NIMBER_TABLE)? {
            return Ok(Box::new(NimSum::alone(game, nimbers)));
        }
        let mut winner = Winner::new(rules, convention, FIRST_SEARCH, settings);
        winner.wins(position)?;
        if !convention.is_misere()
            && winner.is_quick
            && nimbers.reaches(position, NIMBER_SEARCH, 0)?
        {
            return Ok(Box::new(NimSum::alone(game, nimbers)));
        }
        Ok(Judged::method(game, winner, settings))
    }
}

/// Searches with ever larger budgets, until one would pay for sieving the box below the position.
/// A search wins where play reaches little of the box, and the sieve where it reaches much.
pub(super) struct Winner<'a> {
    rules: &'a RuleFile,
    convention: Convention,
    settings: &'a Settings,
    search: WinnerSearch<'a>,
    sieved: Option<Sieved>,
    first_budget: u64,
    /// Whether the first budget has always been enough.
    is_quick: bool,
}

impl<'a> Winner<'a> {
    pub(super) fn new(
        rules: &'a RuleFile,
        convention: Convention,
        first_budget: u64,
        settings: &'a Settings,
    ) -> Self {
        let search = WinnerSearch::new(rules, convention, settings);
        Self { rules, convention, settings, search, sieved: None, first_budget, is_quick: true }
    }
}

impl Judge for Winner<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        if state.is_empty() {
            return Ok(self.convention.is_misere());
        }
        let (mut budget, mut sieve) = (self.first_budget, None);
        loop {
            if let Some(loses) = self.sieved.as_ref().and_then(|sieved| sieved.loses(state)) {
                return Ok(!loses);
            }
            if let Some(wins) = self.search.wins(state, budget)? {
                return Ok(wins);
            }
            if budget == self.first_budget {
                let axis = |&last: &i64| Axis { first: 0, len: last as u64 + 1 };
                let axes: Vec<_> = state.iter().map(axis).collect();
                sieve = Sieve::new(self.rules, &axes, self.convention, self.settings);
            }
            (budget, self.is_quick) = (budget.saturating_mul(4), false);
            let steps = u128::from(budget) * STEPS_PER_VISIT;
            if let Some(sieve) = sieve.take_if(|sieve| sieve.least_work() <= steps) {
                match sieve.run(0, self.settings) {
                    Err(error) if error.kind() == ErrorKind::Limit => {}
                    sieved => self.sieved = sieved?.or(self.sieved.take()),
                }
            }
        }
    }

    fn source(&self) -> String {
        match (&self.sieved, self.convention) {
            (Some(_), _) => "Who wins is sieved from the losing positions, for all positions up to this one.",
            (None, Convention::Misere) => SEARCHED,
            (None, Convention::Normal) => "Who wins is searched from the rules, as far as the first winning move of each position.",
        }
        .to_owned()
    }
}
