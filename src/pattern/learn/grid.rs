//! A table laid out as a whole box from the origin, which is all that the learner knows of a game.

use super::machine::{Machine, NOTHING};
use super::places::Places;
use crate::table::Table;

/// The coordinates from 0 that a grid holds in one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side {
    pub(crate) len: u64,
    /// Whether the game has no position beyond them.
    pub(crate) is_whole: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(super) sides: Vec<Side>,
    /// The longest side has the stride 1, so that a block is compared in long rows.
    pub(super) strides: Vec<u64>,
    /// A nimber, or for outcomes 0 at each P-position. All other cells hold [`NOTHING`].
    pub(super) cells: Vec<u32>,
}

impl Grid {
    fn empty(sides: Vec<Side>) -> Self {
        let mut columns: Vec<_> = (0..sides.len()).collect();
        columns.sort_by_key(|&column| std::cmp::Reverse(sides[column].len));
        let (mut strides, mut len) = (vec![0; sides.len()], 1);
        for column in columns {
            (strides[column], len) = (len, len * sides[column].len);
        }
        Self { sides, strides, cells: vec![NOTHING; len as usize] }
    }

    /// The nimbers of `table` within `sides`, or with `outcomes` its P-positions. If the first column
    /// is the kind, the grid holds the positions of one `kind`.
    pub(crate) fn of(table: &Table, kind: Option<i64>, sides: Vec<Side>, outcomes: bool) -> Self {
        let (mut grid, mut rank) = (Self::empty(sides), 0);
        table.shape.for_each(&mut |position| {
            let value = table.values.get(rank);
            let coordinates = position[kind.is_some().into()..].iter().map(|&it| it as u64);
            if kind.is_none_or(|kind| kind == position[0])
                && let Some(index) = grid.index(coordinates)
                && (!outcomes || value == 0)
            {
                grid.cells[index] = u32::try_from(value).unwrap_or(NOTHING);
            }
            rank += 1;
        });
        grid
    }

    /// The grid whose cells are given by `value`.
    pub(crate) fn from_fn(sides: Vec<Side>, mut value: impl FnMut(&[u64]) -> u32) -> Self {
        let mut grid = Self::empty(sides);
        let mut position = vec![0; grid.sides.len()];
        for index in 0..grid.cells.len() {
            grid.locate(index, &mut position);
            grid.cells[index] = value(&position);
        }
        grid
    }

    fn index(&self, position: impl Iterator<Item = u64>) -> Option<usize> {
        let mut columns = position.zip(&self.sides).zip(&self.strides);
        columns.try_fold(0, |index, ((at, side), stride)| {
            (at < side.len).then(|| index + (at * stride) as usize)
        })
    }

    pub(super) fn locate(&self, index: usize, position: &mut [u64]) {
        for ((at, side), stride) in position.iter_mut().zip(&self.sides).zip(&self.strides) {
            *at = index as u64 / stride % side.len;
        }
    }

    pub(super) fn get(&self, position: &[u64]) -> u32 {
        self.index(position.iter().copied()).map_or(NOTHING, |index| self.cells[index])
    }

    /// The corner in which each side that is not whole is cut to the length that `cut` gives.
    pub(super) fn corner(&self, cut: impl Fn(u64) -> u64) -> Self {
        let side = |&side: &Side| match side.is_whole {
            true => side,
            false => Side { len: cut(side.len).max(1), ..side },
        };
        Self::from_fn(self.sides.iter().map(side).collect(), |position| self.get(position))
    }

    pub(super) fn is_symmetric(&self) -> bool {
        let mut position = vec![0; self.sides.len()];
        self.sides.iter().all(|&side| side == self.sides[0])
            && self.cells.iter().enumerate().all(|(index, &cell)| {
                self.locate(index, &mut position);
                position.sort_unstable();
                self.get(&position) == cell
            })
    }

    pub(super) fn largest_value(&self) -> u32 {
        self.cells.iter().copied().filter(|&cell| cell != NOTHING).max().unwrap_or(0)
    }

    /// Whether `machine` gives the value of every cell.
    pub(super) fn obeys(&self, machine: &Machine) -> bool {
        let places = Places::of(machine.reading.numeration);
        let mut numbers = vec![0; machine.reading.tracks];
        self.cells.iter().enumerate().all(|(index, &cell)| {
            self.locate(index, &mut numbers);
            match (machine.is_relation, cell) {
                (false, _) => machine.output(&numbers, &places) == cell,
                (true, NOTHING) => true,
                (true, nimber) => {
                    numbers[self.sides.len()] = nimber.into();
                    machine.output(&numbers, &places) == 0
                }
            }
        })
    }
}
