//! A sparse table in constant memory: only its first heaps and its latest heaps are kept.
//!
//! Nearly every move that the sparse kernel needs leaves one small heap and one recent heap. So the
//! two ends are kept as one table with the middle cut out, and the kernel extends that as usual. The
//! *horizon* is how many heaps of each end it may use.
//!
//! ```text
//! repeat:
//!     speculate and certify more heaps, with moves that look back no further than the horizon
//!     save a state now and then, from which `replay` can compute the lost values again
//!     cut out the heaps that have fallen behind the horizon
//! ```
//!
//! Speculation is unchanged, because all the rare heaps lie among the first heaps. Certification
//! sees fewer moves, so it may fail where the whole table would not, but what it accepts is right.
//! A heap that it cannot certify, such as a new rare heap, stops the run with an error.

mod replay;

pub(crate) use replay::Replayer;

use super::moves::Moves;
use super::sparse::Sparse;
use super::sparse::certify::ALIGN;
use super::sparse::space::Space;
use super::tuning::{HORIZON_FACTOR, LEAST_HORIZON, MOST_STATES, SPARSE_WIDTH};
use crate::error::{Error, Result};
use crate::rules::code::Code;
use crate::settings::Settings;
use crate::table::{Packed, RareMask};

const ALIGNMENT: u64 = ALIGN as u64;

/// A table is sparse enough to be worth a long run if at most one heap in this many is rare.
const RARITY: u64 = 16;

pub(crate) struct Window {
    pub(crate) replayer: Replayer,
    /// The replayer's prefix, then at least as many of the latest heaps. As wide as any value so far.
    held: Packed,
    /// How many heaps are cut out of `held`.
    skipped: u64,
    /// Every heap from this one on was certified within the horizon.
    pub(crate) start: u64,
    sparse: Option<Sparse>,
}

/// What a window is saved as and rebuilt from.
pub(crate) struct WindowParts {
    pub(crate) mask: RareMask,
    pub(crate) start: u64,
    pub(crate) len: u64,
    pub(crate) spacing: u64,
    pub(crate) prefix: Packed,
    /// The last values, as many as the prefix has, and as wide as the largest of any heap.
    pub(crate) recent: Packed,
    pub(crate) states: Packed,
}

impl Window {
    /// Whether `code` is of a kind that a window can follow.
    pub(crate) fn suits(code: &Code) -> bool {
        Moves::of(code).is_some()
    }

    /// Whether `table` looks as though a window could follow it once it is longer.
    pub(crate) fn is_promising(code: &Code, table: &Packed) -> bool {
        survey(code, table).is_some()
    }

    /// Continues `table`, unless its rare heaps are too many or too recent.
    pub(crate) fn continuing(code: &Code, table: &Packed) -> Option<Self> {
        let space = survey(code, table)?;
        let (len, state_len) = (table.len(), state_len(&space));
        // The shares of `len` keep the window smaller than the table, which is still in memory.
        let horizon = (HORIZON_FACTOR * state_len).min(len / 8).max(LEAST_HORIZON.min(len / 4));
        let horizon = horizon / ALIGNMENT * ALIGNMENT;
        if horizon < 2 * state_len.max(ALIGNMENT) {
            return None;
        }
        let kept = horizon + ALIGNMENT;
        let (prefix, recent) = (table.part(0..kept), latest(table, kept));
        let spacing = (4 * state_len).max(len / most_states(len, state_len)).next_power_of_two();
        let (Space { moves, mask, .. }, states) = (space, Packed::default());
        let mut replayer = Replayer { moves, mask, prefix, state_len, spacing, states };
        replayer.record(table, 0, u64::MAX);
        Some(Self::assemble(replayer, &recent, len, len))
    }

    /// `None` if the parts do not fit together.
    pub(crate) fn from_parts(code: &Code, parts: WindowParts) -> Option<Self> {
        let WindowParts { mask, start, len, spacing, prefix, recent, states } = parts;
        let moves = Moves::of(code)?;
        let kept = prefix.len();
        let narrow =
            [&prefix, &recent, &states].iter().all(|values| values.width() <= SPARSE_WIDTH);
        let mask_fits = (1..1 << SPARSE_WIDTH).contains(&mask.bits)
            && (mask.parity.is_none() || mask.parity == moves.parity);
        if !narrow || !mask_fits || kept < 2 * ALIGNMENT || kept % ALIGNMENT != 0 {
            return None;
        }
        let state_len = state_len(&Space::with_mask(&moves, &prefix, mask, 0));
        let consistent = recent.len() == kept
            && (2 * kept + 1..=len).contains(&start)
            && 2 * state_len < kept
            && spacing.is_power_of_two()
            && spacing >= 4 * state_len
            && states.len() == len / spacing * state_len
            && (len - kept..).zip(recent.iter()).all(|(heap, value)| !mask.is_rare(heap, value));
        let replayer = Replayer { moves, mask, prefix, state_len, spacing, states };
        consistent.then(|| Self::assemble(replayer, &recent, start, len))
    }

    fn assemble(replayer: Replayer, recent: &Packed, start: u64, len: u64) -> Self {
        let mut held = replayer.prefix.clone();
        // The cut must keep each heap's parity. The filler lies beyond the horizon, and is common.
        held.extend_from(recent, 1..1 + len % 2);
        held.extend_from(recent, 0..recent.len());
        held.widen(recent.width());
        Self { skipped: len - held.len(), replayer, held, start, sparse: None }
    }

    pub(crate) fn to_parts(&self) -> WindowParts {
        let Replayer { mask, prefix, spacing, states, .. } = self.replayer.clone();
        let recent = latest(&self.held, prefix.len());
        WindowParts { mask, start: self.start, len: self.len(), spacing, prefix, recent, states }
    }

    /// How many heaps are certified.
    pub(crate) fn len(&self) -> u64 {
        self.held.len() + self.skipped
    }

    /// No move that settles a heap from `start` on leaves its larger heap further back than this.
    pub(crate) fn horizon(&self) -> u64 {
        self.replayer.prefix.len() - ALIGNMENT
    }

    /// The last `horizon` values.
    pub(crate) fn latest(&self) -> impl Iterator<Item = u64> + '_ {
        (self.held.len() - self.horizon()..self.held.len()).map(|index| self.held.get(index))
    }

    /// Certifies some more heaps, without passing `len`, and shows `observe` their values.
    pub(crate) fn step(
        &mut self,
        len: u64,
        settings: &Settings,
        mut observe: impl FnMut(&[u16]) + Send,
    ) -> Result<()> {
        let (horizon, kept) = (self.horizon(), self.replayer.prefix.len());
        let (Replayer { moves, mask, .. }, held) = (&self.replayer, &mut self.held);
        let sparse = self.sparse.get_or_insert_with(|| {
            let space = Space::with_mask(moves, held, *mask, held.max() as u16);
            Sparse::new(space, held, None, horizon, settings)
        });
        if held.len() >= 3 * kept {
            let count = (held.len() - 2 * kept) / ALIGNMENT * ALIGNMENT;
            held.remove(kept..kept + count);
            sparse.renumber(count);
            self.skipped += count;
        }
        sparse.step(held, len - self.skipped, settings, &mut observe);
        let mut stuck = sparse.stuck_at();
        if stuck.is_some() {
            self.sparse = None;
        }
        // A value with a new top bit is no xor of earlier values, so it is certainly not an option,
        // even beyond the horizon. The mask has not used that bit yet, so adding the bit to the mask
        // makes this value common and changes the class of no earlier one.
        if let Some(value) = stuck.take_if(|&mut value| value == 1 << held.width()) {
            held.push(value.into());
            observe(&[value]);
            self.replayer.mask.bits |= u64::from(value);
        }
        self.replayer.record(held, self.skipped, most_states(self.start, self.replayer.state_len));
        if stuck.is_none() && held.width() <= SPARSE_WIDTH {
            return Ok(());
        }
        Err(Error::limit(format_args!(
            "heap {} cannot be certified from the first and the last {horizon} heaps, which are all \
             that is held; it may be a new rare heap. Start again with enough --memory to hold the \
             whole table that far",
            self.len()
        )))
    }
}

fn survey(code: &Code, table: &Packed) -> Option<Space> {
    let suits = table.width() <= SPARSE_WIDTH && table.len() >= ALIGNMENT;
    Space::survey(&Moves::of(code).filter(|_| suits)?, table, table.len() / RARITY)
}

/// The last `count` values, as wide as the whole `table`.
fn latest(table: &Packed, count: u64) -> Packed {
    let mut values = table.part(table.len() - count..table.len());
    values.widen(table.width());
    values
}

/// The distance of the longest term.
fn state_len(space: &Space) -> u64 {
    space.rare.last().map_or(1, |&(heap, _)| heap) + space.moves.largest_removal as u64
}

/// States take at most a quarter of what the whole table did when the window replaced it.
fn most_states(start: u64, state_len: u64) -> u64 {
    (start / (4 * state_len)).clamp(2, MOST_STATES)
}
