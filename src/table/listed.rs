//! Positions that follow no rule: those of a table from a file.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Packed, Shape};

/// One coordinate of every position.
#[derive(Clone, Debug, Default)]
pub(crate) struct ListedColumn {
    /// The least coordinate.
    pub(crate) origin: i64,
    /// Each position's coordinate less the origin, by rank.
    pub(crate) offsets: Packed,
    pub(crate) labels: BTreeMap<i64, String>,
}

impl ListedColumn {
    fn new(coordinates: impl Iterator<Item = i64> + Clone, labels: BTreeMap<i64, String>) -> Self {
        let origin = coordinates.clone().min().unwrap_or(0);
        let offsets = coordinates.map(|coordinate| coordinate.abs_diff(origin)).collect();
        Self { origin, offsets, labels }
    }

    fn get(&self, rank: u64) -> i64 {
        self.origin.wrapping_add_unsigned(self.offsets.get(rank))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Listed {
    names: Vec<String>,
    columns: Vec<ListedColumn>,
}

impl Listed {
    /// `None` unless there is a column for each name, and the positions strictly ascend.
    pub(crate) fn new(names: Vec<String>, columns: Vec<ListedColumn>) -> Option<Self> {
        let len = columns.first()?.offsets.len();
        let is_whole = names.len() == columns.len()
            && columns.iter().all(|column| column.offsets.len() == len);
        let listed = Self { names, columns };
        let ascends = |rank| listed.coordinates(rank - 1).lt(listed.coordinates(rank));
        (is_whole && (1..len).all(ascends)).then_some(listed)
    }

    /// `positions` lie end to end in table order, and `label` names a column's coordinate.
    pub(crate) fn of_positions(
        names: Vec<String>,
        positions: &[i64],
        label: impl Fn(usize, i64) -> Option<String>,
    ) -> Self {
        let column = |column: usize| {
            let coordinates = positions.iter().copied().skip(column).step_by(names.len());
            let mut labels = BTreeMap::new();
            for coordinate in coordinates.clone() {
                if !labels.contains_key(&coordinate) {
                    labels.extend(label(column, coordinate).map(|label| (coordinate, label)));
                }
            }
            ListedColumn::new(coordinates, labels)
        };
        Self { columns: (0..names.len()).map(column).collect(), names }
    }

    /// The positions of `shape` that `keep` accepts.
    pub(crate) fn within(shape: &dyn Shape, keep: impl Fn(&[i64]) -> bool) -> Self {
        let mut positions = Vec::new();
        let mut note = |it: &[i64]| positions.extend_from_slice(if keep(it) { it } else { &[] });
        shape.for_each(&mut note);
        let label = |column, coordinate| shape.label(column, coordinate).map(Cow::into_owned);
        Self::of_positions(shape.columns().to_vec(), &positions, label)
    }

    pub(crate) fn into_columns(self) -> Vec<ListedColumn> {
        self.columns
    }

    fn coordinates(&self, rank: u64) -> impl Iterator<Item = i64> + '_ {
        self.columns.iter().map(move |column| column.get(rank))
    }
}

impl Shape for Listed {
    fn columns(&self) -> &[String] {
        &self.names
    }

    fn len(&self) -> u64 {
        self.columns[0].offsets.len()
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.coordinates(middle).cmp(position.iter().copied()) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        position.iter_mut().set_from(self.coordinates(rank));
    }

    fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        self.columns[column].labels.get(&coordinate).map(Cow::from)
    }
}
