//! The values against n: a dot each, or a density where there are more of them than pixels.

use std::collections::VecDeque;

use super::density::{BAND, Density};
use super::drawing::{Drawing, Mark, Point, Rectangle};
use super::frame::{Frame, Key, Side};
use super::palette;
use super::subject::{Subject, for_each_position, zero_in_words};
use super::wrap::exceptions_in_words;
use crate::error::Result;
use crate::export::caption::Period;
use crate::prose::grouped;

/// Closer rings would merge into a smear, so a record near the last one drawn gets none.
const RING_GAP: i32 = 12;

/// The most exceptions that are marked one by one.
const MOST_SQUARES: usize = 100;

pub(super) fn draw(subject: &Subject) -> Result<Drawing> {
    let table = subject.table;
    let across = match subject.line() {
        Some(column) => Side::new(&table.columns()[column], subject.extent[column].clone()),
        None => Side::new(subject.index_label(), subject.indices()),
    };
    let up = subject.value_side(subject.shown_values()?);
    let mut frame = Frame::chart(subject.heading(subject.title.to_string(), None), across, up);
    let has_dots = table.positions() <= frame.area.x.len() as u64;
    let key = if has_dots { Key::Dot } else { Key::Fill };
    let (zero, others) = match table.holds_outcomes() {
        true => ("P (player to move loses)", "other outcomes"),
        false => (zero_in_words(table), "other values"),
    };
    frame.explain(key(palette::ZERO), zero);
    if has_dots {
        frame.explain(key(palette::VALUE), others);
    }
    if let Some(period) = subject.period {
        mark_period(&mut frame, period);
    }
    if let Some(period) = subject.whole_period() {
        mark_exceptions(&mut frame, subject, period)?;
    }
    if !table.holds_outcomes() {
        mark_records(&mut frame, subject)?;
    }
    if has_dots { draw_dots(&mut frame, subject) } else { draw_density(&mut frame, subject) }?;
    Ok(frame.finish())
}

/// A sequence with gaps keeps its own coordinate.
fn for_each_point(subject: &Subject, mut visit: impl FnMut(i128, u64)) -> Result<()> {
    let Some(column) = subject.line().filter(|_| !subject.is_sequence()) else {
        return subject.for_each(visit);
    };
    for_each_position(subject.table, subject.table.positions(), subject.settings, |at, value| {
        visit(at[column].into(), value);
    })
}

fn mark_period(frame: &mut Frame, pattern: Period) {
    let (preperiod, period) = (pattern.preperiod, i128::from(pattern.period));
    let (shown, height) = (frame.x.integers(), frame.area.y.clone());
    // The first period that begins within the plot.
    let start = preperiod.max(shown.start + (preperiod - shown.start).rem_euclid(period));
    if start >= shown.end {
        return;
    }
    let band = frame.x.span(start..start + period);
    if band.len() > 2 {
        // Beneath the grid lines.
        frame.drawing.marks.insert(0, Mark::fill(band.clone(), height.clone(), palette::HIGHLIGHT));
        frame.explain(Key::Fill(palette::HIGHLIGHT), format!("period {}", grouped(period)));
    }
    if band.len() >= 10 {
        for boundary in (start..shown.end).step_by(period as usize) {
            let x = frame.x.span(boundary..boundary).start;
            frame.add(Mark::fill(x..x + 1, height.clone(), palette::GRID));
        }
    }
    mark_preperiod(frame, preperiod);
}

pub(super) fn mark_preperiod(frame: &mut Frame, preperiod: i128) {
    if frame.x.integers().contains(&preperiod) {
        let x = frame.x.span(preperiod..preperiod).start;
        frame.add(Mark::fill(x - 1..x + 1, frame.area.y.clone(), palette::BOUNDARY));
        frame.explain(Key::Line(palette::BOUNDARY), format!("preperiod {}", grouped(preperiod)));
    }
}

/// Puts a square around each exception. If they are too many to tell apart, only the last gets one.
fn mark_exceptions(frame: &mut Frame, subject: &Subject, period: Period) -> Result<()> {
    let (mut latest, mut count, at) = (VecDeque::new(), 0, subject.values_by_index());
    subject.for_each(|n, value| {
        if period.has_exception(n, |n| at(n).map(i128::from)) {
            count += 1;
            latest.truncate(MOST_SQUARES - 1);
            latest.push_front((n, value));
        }
    })?;
    let mut words = exceptions_in_words(count);
    if count > MOST_SQUARES as u64 {
        latest.truncate(1);
        words = format!("the last of {words}");
    }
    for &(n, value) in &latest {
        let (x, y) = (frame.x.centre(n), frame.y.centre(value.into()));
        let square = Rectangle { x: x - 6..x + 6, y: y - 6..y + 6 };
        frame.drawing.overlay.extend(square.outline(2, palette::EXCEPTION));
    }
    if count > 0 {
        frame.explain(Key::Outline(palette::EXCEPTION), words);
    }
    Ok(())
}

/// Rings the values that exceed all before them.
fn mark_records(frame: &mut Frame, subject: &Subject) -> Result<()> {
    let (mut record, mut latest, mut centres) = (None, None, Vec::new());
    let apart = |a: Point, b: Point| (a.0 - b.0).abs().max((a.1 - b.1).abs()) >= RING_GAP;
    for_each_point(subject, |n, value| {
        if record < Some(value) {
            record = Some(value);
            let centre = (frame.x.centre(n), frame.y.centre(value.into()));
            if centres.last().is_none_or(|&last| apart(last, centre)) {
                centres.push(centre);
            }
            latest = Some(centre);
        }
    })?;
    // The largest value always has its ring.
    centres.pop();
    for centre in centres.into_iter().chain(latest) {
        frame.add(Mark::Ring { centre, radius: 9, colour: palette::FAINT_INK });
    }
    let words = format!("record values, up to {}", grouped(record.unwrap_or(0)));
    frame.explain(Key::Ring(palette::FAINT_INK), words);
    Ok(())
}

fn draw_dots(frame: &mut Frame, subject: &Subject) -> Result<()> {
    let radius = (frame.x.pixels() / subject.table.positions() as i32).clamp(2, 4);
    for_each_point(subject, |n, value| {
        let centre = (frame.x.centre(n), frame.y.centre(value.into()));
        let colour = if value == 0 { palette::ZERO } else { palette::VALUE };
        frame.add(Mark::Dot { centre, radius, colour });
    })
}

/// The zeros have a line of their own, so that no bin mixes them with small values.
fn draw_density(frame: &mut Frame, subject: &Subject) -> Result<()> {
    let mut density = Density::new(frame, frame.y.integers().start.max(1));
    let mut has_zero = vec![false; density.columns.count];
    for_each_point(subject, |n, value| match value {
        0 => has_zero[density.columns.index(n)] = true,
        _ => density.add(n, value.into()),
    })?;
    let top = frame.y.span(1..1).end.max(frame.y.centre(0) - BAND / 2);
    for column in (0..has_zero.len()).filter(|&column| has_zero[column]) {
        let x = frame.x.span(density.columns.integers(column));
        frame.drawing.cells.push((Rectangle { x, y: top..top + BAND }, palette::ZERO));
    }
    density.draw(frame, "positions");
    Ok(())
}
