//! The atoms of a formula, where some numbers are held as q·m + r with 0 ≤ r < m.
//!
//! A linear sum is then m·B + A, where B is linear in the quotients, and A in the remainders and the
//! numbers that are known to be small. Since A lies within a few multiples of m, the sign of the whole
//! follows from B, except for a few values of B. For each of those the whole is linear again.

use itertools::Itertools;

use super::bounds::Bound;
use super::rewriter::{Sort, Sorts};
use crate::automata::budget::Stop;
use crate::automata::formula::{Constraint, Form};
use crate::automata::layout::{Stage, track_name};
use crate::automata::{Formula, Modulus, Track};

pub(super) const OUT_OF_REACH: Stop = Stop::Inexpressible(
    "a number that is divided by a parameter, or is a multiple of one, and that also meets a quotient, \
     a bit operation or another modulus",
);

const TOO_MANY_CASES: Stop = Stop::Inexpressible(
    "a number that is divided by a parameter, and that also meets a large constant or factor",
);

/// The most values of B that one comparison is split into.
const MOST_CASES: i128 = 128;

impl Modulus {
    /// Says that `track` holds it.
    pub(super) fn is_on(&self, track: Track) -> Formula {
        let is = |times: i128| {
            Formula::linear(
                self.terms.iter().copied().chain([(track, -times)]),
                -self.constant,
                true,
            )
        };
        let is_positive = !Formula::linear([(track, 1)], 0, false);
        Formula::any([is(1), is(-1), is(0).and(&Formula::is(track, 1))]).and(&is_positive)
    }
}

/// The value of `modulus`, if conjuncts of `formula` give each of its tracks one value.
pub(super) fn fixed_value(modulus: &Modulus, formula: &Formula) -> Option<i128> {
    fn value(formula: &Formula, track: Track) -> Option<i128> {
        match formula.form() {
            Form::All(parts) => parts.iter().find_map(|part| value(part, track)),
            Form::Linear(Constraint { coefficients, bound, is_equality: true }) => {
                (formula.free() == [track] && *coefficients == [1]).then_some(*bound)
            }
            _ => None,
        }
    }
    modulus.at(|track| value(formula, track)).filter(|value| value >> 110 == 0)
}

pub(super) fn in_words(modulus: &Modulus, stage: Stage) -> String {
    let terms = modulus.terms.iter().map(|&(track, it)| format!("{it}*{}", track_name(track)));
    let (sum, own) = (terms.format(" + "), track_name(stage.modulus()));
    format!(
        "{own} is max(1, abs({sum} + {})). Where X and Xq{1} both occur, they are the remainder and \
         the quotient of one number by {own}.",
        modulus.constant, stage.0
    )
}

/// Says that `track` is within `bound`.
pub(super) fn is_within(stage: Stage, track: Track, bound: Bound) -> Formula {
    Formula::linear([(track, 1), (stage.modulus(), -bound.moduli)], bound.constant, false)
}

/// Writes atoms in the coordinates of one stage.
pub(super) struct Atoms<'a> {
    pub(super) stage: Stage,
    /// The value of the modulus, if it has only one and the constant is to be split by it too.
    pub(super) fixed: Option<i128>,
    pub(super) sorts: &'a Sorts,
}

impl Atoms<'_> {
    /// `dividend` = `quotient`·m + `remainder`, with a remainder below m.
    pub(super) fn division(
        &self,
        [dividend, quotient, remainder]: [Track; 3],
    ) -> Result<Formula, Stop> {
        if [quotient, remainder].iter().any(|it| self.sorts.get(it) == Some(&Sort::Coded)) {
            return Err(OUT_OF_REACH);
        }
        let mut sorts = self.sorts.clone();
        sorts.insert(remainder, Sort::Small(Bound::REMAINDER));
        let terms = [(remainder, 1), (dividend, -1)];
        let adds_up =
            Atoms { sorts: &sorts, ..*self }.linear(vec![(quotient, 1)], terms, 0, true)?;
        Ok(is_within(self.stage, remainder, Bound::REMAINDER).and(&adds_up))
    }

    /// m·Σ `multiples` + Σ `terms` = `bound` if `is_equality`, and otherwise ≤ `bound`.
    pub(super) fn linear(
        &self,
        mut multiples: Vec<(Track, i128)>,
        terms: impl IntoIterator<Item = (Track, i128)> + Clone,
        bound: i128,
        is_equality: bool,
    ) -> Result<Formula, Stop> {
        // The atom is m·B + A ⋈ 0, with B = Σ multiples − whole and A = Σ terms − rest. These are
        // upper bounds on A and on −A.

        let (whole, rest, mut above, mut below) = match self.fixed {
            Some(modulus) => (
                bound.div_euclid(modulus),
                bound.rem_euclid(modulus),
                Bound::constant(0),
                Bound::REMAINDER,
            ),
            None => (0, bound, Bound::constant(-bound), Bound::constant(bound)),
        };
        for (track, coefficient) in terms.clone() {
            let own = match self.sorts.get(&track).ok_or(OUT_OF_REACH)? {
                Sort::Small(bound) => *bound,
                Sort::Coded => {
                    multiples.push((self.stage.quotient(track), coefficient));
                    Bound::REMAINDER
                }
            };
            let side = if coefficient > 0 { &mut above } else { &mut below };
            *side = side.plus(coefficient.abs(), own);
        }
        // Since m ≥ 1, no greater multiple of m lies within the bound.
        let most = |bound: Bound| bound.moduli.saturating_add(bound.constant.max(-1));
        let (first, last) = (-most(above), most(below));
        if last.saturating_sub(first) > MOST_CASES || first.abs() > MOST_CASES {
            return Err(TOO_MANY_CASES);
        }
        let compare = |times: i128, is_equality| {
            Formula::linear(multiples.iter().copied(), whole + times, is_equality)
        };
        let case = |times: i128| {
            let terms = terms.clone().into_iter().chain([(self.stage.modulus(), times)]);
            compare(times, true).and(&Formula::linear(terms, rest, is_equality))
        };
        let surely = (!is_equality).then(|| compare(first - 1, false));
        Ok(Formula::any(surely.into_iter().chain((first..=last).map(case))))
    }
}
