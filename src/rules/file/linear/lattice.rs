//! Linear equations in whole numbers.

use super::polyhedron::bounded;

/// The whole combinations of some vectors, in echelon form.
pub(crate) struct Lattice {
    /// Each vector of the form, followed by the combination of the given vectors that makes it.
    /// Those that are zero come last.
    rows: Vec<Vec<i64>>,
    /// For each row that is not zero, its first place that is not.
    pivots: Vec<usize>,
    /// The length of a vector.
    len: usize,
}

impl Lattice {
    /// `None` if the numbers grow too large.
    pub(crate) fn of(vectors: &[Vec<i64>], len: usize) -> Option<Self> {
        let row = |(index, vector): (usize, &Vec<i64>)| {
            let combination = (0..vectors.len()).map(|other| i64::from(other == index));
            vector.iter().copied().chain(combination).collect::<Vec<_>>()
        };
        let mut rows: Vec<_> = vectors.iter().enumerate().map(row).collect();
        let mut pivots = Vec::new();
        for place in 0..len {
            let Some((top, lower)) = rows[pivots.len()..].split_first_mut() else { break };
            for other in lower {
                // Euclid's algorithm leaves the common divisor on top, and 0 below.
                while other[place] != 0 {
                    let times = top[place] / other[place];
                    subtract(top, times, other)?;
                    std::mem::swap(top, other);
                }
            }
            pivots.extend((top[place] != 0).then_some(place));
        }
        Some(Self { rows, pivots, len })
    }

    /// How many of each given vector add up to `sum`, if some whole numbers do.
    pub(crate) fn solve(&self, sum: &[i64]) -> Option<Vec<i64>> {
        let mut rest = sum.to_vec();
        rest.resize(self.len + self.rows.len(), 0);
        for (row, &place) in self.rows.iter().zip(&self.pivots) {
            let times = rest[place] / row[place];
            subtract(&mut rest, times, row)?;
        }
        let (left, taken) = rest.split_at(self.len);
        left.iter().all(|&number| number == 0).then(|| taken.iter().map(|it| -it).collect())
    }

    /// A basis of the combinations of the given vectors that add up to zero.
    pub(crate) fn relations(&self) -> Vec<Vec<i64>> {
        self.rows[self.pivots.len()..].iter().map(|row| row[self.len..].to_vec()).collect()
    }
}

fn subtract(from: &mut [i64], times: i64, other: &[i64]) -> Option<()> {
    for (own, other) in from.iter_mut().zip(other) {
        *own = bounded(*own - times * other)?;
    }
    Some(())
}
