//! How a game's positions depend on each other, which is what lets threads share a table.

use std::collections::BTreeMap;
use std::iter::once_with;
use std::ops::Range;
use std::sync::Arc;

use crate::table::{Axis, Shape};

/// The most positions in a run: enough to hide the cost of handing it to a thread, few enough
/// that its values stay in cache.
pub(crate) const LONGEST_RUN: u64 = 1 << 15;

/// Where runs are cut along the last coordinate, they are this long.
const TILE: i64 = 512;

/// The most coordinates for which lines are kept. With more, the lines are too short to pay.
const MOST_DIRECTIONS: usize = 12;

/// An order for filling a table from the bottom up, for rules that never split.
pub(crate) struct Plan {
    /// Every option of a position in this shape is in it too.
    pub(crate) shape: Arc<dyn Shape>,
    /// Covers each position once. An option lies in an earlier layer, or earlier in the same run,
    /// so the runs of one layer are independent. Lazy, so that a hopeless job costs nothing.
    pub(crate) layers: Box<dyn Iterator<Item = Vec<Run>> + Send>,
    pub(crate) lines: Option<Box<dyn Lines>>,
}

/// Positions of consecutive ranks.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) ranks: Range<u64>,
    /// Whether the highest rank comes first.
    pub(crate) descending: bool,
}

impl Run {
    /// How far above its lowest rank the position lies that has `done` others before it.
    #[inline]
    pub(crate) fn offset(&self, done: usize) -> usize {
        if self.descending { (self.ranks.end - self.ranks.start) as usize - 1 - done } else { done }
    }
}

/// Says that a run's values follow from one earlier value: two runs of one `pattern` are equal
/// where their inputs are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recurrence {
    pub(crate) pattern: u64,
    /// The rank of the input.
    pub(crate) input: u64,
}

/// Moves that slide: a position's options are just the earlier positions on the lines through it.
pub(crate) trait Lines: Send + Sync {
    /// The lines are numbered from 0 to one less than this.
    fn count(&self) -> u64;

    /// No position has more options than this.
    fn most_options(&self) -> u64;

    /// Appends the lines through `position`. Returns how many positions of a run, from this one on,
    /// share the last of those lines and have each other line one higher than the position before.
    fn through(&self, position: &[i64], lines: &mut Vec<usize>) -> usize;

    /// A further line that begins with the last position of `run`, and so gives it no options.
    fn begun_by(&self, _run: &Run) -> Option<usize> {
        None
    }
}

impl Plan {
    /// The plan for a game in which no move raises a coordinate. Positions that share their first
    /// coordinates make a run, and runs in which those have the same sum make a layer.
    pub(crate) fn by_coordinate_sum(shape: Arc<dyn Shape>, lines: Option<Box<dyn Lines>>) -> Self {
        let ranked = shape.clone();
        let layers = once_with(move || {
            let dimension = ranked.columns().len();
            let layers = (dimension.min(2)..=dimension).find_map(|shared| cut(&*ranked, shared));
            layers.expect("a tile is shorter than the longest run").into_values()
        });
        Self { shape, layers: Box::new(layers.flatten()), lines }
    }
}

/// The runs that share `shared` coordinates, by layer. `None` if one is too long.
fn cut(shape: &dyn Shape, shared: usize) -> Option<BTreeMap<i128, Vec<Run>>> {
    let dimension = shape.columns().len();
    let key = |rank: u64, position: &mut [i64]| {
        shape.unrank(rank, position);
        position[dimension - 1] /= TILE;
        position[shared..].fill(0);
    };
    let (mut first, mut other) = (vec![0; dimension], vec![0; dimension]);
    let (mut layers, mut start) = (BTreeMap::<_, Vec<_>>::new(), 0);
    while start < shape.len() {
        key(start, &mut first);
        let (mut inside, mut end) = (start, shape.len().min(start + LONGEST_RUN + 1));
        while end - inside > 1 {
            let middle = inside.midpoint(end);
            key(middle, &mut other);
            *(if other == first { &mut inside } else { &mut end }) = middle;
        }
        if end - start > LONGEST_RUN {
            return None;
        }
        let layer = first.iter().map(|&coordinate| i128::from(coordinate)).sum();
        layers.entry(layer).or_default().push(Run { ranks: start..end, descending: false });
        start = end;
    }
    Some(layers)
}

/// The lines along which one coordinate falls while the others stand still.
pub(crate) struct AxisLines<S> {
    /// For each coordinate, the number of its first line and the shape of the other coordinates.
    directions: Vec<(u64, S)>,
    count: u64,
    most_options: u64,
    last_axis: Axis,
}

impl<S: Shape + 'static> AxisLines<S> {
    /// `shape_of` gives a shape like the table's, on all of the `axes` but one.
    pub(crate) fn boxed(
        axes: &[Axis],
        most_options: u64,
        shape_of: impl Fn(Vec<Axis>) -> Option<S>,
    ) -> Option<Box<dyn Lines>> {
        let &last_axis = axes.last().filter(|_| axes.len() <= MOST_DIRECTIONS)?;
        let mut lines = Self { directions: Vec::new(), count: 0, most_options, last_axis };
        for at in 0..axes.len() {
            let (first, others) = (lines.count, shape_of([&axes[..at], &axes[at + 1..]].concat())?);
            lines.count = first.checked_add(others.len())?;
            lines.directions.push((first, others));
        }
        Some(Box::new(lines))
    }
}

impl<S: Shape> Lines for AxisLines<S> {
    fn count(&self) -> u64 {
        self.count
    }

    fn most_options(&self) -> u64 {
        self.most_options
    }

    /// As the last coordinate rises, so does the rank in every shape that has that coordinate.
    fn through(&self, position: &[i64], lines: &mut Vec<usize>) -> usize {
        let mut others = [0; MOST_DIRECTIONS];
        let last = position.len() - 1;
        others.iter_mut().zip(&position[1..]).for_each(|(slot, &other)| *slot = other);
        for (coordinate, (first, shape)) in self.directions.iter().enumerate() {
            let rank = shape.rank(&others[..last]).expect("a position of the table");
            lines.push((first + rank) as usize);
            others[coordinate] = position[coordinate];
        }
        (self.last_axis.last() - position[last]) as usize + 1
    }
}
