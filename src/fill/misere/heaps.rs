//! Misère outcomes of a heap game that never splits.
//!
//! A heap is an N-position if it has no move, or a move to a P-position. P-positions are usually
//! the fewer, so the kernel works forwards from each of them, as the sieve of Eratosthenes does.
//!
//! ```text
//! for each heap n, ascending:
//!     if n is not marked and has a move:
//!         n is a P-position: mark n + s for every removal s
//!     otherwise n is an N-position
//! ```
//!
//! When heap n has its turn, every smaller P-position has made its marks, so no move is overlooked.

use std::ops::RangeInclusive;

use bitvec::prelude::*;

use crate::error::Result;
use crate::fill::heap::sequence_outcomes;
use crate::nimber::Convention;
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::Packed;

/// Heaps between two progress reports.
const STEP: usize = 1 << 12;

/// The misère outcomes of heaps `0..len`.
pub(crate) fn misere_heaps(rules: &HeapRules, len: u64, settings: &Settings) -> Result<Packed> {
    let removals = match rules {
        HeapRules::Subtraction(set) => set.runs().to_vec(),
        HeapRules::AllBut(set) => set.complement(len).runs().to_vec(),
        HeapRules::Sequence(sequence) => {
            return sequence_outcomes(*sequence, len, Convention::Misere, settings);
        }
        HeapRules::Code(code) => {
            require_room(len, 0, settings)?;
            // Only the removals that may leave a heap lead to another.
            let removed = 1..=len.min(code.largest_removal().unwrap_or(len));
            joined(removed.filter(|&removed| code.digit(removed).allows(1)))
        }
    };
    require_room(len, size_of_val(&removals[..]), settings)?;
    let least = removals.first().map_or(u64::MAX, |run| *run.start());
    let can_move = |heap: u64| match rules {
        HeapRules::Code(code) => heap > least || (heap > 0 && code.digit(heap).allows(0)),
        _ => heap >= least,
    };
    settings.progress.begin("heaps", len);
    let (mut wins, mut outcomes) = (bitvec![0; len as usize], Packed::default());
    let mut block = Vec::with_capacity(STEP);
    for start in (0..len).step_by(STEP) {
        block.clear();
        for heap in start..len.min(start + STEP as u64) {
            let loses = !wins[heap as usize] && can_move(heap);
            block.push(u8::from(!loses));
            for run in removals.iter().take_while(|run| loses && heap + run.start() < len) {
                let (first, last) = (heap + run.start(), (heap + run.end()).min(len - 1));
                if first == last {
                    wins.set(first as usize, true);
                } else {
                    wins[first as usize..=last as usize].fill(true);
                }
            }
        }
        outcomes.extend_from_slice(&block);
        settings.advance(outcomes.len())?;
    }
    Ok(outcomes)
}

fn require_room(len: u64, more: usize, settings: &Settings) -> Result<()> {
    let bytes = 2 * Packed::bytes_needed(len, 1) + more as u128;
    settings.require_memory(bytes, format_args!("a table of {len} heaps"))
}

fn joined(ascending: impl Iterator<Item = u64>) -> Vec<RangeInclusive<u64>> {
    let mut runs: Vec<RangeInclusive<u64>> = Vec::new();
    for number in ascending {
        match runs.last_mut() {
            Some(run) if run.end() + 1 == number => *run = *run.start()..=number,
            _ => runs.push(number..=number),
        }
    }
    runs
}
