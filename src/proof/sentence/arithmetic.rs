//! The operations that automata can express in every numeration.

use std::collections::HashMap;

use super::term::{Case, Linear, Range, Term};
use super::{Decided, Unproved};
use crate::automata::{Formula, Numeration, Predicate, Track};
use crate::expr::Comparison;

/// A term with at most this many values can be taken one value at a time.
pub(super) const FEW_VALUES: usize = 256;

/// See [`Arithmetic::in_cases`].
const SEPARATE_VALUES: usize = 8;

/// Beyond this many pairs of cases, an operand that is not constant in each gets a track instead.
const FEW_PAIRS: usize = 6;

/// The same for operands that are constant in each case, whose pairs cost much less.
const MOST_PAIRS: usize = 1 << 10;

/// The most pieces that one translation makes: a fraction of a second.
const MOST_PIECES: usize = 1 << 18;

/// Makes terms and formulas, and the tracks that they need.
///
/// A quotient, a nim-sum or a nimber gets a track that is *defined* by a formula with exactly one
/// solution. Terms may mention defined tracks. Every atom hides those that it reads behind
/// `exists`, so no formula that leaves here has one free, and any can be negated.
#[derive(Clone, Debug)]
pub(crate) struct Arithmetic {
    pub(crate) numeration: Numeration,
    /// By track.
    definitions: Vec<Option<Formula>>,
    quotients: HashMap<(Linear, i128), Track>,
    pub(super) beatty: Option<Predicate>,
    /// So many tracks, from 0 on, are parameters. A term in those alone can be a factor or a divisor.
    pub(crate) parameters: usize,
    /// Whether some formula may need a change of coordinates.
    pub(super) recodes: bool,
    pieces: usize,
}

impl Arithmetic {
    /// The tracks below `reserved` are the caller's.
    pub(crate) fn new(numeration: Numeration, reserved: usize) -> Self {
        let definitions = vec![None; reserved];
        let (quotients, beatty, parameters, recodes, pieces) = Default::default();
        Self { numeration, definitions, quotients, beatty, parameters, recodes, pieces }
    }

    /// With the first so many tracks as `parameters`.
    pub(crate) fn with_parameters(self, parameters: usize) -> Self {
        Self { parameters, recodes: parameters > 0, ..self }
    }

    pub(crate) fn spend(&mut self, pieces: usize) -> Decided<()> {
        self.pieces += pieces;
        if self.pieces > MOST_PIECES { Err(Unproved::TooComplex) } else { Ok(()) }
    }

    /// A track that nothing constrains yet.
    pub(crate) fn fresh(&mut self) -> Track {
        self.definitions.push(None);
        self.definitions.len() as Track - 1
    }

    /// A track whose value is the one solution of `definition`.
    pub(super) fn define(
        &mut self,
        definition: impl FnOnce(&Self, Track) -> Decided<Formula>,
    ) -> Decided<Track> {
        let track = self.fresh();
        let definition = self.closed(definition(self, track)?)?;
        self.definitions[track as usize] = Some(definition);
        Ok(track)
    }

    pub(crate) fn is_defined(&self, track: Track) -> bool {
        self.definitions[track as usize].is_some()
    }

    /// `term`, if it is linear in the first `tracks` tracks and their quotients by constants. Such a term
    /// means what it says even where the expression that it came from is not reached.
    pub(crate) fn total(&self, term: &Term, tracks: usize) -> Option<Term> {
        let [Case { value, .. }] = &term.cases[..] else { return None };
        self.is_total(value, tracks).then(|| Term::linear(value.clone(), Range::ANY))
    }

    fn is_total(&self, value: &Linear, tracks: usize) -> bool {
        value.terms.iter().all(|&(track, _)| {
            let quotient = self.quotients.iter().find(|quotient| *quotient.1 == track);
            (track as usize) < tracks || quotient.is_some_and(|it| self.is_total(&it.0.0, tracks))
        })
    }

    /// `formula`, with its defined tracks hidden.
    pub(super) fn closed(&self, formula: Formula) -> Decided<Formula> {
        if formula.is_too_deep() {
            return Err(Unproved::TooComplex);
        }
        let defined: Vec<_> =
            formula.free().iter().copied().filter(|&it| self.is_defined(it)).collect();
        let definitions = defined.iter().flat_map(|&it| self.definitions[it as usize].clone());
        Ok(Formula::all(definitions.chain([formula])).exists(defined))
    }

    /// Says that `predicate` holds of `arguments`, none of which may be negative.
    pub(crate) fn applied<'a>(
        &mut self,
        predicate: &Predicate,
        arguments: impl Iterator<Item = &'a Term>,
    ) -> Decided<Formula> {
        let tracks =
            arguments.map(|argument| self.magnitude(argument)).collect::<Decided<Vec<_>>>()?;
        self.closed(predicate.of(&tracks))
    }

    /// `value` = 0 if `is_equality`, and otherwise `value` ≤ 0.
    fn atom(&self, value: &Linear, is_equality: bool) -> Decided<Formula> {
        self.closed(Formula::linear(value.terms.iter().copied(), -value.constant, is_equality))
    }

    /// The two terms, with few enough cases to be combined in pairs.
    fn operands(&mut self, a: &Term, b: &Term) -> Decided<[Term; 2]> {
        let mut operands = [self.in_cases(a, b)?, self.in_cases(b, a)?];
        let pairs = |[a, b]: &[Term; 2]| a.cases.len() * b.cases.len();
        for most in [FEW_PAIRS, MOST_PAIRS] {
            for index in 0..2 {
                let cases = &operands[index].cases;
                let is_costly =
                    most == MOST_PAIRS || cases.iter().any(|it| it.as_constant().is_none());
                let has_partner = pairs(&operands) > cases.len();
                if is_costly && has_partner && cases.len() > 2 && pairs(&operands) > most {
                    let (is_negative, magnitude) = self.in_bits(&operands[index])?;
                    operands[index] = signed(&is_negative, magnitude, operands[index].range())?;
                }
            }
        }
        self.spend(pairs(&operands))?;
        Ok(operands)
    }

    /// `term` with a case for each of its values, if they are few and it is to meet an `other` that may
    /// change its coordinates. The tracks from which it is computed can then keep theirs.
    fn in_cases(&mut self, term: &Term, other: &Term) -> Decided<Term> {
        let varies = |term: &Term| term.cases.iter().any(|case| case.as_constant().is_none());
        if !(self.recodes && term.count() <= SEPARATE_VALUES && varies(term) && varies(other)) {
            return Ok(term.clone());
        }
        let by_value = self.by_value(term, |_, value, _| Ok(Term::constant(value)))?;
        Ok(by_value.unwrap_or_else(|| term.clone()))
    }

    /// `a` plus `factor` times `b`.
    pub(crate) fn plus(&mut self, a: &Term, factor: i128, b: &Term) -> Decided<Term> {
        let [a, b] = self.operands(a, b)?;
        let sums = a.cases.iter().flat_map(|a| b.cases.iter().map(|b| a.plus(factor, b)));
        Ok(Term::of(sums.collect::<Decided<Vec<_>>>()?))
    }

    pub(crate) fn compare(
        &mut self,
        a: &Term,
        comparison: Comparison,
        b: &Term,
    ) -> Decided<Formula> {
        match comparison {
            Comparison::Equal | Comparison::AtMost => {}
            Comparison::Unequal => return Ok(!self.compare(a, Comparison::Equal, b)?),
            Comparison::Greater => return Ok(!self.compare(a, Comparison::AtMost, b)?),
            Comparison::Less => return self.compare(b, Comparison::Greater, a),
            Comparison::AtLeast => return self.compare(b, Comparison::AtMost, a),
        }
        let (is_equality, [a, b]) = (comparison == Comparison::Equal, self.operands(a, b)?);
        let (mut ways, mut is_always) = (Vec::new(), true);
        for (a, b) in a.cases.iter().flat_map(|a| b.cases.iter().map(move |b| (a, b))) {
            let Case { guard, value, range } = a.plus(-1, b)?;
            let holds = match range {
                Range { low: Some(1..), .. } => Formula::constant(false),
                Range { high: Some(..0), .. } => Formula::constant(!is_equality),
                Range { high: Some(0), .. } if !is_equality => Formula::constant(true),
                _ => self.atom(&value, is_equality)?,
            };
            is_always &= holds.truth() == Some(true);
            ways.push(guard.and(&holds));
        }
        if is_always { Ok(Formula::constant(true)) } else { self.closed(Formula::any(ways)) }
    }

    pub(crate) fn equal(&mut self, a: &Term, b: &Term) -> Decided<Formula> {
        self.compare(a, Comparison::Equal, b)
    }

    pub(crate) fn is_zero(&mut self, term: &Term) -> Decided<Formula> {
        self.equal(term, &Term::constant(0))
    }

    pub(crate) fn is_negative(&mut self, term: &Term) -> Decided<Formula> {
        self.compare(term, Comparison::AtMost, &Term::constant(-1))
    }

    /// Whether `term` is negative, and its magnitude in two's complement: a track that holds the
    /// term itself, or −1 − the term where it is negative.
    pub(super) fn in_bits(&mut self, term: &Term) -> Decided<(Formula, Track)> {
        Ok((self.is_negative(term)?, self.magnitude(term)?))
    }

    /// A track that holds `term` wherever that is not negative. See [`Self::in_bits`].
    pub(super) fn magnitude(&mut self, term: &Term) -> Decided<Track> {
        let flipped = |value: &Linear| Linear::constant(-1).plus(-1, value);
        if let [(track, _)] = term.cases[0].value.terms[..] {
            let plain = [Linear::track(track), flipped(&Linear::track(track))?];
            if term.cases.iter().all(|case| plain.contains(&case.value)) {
                return Ok(track);
            }
        }
        self.spend(term.cases.len())?;
        self.define(|this, track| {
            let is = |value: &Linear| this.atom(&Linear::track(track).plus(-1, value)?, true);
            let way = |case: &Case| {
                let plain = (!case.range.is_negative()).then(|| is(&case.value));
                let negative = (!case.range.is_natural()).then(|| is(&flipped(&case.value)?));
                let ways = plain.into_iter().chain(negative).collect::<Decided<Vec<_>>>()?;
                Ok(case.guard.and(&Formula::any(ways)))
            };
            Ok(Formula::any(term.cases.iter().map(way).collect::<Decided<Vec<_>>>()?))
        })
    }

    /// The greater of the two if `comparison` is "at least", and the lesser if it is "at most".
    pub(crate) fn extreme(&mut self, a: &Term, comparison: Comparison, b: &Term) -> Decided<Term> {
        let [a, b] = self.operands(a, b)?;
        let takes_first = self.compare(&a, comparison, &b)?;
        let bounded = |own: &Term, other: &Term| match comparison {
            Comparison::AtLeast => own.within(other.range().low, None),
            _ => own.within(None, other.range().high),
        };
        Ok(Term::choice(&takes_first, &bounded(&a, &b), &bounded(&b, &a)))
    }

    pub(crate) fn abs(&mut self, term: &Term) -> Decided<Term> {
        let is_negative = self.is_negative(term)?;
        Ok(Term::choice(&is_negative, &term.affine(-1, 0)?, term).within(Some(0), None))
    }

    /// `operation` of each value of `term`, or `None` if it has more than a few. The operation is
    /// also told where the term has that value.
    pub(super) fn by_value(
        &mut self,
        term: &Term,
        mut operation: impl FnMut(&mut Self, i128, &Formula) -> Decided<Term>,
    ) -> Decided<Option<Term>> {
        if term.count() > FEW_VALUES {
            return Ok(None);
        }
        let mut values = Vec::new();
        for case in &term.cases {
            let (Some(low), Some(high)) = (case.range.low, case.range.high) else {
                return Ok(None);
            };
            for value in low..=high {
                let is = self.atom(&case.value.plus(-1, &Linear::constant(value))?, true)?;
                values.push(Case::constant(case.guard.and(&is), value));
            }
        }
        let mut cases = Vec::new();
        for Case { guard, value, .. } in Term::of(values).cases {
            let result = operation(self, value.constant, &guard)?;
            self.spend(result.cases.len())?;
            cases.extend(result.cases.iter().map(|case| case.under(&guard)));
        }
        Ok(Some(Term::of(cases)))
    }

    pub(super) fn times(&mut self, a: &Term, b: &Term) -> Decided<Term> {
        let (few, other) = if a.count() <= b.count() { (a, b) } else { (b, a) };
        match self.by_value(few, |_, factor, _| other.affine(factor, 0))? {
            Some(product) => Ok(product),
            None if self.is_parametric(b) => self.times_parameters(a, b),
            None if self.is_parametric(a) => self.times_parameters(b, a),
            None => Err(Unproved::NotDefinable("a product of two unbounded terms".to_owned())),
        }
    }

    /// The quotient, rounded down, and the remainder, which has the sign of the divisor.
    pub(super) fn divided(&mut self, term: &Term, divisor: i128) -> Decided<[Term; 2]> {
        if divisor < 0 {
            let [quotient, remainder] = self.divided(&term.affine(-1, 0)?, -divisor)?;
            return Ok([quotient, remainder.affine(-1, 0)?]);
        }
        let (mut quotients, mut remainders) = (Vec::new(), Vec::new());
        for Case { guard, value, range } in &term.cases {
            let [low, high] = [range.low, range.high].map(|end| Some(end?.div_euclid(divisor)));
            // What is left of the coefficients is not negative, so its quotient fits a track.
            let [mut quotient, rest] = value.divided(divisor);
            if let Some(only) = low.filter(|_| low == high) {
                quotient = Linear::constant(only);
            } else if !rest.terms.is_empty() {
                quotient = quotient.plus(1, &Linear::track(self.quotient(rest, divisor)?))?;
            }
            let remainder = value.plus(-divisor, &quotient)?;
            remainders.push(Case::new(guard.clone(), remainder, Range::between(0, divisor - 1)));
            quotients.push(Case::new(guard.clone(), quotient, Range { low, high }));
        }
        Ok([quotients, remainders].map(Term::of))
    }

    pub(super) fn remainder(&mut self, term: &Term, divisor: i128) -> Decided<Term> {
        self.divided(term, divisor).map(|[_, remainder]| remainder)
    }

    fn quotient(&mut self, dividend: Linear, divisor: i128) -> Decided<Track> {
        let key = (dividend, divisor);
        if let Some(&track) = self.quotients.get(&key) {
            return Ok(track);
        }
        let track = self.define(|_, track| {
            let Linear { terms, constant } = key.0.plus(-divisor, &Linear::track(track))?;
            let at_most = |bound| Formula::linear(terms.iter().copied(), bound - constant, false);
            Ok(at_most(divisor - 1).and(&!at_most(-1)))
        })?;
        self.quotients.insert(key, track);
        Ok(track)
    }
}

/// The integer within `range` that has this sign and magnitude. See [`Arithmetic::in_bits`].
pub(super) fn signed(is_negative: &Formula, magnitude: Track, range: Range) -> Decided<Term> {
    let plain = Linear::track(magnitude);
    let flipped = Linear::constant(-1).plus(-1, &plain)?;
    Ok(Term::of([
        Case::new(!is_negative, plain, range.meet(Range::NATURAL)),
        Case::new(is_negative.clone(), flipped, range.meet(Range::NEGATIVE)),
    ]))
}
