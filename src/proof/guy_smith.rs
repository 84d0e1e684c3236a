//! The Guy–Smith theorem, for codes whose moves remove at most k and leave at most t heaps.

use super::period::{Proof, check};
use super::{Target, Theorem};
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
