//! The token game on grids of every height and width at once.

use super::Steps;
use super::widths::{COLUMNS, Widths};
use crate::games::prelude::*;
use crate::rules::plan::{LONGEST_RUN, Run};

/// Wide enough to show several periods of the usual steps.
const DEFAULT_SPAN: u64 = 40;

pub(super) const DOMAIN: &str = "domain (cols, row, col) if col < cols\n";

/// A position is the grid's width, then the token's row and column. No move looks down, so the
/// height does not matter.
#[derive(Clone, Debug)]
pub(super) struct AllGrids {
    pub(super) steps: Steps,
}

impl AllGrids {
    /// The ranges of the width, the row and the column.
    fn axes(bounds: &Bounds) -> Result<[Axis; 3]> {
        let axes = bounds.axes(&COLUMNS, DEFAULT_SPAN)?;
        let first = axes[0].first.max(axes[2].first.saturating_add(1));
        if first > axes[0].last() {
            return Err(Error::input("these bounds leave no square, since col < cols; raise --to"));
        }
        Ok([Axis { first, len: (axes[0].last() - first) as u64 + 1 }, axes[1], axes[2]])
    }
}

impl Ruleset for AllGrids {
    fn canonical(&self) -> String {
        format!("grid:all:{}", self.steps.canonical())
    }

    fn describe(&self) -> String {
        format!("On a grid of any height and width, {}", self.steps.describe())
    }

    fn dimension(&self) -> usize {
        3
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let cols = position[0];
        self.steps.moves(cols as u64, &position[1..], |row, col| visit(&[cols, row, col]))
    }

    fn rule_text(&self) -> Option<String> {
        Some(DOMAIN.to_owned() + &self.steps.rule_text("cols, ", "cols"))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        Ok(Arc::new(Widths::new(Self::axes(bounds)?)?))
    }

    /// The widths are independent, and each goes row by row, from the right.
    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let [widths, rows, _] = Self::axes(bounds)?;
        if widths.last() as u64 > LONGEST_RUN {
            return Ok(None);
        }
        let rows = rows.extended_to_zero();
        let cols = Axis { first: 0, len: widths.last() as u64 };
        let shape = Arc::new(Widths::new([widths, rows, cols])?);
        let ranked = shape.clone();
        let layers = (0..=rows.last()).map(move |row| {
            let run = |cols: i64| {
                let start = ranked.rank(&[cols, row, 0]).expect("a square of the table");
                Run { ranks: start..start + cols as u64, descending: true }
            };
            (widths.first..=widths.last()).map(run).collect()
        });
        Ok(Some(Plan { shape, layers: Box::new(layers), lines: None }))
    }
}

impl Shortcuts for AllGrids {
    fn class(&self) -> Class<'_> {
        Class::AllGrids(self.steps.0.as_ref())
    }
}
