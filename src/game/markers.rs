//! Markers on the number line, also known as the silver dollar game without the dollar.

use std::sync::Arc;

use super::nim::lower_one;
use super::plan::{AxisLines, Plan, all_but};
use super::{Form, Ruleset, Visit, Visited, coordinate_names};
use crate::error::Result;
use crate::table::{Ascending, Axis, Bounds, Shape};

/// How many markers a table has when the game does not say.
const USUAL_COUNT: usize = 3;

/// A position lists the markers' spots from left to right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Markers {
    /// `None` leaves the number to the position.
    pub(crate) count: Option<usize>,
}

impl Markers {
    fn axes(self, bounds: &Bounds) -> Result<(Vec<String>, Vec<Axis>)> {
        let count = self.dimension();
        let free_spots = [15, 14, 7, 5, 4].get(count - 1).copied().unwrap_or(2);
        let columns = coordinate_names(count);
        let axes = bounds.axes(&columns, count as u64 - 1 + free_spots)?;
        Ok((columns, axes))
    }
}

impl Ruleset for Markers {
    fn canonical(&self) -> String {
        self.count.map_or("markers".to_owned(), |count| format!("markers:{count}"))
    }

    fn describe(&self) -> String {
        "Markers stand on different spots 0, 1, 2, …. Move one left to a free spot, without \
         passing another."
            .to_owned()
    }

    fn form(&self) -> Form<'_> {
        Form::Markers(*self)
    }

    fn dimension(&self) -> usize {
        self.count.unwrap_or(USUAL_COUNT)
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        lower_one(position, |marker| position[..marker].last().map_or(0, |left| left + 1), visit)
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let (columns, axes) = self.axes(bounds)?;
        Ok(Arc::new(Ascending::new(columns, &axes)?))
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let (columns, axes) = self.axes(bounds)?;
        let axes: Vec<_> = axes.into_iter().map(Axis::extended_to_zero).collect();
        let shape = Ascending::new(columns, &axes)?;
        let lines = AxisLines::new(axes.len(), axes[axes.len() - 1].len, |marker| {
            Ascending::new(vec![], &all_but(&axes, marker)).ok()
        });
        Ok(Some(Plan::by_coordinate_sum(Arc::new(shape), lines.map(|it| Box::new(it) as _))))
    }
}
