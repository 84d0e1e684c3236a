//! Values that fall into a few cones, in each of which they repeat along a lattice.
//!
//! That is the usual shape of a game that subtracts one of a few vectors. Between two cones lies a
//! seam, a strip that repeats only along its own direction, and near the origin there are finitely
//! many exceptions.

mod formula;
mod lattice;
mod region;
mod search;
#[cfg(test)]
mod tests;
mod tiling;

pub(crate) use lattice::MOST_COORDINATES;
pub(crate) use region::{Cube, Half};

use crate::expr::Expr;
use crate::pattern::formula::choice;
use crate::pattern::guess::{truth_claim, value_claim};
use crate::rules::file::linear::{Linear, Polyhedron};
use formula::Writer;
use lattice::{Vector, dot};
use region::orthant;
use search::Part;
use tiling::Tiling;

/// The most positions that a law may list one by one.
const MOST_EXCEPTIONS: usize = 4000;

/// A law that divides the positions into convex regions, and has a periodic rule for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cones {
    coordinates: Vec<String>,
    /// Otherwise the values are 0 for P and 1 for N.
    has_nimbers: bool,
    whole: Part,
    /// Ascending.
    exceptions: Vec<(Vector, u8)>,
}

/// One region of [`Cones`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Cone {
    /// The condition for a position to lie in it.
    pub region: String,
    /// Whether it has fewer directions than the game, as a strip between two cones has.
    pub is_seam: bool,
    /// Vectors along which its values repeat, one for each of its directions.
    pub periods: Vec<Vec<i64>>,
    /// The nimber, or the condition for a P-position, at all its positions but the exceptions.
    pub formula: String,
}

/// A half-space along which a convex region is cut.
pub(crate) struct Cut {
    pub(crate) half: Half,
    pub(crate) region: Vec<Half>,
}

/// The value of a coset that has no far position.
const UNSEEN: u8 = 1;

impl Cones {
    /// The law that `cube` suggests, if it has one. It is right on the whole cube.
    pub(crate) fn find(cube: &Cube, coordinates: &[String], has_nimbers: bool) -> Option<Self> {
        let whole = Part::of(cube)?;
        let values = cube.near_positions().filter_map(|point| Some((point, cube.get(point)?)));
        let exceptions =
            values.filter(|&(point, value)| whole.value(point).unwrap_or(UNSEEN) != value);
        let exceptions: Vec<_> = exceptions.take(MOST_EXCEPTIONS + 1).collect();
        let coordinates = coordinates.to_vec();
        (exceptions.len() <= MOST_EXCEPTIONS).then_some(Self {
            coordinates,
            has_nimbers,
            whole,
            exceptions,
        })
    }

    /// Whether it gives the nimbers, and not only who wins.
    pub fn has_nimbers(&self) -> bool {
        self.has_nimbers
    }

    /// The regions, which are disjoint and hold every position.
    pub fn regions(&self) -> Vec<Cone> {
        let (writer, mut tiled) = (self.writer(), Vec::new());
        self.whole.walk(&mut Vec::new(), &mut |part, halves| {
            if let Part::Tiled(tiling) = part {
                tiled.push((tiling, halves.to_vec()));
            }
        });
        let rank = |tiling: &Tiling| tiling.lattice.rank();
        let directions = tiled.iter().map(|it| rank(it.0)).max().unwrap_or(0);
        // In a plane, this goes round from the first axis to the second.
        tiled.sort_by(|one, other| slope(&one.1).total_cmp(&slope(&other.1)));
        let cone = |(tiling, halves): (&Tiling, Vec<Half>)| {
            let sides = essential(halves).into_iter().map(|half| writer.half(half));
            let own = |period: &Vector| period[..self.coordinates.len()].to_vec();
            let mut periods = tiling.lattice.generators.clone();
            lattice::shorten(&mut periods);
            let periods = periods.into_iter().map(|it| it.max(lattice::negated(it)));
            Cone {
                region: Expr::all(sides.collect()).to_string(),
                is_seam: rank(tiling) < directions,
                periods: periods.map(|period| own(&period)).collect(),
                formula: writer.tiling(tiling).to_string(),
            }
        };
        tiled.into_iter().map(cone).collect()
    }

    /// The positions at which the formula of their region is wrong, each with its nimber, or else with
    /// 0 for P and 1 for N.
    pub fn exceptions(&self) -> impl ExactSizeIterator<Item = (&[i64], u64)> {
        self.exceptions
            .iter()
            .map(|(point, value)| (&point[..self.coordinates.len()], (*value).into()))
    }

    /// The nimber of `position`, or else 0 for P and 1 for N.
    pub(crate) fn value(&self, position: &[i64]) -> u8 {
        let point = lattice::padded(position);
        let exception = self.exceptions.binary_search_by_key(&point, |exception| exception.0).ok();
        exception.map(|it| self.exceptions[it].1).or(self.whole.value(point)).unwrap_or(UNSEEN)
    }

    /// Whether it gives every value of `cube`.
    pub(crate) fn fits(&self, cube: &Cube) -> bool {
        cube.all_positions().all(|point| cube.get(point) == Some(self.value(&point)))
    }

    /// The law as a claim about `g` or `P`.
    pub(crate) fn claim(&self) -> Expr {
        match self.has_nimbers {
            true => value_claim(Expr::name("g"), self.formula()),
            false => truth_claim(Expr::name("P"), self.formula()),
        }
    }

    /// The nimber of every position, or the condition for a P-position.
    pub(crate) fn formula(&self) -> Expr {
        let writer = self.writer();
        writer.with_exceptions(&self.exceptions, self.formula_of(&self.whole, &writer))
    }

    fn formula_of(&self, part: &Part, writer: &Writer) -> Expr {
        match part {
            Part::Tiled(tiling) => writer.tiling(tiling),
            Part::Cut(half, sides) => {
                let [within, rest] = sides.each_ref().map(|side| self.formula_of(side, writer));
                choice(!self.has_nimbers, within, writer.half(*half), rest)
            }
        }
    }

    /// The borders between the regions.
    pub(crate) fn cuts(&self) -> Vec<Cut> {
        let mut cuts = Vec::new();
        self.whole.walk(&mut Vec::new(), &mut |part, halves| {
            if let &Part::Cut(half, _) = part {
                cuts.push(Cut { half, region: halves.to_vec() });
            }
        });
        cuts
    }

    fn writer(&self) -> Writer {
        let coordinates = self.coordinates.iter().map(|name| Expr::name(name)).collect();
        Writer { coordinates, has_nimbers: self.has_nimbers }
    }
}

/// A number that grows as the directions within `halves` turn from the first axis to the second.
fn slope(halves: &[Half]) -> f64 {
    let rays = region::rays(&Vec::from_iter(orthant().chain(halves.iter().copied())));
    let rays = rays.iter().filter(|ray| ray[0] + ray[1] > 0);
    let shares: Vec<_> = rays.map(|&ray| ray[1] as f64 / dot(ray, [1; 3]) as f64).collect();
    shares.iter().sum::<f64>() / shares.len().max(1) as f64
}

/// `halves` without those that plainly follow from the others.
fn essential(mut halves: Vec<Half>) -> Vec<Half> {
    let linear = |half: Half| {
        let mut linear = Linear { constant: -half.least, ..Linear::default() };
        linear.factors[..MOST_COORDINATES].copy_from_slice(&half.form);
        linear
    };
    for index in (0..halves.len()).rev() {
        let half = halves.remove(index);
        let beyond = orthant().chain(halves.iter().copied()).chain([half.opposite()]);
        if !beyond.map(linear).fold(Polyhedron::default(), Polyhedron::with).is_empty() {
            halves.insert(index, half);
        }
    }
    halves
}
