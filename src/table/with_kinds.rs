//! A box whose first column is a kind of position.

use std::borrow::Cow;

use super::{Axis, Cuboid, Shape};

#[derive(Debug)]
pub(crate) struct WithKinds {
    cuboid: Cuboid,
    kinds: Vec<String>,
}

impl WithKinds {
    /// The first coordinate of `cuboid` is an index into `kinds`.
    pub(crate) fn new(cuboid: Cuboid, kinds: Vec<String>) -> Self {
        Self { cuboid, kinds }
    }
}

impl Shape for WithKinds {
    fn columns(&self) -> &[String] {
        self.cuboid.columns()
    }

    fn len(&self) -> u64 {
        self.cuboid.len()
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        self.cuboid.rank(position)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        self.cuboid.unrank(rank, position);
    }

    fn step(&self, rank: u64, forward: bool, position: &mut [i64]) {
        self.cuboid.step(rank, forward, position);
    }

    fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        self.kinds.get(coordinate as usize).filter(|_| column == 0).map(Cow::from)
    }

    fn axes(&self) -> Option<&[Axis]> {
        self.cuboid.axes()
    }
}
