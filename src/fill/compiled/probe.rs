//! The code that looks among the options of one position for a losing one, and stops at the first.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Slots;
use super::code::{Code, Emitter};
use super::expressions::Int;
use super::frame::{Exit, Frame, field};
use super::moves::{Consumer, list_options};
use crate::nimber::Convention;
use crate::rules::file::RuleFile;
use crate::rules::file::options::Move;

/// Tells whether a position is losing, if that is settled.
pub(crate) type Loses<'a> = &'a dyn Fn(&[i64]) -> Option<bool>;

/// What is known of the positions before the one in hand.
#[derive(Clone, Copy)]
pub(crate) enum Earlier<'a> {
    /// A bit for each slot, which is set if the position is losing.
    Bits(&'a [u64]),
    Asked(Loses<'a>),
}

pub(crate) struct ProbeCode<'a> {
    code: Code<'a>,
    slots: Slots<'a>,
    reads_bits: bool,
}

/// Returns 1 for a losing position, 0 for a winning one, and 2 if it is not settled.
unsafe extern "C" fn ask(loses: &Loses<'_>, position: *const i64, len: usize) -> u64 {
    // SAFETY: `Options::value` passes `len` numbers on the stack.
    loses(unsafe { std::slice::from_raw_parts(position, len) }).map_or(2, u64::from)
}

struct Options<'a> {
    slots: &'a Slots<'a>,
    /// The bits, or else the address of the function to ask.
    array: Value,
    /// The position's own slot, if there are bits.
    own: Option<Value>,
    wins: Block,
    convention: Convention,
}

impl Consumer for Options<'_> {
    fn value(&self, code: &mut Emitter<'_>, position: &[Int], unknown: Block) -> Value {
        let Some(own) = self.own else {
            let stack = code.on_stack(position.iter().map(|coordinate| coordinate.value));
            let arguments = [self.array, stack, code.word(position.len() as i64)];
            let answer = code.call(ask as *const (), &arguments);
            let is_open = code.ins().icmp_imm(IntCC::Equal, answer, 2);
            code.leave_if(is_open, unknown);
            return answer;
        };
        let slot = self.slots.slot(code, position, unknown);
        let is_later = code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, slot, own);
        code.leave_if(is_later, unknown);
        self.slots.read(code, self.array, slot)
    }

    fn option(&self, code: &mut Emitter<'_>, loses: Option<Value>) {
        // The finished game is lost in normal play, and won under misère play.
        let loses = loses.unwrap_or_else(|| code.word((!self.convention.is_misere()).into()));
        code.leave_if(loses, self.wins);
        if self.convention.is_misere() {
            let yes = code.word(1);
            code.set(field!(has_option), yes);
        }
    }
}

impl<'a> ProbeCode<'a> {
    /// For `moves` that never split, in a game without kinds. Every probe must be told of the
    /// earlier positions in the form that `earlier` has.
    pub(crate) fn new(
        (rules, moves): (&'a RuleFile, &[&'a Move]),
        slots: Slots<'a>,
        earlier: Earlier<'_>,
        convention: Convention,
    ) -> Option<Self> {
        let reads_bits = matches!(earlier, Earlier::Bits(_));
        let code = Code::new(|code| {
            let (position, array) = (code.position(&slots.axes), code.get(field!(array)));
            let own = reads_bits.then(|| slots.slot(code, &position, code.give_up));
            let options =
                Options { slots: &slots, array, own, wins: code.create_block(), convention };
            list_options(code, (rules, moves), &position, &options);
            code.exit(Exit::Done);
            for (block, exit) in [(options.wins, Exit::Wins), (code.give_up, Exit::GaveUp)] {
                code.switch_to_block(block);
                code.exit(exit);
            }
        })?;
        Some(Self { code, slots, reads_bits })
    }

    /// Returns how the search ended, the steps of the loops, and under misère play whether there
    /// was an option.
    #[inline]
    pub(crate) fn probe(&self, position: &[i64], earlier: Earlier<'_>) -> (Exit, u64, bool) {
        let array = match &earlier {
            Earlier::Bits(words) => {
                assert!(self.reads_bits && size_of_val(*words) as u128 >= self.slots.bytes());
                words.as_ptr().cast::<u8>()
            }
            Earlier::Asked(loses) => {
                assert!(!self.reads_bits);
                std::ptr::from_ref(loses).cast()
            }
        };
        let mut frame = Frame::at(position, &self.slots.axes, array.cast_mut());
        // SAFETY: the code only reads `array`, which is of the sort and the size that it expects.
        let exit = unsafe { frame.run(&self.code) };
        (exit, frame.steps, frame.has_option != 0)
    }
}
