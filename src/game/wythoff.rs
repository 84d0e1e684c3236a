//! Wythoff's game: Nim on two heaps, with a diagonal move.

use std::sync::Arc;

use super::nim::Nim;
use super::plan::{Lines, Plan};
use super::{Form, Ruleset, Visit, Visited};
use crate::error::Result;
use crate::table::{Bounds, Shape};

const TWO_HEAPS: Nim = Nim { heaps: 2 };

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wythoff;

impl Ruleset for Wythoff {
    fn canonical(&self) -> String {
        "wythoff".to_owned()
    }

    fn describe(&self) -> String {
        "Remove any positive number of tokens from one of two heaps, or the same number from both."
            .to_owned()
    }

    fn form(&self) -> Form<'_> {
        Form::Wythoff
    }

    fn dimension(&self) -> usize {
        2
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let (a, b) = (position[0], position[1]);
        TWO_HEAPS.options(position, visit)?;
        (1..=a.min(b)).try_for_each(|removed| visit(&[a - removed, b - removed]))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        TWO_HEAPS.shape(bounds)
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let cuboid = TWO_HEAPS.cuboid(bounds)?.extended_to_zero()?;
        let lines = cuboid.axes().map(|axes| QueenLines { rows: axes[0].len, cols: axes[1].len });
        Ok(Some(Plan::by_coordinate_sum(Arc::new(cuboid), lines.map(|it| Box::new(it) as _))))
    }
}

/// The rows, then the columns, then the diagonals.
struct QueenLines {
    rows: u64,
    cols: u64,
}

impl Lines for QueenLines {
    fn count(&self) -> u64 {
        self.rows.saturating_add(self.cols).saturating_mul(2)
    }

    fn most_options(&self) -> u64 {
        self.rows.saturating_add(self.cols).saturating_add(self.rows.min(self.cols))
    }

    fn through(&self, position: &[i64], lines: &mut Vec<u64>) {
        let (a, b) = (position[0] as u64, position[1] as u64);
        lines.extend([a, self.rows + b, 2 * self.rows + self.cols + b - a]);
    }

    fn follow(&self, lines: &mut [u64]) -> bool {
        lines[1..].iter_mut().for_each(|line| *line += 1);
        true
    }
}
