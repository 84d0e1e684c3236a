//! The automata that all others are built from.

use std::hash::Hash;

use indexmap::IndexSet;

use super::budget::{Budget, Reservation, Stop};
use super::dfa::Dfa;
use super::diagram::{Diagram, LEAF, Link, MOST_ENTRIES, Map};
use super::recurrence::Terms;
use super::relation::{Order, Reading, Relation};
use super::{Bitwise, DigitTable};

/// A linear automaton has about as many states as its coefficients add up to.
const LARGEST_COEFFICIENT: u128 = 1 << 20;

/// What is known of a linear sum from its high digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Prefix {
    /// The sum if the numbers end here, if one more zero follows, and so on.
    Open(Terms),
    /// As `Open`, with the sum of the digits read so far of the next letter.
    Reading(Terms, i64),
    /// The answer, whatever follows.
    Settled(bool),
}

impl Reading {
    /// The automaton on `tracks` tracks whose states are the values that `read` reaches from
    /// `start`. It is given each digit of a letter in turn, with its track.
    fn explore<S: Clone + Eq + Hash>(
        self,
        tracks: usize,
        start: S,
        read: impl Fn(&S, usize, usize) -> S,
        accepts: impl Fn(&S) -> bool,
        budget: &mut Budget,
    ) -> Result<Relation, Stop> {
        let mut explorer = Explorer {
            reading: self,
            tracks,
            read,
            states: Vec::new(),
            diagram: Diagram::new(budget),
            memo: Map::default(),
            memory: budget.memory.another(),
            budget,
        };
        explorer.rest(start, tracks)?;
        let mut roots = Vec::new();
        while let Some(state) = explorer.states.get(roots.len()) {
            roots.push(explorer.rest(state.clone(), 0)?);
        }
        let Explorer { states, diagram, budget, .. } = explorer;
        let dfa = Dfa::new(diagram.nodes, roots, states.iter().map(accepts).collect());
        Ok(Relation::new(self, tracks, dfa.minimal(budget)?))
    }

    /// Σ `coefficients[t]`·x(t) = `bound` if `is_equality`, and otherwise ≤ `bound`. From the high
    /// end this takes about `bound` states, so the bound should be small.
    pub(super) fn linear(
        self,
        coefficients: &[i128],
        bound: i128,
        is_equality: bool,
        budget: &mut Budget,
    ) -> Result<Relation, Stop> {
        if coefficients.iter().any(|it| it.unsigned_abs() > LARGEST_COEFFICIENT) {
            return Err(Stop::TooComplex);
        }
        if self.order == Order::HighFirst {
            let coefficients: Vec<_> = coefficients.iter().map(|&it| it as i64).collect();
            return self.linear_from_high(&coefficients, bound as i64, is_equality, budget);
        }
        // The state is the bound on the digits still to come, until an equality fails.
        let base = self.numeration.radix() as i128;
        let read = |state: &Option<i128>, track: usize, digit: usize| {
            let left = (*state)? - coefficients[track] * digit as i128;
            match track + 1 == coefficients.len() {
                true => (!is_equality || left % base == 0).then(|| left.div_euclid(base)),
                false => Some(left),
            }
        };
        let accepts = |state: &Option<i128>| *state == Some(0) || !is_equality && *state > Some(0);
        self.explore(coefficients.len(), Some(bound), read, accepts, budget)
    }

    /// With k digits to come, the digits read so far add V(k) to the sum, and V follows the
    /// recurrence of the weights U. Each number's last k digits are worth less than U(k). So once
    /// V ≥ `above`·U holds for all k, the sum must exceed the bound.
    fn linear_from_high(
        self,
        coefficients: &[i64],
        bound: i64,
        is_equality: bool,
        budget: &mut Budget,
    ) -> Result<Relation, Stop> {
        let recurrence = self.numeration.recurrence();
        let above = coefficients.iter().map(|it| (-it).max(0)).sum::<i64>().max(bound + 1);
        let below = coefficients.iter().map(|&it| it.max(0)).sum::<i64>().max(1 - bound);
        let read = |state: &Prefix, track: usize, digit: usize| {
            let (values, sum) = match *state {
                Prefix::Open(values) => (values, 0),
                Prefix::Reading(values, sum) => (values, sum),
                Prefix::Settled(_) => return *state,
            };
            let sum = sum + coefficients[track] * digit as i64;
            if track + 1 < coefficients.len() {
                return Prefix::Reading(values, sum);
            }
            let values = recurrence.shifted(values, sum);
            if recurrence.reaches(1, values, above) {
                Prefix::Settled(false)
            } else if recurrence.reaches(-1, values, below) {
                Prefix::Settled(!is_equality)
            } else {
                Prefix::Open(values)
            }
        };
        let accepts = |state: &Prefix| match *state {
            Prefix::Open([sum, ..]) => sum == bound || !is_equality && sum < bound,
            state => state == Prefix::Settled(true),
        };
        self.explore(coefficients.len(), Prefix::Open(Terms::default()), read, accepts, budget)
    }

    /// x = `number`, from the high end.
    pub(super) fn number(self, number: u128, budget: &mut Budget) -> Result<Relation, Stop> {
        let digits = self.numeration.digits(number);
        let read = |matched: &Option<usize>, _, digit: usize| match (*matched)? {
            0 if digit == 0 => Some(0),
            matched => (usize::from(*digits.get(matched)?) == digit).then_some(matched + 1),
        };
        self.explore(1, Some(0), read, |&matched| matched == Some(digits.len()), budget)
    }

    /// The third track is `operator` of the first two, in base 2.
    pub(super) fn bitwise(self, operator: Bitwise, budget: &mut Budget) -> Result<Relation, Stop> {
        let read = |state: &Option<usize>, track, bit| match track {
            0 => state.map(|_| bit),
            1 => state.map(|first| operator.of(first as i128, bit as i128) as usize),
            _ => (*state == Some(bit)).then_some(0),
        };
        self.explore(3, Some(0), read, Option::is_some, budget)
    }

    /// The numbers at which `table` has this `output`.
    pub(super) fn table(
        self,
        table: &DigitTable,
        output: u64,
        budget: &mut Budget,
    ) -> Result<Relation, Stop> {
        let mut table = table.recognising(output);
        if self.order == Order::LowFirst {
            table = reversed(&table, budget)?;
        }
        let (radix, letters) = (self.numeration.radix(), table.letters());
        let read = |&(state, letter): &(usize, usize), track: usize, digit: usize| {
            let letter = letter * radix + digit;
            match track + 1 == table.tracks {
                true => (table.next[state * letters + letter] as usize, 0),
                false => (state, letter),
            }
        };
        self.explore(table.tracks, (0, 0), read, |state| table.outputs[state.0] != 0, budget)
    }
}

/// Accepts the mirror images of the words on which `table` gives 1. A state is the set of old
/// states from which the digits read so far would be accepted.
fn reversed(table: &DigitTable, budget: &mut Budget) -> Result<DigitTable, Stop> {
    let letters = table.letters();
    let mut sets = IndexSet::<Vec<bool>, foldhash::fast::FixedState>::default();
    sets.insert(table.outputs.iter().map(|&it| it != 0).collect());
    let (mut next, mut memory) = (Vec::new(), budget.memory.another());
    while let Some(set) = sets.get_index(next.len() / letters) {
        budget.spend(1 + set.len() / 8)?;
        let targets = table.next[next.len() % letters..].iter().step_by(letters);
        let earlier: Vec<_> = targets.map(|&target| set[target as usize]).collect();
        let bytes = 2 * earlier.len() + 128;
        let (index, is_new) = sets.insert_full(earlier);
        memory.grow(if is_new { bytes } else { 8 })?;
        next.push(index as u32);
    }
    Ok(DigitTable { next, outputs: sets.iter().map(|set| set[0].into()).collect(), ..*table })
}

struct Explorer<'a, S, F> {
    reading: Reading,
    tracks: usize,
    read: F,
    states: Vec<S>,
    diagram: Diagram,
    memo: Map<(S, usize), Link>,
    /// For the memo and the states.
    memory: Reservation,
    budget: &'a mut Budget,
}

impl<S: Clone + Eq + Hash, F: Fn(&S, usize, usize) -> S> Explorer<'_, S, F> {
    /// The diagram for the digits from `track` on, where the earlier ones have led to `state`.
    fn rest(&mut self, state: S, track: usize) -> Result<Link, Stop> {
        self.budget.spend(1)?;
        let key = (state, track);
        if let Some(&link) = self.memo.get(&key) {
            return Ok(link);
        }
        if self.memo.len() > MOST_ENTRIES / 4 {
            return Err(Stop::TooComplex);
        }
        self.budget.spend(2)?;
        // A map that has just grown is half empty, and its old table is still there.
        self.memory.grow(4 * size_of::<((S, usize), Link)>())?;
        let link = if track == self.tracks {
            self.states.push(key.0.clone());
            LEAF + self.states.len() as Link - 1
        } else {
            let (radix, width) = (self.reading.numeration.radix(), self.reading.width());
            let mut links = Vec::with_capacity(1 << width);
            for digit in 0..radix {
                links.push(self.rest((self.read)(&key.0, track, digit), track + 1)?);
            }
            links.resize(1 << width, links[radix - 1]);
            for bit in (0..width).rev() {
                let level = track as u32 * width + bit;
                for pair in 0..1 << bit {
                    links[pair] =
                        self.diagram.branch(level, links[2 * pair], links[2 * pair + 1])?;
                }
            }
            links[0]
        };
        self.memo.insert(key, link);
        Ok(link)
    }
}
