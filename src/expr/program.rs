//! A compiled expression, and its plain evaluation, which the batches must agree with.

use std::fmt::Display;

use super::fold::FoldNode;
use super::operators::{Binary, Comparison, Unary, Undefined};
use super::source::{Source, Span};
use crate::error::Error;

/// The tables behind the functions of a [`Scope`](super::Scope).
pub(crate) trait Lookup {
    /// The value of the function with this index, or `None` outside its table.
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64>;
}

/// Stands for the tables when an expression calls no function that looks up a value.
pub(crate) struct NoTables;

impl Lookup for NoTables {
    fn get(&self, _: usize, _: &[i64]) -> Option<i64> {
        None
    }
}

/// An operation that has no value, such as a division by zero. See [`Program::error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) cause: Undefined,
    pub(crate) span: Span,
}

/// Why an evaluation ended without a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Outside,
    Fault(Fault),
}

impl Stop {
    pub(super) fn at(span: Span) -> impl Fn(Undefined) -> Self {
        move |cause| Self::Fault(Fault { cause, span })
    }

    #[inline(always)]
    pub(super) fn unless_outside<N>(self) -> Result<Option<N>, Fault> {
        if let Self::Fault(fault) = self { Err(fault) } else { Ok(None) }
    }
}

/// An expression with its names resolved and its constant parts worked out.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) root: Node,
    pub(super) source: Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Constant(i64),
    Variable(usize),
    Unary(Unary, Box<Node>, Span),
    Binary(Binary, Box<[Node; 2]>, Span),
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    /// The value, the constant members in ascending order, and the other members.
    In(Box<Node>, Vec<i64>, Vec<Node>),
    /// `or` if the truth that ends it is `true`, and otherwise `and`.
    Until(bool, Vec<Node>),
    /// The condition, then the two branches.
    If(Box<[Node; 3]>),
    Lookup(usize, Vec<Node>),
    Fold(Box<FoldNode>),
}

/// What an expression is evaluated in: 64 bits, or integers of any size.
pub(super) trait Integer: From<i64> + Ord {
    fn unary(operator: Unary, a: Self) -> Result<Self, Undefined>;

    fn binary(operator: Binary, a: Self, b: Self) -> Result<Self, Undefined>;

    /// The same number in 64 bits.
    fn small(&self) -> Result<i64, Undefined>;

    #[inline(always)]
    fn is_true(&self) -> bool {
        *self != 0.into()
    }

    #[inline(always)]
    fn of_truth(truth: bool) -> Self {
        i64::from(truth).into()
    }
}

impl Integer for i64 {
    #[inline(always)]
    fn unary(operator: Unary, a: Self) -> Result<Self, Undefined> {
        operator.exact(a)
    }

    #[inline(always)]
    fn binary(operator: Binary, a: Self, b: Self) -> Result<Self, Undefined> {
        operator.exact(a, b)
    }

    #[inline(always)]
    fn small(&self) -> Result<i64, Undefined> {
        Ok(*self)
    }
}

impl Program {
    /// The value for one setting of the scope's variables; `None` if a lookup left its table.
    #[inline]
    pub(crate) fn evaluate(
        &self,
        variables: &[i64],
        tables: &impl Lookup,
    ) -> Result<Option<i64>, Fault> {
        self.root.value(variables, tables).map(Some).or_else(Stop::unless_outside)
    }

    /// Another expression, whose faults are shown in the same source.
    pub(crate) fn with_root(&self, root: Node) -> Self {
        Self { root, source: self.source.clone() }
    }

    /// The error for a fault at `position`, which is worded like "n=5".
    pub(crate) fn error(&self, fault: Fault, position: impl Display) -> Error {
        let (cause, hint) = fault.cause.in_words();
        self.source.error(fault.span, format_args!("{cause} at {position}"), hint)
    }
}

impl Node {
    pub(crate) fn constant(&self) -> Option<i64> {
        if let Self::Constant(value) = *self { Some(value) } else { None }
    }

    /// Whether it is sure to read no variables but those whose index is `allowed`.
    pub(crate) fn reads_only(&self, allowed: &impl Fn(usize) -> bool) -> bool {
        !self.contains(&|node| match node {
            Self::Variable(index) => !allowed(*index),
            _ => matches!(node, Self::Lookup(..) | Self::Fold(_)),
        })
    }

    /// Whether `test` holds for this node or any inside it.
    pub(crate) fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let any = |nodes: &[Self]| nodes.iter().any(|node| node.contains(test));
        test(self)
            || match self {
                Self::Constant(_) | Self::Variable(_) => false,
                Self::Unary(_, operand, _) => operand.contains(test),
                Self::Binary(_, operands, _) => any(&operands[..]),
                Self::Compare(first, links) => {
                    first.contains(test) || links.iter().any(|link| link.1.contains(test))
                }
                Self::In(sought, _, others) => sought.contains(test) || any(others),
                Self::Until(_, parts) | Self::Lookup(_, parts) => any(parts),
                Self::If(parts) => any(&parts[..]),
                Self::Fold(fold) => {
                    let parts = [&fold.first, &fold.last, &fold.body].into_iter();
                    parts.chain(&fold.condition).any(|it| it.contains(test))
                }
            }
    }

    /// Puts each of `nodes` in the place of the variable with its index.
    pub(crate) fn substitute(&mut self, nodes: &[Self]) {
        let each = |inside: &mut [Self]| inside.iter_mut().for_each(|it| it.substitute(nodes));
        match self {
            Self::Variable(index) if *index < nodes.len() => *self = nodes[*index].clone(),
            Self::Constant(_) | Self::Variable(_) => {}
            Self::Unary(_, operand, _) => operand.substitute(nodes),
            Self::Binary(_, operands, _) => each(&mut operands[..]),
            Self::Compare(first, links) => {
                first.substitute(nodes);
                links.iter_mut().for_each(|link| link.1.substitute(nodes));
            }
            Self::In(sought, _, others) => {
                sought.substitute(nodes);
                each(others);
            }
            Self::Until(_, parts) | Self::Lookup(_, parts) => each(parts),
            Self::If(parts) => each(&mut parts[..]),
            Self::Fold(fold) => {
                let FoldNode { first, last, body, condition, .. } = &mut **fold;
                [first, last, body]
                    .into_iter()
                    .chain(condition)
                    .for_each(|it| it.substitute(nodes));
            }
        }
    }

    /// The value for these `variables`, unless it has a fault or looks up a table.
    pub(crate) fn value_at(&self, variables: &[i64]) -> Option<i64> {
        self.value(variables, &NoTables).ok()
    }

    #[inline(always)]
    pub(super) fn value<N: Integer>(
        &self,
        variables: &[i64],
        tables: &impl Lookup,
    ) -> Result<N, Stop> {
        match *self {
            Self::Constant(value) => Ok(value.into()),
            Self::Variable(index) => Ok(variables[index].into()),
            _ => self.compound(variables, tables),
        }
    }

    fn compound<N: Integer>(&self, variables: &[i64], tables: &impl Lookup) -> Result<N, Stop> {
        let value = |node: &Self| node.value::<N>(variables, tables);
        match self {
            Self::Constant(_) | Self::Variable(_) => value(self),
            Self::Unary(operator, a, span) => {
                N::unary(*operator, value(a)?).map_err(Stop::at(*span))
            }
            Self::Binary(operator, pair, span) => {
                N::binary(*operator, value(&pair[0])?, value(&pair[1])?).map_err(Stop::at(*span))
            }
            Self::Compare(first, links) => {
                let mut left = value(first)?;
                for (comparison, next) in links {
                    let right = value(next)?;
                    if !comparison.holds(&left, &right) {
                        return Ok(0.into());
                    }
                    left = right;
                }
                Ok(1.into())
            }
            Self::In(sought, constants, others) => {
                let sought = value(sought)?;
                let mut found = sought.small().is_ok_and(|it| constants.binary_search(&it).is_ok());
                for other in others {
                    found |= value(other)? == sought;
                }
                Ok(N::of_truth(found))
            }
            Self::Until(ending, parts) => {
                for part in parts {
                    if value(part)?.is_true() == *ending {
                        return Ok(N::of_truth(*ending));
                    }
                }
                Ok(N::of_truth(!ending))
            }
            Self::If(parts) => value(&parts[if value(&parts[0])?.is_true() { 1 } else { 2 }]),
            Self::Fold(fold) => fold.value(variables, tables),
            Self::Lookup(function, arguments) => {
                let argument = |node| value(node)?.small().map_err(|_| Stop::Outside);
                // Lists are read an entry at a time, which must not allocate.
                let found = match &arguments[..] {
                    [only] => tables.get(*function, &[argument(only)?]),
                    [first, second] => {
                        tables.get(*function, &[argument(first)?, argument(second)?])
                    }
                    all => tables
                        .get(*function, &all.iter().map(argument).collect::<Result<Vec<_>, _>>()?),
                };
                found.map(N::from).ok_or(Stop::Outside)
            }
        }
    }
}
