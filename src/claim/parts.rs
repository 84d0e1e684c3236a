//! How much of a game a claim is about: which values, which positions, and in what order of the
//! coordinates. These only say where to look for a proof, which then checks all that it relies on.

use itertools::{Itertools, chain};

use super::names::{Function, Statement, Variable};
use crate::expr::{Binary, Comparison, Expr, Kind, Unary};
use crate::table::Table;

/// A claim that tells a larger nimber from those above it is taken to need all nimbers.
const HIGHEST_LEVEL: i64 = 8;

/// The most coordinates whose orders are all tried, and the most positions at which one is.
const MOST_PERMUTED: usize = 6;
const MOST_COMPARED: u64 = 1 << 14;

impl Statement {
    /// The least v such that the claim cannot tell the nimbers above v apart, in its own game if
    /// `game` is 0 and otherwise in one of the others. With 0 it asks only who wins. `None` if it may
    /// tell all apart.
    pub(crate) fn level(&self, game: usize) -> Option<i64> {
        let is_period = |variable| matches!(variable, &Some(Variable::Period(_)));
        if game == 0 && !self.holds_outcomes && self.variables.iter().any(is_period) {
            return None;
        }
        let mut levels = self.texts().map(|text| self.level_in(&text.expr, Some(0), game));
        levels.try_fold(0, |level, own| Some(own?.max(level))).filter(|&it| it <= HIGHEST_LEVEL)
    }

    /// `used` is the level to which what is around `expr` reads it.
    fn level_in(&self, expr: &Expr, used: Option<i64>, game: usize) -> Option<i64> {
        let children = expr.children();
        let constant = |index: usize| self.scope.constant(children[index]);
        let use_of = |index: usize| match &expr.kind {
            Kind::And(_) | Kind::Or(_) | Kind::Unary(Unary::Not, _) => Some(0),
            Kind::If { .. } if index == 0 => Some(0),
            Kind::If { .. } => used,
            Kind::In(..) if index == 0 => {
                (1..children.len()).try_fold(0, |it, member| Some(constant(member)?.max(it)))
            }
            Kind::Compare(_, links) => {
                // The truth of `g < 3` changes between 2 and 3, and that of `g <= 3` after 3.
                let before = index
                    .checked_sub(1)
                    .map(|it| (it, links[it].0.holds(0, 0) == links[it].0.holds(0, 1)));
                let after = links
                    .get(index)
                    .map(|link| (index + 1, link.0.holds(0, 0) == link.0.holds(1, 0)));
                chain(before, after).try_fold(0, |level, (other, is_settled)| {
                    Some(constant(other)?.saturating_sub(is_settled.into()).max(level))
                })
            }
            _ => None,
        };
        let own = if self.game_read_by(expr) == Some(game) { used? } else { 0 };
        (0..children.len()).try_fold(own, |level, index| {
            Some(self.level_in(children[index], use_of(index), game)?.max(level))
        })
    }

    /// The game of which `expr` is a nimber, if it is one.
    fn game_read_by(&self, expr: &Expr) -> Option<usize> {
        match &expr.kind {
            Kind::Name(name) => (self.variable(name) == Some(Variable::Nimber)).then_some(0),
            Kind::Call(name, _) => {
                let index = self.scope.functions.iter().position(|function| function.0 == *name)?;
                Some(self.functions[index])
                    .filter(|it| !matches!(it, Function::List))
                    .map(|it| it.target().0)
            }
            _ => None,
        }
    }

    fn variable(&self, name: &str) -> Option<Variable> {
        self.variables[self.scope.variables.iter().position(|variable| variable == name)?]
    }

    /// Conditions on the position that hold wherever the claim says anything. Play may never leave
    /// the region where some of them hold.
    pub(crate) fn conditions(&self) -> Vec<Expr> {
        let stated = stated(&self.text.expr, self.filter_text.as_ref().map(|filter| &filter.expr));
        let reads_values = |part: &Expr| match &part.kind {
            Kind::Name(name) => {
                matches!(
                    self.variable(name),
                    Some(Variable::Nimber | Variable::Loses | Variable::Period(_))
                )
            }
            kind => matches!(kind, Kind::Call(..)),
        };
        let mut conditions = Vec::new();
        for mut condition in stated.iter().flat_map(links).filter(|it| !it.contains(&reads_values))
        {
            condition.for_each_mut(&mut |part| {
                self.scope.constant(part).into_iter().for_each(|it| part.kind = Kind::Number(it));
            });
            let [below, above] =
                [Comparison::AtMost, Comparison::AtLeast].map(|it| weakened(&condition, it));
            conditions.extend(chain!([condition], self.on_the_least(&below), [below, above]));
        }
        conditions.into_iter().unique_by(Expr::to_string).collect()
    }

    /// The same upper bound on the least coordinate, if `condition` is one on a coordinate. Moves
    /// that exchange coordinates may keep to that.
    fn on_the_least(&self, condition: &Expr) -> Option<Expr> {
        let Kind::Compare(left, links) = &condition.kind else { return None };
        let coordinates =
            self.shape.columns()[self.has_kinds.into()..].iter().map(|it| Expr::name(it));
        let is_bound = matches!(links[..], [(Comparison::AtMost | Comparison::Less, _)]);
        (is_bound && coordinates.clone().contains(&**left)).then_some(())?;
        let least = coordinates.reduce(|least, next| Expr::binary(Binary::Min, least, next))?;
        Some(Kind::Compare(least.into(), links.clone()).into())
    }

    /// The orders of the coordinates in which the `table` shows the same values, the given one first.
    pub(crate) fn symmetries(&self, table: &Table) -> Vec<Vec<usize>> {
        let (skipped, columns) = (usize::from(self.has_kinds), table.columns().len());
        let width = columns - skipped;
        let (mut position, mut image) = (vec![0; columns], vec![0; columns]);
        let keeps_values = |order: &Vec<usize>| {
            let step = table.positions().div_ceil(MOST_COMPARED).max(1) | 1;
            let mut compared = (0..table.positions()).step_by(step as usize).filter_map(|rank| {
                table.shape.unrank(rank, &mut position);
                image.copy_from_slice(&position);
                (0..width).for_each(|it| image[skipped + it] = position[skipped + order[it]]);
                let other = table.shape.rank(&image).filter(|&other| other != rank)?;
                Some(table.values.get(rank) == table.values.get(other))
            });
            order.is_sorted() || compared.next() == Some(true) && compared.all(|is_same| is_same)
        };
        let orders = (0..width).permutations(width);
        orders
            .take(if width <= MOST_PERMUTED { usize::MAX } else { 1 })
            .filter(keeps_values)
            .collect()
    }
}

/// Conditions that hold wherever `claim` is made under its `filter`, and is not plainly true, in the
/// order in which they are evaluated.
pub(super) fn stated(claim: &Expr, filter: Option<&Expr>) -> Vec<Expr> {
    let excuses = if let Kind::Or(parts) = &claim.kind { &parts[..] } else { &[] };
    chain(filter.cloned(), excuses.iter().map(opposite)).flat_map(|it| it.conjuncts()).collect()
}

/// Whether `expr` plainly has a value everywhere, and is one that automata can compute.
pub(super) fn has_no_fault(expr: &Expr) -> bool {
    use Binary::{Add, BitAnd, BitOr, Divide, Max, Min, Modulo, Multiply, Subtract, Xor};
    let is_number = |expr: &Expr| matches!(expr.kind, Kind::Number(1..));
    !expr.contains(&|part| match &part.kind {
        Kind::Unary(operator, _) => !matches!(operator, Unary::Not | Unary::Negate | Unary::Abs),
        Kind::Binary(Multiply, left, right) => !is_number(left) && !is_number(right),
        Kind::Binary(Divide | Modulo, _, right) => !is_number(right),
        Kind::Binary(Binary::Power, left, right) => !is_number(left) || !is_number(right),
        Kind::Binary(operator, ..) => {
            !matches!(operator, Add | Subtract | Min | Max | Xor | BitAnd | BitOr)
        }
        kind => matches!(kind, Kind::Call(..) | Kind::Fold(_)),
    })
}

fn opposite(condition: &Expr) -> Expr {
    match &condition.kind {
        Kind::Compare(left, links) if links.len() == 1 => {
            Expr::compare((**left).clone(), links[0].0.opposite(), links[0].1.clone())
        }
        Kind::Unary(Unary::Not, inner) => (**inner).clone(),
        Kind::Or(parts) => Expr::all(parts.iter().map(opposite).collect()),
        Kind::And(parts) => Expr::any(parts.iter().map(opposite).collect()),
        _ => Expr::unary(Unary::Not, condition.clone()),
    }
}

/// Each comparison of a chain, or else `condition` alone.
fn links(condition: &Expr) -> Vec<Expr> {
    let Kind::Compare(_, links) = &condition.kind else { return vec![condition.clone()] };
    let link = |(left, link): (&Expr, &(Comparison, Expr))| {
        Expr::compare(left.clone(), link.0, link.1.clone())
    };
    condition.children().into_iter().zip(links).map(link).collect()
}

/// What follows from `condition` with the inequality `instead` of each equation.
fn weakened(condition: &Expr, instead: Comparison) -> Expr {
    let each = |parts: &[Expr]| parts.iter().map(|part| weakened(part, instead)).collect();
    let compare = |left: &Expr, right: &Expr| Expr::compare(left.clone(), instead, right.clone());
    match &condition.kind {
        Kind::Compare(left, links) if matches!(links[..], [(Comparison::Equal, _)]) => {
            compare(left, &links[0].1)
        }
        Kind::In(left, members) => Expr::any(members.iter().map(|it| compare(left, it)).collect()),
        Kind::And(parts) => Expr::all(each(parts)),
        Kind::Or(parts) => Expr::any(each(parts)),
        _ => condition.clone(),
    }
}
