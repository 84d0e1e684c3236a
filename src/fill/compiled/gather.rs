//! The code that collects the values of one position's options, and sets aside those that have
//! none.

use std::sync::atomic::AtomicU32;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::code::{Code, Emitter};
use super::expressions::Int;
use super::frame::{Exit, Frame, field};
use super::moves::{Consumer, list_options};
use super::{Seen, Slots, UNKNOWN};
use crate::expr::Comparison;
use crate::fill::Wanted;
use crate::rules::file::RuleFile;
use crate::rules::file::options::Move;

pub(crate) struct GatherCode<'a> {
    code: Code<'a>,
    slots: Slots<'a>,
    /// The numbers that an option takes when it is set aside.
    record_len: usize,
}

struct Options<'a> {
    slots: &'a Slots<'a>,
    array: Value,
    stamps: Value,
    room: Value,
    stamp: Value,
    record_len: usize,
    wanted: Wanted,
}

impl Consumer for Options<'_> {
    fn value(&self, code: &mut Emitter<'_>, position: &[Int], unknown: Block) -> Value {
        let slot = self.slots.slot(code, position, unknown);
        let value = self.slots.read(code, self.array, slot);
        let is_beyond = code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, value, self.room);
        code.leave_if(is_beyond, unknown);
        value
    }

    fn option(&self, code: &mut Emitter<'_>, sum: Option<Value>) {
        let sum = sum.unwrap_or_else(|| code.word(self.wanted.is_outcomes().into()));
        if let Some(lengths) = self.wanted.lengths() {
            let before = code.load(self.stamps, 0);
            let after = code.with_length(before, sum, lengths);
            return code.store(after, self.stamps, 0);
        }
        let entry = code.entry(self.stamps, sum, 8);
        code.store(self.stamp, entry, 0);
    }

    fn unknown(&self, code: &mut Emitter<'_>, index: usize, loop_values: &[Int]) {
        let (record, end) = (code.get(field!(aside)), code.get(field!(aside_end)));
        let is_full = code.ins().icmp(IntCC::Equal, record, end);
        let (write, give_up) = (code.cold_block(), code.give_up);
        code.ins().brif(is_full, give_up, &[], write, &[]);
        code.switch_to_block(write);
        let index = code.number(index as i64);
        for (place, number) in [&index].into_iter().chain(loop_values).enumerate() {
            code.store(number.value, record, 8 * place);
        }
        let next = code.ins().iadd_imm(record, 8 * self.record_len as i64);
        code.set(field!(aside), next);
    }
}

/// The options that the code has set aside.
#[derive(Default)]
pub(crate) struct Aside {
    /// Each is the index of its move, and the values of its loops.
    records: Vec<i64>,
    record_len: usize,
    count: usize,
}

impl Aside {
    /// For each option, which of the `moves` gives it and with which values of its loops.
    pub(crate) fn options<'a>(
        &'a self,
        moves: &'a [&'a Move],
    ) -> impl Iterator<Item = (&'a Move, &'a [i64])> {
        self.records.chunks(self.record_len).take(self.count).map(|record| {
            let rule = moves[record[0] as usize];
            (rule, &record[1..][..rule.loops.len()])
        })
    }
}

impl<'a> GatherCode<'a> {
    /// For the `moves` of each kind, and `slots` that hold [`UNKNOWN`] where they have no value.
    pub(crate) fn new(
        rules: &'a RuleFile,
        moves: &[Vec<&'a Move>],
        slots: Slots<'a>,
        wanted: Wanted,
    ) -> Option<Self> {
        let record_len = 1 + moves.iter().flatten().map(|rule| rule.loops.len()).max().unwrap_or(0);
        let code = Code::new(|code| {
            let position = code.position(&slots.axes);
            let (kind, coordinates) = position.split_at(usize::from(rules.has_kinds()));
            let [array, stamps, room, stamp] =
                [field!(array), field!(stamps), field!(room), field!(stamp)].map(|it| code.get(it));
            // Lengths index nothing, so any that is known has room.
            let room = if wanted.lengths().is_some() { code.word(UNKNOWN.into()) } else { room };
            let options = Options { slots: &slots, array, stamps, room, stamp, record_len, wanted };
            for (index, moves) in moves.iter().enumerate() {
                let (index, other) = (code.number(index as i64), code.create_block());
                kind.iter().for_each(|&kind| code.require(kind, Comparison::Equal, index, other));
                list_options(code, (rules, moves), coordinates, &options);
                code.enter(other);
            }
            code.exit(Exit::Done);
            let give_up = code.give_up;
            code.switch_to_block(give_up);
            code.exit(Exit::GaveUp);
        })?;
        Some(Self { code, slots, record_len })
    }

    /// Adds the values of the options of `position` to `seen`, and puts the others `aside`. Returns
    /// the steps of the loops, unless it stops early: at a fault, or with `most_aside` set aside.
    #[inline]
    pub(crate) fn gather(
        &self,
        table: &[AtomicU32],
        position: &[i64],
        seen: &mut Seen,
        (aside, most_aside): (&mut Aside, usize),
    ) -> Option<u64> {
        assert!(self.slots.bits == u32::BITS && size_of_val(table) as u128 >= self.slots.bytes());
        assert!(seen.room() <= UNKNOWN as usize);
        let len = most_aside * self.record_len;
        if aside.records.len() < len {
            aside.records = vec![0; len];
        }
        let room = aside.records[..len].as_mut_ptr_range();
        let frame = Frame::at(position, &self.slots.axes, table.as_ptr().cast_mut().cast());
        let mut frame = Frame { aside: room.start, aside_end: room.end, ..frame.with_seen(seen) };
        // SAFETY: the array is long enough, and its slots are read as relaxed atomics are. The code
        // checks each value against the room of `seen`, and writes whole records up to their end.
        let exit = unsafe { frame.run(&self.code) };
        aside.record_len = self.record_len;
        aside.count = (frame.aside.addr() - room.start.addr()) / (8 * self.record_len);
        (exit == Exit::Done).then_some(frame.steps)
    }
}
