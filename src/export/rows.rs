//! A table as a stream of rows of cells, which is all that most formats need to know of it.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use crate::error::Result;
use crate::nimber::{GeneralisedNimber, Measure, Outcome};
use crate::settings::Settings;
use crate::table::{Axis, Table, Unsigned};

/// Values unpacked at a time: they stay in cache, and a stop is noticed within milliseconds.
const BLOCK: u64 = 1 << 16;

/// A coordinate or a value. Text may come from the user, so each format must escape it.
#[derive(Clone, PartialEq)]
pub(super) enum Cell<'a> {
    Coordinate(i64),
    Number(u64),
    Text(Cow<'a, str>),
    /// Mathematics in LaTeX, which is ours and so needs no escaping.
    Formula(String),
}

impl Cell<'_> {
    /// How the table shows a stored value.
    pub(super) fn of_value(table: &Table, value: u64) -> Self {
        if table.holds_outcomes() {
            return Self::Text(Outcome::from_stored(value).letter().into());
        }
        Self::Number(value)
    }

    /// The cell as it reads, unescaped, with `digits` as room for a number.
    #[inline(always)]
    pub(super) fn as_str<'a>(&'a self, digits: &'a mut itoa::Buffer) -> &'a str {
        match self {
            Self::Coordinate(coordinate) => digits.format(*coordinate),
            Self::Number(number) => digits.format(*number),
            Self::Text(text) => text,
            Self::Formula(formula) => formula,
        }
    }

    /// A copy that outlives the row.
    pub(super) fn owned(&self) -> Cell<'static> {
        match self {
            Self::Coordinate(coordinate) => Cell::Coordinate(*coordinate),
            Self::Number(number) => Cell::Number(*number),
            Self::Text(text) => Cell::Text(text.to_string().into()),
            Self::Formula(formula) => Cell::Formula(formula.clone()),
        }
    }

    /// The number of characters.
    pub(super) fn width(&self) -> usize {
        self.as_str(&mut itoa::Buffer::new()).chars().count()
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str(&mut itoa::Buffer::new()))
    }
}

/// The name of the last column.
pub(super) fn value_name(table: &Table) -> &'static str {
    table.measure().map_or(if table.holds_outcomes() { "outcome" } else { "nimber" }, Measure::name)
}

/// Receives a row. One that is shorter than the header ends with empty cells.
pub(super) type VisitRow<'a> = dyn FnMut(&[Cell]) -> Result<()> + 'a;

/// Shows each row to a visitor. A format may run it several times, such as to measure the cells.
type Source<'a> = dyn Fn(&mut VisitRow) -> Result<()> + 'a;

/// What CSV, JSON, LaTeX and columns of text are written from.
pub(super) struct Rows<'a> {
    pub(super) header: Vec<Cell<'static>>,
    /// How many columns say which position a row is about. The others hold its values.
    pub(super) labels: usize,
    /// Whether the values are words, which stand at the left of their columns.
    pub(super) has_words: bool,
    source: Box<Source<'a>>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        labels: &[String],
        values: impl IntoIterator<Item = Cell<'static>>,
        source: impl Fn(&mut VisitRow) -> Result<()> + 'a,
    ) -> Self {
        let header =
            labels.iter().map(|name| Cell::Text(name.clone().into())).chain(values).collect();
        Self { header, labels: labels.len(), has_words: false, source: Box::new(source) }
    }

    /// A row for each position.
    pub(super) fn of(table: &'a Table, settings: &'a Settings) -> Self {
        let names =
            table.shows_outcomes.then_some("outcome").into_iter().chain([value_name(table)]);
        let names = names
            .chain(table.generalised.as_ref().map(|_| "nimber"))
            .map(|name| Cell::Text(name.into()));
        Self::new(table.columns(), names, |visit| for_each_row(table, settings, visit))
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(&[Cell]) -> Result<()>) -> Result<()> {
        (self.source)(&mut visit)
    }

    pub(super) fn header_and_each(
        &self,
        mut visit: impl FnMut(&[Cell]) -> Result<()>,
    ) -> Result<()> {
        visit(&self.header)?;
        self.for_each(visit)
    }
}

/// The range of the only coordinate, if the table is a sequence over consecutive numbers.
pub(super) fn sequence_axis(table: &Table) -> Option<Axis> {
    match table.shape.axes()? {
        &[axis] if axis.len > 0 && table.shape.label(0, axis.first).is_none() => Some(axis),
        _ => None,
    }
}

/// Visits the values in table order, a block at a time, with the rank of the block's first.
pub(super) fn for_each_block<T: Unsigned>(
    table: &Table,
    settings: &Settings,
    mut visit: impl FnMut(u64, &[T]) -> Result<()>,
) -> Result<()> {
    let len = table.positions();
    let mut buffer = vec![T::default(); len.min(BLOCK) as usize];
    settings.progress.begin("values", len);
    for start in (0..len).step_by(BLOCK as usize) {
        let block = &mut buffer[..(len - start).min(BLOCK) as usize];
        table.values.unpack(start, block);
        visit(start, block)?;
        settings.advance(start + block.len() as u64)?;
    }
    Ok(())
}

/// Visits the rows in table order. Each has the coordinates, and then the values.
pub(super) fn for_each_row(
    table: &Table,
    settings: &Settings,
    mut visit: impl FnMut(&[Cell]) -> Result<()>,
) -> Result<()> {
    let (shape, width) = (&table.shape, table.columns().len());
    let (mut position, mut shown) = (vec![0; width], vec![None; width]);
    let mut row = vec![Cell::Coordinate(0); width];
    for_each_block::<u64>(table, settings, |start, values| {
        (start..).zip(values).try_for_each(|(rank, &value)| {
            match rank {
                0 => shape.unrank(0, &mut position),
                _ => shape.step(rank, true, &mut position),
            }
            row.truncate(width);
            for (column, (&coordinate, shown)) in position.iter().zip(&mut shown).enumerate() {
                if shown.replace(coordinate) != Some(coordinate) {
                    let label = shape.label(column, coordinate);
                    row[column] = label.map_or(Cell::Coordinate(coordinate), Cell::Text);
                }
            }
            if table.shows_outcomes {
                row.push(Cell::Text(table.outcome_of(value).letter().into()));
            }
            row.push(Cell::of_value(table, value));
            row.extend(table.generalised.as_ref().map(|all| match all.get(rank) {
                GeneralisedNimber::Finite(nimber) => Cell::Number(nimber.0),
                infinite => Cell::Text(infinite.to_string().into()),
            }));
            visit(&row)
        })
    })
}

/// From the least value to the largest, which may need fewer bits than the table stores.
pub(super) fn value_range(table: &Table, settings: &Settings) -> Result<RangeInclusive<u64>> {
    let (mut least, mut largest) = (u64::MAX, 0);
    for_each_block::<u64>(table, settings, |_, values| {
        for &value in values {
            (least, largest) = (least.min(value), largest.max(value));
        }
        Ok(())
    })?;
    Ok(least..=largest)
}
