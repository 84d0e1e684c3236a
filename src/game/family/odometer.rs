//! Going through the values of nested ranges.

use super::ranges::{Range, Values};
use crate::error::{Error, Result};
use crate::expr::Binding;

/// Outer values in a row that may lead to no member before the family is taken for a mistake.
const MOST_DEAD_ENDS: u32 = 1 << 22;

/// How many values of a range without an end lead to a member, by the number of such ranges.
const SAMPLED: [usize; 5] = [24, 10, 5, 3, 2];

/// The ranges without an end have about 2 to this power of their combinations looked at, at most.
const SCANNED_BITS: usize = 12;

/// The values of each range that has no end that the members of a family take, at most.
pub(super) fn sampled(ranges: &[Range]) -> usize {
    SAMPLED[open_count(ranges).clamp(1, SAMPLED.len()) - 1]
}

fn open_count(ranges: &[Range]) -> usize {
    ranges.iter().filter_map(Range::open_from).count()
}

#[derive(Default)]
pub(super) struct Odometer {
    /// Of each range that has a value, or is to get the next.
    levels: Vec<Level>,
    pub(super) bindings: Vec<(String, Binding)>,
    has_begun: bool,
}

struct Level {
    /// Those still to come.
    values: Values,
    /// How many more of them may lead to a member, and whether the last one has.
    wanted: usize,
    has_led: bool,
}

impl Level {
    fn new(ranges: &[Range], bindings: &[(String, Binding)]) -> Result<Self> {
        let range = &ranges[bindings.len()];
        let (mut values, mut wanted) = (range.values(bindings)?, usize::MAX);
        if range.open_from().is_some() {
            values = Box::new(values.take(2 << (SCANNED_BITS / open_count(ranges))));
            wanted = sampled(ranges);
        }
        Ok(Self { values, wanted, has_led: false })
    }

    fn next(&mut self) -> Option<Binding> {
        self.wanted -= usize::from(std::mem::take(&mut self.has_led));
        self.values.next().filter(|_| self.wanted > 0)
    }
}

impl Odometer {
    /// Notes that the present bindings make a member.
    pub(super) fn count(&mut self) {
        self.levels.iter_mut().for_each(|level| level.has_led = true);
    }

    /// Moves to the next full set of bindings, and says whether there is one.
    pub(super) fn turn(&mut self, ranges: &[Range]) -> Result<bool> {
        let mut descend = !std::mem::replace(&mut self.has_begun, true);
        for _ in 0..MOST_DEAD_ENDS {
            if descend && self.levels.len() == ranges.len() {
                return Ok(true);
            }
            if descend {
                self.levels.push(Level::new(ranges, &self.bindings)?);
            }
            let Some(depth) = self.levels.len().checked_sub(1) else { return Ok(false) };
            self.bindings.truncate(depth);
            let value = self.levels[depth].next();
            descend = value.is_some();
            match value {
                Some(value) => self.bindings.push((ranges[depth].name.clone(), value)),
                None => self.levels.truncate(depth),
            }
            descend = descend && ranges[depth].admits(&self.bindings);
        }
        Err(Error::limit("millions of values of --for lead to no game; narrow the outer ranges"))
    }
}
