//! Every format on the shapes that no heap game has.

use std::borrow::Cow;
use std::sync::Arc;

use super::*;
use crate::error::{ErrorKind, Result};
use crate::settings::Settings;
use crate::table::{Axis, Cuboid, Packed, Shape, Table};

pub(super) fn sequence(first: i64, values: impl IntoIterator<Item = u64>) -> Table {
    let values: Packed = values.into_iter().collect();
    Table::new(Arc::new(Cuboid::line(first, values.len())), values)
}

fn grid() -> Table {
    let axes = vec![Axis { first: 0, len: 2 }, Axis { first: 9, len: 2 }];
    let shape = Cuboid::new(vec!["row".into(), "col".into()], axes).unwrap();
    Table::new(Arc::new(shape), [0, 1, 300, 3].into_iter().collect())
}

pub(super) const NAMES: [&str; 3] = ["<b>&\"", "=1+1", "[50%_x"];

#[derive(Debug)]
struct Named([String; 1]);

impl Shape for Named {
    fn columns(&self) -> &[String] {
        &self.0
    }

    fn len(&self) -> u64 {
        NAMES.len() as u64
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        Some(position[0] as u64)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        position[0] = rank as i64;
    }

    fn label(&self, _: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        Some(NAMES[coordinate as usize].into())
    }
}

pub(super) fn named() -> Table {
    Table::new(Arc::new(Named(["position".into()])), (0..3).collect())
}

fn bytes(table: &Table, format: Format) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    Export::new(table).write(format, &mut out, &Settings::default()).map(|()| out)
}

pub(super) fn image(export: &Export, kind: PlotKind, format: ImageFormat) -> Vec<u8> {
    let mut file = Vec::new();
    export.plot(kind, format, &mut file, &Settings::default()).unwrap();
    file
}

pub(super) fn scramble(n: u64) -> u64 {
    (0..3).fold(n, |n, _| n.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31))
}

fn text(table: &Table, format: Format) -> String {
    String::from_utf8(bytes(table, format).unwrap()).unwrap()
}

#[test]
fn a_grid_has_one_row_per_position() {
    assert_eq!(text(&grid(), Format::Csv), "row,col,nimber\n0,9,0\n0,10,1\n1,9,300\n1,10,3\n");
    assert!(text(&grid(), Format::Text).ends_with("      0 |   [0]   1\n      1 |  300    3\n"));
    assert!(text(&grid(), Format::Latex).contains("row/col & 9 & 10 \\\\\n\\hline\n0 & 0 & 1 "));
    assert_eq!(bytes(&grid(), Format::Bfile).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn labels_stay_text() {
    let csv = text(&named(), Format::Csv);
    assert_eq!(csv, "position,nimber\n\"<b>&\"\"\",0\n'=1+1,1\n[50%_x,2\n");
    let json: serde_json::Value = serde_json::from_str(&text(&named(), Format::Json)).unwrap();
    assert_eq!(json[0], serde_json::json!({"position": NAMES[0], "nimber": 0}));
    let latex = text(&named(), Format::Latex);
    assert!(latex.contains(r"\textless{}b\textgreater{}\&") && latex.contains(r"{[}50\%\_x & 2"));
}

#[test]
fn a_title_stays_text() {
    let table = sequence(0, 0..5);
    let export = Export::new(&table).with_title("<b>&\n\\bye");
    let (svg, mut latex) = (image(&export, PlotKind::Values, ImageFormat::Svg), Vec::new());
    export.write(Format::Latex, &mut latex, &Settings::default()).unwrap();
    assert!(String::from_utf8(svg).unwrap().contains(r"&lt;b&gt;&amp; \bye"));
    assert!(latex.starts_with(b"% <b>& \\bye\n"));
}

#[test]
fn wrapped_rows_begin_at_multiples_of_the_width() {
    let text = text(&sequence(-2, 0..4), Format::Text);
    let rows: Vec<_> = text.lines().skip(2).collect();
    assert_eq!(rows, [format!("-10 |{}  0  1", " ".repeat(24)), "  0 |  2  3".to_owned()]);
}

#[test]
fn npy_is_shaped_like_a_box_and_flat_otherwise() {
    let file = bytes(&grid(), Format::Npy).unwrap();
    let (header, data) = file.split_at(128);
    assert!(String::from_utf8_lossy(header).contains("'shape': (2,2,)"));
    assert_eq!((header[8], header[127], data), (118, b'\n', &[0, 0, 1, 0, 44, 1, 3, 0][..]));
    assert!(String::from_utf8_lossy(&bytes(&named(), Format::Npy).unwrap()).contains("(3,)"));
}

#[test]
fn npy_has_the_narrowest_type() {
    for (largest, size) in [(255, 1), (256, 2), (65_536, 4), (1 << 32, 8)] {
        let mut table = sequence(0, [1, largest]);
        table.values.widen(64);
        let file = bytes(&table, Format::Npy).unwrap();
        assert!(String::from_utf8_lossy(&file).contains(&format!("u{size}'")));
        assert_eq!(file[128 + size..], largest.to_le_bytes()[..size]);
    }
}

#[test]
fn a_plot_of_noise_stays_under_two_megabytes() {
    let table = sequence(0, (0..300_000).map(|n| scramble(n) % 250));
    for format in [ImageFormat::Png, ImageFormat::Svg] {
        let file = image(&Export::new(&table), PlotKind::Values, format);
        assert!((50_000..2_000_000).contains(&file.len()), "{} bytes", file.len());
    }
}
