//! Evaluates an expression on a whole piece at once, in the order in which one position would.

use super::piece::{Exact, Linear, Obstacle, Piece};
use crate::expr::{Binary, Comparison, Fault, Fold, FoldNode, Node, Span, Unary, Undefined};

/// What the names of an expression stand for on a piece.
pub(super) trait Names {
    fn piece(&self) -> &Piece;

    fn variable(&self, index: usize) -> Exact<Linear>;

    fn call(&self, function: usize, arguments: &[Linear]) -> Exact<Linear>;
}

pub(super) fn truth(node: &Node, names: &impl Names) -> Exact<bool> {
    Ok(!names.piece().is_zero(value(node, names)?)?)
}

pub(super) fn value(node: &Node, names: &impl Names) -> Exact<Linear> {
    let (piece, of) = (names.piece(), |node: &Node| value(node, names));
    match node {
        Node::Constant(constant) => Ok(Linear::constant(*constant)),
        Node::Variable(index) => names.variable(*index),
        Node::Unary(operator, operand, span) => unary(piece, *operator, of(operand)?, *span),
        Node::Binary(operator, operands, span) => {
            binary(piece, *operator, of(&operands[0])?, of(&operands[1])?, *span)
        }
        Node::Compare(first, links) => {
            let mut left = of(first)?;
            for (comparison, next) in links {
                let right = of(next)?;
                if !compare(piece, *comparison, left, right)? {
                    return Ok(Linear::constant(false));
                }
                left = right;
            }
            Ok(Linear::constant(true))
        }
        Node::In(sought, constants, others) => {
            let (sought, mut found) = (of(sought)?, false);
            for member in constants
                .iter()
                .map(|&member| Ok(Linear::constant(member)))
                .chain(others.iter().map(of))
            {
                let member = member?;
                found = found || compare(piece, Comparison::Equal, sought, member)?;
            }
            Ok(Linear::constant(found))
        }
        Node::Until(ending, parts) => {
            for part in parts {
                if truth(part, names)? == *ending {
                    return Ok(Linear::constant(*ending));
                }
            }
            Ok(Linear::constant(!ending))
        }
        Node::If(parts) => of(&parts[if truth(&parts[0], names)? { 1 } else { 2 }]),
        Node::Fold(node) => fold(node, names),
        Node::Lookup(function, arguments) => {
            names.call(*function, &arguments.iter().map(of).collect::<Exact<Vec<_>>>()?)
        }
    }
}

/// A fold of more values than this is left undecided.
const LONGEST_FOLD: i64 = 256;

/// The names inside a fold, whose loop has reached `value`.
struct InLoop<'a> {
    outer: &'a dyn Names,
    slot: usize,
    value: i64,
}

impl Names for InLoop<'_> {
    fn piece(&self) -> &Piece {
        self.outer.piece()
    }

    fn variable(&self, index: usize) -> Exact<Linear> {
        if index == self.slot {
            Ok(Linear::constant(self.value))
        } else {
            self.outer.variable(index)
        }
    }

    fn call(&self, function: usize, arguments: &[Linear]) -> Exact<Linear> {
        self.outer.call(function, arguments)
    }
}

fn fold(node: &FoldNode, names: &impl Names) -> Exact<Linear> {
    let piece = names.piece();
    let first = number(piece, value(&node.first, names)?)?;
    let last = number(piece, value(&node.last, names)?)?;
    if last.saturating_sub(first) >= LONGEST_FOLD || node.operation.is_extreme() {
        return Err(Obstacle::Overflow);
    }
    let mut total = Linear::constant(node.operation == Fold::All);
    for index in first..=last {
        let term = value(&node.body, &InLoop { outer: names, slot: node.slot, value: index })?;
        match node.operation {
            Fold::Sum => total = total.plus(term)?,
            Fold::Xor => total = binary(piece, Binary::Xor, total, term, node.span)?,
            Fold::All if piece.is_zero(term)? => return Ok(Linear::constant(false)),
            Fold::Any if !piece.is_zero(term)? => return Ok(Linear::constant(true)),
            Fold::All | Fold::Any | Fold::Max | Fold::Min => {}
        }
    }
    Ok(total)
}

fn compare(piece: &Piece, comparison: Comparison, left: Linear, right: Linear) -> Exact<bool> {
    Ok(match comparison {
        Comparison::Equal => piece.is_zero(left.minus(right)?)?,
        Comparison::Unequal => !piece.is_zero(left.minus(right)?)?,
        Comparison::Less => piece.is_less(left, right)?,
        Comparison::AtMost => !piece.is_less(right, left)?,
        Comparison::Greater => piece.is_less(right, left)?,
        Comparison::AtLeast => !piece.is_less(left, right)?,
    })
}

fn unary(piece: &Piece, operator: Unary, operand: Linear, span: Span) -> Exact<Linear> {
    match operator {
        Unary::Negate => operand.times(-1),
        Unary::Not => Ok(Linear::constant(piece.is_zero(operand)?)),
        Unary::Abs => operand.times(if piece.is_negative(operand)? { -1 } else { 1 }),
        _ => plain(operator.exact(number(piece, operand)?), span),
    }
}

fn binary(piece: &Piece, operator: Binary, a: Linear, b: Linear, span: Span) -> Exact<Linear> {
    use Binary::*;
    let commutes = matches!(operator, Multiply | Xor | BitAnd | BitOr | Gcd);
    let (a, b) = if commutes && b.as_constant().is_none() { (b, a) } else { (a, b) };
    match operator {
        Add => return a.plus(b),
        Subtract => return a.minus(b),
        Min | Max => return Ok(if piece.is_less(a, b)? == (operator == Min) { a } else { b }),
        Divide | Modulo if piece.is_zero(b)? => return plain(Err(Undefined::DivisionByZero), span),
        Power if piece.is_negative(b)? => return plain(Err(Undefined::NegativeExponent), span),
        Power if a.as_constant() == Some(-1) => {
            return Ok(Linear::constant(1 - 2 * piece.residue(b, 2)?));
        }
        _ => {}
    }
    match (operator, number(piece, b)?) {
        (Multiply, factor) => a.times(factor.into()),
        (Divide, divisor) => Ok(piece.divide(a, divisor.into())?.0),
        (Modulo, divisor) => Ok(piece.divide(a, divisor.into())?.1),
        (ShiftLeft, places @ 0..64) => a.times(1 << places),
        (ShiftRight, places @ 0..64) => Ok(piece.divide(a, 1 << places)?.0),
        (BitAnd, mask) => shared_bits(piece, a, mask),
        (BitOr, mask) => a.plus(b)?.minus(shared_bits(piece, a, mask)?),
        (Xor, mask) => a.plus(b)?.minus(shared_bits(piece, a, mask)?.times(2)?),
        (Gcd, other @ 1..) => plain(Gcd.exact(piece.residue(a, other.into())? as i64, other), span),
        (_, second) => plain(operator.exact(number(piece, a)?, second), span),
    }
}

/// `value & mask`, which depends on a residue of `value` alone unless the mask is negative.
fn shared_bits(piece: &Piece, value: Linear, mask: i64) -> Exact<Linear> {
    if mask < 0 {
        return value.minus(shared_bits(piece, value, !mask)?);
    }
    let low_bits = piece.residue(value, 1 << (i64::BITS - mask.leading_zeros()))?;
    Ok(Linear::constant(low_bits & i128::from(mask)))
}

fn number(piece: &Piece, value: Linear) -> Exact<i64> {
    i64::try_from(piece.fixed(&value)?).map_err(|_| Obstacle::Overflow)
}

fn plain(result: Result<i64, Undefined>, span: Span) -> Exact<Linear> {
    result.map(Linear::constant).map_err(|cause| match cause {
        Undefined::Overflow => Obstacle::Overflow,
        _ => Obstacle::Undefined(Fault { cause, span }),
    })
}
