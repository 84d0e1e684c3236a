//! A proved period, and the check that all theorems on periods share.

use std::ops::Range;
use std::sync::Arc;

use super::{Target, Theorem};
use crate::fill::Replayer;
use crate::nimber::Nimber;
use crate::pattern::{BLOCK, Periodicity, copy_values};
use crate::table::Packed;

/// A pattern that holds for every heap, by a theorem whose hypotheses were checked.
#[derive(Clone, Debug)]
pub struct ProvedPeriod {
    pub(super) pattern: Periodicity,
    pub(super) theorem: Theorem,
    pub(super) argument: String,
    pub(super) target: Target,
    /// The least heap that exists.
    pub(crate) first: u64,
    /// Reaches at least to the end of the first period, unless there is a `replayer`.
    pub(super) values: Arc<Packed>,
    /// Gives the other values of a table that did not fit in memory.
    pub(super) replayer: Option<Arc<Replayer>>,
}

impl ProvedPeriod {
    /// The least preperiod and period, and the saltus.
    pub fn periodicity(&self) -> Periodicity {
        self.pattern
    }

    /// The theorem's name, such as "Guy–Smith".
    pub fn theorem(&self) -> &str {
        self.theorem.into()
    }

    /// What was checked and why that suffices, in whole sentences.
    pub fn argument(&self) -> &str {
        &self.argument
    }

    /// The nimber of any heap, or `None` if it exceeds 64 bits.
    ///
    /// A period of outcomes gives 0 where the player to move loses and 1 elsewhere. After a run
    /// in constant memory, each call computes up to a hundredth of the table again.
    pub fn nimber(&self, heap: u64) -> Option<Nimber> {
        if heap < self.values.len() {
            return Some(Nimber(self.values.get(heap)));
        }
        let Some(replayer) = &self.replayer else {
            return self.pattern.predict(&self.values, heap).map(Nimber);
        };
        let Periodicity { preperiod, period, .. } = self.pattern;
        let mut value = [0];
        replayer
            .replay(heap.checked_sub(preperiod).map_or(heap, |past| preperiod + past % period))
            .read(&mut value);
        Some(Nimber(value[0].into()))
    }

    pub(crate) fn values(&self) -> &Packed {
        &self.values
    }

    /// A bound on the values of the heaps before `end`, unless it exceeds 64 bits.
    pub(crate) fn bound_before(&self, end: u64) -> Option<u64> {
        let Periodicity { preperiod, period, saltus } = self.pattern;
        let rise = (end.saturating_sub(preperiod) / period).checked_mul(saltus)?;
        rise.checked_add(u64::MAX >> (64 - self.values.width()))
    }

    /// Appends the values of `heaps`, which [`Self::bound_before`] must allow, to `out`.
    pub(crate) fn append(&self, heaps: Range<u64>, out: &mut Packed) {
        let Periodicity { preperiod, period, saltus } = self.pattern;
        let mut heap = preperiod.clamp(heaps.start, heaps.end);
        out.extend_from(&self.values, heaps.start..heap);
        // A short period is laid out several times, so that every copy moves whole blocks.
        let rounds = (4 * BLOCK as u64).div_ceil(period);
        let span = rounds * period;
        let tile: Packed;
        let (source, base) = if rounds == 1 {
            (&*self.values, preperiod)
        } else {
            let first = |offset| self.values.get(preperiod + offset % period);
            tile = (0..span).map(|offset| first(offset) + offset / period * saltus).collect();
            (&tile, 0)
        };
        while heap < heaps.end {
            let (turns, offset) = ((heap - preperiod) / span, (heap - preperiod) % span);
            let (count, rise) = ((span - offset).min(heaps.end - heap), turns * rounds * saltus);
            copy_values(source, base + offset..base + offset + count, out, |value| value + rise);
            heap += count;
        }
    }

    /// Raises the preperiod to `first`, for a sequence that has no earlier heaps.
    pub(crate) fn no_earlier_than(mut self, first: u64) -> Self {
        // The first period ends later now, and every other value is read from it.
        let missing = self.values.len()..first + self.pattern.period;
        if self.replayer.is_none() && !missing.is_empty() {
            let mut values = Packed::clone(&self.values);
            self.append(missing, &mut values);
            self.values = Arc::new(values);
        }
        self.pattern.preperiod = self.pattern.preperiod.max(first);
        self.first = self.first.max(first);
        self
    }

    /// The period of the outcomes, which follows from that of the nimbers.
    pub(crate) fn of_outcomes(&self) -> Self {
        let Periodicity { preperiod, period, saltus } = self.pattern;
        // A saltus lifts every value after the first period above zero.
        let (start, length) =
            if saltus == 0 { (preperiod, period) } else { (preperiod + period, 1) };
        let wins = |heap| u64::from(self.nimber(heap) != Some(Nimber(0)));
        let (pattern, outcomes) = least_pattern(start, length, wins);
        let argument = format!(
            "{} The player to move loses exactly where G(n) = 0, so the outcomes repeat too, and \
             one period of the nimbers shows their least period.",
            self.argument
        );
        let proof = Proof { pattern, theorem: self.theorem, argument };
        proof.with_values(outcomes, Target::Outcomes).no_earlier_than(self.first)
    }
}

/// A successful check, which becomes a [`ProvedPeriod`] once it owns the table.
pub(super) struct Proof {
    pub(super) pattern: Periodicity,
    pub(super) theorem: Theorem,
    pub(super) argument: String,
}

impl Proof {
    /// `values` must be the table that was checked.
    pub(super) fn with_values(self, values: Packed, target: Target) -> ProvedPeriod {
        let Self { pattern, theorem, argument } = self;
        let values = Arc::new(values);
        ProvedPeriod { pattern, theorem, argument, target, first: 0, values, replayer: None }
    }
}

/// Finds the least pattern whose equality the table shows for all n in `required(preperiod,
/// period)`, and says so in words. Any such pattern must repeat the last `window` values.
pub(super) fn check(
    values: &Packed,
    target: Target,
    window: u64,
    with_saltus: bool,
    required: impl Fn(u64, u64) -> Range<u64>,
) -> Option<(Periodicity, String)> {
    let range = |pattern: Periodicity| required(pattern.preperiod, pattern.period);
    let in_table = |pattern: Periodicity| range(pattern).end + pattern.period <= values.len();
    let pattern = Periodicity::find(values, window, with_saltus, in_table)?;
    Some((pattern, equality_in_words(target, pattern, range(pattern))))
}

/// The least pattern of a sequence that is known to repeat with `period` from `start` on, and its
/// values for two such periods. `value` is asked only up to the end of the first.
pub(super) fn least_pattern(
    start: u64,
    period: u64,
    value: impl Fn(u64) -> u64,
) -> (Periodicity, Packed) {
    let values: Packed = (0..start + period).chain(start..start + period).map(value).collect();
    let lasts = |own: Periodicity| own.preperiod <= start && period.is_multiple_of(own.period);
    let pattern = Periodicity::find(&values, period, false, lasts);
    (pattern.expect("the values repeat after `period` at the latest"), values)
}

pub(super) fn equality_in_words(target: Target, pattern: Periodicity, range: Range<u64>) -> String {
    let symbol = match target {
        Target::Nimbers => "G",
        Target::Outcomes => "outcome",
    };
    let rise = if pattern.saltus == 0 { String::new() } else { format!(" + {}", pattern.saltus) };
    format!(
        "The table shows {symbol}(n + {}) = {symbol}(n){rise} for {} ≤ n < {}.",
        pattern.period, range.start, range.end
    )
}
