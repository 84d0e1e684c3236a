//! Products, quotients and remainders by a linear term in the parameters.
//!
//! Each rests on [`Formula::division`], whose modulus is positive and whose numbers are natural. This
//! file deals with the signs.

use num_integer::gcd;

use super::term::{Case, Linear, Range, Term};
use super::{Arithmetic, Decided};
use crate::automata::{Formula, Modulus};
use crate::expr::Comparison;

/// A linear term in the parameters, as a constant `scale` times a `unit` that has no common factor.
/// Terms such as `a` and `2*a` then need only one modulus.
struct Factored {
    scale: i128,
    unit: Term,
    /// The unit's absolute value, wherever that is not 0.
    modulus: Modulus,
}

impl Factored {
    fn of(value: &Linear) -> Option<Self> {
        let common = value.terms.iter().fold(value.constant.abs(), |all, term| gcd(all, term.1));
        let scale = common * value.terms.last()?.1.signum();
        let terms: Vec<_> = value.terms.iter().map(|&(track, it)| (track, it / scale)).collect();
        let modulus = Modulus { terms: terms.clone(), constant: value.constant / scale };
        let unit = Term::linear(Linear { terms, constant: modulus.constant }, Range::ANY);
        Some(Self { scale, unit, modulus })
    }
}

impl Arithmetic {
    /// Whether `term` is linear in the parameters in each of its cases.
    pub(super) fn is_parametric(&self, term: &Term) -> bool {
        let mut terms = term.cases.iter().flat_map(|case| &case.value.terms);
        terms.all(|term| (term.0 as usize) < self.parameters)
    }

    /// `operation` of the value in each case of `term`.
    fn by_case(
        &mut self,
        term: &Term,
        mut operation: impl FnMut(&mut Self, &Linear) -> Decided<Term>,
    ) -> Decided<Term> {
        let mut cases = Vec::new();
        for Case { guard, value, .. } in &term.cases {
            let result = operation(self, value)?;
            self.spend(result.cases.len())?;
            cases.extend(result.cases.iter().map(|case| case.under(guard)));
        }
        Ok(Term::of(cases))
    }

    /// `term` times a `factor` that [is parametric](Self::is_parametric).
    pub(super) fn times_parameters(&mut self, term: &Term, factor: &Term) -> Decided<Term> {
        let size = self.abs(term)?;
        let (is_negative, size) = (self.is_negative(term)?, self.magnitude(&size)?);
        self.by_case(factor, |this, factor| {
            let Some(Factored { scale, unit, modulus }) = Factored::of(factor) else {
                return term.affine(factor.constant, 0);
            };
            let none = this.fresh();
            let multiple = this.define(|_, multiple| {
                let divides = Formula::division(&modulus, multiple, size, none);
                Ok(divides.and(&Formula::is(none, 0)).exists([none]))
            })?;
            let product = Term::track(multiple).affine(scale, 0)?;
            let is_negated = is_negative.differs_from(&this.is_negative(&unit)?);
            let product = Term::choice(&is_negated, &product.affine(-1, 0)?, &product);
            Ok(Term::choice(&this.is_zero(&unit)?, &Term::constant(0), &product))
        })
    }

    /// The quotient of `term`, or its remainder if that is `wanted`, by a `divisor` that
    /// [is parametric](Self::is_parametric). It means nothing where the divisor is 0.
    pub(super) fn divided_by_parameters(
        &mut self,
        term: &Term,
        divisor: &Term,
        wanted: Part,
    ) -> Decided<Term> {
        self.by_case(divisor, |this, divisor| {
            let Some(Factored { scale, unit, modulus }) = Factored::of(divisor) else {
                let divisor = if divisor.constant == 0 { 1 } else { divisor.constant };
                return Ok(this.divided(term, divisor)?[wanted as usize].clone());
            };
            // Both signs change where the divisor is negative, and so does that of the remainder.
            let comparison = if scale > 0 { Comparison::Less } else { Comparison::Greater };
            let is_negated = this.compare(&unit, comparison, &Term::constant(0))?;
            let signed = |term: &Term| Ok(Term::choice(&is_negated, &term.affine(-1, 0)?, term));
            let size = this.abs(&unit)?;
            let [quotient, remainder] = this.divided_by_modulus(&signed(term)?, &modulus, &size)?;
            let [quotient, units] = this.divided(&quotient, scale.abs())?;
            if wanted == Part::Quotient {
                return Ok(quotient);
            }
            let rest = this.times(&units, &size)?;
            signed(&this.plus(&rest, 1, &remainder)?.within(Some(0), None))
        })
    }

    /// The quotient and the remainder of `term` by `modulus`, which is `size`.
    fn divided_by_modulus(
        &mut self,
        term: &Term,
        modulus: &Modulus,
        size: &Term,
    ) -> Decided<[Term; 2]> {
        let ((is_negative, magnitude), other) = (self.in_bits(term)?, self.fresh());
        let division = |quotient, remainder| {
            Ok(Formula::division(modulus, magnitude, quotient, remainder).exists([other]))
        };
        let quotient = Term::track(self.define(|_, quotient| division(quotient, other))?);
        let remainder = Term::track(self.define(|_, remainder| division(other, remainder))?);
        // If x = q·m + r, then −1 − x = (−1 − q)·m + (m − 1 − r).
        let rest = self.plus(&size.affine(1, -1)?, -1, &remainder)?.within(Some(0), None);
        Ok([
            Term::choice(&is_negative, &quotient.affine(-1, -1)?, &quotient),
            Term::choice(&is_negative, &rest, &remainder),
        ])
    }
}

/// A result of a division, in the order in which [`Arithmetic::divided`] gives them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Quotient,
    Remainder,
}
