//! Games that never split a heap, and whose removals form a few runs of consecutive numbers.
//!
//! A run of removals a..=b gives heap n the options n − b to n − a. From one heap to the next, that
//! range slides by one: it gains one option and loses one. So the kernel keeps a count of the
//! options of each value, and the time for a heap depends on the number of runs, however long they
//! are.
//!
//! ```text
//! for each heap n:
//!     for each run a..=b:  count[G(n − a)] += 1;  count[G(n − b − 1)] -= 1
//!     G(n) = the least value whose count is 0
//! ```
//!
//! A move that takes the whole heap is kept apart, since a code may allow it for other removals.

use super::Kernel;
use crate::error::Result;
use crate::rules::code::Code;
use crate::rules::removals::NumberSet;
use crate::settings::Settings;
use crate::table::Packed;

/// The end of a run that has none.
const ENDLESS: u64 = u64::MAX - 1;

/// Updates of the counts in one step.
const STEP_WORK: u64 = 1 << 14;

pub(super) struct Sliding {
    /// The removals that may leave a heap.
    shrinking: NumberSet,
    /// The heaps that may be taken whole.
    emptying: NumberSet,
    /// The first heap that `counts` has not been moved to.
    next: u64,
    /// How many non-empty options have each value.
    counts: Vec<u64>,
    /// Every smaller positive value has an option.
    least_missing: usize,
}

impl Sliding {
    pub(super) fn subtraction(set: &NumberSet) -> Self {
        Self::new(set.clone(), set.clone())
    }

    pub(super) fn all_but(set: &NumberSet) -> Self {
        Self::subtraction(&set.complement(ENDLESS))
    }

    /// `None` if the code splits, or has a tail of several digits.
    pub(super) fn code(code: &Code) -> Option<Self> {
        if code.most_heaps()? > 1 || code.tail.len() > 1 {
            return None;
        }
        let finite = code.digits.len() as u64;
        let leaving = |heaps| {
            let removals = (1..=finite).filter(|&removed| code.digit(removed).allows(heaps));
            let run = |removed| removed..=if removed == finite { ENDLESS } else { removed };
            NumberSet::from_runs(removals.map(run).collect())
        };
        Some(Self::new(leaving(1), leaving(0)))
    }

    fn new(shrinking: NumberSet, emptying: NumberSet) -> Self {
        Self { shrinking, emptying, next: 0, counts: Vec::new(), least_missing: 1 }
    }

    /// Moves the counts on to the next heap.
    #[inline]
    fn slide(&mut self, value: impl Fn(u64) -> u64) {
        let heap = self.next;
        self.next += 1;
        for run in self.shrinking.runs().iter().take_while(|run| *run.start() < heap) {
            self.counts[value(heap - run.start()) as usize] += 1;
            if heap > run.end() + 1 {
                let lost = value(heap - run.end() - 1) as usize;
                self.counts[lost] -= 1;
                if self.counts[lost] == 0 && lost > 0 {
                    self.least_missing = self.least_missing.min(lost);
                }
            }
        }
    }

    #[inline]
    fn mex(&mut self, heap: u64) -> u64 {
        if self.counts[0] == 0 && !self.emptying.contains(heap) {
            return 0;
        }
        while self.counts[self.least_missing] > 0 {
            self.least_missing += 1;
        }
        self.least_missing as u64
    }
}

impl Kernel for Sliding {
    fn step(&mut self, table: &mut Packed, len: u64, settings: &Settings) -> Result<()> {
        let start = table.len();
        let count = STEP_WORK.div_ceil(self.shrinking.runs().len() as u64 + 1).min(len - start);
        // Each heap raises the largest value by one at most.
        let values = (1 << table.width()) + count + 1;
        let what = format_args!("counting {values} values");
        settings.require_memory(8 * u128::from(values), what)?;
        self.counts.resize(self.counts.len().max(values as usize), 0);
        while self.next < start {
            self.slide(|heap| table.get(heap));
        }
        let mut fresh: Vec<u64> = Vec::with_capacity(count as usize);
        for heap in start..start + count {
            self.slide(|earlier| match earlier.checked_sub(start) {
                Some(offset) => fresh[offset as usize],
                None => table.get(earlier),
            });
            fresh.push(self.mex(heap));
        }
        table.extend_from_slice(&fresh);
        Ok(())
    }
}
