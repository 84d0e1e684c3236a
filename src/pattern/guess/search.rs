//! The search for a formula, in cases if need be.
//!
//! ```text
//! probe a few positions, and list the small terms and conditions that differ there
//! if a formula matches the probe: return it, or probe again with a position that it gets wrong
//! otherwise take the formula and guard that settle the most, and go on with the other positions
//! ```

use std::collections::HashSet;

use super::atoms::Atom;
use super::conditions::Condition;
use super::sample::Sample;
use super::terms::{LANES, Lanes, Mask, Terms, Vocabulary, lanes_of, mask, scatter};
use super::{Guesser, exceptions, fit};
use crate::expr::Expr;
use crate::pattern::formula::{choice, complexity, not, number_cost};

/// How hard to look. It is counted in terms, never in time, so that every run finds the same.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    vocabulary: Vocabulary,
    pub(super) terms: usize,
    probes: usize,
    /// The most cases before the last.
    guards: usize,
}

impl Effort {
    pub(super) const GLANCE: Self =
        Self { vocabulary: Vocabulary::Full, terms: 1500, probes: 6, guards: 0 };
    pub(super) const PLAIN_GLANCE: Self = Self { vocabulary: Vocabulary::Plain, ..Self::GLANCE };
    pub(super) const PLAIN: Self =
        Self { vocabulary: Vocabulary::Plain, terms: 4000, probes: 24, guards: 7 };
    pub(super) const THOROUGH: Self =
        Self { vocabulary: Vocabulary::Full, terms: 60_000, probes: 8, guards: 4 };
}

/// Each probe has the smallest positions, where exceptions live, and the latest counterexamples.
const SMALLEST: usize = 10;
const MOST_COUNTEREXAMPLES: usize = 48;

/// Counterexamples taken from each wrong formula.
const NEW_COUNTEREXAMPLES: usize = 4;

/// Probes after which a search stops mending whole formulas and splits off a case.
const PROBES_BEFORE_SPLIT: usize = 3;

/// How many formulas get guards, how many guards each gets, and the fewest lanes of a case.
const CASE_FORMULAS: usize = 24;
const GUARDS_EACH: usize = 3;
const SMALLEST_CASE: u32 = 10;

/// The most positions that a search may leave over and list one by one.
const MOST_LISTED: usize = 3;

/// A formula no more complex than this is taken as it is. Any other gives way to cases that are
/// up to the allowance longer.
const READABLE: usize = 12;
const CASES_ALLOWANCE: usize = 4;

struct FormulaSearch<'a> {
    atoms: &'a [Atom],
    /// What is left of it.
    effort: Effort,
    guesser: Guesser<'a>,
}

/// A formula for all of `sample`. A cancelled search finds none.
pub(super) fn search(
    sample: &Sample,
    atoms: &[Atom],
    effort: Effort,
    guesser: Guesser<'_>,
) -> Option<Expr> {
    FormulaSearch { atoms, effort, guesser }.solve(sample)
}

impl FormulaSearch<'_> {
    fn solve(&mut self, sample: &Sample) -> Option<Expr> {
        let constant = Expr::number(sample.points().next()?.value);
        if sample.obeys(&constant) {
            return Some(constant);
        }
        let mut counterexamples = sample.with([]);
        for attempt in 1.. {
            self.effort.probes = self.effort.probes.checked_sub(1)?;
            self.guesser.is_wanted().then_some(())?;
            let probe = probe(sample, &counterexamples);
            let target = lanes_of(|lane| Some(probe.point(lane).value))?;
            let (vocabulary, room) = (self.effort.vocabulary, self.effort.terms);
            let terms = Terms::new(self.atoms, &probe, vocabulary, self.guesser.is_linear, room);
            let wanted = mask(|lane| target[lane] == 1);
            let conditions = sample.truths.then(|| Condition::all(&terms, Some(wanted)));
            let whole = match &conditions {
                Some(conditions) => fit::truth(&terms, conditions, wanted),
                None => fit::number(&terms, &target),
            };
            let known = counterexamples.len();
            let mut fitting = None;
            if let Some(formula) = whole {
                let misses = sample.misses(&formula).step_by(attempt).take(NEW_COUNTEREXAMPLES);
                misses.for_each(|point| counterexamples.add(point));
                if counterexamples.len() == known {
                    if !self.may_hide_cases(sample, &formula) {
                        return Some(formula);
                    }
                    fitting = Some(formula);
                } else if attempt < PROBES_BEFORE_SPLIT || self.effort.guards == 0 {
                    continue;
                }
            }
            if self.effort.guards == 0 {
                break;
            }
            let conditions = conditions.unwrap_or_else(|| Condition::all(&terms, None));
            let cases = cases(&terms, &conditions, &target, sample.truths);
            drop((terms, conditions));
            let case = first_sound(sample, cases, &mut counterexamples);
            if case.is_some() || fitting.is_some() {
                let split = case.and_then(|(formula, guard)| self.split(sample, formula, guard));
                let longest =
                    fitting.as_ref().map_or(usize::MAX, |it| complexity(it) + CASES_ALLOWANCE);
                return split.filter(|split| complexity(split) <= longest).or(fitting);
            }
            if counterexamples.len() == known || attempt >= PROBES_BEFORE_SPLIT {
                break;
            }
        }
        None
    }

    /// Arithmetic can imitate a choice, as `2 + k % 2 * (k - 1)` does, and reads worse.
    fn may_hide_cases(&self, sample: &Sample, formula: &Expr) -> bool {
        let is_plain = self.effort.vocabulary == Vocabulary::Plain;
        is_plain && !sample.truths && self.effort.guards > 0 && complexity(formula) > READABLE
    }

    /// `formula` where `guard` holds, and whatever fits elsewhere.
    fn split(&mut self, sample: &Sample, formula: Expr, guard: Expr) -> Option<Expr> {
        self.effort.guards -= 1;
        let rest = sample.satisfying(&not(guard.clone()));
        if rest.len() <= MOST_LISTED {
            return exceptions::listed(sample, formula.clone(), MOST_LISTED)
                .or_else(|| Some(choice(sample.truths, self.solve(&rest)?, not(guard), formula)));
        }
        let other = self.solve(&rest)?;
        let rare_first =
            2 * rest.len() < sample.len() && complexity(&other) <= 2 * complexity(&formula);
        Some(match rare_first {
            true => choice(sample.truths, other, not(guard), formula),
            false => choice(sample.truths, formula, guard, other),
        })
    }
}

/// The first case that is right throughout `sample`. Those before it leave counterexamples.
fn first_sound(
    sample: &Sample,
    cases: Vec<(Expr, Expr)>,
    counterexamples: &mut Sample,
) -> Option<(Expr, Expr)> {
    let most = counterexamples.len() + 2 * NEW_COUNTEREXAMPLES;
    cases.into_iter().find(|(formula, guard)| {
        let (applies, value) = (sample.function(guard), sample.function(formula));
        let miss = sample.points().find(|&point| match applies(point) {
            Some(0) => false,
            Some(_) => value(point) != Some(point.value),
            None => true,
        });
        if let Some(point) = miss.filter(|_| counterexamples.len() < most) {
            counterexamples.add(point);
        }
        miss.is_none()
    })
}

/// [`LANES`] positions, more small than large. True and false get equal shares however rare one is.
fn probe(sample: &Sample, counterexamples: &Sample) -> Sample {
    if sample.len() <= LANES {
        return sample.with(sample.points().cycle().take(LANES));
    }
    let old = counterexamples.len().saturating_sub(MOST_COUNTEREXAMPLES);
    let mut probe =
        sample.with(sample.points().take(SMALLEST).chain(counterexamples.points().skip(old)));
    let mut classes = [Vec::new(), Vec::new()];
    for (index, point) in sample.points().enumerate() {
        classes[usize::from(sample.truths && point.value == 1)].push(index);
    }
    let classes: Vec<_> = classes.into_iter().filter(|class| !class.is_empty()).collect();
    for lane in probe.len()..LANES {
        let class = &classes[lane % classes.len()];
        let share = (scatter(lane as u64) >> 11) as f64 / (1u64 << 53) as f64;
        probe.add(sample.point(class[(share * share * class.len() as f64) as usize]));
    }
    probe
}

/// A formula for a case, before it is written out.
#[derive(Clone, Copy)]
enum Piece {
    Number(i32),
    /// The index of a term, or among truths of a condition.
    Stored(usize),
}

/// Formulas with guards under which they match the probe, the most promising first.
fn cases(
    terms: &Terms<'_>,
    conditions: &[Condition],
    target: &Lanes,
    truths: bool,
) -> Vec<(Expr, Expr)> {
    let wanted = mask(|lane| target[lane] == 1);
    let stored: Vec<(Mask, usize)> = if truths {
        conditions.iter().map(|condition| (!(condition.mask ^ wanted), condition.cost)).collect()
    } else {
        let right = terms.lanes.iter().map(|lanes| mask(|lane| lanes[lane] == target[lane]));
        right.zip(terms.costs.iter().copied()).collect()
    };
    let numbers = target.iter().map(|&number| {
        (mask(|lane| target[lane] == number), number_cost(number.into()), Piece::Number(number))
    });
    let stored = stored
        .into_iter()
        .enumerate()
        .map(|(index, (right, cost))| (right, cost, Piece::Stored(index)));
    let large = |piece: &(Mask, usize, Piece)| piece.0.count_ones() >= SMALLEST_CASE;
    let (mut pieces, mut stored): (Vec<_>, Vec<_>) =
        (numbers.filter(large).collect(), stored.filter(large).collect());
    // Both the formulas that are right most often and the simple ones that are often right.
    for weight in [1, 6] {
        stored
            .sort_by_cached_key(|piece| weight * piece.1 as i64 - i64::from(piece.0.count_ones()));
        pieces.extend(stored.iter().take(CASE_FORMULAS));
    }
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for (right, cost, piece) in pieces.into_iter().filter(|piece| seen.insert(piece.0)) {
        let fits = |guard: &&Condition| {
            guard.mask & !right == 0 && guard.mask.count_ones() >= SMALLEST_CASE
        };
        let loss =
            |guard: &Condition| 2 * (cost + guard.cost) as i64 - i64::from(guard.mask.count_ones());
        let mut guards: Vec<_> = conditions.iter().filter(fits).collect();
        guards.sort_by_key(|guard| loss(guard));
        found.extend(guards.into_iter().take(GUARDS_EACH).map(|guard| (loss(guard), piece, guard)));
    }
    found.sort_by_key(|case| case.0);
    let write = |piece| match piece {
        Piece::Number(number) => Expr::number(number.into()),
        Piece::Stored(index) if truths => conditions[index].formula(terms),
        Piece::Stored(index) => terms.formula(index),
    };
    found.into_iter().map(|(_, piece, guard)| (write(piece), guard.formula(terms))).collect()
}
