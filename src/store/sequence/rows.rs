//! Turns rows of cells, in any order, into a table.

use std::collections::HashMap;
use std::sync::Arc;

use super::cell;
use super::layout::{Layout, NAMED_COLUMNS};
use crate::error::{Error, Result};
use crate::expr::WHOLE_LIST;
use crate::io::allowance::Allowance;
use crate::store::table_file::cuboid;
use crate::table::{Listed, Shape, Table, read_list};

/// What a name takes beside its three copies, in the maps from names to codes and back.
const BYTES_PER_NAME: u64 = 256;

/// A row, as the cell in each place.
pub(super) type Cells<'a> = &'a dyn Fn(usize) -> &'a str;

/// Receives a row. The source of the rows adds the line to an error.
pub(super) type Visit<'a> = dyn for<'b> FnMut(Cells<'b>) -> Result<()> + 'a;

pub(super) struct Rows {
    layout: Layout,
    /// The place of the column of lists, if there is one.
    lists: Option<usize>,
    /// For each column of names, their codes in order of first appearance.
    codes: Vec<Option<HashMap<String, i64>>>,
    positions: Vec<i64>,
    values: Vec<u64>,
    is_loopy: bool,
    allowance: Allowance,
}

impl Rows {
    /// `source` shows each row to a visitor. It runs again to locate a gap or a repeat.
    pub(super) fn read(
        layout: Layout,
        allowance: Allowance,
        source: impl Fn(&mut Visit) -> Result<()>,
    ) -> Result<Table> {
        // A list of one entry looks like a number, so any row may be the first to show that there
        // are lists.
        let mut lists = None;
        if let Some(&(place, _)) = layout.coordinates.iter().find(|it| it.1 == WHOLE_LIST) {
            source(&mut |cells| {
                lists = lists.or(read_list(cells(place)).filter(|it| it.len() != 1).map(|_| place));
                Ok(())
            })?;
        }
        let (codes, positions, values) = Default::default();
        let mut rows = Self { layout, lists, codes, positions, values, is_loopy: false, allowance };
        source(&mut |cells| rows.push(cells))?;
        if rows.values.is_empty() {
            return Err(Error::input("the file has no values"));
        }
        let mut order: Vec<usize> = (0..rows.values.len()).collect();
        order.sort_unstable_by_key(|&row| (rows.position(row), row));
        let Some((faulty, fault)) =
            order.windows(2).find_map(|pair| Some((pair[1], rows.fault(pair[0], pair[1])?)))
        else {
            return rows.into_table(&order);
        };
        let mut row = 0;
        source(&mut |_| {
            row += 1;
            if row > faulty { Err(Error::input(&fault)) } else { Ok(()) }
        })?;
        Err(Error::input(fault))
    }

    fn push(&mut self, cells: Cells) -> Result<()> {
        let Layout { coordinates, value, outcomes } = &self.layout;
        // The coordinates, the value, its packed copy, and the row's place in table order.
        self.allowance.spend(8 * (coordinates.len() as u64 + 3))?;
        if self.values.is_empty() {
            let holds_names = |(place, name): &(usize, String)| {
                let first = cells(*place);
                let is_text = coordinates.len() > 1
                    && name != "n"
                    && !first.is_empty()
                    && !cell::looks_numeric(first);
                is_text
                    || self.lists == Some(*place)
                    || NAMED_COLUMNS.contains(&name.as_str())
                        && (*outcomes || cell::integer(first).is_none())
            };
            self.codes =
                coordinates.iter().map(|column| holds_names(column).then(HashMap::new)).collect();
        }
        for ((place, name), codes) in coordinates.iter().zip(&mut self.codes) {
            let cell = cells(*place);
            let Some(codes) = codes else {
                self.positions.push(cell::coordinate(cell)?);
                continue;
            };
            if cell::looks_numeric(cell)
                && !NAMED_COLUMNS.contains(&name.as_str())
                && self.lists != Some(*place)
            {
                let first = codes.iter().find(|(_, code)| **code == 0).map_or("", |(text, _)| text);
                return Err(Error::input(format_args!(
                    "column `{name}` has a number here and the text `{first}` in its first row; \
                     make them alike"
                )));
            }
            if self.lists == Some(*place) && read_list(cell).is_none() {
                return Err(Error::input(format_args!(
                    "`{cell}` is not a list; write one as 3,5,9 or []"
                )));
            }
            if !codes.contains_key(cell) {
                self.allowance.spend(BYTES_PER_NAME + 3 * cell.len() as u64)?;
                codes.insert(cell.to_owned(), codes.len() as i64);
            }
            self.positions.push(codes[cell]);
        }
        let cell = cells(*value);
        // An infinite value shows that the game is loopy, and of such a game's values the outcomes are kept.
        let infinite = cell::infinite_outcome(cell).filter(|_| !*outcomes);
        if infinite.is_some() && !std::mem::replace(&mut self.is_loopy, true) {
            self.values.iter_mut().for_each(|value| *value = (*value).min(1));
        }
        self.values.push(match infinite {
            Some(outcome) => outcome,
            None if *outcomes => cell::outcome(cell)?,
            None if self.is_loopy => cell::value(cell)?.min(1),
            None => cell::value(cell)?,
        });
        Ok(())
    }

    fn position(&self, row: usize) -> &[i64] {
        &self.positions[row * self.codes.len()..][..self.codes.len()]
    }

    /// What is wrong with `row` coming next after `previous` in table order.
    fn fault(&self, previous: usize, row: usize) -> Option<String> {
        match (self.position(previous), self.position(row), &self.codes[..]) {
            ([before], [index], [None]) if before == index => {
                Some(format!("index {index} is repeated; keep one of its rows"))
            }
            ([before], [index], [None]) if *index != before + 1 => Some(format!(
                "the index jumps from {before} to {index}; every index between needs a row"
            )),
            (before, position, _) => (before == position)
                .then(|| "this position is repeated; keep one of its rows".to_owned()),
        }
    }

    fn into_table(self, order: &[usize]) -> Result<Table> {
        let names: Vec<_> = self.layout.coordinates.iter().map(|(_, name)| name.clone()).collect();
        let (first, last) = (self.position(order[0]), self.position(order[order.len() - 1]));
        let axis = |(&first, &last): (&i64, &i64)| (first, last.abs_diff(first).saturating_add(1));
        let is_filled = |cuboid: &Arc<dyn Shape>| {
            self.codes.iter().all(Option::is_none)
                && cuboid.len() == order.len() as u64
                && order.iter().all(|&row| cuboid.rank(self.position(row)).is_some())
        };
        let axes: Vec<_> = first.iter().zip(last).map(axis).collect();
        let shape = match cuboid(names.clone(), &axes).filter(is_filled) {
            Some(cuboid) => cuboid,
            None => Arc::new(self.listed(names, order)?),
        };
        let values = order.iter().map(|&row| self.values[row]).collect();
        Ok(Table::holding(shape, values, self.layout.outcomes || self.is_loopy))
    }

    fn listed(&self, names: Vec<String>, order: &[usize]) -> Result<Listed> {
        // The coordinates are copied in table order, and then packed.
        self.allowance.require(16 * self.positions.len() as u64)?;
        let positions: Vec<_> = order.iter().flat_map(|&row| self.position(row)).copied().collect();
        let columns = self.codes.iter().map(|codes| codes.iter().flatten());
        let labels: Vec<HashMap<i64, &String>> =
            columns.map(|codes| codes.map(|(name, &code)| (code, name)).collect()).collect();
        let label = |column: usize, code| labels[column].get(&code).map(|&name| name.clone());
        Ok(Listed::of_positions(names, &positions, label))
    }
}
