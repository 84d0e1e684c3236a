//! Checking names, and working out what is constant.

use std::ops::RangeInclusive;

use itertools::chain;

use super::fold::{Fold, FoldExpr, FoldNode};
use super::operators::{Binary, Unary};
use super::program::{NoTables, Node, Program, Stop};
use super::sets::NamedSet;
use super::source::{Source, Span};
use super::syntax::{Binding, Expr, Kind, Members};
use crate::error::{Error, Result};

/// The names that an expression may use. Functions have names of their own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    /// In the order in which evaluation is given their values. They hide constants.
    pub(crate) variables: Vec<String>,
    pub(crate) constants: Vec<(String, i64)>,
    /// The name and number of arguments of each [`Lookup`](super::Lookup) function, by index.
    pub(crate) functions: Vec<(String, usize)>,
}

impl Scope {
    pub(crate) fn of<S: AsRef<str>>(variables: impl IntoIterator<Item = S>) -> Self {
        let variables = variables.into_iter().map(|name| name.as_ref().to_owned()).collect();
        Self { variables, ..Self::default() }
    }

    /// Compiles `expr`, whose spans point into `source`. One that was built has the default source.
    pub(crate) fn compile(&self, expr: &Expr, source: &Source) -> Result<Program> {
        let expanded = self.expanded(expr, source)?;
        let root =
            Compiler { scope: self, source }.node(expanded.as_ref().unwrap_or(expr), true)?;
        Ok(Program { root, source: source.clone() })
    }

    /// The value of `expr`, if it has one and reads no variable, table or loop.
    pub(crate) fn constant(&self, expr: &Expr) -> Option<i64> {
        let varies = |part: &Expr| match &part.kind {
            Kind::Name(name) => self.constants.iter().all(|constant| constant.0 != *name),
            kind => matches!(kind, Kind::Set(_) | Kind::Call(..) | Kind::Fold(_)),
        };
        let compiler = Compiler { scope: self, source: &Source::default() };
        if expr.contains(&varies) {
            return None;
        }
        compiler.node(expr, false).ok()?.constant()
    }

    /// Whether a user may give `name` to a function: it is no built-in one that keeps its name.
    pub(crate) fn may_define(name: &str) -> bool {
        !reserved_names().contains(&name)
    }

    /// As [`Scope::compile`], with numbers in the place of the bound names.
    pub(crate) fn compile_with(
        mut self,
        expr: &Expr,
        bindings: &[(String, Binding)],
        source: &Source,
    ) -> Result<Program> {
        let expr = expr.substitute(bindings);
        self.compile(&expr, source).or_else(|_| {
            // These names have already been replaced by numbers. They are added only so that an
            // error's hint can list them.
            self.constants.extend(bindings.iter().map(|(name, _)| (name.clone(), 0)));
            self.compile(&expr, source)
        })
    }

    /// The value of an expression whose names are all bound.
    pub(crate) fn value(
        expr: &Expr,
        bindings: &[(String, Binding)],
        source: &Source,
    ) -> Result<i64> {
        let program = Self::default().compile_with(expr, bindings, source)?;
        let value = program.evaluate(&[], &NoTables);
        Ok(value.map_err(|fault| program.error(fault, "this place"))?.unwrap_or_default())
    }

    /// The numbers of a set whose names are all bound, as ascending ranges that share none.
    pub(crate) fn runs(
        members: &Members,
        bindings: &[(String, Binding)],
        source: &Source,
    ) -> Result<Vec<RangeInclusive<i64>>> {
        let mut runs = Vec::new();
        for (first, last) in members {
            if let (Some(set), None) = (first.as_set(bindings), last) {
                runs.extend(set.iter().map(|&member| member..=member));
                continue;
            }
            let first = Self::value(first, bindings, source)?;
            let last =
                last.as_ref().map_or(Ok(first), |last| Self::value(last, bindings, source))?;
            runs.extend((first <= last).then_some(first..=last));
        }
        runs.sort_by_key(|run| *run.start());
        runs.dedup_by(|next, run| {
            let overlaps = next.start() <= run.end();
            if overlaps {
                *run = *run.start()..=*run.end().max(next.end());
            }
            overlaps
        });
        Ok(runs)
    }
}

/// The built-in functions that keep their names.
fn reserved_names<'a>() -> Vec<&'a str> {
    chain(Unary::FUNCTIONS.map(Unary::spelling), Binary::FUNCTIONS.map(Binary::spelling)).collect()
}

struct Compiler<'a> {
    scope: &'a Scope,
    source: &'a Source,
}

impl Compiler<'_> {
    /// A fault in a constant part that is `always` evaluated is an error now, before any work.
    fn node(&self, expr: &Expr, always: bool) -> Result<Node> {
        if let Kind::Fold(fold) = &expr.kind {
            return self.fold(fold, expr.span, always);
        }
        let children = expr.children();
        let unguarded = match expr.kind {
            Kind::And(_) | Kind::Or(_) | Kind::If { .. } => 1,
            Kind::Compare(..) => 2,
            _ => children.len(),
        };
        let mut operands = Vec::with_capacity(children.len());
        for (index, child) in children.into_iter().enumerate() {
            operands.push(self.node(child, always && index < unguarded)?);
        }
        self.assemble(expr, operands, always)
    }

    fn fold(&self, fold: &FoldExpr, span: Span, always: bool) -> Result<Node> {
        let is_extreme = fold.operation.is_extreme();
        let [(first, last)] = &fold.members[..] else {
            if is_extreme {
                let message =
                    format!("`{}` takes a loop over one range", fold.operation.spelling());
                return Err(self.source.error(span, message, "choose from a range with `if`"));
            }
            let (operation, name, body) = (fold.operation, &fold.name, fold.term());
            let each = fold.members.iter().map(|member| {
                let (name, members, body) = (name.clone(), vec![member.clone()], body.clone());
                let fold = FoldExpr { operation, name, members, conditions: Vec::new(), body };
                Expr { kind: Kind::Fold(fold.into()), span }
            });
            return self.node(&operation.join(each.collect(), span), always);
        };
        let mut scope = self.scope.clone();
        scope.variables.push(fold.name.clone());
        let inner = |expr: &Expr| Compiler { scope: &scope, source: self.source }.node(expr, false);
        let condition = is_extreme.then(|| inner(&Expr::all(fold.conditions.clone())));
        Ok(Node::Fold(Box::new(FoldNode {
            operation: fold.operation,
            slot: self.scope.variables.len(),
            first: self.node(first, always)?,
            last: self.node(last.as_ref().unwrap_or(first), always)?,
            condition: condition.transpose()?,
            body: inner(&if is_extreme { fold.body.clone() } else { fold.term() })?,
            span,
        })))
    }

    fn assemble(&self, expr: &Expr, operands: Vec<Node>, always: bool) -> Result<Node> {
        let constant = operands.iter().all(|operand| operand.constant().is_some());
        let mut operands = operands.into_iter();
        let mut next = || operands.next().expect("an operand per child");
        let node = match &expr.kind {
            Kind::Number(value) => Node::Constant(*value),
            Kind::Name(name) => return self.name(name, expr.span),
            Kind::Call(name, _) => return self.call(name, operands.collect(), expr.span),
            Kind::Set(name) => {
                let hint =
                    "a set, such as {1, 4}, follows `in`, or stands in min or max if not empty";
                return Err(self.source.error(expr.span, format!("`{name}` cannot go here"), hint));
            }
            Kind::Unary(Unary::V2, _) => {
                let of = |function, operand: Node| Node::Unary(function, operand.into(), expr.span);
                let length = of(Unary::Bitlen, of(Unary::Lowbit, next()));
                Node::Binary(Binary::Subtract, [length, Node::Constant(1)].into(), expr.span)
            }
            Kind::Unary(operator, _) => Node::Unary(*operator, next().into(), expr.span),
            Kind::Binary(operator, ..) => {
                Node::Binary(*operator, [next(), next()].into(), expr.span)
            }
            Kind::Compare(_, links) => {
                Node::Compare(next().into(), links.iter().map(|link| (link.0, next())).collect())
            }
            Kind::In(..) => {
                let sought = next().into();
                let mut constants: Vec<_> =
                    operands.as_slice().iter().filter_map(Node::constant).collect();
                constants.sort_unstable();
                Node::In(sought, constants, operands.filter(|o| o.constant().is_none()).collect())
            }
            Kind::And(_) => Node::Until(false, operands.collect()),
            Kind::Or(_) => Node::Until(true, operands.collect()),
            Kind::If { .. } => Node::If([next(), next(), next()].into()),
            Kind::Fold(_) => unreachable!("a fold has a scope of its own"),
        };
        match constant.then(|| node.value(&[], &NoTables)) {
            Some(Ok(value)) => Ok(Node::Constant(value)),
            Some(Err(Stop::Fault(fault))) if always => {
                let (cause, hint) = fault.cause.in_words();
                Err(self.source.error(fault.span, cause, hint))
            }
            _ => Ok(node),
        }
    }

    fn name(&self, name: &str, span: Span) -> Result<Node> {
        let Scope { variables, constants, .. } = self.scope;
        if let Some(index) = variables.iter().position(|variable| variable == name) {
            return Ok(Node::Variable(index));
        }
        if let Some((_, value)) = constants.iter().find(|constant| constant.0 == name) {
            return Ok(Node::Constant(*value));
        }
        let known = variables.iter().chain(constants.iter().map(|constant| &constant.0));
        let known: Vec<_> = known.map(|name| name.split('#').next().unwrap_or(name)).collect();
        if NamedSet::of(&Expr::name(name), |_| false).is_some() {
            return Err(self.misplaced_set(name, span));
        }
        if self.functions().contains(&name) && !known.contains(&&*name.to_lowercase()) {
            let message = format!("`{name}` is a function");
            return Err(self.source.error(span, message, format!("call it, as in {name}(n)")));
        }
        Err(self.unknown("name", name, span, &known))
    }

    fn call(&self, name: &str, arguments: Vec<Node>, span: Span) -> Result<Node> {
        let functions = &self.scope.functions;
        let Some(index) = functions.iter().position(|function| function.0 == name) else {
            return Err(self.unknown_function(name, span));
        };
        let (wanted, given) = (functions[index].1, arguments.len());
        if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("`{name}` takes {wanted} argument{plural}, not {given}");
            return Err(self.source.error(span, message, "give one number per coordinate"));
        }
        Ok(Node::Lookup(index, arguments))
    }

    fn misplaced_set(&self, name: &str, span: Span) -> Error {
        self.source.error(span, format!("`{name}` is a set"), "it stands alone after `in`")
    }

    fn unknown_function(&self, name: &str, span: Span) -> Error {
        let takes = |wanted, example| self.source.takes(span, name, wanted, example);
        match name {
            "divisors" => self.misplaced_set(name, span),
            "len" => takes("a list", "heaps"),
            "xor" => takes("two numbers or more, a loop or a list", "a, b"),
            "nimmul" => takes("2 arguments", "a, b"),
            _ if Unary::YIELDING.map(Unary::spelling).contains(&name) => takes("1 argument", "n"),
            _ if Fold::ALL.map(Fold::spelling).contains(&name) => {
                takes("a loop", "i for i in 1..n")
            }
            _ => {
                let span = Span { end: span.end.min(span.start + name.len()), ..span };
                self.unknown("function", name, span, &self.functions())
            }
        }
    }

    fn functions(&self) -> Vec<&str> {
        let given = self.scope.functions.iter().map(|function| function.0.as_str());
        let given = given.filter(|name| !name.contains('#'));
        let yielding = Unary::YIELDING.map(Unary::spelling);
        chain!(given, reserved_names(), yielding, ["nimmul"]).collect()
    }

    fn unknown(&self, what: &str, name: &str, span: Span, known: &[&str]) -> Error {
        let likeness =
            |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        let closest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match closest {
            Some(closest) if likeness(closest) > 0.85 => format!("did you mean `{closest}`?"),
            Some(_) => format!("the {what}s here are {}", known[..known.len().min(20)].join(", ")),
            None => "only numbers can go here".to_owned(),
        };
        self.source.error(span, format!("unknown {what} `{name}`"), hint)
    }
}
