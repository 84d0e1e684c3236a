//! Automata for grids that repeat along every axis. Merging would need a grid whose side is about
//! the square of the period, and this needs a few periods.

use super::grid::Grid;
use super::machine::{Machine, NOTHING, Reading};
use crate::automata::Numeration;
use crate::pattern::Periodicity;
use crate::table::Packed;

/// The most combinations of remainders that are explored. Many of them turn out to be one state.
const MOST_COMBINATIONS: usize = 1 << 14;

/// The automaton in `base` that keeps each coordinate's place in its period.
pub(super) fn periodic(grid: &Grid, base: u32) -> Option<Machine> {
    let cycle = |column: usize| match grid.sides[column].is_whole {
        true => Some(None),
        false => period_along(grid, column).map(Some),
    };
    let cycles: Vec<_> = (0..grid.sides.len()).map(cycle).collect::<Option<_>>()?;
    let reading = Reading::high_first(Numeration::Base(base), cycles.len());
    let reduced = |column: usize, number: u64| match cycles[column] {
        None => (number < grid.sides[column].len).then_some(number),
        Some(Periodicity { preperiod, period, .. }) => {
            Some(number.checked_sub(preperiod).map_or(number, |past| preperiod + past % period))
        }
    };
    let step = |state: &Option<Vec<u64>>, letter| {
        let columns = state.as_ref()?.iter().zip(reading.digits(letter)).enumerate();
        columns
            .map(|(column, (at, digit))| reduced(column, at * u64::from(base) + digit as u64))
            .collect()
    };
    let output = |state: &Option<Vec<u64>>| state.as_ref().map_or(NOTHING, |at| grid.get(at));
    Machine::explore((reading, false), Some(vec![0; cycles.len()]), MOST_COMBINATIONS, step, output)
}

/// The period with which the slices across `column` repeat. Slices are compared by a hash, which is
/// safe because every automaton is checked on the grid afterwards.
fn period_along(grid: &Grid, column: usize) -> Option<Periodicity> {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hashes = vec![0u64; grid.sides[column].len as usize];
    let rows = grid.cells.chunks(grid.strides[column] as usize);
    for (row, slice) in rows.zip((0..hashes.len()).cycle()) {
        let mix = |hash: u64, &cell: &u32| {
            (hash ^ u64::from(cell)).wrapping_mul(MULTIPLIER).rotate_left(29)
        };
        hashes[slice] = row.iter().fold(hashes[slice], mix);
    }
    let slices: Packed = hashes.into_iter().collect();
    Periodicity::suggested(&slices, false)
}
