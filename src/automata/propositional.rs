//! Refuting a conjunction that has too many atoms for one automaton.
//!
//! Each atom becomes a proposition. A SAT solver looks for truth values that meet all conjuncts, and
//! automata find a few of those values that no numbers give together: a *lemma*. Once no truth values are
//! left, automata check the conjuncts and lemmas that were needed, so the SAT solver is not trusted.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, lbool};
use itertools::{Itertools, chain};

use super::diagram::Map;
use super::formula::{Constraint, Form};
use super::{DigitTable, Formula, Numeration, Predicate, Relation, Solver, Stop, Track};

/// The most clauses that the SAT solver may learn, and the most times that it is asked.
const MOST_CONFLICTS: u64 = 50_000;
const MOST_ROUNDS: usize = 400;

/// What it costs to read one atom at one sample.
const SAMPLE_STEPS: usize = 32;

static LAST_DIGIT: LazyLock<Arc<DigitTable>> = LazyLock::new(|| {
    DigitTable::explore(Numeration::BINARY, 1, 0, |_, digit| digit[0], |last| last as u64).into()
});

impl Formula {
    /// Says that `track` is odd, which makes the track a variable for a truth value. Only in base 2.
    pub(crate) fn proposition(track: Track) -> Self {
        Self::table(&LAST_DIGIT, &[track], 1)
    }
}

/// An atom by its index, and its truth.
type Literal = (usize, bool);

impl Solver {
    /// True sentences, each with its meaning, from which it follows that no numbers meet the `conjuncts`
    /// and the condition that is `given`. `None` if some do. Only in base 2.
    pub(crate) fn refutation(
        &mut self,
        given: &Formula,
        conjuncts: &[(String, Formula)],
    ) -> Result<Option<Vec<(String, Formula)>>, Stop> {
        let mut circuit = Circuit::default();
        let mut assumed: Vec<_> = conjuncts.iter().map(|it| circuit.literal(&it.1)).collect();
        let mut theory = Theory::new(self, given, &circuit.atoms)?;
        let mut lemmas: Vec<Vec<Literal>> = Vec::new();
        for round in 0.. {
            match circuit.sat.solve_limited(&assumed) {
                found if found == lbool::FALSE => break,
                found if found == lbool::TRUE && round < MOST_ROUNDS => {}
                _ => return Err(Stop::TooComplex),
            }
            let truth = |atom: &(Formula, Lit)| circuit.sat.value_lit(atom.1) == lbool::TRUE;
            let conflicts = theory.conflicts(&Vec::from_iter(circuit.atoms.iter().map(truth)))?;
            if conflicts.is_empty() {
                return Ok(None);
            }
            for lemma in conflicts {
                let each = lemma.iter().map(|&(atom, truth)| circuit.atoms[atom].1 ^ !truth);
                assumed.push(!circuit.all(each.collect()));
                lemmas.push(lemma);
            }
        }
        let is_needed = circuit.core(&assumed);
        let (mut sentences, mut parts, mut names) = (Vec::new(), Vec::new(), Names::default());
        for (conjunct, _) in conjuncts.iter().zip(&is_needed).filter(|it| *it.1) {
            let body = names.of(&conjunct.1, &circuit);
            let (meaning, formals) = (conjunct.0.as_str().into(), body.free().into());
            parts.push(
                Predicate { name: "fact", meaning, formals, body: body.clone() }.of(body.free()),
            );
        }
        for (lemma, _) in lemmas.iter().zip(&is_needed[conjuncts.len()..]).filter(|it| *it.1) {
            let each = lemma.iter().map(|&(atom, truth)| with_truth(&circuit.atoms[atom].0, truth));
            let abstracted = !names.of(&Formula::all(each), &circuit);
            let tracks = abstracted.free().iter().map(|track| format!("X{track}")).join(", ");
            let meaning = format!("A lemma about the atoms that the last sentence calls {tracks}.");
            sentences.push((meaning, !theory.all(lemma).for_some_values()));
            parts.push(abstracted);
        }
        let is_possible = Formula::all(parts).for_some_values();
        assert!(!self.is_satisfiable(&is_possible)?, "the SAT solver and the automata agree");
        let meaning = "Whatever truth the atoms have, the facts and the lemmas cannot all hold. Here \
                       each atom is a number, which is odd where the atom is true.";
        sentences.push((meaning.to_owned(), !is_possible));
        Ok(Some(sentences))
    }
}

fn with_truth(atom: &Formula, truth: bool) -> Formula {
    if truth { atom.clone() } else { !atom }
}

/// Stops the SAT solver once it has learned too many clauses.
#[derive(Default)]
struct Conflicts(u64);

impl Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 += u64::from(kind == ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.0 > MOST_CONFLICTS
    }
}

/// Formulas as clauses, with a variable for each part.
#[derive(Default)]
struct Circuit {
    sat: batsat::Solver<Conflicts>,
    /// By identity. The caller keeps the formulas alive.
    literals: Map<usize, Lit>,
    /// Equal constraints are one atom.
    constraints: Map<(Constraint, Vec<Track>), Lit>,
    /// All but the propositions, about which there are no lemmas.
    atoms: Vec<(Formula, Lit)>,
}

impl Circuit {
    fn literal(&mut self, formula: &Formula) -> Lit {
        if let Some(&literal) = self.literals.get(&formula.identity()) {
            return literal;
        }
        let mut each = |parts: &[Formula], is_negated: bool| {
            Vec::from_iter(parts.iter().map(|part| self.literal(part) ^ is_negated))
        };
        let literal = match formula.form() {
            Form::Constant(truth) => self.all(Vec::new()) ^ !truth,
            Form::Not(inner) => !self.literal(inner),
            Form::All(parts) => {
                let parts = each(parts, false);
                self.all(parts)
            }
            Form::Any(parts) => {
                let parts = each(parts, true);
                !self.all(parts)
            }
            Form::Table(table, ..) if Arc::ptr_eq(table, &LAST_DIGIT) => self.variable(),
            Form::Linear(constraint) => {
                let key = (constraint.clone(), formula.free().to_vec());
                let literal =
                    self.constraints.get(&key).copied().unwrap_or_else(|| self.atom(formula));
                *self.constraints.entry(key).or_insert(literal)
            }
            _ => self.atom(formula),
        };
        self.literals.insert(formula.identity(), literal);
        literal
    }

    fn variable(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }

    fn atom(&mut self, formula: &Formula) -> Lit {
        let literal = self.variable();
        self.atoms.push((formula.clone(), literal));
        literal
    }

    /// A literal that is true exactly where all `parts` are.
    fn all(&mut self, parts: Vec<Lit>) -> Lit {
        let all = self.variable();
        for &part in &parts {
            self.sat.add_clause_reuse(&mut vec![!all, part]);
        }
        self.sat.add_clause_reuse(&mut chain([all], parts.iter().map(|&part| !part)).collect());
        all
    }

    /// Which of the `assumed` literals, which contradict one another, are few that still do.
    fn core(&mut self, assumed: &[Lit]) -> Vec<bool> {
        let in_core = |it: &Lit| self.sat.unsat_core().contains(&!*it);
        let mut is_needed: Vec<_> = assumed.iter().map(in_core).collect();
        for index in (0..assumed.len()).rev() {
            if std::mem::take(&mut is_needed[index]) {
                let rest = assumed.iter().zip(&is_needed).filter(|it| *it.1).map(|it| *it.0);
                is_needed[index] = self.sat.solve_limited(&rest.collect_vec()) != lbool::FALSE;
            }
        }
        is_needed
    }
}

/// Gives each variable of a circuit a track, in the order in which they are met.
#[derive(Default)]
struct Names(Map<u32, Formula>);

impl Names {
    /// `formula` with a proposition in the place of each atom.
    fn of(&mut self, formula: &Formula, circuit: &Circuit) -> Formula {
        match formula.with_parts(|part| Ok::<_, Infallible>(self.of(part, circuit))) {
            Some(Ok(joined)) => joined,
            None if formula.truth().is_some() => formula.clone(),
            None => {
                let (variable, next) = (circuit.literals[&formula.identity()].var(), self.0.len());
                let named = self.0.entry(variable.idx());
                named.or_insert_with(|| Formula::proposition(next as Track)).clone()
            }
        }
    }
}

/// Finds out which truth values of the atoms some numbers give.
struct Theory<'a> {
    solver: &'a mut Solver,
    given: &'a Formula,
    atoms: Vec<(Formula, Relation)>,
    /// All that the atoms read.
    tracks: Vec<Track>,
    /// For each atom and each truth, which of the samples give it that. A sample is some numbers that meet
    /// the given condition.
    gives: Vec<[Vec<u64>; 2]>,
    samples: usize,
}

impl<'a> Theory<'a> {
    fn new(
        solver: &'a mut Solver,
        given: &'a Formula,
        atoms: &[(Formula, Lit)],
    ) -> Result<Self, Stop> {
        let read = chain([given], atoms.iter().map(|atom| &atom.0)).flat_map(Formula::free);
        let tracks = (0..read.max().map_or(0, |last| last + 1)).collect();
        let count = atoms.len();
        let atoms = atoms.iter().map(|atom| Ok((atom.0.clone(), solver.relation(&atom.0)?)));
        let atoms = atoms.collect::<Result<_, Stop>>()?;
        Ok(Self {
            solver,
            given,
            gives: vec![Default::default(); count],
            atoms,
            tracks,
            samples: 0,
        })
    }

    fn all(&self, literals: &[Literal]) -> Formula {
        let each = literals.iter().map(|&(atom, truth)| with_truth(&self.atoms[atom].0, truth));
        Formula::all(chain([self.given.clone()], each))
    }

    /// The index of a sample that has all `literals`, unless no numbers do.
    fn sample(&mut self, literals: &[Literal]) -> Result<Option<usize>, Stop> {
        self.solver.spend(1)?;
        if let Some(known) = self.known_sample(literals) {
            return Ok(Some(known));
        }
        let solutions = self.solver.relation(&self.all(literals))?;
        if solutions.is_empty() {
            return Ok(None);
        }
        let numbers = solutions.example(&self.tracks).ok_or(Stop::TooLarge)?;
        self.solver.spend(SAMPLE_STEPS * (self.atoms.len() + solutions.states()))?;
        for ((atom, relation), gives) in self.atoms.iter().zip(&mut self.gives) {
            let read = atom.free().last().map_or(0, |&last| last as usize + 1);
            let truth = relation.accepts(&numbers[..read]);
            gives.iter_mut().for_each(|bits| bits.resize(self.samples / 64 + 1, 0));
            gives[usize::from(truth)][self.samples / 64] |= 1 << (self.samples % 64);
        }
        self.samples += 1;
        self.known_sample(literals).map(Some).ok_or(Stop::TooLarge)
    }

    fn known_sample(&self, literals: &[Literal]) -> Option<usize> {
        (0..self.samples.div_ceil(64)).find_map(|word| {
            let each =
                literals.iter().map(|&(atom, truth)| self.gives[atom][usize::from(truth)][word]);
            let common = each.fold(u64::MAX, |common, bits| common & bits);
            (common != 0).then(|| 64 * word + common.trailing_zeros() as usize)
        })
    }

    /// Small sets of the `truths` that no numbers have. There are none if some numbers have them all.
    fn conflicts(&mut self, truths: &[bool]) -> Result<Vec<Vec<Literal>>, Stop> {
        let literals: Vec<Literal> = truths.iter().copied().enumerate().collect();
        // Most lemmas are about one atom or two, and those are the cheapest to find.
        let (mut found, mut is_used) = (Vec::new(), vec![false; truths.len()]);
        for (index, &second) in literals.iter().enumerate() {
            for &first in chain([&second], &literals[..index]) {
                if !is_used[first.0] && self.sample(&[first, second])?.is_none() {
                    found.push([first, second].into_iter().dedup().collect());
                    is_used[second.0] = true;
                    break;
                }
            }
        }
        if !found.is_empty() {
            return Ok(found);
        }
        let mut chosen = Vec::new();
        while let Some(sample) = self.sample(&chosen)? {
            let lacks = |&&(atom, truth): &&Literal| {
                self.gives[atom][usize::from(truth)][sample / 64] >> (sample % 64) & 1 == 0
            };
            let missed = literals.iter().find(lacks);
            let Some(&missed) = missed else { return Ok(Vec::new()) };
            chosen.push(missed);
        }
        for index in (0..chosen.len()).rev() {
            let literal = chosen.remove(index);
            if self.sample(&chosen)?.is_some() {
                chosen.insert(index, literal);
            }
        }
        Ok(vec![chosen])
    }
}
