//! Pictures. Each kind turns a table into a `Drawing`, which `render` writes as PNG or SVG.

mod drawing;
mod frame;
mod palette;
mod render;
mod scale;
mod values;

use std::io::Write;

use super::Export;
use super::caption::Caption;
use crate::error::Result;
use crate::settings::Settings;

/// What a plot shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlotKind {
    /// The values against n, with the records, the preperiod and the period.
    Values,
}

/// A file format for plots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Pixels, fine enough to print.
    Png,
    /// Vector graphics whose text stays text.
    Svg,
}

impl Export<'_> {
    /// Draws the table. The time is linear in the table; the memory and the file's size are bounded.
    pub fn plot(
        &self,
        kind: PlotKind,
        format: ImageFormat,
        out: &mut dyn Write,
        settings: &Settings,
    ) -> Result<()> {
        let caption = Caption::new(self, settings)?;
        let drawing = match kind {
            PlotKind::Values => values::draw(self.table, &caption, settings)?,
        };
        match format {
            ImageFormat::Png => render::png(&drawing, out),
            ImageFormat::Svg => render::svg(&drawing, out),
        }
    }
}
