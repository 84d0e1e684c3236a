//! The theorems that turn a pattern in a finite table into one that holds for ever.

mod austin;
mod grid;
mod kinds;
pub(crate) mod window;

use std::ops::Range;
use std::sync::Arc;

use super::period::Periodicity;
use super::{BLOCK, copy_values};
use crate::fill::Trail;
use crate::game::code::Modifier;
use crate::game::heap::HeapRules;
use crate::nimber::Nimber;
use crate::table::Packed;
pub(crate) use grid::{GridRows, RowCycle};
pub(crate) use kinds::prove_kind;

/// A pattern that holds for every heap, by a theorem whose hypotheses were checked.
#[derive(Clone, Debug)]
pub struct ProvedPeriod {
    pattern: Periodicity,
    theorem: &'static str,
    argument: String,
    /// Reaches at least to the end of the first period, unless there is a `trail`.
    values: Arc<Packed>,
    /// Gives the other values of a table that did not fit in memory.
    trail: Option<Arc<Trail>>,
}

impl ProvedPeriod {
    /// The least preperiod and period, and the saltus.
    pub fn periodicity(&self) -> Periodicity {
        self.pattern
    }

    /// The theorem's name, such as "Guy–Smith".
    pub fn theorem(&self) -> &str {
        self.theorem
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
        let Some(trail) = &self.trail else {
            return self.pattern.predict(&self.values, heap).map(Nimber);
        };
        let Periodicity { preperiod, period, .. } = self.pattern;
        let mut value = [0];
        trail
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

    /// The same period for a game whose positions are numbered from 1.
    pub(crate) fn counted_from_one(mut self) -> Self {
        self.pattern.preperiod = self.pattern.preperiod.max(1);
        self
    }

    /// The period of the outcomes, which follows from that of the nimbers.
    pub(crate) fn of_outcomes(&self) -> Self {
        let Periodicity { preperiod, period, saltus } = self.pattern;
        // A saltus lifts every value after the first period above zero.
        let (start, length) =
            if saltus == 0 { (preperiod, period) } else { (preperiod + period, 1) };
        let wins = |heap| u64::from(self.nimber(heap) != Some(Nimber(0)));
        let outcomes: Packed = (0..start + 2 * length).map(wins).collect();
        let repeats = |pattern: Periodicity| pattern.preperiod <= start;
        let pattern = Periodicity::find(&outcomes, length, false, repeats);
        let pattern = pattern.expect("the outcomes repeat after `length` at the latest");
        let argument = format!(
            "{} The player to move loses exactly where G(n) = 0, so the outcomes repeat too, and \
             one period of the nimbers shows their least period.",
            self.argument
        );
        Self { pattern, theorem: self.theorem, argument, values: Arc::new(outcomes), trail: None }
    }
}

/// A successful check, which becomes a [`ProvedPeriod`] once it owns the table.
pub(crate) struct Proof {
    pattern: Periodicity,
    theorem: &'static str,
    argument: String,
}

impl Proof {
    pub(crate) fn periodicity(&self) -> Periodicity {
        self.pattern
    }

    /// `values` must be the table that was checked.
    pub(crate) fn with_values(self, values: Packed) -> ProvedPeriod {
        let Self { pattern, theorem, argument } = self;
        ProvedPeriod { pattern, theorem, argument, values: Arc::new(values), trail: None }
    }
}

/// A theorem that covers a game's rules, with the figures that it takes from them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Theorem(Hypotheses);

#[derive(Clone, Copy, Debug)]
enum Hypotheses {
    Subtraction { largest_removal: u64 },
    GuySmith { largest_removal: u64, most_heaps: u64, austin: Option<austin::Splits> },
    AllBut { largest_excluded: u64 },
    Turning { span: u64 },
}

impl Theorem {
    pub(crate) fn covering(rules: &HeapRules) -> Option<Self> {
        Some(Self(match rules {
            HeapRules::Subtraction(set) => {
                Hypotheses::Subtraction { largest_removal: set.largest() }
            }
            HeapRules::AllBut(set) => Hypotheses::AllBut { largest_excluded: set.largest() },
            HeapRules::Sequence(_) => return None,
            HeapRules::Code(code) => {
                if code.all_digits().any(|digit| digit.modifier != Modifier::None) {
                    return None;
                }
                Hypotheses::GuySmith {
                    largest_removal: code.largest_removal()?,
                    most_heaps: code.most_heaps()?.max(1),
                    austin: austin::Splits::of(code),
                }
            }
        }))
    }

    /// For a turning game in which no move reaches over more than `span` coins.
    pub(crate) fn of_turning(span: u64) -> Self {
        Self(Hypotheses::Turning { span })
    }

    /// Whether the theorem holds for a table of outcomes as it does for nimbers. That is so when
    /// no move splits: an outcome then depends on the last few outcomes alone.
    pub(crate) fn covers_outcomes(self) -> bool {
        matches!(
            self.0,
            Hypotheses::Subtraction { .. } | Hypotheses::GuySmith { most_heaps: 1, .. }
        )
    }

    /// Proves a period from `values`, the game's table from heap 0, if that is long enough.
    /// `symbol` names the values in the argument.
    pub(crate) fn prove(self, values: &Packed, symbol: &str) -> Option<Proof> {
        match self.0 {
            Hypotheses::Subtraction { largest_removal: k } => {
                let (pattern, checked) =
                    check(values, symbol, k, false, |start, _| start..start + k)?;
                let argument = format!(
                    "{checked} No move removes more than {k}, so each later value follows from \
                     the {k} before it, and the equality carries on for ever."
                );
                Some(Proof { pattern, theorem: "finite subtraction", argument })
            }
            Hypotheses::Turning { span } => {
                let (pattern, checked) =
                    check(values, symbol, span, false, |start, _| start..start.max(1) + span)?;
                let argument = format!(
                    "{checked} The coins of a move lie within {span} adjacent ones, so each later \
                     value follows from the {span} before it, and the equality carries on for ever."
                );
                Some(Proof { pattern, theorem: "bounded turning", argument })
            }
            Hypotheses::AllBut { largest_excluded } => {
                let state = 2 * largest_excluded + 1;
                let (pattern, checked) =
                    check(values, symbol, state, true, |start, _| start..start + state)?;
                let argument = format!(
                    "{checked} Every removal above {largest_excluded} is allowed, so each later \
                     value follows from the {state} before it and rises with them, and the \
                     equality carries on for ever."
                );
                Some(Proof { pattern, theorem: "all-but subtraction", argument })
            }
            Hypotheses::GuySmith { largest_removal, most_heaps, austin } => {
                guy_smith(values, symbol, largest_removal, most_heaps)
                    .or_else(|| austin?.prove(values))
            }
        }
    }
}

fn guy_smith(values: &Packed, symbol: &str, k: u64, t: u64) -> Option<Proof> {
    // The check needs t·(n₀ + p) + k values, of which all but the first n₀ + p are repeats.
    let window = values.len() - values.len().checked_sub(k)? / t;
    let (pattern, checked) = check(values, symbol, window, false, |preperiod, period| {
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
    Some(Proof { pattern, theorem: "Guy–Smith", argument })
}

/// Finds the least pattern whose equality the table shows for all n in `required(preperiod,
/// period)`, and says so in words. Any such pattern must repeat the last `window` values.
fn check(
    values: &Packed,
    symbol: &str,
    window: u64,
    with_saltus: bool,
    required: impl Fn(u64, u64) -> Range<u64>,
) -> Option<(Periodicity, String)> {
    let range = |pattern: Periodicity| required(pattern.preperiod, pattern.period);
    let in_table = |pattern: Periodicity| range(pattern).end + pattern.period <= values.len();
    let pattern = Periodicity::find(values, window, with_saltus, in_table)?;
    Some((pattern, equality_in_words(symbol, pattern, range(pattern))))
}

fn equality_in_words(symbol: &str, pattern: Periodicity, range: Range<u64>) -> String {
    let rise = if pattern.saltus == 0 { String::new() } else { format!(" + {}", pattern.saltus) };
    format!(
        "The table shows {symbol}(n + {}) = {symbol}(n){rise} for {} ≤ n < {}.",
        pattern.period, range.start, range.end
    )
}
