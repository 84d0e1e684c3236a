//! Machine code that reads and writes the values of a box.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlags, Value};

use super::code::Emitter;
use super::expressions::Int;
use crate::table::{Axis, Marks};

/// Where the values of a box lie in an array.
#[derive(Clone)]
pub(crate) struct Slots<'a> {
    pub(super) axes: Vec<Axis>,
    /// What one more in each column adds to a position's rank.
    strides: Vec<u64>,
    /// The bits of a slot: a power of two, up to 32.
    pub(super) bits: u32,
    /// The ranks that have slots, unless all do.
    marks: Option<&'a Marks>,
}

impl<'a> Slots<'a> {
    /// For ranks in which the `columns` count from the slowest to the fastest.
    pub(crate) fn new(axes: Vec<Axis>, columns: &[usize], bits: u32) -> Self {
        assert!(bits.is_power_of_two() && bits <= 32);
        let (mut strides, mut stride) = (vec![0; axes.len()], 1);
        for &column in columns.iter().rev() {
            strides[column] = stride;
            stride *= axes[column].len;
        }
        Self { axes, strides, bits, marks: None }
    }

    /// For ranks in table order.
    pub(crate) fn in_table_order(axes: &[Axis], bits: u32) -> Self {
        Self::new(axes.to_vec(), &Vec::from_iter(0..axes.len()), bits)
    }

    /// With slots for the marked ranks alone.
    pub(crate) fn only_for(self, marks: Option<&'a Marks>) -> Self {
        assert!(marks.is_none_or(|marks| 64 * marks.words().0.len() as u64 >= self.ranks()));
        Self { marks, ..self }
    }

    fn ranks(&self) -> u64 {
        self.axes.iter().map(|axis| axis.len).product()
    }

    /// The size of the array.
    pub(super) fn bytes(&self) -> u128 {
        (u128::from(self.marks.map_or(self.ranks(), Marks::len)) * u128::from(self.bits))
            .div_ceil(8)
    }

    /// The slot of `position`. If it has none, the code goes to `outside`.
    pub(super) fn slot(&self, code: &mut Emitter<'_>, position: &[Int], outside: Block) -> Value {
        let mut rank = code.word(0);
        for ((&coordinate, axis), &stride) in position.iter().zip(&self.axes).zip(&self.strides) {
            let coordinate = code.confine(coordinate, (axis.first, axis.last()), outside);
            let offset = code.ins().iadd_imm(coordinate.value, -axis.first);
            let share = code.ins().imul_imm(offset, stride as i64);
            rank = code.ins().iadd(rank, share);
        }
        let Some((words, before)) = self.marks.map(Marks::words) else { return rank };
        let index = code.ins().ushr_imm(rank, 6);
        let [word, before] = [words, before].map(|array| {
            let array = code.address(array.as_ptr());
            let entry = code.entry(array, index, 8);
            code.load(entry, 0)
        });
        // Shifts count modulo 64, so this leaves the rank's own bit on top of those below it.
        let shift = code.ins().bnot(rank);
        let up_to_rank = code.ins().ishl(word, shift);
        let is_absent = code.ins().icmp_imm(IntCC::SignedGreaterThanOrEqual, up_to_rank, 0);
        code.leave_if(is_absent, outside);
        let count = code.ins().popcnt(up_to_rank);
        let count = code.ins().iadd(before, count);
        code.ins().iadd_imm(count, -1)
    }

    /// The address of the byte or bytes of `slot`, and how far up it lies in a byte that it shares.
    fn locate(&self, code: &mut Emitter<'_>, array: Value, slot: Value) -> (Value, Option<Value>) {
        if self.bits >= 8 {
            return (code.entry(array, slot, self.bits / 8), None);
        }
        let byte = code.ins().ushr_imm(slot, i64::from((8 / self.bits).ilog2()));
        let bit = code.ins().imul_imm(slot, i64::from(self.bits));
        (code.ins().iadd(array, byte), Some(code.ins().band_imm(bit, 7)))
    }

    pub(super) fn read(&self, code: &mut Emitter<'_>, array: Value, slot: Value) -> Value {
        let ((address, shift), flags) =
            (self.locate(code, array, slot), MemFlags::new().with_notrap());
        let bytes = match self.bits {
            32 => code.ins().uload32(flags, address, 0),
            16 => code.ins().uload16(I64, flags, address, 0),
            _ => code.ins().uload8(I64, flags, address, 0),
        };
        let Some(shift) = shift else { return bytes };
        let shifted = code.ins().ushr(bytes, shift);
        code.ins().band_imm(shifted, (1 << self.bits) - 1)
    }

    /// A slot that shares its byte must hold 0 before.
    pub(super) fn write(
        &self,
        code: &mut Emitter<'_>,
        array: Value,
        slot: Value,
        mut value: Value,
    ) {
        let ((address, shift), flags) =
            (self.locate(code, array, slot), MemFlags::new().with_notrap());
        if let Some(shift) = shift {
            let others = code.ins().uload8(I64, flags, address, 0);
            let shifted = code.ins().ishl(value, shift);
            value = code.ins().bor(others, shifted);
        }
        match self.bits {
            32 => code.ins().istore32(flags, value, address, 0),
            16 => code.ins().istore16(flags, value, address, 0),
            _ => code.ins().istore8(flags, value, address, 0),
        };
    }
}
