//! What the formats for people say about a table besides its values.

use std::fmt;

use crate::game::Game;
use crate::nimber::Measure;
use crate::pattern::Periodicity;
use crate::prose::capitalised;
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

    /// Whether the value `at` the index `n` departs from this period, continued backwards.
    pub(super) fn has_exception(self, n: i128, at: impl Fn(i128) -> Option<i128>) -> bool {
        n < self.preperiod && {
            let turns = -(n - self.preperiod).div_euclid(self.period.into());
            let later = at(n + turns * i128::from(self.period));
            later.map(|value| value - turns * i128::from(self.saltus)) != at(n)
        }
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

/// What a table is of. It displays as a heading, such as "Nimbers of kayles".
#[derive(Clone, Debug)]
pub(crate) enum Title {
    /// The user's own words.
    Given(String),
    /// The game or the family, as a heading names it.
    Of { name: String, is_misere: bool, values: &'static str },
}

impl Title {
    pub(crate) fn of(name: impl Into<String>, is_misere: bool, table: &Table) -> Self {
        let values = match table.measure() {
            Some(Measure::Remoteness) => "remoteness numbers",
            Some(Measure::Suspense) => "suspense numbers",
            None if table.holds_outcomes() || is_misere => "outcomes",
            None => "nimbers",
        };
        Self::Of {
            name: name.into(),
            is_misere: table.lengths.map_or(is_misere, |it| it.misere),
            values,
        }
    }

    pub(super) fn of_game(game: &Game, table: &Table) -> Self {
        let turn =
            game.has_players().then(|| format!(", player {} to move", game.to_move as u8 + 1));
        Self::of(format!("{game}{}", turn.unwrap_or_default()), game.is_misere(), table)
    }

    /// The title of a picture that shows only who wins.
    pub(super) fn of_outcomes(mut self) -> Self {
        if let Self::Of { values, .. } = &mut self {
            *values = "outcomes";
        }
        self
    }

    /// With a `remark` on which positions are meant.
    pub(super) fn with_remark(mut self, remark: &str) -> Self {
        let (Self::Given(words) | Self::Of { name: words, .. }) = &mut self;
        *words += remark;
        self
    }

    /// A phrase such as "nimbers of kayles" between the words `before` and `after` it. The user's own
    /// title stays as it is.
    pub(super) fn between(&self, before: &str, after: &str) -> String {
        let (name, play, values) = match self {
            Self::Given(title) => return one_line(title),
            Self::Of { name, is_misere, values } => {
                (name, if *is_misere { "misère " } else { "" }, values)
            }
        };
        let of = if name.is_empty() { "" } else { " of " };
        capitalised(&one_line(&format!("{before}{play}{values}{of}{name}{after}")))
    }
}

impl fmt::Display for Title {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.between("", ""))
    }
}

/// A user's `text` on one line, with spaces for the characters that XML forbids.
pub(super) fn one_line(text: &str) -> String {
    text.replace(|sign: char| sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}'), " ")
}
