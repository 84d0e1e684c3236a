//! What the moves of a one-coordinate rule file do to a heap, read from the rules alone.
//!
//! The inequalities of each linear case of a move are rewritten in the sizes of the heaps left and
//! the number removed. A case has a [`Form`] if that leaves nothing but a least size for each heap,
//! and ranges for the removal and for the heap moved from. Any doubt gives no form.

use super::RuleFile;
use super::linear::{Case, Goal, Lattice, Linear, MoveReader, Setting};
use super::misfit::Misfit;
use super::options::{KindRules, Move};
use crate::expr::{Program, Span};

/// The most steps in which the moves of one file are read.
const BUDGET: u64 = 1 << 15;

/// The numbers from `first` to `last`, or without end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) first: i64,
    pub(crate) last: Option<i64>,
}

impl Interval {
    const NATURAL: Self = Self { first: 0, last: None };

    /// Keeps the x for which `factor * x + constant >= 0`, where the factor is not 0.
    fn restrict(&mut self, factor: i64, constant: i64) {
        let bound = constant.div_euclid(factor.abs());
        match factor > 0 {
            true => self.first = self.first.max(-bound),
            false => self.last = Some(self.last.map_or(bound, |last| last.min(bound))),
        }
    }

    fn is_empty(self) -> bool {
        self.last.is_some_and(|last| last < self.first)
    }
}

/// From a heap in `sizes`, remove a number in `removed` and share the rest among `heaps` in every
/// way. That is exact up to the order of the heaps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Form {
    pub(crate) sizes: Interval,
    pub(crate) removed: Interval,
    /// The kind and least size of each.
    pub(crate) heaps: Vec<(usize, i64)>,
    /// Further heaps, which do not count towards the rest, with their kind and size.
    pub(crate) fixed: Vec<(usize, i64)>,
    /// Whether the two heaps must differ in size.
    pub(crate) unequal: bool,
}

#[derive(Debug)]
pub(crate) struct KindForms {
    /// The kind exists from this size on. `None` for any other domain.
    pub(crate) least: Option<i64>,
    /// `None` if some move has no form.
    pub(crate) forms: Option<Vec<Form>>,
    /// The first line that the Guy–Smith argument does not cover, with the domains taken first.
    pub(super) misfit: Option<(Span, Misfit)>,
}

pub(super) fn analyse(rules: &RuleFile) -> Vec<KindForms> {
    let domains: Vec<_> = rules.kinds.iter().map(least_size).collect();
    let mut reader = MoveReader::new(Goal::HeapGame, BUDGET);
    (0..domains.len()).map(|kind| of_kind(rules, kind, &domains, &mut reader)).collect()
}

fn of_kind(
    rules: &RuleFile,
    kind: usize,
    domains: &[Domain],
    reader: &mut MoveReader,
) -> KindForms {
    let bad_domain = |kind: usize| domains[kind].err().map(|line| (line, Misfit::Domain(kind)));
    let (mut forms, mut misfit) = (Some(Vec::new()), bad_domain(kind));
    for rule in &rules.kinds[kind].moves {
        let mut found = Vec::new();
        let understood = reader.read(rule, &Setting::new(1), &mut |case| {
            found.extend(Form::of(rule, &case, domains)?);
            Ok(())
        });
        let own_misfit = match understood.err().or(found.iter().find_map(Form::misfit)) {
            Some(Misfit::Domain(other)) => bad_domain(other),
            misfit => misfit.map(|misfit| (rule.span, misfit)),
        };
        misfit = misfit.or(own_misfit);
        match (understood, forms.as_mut()) {
            (Ok(()), Some(forms)) => forms.extend(found),
            _ => forms = None,
        }
    }
    KindForms { least: domains[kind].ok(), forms, misfit }
}

/// The size from which on a kind exists, or else the line that gives it another domain.
type Domain = Result<i64, Span>;

fn least_size(kind: &KindRules) -> Domain {
    let least = |condition: &Program| {
        let mut firsts = Vec::new();
        for part in Setting::new(1).truth(&condition.root, true)? {
            let mut sizes = Interval::NATURAL;
            part.region.forms().iter().for_each(|it| sizes.restrict(it.factors[0], it.constant));
            if !sizes.is_empty() {
                firsts.push(sizes.last.is_none().then_some(sizes.first)?);
            }
        }
        firsts.into_iter().min()
    };
    let mut size = 0;
    for (condition, &line) in kind.domain.iter().zip(&kind.domain_lines) {
        size = size.max(least(condition).ok_or(line)?);
    }
    Ok(size)
}

/// Each of `count` variables in terms of the `shares`, provided that whole values of the variables
/// correspond one to one to whole values of the shares. They do if there are as many of both, and
/// some whole change of the variables adds 1 to any one share alone.
fn in_shares(shares: &[Linear], count: usize) -> Option<Vec<Linear>> {
    if shares.len() != count {
        return None;
    }
    let effect = |variable: usize| shares.iter().map(|share| share.factors[variable]).collect();
    let lattice = Lattice::of(&Vec::from_iter((0..count).map(effect)), count)?;
    let mut variables = vec![Linear::default(); count];
    for (index, share) in shares.iter().enumerate() {
        let unit = Linear::variable(index);
        let changes = lattice.solve(&unit.factors[..count])?;
        for (variable, change) in variables.iter_mut().zip(changes) {
            *variable = variable.plus(change, &unit.shifted(-share.constant)?)?;
        }
    }
    Some(variables)
}

impl Form {
    /// The form of a `case` of `rule`. `None` if the case never gives a move.
    fn of(rule: &Move, case: &Case, domains: &[Domain]) -> Result<Option<Self>, Misfit> {
        let (mut heaps, mut fixed) = (Vec::new(), Vec::new());
        let (mut shares, mut removal) = (Vec::new(), Linear::variable(0));
        for (kind, size) in rule.places().map(|place| place.kind).zip(&case.target) {
            let least = domains[kind].map_err(|_| Misfit::Domain(kind))?;
            match size.as_constant() {
                Some(size) if size < least => return Ok(None),
                Some(size) => fixed.push((kind, size)),
                None => {
                    heaps.push((kind, least));
                    shares.push(*size);
                    removal = removal.plus(-1, size).ok_or(Misfit::NotLinear)?;
                }
            }
        }
        let removed = match removal.as_constant() {
            Some(count) => Interval { first: count, last: Some(count) },
            None => {
                shares.push(removal);
                // The move may add tokens for all that is known so far.
                Interval { first: i64::MIN, last: None }
            }
        };
        let form = Self { sizes: Interval::NATURAL, removed, heaps, fixed, unequal: false };
        let form = in_shares(&shares, case.variables)
            .and_then(|variables| case.region.substituted(&variables))
            .and_then(|region| form.restricted(region.forms(), shares.len()))
            .ok_or(Misfit::SomeSplitsOnly)?;
        if form.sizes.is_empty() || form.removed.is_empty() {
            return Ok(None);
        }
        if form.removed.first < 0 { Err(Misfit::AddsTokens) } else { Ok(Some(form)) }
    }

    /// Why the Guy–Smith argument does not cover this move, though a kernel may.
    fn misfit(&self) -> Option<Misfit> {
        let applies_for_ever = self.sizes.last.is_none() && !self.heaps.is_empty();
        let misfit = match self.removed.last {
            None => Some(Misfit::UnboundedRemoval),
            Some(_) => self.unequal.then_some(Misfit::UnequalHeaps),
        };
        misfit.filter(|_| applies_for_ever)
    }

    /// Applies inequalities in the `count` shares: the heaps, then the removal unless it is fixed.
    fn restricted(mut self, system: &[Linear], count: usize) -> Option<Self> {
        let fixed_removal = if count == self.heaps.len() { self.removed.first } else { 0 };
        let mut others = Vec::new();
        for &Linear { factors, constant } in system {
            let factors = &factors[..count];
            let used: Vec<_> = (0..count).filter(|&index| factors[index] != 0).collect();
            match used[..] {
                [index] if index == self.heaps.len() => {
                    self.removed.restrict(factors[index], constant)
                }
                [index] if factors[index] > 0 => {
                    let least = &mut self.heaps[index].1;
                    *least = (*least).max(-constant.div_euclid(factors[index]));
                }
                _ if factors.iter().all(|&factor| factor == factors[0] && factor != 0) => {
                    let constant = constant.checked_sub(factors[0].checked_mul(fixed_removal)?)?;
                    self.sizes.restrict(factors[0], constant);
                }
                _ => others.push((factors.to_vec(), constant)),
            }
        }
        let leasts = self.heaps.iter().map(|heap| heap.1).chain([self.removed.first]);
        others.retain(|(factors, constant)| {
            let terms = factors.iter().zip(leasts.clone());
            let least: i128 = terms.map(|(&factor, at)| i128::from(factor) * i128::from(at)).sum();
            factors.iter().any(|&factor| factor < 0) || least + i128::from(*constant) < 0
        });
        if others.is_empty() || self.removed.is_empty() {
            return Some(self);
        }
        // What is left may only put two heaps of one kind in order: large - small >= gap.
        let [(factors, constant)] = &others[..] else { return None };
        let (small, large) = match factors[..] {
            [-1, 1] | [-1, 1, 0] => (0, 1),
            [1, -1] | [1, -1, 0] => (1, 0),
            _ => return None,
        };
        let &[first, second] = &self.heaps[..] else { return None };
        let (gap, least, other) = (-constant, self.heaps[small].1, self.heaps[large].1);
        let is_symmetric = other == least || (other < least && gap >= 0);
        if first.0 != second.0 || gap > 1 || !is_symmetric {
            return None;
        }
        (self.heaps[large].1, self.unequal) = (least, gap == 1);
        Some(self)
    }
}
