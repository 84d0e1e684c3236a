//! What each operator and built-in function means.

use super::numbers::{FIBONACCI, least_zeckendorf_term, nim_product};
use super::primes::{self, LARGEST_COUNTED, is_prime, with_divisors};

/// Why an operation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undefined {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    NegativeShift,
    NegativeArgument,
    TooManyPrimes,
    TooManySteps,
    TooManyDigits,
    IndexOutOfRange,
    NoLeast,
}

impl Undefined {
    /// The cause and the fix.
    pub(super) fn in_words(self) -> (&'static str, &'static str) {
        const GUARD: &str = "guard it with `and`, `or` or `if`";
        match self {
            Self::Overflow => ("overflow", "values must lie between -2**63 and 2**63 - 1"),
            Self::DivisionByZero => ("division by zero", GUARD),
            Self::NegativeExponent => ("a negative exponent", GUARD),
            Self::NegativeShift => ("a negative shift", GUARD),
            Self::NegativeArgument => ("a negative argument", GUARD),
            Self::TooManyPrimes => ("too many primes to count", "primepi goes up to 2**40"),
            Self::TooManySteps => ("a loop of more than 10**8 steps", "narrow its ranges"),
            Self::TooManyDigits => {
                ("a number of more than 2**20 bits", "reduce it with `%` earlier")
            }
            Self::IndexOutOfRange => ("no such coordinate", "h(i) takes i from 1 to len(heaps)"),
            Self::NoLeast => ("the `min` of no numbers", GUARD),
        }
    }
}

/// An operator or built-in function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Unary {
    #[strum(serialize = "-")]
    Negate,
    Not,
    Abs,
    Isqrt,
    Popcount,
    Lowbit,
    Bitlen,
    Isprime,
    Lpf,
    Bigomega,
    Primepi,
    Zecklow,
    /// The 2-adic valuation. It is compiled as `bitlen(lowbit(n)) - 1`, so no program has it.
    V2,
    /// The number of divisors. No text spells this or the next: loops over sets are made of them.
    DivisorCount,
    /// The Fibonacci number with this index, where 1, 2, 3 and 5 have the indexes 1 to 4.
    #[strum(serialize = "nth_fibonacci")]
    Fibonacci,
}

impl Unary {
    pub(super) const FUNCTIONS: [Self; 6] =
        [Self::Abs, Self::Isqrt, Self::Popcount, Self::Lowbit, Self::Bitlen, Self::Isprime];
    /// Functions whose names a user may take for something else.
    pub(super) const YIELDING: [Self; 5] =
        [Self::Lpf, Self::Bigomega, Self::Primepi, Self::Zecklow, Self::V2];

    pub(super) fn spelling(self) -> &'static str {
        self.into()
    }

    #[inline(always)]
    pub(crate) fn exact(self, a: i64) -> Result<i64, Undefined> {
        let fitting = |value: Option<i64>| value.ok_or(Undefined::Overflow);
        match self {
            Self::Negate => fitting(a.checked_neg()),
            Self::Not => Ok((a == 0).into()),
            Self::Abs => fitting(a.checked_abs()),
            Self::Lowbit => fitting(a.checked_neg().map(|negated| a & negated)),
            Self::V2 => Ok(if a == 0 { -1 } else { a.trailing_zeros().into() }),
            Self::Isprime => Ok((a > 1 && is_prime(a as u64)).into()),
            Self::DivisorCount => Ok(with_divisors(a, <[i64]>::len) as i64),
            Self::Fibonacci => nth(&FIBONACCI, a),
            _ if a < 0 => Err(Undefined::NegativeArgument),
            Self::Isqrt => Ok(a.isqrt()),
            Self::Popcount => Ok(a.count_ones().into()),
            Self::Bitlen => Ok((i64::BITS - a.leading_zeros()).into()),
            Self::Lpf => Ok(primes::least_factor(a as u64) as i64),
            Self::Bigomega => Ok(primes::count_factors(a as u64) as i64),
            Self::Primepi if a as u64 > LARGEST_COUNTED => Err(Undefined::TooManyPrimes),
            Self::Primepi => Ok(primes::count_primes(a as u64) as i64),
            Self::Zecklow => Ok(least_zeckendorf_term(a)),
        }
    }
}

/// An arithmetic operator, or a built-in function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Modulo,
    Power,
    Xor,
    BitAnd,
    BitOr,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Gcd,
    Nimmul,
    /// The divisor of the first number whose place among them, from 1, is the second. No text
    /// spells this or the next.
    Divisor,
    /// The first number, which must lie from 1 to the second, as the argument of `h` must.
    Index,
}

impl Binary {
    pub(super) const FUNCTIONS: [Self; 3] = [Self::Min, Self::Max, Self::Gcd];
    #[rustfmt::skip]
    pub(super) const OPERATORS: [Self; 11] = [
        Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Modulo, Self::Power,
        Self::Xor, Self::BitAnd, Self::BitOr, Self::ShiftLeft, Self::ShiftRight,
    ];

    pub(super) fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "//",
            Self::Modulo => "%",
            Self::Power => "**",
            Self::Xor => "xor",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Min => "min",
            Self::Max => "max",
            Self::Gcd => "gcd",
            Self::Nimmul => "nimmul",
            Self::Divisor => "nth_divisor",
            Self::Index => "index",
        }
    }

    pub(super) fn precedence(self) -> Precedence {
        match self {
            Self::BitOr => Precedence::BitOr,
            Self::Xor => Precedence::Xor,
            Self::BitAnd => Precedence::BitAnd,
            Self::ShiftLeft | Self::ShiftRight => Precedence::Shift,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide | Self::Modulo => Precedence::Product,
            Self::Power => Precedence::Power,
            Self::Min | Self::Max | Self::Gcd | Self::Nimmul | Self::Divisor | Self::Index => {
                Precedence::Atom
            }
        }
    }

    #[inline(always)]
    pub(crate) fn exact(self, a: i64, b: i64) -> Result<i64, Undefined> {
        let rounded_up = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        let value = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide | Self::Modulo if b == 0 => return Err(Undefined::DivisionByZero),
            // Most numbers are small and positive, and processors divide those faster.
            Self::Divide if (a | b) >> 32 == 0 => Some((a as u32 / b as u32).into()),
            Self::Modulo if (a | b) >> 32 == 0 => Some((a as u32 % b as u32).into()),
            Self::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(rounded_up())),
            Self::Modulo => Some(a.wrapping_rem(b) + if rounded_up() { b } else { 0 }),
            Self::Power if b < 0 => return Err(Undefined::NegativeExponent),
            Self::Power if a == 1 || a == -1 => Some(if b % 2 == 0 { 1 } else { a }),
            Self::Power => a.checked_pow(b.min(64) as u32),
            Self::Xor => Some(a ^ b),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::ShiftLeft | Self::ShiftRight if b < 0 => return Err(Undefined::NegativeShift),
            Self::ShiftLeft => i64::try_from(i128::from(a) << b.min(64)).ok(),
            Self::ShiftRight => Some(a >> b.min(63)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => i64::try_from(gcd(a.unsigned_abs(), b.unsigned_abs())).ok(),
            Self::Nimmul if a < 0 || b < 0 => return Err(Undefined::NegativeArgument),
            Self::Nimmul => i64::try_from(nim_product(a as u64, b as u64)).ok(),
            Self::Divisor => return with_divisors(a, |divisors| nth(divisors, b)),
            Self::Index if a < 1 || a > b => return Err(Undefined::IndexOutOfRange),
            Self::Index => Some(a),
        };
        value.ok_or(Undefined::Overflow)
    }
}

/// An operator that gives 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// The one that holds exactly where this one does not.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
        }
    }

    pub(super) const ALL: [Self; 6] =
        [Self::Equal, Self::Unequal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub(super) fn spelling(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    #[inline(always)]
    pub(crate) fn holds<T: Ord>(self, a: T, b: T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}

/// How tightly an operator binds, loosest first. The order is Python's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    If,
    Or,
    And,
    Not,
    Compare,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Precedence {
    /// What the right operand of an arithmetic operator of this precedence must have.
    pub(super) fn of_right_operand(self) -> Self {
        match self {
            Self::BitOr => Self::Xor,
            Self::Xor => Self::BitAnd,
            Self::BitAnd => Self::Shift,
            Self::Shift => Self::Sum,
            Self::Sum => Self::Product,
            _ => Self::Sign,
        }
    }
}

/// The member whose `place` counts from 1.
#[inline]
pub(super) fn nth(members: &[i64], place: i64) -> Result<i64, Undefined> {
    members.get(place.wrapping_sub(1) as usize).copied().ok_or(Undefined::IndexOutOfRange)
}

/// A rule file may call this for every option, and there Euclid's method takes a quarter less time
/// than num-integer's binary one.
fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
