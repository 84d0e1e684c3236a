//! Chooses the kernel for a table of lists.

use crate::fill::{self, MisereSums, PositionSearch};
use crate::game::ListGame;
use crate::games::prelude::*;
use crate::rules::file::lists::ListRules;
use crate::table::Lists;
use crate::tabulate;

/// Fewer lists of one length are filled sooner than a rule file is made for them.
const FEWEST_FOR_A_FILE: u64 = 1 << 14;

pub(super) fn table(
    own: &ListGame,
    game: &Game,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Table> {
    let (rules, shape) = (&*own.rules, own.shape(bounds)?);
    let lists = shape.lists().expect("the shape of a game of lists");
    let values = if game.is_misere() && rules.splits {
        let (mut search, mut sums) =
            (PositionSearch::new(&own.numbered, settings), MisereSums::new(settings));
        fill::each_position(&*shape, 1, settings, |position| {
            let tree =
                sums.tree(&mut search, &[own.numbered.number(&lists.spelt_out(position))?])?;
            Ok(sums.outcome(&[tree])? as u64)
        })?
    } else {
        match by_length(rules, lists, game, bounds, settings)? {
            Some(values) => values,
            None => fill::lists::fill(rules, &*shape, game.convention.into(), settings)?,
        }
    };
    Ok(Table::holding(shape, values, game.is_misere()))
}

/// The values from a table for each of the greater lengths, if moves keep the length.
pub(super) fn by_length(
    rules: &ListRules,
    lists: &Lists,
    game: &Game,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Option<Packed>> {
    let is_large =
        |&length: &usize| lists.of_length(length).len * lists.numbers.len() >= FEWEST_FOR_A_FILE;
    let Some(first) = (1..=lists.longest()).find(is_large).filter(|_| rules.suits_rule_files())
    else {
        return Ok(None);
    };
    let Some(files) =
        (first..=lists.longest()).map(|it| rules.of_length(it)).collect::<Option<Vec<_>>>()
    else {
        return Ok(None);
    };
    let what = format_args!("a table of {} positions", lists.len());
    settings.require_memory(2 * Packed::bytes_needed(lists.len(), 1), what)?;

    let (count, short) =
        (rules.numbers.len(), rules.shape(&bounds.clone().with_length(first as u64 - 1))?);
    let mut tables = vec![Table::new(
        short.clone(),
        fill::lists::fill(rules, &*short, game.convention.into(), settings)?,
    )];
    for file in files {
        let columns = 0..file.dimension();
        let last = |column: usize| {
            lists
                .numbers
                .axes()
                .and_then(|it| it.get(column))
                .map_or(lists.entries.greatest, |it| it.last())
        };
        let from = columns.clone().map(|column| bounds.start(column.min(count)));
        let bounds = Bounds::default().with_from(from).with_to(columns.map(|it| last(it) as u64));
        match tabulate::table(
            &Game::of_file(file).with_convention(game.convention),
            &bounds,
            settings,
        ) {
            Ok(table) => tables.push(table),
            // The kernel for lists may need less, and its errors name a position as the user knows
            // it.
            Err(_) => return settings.check_cancelled().map(|()| None),
        }
    }

    // Each table has the lists beside the same numbers in one stretch.
    let (mut values, mut starts, mut numbers) =
        (Packed::default(), vec![0; tables.len()], vec![0; count]);
    for rank in 0..lists.numbers.len() {
        lists.numbers.unrank(rank, &mut numbers);
        for (table, start) in tables.iter().zip(&mut starts) {
            let (mut end, mut beyond) = (*start, table.positions());
            while end < beyond {
                let middle = end.midpoint(beyond);
                if table.shape.position(middle)[..count] <= numbers[..] {
                    end = middle + 1
                } else {
                    beyond = middle
                }
            }
            values.extend_from(&table.values, std::mem::replace(start, end)..end);
        }
    }
    Ok(Some(values))
}
