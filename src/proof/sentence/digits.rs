//! The operations that automata can express in one numeration only.

use std::sync::Arc;

use super::arithmetic::{Arithmetic, signed};
use super::term::{Case, Linear, Range, Term};
use super::{Decided, Unproved};
use crate::automata::{Bitwise, DigitTable, Formula, LARGEST_METALLIC, Numeration, Predicate};

/// Outside base 2, a bit operation takes its operands one pair of values at a time, up to this.
const MOST_PAIRS: usize = 1 << 12;

impl Arithmetic {
    fn require(&self, numeration: Numeration, what: &'static str) -> Decided<()> {
        let is_met = self.numeration == numeration;
        if is_met { Ok(()) } else { Err(Unproved::OtherNumeration(what, numeration)) }
    }

    pub(crate) fn bitwise(&mut self, operator: Bitwise, a: &Term, b: &Term) -> Decided<Term> {
        let (a, b) = if a.count() <= b.count() { (a, b) } else { (b, a) };
        if a.as_constant() == Some(0) {
            return Ok(if operator == Bitwise::And { a.clone() } else { b.clone() });
        }
        let is_binary = self.numeration == Numeration::BINARY;
        if a.count().saturating_mul(b.count()) <= if is_binary { 4 } else { MOST_PAIRS } {
            let with = |this: &mut Self, b, _: &Formula| {
                let result = this.by_value(a, |_, a, _| Ok(Term::constant(operator.of(a, b))))?;
                Ok(result.expect("the operand with fewer values"))
            };
            if let Some(result) = self.by_value(b, with)? {
                return Ok(result);
            }
        }
        let span = span(a).filter(|&span| !is_binary && a.range().is_natural() && span <= 32);
        if let Some(span) = span.filter(|&span| b.count() > span as usize) {
            // A small operand meets only the low bits of the other, which are a remainder.
            let [high, low] = self.divided(b, span)?;
            let low =
                Term::linear(Linear::track(self.magnitude(&low)?), Range::between(0, span - 1));
            let result = self.bitwise(operator, a, &low)?;
            return self.plus(&result, if operator == Bitwise::And { 0 } else { span }, &high);
        }
        self.require(Numeration::BINARY, "bit operations on unbounded terms")?;
        self.bitwise_in_binary(operator, a, b)
    }

    fn bitwise_in_binary(&mut self, operator: Bitwise, a: &Term, b: &Term) -> Decided<Term> {
        let are_natural = a.range().is_natural() && b.range().is_natural();
        let mut range = span(a)
            .zip(span(b))
            .map_or(Range::ANY, |(a, b)| Range::between(-a.max(b), a.max(b) - 1));
        if operator == Bitwise::Or && !are_natural {
            let (sum, common) = (self.plus(a, 1, b)?, self.bitwise_in_binary(Bitwise::And, a, b)?);
            return Ok(self.plus(&sum, -1, &common)?.within(range.low, range.high));
        }
        for mask in [a, b].iter().filter(|it| operator == Bitwise::And && it.range().is_natural()) {
            range = range.meet(Range { low: Some(0), high: mask.range().high });
        }
        let ((a_sign, a), (b_sign, b)) = (self.in_bits(a)?, self.in_bits(b)?);
        let result = self.define(|_, result| Ok(Formula::bitwise(operator, a, b, result)))?;
        if are_natural || operator == Bitwise::Xor {
            return signed(&a_sign.differs_from(&b_sign), result, range);
        }
        // The bits of a negative number are those that its magnitude lacks.
        let [a, b, common] = [a, b, result].map(Linear::track);
        let neither = Linear::constant(-1).plus(-1, &a)?.plus(-1, &b)?.plus(1, &common)?;
        let natural = range.meet(Range::NATURAL);
        Ok(Term::of([
            Case::new(a_sign.and(&b_sign), neither, range.meet(Range::NEGATIVE)),
            Case::new(a_sign.and(&!&b_sign), b.plus(-1, &common)?, natural),
            Case::new(b_sign.and(&!&a_sign), a.plus(-1, &common)?, natural),
            Case::new(!a_sign.or(&b_sign), common, natural),
        ]))
    }

    /// The y at which `table` gives 1 on `term` and y, for a term that is not negative.
    pub(super) fn image(
        &mut self,
        what: &'static str,
        table: DigitTable,
        term: &Term,
    ) -> Decided<Term> {
        self.require(table.numeration, what)?;
        let argument = self.magnitude(term)?;
        let image =
            self.define(|_, image| Ok(Formula::table(&Arc::new(table), &[argument, image], 1)));
        Ok(Term::track(image?))
    }

    /// The number of binary digits of a `term` that is not negative.
    pub(super) fn bitlen(&mut self, term: &Term) -> Decided<Term> {
        let power = self.image("`bitlen`", DigitTable::power_above(), term)?;
        let power = self.magnitude(&power)?;
        self.recodes = true;
        self.define(|_, length| Ok(Formula::power(length, power))).map(Term::track)
    }

    /// 2 to the power of an `exponent` that is not negative.
    pub(super) fn two_to_the(&mut self, exponent: &Term) -> Decided<Term> {
        self.require(Numeration::BINARY, "a power of 2")?;
        let exponent = self.magnitude(exponent)?;
        self.recodes = true;
        let power = self.define(|_, power| Ok(Formula::power(exponent, power)))?;
        Ok(Term::track(power).within(Some(1), None))
    }

    /// The output of `table` on a term that is not negative.
    pub(super) fn output(
        &mut self,
        what: &'static str,
        table: DigitTable,
        term: &Term,
    ) -> Decided<Term> {
        self.require(table.numeration, what)?;
        let (argument, mut outputs) = (self.magnitude(term)?, table.outputs.clone());
        outputs.sort_unstable();
        outputs.dedup();
        self.spend(outputs.len())?;
        let table = Arc::new(table);
        let case = |output: u64| {
            Ok(Case::constant(
                self.closed(Formula::table(&table, &[argument], output))?,
                output.into(),
            ))
        };
        Ok(Term::of(outputs.into_iter().map(case).collect::<Decided<Vec<_>>>()?))
    }

    /// ⌊√(`q`·`term`²)⌋ for q ≥ 0.
    ///
    /// With D = a² + 4 and α = (a + √D) / 2, let √q = r·√D / s. Then the value at n = |`term`| is
    /// (⌊2rn·α⌋ − a·rn) // s.
    pub(super) fn root_of_square(&mut self, q: i128, term: &Term) -> Decided<Term> {
        let root = |square: i128| Some(square.isqrt()).filter(|root| root * root == square);
        let size = self.abs(term)?;
        if let Some(root) = root(q) {
            return size.affine(root, 0);
        }
        let fit = |a: u32| Some((a, root(q.checked_mul((a * a + 4).into())?)?));
        let fits: Vec<_> = (1..=LARGEST_METALLIC).filter_map(fit).collect();
        let own = fits.iter().find(|fit| self.numeration == Numeration::Metallic(fit.0));
        let Some(&(a, r)) = own.or(fits.first()) else {
            return Err(Unproved::NotDefinable(format!("multiples of the square root of {q}")));
        };
        self.require(Numeration::Metallic(a), "this square root")?;
        let factors = [2 * r, i128::from(a) * r, (a * a + 4).into()];
        let divides = |divisor: &i128| factors.iter().all(|factor| factor % divisor == 0);
        let common = (1..=factors[2]).rev().find(divides).unwrap_or(1);
        let [multiple, less, divisor] = factors.map(|factor| factor / common);
        let size = Term::track(self.magnitude(&size)?);
        let (argument, beatty) = (self.magnitude(&size.affine(multiple, 0)?)?, self.beatty(a));
        let floor = self.define(|_, floor| Ok(beatty.of(&[argument, floor])))?;
        let dividend = self.plus(&Term::track(floor), -less, &size)?.within(Some(0), None);
        self.divided(&dividend, divisor).map(|[quotient, _]| quotient)
    }

    /// y = ⌊x·α⌋. Moving every digit of n up one place gives ⌊(n + 1)·α⌋ − a.
    fn beatty(&mut self, a: u32) -> Predicate {
        let make = || {
            let shifted = Formula::all([
                Formula::linear([(0, 1), (2, -1)], 1, true),
                Formula::table(&Arc::new(DigitTable::shift(Numeration::Metallic(a))), &[2, 3], 1),
                Formula::linear([(1, 1), (3, -1)], a.into(), true),
            ]);
            let body = Formula::is(0, 0).and(&Formula::is(1, 0)).or(&shifted.exists([2, 3]));
            let meaning = format!(
                "X1 = floor(X0 * ({a} + sqrt({})) / 2): shift the digits of X0 - 1, and add {a}.",
                a * a + 4
            );
            Predicate::new("beatty", &meaning, 2, body)
        };
        self.beatty.get_or_insert_with(make).clone()
    }
}

/// The least power of two p with −p ≤ `term` < p.
fn span(term: &Term) -> Option<i128> {
    let Range { low, high } = term.range();
    let span = ((high? + 1).max(-low?).max(1) as u128).next_power_of_two();
    (span >> 100 == 0).then_some(span as i128)
}
