//! Learning and proving in turn.
//!
//! ```text
//! for each table, from small to large:
//!     for each numeration: find the automata that fit, and try to prove the well supported ones
//!     keep each counterexample: it rules out later automata, and says which table to take next
//! ```

use super::tables::{Tables, trials};
use crate::automata::{DigitTable, Numeration};
use crate::error::Result;
use crate::laws::budget::Learning;
use crate::pattern::learn::{Examples, Fit, Machine, NOTHING, Trial};
use crate::proof::{
    Attempt, Candidate, Induction, InductiveLaw, PROOF_STEPS, Refutation, Unproved,
};
use crate::settings::Settings;
use crate::table::Table;
use crate::tabulate::unless_too_large;

/// An automaton with guessed transitions gets this share of a proof's steps, and so does any
/// automaton where the search is brief. A refuted one is charged the second share.
const DOUBTFUL_SHARE: u64 = 6;
const REFUTED_SHARE: u64 = 24;

/// How many automata with guessed transitions are tried for each table, and their most states: on an
/// early table, and on the last.
const DOUBTFUL: [(usize, usize); 2] = [(1, 12), (3, 120)];

/// What one search is for.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) outcomes: bool,
    pub(super) numeration: Option<Numeration>,
    /// The end of the last table, in the place of the budget.
    pub(super) last: Option<u64>,
    pub(super) budget: Learning,
    /// Whether an automaton that cannot be proved is wanted too.
    pub(super) takes_unproved: bool,
    /// Whether a symmetric game may go on to larger tables, which take several times the budget.
    pub(super) uses_symmetry: bool,
}

/// How a search ended.
pub(super) struct Learned {
    /// The last table, unless even the first was too large.
    pub(super) table: Option<Table>,
    /// The positions of that table, or of a later one that symmetry gave.
    pub(super) positions: u64,
    pub(super) ending: Ending,
}

pub(super) enum Ending {
    Proved(Vec<Machine>, InductiveLaw),
    /// With the reason that the prover gave, if it was asked.
    Holds(Vec<Machine>, Option<Unproved>),
    /// The table was predicted by an automaton that the prover refuted.
    Refuted(Fit, Refutation),
    Nothing,
}

pub(super) struct Learner<'a, 'g> {
    tables: &'a Tables<'g>,
    /// `None` where no proof is possible.
    induction: Option<&'a Induction>,
    goal: Goal,
    settings: &'a Settings,
    steps_left: u64,
    /// The automata that the prover could not decide.
    undecided: Vec<(Vec<Machine>, Unproved)>,
    refuted: Vec<(Vec<Machine>, Refutation)>,
}

/// A proved automaton with its law, or else all the automata that were found.
type Studied = std::result::Result<(Fit, InductiveLaw), Vec<(Fit, Trial)>>;

impl<'a, 'g> Learner<'a, 'g> {
    pub(super) fn new(
        tables: &'a Tables<'g>,
        induction: Option<&'a Induction>,
        goal: Goal,
        settings: &'a Settings,
    ) -> Self {
        let (undecided, refuted) = Default::default();
        Self {
            tables,
            induction,
            goal,
            settings,
            steps_left: goal.budget.proofs,
            undecided,
            refuted,
        }
    }

    pub(super) fn run(mut self) -> Result<Learned> {
        let spans = self.tables.spans(self.goal.last, self.goal.budget, self.settings)?;
        let (mut last, mut earlier, mut wanted) = (None, Vec::new(), 0);
        for (index, &span) in spans.iter().enumerate() {
            let is_last = index + 1 == spans.len();
            if !self.can_prove() && !self.goal.takes_unproved {
                break;
            }
            if !is_last && (!self.can_prove() || span.is_some_and(|span| i128::from(span) < wanted))
            {
                continue;
            }
            let table = match self.goal.last {
                Some(_) => self.tables.table(span, self.settings).map(Some),
                None => unless_too_large(self.tables.table(span, self.settings)),
            };
            let Some(table) = table? else { break };
            let examples = self.tables.examples(&table, span, self.goal.outcomes);
            let fits = match self.study(&examples, &earlier, is_last)? {
                Ok(proved) => return self.proved(proved, table.positions(), table),
                Err(fits) => fits,
            };
            // An automaton that two tables agree on will fit every table short of its counterexample.
            let lasting = fits.iter().filter(|(fit, _)| earlier.contains(&fit.machines));
            let counterexamples = lasting.filter_map(|(fit, _)| self.counterexample(fit));
            wanted = counterexamples.flat_map(|it| it.position.iter().copied()).max().unwrap_or(0);
            earlier = fits.iter().map(|(fit, _)| fit.machines.clone()).collect();
            last = Some((table, span, examples, fits));
        }
        let Some((table, mut span, examples, fits)) = last else {
            return Ok(Learned { table: None, positions: 0, ending: Ending::Nothing });
        };
        // The symmetry is only observed, so these tables count for nothing but a proof.
        let is_symmetric = self.goal.uses_symmetry && self.goal.outcomes && examples.is_symmetric();
        while let Some(reached) = span.filter(|_| is_symmetric && self.induction.is_some())
            && let Some((larger, further, positions)) =
                self.tables.by_symmetry(reached, self.goal.budget, self.settings)?
        {
            self.steps_left = self.steps_left.max(self.goal.budget.proofs);
            match self.study(&larger, &earlier, true)? {
                Ok(proved) => return self.proved(proved, positions, table),
                Err(fits) => earlier = fits.into_iter().map(|(fit, _)| fit.machines).collect(),
            }
            span = Some(further);
        }
        let ending =
            if self.goal.takes_unproved { self.conclude(&examples, fits) } else { Ending::Nothing };
        Ok(Learned { positions: table.positions(), table: Some(table), ending })
    }

    fn proved(
        &self,
        (fit, law): (Fit, InductiveLaw),
        positions: u64,
        table: Table,
    ) -> Result<Learned> {
        let ending = match within_domain(&fit.machines, &law, self.settings) {
            Ok(machines) => Ending::Proved(machines, law),
            Err(reason) => Ending::Holds(fit.machines, Some(reason)),
        };
        self.settings.check_cancelled()?;
        Ok(Learned { table: Some(table), positions, ending })
    }

    fn can_prove(&self) -> bool {
        self.induction.is_some() && self.steps_left > 0
    }

    /// A proved automaton for `examples`, or else all that were found. Those of the table before are
    /// `earlier`.
    fn study(
        &mut self,
        examples: &Examples,
        earlier: &[Vec<Machine>],
        is_last: bool,
    ) -> Result<Studied> {
        let mut fits = Vec::new();
        let is_supported = |fit: &Fit| fit.is_forced || earlier.contains(&fit.machines);
        for trial in trials(examples, self.goal.numeration) {
            self.settings.check_cancelled()?;
            for fit in examples.fits(trial) {
                if is_supported(&fit)
                    && self.is_new(&fit)
                    && let Some(law) = self.prove(examples, &fit, PROOF_STEPS)?
                {
                    return Ok(Ok((fit, law)));
                }
                fits.push((fit, trial));
            }
        }
        let (count, most_states) = DOUBTFUL[usize::from(is_last)];
        let doubtful = fits.iter().map(|(fit, _)| fit).filter(|fit| !is_supported(fit));
        let mut doubtful: Vec<_> =
            doubtful.filter(|fit| fit.states() <= most_states && self.is_new(fit)).collect();
        doubtful.sort_by_key(|fit| fit.states() * fit.machines[0].reading.letters());
        for fit in doubtful.into_iter().take(count) {
            if let Some(law) = self.prove(examples, fit, PROOF_STEPS / DOUBTFUL_SHARE)? {
                return Ok(Ok((fit.clone(), law)));
            }
        }
        Ok(Err(fits))
    }

    fn is_new(&self, fit: &Fit) -> bool {
        self.counterexample(fit).is_none() && !self.undecided.iter().any(|it| it.0 == fit.machines)
    }

    /// A position found so far at which `fit` is wrong.
    fn counterexample(&self, fit: &Fit) -> Option<&Refutation> {
        let contradicts = |refutation: &Refutation| {
            let (kind, coordinates) =
                refutation.position.split_at(usize::from(!self.tables.kinds.is_empty()));
            let machine = &fit.machines[kind.first().map_or(0, |&kind| kind as usize)];
            let numbers =
                coordinates.iter().map(|&it| u64::try_from(it).ok()).collect::<Option<Vec<_>>>();
            let value = match self.goal.outcomes && refutation.value != 0 {
                true => Some(NOTHING),
                false => u32::try_from(refutation.value).ok(),
            };
            numbers.zip(value).is_some_and(|(numbers, value)| !machine.gives(&numbers, value))
        };
        let found = self.refuted.iter().find(|it| it.0 == fit.machines || contradicts(&it.1));
        found.map(|it| &it.1)
    }

    fn prove(
        &mut self,
        examples: &Examples,
        fit: &Fit,
        steps: u64,
    ) -> Result<Option<InductiveLaw>> {
        let steps = steps.min(self.steps_left);
        // The prover reads no leading zeros, and whoever uses the automaton may.
        let skips_zeros = fit.machines.iter().all(|machine| machine.step(0, 0) == 0);
        let is_ready = |_: &_| steps > 0 && skips_zeros && examples.obeys(fit);
        let Some(induction) = self.induction.filter(is_ready) else {
            return Ok(None);
        };
        if !fit.machines[0].reading.numeration.has_verified_adder() {
            self.undecided.push((fit.machines.clone(), Unproved::TooComplex));
            return Ok(None);
        }
        let mut spent = PROOF_STEPS / REFUTED_SHARE;
        match induction.prove(&candidate(fit, self.goal.outcomes), steps, self.settings)? {
            Attempt::Proved(law) => return Ok(Some(law)),
            Attempt::Refuted(refutation) => self.refuted.push((fit.machines.clone(), refutation)),
            Attempt::Open(reason) => {
                if matches!(
                    reason,
                    Unproved::OutOfSteps
                        | Unproved::TooComplex
                        | Unproved::OutOfMemory
                        | Unproved::TooLarge
                ) {
                    spent = steps;
                }
                self.undecided.push((fit.machines.clone(), reason));
            }
        }
        self.steps_left = self.steps_left.saturating_sub(spent);
        Ok(None)
    }

    /// What can be said without a proof, given the `fits` of the last table.
    fn conclude(&self, examples: &Examples, fits: Vec<(Fit, Trial)>) -> Ending {
        let mut ending = Ending::Nothing;
        for (fit, trial) in fits {
            let counterexample = self.counterexample(&fit);
            let is_news = counterexample.is_none() || matches!(ending, Ending::Nothing);
            if !(is_news && examples.is_predicted(&fit, trial) && examples.obeys(&fit)) {
                continue;
            }
            let Some(counterexample) = counterexample else {
                let reason = self.undecided.iter().find(|it| it.0 == fit.machines);
                return Ending::Holds(fit.machines, reason.map(|it| it.1.clone()));
            };
            ending = Ending::Refuted(fit, counterexample.clone());
        }
        ending
    }
}

/// The proof says nothing of digits that spell no position, and the table may not reach the end of
/// the domain. So the `machines` are made to give no output there.
fn within_domain(
    machines: &[Machine],
    law: &InductiveLaw,
    settings: &Settings,
) -> std::result::Result<Vec<Machine>, Unproved> {
    let within = |(machine, outside): (&Machine, Option<DigitTable>)| match outside {
        Some(outside) => machine.without(&outside).ok_or(Unproved::TooComplex),
        None => Ok(machine.clone()),
    };
    machines.iter().zip(law.outside(settings)?).map(within).collect()
}

fn candidate(fit: &Fit, outcomes: bool) -> Candidate {
    let tables = |output: &dyn Fn(u32) -> u64| {
        fit.machines.iter().map(|machine| machine.digit_table(output)).collect()
    };
    match (outcomes, fit.machines[0].is_relation) {
        (true, _) => Candidate::OutcomeTables(tables(&|output| (output != 0).into())),
        (false, true) => Candidate::NimberRelations(tables(&|output| (output == 0).into())),
        (false, false) => {
            // A state without a nimber gets one that no mex can be, since the number below it is
            // no output. The proof then fails if any position ends in such a state.
            let outputs = fit.machines.iter().flat_map(|machine| &machine.outputs);
            let impossible = outputs.filter(|&&it| it != NOTHING).max().map_or(1, |it| it + 2);
            let nimber = |output| if output == NOTHING { impossible } else { output }.into();
            Candidate::NimberTables(tables(&nimber))
        }
    }
}
