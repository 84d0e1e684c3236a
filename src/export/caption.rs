//! What the formats for people say about a table besides its values.

use crate::error::Result;
use crate::game::Game;
use crate::laws::{Effort, TablePeriod, table_period};
use crate::pattern::Periodicity;
use crate::settings::Settings;
use crate::table::Table;

pub(super) struct Caption {
    /// One line.
    pub(super) title: Option<String>,
    period: Option<TablePeriod>,
}

impl Caption {
    /// `effort` goes into proving the period.
    pub(super) fn new(
        table: &Table,
        game: Option<&Game>,
        title: Option<String>,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Self> {
        let title = title.or_else(|| game.map(|game| default_title(game, table)));
        let period = game.map(|game| table_period(game, table, effort, settings));
        Ok(Self {
            title: title.map(|title| title.replace(char::is_control, " ")),
            period: period.transpose()?.flatten(),
        })
    }

    pub(super) fn periodicity(&self) -> Option<Periodicity> {
        self.period.map(|period| period.periodicity)
    }

    /// The period in words, with how sure it is.
    pub(super) fn subtitle(&self) -> Option<String> {
        let TablePeriod { periodicity, is_proved } = self.period?;
        let Periodicity { preperiod, period, saltus } = periodicity;
        Some(period_in_words(preperiod.into(), period, saltus, is_proved))
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        self.title.clone().into_iter().chain(self.subtitle())
    }
}

pub(super) fn period_in_words(
    preperiod: i128,
    period: u64,
    saltus: u64,
    is_proved: bool,
) -> String {
    let saltus = if saltus == 0 { String::new() } else { format!(", saltus {saltus}") };
    let status = if is_proved { "proved" } else { "observed, not proved" };
    format!("Period {period}{saltus}, preperiod {preperiod} ({status})")
}

fn default_title(game: &Game, table: &Table) -> String {
    let subject = match (game.is_misere(), table.holds_outcomes()) {
        (true, _) => "Misère outcomes",
        (false, true) => "Outcomes",
        (false, false) => "Nimbers",
    };
    let turn = game.has_players().then(|| format!(", player {} to move", game.to_move as u8 + 1));
    format!("{subject} of {game}{}", turn.unwrap_or_default())
}
