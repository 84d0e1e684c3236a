//! Evaluation in integers of any size, for the terms of an exact sum.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::fold::{Fold, FoldNode};
use super::operators::{Binary, Comparison, Unary, Undefined};
use super::program::{Fault, Lookup, Node, Program, Stop};

/// A product or a power may have this many bits, which is about 300,000 digits.
const MOST_BITS: u64 = 1 << 20;

impl Program {
    /// As [`Program::evaluate`], where only the arguments of tables, loops and the functions of
    /// number theory must fit in 64 bits.
    pub(crate) fn evaluate_unbounded(
        &self,
        variables: &[i64],
        tables: &impl Lookup,
    ) -> Result<Option<BigInt>, Fault> {
        match value(&self.root, variables, tables) {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Outside) => Ok(None),
            Err(Stop::Fault(fault)) => Err(fault),
        }
    }
}

fn is_true(number: &BigInt) -> bool {
    number.sign() != Sign::NoSign
}

fn small(number: &BigInt) -> Result<i64, Undefined> {
    number.try_into().map_err(|_| Undefined::Overflow)
}

fn value(node: &Node, variables: &[i64], tables: &impl Lookup) -> Result<BigInt, Stop> {
    let of = |node: &Node| value(node, variables, tables);
    Ok(match node {
        Node::Constant(constant) => (*constant).into(),
        Node::Variable(index) => variables[*index].into(),
        Node::Unary(operator, a, span) => unary(*operator, of(a)?).map_err(Stop::at(*span))?,
        Node::Binary(operator, operands, span) => {
            binary(*operator, of(&operands[0])?, of(&operands[1])?).map_err(Stop::at(*span))?
        }
        Node::Compare(first, links) => {
            let mut left = of(first)?;
            for (comparison, next) in links {
                let right = of(next)?;
                if !Comparison::holds(*comparison, left.cmp(&right) as i64, 0) {
                    return Ok(BigInt::ZERO);
                }
                left = right;
            }
            true.into()
        }
        Node::In(sought, constants, others) => {
            let sought = of(sought)?;
            let is_listed = small(&sought).is_ok_and(|sought| constants.contains(&sought));
            let others = others.iter().map(of).collect::<Result<Vec<_>, _>>()?;
            (is_listed || others.contains(&sought)).into()
        }
        Node::Until(ending, parts) => {
            for part in parts {
                if is_true(&of(part)?) == *ending {
                    return Ok((*ending).into());
                }
            }
            (!ending).into()
        }
        Node::If(parts) => of(&parts[if is_true(&of(&parts[0])?) { 1 } else { 2 }])?,
        Node::Lookup(function, arguments) => {
            let argument = |node| small(&of(node)?).map_err(|_| Stop::Outside);
            let arguments = arguments.iter().map(argument).collect::<Result<Vec<_>, _>>()?;
            tables.get(*function, &arguments).ok_or(Stop::Outside)?.into()
        }
        Node::Fold(node) => fold(node, variables, tables)?,
    })
}

fn fold(node: &FoldNode, variables: &[i64], tables: &impl Lookup) -> Result<BigInt, Stop> {
    let end = |end| small(&value(end, variables, tables)?).map_err(Stop::at(node.span));
    let range = end(&node.first)?..=end(&node.last)?;
    let (mut variables, mut total) = (variables.to_vec(), BigInt::from(node.operation.neutral()));
    variables.resize(node.slot + 1, 0);
    node.for_each(range, |index| {
        variables[node.slot] = index;
        let term = value(&node.body, &variables, tables)?;
        match node.operation {
            Fold::Sum => total += term,
            Fold::Xor => total ^= term,
            Fold::All | Fold::Any => {
                total = is_true(&term).into();
                return Ok(is_true(&term) == (node.operation == Fold::All));
            }
        }
        Ok(true)
    })?;
    Ok(total)
}

fn unary(operator: Unary, a: BigInt) -> Result<BigInt, Undefined> {
    Ok(match (operator, a.sign()) {
        (Unary::Negate, _) | (Unary::Abs, Sign::Minus) => -a,
        (Unary::Abs, _) => a,
        (Unary::Not, _) => (!is_true(&a)).into(),
        (Unary::Lowbit, _) => -&a & a,
        (Unary::Isqrt, Sign::Plus) => a.sqrt(),
        (Unary::Popcount, Sign::Plus) => a.magnitude().count_ones().into(),
        (Unary::Bitlen, Sign::Plus) => a.bits().into(),
        _ => operator.exact(small(&a)?)?.into(),
    })
}

fn binary(operator: Binary, a: BigInt, b: BigInt) -> Result<BigInt, Undefined> {
    let allow = |bits: u64| (bits <= MOST_BITS).then_some(()).ok_or(Undefined::TooManyDigits);
    let count = |b: &BigInt| u64::try_from(b).unwrap_or(u64::MAX);
    Ok(match (operator, b.sign()) {
        (Binary::Add, _) => a + b,
        (Binary::Subtract, _) => a - b,
        (Binary::Multiply, _) => allow(a.bits() + b.bits()).map(|()| a * b)?,
        (Binary::Divide | Binary::Modulo, Sign::NoSign) => return Err(Undefined::DivisionByZero),
        (Binary::Divide, _) => a.div_floor(&b),
        (Binary::Modulo, _) => a.mod_floor(&b),
        (Binary::Power, Sign::Minus) => return Err(Undefined::NegativeExponent),
        (Binary::Power, Sign::Plus) if a.bits() <= 1 => a.pow(if b.bit(0) { 1 } else { 2 }),
        (Binary::Power, _) => {
            allow(a.bits().saturating_sub(1).saturating_mul(count(&b)))?;
            a.pow(count(&b) as u32)
        }
        (Binary::Xor, _) => a ^ b,
        (Binary::BitAnd, _) => a & b,
        (Binary::BitOr, _) => a | b,
        (Binary::ShiftLeft | Binary::ShiftRight, Sign::Minus) => {
            return Err(Undefined::NegativeShift);
        }
        (Binary::ShiftLeft, _) if !is_true(&a) => a,
        (Binary::ShiftLeft, _) => {
            allow(a.bits().saturating_add(count(&b))).map(|()| a << count(&b))?
        }
        (Binary::ShiftRight, _) => &a >> count(&b).min(a.bits() + 1),
        (Binary::Min, _) => a.min(b),
        (Binary::Max, _) => a.max(b),
        (Binary::Gcd, _) => a.gcd(&b),
        _ => operator.exact(small(&a)?, small(&b)?)?.into(),
    })
}
