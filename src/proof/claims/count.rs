//! The statistics of the positions that a filter chooses within a box, from a proved law.
//!
//! Those positions are the solutions of a formula, so they have an automaton. Each figure is a total
//! over the paths through it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigInt;

use super::polynomial::Expansion;
use super::sentence::Laws;
use crate::automata::{Formula, Numeration, Solver, Total, Track, Variable};
use crate::claim::Statement;
use crate::nimber::Nimber;
use crate::pattern::stats::LISTED_ZEROS;
use crate::pattern::{Counts, Record, Sum};
use crate::proof::sentence::{Decided, Term, Unproved};
use crate::proof::{Law, PROOF_STEPS, in_a_numeration};
use crate::settings::Settings;
use crate::table::Axis;

/// Each nimber is counted apart if none is larger than this.
const LARGEST_LISTED: u128 = 255;

impl Total for BigInt {
    fn raised(&self, _: usize, _: u128) -> Self {
        self.clone()
    }

    fn merge(&mut self, other: Self) {
        *self += other;
    }
}

/// The first so many points of a set, in dictionary order.
#[derive(Clone)]
struct First<const MOST: usize>(Vec<Vec<u128>>);

impl<const MOST: usize> Total for First<MOST> {
    fn raised(&self, index: usize, amount: u128) -> Self {
        let mut raised = self.clone();
        raised.0.iter_mut().for_each(|point| point[index] += amount);
        raised
    }

    fn merge(&mut self, other: Self) {
        self.0 = std::mem::take(&mut self.0).into_iter().merge(other.0).take(MOST).collect();
    }
}

/// The first point of a set among those at which the last variable is largest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Highest(Reverse<u128>, Vec<u128>);

impl Total for Highest {
    fn raised(&self, index: usize, amount: u128) -> Self {
        let mut raised = self.clone();
        *raised.1.get_mut(index).unwrap_or(&mut raised.0.0) += amount;
        raised
    }

    fn merge(&mut self, other: Self) {
        if other < *self {
            *self = other;
        }
    }
}

/// Totals over one box.
struct Counter<'a> {
    solver: Solver,
    axes: &'a [Axis],
    settings: &'a Settings,
}

impl Counter<'_> {
    /// The total of the solutions of `formula`, in the coordinates and the `others` tracks.
    fn total<T: Total + Clone>(
        &mut self,
        formula: &Formula,
        others: &[Track],
        empty: T,
    ) -> Decided<Option<T>> {
        let range = |axis: &Axis| Some(axis.first as u128..=axis.last() as u128);
        let others = others.iter().map(|&track| (track, None));
        let variables: Vec<Variable> =
            (0..).zip(self.axes.iter().map(range)).chain(others).collect();
        // A free track stands for a nimber that a law of outcomes does not give.
        if !formula.free().iter().all(|track| variables.iter().any(|it| it.0 == *track)) {
            return Err(Unproved::NeedsNimbers);
        }
        // This is always true, but it has the automaton reject digits that spell no number.
        let is_read = |&(track, _): &Variable| {
            Formula::is(track, 0).or(&Formula::linear([(track, -1)], -1, false))
        };
        let formula = formula.and(&Formula::all(variables.iter().map(is_read)));
        let total = self.solver.relation(&formula)?.total(&variables, empty)?;
        self.settings.check_cancelled().map_err(|_| Unproved::OutOfSteps)?;
        Ok(total)
    }

    fn count(&mut self, formula: &Formula, others: &[Track]) -> Decided<BigInt> {
        Ok(self.total(formula, others, BigInt::from(1))?.unwrap_or_default())
    }

    /// The first solutions, each after the code of its `kind` if it has one.
    fn first<const MOST: usize>(
        &mut self,
        formula: &Formula,
        kind: Option<i64>,
    ) -> Decided<Vec<Vec<i64>>> {
        let first = self.total(formula, &[], First::<MOST>(vec![vec![0; self.axes.len()]]))?;
        Ok(first.iter().flat_map(|first| &first.0).map(|point| position(kind, point)).collect())
    }
}

fn position(kind: Option<i64>, coordinates: &[u128]) -> Vec<i64> {
    kind.into_iter().chain(coordinates.iter().map(|&it| it as i64)).collect()
}

impl Statement {
    /// The counts of the positions within `axes` that the filter chooses, and the sum of the text over
    /// them. It must read no other position, and `law` must give the nimbers of those that are chosen,
    /// unless only outcomes are wanted.
    pub(crate) fn count(&self, law: &Law, axes: &[Axis], settings: &Settings) -> Decided<Counts> {
        in_a_numeration(law.inductive().map(|it| it.numeration()), |numeration| {
            let solver = law.inductive().map(|law| law.solver(settings));
            let solver = solver.unwrap_or_else(|| Solver::new(numeration, PROOF_STEPS, settings));
            self.count_in(law, numeration, &mut Counter { solver, axes, settings })
        })
    }

    fn count_in(
        &self,
        law: &Law,
        numeration: Numeration,
        counter: &mut Counter<'_>,
    ) -> Decided<Counts> {
        let values = [law.values(numeration)?];
        let laws = Laws(&values, law.periodicities());
        let mut counts = Counts::empty(&*self.shape, self.holds_outcomes, law.theorem());
        let (mut histogram, mut sum) =
            (Some(BTreeMap::<u64, (BigInt, Vec<i64>)>::new()), BigInt::ZERO);
        for kind in 0..values[0].kinds.len() {
            let (arithmetic, point) = (&mut self.arithmetic(numeration), self.position(kind));
            let (at, code) =
                (self.at(arithmetic, &laws, &point)?, self.has_kinds.then_some(kind as i64));
            let (chosen, mut faults) = at.chosen(arithmetic)?;
            let positions = counter.count(&chosen, &[])?;

            let (names, program) = (&at, &self.claim);
            let mut expansion =
                Expansion { arithmetic, names, program, parts: Vec::new(), faults: Vec::new() };
            let polynomial = expansion.of(&program.root)?;
            faults = faults.or(&chosen.and(&Formula::any(expansion.faults)));
            if counter.count(&faults, &[])? != BigInt::ZERO {
                return Err(Unproved::NotDefinable(
                    "an operation that has no value somewhere".to_owned(),
                ));
            }
            if positions == BigInt::ZERO {
                continue;
            }
            let (parts, held): (Vec<_>, Vec<_>) = expansion.parts.into_iter().unzip();
            let tracks = [self.tracks(), parts.clone()].concat();
            let moments = counter.total(
                &chosen.and(&Formula::all(held)),
                &parts,
                polynomial.moments(&tracks)?,
            )?;
            // A position is missed if a part of the term is too large for its track.
            let moments =
                moments.filter(|it| *it.count() == positions).ok_or(Unproved::TooLarge)?;
            sum += polynomial.total(&tracks, &moments);

            let losing = chosen.and(&arithmetic.is_zero(&at.nimber)?);
            let zeros = counter.count(&losing, &[])?;
            counts.first_zeros.extend(counter.first::<LISTED_ZEROS>(&losing, code)?);
            let mut levels = Some(vec![losing.clone(), chosen.and(&!losing)]);
            if !self.holds_outcomes && zeros != positions {
                let track = arithmetic.fresh();
                let valued = chosen.and(&arithmetic.equal(&Term::track(track), &at.nimber)?);
                let start = Highest(Reverse(0), vec![0; self.width()]);
                let Some(Highest(Reverse(largest), at_largest)) =
                    counter.total(&valued, &[track], start)?
                else {
                    return Err(Unproved::TooLarge);
                };
                let nimber = Nimber(largest.try_into().map_err(|_| Unproved::TooLarge)?);
                if counts.max.as_ref().is_none_or(|max| max.nimber < nimber) {
                    counts.max = Some(Record { position: position(code, &at_largest), nimber });
                }
                let level = |value| valued.and(&Formula::is(track, value as i128)).exists([track]);
                levels = (largest <= LARGEST_LISTED).then(|| (0..=largest).map(level).collect());
            }
            histogram = histogram.filter(|_| levels.is_some());
            if let Some((histogram, levels)) = histogram.as_mut().zip(levels) {
                for (value, level) in (0..).zip(levels) {
                    let Some(first) = counter.first::<1>(&level, code)?.pop() else { continue };
                    histogram.entry(value).or_insert((BigInt::ZERO, first)).0 +=
                        counter.count(&level, &[])?;
                }
            }
            counts.positions.0 += positions;
            counts.zeros.0 += zeros;
        }
        counts.first_zeros.truncate(LISTED_ZEROS);
        counts.sum = Some(Sum(sum));
        Ok(histogram.into_iter().fold(counts, Counts::with_histogram))
    }
}
