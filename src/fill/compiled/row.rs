//! The loop that values one position after another along the last coordinate.

use std::sync::atomic::AtomicU32;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::code::{Code, Emitter};
use super::expressions::Int;
use super::frame::{Exit, Frame, field};
use super::moves::{Consumer, list_options, most_options, require_domain, with_kind};
use super::{Seen, Slots, UNKNOWN};
use crate::fill::Wanted;
use crate::nimber::Lengths;
use crate::rules::file::RuleFile;
use crate::table::{Axis, Packed};

/// The code returns after so many steps of loops, so that the job can report and be stopped.
const PAUSE_AFTER: i64 = 1 << 20;

/// Which slots hold values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
    /// Those before the position's own. All values have at most so many bits.
    Earlier { value_bits: u32 },
    /// Those that do not hold [`UNKNOWN`].
    Marked,
}

/// Whether the positions within `axes` are a whole box with a corner at 0, and have no kinds. Only
/// then are they valued in the order of their slots, as [`Known::Earlier`] needs.
pub(crate) fn fills_in_order(rules: &RuleFile, axes: &[Axis]) -> bool {
    !rules.has_kinds() && rules.kinds[0].domain.is_empty() && axes.iter().all(|it| it.first == 0)
}

pub(crate) struct RowCode<'a> {
    code: Code<'a>,
    slots: Slots<'a>,
    known: Known,
    wanted: Wanted,
}

/// Where the values of a position's options are collected.
#[derive(Clone, Copy)]
enum Set {
    /// In the bits of a register, if all values are below 64.
    Bits(Variable),
    /// In a [`Seen`].
    Stamps { stamps: Value, stamp: Value },
    /// As the least key, if they are lengths.
    Least(Variable, Lengths),
}

struct Options<'a> {
    slots: &'a Slots<'a>,
    array: Value,
    position: &'a [Int],
    /// The position's own slot and the values just before it, if only the earlier slots hold
    /// values.
    earlier: Option<(Value, Value)>,
    /// Otherwise, the values that `set` has room for, which never include [`UNKNOWN`].
    room: Value,
    set: Set,
    wanted: Wanted,
}

impl Consumer for Options<'_> {
    fn value(&self, code: &mut Emitter<'_>, position: &[Int], unknown: Block) -> Value {
        let slot = self.slots.slot(code, position, unknown);
        if let Some((end, recent)) = self.earlier {
            // Each value would wait for the one before to pass through memory.
            let bits = i64::from(self.slots.bits);
            if let Some(back) = self.places_back(code, position).filter(|&it| it <= 64 / bits) {
                let shifted = code.ins().ushr_imm(recent, (back - 1) * bits);
                return code.ins().band_imm(shifted, (1 << bits) - 1);
            }
            let is_later = code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, slot, end);
            code.leave_if(is_later, unknown);
            return self.slots.read(code, self.array, slot);
        }
        let value = self.slots.read(code, self.array, slot);
        let is_beyond = code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, value, self.room);
        code.leave_if(is_beyond, unknown);
        value
    }

    fn option(&self, code: &mut Emitter<'_>, sum: Option<Value>) {
        // The finished game has nimber 0, and is an N-position under misère play.
        let sum = sum.unwrap_or_else(|| code.word(self.wanted.is_outcomes().into()));
        match self.set {
            Set::Bits(bits) => {
                let (one, before) = (code.word(1), code.use_var(bits));
                let bit = code.ins().ishl(one, sum);
                let after = code.ins().bor(before, bit);
                code.def_var(bits, after);
            }
            Set::Least(least, lengths) => {
                let before = code.use_var(least);
                let after = code.with_length(before, sum, lengths);
                code.def_var(least, after);
            }
            Set::Stamps { stamps, stamp } => {
                let entry = code.entry(stamps, sum, 8);
                code.store(stamp, entry, 0);
            }
        }
    }
}

impl Options<'_> {
    /// How far before the position `option` lies in the same row, if that is a constant.
    fn places_back(&self, code: &Emitter<'_>, option: &[Int]) -> Option<i64> {
        let mut distances = option.iter().zip(self.position).map(|(&a, &b)| code.distance(a, b));
        let last = distances.next_back()?.filter(|&it| it > 0);
        last.filter(|_| distances.all(|distance| distance == Some(0)))
    }

    /// The value of the position, once all its options are in the set.
    fn value_of_position(&self, code: &mut Emitter<'_>) -> Value {
        match self.set {
            Set::Least(least, lengths) => {
                let least = code.use_var(least);
                code.length(least, lengths)
            }
            Set::Bits(bits) if self.wanted.is_outcomes() => {
                // Misère play is lost only where there is a move and all reach N-positions.
                let bits = code.use_var(bits);
                let wins = code.ins().icmp_imm(IntCC::NotEqual, bits, 0b10);
                code.ins().uextend(I64, wins)
            }
            Set::Bits(bits) => {
                let bits = code.use_var(bits);
                let absent = code.ins().bnot(bits);
                code.ins().ctz(absent)
            }
            Set::Stamps { stamps, stamp } => {
                let (before_first, top) = (code.word(-1), code.create_block());
                let last_seen = code.variable(before_first);
                code.enter(top);
                let before = code.use_var(last_seen);
                let value = code.ins().iadd_imm(before, 1);
                code.def_var(last_seen, value);
                let entry = code.entry(stamps, value, 8);
                let entry = code.load(entry, 0);
                let is_seen = code.ins().icmp(IntCC::Equal, entry, stamp);
                code.leave_if(is_seen, top);
                value
            }
        }
    }
}

impl<'a> RowCode<'a> {
    pub(crate) fn new(
        rules: &'a RuleFile,
        slots: Slots<'a>,
        known: Known,
        wanted: Wanted,
    ) -> Option<Self> {
        assert!(known == Known::Marked || fills_in_order(rules, &slots.axes));
        let code = Code::new(|code| emit(code, rules, (&slots, known), wanted))?;
        Some(Self { code, slots, known, wanted })
    }

    /// Values `position` and those after it in the last coordinate, before `end`, of all kinds.
    /// Leaves `position` at the first that it has not valued, and returns the steps of the loops.
    #[inline]
    pub(crate) fn fill_marked(
        &self,
        table: &[AtomicU32],
        (position, end): (&mut [i64], i64),
        seen: &mut Seen,
    ) -> (Exit, u64) {
        assert!(self.known == Known::Marked && self.slots.bits == u32::BITS);
        assert!(
            size_of_val(table) as u128 >= self.slots.bytes() && seen.room() <= UNKNOWN as usize
        );
        // SAFETY: the array is long enough, and the code checks each value against the room of
        // `seen`. Its aligned loads and stores of a slot are what relaxed atomics compile to.
        unsafe { self.fill(table.as_ptr().cast_mut().cast(), (position, end), 0, seen) }
    }

    /// As [`Self::fill_marked`], for a `table` that holds zeros from the `rank` of `position` on.
    ///
    /// # Safety
    ///
    /// No value in `table` may have more than the `value_bits` that the code was written for.
    #[inline]
    pub(crate) unsafe fn fill_in_order(
        &self,
        (table, rank): (&mut Packed, u64),
        (position, end): (&mut [i64], i64),
        seen: &mut Seen,
    ) -> (Exit, u64) {
        let Known::Earlier { value_bits } = self.known else {
            panic!("the code is for marked slots")
        };
        assert!(table.width() == self.slots.bits);
        assert!(self.wanted.lengths().is_some() || seen.room() >> value_bits > 0);
        let count = u64::from(u64::BITS / table.width()).min(position[position.len() - 1] as u64);
        let recent =
            (rank - count..rank).fold(0, |recent, it| recent << table.width() | table.get(it));
        let bytes = table.as_bytes_mut();
        assert!(bytes.len() as u128 >= self.slots.bytes());
        // SAFETY: the array is long enough, and `seen` has room for all that it holds. Code for lengths
        // does not touch `seen`.
        unsafe { self.fill(bytes.as_mut_ptr(), (position, end), recent, seen) }
    }

    /// # Safety
    ///
    /// `array` must hold all the slots, and `seen` must have room for each value that is known.
    #[inline]
    unsafe fn fill(
        &self,
        array: *mut u8,
        (position, end): (&mut [i64], i64),
        recent: u64,
        seen: &mut Seen,
    ) -> (Exit, u64) {
        let (axes, last) = (&self.slots.axes, position.len() - 1);
        assert!(position[last] < end && end - 1 <= axes[last].last());
        let mut frame = Frame { end, recent, ..Frame::at(position, axes, array).with_seen(seen) };
        // SAFETY: the row ends inside the box, and the caller vouches for the rest.
        let exit = unsafe { frame.run(&self.code) };
        (position[last], seen.stamp) = (frame.place, frame.stamp);
        (exit, frame.steps)
    }
}

fn emit(
    code: &mut Emitter<'_>,
    rules: &RuleFile,
    (slots, known): (&Slots<'_>, Known),
    wanted: Wanted,
) {
    let moves: Vec<Vec<_>> = rules.kinds.iter().map(|kind| kind.moves.iter().collect()).collect();
    // A nimber is at most the number of options.
    let has_small_values = wanted.is_outcomes()
        || matches!(known, Known::Earlier { value_bits: ..6 })
        || moves.iter().all(|moves| most_options(moves).is_some_and(|count| count < 64));
    let mut coordinates = code.position(&slots.axes).split_off(usize::from(rules.has_kinds()));
    let last = coordinates.len() - 1;
    let [array, stamps, room, stamp, first, end] =
        [field!(array), field!(stamps), field!(room), field!(stamp), field!(place), field!(end)]
            .map(|field| code.get(field));
    let recent = code.get(field!(recent));
    let [current, last_stamp, recent] = [first, stamp, recent].map(|it| code.variable(it));
    let (top, paused, too_large) = (code.create_block(), code.create_block(), code.cold_block());
    code.enter(top);
    let place = code.use_var(current);
    coordinates[last].value = place;
    for (kind, moves) in moves.iter().enumerate() {
        let next_kind = code.create_block();
        require_domain(code, rules, (kind, &coordinates), next_kind);
        let position = with_kind(code, rules, (kind, &coordinates));
        let own = slots.slot(code, &position, code.give_up);
        if known == Known::Marked {
            let value = slots.read(code, array, own);
            let unknown = code.word(UNKNOWN.into());
            let is_known = code.ins().icmp(IntCC::NotEqual, value, unknown);
            code.leave_if(is_known, next_kind);
        }
        let (set, room) = if let Some(lengths) = wanted.lengths() {
            let none = code.word(Lengths::NO_OPTION.into());
            (Set::Least(code.variable(none), lengths), code.word(UNKNOWN.into()))
        } else if has_small_values {
            let none = code.word(0);
            (Set::Bits(code.variable(none)), code.word(64))
        } else {
            let before = code.use_var(last_stamp);
            let stamp = code.ins().iadd_imm(before, 1);
            code.def_var(last_stamp, stamp);
            (Set::Stamps { stamps, stamp }, room)
        };
        let before = code.use_var(recent);
        let earlier = (known != Known::Marked).then_some((own, before));
        let options = Options { slots, array, position: &position, earlier, room, set, wanted };
        list_options(code, (rules, moves), &coordinates, &options);
        let value = options.value_of_position(code);
        if let Known::Earlier { value_bits } = known {
            if wanted.lengths().is_some()
                || most_options(moves).is_none_or(|count| count >> value_bits > 0)
            {
                let is_large =
                    code.ins().icmp_imm(IntCC::UnsignedGreaterThanOrEqual, value, 1 << value_bits);
                code.leave_if(is_large, too_large);
            }
            let older = code.ins().ishl_imm(before, i64::from(slots.bits));
            let after = code.ins().bor(older, value);
            code.def_var(recent, after);
        }
        slots.write(code, array, own, value);
        code.enter(next_kind);
    }
    let next = code.ins().iadd_imm(place, 1);
    code.def_var(current, next);
    if code.counts_steps {
        let counter = code.steps;
        let steps = code.use_var(counter);
        let is_due = code.ins().icmp_imm(IntCC::UnsignedGreaterThan, steps, PAUSE_AFTER);
        code.leave_if(is_due, paused);
    }
    let goes_on = code.ins().icmp(IntCC::NotEqual, next, end);
    code.ins().brif(goes_on, top, &[], paused, &[]);
    for (block, exit) in
        [(paused, Exit::Done), (too_large, Exit::TooLarge), (code.give_up, Exit::GaveUp)]
    {
        code.switch_to_block(block);
        for (field, variable) in [(field!(place), current), (field!(stamp), last_stamp)] {
            let word = code.use_var(variable);
            code.set(field, word);
        }
        code.exit(exit);
    }
}
