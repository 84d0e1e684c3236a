//! The share of matches at each lag, in which a near-period stands out as a peak.

use super::drawing::{Drawing, Mark, Rectangle};
use super::frame::{Frame, Key, Side};
use super::palette;
use super::subject::Subject;
use crate::error::{Error, Result};
use crate::pattern::lags::Lags;
use crate::prose::grouped;

/// The steps of the vertical axis in a share of 1.
const WHOLE: f64 = 10_000.0;

/// The most pixels of a bar's width.
const BAR: i32 = 24;

pub(super) fn draw(subject: &Subject) -> Result<Drawing> {
    let lags = subject.lags()?;
    let best = lags.best().ok_or_else(|| Error::input("lags need more values; raise --to"))?;
    let height = |count: u32| (f64::from(count) / lags.places as f64 * WHOLE).ceil() as i128;
    let top = lags.matches.iter().max().map_or(0, |&most| height(most)).max(100);
    let n = subject.index_name();
    let compared = match subject.has_saltus() {
        true => format!("share of equal steps G({n}) − G({n} − 1)"),
        false => format!("share with G({n}) = G({n} − lag)"),
    };
    let places = match lags.is_sample {
        true => format!("Matches at {} places spread over the last half", grouped(lags.places)),
        false => "Matches in the last half".to_owned(),
    };
    let label = if subject.is_sequence() { "lag" } else { "lag in table order" };
    let mut frame = Frame::chart(
        subject
            .heading(subject.title.between("How often the ", " match at each lag"), Some(places)),
        Side::new(label, 1..lags.matches.len() as i128 + 1),
        Side::new(compared, 0..top + 1).with_ticks(1, |step| format!("{}%", step as f64 / 100.0)),
    );
    let bins = frame.x.bins(1);
    for (index, counts) in lags.matches.chunks(bins.size as usize).enumerate() {
        let x = frame.x.span(bins.integers(index));
        let gap = (x.len() as i32 / 5).max((x.len() as i32 - BAR) / 2);
        let Some(&most) = counts.iter().max().filter(|most| **most > 0) else { continue };
        let y = frame.y.span(0..height(most) + 1);
        frame.drawing.cells.push((Rectangle { x: x.start + gap..x.end - gap, y }, palette::VALUE));
    }
    let bars = match bins.size {
        1 => "one lag".to_owned(),
        size => format!("the best of {} lags", grouped(size)),
    };
    frame.explain(Key::Fill(palette::VALUE), bars);
    let peak = height(lags.matches[best as usize - 1]);
    let centre = (frame.x.centre(best.into()), frame.y.centre(peak));
    frame.drawing.overlay.push(Mark::Dot { centre, radius: 5, colour: palette::ZERO });
    // Rounded down, so that 100% means all.
    let share = (lags.share(best) * 1000.0).floor() / 10.0;
    frame.explain(Key::Dot(palette::ZERO), format!("best near-period {}: {share}%", grouped(best)));
    Ok(frame.finish())
}

impl Subject<'_> {
    fn has_saltus(&self) -> bool {
        self.period.is_some_and(|period| period.saltus > 0)
    }

    fn lags(&self) -> Result<&Lags> {
        if let Some(lags) = self.lags.get() {
            return Ok(lags);
        }
        let lags = Lags::count(&self.table.values, self.has_saltus(), self.settings)?;
        Ok(self.lags.get_or_init(|| lags))
    }

    /// The period if the table is longer, the length of a grid's row, or the best near-period.
    pub(in crate::export) fn natural_width(&self) -> Result<u64> {
        if let Some(period) = self.period.filter(|it| it.period < self.table.positions()) {
            // One column would show no more than a list does.
            return Ok(if period.period == 1 {
                10.min(self.table.positions() - 1)
            } else {
                period.period
            });
        }
        if let (Some([_, across]), Some(axes)) = (self.plane(), self.table.shape.axes()) {
            return Ok(axes[across].len);
        }
        let (lags, square) = (self.lags()?, self.table.positions().isqrt());
        // Neighbours that are alike say nothing about a period.
        Ok(lags.best().filter(|&lag| lag > 1 && lags.share(lag) > 0.0).unwrap_or(square))
    }
}
