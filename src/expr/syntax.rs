//! The syntax tree.

use super::fold::FoldExpr;
use super::operators::{Binary, Comparison, Unary};
use super::source::Span;

/// An expression. Equality ignores spans, and it displays with as few parentheses as it can.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Expr {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

/// Truth is any number but 0. Comparisons, `in`, `and`, `or` and `not` give 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number(i64),
    Name(String),
    Unary(Unary, Box<Expr>),
    /// `max(a, b, c)` is `max(max(a, b), c)`.
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// `a < b <= c`, which stops at the first link that fails.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// `a in {b, c}`, which evaluates every member. `a in b..c` is read as `b <= a <= c`.
    In(Box<Expr>, Vec<Expr>),
    /// A set by its name, as in `a in S` or `max(S)`. [`Expr::substitute`] removes it.
    Set(String),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// A table lookup, such as `G(n - 1)`.
    Call(String, Vec<Expr>),
    /// `all`, `any`, `sum`, `xor`, `max` or `min` over a loop.
    Fold(Box<FoldExpr>),
}

/// What follows `in`: single numbers, and ranges that include both ends.
pub(crate) type Members = Vec<(Expr, Option<Expr>)>;

/// What a parameter or a name of a family stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Number(i64),
    /// Ascending.
    Set(Vec<i64>),
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl From<Kind> for Expr {
    fn from(kind: Kind) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl Expr {
    pub(crate) fn number(value: i64) -> Self {
        Kind::Number(value).into()
    }

    pub(crate) fn name(name: &str) -> Self {
        Kind::Name(name.to_owned()).into()
    }

    pub(crate) fn unary(operator: Unary, operand: Self) -> Self {
        Self { span: operand.span, kind: Kind::Unary(operator, operand.into()) }
    }

    pub(crate) fn binary(operator: Binary, left: Self, right: Self) -> Self {
        let span = left.span.to(right.span);
        Self { span, kind: Kind::Binary(operator, left.into(), right.into()) }
    }

    pub(crate) fn compare(left: Self, comparison: Comparison, right: Self) -> Self {
        let span = left.span.to(right.span);
        Self { span, kind: Kind::Compare(left.into(), vec![(comparison, right)]) }
    }

    /// True where all `conditions` are.
    pub(crate) fn all(conditions: Vec<Self>) -> Self {
        Self::joined(conditions, Kind::And, 1)
    }

    /// True where any of the `conditions` is.
    pub(crate) fn any(conditions: Vec<Self>) -> Self {
        Self::joined(conditions, Kind::Or, 0)
    }

    fn joined(mut parts: Vec<Self>, join: fn(Vec<Self>) -> Kind, empty: i64) -> Self {
        if parts.len() > 1 {
            join(parts).into()
        } else {
            parts.pop().unwrap_or(Self::number(empty))
        }
    }

    /// `then if condition else otherwise`.
    pub(crate) fn conditional(then: Self, condition: Self, otherwise: Self) -> Self {
        let span = then.span.to(otherwise.span);
        let (condition, then, otherwise) = (condition.into(), then.into(), otherwise.into());
        Self { span, kind: Kind::If { condition, then, otherwise } }
    }

    /// The expressions directly inside this one.
    pub(crate) fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Number(_) | Kind::Name(_) | Kind::Set(_) => Vec::new(),
            Kind::Unary(_, operand) => vec![operand],
            Kind::Binary(_, left, right) => vec![left, right],
            Kind::Compare(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.1)).collect()
            }
            Kind::In(value, members) => [&**value].into_iter().chain(members).collect(),
            Kind::And(parts) | Kind::Or(parts) | Kind::Call(_, parts) => parts.iter().collect(),
            Kind::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Kind::Fold(fold) => {
                let ends = fold.members.iter().flat_map(|it| [&it.0].into_iter().chain(&it.1));
                ends.chain(&fold.conditions).chain([&fold.body]).collect()
            }
        }
    }

    pub(crate) fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            Kind::Number(_) | Kind::Name(_) | Kind::Set(_) => Vec::new(),
            Kind::Unary(_, operand) => vec![operand],
            Kind::Binary(_, left, right) => vec![left, right],
            Kind::Compare(first, links) => {
                [&mut **first].into_iter().chain(links.iter_mut().map(|link| &mut link.1)).collect()
            }
            Kind::In(value, members) => [&mut **value].into_iter().chain(members).collect(),
            Kind::And(parts) | Kind::Or(parts) | Kind::Call(_, parts) => parts.iter_mut().collect(),
            Kind::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Kind::Fold(fold) => {
                let FoldExpr { members, conditions, body, .. } = &mut **fold;
                let ends =
                    members.iter_mut().flat_map(|(first, last)| [first].into_iter().chain(last));
                ends.chain(conditions).chain([body]).collect()
            }
        }
    }

    /// Visits every expression inside this one, and then this one.
    pub(crate) fn for_each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.children_mut().into_iter().for_each(|child| child.for_each_mut(visit));
        visit(self);
    }

    /// Puts `value` wherever the variable `name` occurs. No fold inside may bind that name.
    pub(crate) fn replace(&mut self, name: &str, value: &Self) {
        self.for_each_mut(&mut |part| {
            if matches!(&part.kind, Kind::Name(found) if found == name) {
                part.kind = value.kind.clone();
            }
        });
    }

    /// With `span` for the whole, and for every part that was built and has no true span.
    pub(crate) fn placed_at(mut self, span: Span) -> Self {
        self.for_each_mut(&mut |part| {
            if part.span.start < span.start || part.span.end <= part.span.start {
                part.span = span;
            }
        });
        Self { span, ..self }
    }

    /// The number of nodes, and the most on a path from the top.
    pub(super) fn size_and_height(&self) -> (usize, usize) {
        let children = self.children().into_iter().map(Self::size_and_height);
        children.fold((1, 1), |own, child| (own.0 + child.0, own.1.max(child.1 + 1)))
    }

    /// Whether `test` holds for this expression or any inside it.
    pub(crate) fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.contains(test))
    }

    /// Whether the variable `name` occurs.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.contains(&|expr| matches!(&expr.kind, Kind::Name(found) if found == name))
    }

    /// Whether `name` occurs, as a number or as a set.
    pub(crate) fn uses(&self, name: &str) -> bool {
        self.contains(&|expr| matches!(&expr.kind, Kind::Name(it) | Kind::Set(it) if it == name))
    }

    /// The conditions that `and` joins in this one, or else this one alone.
    pub(crate) fn conjuncts(&self) -> Vec<Self> {
        match &self.kind {
            Kind::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self.clone()],
        }
    }

    /// The members, if this is the name of a bound set.
    pub(crate) fn as_set<'a>(&self, bindings: &'a [(String, Binding)]) -> Option<&'a [i64]> {
        let (Kind::Set(name) | Kind::Name(name)) = &self.kind else { return None };
        match bindings.iter().find(|entry| entry.0 == *name)? {
            (_, Binding::Set(members)) => Some(members),
            _ => None,
        }
    }

    /// A copy with numbers in the place of the bound names.
    pub(crate) fn substitute(&self, bindings: &[(String, Binding)]) -> Self {
        let mut copy = self.clone();
        copy.bind(bindings);
        copy
    }

    pub(super) fn bind(&mut self, bindings: &[(String, Binding)]) {
        let span = self.span;
        let number = |value: i64| Self { kind: Kind::Number(value), span };
        match &mut self.kind {
            Kind::Name(name) => match bindings.iter().find(|entry| entry.0 == *name) {
                Some((_, Binding::Number(value))) => self.kind = Kind::Number(*value),
                Some((_, Binding::Set(_))) => self.kind = Kind::Set(name.clone()),
                None => {}
            },
            // In `max(S, n)` a set stands for its members, so an empty one leaves the other operand.
            Kind::Binary(function, left, right) if Binary::FUNCTIONS.contains(function) => {
                if left.as_set(bindings) == Some(&[]) {
                    left.clone_from(right);
                } else if right.as_set(bindings) == Some(&[]) {
                    right.clone_from(left);
                }
                let join = |a, b| function.exact(a, b).unwrap_or(a);
                for operand in [left, right] {
                    let members = operand.as_set(bindings).unwrap_or_default();
                    if let Some(value) = members.iter().copied().reduce(join) {
                        **operand = number(value);
                    }
                }
            }
            Kind::In(_, members) => {
                let splice = |member: Self| match member.as_set(bindings) {
                    Some(set) => set.iter().copied().map(number).collect(),
                    None => vec![member],
                };
                *members = members.drain(..).flat_map(splice).collect();
            }
            Kind::Fold(fold) => return fold.bind(bindings),
            _ => {}
        }
        self.children_mut().into_iter().for_each(|child| child.bind(bindings));
    }
}
