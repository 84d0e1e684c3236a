//! Computes again the values that a [`Window`](super::Window) has thrown away.
//!
//! Beyond the last rare heap, speculation alone gives every value, and it looks back only as far as
//! the longest term. A stretch of values of that length is a *state*. A [`Replayer`] keeps the first
//! heaps and evenly spaced states.
//!
//! ```text
//! to read the values from heap n on:
//!     take the last saved state before n
//!     speculate forwards from it, and discard the values before n
//! ```
//!
//! A replay certifies nothing, so it is right only for heaps that were certified before.

use std::ops::Range;

use fearless_simd::Level;

use crate::fill::heap::pairs::moves::Moves;
use crate::fill::heap::pairs::sparse::certify::ALIGN;
use crate::fill::heap::pairs::sparse::space::Space;
use crate::fill::heap::pairs::sparse::speculate::Speculator;
use crate::fill::heap::pairs::tuning::RUN_LENGTHS;
use crate::table::{Packed, RareMask};

/// The bytes that the planes of one replay may take. The figure ignores the memory limit, because
/// two replays of this size fit within any limit that is of use.
const REPLAY_MEMORY: u64 = 1 << 21;

#[derive(Clone, Debug)]
pub(crate) struct Replayer {
    pub(super) moves: Moves,
    pub(crate) mask: RareMask,
    /// The first heaps, with every rare heap and a whole state after the last.
    pub(crate) prefix: Packed,
    /// How many values a state has.
    pub(crate) state_len: u64,
    /// State i, from 1, ends just before heap i · `spacing`.
    pub(crate) spacing: u64,
    /// The states, one after another.
    pub(crate) states: Packed,
}

impl Replayer {
    pub(crate) fn state_count(&self) -> u64 {
        self.states.len() / self.state_len
    }

    pub(crate) fn state(&self, index: u64) -> Vec<u16> {
        let mut state = vec![0; self.state_len as usize];
        self.states.unpack((index - 1) * self.state_len, &mut state);
        state
    }

    /// Adds the states that end within `table`, whose index i holds heap i + `skipped`, and halves
    /// their number whenever it passes `most`.
    pub(super) fn record(&mut self, table: &Packed, skipped: u64, most: u64) {
        loop {
            let end = (self.state_count() + 1) * self.spacing;
            if end > table.len() + skipped {
                return;
            }
            self.states.extend_from(table, end - skipped - self.state_len..end - skipped);
            if self.state_count() > most {
                let all = std::mem::take(&mut self.states);
                for index in (1..all.len() / self.state_len).step_by(2) {
                    let start = index * self.state_len;
                    self.states.extend_from(&all, start..start + self.state_len);
                }
                self.spacing *= 2;
            }
        }
    }

    /// The values from `heap` on.
    pub(crate) fn replay(&self, heap: u64) -> Replay<'_> {
        let index = (heap / self.spacing).min(self.state_count());
        // Speculation reads the last state alone, so a state may follow the prefix directly, as
        // long as each heap keeps its parity.
        let mut table = self.prefix.clone();
        let mut skipped = 0;
        if index * self.spacing > table.len() {
            let state = self.state(index);
            table.extend_from_slice(&state[..(self.state_len % 2) as usize]);
            table.extend_from_slice(&state);
            skipped = (index * self.spacing).wrapping_sub(table.len());
        }
        let largest = ((1 << table.width().max(self.states.width())) - 1) as u16;
        let space = Space::with_mask(&self.moves, &self.prefix, self.mask, largest);
        let (speculator, next) = (speculator(&space, &table), heap.wrapping_sub(skipped));
        Replay { replayer: self, space, speculator, table, next, run: Vec::new() }
    }

    /// Passes the values of `heaps` to `visit` a block at a time, until it fails.
    pub(crate) fn for_each_block<E>(
        &self,
        heaps: Range<u64>,
        mut visit: impl FnMut(u64, &[u16]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut replay, mut block) = (self.replay(heaps.start), vec![0; RUN_LENGTHS.1]);
        for first in heaps.clone().step_by(RUN_LENGTHS.1) {
            let block = &mut block[..(heaps.end - first).min(RUN_LENGTHS.1 as u64) as usize];
            replay.read(block);
            visit(first, block)?;
        }
        Ok(())
    }
}

fn speculator(space: &Space, table: &Packed) -> Speculator {
    Speculator::new(space, table, Level::new(), REPLAY_MEMORY)
}

/// Successive values of a [`Replayer`].
pub(crate) struct Replay<'a> {
    replayer: &'a Replayer,
    space: Space,
    speculator: Speculator,
    /// The prefix, then the latest values.
    table: Packed,
    /// The index in `table` of the next value to give.
    next: u64,
    run: Vec<u16>,
}

impl Replay<'_> {
    /// Fills `values` with the next ones.
    pub(crate) fn read(&mut self, values: &mut [u16]) {
        let (prefix, state) = (self.replayer.prefix.len(), self.replayer.state_len);
        while self.table.len() < self.next + values.len() as u64 {
            let spent =
                self.next.min(self.table.len().saturating_sub(state)).saturating_sub(prefix);
            if spent > state.max(RUN_LENGTHS.1 as u64) {
                let count = spent / ALIGN as u64 * ALIGN as u64;
                self.table.remove(prefix..prefix + count);
                self.speculator.renumber(count);
                self.next -= count;
            }
            let wanted = self.next + values.len() as u64 - self.table.len();
            let count = wanted.min(RUN_LENGTHS.1 as u64) as usize;
            let count = self.speculator.prepare(&self.space, &self.table, count);
            self.speculator.run(&self.space, count, &mut self.run);
            self.table.extend_from_slice(&self.run);
            if self.speculator.is_outgrown() {
                self.space.largest = ((1 << self.table.width()) - 1) as u16;
                self.speculator = speculator(&self.space, &self.table);
            }
        }
        self.table.unpack(self.next, values);
        self.next += values.len() as u64;
    }
}
