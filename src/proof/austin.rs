//! Austin's theorem, for hexadecimal games whose values rise by a power of two each period.

use super::period::{Proof, equality_in_words};
use super::{Target, Theorem};
use crate::pattern::Periodicity;
use crate::rules::code::Code;
use crate::table::Packed;

/// What the theorem asks of a finite code without modifiers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Splits {
    largest_removal: u64,
    /// Whether both an odd and an even removal may leave three heaps.
    both_parities: bool,
}

impl Splits {
    /// `None` unless the code is hexadecimal, leaves three heaps and always removes something.
    pub(super) fn of(code: &Code) -> Option<Self> {
        let largest_removal = code.largest_removal()?;
        let triples_from = |first| {
            (first..=largest_removal).step_by(2).any(|removed| code.digit(removed).allows(3))
        };
        (code.most_heaps()? == 3 && code.digit(0).counts == 0)
            .then(|| Self { largest_removal, both_parities: triples_from(1) && triples_from(2) })
    }

    pub(super) fn prove(self, values: &Packed) -> Option<Proof> {
        let pattern = Periodicity::suggested(values, true)?;
        if !pattern.saltus.is_power_of_two() {
            return None;
        }
        let (last_exception, k) = (pattern.preperiod.saturating_sub(1), self.largest_removal);
        let range =
            |multiple: &Periodicity| last_exception + 1..last_exception + 7 * multiple.period + k;
        let double = |last: &Periodicity| {
            Some(Periodicity { period: 2 * last.period, saltus: 2 * last.saltus, ..*last })
        };
        let multiple = std::iter::successors(Some(pattern), double)
            .take_while(|multiple| range(multiple).end + multiple.period <= values.len())
            .find(|&multiple| self.conditions_hold(values, last_exception, multiple))?;
        let argument = format!(
            "{} The saltus {s} is a power of two, the values are below {s} up to heap \
             {last_exception} and below {twice} for one period more, and every value below {twice} \
             occurs {}. For a hexadecimal game that removes at most {k}, the equality then holds for ever.",
            equality_in_words(Target::Nimbers, multiple, range(&multiple)),
            if self.both_parities {
                "at some non-empty heap"
            } else {
                "at an odd and an even heap"
            },
            s = multiple.saltus,
            twice = 2 * multiple.saltus,
        );
        Some(Proof { pattern, theorem: Theorem::Austin, argument })
    }

    fn conditions_hold(self, values: &Packed, last_exception: u64, pattern: Periodicity) -> bool {
        let Periodicity { period, saltus, .. } = pattern;
        let all_below = |last: u64, bound: u64| (0..=last).all(|heap| values.get(heap) < bound);
        // Later heaps are worth at least twice the saltus.
        let early = 1..=last_exception + 2 * period;
        if period < self.largest_removal + 2
            || saltus > *early.end()
            || !all_below(last_exception, saltus)
            || !all_below(last_exception + period, 2 * saltus)
        {
            return false;
        }
        let mut occurs = vec![[false; 2]; 2 * saltus as usize];
        for heap in early {
            if let Some(parities) = occurs.get_mut(values.get(heap) as usize) {
                parities[(heap % 2) as usize] = true;
            }
        }
        occurs.iter().all(|&[even, odd]| if self.both_parities { even || odd } else { even && odd })
    }
}
