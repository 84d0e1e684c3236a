//! What Rust and the machine code pass to each other.

use std::mem::offset_of;

use cranelift_codegen::ir::{InstBuilder, Value};

use super::code::{Code, Emitter};
use super::expressions::Int;
use super::seen::Seen;
use crate::table::Axis;

/// Why the code has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u64)]
pub(crate) enum Exit {
    /// It has done what was asked, or as much as it may between two reports of progress.
    Done,
    /// The position is for the interpreter: it has a fault, or an option whose value is not at
    /// hand.
    GaveUp,
    /// The position's nimber is too large for its slot.
    TooLarge,
    /// Some option is a losing position.
    Wins,
}

/// The argument of every function. Each uses only some of the fields, which all have 64 bits.
#[repr(C)]
pub(super) struct Frame {
    pub(super) position: *const i64,
    /// The values of the box.
    pub(super) array: *mut u8,
    /// The fields of a [`Seen`].
    pub(super) stamps: *mut u64,
    pub(super) room: usize,
    pub(super) stamp: u64,
    /// The last coordinate of the position in hand, and the one before which a row ends.
    pub(super) place: i64,
    pub(super) end: i64,
    /// The values just before the position in its row, the nearest in the lowest bits.
    pub(super) recent: u64,
    /// Where the next option that is set aside goes, and the end of the room for those.
    pub(super) aside: *mut i64,
    pub(super) aside_end: *mut i64,
    pub(super) has_option: u64,
    pub(super) steps: u64,
}

/// The offset of a field of [`Frame`].
macro_rules! field {
    ($name:ident) => {
        std::mem::offset_of!($crate::fill::compiled::frame::Frame, $name)
    };
}
pub(super) use field;

impl Frame {
    /// For a `position` within `axes`, on which the ranges of all numbers in the code rest.
    #[inline]
    pub(super) fn at(position: &[i64], axes: &[Axis], array: *mut u8) -> Self {
        let is_inside = axes.iter().zip(position).all(|(axis, &it)| axis.offset(it).is_some());
        assert!(is_inside && axes.len() == position.len());
        Self {
            position: position.as_ptr(),
            array,
            stamps: std::ptr::null_mut(),
            room: 0,
            stamp: 0,
            place: position[position.len() - 1],
            end: 0,
            recent: 0,
            aside: std::ptr::null_mut(),
            aside_end: std::ptr::null_mut(),
            has_option: 0,
            steps: 0,
        }
    }

    #[inline]
    pub(super) fn with_seen(self, seen: &mut Seen) -> Self {
        Self { stamps: seen.stamps.as_mut_ptr(), room: seen.room(), stamp: seen.stamp, ..self }
    }

    /// # Safety
    ///
    /// Each pointer that `code` uses must be valid for the box and the slots that it was written
    /// for.
    #[inline]
    pub(super) unsafe fn run(&mut self, code: &Code<'_>) -> Exit {
        // SAFETY: the caller vouches for the pointers.
        let exit = unsafe { (code.entry)(std::ptr::from_mut(self).cast()) };
        Exit::from_repr(exit).expect("the code returns an exit")
    }
}

impl Emitter<'_> {
    pub(super) fn get(&mut self, field: usize) -> Value {
        self.load(self.frame, field)
    }

    pub(super) fn set(&mut self, field: usize, word: Value) {
        self.store(word, self.frame, field);
    }

    /// The position of the frame, which lies within `axes`.
    pub(super) fn position(&mut self, axes: &[Axis]) -> Vec<Int> {
        let position = self.get(offset_of!(Frame, position));
        let coordinate = |(column, axis): (usize, &Axis)| {
            let coordinate = self.load(position, 8 * column);
            self.within(coordinate, (axis.first.into(), axis.last().into()))
        };
        axes.iter().enumerate().map(coordinate).collect()
    }

    /// Ends the block in hand, and the function.
    pub(super) fn exit(&mut self, exit: Exit) {
        let counter = self.steps;
        let (steps, exit) = (self.use_var(counter), self.word(exit as i64));
        self.set(offset_of!(Frame, steps), steps);
        self.ins().return_(&[exit]);
    }
}
