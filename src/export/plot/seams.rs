//! The borders between the cones of a law, as lines across a plane of its positions.

use std::ops::Range;

use crate::pattern::Cones;
use crate::pattern::cones::{Cut, Half};

/// The two ends of a line, each as a coordinate down and one across.
pub(super) type Segment = [[f64; 2]; 2];

/// The borders within `extent`, in the `plane` of two columns where the others have their first values.
pub(super) fn segments(cones: &Cones, extent: &[Range<i128>], plane: [usize; 2]) -> Vec<Segment> {
    // Each is a·down + b·across ≥ c, with its edge halfway between two lines of positions.
    let flat = |half: &Half| {
        let fixed = (0..extent.len()).filter(|column| !plane.contains(column));
        let rest: f64 = fixed.map(|it| half.form[it] as f64 * extent[it].start as f64).sum();
        (plane.map(|column| half.form[column] as f64), half.least as f64 - 0.5 - rest)
    };
    let edges = [(0, [1.0, 0.0]), (1, [0.0, 1.0])].into_iter().flat_map(|(side, unit)| {
        let Range { start, end } = extent[plane[side]];
        [(unit, start as f64 - 0.5), (unit.map(|it: f64| -it), 0.5 - end as f64)]
    });
    let dot = |a: [f64; 2], b: [f64; 2]| a[0] * b[0] + a[1] * b[1];
    let segment = |Cut { half, region }: Cut| {
        let (normal, level) = Some(flat(&half)).filter(|it| it.0 != [0.0; 2])?;
        let (foot, along) =
            (normal.map(|it| it * level / dot(normal, normal)), [normal[1], -normal[0]]);
        let (mut first, mut last) = (f64::MIN, f64::MAX);
        for (form, least) in region.iter().map(flat).chain(edges.clone()) {
            let (slope, lack) = (dot(form, along), least - dot(form, foot));
            match slope {
                0.0 if lack > 0.0 => return None,
                0.0 => {}
                ..0.0 => last = last.min(lack / slope),
                _ => first = first.max(lack / slope),
            }
        }
        (first < last).then(|| [first, last].map(|at| [0, 1].map(|it| foot[it] + at * along[it])))
    };
    cones.cuts().into_iter().filter_map(segment).collect()
}
