//! Machine code for expressions.
//!
//! Each number carries a range that it is sure to lie in, which follows from the box of the table.
//! So most operations need no check for overflow or for a sign, and Cranelift can then move them
//! out of loops.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, InstructionData, Opcode, Value};

use super::code::Emitter;
use crate::expr::{Binary, Comparison, Node, Unary};

/// The most constants that `in` compares one by one, and the highest power that is multiplied out.
const MOST_COMPARED: usize = 16;
const HIGHEST_POWER: i64 = 8;

const ANY: (i128, i128) = (i64::MIN as i128, i64::MAX as i128);

/// A number of the running code, which lies from `low` to `high` wherever the code can reach.
#[derive(Clone, Copy)]
pub(super) struct Int {
    pub(super) value: Value,
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Int {
    pub(super) fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    fn range(self) -> (i128, i128) {
        (self.low.into(), self.high.into())
    }

    fn largest_size(self) -> i128 {
        self.low.unsigned_abs().max(self.high.unsigned_abs()).into()
    }

    fn is_within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }
}

/// Evaluates what has no code of its own, and puts the result in the place of the first of the
/// `numbers`. They are the operands of an operator, or else all variables. Returns 1 at a fault.
unsafe extern "C" fn interpret(node: &Node, numbers: *mut i64, len: usize) -> u64 {
    // SAFETY: `Emitter::interpreted` passes `len` numbers on the stack.
    let given = unsafe { std::slice::from_raw_parts(numbers, len) };
    let result = match node {
        Node::Unary(operator, ..) => operator.exact(given[0]).ok(),
        Node::Binary(operator, ..) => operator.exact(given[0], given[1]).ok(),
        _ => node.value_at(given),
    };
    // SAFETY: there is room for one number even if `len` is 0.
    unsafe { numbers.write(result.unwrap_or(0)) };
    result.is_none().into()
}

fn condition_code(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::Unequal => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::AtMost => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::AtLeast => IntCC::SignedGreaterThanOrEqual,
    }
}

impl Emitter<'_> {
    pub(super) fn number(&mut self, number: i64) -> Int {
        Int { value: self.word(number), low: number, high: number }
    }

    /// `value`, which lies within these bounds and has not overflowed.
    pub(super) fn within(&mut self, value: Value, (low, high): (i128, i128)) -> Int {
        let [low, high] = [low, high.max(low)].map(|end| end.clamp(ANY.0, ANY.1) as i64);
        if low == high { self.number(low) } else { Int { value, low, high } }
    }

    /// How much less than `origin` the number `a` is, if it was written as a constant distance.
    pub(super) fn distance(&self, a: Int, origin: Int) -> Option<i64> {
        let graph = &self.func.dfg;
        let source = |value: Value| graph.value_def(value).inst().map(|inst| graph.insts[inst]);
        match source(a.value) {
            _ if a.value == origin.value => Some(0),
            Some(InstructionData::Binary { opcode: Opcode::Isub, args: [from, taken] }) => {
                let InstructionData::UnaryImm { imm, .. } = source(taken)? else { return None };
                (from == origin.value).then_some(imm.bits())
            }
            _ => None,
        }
    }

    /// Goes on only where `a` and `b` compare so, and otherwise goes to `other`.
    pub(super) fn require(&mut self, a: Int, comparison: Comparison, b: Int, other: Block) {
        let (least, most) = (a.range().0 - b.range().1, a.range().1 - b.range().0);
        let differences = [least, 0.clamp(least, most), most];
        if !differences.iter().all(|&difference| comparison.holds(difference, 0)) {
            let fails = self.ins().icmp(condition_code(comparison.opposite()), a.value, b.value);
            self.leave_if(fails, other);
        }
    }

    /// `a`, where it lies from `low` to `high`. Otherwise the code goes to `other`.
    pub(super) fn confine(&mut self, a: Int, (low, high): (i64, i64), other: Block) -> Int {
        for (comparison, end) in [(Comparison::AtLeast, low), (Comparison::AtMost, high)] {
            let end = self.number(end);
            self.require(a, comparison, end, other);
        }
        self.within(a.value, (a.low.clamp(low, high).into(), a.high.clamp(low, high).into()))
    }

    /// Goes on only where the truth of `node` is `wanted`, and otherwise goes to `other`.
    pub(super) fn test(&mut self, node: &Node, variables: &[Int], wanted: bool, other: Block) {
        match node {
            Node::Unary(Unary::Not, operand, _) => self.test(operand, variables, !wanted, other),
            Node::Until(ending, parts) if *ending != wanted => {
                parts.iter().for_each(|part| self.test(part, variables, wanted, other));
            }
            Node::Compare(first, links) if wanted => {
                let mut left = self.int(first, variables);
                for (comparison, next) in links {
                    let right = self.int(next, variables);
                    self.require(left, *comparison, right, other);
                    left = right;
                }
            }
            Node::Until(..) | Node::Compare(..) => {
                let next = self.create_block();
                self.test(node, variables, !wanted, next);
                self.jump_and_begin(other, next);
            }
            _ => {
                let (truth, zero) = (self.int(node, variables), self.number(0));
                let comparison = if wanted { Comparison::Unequal } else { Comparison::Equal };
                self.require(truth, comparison, zero, other);
            }
        }
    }

    /// The value of `node`, which must outlive the code. At a fault the code gives up.
    pub(super) fn int(&mut self, node: &Node, variables: &[Int]) -> Int {
        match node {
            Node::Constant(number) => self.number(*number),
            Node::Variable(index) => variables[*index],
            Node::Unary(operator, operand, _) => {
                let a = self.int(operand, variables);
                self.unary(node, *operator, a)
            }
            Node::Binary(operator, operands, _) => {
                let [a, b] = operands.each_ref().map(|operand| self.int(operand, variables));
                self.binary(*operator, a, b).unwrap_or_else(|| {
                    let range = match operator {
                        Binary::Gcd | Binary::Divisor => {
                            (0, a.largest_size().max(b.largest_size()))
                        }
                        _ => ANY,
                    };
                    self.interpreted(node, &[a, b], range)
                })
            }
            Node::Compare(first, links) if links.len() == 1 => {
                let [a, b] = [&**first, &links[0].1].map(|side| self.int(side, variables));
                self.compare(a, links[0].0, b)
            }
            Node::Compare(..) | Node::Until(..) => {
                self.choice(node, &Node::Constant(1), &Node::Constant(0), variables)
            }
            Node::If(parts) => self.choice(&parts[0], &parts[1], &parts[2], variables),
            Node::In(sought, constants, others) if constants.len() <= MOST_COMPARED => {
                let sought = self.int(sought, variables);
                let mut members: Vec<_> = constants.iter().map(|&it| self.number(it)).collect();
                members.extend(others.iter().map(|other| self.int(other, variables)));
                let mut found = self.word(0);
                for member in members {
                    let is_equal = self.compare(sought, Comparison::Equal, member);
                    found = self.ins().bor(found, is_equal.value);
                }
                self.within(found, (0, 1))
            }
            Node::In(..) | Node::Lookup(..) | Node::Fold(_) => {
                self.interpreted(node, variables, ANY)
            }
        }
    }

    fn compare(&mut self, a: Int, comparison: Comparison, b: Int) -> Int {
        let holds = self.ins().icmp(condition_code(comparison), a.value, b.value);
        Int { value: self.ins().uextend(I64, holds), low: 0, high: 1 }
    }

    fn choice(&mut self, condition: &Node, yes: &Node, no: &Node, variables: &[Int]) -> Int {
        let (other, after, result) =
            (self.create_block(), self.create_block(), self.declare_var(I64));
        self.test(condition, variables, true, other);
        let [yes, no] = [(yes, other), (no, after)].map(|(branch, next)| {
            let branch = self.int(branch, variables);
            self.def_var(result, branch.value);
            self.jump_and_begin(after, next);
            branch
        });
        Int { value: self.use_var(result), low: yes.low.min(no.low), high: yes.high.max(no.high) }
    }

    fn interpreted(&mut self, node: &Node, numbers: &[Int], range: (i128, i128)) -> Int {
        let stack = self.on_stack(numbers.iter().map(|number| number.value));
        let arguments = [self.address(node), stack, self.word(numbers.len() as i64)];
        let has_fault = self.call(interpret as *const (), &arguments);
        self.leave_if(has_fault, self.give_up);
        let result = self.load(stack, 0);
        self.within(result, range)
    }

    fn unary(&mut self, node: &Node, operator: Unary, a: Int) -> Int {
        let (zero, size) = (self.number(0), a.largest_size());
        let range = match operator {
            Unary::Not => return self.compare(a, Comparison::Equal, zero),
            Unary::Negate => return self.arithmetic(Binary::Subtract, zero, a),
            Unary::Abs | Unary::Lowbit => {
                let negated = self.arithmetic(Binary::Subtract, zero, a).value;
                let result = match operator {
                    Unary::Abs => self.ins().smax(a.value, negated),
                    _ => self.ins().band(a.value, negated),
                };
                return self.within(result, (0, size));
            }
            Unary::Popcount | Unary::Bitlen => {
                let a = self.confine(a, (0, i64::MAX), self.give_up);
                let result = if operator == Unary::Popcount {
                    self.ins().popcnt(a.value)
                } else {
                    let zeros = self.ins().clz(a.value);
                    self.ins().irsub_imm(zeros, 64)
                };
                return self.within(result, (0, (64 - a.high.leading_zeros()).into()));
            }
            // Below 2^52, the rounded root of a number that is no square is never whole.
            Unary::Isqrt if size < 1 << 52 => {
                let a = self.confine(a, (0, i64::MAX), self.give_up);
                let float = self.ins().fcvt_from_sint(F64, a.value);
                let root = self.ins().sqrt(float);
                let root = self.ins().fcvt_to_sint_sat(I64, root);
                return self.within(root, (a.low.isqrt().into(), a.high.isqrt().into()));
            }
            Unary::Isqrt => (0, size.isqrt()),
            Unary::Isprime => (0, 1),
            Unary::Bigomega => (0, 63),
            Unary::Lpf | Unary::Primepi | Unary::Zecklow | Unary::DivisorCount => (0, size),
            Unary::V2 => (-1, 63),
            Unary::Fibonacci => (1, ANY.1),
        };
        self.interpreted(node, &[a], range)
    }

    /// `None` if the operator has no code for such operands.
    fn binary(&mut self, operator: Binary, a: Int, b: Int) -> Option<Int> {
        let ((a_low, a_high), (b_low, b_high)) = (a.range(), b.range());
        let (result, range) = match operator {
            Binary::Add | Binary::Subtract | Binary::Multiply => {
                return Some(self.arithmetic(operator, a, b));
            }
            Binary::Divide | Binary::Modulo => return Some(self.divide(operator, a, b)),
            Binary::Power if b.constant().is_some() && b.is_within(1, HIGHEST_POWER) => {
                let times = |power, _| self.arithmetic(Binary::Multiply, power, a);
                return Some((1..b.low).fold(a, times));
            }
            Binary::Power if a.constant() == Some(2) => return Some(self.power_of_two(b)),
            Binary::ShiftLeft => {
                let factor = self.power_of_two(b);
                return Some(self.arithmetic(Binary::Multiply, a, factor));
            }
            Binary::ShiftRight => {
                let (b, most) = (self.confine(b, (0, i64::MAX), self.give_up), self.word(63));
                let count = self.ins().umin(b.value, most);
                (self.ins().sshr(a.value, count), (a_low.min(0), a_high.max(0)))
            }
            Binary::Min => {
                (self.ins().smin(a.value, b.value), (a_low.min(b_low), a_high.min(b_high)))
            }
            Binary::Max => {
                (self.ins().smax(a.value, b.value), (a_low.max(b_low), a_high.max(b_high)))
            }
            Binary::Xor | Binary::BitOr | Binary::BitAnd => {
                let result = match operator {
                    Binary::Xor => self.ins().bxor(a.value, b.value),
                    Binary::BitOr => self.ins().bor(a.value, b.value),
                    _ => self.ins().band(a.value, b.value),
                };
                // The result has no more bits than its operands, besides the sign.
                let power = 2 << a.largest_size().max(b.largest_size()).max(1).ilog2();
                (result, (if a_low.min(b_low) < 0 { -power } else { 0 }, power - 1))
            }
            Binary::Power | Binary::Gcd | Binary::Nimmul | Binary::Divisor | Binary::Index => {
                return None;
            }
        };
        Some(self.within(result, range))
    }

    fn power_of_two(&mut self, exponent: Int) -> Int {
        let (exponent, one) = (self.confine(exponent, (0, 62), self.give_up), self.word(1));
        let power = self.ins().ishl(one, exponent.value);
        self.within(power, (1 << exponent.low, 1 << exponent.high))
    }

    /// A sum, a difference or a product.
    fn arithmetic(&mut self, operator: Binary, a: Int, b: Int) -> Int {
        let ((a_low, a_high), (b_low, b_high)) = (a.range(), b.range());
        let mut corners =
            [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)].map(|(a, b)| {
                match operator {
                    Binary::Add => a + b,
                    Binary::Subtract => a - b,
                    _ => a * b,
                }
            });
        corners.sort_unstable();
        let ([low, .., high], a, b) = (corners, a.value, b.value);
        if ANY.0 <= low && high <= ANY.1 {
            let result = match operator {
                Binary::Add => self.ins().iadd(a, b),
                Binary::Subtract => self.ins().isub(a, b),
                _ => self.ins().imul(a, b),
            };
            return self.within(result, (low, high));
        }
        let (result, overflows) = match operator {
            Binary::Add => self.ins().sadd_overflow(a, b),
            Binary::Subtract => self.ins().ssub_overflow(a, b),
            _ => self.ins().smul_overflow(a, b),
        };
        self.leave_if(overflows, self.give_up);
        self.within(result, (low, high))
    }

    /// The quotient rounded down, or what it leaves.
    fn divide(&mut self, operator: Binary, a: Int, b: Int) -> Int {
        let zero = self.number(0);
        self.require(b, Comparison::Unequal, zero, self.give_up);
        let power_of_two = b.constant().filter(|&it| it > 0 && it.count_ones() == 1);
        let quotient = match power_of_two {
            Some(power) if operator == Binary::Modulo => {
                let low_bits = self.ins().band_imm(a.value, power - 1);
                return self.within(low_bits, (0, (power - 1).into()));
            }
            Some(power) => self.ins().sshr_imm(a.value, i64::from(power.ilog2())),
            None => self.quotient(a, b),
        };
        let (a_low, a_high) = a.range();
        if operator == Binary::Divide {
            let least = i128::from(b.low.max(1));
            let range = match b.low {
                0.. => (a_low.min(0).div_euclid(least), a_high.max(0) / least),
                _ => (-a.largest_size(), a.largest_size()),
            };
            return self.within(quotient, range);
        }
        let product = self.ins().imul(quotient, b.value);
        let left = self.ins().isub(a.value, product);
        self.within(left, ((b.range().0 + 1).min(0), (b.range().1 - 1).max(0)))
    }

    /// For a `b` that is not 0.
    fn quotient(&mut self, a: Int, b: Int) -> Value {
        const SMALL: i64 = u32::MAX as i64;
        // Most numbers are small and positive, and processors divide those faster.
        if a.is_within(0, SMALL) && b.is_within(0, SMALL) {
            return self.small_quotient(a, b);
        }
        let (general, after) = (self.cold_block(), self.create_block());
        let all_bits = self.ins().bor(a.value, b.value);
        let high_bits = self.ins().ushr_imm(all_bits, 32);
        self.leave_if(high_bits, general);
        let small = self.small_quotient(a, b);
        let quotient = self.variable(small);
        self.jump_and_begin(after, general);
        // Only the least number can overflow a division.
        self.confine(a, (i64::MIN + 1, i64::MAX), self.give_up);
        let towards_zero = self.ins().sdiv(a.value, b.value);
        let product = self.ins().imul(towards_zero, b.value);
        let is_inexact = self.ins().icmp(IntCC::NotEqual, product, a.value);
        let signs = self.ins().bxor(a.value, b.value);
        let (minus_one_if_unlike, zero) = (self.ins().sshr_imm(signs, 63), self.word(0));
        let correction = self.ins().select(is_inexact, minus_one_if_unlike, zero);
        let rounded_down = self.ins().iadd(towards_zero, correction);
        self.def_var(quotient, rounded_down);
        self.enter(after);
        self.use_var(quotient)
    }

    /// For numbers of 32 bits. Multiplying by the rounded-up reciprocal divides those exactly.
    fn small_quotient(&mut self, a: Int, b: Int) -> Value {
        if let Some(divisor @ 2..) = b.constant() {
            let reciprocal = self.word((u64::MAX / divisor as u64 + 1) as i64);
            return self.ins().umulhi(a.value, reciprocal);
        }
        let [a, b] = [a, b].map(|number| self.ins().ireduce(I32, number.value));
        let quotient = self.ins().udiv(a, b);
        self.ins().uextend(I64, quotient)
    }
}
