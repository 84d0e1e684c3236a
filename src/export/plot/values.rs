//! The values against n: a dot each, or a density where there are more of them than pixels.

use super::drawing::{Drawing, Mark, Rectangle};
use super::frame::{Frame, Key, Side};
use super::palette;
use super::scale::grouped;
use crate::error::{Error, Result};
use crate::export::caption::Caption;
use crate::export::rows::{for_each_block, sequence_axis, value_name, value_range};
use crate::pattern::Periodicity;
use crate::settings::Settings;
use crate::table::Table;

/// Closer rings would merge into a smear, so a record near the last one drawn gets none.
const RING_GAP: i32 = 9;

/// The height of the line of zeros, and the most that the line of any one value gets.
const BAND: i32 = 8;

pub(super) fn draw(table: &Table, caption: &Caption, settings: &Settings) -> Result<Drawing> {
    let axis = sequence_axis(table).ok_or_else(|| {
        Error::input("a plot of values needs one sequence with a consecutive index")
    })?;
    let (least, largest) = value_range(table, settings)?.into_inner();
    let lowest = if least > largest / 2 { least } else { 0 };
    let first = i128::from(axis.first);
    let mut frame = Frame::new(
        caption.title.as_deref().unwrap_or("Nimbers"),
        &caption.subtitle().unwrap_or_default(),
        Side { label: &table.columns()[0], integers: first..first + i128::from(axis.len) },
        Side { label: value_name(table), integers: lowest.into()..i128::from(largest) + 1 },
    );
    if let Some(pattern) = caption.periodicity() {
        mark_period(&mut frame, pattern);
    }
    mark_records(&mut frame, table, settings)?;
    if axis.len <= frame.area.x.len() as u64 {
        draw_dots(&mut frame, table);
    } else {
        draw_density(&mut frame, table, settings)?;
    }
    Ok(frame.finish())
}

fn mark_period(frame: &mut Frame, pattern: Periodicity) {
    let (preperiod, period) = (i128::from(pattern.preperiod), i128::from(pattern.period));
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
        frame.legend.push((Key::Fill(palette::HIGHLIGHT), format!("period {}", grouped(period))));
    }
    if band.len() >= 10 {
        for boundary in (start..shown.end).step_by(period as usize) {
            let x = frame.x.span(boundary..boundary).start;
            frame.add(Mark::fill(x..x + 1, height.clone(), palette::GRID));
        }
    }
    if start == preperiod {
        frame.add(Mark::fill(band.start - 1..band.start + 1, height, palette::BOUNDARY));
        frame
            .legend
            .push((Key::Line(palette::BOUNDARY), format!("preperiod {}", grouped(preperiod))));
    }
}

/// Rings the values that exceed all before them.
fn mark_records(frame: &mut Frame, table: &Table, settings: &Settings) -> Result<()> {
    let first = frame.x.integers().start;
    let (mut record, mut centres) = (None, Vec::<(i32, i32)>::new());
    let apart = |a: (i32, i32), b: (i32, i32)| (a.0 - b.0).abs().max((a.1 - b.1).abs()) >= RING_GAP;
    let mut latest = None;
    for_each_block::<u64>(table, settings, |start, values| {
        for (rank, &value) in (start..).zip(values) {
            if record < Some(value) {
                record = Some(value);
                let centre =
                    (frame.x.centre(first + i128::from(rank)), frame.y.centre(value.into()));
                if centres.last().is_none_or(|&last| apart(last, centre)) {
                    centres.push(centre);
                }
                latest = Some(centre);
            }
        }
        Ok(())
    })?;
    // The largest value always has its ring.
    centres.pop();
    for centre in centres.into_iter().chain(latest) {
        frame.add(Mark::Ring { centre, radius: 7, colour: palette::FAINT_INK });
    }
    let words = format!("record values, up to {}", grouped(record.unwrap_or(0)));
    frame.legend.push((Key::Ring(palette::FAINT_INK), words));
    Ok(())
}

fn draw_dots(frame: &mut Frame, table: &Table) {
    let radius = (frame.x.pixels() / table.positions() as i32).clamp(2, 4);
    for (n, value) in frame.x.integers().zip(table.values.iter()) {
        let centre = (frame.x.centre(n), frame.y.centre(value.into()));
        let colour = if value == 0 { palette::ZERO } else { palette::VALUE };
        frame.add(Mark::Dot { centre, radius, colour });
    }
    let keys = [(palette::ZERO, "0 (player to move loses)"), (palette::VALUE, "other values")];
    frame.legend.splice(..0, keys.map(|(colour, words)| (Key::Dot(colour), words.to_owned())));
}

/// Counts every position into a bin, and draws every bin that is not empty.
fn draw_density(frame: &mut Frame, table: &Table, settings: &Settings) -> Result<()> {
    let first = frame.x.integers().start;
    let (columns, rows) = (frame.x.bins(first), frame.y.bins(frame.y.integers().start.max(1)));
    // Each column has a slot for its zeros, then one for each row.
    let slots = 1 + rows.count;
    let mut counts = vec![0u64; columns.count * slots];
    for_each_block::<u64>(table, settings, |start, values| {
        for (n, &value) in (first + i128::from(start)..).zip(values) {
            let slot = if value == 0 { 0 } else { 1 + rows.index(value.into()) };
            counts[columns.index(n) * slots + slot] += 1;
        }
        Ok(())
    })?;

    let fullest = counts.chunks(slots).flat_map(|column| &column[1..]).max();
    let limits = shade_limits(fullest.copied().unwrap_or(0));
    for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let (mut y, colour) = match (index % slots).checked_sub(1) {
            Some(row) => {
                let shade = limits.partition_point(|&limit| limit < count);
                (frame.y.span(rows.integers(row)), shade_colour(shade, limits.len()))
            }
            None => {
                let zero = frame.y.span(0..0).end.max(frame.y.span(1..1).end + BAND);
                (frame.y.span(1..1).end..zero, palette::ZERO)
            }
        };
        if y.len() as i32 > BAND {
            let top = (y.start + y.end - BAND) / 2;
            y = top..top + BAND;
        }
        let x = frame.x.span(columns.integers(index / slots));
        frame.drawing.cells.push((Rectangle { x, y }, colour));
    }

    frame.legend.insert(0, (Key::Fill(palette::ZERO), "0 (player to move loses)".to_owned()));
    let heading =
        format!("positions in a bin of {} × {}:", grouped(columns.size), grouped(rows.size));
    frame.legend.push((Key::Heading, heading));
    for (shade, &limit) in limits.iter().enumerate() {
        let words = if limit <= 2 { grouped(limit) } else { format!("≤ {}", grouped(limit)) };
        frame.legend.push((Key::Fill(shade_colour(shade, limits.len())), words));
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::Export;
    use crate::export::tests::sequence;

    fn drawing(table: &Table) -> Drawing {
        let settings = Settings::default();
        draw(table, &Caption::new(&Export::new(table), &settings).unwrap(), &settings).unwrap()
    }

    #[test]
    fn a_lone_value_among_a_million_gets_its_own_dark_cell() {
        for (common, lone) in [(5, 6), (0, 1), (u64::MAX, 1), (1, u64::MAX)] {
            let table = sequence(0, (0..1 << 20).map(|n| if n == 777_777 { lone } else { common }));
            let drawing = drawing(&table);
            let dark = drawing.cells.iter().filter(|(_, colour)| *colour == palette::DENSITY[0]);
            assert_eq!(dark.count(), 1);
        }
    }

    #[test]
    fn a_lone_zero_is_apart_from_the_small_values() {
        let table = sequence(0, (0..100_000).map(|n| if n == 5000 { 0 } else { 1 + n % 2 * n }));
        let cells = drawing(&table).cells;
        let (zeros, others): (Vec<_>, Vec<_>) =
            cells.into_iter().partition(|(_, colour)| *colour == palette::ZERO);
        assert_eq!(zeros.len(), 1);
        assert!(others.iter().all(|(cell, _)| cell.y.end <= zeros[0].0.y.start));
    }
}
