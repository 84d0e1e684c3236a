//! Finds the least position that a candidate gets wrong.
//!
//! Such a position is marked P and has a move into P, which a few operations on bit sets reveal, or
//! it is marked N and has none. Call a position G *stuck beside z* if Φ(G)z is outside P and no
//! move in G leads into P. Then G + X is a failure exactly when G is stuck beside Φ(X) and X beside
//! Φ(G). So of the positions with one value that are stuck beside one z, only the least matters,
//! and the search meets each pair of elements at most once.
//!
//! ```text
//! explore(G, the z that G is the first of its value to be stuck beside):
//!     if 1 is among them, G is the failure
//!     for each heap h, up to the smallest in G:
//!         explore(G + h, the new z for which zΦ(h) is among them and h is stuck beside Φ(G)z)
//! ```

use itertools::Itertools;
use rayon::prelude::*;

use super::budget::{Budget, Stop};
use super::monoid::{Candidate, Element, ONE, rows_per_task};
use super::words::{Position, Words};
use crate::rules::heap_moves::HeapMoves;
use crate::table::members_of;

/// Steps of exploring between two looks at the budget.
const STEPS_PER_CHECK: usize = 1 << 16;

/// A set of elements.
type Bits = Vec<u64>;

/// What is known of a candidate whose elements are in the order of their least positions.
pub(super) struct Failures {
    words: Words<Element>,
    /// The words in a set of elements.
    width: usize,
    /// For each x, the z with xz in P.
    partners: Bits,
    /// For each x, the z that some position of value x is known to be stuck beside.
    met: Bits,
    /// The heaps that a least failure can have, ascending.
    heaps: Vec<Heap>,
}

struct Heap {
    number: u32,
    value: Element,
    /// The elements that it is stuck beside.
    stuck: Bits,
    /// `quotients[starts[w]..starts[w + 1]]` are the z with zΦ(heap) = w. Both stop at the elements
    /// that the heaps up to this one generate.
    starts: Vec<Element>,
    quotients: Vec<Element>,
}

/// A position being explored.
struct Frame {
    value: Element,
    /// Where its z begin in the shared list.
    first: usize,
    /// The heaps still to be added, as indices of [`Failures::heaps`].
    untried: std::ops::Range<usize>,
}

impl Failures {
    /// Knows no heap yet.
    pub(super) fn new(candidate: &Candidate, budget: &mut Budget) -> Result<Self, Stop> {
        let Candidate { monoid, in_p, pretending } = candidate;
        budget.spend(monoid.products.len() / 2)?;
        let words =
            Words::new(pretending, ONE, |a, b| monoid.times(a, b), monoid.order, usize::from);
        let word = |products: &[Element]| {
            products.iter().rev().fold(0, |word, &it| word << 1 | u64::from(in_p[usize::from(it)]))
        };
        let width = monoid.order.div_ceil(64);
        let (mut partners, met) = (vec![0; monoid.order * width], vec![0; monoid.order * width]);
        let rows = partners.par_chunks_mut(width).zip(monoid.products.par_chunks(monoid.order));
        rows.with_min_len(rows_per_task(monoid.order)).for_each(|(partners, row)| {
            partners.iter_mut().set_from(row.chunks(64).map(word));
        });
        Ok(Self { words, width, partners, met, heaps: Vec::new() })
    }

    /// The memory that the heaps take.
    pub(super) fn bytes(&self) -> usize {
        self.heaps.len() * (5 * self.words.elements.len() + size_of::<Heap>())
    }

    fn partners(&self, x: Element) -> &[u64] {
        &self.partners[usize::from(x) * self.width..][..self.width]
    }

    /// The z beside which `heap` has a move into P.
    fn wins(
        &self,
        candidate: &Candidate,
        moves: &HeapMoves,
        heap: usize,
        budget: &mut Budget,
    ) -> Result<Bits, Stop> {
        let Candidate { monoid, pretending, .. } = candidate;
        let (mut is_option, mut wins) = (vec![false; monoid.order], vec![0; self.width]);
        let times = |a, b| monoid.times(a, b);
        moves.visit(heap, pretending, ONE, times, |value| is_option[usize::from(value)] = true);
        let mut steps = moves.count(heap) as usize + 2 * monoid.order + 64;
        for (option, _) in (0..).zip(is_option).filter(|option| option.1) {
            wins.iter_mut().zip(self.partners(option)).for_each(|(word, more)| *word |= more);
            steps += self.width;
        }
        budget.spend(steps)?;
        Ok(wins)
    }

    /// The least z beside which a heap of this `value` is in P and has a move into P.
    fn clash(&self, wins: &[u64], value: Element) -> Option<Element> {
        let both = wins.iter().zip(self.partners(value)).map(|(a, b)| a & b);
        members_of(both).next().map(|z| z as Element)
    }

    fn stuck(&self, wins: &[u64], value: Element) -> Bits {
        let mut stuck: Bits =
            wins.iter().zip(self.partners(value)).map(|(a, b)| !(a | b)).collect();
        stuck[self.width - 1] &= u64::MAX >> (64 * self.width - self.words.elements.len());
        stuck
    }

    /// Whether earlier positions of this value are stuck wherever a heap is.
    fn is_covered(&self, value: Element, stuck: &[u64]) -> bool {
        let met = &self.met[usize::from(value) * self.width..];
        stuck.iter().zip(met).all(|(stuck, met)| stuck & !met == 0)
    }

    fn add(&mut self, candidate: &Candidate, number: usize, value: Element, stuck: Bits) {
        let row = &candidate.monoid.row(value)[..self.words.generated_by(number)];
        let mut starts = vec![0; row.len() + 1];
        row.iter().for_each(|&product| starts[usize::from(product)] += 1);
        (1..starts.len()).for_each(|product| starts[product] += starts[product - 1]);
        let mut quotients = vec![ONE; row.len()];
        for (z, &product) in row.iter().enumerate().rev() {
            starts[usize::from(product)] -= 1;
            quotients[usize::from(starts[usize::from(product)])] = z as Element;
        }
        self.heaps.push(Heap { number: number as u32, value, stuck, starts, quotients });
    }

    /// The least failure of a candidate that is right about the positions without its last heap.
    pub(super) fn least(
        &mut self,
        candidate: &Candidate,
        moves: &HeapMoves,
        budget: &mut Budget,
    ) -> Result<Option<Position>, Stop> {
        let (mut least, mut last): (Option<Position>, _) = (None, None);
        for (heap, &value) in candidate.pretending.iter().enumerate() {
            last = None;
            if moves.count(heap) == 0 {
                continue;
            }
            let wins = self.wins(candidate, moves, heap, budget)?;
            if let Some(z) = self.clash(&wins, value) {
                let mut position = self.words.least_position(z.into());
                position.insert(position.partition_point(|&it| it > heap as u32), heap as u32);
                least = least.into_iter().chain([position]).min();
            }
            let stuck = self.stuck(&wins, value);
            if !self.is_covered(value, &stuck) {
                budget.afford(candidate.bytes() + self.bytes())?;
                budget.spend(4 * candidate.monoid.order)?;
                self.add(candidate, heap, value, stuck);
                last = Some(self.meet_last_heap());
            }
        }
        let Some(beside) = last else { return Ok(least) };
        Ok(self.explore(candidate, beside, least.as_ref(), budget)?.or(least))
    }

    /// The value for the next heap that keeps the candidate right, if it has one.
    pub(super) fn next_value(
        &mut self,
        candidate: &Candidate,
        moves: &HeapMoves,
        budget: &mut Budget,
    ) -> Result<Option<Element>, Stop> {
        let (heap, order) = (candidate.pretending.len(), candidate.monoid.order);
        if moves.count(heap) == 0 {
            return Ok(Some(ONE));
        }
        let wins = self.wins(candidate, moves, heap, budget)?;
        budget.spend(order * self.width)?;
        let is_p = wins[0] & 1 == 0;
        let fits =
            |&x: &Element| candidate.in_p[usize::from(x)] == is_p && self.clash(&wins, x).is_none();
        let values: Vec<_> = (0..order as Element).filter(fits).collect();
        if let Some(&value) = values.iter().find(|&&x| self.is_covered(x, &self.stuck(&wins, x))) {
            return Ok(Some(value));
        }
        for value in values {
            budget.afford(self.bytes())?;
            budget.spend(4 * order + self.met.len())?;
            let met = self.met.clone();
            self.add(candidate, heap, value, self.stuck(&wins, value));
            let beside = self.meet_last_heap();
            if self.explore(candidate, beside, None, budget)?.is_none() {
                return Ok(Some(value));
            }
            self.heaps.pop();
            self.met = met;
        }
        Ok(None)
    }

    /// Notes the last heap alone as met, and gives the z for which it is the first.
    fn meet_last_heap(&mut self) -> Vec<Element> {
        let Heap { value, stuck, .. } = self.heaps.last().expect("a heap was added");
        let met = &mut self.met[usize::from(*value) * self.width..];
        let new = |(stuck, met): (&u64, &mut u64)| stuck & !std::mem::replace(met, *met | stuck);
        members_of(stuck.iter().zip(met).map(new)).map(|z| z as Element).collect()
    }

    /// The least position before `bound` that has the last heap and is stuck beside 1. That heap
    /// alone is the first to be stuck beside each element in `beside`.
    fn explore(
        &mut self,
        candidate: &Candidate,
        mut beside: Vec<Element>,
        bound: Option<&Position>,
        budget: &mut Budget,
    ) -> Result<Option<Position>, Stop> {
        let Self { heaps, met, width, .. } = self;
        let top = heaps.last().expect("a heap was added");
        let mut position = vec![top.number];
        if beside.contains(&ONE) {
            return Ok(Some(position));
        }
        let mut stack = vec![Frame { value: top.value, first: 0, untried: 0..heaps.len() }];
        let mut steps = 0;
        while let Some(frame) = stack.last_mut() {
            let Some(index) = frame.untried.next() else {
                beside.truncate(frame.first);
                stack.pop();
                position.pop();
                continue;
            };
            let (heap, row, end) = (&heaps[index], candidate.monoid.row(frame.value), beside.len());
            let value = row[usize::from(heap.value)];
            let met = &mut met[usize::from(value) * *width..][..*width];
            for place in frame.first..end {
                let product = usize::from(beside[place]);
                let Some(&[from, to]) = heap.starts.get(product..product + 2) else { continue };
                for &z in &heap.quotients[from.into()..to.into()] {
                    if !contains(met, z) & contains(&heap.stuck, row[usize::from(z)]) {
                        met[usize::from(z / 64)] |= 1 << (z % 64);
                        beside.push(z);
                    }
                }
                steps += 4 * usize::from(to - from);
            }
            steps += 8 + 2 * (end - frame.first);
            if steps > STEPS_PER_CHECK {
                budget.afford(candidate.bytes() + 4 * beside.len() + 64 * stack.len())?;
                budget.spend(std::mem::take(&mut steps))?;
            }
            if beside.len() > end {
                position.push(heap.number);
                let is_late = bound.is_some_and(|bound| position >= *bound);
                if is_late || beside[end..].contains(&ONE) {
                    budget.spend(steps)?;
                    return Ok((!is_late).then_some(position));
                }
                stack.push(Frame { value, first: end, untried: 0..index + 1 });
            }
        }
        budget.spend(steps)?;
        Ok(None)
    }
}

#[inline]
fn contains(set: &[u64], element: Element) -> bool {
    set[usize::from(element / 64)] >> (element % 64) & 1 == 1
}
