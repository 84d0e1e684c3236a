//! A table of two coordinates as a grid of colours, or the first such slice of a larger one.

use super::drawing::Drawing;
use super::frame::Side;
use super::raster::{Entry, Raster};
use super::seams::segments;
use super::shading::Meaning;
use super::subject::{Subject, extent, for_each_position};
use crate::error::Result;
use crate::laws::cones;
use crate::table::Table;

pub(super) fn draw(subject: &Subject, plane: [usize; 2], meaning: &Meaning) -> Result<Drawing> {
    let (table, [down, across]) = (subject.table, plane);
    let count = first_slice(table, down);
    let extent = match count == table.positions() {
        true => subject.extent.clone(),
        false => extent(table, count, subject.settings)?,
    };
    let side = |column: usize| {
        let side = Side::new(&table.columns()[column], extent[column].clone());
        side.with_ticks(1, move |coordinate| subject.coordinate(column, coordinate))
    };
    let mut raster = Raster::new(side(across), side(down));
    let is_reduced = matches!(meaning, Meaning::Outcomes) && !table.holds_outcomes();
    for_each_position(table, count, subject.settings, |position, value| {
        let entry = Entry::plain(if is_reduced { table.outcome_of(value) as u64 } else { value });
        raster.add(position[across].into(), position[down].into(), entry);
    })?;
    let is_of_outcomes = matches!(meaning, Meaning::Outcomes);
    let cones = match (subject.pattern, subject.game) {
        (Some(known), _) => {
            known.cones.iter().find(|it| it.has_nimbers() != is_of_outcomes).cloned()
        }
        // A table with other columns is that of a family, or of a sweep.
        (None, Some(game)) if game.rules.dimension() == extent.len() => {
            cones::briefly(&game.clone().with_outcomes(is_of_outcomes), subject.settings)?
        }
        _ => None,
    };
    raster.seams = cones.map_or(Vec::new(), |cones| segments(&cones, &extent, plane));
    let title =
        if is_of_outcomes { subject.title.clone().of_outcomes() } else { subject.title.clone() };
    Ok(raster.draw(subject.heading_of(&extent, &plane, title.to_string(), None), meaning))
}

/// The length of the table's first slice: the positions whose first `fixed` coordinates are those
/// of the first position.
fn first_slice(table: &Table, fixed: usize) -> u64 {
    let leading = |rank| {
        let mut position = vec![0; table.columns().len()];
        table.shape.unrank(rank, &mut position);
        position.truncate(fixed);
        position
    };
    let (first, mut inside, mut outside) = (leading(0), 0, table.positions());
    while outside - inside > 1 {
        let middle = inside.midpoint(outside);
        if leading(middle) == first {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    outside
}
