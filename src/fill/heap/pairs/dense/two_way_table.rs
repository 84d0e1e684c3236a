//! The dense kernel's copy of the table, stored both forwards and backwards.
//!
//! From one split of a total to the next, the smaller heap grows by one and the larger heap shrinks
//! by one. With a reversed copy for the larger heaps, both are read in ascending order of address,
//! which is what vector loads need.

use std::ops::Range;

use super::census::Census;
use crate::table::{Packed, RareMask};

/// Bytes per heap of room in a [`TwoWayTable`], which doubles its room as it grows.
pub(crate) const BYTES_PER_HEAP: u64 = 2 * 8;

/// The twelve bits of a value that the sieve tests, into which any higher bits are folded. They are
/// cut into six and six for a sieve that `is_wide`, and otherwise into eight and four. The digest of
/// an xor is the xor of the digests.
#[inline(always)]
pub(super) fn digest(value: u16, is_wide: bool) -> [u8; 2] {
    let folded = value & 0xFFF ^ value >> 12 << 8;
    if is_wide {
        [folded as u8 & 63, (folded >> 6) as u8]
    } else {
        [folded as u8, (folded >> 8) as u8]
    }
}

/// Values and their digests, in one direction.
#[derive(Default)]
pub(super) struct Columns {
    pub(super) values: Vec<u16>,
    pub(super) low: Vec<u8>,
    pub(super) high: Vec<u8>,
}

impl Columns {
    fn set(&mut self, index: usize, value: u16, digest: [u8; 2]) {
        self.values[index] = value;
        [self.low[index], self.high[index]] = digest;
    }
}

#[derive(Default)]
pub(super) struct TwoWayTable {
    pub(super) forward: Columns,
    pub(super) backward: Columns,
    pub(super) len: usize,
    all_bits: u16,
    /// Which sieve the digests are for.
    pub(super) is_wide: bool,
    pub(super) census: Option<Census>,
}

/// Successive splits of one total, as indices into a [`TwoWayTable`].
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) forward: usize,
    pub(super) backward: usize,
    pub(super) len: usize,
}

impl Stretch {
    /// At most `len` of the splits, leaving out the first `from`.
    pub(super) fn part(self, from: usize, len: usize) -> Self {
        let len = len.min(self.len - from);
        Self { forward: self.forward + from, backward: self.backward + from, len }
    }
}

impl TwoWayTable {
    pub(super) fn of(table: &Packed, room: usize, is_wide: bool) -> Self {
        let zeros = || Columns { values: vec![0; room], low: vec![0; room], high: vec![0; room] };
        let (forward, backward) = (zeros(), zeros());
        let mut two_way = Self { forward, backward, len: 0, all_bits: 0, is_wide, census: None };
        table.iter().for_each(|value| two_way.push(value as u16));
        two_way
    }

    pub(super) fn room(&self) -> usize {
        self.forward.values.len()
    }

    /// Keeps a census under `mask` from now on, or none.
    pub(super) fn follow(&mut self, mask: Option<RareMask>) {
        if self.census.as_ref().map(|census| census.mask) != mask {
            self.census = mask.map(|mask| Census::of(mask, &self.forward.values[..self.len]));
        }
    }

    pub(super) fn push(&mut self, value: u16) {
        if let Some(census) = &mut self.census {
            census.note(self.len, value);
        }
        let digest = digest(value, self.is_wide);
        self.forward.set(self.len, value, digest);
        self.backward.set(self.room() - 1 - self.len, value, digest);
        self.len += 1;
        self.all_bits |= value;
    }

    /// The splits of `total` tokens whose smaller heap lies in `smaller`.
    pub(super) fn stretch(&self, total: usize, smaller: Range<usize>) -> Stretch {
        if smaller.is_empty() {
            return Stretch { forward: 0, backward: 0, len: 0 };
        }
        let backward = self.room() - 1 - (total - smaller.start);
        Stretch { forward: smaller.start, backward, len: smaller.len() }
    }

    /// The values of the smaller and of the larger heaps of `splits`.
    #[inline(always)]
    pub(super) fn values(&self, splits: Stretch) -> (&[u16], &[u16]) {
        let Stretch { forward, backward, len } = splits;
        (&self.forward.values[forward..][..len], &self.backward.values[backward..][..len])
    }

    /// A bound above every xor of two values, and so on the mex. A multiple of 64.
    pub(super) fn ceiling(&self) -> usize {
        (usize::from(self.all_bits) + 1).next_power_of_two().max(64)
    }
}
