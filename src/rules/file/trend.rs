//! What a domain says of the range and the order of some numbers, so that a table need not try them
//! all.

use std::sync::Arc;

use super::RuleFile;
use super::slides::{Slide, is_worth_algebra};
use crate::error::Result;
use crate::expr::{Binary, Comparison, Node, Program};
use crate::rules::plan::{AxisLines, Plan};
use crate::table::{Ascending, Axis, Descending, Shape, Trend};

/// Below this many coordinates in order, the whole box is at most six times as large as its
/// positions, and the kernels that work on boxes are the quicker ones.
const FEWEST_WALKED: usize = 4;

/// The condition `low + gap <= high`, between two variables or a variable and 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difference {
    pub(super) low: Option<usize>,
    pub(super) high: Option<usize>,
    pub(super) gap: i64,
}

impl Difference {
    /// What `condition` says in this form, with `None` for each of its parts that has another.
    pub(super) fn of(condition: &Node) -> Vec<Option<Self>> {
        match condition {
            Node::Until(false, parts) => parts.iter().flat_map(Self::of).collect(),
            Node::Compare(first, links) => {
                let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                lefts.zip(links).map(|(left, link)| Self::between(left, link.0, &link.1)).collect()
            }
            _ => vec![None],
        }
    }

    fn between(left: &Node, comparison: Comparison, right: &Node) -> Option<Self> {
        let (low, high) = match comparison {
            Comparison::Less | Comparison::AtMost => (left, right),
            Comparison::Greater | Comparison::AtLeast => (right, left),
            Comparison::Equal | Comparison::Unequal => return None,
        };
        let ((low, added), (high, allowed)) = (offset(low)?, offset(high)?);
        let gap = added.checked_sub(allowed)?.checked_add((!comparison.holds(0, 0)).into())?;
        Some(Self { low, high, gap })
    }

    /// The trend from the variable `earlier` to the variable `later`, if it says just that.
    pub(super) fn trend(self, earlier: usize, later: usize) -> Option<Trend> {
        match (self.low?, self.high?, self.gap) {
            (low, high, gap @ 0..=1) if (low, high) == (earlier, later) => Some(Trend::Rising(gap)),
            (low, high, gap @ 0..=1) if (low, high) == (later, earlier) => {
                Some(Trend::Falling(gap))
            }
            _ => None,
        }
    }
}

/// The variable, if there is one, and the constant whose sum `node` is.
pub(super) fn offset(node: &Node) -> Option<(Option<usize>, i64)> {
    match node {
        Node::Constant(number) => Some((None, *number)),
        Node::Variable(index) => Some((Some(*index), 0)),
        Node::Binary(operator, operands, _) => match (operator, &**operands) {
            (Binary::Add, &[Node::Variable(index), Node::Constant(added)]) => {
                Some((Some(index), added))
            }
            (Binary::Subtract, &[Node::Variable(index), Node::Constant(taken)]) => {
                Some((Some(index), taken.checked_neg()?))
            }
            _ => None,
        },
        _ => None,
    }
}

impl RuleFile {
    /// The trend of the coordinates, if the domain says that of each and the next, and nothing
    /// else.
    fn trend(&self) -> Option<Trend> {
        let conditions = self.kinds[0].domain.iter().map(|Program { root, .. }| root);
        let mut trends = vec![None; self.columns.len() - 1];
        for difference in conditions.flat_map(Difference::of) {
            let difference = difference?;
            let earlier = difference.low.min(difference.high)?;
            let trend = difference.trend(earlier, earlier + 1)?;
            (*trends[earlier].get_or_insert(trend) == trend).then_some(())?;
        }
        trends.first()?.filter(|_| !self.has_kinds() && trends.iter().all(|it| *it == trends[0]))
    }

    /// The positions within `axes`, if they can be counted without trying the domain on each.
    pub(crate) fn in_order(&self, axes: &[Axis]) -> Option<Result<Arc<dyn Shape>>> {
        let columns = self.columns.clone();
        // Both shapes keep a count for each value of a coordinate.
        axes.iter().all(|axis| axis.last() < 1 << 20).then_some(())?;
        let shape: Result<Arc<dyn Shape>> = match self.trend()? {
            Trend::Rising(gap) => Ascending::spaced(columns, axes, gap).map(|it| Arc::new(it) as _),
            Trend::Falling(0) => {
                Descending::new(columns, axes.to_vec()).map(|it| Arc::new(it) as _)
            }
            Trend::Falling(_) | Trend::Any => return None,
        };
        Some(shape).filter(|shape| !shape.as_ref().is_ok_and(|shape| shape.len() == 0))
    }

    /// Whether the box of `axes` is so much larger than its positions that it must not be filled.
    pub(crate) fn is_thin(&self, axes: &[Axis]) -> bool {
        const LARGEST_BOX: u64 = 1 << 30;
        let is_large = !self.cuboid(axes.to_vec()).is_ok_and(|it| it.len() <= LARGEST_BOX);
        is_large && axes.len() >= FEWEST_WALKED && self.in_order(axes).is_some()
    }

    /// The plan for coordinates that are in order, if all moves slide and none raises a coordinate.
    pub(crate) fn plan_in_order(&self, axes: &[Axis]) -> Option<Result<Plan>> {
        let axes: Vec<_> = axes.iter().map(|axis| axis.extended_to_zero()).collect();
        let trend =
            self.trend().filter(|_| is_worth_algebra(&axes) && self.restatement.is_plain())?;
        let slides = self.slides().filter(|slides| slides.rest.is_empty())?.whole;
        let lowers =
            |vector: &Vec<i64>| vector.iter().all(|&it| it >= 0) && vector.iter().any(|&it| it > 0);
        slides.iter().flat_map(Slide::vectors).all(lowers).then_some(())?;
        let along = |column: usize| {
            let unit = Vec::from_iter((0..axes.len()).map(|it| i64::from(it == column)));
            Slide { offsets: vec![unit.clone()], directions: vec![unit] }
        };
        let axis_lines: Vec<_> = (0..axes.len()).map(along).collect();
        let are_lines = slides.iter().all(|it| axis_lines.contains(it))
            && axis_lines.iter().all(|it| slides.contains(it));
        let lines = match trend {
            Trend::Rising(gap) if are_lines && axes.iter().all(|axis| *axis == axes[0]) => {
                AxisLines::boxed(&axes, axes[0].len, |others| {
                    Ascending::spaced(vec![], &others, gap).ok()
                })
            }
            _ => None,
        };
        (lines.is_some() || self.is_thin(&axes)).then_some(())?;
        Some(self.in_order(&axes)?.map(|shape| Plan::by_coordinate_sum(shape, lines)))
    }
}
