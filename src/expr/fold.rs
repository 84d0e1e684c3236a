//! `all`, `any`, `sum`, `xor`, `max` and `min` over a loop: as written, and compiled.

use std::cell::Cell;

use super::operators::{Binary, Undefined};
use super::program::{Integer, Lookup, Node, Stop};
use super::source::Span;
use super::syntax::{Binding, Expr, Kind, Members};

/// The most values that a fold and the folds inside it may take for one position.
const MOST_STEPS: u64 = 100_000_000;

/// How the values of a loop are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Fold {
    All,
    Any,
    Sum,
    Xor,
    /// 0 if the loop takes no value.
    Max,
    /// A fault if the loop takes no value.
    Min,
}

impl Fold {
    pub(super) const ALL: [Self; 6] =
        [Self::All, Self::Any, Self::Sum, Self::Xor, Self::Max, Self::Min];

    pub(crate) fn spelling(self) -> &'static str {
        self.into()
    }

    /// Whether it is `max` or `min`, for which no value changes nothing.
    pub(crate) fn is_extreme(self) -> bool {
        matches!(self, Self::Max | Self::Min)
    }

    /// The operator that joins two values, unless they are truths.
    fn operator(self) -> Binary {
        match self {
            Self::Sum => Binary::Add,
            Self::Xor => Binary::Xor,
            Self::Max => Binary::Max,
            Self::Min => Binary::Min,
            Self::All | Self::Any => unreachable!("truths are joined by `and` and `or`"),
        }
    }

    /// The result of a loop that takes no value.
    pub(crate) fn neutral(self) -> i64 {
        (self == Self::All).into()
    }

    /// The same as a fold over `parts`, written with operators. Sums are paired off, to keep the
    /// tree low.
    pub(crate) fn join(self, mut parts: Vec<Expr>, span: Span) -> Expr {
        let kind = match (self, parts.len()) {
            (_, 0) => Kind::Number(self.neutral()),
            (Self::All, _) => Kind::And(parts),
            (Self::Any, _) => Kind::Or(parts),
            (_, 1) => parts.remove(0).kind,
            (_, len) => {
                let later = self.join(parts.split_off(len.div_ceil(2)), span);
                Kind::Binary(self.operator(), self.join(parts, span).into(), later.into())
            }
        };
        Expr { kind, span }
    }
}

/// `operation(body for name in members if condition …)`. Each further `for` is a fold in the body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FoldExpr {
    pub(crate) operation: Fold,
    pub(crate) name: String,
    pub(crate) members: Members,
    pub(crate) conditions: Vec<Expr>,
    pub(crate) body: Expr,
}

impl FoldExpr {
    /// Puts numbers in the place of the bound names. Inside the loop, its own name hides a bound one.
    pub(super) fn bind(&mut self, bindings: &[(String, Binding)]) {
        let splice = |(first, last): &(Expr, Option<Expr>)| match (first.as_set(bindings), last) {
            (Some(set), None) => {
                set.iter().map(|&it| (Expr::number(it).placed_at(first.span), None)).collect()
            }
            _ => {
                vec![(first.substitute(bindings), last.as_ref().map(|it| it.substitute(bindings)))]
            }
        };
        self.members = self.members.iter().flat_map(splice).collect();
        let inside: Vec<_> = bindings.iter().filter(|it| it.0 != self.name).cloned().collect();
        self.conditions.iter_mut().chain([&mut self.body]).for_each(|part| part.bind(&inside));
    }

    /// The body where the conditions hold, and elsewhere the value that changes nothing. That is 0
    /// for `max` and `min` too, where it is mostly wrong.
    pub(crate) fn term(&self) -> Expr {
        if self.conditions.is_empty() {
            return self.body.clone();
        }
        let (condition, span) = (Kind::And(self.conditions.clone()), self.body.span);
        let neutral = Expr { kind: Kind::Number(self.operation.neutral()), span };
        Expr::conditional(self.body.clone(), Expr { kind: condition, span }, neutral)
    }
}

/// A fold over one range that is not constant, or too long to write out.
#[derive(Clone, Debug)]
pub(crate) struct FoldNode {
    pub(crate) operation: Fold,
    /// The variable as which `body` reads the loop's value. It follows all that are in scope.
    pub(crate) slot: usize,
    pub(crate) first: Node,
    pub(crate) last: Node,
    /// Only `max` and `min` have one. The others have their conditions in the body.
    pub(crate) condition: Option<Node>,
    pub(crate) body: Node,
    pub(crate) span: Span,
}

thread_local! {
    /// The steps of the outermost fold that this thread is evaluating, if there is one.
    static STEPS: Cell<Option<u64>> = const { Cell::new(None) };
}

impl FoldNode {
    pub(super) fn value<N: Integer>(
        &self,
        variables: &[i64],
        tables: &impl Lookup,
    ) -> Result<N, Stop> {
        let is_outermost = STEPS.get().is_none();
        let total = self.total(variables, tables);
        if is_outermost {
            STEPS.set(None);
        }
        total
    }

    fn total<N: Integer>(&self, variables: &[i64], tables: &impl Lookup) -> Result<N, Stop> {
        let fault = Stop::at(self.span);
        let end = |end: &Node| end.value::<N>(variables, tables)?.small().map_err(&fault);
        let (mut variables, mut total) = (variables.to_vec(), N::from(self.operation.neutral()));
        variables.resize(self.slot + 1, 0);
        let mut is_empty = true;
        for value in end(&self.first)?..=end(&self.last)? {
            let steps = STEPS.get().unwrap_or(0) + 1;
            STEPS.set(Some(steps));
            if steps > MOST_STEPS {
                return Err(fault(Undefined::TooManySteps));
            }
            variables[self.slot] = value;
            if let Some(condition) = &self.condition
                && !condition.value::<N>(&variables, tables)?.is_true()
            {
                continue;
            }
            let term: N = self.body.value(&variables, tables)?;
            total = match self.operation {
                Fold::All | Fold::Any if term.is_true() == total.is_true() => total,
                Fold::All | Fold::Any => return Ok(N::of_truth(term.is_true())),
                Fold::Max | Fold::Min if is_empty => term,
                other => N::binary(other.operator(), total, term).map_err(&fault)?,
            };
            is_empty = false;
        }
        if is_empty && self.operation == Fold::Min {
            Err(fault(Undefined::NoLeast))
        } else {
            Ok(total)
        }
    }
}
