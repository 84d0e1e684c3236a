//! A picture as a list of shapes in pixels, from the top left, independent of the file format.

use std::ops::Range;

use super::palette::{Colour, ink_on};

pub(super) type Point = (i32, i32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rectangle {
    pub(super) x: Range<i32>,
    pub(super) y: Range<i32>,
}

impl Rectangle {
    /// The four edges, `thickness` pixels inwards.
    pub(super) fn outline(&self, thickness: i32, colour: Colour) -> [Mark; 4] {
        let Self { x, y } = self;
        [
            Mark::fill(x.clone(), y.start..y.start + thickness, colour),
            Mark::fill(x.clone(), y.end - thickness..y.end, colour),
            Mark::fill(x.start..x.start + thickness, y.clone(), colour),
            Mark::fill(x.end - thickness..x.end, y.clone(), colour),
        ]
    }

    pub(super) fn centre(&self) -> Point {
        ((self.x.start + self.x.end) / 2, (self.y.start + self.y.end) / 2)
    }
}

/// Which part of a text lies at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
    /// The centre of a text that reads upwards.
    Upwards,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mark {
    Fill(Rectangle, Colour),
    Dot { centre: Point, radius: i32, colour: Colour },
    Ring { centre: Point, radius: i32, colour: Colour },
    Line { ends: [Point; 2], colour: Colour },
    Text { text: String, baseline: Point, align: Align, size: i32, colour: Colour },
}

impl Mark {
    pub(super) fn fill(x: Range<i32>, y: Range<i32>, colour: Colour) -> Self {
        Self::Fill(Rectangle { x, y }, colour)
    }

    /// `text` in the middle of a cell that has the colour `ground`.
    pub(super) fn in_cell(text: String, (x, y): Point, size: i32, ground: Colour) -> Self {
        // A digit is 0.72 em high.
        let baseline = (x, y + size * 36 / 100);
        Self::Text { text, baseline, align: Align::Centre, size, colour: ink_on(ground) }
    }
}

#[derive(Default)]
pub(super) struct Drawing {
    pub(super) size: Point,
    /// Drawn in order.
    pub(super) marks: Vec<Mark>,
    /// The bins, which take a few bytes each in SVG. They are drawn after the marks, so that no
    /// mark hides a bin.
    pub(super) cells: Vec<(Rectangle, Colour)>,
    /// Numbers and outlines on the cells.
    pub(super) overlay: Vec<Mark>,
}
