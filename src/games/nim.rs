//! Nim with a fixed number of heaps.

use super::heaps::bouton::{Bouton, misere_method};
use super::heaps::notation::Heaps;
use super::prelude::*;
use crate::rules::heap::NIM;
use crate::rules::plan::AxisLines;
use crate::rules::{coordinate_names, written};

/// Take any positive number of tokens from one of `heaps` heaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nim {
    pub(crate) heaps: usize,
}

impl Nim {
    pub(crate) fn cuboid(self, bounds: &Bounds) -> Result<Cuboid> {
        // The default table has a few hundred positions, if the number of heaps allows so few.
        let default_span = [15, 15, 7, 3, 2].get(self.heaps - 1).copied().unwrap_or(1);
        let columns = coordinate_names(self.heaps);
        let axes = bounds.axes(&columns, default_span)?;
        Cuboid::within_limit(columns, axes)
    }
}

impl Ruleset for Nim {
    fn canonical(&self) -> String {
        format!("nim:{}", self.heaps)
    }

    fn describe(&self) -> String {
        format!(
            "From one heap, remove any positive number of tokens. The number of heaps is {}.",
            self.heaps
        )
    }

    fn dimension(&self) -> usize {
        self.heaps
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        lower_one(position, |_| 0, visit)
    }

    fn rule_text(&self) -> Option<String> {
        Some(written::lowering_each(&coordinate_names(self.heaps), |_| "0".to_owned()))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        Ok(Arc::new(self.cuboid(bounds)?))
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let cuboid = self.cuboid(bounds)?.extended_to_zero()?;
        let axes = cuboid.axes().unwrap_or_default();
        let most_options = axes.iter().map(|axis| axis.len).fold(0, u64::saturating_add);
        let lines = AxisLines::boxed(axes, most_options, |others| Cuboid::new(vec![], others));
        Ok(Some(Plan::by_coordinate_sum(Arc::new(cuboid), lines)))
    }
}

/// Visits each way to lower one coordinate, the one at `index` as far as `floor(index)`.
pub(crate) fn lower_one(
    position: &[i64],
    floor: impl Fn(usize) -> i64,
    visit: &mut Visit,
) -> Visited {
    let mut option = position.to_vec();
    for (index, &coordinate) in position.iter().enumerate() {
        for lower in floor(index)..coordinate {
            option[index] = lower;
            visit(&option)?;
        }
        option[index] = coordinate;
    }
    Ok(())
}

impl Shortcuts for Nim {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(Heaps { rules: &NIM, count: Some(self.heaps) }))
    }

    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(Bouton))
    }

    fn method<'a>(&'a self, games: &[&'a Game], _settings: &'a Settings) -> OwnMethod<'a> {
        Ok(misere_method(games))
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        Some(Pieces::new(&*NIM, |state| Ok(state.iter().map(|&heap| vec![heap]).collect())))
    }
}
