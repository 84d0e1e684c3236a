//! Numerations that the growth of the P-positions suggests.
//!
//! Where P-positions are few and have an automaton, they tend to grow by the root of its recurrence:
//! from one to the next in one coordinate, and from the smaller coordinate to the larger in two.

use itertools::Itertools;

use super::grid::Grid;
use crate::automata::Numeration;

/// For recurrences of each order from 2 on, the largest factor that is tried.
const LARGEST_FACTORS: [i64; 3] = [8, 4, 1];

/// The P-positions from which the ratio is taken. In two coordinates there must be no more than so many
/// for each value of one.
const LAST_POSITIONS: usize = 9;
const MOST_PER_LINE: u64 = 2;

/// The coordinates of a P-position may be this far from the line that they follow.
const DEVIATION: f64 = 3.0;

const MOST_SUGGESTED: usize = 2;

impl Grid {
    /// The simplest numerations whose root is the ratio by which the P-positions grow.
    pub(super) fn suggested_numerations(&self) -> Vec<Numeration> {
        let Some([small, large]) = self.typical_pair() else { return Vec::new() };
        let of_order = |(index, largest): (usize, i64)| {
            std::iter::repeat_n(0..=largest, index + 2).multi_cartesian_product()
        };
        let has_root = |factors: &Vec<i64>| {
            let polynomial =
                |at: f64| factors.iter().fold(1.0, |value, &it| value * at - it as f64);
            polynomial(large / (small + DEVIATION)) < 0.0
                && polynomial(large / (small - DEVIATION)) > 0.0
        };
        let fits = |factors: &Vec<i64>| factors.last() != Some(&0) && has_root(factors);
        let fitting = LARGEST_FACTORS.into_iter().enumerate().flat_map(of_order).filter(fits);
        let fitting =
            fitting.sorted_by_key(|factors| factors.iter().sum::<i64>() + factors.len() as i64);
        fitting
            .filter_map(|factors| Numeration::obeying(&factors).ok())
            .take(MOST_SUGGESTED)
            .collect()
    }

    /// Two numbers, as large as the grid allows, whose ratio is that of the growth.
    fn typical_pair(&self) -> Option<[f64; 2]> {
        let most = MOST_PER_LINE * self.sides.iter().map(|side| side.len).max()?;
        let locate = |index| {
            let mut position = vec![0; self.sides.len()];
            self.locate(index, &mut position);
            position
        };
        let losing = self.cells.iter().positions(|&cell| cell == 0).map(locate);
        let losing =
            Some(losing.take(most as usize).collect_vec()).filter(|it| it.len() < most as usize)?;
        let mut pairs: Vec<_> = match self.sides.len() {
            1 => losing.iter().tuple_windows().map(|(one, next)| [one[0], next[0]]).collect(),
            2 => losing.iter().map(|at| [at[0].min(at[1]), at[0].max(at[1])]).collect(),
            _ => return None,
        };
        pairs.sort_unstable_by_key(|pair| pair[1]);
        let last = pairs.last_chunk::<LAST_POSITIONS>()?;
        let mean = |which: usize| last.iter().map(|pair| pair[which] as f64).sum::<f64>();
        Some([0, 1].map(|which| mean(which) / LAST_POSITIONS as f64))
    }
}
