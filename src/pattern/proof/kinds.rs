//! Guy–Smith for several kinds of heap at once.

use std::collections::HashMap;

use super::{Proof, ProvedPeriod, check};
use crate::game::heap_kinds::{FullSplits, HeapKind};
use crate::pattern::Periodicity;
use crate::table::Packed;

/// Proves the period of one kind from the `sequences` of all, which are equally long and start at
/// heap 0. They hold 0 for the heaps too small to exist.
pub(crate) fn prove_kind(
    kinds: &[HeapKind],
    sequences: &[Packed],
    kind: usize,
) -> Option<ProvedPeriod> {
    let FullSplits { leads_to, largest_removal: k, most_heaps: t, free_from, settled } =
        FullSplits::reachable(kinds, kind)?;
    // The kinds that play can reach repeat together where these numbers repeat.
    let (mut numbers, len) = (HashMap::new(), sequences[kind].len());
    let number = |heap| {
        let next = numbers.len() as u64;
        let values: Vec<_> = leads_to.iter().map(|&kind| sequences[kind].get(heap)).collect();
        *numbers.entry(values).or_insert(next)
    };
    let together: Packed = (0..len).map(number).collect();
    let window = len - len.checked_sub(k)? / t;
    let (shared, checked) = check(&together, "G", window, false, |preperiod, period| {
        let start = preperiod.max(free_from);
        start..(t * start + (t - 1) * period + k).max(settled).max(start + 1)
    })?;

    let start = shared.preperiod.max(free_from);
    let continued = |heap: u64| match heap.checked_sub(start) {
        Some(beyond) => sequences[kind].get(start + beyond % shared.period),
        None => sequences[kind].get(heap),
    };
    let values: Packed = (0..start + 2 * shared.period).map(continued).collect();
    let lasts =
        |own: Periodicity| own.preperiod <= start && shared.period.is_multiple_of(own.period);
    let pattern = Periodicity::find(&values, shared.period, false, lasts)?;
    let subject = match leads_to.len() {
        1 => String::new(),
        count => format!(" That is so for each of the {count} kinds that play can reach."),
    };
    let argument = format!(
        "{checked}{subject} From any larger heap, a move removes at most {k} and shares the rest in \
         every way among at most {t}, of which the largest can grow or shrink by {} without changing \
         its value. Heaps that far apart thus have options of the same values, for ever.",
        shared.period
    );
    let proved =
        Proof { pattern, theorem: "Guy–Smith for several kinds", argument }.with_values(values);
    Some(proved.no_earlier_than(kinds[kind].least?))
}

impl ProvedPeriod {
    /// For a sequence that has no heaps before `first`. Its values must reach a period past that.
    pub(crate) fn no_earlier_than(mut self, first: u64) -> Self {
        self.pattern.preperiod = self.pattern.preperiod.max(first);
        self
    }
}
