//! Evaluation in integers of any size, for the terms of an exact sum.

use num_bigint::{BigInt, Sign};
use num_integer::Integer as _;

use super::operators::{Binary, Unary, Undefined};
use super::program::{Fault, Integer, Lookup, Program, Stop};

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
        self.root.value(variables, tables).map(Some).or_else(Stop::unless_outside)
    }
}

impl Integer for BigInt {
    fn small(&self) -> Result<i64, Undefined> {
        self.try_into().map_err(|_| Undefined::Overflow)
    }

    fn unary(operator: Unary, a: BigInt) -> Result<BigInt, Undefined> {
        Ok(match (operator, a.sign()) {
            (Unary::Negate, _) | (Unary::Abs, Sign::Minus) => -a,
            (Unary::Abs, _) => a,
            (Unary::Not, _) => (!a.is_true()).into(),
            (Unary::Lowbit, _) => -&a & a,
            (Unary::Isqrt, Sign::Plus) => a.sqrt(),
            (Unary::Popcount, Sign::Plus) => a.magnitude().count_ones().into(),
            (Unary::Bitlen, Sign::Plus) => a.bits().into(),
            _ => operator.exact(a.small()?)?.into(),
        })
    }

    fn binary(operator: Binary, a: BigInt, b: BigInt) -> Result<BigInt, Undefined> {
        let allow = |bits: u64| (bits <= MOST_BITS).then_some(()).ok_or(Undefined::TooManyDigits);
        let count = |b: &BigInt| u64::try_from(b).unwrap_or(u64::MAX);
        Ok(match (operator, b.sign()) {
            (Binary::Add, _) => a + b,
            (Binary::Subtract, _) => a - b,
            (Binary::Multiply, _) => allow(a.bits() + b.bits()).map(|()| a * b)?,
            (Binary::Divide | Binary::Modulo, Sign::NoSign) => {
                return Err(Undefined::DivisionByZero);
            }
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
            (Binary::ShiftLeft, _) if !a.is_true() => a,
            (Binary::ShiftLeft, _) => {
                allow(a.bits().saturating_add(count(&b))).map(|()| a << count(&b))?
            }
            (Binary::ShiftRight, _) => &a >> count(&b).min(a.bits() + 1),
            (Binary::Min, _) => a.min(b),
            (Binary::Max, _) => a.max(b),
            (Binary::Gcd, _) => a.gcd(&b),
            _ => operator.exact(a.small()?, b.small()?)?.into(),
        })
    }
}
