//! What every kind of plot has: a title, two labelled axes and a legend.

use std::ops::Range;

use super::drawing::{Align, Drawing, Mark, Point, Rectangle};
use super::palette::{self, Colour};
use super::render::text_width;
use super::scale::{Scale, grouped};

/// The pixels that hold data.
const DATA: Point = (1000, 500);
/// Between the data and the box around it, so that a mark at the edge is whole.
const PADDING: i32 = 10;
const MARGIN: i32 = 20;
/// Room for the title and the subtitle.
const TOP: i32 = 76;
const TICK: i32 = 5;
const TITLE_SIZE: i32 = 22;
const TEXT_SIZE: i32 = 15;
const LINE_HEIGHT: i32 = 26;

/// The name and the integers of one axis.
pub(super) struct Side<'a> {
    pub(super) label: &'a str,
    pub(super) integers: Range<i128>,
}

/// How a legend entry is shown.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Dot(Colour),
    Ring(Colour),
    Line(Colour),
    Fill(Colour),
    /// Words alone, which introduce the entries after them on a line of their own.
    Heading,
}

/// A plot being drawn. A kind adds its marks, cells and legend, placed by `x` and `y`.
pub(super) struct Frame {
    pub(super) x: Scale,
    pub(super) y: Scale,
    /// The box around the data.
    pub(super) area: Rectangle,
    pub(super) drawing: Drawing,
    pub(super) legend: Vec<(Key, String)>,
}

impl Frame {
    pub(super) fn new(title: &str, subtitle: &str, across: Side, up: Side) -> Self {
        let (x_room, y_room) = (widest_label(&across.integers), widest_label(&up.integers));
        let left = MARGIN + LINE_HEIGHT + y_room + 2 * TICK;
        let (right, bottom) = (left + DATA.0 + 2 * PADDING, TOP + DATA.1 + 2 * PADDING);
        let size = (right + MARGIN.max(x_room / 2), bottom + 2 * LINE_HEIGHT);
        let mut frame = Self {
            x: Scale::new(across.integers, left + PADDING, right - PADDING),
            y: Scale::new(up.integers, bottom - PADDING, TOP + PADDING),
            area: Rectangle { x: left..right, y: TOP..bottom },
            drawing: Drawing { size, marks: Vec::new(), cells: Vec::new() },
            legend: Vec::new(),
        };
        frame.heading(title, TOP - 40, TITLE_SIZE, palette::INK);
        frame.heading(subtitle, TOP - 14, TEXT_SIZE, palette::FAINT_INK);
        for tick in frame.x.ticks(x_room + 50) {
            let x = frame.x.centre(tick);
            frame.add(Mark::fill(x..x + 1, bottom..bottom + TICK, palette::INK));
            let clear_of_edge = x.max(x_room / 2 + TICK);
            frame.text(grouped(tick), (clear_of_edge, bottom + TICK + 17), Align::Centre);
        }
        for tick in frame.y.ticks(36) {
            let y = frame.y.centre(tick);
            frame.add(Mark::fill(left..right, y..y + 1, palette::GRID));
            frame.add(Mark::fill(left - TICK..left, y..y + 1, palette::INK));
            frame.text(grouped(tick), (left - 2 * TICK, y + 6), Align::Right);
        }
        frame.text(across.label, ((left + right) / 2, size.1 - 4), Align::Centre);
        frame.text(up.label, (MARGIN + 10, (TOP + bottom) / 2), Align::Upwards);
        frame
    }

    pub(super) fn add(&mut self, mark: Mark) {
        self.drawing.marks.push(mark);
    }

    /// Draws the box and the legend, which makes the picture as much taller as it needs.
    pub(super) fn finish(mut self) -> Drawing {
        let Rectangle { x, y } = self.area.clone();
        for (edge_x, edge_y) in [(x.start, y.start), (x.end, y.end)] {
            self.add(Mark::fill(edge_x..edge_x + 1, y.start..y.end + 1, palette::INK));
            self.add(Mark::fill(x.start..x.end + 1, edge_y..edge_y + 1, palette::INK));
        }
        let (mut left, mut middle) = (x.start, self.drawing.size.1 + LINE_HEIGHT - 6);
        for (key, words) in std::mem::take(&mut self.legend) {
            let is_heading = matches!(key, Key::Heading);
            let indent = if is_heading { 0 } else { 22 };
            let width = indent + text_width(&words, TEXT_SIZE);
            if left > x.start && (is_heading || left + width > x.end) {
                (left, middle) = (x.start, middle + LINE_HEIGHT);
            }
            self.drawing.marks.extend(key.mark((left + 8, middle)));
            self.text(words, (left + indent, middle + 5), Align::Left);
            left += width + 22;
        }
        self.drawing.size.1 = middle + MARGIN + 4;
        self.drawing
    }

    fn text(&mut self, text: impl Into<String>, baseline: Point, align: Align) {
        let text = text.into();
        self.add(Mark::Text { text, baseline, align, size: TEXT_SIZE, colour: palette::INK });
    }

    /// A line above the box, cut short if it is wider.
    fn heading(&mut self, text: &str, y: i32, size: i32, colour: Colour) {
        let mut room = DATA.0 - size;
        let fits = |character: &char| {
            room -= text_width(character.encode_utf8(&mut [0; 4]), size) + 1;
            room > 0
        };
        let mut shown: String = text.chars().take_while(fits).collect();
        if shown.len() < text.len() {
            shown.push('…');
        }
        let baseline = (self.area.x.start, y);
        self.add(Mark::Text { text: shown, baseline, align: Align::Left, size, colour });
    }
}

impl Key {
    fn mark(self, centre: Point) -> Option<Mark> {
        let (x, y) = centre;
        match self {
            Self::Dot(colour) => Some(Mark::Dot { centre, radius: 4, colour }),
            Self::Ring(colour) => Some(Mark::Ring { centre, radius: 6, colour }),
            Self::Line(colour) => Some(Mark::fill(x - 1..x + 1, y - 8..y + 8, colour)),
            Self::Fill(colour) => Some(Mark::fill(x - 7..x + 7, y - 7..y + 7, colour)),
            Self::Heading => None,
        }
    }
}

fn widest_label(integers: &Range<i128>) -> i32 {
    let width = |integer| text_width(&grouped(integer), TEXT_SIZE);
    width(integers.start).max(width(integers.end - 1))
}
