//! The code that writes down the options of one position, for rules that never split.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::code::{Code, Emitter};
use super::expressions::Int;
use super::frame::{Exit, Frame, field};
use super::moves::{Consumer, list_options};
use crate::expr::Comparison;
use crate::rules::Ruleset;
use crate::rules::file::RuleFile;
use crate::table::Axis;

/// The code takes positions whose coordinates are below this, so that few of its sums can overflow.
const COORDINATES: u64 = 1 << 28;

/// Each coordinate of the finished game, which no position has.
const FINISHED: i64 = -1;

pub(crate) struct ListingCode<'a> {
    code: Code<'a>,
    axes: Vec<Axis>,
}

/// Writes options of so many coordinates.
struct Options(usize);

impl Options {
    fn write(&self, code: &mut Emitter<'_>, position: &[Int]) {
        let (record, end, give_up) =
            (code.get(field!(aside)), code.get(field!(aside_end)), code.give_up);
        let is_full = code.ins().icmp(IntCC::Equal, record, end);
        code.leave_if(is_full, give_up);
        position.iter().enumerate().for_each(|(place, it)| code.store(it.value, record, 8 * place));
        let next = code.ins().iadd_imm(record, 8 * self.0 as i64);
        code.set(field!(aside), next);
    }
}

impl Consumer for Options {
    fn value(&self, code: &mut Emitter<'_>, position: &[Int], _: Block) -> Value {
        self.write(code, position);
        code.word(0)
    }

    fn option(&self, code: &mut Emitter<'_>, sum: Option<Value>) {
        if sum.is_none() {
            let finished = vec![code.number(FINISHED); self.0];
            self.write(code, &finished);
        }
    }
}

impl<'a> ListingCode<'a> {
    pub(crate) fn new(rules: &'a RuleFile) -> Option<Self> {
        assert!(!rules.splits(), "each option is one position");
        let kinds = rules.has_kinds().then_some(rules.kinds.len() as u64);
        let lengths = kinds.into_iter().chain(rules.columns.iter().map(|_| COORDINATES));
        let axes: Vec<_> = lengths.map(|len| Axis { first: 0, len }).collect();
        let code = Code::new(|code| {
            let position = code.position(&axes);
            let (kind, coordinates) = position.split_at(usize::from(rules.has_kinds()));
            for (index, own) in rules.kinds.iter().enumerate() {
                let (index, other) = (code.number(index as i64), code.create_block());
                kind.iter().for_each(|&kind| code.require(kind, Comparison::Equal, index, other));
                list_options(
                    code,
                    (rules, &Vec::from_iter(&own.moves)),
                    coordinates,
                    &Options(axes.len()),
                );
                code.enter(other);
            }
            code.exit(Exit::Done);
            let give_up = code.give_up;
            code.switch_to_block(give_up);
            code.exit(Exit::GaveUp);
        })?;
        Some(Self { code, axes })
    }

    /// The options of `position`, which are written into `room`. `None` leaves the position to the interpreter.
    #[inline]
    pub(crate) fn options<'r>(
        &self,
        position: &[i64],
        room: &'r mut [i64],
    ) -> Option<impl Iterator<Item = &'r [i64]> + use<'r>> {
        position.iter().all(|&it| (it as u64) < COORDINATES).then_some(())?;
        let (width, len) = (self.axes.len(), room.len());
        let range = room[..len - len % width].as_mut_ptr_range();
        let frame = Frame::at(position, &self.axes, std::ptr::null_mut());
        let mut frame = Frame { aside: range.start, aside_end: range.end, ..frame };
        // SAFETY: the code reads no array, and writes whole options up to the end of their room.
        let exit = unsafe { frame.run(&self.code) };
        let options = room[..(frame.aside.addr() - range.start.addr()) / 8].chunks_exact(width);
        (exit == Exit::Done).then(|| options.map(|it| if it[0] == FINISHED { &[] } else { it }))
    }
}
