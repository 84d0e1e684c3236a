//! What the formats for people say about a table besides its values.

use std::fmt;

use crate::game::Game;
use crate::pattern::Periodicity;
use crate::table::Table;

/// The period of a sequence, whose indices may be negative. It displays with how sure it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Period {
    pub(super) preperiod: i128,
    pub(super) period: u64,
    pub(super) saltus: u64,
    is_proved: bool,
}

impl Period {
    /// `pattern` counts from the index `origin`.
    pub(super) fn new(pattern: Periodicity, origin: i128, is_proved: bool) -> Self {
        let Periodicity { preperiod, period, saltus } = pattern;
        Self { preperiod: origin + i128::from(preperiod), period, saltus, is_proved }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { preperiod, period, saltus, is_proved } = *self;
        let saltus = if saltus == 0 { String::new() } else { format!(", saltus {saltus}") };
        let status = if is_proved { "proved" } else { "observed, not proved" };
        write!(out, "Period {period}{saltus}, preperiod {preperiod} ({status})")
    }
}

pub(crate) fn values_in_words(is_misere: bool, table: &Table) -> &'static str {
    match (is_misere, table.holds_outcomes()) {
        (true, _) => "Misère outcomes",
        (false, true) => "Outcomes",
        (false, false) => "Nimbers",
    }
}

pub(super) fn default_title(game: &Game, table: &Table) -> String {
    let turn = game.has_players().then(|| format!(", player {} to move", game.to_move as u8 + 1));
    format!("{} of {game}{}", values_in_words(game.is_misere(), table), turn.unwrap_or_default())
}

/// A user's `text` on one line, with spaces for the characters that XML forbids.
pub(super) fn one_line(text: &str) -> String {
    text.replace(|sign: char| sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}'), " ")
}
