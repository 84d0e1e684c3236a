//! A table of lists as plots see it: those of one length, with a coordinate for each entry.

use std::sync::Arc;

use itertools::{Itertools, chain};

use crate::error::Result;
use crate::export::caption::Title;
use crate::export::table::Export;
use crate::expr::WHOLE_LIST;
use crate::settings::Settings;
use crate::table::{Listed, Packed, Table, read_list};

/// What a coordinate takes while it is listed.
const COORDINATE_BYTES: u128 = 24;

impl Export<'_> {
    /// Does some `work` on this export, or on that of its longest lists if it has lists.
    pub(in crate::export) fn as_plotted<T>(
        &self,
        settings: &Settings,
        work: impl FnOnce(&Export<'_>) -> Result<T>,
    ) -> Result<T> {
        let Some((table, length)) = longest(self.table, settings)? else { return work(self) };
        let title = self.title().unwrap_or(Title::of("", false, &table));
        work(
            &Export::new(&table).titled(title.with_remark(&format!(" (lists of length {length})"))),
        )
    }
}

/// The longest lists of `table`, and their length. They are read from their labels, which a
/// family's table and a saved one have too.
fn longest(table: &Table, settings: &Settings) -> Result<Option<(Table, usize)>> {
    let Some((_, numbers)) = table.columns().split_last().filter(|it| it.0 == WHOLE_LIST) else {
        return Ok(None);
    };
    let (mut positions, mut values, mut length) = (Vec::new(), Packed::default(), 0);
    for (position, value) in table.iter_positions().zip(table.values.iter()) {
        let label = table.label(numbers.len(), position[numbers.len()]);
        let Some(list) = label.and_then(|it| read_list(&it)) else { return Ok(None) };
        if list.len() > length {
            (positions, values, length) = (Vec::new(), Packed::default(), list.len());
        }
        if list.len() == length {
            positions.extend(chain(&position[..numbers.len()], &list));
            values.push(value);
        }
        settings
            .require_memory(positions.len() as u128 * COORDINATE_BYTES, "a plot of these lists")?;
        settings.check_cancelled()?;
    }
    let mut columns: Vec<_> =
        chain(numbers.iter().cloned(), (1..=length).map(|place| format!("h({place})"))).collect();
    // A plot fixes the first columns at their least, which would leave nothing of a list that
    // descends.
    let (count, width) = (numbers.len(), columns.len());
    if length > 2 && positions.chunks(width).all(|it| it[count..].is_sorted_by(|a, b| a >= b)) {
        columns[count..].reverse();
        positions.chunks_mut(width).for_each(|it| it[count..].reverse());
        let sorted: Vec<_> = positions.chunks(width).zip(values.iter()).sorted().collect();
        (positions, values) = (
            sorted.iter().flat_map(|it| it.0).copied().collect(),
            sorted.iter().map(|it| it.1).collect(),
        );
    }
    let label = |column, coordinate| {
        (column < numbers.len()).then(|| table.label(column, coordinate))?.map(String::from)
    };
    let shape = (length > 0).then(|| Arc::new(Listed::of_positions(columns, &positions, label)));
    Ok(shape.map(|shape| {
        let mut longest = Table::holding(shape, values, table.holds_outcomes());
        longest.lengths = table.lengths;
        (longest, length)
    }))
}
