//! More points than pixels: each is counted into a bin, and every bin with a point is drawn.

use super::drawing::Rectangle;
use super::frame::{Frame, Key};
use super::palette;
use super::scale::Bins;
use crate::prose::grouped;

/// The most pixels that the line of any one value gets.
pub(super) const BAND: i32 = 8;

pub(super) struct Density {
    pub(super) columns: Bins,
    rows: Bins,
    counts: Vec<u64>,
}

impl Density {
    /// Bins for the points of `frame` at height `lowest` or above.
    pub(super) fn new(frame: &Frame, lowest: i128) -> Self {
        let (columns, rows) = (frame.x.bins(frame.x.integers().start), frame.y.bins(lowest));
        Self { columns, rows, counts: vec![0; columns.count * rows.count] }
    }

    #[inline]
    pub(super) fn add(&mut self, x: i128, y: i128) {
        self.counts[self.columns.index(x) * self.rows.count + self.rows.index(y)] += 1;
    }

    /// `points` says in the legend what was counted.
    pub(super) fn draw(&self, frame: &mut Frame, points: &str) {
        let Self { columns, rows, counts } = self;
        let Some(&fullest) = counts.iter().filter(|count| **count > 0).max() else { return };
        let limits = shade_limits(fullest);
        for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let mut y = frame.y.span(rows.integers(index % rows.count));
            if y.len() as i32 > BAND {
                let top = (y.start + y.end - BAND) / 2;
                y = top..top + BAND;
            }
            let x = frame.x.span(columns.integers(index / rows.count));
            let shade = limits.partition_point(|&limit| limit < count);
            frame.drawing.cells.push((Rectangle { x, y }, shade_colour(shade, limits.len())));
        }
        let bin = format!("{} × {}", grouped(columns.size), grouped(rows.size));
        frame.explain(Key::Heading, format!("{points} in a bin of {bin}:"));
        for (shade, &limit) in limits.iter().enumerate() {
            let words = if limit <= 2 { grouped(limit) } else { format!("≤ {}", grouped(limit)) };
            frame.explain(Key::Fill(shade_colour(shade, limits.len())), words);
        }
    }
}

/// The largest count of each shade: powers of the least round base that reaches `fullest`.
fn shade_limits(fullest: u64) -> Vec<u64> {
    let steps = palette::DENSITY.len() as u32 - 1;
    let bases = [2, 3, 5, 10, 20, 100, 1000u64];
    let base = bases.into_iter().find(|base| base.pow(steps) >= fullest).unwrap_or(10_000);
    let next = |&limit: &u64| (limit < fullest).then(|| limit.saturating_mul(base).min(fullest));
    std::iter::successors(Some(1), next).collect()
}

/// Spreads `shades` shades over the whole ramp.
fn shade_colour(shade: usize, shades: usize) -> palette::Colour {
    palette::DENSITY[shade * (palette::DENSITY.len() - 1) / (shades - 1).max(2)]
}
