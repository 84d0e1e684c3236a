//! The tables that no period shortens: every position is valued from its moves.

use std::sync::Arc;

use crate::error::Result;
use crate::fill::{MisereSums, Retrograde, Search, layered, misere_heaps, unordered};
use crate::game::Game;
use crate::game::saved::has_no_moves;
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Shape, Table};

/// How far a search over sums goes by default, for heaps and for other games. Its cost grows like
/// the number of partitions.
const MISERE_SPANS: (u64, u64) = (30, 16);

/// Searched positions between two progress reports, where each takes little time.
const REPORT_EVERY: u64 = 1 << 10;

/// The table within `bounds`, if the file that `game` came from holds all of it.
pub(super) fn saved(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let whole = match (game.rules.recorded(), &game.saved) {
        (Some(_), _) if game.is_misere() => return Err(has_no_moves(game)),
        (Some(table), _) => table,
        (None, Some(saved)) if saved.misere == game.is_misere() => &saved.table,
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
    table.shape = shape;
    Ok(Some(table))
}

pub(super) fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    if let Some(table) = super::turning_and_powers::table(game, bounds, settings)? {
        return Ok(table);
    }
    let (rules, misere) = (&*game.rules, game.is_misere());
    if misere && rules.splits() {
        let span = if rules.heap_rules().is_some() { MISERE_SPANS.0 } else { MISERE_SPANS.1 };
        return searched_sums(game, rules.shape(&bounds.with_default_span(span))?, settings);
    }
    let shape = rules.shape(bounds)?;
    let values = if let Some(graph) = rules.graph() {
        let solved = Retrograde::new(graph, misere);
        (0..graph.len()).map(|position| solved.outcome(position, game.to_move) as u64).collect()
    } else if let (true, Some(rules), Some([axis])) = (misere, rules.heap_rules(), shape.axes()) {
        let outcomes = misere_heaps(rules, axis.extended_to_zero().len, settings)?;
        part(&*shape, outcomes, |position| Some(position[0] as u64), settings)?
    } else if let Some(plan) = rules.plan(bounds)? {
        let filled = plan.shape.clone();
        let values = layered::fill(rules, plan, misere, settings)?;
        part(&*shape, values, |position| filled.rank(position), settings)?
    } else if let Some(file) = rules.rule_file() {
        unordered::fill(file, bounds, misere, settings)?
    } else if misere {
        return searched_sums(game, shape, settings);
    } else {
        let mut search = Search::new(rules, settings);
        each_position(&*shape, REPORT_EVERY, settings, |position| search.nimber(position))?
    };
    let holds_outcomes = misere || rules.graph().is_some();
    Ok(if holds_outcomes { Table::of_outcomes(shape, values) } else { Table::new(shape, values) })
}

fn searched_sums(game: &Game, shape: Arc<dyn Shape>, settings: &Settings) -> Result<Table> {
    let (mut search, mut sums) = (Search::new(&*game.rules, settings), MisereSums::new(settings));
    let outcomes = each_position(&*shape, 1, settings, |position| {
        let tree = sums.tree(&mut search, position)?;
        Ok(sums.outcome(&[tree])? as u64)
    })?;
    Ok(Table::of_outcomes(shape, outcomes))
}

/// The values of `shape`, out of the `values` of a table that includes it and ranks by `rank`.
fn part(
    shape: &dyn Shape,
    values: Packed,
    rank: impl Fn(&[i64]) -> Option<u64>,
    settings: &Settings,
) -> Result<Packed> {
    if shape.len() == values.len() {
        return Ok(values);
    }
    let bytes = Packed::bytes_needed(values.len() + shape.len(), values.width());
    settings.require_memory(bytes, format_args!("a table of {} positions", values.len()))?;
    each_position(shape, REPORT_EVERY, settings, |position| {
        Ok(values.get(rank(position).expect("the filled table includes the one asked for")))
    })
}

fn each_position(
    shape: &dyn Shape,
    report_every: u64,
    settings: &Settings,
    mut value: impl FnMut(&[i64]) -> Result<u64>,
) -> Result<Packed> {
    let len = shape.len();
    let what = format_args!("a table of {len} positions");
    settings.require_memory(Packed::bytes_needed(len, 1), what)?;
    settings.progress.begin("positions", len);
    let (mut values, mut position) = (Packed::default(), vec![0; shape.columns().len()]);
    for rank in 0..len {
        shape.unrank(rank, &mut position);
        values.push(value(&position)?);
        if values.len().is_multiple_of(report_every) {
            settings.advance(values.len())?;
        }
    }
    Ok(values)
}
