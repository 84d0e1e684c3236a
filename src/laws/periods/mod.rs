//! The periods that a game's table shows, and those of them that a theorem on periods proves.

mod coins;
pub(crate) mod heaps;
pub(crate) mod misere;
mod report;
mod sequences;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod window_tests;

use super::budget::Effort;
use crate::error::Result;
use crate::game::{Class, Game};
use crate::proof::Target;
use crate::settings::Settings;
use crate::tabulate::run::Run;
pub use report::{PeriodReport, PeriodStatus, SequenceReport};

/// What [`period`](crate::period()) looks for, and how far.
///
/// By default it looks at the nimbers, as far as a few seconds of work reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PeriodSearch {
    max: Option<u64>,
    pub(super) target: Target,
    pub(super) effort: Effort,
    counts_rare: bool,
}

impl PeriodSearch {
    pub(crate) fn of(target: Target, effort: Effort) -> Self {
        Self { target, effort, ..Self::default() }
    }

    /// Gives up after heap `max`. A sparse game whose table would not fit in memory goes on in
    /// constant memory.
    #[must_use]
    pub fn with_max(self, max: u64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Fills in [`PeriodReport::rare`].
    pub(crate) fn counting_rare(self, counts_rare: bool) -> Self {
        Self { counts_rare, ..self }
    }

    /// Looks only at who wins: a value is 0 where the player to move loses, and 1 elsewhere.
    #[must_use]
    pub fn with_outcomes(self, outcomes: bool) -> Self {
        Self { target: if outcomes { Target::Outcomes } else { Target::Nimbers }, ..self }
    }
}

/// The report on `game` before any induction.
pub(super) fn observe(
    game: &Game,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    if game.only_outcomes {
        let search = search.clone().with_outcomes(true);
        return observe(&game.clone().with_outcomes(false), &search, settings);
    }
    match (game.class(), game.is_misere()) {
        (Class::Turning(coins), false) => coins::period(coins, search, settings),
        (Class::Heaps(_), false) => heaps::period(Run::of(game)?, search, settings),
        (Class::Heaps(rules), true) if misere::is_plain(game) => {
            misere::of_plain_heaps(rules, search, settings)
        }
        (Class::Heaps(_) | Class::Kinds, true) => misere::by_quotient(game, search, settings)?
            .map_or_else(|| sequences::of_table(game, search, settings), Ok),
        _ => sequences::of_table(game, search, settings),
    }
}
