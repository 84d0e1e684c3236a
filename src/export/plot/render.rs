//! Writes a drawing in either format, and turns it into pixels for PNG.

use std::fmt::Display;
use std::io::Write;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::{
    BitMapBackend, Circle, Color, DrawingArea, DrawingBackend, FontDesc, FontStyle, FontTransform,
    IntoDrawingArea,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::drawing::{Align, Drawing, Mark, Rectangle};
use super::{palette, svg};
use crate::error::{Error, ErrorKind, Result};

/// The name of the embedded font, and what an SVG viewer without it falls back to.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// The pixels of a PNG in one pixel of a drawing.
const ZOOM: i32 = 2;

/// The font size at which plotters gives an em of one pixel.
const SIZE_PER_EM: f64 = 1.164;

/// How far the baseline lies below the top anchor of plotters, in ems.
const BASELINE: f64 = 0.582;

/// A file format for plots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Pixels, fine enough to print.
    Png,
    /// Vector graphics whose text stays text.
    Svg,
}

impl ImageFormat {
    pub(super) fn write(self, drawing: &Drawing, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Png => png(drawing, out),
            Self::Svg => Ok(writeln!(out, "{}", svg::document(drawing).0)?),
        }
    }
}

fn png(drawing: &Drawing, out: &mut dyn Write) -> Result<()> {
    let (width, height) = ((drawing.size.0 * ZOOM) as u32, (drawing.size.1 * ZOOM) as u32);
    let mut pixels = vec![0; (3 * width * height) as usize];
    {
        let area = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        area.fill(&palette::PAPER).map_err(failure)?;
        drawing.marks.iter().try_for_each(|mark| draw(&area, mark))?;
        for (rectangle, colour) in &drawing.cells {
            draw(&area, &Mark::Fill(rectangle.clone(), *colour))?;
        }
        drawing.overlay.iter().try_for_each(|mark| draw(&area, mark))?;
        area.present().map_err(failure)?;
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Default);
    encoder.set_filter(png::FilterType::Up);
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(&pixels).and_then(|()| writer.finish()).map_err(failure)?;
    Ok(out.write_all(&file)?)
}

/// The pixels that `text` takes with an em of `size`.
pub(super) fn text_width(text: &str, size: i32) -> i32 {
    font(size).box_size(text).expect("the font is embedded").0 as i32
}

fn font(em: i32) -> FontDesc<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let font = dejavu::sans::regular();
        assert!(plotters::style::register_font(FAMILY, FontStyle::Normal, font).is_ok());
    });
    FontDesc::new(FAMILY.into(), f64::from(em) * SIZE_PER_EM, FontStyle::Normal)
}

fn draw(area: &DrawingArea<impl DrawingBackend, Shift>, mark: &Mark) -> Result<()> {
    let at = |(x, y): (i32, i32)| (x * ZOOM, y * ZOOM);
    let drawn = match mark {
        Mark::Fill(Rectangle { x, y }, colour) => {
            let corners = [at((x.start, y.start)), at((x.end, y.end))];
            area.draw(&plotters::element::Rectangle::new(corners, colour.filled()))
        }
        Mark::Dot { centre, radius, colour } => {
            area.draw(&Circle::new(at(*centre), radius * ZOOM, colour.filled()))
        }
        Mark::Ring { centre, radius, colour } => {
            let style = colour.stroke_width(ZOOM as u32);
            area.draw(&Circle::new(at(*centre), radius * ZOOM, style))
        }
        Mark::Line { ends, colour } => {
            let style = colour.stroke_width(2 * ZOOM as u32);
            area.draw(&plotters::element::PathElement::new(ends.map(at), style))
        }
        Mark::Text { text, baseline, align, size, colour } => {
            let ((x, y), em) = (at(*baseline), size * ZOOM);
            let rise = (f64::from(em) * BASELINE).round() as i32;
            let (top, anchor, turn) = match align {
                Align::Left => ((x, y - rise), HPos::Left, FontTransform::None),
                Align::Centre => ((x, y - rise), HPos::Center, FontTransform::None),
                Align::Right => ((x, y - rise), HPos::Right, FontTransform::None),
                Align::Upwards => ((x - rise, y), HPos::Center, FontTransform::Rotate270),
            };
            let style = font(em).transform(turn).color(colour);
            area.draw_text(text, &style.pos(Pos::new(anchor, VPos::Top)), top)
        }
    };
    drawn.map_err(failure)
}

fn failure(cause: impl Display) -> Error {
    Error::new(ErrorKind::Io, format_args!("cannot draw the plot: {cause}"))
}
