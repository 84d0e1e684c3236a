//! Integers that depend on the tracks: linear in each of finitely many cases.

use super::{Decided, Unproved};
use crate::automata::{Formula, Track};

/// Coefficients and constants have at most this many bits, so that a few of them can be added.
const BITS: u32 = 110;

fn fitting(number: Option<i128>) -> Decided<i128> {
    number.filter(|number| number.unsigned_abs() >> BITS == 0).ok_or(Unproved::TooLarge)
}

/// Σ coefficient·track + constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Linear {
    /// By ascending track, without zeros.
    pub(super) terms: Vec<(Track, i128)>,
    pub(super) constant: i128,
}

impl Linear {
    pub(super) fn constant(constant: i128) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub(super) fn track(track: Track) -> Self {
        Self { terms: vec![(track, 1)], constant: 0 }
    }

    /// This plus `factor` times `other`.
    pub(super) fn plus(&self, factor: i128, other: &Self) -> Decided<Self> {
        let add =
            |own: i128, added: i128| fitting(own.checked_add(fitting(factor.checked_mul(added))?));
        let mut terms = self.terms.clone();
        for &(track, coefficient) in &other.terms {
            match terms.binary_search_by_key(&track, |term| term.0) {
                Ok(at) => terms[at].1 = add(terms[at].1, coefficient)?,
                Err(at) => terms.insert(at, (track, add(0, coefficient)?)),
            }
        }
        terms.retain(|term| term.1 != 0);
        Ok(Self { terms, constant: add(self.constant, other.constant)? })
    }

    /// The quotient and the remainder of every coefficient and of the constant.
    pub(super) fn divided(&self, divisor: i128) -> [Self; 2] {
        [i128::div_euclid, i128::rem_euclid].map(|part| {
            let terms = self.terms.iter().map(|&(track, it)| (track, part(it, divisor)));
            let terms = terms.filter(|term| term.1 != 0).collect();
            Self { terms, constant: part(self.constant, divisor) }
        })
    }

    /// What follows from no track being negative.
    fn range(&self) -> Range {
        let all = |sign| self.terms.iter().all(|term| term.1.signum() == sign);
        Range { low: all(1).then_some(self.constant), high: all(-1).then_some(self.constant) }
    }
}

/// Bounds on an integer, both included. `None` is no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub(super) low: Option<i128>,
    pub(super) high: Option<i128>,
}

impl Range {
    pub(super) const ANY: Self = Self { low: None, high: None };
    pub(super) const NATURAL: Self = Self { low: Some(0), high: None };
    pub(super) const NEGATIVE: Self = Self { low: None, high: Some(-1) };

    pub(super) fn between(low: i128, high: i128) -> Self {
        Self { low: Some(low), high: Some(high) }
    }

    pub(super) fn is_natural(self) -> bool {
        self.low.is_some_and(|low| low >= 0)
    }

    pub(super) fn is_negative(self) -> bool {
        self.high.is_some_and(|high| high < 0)
    }

    /// How many values it has.
    pub(super) fn count(self) -> Option<usize> {
        usize::try_from((self.high? - self.low? + 1).max(0)).ok()
    }

    /// The bounds on this plus `factor` times `other`.
    fn plus(self, factor: i128, other: Self) -> Self {
        let (low, high) =
            if factor < 0 { (other.high, other.low) } else { (other.low, other.high) };
        let end = |own: Option<i128>, added: Option<i128>| {
            fitting(own?.checked_add(factor.checked_mul(added?)?)).ok()
        };
        Self { low: end(self.low, low), high: end(self.high, high) }
    }

    pub(super) fn meet(self, other: Self) -> Self {
        let highs = self.high.into_iter().chain(other.high);
        Self { low: self.low.max(other.low), high: highs.min() }
    }

    fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) guard: Formula,
    pub(super) value: Linear,
    /// Holds wherever the guard does.
    pub(super) range: Range,
}

impl Case {
    pub(super) fn new(guard: Formula, value: Linear, range: Range) -> Self {
        let range = range.meet(value.range());
        let only = range.low.filter(|_| range.low == range.high);
        Self { guard, value: only.map_or(value, Linear::constant), range }
    }

    pub(super) fn constant(guard: Formula, number: i128) -> Self {
        Self::new(guard, Linear::constant(number), Range::ANY)
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        self.value.terms.is_empty().then_some(self.value.constant)
    }

    /// This plus `factor` times `other`, where both hold.
    pub(super) fn plus(&self, factor: i128, other: &Self) -> Decided<Self> {
        let (value, range) =
            (self.value.plus(factor, &other.value)?, self.range.plus(factor, other.range));
        Ok(Self::new(self.guard.and(&other.guard), value, range))
    }

    pub(super) fn under(&self, condition: &Formula) -> Self {
        Self { guard: condition.and(&self.guard), ..self.clone() }
    }
}

/// An integer. Wherever the expression that it stands for is reached and has a value, exactly one
/// guard holds. Elsewhere a term means nothing, and its user must not ask.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(super) cases: Vec<Case>,
}

impl Term {
    /// Joins the cases that have one value.
    pub(super) fn of(cases: impl IntoIterator<Item = Case>) -> Self {
        let mut groups: Vec<(Case, Vec<Formula>)> = Vec::new();
        for case in cases.into_iter().filter(|case| case.guard.truth() != Some(false)) {
            match groups.iter_mut().find(|group| group.0.value == case.value) {
                Some((first, guards)) => {
                    first.range = first.range.hull(case.range);
                    guards.push(case.guard);
                }
                None => groups.push((case.clone(), vec![case.guard])),
            }
        }
        let is_alone = groups.len() == 1;
        let guard = |guards| if is_alone { Formula::constant(true) } else { Formula::any(guards) };
        let cases = groups.into_iter().map(|(case, guards)| Case { guard: guard(guards), ..case });
        let cases: Vec<_> = cases.collect();
        if cases.is_empty() { Self::constant(0) } else { Self { cases } }
    }

    pub(super) fn linear(value: Linear, range: Range) -> Self {
        Self { cases: vec![Case::new(Formula::constant(true), value, range)] }
    }

    pub(crate) fn constant(number: i128) -> Self {
        Self::linear(Linear::constant(number), Range::ANY)
    }

    pub(crate) fn track(track: Track) -> Self {
        Self::linear(Linear::track(track), Range::ANY)
    }

    /// 1 where `formula` is true, and 0 elsewhere.
    pub(crate) fn truth(formula: &Formula) -> Self {
        Self::of([Case::constant(formula.clone(), 1), Case::constant(!formula, 0)])
    }

    /// `then` where `condition` is true, and `otherwise` elsewhere.
    pub(crate) fn choice(condition: &Formula, then: &Self, otherwise: &Self) -> Self {
        let (contrary, then) = (!condition, then.cases.iter().map(|case| case.under(condition)));
        Self::of(then.chain(otherwise.cases.iter().map(|case| case.under(&contrary))))
    }

    pub(crate) fn as_constant(&self) -> Option<i128> {
        if let [case] = &self.cases[..] { case.as_constant() } else { None }
    }

    pub(crate) fn as_track(&self) -> Option<Track> {
        let [Case { value: Linear { terms, constant: 0 }, .. }] = &self.cases[..] else {
            return None;
        };
        if let [(track, 1)] = terms[..] { Some(track) } else { None }
    }

    /// Where each case applies, and the term that it is there.
    pub(crate) fn in_cases(&self) -> Vec<(Formula, Self)> {
        let alone =
            |case: &Case| (case.guard.clone(), Self::linear(case.value.clone(), case.range));
        self.cases.iter().map(alone).collect()
    }

    /// Whether the two are plainly one linear term.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        matches!((&self.cases[..], &other.cases[..]), ([own], [other]) if own.value == other.value)
    }

    pub(super) fn range(&self) -> Range {
        self.cases.iter().map(|case| case.range).reduce(Range::hull).expect("a term has a case")
    }

    /// Bounds on the value, where there are plain ones.
    pub(crate) fn bounds(&self) -> (Option<i128>, Option<i128>) {
        (self.range().low, self.range().high)
    }

    /// The same integer, which the caller knows to lie within these bounds.
    pub(crate) fn within(&self, low: Option<i128>, high: Option<i128>) -> Self {
        let narrowed = |case: &Case| {
            Case::new(case.guard.clone(), case.value.clone(), case.range.meet(Range { low, high }))
        };
        Self::of(self.cases.iter().map(narrowed))
    }

    /// At least as many as it has values.
    pub(super) fn count(&self) -> usize {
        let count = |case: &Case| case.range.count().unwrap_or(usize::MAX);
        self.cases.iter().map(count).fold(0, usize::saturating_add)
    }

    /// `factor` times this, plus `constant`.
    pub(crate) fn affine(&self, factor: i128, constant: i128) -> Decided<Self> {
        let start = Case::constant(Formula::constant(true), constant);
        let cases = self.cases.iter().map(|case| start.plus(factor, case));
        Ok(Self::of(cases.collect::<Decided<Vec<_>>>()?))
    }
}
