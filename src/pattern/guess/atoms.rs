//! The quantities that formulas are made of.

use itertools::Itertools;

use super::sample::Sample;
use crate::expr::{Binary, Expr, Unary};
use crate::pattern::formula::{VARIABLE, at_most, complexity, distance, equal, fold, not};

/// A variable, or a quantity so natural that the search takes it for little more than one.
#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub(super) formula: Expr,
    pub(super) cost: usize,
}

/// With more variables than this, only neighbours are paired.
const MOST_PAIRED: usize = 6;

/// Beyond this, factoring every position of a sample would take seconds.
const LARGEST_FACTORED: i64 = 1 << 20;

pub(super) fn plain(formulas: impl IntoIterator<Item = Expr>) -> Vec<Atom> {
    formulas.into_iter().map(|formula| Atom { formula, cost: VARIABLE }).collect()
}

/// The variables; the gaps and distances between them; and the extremes and sums of the coordinates.
pub(super) fn of(sample: &Sample) -> Vec<Atom> {
    let (variables, coordinates) = (sample.variables(), sample.coordinates());
    let mut derived = Vec::new();
    for (index, high) in variables.iter().enumerate() {
        let first = if variables.len() > MOST_PAIRED { index.saturating_sub(1) } else { 0 };
        for low in &variables[first..index] {
            if let Some(gap) = gap(sample, low, high).or_else(|| gap(sample, high, low)) {
                derived.push(gap);
            } else if coordinates.contains(low) && coordinates.len() <= 3 {
                derived.push(distance(low.clone(), high.clone()));
            }
        }
    }
    let all = |operator| fold(operator, coordinates.clone());
    if coordinates.len() > 1 {
        derived.extend([Binary::Min, Binary::Max, Binary::Add, Binary::Xor].map(all));
    }
    if coordinates.len() == 3 {
        derived.push(all(Binary::Add) - all(Binary::Min) - all(Binary::Max));
    }
    if let Some(gaps) = gaps(sample).filter(|gaps| gaps.len() > 2) {
        let alternate = |skip| gaps.iter().skip(skip).step_by(2).cloned();
        derived.extend([0, 1].map(|skip| fold(Binary::Xor, alternate(skip))));
    }
    if coordinates.len() > 2 {
        derived.push(fold(Binary::Xor, coordinates.iter().map(|it| it.clone() + 1)));
    }
    let derived = derived.into_iter().map(|formula| Atom { formula, cost: 2 * VARIABLE });
    let phases = coordinates
        .iter()
        .flat_map(|key| sample.periods.iter().flat_map(|period| within_period(key, period)));
    plain(variables).into_iter().chain(derived).chain(phases).collect()
}

/// The functions of number theory at the coordinates. They are no operations of the search, since few
/// games need them and each would slow it for all. An induction can follow only `zecklow`.
pub(super) fn arithmetical(sample: &Sample, is_linear: bool) -> Vec<Atom> {
    use Unary::{Bigomega, Lpf, Primepi, Zecklow};
    let (coordinates, mut formulas) = (sample.coordinates(), Vec::new());
    let is_small = sample.points().flat_map(|point| point.at).all(|&at| at < LARGEST_FACTORED);
    for (index, key) in
        coordinates.iter().enumerate().filter(|_| is_small && coordinates.len() <= 3)
    {
        let of = |function| Expr::unary(function, key.clone());
        formulas.push(of(Zecklow));
        if !is_linear {
            formulas.extend([of(Lpf), of(Bigomega), of(Primepi), Expr::unary(Primepi, of(Lpf))]);
            let product = |other: &Expr| Expr::binary(Binary::Nimmul, other.clone(), key.clone());
            formulas.extend(coordinates[..index].iter().map(product));
        }
    }
    formulas.into_iter().map(|formula| Atom { cost: complexity(&formula), formula }).collect()
}

/// What the highest power of two in a distance gives: whether its exponent is odd, and over all pairs
/// of coordinates the xor of the binary places up to it, if no two are ever equal.
pub(super) fn valuations(sample: &Sample) -> Vec<Atom> {
    let coordinates =
        Some(sample.coordinates()).filter(|it| it.len() <= MOST_PAIRED).unwrap_or_default();
    let pairs = || coordinates.iter().cloned().tuple_combinations().map(|(low, high)| high - low);
    let parity =
        |distance| Atom { formula: Expr::unary(Unary::V2, distance) % 2, cost: 3 * VARIABLE };
    let places = pairs().map(|distance| Expr::unary(Unary::Lowbit, distance) * 2 - 1);
    let places = Atom { formula: fold(Binary::Xor, places), cost: 2 * VARIABLE };
    let are_distinct = pairs().all(|distance| sample.always(&not(equal(distance, 0))));
    let parities = pairs().filter(|_| coordinates.len() <= 3).map(parity);
    parities.chain(are_distinct.then_some(places)).collect()
}

/// Whether each coordinate has an odd number of ones in binary. An induction can decide that, though
/// not the number itself.
pub(super) fn parities(sample: &Sample) -> impl Iterator<Item = Atom> {
    let parity = |coordinate| Expr::unary(Unary::Popcount, coordinate) % 2;
    sample.coordinates().into_iter().map(parity).map(|formula| Atom { formula, cost: 3 * VARIABLE })
}

/// How far `key` is into a period, and how many periods precede it.
pub(super) fn within_period(key: &Expr, period: &Expr) -> [Atom; 2] {
    [key.clone() % period.clone(), key.clone() / period.clone()]
        .map(|formula| Atom { formula, cost: VARIABLE + 1 })
}

/// How many numbers lie between `low` and `high`, if `low` is always the smaller.
fn gap(sample: &Sample, low: &Expr, high: &Expr) -> Option<Expr> {
    let gap = high.clone() - low.clone() - 1;
    sample.always(&at_most(0.into(), gap.clone())).then_some(gap)
}

/// The first coordinate and the room between each and the next, if the coordinates ascend.
pub(super) fn gaps(sample: &Sample) -> Option<Vec<Expr>> {
    let coordinates = sample.coordinates();
    let room = |pair: &[Expr]| {
        let ascends = || sample.always(&at_most(pair[0].clone(), pair[1].clone()));
        gap(sample, &pair[0], &pair[1])
            .or_else(|| ascends().then(|| pair[1].clone() - pair[0].clone()))
    };
    let first = coordinates.get(..2)?[0].clone();
    [Some(first)].into_iter().chain(coordinates.windows(2).map(room)).collect()
}
