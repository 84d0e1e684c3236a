//! The ways in which a pattern fits a list.

use std::ops::Range;

use super::Slot;
use crate::rules::Visited;

/// The entries that each slot of a pattern takes. The run of a pattern in braces takes all that the
/// other slots leave, and has an empty range here.
pub(crate) type Placement = [Range<usize>];

/// Visits each way in which the `slots` of a pattern in brackets fit a list of `len` entries.
#[inline]
pub(super) fn in_order(
    slots: &[Slot],
    len: usize,
    places: &mut Placement,
    visit: &mut impl FnMut(&Placement) -> Visited,
) -> Visited {
    let Some(spare) = len.checked_sub(slots.iter().filter(|slot| !slot.is_run).count()) else {
        return Ok(());
    };
    match slots.iter().rposition(|slot| slot.is_run) {
        None if spare > 0 => Ok(()),
        last_run => share(slots, last_run, (0, 0, spare), places, visit),
    }
}

/// Places the slots from the one at `index` on, which begins at `start`. The runs among them share
/// the `spare` entries, and the last takes all that are left.
fn share(
    slots: &[Slot],
    last_run: Option<usize>,
    (mut index, mut start, spare): (usize, usize, usize),
    places: &mut Placement,
    visit: &mut impl FnMut(&Placement) -> Visited,
) -> Visited {
    while let Some(slot) = slots.get(index) {
        if slot.is_run && Some(index) != last_run {
            return (0..=spare).try_for_each(|taken| {
                places[index] = start..start + taken;
                share(slots, last_run, (index + 1, start + taken, spare - taken), places, visit)
            });
        }
        places[index] = start..start + if slot.is_run { spare } else { 1 };
        (start, index) = (places[index].end, index + 1);
    }
    visit(places)
}

/// Visits each way in which the `slots` of a pattern in braces fit the sorted `list`. Equal entries
/// make one way, not several.
pub(super) fn in_any_order(
    slots: &[Slot],
    list: &[i64],
    places: &mut Placement,
    visit: &mut impl FnMut(&Placement) -> Visited,
) -> Visited {
    let named = slots.iter().filter(|slot| !slot.is_run).count();
    if list.len() < named || named == slots.len() && list.len() > named {
        return Ok(());
    }
    choose(slots, list, 0, places, visit)
}

fn choose(
    slots: &[Slot],
    list: &[i64],
    index: usize,
    places: &mut Placement,
    visit: &mut impl FnMut(&Placement) -> Visited,
) -> Visited {
    let Some(slot) = slots.get(index) else { return visit(places) };
    if slot.is_run {
        places[index] = 0..0;
        return choose(slots, list, index + 1, places, visit);
    }
    let mut first = 0;
    for equal in list.chunk_by(|a, b| a == b) {
        let is_free = |at: &usize| !places[..index].iter().any(|taken| taken.contains(at));
        if let Some(free) = (first..first + equal.len()).find(is_free) {
            places[index] = free..free + 1;
            choose(slots, list, index + 1, places, visit)?;
        }
        first += equal.len();
    }
    Ok(())
}
