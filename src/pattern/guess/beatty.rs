//! Beatty sequences ⌊αk + β⌋ with a quadratic irrational α, written in exact integers.

use super::sample::Sample;
use crate::expr::{Binary, Expr, Kind, Unary};
use crate::pattern::formula::{and, apply, at_most, choice, distance, equal};

/// The first few terms may be exceptions, and it takes some more to suggest a slope.
const IGNORED: usize = 3;
const FEWEST: usize = 10;

/// Bounds on the slope (p ± √q) / r.
const LARGEST_P: i64 = 24;
const LARGEST_Q: i64 = 400;
const LARGEST_R: i64 = 12;

/// Beyond this, the arithmetic below could overflow.
const LARGEST_TERM: i64 = 1 << 24;

/// The multiplier and shift of k that are tried, for sequences such as ⌊α(k + ½)⌋.
const INDICES: [(i64, i64); 5] = [(1, 0), (1, 1), (1, -1), (2, 1), (2, -1)];

/// (p·j ± ⌊√(q·j²)⌋ + offset) // r, where j = `index.0`·k + `index.1`, with the sign of q.
#[derive(Clone, Copy)]
struct Beatty {
    index: (i64, i64),
    p: i64,
    q: i64,
    r: i64,
    offset: i64,
}

impl Beatty {
    /// The simplest one through the ascending `pairs` (k, value), but for the first few.
    fn through(pairs: &[(i64, i64)]) -> Option<Self> {
        let pairs = pairs.get(IGNORED..).filter(|pairs| pairs.len() >= FEWEST)?;
        let (first, last) = (pairs[0], pairs[pairs.len() - 1]);
        if first.0 == last.0
            || pairs.iter().any(|pair| pair.0.abs().max(pair.1.abs()) > LARGEST_TERM)
        {
            return None;
        }
        let mut found = Vec::new();
        for (index, r) in
            INDICES.into_iter().flat_map(|index| (1..=LARGEST_R).map(move |r| (index, r)))
        {
            let run = (index.0 * (last.0 - first.0)) as f64;
            for p in -LARGEST_P..=LARGEST_P {
                let [low, high] = [-1, 1].map(|error| {
                    let root = (r * (last.1 - first.1 + error)) as f64 / run - p as f64;
                    (root * root.abs()).clamp(-LARGEST_Q as f64, LARGEST_Q as f64)
                });
                let radicands = low.ceil() as i64..=high.floor() as i64;
                let irrational = radicands.filter(|&q| q == 0 || q.abs().isqrt().pow(2) != q.abs());
                found.extend(
                    irrational
                        .filter_map(|q| Self { index, p, q, r, offset: 0 }.shifted_onto(pairs)),
                );
            }
        }
        found.into_iter().min_by_key(|it| {
            it.p.abs() + it.q.abs() + it.r * it.r + 2 * it.offset.abs() + 8 * it.index.1.abs()
        })
    }

    /// With the offset that puts it through `pairs`, if there is one.
    fn shifted_onto(self, pairs: &[(i64, i64)]) -> Option<Self> {
        let (low, high) =
            pairs.iter().try_fold((i64::MIN, i64::MAX), |(low, high), &(k, value)| {
                let j = self.index.0 * k + self.index.1;
                let least =
                    self.r * value - self.p * j - self.q.signum() * (self.q.abs() * j * j).isqrt();
                Some((low.max(least), high.min(least + self.r - 1)))
                    .filter(|(low, high)| low <= high)
            })?;
        Some(Self { offset: 0.clamp(low, high), ..self })
    }

    fn at(self, k: Expr) -> Expr {
        let j = Expr::number(self.index.0) * k + self.index.1;
        let base = if let Kind::Unary(Unary::Abs, signed) = &j.kind { signed } else { &j };
        let square = Expr::binary(Binary::Power, base.clone(), 2.into());
        let root = Expr::unary(Unary::Isqrt, Expr::number(self.q.abs()) * square);
        let linear = Expr::number(self.p.abs()) * j;
        let sum = match (self.p < 0, self.q) {
            (false, 0) => linear,
            (true, 0) => Expr::unary(Unary::Negate, linear),
            (false, 1..) => linear + root,
            (true, 1..) => root - linear,
            (false, _) => linear - root,
            (true, _) => Expr::unary(Unary::Negate, linear + root),
        };
        (sum + self.offset) / self.r
    }
}

/// Formulas that may fit `sample` but for a few exceptions.
pub(super) fn candidates(sample: &Sample) -> Vec<Expr> {
    let variables = sample.coordinates();
    let losing = sample.with(sample.points().filter(|point| point.value == 1));
    match (&variables[..], sample.truths) {
        ([n], false) => {
            let pairs = Vec::from_iter(sample.tabulate(n).unwrap_or_default());
            Vec::from_iter(Beatty::through(&pairs).map(|line| line.at(n.clone())))
        }
        ([n], true) => Vec::from_iter(numbered(&losing, n, n)),
        ([a, b], true) => {
            let [min, max] =
                [Binary::Min, Binary::Max].map(|extreme| apply(extreme, a.clone(), b.clone()));
            let side = |low: &Expr, high: &Expr| {
                let points = losing.satisfying(&at_most(low.clone(), high.clone()));
                curve(&points, low, high, &(high.clone() - low.clone()))
            };
            let sides = side(a, b).zip(side(b, a));
            let sides = sides
                .map(|(above, below)| choice(true, above, at_most(a.clone(), b.clone()), below));
            let symmetric = curve(&losing, &min, &max, &distance(a.clone(), b.clone()));
            let single = [graph(&losing, a, b), graph(&losing, b, a)];
            [symmetric, sides].into_iter().chain(single).flatten().collect()
        }
        _ => Vec::new(),
    }
}

/// A condition for `points`, which lie along one ray, where `low` ≤ `high` differ by `gap`.
fn curve(points: &Sample, low: &Expr, high: &Expr, gap: &Expr) -> Option<Expr> {
    graph(points, gap, low)
        .or_else(|| graph(points, low, high))
        .or_else(|| numbered(points, low, high))
}

/// The distinct values of (`x`, `y`), ascending.
fn pairs(points: &Sample, x: &Expr, y: &Expr) -> Vec<(i64, i64)> {
    let (x, y) = (points.function(x), points.function(y));
    let mut pairs: Vec<_> = points.points().filter_map(|point| x(point).zip(y(point))).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// That `x` runs through an arithmetic progression, and `y` through a Beatty sequence with it.
fn graph(points: &Sample, x: &Expr, y: &Expr) -> Option<Expr> {
    let pairs = pairs(points, x, y);
    let tail = pairs.get(IGNORED..).filter(|tail| tail.len() > 1)?;
    let step = tail[1].0 - tail[0].0;
    if step == 0 || tail.windows(2).any(|two| two[1].0 - two[0].0 != step) {
        return None;
    }
    let counted: Vec<_> = pairs.iter().map(|&(x, y)| (x.div_euclid(step), y)).collect();
    let on_curve = equal(y.clone(), Beatty::through(&counted)?.at(x.clone() / step));
    let in_step = equal(x.clone() % step, tail[0].0.rem_euclid(step));
    Some(if step == 1 { on_curve } else { and(in_step, on_curve) })
}

/// That `x` and `y` are the k-th terms of two Beatty sequences, where k is read off `x`.
fn numbered(points: &Sample, x: &Expr, y: &Expr) -> Option<Expr> {
    let pairs = pairs(points, x, y);
    let fit = |pick: fn(i64, (i64, i64)) -> (i64, i64)| {
        Beatty::through(&(0..).zip(&pairs).map(|(k, &pair)| pick(k, pair)).collect::<Vec<_>>())
    };
    let (xs, ys) = (fit(|k, pair| (k, pair.0))?, fit(|k, pair| (k, pair.1))?);
    let k = fit(|k, pair| (pair.0, k))?.at(x.clone());
    let first = equal(x.clone(), xs.at(k.clone()));
    Some(if x == y { first } else { and(first, equal(y.clone(), ys.at(k))) })
}
