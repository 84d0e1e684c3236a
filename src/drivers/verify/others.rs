//! The other games that a claim reads, with their tables and laws.

use std::sync::OnceLock;

use super::job::default_table;
use crate::claim::Statement;
use crate::error::Result;
use crate::game::Game;
use crate::laws::{Effort, Found, Inquiry};
use crate::proof::{Law, Target};
use crate::settings::Settings;
use crate::table::{Bounds, Table};

pub(super) struct Others {
    pub(super) games: Vec<Game>,
    /// One for each game, within its bounds. Games with open parameters have none.
    pub(super) tables: Vec<Table>,
    bounds: Vec<Bounds>,
    /// For each game, the search for its nimbers and that for its outcomes, once a claim has needed it.
    laws: Vec<[OnceLock<Found>; 2]>,
    effort: Effort,
}

impl Others {
    /// A law of any of the `games` is worth this `effort`.
    pub(super) fn new(games: Vec<Game>, effort: Effort) -> Self {
        let laws = games.iter().map(|_| Default::default()).collect();
        Self { games, tables: Vec::new(), bounds: Vec::new(), laws, effort }
    }

    /// With the tables that a claim about the `own` game within `bounds` may read.
    pub(super) fn tabulated(
        mut self,
        own: &Game,
        bounds: &Bounds,
        settings: &Settings,
    ) -> Result<Self> {
        for game in &self.games {
            let bounds = match game.rules.dimension() == own.rules.dimension()
                && own.list_rules().is_none()
            {
                true => bounds.clone(),
                false => Bounds::default().with_to(bounds.end()),
            };
            self.tables.push(default_table(game, &bounds, true, settings)?);
            self.bounds.push(bounds);
        }
        Ok(self)
    }

    /// A law of each game that gives all that `statement` reads of it, or else why one has none. If the
    /// caller `certifies`, a law by induction goes first.
    pub(super) fn laws(
        &self,
        statement: &Statement,
        certifies: bool,
        settings: &Settings,
    ) -> Result<Result<Vec<&Law>, String>> {
        let mut laws = Vec::new();
        for (index, game) in self.games.iter().enumerate() {
            let needs_nimbers = statement.level(index + 1) != Some(0);
            let known = &self.laws[index][usize::from(needs_nimbers)];
            // The search runs on the thread pool, so it must not hold the lock.
            if known.get().is_none() {
                let target = if needs_nimbers { Target::Nimbers } else { Target::Outcomes };
                let found = self.search(index, target, certifies, settings)?;
                known.get_or_init(|| found);
            }
            match known.wait() {
                Found::Proved(law) => laws.push(law),
                Found::Open(reason) => return Ok(Err(reason.in_words(game))),
            }
        }
        Ok(Ok(laws))
    }

    fn search(
        &self,
        index: usize,
        target: Target,
        certifies: bool,
        settings: &Settings,
    ) -> Result<Found> {
        let mut inquiry = Inquiry::new(&self.games[index], settings);
        if let Some(table) = self.tables.get(index) {
            inquiry = inquiry.having_seen(table, &self.bounds[index]);
        }
        match certifies.then(|| inquiry.by_induction(target, self.effort)).transpose()? {
            Some(found @ Found::Proved(_)) => Ok(found),
            _ => inquiry.law(target, self.effort),
        }
    }
}
