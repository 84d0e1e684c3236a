//! Which part of a game to tabulate.

use std::borrow::Borrow;
use std::ops::RangeInclusive;

use super::Axis;
use crate::error::{Error, Result};

/// The first and last value of each coordinate, both included.
///
/// One number bounds every coordinate. A missing bound takes a default that answers at once:
/// heaps run from 0, to 100 beyond the first, and a game of fixed size is taken whole.
///
/// ```
/// let bounds = nimbers::Bounds::default().with_from([10]).with_to([20]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    from: Vec<u64>,
    to: Vec<u64>,
    length: Option<u64>,
    /// How far past the start a missing end lies, if not as far as the game would put it.
    default_span: Option<u64>,
}

impl Bounds {
    /// Every coordinate up to `last`.
    pub fn up_to(last: u64) -> Self {
        Self::default().with_to([last])
    }

    /// Sets the first value of each coordinate. An empty list restores the default.
    #[must_use]
    pub fn with_from(self, from: impl IntoIterator<Item = u64>) -> Self {
        Self { from: from.into_iter().collect(), ..self }
    }

    /// Sets the last value of each coordinate. An empty list restores the default.
    #[must_use]
    pub fn with_to(self, to: impl IntoIterator<Item = u64>) -> Self {
        Self { to: to.into_iter().collect(), ..self }
    }

    /// Sets the most entries of a list, in a game whose positions are lists. The first and the last
    /// value then bound each entry. `None` restores the default.
    #[must_use]
    pub fn with_length(self, length: impl Into<Option<u64>>) -> Self {
        Self { length: length.into(), ..self }
    }

    pub(crate) fn length(&self) -> Option<u64> {
        self.length
    }

    /// These bounds, with a missing end placed `span` past the start in place of the game's own
    /// default. If a caller has already set such a span, that one is kept.
    pub(crate) fn with_default_span(&self, span: u64) -> Self {
        Self { default_span: self.default_span.or(Some(span)), ..self.clone() }
    }

    /// These bounds, with the ends of `other` if they have no ends of their own.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let to = if self.to.is_empty() { &other.to } else { &self.to };
        Self { to: to.clone(), ..self.clone() }
    }

    /// The range of each of a file's `columns`, which is open where no end is given.
    pub(crate) fn limits(&self, columns: &[String]) -> Result<Vec<RangeInclusive<i64>>> {
        let axes = self.ranges(columns, |_, _| i64::MAX as u64)?;
        let first = |axis: &Axis| if self.from.is_empty() { i64::MIN } else { axis.first };
        Ok(axes.iter().map(|axis| first(axis)..=axis.last()).collect())
    }

    pub(crate) fn is_given(&self) -> bool {
        !self.from.is_empty() || !self.to.is_empty()
    }

    /// The flags that ask a command for these bounds.
    pub(crate) fn flags(&self) -> Vec<String> {
        let spanned = |span: u64| {
            let columns = 0..self.from.len().max(1);
            columns.map(|column| self.start(column).saturating_add(span)).collect()
        };
        let to = self.default_span.filter(|_| self.to.is_empty()).map_or(self.to.clone(), spanned);
        let flags =
            [("from", self.from.clone()), ("to", to), ("length", Vec::from_iter(self.length))];
        let given = flags.into_iter().filter(|(_, numbers)| !numbers.is_empty());
        given.map(|(name, numbers)| format!("--{name} {}", crate::prose::commas(numbers))).collect()
    }

    /// The first value of a coordinate.
    pub(crate) fn start(&self, column: usize) -> u64 {
        self.from.get(column).or(self.from.first()).copied().unwrap_or(0)
    }

    /// The largest of the last values, if any is given.
    pub(crate) fn end(&self) -> Option<u64> {
        self.to.iter().copied().max()
    }

    /// The range of each of a game's `columns`. A missing end lies `default_span` past the start.
    pub(crate) fn axes(
        &self,
        columns: &[impl Borrow<str>],
        default_span: u64,
    ) -> Result<Vec<Axis>> {
        self.ranges(columns, |_, first| {
            first.saturating_add(self.default_span.unwrap_or(default_span))
        })
    }

    /// The range of each column of a game of fixed size, whose coordinates stay below `lengths`.
    pub(crate) fn axes_within(&self, columns: &[&str], lengths: &[u64]) -> Result<Vec<Axis>> {
        let mut axes = self.ranges(columns, |column, first| first.max(lengths[column] - 1))?;
        for ((axis, &length), name) in axes.iter_mut().zip(lengths).zip(columns) {
            if axis.first as u64 >= length {
                return Err(Error::input(format_args!(
                    "--from {} is beyond the last {name}, which is {}",
                    axis.first,
                    length - 1
                )));
            }
            axis.len = axis.len.min(length - axis.first as u64);
        }
        Ok(axes)
    }

    fn ranges(
        &self,
        columns: &[impl Borrow<str>],
        default_last: impl Fn(usize, u64) -> u64,
    ) -> Result<Vec<Axis>> {
        if self.length.is_some() {
            return Err(Error::input(
                "--length is for games whose positions are lists; use --to for this one",
            ));
        }
        for (flag, given) in [("--from", self.from.len()), ("--to", self.to.len())] {
            if given > 1 && given != columns.len() {
                return Err(Error::input(format_args!(
                    "{flag} has {given} numbers; give one, or one for each coordinate ({})",
                    columns.join(",")
                )));
            }
        }
        let axis = |column: usize| {
            let pick = |bounds: &[u64]| bounds.get(column).or(bounds.first()).copied();
            let first = pick(&self.from).unwrap_or(0);
            let last = pick(&self.to).unwrap_or(default_last(column, first));
            if first > last {
                return Err(Error::input(format_args!("--from {first} is beyond --to {last}")));
            }
            if i64::try_from(last).is_err() {
                return Err(Error::input(format_args!(
                    "{last} is too large; bounds stay below 2^63"
                )));
            }
            Ok(Axis { first: first as i64, len: last - first + 1 })
        };
        (0..columns.len()).map(axis).collect()
    }
}
