//! Several kinds of position, each with one coordinate.

use std::borrow::Cow;

use super::shape::too_many_positions;
use super::{Axis, Shape};
use crate::error::Result;

/// A position is the index of its kind, then a number in that kind's own range.
#[derive(Debug)]
pub(crate) struct Kinds {
    columns: [String; 2],
    kinds: Vec<Kind>,
    len: u64,
}

#[derive(Debug)]
struct Kind {
    name: String,
    axis: Axis,
    first_rank: u64,
}

impl Kinds {
    /// `named` must be sorted by name, which is table order.
    pub(crate) fn new(column: &str, named: impl Iterator<Item = (String, Axis)>) -> Result<Self> {
        let (mut kinds, mut len) = (Vec::new(), 0u64);
        for (name, axis) in named {
            kinds.push(Kind { name, axis, first_rank: len });
            len = len.checked_add(axis.len).ok_or_else(too_many_positions)?;
        }
        Ok(Self { columns: ["kind".to_owned(), column.to_owned()], kinds, len })
    }
}

impl Shape for Kinds {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    fn rank(&self, position: &[i64]) -> Option<u64> {
        let kind = self.kinds.get(usize::try_from(position[0]).ok()?)?;
        Some(kind.first_rank + kind.axis.offset(position[1])?)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        let index = self.kinds.partition_point(|kind| kind.first_rank <= rank) - 1;
        let kind = &self.kinds[index];
        position
            .copy_from_slice(&[index as i64, kind.axis.first + (rank - kind.first_rank) as i64]);
    }

    fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        let kind = self.kinds.get(coordinate as usize).filter(|_| column == 0)?;
        Some(kind.name.as_str().into())
    }
}
