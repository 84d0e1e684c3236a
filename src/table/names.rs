//! Positions that have nothing but a name.

use std::borrow::Cow;

use super::Shape;

/// A position is the index of its name.
#[derive(Debug)]
pub(crate) struct Names {
    columns: [String; 1],
    names: Vec<String>,
}

impl Names {
    /// `names` must be in table order.
    pub(crate) fn new(names: Vec<String>) -> Self {
        Self { columns: ["position".to_owned()], names }
    }

    pub(crate) fn all(&self) -> &[String] {
        &self.names
    }
}

impl Shape for Names {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.names.len() as u64
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        u64::try_from(position[0]).ok().filter(|&rank| rank < self.len())
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        position[0] = rank as i64;
    }

    fn label(&self, _column: usize, index: i64) -> Option<Cow<'_, str>> {
        Some(self.names.get(index as usize)?.into())
    }
}
