//! Decides a claim for all positions against proved laws of any sort.
//!
//! The claim becomes a sentence in which `g`, `P` and the lookups are the laws' relations, and
//! automata decide it. Where all laws are periods, the case analysis goes first: its work grows
//! only linearly with a period, which may have millions of heaps.

use super::cases::Gap;
use super::decide::Ruling;
use super::probe::scattered;
use crate::automata::{Formula, Numeration, Relation, Solver, Track};
use crate::claim::{Counterexample, Function, Statement, Value, Variable, in_words, period_figure};
use crate::error::Result;
use crate::expr::{Kind, Lookup, Program};
use crate::pattern::Periodicity;
use crate::proof::sentence::{Arithmetic, Decided, Names, Term, Values, is_limit};
use crate::proof::{InductiveLaw, Law, PROOF_STEPS, Theorem, Unproved, in_a_numeration};
use crate::settings::Settings;
use crate::table::Table;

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

/// The evidence that a claim is true for all positions. Only [`Statement::settle`] makes one.
#[derive(Clone, Debug)]
pub(crate) struct ProvedClaim {
    theorem: Theorem,
    argument: String,
    skips_positions: bool,
}

impl ProvedClaim {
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

/// A claim about the positions of one kind, as formulas in their coordinates.
pub(super) struct Sentence {
    /// Where the claim is made and has a value.
    speaks: Formula,
    /// Where it is false, or it or its filter has a fault.
    pub(super) fails: Formula,
    /// Where it or its filter asks for a position that does not exist.
    skips: Formula,
}

/// What automata found.
enum Finding {
    /// With the first position that is skipped.
    True(Numeration, Option<Vec<i128>>),
    Vacuous,
    /// With the first position.
    Fails(Vec<i128>, Vec<ReadLaw>),
}

impl Statement {
    /// Decides the claim for all positions whose coordinates are at least `from`. `law` is that of
    /// `table`'s game, and `others` are those of the other games.
    pub(crate) fn settle(
        &self,
        table: &Table,
        law: &Law,
        others: &[&Law],
        from: &[i64],
        settings: &Settings,
    ) -> Result<Settled> {
        let laws = [&[law], others].concat();
        let (mut gap, mut steps) = (None, PROOF_STEPS);
        let conclusion = |conclusion: String, skipped: Option<&[i128]>| {
            let (theorem, grounds) = self.grounds(law, others);
            let mut argument = format!("{grounds} {conclusion}");
            if let Some(at) = skipped {
                argument += &format!(
                    " Nothing is proved where the claim asks for a position that does not exist, \
                     as it does at {}.",
                    in_words(&Value::of_position(&*table.shape, at.iter().copied()))
                );
            }
            Settled::True(ProvedClaim { theorem, argument, skips_positions: skipped.is_some() })
        };
        if laws.iter().all(|law| law.repeats.is_some()) {
            match self.decide(table, law, others, from)? {
                Ruling::True { cases: 0, .. } => return Ok(Settled::Vacuous),
                Ruling::True { cases, skipped } => {
                    return Ok(conclusion(by_cases(cases), skipped.as_ref().map(|at| &at[..])));
                }
                Ruling::False(counterexample) => return Ok(Settled::False(counterexample)),
                Ruling::Open(found) => (gap, steps) = (Some(found), PROOF_STEPS / 8),
            }
        }
        let inductive = laws.iter().find_map(|law| law.inductive());
        let finding = in_a_numeration(inductive.map(|law| law.numeration()), |numeration| {
            let solver = inductive.map(|law| law.solver(settings));
            let solver = solver.unwrap_or_else(|| Solver::new(numeration, steps, settings));
            self.find(&laws, numeration, from, solver)
        });
        settings.check_cancelled()?;
        let reason = match finding {
            Ok(Finding::True(numeration, skipped)) => {
                let argument = match gap {
                    None => "The same method shows that the claim follows.".to_owned(),
                    Some(_) => format!(
                        "With these values the claim is a first-order sentence, and finite \
                         automata that read digits in {} decide that it is true.",
                        numeration.in_words()
                    ),
                };
                return Ok(conclusion(argument, skipped.as_deref()));
            }
            Ok(Finding::Vacuous) => return Ok(Settled::Vacuous),
            Ok(Finding::Fails(position, laws)) => {
                return self.explain(table, law, &position, &laws);
            }
            Err(reason) => reason,
        };
        if let Some(inductive) = inductive
            && let Some((position, laws)) = self.probe(&laws, inductive, from, settings)
            && let Settled::False(found) = self.explain(table, law, &position, &laws)?
        {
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
        let position: Vec<_> = (0..values[0].width as Track).collect();
        let (mut speaks, mut skipped) = (false, None);
        for (kind, sentence) in (0..).zip(self.sentences(laws[0], &values, numeration, from)?) {
            let with_kind = |at| self.has_kinds.then_some(kind).into_iter().chain(at).collect();
            let Some(first) = solver.least(&sentence.fails, &position)? else {
                speaks = speaks || solver.is_satisfiable(&sentence.speaks)?;
                if skipped.is_none() {
                    skipped = solver.least(&sentence.skips, &position)?.map(with_kind);
                }
                continue;
            };
            // Any further track is a nimber of which a law says only that it is not 0.
            if sentence.fails.free().iter().any(|track| !position.contains(track)) {
                return Err(Unproved::NeedsNimbers);
            }
            return Ok(Finding::Fails(with_kind(first), with_automata(values, &mut solver)?));
        }
        Ok(if speaks { Finding::True(numeration, skipped) } else { Finding::Vacuous })
    }

    /// One of some [scattered] positions at which the claim is false by the `laws`, of which
    /// `inductive` is one.
    fn probe(
        &self,
        laws: &[&Law],
        inductive: &InductiveLaw,
        from: &[i64],
        settings: &Settings,
    ) -> Option<(Vec<i128>, Vec<ReadLaw>)> {
        // A loop could take millions of steps at each position.
        if self.texts().any(|text| text.expr.contains(&|it| matches!(it.kind, Kind::Fold(_)))) {
            return None;
        }
        let periods = laws[0].periodicities();
        let values = laws.iter().map(|law| law.values(inductive.numeration()).ok());
        let laws =
            with_automata(values.collect::<Option<_>>()?, &mut inductive.solver(settings)).ok()?;
        let ((own, automata), reader) = (&laws[0], ByAutomata { statement: self, laws: &laws });
        let has_nimbers = laws.iter().all(|law| law.0.has_nimbers);
        let refutes = |at: &[i64]| {
            let wide: Vec<_> = at.iter().copied().map(i128::from).collect();
            let value = own.read(automata, &wide)?.try_into().ok()?;
            let is_known =
                has_nimbers || !self.reads_nimbers() || value == 0 && !self.has_lookups();
            let variables = self.variables_at(at, value, &periods).filter(|_| is_known)?;
            let truth = |program: &Program| Some(program.evaluate(&variables, &reader).ok()?? != 0);
            let is_chosen = self.filter.as_ref().map_or(Some(true), truth)?;
            (is_chosen && !truth(&self.claim)?).then_some(wide)
        };
        let starts = &from[self.has_kinds.into()..];
        let found = scattered(own.width).find_map(|point| {
            (0..own.kinds.len() as i64).find_map(|kind| {
                let coordinates =
                    point.iter().zip(starts).map(|(at, from)| from.saturating_add(*at));
                refutes(&Vec::from_iter(
                    self.has_kinds.then_some(kind).into_iter().chain(coordinates),
                ))
            })
        });
        Some((found?, laws))
    }

    /// By kind. Where a law has only outcomes, they cover every nimber that those allow.
    pub(super) fn sentences(
        &self,
        law: &Law,
        values: &[Values],
        numeration: Numeration,
        from: &[i64],
    ) -> Decided<Vec<Sentence>> {
        let (own, periods) = (&values[0], law.periodicities());
        let tracks: Vec<_> = (0..own.width as Track).collect();
        let sentence = |kind: usize| {
            let arithmetic = &mut Arithmetic::new(numeration, own.width);
            let position: Vec<_> =
                (0..from.len()).map(|column| self.coordinate(kind, column)).collect();
            let (nimber, _) = own.at(arithmetic, &position)?;
            let losing = own.kinds[kind].losing.of(&tracks);
            let names =
                ByLaw { statement: self, values, kind, nimber, losing, period: periods.get(kind) };
            let bounds = tracks.iter().zip(&from[self.has_kinds.into()..]);
            let bounds = bounds
                .map(|(&track, &from)| Formula::linear([(track, -1)], -i128::from(from), false));
            let mut chosen = own.kinds[kind].domain.of(&tracks).and(&Formula::all(bounds));
            let (mut fails, mut skips) = (Formula::constant(false), Formula::constant(false));
            if let Some(filter) = &self.filter {
                let filter = arithmetic.test(filter, &names)?;
                (fails, skips) = (chosen.and(&filter.fault), chosen.and(&filter.outside));
                chosen = Formula::all([chosen, !filter.outside, filter.value]);
            }
            let claim = arithmetic.test(&self.claim, &names)?;
            let speaks = chosen.and(&!&claim.outside);
            let fails = fails.or(&speaks.and(&claim.fault.or(&!claim.value)));
            Ok(Sentence { speaks, fails, skips: skips.or(&chosen.and(&claim.outside)) })
        };
        (0..own.kinds.len()).map(sentence).collect()
    }

    /// Evaluates the claim at a position where its sentence fails.
    fn explain(&self, table: &Table, law: &Law, at: &[i128], laws: &[ReadLaw]) -> Result<Settled> {
        let too_large = || Ok(Settled::Open(Unproved::TooLarge.to_string()));
        let (own, automata) = &laws[0];
        let Some(value) = own.read(automata, at) else { return too_large() };
        let position = Value::of_position(&*table.shape, at.iter().copied());
        let narrow = at.iter().map(|&it| i64::try_from(it).ok()).collect::<Option<Vec<_>>>();
        let variables = narrow.zip(i64::try_from(value).ok());
        let variables =
            variables.and_then(|(at, value)| self.variables_at(&at, value, &law.periodicities()));
        let Some(variables) = variables else { return too_large() };
        let reader = ByAutomata { statement: self, laws };
        for (program, wanted) in
            self.filter.iter().map(|it| (it, true)).chain([(&self.claim, false)])
        {
            match program.evaluate(&variables, &reader) {
                Ok(Some(truth)) if (truth != 0) == wanted => {}
                Ok(Some(_)) => unreachable!("the evaluator and the automata agree"),
                Ok(None) => return too_large(),
                Err(fault) if is_limit(fault.cause) => return too_large(),
                Err(fault) => return Err(program.error(fault, in_words(&position))),
            }
        }
        let is_exact = !self.reads_nimbers() || laws.iter().all(|law| law.0.has_nimbers);
        let evaluate = |program: &Program| {
            Some(program.evaluate(&variables, &reader).ok()?.filter(|_| is_exact)?.into())
        };
        let has_no_nimber = table.holds_outcomes() || !own.has_nimbers && value != 0;
        Ok(Settled::False(self.counterexample(position, value as u128, has_no_nimber, &evaluate)))
    }

    /// A column of a position of this kind, whose coordinates are the first tracks.
    pub(super) fn coordinate(&self, kind: usize, column: usize) -> Term {
        let track = column.checked_sub(self.has_kinds.into());
        track.map_or_else(|| Term::constant(kind as i128), |track| Term::track(track as Track))
    }

    /// The evaluator's variables at a position with this value. `None` if a period is lacking.
    pub(super) fn variables_at(
        &self,
        position: &[i64],
        value: i64,
        periods: &[Periodicity],
    ) -> Option<Vec<i64>> {
        let kind = if self.has_kinds { position[0] as usize } else { 0 };
        let variable = |variable: &Option<Variable>| match *variable {
            None => Some(0),
            Some(Variable::Coordinate(column)) => Some(position[column]),
            Some(Variable::Nimber) => Some(value),
            Some(Variable::Loses) => Some((value == 0).into()),
            Some(Variable::Period(figure)) => Some(period_figure(*periods.get(kind)?, figure)),
        };
        self.variables.iter().map(variable).collect()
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

/// The names at a position of one kind. `values` has the game's own law first.
struct ByLaw<'a> {
    statement: &'a Statement,
    values: &'a [Values],
    kind: usize,
    nimber: Term,
    losing: Formula,
    period: Option<&'a Periodicity>,
}

impl Names for ByLaw<'_> {
    fn variable(&self, _: &mut Arithmetic, index: usize) -> Decided<Term> {
        Ok(match self.statement.variables[index].expect("a variable that the claim reads") {
            Variable::Coordinate(column) => self.statement.coordinate(self.kind, column),
            Variable::Nimber => self.nimber.clone(),
            Variable::Loses => Term::truth(&self.losing),
            Variable::Period(figure) => {
                let unknown = || Unproved::NotDefinable("a period that is not known".to_owned());
                Term::constant(period_figure(*self.period.ok_or_else(unknown)?, figure).into())
            }
        })
    }

    fn call(
        &self,
        arithmetic: &mut Arithmetic,
        function: usize,
        arguments: &[Term],
    ) -> Decided<(Term, Formula)> {
        let (law, code) = self.statement.functions[function].target();
        let code = code.map(|code| Term::constant(code.into()));
        self.values[law]
            .at(arithmetic, &code.into_iter().chain(arguments.to_vec()).collect::<Vec<_>>())
    }
}

struct ByAutomata<'a> {
    statement: &'a Statement,
    laws: &'a [ReadLaw],
}

impl Lookup for ByAutomata<'_> {
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64> {
        let (law, code) = self.statement.functions[function].target();
        let position: Vec<_> = code.iter().chain(arguments).map(|&it| it.into()).collect();
        let (values, automata) = &self.laws[law];
        values.read(automata, &position)?.try_into().ok()
    }
}

impl Function {
    /// Which law it reads, counted from the game's own, and the kind that goes before its
    /// arguments.
    fn target(self) -> (usize, Option<i64>) {
        match self {
            Self::Own => (0, None),
            Self::Kind(code) => (0, Some(code)),
            Self::Other(index) => (index + 1, None),
        }
    }
}
