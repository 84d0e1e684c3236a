//! A grid of coloured cells, binned where there are more of them than pixels.

use super::drawing::{Drawing, Mark, Point, Rectangle};
use super::frame::{Frame, Heading, Key, Side};
use super::palette::{self, Colour};
use super::render::text_width;
use super::scale::Bins;
use super::seams::Segment;
use super::shading::{Meaning, Ramp, outcome_keys};
use crate::nimber::Outcome;
use crate::prose::grouped;

/// Along each side. So many cells of noise take 1.3 MB as SVG.
const MOST_BINS: usize = 400;
/// The most pixels of the grid, and the least of a side that has few cells.
const AREA: Point = (1000, 860);
const LEAST_SIDE: i32 = 280;
/// The most pixels along a cell, unless the grid would be too small.
const LARGEST_CELL: i32 = 48;
/// The sizes of the text in a cell.
const SMALLEST_TEXT: i32 = 10;
const LARGEST_TEXT: i32 = 18;
/// In more cells than this, text hides the pattern.
const MOST_TEXTS: usize = 2500;
/// A smaller cell has no room for an outline.
const OUTLINED: i32 = 9;
/// If at most this many small cells are exceptions, each gets a ring, because the eye would miss
/// them.
const MOST_RINGS: usize = 40;

/// One position.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) value: u64,
    /// The number that decides the colour, unless the value is 0.
    pub(super) level: i128,
    pub(super) is_exception: bool,
}

impl Entry {
    pub(super) fn plain(value: u64) -> Self {
        Self { value, level: value.into(), is_exception: false }
    }
}

/// The positions of one cell.
#[derive(Clone, Copy, Default)]
struct Bin {
    count: u64,
    zeros: u64,
    largest_value: u64,
    /// The least, the largest and the sum of the levels, zeros apart.
    levels: Option<[i128; 3]>,
    has_exception: bool,
}

impl Bin {
    /// The level farthest from the mean, which a lone exception is. `None` stands for 0.
    fn outlier(&self, zeros_first: bool) -> Option<i128> {
        let [least, largest, sum] = self.levels.filter(|_| self.zeros == 0 || !zeros_first)?;

        let low = (self.zeros == 0).then_some(least);
        let is_mostly_high = 2 * sum > (low.unwrap_or(0) + largest) * i128::from(self.count);
        if is_mostly_high { low } else { Some(largest) }
    }

    /// `None` if the positions differ.
    fn outcome(&self) -> Option<usize> {
        match self.levels {
            None => Some(0),
            Some([least, largest, _]) => {
                (self.zeros == 0 && least == largest).then_some(least as _)
            }
        }
    }
}

pub(super) struct Raster<'a> {
    sides: [Side<'a>; 2],
    columns: Bins,
    rows: Bins,
    bins: Vec<Bin>,
    /// The legend's words for the exceptions. Without them none is marked.
    pub(super) exceptions: Option<String>,
    pub(super) seams: Vec<Segment>,
}

impl<'a> Raster<'a> {
    pub(super) fn new(across: Side<'a>, down: Side<'a>) -> Self {
        let [columns, rows] = [&across, &down].map(|it| Bins::new(it.integers.clone(), MOST_BINS));
        let bins = vec![Bin::default(); columns.count * rows.count];
        Self { sides: [across, down], columns, rows, bins, exceptions: None, seams: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, x: i128, y: i128, entry: Entry) {
        let bin = &mut self.bins[self.rows.index(y) * self.columns.count + self.columns.index(x)];
        bin.count += 1;
        bin.has_exception |= entry.is_exception;
        if entry.value == 0 {
            bin.zeros += 1;
            return;
        }
        let level = entry.level;
        let [least, largest, sum] = bin.levels.unwrap_or([level, level, 0]);
        bin.levels = Some([least.min(level), largest.max(level), sum + level]);
        bin.largest_value = bin.largest_value.max(entry.value);
    }

    pub(super) fn draw(self, heading: Heading, meaning: &Meaning) -> Drawing {
        let Self { sides: [mut across, mut down], columns, rows, bins, exceptions, seams } = self;
        // Whole bins of whole pixels, since unequal ones would draw false stripes.
        (across.integers, down.integers) = (columns.all(), rows.all());
        let counts = (columns.count as i32, rows.count as i32);
        let cell = cell_size(counts);
        let frame = Frame::grid(heading, across, down, (cell.0 * counts.0, cell.1 * counts.1));
        let place = |index: usize| Rectangle {
            x: frame.x.span(columns.integers(index % columns.count)),
            y: frame.y.span(rows.integers(index / columns.count)),
        };
        let used = bins.into_iter().enumerate().filter(|(_, bin)| bin.count > 0);
        let cells = used.map(|(index, bin)| (place(index), bin)).collect();
        let is_binned = columns.size > 1 || rows.size > 1;
        let mut grid = Grid { frame, cells, cell, is_binned };
        let (mut colours, rule) = grid.colours(meaning);
        grid.mark_seams(&seams);
        if !is_binned {
            grid.write_values(meaning, &colours);
        }
        if let Some(words) = exceptions.filter(|_| grid.needs_marks(meaning)) {
            grid.mark_exceptions(words, &mut colours);
        }
        if is_binned {
            let (wide, high) = (grouped(columns.size), grouped(rows.size));
            grid.frame.explain(Key::Heading, format!("A cell covers {wide} × {high}{rule}."));
        }
        // Room for a white line between large cells.
        let gap = i32::from(cell.0.min(cell.1) >= OUTLINED);
        for ((Rectangle { x, y }, _), colour) in grid.cells.into_iter().zip(colours) {
            let inner = Rectangle { x: x.start..x.end - gap, y: y.start..y.end - gap };
            grid.frame.drawing.cells.push((inner, colour));
        }
        grid.frame.finish()
    }
}

/// Square cells, unless the grid is long and thin.
fn cell_size((columns, rows): Point) -> Point {
    let side = |count: i32, room: i32| (room / count).min(LARGEST_CELL.max(LEAST_SIDE / count));
    let (width, height) = (side(columns, AREA.0), side(rows, AREA.1));
    let square = width.min(height);
    if square * columns.min(rows) >= LEAST_SIDE { (square, square) } else { (width, height) }
}

/// A raster laid out in its frame.
struct Grid {
    frame: Frame,
    cells: Vec<(Rectangle, Bin)>,
    cell: Point,
    is_binned: bool,
}

impl Grid {
    fn bins(&self) -> impl Iterator<Item = &Bin> {
        self.cells.iter().map(|(_, bin)| bin)
    }

    /// The colour of each cell, and in words how a bin gets it.
    fn colours(&mut self, meaning: &Meaning) -> (Vec<Colour>, &'static str) {
        let &Meaning::Values { ref label, zero, is_logarithmic } = meaning else {
            let outcomes: Vec<_> = self.bins().map(Bin::outcome).collect();
            let has_draws = self.bins().any(|bin| bin.largest_value > 1);
            for (key, words) in outcome_keys().take(2 + usize::from(has_draws)) {
                self.frame.explain(key, words);
            }
            if outcomes.contains(&None) {
                self.frame.explain(Key::Fill(palette::MIXED), "several outcomes");
            }
            let colour = |it: Option<usize>| it.map_or(palette::MIXED, |it| palette::OUTCOMES[it]);
            return (outcomes.into_iter().map(colour).collect(), "");
        };
        let levels = || self.bins().filter_map(|bin| bin.levels);
        let least = levels().map(|it| it[0]).fold(i128::MAX, i128::min);
        let largest = levels().map(|it| it[1]).fold(i128::MIN, i128::max);
        let ramp = Ramp { least, largest, is_logarithmic };
        // A bin shows a 0 in preference, unless so many bins have one that they would hide all
        // else.
        let zeros_first = 4 * self.bins().filter(|bin| bin.zeros > 0).count() <= self.cells.len();
        let colour = |bin: &Bin| bin.outlier(zeros_first).map_or(zero.0, |it| ramp.colour(it));
        let colours = self.bins().map(colour).collect();
        self.frame.explain(Key::Fill(zero.0), zero.1);
        if least <= largest {
            ramp.explain(&mut self.frame, label);
        }
        match zeros_first {
            true => {
                (colours, " and shows 0 if it has one, or else the value farthest from its mean")
            }
            false => (colours, " and shows the value farthest from its mean"),
        }
    }

    /// Writes the values into their cells, if all fit.
    fn write_values(&mut self, meaning: &Meaning, colours: &[Colour]) {
        let text = |value: u64| match meaning {
            Meaning::Outcomes => Outcome::from_stored(value).to_string(),
            Meaning::Values { zero, .. } if value == 0 && zero.0 != palette::ZERO => "?".to_owned(),
            Meaning::Values { .. } => value.to_string(),
        };
        let widest = text(self.bins().map(|bin| bin.largest_value).max().unwrap_or(0));
        let widest = "0".repeat(widest.len());
        let (width, height) = self.cell;
        let fits = |&size: &i32| size + 3 <= height && text_width(&widest, size) + 4 <= width;
        let size = (SMALLEST_TEXT..=LARGEST_TEXT).rfind(fits);
        let Some(size) = size.filter(|_| self.cells.len() <= MOST_TEXTS) else { return };
        for ((place, bin), &ground) in self.cells.iter().zip(colours) {
            let mark = Mark::in_cell(text(bin.largest_value), place.centre(), size, ground);
            self.frame.drawing.overlay.push(mark);
        }
    }

    fn mark_seams(&mut self, seams: &[Segment]) {
        let Frame { x, y, drawing, legend, .. } = &mut self.frame;
        for seam in seams {
            let ends = seam.map(|[down, across]| (x.between(across), y.between(down)));
            drawing.overlay.push(Mark::Line { ends, colour: palette::INK });
        }
        if !seams.is_empty() {
            let first_line =
                legend.iter().take_while(|(key, _)| matches!(key, Key::Fill(_))).count();
            let words = "seams of the proved cones".to_owned();
            legend.insert(first_line, (Key::Level(palette::INK), words));
        }
    }

    /// Among outcomes an exception shows by its colour, unless most cells are mixed.
    fn needs_marks(&self, meaning: &Meaning) -> bool {
        let mixed = || self.bins().filter(|bin| bin.outcome().is_none()).count();
        !matches!(meaning, Meaning::Outcomes)
            || self.cell.0.min(self.cell.1) >= OUTLINED
            || 4 * mixed() > self.cells.len()
    }

    /// Outlines the cells with an exception, or blackens them where they are too small for that.
    fn mark_exceptions(&mut self, words: String, colours: &mut [Colour]) {
        let side = self.cell.0.min(self.cell.1);
        let is_outlined = side >= OUTLINED;
        let is_few = self.bins().filter(|bin| bin.has_exception).count() <= MOST_RINGS;
        let overlay = &mut self.frame.drawing.overlay;
        for ((place, _), colour) in self.cells.iter().zip(colours).filter(|it| it.0.1.has_exception)
        {
            if is_outlined {
                overlay.extend(place.outline(if side > 30 { 3 } else { 2 }, palette::EXCEPTION));
                continue;
            }
            *colour = palette::EXCEPTION;
            if is_few {
                overlay.push(Mark::Ring { centre: place.centre(), radius: 9, colour: *colour });
            }
        }
        let key = if is_outlined { Key::Outline } else { Key::Fill };
        let words = if self.is_binned { format!("cells with the {words}") } else { words };
        let legend = &mut self.frame.legend;
        let first_line = legend.iter().take_while(|(key, _)| matches!(key, Key::Fill(_))).count();
        legend.insert(first_line, (key(palette::EXCEPTION), words));
    }
}
