//! All small expressions, simplest first, with their values at a few positions.
//!
//! Expressions of each complexity are made from the simpler ones. Of those that agree at all the
//! positions only the first is kept, which is what makes the search feasible.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::atoms::Atom;
use super::sample::Sample;
use crate::expr::{Binary, Expr, Kind, Unary};
use crate::pattern::formula::{apply, binary_cost, number_cost, unary_cost};

/// How many positions are probed.
pub(super) const LANES: usize = Mask::BITS as usize;

/// One bit for each probed position.
pub(super) type Mask = u128;

/// One value for each probed position.
pub(super) type Lanes = [i32; LANES];

/// Values stay below this in size, so that a sum or difference cannot overflow.
const LIMIT: u32 = 1 << 30;

const LARGEST_CONSTANT: i32 = 12;
const LARGEST_COST: usize = 20;

/// With whether each commutes. The common ones come first, since the last level is cut short.
const BINARY: [(Binary, bool); 12] = [
    (Binary::Modulo, false),
    (Binary::Divide, false),
    (Binary::Add, true),
    (Binary::Subtract, false),
    (Binary::Xor, true),
    (Binary::Multiply, true),
    (Binary::Min, true),
    (Binary::Max, true),
    (Binary::BitAnd, true),
    (Binary::BitOr, true),
    (Binary::Gcd, true),
    (Binary::ShiftLeft, false),
];

const UNARY: [Unary; 6] =
    [Unary::Lowbit, Unary::V2, Unary::Popcount, Unary::Bitlen, Unary::Abs, Unary::Isqrt];

#[derive(Clone, Copy)]
enum Recipe {
    Atom(usize),
    Number(i32),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

/// Which operations terms may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vocabulary {
    /// Arithmetic, `min`, `max` and `abs`, dividing no negative number. Tricks with bits and signs
    /// can shorten nearly any small pattern, and leave it unreadable.
    Plain,
    Full,
}

pub(super) struct Terms<'a> {
    vocabulary: Vocabulary,
    /// Whether terms are kept to those that an induction can decide.
    is_linear: bool,
    atoms: &'a [Atom],
    /// For each atom, whether it reads no coordinate.
    are_parametric: Vec<bool>,
    /// Whether some atoms are built on a period that depends on the parameters.
    has_period: bool,
    pub(super) lanes: Vec<Lanes>,
    /// Ascending.
    pub(super) costs: Vec<usize>,
    recipes: Vec<Recipe>,
    by_fingerprint: HashMap<u64, usize>,
    room: usize,
}

/// Scatters consecutive numbers (the finaliser of SplitMix64).
pub(super) const fn scatter(number: u64) -> u64 {
    let mixed = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

const WEIGHTS: [u64; LANES] = {
    let (mut weights, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        weights[lane] = scatter(lane as u64);
        lane += 1;
    }
    weights
};

pub(super) fn fingerprint(lanes: &Lanes) -> u64 {
    let weighed = lanes.iter().zip(&WEIGHTS);
    weighed.fold(0, |sum, (&value, weight)| sum.wrapping_add(weight.wrapping_mul(value as u64)))
}

/// The lanes in which `test` holds.
#[inline(always)]
pub(super) fn mask(test: impl Fn(usize) -> bool) -> Mask {
    let half =
        |first: usize| (0..64).fold(0, |bits, lane| bits | u64::from(test(first + lane)) << lane);
    Mask::from(half(0)) | Mask::from(half(64)) << 64
}

/// The values of `each`, unless one is missing or too large.
#[inline(always)]
pub(super) fn lanes_of(each: impl Fn(usize) -> Option<i64>) -> Option<Lanes> {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = each(lane).filter(|value| value.unsigned_abs() < LIMIT.into())? as i32;
    }
    Some(lanes)
}

/// Only positive numbers divide here: a formula that needs another has a simpler form.
#[inline(always)]
pub(super) fn operate(operator: Binary, left: i32, right: i32) -> Option<i64> {
    match operator {
        Binary::Divide => (right > 0).then(|| left.div_euclid(right).into()),
        Binary::Modulo => (right > 0).then(|| left.rem_euclid(right).into()),
        _ => operator.exact(left.into(), right.into()).ok(),
    }
}

pub(super) fn combine(operator: Binary, left: &Lanes, right: &Lanes) -> Option<Lanes> {
    // A loop for each operator, so that none has to ask which it is.
    macro_rules! loops {
        ($($name:ident)*) => {
            match operator {
                $(Binary::$name => lanes_of(|lane| operate(Binary::$name, left[lane], right[lane])),)*
                _ => lanes_of(|lane| operate(operator, left[lane], right[lane])),
            }
        };
    }
    loops!(Modulo Divide Add Subtract Xor Multiply Min Max BitAnd BitOr)
}

impl<'a> Terms<'a> {
    /// The simplest `room` terms that differ on the [`LANES`] positions of `probe`.
    pub(super) fn new(
        atoms: &'a [Atom],
        probe: &Sample,
        vocabulary: Vocabulary,
        is_linear: bool,
        room: usize,
    ) -> Self {
        let coordinates = probe.coordinates();
        let is_parametric = |atom: &Atom| !atom.formula.contains(&|it| coordinates.contains(it));
        let mut terms = Self {
            vocabulary,
            is_linear,
            atoms,
            are_parametric: atoms.iter().map(is_parametric).collect(),
            has_period: probe.periods.iter().any(|it| !matches!(it.kind, Kind::Number(_))),
            lanes: Vec::with_capacity(room),
            costs: Vec::new(),
            recipes: Vec::new(),
            by_fingerprint: HashMap::with_capacity(room),
            room,
        };
        (1..=LARGEST_COST).try_for_each(|cost| terms.add_level(probe, cost));
        terms
    }

    /// `None` once there is no more room.
    fn add_level(&mut self, probe: &Sample, cost: usize) -> Option<()> {
        for number in (0..=LARGEST_CONSTANT).filter(|&number| number_cost(number.into()) == cost) {
            self.offer(Some([number; LANES]), Recipe::Number(number), cost)?;
        }
        for (index, atom) in self.atoms.iter().enumerate().filter(|(_, atom)| atom.cost == cost) {
            let function = probe.function(&atom.formula);
            self.offer(lanes_of(|lane| function(probe.point(lane))), Recipe::Atom(index), cost)?;
        }
        let is_full = self.vocabulary == Vocabulary::Full;
        for operator in UNARY {
            if !self.allows_unary(operator) {
                continue;
            }
            for term in self.level(cost.saturating_sub(unary_cost(operator))) {
                let lanes = lanes_of(|lane| operator.exact(self.lanes[term][lane].into()).ok());
                self.offer(lanes, Recipe::Unary(operator, term), cost)?;
            }
        }
        for (operator, commutes) in BINARY {
            if !self.allows(operator) {
                continue;
            }
            let divides = matches!(operator, Binary::Divide | Binary::Modulo);
            let rest = cost.saturating_sub(binary_cost(operator));
            for right in 0..self.level(rest).start {
                let lefts = self.level(rest - self.costs[right]);
                for left in lefts.filter(|&left| !commutes || left <= right) {
                    if !self.may_join(operator, left, right)
                        || !is_full && divides && self.lanes[left].iter().any(|&value| value < 0)
                    {
                        continue;
                    }
                    let lanes = combine(operator, &self.lanes[left], &self.lanes[right]);
                    self.offer(lanes, Recipe::Binary(operator, left, right), cost)?;
                }
            }
        }
        Some(())
    }

    fn offer(&mut self, lanes: Option<Lanes>, recipe: Recipe, cost: usize) -> Option<()> {
        let is_number = matches!(recipe, Recipe::Number(_));
        if let Some(lanes) = lanes.filter(|lanes| is_number || lanes[1..] != lanes[..LANES - 1])
            && let Entry::Vacant(entry) = self.by_fingerprint.entry(fingerprint(&lanes))
        {
            entry.insert(self.lanes.len());
            self.lanes.push(lanes);
            self.costs.push(cost);
            self.recipes.push(recipe);
        }
        (self.len() < self.room).then_some(())
    }

    pub(super) fn allows(&self, operator: Binary) -> bool {
        use Binary::{BitAnd, BitOr, Gcd, ShiftLeft, Xor};
        self.vocabulary == Vocabulary::Full
            || !matches!(operator, Xor | BitAnd | BitOr | Gcd | ShiftLeft)
    }

    fn allows_unary(&self, operator: Unary) -> bool {
        match operator {
            Unary::Abs => true,
            _ if self.vocabulary == Vocabulary::Plain => false,
            _ => !self.is_linear || matches!(operator, Unary::Lowbit | Unary::V2),
        }
    }

    /// Whether an allowed `operator` may have these two terms as its operands.
    pub(super) fn may_join(&self, operator: Binary, left: usize, right: usize) -> bool {
        use Binary::{Add, BitAnd, BitOr, Divide, Max, Min, Modulo, Multiply, Subtract, Xor};
        match operator {
            _ if !self.is_linear => true,
            Add | Subtract | Min | Max | Xor | BitAnd | BitOr => true,
            Multiply => self.is_parametric(left) || self.is_parametric(right),
            // Each further modulus makes a proof many times dearer, and a period is one already.
            Divide | Modulo if self.has_period => {
                self.is_parametric(right)
                    && matches!(self.recipes[right], Recipe::Number(_) | Recipe::Atom(0))
            }
            Divide | Modulo => self.is_parametric(right),
            _ => self.is_number(right),
        }
    }

    /// Whether `term` is linear in the parameters, and reads no coordinate.
    fn is_parametric(&self, term: usize) -> bool {
        match self.recipes[term] {
            Recipe::Number(_) => true,
            Recipe::Atom(index) => self.are_parametric[index],
            Recipe::Binary(Binary::Add | Binary::Subtract, left, right) => {
                self.is_parametric(left) && self.is_parametric(right)
            }
            Recipe::Binary(Binary::Multiply, left, right) => [(left, right), (right, left)]
                .iter()
                .any(|it| self.is_number(it.0) && self.is_parametric(it.1)),
            _ => false,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.lanes.len()
    }

    /// The terms of this cost.
    pub(super) fn level(&self, cost: usize) -> Range<usize> {
        let below = |cost| self.costs.partition_point(|&other| other < cost);
        below(cost)..below(cost + 1)
    }

    pub(super) fn is_number(&self, term: usize) -> bool {
        matches!(self.recipes[term], Recipe::Number(_))
    }

    pub(super) fn find(&self, lanes: &Lanes) -> Option<usize> {
        self.by_fingerprint.get(&fingerprint(lanes)).copied()
    }

    pub(super) fn formula(&self, term: usize) -> Expr {
        match self.recipes[term] {
            Recipe::Atom(index) => self.atoms[index].formula.clone(),
            Recipe::Number(number) => Expr::number(number.into()),
            Recipe::Unary(operator, operand) => Expr::unary(operator, self.formula(operand)),
            Recipe::Binary(operator, left, right) => {
                apply(operator, self.formula(left), self.formula(right))
            }
        }
    }
}
