//! Pictures. Each kind turns a `Subject` into a `Drawing`, which `render` writes as PNG or SVG.

mod density;
mod diff;
mod drawing;
mod first_moves;
mod frame;
mod heatmap;
mod histogram;
mod lags;
mod lists;
mod palette;
mod raster;
mod render;
mod scale;
mod seams;
mod shading;
mod subject;
mod svg;
#[cfg(test)]
mod tests;
mod values;
mod wrap;

use std::io::Write;

use super::rows::value_name;
use super::table::Export;
use crate::error::{Error, Result};
use crate::settings::Settings;
use drawing::Drawing;
pub(super) use palette::colours_for_scripts;
pub use render::ImageFormat;
use shading::Meaning;
pub(super) use subject::Subject;

/// What a plot shows.
///
/// The first four read a table that is no sequence in table order. The heatmap and the outcomes
/// of a sequence are wrapped, and those of three coordinates or more show the first slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum PlotKind {
    /// The values against n, with the records, the preperiod and the period.
    Values,
    /// The values in rows of one width, so that a period shows as stripes.
    Wrap,
    /// Where G(n + width) − G(n) departs from the saltus.
    Diff,
    /// The share of matches at each lag, which shows near-periods.
    Lags,
    /// How often each value occurs, with the rare values apart from the common ones.
    Histogram,
    /// The values of two coordinates, or of a slice of more, as colours.
    Heatmap,
    /// Who wins, over two coordinates.
    Outcomes,
    /// The proved periods of a sweep over two names, as a heatmap on a logarithmic scale.
    Periods,
}

/// Which plot to draw. By default, the kind that suits the table.
///
/// ```
/// use nimbers::{Bounds, Export, Game, ImageFormat, Plot, PlotKind, Settings};
///
/// let (game, settings) = (Game::parse("kayles")?, Settings::default());
/// let table = nimbers::table(&game, &Bounds::up_to(200), &settings)?;
/// let (plot, mut svg) = (Plot::from(PlotKind::Wrap).with_width(24), Vec::new());
/// Export::new(&table).with_game(&game).plot(plot, ImageFormat::Svg, &mut svg, &settings)?;
/// assert!(String::from_utf8_lossy(&svg).contains("14 exceptions"));
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plot {
    kind: Option<PlotKind>,
    width: Option<u64>,
}

impl Plot {
    /// Sets the length of a wrapped row, or the lag of [`PlotKind::Diff`]. The default is the
    /// period, or else the best near-period. A plot with a width and no kind is wrapped.
    #[must_use]
    pub fn with_width(self, width: u64) -> Self {
        Self { width: Some(width), ..self }
    }
}

impl From<PlotKind> for Plot {
    fn from(kind: PlotKind) -> Self {
        Self { kind: Some(kind), width: None }
    }
}

impl Export<'_> {
    /// Draws the table as a [`Plot`] or a [`PlotKind`] says. The time is linear in the table; the
    /// memory and the file's size are bounded.
    pub fn plot(
        &self,
        plot: impl Into<Plot>,
        format: ImageFormat,
        out: &mut dyn Write,
        settings: &Settings,
    ) -> Result<()> {
        self.as_plotted(settings, |export| {
            Subject::new(export, settings)?.write(plot.into(), format, out)
        })
    }
}

impl Subject<'_> {
    pub(super) fn write(&self, plot: Plot, format: ImageFormat, out: &mut dyn Write) -> Result<()> {
        format.write(&self.draw(plot)?, out)
    }

    /// The kinds that say something about this table, the most telling first.
    pub(super) fn suitable_kinds(&self) -> &'static [PlotKind] {
        use PlotKind::{Diff, Heatmap, Histogram, Lags, Outcomes, Values, Wrap};
        let is_long_sequence = self.is_sequence() && self.table.positions() > 3;
        match (self.plane(), self.table.holds_outcomes()) {
            (Some(_), false) => &[Heatmap, Outcomes, Histogram],
            (Some(_), true) => &[Outcomes, Histogram],
            (None, false) if is_long_sequence => &[Values, Wrap, Diff, Lags, Histogram],
            (None, true) if is_long_sequence => &[Outcomes, Lags, Histogram],
            (None, _) if self.line().is_some() => &[Values, Histogram],
            (None, _) => &[Histogram],
        }
    }

    fn draw(&self, plot: Plot) -> Result<Drawing> {
        use PlotKind::{Diff, Heatmap, Histogram, Lags, Outcomes, Periods, Values, Wrap};
        let kind = plot.kind.or(plot.width.map(|_| Wrap)).unwrap_or(self.suitable_kinds()[0]);
        let width = || match plot.width {
            Some(0) => Err(Error::input("the width must be at least 1")),
            Some(width) => Ok(width),
            None => self.natural_width(),
        };
        match (kind, self.plane()) {
            (Wrap, _) | (Heatmap, None) => wrap::draw(self, width()?, false),
            (Outcomes, None) => wrap::draw(self, width()?, true),
            (Diff, _) => diff::draw(self, width()?),
            _ if plot.width.is_some() => Err(Error::input(
                "this kind of plot has no width; drop --width, or choose --kind wrap or diff",
            )),
            (Values, _) => values::draw(self),
            (Lags, _) => lags::draw(self),
            (Histogram, _) => histogram::draw(self),
            (Heatmap, Some(plane)) if !self.table.holds_outcomes() => {
                heatmap::draw(self, plane, &Meaning::numbers(self.table, value_name(self.table)))
            }
            (Heatmap | Outcomes, Some(plane)) => heatmap::draw(self, plane, &Meaning::Outcomes),
            (Periods, plane) => {
                let last_two = self.table.columns().len().checked_sub(2).map(|it| [it, it + 1]);
                let needs = || Error::input("a map of periods needs two parameters");
                heatmap::draw(self, plane.or(last_two).ok_or_else(needs)?, &Meaning::periods())
            }
        }
    }
}
