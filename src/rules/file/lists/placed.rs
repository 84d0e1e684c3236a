//! The simplest lines, worked out once for each length, so that a position only gathers its options.
//!
//! Such a line has comparisons, perhaps one last loop that changes one entry, and one list as its option. Every
//! number in it is a number of the position plus a constant.

use std::ops::RangeInclusive;

use super::compile::{Compiled, Offset, Output, Quick, Step, Value};
use super::{ListRules, ListSink, Placement};
use crate::expr::Comparison;
use crate::rules::{Halt, Visited};

/// Longer lists, and numbers or constants from this size on, are left to the plain walk. No sum overflows then,
/// and no loop is long.
pub(super) const LONGEST: usize = 32;
pub(super) const SMALL: i64 = 1 << 20;

/// A line that fits in more ways is left to it too.
const MOST_PLACES: usize = 256;

/// The number of a position at an index, or 0 if there is none, plus a constant.
#[derive(Clone, Copy, Debug)]
struct Number(usize, i64);

impl Number {
    #[inline(always)]
    fn of(self, position: &[i64]) -> i64 {
        position.get(self.0).unwrap_or(&0) + self.1
    }
}

/// One line at one place.
#[derive(Debug)]
struct Placed {
    conditions: Vec<(Number, Comparison, Number)>,
    /// The option as a sum of one position.
    sum: Vec<Number>,
    changing: Option<Changing>,
}

/// The entry `at` an index of the sum. It is `start` plus each value of a `range`, or else minus it.
#[derive(Debug)]
struct Changing {
    at: usize,
    start: Number,
    range: [Number; 2],
    subtracts: bool,
}

/// The moves of the lists of one length.
#[derive(Debug, Default)]
pub(super) struct Moves {
    placed: Vec<Placed>,
    /// The indices of the lines that are not among those.
    pub(super) others: Vec<usize>,
}

impl Placed {
    /// `line` at these `places` of a list that comes after so many `numbers` and has `len` entries.
    fn new(line: &Compiled, places: &Placement, numbers: usize, len: usize) -> Option<Self> {
        let [Output::Position(outputs)] = &line.body.outputs[..] else { return None };
        let (whole, variable) = (numbers + places.len(), numbers + places.len() + 1);
        let number = |(index, added): Offset| {
            let index = match index {
                None => usize::MAX,
                Some(index) if index < numbers => index,
                Some(index) => numbers + places.get(index - numbers)?.start,
            };
            (added.unsigned_abs() < SMALL as u64).then_some(Number(index, added))
        };
        let value = |value: &Value| {
            if let Quick::Offset(offset) = value.quick { number(offset) } else { None }
        };
        let (mut conditions, mut range) = (Vec::new(), None);
        for step in &line.body.steps {
            match (step, range) {
                (&Step::If(Value { quick: Quick::Compare(left, comparison, right), .. }), None) => {
                    conditions.push((number(left)?, comparison, number(right)?));
                }
                (Step::Ranges(ranges), None) => {
                    let [(first, Some(last))] = &ranges[..] else { return None };
                    range = Some([value(first)?, value(last)?]);
                }
                _ => return None,
            }
        }
        let (mut sum, mut changing) = (vec![Number(usize::MAX, 0)], None);
        for output in outputs {
            let (start, subtracts) = match *output {
                Output::Run(handle) => {
                    let run =
                        if handle == whole { 0..len } else { places[handle - numbers].clone() };
                    sum.extend(run.map(|at| Number(numbers + at, 0)));
                    continue;
                }
                Output::Number(Value { quick: Quick::Offset((Some(own), added)), .. })
                    if own == variable =>
                {
                    ((None, added), false)
                }
                Output::Number(Value { quick: Quick::Difference(from, taken), .. })
                    if taken == variable =>
                {
                    ((Some(from), 0), true)
                }
                Output::Number(ref fixed) => {
                    sum.push(value(fixed)?);
                    continue;
                }
                _ => return None,
            };
            (sum.len() > numbers).then_some(())?;
            changing = Some(Changing {
                at: sum.len(),
                start: number(start)?,
                range: range.take()?,
                subtracts,
            });
            sum.push(Number(usize::MAX, 0));
        }
        sum[0].1 = sum.len() as i64 - 1;
        range.is_none().then_some(Self { conditions, sum, changing })
    }
}

impl Changing {
    #[inline(always)]
    fn values(&self, position: &[i64]) -> RangeInclusive<i64> {
        let (first, last, start) =
            (self.range[0].of(position), self.range[1].of(position), self.start.of(position));
        let (least, greatest) = if self.subtracts {
            (start - last, start - first)
        } else {
            (start + first, start + last)
        };
        least.max(0)..=greatest
    }
}

impl Moves {
    pub(super) fn new(rules: &ListRules, len: usize) -> Self {
        let (numbers, mut moves) = (rules.numbers.len(), Self::default());
        for (index, line) in rules.moves.iter().enumerate() {
            let mut own = Vec::new();
            let listed =
                rules.placements(&line.slots, &vec![0; numbers + len], &mut Vec::new(), |places| {
                    own.push(
                        Placed::new(line, places, numbers, len)
                            .filter(|_| own.len() < MOST_PLACES)
                            .ok_or(Halt::Enough)?,
                    );
                    Ok(())
                });
            if listed.is_ok() { moves.placed.extend(own) } else { moves.others.push(index) }
        }
        moves
    }

    /// Gives `sink` the options of `position` by all but the other lines. `buffer` holds each in turn.
    #[inline(always)]
    pub(super) fn walk(
        &self,
        position: &[i64],
        buffer: &mut Vec<i64>,
        sink: &mut impl ListSink,
    ) -> Visited {
        for Placed { conditions, sum, changing } in &self.placed {
            if !conditions.iter().all(|it| it.1.holds(it.0.of(position), it.2.of(position))) {
                continue;
            }
            if buffer.len() < sum.len() {
                buffer.resize(sum.len(), 0);
            }
            let option = &mut buffer[..sum.len()];
            let mut signs = 0;
            for (entry, number) in option.iter_mut().zip(sum) {
                *entry = number.of(position);
                signs |= *entry;
            }
            match changing.as_ref().map(|it| (it.at, it.values(position))) {
                _ if signs < 0 => {}
                None => sink.option(option)?,
                Some((_, values)) if values.is_empty() => {}
                Some((at, values)) => match sink.line(option, at, values.clone()) {
                    Some(visited) => visited?,
                    None => values.into_iter().try_for_each(|value| {
                        option[at] = value;
                        sink.option(option)
                    })?,
                },
            }
        }
        Ok(())
    }
}
