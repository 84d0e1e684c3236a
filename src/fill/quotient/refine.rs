//! Makes a finer candidate from one that fails.
//!
//! The finer monoid also counts the copies of a few heaps, each in a cyclic monoid. It gets a
//! position right if that is the least position of its element, since the element is marked P or N
//! from the options of that position.
//!
//! ```text
//! multiply the monoid by the cyclic monoids
//! for each element, in the order of least positions:
//!     it is P if no option of its least position is
//! merge the elements that no factor tells apart
//! ```

use std::collections::HashMap;

use itertools::Itertools;
use num_integer::lcm;
use rayon::prelude::*;

use super::budget::{Budget, Stop};
use super::monoid::{Candidate, Element, LARGEST_ORDER, Monoid, ONE, rows_per_task};
use super::words::{Position, Words};
use crate::rules::heap_moves::HeapMoves;

/// What a product takes for each of its pairs: a rank, a least position, a mark and fingerprints.
const PAIR_BYTES: usize = 56;

/// An element of the candidate, and the counts of the heaps that are counted.
type Pair = (Element, Element);

/// Counts the copies of `heap` in the cyclic monoid with t^(index + period) = t^index.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) heap: u32,
    pub(super) index: usize,
    pub(super) period: usize,
}

/// A candidate's monoid times some counters.
pub(super) struct Product<'a> {
    coarse: &'a Candidate,
    counts: Monoid,
    values: Vec<Pair>,
    words: Words<Pair>,
}

impl<'a> Product<'a> {
    pub(super) fn new(
        coarse: &'a Candidate,
        counters: &[Counter],
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut orders = counters.iter().map(|counter| counter.index + counter.period);
        let order = orders.try_fold(1, usize::checked_mul);
        let order = order.filter(|&order| order <= LARGEST_ORDER).ok_or(Stop::Order)?;
        let (monoid, slots) = (&coarse.monoid, order * coarse.monoid.order);
        budget.afford(coarse.bytes() + slots * PAIR_BYTES + 4 * order * order)?;
        budget.spend(slots / 4 + order * order / 4 + coarse.pretending.len())?;

        let mut values: Vec<Pair> = coarse.pretending.iter().map(|&value| (value, ONE)).collect();
        let mut counts = Monoid::cyclic(0, 1);
        for counter in counters {
            values[counter.heap as usize].1 = counts.order as Element;
            counts = counts.by(&Monoid::cyclic(counter.index, counter.period));
        }
        let times = |a: Pair, b: Pair| (monoid.times(a.0, b.0), counts.times(a.1, b.1));
        let slot = |pair: Pair| usize::from(pair.1) * monoid.order + usize::from(pair.0);
        let words = Words::new(&values, (ONE, ONE), times, slots, slot);
        budget.spend(8 * words.elements.len())?;
        Ok(Self { coarse, counts, values, words })
    }

    /// The first product in which `failure` is the least position of its element. It counts as few
    /// of the heaps of `failure` as will do.
    pub(super) fn separating(
        coarse: &'a Candidate,
        failure: &Position,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let counter = |copies: &[u32]| {
            let (own, _) = coarse.monoid.index_and_period(coarse.pretending[copies[0] as usize]);
            let index = own.max(copies.len() - 1);
            // A long index is a sign that the period so far was too short.
            Counter { heap: copies[0], index, period: (index.saturating_sub(4) / 2 * 2).max(2) }
        };
        let all: Vec<_> = failure.chunk_by(|a, b| a == b).map(counter).collect();
        for counters in (1..all.len()).flat_map(|size| all.iter().copied().combinations(size)) {
            let product = Self::new(coarse, &counters, budget)?;
            if product.is_least(failure) {
                return Ok(product);
            }
        }
        Self::new(coarse, &all, budget)
    }

    #[inline]
    fn times(&self, a: Pair, b: Pair) -> Pair {
        (self.coarse.monoid.times(a.0, b.0), self.counts.times(a.1, b.1))
    }

    #[inline]
    fn slot(&self, pair: Pair) -> usize {
        usize::from(pair.1) * self.coarse.monoid.order + usize::from(pair.0)
    }

    #[inline]
    fn rank(&self, pair: Pair) -> usize {
        self.words.ranks[self.slot(pair)] as usize
    }

    fn is_least(&self, position: &Position) -> bool {
        let add = |sum, &heap: &u32| self.times(sum, self.values[heap as usize]);
        self.words.least_position(self.rank(position.iter().fold((ONE, ONE), add))) == *position
    }

    /// The reduced candidate, with its elements in the order of their least positions.
    pub(super) fn reduced(
        &self,
        moves: &HeapMoves,
        budget: &mut Budget,
    ) -> Result<Candidate, Stop> {
        let in_p = self.marks(moves, budget)?;
        let (mut class_with, mut least) = (HashMap::new(), Vec::new());
        let class = |(rank, fingerprint)| {
            *class_with.entry(fingerprint).or_insert_with(|| {
                least.push(rank);
                (least.len() - 1) as Element
            })
        };
        let fingerprints = self.fingerprints(&in_p, budget)?;
        let classes: Vec<_> = fingerprints.into_iter().enumerate().map(class).collect();
        let order = Some(least.len()).filter(|&it| it <= LARGEST_ORDER).ok_or(Stop::Order)?;
        let own_bytes = self.words.ranks.len() * PAIR_BYTES + 2 * self.counts.products.len();
        budget.afford(self.coarse.bytes() + own_bytes + Candidate::bytes_for(order))?;
        budget.spend(order * order / 2 + 16 * classes.len())?;

        let in_p_at = |&rank: &usize| in_p[self.slot(self.words.elements[rank])];
        Ok(Candidate {
            monoid: self.table(&least, &classes),
            in_p: least.iter().map(in_p_at).collect(),
            pretending: self.values.iter().map(|&value| classes[self.rank(value)]).collect(),
        })
    }

    /// The multiplication of the `classes` of the ranks. `least` has the least rank in each.
    ///
    /// The row of a least position is that of its last heap, applied to the row of the rest. Rows
    /// whose rests are all finished are filled side by side.
    fn table(&self, least: &[usize], classes: &[Element]) -> Monoid {
        let (Words { elements, last_and_rest, .. }, order) = (&self.words, least.len());
        let class_of = |pair| classes[self.rank(pair)];
        let factors = |&rank: &usize| {
            let (heap, rest) = last_and_rest[rank];
            (self.values[heap as usize], usize::from(classes[rest as usize]))
        };
        let factors: Vec<_> = least.iter().map(factors).collect();
        let mut products = vec![ONE; order * order];
        (0..order).for_each(|class| products[class] = class as Element);
        let mut done = 1;
        while done < order {
            let (earlier, rows) = products.split_at_mut(done * order);
            if let (value, 0) = factors[done] {
                let product = |&other: &usize| class_of(self.times(value, elements[other]));
                rows.iter_mut().zip(least).for_each(|(slot, other)| *slot = product(other));
                done += 1;
                continue;
            }
            let is_ready = |&&(_, rest): &&(Pair, usize)| (1..done).contains(&rest);
            let ready = &factors[done..][..factors[done..].iter().take_while(is_ready).count()];
            let row_of = |class: usize| &earlier[class * order..][..order];
            let rows = rows.par_chunks_mut(order).zip(ready).with_min_len(rows_per_task(order));
            rows.for_each(|(row, &(value, rest))| {
                let by_heap = row_of(class_of(value).into());
                row.iter_mut()
                    .zip(row_of(rest))
                    .for_each(|(slot, &it)| *slot = by_heap[usize::from(it)]);
            });
            done += ready.len();
        }
        Monoid { order, products }
    }

    /// Whether the element in each slot is P.
    fn marks(&self, moves: &HeapMoves, budget: &mut Budget) -> Result<Vec<bool>, Stop> {
        let Words { elements, last_and_rest, generators, ranks } = &self.words;
        let mut options = vec![Vec::new(); self.values.len()];
        for &(heap, _) in generators {
            let (heap, times) = (heap as usize, |a, b| self.times(a, b));
            budget.spend(8 * moves.count(heap) as usize)?;
            let own = &mut options[heap];
            moves.visit(heap, &self.values, (ONE, ONE), times, |value| own.push(value));
            own.sort_unstable();
            own.dedup();
            own.shrink_to_fit();
        }
        let (mut in_p, mut steps) = (vec![false; ranks.len()], 0);
        // The coarse candidate is right about the positions without the last heap.
        let settled = self.values.len().checked_sub(2).map_or(1, |it| self.words.generated_by(it));
        for &element in &elements[..settled] {
            in_p[self.slot(element)] = self.coarse.in_p[usize::from(element.0)];
        }
        for (rank, &element) in elements.iter().enumerate().skip(settled) {
            let (mut rank, mut passed, mut previous, mut wins) = (rank, (ONE, ONE), None, false);
            while rank > 0 && !wins {
                let (heap, rest) = last_and_rest[rank];
                if previous.replace(heap) != Some(heap) {
                    let others = self.times(passed, elements[rest as usize]);
                    let options = &options[heap as usize];
                    wins = options.iter().any(|&it| in_p[self.slot(self.times(it, others))]);
                    steps += 2 * options.len();
                }
                (rank, passed) = (rest as usize, self.times(self.values[heap as usize], passed));
                steps += 4;
            }
            in_p[self.slot(element)] = !wins;
        }
        budget.spend(steps)?;
        Ok(in_p)
    }

    /// For each element x, a hash of the outcomes of xz for all z. A round with the factor f
    /// doubles the z that are covered, to z and zf, so f runs through g, g², g⁴, … for each
    /// generator g. A collision could only give a candidate that the verifier refuses.
    fn fingerprints(&self, in_p: &[bool], budget: &mut Budget) -> Result<Vec<u64>, Stop> {
        let elements = &self.words.elements;
        let mut hashes: Vec<_> =
            elements.iter().map(|&it| 1 + u64::from(in_p[self.slot(it)])).collect();
        let mut next = Vec::with_capacity(hashes.len());
        for &(heap, _) in &self.words.generators {
            let mut factor = self.values[heap as usize];
            let own = self.coarse.monoid.index_and_period(factor.0);
            let count = self.counts.index_and_period(factor.1);
            let powers = own.0.max(count.0) + lcm(own.1, count.1);
            for _ in 0..powers.next_power_of_two().ilog2() {
                budget.spend(2 * elements.len())?;
                let pairs = elements.iter().zip(&hashes);
                next.clear();
                next.extend(
                    pairs.map(|(&it, &own)| mix(own, hashes[self.rank(self.times(factor, it))])),
                );
                std::mem::swap(&mut hashes, &mut next);
                factor = self.times(factor, factor);
            }
        }
        Ok(hashes)
    }
}

#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let wide = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (wide >> 64) as u64 ^ wide as u64
}
