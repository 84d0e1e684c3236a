//! The last resort of certification: trying every move of one heap for one value.

use super::speculate::Context;
use super::vectors::with_vectors;
use crate::table::Packed;

/// Splits compared at a time.
const SLAB: usize = 512;

/// The values of all the heaps before one: certified ones, then speculated ones.
#[derive(Clone, Copy)]
pub(super) struct History<'a> {
    pub(super) table: &'a Packed,
    pub(super) run: &'a [u16],
}

impl History<'_> {
    fn read(self, first: u64, values: &mut [u16]) {
        let certified = self.table.len().saturating_sub(first).min(values.len() as u64) as usize;
        let (early, late) = values.split_at_mut(certified);
        self.table.unpack(first.min(self.table.len()), early);
        late.copy_from_slice(
            &self.run[first.saturating_sub(self.table.len()) as usize..][..late.len()],
        );
    }
}

/// A move that reaches the value sought.
pub(super) struct Found {
    /// How far back the move's larger heap lies, and its value.
    pub(super) distance: u64,
    pub(super) partner: u16,
    /// Every heap from this one on has such a move, and the move's smaller heap lies before it.
    pub(super) holds_from: u64,
}

/// Looks for an option with value `target` of the heap that follows `history`, which must exceed
/// every removal, among those whose larger heap lies within the horizon.
pub(super) fn find_option(context: Context, history: History, target: u16) -> Option<Found> {
    let Context { moves, horizon, level, .. } = context;
    let heap = history.table.len() + history.run.len() as u64;
    for &removal in &moves.singles {
        let mut value = [0];
        history.read(heap - removal as u64, &mut value);
        if value == [target] {
            return Some(Found { distance: removal as u64, partner: target, holds_from: 0 });
        }
    }
    let (mut small, mut large) = ([0; SLAB], [0; SLAB]);
    for first in (1..=horizon.min(heap / 2)).step_by(SLAB) {
        history.read(first, &mut small[..(heap - first).min(SLAB as u64) as usize]);
        for split in &moves.splits {
            let removal = split.removal as u64;
            let last = split.largest_part(heap).min(horizon - removal);
            if last < first {
                continue;
            }
            let count = (last + 1 - first).min(SLAB as u64) as usize;
            history.read(heap - removal - first + 1 - count as u64, &mut large[..count]);
            let hits = small[..count]
                .iter()
                .zip(large[..count].iter().rev())
                .map(|(a, b)| a ^ b == target);
            // Without an early exit, this loop becomes vector code.
            if with_vectors!(level, _ => hits.clone().fold(false, |any, hit| any | hit)) {
                let index = hits.clone().position(|hit| hit)?;
                let smaller = first + index as u64;
                let holds_from = if split.unequal { 2 * smaller + removal } else { smaller } + 1;
                return Some(Found {
                    distance: smaller + removal,
                    partner: small[index] ^ target,
                    holds_from,
                });
            }
        }
    }
    None
}
