//! From values to the colours of cells, and the legend that says so.

use super::frame::{Frame, Key};
use super::palette::{self, Colour};
use super::scale::{Scale, grouped};
use super::subject::LOSES;

/// As many values as this get a key each.
const LISTED: f64 = 12.0;

/// The eye tells no more apart, and each is one path in SVG.
const SHADES: usize = 48;

/// What the colours of a grid stand for.
#[derive(Clone)]
pub(super) enum Meaning {
    Outcomes,
    Values { label: String, zero: (Colour, &'static str), is_logarithmic: bool },
}

impl Meaning {
    pub(super) fn nimbers(label: impl Into<String>) -> Self {
        Self::Values { label: label.into(), zero: (palette::ZERO, LOSES), is_logarithmic: false }
    }

    /// The periods of a family's games, with 0 for a game that has none proved.
    pub(super) fn periods() -> Self {
        let zero = (palette::NEUTRAL, "no period proved");
        Self::Values { label: "period".to_owned(), zero, is_logarithmic: true }
    }
}

/// The colours of the values from `least` to `largest`.
pub(super) struct Ramp {
    pub(super) least: f64,
    pub(super) largest: f64,
    pub(super) is_logarithmic: bool,
}

impl Ramp {
    fn shades(&self) -> usize {
        let values = self.largest - self.least + 1.0;
        if self.is_logarithmic && values > LISTED { SHADES } else { SHADES.min(values as usize) }
    }

    /// Where `value` lies on the legend's bar, from 0 to 1.
    fn fraction(&self, value: f64) -> f64 {
        match self.is_logarithmic && self.shades() == SHADES {
            true => (value / self.least).ln() / (self.largest / self.least).ln(),
            false => (value - self.least + 0.5) / (self.largest - self.least + 1.0),
        }
    }

    pub(super) fn colour(&self, value: f64) -> Colour {
        let shades = self.shades();
        palette::shade(((self.fraction(value) * shades as f64) as usize).min(shades - 1), shades)
    }

    pub(super) fn explain(&self, frame: &mut Frame, label: &str) {
        let (least, largest, shades) = (self.least as i128, self.largest as i128, self.shades());
        if shades as f64 <= LISTED {
            frame.explain(Key::Heading, format!("{label}:"));
            for value in least..=largest {
                frame.explain(Key::Fill(self.colour(value as f64)), grouped(value));
            }
            return;
        }
        let (round, label): (Vec<_>, _) = match self.is_logarithmic {
            true => ((0..20).map(|it| 10i128.pow(it)).collect(), format!("{label} (logarithmic)")),
            false => (Scale::new(least..largest, 0, 8).ticks(1, 1).collect(), label.to_owned()),
        };
        let inner = round.into_iter().filter(|&value| least < value && value < largest);
        let named = [least].into_iter().chain(inner).chain([largest]);
        let names = named.map(|value| (self.fraction(value as f64), grouped(value))).collect();
        let colours = (0..shades).map(|index| palette::shade(index, shades)).collect();
        frame.explain(Key::Ramp(colours, names), label);
    }
}

/// For P, N and D.
pub(super) fn outcome_keys() -> impl Iterator<Item = (Key, &'static str)> {
    let words = ["P (player to move loses)", "N (player to move wins)", "D (draw)"];
    palette::OUTCOMES.map(Key::Fill).into_iter().zip(words)
}
