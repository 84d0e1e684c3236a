//! Tables that need no filling, because the game was read from a file of its values.

use crate::error::Result;
use crate::fill::part;
use crate::game::{Game, has_no_moves};
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// The table within `bounds`, if the file that `game` came from holds all of it.
pub(crate) fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let whole = match (game.recorded(), &game.saved) {
        (Some(_), _) if game.is_misere() => return Err(has_no_moves(game)),
        (Some(table), _) => table,
        (None, Some(saved)) if saved.convention == game.convention => &saved.table,
        _ => return Ok(None),
    };
    let shape = game.rules.shape(&game.bounds(bounds))?;
    let mut is_held = shape.len() <= whole.positions();
    match (shape.axes(), whole.shape.axes()) {
        (Some(axes), Some(held)) => {
            is_held = axes
                .iter()
                .zip(held)
                .all(|(axis, held)| held.first <= axis.first && axis.last() <= held.last());
        }
        _ if is_held && bounds.is_given() => {
            shape.for_each(&mut |position| is_held &= whole.shape.rank(position).is_some())
        }
        _ => {}
    }
    if !is_held {
        return Ok(None);
    }
    let mut table = whole.clone();
    table.values = part(&*shape, table.values, |position| whole.shape.rank(position), settings)?;
    table.keep_generalised(
        (0..shape.len()).filter_map(|rank| whole.shape.rank(&shape.position(rank))),
    );
    table.shape = shape;
    Ok(Some(table))
}
