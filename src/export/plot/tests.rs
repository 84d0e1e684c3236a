//! What plots promise, checked on their drawings.

use std::sync::Arc;

use super::drawing::{Align, Mark};
use super::*;
use crate::export::tests::{NAMES, image, scramble, sequence};
use crate::table::{Axis, Bounds, Cuboid, Table};
use PlotKind::{Diff, Heatmap, Histogram, Lags, Outcomes, Periods, Values, Wrap};

const KINDS: [PlotKind; 7] = [Values, Wrap, Diff, Lags, Histogram, Heatmap, Outcomes];

fn drawing(table: &Table, plot: impl Into<Plot>) -> Drawing {
    Subject::new(&Export::new(table), &Settings::default()).unwrap().draw(plot.into()).unwrap()
}

fn of_game(game: &str, to: u64, plot: impl Into<Plot>) -> Drawing {
    let (game, settings) = (game.parse().unwrap(), Settings::default());
    let table = crate::table(&game, &Bounds::up_to(to), &settings).unwrap();
    let export = Export::new(&table).with_game(&game);
    Subject::new(&export, &settings).unwrap().draw(plot.into()).unwrap()
}

fn square(side: u64, value: impl Fn(u64) -> u64) -> Table {
    let axes = vec![Axis { first: 0, len: side }; 2];
    let shape = Cuboid::new(vec!["a".into(), "b".into()], axes).unwrap();
    Table::new(Arc::new(shape), (0..side * side).map(value).collect())
}

fn texts(marks: &[Mark]) -> Vec<&str> {
    let texts = marks.iter().filter_map(|mark| match mark {
        Mark::Text { text, .. } => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}

#[track_caller]
fn assert_says(drawing: &Drawing, words: &str) {
    let texts = texts(&drawing.marks);
    assert!(texts.iter().any(|text| text.contains(words)), "`{words}` is not in {texts:?}");
}

fn cells_of(drawing: &Drawing, colour: palette::Colour) -> usize {
    drawing.cells.iter().filter(|cell| cell.1 == colour).count()
}

#[test]
fn kayles_wrapped_at_its_period_outlines_its_fourteen_exceptions() {
    let drawing = of_game("kayles", 100, Wrap);
    assert_says(&drawing, "14 exceptions");
    let edges = drawing.overlay.iter().filter(|mark| matches!(mark, Mark::Fill(..)));
    assert_eq!((edges.count(), texts(&drawing.overlay).len()), (4 * 14, 101));
    assert_says(&of_game("kayles", 200, Diff), "the last at n = 70");
    assert_says(&of_game("kayles", 1000, Lags), "best near-period 12: 100%");
    assert_says(&of_game("kayles", 1000, Histogram), "rare, popcount(G & 0b1111) even: 9");
}

#[test]
fn the_seams_of_cones_are_drawn_with_their_slopes() {
    let slope = |mark: &Mark| match mark {
        Mark::Line { ends: [from, to], .. } => {
            Some((100.0 * f64::from(to.1 - from.1) / f64::from(to.0 - from.0)).round())
        }
        _ => None,
    };
    let slopes =
        |game| Vec::from_iter(of_game(game, 100, Outcomes).overlay.iter().filter_map(slope));
    assert_eq!(slopes("data/three-vectors.game"), [75.0, 58.0]);
    assert_eq!(slopes("wythoff"), [0.0; 0]);
}

#[test]
fn a_saltus_is_taken_out() {
    assert_says(&of_game("lasker", 200, Wrap), "less 4 a row");
    assert_says(&of_game("lasker", 200, Plot::from(Diff).with_width(8)), "saltus 8, in 192 of 193");
    assert_says(&of_game("lasker", 200, Lags), "best near-period 4: 100%");
}

#[test]
fn values_beyond_the_reach_of_floats_keep_their_colours() {
    let drawing = drawing(&square(2, |rank| (1 << 60) + rank), Heatmap);
    assert_says(&drawing, "1,152,921,504,606,846,979");
    assert_eq!(cells_of(&drawing, drawing.cells[1].1), 1);
}

#[test]
fn a_lone_value_among_a_million_gets_its_own_dark_cell() {
    for (common, lone) in [(5, 6), (0, 1), (u64::MAX, 1), (1, u64::MAX)] {
        let table = sequence(0, (0..1 << 20).map(|n| if n == 777_777 { lone } else { common }));
        assert_eq!(cells_of(&drawing(&table, Values), palette::DENSITY[0]), 1);
    }
}

#[test]
fn a_lone_zero_is_apart_from_the_small_values() {
    let table = sequence(0, (0..100_000).map(|n| if n == 5000 { 0 } else { 1 + n % 2 * n }));
    let (zeros, others): (Vec<_>, Vec<_>) =
        drawing(&table, Values).cells.into_iter().partition(|cell| cell.1 == palette::ZERO);
    assert_eq!(zeros.len(), 1);
    assert!(others.iter().all(|(cell, _)| cell.y.end <= zeros[0].0.y.start));
}

#[test]
fn a_lone_break_of_a_period_survives_binning() {
    // Early it is an exception to the period; late it leaves the table without one.
    for place in [1234u64, 400_123] {
        let value = |n| (scramble(n % 1000) + u64::from(n == place)) % 7;
        let table = sequence(-50, (0..500_000).map(value));
        let wrapped = drawing(&table, Plot::default().with_width(1000));
        assert_eq!(cells_of(&wrapped, palette::EXCEPTION), 1);
        let last = format!("departures: 2, the last at n = {}", crate::prose::grouped(place - 50));
        assert_says(&drawing(&table, Plot::from(Diff).with_width(1000)), &last);
    }
}

#[test]
fn a_lone_value_of_a_large_grid_has_a_colour_of_its_own() {
    for (common, lone) in [(5, 6), (5, 4), (5, 0), (0, 5)] {
        let table = square(900, |rank| if rank == 123_456 { lone } else { common });
        for kind in [Heatmap, Outcomes].into_iter().take(if common * lone == 0 { 2 } else { 1 }) {
            let drawing = drawing(&table, kind);
            assert_eq!(cells_of(&drawing, drawing.cells[0].1), drawing.cells.len() - 1);
        }
    }
}

#[test]
fn a_small_grid_has_its_numbers_and_a_larger_table_is_sliced() {
    let drawing = of_game("nim:3", 1, Plot::default());
    assert_eq!(texts(&drawing.overlay), ["0", "1", "1", "0"]);
    assert_says(&drawing, "Slice a = 0");
    assert_eq!(texts(&of_game("wythoff", 1, Outcomes).overlay), ["P", "N", "N", "N"]);
}

#[test]
fn a_map_of_periods_is_logarithmic() {
    let drawing = drawing(&square(2, |rank| [0, 1, 100, 10_000][rank as usize]), Periods);
    assert_says(&drawing, "no period proved");
    assert!([23, 24].map(|middle| palette::shade(middle, 48)).contains(&drawing.cells[2].1));
}

#[test]
fn no_text_is_clipped_or_lies_on_other_text() {
    let tables = [
        sequence(-7, [3, 0, u64::MAX, 1]),
        sequence(i64::MAX - 3000, (0..3000).map(scramble)),
        sequence(i64::MIN, (0..500).map(|n| n % 2)),
        sequence(0, [0; 9]),
        square(4, |rank| rank % 3),
        square(61, |rank| scramble(rank) % 100_000),
    ];
    for (table, kind) in tables.iter().flat_map(|table| KINDS.map(|kind| (table, kind))) {
        let drawing = drawing(table, kind);
        let mut boxes: Vec<[i32; 4]> = Vec::new();
        for mark in &drawing.marks {
            let Mark::Text { text, baseline: (x, y), align, size, .. } = mark else { continue };
            let width = render::text_width(text, *size);
            let [left, top, right, bottom] = match align {
                Align::Left => [*x, y - size, x + width, *y],
                Align::Centre => [x - width / 2, y - size, x + width / 2, *y],
                Align::Right => [x - width, y - size, *x, *y],
                Align::Upwards => [x - size, y - width / 2, *x, y + width / 2],
            };
            let inside = left.min(top) >= 0 && right <= drawing.size.0 && bottom <= drawing.size.1;
            let meets =
                |it: &[i32; 4]| left < it[2] && it[0] < right && top < it[3] && it[1] < bottom;
            assert!(inside && !boxes.iter().any(meets), "{kind:?}: {text}");
            boxes.push([left, top, right, bottom]);
        }
    }
}

#[test]
fn names_stay_text_in_svg() {
    let columns = vec!["kind".to_owned(), "<i>\u{1}".to_owned()];
    let shape = Cuboid::new(columns, vec![Axis { first: 0, len: 3 }, Axis { first: 0, len: 2 }]);
    let shape = shape.unwrap().with_kinds(NAMES.map(String::from).into());
    let table = Table::new(Arc::new(shape), (0..6).collect());
    let svg = image(&Export::new(&table).with_title(NAMES[0]), Heatmap, ImageFormat::Svg);
    let svg = String::from_utf8(svg).unwrap();
    assert_eq!(svg.matches("&lt;b&gt;&amp;&quot;").count(), 2);
    assert!(svg.contains("=1+1") && svg.contains("50%_x") && svg.contains("&lt;i&gt;"));
    assert!(!svg.contains("<b>") && !svg.contains('\u{1}'));
}

#[test]
fn a_grid_of_noise_stays_under_two_megabytes() {
    for side in [50, 400] {
        let table = square(side, |rank| scramble(rank) % if side < 100 { 10 } else { 1000 });
        for format in [ImageFormat::Png, ImageFormat::Svg] {
            let file = image(&Export::new(&table), Heatmap, format);
            assert!((50_000..2_000_000).contains(&file.len()), "{} bytes", file.len());
        }
    }
}
