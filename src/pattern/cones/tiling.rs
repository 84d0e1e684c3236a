//! Values that repeat along a lattice.

use std::ops::Range;

use super::lattice::{Key, Lattice, Vector};
use super::region::{Cell, Cube, widened};

/// The most cosets of a tiling. A law with more would be too long to prove or to print.
const MOST_COSETS: i64 = 1 << 16;

/// A value for each coset of a lattice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tiling {
    pub(super) lattice: Lattice,
    /// The values that each key of the lattice takes.
    ranges: Vec<Range<i64>>,
    /// By the keys, of which the last counts least. `None` for a coset that has not been seen.
    values: Vec<Option<u8>>,
}

impl Tiling {
    /// The tiling that the `cells` begin with, and how many of them it fits before the first that it
    /// does not.
    pub(super) fn fitted(lattice: Lattice, cells: &[Cell], cube: &Cube) -> Option<(Self, usize)> {
        let range = |key: &Key| match key.modulus {
            0 => {
                let values = cells.iter().map(|&cell| key.at(widened(cell)));
                let (least, most) = values.fold((i64::MAX, i64::MIN), |ends, value| {
                    (ends.0.min(value), ends.1.max(value))
                });
                least..most + 1
            }
            modulus => 0..modulus,
        };
        let ranges: Vec<_> = lattice.keys.iter().map(range).collect();
        let cosets =
            ranges.iter().map(|range| range.end - range.start).fold(1, i64::saturating_mul);
        let values = (cosets <= MOST_COSETS).then(|| vec![None; cosets as usize])?;
        let mut tiling = Self { lattice, ranges, values };
        let fits = |&&cell: &&Cell| {
            let (point, value) = (widened(cell), cube.get(widened(cell)));
            let coset = tiling.coset(point).expect("the ranges hold every cell");
            let own = &mut tiling.values[coset];
            *own = own.or(value);
            *own == value
        };
        let fitted = cells.iter().take_while(fits).count();
        Some((tiling, fitted))
    }

    #[inline]
    fn coset(&self, point: Vector) -> Option<usize> {
        self.lattice
            .keys
            .iter()
            .zip(&self.ranges)
            .try_fold(0, |index, (key, range)| {
                let value = key.at(point);
                let index = index * (range.end - range.start) + value - range.start;
                range.contains(&value).then_some(index)
            })
            .map(|index| index as usize)
    }

    #[inline]
    pub(super) fn value(&self, point: Vector) -> Option<u8> {
        self.values[self.coset(point)?]
    }

    /// The keys of each coset that has been seen, and its value.
    pub(super) fn cosets(&self) -> impl Iterator<Item = (Vec<i64>, u8)> {
        self.values.iter().enumerate().filter_map(|(index, &value)| {
            let (value, mut rest, mut keys) = (value?, index as i64, Vec::new());
            for range in self.ranges.iter().rev() {
                keys.insert(0, range.start + rest % (range.end - range.start));
                rest /= range.end - range.start;
            }
            Some((keys, value))
        })
    }
}
