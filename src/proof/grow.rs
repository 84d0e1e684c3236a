//! The one loop that grows a table until a theorem proves its period, for every command.

use crate::error::Result;
use crate::settings::Settings;

/// The length at which a table is first examined.
pub(crate) const FIRST_LENGTH: u64 = 64;

/// Where a search gives up. It depends on the values alone, never on the clock, so that every run
/// computes the same heaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub(crate) len: u64,
    /// In the units of [`work_per_heap`](crate::fill::work_per_heap).
    pub(crate) work: Option<u64>,
}

/// The lengths from `from` to `end` at which a growing table is examined. Each adds an eighth,
/// which bounds the overshoot and keeps all the examining linear. They do not depend on `from`, so
/// a resumed run gives the same answer as an unbroken one.
pub(crate) fn by_eighths(from: u64, end: u64) -> impl Iterator<Item = u64> {
    let all = std::iter::successors(Some(FIRST_LENGTH), |len| len.checked_add(len / 8));
    all.skip_while(move |&len| len < from).take_while(move |&len| len < end).chain([end])
}

/// The lengths that double from `first`, and then `end`. They suit a table that is filled afresh
/// at each length.
pub(crate) fn doubling(first: u64, end: u64) -> impl Iterator<Item = u64> {
    let all = std::iter::successors(Some(first), |len| len.checked_mul(2));
    all.take_while(move |&len| len < end).chain([end])
}

/// A table that fills itself from a game's rules, and keeps any proof that it finds.
pub(crate) trait Growing {
    /// Lengthens the table to `len`.
    fn grow(&mut self, len: u64, settings: &Settings) -> Result<()>;

    /// Tries its theorem on the table as it stands, and says whether nothing is left to prove.
    fn prove(&mut self, settings: &Settings) -> Result<bool>;
}

/// Grows `table` to each of the `lengths` in turn, until its period is proved or the caller wants
/// to `give_up`. Says whether it was proved.
pub(crate) fn grow_until_proved<G: Growing>(
    table: &mut G,
    lengths: impl IntoIterator<Item = u64>,
    settings: &Settings,
    mut give_up: impl FnMut(&G) -> Result<bool>,
) -> Result<bool> {
    for len in lengths {
        table.grow(len, settings)?;
        if table.prove(settings)? {
            return Ok(true);
        }
        if give_up(table)? {
            break;
        }
    }
    Ok(false)
}
