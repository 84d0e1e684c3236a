//! Guessing formulas from values and coordinates alone.
//!
//! Every method fits on the inner half of a [`Sample`]. A formula is offered only if it then
//! predicts the outer half, and that half is varied enough for this to be no accident.

mod atoms;
mod beatty;
mod conditions;
mod exceptions;
mod fit;
mod folds;
mod parts;
mod periodic;
mod residues;
mod sample;
mod search;
mod sorted;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use super::formula::complexity;
pub(crate) use folds::ListSample;
pub(crate) use periodic::recurrences;
pub(crate) use sample::Sample;
pub(crate) use sorted::Fitted;

use super::formula::{equal, not, or};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::expr::{Expr, Kind};
use crate::settings::Settings;
use search::{Effort, search};

/// The bytes that one search may hold, nearly all of them for its terms and conditions.
pub(crate) const SEARCH_MEMORY: u128 =
    (2 * Effort::THOROUGH.terms * size_of::<terms::Lanes>()) as u128;

/// No search would improve much on a formula this simple.
const SIMPLE: usize = 10;

/// The thorough search is not run to improve on a formula this simple.
const FAIR: usize = 26;

/// The outer half must hold as many bits as the formula is complex, or this many.
const CONVINCING_BITS: usize = 32;

/// A formula as short as `n <= 2` needs no variety in the outer half, only this many positions.
const TINY: usize = 6;
const FEWEST_CHECKED: usize = 8;

/// The most exceptions to a Beatty sequence or a rule for digits.
const MOST_EXCEPTIONS: usize = 64;

/// Cases by a bounded coordinate are a table and no formula, if they are more complex than this.
const LONGEST_CASES: usize = 240;

/// How formulas are looked for.
#[derive(Clone, Copy)]
pub(crate) struct Guesser<'a> {
    /// Whether to go on to the long search, which takes most of the time where nothing fits.
    pub(crate) is_thorough: bool,
    /// Whether to keep to what an induction can decide: no product or quotient of two coordinates, and
    /// no function such as `bitlen` that automata cannot follow.
    pub(crate) is_linear: bool,
    pub(crate) settings: &'a Settings,
    /// Another thread may set it to say that the answer is no longer wanted.
    pub(crate) is_abandoned: Option<&'a AtomicBool>,
}

impl<'a> Guesser<'a> {
    pub(crate) fn thorough(settings: &'a Settings) -> Self {
        Self { is_thorough: true, is_linear: false, settings, is_abandoned: None }
    }

    /// For a formula that is wanted only if it can be proved.
    pub(crate) fn linear(settings: &'a Settings) -> Self {
        Self { is_thorough: false, is_linear: true, settings, is_abandoned: None }
    }

    /// Whether the search should go on.
    fn is_wanted(self) -> bool {
        self.settings.check_cancelled().is_ok()
            && !self.is_abandoned.is_some_and(|it| it.load(Relaxed))
    }

    /// A formula for the values of `sample`.
    pub(crate) fn values(self, sample: &Sample) -> Option<Expr> {
        Trial::new(sample, true, self).run()
    }

    /// A condition for the value 0, given what was found for the `values`. A finite list of zeros
    /// says little, so it is offered only if the values themselves have a formula or are `periodic`.
    pub(crate) fn zeros(
        self,
        sample: &Sample,
        values: Option<&Expr>,
        periodic: bool,
    ) -> Option<Expr> {
        let zeros = self.is_wanted().then(|| sample.zeros())?;
        let mut trial = Trial::new(&zeros, periodic || values.is_some(), self);
        // Where no value is 0, an equation would suggest that it has a solution.
        if let Some(values) = values.filter(|_| zeros.points().any(|point| point.value == 1)) {
            trial.consider(Some(equal(values.clone(), 0)));
        }
        trial.run()
    }

    /// The simplest formula in `atoms` from a period in one of `keys` or from the short searches.
    fn briefly(self, slice: &Sample, keys: &[Expr], atoms: &[atoms::Atom]) -> Option<Expr> {
        let periodic = keys.iter().map(|key| periodic::in_terms_of(slice, key, self));
        let searched =
            [Effort::PLAIN, Effort::GLANCE].map(|effort| search(slice, atoms, effort, self));
        preferred(periodic.chain(searched))
    }

    /// A formula in `part` and the parameters.
    fn one_part(self, slice: &Sample, part: &Expr) -> Option<Expr> {
        let atoms = atoms::plain(slice.parameters().into_iter().chain([part.clone()]));
        self.briefly(slice, std::slice::from_ref(part), &atoms)
    }

    /// A formula for the positions at which a bounded coordinate has one value.
    fn one_case(self, slice: &Sample) -> Option<Expr> {
        match &slice.variables()[..] {
            [] => Some(slice.points().next()?.value.into()),
            [only] => {
                periodic::in_terms_of(slice, only, self).or_else(|| self.one_part(slice, only))
            }
            _ => self.briefly(slice, &[], &atoms::of(slice)),
        }
    }
}

/// The claim that `claim` is true wherever `condition` is.
pub(crate) fn claim_where(condition: Expr, claim: Expr) -> Expr {
    or(not(condition), claim)
}

/// The claim that `subject` equals `formula`.
pub(crate) fn value_claim(subject: Expr, formula: Expr) -> Expr {
    equal(subject, formula)
}

/// The claim that `subject` is true just when `condition` is.
pub(crate) fn truth_claim(subject: Expr, condition: Expr) -> Expr {
    match condition.kind {
        Kind::Number(0) => not(subject),
        Kind::Number(_) => subject,
        _ => equal(subject, condition),
    }
}

/// Methods come in the order of how much their formulas explain, so a later formula has to be a
/// third simpler to replace an earlier one.
fn preferred(formulas: impl IntoIterator<Item = Option<Expr>>) -> Option<Expr> {
    formulas.into_iter().flatten().reduce(|best, next| {
        if 3 * complexity(&next) <= 2 * complexity(&best) { next } else { best }
    })
}

/// The methods, tried in turn on one sample.
struct Trial<'a> {
    seen: Sample,
    unseen: Sample,
    /// The bits in the unseen values.
    evidence: usize,
    /// Whether values that end in a constant count as a pattern, however they begin.
    may_settle: bool,
    best: Option<Expr>,
    guesser: Guesser<'a>,
}

impl<'a> Trial<'a> {
    fn new(sample: &Sample, may_settle: bool, guesser: Guesser<'a>) -> Self {
        let (seen, unseen) = sample.halves();
        let evidence = unseen.information() as usize;
        Self { seen, unseen, evidence, may_settle, best: None, guesser }
    }

    fn run(mut self) -> Option<Expr> {
        let (seen, guesser) = (&self.seen.clone(), self.guesser);
        let mut atoms = atoms::of(seen);
        let variables = seen.variables();
        let differences = variables.windows(2).map(|pair| pair[1].clone() - pair[0].clone());
        for key in atoms.iter().map(|atom| atom.formula.clone()).chain(differences) {
            let formula = periodic::in_terms_of(seen, &key, guesser);
            if self.consider(formula) && variables.len() == 1 {
                return self.best;
            }
        }
        if let [only] = &variables[..] {
            self.consider(periodic::linear_by_residue(seen, only, guesser));
        }
        let mend = |formula| exceptions::mended(seen, formula, MOST_EXCEPTIONS, guesser);
        for parts in [Some(seen.coordinates()), atoms::gaps(seen)].into_iter().flatten() {
            self.consider(match seen.truths {
                true => parts::digitwise(seen, &parts).and_then(mend),
                false => {
                    parts::separated(seen, &parts, |slice, part| guesser.one_part(slice, part))
                }
            });
        }
        if guesser.is_linear && variables.len() == 1 {
            atoms.extend(atoms::parities(seen));
        }
        let special = [atoms::valuations(seen), atoms::arithmetical(seen, guesser.is_linear)];
        let arithmetical = [atoms.clone(), special.concat()].concat();
        for (atoms, effort) in [(&atoms, Effort::PLAIN), (&arithmetical, Effort::GLANCE)] {
            if self.best_complexity() > SIMPLE {
                self.consider(search(seen, atoms, effort, guesser));
            }
        }
        if self.best_complexity() > FAIR && self.evidence > 0 {
            let mut lines = beatty::candidates(seen).into_iter();
            let cases = || {
                let cases = parts::by_cases(seen, |slice| guesser.one_case(slice));
                cases.filter(|cases| complexity(cases) <= LONGEST_CASES)
            };
            let by_primes = || {
                let is_worthwhile = !guesser.is_linear && variables.len() <= 3;
                is_worthwhile.then(|| search(seen, &arithmetical, Effort::PLAIN, guesser)).flatten()
            };
            let is_found = lines.any(|formula| self.consider(mend(formula)))
                || self.consider(cases())
                || self.consider(by_primes());
            if !is_found && guesser.is_thorough {
                self.consider(search(seen, &atoms, Effort::THOROUGH, guesser));
            }
        }
        let best = self.best.take()?;
        let plain = residues::without_tricks(seen, best.clone());
        let best = if plain != best && self.unseen.obeys(&plain) { plain } else { best };
        // A condition that is about as short without tricks reads better so.
        let is_doubtful =
            seen.truths && best.contains(&residues::is_trick) && complexity(&best) <= FAIR;
        let plain = is_doubtful
            .then(|| search(seen, &atoms::plain(variables), Effort::PLAIN_GLANCE, guesser));
        let is_as_good = |plain: &Expr| {
            complexity(plain) <= complexity(&best) + 2
                && !plain.contains(&residues::is_trick)
                && self.unseen.obeys(plain)
        };
        plain.flatten().filter(is_as_good).or(Some(best))
    }

    fn best_complexity(&self) -> usize {
        self.best.as_ref().map_or(usize::MAX, complexity)
    }

    /// Whether `formula` stands the test.
    fn consider(&mut self, formula: Option<Expr>) -> bool {
        let Some(formula) = formula else { return false };
        let cost = complexity(&formula);
        let settles = cost <= TINY || (self.may_settle && self.evidence == 0);
        let convinces = self.evidence >= cost.clamp(TINY, CONVINCING_BITS)
            || (settles && self.unseen.len() >= FEWEST_CHECKED);
        let stands = convinces && self.unseen.obeys(&formula) && self.seen.obeys(&formula);
        if stands {
            self.best = preferred([self.best.take(), Some(formula)]);
        }
        stands
    }
}
