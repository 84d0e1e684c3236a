//! Maps values to the colours of cells, and draws the legend that explains them.

use super::frame::{Frame, Key};
use super::palette::{self, Colour, SHADES};
use super::scale::Scale;
use super::subject::zero_in_words;
use crate::prose::grouped;
use crate::table::Table;

/// If there are at most this many values, each has an entry of its own in the legend.
const LISTED: usize = 12;

/// What the colours of a grid stand for.
#[derive(Clone)]
pub(super) enum Meaning {
    Outcomes,
    Values { label: String, zero: (Colour, &'static str), is_logarithmic: bool },
}

impl Meaning {
    pub(super) fn numbers(table: &Table, label: impl Into<String>) -> Self {
        Self::Values {
            label: label.into(),
            zero: (palette::ZERO, zero_in_words(table)),
            is_logarithmic: false,
        }
    }

    /// The periods of a family's games, with 0 for a game that has none proved.
    pub(super) fn periods() -> Self {
        let zero = (palette::NEUTRAL, "no period proved");
        Self::Values { label: "period".to_owned(), zero, is_logarithmic: true }
    }
}

/// The colours of the values from `least` to `largest`.
pub(super) struct Ramp {
    pub(super) least: i128,
    pub(super) largest: i128,
    pub(super) is_logarithmic: bool,
}

impl Ramp {
    fn shades(&self) -> usize {
        let values = self.largest - self.least + 1;
        let shades = values.min(SHADES as i128) as usize;
        if self.is_logarithmic && shades > LISTED { SHADES } else { shades }
    }

    /// Where `value` lies on the legend's bar, from 0 to 1.
    fn fraction(&self, value: i128) -> f64 {
        match self.is_logarithmic && self.shades() == SHADES {
            true => (value as f64 / self.least as f64).log(self.largest as f64 / self.least as f64),
            false => ((value - self.least) as f64 + 0.5) / (self.largest - self.least + 1) as f64,
        }
    }

    pub(super) fn colour(&self, value: i128) -> Colour {
        let shades = self.shades();
        palette::shade(((self.fraction(value) * shades as f64) as usize).min(shades - 1), shades)
    }

    pub(super) fn explain(&self, frame: &mut Frame, label: &str) {
        let (least, largest, shades) = (self.least, self.largest, self.shades());
        if shades <= LISTED {
            frame.explain(Key::Heading, format!("{label}:"));
            for value in least..=largest {
                frame.explain(Key::Fill(self.colour(value)), grouped(value));
            }
            return;
        }
        let (round, label): (Vec<_>, _) = match self.is_logarithmic {
            true => ((0..20).map(|it| 10i128.pow(it)).collect(), format!("{label} (logarithmic)")),
            false => (Scale::new(least..largest, 0, 8).ticks(1, 1).collect(), label.to_owned()),
        };
        let inner = round.into_iter().filter(|&value| least < value && value < largest);
        let named = [least].into_iter().chain(inner).chain([largest]);
        let names = named.map(|value| (self.fraction(value), grouped(value))).collect();
        let colours = (0..shades).map(|index| palette::shade(index, shades)).collect();
        frame.explain(Key::Ramp(colours, names), label);
    }
}

/// The legend's entries for P, N and D.
pub(super) fn outcome_keys() -> impl Iterator<Item = (Key, &'static str)> {
    let words = ["P (player to move loses)", "N (player to move wins)", "D (draw)"];
    palette::OUTCOMES.map(Key::Fill).into_iter().zip(words)
}
