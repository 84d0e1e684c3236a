//! Any table as a `.nimt` file.

use std::fs::File;
use std::io::{BufReader, Write};
use std::sync::Arc;

use super::archive::{self, damaged};
use super::contents::{ColumnHeader, Contents, Positions, StoredValue, TableHeader};
use crate::error::Result;
use crate::nimber::{GeneralisedNimber, Nimber};
use crate::settings::Settings;
use crate::table::{Axis, Bounds, Cuboid, Generalised, Listed, ListedColumn, Packed, Shape, Table};

/// The positions within some bounds of the built-in game that has some canonical rules.
pub(crate) type ShapeOf = fn(&str, &Bounds) -> Option<Arc<dyn Shape>>;

pub(crate) fn write(
    table: &Table,
    shape_of: ShapeOf,
    out: &mut dyn Write,
    settings: &Settings,
) -> Result<()> {
    let shape = &*table.shape;
    let has_labels = |axes: &[Axis]| {
        axes.iter().enumerate().any(|(column, axis)| shape.label(column, axis.first).is_some())
    };
    let mut offsets = Vec::new();
    let positions = if let Some(axes) = shape.axes().filter(|axes| !has_labels(axes)) {
        Positions::Axes(axes.iter().map(|axis| (axis.first, axis.len)).collect())
    } else if let Some(bounds) = bounds_that_give(table, shape_of) {
        bounds
    } else {
        let bytes = u128::from(shape.len()) * 16 * shape.columns().len() as u128;
        settings.require_memory(bytes, format_args!("listing {} positions", shape.len()))?;
        let columns = Listed::within(shape, |_| true).into_columns().into_iter();
        let header = |column: ListedColumn| {
            offsets.push(column.offsets);
            ColumnHeader { origin: column.origin, labels: column.labels.into_iter().collect() }
        };
        Positions::Listed(columns.map(header).collect())
    };
    let (rules, columns) = (table.rules.clone(), shape.columns().to_vec());
    let (outcomes, shows_outcomes) = (table.holds_outcomes(), table.shows_outcomes);
    let stored = |value: &GeneralisedNimber| match value {
        GeneralisedNimber::Finite(nimber) => StoredValue::Finite(nimber.0),
        GeneralisedNimber::Infinite(options) => {
            StoredValue::Infinite(options.iter().map(|it| it.0).collect())
        }
    };
    let (lengths, generalised) = (
        table.lengths,
        table.generalised.as_ref().map(|it| it.values.iter().map(stored).collect()),
    );
    let header =
        TableHeader { rules, outcomes, shows_outcomes, lengths, generalised, columns, positions };
    let indexes = table.generalised.as_ref().map(|it| &it.indexes);
    let arrays: Vec<_> = std::iter::once(&table.values).chain(&offsets).chain(indexes).collect();
    archive::write(out, &Contents::Table(header), &arrays)
}

/// Spares a large table of a built-in game the listing of its positions.
fn bounds_that_give(table: &Table, shape_of: ShapeOf) -> Option<Positions> {
    let rules = table.rules.as_deref()?;
    let (from, to) = table.shape.extent()?;
    let given = shape_of(rules, &bounds(&from, &to))?;
    given.is_same_as(&*table.shape).then_some(Positions::Bounds { from, to })
}

fn bounds(from: &[u64], to: &[u64]) -> Bounds {
    Bounds::default().with_from(from.iter().copied()).with_to(to.iter().copied())
}

pub(crate) fn read(file: &File, shape_of: ShapeOf, settings: &Settings) -> Result<Table> {
    let (contents, arrays) =
        archive::read(&mut BufReader::new(file), file.metadata()?.len(), settings)?;
    let TableHeader { rules, outcomes, shows_outcomes, lengths, generalised, columns, positions } =
        match contents {
            Contents::Table(header) => header,
            other => return Err(other.is_no("table")),
        };
    let mut arrays = arrays.into_iter();
    let values = arrays.next().ok_or_else(|| damaged("it has no values"))?;
    let generalised =
        generalised.map(|all| restored(all, arrays.next_back(), values.len())).transpose()?;
    let shape: Option<Arc<dyn Shape>> = match positions {
        Positions::Axes(axes) => cuboid(columns, &axes),
        Positions::Bounds { from, to } => {
            rules.as_deref().and_then(|rules| shape_of(rules, &bounds(&from, &to)))
        }
        Positions::Listed(headers) => {
            let column = |(header, offsets): (ColumnHeader, _)| ListedColumn {
                origin: header.origin,
                offsets,
                labels: header.labels.into_iter().collect(),
            };
            Listed::new(columns, headers.into_iter().zip(arrays).map(column).collect())
                .map(|shape| Arc::new(shape) as _)
        }
    };
    let shape = shape.filter(|shape| shape.len() == values.len());
    let shape = shape.ok_or_else(|| damaged("its positions do not match its values"))?;
    if outcomes && values.iter().any(|value| value > 2) {
        return Err(damaged("an outcome is not P, N or D"));
    }
    let mut table = Table::holding(shape, values, outcomes);
    table.shows_outcomes = shows_outcomes && !outcomes;
    (table.lengths, table.generalised) = (lengths, generalised);
    Ok(table.of_rules(rules))
}

/// The generalised nimbers of so many `positions`.
fn restored(
    stored: Vec<StoredValue>,
    indexes: Option<Packed>,
    positions: u64,
) -> Result<Generalised> {
    let value = |stored| match stored {
        StoredValue::Finite(nimber) => GeneralisedNimber::Finite(Nimber(nimber)),
        StoredValue::Infinite(options) => {
            GeneralisedNimber::Infinite(options.into_iter().map(Nimber).collect())
        }
    };
    let mut all = Generalised::default();
    all.values.extend(stored.into_iter().map(value));
    let fits = |it: &Packed| {
        it.len() == positions && it.iter().all(|index| index < all.values.len() as u64)
    };
    all.indexes =
        indexes.filter(fits).ok_or_else(|| damaged("its nimbers do not match its positions"))?;
    Ok(all)
}

/// The box with the first coordinate and the length that a file gives for each column, if it can be.
pub(super) fn cuboid(columns: Vec<String>, axes: &[(i64, u64)]) -> Option<Arc<dyn Shape>> {
    let axis = |&(first, len): &(i64, u64)| {
        first.checked_add_unsigned(len.checked_sub(1)?).map(|_| Axis { first, len })
    };
    let axes: Vec<_> = axes.iter().map(axis).collect::<Option<_>>()?;
    if axes.is_empty() || axes.len() != columns.len() {
        return None;
    }
    Some(Arc::new(Cuboid::new(columns, axes)?))
}
