//! Writes a drawing as PNG or SVG.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::{
    BitMapBackend, Circle, Color, DrawingArea, DrawingBackend, FontDesc, FontStyle, FontTransform,
    IntoDrawingArea, SVGBackend,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::drawing::{Align, Drawing, Mark, Rectangle};
use super::palette;
use crate::error::{Error, ErrorKind, Result};

/// The name of the embedded font, and what an SVG viewer without it falls back to.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// The backends of plotters size and place text differently; these figures make them agree.
struct Surface {
    /// Device pixels in one pixel of a drawing.
    zoom: i32,
    /// The font size that gives an em of one pixel.
    size_per_em: f64,
    /// How far the baseline lies below a text's top anchor, in ems.
    baseline: f64,
}

const BITMAP: Surface = Surface { zoom: 2, size_per_em: 1.164, baseline: 0.582 };
const VECTOR: Surface = Surface { zoom: 1, size_per_em: 1.24, baseline: 0.76 };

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
            Self::Svg => svg(drawing, out),
        }
    }
}

fn png(drawing: &Drawing, out: &mut dyn Write) -> Result<()> {
    let (width, height) = BITMAP.size(drawing);
    let mut pixels = vec![0; (3 * width * height) as usize];
    {
        let area = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        area.fill(&palette::PAPER).map_err(failure)?;
        BITMAP.draw_marks(&area, &drawing.marks)?;
        for (rectangle, colour) in &drawing.cells {
            BITMAP.draw(&area, &Mark::Fill(rectangle.clone(), *colour))?;
        }
        BITMAP.draw_marks(&area, &drawing.overlay)?;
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

fn svg(drawing: &Drawing, out: &mut dyn Write) -> Result<()> {
    let (width, height) = drawing.size;
    write!(out, r#"<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#)?;
    writeln!(out, r#"xmlns="http://www.w3.org/2000/svg">"#)?;
    write_marks(drawing, &[Mark::fill(0..width, 0..height, palette::PAPER)], out)?;
    write_marks(drawing, &drawing.marks, out)?;
    write_cells(drawing, out)?;
    write_marks(drawing, &drawing.overlay, out)?;
    Ok(writeln!(out, "</svg>")?)
}

/// The elements alone, without the document that plotters puts around them.
fn write_marks(drawing: &Drawing, marks: &[Mark], out: &mut dyn Write) -> Result<()> {
    let mut document = String::new();
    let backend = SVGBackend::with_string(&mut document, VECTOR.size(drawing));
    VECTOR.draw_marks(&backend.into_drawing_area(), marks)?;
    let elements = document.split_once('>').map_or("", |(_, elements)| elements);
    Ok(write!(out, "{}", elements.trim().trim_end_matches("</svg>"))?)
}

/// One stroked path for each colour and height. A `<rect>` would take 90 bytes; a dash takes 7.
fn write_cells(drawing: &Drawing, out: &mut dyn Write) -> Result<()> {
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    for (Rectangle { x, y }, colour) in &drawing.cells {
        paths.entry((colour.rgb(), y.len())).or_default().push((y.start, x.start, x.end));
    }
    for (((red, green, blue), height), mut dashes) in paths {
        dashes.sort_unstable();
        write!(out, r##"<path fill="none" stroke="#{red:02x}{green:02x}{blue:02x}" "##)?;
        write!(out, r#"stroke-width="{height}" shape-rendering="crispEdges" "#)?;
        write!(out, r#"d="M0 {}"#, height as f64 / 2.0)?;
        let mut pen = (0, 0);
        for run in dashes.chunk_by(|left, right| (left.0, left.2) == (right.0, right.1)) {
            let ((top, start, _), (_, _, end)) = (run[0], run[run.len() - 1]);
            write!(out, "m{} {}h{}", start - pen.0, top - pen.1, end - start)?;
            pen = (end, top);
        }
        writeln!(out, r#""/>"#)?;
    }
    Ok(())
}

/// The pixels that `text` takes with an em of `size`.
pub(super) fn text_width(text: &str, size: i32) -> i32 {
    BITMAP.font(size).box_size(text).expect("the font is embedded").0 as i32
}

impl Surface {
    fn size(&self, drawing: &Drawing) -> (u32, u32) {
        ((drawing.size.0 * self.zoom) as u32, (drawing.size.1 * self.zoom) as u32)
    }

    fn font(&self, em: i32) -> FontDesc<'static> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let font = dejavu::sans::regular();
            assert!(plotters::style::register_font(FAMILY, FontStyle::Normal, font).is_ok());
        });
        FontDesc::new(FAMILY.into(), f64::from(em) * self.size_per_em, FontStyle::Normal)
    }

    fn draw_marks(
        &self,
        area: &DrawingArea<impl DrawingBackend, Shift>,
        marks: &[Mark],
    ) -> Result<()> {
        marks.iter().try_for_each(|mark| self.draw(area, mark))?;
        area.present().map_err(failure)
    }

    fn draw(&self, area: &DrawingArea<impl DrawingBackend, Shift>, mark: &Mark) -> Result<()> {
        let at = |(x, y): (i32, i32)| (x * self.zoom, y * self.zoom);
        let drawn = match mark {
            Mark::Fill(Rectangle { x, y }, colour) => {
                let corners = [at((x.start, y.start)), at((x.end, y.end))];
                area.draw(&plotters::element::Rectangle::new(corners, colour.filled()))
            }
            Mark::Dot { centre, radius, colour } => {
                area.draw(&Circle::new(at(*centre), radius * self.zoom, colour.filled()))
            }
            Mark::Ring { centre, radius, colour } => {
                let style = colour.stroke_width(self.zoom as u32);
                area.draw(&Circle::new(at(*centre), radius * self.zoom, style))
            }
            Mark::Line { ends, colour } => {
                let style = colour.stroke_width(2 * self.zoom as u32);
                area.draw(&plotters::element::PathElement::new(ends.map(at), style))
            }
            Mark::Text { text, baseline, align, size, colour } => {
                let ((x, y), em) = (at(*baseline), size * self.zoom);
                let rise = (f64::from(em) * self.baseline).round() as i32;
                let (top, anchor, turn) = match align {
                    Align::Left => ((x, y - rise), HPos::Left, FontTransform::None),
                    Align::Centre => ((x, y - rise), HPos::Center, FontTransform::None),
                    Align::Right => ((x, y - rise), HPos::Right, FontTransform::None),
                    Align::Upwards => ((x - rise, y), HPos::Center, FontTransform::Rotate270),
                };
                let style = self.font(em).transform(turn).color(colour);
                area.draw_text(text, &style.pos(Pos::new(anchor, VPos::Top)), top)
            }
        };
        drawn.map_err(failure)
    }
}

fn failure(cause: impl Display) -> Error {
    Error::new(ErrorKind::Io, format_args!("cannot draw the plot: {cause}"))
}
