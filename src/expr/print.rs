//! Writing an expression so that it reads back the same.

use std::fmt::{Display, Formatter, Result};

use itertools::Itertools;

use super::operators::{Binary, Precedence, Unary};
use super::syntax::{Binding, Expr, Kind};

/// An expression, in parentheses if it binds more loosely than its place demands.
struct Operand<'a>(&'a Expr, Precedence);

impl Display for Operand<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Self(expr, needed) = *self;
        if expr.precedence() < needed { write!(out, "({expr})") } else { expr.fmt(out) }
    }
}

fn joined<'a>(parts: &'a [Expr], between: &'a str, needed: Precedence) -> impl Display + 'a {
    parts.iter().map(move |part| Operand(part, needed)).format(between)
}

impl Expr {
    fn precedence(&self) -> Precedence {
        match &self.kind {
            Kind::Number(..0) | Kind::Unary(Unary::Negate, _) => Precedence::Sign,
            Kind::Unary(Unary::Not, _) => Precedence::Not,
            Kind::Binary(operator, ..) => operator.precedence(),
            Kind::Compare(..) | Kind::In(..) => Precedence::Compare,
            Kind::And(_) => Precedence::And,
            Kind::Or(_) => Precedence::Or,
            Kind::If { .. } => Precedence::If,
            _ => Precedence::Atom,
        }
    }

    /// Writes this as the arguments of `function`, so that `max(max(a, b), c)` is one call.
    fn arguments(&self, function: Binary, out: &mut Formatter<'_>) -> Result {
        match &self.kind {
            Kind::Binary(found, left, right) if *found == function => {
                left.arguments(function, out)?;
                if matches!(left.kind, Kind::Set(_)) && left == right {
                    return Ok(());
                }
                write!(out, ", {right}")
            }
            _ => self.fmt(out),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let own = self.precedence();
        match &self.kind {
            Kind::Number(value) => write!(out, "{value}"),
            Kind::Name(name) | Kind::Set(name) => out.write_str(name),
            Kind::Unary(Unary::Negate, operand) => write!(out, "-{}", Operand(operand, own)),
            Kind::Unary(Unary::Not, operand) => write!(out, "not {}", Operand(operand, own)),
            Kind::Unary(function, argument) => write!(out, "{}({argument})", function.spelling()),
            Kind::Binary(function, left, right) if own == Precedence::Atom => {
                write!(out, "{}(", function.spelling())?;
                if !Binary::FUNCTIONS.contains(function) {
                    return write!(out, "{left}, {right})");
                }
                self.arguments(*function, out)?;
                out.write_str(")")
            }
            Kind::Binary(operator, left, right) => {
                // Few people know the precedence of the bitwise operators, so their operands get
                // parentheses.
                let is_bitwise = own < Precedence::Sum;
                let left = match own {
                    Precedence::Power => Operand(left, Precedence::Atom),
                    _ if is_bitwise && left.precedence() != own => Operand(left, Precedence::Sign),
                    _ => Operand(left, own),
                };
                let needed = if is_bitwise { Precedence::Sign } else { own.of_right_operand() };
                let gap =
                    if matches!(operator, Binary::Multiply | Binary::Power) { "" } else { " " };
                write!(out, "{left}{gap}{}{gap}{}", operator.spelling(), Operand(right, needed))
            }
            Kind::Compare(first, links) => {
                Operand(first, Precedence::BitOr).fmt(out)?;
                links.iter().try_for_each(|(comparison, next)| {
                    write!(out, " {} {}", comparison.spelling(), Operand(next, Precedence::BitOr))
                })
            }
            Kind::In(value, members) => {
                let members = joined(members, ", ", Precedence::BitOr);
                write!(out, "{} in {{{members}}}", Operand(value, Precedence::BitOr))
            }
            Kind::And(parts) => joined(parts, " and ", Precedence::And).fmt(out),
            Kind::Or(parts) => joined(parts, " or ", Precedence::Or).fmt(out),
            Kind::If { condition, then, otherwise } => {
                let [then, condition] = [then, condition].map(|part| Operand(part, Precedence::Or));
                write!(out, "{then} if {condition} else {otherwise}")
            }
            Kind::Fold(fold) => {
                let members = fold.members.iter().map(|(first, last)| {
                    [first]
                        .into_iter()
                        .chain(last)
                        .map(|end| Operand(end, Precedence::BitOr))
                        .format("..")
                });
                let (operation, members) = (fold.operation.spelling(), members.format(", "));
                let is_bare = matches!(
                    &fold.members[..],
                    [(_, Some(_))] | [(Expr { kind: Kind::Set(_), .. }, _)]
                );
                let (open, close) = if is_bare { ("", "") } else { ("{", "}") };
                write!(
                    out,
                    "{operation}({} for {} in {open}{members}{close}",
                    fold.body, fold.name
                )?;
                for condition in &fold.conditions {
                    write!(out, " if {}", Operand(condition, Precedence::Or))?;
                }
                out.write_str(")")
            }
            Kind::Call(name, arguments) => write!(out, "{name}({})", arguments.iter().format(", ")),
        }
    }
}

impl Display for Binding {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Number(value) => write!(out, "{value}"),
            Self::Set(members) => write!(out, "{{{}}}", members.iter().format(",")),
        }
    }
}
