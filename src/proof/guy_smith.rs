//! The Guy–Smith theorem, for codes whose moves remove at most k and leave at most t heaps.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use super::period::{Proof, check};
use super::{Target, Theorem};
use crate::pattern::Periodicity;
use crate::rules::heap_kinds::FullSplits;
use crate::table::Packed;

pub(super) fn prove(values: &Packed, target: Target, k: u64, t: u64) -> Option<Proof> {
    // The check needs t·(n₀ + p) + k values, of which all but the first n₀ + p are repeats.
    let window = values.len() - values.len().checked_sub(k)? / t;
    let (pattern, checked) = check(values, target, window, false, |preperiod, period| {
        // Shrinking a heap by the period must leave a heap, or the move would be of another kind.
        let start = preperiod.max(1);
        start..t * start + (t - 1) * period + k
    })?;
    let heaps = if t == 1 { "1 heap".to_owned() } else { format!("{t} heaps") };
    let argument = format!(
        "{checked} A move removes at most {k} and leaves at most {heaps}, so from any larger heap \
         it leaves a largest heap that can grow or shrink by {} without changing its value. \
         Heaps that far apart thus have options of the same values, for ever.",
        pattern.period
    );
    Some(Proof { pattern, theorem: Theorem::GuySmith, argument })
}

/// The same check for several kinds of heap at once. `sizes` has, for each size from 0 on, the values
/// of all the kinds. Gives the least pattern of them all, and the heaps at which it was checked.
pub(super) fn check_kinds<T: Eq + Hash>(
    sizes: impl Iterator<Item = T>,
    bounds: &FullSplits,
) -> Option<(Periodicity, Range<u64>)> {
    let &FullSplits { largest_removal: k, most_heaps: t, free_from, settled, .. } = bounds;
    // The kinds repeat together where these numbers repeat.
    let mut numbers = HashMap::new();
    let number = |values| {
        let next = numbers.len() as u64;
        *numbers.entry(values).or_insert(next)
    };
    let together: Packed = sizes.map(number).collect();
    let required = |preperiod: u64, period: u64| {
        let start = preperiod.max(free_from);
        start..(t * start + (t - 1) * period + k).max(settled).max(start + 1)
    };
    let window = together.len() - together.len().checked_sub(k)? / t;
    let (pattern, _) = check(&together, Target::Nimbers, window, false, required)?;
    Some((pattern, required(pattern.preperiod, pattern.period)))
}
