//! The proof that play ends: quantities that every move lowers, in dictionary order.
//!
//! Each quantity may not rise on any move that leaves the earlier ones unchanged, and is bounded
//! below where such moves start. No move leaves them all unchanged. The search tries quantities on
//! sample moves first, and a move on which one rises becomes a further sample.

use std::ops::Range;

use itertools::Itertools;

use super::Spot;
use super::moves::{Moves, Place};
use crate::automata::{Formula, Solver, Track};
use crate::expr::Comparison;
use crate::proof::sentence::{Arithmetic, Decided, Term, Unproved, upper_bound};

const MOST_LEVELS: usize = 10;

/// The most quantities that are put to the automata, in all.
const MOST_TRIALS: usize = 150;

/// How often one quantity is tried again with other amounts for the kinds.
const RETRIES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    /// A weighted sum of the coordinates.
    Weighted(Vec<i128>),
    /// The largest of these coordinates, and the smallest.
    Largest(Range<usize>),
    Smallest(Range<usize>),
    /// The sum of the distances between any two of these, which falls as heaps are evened out.
    Spread(Range<usize>),
}

/// A quantity, with an amount added for each kind.
#[derive(Clone, Debug)]
pub(super) struct Measure {
    pub(super) quantity: Quantity,
    pub(super) amounts: Vec<i128>,
}

/// Measures that every move lowers in dictionary order, each with the bound below it.
#[derive(Clone, Debug)]
pub(super) struct Descent(pub(super) Vec<(Measure, i128)>);

/// The moves from a kind to one of their parts.
struct Edge {
    from: Place,
    to: Place,
    guard: Formula,
    /// The coordinates before and after some of these moves.
    samples: Vec<Vec<i128>>,
}

impl Quantity {
    fn at(&self, coordinates: &[i128]) -> i128 {
        let of = |columns: &Range<usize>| coordinates[columns.clone()].iter().copied();
        match self {
            Self::Weighted(weights) => {
                coordinates.iter().zip(weights).map(|(at, it)| at * it).sum()
            }
            Self::Largest(columns) => of(columns).max().unwrap_or(0),
            Self::Smallest(columns) => of(columns).min().unwrap_or(0),
            Self::Spread(columns) => {
                of(columns).flat_map(|a| of(columns).map(move |b| (a - b).max(0))).sum()
            }
        }
    }

    /// All that are tried, the simplest first. The coordinates before the game's `own` are parameters.
    fn all(own: Range<usize>, width: usize) -> Vec<Self> {
        // No move changes a parameter, but one can keep a sum with a negative weight from falling for ever.
        let with_parameters = |weights: Vec<i128>| {
            let debt: i128 = weights.iter().map(|&weight| (-weight).max(0)).sum();
            let factors = [0, 1, 4].into_iter().take(if debt > 0 && own.start > 0 { 3 } else { 1 });
            factors
                .map(move |it| Self::Weighted([&vec![it * debt; own.start], &weights[..]].concat()))
        };
        let weighted = Self::weights(width - own.start).into_iter().flat_map(with_parameters);
        weighted
            .chain([Self::Largest, Self::Smallest, Self::Spread].map(|it| it(own.clone())))
            .collect()
    }

    fn weights(width: usize) -> Vec<Vec<i128>> {
        let range = [-1..=1, -4..=6, -3..=4, -2..=3].get(width - 1).cloned().unwrap_or(-1..=2);
        let mut weights = vec![Vec::new()];
        for _ in 0..width.min(6) {
            let longer =
                |start: Vec<i128>| range.clone().map(move |last| [&start[..], &[last]].concat());
            weights = weights.into_iter().flat_map(longer).collect();
        }
        weights.iter_mut().for_each(|weights| weights.resize(width, 0));
        weights.sort_by_key(|it| {
            (it.iter().any(|&w| w < 0), it.iter().map(|w| w.abs()).sum::<i128>())
        });
        let places = || 0..width as u32;
        let powers = [2, 4, 16].map(|base: i128| places().map(|place| base.pow(place)).collect());
        let ramps = [places().map(|place| i128::from(place) + 1).collect::<Vec<_>>()]
            .into_iter()
            .chain(powers);
        let ramps = ramps.flat_map(|ramp| [ramp.iter().rev().copied().collect(), ramp]);
        [vec![1; width]].into_iter().chain(weights).chain(ramps).collect()
    }
}

impl Place {
    fn spot(&self) -> Spot {
        Spot {
            kind: self.kind,
            coordinates: self.tracks.iter().copied().map(Term::track).collect(),
        }
    }
}

impl Measure {
    /// Its value at `spot`, whose coordinates include the parameters.
    fn term(&self, arithmetic: &mut Arithmetic, spot: &Spot) -> Decided<Term> {
        let (terms, zero) = (&spot.coordinates, Term::constant(0));
        let mut extreme = |columns: &Range<usize>, comparison| {
            let (first, rest) =
                (terms[columns.start].clone(), &terms[columns.start + 1..columns.end]);
            rest.iter().try_fold(first, |total, term| arithmetic.extreme(&total, comparison, term))
        };
        let total = match &self.quantity {
            Quantity::Largest(columns) => extreme(columns, Comparison::AtLeast),
            Quantity::Smallest(columns) => extreme(columns, Comparison::AtMost),
            Quantity::Weighted(weights) => (terms.iter().zip(weights))
                .try_fold(zero, |total, (term, &weight)| arithmetic.plus(&total, weight, term)),
            Quantity::Spread(columns) => terms[columns.clone()]
                .iter()
                .tuple_combinations()
                .try_fold(zero, |total, (a, b)| {
                    let difference = arithmetic.plus(b, -1, a)?;
                    let distance = arithmetic.abs(&difference)?;
                    arithmetic.plus(&total, 1, &distance)
                }),
        };
        total?.affine(1, self.amounts[spot.kind])
    }

    /// Compares the measure after a move with that before it.
    fn change(
        &self,
        arithmetic: &mut Arithmetic,
        edge: &Edge,
        comparison: Comparison,
    ) -> Decided<Formula> {
        let (before, after) =
            (self.term(arithmetic, &edge.from.spot())?, self.term(arithmetic, &edge.to.spot())?);
        arithmetic.compare(&after, comparison, &before)
    }

    /// Gives `quantity` the least amounts with which it rises on no sample, by Bellman and Ford's
    /// method. Also says on how many samples it then stays level, and on how many it falls.
    fn fit(quantity: &Quantity, edges: &[Edge], kinds: usize) -> Option<(Self, usize, usize)> {
        let rises = edges.iter().flat_map(|edge| {
            edge.samples.iter().map(|sample| {
                let (before, after) = sample.split_at(sample.len() / 2);
                (edge.from.kind, edge.to.kind, quantity.at(after) - quantity.at(before))
            })
        });
        let rises: Vec<_> = rises.collect();
        // A move that never leads back to its kind can be made to fall, at no cost to the others.
        let is_one_way = |from, to| from != to && !leads_to(edges, to, from);
        let needs: Vec<_> = rises
            .iter()
            .map(|&(from, to, rise)| (from, to, rise + i128::from(is_one_way(from, to))))
            .collect();
        let mut amounts = vec![0; kinds];
        for _ in 0..kinds {
            for &(from, to, need) in &needs {
                amounts[from] = amounts[from].max(amounts[to] + need);
            }
        }
        let falls: Vec<_> =
            rises.iter().map(|&(from, to, rise)| amounts[from] - amounts[to] - rise).collect();
        let level = falls.iter().filter(|&&fall| fall == 0).count();
        let measure = Self { quantity: quantity.clone(), amounts };
        falls.iter().all(|&fall| fall >= 0).then(|| (measure, level, falls.len() - level))
    }
}

fn leads_to(edges: &[Edge], start: usize, goal: usize) -> bool {
    let (mut reached, mut next) = (vec![start], 0);
    while let Some(&kind) = reached.get(next) {
        for edge in edges.iter().filter(|edge| edge.from.kind == kind) {
            if !reached.contains(&edge.to.kind) {
                reached.push(edge.to.kind);
            }
        }
        next += 1;
    }
    reached.contains(&goal)
}

impl Edge {
    fn all(moves: &Moves) -> Vec<Self> {
        let mut edges = Vec::new();
        for (kind, own) in moves.moves.iter().enumerate() {
            for (rule, to) in
                own.iter().flat_map(|rule| rule.parts.iter().map(move |to| (rule, to)))
            {
                let from = Place { kind, tracks: moves.position.clone(), copies: 1 };
                let guard = rule.guard.only(&[&from.tracks[..], &to.tracks].concat());
                edges.push(Self { from, to: to.clone(), guard, samples: Vec::new() });
            }
        }
        edges
    }

    /// Adds a sample that meets `condition`, and tells whether there is one.
    fn sample(&mut self, condition: &Formula, solver: &mut Solver) -> Decided<bool> {
        let moves = solver.relation(&self.guard.and(condition))?;
        if moves.is_empty() {
            return Ok(false);
        }
        let tracks: Vec<Track> = [&self.from.tracks[..], &self.to.tracks].concat();
        let sample = moves.example(&tracks).filter(|sample| sample.iter().all(|at| at >> 80 == 0));
        self.samples.push(sample.ok_or(Unproved::TooLarge)?);
        Ok(true)
    }
}

struct MeasureSearch<'a> {
    arithmetic: &'a mut Arithmetic,
    solver: &'a mut Solver,
    /// The moves that leave all measures so far unchanged.
    edges: Vec<Edge>,
    kinds: usize,
    trials: usize,
}

impl MeasureSearch<'_> {
    /// Keeps the moves that meet `condition`.
    fn restrict(
        &mut self,
        condition: impl Fn(&mut Arithmetic, &Edge) -> Decided<Formula>,
    ) -> Decided<()> {
        for mut edge in std::mem::take(&mut self.edges) {
            edge.guard = edge.guard.and(&condition(self.arithmetic, &edge)?);
            edge.samples.clear();
            if edge.sample(&Formula::constant(true), self.solver)? {
                self.edges.push(edge);
            }
        }
        Ok(())
    }

    /// Whether the measure makes this change on some move, which then becomes a sample.
    fn finds(&mut self, measure: &Measure, comparison: Comparison) -> Decided<bool> {
        for edge in &mut self.edges {
            if edge.sample(&measure.change(self.arithmetic, edge, comparison)?, self.solver)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn floor(&mut self, measure: &Measure) -> Decided<Option<i128>> {
        let mut floor = 0;
        for edge in &self.edges {
            let depth = measure.term(self.arithmetic, &edge.from.spot())?.affine(-1, 0)?;
            if depth.bounds().1.is_none_or(|deepest| deepest > 0) {
                let Some(deepest) = upper_bound(self.arithmetic, self.solver, &edge.guard, &depth)?
                else {
                    return Ok(None);
                };
                floor = floor.min(-deepest);
            }
        }
        Ok(Some(floor))
    }

    /// The next measure. It is best if it falls on every sample, and next best if on some.
    fn level(&mut self, quantities: &[Quantity]) -> Decided<(Measure, i128)> {
        let passes: [fn(usize, usize) -> bool; 3] =
            [|level, _| level == 0, |_, falls| falls > 0, |_, _| true];
        let mut is_unbounded = vec![false; quantities.len()];
        for passes in passes {
            for (quantity, is_unbounded) in quantities.iter().zip(&mut is_unbounded) {
                for _ in 0..RETRIES {
                    let fit =
                        Measure::fit(quantity, &self.edges, self.kinds).filter(|_| !*is_unbounded);
                    let Some((measure, _, falls)) = fit.filter(|fit| passes(fit.1, fit.2)) else {
                        break;
                    };
                    self.trials += 1;
                    if self.trials > MOST_TRIALS {
                        return Err(Unproved::NoEnd);
                    }
                    if self.finds(&measure, Comparison::Greater)? {
                        continue;
                    }
                    if falls == 0 && !self.finds(&measure, Comparison::Less)? {
                        break;
                    }
                    match self.floor(&measure)? {
                        Some(floor) => return Ok((measure, floor)),
                        None => *is_unbounded = true,
                    }
                }
            }
        }
        Err(Unproved::NoEnd)
    }
}

impl Descent {
    /// The game's `own` coordinates are those that are neither parameters nor a heap beside it.
    pub(super) fn find(moves: &mut Moves, own: Range<usize>, solver: &mut Solver) -> Decided<Self> {
        let (edges, quantities) = (Edge::all(moves), Quantity::all(own, moves.position.len()));
        let (kinds, arithmetic) = (moves.moves.len(), &mut moves.arithmetic);
        let mut search = MeasureSearch { arithmetic, solver, edges, kinds, trials: 0 };
        search.restrict(|_, _| Ok(Formula::constant(true)))?;
        let mut levels = Vec::new();
        while !search.edges.is_empty() {
            if levels.len() == MOST_LEVELS {
                return Err(Unproved::NoEnd);
            }
            let (measure, floor) = search.level(&quantities)?;
            search
                .restrict(|arithmetic, edge| measure.change(arithmetic, edge, Comparison::Equal))?;
            levels.push((measure, floor));
        }
        // The search only proposes. This sentence is the proof.
        let descent = Self(levels);
        if solver.is_satisfiable(&descent.violation(moves)?)? {
            Err(Unproved::NoEnd)
        } else {
            Ok(descent)
        }
    }

    /// The sentence that some move does not descend.
    pub(super) fn violation(&self, moves: &mut Moves) -> Decided<Formula> {
        let mut violations = Vec::new();
        for edge in Edge::all(moves) {
            let fails = self.fails(&mut moves.arithmetic, &edge.from.spot(), &edge.to.spot())?;
            violations.push(edge.guard.and(&fails).for_some_values());
        }
        Ok(Formula::any(violations))
    }

    /// Says that it is no descent to go `from` one position `to` another.
    pub(super) fn fails(
        &self,
        arithmetic: &mut Arithmetic,
        from: &Spot,
        to: &Spot,
    ) -> Decided<Formula> {
        let mut fails = Formula::constant(true);
        for (measure, floor) in self.0.iter().rev() {
            let (before, after) = (measure.term(arithmetic, from)?, measure.term(arithmetic, to)?);
            fails = Formula::any([
                arithmetic.compare(&before, Comparison::Less, &Term::constant(*floor))?,
                arithmetic.compare(&after, Comparison::Greater, &before)?,
                arithmetic.equal(&after, &before)?.and(&fails),
            ]);
        }
        Ok(fails)
    }

    /// Natural numbers that every move from `place` lowers in dictionary order.
    pub(super) fn ranks(&self, arithmetic: &mut Arithmetic, place: &Place) -> Decided<Vec<Term>> {
        let rank = |(measure, floor): &(Measure, i128)| {
            let height = measure.term(arithmetic, &place.spot())?.affine(1, 1 - floor)?;
            arithmetic.extreme(&height, Comparison::AtLeast, &Term::constant(0))
        };
        self.0.iter().map(rank).collect()
    }

    /// The order of a table, by kind and then by coordinates, whether or not moves descend in it.
    pub(super) fn table_order(kinds: usize, width: usize) -> Self {
        let level = |column: Option<usize>| {
            let weights = (0..width).map(|index| (column == Some(index)).into()).collect();
            let amounts = (0..kinds as i128).map(|kind| if column.is_none() { kind } else { 0 });
            (Measure { quantity: Quantity::Weighted(weights), amounts: amounts.collect() }, 0)
        };
        Self([None].into_iter().chain((0..width).map(Some)).map(level).collect())
    }
}
