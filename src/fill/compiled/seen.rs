//! The values of one position's options, in a form that the interpreter and machine code share.

use crate::fill::Wanted;
use crate::nimber::Lengths;

/// A set of values that is emptied in one step.
pub(crate) struct Seen {
    /// A value is in the set if it holds the stamp. There is room for a power of two of values, so
    /// that their xors fit too, and one more entry ends the search for the mex.
    pub(super) stamps: Vec<u64>,
    pub(super) stamp: u64,
    /// Of lengths only the least key is kept, in the first of the `stamps`.
    lengths: Option<Lengths>,
}

impl Default for Seen {
    fn default() -> Self {
        Self::with_room(64)
    }
}

impl Seen {
    pub(crate) fn with_room(values: usize) -> Self {
        Self { stamps: vec![0; values.next_power_of_two() + 1], stamp: 1, lengths: None }
    }

    /// For the options of a table of what is `wanted`, with room for so many `values` at first.
    pub(crate) fn of(wanted: Wanted, values: usize) -> Self {
        let lengths = wanted.lengths();
        let mut seen =
            Self { lengths, ..Self::with_room(if lengths.is_some() { 1 } else { values }) };
        seen.clear();
        seen
    }

    /// The least key of the lengths.
    pub(crate) fn least(&self) -> u32 {
        self.stamps[0] as u32
    }

    pub(super) fn room(&self) -> usize {
        self.stamps.len() - 1
    }

    pub(crate) fn clear(&mut self) {
        self.stamp += 1;
        if self.lengths.is_some() {
            self.stamps[0] = Lengths::NO_OPTION.into();
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, value: u32) {
        if let Some(lengths) = self.lengths {
            self.stamps[0] = self.least().min(lengths.key(value)).into();
            return;
        }
        if value as usize >= self.room() {
            self.stamps.resize((value as usize + 1).next_power_of_two() + 1, 0);
        }
        self.stamps[value as usize] = self.stamp;
    }

    #[inline]
    pub(crate) fn has(&self, value: u32) -> bool {
        self.stamps.get(value as usize) == Some(&self.stamp)
    }

    /// The mex, or the length. Under misère play, 0 only if there are moves and all reach N-positions.
    pub(crate) fn value(&self, wanted: Wanted) -> u32 {
        if let Some(lengths) = self.lengths {
            return lengths.value(self.least());
        }
        if wanted.is_outcomes() {
            return u32::from(self.has(0) || !self.has(1));
        }
        self.stamps.iter().take_while(|&&stamp| stamp == self.stamp).count() as u32
    }
}
