//! What every kind of plot has: a title, two labelled axes and a legend.

use std::ops::Range;

use super::drawing::{Align, Drawing, Mark, Point, Rectangle};
use super::palette::{self, Colour};
use super::render::text_width;
use super::scale::Scale;
use crate::export::caption::one_line;
use crate::prose::grouped;

/// The pixels that hold the data of a chart.
const CHART: Point = (1000, 500);
/// The room between a chart's data and the box around it, so that a mark at the edge is whole.
const PADDING: i32 = 10;
/// The least and the most that a title or a legend may widen a small plot to.
const TEXT_WIDTH: (i32, i32) = (480, 1020);
const MARGIN: i32 = 20;
/// Room for the title and the subtitle.
const TOP: i32 = 76;
const TICK: i32 = 5;
const TITLE_SIZE: i32 = 22;
const TEXT_SIZE: i32 = 15;
const LINE_HEIGHT: i32 = 26;
/// The most pixels for the name at a tick.
const TICK_WIDTH: i32 = 260;
const RAMP_WIDTH: i32 = 360;

/// The two lines above a plot.
pub(super) struct Heading {
    pub(super) title: String,
    pub(super) subtitle: String,
}

/// The name and the integers of one axis.
pub(super) struct Side<'a> {
    label: String,
    pub(super) integers: Range<i128>,
    /// Ticks stand at round multiples of this.
    unit: i128,
    name: Box<dyn Fn(i128) -> String + 'a>,
}

impl<'a> Side<'a> {
    pub(super) fn new(label: impl Into<String>, integers: Range<i128>) -> Self {
        Self { label: label.into(), integers, unit: 1, name: Box::new(grouped) }
    }

    /// Ticks at multiples of `unit` only, each shown as `name` says.
    pub(super) fn with_ticks(self, unit: i128, name: impl Fn(i128) -> String + 'a) -> Self {
        Self { unit, name: Box::new(name), ..self }
    }

    fn ticks(&self, pixels: i32, gap: i32) -> Vec<(i128, String)> {
        let ticks = Scale::new(self.integers.clone(), 0, pixels).ticks(gap, self.unit);
        ticks.map(|tick| (tick, fitted(&(self.name)(tick), TEXT_SIZE, TICK_WIDTH))).collect()
    }
}

/// How a legend entry is shown.
pub(super) enum Key {
    Dot(Colour),
    Ring(Colour),
    Line(Colour),
    /// A horizontal line.
    Level(Colour),
    Fill(Colour),
    Outline(Colour),
    /// A bar of colours on a line of its own, and names at fractions of its length.
    Ramp(Vec<Colour>, Vec<(f64, String)>),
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
    heading: Heading,
}

impl Frame {
    /// A plot of the usual size, whose second axis points up.
    pub(super) fn chart(heading: Heading, across: Side, up: Side) -> Self {
        Self::new(heading, across, up, CHART, true)
    }

    /// A plot whose data fills a box of `pixels`, with the first row at the top.
    pub(super) fn grid(heading: Heading, across: Side, down: Side, pixels: Point) -> Self {
        Self::new(heading, across, down, pixels, false)
    }

    fn new(heading: Heading, across: Side, side: Side, pixels: Point, is_chart: bool) -> Self {
        let widest = |ticks: &[(i128, String)]| {
            ticks.iter().map(|(_, name)| text_width(name, TEXT_SIZE)).max().unwrap_or(0)
        };
        let (padding, x_gap, y_gap) = if is_chart { (PADDING, 40, 36) } else { (0, 14, 24) };
        let x_room = widest(&across.ticks(pixels.0, x_gap));
        let y_ticks = side.ticks(pixels.1, y_gap);
        let left = MARGIN + LINE_HEIGHT + widest(&y_ticks) + 2 * TICK;
        let (right, bottom) = (left + pixels.0 + 2 * padding, TOP + pixels.1 + 2 * padding);
        let size = (right + MARGIN.max(x_room / 2 + TICK), bottom + 2 * LINE_HEIGHT);
        let (from, to) = if is_chart { (bottom - padding, TOP + padding) } else { (TOP, bottom) };
        let mut frame = Self {
            x: Scale::new(across.integers.clone(), left + padding, right - padding),
            y: Scale::new(side.integers.clone(), from, to),
            area: Rectangle { x: left..right, y: TOP..bottom },
            drawing: Drawing { size, ..Drawing::default() },
            legend: Vec::new(),
            heading,
        };
        for (tick, name) in across.ticks(pixels.0, x_room + x_gap) {
            let x = frame.x.centre(tick);
            frame.add(Mark::fill(x..x + 1, bottom..bottom + TICK, palette::INK));
            frame.text(name, (x.max(x_room / 2 + TICK), bottom + TICK + 17), Align::Centre);
        }
        for (tick, name) in y_ticks {
            let y = frame.y.centre(tick);
            if is_chart {
                frame.add(Mark::fill(left..right, y..y + 1, palette::GRID));
            }
            frame.add(Mark::fill(left - TICK..left, y..y + 1, palette::INK));
            frame.text(name, (left - 2 * TICK, y + 6), Align::Right);
        }
        let label = fitted(&across.label, TEXT_SIZE, left + right);
        frame.text(label, ((left + right) / 2, size.1 - 4), Align::Centre);
        let label = fitted(&side.label, TEXT_SIZE, TOP + bottom);
        frame.text(label, (MARGIN + 10, (TOP + bottom) / 2), Align::Upwards);
        frame
    }

    pub(super) fn add(&mut self, mark: Mark) {
        self.drawing.marks.push(mark);
    }

    pub(super) fn explain(&mut self, key: Key, words: impl Into<String>) {
        self.legend.push((key, words.into()));
    }

    /// Draws the box, the heading and the legend, for which the picture grows as it needs.
    pub(super) fn finish(mut self) -> Drawing {
        let Rectangle { x, y } = self.area.clone();
        let outside = Rectangle { x: x.start - 1..x.end + 1, y: y.start - 1..y.end + 1 };
        self.drawing.marks.extend(outside.outline(1, palette::INK));
        let lines = [
            (&self.heading.title, TOP - 40, TITLE_SIZE, palette::INK),
            (&self.heading.subtitle, TOP - 14, TEXT_SIZE, palette::FAINT_INK),
        ];
        let entries = self.legend.iter().map(|(key, words)| key.width(words));
        let wanted = lines.iter().map(|line| text_width(line.0, line.2)).chain(entries).max();
        let room = wanted.unwrap_or(0).clamp(TEXT_WIDTH.0, TEXT_WIDTH.1).max(x.end - x.start);
        for (text, y, size, colour) in lines.into_iter().filter(|line| !line.0.is_empty()) {
            let (text, baseline, align) = (fitted(text, size, room), (x.start, y), Align::Left);
            self.drawing.marks.push(Mark::Text { text, baseline, align, size, colour });
        }
        let end = self.draw_legend(x.start..x.start + room);
        self.drawing.size = (self.drawing.size.0.max(x.start + room + MARGIN), end + MARGIN + 4);
        self.drawing
    }

    /// Returns the middle of the last line.
    fn draw_legend(&mut self, x: Range<i32>) -> i32 {
        let (mut left, mut middle) = (x.start, self.drawing.size.1 + LINE_HEIGHT - 6);
        for (key, words) in std::mem::take(&mut self.legend) {
            let words = fitted(&words, TEXT_SIZE, x.end - x.start - key.width(""));
            let (width, begins_line) =
                (key.width(&words), matches!(key, Key::Heading | Key::Ramp(..)));
            if left > x.start && (begins_line || left + width > x.end) {
                (left, middle) = (x.start, middle + LINE_HEIGHT);
            }
            self.text(words, (left + if begins_line { 0 } else { 22 }, middle + 5), Align::Left);
            if let Key::Ramp(colours, names) = &key {
                self.draw_ramp(colours, names, (left + width - RAMP_WIDTH - MARGIN, middle));
                (left, middle) = (x.end, middle + LINE_HEIGHT - 4);
            }
            self.drawing.marks.extend(key.marks((left + 8, middle)));
            left += width + 22;
        }
        middle
    }

    fn draw_ramp(&mut self, colours: &[Colour], names: &[(f64, String)], (left, middle): Point) {
        let bar = Scale::new(0..colours.len() as i128, left, left + RAMP_WIDTH);
        for (index, &colour) in (0..).zip(colours) {
            self.add(Mark::fill(bar.span(index..index + 1), middle - 7..middle + 7, colour));
        }
        let mut free = i32::MAX;
        // The names are placed from the right, so that the largest value always gets its name.
        for (fraction, name) in names.iter().rev() {
            let x = left + (fraction * f64::from(RAMP_WIDTH - 1)) as i32;
            let width = text_width(name, TEXT_SIZE);
            let end = (x + width / 2).min(left + RAMP_WIDTH + MARGIN);
            if end < free {
                self.add(Mark::fill(x..x + 1, middle + 7..middle + 11, palette::INK));
                self.text(name, (end, middle + LINE_HEIGHT), Align::Right);
                free = end - width - 12;
            }
        }
    }

    fn text(&mut self, text: impl Into<String>, baseline: Point, align: Align) {
        let text = text.into();
        self.add(Mark::Text { text, baseline, align, size: TEXT_SIZE, colour: palette::INK });
    }
}

impl Key {
    fn width(&self, words: &str) -> i32 {
        let own = match self {
            Self::Heading => 0,
            Self::Ramp(..) => RAMP_WIDTH + 2 * MARGIN,
            _ => 22,
        };
        own + text_width(words, TEXT_SIZE)
    }

    fn marks(&self, centre: Point) -> Vec<Mark> {
        let (x, y) = centre;
        let square = Rectangle { x: x - 7..x + 7, y: y - 7..y + 7 };
        match *self {
            Self::Dot(colour) => vec![Mark::Dot { centre, radius: 4, colour }],
            Self::Ring(colour) => vec![Mark::Ring { centre, radius: 6, colour }],
            Self::Line(colour) => vec![Mark::fill(x - 1..x + 1, y - 8..y + 8, colour)],
            Self::Level(colour) => vec![Mark::fill(x - 8..x + 8, y - 1..y + 2, colour)],
            Self::Fill(colour) => vec![Mark::Fill(square, colour)],
            Self::Outline(colour) => square.outline(2, colour).into(),
            Self::Ramp(..) | Self::Heading => Vec::new(),
        }
    }
}

/// `text` on one line, cut short if it is wider than `room`.
fn fitted(text: &str, size: i32, room: i32) -> String {
    let mut shown: String = one_line(text).chars().take(room as usize).collect();
    if text_width(&shown, size) > room {
        while !shown.is_empty() && text_width(&shown, size) + size > room {
            shown.pop();
        }
        shown.push('…');
    }
    shown
}
