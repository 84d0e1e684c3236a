//! Writes out a rule file's defined functions and named sets, so that the compiler and the
//! analyses of moves see neither.

use itertools::chain;

use super::list_syntax::Pattern;
use super::syntax::{Body, Clause, Comprehension, Def, Line, Name, RuleText, Term, Written};
use crate::error::Result;
use crate::expr::{
    Binary, Binding, Comparison, Definition, Expr, Facts, Kind, Members, NamedSet, Room, Scope,
    Source, Vocabulary, handle_of,
};
use crate::rules::removals::Sequence;

pub(super) struct Expansion<'a> {
    text: &'a RuleText,
    parameters: &'a [(String, Binding)],
    /// The variables of the open parameters.
    open: &'a [String],
    pub(super) formulas: Vec<Definition>,
    pub(super) definitions: Vec<Definition>,
    room: Room,
}

impl<'a> Expansion<'a> {
    /// With no function defined yet.
    pub(super) fn new(
        text: &'a RuleText,
        parameters: &'a [(String, Binding)],
        open: &'a [String],
    ) -> Self {
        let (formulas, definitions) = Default::default();
        Self { text, parameters, open, formulas, definitions, room: Room::new(text.memory) }
    }

    fn scope(&self, variables: &[String]) -> Scope {
        Scope::of(chain(self.open, variables))
    }

    /// Adds a parameter whose `value` is a formula in open ones.
    pub(super) fn derive(&mut self, name: &Name, value: &Expr) -> Result<()> {
        let mut body = value.clone();
        self.expand(&mut body, &self.scope(&[]), self.vocabulary(&[]))?;
        let (name, parameters) = (name.text.clone(), Vec::new());
        self.formulas.push(Definition { name, parameters, body: body.into() });
        Ok(())
    }

    fn source(&self) -> &Source {
        &self.text.source
    }

    fn vocabulary<'b>(&'b self, coordinates: &'b [String]) -> Vocabulary<'b> {
        let Self { formulas, definitions, room, .. } = self;
        Vocabulary { coordinates, lists: &[], formulas, definitions, room: Some(room) }
    }

    /// Adds a function, which may call those that were added before it.
    pub(super) fn define(&mut self, def: &Def) -> Result<()> {
        let name = &def.name.text;
        let is_kind = self.text.lines.iter().any(|line| line.head.kind.text == *name);
        if is_kind || !Scope::may_define(name) || self.definitions.iter().any(|it| it.name == *name)
        {
            return Err(self.text.in_use(&def.name));
        }
        let mut parameters = Vec::new();
        for parameter in &def.parameters {
            let text = &parameter.text;
            if parameters.contains(text) || self.text.parameters().any(|it| it == text) {
                return Err(self.text.in_use(parameter));
            }
            parameters.push(text.clone());
        }
        let (mut scope, mut body) = (self.scope(&parameters), def.body.substitute(self.parameters));
        // The functions still to come keep their names from built-in ones, and then are refused.
        let later = &self.text.defs[self.definitions.len()..];
        scope.functions = later.iter().map(|it| (it.name.text.clone(), 0)).collect();
        let vocabulary = self.vocabulary(&[]);
        scope.expand(&mut body, vocabulary, self.source())?;
        let mut too_early = None;
        body.for_each_mut(&mut |part| match &part.kind {
            Kind::Call(name, _) if later.iter().any(|it| it.name.text == *name) => {
                too_early = Some((format!("`{name}` is not defined yet"), part.span));
            }
            _ => {}
        });
        if let Some((message, span)) = too_early {
            let hint = "a function calls only those above it, and never itself";
            return Err(self.source().error(span, message, hint));
        }
        self.scope(&parameters).compile_with(&body, self.parameters, self.source())?;
        self.definitions.push(Definition { name: name.clone(), parameters, body: body.into() });
        Ok(())
    }

    pub(super) fn line(&self, line: &Line) -> Result<Line> {
        let coordinates: Vec<_> = line.head.coordinates.iter().map(|it| it.text.clone()).collect();
        let lists = line.head.list.as_ref().map(Pattern::lists).unwrap_or_default();
        let vocabulary = Vocabulary { lists: &lists, ..self.vocabulary(&coordinates) };
        let (scope, mut line) = (self.scope(&line.head.variables()), line.clone());
        match &mut line.body {
            Body::Domain(conditions) => {
                conditions.iter_mut().try_for_each(|it| self.expand(it, &scope, vocabulary))?;
            }
            Body::Move(written) => {
                self.comprehension(written, scope.clone(), vocabulary)?;
                self.index_sets(written, scope, true)?;
            }
        }
        Ok(line)
    }

    fn expand(&self, expr: &mut Expr, scope: &Scope, vocabulary: Vocabulary<'_>) -> Result<()> {
        *expr = expr.substitute(self.parameters);
        scope.expand(expr, vocabulary, self.source())
    }

    fn comprehension(
        &self,
        written: &mut Comprehension,
        mut scope: Scope,
        vocabulary: Vocabulary<'_>,
    ) -> Result<()> {
        for clause in &mut written.clauses {
            // A loop over a list keeps its form, with the handle for its one member.
            if let Clause::For { members, .. } = clause
                && let [(Expr { kind, .. }, None)] = &mut members[..]
                && let Kind::Set(list) = kind
                && vocabulary.lists.contains(list)
            {
                *kind = Kind::Name(handle_of(list));
            }
            clause.exprs().into_iter().try_for_each(|it| self.expand(it, &scope, vocabulary))?;
            if let Clause::For { name, .. } = clause {
                scope.variables.push(name.text.clone());
            }
        }
        for (exprs, loops) in written.terms.iter_mut().map(Term::parts) {
            exprs.into_iter().try_for_each(|it| self.expand(it, &scope, vocabulary))?;
            loops
                .into_iter()
                .try_for_each(|it| self.comprehension(it, scope.clone(), vocabulary))?;
        }
        Ok(())
    }

    fn named_set(&self, members: &Members, scope: &Scope) -> Option<NamedSet> {
        let [(member, None)] = &members[..] else { return None };
        let set = scope.named_set(member)?;
        let (Kind::Set(name) | Kind::Name(name)) = &member.kind else { return Some(set) };
        self.parameters.iter().all(|parameter| parameter.0 != *name).then_some(set)
    }

    /// Makes each loop over a named set a loop over a range. A `whole` move is not a sum inside one.
    fn index_sets(&self, written: &mut Comprehension, mut scope: Scope, whole: bool) -> Result<()> {
        let mut next = 0;
        while next < written.clauses.len() {
            next += 1;
            let (outer, inner) = written.clauses.split_at_mut(next);
            let Clause::For { name, members, .. } = &mut outer[next - 1] else { continue };
            let set = self.named_set(members, &scope);
            scope.variables.push(name.text.clone());
            let Some(set) = set else { continue };
            let facts = self.facts(inner, if whole { &written.terms } else { &[] }, &scope);
            let indexed = set.indexed(&name.text, &facts, members[0].0.span, self.source())?;
            *members = indexed.members;
            let terms = written.terms.iter_mut().flat_map(Term::exprs);
            for expr in inner.iter_mut().flat_map(Clause::exprs).chain(terms) {
                expr.replace(&name.text, &indexed.value);
            }
            written.clauses.splice(next..next, indexed.condition.map(Clause::If));
        }
        let mut loops = written.terms.iter_mut().flat_map(|term| term.parts().1);
        loops.try_for_each(|inner| self.index_sets(inner, scope.clone(), false))
    }

    /// What holds whenever the `clauses` lead to an option with these `terms`.
    fn facts(&self, clauses: &[Clause], terms: &[Term], scope: &Scope) -> Facts {
        let mut facts = Facts::default();
        for clause in clauses {
            match clause {
                Clause::If(condition) => facts.conditions.push(condition.clone()),
                Clause::For { name, members, .. } => {
                    let is_natural = self.named_set(members, scope).is_some()
                        || members.iter().all(|member| matches!(member.0.kind, Kind::Number(0..)));
                    facts.inner.push((name.text.clone(), is_natural));
                }
            }
        }
        let exists =
            |it: &mut Expr| Expr::compare(it.clone(), Comparison::AtLeast, Expr::number(0));
        for mut term in terms.iter().cloned() {
            facts.conditions.extend(term.parts().0.into_iter().map(exists));
        }
        facts
    }

    /// The set, if the whole file is the one move `(n) -> (n - k) for k in` a named set. Such
    /// subtraction games have kernels of their own.
    pub(super) fn subtraction_set(&self) -> Option<Sequence> {
        let [Line { head, body: Body::Move(written), .. }] = &self.text.lines[..] else {
            return None;
        };
        let (
            [heap],
            [Term::Position(Written { coordinates, .. })],
            [Clause::For { name, members, .. }],
        ) = (&head.coordinates[..], &written.terms[..], &written.clauses[..])
        else {
            return None;
        };
        let rest = Expr::binary(Binary::Subtract, Expr::name(&heap.text), Expr::name(&name.text));
        let is_plain = head.kind.text.is_empty() && coordinates[..] == [rest];
        match self.named_set(members, &Scope::of([&heap.text])).filter(|_| is_plain)? {
            NamedSet::Primes => Some(Sequence::Primes),
            NamedSet::Squares => Some(Sequence::Squares),
            NamedSet::Fibonacci => Some(Sequence::Fibonacci),
            NamedSet::Divisors(_) => None,
        }
    }
}

impl Clause {
    pub(super) fn exprs(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::If(condition) => vec![condition],
            Self::For { members, .. } => {
                members.iter_mut().flat_map(|(first, last)| chain([first], last)).collect()
            }
        }
    }
}

impl Term {
    pub(super) fn exprs(&mut self) -> Vec<&mut Expr> {
        let (mut exprs, loops) = self.parts();
        exprs.extend(loops.into_iter().flat_map(Comprehension::exprs));
        exprs
    }
}

impl Comprehension {
    pub(crate) fn exprs(&mut self) -> Vec<&mut Expr> {
        let clauses = self.clauses.iter_mut().flat_map(Clause::exprs);
        clauses.chain(self.terms.iter_mut().flat_map(Term::exprs)).collect()
    }
}
