//! Decides a claim for all positions against proved laws of any sort.
//!
//! The claim becomes a sentence in which `g`, `P` and the lookups are the laws' relations, and
//! automata decide it. Where all laws are periods, the case analysis goes first: its work grows
//! only linearly with a period, which may have millions of heaps.

use super::cases::Gap;
use super::decide::Ruling;
use super::evaluate::Evaluated;
use super::probe::scattered;
use super::sentence::{Laws, Sentence};
use crate::automata::{Numeration, Relation, Solver};
use crate::claim::{Counterexample, Statement, Variable, in_words};
use crate::error::Result;
use crate::expr::{Kind, NoTables};
use crate::pattern::Periodicity;
use crate::proof::ListLaw;
use crate::proof::sentence::{Decided, Values};
use crate::proof::{InductiveLaw, Law, PROOF_STEPS, Theorem, Unproved, in_a_numeration};
use crate::settings::Settings;

/// What the laws say of a claim.
#[derive(Debug)]
pub(crate) enum Settled {
    True(ProvedClaim),
    /// The claim speaks of no position.
    Vacuous,
    False(Counterexample),
    /// With the reason, as a whole sentence.
    Open(String),
}

/// The evidence that a claim is true for all positions. Only this module's provers make one.
#[derive(Clone, Debug)]
pub(crate) struct ProvedClaim {
    theorem: Theorem,
    argument: String,
    skips_positions: bool,
}

impl ProvedClaim {
    /// The `argument` says nothing of the points at which the claim asks for a position that does not
    /// exist, of which `skipped` is one.
    pub(super) fn new(
        statement: &Statement,
        (theorem, mut argument): (Theorem, String),
        skipped: Option<&[i128]>,
    ) -> Self {
        if let Some(at) = skipped {
            argument += &format!(
                " Nothing is proved where the claim asks for a position that does not exist, as it \
                 does at {}.",
                in_words(&statement.named(at))
            );
        }
        Self { theorem, argument, skips_positions: skipped.is_some() }
    }

    /// The proof of the claim that `law` was sought for.
    pub(crate) fn of_lists(law: &ListLaw) -> Self {
        Self {
            theorem: Theorem::ListInduction,
            argument: law.argument().to_owned(),
            skips_positions: false,
        }
    }

    pub(crate) fn theorem(&self) -> Theorem {
        self.theorem
    }

    /// The proof of the laws and how the claim follows from them, in whole sentences.
    pub(crate) fn argument(&self) -> &str {
        &self.argument
    }

    /// Whether the claim asks somewhere for a position that does not exist, and is not made there.
    pub(crate) fn skips_positions(&self) -> bool {
        self.skips_positions
    }
}

/// A law with the automaton of each kind, from which single values are read.
type ReadLaw = (Values, Vec<Relation>);

/// What automata found.
enum Finding {
    /// With the first point that is skipped.
    True(Numeration, Option<Vec<i128>>),
    Vacuous,
    /// With a point, and whether it is the first.
    Fails(Vec<i128>, bool, Vec<ReadLaw>),
}

impl Statement {
    /// Decides the claim for all positions whose coordinates are at least `from`. `law` is that of its own
    /// game, or of a part of that, and `others` are those of the other games.
    pub(crate) fn settle(
        &self,
        law: &Law,
        others: &[&Law],
        from: &[i64],
        settings: &Settings,
    ) -> Result<Settled> {
        let (laws, periods) = ([&[law], others].concat(), law.periodicities());
        let (mut gap, mut steps) = (None, PROOF_STEPS);
        let conclusion = |conclusion: String, skipped: Option<&[i128]>| {
            let (theorem, grounds) = self.grounds(law, others);
            Settled::True(ProvedClaim::new(
                self,
                (theorem, format!("{grounds} {conclusion}")),
                skipped,
            ))
        };
        if self.open() == 0 && laws.iter().all(|law| law.repeats.is_some()) {
            match self.decide(law, others, from)? {
                Ruling::True { cases: 0, .. } => return Ok(Settled::Vacuous),
                Ruling::True { cases, skipped } => {
                    return Ok(conclusion(by_cases(cases), skipped.as_ref().map(|at| &at[..])));
                }
                Ruling::False(counterexample) => return Ok(Settled::False(counterexample)),
                Ruling::Open(found) => (gap, steps) = (Some(found), PROOF_STEPS / 8),
            }
        }
        let inductive = laws.iter().find_map(|law| law.inductive());
        // The period of a family is quickly decided with one modulus, and hardly ever with two.
        let reads_period = self.open() > 0 && self.variables.contains(&Some(Variable::Period(0)));
        let allowed = settings
            .clone()
            .with_proof_budget(settings.proof_steps / if reads_period { 8 } else { 1 });
        let finding = in_a_numeration(inductive.map(|law| law.numeration()), |numeration| {
            let solver = inductive.map(|law| law.solver(&allowed));
            let solver = solver.unwrap_or_else(|| Solver::new(numeration, steps, settings));
            self.find(&laws, numeration, from, solver)
        });
        settings.check_cancelled()?;
        let reason = match finding {
            Ok(Finding::True(numeration, skipped)) => {
                let argument = match (gap, inductive) {
                    (None, Some(_)) => "The same method shows that the claim follows.".to_owned(),
                    _ => format!(
                        "With these values the claim is a first-order sentence, and finite \
                         automata that read digits in {} decide that it is true.",
                        numeration.in_words()
                    ),
                };
                return Ok(conclusion(argument, skipped.as_deref()));
            }
            Ok(Finding::Vacuous) => return Ok(Settled::Vacuous),
            Ok(Finding::Fails(point, is_first, laws)) => {
                match self.by_laws(&point, &laws, &periods)? {
                    Evaluated::False(found) => {
                        return Ok(Settled::False(Counterexample { is_first, ..found }));
                    }
                    Evaluated::Stands => unreachable!("the evaluator and the automata agree"),
                    Evaluated::Unknown if self.open() > 0 => {
                        let at = in_words(&self.named(&point));
                        return Ok(Settled::Open(format!(
                            "Its proof fails at {at}; try that member alone."
                        )));
                    }
                    Evaluated::Unknown => return Ok(Settled::Open(Unproved::TooLarge.to_string())),
                }
            }
            Err(reason) => reason,
        };
        if let Some(found) = inductive.and_then(|it| self.probe(&laws, it, from, settings)) {
            return Ok(Settled::False(Counterexample { is_first: false, ..found }));
        }
        Ok(Settled::Open(match gap {
            Some(gap) if reason != Unproved::OutOfMemory => gap.in_words(),
            _ => reason.to_string(),
        }))
    }

    /// The theorem behind `law`, and the arguments for it and for the laws of the `others`.
    pub(crate) fn grounds(&self, law: &Law, others: &[&Law]) -> (Theorem, String) {
        let mut argument = law.argument();
        for ((name, _), other) in self.others.iter().zip(others) {
            argument += &format!(" For {name}, by {}: {}", other.theorem(), other.argument());
        }
        (law.named_theorem(), argument)
    }

    fn find(
        &self,
        laws: &[&Law],
        numeration: Numeration,
        from: &[i64],
        mut solver: Solver,
    ) -> Decided<Finding> {
        let values = laws.iter().map(|law| law.values(numeration)).collect::<Decided<Vec<_>>>()?;
        let tracks = self.tracks();
        let (mut speaks, mut skipped) = (false, None);
        for (kind, sentence) in
            self.sentences(laws[0], &values, numeration, from)?.into_iter().enumerate()
        {
            if !solver.is_satisfiable(&sentence.fails)? {
                speaks = speaks || solver.is_satisfiable(&sentence.speaks)?;
                if skipped.is_none() {
                    skipped =
                        solver.least(&sentence.skips, &tracks)?.map(|it| self.point(kind, it));
                }
                continue;
            }
            // Any further track is a nimber that the laws do not fix, so a counterexample must be one
            // whatever that is.
            let is_sure = sentence.fails.free().iter().all(|track| tracks.contains(track));
            let surely = !(!&sentence.fails).only(&tracks);
            let first = solver.least(&surely, &tracks)?.ok_or(Unproved::NeedsNimbers)?;
            let is_first = self.open() == 0
                && (is_sure || solver.least(&sentence.fails, &tracks)?.as_ref() == Some(&first));
            return Ok(Finding::Fails(
                self.point(kind, first),
                is_first,
                with_automata(values, &mut solver)?,
            ));
        }
        Ok(if speaks { Finding::True(numeration, skipped) } else { Finding::Vacuous })
    }

    /// The point of this `kind` whose [tracks](Self::tracks) hold these `numbers`.
    pub(super) fn point(&self, kind: usize, mut numbers: Vec<i128>) -> Vec<i128> {
        numbers.splice(self.open()..self.open(), self.has_kinds.then_some(kind as i128));
        numbers
    }

    /// The claim's failure at one of some [scattered] points by the `laws`, of which `inductive` is one.
    fn probe(
        &self,
        laws: &[&Law],
        inductive: &InductiveLaw,
        from: &[i64],
        settings: &Settings,
    ) -> Option<Counterexample> {
        // A loop could take millions of steps at each position.
        let has_loop =
            self.texts().any(|text| text.expr.contains(&|it| matches!(it.kind, Kind::Fold(_))));
        let is_enough =
            |(game, law): (usize, &&Law)| law.has_nimbers() || self.level(game) == Some(0);
        let has_all = laws.iter().enumerate().all(is_enough);
        if has_loop || !has_all && self.has_lookups() {
            return None;
        }
        let periods = laws[0].periodicities();
        let values = laws.iter().map(|law| law.values(inductive.numeration()).ok());
        let laws =
            with_automata(values.collect::<Option<_>>()?, &mut inductive.solver(settings)).ok()?;
        let first = self.parameters.samples.first().cloned().unwrap_or(vec![0; self.open()]);
        let starts = [&first, &from[self.has_kinds.into()..]].concat();
        scattered(starts.len()).find_map(|offsets| {
            let at: Vec<_> =
                offsets.iter().zip(&starts).map(|(at, from)| from.saturating_add(*at)).collect();
            self.in_scope.evaluate(&at, &NoTables).ok()?.filter(|&is_in_scope| is_in_scope != 0)?;
            let at = at.into_iter().map(i128::from);
            (0..laws[0].0.kinds.len()).find_map(|kind| {
                match self.by_laws(&self.point(kind, at.clone().collect()), &laws, &periods) {
                    Ok(Evaluated::False(found)) if has_all || found.nimber.is_some() => Some(found),
                    _ => None,
                }
            })
        })
    }

    /// By kind. Where a law does not fix a nimber, they cover every one that it allows.
    pub(super) fn sentences(
        &self,
        law: &Law,
        values: &[Values],
        numeration: Numeration,
        from: &[i64],
    ) -> Decided<Vec<Sentence>> {
        let laws = Laws(values, law.periodicities());
        let sentence = |kind: usize| {
            let (arithmetic, position) = (&mut self.arithmetic(numeration), self.position(kind));
            self.at(arithmetic, &laws, &position)?.sentence(arithmetic, from)
        };
        (0..values[0].kinds.len()).map(sentence).collect()
    }

    fn by_laws(
        &self,
        point: &[i128],
        laws: &[ReadLaw],
        periods: &[Periodicity],
    ) -> Result<Evaluated> {
        let read = |game: usize, position: &[i128]| {
            let (values, automata) = &laws[game];
            values.nimber(automata, &point[..self.open()], position)
        };
        self.evaluate(point, &read, periods)
    }
}

fn with_automata(laws: Vec<Values>, solver: &mut Solver) -> Decided<Vec<ReadLaw>> {
    laws.into_iter().map(|values| values.automata(solver).map(|it| (values, it))).collect()
}

fn by_cases(cases: u64) -> String {
    let cases = if cases == 1 { "1 case".to_owned() } else { format!("{cases} cases") };
    format!(
        "Split at its thresholds and by residue, the claim falls into {cases}. In each, all its \
         terms are linear and it is true."
    )
}

impl Gap {
    fn in_words(self) -> String {
        let reason = match self {
            Self::NotPeriodic => "the claim does not split into finitely many linear cases",
            Self::TooManyCases => "the claim splits into too many cases",
            Self::Overflow => "the claim's numbers grow too large",
        };
        format!("The game's values are known for all positions, but {reason}.")
    }
}
