//! An order of the positions in which every slide leads back, and the positions that it needs.

use super::{Slide, Vector};
use crate::table::Axis;

/// The positions that slides can reach from a box, in rows.
///
/// Everything here has its coordinates in the order of filling, in which the last runs along a row.
#[derive(Debug)]
pub(crate) struct Region {
    /// The table's column for each coordinate.
    pub(crate) columns: Vec<usize>,
    /// Each coordinate is less than this.
    pub(crate) sizes: Vector,
    /// In each of their vectors, the first number that is not 0 is positive.
    pub(crate) slides: Vec<Slide>,
    /// For each coordinate, weights by which no slide raises the sum of the coordinates, and the
    /// largest such sum in the box.
    limits: Vec<(Vector, i64)>,
}

/// Keeps a weighted sum of coordinates far from overflow.
const LONGEST_SIDE: i64 = 1 << 36;
const HEAVIEST: i64 = 1 << 20;

/// A box is widened down to 0 if that leaves it no larger than this, whatever the slides need.
const SMALL_BOX: u128 = 1 << 24;

impl Region {
    /// For the box `axes`, widened down to 0. The columns come as early as they do in `preferred`,
    /// where the slides allow it. `None` if no order suits them, or the box is a slice far out.
    pub(crate) fn new(slides: &[Slide], axes: &[Axis], mut preferred: Vec<usize>) -> Option<Self> {
        let corner: Vector = axes.iter().map(|axis| axis.last()).collect();
        let volume = |widens: &dyn Fn(usize) -> bool| {
            let side = |(column, axis): (usize, &Axis)| match widens(column) {
                true => axis.extended_to_zero().len,
                false => axis.len,
            };
            axes.iter().enumerate().map(side).fold(1u128, |all, it| all.saturating_mul(it.into()))
        };
        let directions = || slides.iter().flat_map(|slide| &slide.directions);
        let needed = volume(&|column| directions().any(|direction| direction[column] > 0));
        if volume(&|_| true) > SMALL_BOX.max(needed.saturating_mul(4)) {
            return None;
        }
        let mut undecided: Vec<_> = slides.iter().flat_map(Slide::vectors).collect();
        let mut columns = Vec::new();
        while !preferred.is_empty() {
            let never_rises = |&column: &usize| undecided.iter().all(|it| it[column] >= 0);
            let column = preferred.remove(preferred.iter().position(never_rises)?);
            undecided.retain(|vector| vector[column] == 0);
            columns.push(column);
        }
        if !undecided.is_empty() || corner.iter().any(|&last| last >= LONGEST_SIDE) {
            return None;
        }
        let ordered = |vector: &[i64]| columns.iter().map(|&it| vector[it]).collect::<Vector>();
        let all_ordered = |vectors: &[Vector]| vectors.iter().map(|it| ordered(it)).collect();
        let slide = |slide: &Slide| Slide {
            offsets: all_ordered(&slide.offsets),
            directions: all_ordered(&slide.directions),
        };
        let (slides, corner): (Vec<_>, _) = (slides.iter().map(slide).collect(), ordered(&corner));
        let limit = |coordinate| {
            let weights = weights(&slides, coordinate)?;
            let most = dot(&weights, &corner);
            (most < LONGEST_SIDE).then_some((weights, most))
        };
        let limits: Vec<_> = (0..corner.len()).map(limit).collect::<Option<_>>()?;
        let sizes: Vector = limits.iter().map(|limit| limit.1 + 1).collect();
        sizes.iter().try_fold(2i64, |volume, &size| volume.checked_mul(size))?;
        Some(Self { columns, sizes, slides, limits })
    }

    /// Whether it has the position with each `coordinate`, which lies in the box of the sizes.
    #[inline]
    pub(crate) fn contains(&self, coordinate: impl Fn(usize) -> i64) -> bool {
        self.limits.iter().all(|(weights, most)| {
            weights.iter().enumerate().map(|(at, it)| it * coordinate(at)).sum::<i64>() <= *most
        })
    }

    /// How many positions the row with the coordinates `outer` has in the region.
    #[inline]
    pub(crate) fn row_len(&self, outer: &[i64]) -> i64 {
        let (last, others) = self.limits.split_last().expect("a coordinate");
        let is_inside = others.iter().all(|(weights, most)| dot(weights, outer) <= *most);
        if is_inside { (last.1 - dot(&last.0, outer) + 1).max(0) } else { 0 }
    }

    /// The most positions on one line in a direction of a slide.
    pub(crate) fn longest_line(&self) -> u64 {
        let len = |direction: &Vector| {
            let moved = direction.iter().zip(&self.sizes).filter(|it| *it.0 != 0);
            moved.map(|(step, size)| (size - 1) / step.abs() + 1).min()
        };
        self.slides.iter().flat_map(|slide| &slide.directions).filter_map(len).max().unwrap_or(1)
            as u64
    }

    /// Whether no slide raises a coordinate.
    pub(crate) fn only_lowers(&self) -> bool {
        self.slides.iter().flat_map(Slide::vectors).flatten().all(|&step| step >= 0)
    }

    /// Whether the row that lies `offset` before the row `outer` is in the box of the sizes.
    #[inline]
    pub(crate) fn has_row_before(&self, outer: &[i64], offset: &[i64]) -> bool {
        let mut each = outer.iter().zip(offset).zip(&self.sizes);
        each.all(|((at, step), &size)| (0..size).contains(&(at - step)))
    }

    /// Numbers the lines in `direction`. `None` if there are over 2^62.
    pub(crate) fn lines(&self, direction: &[i64]) -> Option<LineNumbers> {
        let last = direction.len() - 1;
        let steps = |at: usize| (self.sizes[at] - 1) / direction[at].abs();
        let crossing = (0..last).filter(|&at| direction[at] != 0);
        let pivot = crossing.min_by_key(|&at| steps(at)).unwrap_or(last);
        let (mut strides, mut count, mut first) = (vec![0; last + 1], 1i64, 0);
        for at in (0..=last).rev().filter(|&at| at != pivot) {
            let drift = steps(pivot).checked_mul(direction[at])?;
            let len = self.sizes[at].checked_add(drift.abs())?;
            (strides[at], count) = (count, count.checked_mul(len)?);
            first += drift.max(0) * strides[at];
        }
        let (step, size) = (direction[pivot], self.sizes[pivot]);
        let total = count.checked_mul(step.abs().min(size)).filter(|&total| total < 1 << 62)?;
        let drift = if steps(pivot) == 0 { 0 } else { dot(&strides, direction) };
        Some(LineNumbers { pivot, step, size, strides, drift, first, per_residue: count, total })
    }
}

/// Weights for the coordinates up to `coordinate`, whose own is 1, by which no vector of `slides`
/// is negative.
fn weights(slides: &[Slide], coordinate: usize) -> Option<Vector> {
    let mut weights = vec![0; coordinate + 1];
    weights[coordinate] = 1;
    for leading in (0..coordinate).rev() {
        for vector in slides.iter().flat_map(Slide::vectors) {
            if vector.iter().position(|&step| step != 0) == Some(leading) {
                weights[leading] -= dot(&weights, vector).min(0).div_euclid(vector[leading]);
                if weights[leading] >= HEAVIEST {
                    return None;
                }
            }
        }
    }
    Some(weights)
}

/// The sum of the products, as far as the shorter goes.
#[inline]
fn dot(left: &[i64], right: &[i64]) -> i64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// A number for each line of one direction: that of its point at the edge of the box in one
/// coordinate, the pivot. Where the lines cross the rows, a row meets them in consecutive order.
#[derive(Debug)]
pub(crate) struct LineNumbers {
    pivot: usize,
    /// The direction and the size of the box, in the pivot.
    step: i64,
    size: i64,
    strides: Vector,
    /// How much one step along a line adds to the sum of the coordinates times their strides.
    drift: i64,
    first: i64,
    per_residue: i64,
    total: i64,
}

impl LineNumbers {
    /// Every number is less than this.
    pub(crate) fn count(&self) -> u64 {
        self.total as u64
    }

    /// The number of the line through `position`.
    #[inline]
    pub(crate) fn through(&self, position: &[i64]) -> u64 {
        let at = position[self.pivot];
        let distance = if self.step > 0 { at } else { self.size - 1 - at };
        let (steps, residue) = match self.step.abs() {
            1 => (distance, 0),
            step => (distance / step, distance % step),
        };
        let start = self.first + dot(&self.strides, position) - steps * self.drift;
        (residue * self.per_residue + start) as u64
    }
}
