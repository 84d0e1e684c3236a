//! The formulas for each kind of position, and their proof by induction.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::evidence::Evidence;
use crate::error::Result;
use crate::expr::{Binding, Comparison, Expr, Kind, Scope, Source, Vocabulary};
use crate::pattern::guess::{self, Fitted, Guesser, Sample};

use crate::proof::{Attempt, Candidate, Induction, InductiveLaw, PROOF_STEPS, Target, Unproved};

/// One kind of position, or all positions of a game without kinds.
#[derive(Clone)]
struct Class<'a> {
    kind: Option<&'a str>,
    sample: &'a Sample,
    nimber: Option<Fitted>,
    /// The condition for a P-position.
    losing: Option<Fitted>,
}

impl Class<'_> {
    fn guess_nimber(&self, evidence: &Evidence, guesser: Guesser<'_>) -> Option<Fitted> {
        let whole = |guesser: Guesser<'_>| {
            let plain = || guesser.values(self.sample);
            guesser.or_folds(plain, evidence.lists.as_ref(), |lists| lists.values(guesser))
        };
        guesser.or_sorted(self.sample, whole, |sorted| guesser.values(sorted))
    }

    fn guess_losing(&self, evidence: &Evidence, guesser: Guesser<'_>) -> Option<Fitted> {
        let (nimber, is_periodic) = (self.nimber.as_ref(), !evidence.recurrences.is_empty());
        // A kind gets one claim, so its nimbers say all that is needed.
        if self.kind.is_some() && nimber.is_some() {
            return None;
        }
        let whole = |guesser: Guesser<'_>| {
            let nimber = nimber.map(|nimber| &nimber.whole);
            let plain = || guesser.zeros(self.sample, nimber, is_periodic);
            guesser.or_folds(plain, evidence.lists.as_ref(), |lists| lists.zeros(nimber, guesser))
        };
        let sorted = |sorted: &_| guesser.zeros(sorted, nimber.map(Fitted::sorted), is_periodic);
        guesser.or_sorted(self.sample, whole, sorted)
    }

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
        let evidence = self.evidence;
        self.for_each_class(1, guesser, |class| match target {
            Target::Nimbers => class.nimber = class.guess_nimber(evidence, guesser),
            Target::Outcomes => class.losing = class.guess_losing(evidence, guesser),
        });
    }

    /// Looks for all the formulas that the values allow: for the nimbers, and then for who wins.
    ///
    /// The second search builds on the first. But it is the same as without it where the first finds
    /// nothing, which is when both take long. So it begins at once, on another thread.
    pub(crate) fn guess_all(&mut self, [for_nimbers, for_outcomes]: [Guesser<'_>; 2]) {
        let evidence = self.evidence;
        if evidence.holds_outcomes
            || u128::from(for_nimbers.settings.memory) < 2 * guess::SEARCH_MEMORY
        {
            if !evidence.holds_outcomes {
                self.guess(Target::Nimbers, for_nimbers);
            }
            return self.guess(Target::Outcomes, for_outcomes);
        }
        self.for_each_class(2, for_nimbers, |class| {
            let is_found = AtomicBool::new(false);
            let nimber = || {
                class.guess_nimber(evidence, for_nimbers).inspect(|_| is_found.store(true, Relaxed))
            };
            let early = Guesser { is_abandoned: Some(&is_found), ..for_outcomes };
            (class.nimber, class.losing) =
                rayon::join(nimber, || class.guess_losing(evidence, early));
            if class.nimber.is_some() {
                class.losing = class.guess_losing(evidence, for_outcomes);
            }
        });
    }

    /// On as many classes at once as the memory allows, if each makes so many `searches`.
    fn for_each_class(
        &mut self,
        searches: u128,
        guesser: Guesser<'_>,
        job: impl Fn(&mut Class<'a>) + Sync,
    ) {
        let at_once = u128::from(guesser.settings.memory) / (searches * guess::SEARCH_MEMORY);
        let at_once = at_once.min(self.classes.len() as u128).max(1);
        self.classes
            .chunks_mut(at_once as usize)
            .for_each(|batch| batch.par_iter_mut().for_each(&job));
    }

    /// Guesses formulas for `target`, and tries to [prove](Self::prove) them.
    pub(crate) fn guess_and_prove(
        &mut self,
        target: Target,
        guesser: Guesser<'_>,
        rules: Rules<'_>,
    ) -> Result<std::result::Result<InductiveLaw, Unproved>> {
        self.guess(target, guesser);
        self.prove(target, guesser, rules)
    }

    /// Tries to prove the formulas for `target`, which `guesser` found. Those that an induction cannot
    /// decide give way to any that it proves, and those that it refutes are dropped.
    pub(crate) fn prove(
        &mut self,
        target: Target,
        guesser: Guesser<'_>,
        rules: Rules<'_>,
    ) -> Result<std::result::Result<InductiveLaw, Unproved>> {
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
                    // What was guessed of who wins may rest on the wrong formula for the nimbers.
                    let is_open = target == Target::Nimbers && class.losing.is_some();
                    class.nimber = None;
                    class.losing =
                        is_open.then(|| class.guess_losing(self.evidence, guesser)).flatten();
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
            let [nimber, losing] = [&class.nimber, &class.losing].map(|it| Some(it.clone()?.whole));
            let formula = match target {
                Target::Nimbers => nimber,
                Target::Outcomes => losing.or(nimber.map(is_zero)),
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

    /// Drops each formula for the nimbers that is a mere number.
    pub(crate) fn drop_constants(&mut self) {
        for class in &mut self.classes {
            class.nimber.take_if(|formula| matches!(formula.whole.kind, Kind::Number(_)));
        }
    }

    /// Whether some class has a formula for its nimbers.
    pub(crate) fn has_nimbers(&self) -> bool {
        self.classes.iter().any(|class| class.nimber.is_some())
    }

    /// Drops each formula for the nimbers unless the claim that it makes about `P` `stands`.
    pub(crate) fn retain_nimbers(&mut self, stands: impl Fn(Expr) -> Result<bool>) -> Result<()> {
        for class in &mut self.classes {
            if let Some(nimber) = class.nimber.clone()
                && !stands(class.losing_claim(is_zero(nimber.whole)))?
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
            let nimber = class
                .nimber
                .as_ref()
                .map(|it| it.claim(|formula| guess::value_claim(subject.clone(), formula)));
            let losing =
                class.losing.as_ref().map(|it| it.claim(|condition| class.losing_claim(condition)));
            nimber.into_iter().chain(losing)
        };
        self.classes.iter().flat_map(about).collect()
    }
}
