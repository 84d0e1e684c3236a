//! Observed periods, statistics and guesses: functions of tables alone.

pub(crate) mod cones;
mod counts;
mod formula;
pub(crate) mod guess;
pub(crate) mod lags;
mod large_counts;
pub(crate) mod learn;
mod period;
pub(crate) mod recurrence;
pub(crate) mod stats;

pub use cones::{Cone, Cones};
pub use counts::{Counts, Sum};
pub use period::{ObservedPeriod, Periodicity};
pub use stats::{RareValues, Record, Stats};

use std::ops::Range;

use crate::table::Packed;

/// Values unpacked at a time: enough to hide the call, few enough to stay in the first cache.
pub(crate) const BLOCK: usize = 1024;

/// Appends a range of `source` to `out`, passing each value through `change`.
pub(crate) fn copy_values(
    source: &Packed,
    range: Range<u64>,
    out: &mut Packed,
    change: impl Fn(u64) -> u64,
) {
    source.for_each_block(range, |_, block| {
        block.iter_mut().for_each(|value| *value = change(*value));
        out.extend_from_slice(block);
    });
}
