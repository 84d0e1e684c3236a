//! Turns rows of cells, in any order, into a table.

use std::collections::HashMap;
use std::sync::Arc;

use super::cell;
use crate::error::{Error, Result};
use crate::table::{Axis, Cuboid, Listed, Shape, Table};

/// Headers of the column of values, in lower case and without spaces or dashes.
const VALUE_NAMES: [&str; 12] = [
    "nimber",
    "outcome",
    "nimbers",
    "nimvalue",
    "grundyvalue",
    "grundy",
    "sg",
    "g(n)",
    "a(n)",
    "value",
    "values",
    "g",
];

/// Columns whose cells are names even where they look like numbers.
const NAMED_COLUMNS: [&str; 3] = ["kind", "board", "position"];

/// Which columns of a file matter.
pub(super) struct Layout {
    /// The place and the name of each coordinate.
    coordinates: Vec<(usize, String)>,
    value: usize,
    outcomes: bool,
}

impl Layout {
    /// An index and a value.
    pub(super) fn pairs() -> Self {
        Self { coordinates: vec![(0, "n".to_owned())], value: 1, outcomes: false }
    }

    /// `None` unless `header` names the values and a coordinate. Columns after the values are
    /// remarks, unless none comes before.
    pub(super) fn of<'a>(header: impl Iterator<Item = &'a str>) -> Option<Self> {
        let header: Vec<_> = header.collect();
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let value = VALUE_NAMES
            .iter()
            .find_map(|wanted| header.iter().rposition(|name| plain(name) == *wanted))?;
        // A header in capitals was restyled as a whole.
        let restyled = header[value].contains(char::is_uppercase);
        let named =
            header.iter().enumerate().filter(|&(place, name)| place != value && !name.is_empty());
        let named = named.map(|(place, &name)| {
            (place, if restyled { name.to_lowercase() } else { name.to_owned() })
        });
        let (before, after): (Vec<_>, Vec<_>) = named.partition(|&(place, _)| place < value);
        let mut coordinates = if before.is_empty() { after } else { before };
        if let [(_, name)] = &mut coordinates[..] {
            // Claims must be able to spell the index.
            if name == "N" || !name.chars().all(|sign| sign.is_ascii_alphabetic()) {
                *name = "n".to_owned();
            }
        }
        (!coordinates.is_empty()).then(|| Self {
            coordinates,
            value,
            outcomes: plain(header[value]) == "outcome",
        })
    }
}

/// A row, as the cell in each place.
pub(super) type Cells<'a> = &'a dyn Fn(usize) -> &'a str;

/// Receives a row. The source of the rows adds the line to an error.
pub(super) type Visit<'a> = dyn for<'b> FnMut(Cells<'b>) -> Result<()> + 'a;

pub(super) struct Rows {
    layout: Layout,
    /// For each column of names, their codes in order of first appearance.
    codes: Vec<Option<HashMap<String, i64>>>,
    positions: Vec<i64>,
    values: Vec<u64>,
}

impl Rows {
    /// `source` shows each row to a visitor. It runs again to locate a gap or a repeat.
    pub(super) fn read(layout: Layout, source: impl Fn(&mut Visit) -> Result<()>) -> Result<Table> {
        let mut rows =
            Self { layout, codes: Vec::new(), positions: Vec::new(), values: Vec::new() };
        source(&mut |cells| rows.push(cells))?;
        if rows.values.is_empty() {
            return Err(Error::input("the file has no values"));
        }
        let mut order: Vec<usize> = (0..rows.values.len()).collect();
        order.sort_by_key(|&row| rows.position(row));
        let Some((faulty, fault)) =
            order.windows(2).find_map(|pair| Some((pair[1], rows.fault(pair[0], pair[1])?)))
        else {
            return Ok(rows.into_table(&order));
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
        if self.values.is_empty() {
            let holds_names = |(place, name): &(usize, String)| {
                let first = cells(*place);
                let is_text = coordinates.len() > 1
                    && name != "n"
                    && !first.is_empty()
                    && !cell::looks_numeric(first);
                is_text
                    || NAMED_COLUMNS.contains(&name.as_str())
                        && (*outcomes || cell::integer(first).is_none())
            };
            self.codes =
                coordinates.iter().map(|column| holds_names(column).then(HashMap::new)).collect();
        }
        for ((place, name), codes) in coordinates.iter().zip(&mut self.codes) {
            self.positions.push(match codes {
                None => cell::coordinate(cells(*place))?,
                Some(_) if cell::looks_numeric(cells(*place)) && !NAMED_COLUMNS.contains(&name.as_str()) => {
                    return Err(Error::input(format_args!("column `{name}` has a number here and text in its first row; make them alike")));
                }
                Some(codes) => {
                    let next = codes.len() as i64;
                    *codes.entry(cells(*place).to_owned()).or_insert(next)
                }
            });
        }
        self.values.push(if *outcomes { cell::outcome } else { cell::value }(cells(*value))?);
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

    fn into_table(self, order: &[usize]) -> Table {
        let names: Vec<String> =
            self.layout.coordinates.iter().map(|(_, name)| name.clone()).collect();
        let (first, last) = (self.position(order[0]), self.position(order[order.len() - 1]));
        let axes: Vec<_> = first
            .iter()
            .zip(last)
            .map(|(&first, &last)| Axis { first, len: last.abs_diff(first).saturating_add(1) })
            .collect();
        let fills = |cuboid: &Cuboid| {
            cuboid.len() == order.len() as u64
                && order.iter().all(|&row| cuboid.rank(self.position(row)).is_some())
        };
        let cuboid = Cuboid::new(names.clone(), axes)
            .filter(|cuboid| self.codes.iter().all(Option::is_none) && fills(cuboid));
        let shape: Arc<dyn Shape> = match cuboid {
            Some(cuboid) => Arc::new(cuboid),
            None => {
                let labels: Vec<HashMap<i64, &String>> = self
                    .codes
                    .iter()
                    .map(|codes| codes.iter().flatten().map(|(name, &code)| (code, name)).collect())
                    .collect();
                let positions: Vec<i64> =
                    order.iter().flat_map(|&row| self.position(row)).copied().collect();
                Arc::new(Listed::of_positions(names, &positions, |column, code| {
                    labels[column].get(&code).map(|&name| name.clone())
                }))
            }
        };
        let values = order.iter().map(|&row| self.values[row]).collect();
        if self.layout.outcomes {
            Table::of_outcomes(shape, values)
        } else {
            Table::new(shape, values)
        }
    }
}
