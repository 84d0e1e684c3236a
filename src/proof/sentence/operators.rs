//! The terms of operators and built-in functions.
//!
//! A function that has no case here is still exact on arguments with few values, which are put to
//! the evaluator one at a time. On others it is not definable.

use std::fmt::Debug;

use super::arithmetic::{Arithmetic, FEW_VALUES};
use super::parameters::Part;
use super::translate::Translator;
use super::{Decided, Term, Unproved};
use crate::automata::{Bitwise, DigitTable, Formula, Numeration};
use crate::expr::{Binary, Comparison, Node, Unary, Undefined};

/// A binary digit below this place is found by division, which works in every numeration.
const HIGH_PLACE: i128 = 6;

impl Translator<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &Node) -> Decided<Term> {
        if operator == Unary::Not {
            return Ok(Term::truth(&!self.truth(operand)?));
        }
        if operator == Unary::Isqrt
            && let Some((factor, root)) = as_square(operand)
        {
            let root = self.term(root)?;
            if root.count() > FEW_VALUES {
                return self.arithmetic.root_of_square(factor, &root);
            }
        }
        let term = self.term(operand)?;
        match operator {
            Unary::Zecklow if term.count() > FEW_VALUES => {
                let is_negative = self.arithmetic.is_negative(&term)?;
                self.fault_where(is_negative)?;
                let table = DigitTable::lowest_term(Numeration::Metallic(1));
                self.arithmetic.image("`zecklow`", table, &term)
            }
            Unary::Negate => term.affine(-1, 0),
            Unary::Abs => self.arithmetic.abs(&term),
            Unary::Lowbit if term.count() > FEW_VALUES => {
                let size = self.arithmetic.abs(&term)?;
                self.arithmetic.image(
                    "`lowbit`",
                    DigitTable::lowest_term(Numeration::BINARY),
                    &size,
                )
            }
            Unary::Bitlen if term.count() > FEW_VALUES => {
                let is_negative = self.arithmetic.is_negative(&term)?;
                self.fault_where(is_negative)?;
                self.arithmetic.bitlen(&term)
            }
            _ => self.by_value(&term, operator, |_, value| exactly(operator.exact(narrow(value)?))),
        }
    }

    /// `operation` of each value of a term that has few. It gives `None` for a fault.
    fn by_value(
        &mut self,
        term: &Term,
        operator: impl Debug,
        mut operation: impl FnMut(&mut Arithmetic, i128) -> Decided<Option<Term>>,
    ) -> Decided<Term> {
        let mut faults = Vec::new();
        let result = self.arithmetic.by_value(term, |arithmetic, value, guard| {
            let result = operation(arithmetic, value)?;
            faults.extend(result.is_none().then(|| guard.clone()));
            Ok(result.unwrap_or_else(|| Term::constant(0)))
        })?;
        self.fault_where(Formula::any(faults))?;
        result.ok_or_else(|| unbounded(operator))
    }

    pub(super) fn binary(&mut self, operator: Binary, [left, right]: &[Node; 2]) -> Decided<Term> {
        match (operator, left, right) {
            (Binary::Modulo, _, &Node::Constant(modulus @ 1..)) => {
                return self.residue(left, modulus.into());
            }
            (Binary::BitAnd, other, Node::Constant(1))
            | (Binary::BitAnd, Node::Constant(1), other) => {
                return self.residue(other, 2);
            }
            (Binary::Power, Node::Constant(2), Node::Unary(Unary::Bitlen, operand, _))
            | (Binary::ShiftLeft, Node::Constant(1), Node::Unary(Unary::Bitlen, operand, _)) => {
                let term = self.natural(operand)?;
                return self.arithmetic.image("`bitlen`", DigitTable::power_above(), &term);
            }
            _ => {}
        }
        let (a, b) = (self.term(left)?, self.term(right)?);
        let arithmetic = &mut *self.arithmetic;
        match operator {
            Binary::Add => arithmetic.plus(&a, 1, &b),
            Binary::Subtract => arithmetic.plus(&a, -1, &b),
            Binary::Multiply => arithmetic.times(&a, &b),
            Binary::Min => arithmetic.extreme(&a, Comparison::AtMost, &b),
            Binary::Max => arithmetic.extreme(&a, Comparison::AtLeast, &b),
            Binary::Xor => arithmetic.bitwise(Bitwise::Xor, &a, &b),
            Binary::BitAnd => arithmetic.bitwise(Bitwise::And, &a, &b),
            Binary::BitOr => arithmetic.bitwise(Bitwise::Or, &a, &b),
            Binary::Power if a.as_constant() == Some(-1) => {
                let (is_negative, parity) =
                    (arithmetic.is_negative(&b)?, arithmetic.remainder(&b, 2)?);
                self.fault_where(is_negative)?;
                parity.affine(-2, 1)
            }
            Binary::Power if a.as_constant() == Some(2) && b.count() > FEW_VALUES => {
                self.two_to_the(&b)
            }
            Binary::ShiftLeft if a.count() <= FEW_VALUES && b.count() > FEW_VALUES => {
                let power = self.two_to_the(&b)?;
                self.arithmetic.times(&a, &power)
            }
            Binary::Divide | Binary::Modulo
                if b.count() > FEW_VALUES && arithmetic.is_parametric(&b) =>
            {
                let part =
                    if operator == Binary::Divide { Part::Quotient } else { Part::Remainder };
                let (is_zero, result) =
                    (arithmetic.is_zero(&b)?, arithmetic.divided_by_parameters(&a, &b, part)?);
                self.fault_where(is_zero)?;
                Ok(result)
            }
            Binary::Gcd if a.count() < b.count() => self.by_right_value(operator, &b, &a),
            _ => self.by_right_value(operator, &a, &b),
        }
    }

    /// An operation that automata can express once its right operand `b` is a constant.
    fn by_right_value(&mut self, operator: Binary, a: &Term, b: &Term) -> Decided<Term> {
        let mut faults = Vec::new();
        let power = |bits: i128| (bits < 100).then(|| 1 << bits).ok_or(Unproved::TooLarge);
        let result = self.by_value(b, operator, |arithmetic, right| {
            let left = match (operator, right) {
                (Binary::Divide | Binary::Modulo, 0) => return Ok(None),
                (Binary::ShiftLeft | Binary::ShiftRight | Binary::Power, ..0) => return Ok(None),
                (Binary::Divide, _) => return Ok(Some(arithmetic.divided(a, right)?[0].clone())),
                (Binary::Modulo, _) => return arithmetic.remainder(a, right).map(Some),
                (Binary::ShiftLeft, _) => return a.affine(power(right)?, 0).map(Some),
                (Binary::ShiftRight, _) => {
                    return Ok(Some(arithmetic.divided(a, power(right)?)?[0].clone()));
                }
                (Binary::Power, 0) => return Ok(Some(Term::constant(1))),
                (Binary::Power, 1) => return Ok(Some(a.clone())),
                (Binary::Gcd, 0) => return arithmetic.abs(a).map(Some),
                (Binary::Gcd, _) => arithmetic.remainder(a, right)?,
                _ => a.clone(),
            };
            let is_right = arithmetic.equal(b, &Term::constant(right))?;
            let result = arithmetic.by_value(&left, |_, left, guard| {
                let result = exactly(operator.exact(narrow(left)?, narrow(right)?))?;
                faults.extend(result.is_none().then(|| is_right.and(guard)));
                Ok(result.unwrap_or_else(|| Term::constant(0)))
            })?;
            result.map(Some).ok_or_else(|| unbounded(operator))
        })?;
        self.fault_where(Formula::any(faults))?;
        Ok(result)
    }

    fn two_to_the(&mut self, exponent: &Term) -> Decided<Term> {
        let is_negative = self.arithmetic.is_negative(exponent)?;
        self.fault_where(is_negative)?;
        self.arithmetic.two_to_the(exponent)
    }

    /// The binary digit of `number` at `place`. It is found by a mask, since a division by 2^place
    /// would take that many states.
    fn digit(&mut self, number: &Term, place: &Term) -> Decided<Term> {
        let mask = match place.count() > FEW_VALUES {
            true => self.two_to_the(place)?,
            false => self.by_right_value(Binary::ShiftLeft, &Term::constant(1), place)?,
        };
        let masked = self.arithmetic.bitwise(Bitwise::And, number, &mask)?;
        Ok(Term::truth(&!self.arithmetic.is_zero(&masked)?))
    }

    /// The argument of a function that has no value on negative numbers.
    fn natural(&mut self, node: &Node) -> Decided<Term> {
        let term = self.term(node)?;
        let is_negative = self.arithmetic.is_negative(&term)?;
        self.fault_where(is_negative)?;
        Ok(term)
    }

    fn residue(&mut self, node: &Node, modulus: i128) -> Decided<Term> {
        let term = match modulus <= FEW_VALUES as i128 {
            true => self.nested(|this| this.congruent(node, modulus))?,
            false => self.term(node)?,
        };
        self.arithmetic.remainder(&term, modulus)
    }

    /// A term that is congruent to `node`. Products and counts of digits have one, even where they
    /// have no term themselves.
    fn congruent(&mut self, node: &Node, modulus: i128) -> Decided<Term> {
        let mut inner = |node| self.nested(|this| this.congruent(node, modulus));
        match node {
            Node::Binary(operator @ (Binary::Add | Binary::Subtract), operands, _) => {
                let (a, b) = (inner(&operands[0])?, inner(&operands[1])?);
                self.arithmetic.plus(&a, if *operator == Binary::Add { 1 } else { -1 }, &b)
            }
            Node::Binary(Binary::Multiply, operands, _) => {
                let (mut a, mut b) = (inner(&operands[0])?, inner(&operands[1])?);
                if a.count().min(b.count()) > modulus as usize {
                    a = self.arithmetic.remainder(&a, modulus)?;
                    b = self.arithmetic.remainder(&b, modulus)?;
                }
                self.arithmetic.times(&a, &b)
            }
            Node::Binary(Binary::Power, operands, _) => {
                let Node::Constant(exponent @ 0..=64) = operands[1] else { return self.term(node) };
                let base = inner(&operands[0])?;
                let base = self.arithmetic.remainder(&base, modulus)?;
                let power = |base| (0..exponent).fold(1, |power, _| power * base % modulus);
                self.by_value(&base, Binary::Power, |_, base| Ok(Some(Term::constant(power(base)))))
            }
            Node::Binary(Binary::ShiftRight, operands, _) if modulus == 2 => {
                let (number, place) = (self.term(&operands[0])?, self.term(&operands[1])?);
                let is_low = place.bounds().1.is_some_and(|high| high < HIGH_PLACE);
                match is_low || number.count() <= FEW_VALUES && place.count() <= FEW_VALUES {
                    true => self.by_right_value(Binary::ShiftRight, &number, &place),
                    false => self.digit(&number, &place),
                }
            }
            Node::Unary(Unary::Negate, operand, _) => inner(operand)?.affine(-1, 0),
            Node::Unary(Unary::Popcount, operand, _) => {
                let term = self.natural(operand)?;
                self.arithmetic.output("`popcount`", DigitTable::popcount(modulus as u64), &term)
            }
            Node::Unary(Unary::Bitlen, operand, _) => {
                let term = self.natural(operand)?;
                self.arithmetic.output("`bitlen`", DigitTable::bitlen(modulus as u64), &term)
            }
            _ => self.term(node),
        }
    }
}

fn narrow(number: i128) -> Decided<i64> {
    number.try_into().map_err(|_| Unproved::TooLarge)
}

/// A limit of the evaluator is neither a value nor a fault.
fn exactly(result: Result<i64, Undefined>) -> Decided<Option<Term>> {
    match result {
        Err(cause) if is_limit(cause) => Err(Unproved::TooLarge),
        result => Ok(result.ok().map(|value| Term::constant(value.into()))),
    }
}

/// Whether the value exists, and is only too large or too slow for the evaluator.
pub(crate) fn is_limit(cause: Undefined) -> bool {
    use Undefined::*;
    !matches!(
        cause,
        DivisionByZero
            | NegativeExponent
            | NegativeShift
            | NegativeArgument
            | IndexOutOfRange
            | NoLeast
    )
}

fn unbounded(operator: impl Debug) -> Unproved {
    let name = format!("{operator:?}").to_lowercase();
    Unproved::NotDefinable(match name.as_str() {
        "divide" | "modulo" => "a division by an unbounded term".to_owned(),
        "power" => "a power with an unbounded base or exponent".to_owned(),
        "shiftleft" | "shiftright" => "a shift by an unbounded term".to_owned(),
        "divisorcount" | "divisor" => "the divisors of an unbounded term".to_owned(),
        _ => format!("`{name}` of an unbounded term"),
    })
}

/// q and x, if `node` is a product that spells q·x² with q ≥ 0.
fn as_square(node: &Node) -> Option<(i128, &Node)> {
    let (mut pending, mut constant, mut factors) = (vec![node], 1i128, Vec::new());
    while let Some(node) = pending.pop() {
        match node {
            Node::Constant(number) => constant = constant.checked_mul((*number).into())?,
            Node::Binary(Binary::Multiply, operands, _) => pending.extend(&**operands),
            Node::Binary(Binary::Power, operands, _)
                if matches!(operands[1], Node::Constant(2)) =>
            {
                factors.extend([&operands[0]; 2]);
            }
            _ => factors.push(node),
        }
    }
    let [a, b] = factors[..] else { return None };
    ((0..1 << 64).contains(&constant) && (std::ptr::eq(a, b) || is_same(a, b)))
        .then_some((constant, a))
}

fn is_same(a: &Node, b: &Node) -> bool {
    match (a, b) {
        (Node::Constant(a), Node::Constant(b)) => a == b,
        (Node::Variable(a), Node::Variable(b)) => a == b,
        (Node::Unary(first, a, _), Node::Unary(second, b, _)) => first == second && is_same(a, b),
        (Node::Binary(first, a, _), Node::Binary(second, b, _)) => {
            first == second && is_same(&a[0], &b[0]) && is_same(&a[1], &b[1])
        }
        _ => false,
    }
}
