//! The term of a sum as a polynomial in tracks, and its total from the moments of a set of positions.
//!
//! A part of the term that is no polynomial, such as `a xor b` or `g`, gets a track of its own.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::binomial;

use crate::automata::{Formula, Total, Track};
use crate::expr::{Binary, Comparison, Node, Program, Unary};
use crate::proof::sentence::{Arithmetic, Decided, Names, Term, Unproved};

/// The highest degree, the highest power of a number, and the most moments.
const LARGEST_DEGREE: usize = 16;
const LARGEST_EXPONENT: i64 = 1024;
const MOST_MOMENTS: usize = 400;

/// The tracks that are multiplied, ascending and with repeats.
type Monomial = Vec<Track>;

/// A polynomial with whole coefficients, over a positive number.
#[derive(Clone)]
pub(super) struct Polynomial {
    terms: BTreeMap<Monomial, BigInt>,
    divisor: BigInt,
}

impl Polynomial {
    fn of(monomial: Monomial, factor: i128) -> Self {
        Self { terms: BTreeMap::from([(monomial, factor.into())]), divisor: 1.into() }
    }

    fn plus(&self, sign: i32, other: &Self) -> Self {
        let mut terms = BTreeMap::<_, BigInt>::new();
        for (own, scale) in [(self, other.divisor.clone()), (other, &self.divisor * sign)] {
            for (monomial, factor) in &own.terms {
                *terms.entry(monomial.clone()).or_default() += factor * &scale;
            }
        }
        Self { terms, divisor: &self.divisor * &other.divisor }
    }

    fn times(&self, other: &Self) -> Decided<Self> {
        let mut terms = BTreeMap::<_, BigInt>::new();
        for ((one, a), (other, b)) in self.terms.iter().cartesian_product(&other.terms) {
            *terms.entry(one.iter().merge(other).copied().collect_vec()).or_default() += a * b;
        }
        let is_small = terms.len() <= MOST_MOMENTS
            && terms.iter().all(|it| it.0.len() <= LARGEST_DEGREE && it.1.bits() < 1 << 16);
        let product = Self { terms, divisor: &self.divisor * &other.divisor };
        is_small.then_some(product).ok_or_else(too_long)
    }

    /// The moments that its total needs, of the one string without digits. `tracks` are the variables.
    pub(super) fn moments(&self, tracks: &[Track]) -> Decided<Moments> {
        let divisors = |monomial: &Monomial| {
            let powers =
                tracks.iter().map(|track| 0..=monomial.iter().filter(|it| *it == track).count());
            powers.collect_vec().into_iter().multi_cartesian_product()
        };
        let all = self.terms.keys().flat_map(divisors).unique().take(MOST_MOMENTS + 1);
        let powers = all.sorted_unstable().collect_vec();
        let mut sums = vec![BigInt::ZERO; powers.len()];
        sums[0] = 1.into();
        let is_few = powers.len() <= MOST_MOMENTS;
        is_few.then_some(Moments { powers: powers.into(), sums }).ok_or_else(too_long)
    }

    /// Its sum over the set that has these `moments` of `tracks`.
    pub(super) fn total(&self, tracks: &[Track], moments: &Moments) -> BigInt {
        let term = |(monomial, factor): (&Monomial, &BigInt)| {
            let powers =
                tracks.iter().map(|track| monomial.iter().filter(|it| *it == track).count());
            factor * moments.of(&powers.collect_vec())
        };
        self.terms.iter().map(term).sum::<BigInt>() / &self.divisor
    }
}

fn too_long() -> Unproved {
    Unproved::NotDefinable(format!(
        "a polynomial of degree over {LARGEST_DEGREE}, or with hundreds of terms"
    ))
}

/// For some products of powers of the variables, their sum over a set of points.
#[derive(Clone)]
pub(super) struct Moments {
    /// Ascending. With each product they have all its divisors.
    powers: Rc<[Vec<usize>]>,
    sums: Vec<BigInt>,
}

impl Moments {
    fn of(&self, powers: &[usize]) -> &BigInt {
        &self.sums[self.powers.binary_search_by(|it| it[..].cmp(powers)).expect("a divisor")]
    }

    /// How many points there are.
    pub(super) fn count(&self) -> &BigInt {
        &self.sums[0]
    }
}

impl Total for Moments {
    /// By the binomial theorem, in Horner's form.
    fn raised(&self, index: usize, amount: u128) -> Self {
        let raised = |powers: &Vec<usize>| {
            let mut lower = powers.clone();
            (0..=powers[index]).fold(BigInt::ZERO, |sum, power| {
                lower[index] = power;
                sum * amount + self.of(&lower) * binomial(powers[index], power)
            })
        };
        Self { powers: self.powers.clone(), sums: self.powers.iter().map(raised).collect() }
    }

    fn merge(&mut self, other: Self) {
        self.sums.iter_mut().zip(other.sums).for_each(|(sum, more)| *sum += more);
    }
}

/// Reads a program as a polynomial.
pub(super) struct Expansion<'a> {
    pub(super) arithmetic: &'a mut Arithmetic,
    pub(super) names: &'a dyn Names,
    pub(super) program: &'a Program,
    /// The tracks so far that hold a part of the term, each with the formula that says so.
    pub(super) parts: Vec<(Track, Formula)>,
    /// Where some part has no value.
    pub(super) faults: Vec<Formula>,
}

impl Expansion<'_> {
    pub(super) fn of(&mut self, node: &Node) -> Decided<Polynomial> {
        let number = |value: i128| Polynomial::of(Vec::new(), value);
        match node {
            Node::Unary(Unary::Negate, operand, _) => Ok(number(0).plus(-1, &self.of(operand)?)),
            Node::If(parts) => match &**parts {
                [Node::Constant(0), _, taken] | [Node::Constant(_), taken, _] => self.of(taken),
                [condition, then, otherwise] => {
                    let truth = self
                        .arithmetic
                        .test(&self.program.with_root(condition.clone()), self.names)?;
                    self.faults.push(truth.fault);
                    let (truth, otherwise) =
                        (self.held(&Term::truth(&truth.value))?, self.of(otherwise)?);
                    Ok(otherwise.plus(1, &truth.times(&self.of(then)?.plus(-1, &otherwise))?))
                }
            },
            Node::Binary(operator, operands, span) => match (operator, &**operands) {
                (Binary::Add, [a, b]) => Ok(self.of(a)?.plus(1, &self.of(b)?)),
                (Binary::Subtract, [a, b]) => Ok(self.of(a)?.plus(-1, &self.of(b)?)),
                (Binary::Multiply, [a, b]) => self.of(a)?.times(&self.of(b)?),
                (Binary::Power, [base, Node::Constant(exponent @ 0..=LARGEST_EXPONENT)]) => {
                    let base = self.of(base)?;
                    (0..*exponent).try_fold(number(1), |power, _| power.times(&base))
                }
                // Automata know the remainder of a product, though not the product.
                (Binary::Divide, [dividend, Node::Constant(divisor @ 1..)]) => {
                    let rest = self.part(&Node::Binary(Binary::Modulo, operands.clone(), *span))?;
                    let multiple = self.of(dividend)?.plus(-1, &rest);
                    Ok(Polynomial { divisor: multiple.divisor * divisor, ..multiple })
                }
                _ => self.part(node),
            },
            _ => self.part(node),
        }
    }

    fn part(&mut self, node: &Node) -> Decided<Polynomial> {
        let part = self.arithmetic.evaluate(&self.program.with_root(node.clone()), self.names)?;
        self.faults.push(part.fault);
        self.held(&part.value)
    }

    /// `term` as the difference of two tracks, one of which is 0.
    fn held(&mut self, term: &Term) -> Decided<Polynomial> {
        let is_free = |&track: &Track| !self.arithmetic.is_defined(track);
        if let Some(track) = term.as_track().filter(is_free) {
            return Ok(Polynomial::of(vec![track], 1));
        }
        let mut whole = Polynomial::of(Vec::new(), term.as_constant().unwrap_or(0));
        let may_be_negative = term.bounds().0.is_none_or(|low| low < 0);
        for sign in [1, -1].into_iter().take(1 + usize::from(may_be_negative)) {
            if term.as_constant().is_none() {
                let (track, zero) = (self.arithmetic.fresh(), Term::constant(0));
                let size =
                    self.arithmetic.extreme(&term.affine(sign, 0)?, Comparison::AtLeast, &zero)?;
                self.parts.push((track, self.arithmetic.equal(&Term::track(track), &size)?));
                whole = whole.plus(1, &Polynomial::of(vec![track], sign));
            }
        }
        Ok(whole)
    }
}
