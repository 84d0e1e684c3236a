//! A drawing as SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use maud::{Markup, html};

use super::drawing::{Align, Drawing, Mark, Rectangle};
use super::palette::{self, Colour};
use super::render::FAMILY;

pub(super) fn document(drawing: &Drawing) -> Markup {
    let (width, height) = drawing.size;
    html! {
        svg width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            xmlns="http://www.w3.org/2000/svg" font-family=(FAMILY) text-anchor="middle" {
            (element(&Mark::fill(0..width, 0..height, palette::PAPER)))
            @for mark in &drawing.marks { (element(mark)) }
            (cells(drawing))
            @for mark in &drawing.overlay { (element(mark)) }
        }
    }
}

fn hex(colour: Colour) -> String {
    format!("#{:02x}{:02x}{:02x}", colour.0, colour.1, colour.2)
}

fn element(mark: &Mark) -> Markup {
    html! {
        @match mark {
            Mark::Fill(Rectangle { x, y }, colour) => {
                rect x=(x.start) y=(y.start) width=(x.len()) height=(y.len()) fill=(hex(*colour)) {}
            }
            Mark::Dot { centre: (x, y), radius, colour } => {
                circle cx=(x) cy=(y) r=(radius) fill=(hex(*colour)) {}
            }
            Mark::Ring { centre: (x, y), radius, colour } => {
                circle cx=(x) cy=(y) r=(radius) fill="none" stroke=(hex(*colour)) {}
            }
            Mark::Line { ends: [from, to], colour } => {
                line x1=(from.0) y1=(from.1) x2=(to.0) y2=(to.1) stroke=(hex(*colour)) stroke-width="2" {}
            }
            Mark::Text { text: words, baseline: (x, y), align, size, colour } => {
                @let anchor = match align {
                    Align::Left => Some("start"),
                    Align::Right => Some("end"),
                    Align::Centre | Align::Upwards => None,
                };
                @let turn = (*align == Align::Upwards).then(|| format!("rotate(-90 {x} {y})"));
                text x=(x) y=(y) font-size=(size) fill=(hex(*colour)) text-anchor=[anchor]
                    transform=[turn] { (words) }
            }
        }
        "\n"
    }
}

/// One stroked path for each colour and height. A `<rect>` would take 70 bytes; a dash takes 7.
fn cells(drawing: &Drawing) -> Markup {
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    for (Rectangle { x, y }, colour) in &drawing.cells {
        let dashes = paths.entry(((colour.0, colour.1, colour.2), y.len())).or_default();
        dashes.push((y.start, x.start, x.end));
    }
    html! {
        @for (((red, green, blue), height), dashes) in paths {
            path fill="none" stroke=(hex(plotters::style::RGBColor(red, green, blue))) stroke-width=(height)
                shape-rendering="crispEdges" d=(path(dashes, height)) {}
            "\n"
        }
    }
}

/// Each of the `dashes` is its top, its start and its end. Those that touch become one.
fn path(mut dashes: Vec<(i32, i32, i32)>, height: usize) -> String {
    dashes.sort_unstable();
    let (mut path, mut pen) = (format!("M0 {}", height as f64 / 2.0), (0, 0));
    for run in dashes.chunk_by(|left, right| (left.0, left.2) == (right.0, right.1)) {
        let ((top, start, _), (_, _, end)) = (run[0], run[run.len() - 1]);
        let _ = write!(path, "m{} {}h{}", start - pen.0, top - pen.1, end - start);
        pen = (end, top);
    }
    path
}
