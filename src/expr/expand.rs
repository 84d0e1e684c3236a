//! Rewrites the conveniences of the language in terms of its core.
//!
//! A defined function becomes its body, `h(i)` becomes a coordinate, a list becomes lookups, a
//! named set becomes arithmetic, and a short fold over a constant range is written out. Evaluators
//! and provers then need to know none of these.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::compile::Scope;
use super::fold::{Fold, FoldExpr};
use super::lists::{WHOLE_LIST, handle_of};
use super::operators::{Binary, Comparison};
use super::sets::{Facts, NamedSet};
use super::source::{Source, Span};
use super::syntax::{Expr, Kind};
use crate::error::{Error, Result};
use crate::settings::size_in_words;

/// Folds are written out for as long as the expression has grown by fewer nodes than this.
const WRITTEN_OUT: usize = 20_000;

/// An expression may not grow by more nodes than this. Each call of a function can double it.
const MOST_GROWTH: usize = 500_000;

/// What one node takes, with the copies that are made of it and its compiled form.
const NODE_BYTES: u64 = 256;

/// Every walk of a tree recurses. The parser allows a little less.
const TALLEST_TREE: usize = 1050;

/// A function that a rule file defines.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) parameters: Vec<String>,
    /// Already expanded, with no names but the parameters and the open ones of the file.
    pub(crate) body: Arc<Expr>,
}

/// The names that expansion needs beyond those of a [`Scope`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Vocabulary<'a> {
    /// What `h(1)`, `h(2)` and so on stand for.
    pub(crate) coordinates: &'a [String],
    /// The names of the lists, whose handles are variables. Without any, `heaps` is the
    /// coordinates.
    pub(crate) lists: &'a [String],
    /// Names that stand for a formula. They take no arguments.
    pub(crate) formulas: &'a [Definition],
    pub(crate) definitions: &'a [Definition],
    /// Without one, only the size of each expression is limited.
    pub(crate) room: Option<&'a Room>,
}

/// The memory that the expressions of one file or claim may grow into, all together.
pub(crate) struct Room {
    limit: u64,
    spent: Cell<u64>,
}

impl Room {
    pub(crate) fn new(limit: u64) -> Self {
        Self { limit, spent: Cell::new(0) }
    }

    fn spend(&self, nodes: usize, source: &Source) -> Result<()> {
        self.spent.set(self.spent.get() + nodes as u64 * NODE_BYTES);
        if self.spent.get() <= self.limit {
            return Ok(());
        }
        Err(Error::limit(format_args!(
            "{}: writing out the functions and loops needs more memory than the limit of {}; nest \
             fewer calls or raise --memory",
            source.name(),
            size_in_words(self.limit.into())
        )))
    }
}

impl Scope {
    /// Expands `expr`, as it was parsed from `source`. A name that the user has given to a
    /// function of the scope or the vocabulary is not a built-in one.
    pub(crate) fn expand(
        &self,
        expr: &mut Expr,
        vocabulary: Vocabulary<'_>,
        source: &Source,
    ) -> Result<()> {
        let mut expander = Expander::new(self, vocabulary, source);
        expander.yield_names(expr);
        expander.expand(expr)
    }

    /// `expr` without named sets and short folds, if it has any.
    pub(super) fn expanded(&self, expr: &Expr, source: &Source) -> Result<Option<Expr>> {
        let is_sugar = |part: &Expr| match &part.kind {
            Kind::Fold(_) => true,
            Kind::In(_, members) => members.iter().any(|it| NamedSet::of(it, |_| false).is_some()),
            _ => false,
        };
        if !expr.contains(&is_sugar) {
            return Ok(None);
        }
        let mut expr = expr.clone();
        Expander::new(self, Vocabulary::default(), source).expand(&mut expr)?;
        Ok(Some(expr))
    }

    /// The named set that `member` is, unless the scope has its name.
    pub(crate) fn named_set(&self, member: &Expr) -> Option<NamedSet> {
        NamedSet::of(member, |member| match &member.kind {
            Kind::Call(name, _) => self.functions.iter().any(|function| function.0 == *name),
            Kind::Name(name) | Kind::Set(name) => {
                self.variables.contains(name) || self.constants.iter().any(|it| it.0 == *name)
            }
            _ => false,
        })
    }
}

/// Where the entries of a list are.
enum List {
    Handle(String),
    Coordinates,
}

struct Expander<'a> {
    scope: &'a Scope,
    vocabulary: Vocabulary<'a>,
    source: &'a Source,
    /// The parameters and loop names in force, innermost last, with what replaces each.
    locals: Vec<(String, Expr)>,
    /// How many nodes have been copied.
    growth: usize,
    depth: usize,
    /// How many loops have been renamed.
    loops: usize,
}

impl<'a> Expander<'a> {
    fn new(scope: &'a Scope, vocabulary: Vocabulary<'a>, source: &'a Source) -> Self {
        Self { scope, vocabulary, source, locals: Vec::new(), growth: 0, depth: 0, loops: 0 }
    }

    fn definition(&self, name: &str) -> Option<&'a Definition> {
        self.vocabulary.definitions.iter().find(|definition| definition.name == name)
    }

    fn is_users_function(&self, name: &str) -> bool {
        self.definition(name).is_some() || self.scope.functions.iter().any(|it| it.0 == name)
    }

    /// Turns a built-in function back into a call where the user has a function of its name.
    fn yield_names(&self, expr: &mut Expr) {
        expr.children_mut().into_iter().for_each(|child| self.yield_names(child));
        let name = match &expr.kind {
            Kind::Unary(function, _) if super::Unary::YIELDING.contains(function) => {
                function.spelling()
            }
            Kind::Binary(function @ Binary::Nimmul, ..) => function.spelling(),
            _ => return,
        };
        if self.is_users_function(name) {
            expr.kind = Kind::Call(name.to_owned(), expr.children().into_iter().cloned().collect());
        }
    }

    /// Counts a copy of `expr` that is to stand at the present depth, in the place of `span`.
    fn charge(&mut self, expr: &Expr, copies: usize, span: Span) -> Result<()> {
        let (size, height) = expr.size_and_height();
        self.growth += size * copies;
        if self.growth > MOST_GROWTH || self.depth + height > TALLEST_TREE {
            let message = "the expression is too large once its functions are written out";
            return Err(self.source.error(span, message, "nest fewer calls"));
        }
        self.vocabulary.room.map_or(Ok(()), |room| room.spend(size * copies, self.source))
    }

    fn expand(&mut self, expr: &mut Expr) -> Result<()> {
        self.depth += 1;
        self.read_list(expr);
        match expr.kind {
            Kind::Name(_) | Kind::Set(_) => self.local(expr)?,
            Kind::Fold(_) => self.fold(expr)?,
            _ => {
                for child in expr.children_mut() {
                    self.expand(child)?;
                }
                self.rewrite(expr)?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// The list that `expr` names, if it names one.
    fn list(&self, expr: &Expr) -> Option<List> {
        let (Kind::Name(name) | Kind::Set(name)) = &expr.kind else { return None };
        let Vocabulary { coordinates, lists, formulas, .. } = self.vocabulary;
        if self.locals.iter().any(|local| local.0 == *name) {
            return None;
        }
        let is_taken =
            self.scope.variables.contains(name) || formulas.iter().any(|it| it.name == *name);
        match lists.contains(name) {
            true => Some(List::Handle(handle_of(name))),
            false => (name == WHOLE_LIST && !coordinates.is_empty() && !is_taken)
                .then_some(List::Coordinates),
        }
    }

    fn length(&self, list: &List) -> Expr {
        match list {
            List::Handle(handle) => Expr::length_of(handle),
            List::Coordinates => Expr::number(self.vocabulary.coordinates.len() as i64),
        }
    }

    /// Rewrites `len(heaps)`, and makes a loop of `sum(heaps)` and its like.
    fn read_list(&self, expr: &mut Expr) {
        match &expr.kind {
            Kind::Call(name, _) if self.is_users_function(name) => {}
            Kind::Call(name, arguments) if name == "len" && arguments.len() == 1 => {
                if let Some(list) = self.list(&arguments[0]) {
                    *expr = self.length(&list).placed_at(expr.span);
                }
            }
            _ => {
                if let Some(fold) = expr.as_loop(|it| self.list(it).is_some()) {
                    *expr = fold;
                }
            }
        }
    }

    fn local(&mut self, expr: &mut Expr) -> Result<()> {
        let (Kind::Name(name) | Kind::Set(name)) = &expr.kind else { return Ok(()) };
        if self.list(expr).is_some() {
            let message = format!("`{name}` is a list, and a number goes here");
            let hint = format!(
                "write len({name}), sum({name}), xor({name}), max({name}) or a loop over it"
            );
            return Err(self.source.error(expr.span, message, hint));
        }
        let Some((_, value)) = self.locals.iter().rfind(|local| local.0 == *name) else {
            if let Some(formula) = self.vocabulary.formulas.iter().find(|it| it.name == *name) {
                expr.kind = self.call(formula, Vec::new(), expr.span)?;
            }
            return Ok(());
        };
        if let Kind::Set(_) = expr.kind {
            let message = format!("`{name}` is a number, and a set goes here");
            return Err(self.source.error(expr.span, message, "write 1..n or {1, 4}"));
        }
        expr.kind = value.kind.clone();
        self.charge(expr, 1, expr.span)
    }

    /// Expands `expr` with `locals` in the place of those in force.
    fn expand_with(&mut self, locals: Vec<(String, Expr)>, expr: &mut Expr) -> Result<()> {
        self.charge(expr, 1, expr.span)?;
        let outer = std::mem::replace(&mut self.locals, locals);
        self.expand(expr)?;
        self.locals = outer;
        Ok(())
    }

    /// Rewrites an expression whose children are expanded.
    fn rewrite(&mut self, expr: &mut Expr) -> Result<()> {
        let span = expr.span;
        // What a loop's value or an argument rules out is dropped, so that no prover meets it.
        let is_copy = !self.locals.is_empty();
        expr.kind = match &mut expr.kind {
            Kind::Call(name, arguments) => match (self.definition(name), &arguments[..]) {
                (Some(definition), _) => self.call(definition, std::mem::take(arguments), span)?,
                (_, [index]) if name == "h" && !self.is_users_function(name) => {
                    let Some(coordinate) = self.coordinate(index, span)? else { return Ok(()) };
                    coordinate
                }
                _ => return Ok(()),
            },
            Kind::In(value, members) => {
                let mut tests = Vec::new();
                members.retain(|member| {
                    let Some(set) = self.scope.named_set(member) else { return true };
                    tests.push(set.test(value, span));
                    false
                });
                if tests.is_empty() {
                    return Ok(());
                }
                self.charge(value, 4 * tests.len(), span)?;
                if !members.is_empty() {
                    tests.push(Expr { kind: Kind::In(value.clone(), members.clone()), span });
                }
                Kind::Or(tests)
            }
            Kind::If { condition, then, otherwise } if is_copy => {
                let Some(truth) = self.scope.constant(condition) else { return Ok(()) };
                let taken = if truth != 0 { then } else { otherwise };
                std::mem::replace(&mut taken.kind, Kind::Number(0))
            }
            Kind::And(parts) if is_copy => Kind::And(self.cut_short(std::mem::take(parts), false)),
            Kind::Or(parts) if is_copy => Kind::Or(self.cut_short(std::mem::take(parts), true)),
            _ => return Ok(()),
        };
        Ok(())
    }

    /// Drops the parts after the first whose truth is always `ending`.
    fn cut_short(&self, mut parts: Vec<Expr>, ending: bool) -> Vec<Expr> {
        let ends = |part: &Expr| self.scope.constant(part).is_some_and(|it| (it != 0) == ending);
        parts.truncate(parts.iter().position(ends).map_or(parts.len(), |last| last + 1));
        parts
    }

    fn call(&mut self, definition: &Definition, arguments: Vec<Expr>, span: Span) -> Result<Kind> {
        let Definition { name, parameters, body } = definition;
        if arguments.len() != parameters.len() {
            let (wanted, given) = (parameters.len(), arguments.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let wanted = format!("{wanted} argument{plural}, not {given}");
            return Err(self.source.takes(span, name, &wanted, &parameters.join(", ")));
        }
        // The body may come from another text than the call.
        let mut body = Expr::clone(body);
        body.for_each_mut(&mut |part| part.span = span);
        self.expand_with(parameters.iter().cloned().zip(arguments).collect(), &mut body)?;
        Ok(body.kind)
    }

    /// `h(index)`, or `None` where there are no coordinates.
    fn coordinate(&mut self, index: &Expr, span: Span) -> Result<Option<Kind>> {
        if !self.vocabulary.lists.is_empty() {
            self.charge(index, 1, span)?;
            let handle = handle_of(WHOLE_LIST);
            let place = Expr::binary(Binary::Index, index.clone(), Expr::length_of(&handle));
            return Ok(Some(Expr::entry_of(&handle, Expr { span, ..place }).placed_at(span).kind));
        }
        let names = self.vocabulary.coordinates;
        if names.is_empty() {
            return Ok(None);
        }
        let place = self.scope.constant(index).and_then(|it| usize::try_from(it).ok());
        if let Some(name) = place.and_then(|place| names.get(place.checked_sub(1)?)) {
            return Ok(Some(Kind::Name(name.clone())));
        }
        self.charge(index, names.len(), span)?;
        let exists = Expr::binary(Binary::Index, index.clone(), Expr::number(names.len() as i64));
        let chosen =
            Expr::conditional(choice(names, 0..names.len(), index), exists, Expr::number(0));
        Ok(Some(chosen.placed_at(span).kind))
    }

    fn fold(&mut self, expr: &mut Expr) -> Result<()> {
        let span = expr.span;
        let Kind::Fold(fold) = &mut expr.kind else { return Ok(()) };
        let list = if let [(only, None)] = &fold.members[..] { self.list(only) } else { None };
        if let Some(list) = &list {
            let [first, last] = [Expr::number(1), self.length(list)].map(|it| it.placed_at(span));
            fold.members = vec![(first, Some(last))];
        }
        for (first, last) in &mut fold.members {
            [first].into_iter().chain(last).try_for_each(|bound| self.expand(bound))?;
        }
        // The loop gets a name that no text can spell, so that it hides no argument's names.
        self.loops += 1;
        let fresh = format!("{}#{}", fold.name.split('#').next().unwrap_or_default(), self.loops);
        let place = Expr::name(&fresh).placed_at(span);
        let value = match list {
            None => place,
            Some(List::Handle(handle)) => Expr::entry_of(&handle, place).placed_at(span),
            Some(List::Coordinates) => {
                Expr { kind: self.coordinate(&place, span)?.expect("there are some"), span }
            }
        };
        self.locals.push((std::mem::replace(&mut fold.name, fresh), value));
        fold.conditions.iter_mut().chain([&mut fold.body]).try_for_each(|it| self.expand(it))?;
        self.locals.pop();
        self.index_set(fold)?;
        if let Some(terms) = self.written_out(fold, span)? {
            *expr = fold.operation.join(terms, span);
        }
        Ok(())
    }

    /// Makes a loop over a named set a loop over a range.
    fn index_set(&mut self, fold: &mut FoldExpr) -> Result<()> {
        let [(member, None)] = &fold.members[..] else { return Ok(()) };
        let Some(set) = self.scope.named_set(member) else { return Ok(()) };
        let facts = Facts { conditions: fold.conditions.clone(), inner: Vec::new() };
        let indexed = set.indexed(&fold.name, &facts, member.span, self.source)?;
        for part in fold.conditions.iter_mut().chain([&mut fold.body]) {
            self.expand_with(vec![(fold.name.clone(), indexed.value.clone())], part)?;
        }
        fold.conditions.splice(..0, indexed.condition);
        fold.members = indexed.members;
        Ok(())
    }

    /// The terms of `fold`, if its values are constant and few.
    fn written_out(&mut self, fold: &FoldExpr, span: Span) -> Result<Option<Vec<Expr>>> {
        let term = fold.term();
        let most = WRITTEN_OUT.saturating_sub(self.growth) / term.size_and_height().0;
        let mut values = Vec::new();
        for (first, last) in &fold.members {
            let ends = [first, last.as_ref().unwrap_or(first)].map(|it| self.scope.constant(it));
            let [Some(first), Some(last)] = ends else { return Ok(None) };
            values.extend((first..=last).take(most + 1));
            if values.len() > most {
                return Ok(None);
            }
        }
        let has_gaps = fold.operation.is_extreme() && !fold.conditions.is_empty();
        if has_gaps || fold.operation == Fold::Min && values.is_empty() {
            return Ok(None);
        }
        let copy = |value| {
            let mut term = term.clone();
            let value = Expr::number(value).placed_at(span);
            self.expand_with(vec![(fold.name.clone(), value)], &mut term).map(|()| term)
        };
        values.into_iter().map(copy).collect::<Result<_>>().map(Some)
    }
}

/// The name whose place, from 1, is `index`, by halving the `places` that it may have.
fn choice(names: &[String], places: Range<usize>, index: &Expr) -> Expr {
    if places.len() == 1 {
        return Expr::name(&names[places.start]);
    }
    let middle = places.start.midpoint(places.end);
    let is_early = Expr::compare(index.clone(), Comparison::AtMost, Expr::number(middle as i64));
    let [early, late] =
        [places.start..middle, middle..places.end].map(|it| choice(names, it, index));
    Expr::conditional(early, is_early, late)
}
