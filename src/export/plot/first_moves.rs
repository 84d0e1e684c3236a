//! A board with the value of each first move.

use std::io::Write;

use super::drawing::{Drawing, Mark, Rectangle};
use super::frame::{Frame, Heading, Key, Side};
use super::palette;
use super::render::{ImageFormat, text_width};
use super::shading::{Ramp, outcome_keys};
use crate::error::Result;
use crate::game::FirstMoves;
use crate::nimber::Outcome;

/// The most pixels along a square, and along the board.
const LARGEST_CELL: i32 = 72;
const LONGEST_SIDE: i32 = 1400;

const TEXT_SIZES: std::ops::RangeInclusive<i32> = 10..=20;

impl FirstMoves {
    /// Draws the board.
    ///
    /// ```
    /// use nimbers::{Game, ImageFormat, Settings};
    ///
    /// let (moves, mut svg) = (Game::parse("cram:3x4")?.first_moves(&Settings::default())?, Vec::new());
    /// moves.unwrap().plot(ImageFormat::Svg, &mut svg)?;
    /// assert!(String::from_utf8_lossy(&svg).contains("First moves of cram:3x4"));
    /// # Ok::<(), nimbers::Error>(())
    /// ```
    pub fn plot(&self, format: ImageFormat, out: &mut dyn Write) -> Result<()> {
        format.write(&self.draw(), out)
    }

    /// What the values of the first moves make of the board itself.
    fn verdict(&self) -> String {
        let is_left = |value: &u64| self.values.iter().any(|it| it.1 == *value);
        let least_missing =
            (0..).find(|value| !is_left(value)).expect("the moves are finitely many");
        let wins = least_missing > 0 || self.values.is_empty() && self.is_misere;
        let winner = if wins { "first" } else { "second" };
        match self.holds_outcomes {
            true => format!("The {winner} player wins"),
            false => format!("Nimber {least_missing}: the {winner} player wins"),
        }
    }

    fn draw(&self) -> Drawing {
        let [columns, rows] = self.names.each_ref().map(|names| names.len().max(1) as i32);
        let side = (LONGEST_SIDE / columns.max(rows)).clamp(2, LARGEST_CELL);
        let [across, down] = self.names.each_ref().map(|names| {
            let name = |index: i128| names.get(index as usize).cloned().unwrap_or_default();
            Side::new("", 0..names.len().max(1) as i128).with_ticks(1, name)
        });
        let subtitle = format!("{}. {}", self.verdict(), self.key);
        let heading = Heading { title: self.title.clone(), subtitle };
        let mut frame = Frame::grid(heading, across, down, (side * columns, side * rows));
        let around = |(x, y): (i32, i32), half: i32| Rectangle {
            x: x - half..x + half,
            y: y - half..y + half,
        };
        let centre = |frame: &Frame, (column, row): (u32, u32)| {
            (frame.x.centre(column.into()), frame.y.centre(row.into()))
        };
        let named_rows = (0..).zip(&self.names[1]).filter(|(_, name)| !name.is_empty());
        for square in
            named_rows.flat_map(|(row, _)| (0..columns as u32).map(move |column| (column, row)))
        {
            let place = around(centre(&frame, square), (side / 2 - 1).max(1));
            frame.drawing.cells.push((place, palette::GRID));
        }

        let nonzero = || self.values.iter().map(|it| i128::from(it.1)).filter(|&value| value > 0);
        let ramp = nonzero().min().zip(nonzero().max());
        let ramp = ramp.map(|(least, largest)| Ramp { least, largest, is_logarithmic: false });
        for &([one, other], value) in &self.values {
            let (colour, text) = match &ramp {
                _ if self.holds_outcomes => {
                    (palette::OUTCOMES[value as usize], Outcome::from_stored(value).to_string())
                }
                Some(ramp) if value > 0 => (ramp.colour(value.into()), value.to_string()),
                _ => (palette::ZERO, value.to_string()),
            };
            let (from, to) = (centre(&frame, one), centre(&frame, other));
            let (x, y) = (from.0.midpoint(to.0), from.1.midpoint(to.1));
            let half = (if one == other { side / 2 - 1 } else { side / 4 - 1 }).max(1);
            frame.drawing.overlay.push(Mark::Fill(around((x, y), half), colour));
            let fits = |&size: &i32| size.max(text_width(&text, size)) + 2 <= 2 * half;
            if let Some(size) = TEXT_SIZES.rev().find(fits) {
                frame.drawing.overlay.push(Mark::in_cell(text, (x, y), size, colour));
            }
        }
        if self.holds_outcomes {
            outcome_keys().take(2).for_each(|(key, words)| frame.explain(key, words));
        } else {
            frame.explain(Key::Fill(palette::ZERO), "0 (a winning move)");
            if let Some(ramp) = ramp {
                ramp.explain(&mut frame, "nimber left");
            }
        }
        frame.finish()
    }
}
