//! Statistics of more positions than any table holds.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigInt;

use super::Record;
use crate::nimber::Nimber;
use crate::table::Shape;

/// A whole number of any size. It displays in decimal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum(pub(crate) BigInt);

impl Sum {
    /// The number, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        (&self.0).try_into().ok()
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The figures of [`Stats`](crate::Stats), as a proved law gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The names of the coordinates.
    pub columns: Vec<String>,
    /// The names of the kinds, if the first coordinate numbers them.
    pub kinds: Vec<String>,
    /// How many positions there are.
    pub positions: Sum,
    /// How many are lost for the player to move.
    pub zeros: Sum,
    /// The first 20 of them.
    pub first_zeros: Vec<Vec<i64>>,
    /// The first position with the largest nimber. `None` for outcomes, and without a position.
    pub max: Option<Record>,
    /// Each value that occurs, ascending, with how often it does. `None` if some nimber exceeds 255.
    pub histogram: Option<Vec<(Nimber, Sum)>>,
    /// The positions with a larger nimber than all before them, if the nimbers have a histogram.
    pub records: Option<Vec<Record>>,
    /// The sum of the term, if one was given.
    pub sum: Option<Sum>,
    /// Whether the values stand for outcomes: 0 for P and 1 for N.
    pub holds_outcomes: bool,
    /// The name of the theorem that proves the law.
    pub theorem: &'static str,
}

impl Counts {
    pub(crate) fn empty(shape: &dyn Shape, holds_outcomes: bool, theorem: &'static str) -> Self {
        let kinds = shape.kind_names();
        let (positions, zeros, first_zeros, max, histogram, records, sum) = Default::default();
        let columns = shape.columns().to_vec();
        Self {
            columns,
            kinds,
            positions,
            zeros,
            first_zeros,
            max,
            histogram,
            records,
            sum,
            holds_outcomes,
            theorem,
        }
    }

    /// With what follows from how often each value occurs, and where it first does.
    pub(crate) fn with_histogram(mut self, values: BTreeMap<u64, (BigInt, Vec<i64>)>) -> Self {
        let mut records = Vec::<Record>::new();
        for (&value, (_, first)) in &values {
            records.retain(|earlier| earlier.position < *first);
            records.push(Record { position: first.clone(), nimber: Nimber(value) });
        }
        if !self.holds_outcomes {
            (self.max, self.records) = (records.last().cloned(), Some(records));
        }
        self.histogram =
            Some(values.into_iter().map(|(it, (count, _))| (Nimber(it), Sum(count))).collect());
        self
    }
}
