//! The table of a game whose moves are all plain lines. No value is read back, so each is packed
//! soon after it is found.

use parking_lot::Mutex;

use crate::error::Result;
use crate::settings::Settings;
use crate::table::{Packed, width_of};

/// The most values that a thread holds back.
const MOST_PENDING: usize = 1 << 14;

/// The table that the threads share.
pub(super) struct Store<'a> {
    values: Mutex<Packed>,
    len: u64,
    settings: &'a Settings,
}

impl<'a> Store<'a> {
    pub(super) fn new(len: u64, settings: &'a Settings) -> Self {
        Self { values: Mutex::default(), len, settings }
    }

    /// The memory for values up to `largest`. Fails if there is not that much.
    pub(super) fn require_room(&self, largest: u64) -> Result<u128> {
        let bytes = Packed::bytes_needed(self.len, width_of(largest));
        self.settings.require_memory(bytes, format_args!("a table of {} positions", self.len))?;
        Ok(bytes)
    }

    pub(super) fn into_values(self) -> Packed {
        self.values.into_inner()
    }
}

/// The values that one thread has not packed yet.
#[derive(Default)]
pub(super) struct Pending {
    values: Vec<u32>,
    /// For each stretch of consecutive slots: its first, and where its values begin.
    stretches: Vec<(usize, usize)>,
    next_slot: usize,
}

impl Pending {
    #[inline]
    pub(super) fn push(&mut self, slot: usize, value: u32) {
        if slot != self.next_slot || self.values.is_empty() {
            self.stretches.push((slot, self.values.len()));
        }
        self.values.push(value);
        self.next_slot = slot + 1;
    }

    pub(super) fn is_full(&self) -> bool {
        self.values.len() >= MOST_PENDING
    }

    pub(super) fn pack(&mut self, store: &Store<'_>) -> Result<()> {
        let all_bits = self.values.iter().fold(0, |bits, value| bits | value).into();
        store.require_room(all_bits)?;
        let mut packed = store.values.lock();
        packed.widen(width_of(all_bits));
        let ends = self.stretches.iter().skip(1).map(|it| it.1).chain([self.values.len()]);
        for (&(slot, start), end) in self.stretches.iter().zip(ends) {
            packed.overwrite(slot as u64, &self.values[start..end]);
        }
        self.values.clear();
        self.stretches.clear();
        Ok(())
    }
}
