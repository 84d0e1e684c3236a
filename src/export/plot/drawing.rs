//! A picture as a list of shapes in pixels, from the top left, independent of the file format.

use std::ops::Range;

use super::palette::Colour;

pub(super) type Point = (i32, i32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rectangle {
    pub(super) x: Range<i32>,
    pub(super) y: Range<i32>,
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
    Text { text: String, baseline: Point, align: Align, size: i32, colour: Colour },
}

impl Mark {
    pub(super) fn fill(x: Range<i32>, y: Range<i32>, colour: Colour) -> Self {
        Self::Fill(Rectangle { x, y }, colour)
    }
}

pub(super) struct Drawing {
    pub(super) size: Point,
    /// Drawn in order.
    pub(super) marks: Vec<Mark>,
    /// Bins, which take a few bytes each in SVG. They lie on top, so that no mark can hide one.
    pub(super) cells: Vec<(Rectangle, Colour)>,
}
