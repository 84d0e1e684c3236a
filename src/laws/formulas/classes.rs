//! The formulas for each kind of position, and their proof by induction.

use rayon::prelude::*;

use super::evidence::Evidence;
use crate::error::Result;
use crate::expr::{Binding, Comparison, Expr, Kind, Scope, Source, Vocabulary};
use crate::pattern::guess::{self, Guesser, Sample};

use crate::proof::{Attempt, Candidate, Induction, InductiveLaw, PROOF_STEPS, Target, Unproved};

/// One kind of position, or all positions of a game without kinds.
#[derive(Clone)]
struct Class<'a> {
    kind: Option<&'a str>,
    sample: &'a Sample,
    nimber: Option<Expr>,
    /// The condition for a P-position.
    losing: Option<Expr>,
}

impl Class<'_> {
    /// The claim that the P-positions of this class are those where `condition` is true.
    fn losing_claim(&self, condition: Expr) -> Expr {
        let claim = guess::truth_claim(Expr::name("P"), condition);
        let Some(kind) = self.kind else { return claim };
        let is_own = Expr::compare(Expr::name("kind"), Comparison::Equal, Expr::name(kind));
        guess::claim_where(is_own, claim)
    }
}

fn is_zero(nimber: Expr) -> Expr {
    Expr::compare(nimber, Comparison::Equal, Expr::number(0))
}

/// What has been guessed so far.
#[derive(Clone)]
pub(crate) struct Formulas<'a> {
    evidence: &'a Evidence,
    classes: Vec<Class<'a>>,
}

/// What a proof needs of one game.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(crate) induction: &'a Induction,
    /// The names of the kinds, in the order of their codes.
    pub(crate) kinds: &'a [String],
    /// The values of the names that `--for` gave, which formulas may use.
    pub(crate) bindings: &'a [(String, Binding)],
}

impl<'a> Formulas<'a> {
    pub(crate) fn new(evidence: &'a Evidence) -> Self {
        let class = |(kind, sample): (&'a Option<String>, _)| Class {
            kind: kind.as_deref(),
            sample,
            nimber: None,
            losing: None,
        };
        Self { evidence, classes: evidence.samples.iter().map(class).collect() }
    }

    /// Looks for a formula for `target` in each class.
    pub(crate) fn guess(&mut self, target: Target, guesser: Guesser<'_>) {
        let (is_periodic, lists) =
            (!self.evidence.recurrences.is_empty(), self.evidence.lists.as_ref());
        let at_once = u128::from(guesser.settings.memory) / guess::SEARCH_MEMORY;
        let at_once = at_once.min(self.classes.len() as u128).max(1);
        for batch in self.classes.chunks_mut(at_once as usize) {
            batch.par_iter_mut().for_each(|class| match target {
                Target::Nimbers => {
                    let plain = || guesser.values(class.sample);
                    class.nimber = guesser.or_folds(plain, lists, |lists| lists.values(guesser));
                }
                // A kind gets one claim, so its nimbers say all that is needed.
                Target::Outcomes if class.kind.is_some() && class.nimber.is_some() => {}
                Target::Outcomes => {
                    let nimber = class.nimber.as_ref();
                    let plain = || guesser.zeros(class.sample, nimber, is_periodic);
                    class.losing =
                        guesser.or_folds(plain, lists, |lists| lists.zeros(nimber, guesser));
                }
            });
        }
    }

    /// Guesses formulas for `target` and tries to prove them. Formulas that an induction cannot decide
    /// give way to any that it proves, and those that it refutes are dropped.
    pub(crate) fn guess_and_prove(
        &mut self,
        target: Target,
        guesser: Guesser<'_>,
        rules: Rules<'_>,
    ) -> Result<std::result::Result<InductiveLaw, Unproved>> {
        self.guess(target, guesser);
        if target == Target::Outcomes && rules.induction.has_sums() {
            return Ok(Err(Unproved::NeedsNimbers));
        }
        let candidate = self.candidate(target, rules);
        let attempt = candidate.map(|it| rules.induction.prove(&it, PROOF_STEPS, guesser.settings));
        match attempt.transpose()?.unwrap_or(Attempt::Open(Unproved::NotWhole)) {
            Attempt::Proved(law) => Ok(Ok(law)),
            Attempt::Refuted(refutation) => {
                let kind = rules.kinds.get(refutation.position[0] as usize).map(String::as_str);
                for class in self.classes.iter_mut().filter(|class| class.kind == kind) {
                    (class.nimber, class.losing) = (None, None);
                }
                Ok(Err(Unproved::NotWhole))
            }
            Attempt::Open(reason @ (Unproved::NotDefinable(_) | Unproved::OtherNumeration(..)))
                if !guesser.is_linear =>
            {
                let mut linear = Self::new(self.evidence);
                let Ok(law) =
                    linear.guess_and_prove(target, Guesser::linear(guesser.settings), rules)?
                else {
                    return Ok(Err(reason));
                };
                for (class, proved) in self.classes.iter_mut().zip(linear.classes) {
                    match target {
                        Target::Nimbers => class.nimber = proved.nimber,
                        Target::Outcomes => class.losing = proved.losing,
                    }
                }
                Ok(Ok(law))
            }
            Attempt::Open(reason) => Ok(Err(reason)),
        }
    }

    /// The description of `target` everywhere, if every class has a formula for it.
    fn candidate(&self, target: Target, rules: Rules<'_>) -> Option<Candidate> {
        let formula = |class: &Class<'_>| {
            let formula = match target {
                Target::Nimbers => class.nimber.clone(),
                Target::Outcomes => class.losing.clone().or(class.nimber.clone().map(is_zero)),
            };
            let (mut formula, coordinates) =
                (formula?.substitute(rules.bindings), &self.evidence.coordinates);
            let vocabulary = Vocabulary { coordinates, ..Vocabulary::default() };
            Scope::of(coordinates)
                .expand(&mut formula, vocabulary, &Source::default())
                .ok()
                .map(|()| formula)
        };
        // A kind without a position in the table may have none at all, and then any formula is right.
        let of_kind = |name: &String| {
            let class = self.classes.iter().find(|class| class.kind == Some(name));
            class.map_or(Some(Expr::number(0)), formula)
        };
        let formulas = match rules.kinds {
            [] => vec![formula(self.classes.first()?)?],
            kinds => kinds.iter().map(of_kind).collect::<Option<_>>()?,
        };
        Some(match target {
            Target::Nimbers => Candidate::Nimbers(formulas),
            Target::Outcomes => Candidate::Losing(formulas),
        })
    }

    /// Whether some class has a formula for its nimbers.
    pub(crate) fn has_nimbers(&self) -> bool {
        self.classes.iter().any(|class| class.nimber.is_some())
    }

    /// Drops each formula for the nimbers unless the claim that it makes about `P` `stands`.
    pub(crate) fn retain_nimbers(&mut self, stands: impl Fn(Expr) -> Result<bool>) -> Result<()> {
        for class in &mut self.classes {
            if let Some(nimber) = class.nimber.clone()
                && !stands(class.losing_claim(is_zero(nimber)))?
            {
                class.nimber = None;
            }
        }
        Ok(())
    }

    pub(crate) fn claims(&self) -> Vec<Expr> {
        let about = |class: &Class<'_>| {
            let coordinates = self.evidence.coordinates.iter().map(|name| Expr::name(name));
            let subject = class.kind.map_or(Expr::name("g"), |kind| {
                Kind::Call(kind.to_owned(), coordinates.collect()).into()
            });
            let nimber = class.nimber.clone().map(|formula| guess::value_claim(subject, formula));
            let losing = class.losing.clone().map(|condition| class.losing_claim(condition));
            nimber.into_iter().chain(losing)
        };
        self.classes.iter().flat_map(about).collect()
    }
}
