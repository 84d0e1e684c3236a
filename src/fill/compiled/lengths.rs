//! The keys of [`Lengths`] in machine code.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::code::Emitter;
use crate::nimber::Lengths;

impl Emitter<'_> {
    /// `number`, with its low 32 bits flipped if `bit` is 1, and then with the bits of the reversal flipped.
    fn flipped(&mut self, number: Value, bit: Value, lengths: Lengths) -> Value {
        let mask = self.ins().imul_imm(bit, i64::from(u32::MAX));
        let flipped = self.ins().bxor(number, mask);
        self.ins().bxor_imm(flipped, i64::from(lengths.reversal()))
    }

    /// The less of `least` and the key of an option that lasts so many `moves`.
    pub(super) fn with_length(&mut self, least: Value, moves: Value, lengths: Lengths) -> Value {
        let is_odd = self.ins().band_imm(moves, 1);
        let is_won = self.ins().bxor_imm(is_odd, i64::from(lengths.misere));
        let longer = self.ins().iadd_imm(moves, 1);
        let key = self.flipped(longer, is_won, lengths);
        self.ins().umin(least, key)
    }

    /// As [`Lengths::value`].
    pub(super) fn length(&mut self, least: Value, lengths: Lengths) -> Value {
        let is_lost = self.ins().ushr_imm(least, 31);
        let (moves, zero) = (self.flipped(least, is_lost, lengths), self.word(0));
        let is_over = self.ins().icmp_imm(IntCC::Equal, least, i64::from(Lengths::NO_OPTION));
        self.ins().select(is_over, zero, moves)
    }
}
