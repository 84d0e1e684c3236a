//! What all the sentences of one proof about lists share: their tracks, their solver and their
//! record.

use itertools::chain;

use crate::automata::{Formula, Numeration, Predicate, Solver, Track};
use crate::expr::{Binary, Expr, Kind, Program, Scope, Source};
use crate::proof::sentence::{Arithmetic, Decided, Evaluation, Term, Unproved};

/// The tracks below this one are the arguments of predicates, of which the parameters are the
/// first.
const MOST_ARGUMENTS: usize = 96;

/// Every name that a proof makes up begins with `#`. Those that are made from a user's names begin
/// with these.
pub(super) const PARAMETER: &str = "#parameter";

/// Variables with their values.
pub(super) type Names = Vec<(String, Term)>;

pub(super) struct Context {
    pub(super) arithmetic: Arithmetic,
    pub(super) solver: Solver,
    /// The tracks of the open parameters, and where they are in their scope.
    pub(super) parameters: Vec<Track>,
    pub(super) in_scope: Formula,
    /// All that has been shown so far, each with its meaning.
    pub(super) sentences: Vec<(String, Formula)>,
}

/// The name by which every expression here knows the open parameter with this `index`.
pub(super) fn parameter(index: usize) -> String {
    format!("{PARAMETER}{index}")
}

/// An expression that has no value. It may stand only in a branch.
pub(super) fn no_value() -> Expr {
    Expr::binary(Binary::Divide, Expr::number(1), Expr::number(0))
}

/// `expr` as a program in these `variables`.
pub(super) fn compiled<'a>(
    expr: &Expr,
    variables: impl IntoIterator<Item = &'a String>,
) -> Decided<Program> {
    // In a branch, a constant part that has no value is a fault and not an error.
    let expr = Expr::conditional(expr.clone(), Expr::number(1), Expr::number(0));
    let program = Scope::of(variables).compile(&expr, &Source::default());
    program.map_err(|_| Unproved::NotDefinable("a lookup in a table".to_owned()))
}

/// A formula of some tracks, which is turned into an automaton only once.
#[derive(Clone)]
pub(super) struct Function {
    predicate: Predicate,
    /// For each argument after the parameters, whether the formula depends on it.
    reads: Vec<bool>,
}

impl Context {
    pub(super) fn new(parameters: usize, solver: Solver) -> Self {
        let arithmetic =
            Arithmetic::new(Numeration::BINARY, MOST_ARGUMENTS).with_parameters(parameters);
        let (parameters, in_scope) = ((0..parameters as Track).collect(), Formula::constant(true));
        Self { arithmetic, solver, parameters, in_scope, sentences: Vec::new() }
    }

    /// The tracks of the first `count` arguments of a [`Function`].
    pub(super) fn arguments(&self, count: usize) -> Decided<Vec<Track>> {
        let tracks = self.parameters.len()..self.parameters.len() + count;
        if tracks.end > MOST_ARGUMENTS {
            Err(Unproved::TooComplex)
        } else {
            Ok(tracks.map(|it| it as Track).collect())
        }
    }

    pub(super) fn fresh(&mut self, count: usize) -> Vec<Track> {
        (0..count).map(|_| self.arithmetic.fresh()).collect()
    }

    /// `body`, as a function of its first `count` [arguments](Self::arguments). It is true where
    /// some values of all other tracks make it so.
    pub(super) fn function(
        &self,
        (name, meaning): (&'static str, &str),
        count: usize,
        body: &Formula,
    ) -> Function {
        let all = Vec::from_iter(0..(self.parameters.len() + count) as Track);
        let body = body.only(&all);
        let reads =
            all[self.parameters.len()..].iter().map(|it| body.free().contains(it)).collect();
        Function { predicate: Predicate::reading(name, meaning, body), reads }
    }

    /// Says that `function` is true of `arguments`, which must be natural numbers.
    pub(super) fn holds<'a>(
        &mut self,
        function: &Function,
        arguments: impl IntoIterator<Item = &'a Term>,
    ) -> Decided<Formula> {
        let arguments: Vec<_> = arguments.into_iter().collect();
        assert_eq!(arguments.len(), function.reads.len());
        let is_read = |track: &&Track| function.predicate.reads(**track);
        let parameters: Vec<_> =
            self.parameters.iter().filter(is_read).map(|&it| Term::track(it)).collect();
        let read = arguments.into_iter().zip(&function.reads).filter(|it| *it.1).map(|it| it.0);
        self.arithmetic.applied(&function.predicate, chain(&parameters, read))
    }

    /// The parameters, and then `names`.
    fn variables(&self, names: &Names) -> (Vec<String>, Vec<Term>) {
        let parameters =
            self.parameters.iter().map(|&it| (parameter(it as usize), Term::track(it)));
        parameters.chain(names.iter().cloned()).unzip()
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, names: &Names) -> Decided<Evaluation<Term>> {
        let (variables, terms) = self.variables(names);
        self.arithmetic.evaluate(&compiled(expr, &variables)?, &terms)
    }

    /// As [`Self::evaluate`], where only the truth matters.
    pub(super) fn test(&mut self, expr: &Expr, names: &Names) -> Decided<Evaluation<Formula>> {
        let truth = Expr::from(Kind::And(vec![expr.clone()]));
        let (variables, terms) = self.variables(names);
        self.arithmetic.test(&compiled(&truth, &variables)?, &terms)
    }

    /// Whether `formula` has a solution with the parameters in their scope.
    pub(super) fn is_possible(&mut self, formula: &Formula) -> Decided<bool> {
        Ok(self.solver.is_satisfiable(&self.in_scope.and(formula).for_some_values())?)
    }

    /// Whether `failure` has no such solution. That fact is then recorded under its `meaning`.
    pub(super) fn excludes(&mut self, meaning: &str, failure: &Formula) -> Decided<bool> {
        let fails = self.in_scope.and(failure).for_some_values();
        if self.solver.is_satisfiable(&fails)? {
            return Ok(false);
        }
        self.sentences.extend(fails.truth().is_none().then(|| (meaning.to_owned(), !fails)));
        Ok(true)
    }

    /// The parameters and the values of `tracks` in some solution of `formula` with small numbers.
    pub(super) fn example(
        &mut self,
        formula: &Formula,
        tracks: &[Track],
    ) -> Option<(Vec<i128>, Vec<i128>)> {
        let all = [&self.parameters, tracks].concat();
        let mut values =
            self.solver.relation(&self.in_scope.and(formula).only(&all)).ok()?.example(&all)?;
        let own = values.split_off(self.parameters.len());
        Some((values, own))
    }
}

/// Says that each of `tracks` has its one of `values`.
pub(super) fn fixed(tracks: &[Track], values: &[i128]) -> Formula {
    Formula::all(tracks.iter().zip(values).map(|(&track, &value)| Formula::is(track, value)))
}

pub(super) fn terms(tracks: &[Track]) -> Vec<Term> {
    tracks.iter().copied().map(Term::track).collect()
}
