//! The periodicity theorem for misère quotients: Guy–Smith, with classes in the place of nimbers.

use crate::fill::quotient::Element;
use crate::pattern::Periodicity;
use crate::proof::guy_smith::check_kinds;
use crate::proof::hypotheses::Hypotheses;
use crate::rules::Ruleset;
use crate::rules::heap_kinds::FullSplits;

/// The bounds on the moves of all kinds of heap, if the theorem covers `rules`.
pub(super) fn bounds(rules: &dyn Ruleset) -> Option<FullSplits> {
    let of_code = |largest_removal, most_heaps| {
        // Shrinking a heap by the period must leave a heap, or the move would be of another kind.
        Some(FullSplits { largest_removal, most_heaps, free_from: 1, ..FullSplits::default() })
    };
    match rules.heap_rules().map(Hypotheses::covering) {
        Some(Some(Hypotheses::Subtraction { largest_removal })) => of_code(largest_removal, 1),
        Some(Some(Hypotheses::GuySmith { largest_removal, most_heaps, .. })) => {
            of_code(largest_removal, most_heaps)
        }
        Some(_) => None,
        None => {
            let kinds = rules.heap_kinds()?;
            (0..kinds.len()).try_fold(FullSplits::default(), |all, kind| {
                let own = FullSplits::reachable(&kinds, kind)?;
                Some(FullSplits {
                    largest_removal: all.largest_removal.max(own.largest_removal),
                    most_heaps: all.most_heaps.max(own.most_heaps),
                    free_from: all.free_from.max(own.free_from),
                    settled: all.settled.max(own.settled),
                    ..all
                })
            })
        }
    }
}

/// A period of the pretending function that meets the theorem's hypotheses.
#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    /// The least period of all kinds together.
    pub(crate) pattern: Periodicity,
    /// The equality was checked for the heaps in this range.
    checked: std::ops::Range<u64>,
    bounds: FullSplits,
}

impl Repeat {
    /// `values` has the class of each of the `kinds` of heap of each size, where that exists.
    pub(super) fn find(
        values: &[Option<Element>],
        kinds: usize,
        bounds: &FullSplits,
    ) -> Option<Self> {
        bounds.can_fit((values.len() / kinds) as u64).then_some(())?;
        let (pattern, checked) = check_kinds(values.chunks(kinds), bounds)?;
        Some(Self { pattern, checked, bounds: bounds.clone() })
    }

    /// The heap of the first period that has the class of `heap`, or `heap` if it is earlier.
    pub(super) fn earliest(&self, heap: u64) -> u64 {
        let start = self.checked.start;
        heap.checked_sub(start).map_or(heap, |beyond| start + beyond % self.pattern.period)
    }

    /// In a move from [`Self::stand_in`], a largest heap of this size or more is one that shares
    /// the rest. It can grow by whole periods, and keeps its class.
    pub(crate) fn growing_from(&self) -> u64 {
        self.checked.start.max(self.bounds.settled)
    }

    /// A heap whose options have the same classes as those of `heap`, and that is smaller by whole
    /// periods. It is `heap` itself as long as that has no more than about `options` options.
    pub(crate) fn stand_in(&self, heap: u64, options: u64) -> u64 {
        let FullSplits { largest_removal: k, most_heaps: t, .. } = self.bounds;
        let ample = 1 << (u64::from(options.ilog2()) / (t - 1).max(1));
        let least = self.checked.end.max(t * self.growing_from() + k).max(ample);
        heap.checked_sub(least).map_or(heap, |beyond| least + beyond % self.pattern.period)
    }

    /// What was checked in the quotient of the heaps up to `last`, and why that suffices.
    pub(super) fn argument(&self, last: u64) -> String {
        let FullSplits { largest_removal: k, most_heaps: t, .. } = self.bounds;
        let (period, from, to) = (self.pattern.period, self.checked.start, self.checked.end);
        let heaps = if t == 1 { "1 heap".to_owned() } else { format!("{t} heaps") };
        format!(
            "The misère quotient is verified for all sums of heaps up to {last}, and in it \
             Φ(n + {period}) = Φ(n) for {from} ≤ n < {to}. A move removes at most {k} and shares the \
             rest among at most {heaps}, so any larger heap has options of the same classes as the \
             heap {period} below it. The same monoid thus serves all heaps."
        )
    }
}
