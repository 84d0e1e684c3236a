//! `all`, `any`, `sum` and `xor` over a loop: as written, and compiled.

use std::cell::Cell;

use super::operators::{Binary, Undefined};
use super::program::{Lookup, Node, Stop};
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
}

impl Fold {
    pub(super) const ALL: [Self; 4] = [Self::All, Self::Any, Self::Sum, Self::Xor];

    pub(super) fn spelling(self) -> &'static str {
        self.into()
    }

    /// The result of a loop that takes no value.
    pub(super) fn neutral(self) -> i64 {
        (self == Self::All).into()
    }

    /// The same as a fold over `parts`, written with operators. Sums are paired off, to keep the
    /// tree low.
    pub(super) fn join(self, mut parts: Vec<Expr>, span: Span) -> Expr {
        let kind = match (self, parts.len()) {
            (_, 0) => Kind::Number(self.neutral()),
            (Self::All, _) => Kind::And(parts),
            (Self::Any, _) => Kind::Or(parts),
            (_, 1) => parts.remove(0).kind,
            (_, len) => {
                let later = self.join(parts.split_off(len.div_ceil(2)), span);
                let operator = if self == Self::Sum { Binary::Add } else { Binary::Xor };
                Kind::Binary(operator, self.join(parts, span).into(), later.into())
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

    /// The body where the conditions hold, and elsewhere the value that changes nothing.
    pub(super) fn term(&self) -> Expr {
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
    pub(crate) body: Node,
    pub(crate) span: Span,
}

thread_local! {
    /// The steps of the outermost fold that this thread is evaluating, if there is one.
    static STEPS: Cell<Option<u64>> = const { Cell::new(None) };
}

impl FoldNode {
    pub(super) fn value(&self, variables: &[i64], tables: &impl Lookup) -> Result<i64, Stop> {
        let range = self.first.value(variables, tables)?..=self.last.value(variables, tables)?;
        let mut variables = variables.to_vec();
        variables.resize(self.slot + 1, 0);
        let mut total = self.operation.neutral();
        self.for_each(range, |value| {
            variables[self.slot] = value;
            let term = self.body.value(&variables, tables)?;
            total = match self.operation {
                Fold::All | Fold::Any => (term != 0).into(),
                Fold::Sum => Binary::Add.exact(total, term).map_err(Stop::at(self.span))?,
                Fold::Xor => total ^ term,
            };
            Ok(!matches!((self.operation, total), (Fold::All, 0) | (Fold::Any, 1)))
        })?;
        Ok(total)
    }

    /// Visits `range` for as long as `visit` returns true, within [`MOST_STEPS`].
    pub(super) fn for_each(
        &self,
        range: std::ops::RangeInclusive<i64>,
        mut visit: impl FnMut(i64) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let is_outermost = STEPS.get().is_none();
        let mut step = |value| {
            let steps = STEPS.get().unwrap_or(0) + 1;
            STEPS.set(Some(steps));
            if steps > MOST_STEPS {
                return Err(Stop::at(self.span)(Undefined::TooManySteps));
            }
            visit(value)
        };
        let end = range.into_iter().map(&mut step).find(|goes_on| *goes_on != Ok(true));
        if is_outermost {
            STEPS.set(None);
        }
        end.transpose().map(drop)
    }
}
