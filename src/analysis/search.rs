//! Grows a table of heaps until a theorem proves its period.

use crate::error::Result;
use crate::fill::{HeapFill, work_per_heap};
use crate::game::heap::HeapRules;
use crate::pattern::stats::Tally;
use crate::settings::Settings;
use crate::table::Packed;

/// The length at which a table is first examined.
pub(super) const FIRST_LENGTH: u64 = 64;

/// Where a search gives up. It depends on the values alone, never on the clock, so that every run
/// computes the same heaps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    pub(super) len: u64,
    /// In the units of [`work_per_heap`].
    pub(super) work: Option<u64>,
}

impl Reach {
    /// A few seconds.
    pub(super) const QUICK: Self = Self { len: (1 << 25) + 1, work: Some(4_000_000_000) };

    /// Under a minute, for a heap that nothing but a period can answer.
    pub(super) const PATIENT: Self = Self { len: (1 << 29) + 1, work: Some(25_000_000_000) };
}

/// The lengths from `from` to `end` at which a growing table is examined. Each adds an eighth,
/// which bounds the overshoot and keeps all the examining linear. They do not depend on `from`, so
/// a resumed run gives the same answer as an unbroken one.
pub(super) fn lengths(from: u64, end: u64) -> impl Iterator<Item = u64> {
    let all = std::iter::successors(Some(FIRST_LENGTH), |len| len.checked_add(len / 8));
    all.skip_while(move |&len| len < from).take_while(move |&len| len < end).chain([end])
}

/// Grows `fill` until `examine` finds something or `reach` is spent.
pub(super) fn grow_until<T>(
    fill: &mut HeapFill,
    rules: &HeapRules,
    reach: Reach,
    settings: &Settings,
    mut examine: impl FnMut(&Packed) -> Option<T>,
) -> Result<Option<T>> {
    settings.progress.begin("heaps", reach.len);
    let mut tally = Tally::default();
    for len in lengths(fill.values().len(), reach.len) {
        fill.grow(len, settings)?;
        let values = fill.values();
        let found = examine(values);
        let count_rare = |parity| {
            tally.catch_up(values, values.len());
            tally.rare_values(0, parity).map_or(values.len(), |rare| rare.heaps)
        };
        let spent = |work| work_per_heap(rules, values, count_rare) > work / values.len();
        if found.is_some() || reach.work.is_some_and(spent) {
            return Ok(found);
        }
    }
    Ok(None)
}
