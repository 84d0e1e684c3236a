//! Tables: packed values, and the positions that they belong to.

mod packed;
mod rare;
mod shape;

use std::sync::Arc;

use crate::nimber::Nimber;
pub(crate) use packed::{Packed, Unsigned, width_of};
pub(crate) use rare::RareMask;
pub(crate) use shape::{Axis, Cuboid, Shape};

/// The value of every position of a game within some bounds.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) shape: Arc<dyn Shape>,
    /// One value per position, by rank.
    pub(crate) values: Packed,
}

impl Table {
    pub(crate) fn new(shape: Arc<dyn Shape>, values: Packed) -> Self {
        assert_eq!(shape.len(), values.len(), "one value per position");
        Self { shape, values }
    }

    /// The names of a position's coordinates.
    pub fn columns(&self) -> &[String] {
        self.shape.columns()
    }

    /// How many positions the table holds.
    pub fn positions(&self) -> u64 {
        self.shape.len()
    }

    /// The nimber of the position with these coordinates, if the table holds it.
    pub fn nimber(&self, position: &[i64]) -> Option<Nimber> {
        if position.len() != self.columns().len() {
            return None;
        }
        Some(Nimber(self.values.get(self.shape.rank(position)?)))
    }
}
