//! The values that the threads share, for the positions of a box.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::Result;
use crate::fill::compiled::{Slots, UNKNOWN};
use crate::rules::file::RuleFile;
use crate::settings::Settings;
use crate::table::{Axis, Cuboid, Marks, Packed, Shape, width_of};

/// A box is widened down to 0, where most moves lead, if that leaves it no larger than this or
/// makes it at most four times as large.
const SMALL_BOX: u64 = 1 << 24;

/// Slots are left empty for the positions outside a domain if that takes at most this many times
/// as many.
const MOST_SPREAD: u64 = 8;

/// A slot, and two bytes for its value in the packed table.
pub(super) const SLOT_BYTES: u128 = 6;

/// The values that are packed at a time.
const CHUNK: usize = 1 << 12;

/// Which positions have slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Those that exist.
    Compact,
    /// All of the box where that is affordable, so that a slot is found without counting.
    Strided,
    /// None: the positions that exist are only numbered.
    Numbered,
}

pub(super) struct Memo {
    cuboid: Cuboid,
    existing: Option<Marks>,
    /// Whether a position's slot is its rank in the box.
    is_strided: bool,
    /// Each holds all that there is to publish, so no access needs to be ordered.
    pub(super) slots: Vec<AtomicU32>,
}

impl Memo {
    pub(super) fn new(
        rules: &RuleFile,
        axes: &[Axis],
        layout: Layout,
        settings: &Settings,
    ) -> Result<Self> {
        let asked = rules.cuboid(axes.to_vec())?;
        let is_modest = |wide: &Cuboid| {
            wide.len() <= SMALL_BOX.max(asked.len().saturating_mul(4)).min(settings.memory / 16)
        };
        let wide = asked.clone().extended_to_zero().ok().filter(is_modest);
        // A domain may have a fault outside the box that was asked for.
        let (existing, cuboid) = match wide.map(|wide| (rules.existing(&wide), wide)) {
            Some((Ok(existing), wide)) => (existing, wide),
            _ => (rules.existing(&asked)?, asked),
        };
        let count = existing.as_ref().map_or(cuboid.len(), Marks::len);
        let can_spread =
            cuboid.len() <= count.saturating_mul(MOST_SPREAD).min(settings.memory / 16);
        let is_strided = count == cuboid.len() || (layout == Layout::Strided && can_spread);
        let len = match layout {
            Layout::Numbered => 0,
            _ if is_strided => cuboid.len(),
            _ => count,
        };
        let memo = Self { cuboid, existing, is_strided, slots: Vec::new() };
        settings.require_memory(memo.bytes(len), format_args!("a table of {count} positions"))?;
        Ok(Self { slots: (0..len).map(|_| AtomicU32::new(UNKNOWN)).collect(), ..memo })
    }

    /// The slots, and the marks here and in its shape.
    fn bytes(&self, slots: u64) -> u128 {
        let marks = self.existing.as_ref().map_or(0, |_| self.cuboid.len() / 2);
        SLOT_BYTES * u128::from(slots) + u128::from(marks)
    }

    pub(super) fn held_bytes(&self) -> u128 {
        self.bytes(self.slots.len() as u64)
    }

    /// How many positions exist.
    pub(super) fn len(&self) -> u64 {
        self.existing.as_ref().map_or(self.cuboid.len(), Marks::len)
    }

    #[inline]
    pub(super) fn slot(&self, position: &[i64]) -> Option<usize> {
        self.slot_at(self.cuboid.rank(position)?)
    }

    /// The slot of the position with this `rank` in the box, if it exists.
    #[inline]
    pub(super) fn slot_at(&self, rank: u64) -> Option<usize> {
        match &self.existing {
            None => Some(rank as usize),
            Some(marks) if self.is_strided => marks.contains(rank).then_some(rank as usize),
            Some(marks) => marks.rank(rank).map(|slot| slot as usize),
        }
    }

    #[inline]
    pub(super) fn get(&self, slot: usize) -> Option<u32> {
        Some(self.slots[slot].load(Relaxed)).filter(|&value| value != UNKNOWN)
    }

    #[inline]
    pub(super) fn set(&self, slot: usize, value: u32) {
        self.slots[slot].store(value, Relaxed);
    }

    /// The values of the existing positions within `axes`, which all have one, in table order.
    pub(super) fn packed(&self, axes: &[Axis]) -> Packed {
        let value = |slot: &AtomicU32| Some(slot.load(Relaxed)).filter(|&value| value != UNKNOWN);
        let (mut packed, mut chunk) = (Packed::default(), Vec::with_capacity(CHUNK));
        if self.cuboid.axes() == Some(axes) {
            let all_bits = self.slots.iter().fold(0, |bits, slot| bits | value(slot).unwrap_or(0));
            packed.widen(width_of(all_bits.into()));
            for slots in self.slots.chunks(CHUNK) {
                chunk.clear();
                chunk.extend(slots.iter().map(|slot| slot.load(Relaxed)));
                if self.existing.is_some() && self.is_strided {
                    chunk.retain(|&value| value != UNKNOWN);
                }
                packed.extend_from_slice(&chunk);
            }
            return packed;
        }
        self.part(axes, |slot| self.get(slot).expect("a filled slot"))
    }

    /// The `value` at the slot of each existing position within `axes`, in table order.
    pub(super) fn part(&self, axes: &[Axis], value: impl Fn(usize) -> u32) -> Packed {
        let asked = Cuboid::new(self.cuboid.columns().to_vec(), axes.to_vec());
        let asked: &dyn Shape = &asked.expect("a part of the box");
        let (mut packed, mut chunk) = (Packed::default(), Vec::with_capacity(CHUNK));
        asked.for_each(&mut |position| {
            chunk.extend(self.slot(position).map(&value));
            if chunk.len() == CHUNK {
                packed.extend_from_slice(&chunk);
                chunk.clear();
            }
        });
        packed.extend_from_slice(&chunk);
        packed
    }

    /// How compiled moves find the slot of a position.
    pub(super) fn layout(&self) -> Slots<'_> {
        let slots = Slots::in_table_order(self.cuboid.axes().expect("a box"), u32::BITS);
        slots.only_for(self.existing.as_ref().filter(|_| !self.is_strided))
    }
}
