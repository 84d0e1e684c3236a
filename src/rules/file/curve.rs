//! Loops whose variable matters only through one rising expression, as `k` does in `(n - k*k)`.
//!
//! The values of that expression are the same for every position, so they are computed once. In
//! terms of them the options are a progression again, of which only some terms are picked.

use std::ops::Range;

use super::options::{Move, Part};
use super::progressions::MOST_REMEMBERED;
use crate::expr::Node;

pub(super) struct Curve {
    /// The move, with its innermost loop's variable in the place of the expression.
    pub(super) rule: Move,
    expression: Node,
    /// The values of the expression so far, which ascend, from this value of the variable on.
    first: i64,
    values: Vec<i64>,
    /// Whether the next value has a fault or does not rise.
    has_ended: bool,
}

impl Curve {
    /// For the innermost loop of `rule`, whose variable has this index and starts at `first`.
    pub(super) fn of(rule: &Move, variable: usize, first: i64) -> Option<Self> {
        let (mut rule, mut expression) = (rule.clone(), None);
        let mut programs = Vec::from_iter(&mut rule.loops.last_mut()?.conditions);
        for part in &mut rule.parts {
            let Part::Position(place) = part else { return None };
            programs.extend(place.coordinates.iter_mut().map(|coordinate| &mut coordinate.program));
        }
        programs.into_iter().try_for_each(|it| extract(&mut it.root, variable, &mut expression))?;
        let expression = expression.filter(|node| !matches!(node, Node::Variable(_)))?;
        Some(Self { rule, expression, first, values: Vec::new(), has_ended: false })
    }

    /// The values of the expression as the variable with this index goes through `range`, or
    /// through as much of its start as they are known to rise.
    #[inline]
    pub(super) fn reach(&mut self, variable: usize, range: Range<i64>) -> Option<Range<usize>> {
        let offset = |value: i64| usize::try_from(value.checked_sub(self.first)?).ok();
        let (start, end) = (offset(range.start)?, offset(range.end)?.min(MOST_REMEMBERED as usize));
        while self.values.len() < end && !self.has_ended {
            let mut variables = vec![0; variable];
            variables.push(self.first + self.values.len() as i64);
            match self.expression.value_at(&variables) {
                Some(value) if self.values.last().is_none_or(|&last| last < value) => {
                    self.values.push(value);
                }
                _ => self.has_ended = true,
            }
        }
        Some(start..end.min(self.values.len())).filter(|known| !known.is_empty())
    }

    #[inline]
    pub(super) fn values(&self) -> &[i64] {
        &self.values
    }
}

/// Puts the variable in the place of each largest part of `node` that reads nothing else. `None`
/// unless all such parts are the same `expression`.
fn extract(node: &mut Node, variable: usize, expression: &mut Option<Node>) -> Option<()> {
    if !matches!(node, Node::Constant(_)) && node.reads_only(&|index| index == variable) {
        let part = std::mem::replace(node, Node::Variable(variable));
        return is_same(expression.get_or_insert_with(|| part.clone()), &part).then_some(());
    }
    let children: Vec<&mut Node> = match node {
        Node::Constant(_) | Node::Variable(_) => Vec::new(),
        Node::Unary(_, operand, _) => vec![operand],
        Node::Binary(_, operands, _) => operands.iter_mut().collect(),
        Node::Compare(first, links) => {
            links.iter_mut().map(|it| &mut it.1).chain([&mut **first]).collect()
        }
        Node::Until(_, parts) => parts.iter_mut().collect(),
        _ => return None,
    };
    children.into_iter().try_for_each(|child| extract(child, variable, expression))
}

/// `true` only if both are the same arithmetic.
fn is_same(a: &Node, b: &Node) -> bool {
    match (a, b) {
        (Node::Constant(a), Node::Constant(b)) => a == b,
        (Node::Variable(a), Node::Variable(b)) => a == b,
        (Node::Unary(f, a, _), Node::Unary(g, b, _)) => f == g && is_same(a, b),
        (Node::Binary(f, a, _), Node::Binary(g, b, _)) => {
            f == g && is_same(&a[0], &b[0]) && is_same(&a[1], &b[1])
        }
        _ => false,
    }
}
