//! The simplest lines, worked out once for each length, so that a position only gathers its
//! options.
//!
//! Such a line has comparisons, perhaps one last loop that changes one entry, and one list as its
//! option. Every number in it is a number of the position plus a constant.

use std::ops::{Range, RangeInclusive};

use super::compile::{Compiled, Offset, Output, Quick, Step, Value};
use super::{ListRules, ListSink, Placement};
use crate::expr::Comparison;
use crate::rules::{Halt, Visited};

/// Longer lists, and numbers or constants from this size on, are left to the plain walk. No sum
/// overflows then, and no loop is long.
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
    /// What a loop over this stretch of the position adds to the end of the list.
    chosen: Option<(Range<usize>, Chosen)>,
}

/// A loop over a list that keeps the entries which compare with a bound in some way, each less a
/// constant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chosen {
    pub(super) handle: usize,
    bound: i64,
    /// Whether an entry is kept if it is below the bound, at it, and above it.
    keeps: [bool; 3],
    /// It is not positive, so no sum overflows.
    added: i64,
}

impl Chosen {
    /// The loop with these `steps` and `outputs`, if it is one. Its `variable` has this index.
    #[inline(always)]
    pub(super) fn new(steps: &[Step], outputs: &[Output], variable: usize) -> Option<Self> {
        let ([Step::Entries(handle), conditions @ ..], [Output::Number(entry)]) = (steps, outputs)
        else {
            return None;
        };
        let (comparison, bound) = match *conditions {
            [] => (Comparison::AtLeast, 0),
            [Step::If(Value { quick: Quick::Compare(left, comparison, (None, bound)), .. })]
                if left == (Some(variable), 0) =>
            {
                (comparison, bound)
            }
            _ => return None,
        };
        let Quick::Offset((Some(own), added @ ..=0)) = entry.quick else { return None };
        let keeps = [comparison.holds(0, 1), comparison.holds(1, 1), comparison.holds(2, 1)];
        (own == variable).then_some(Self { handle: *handle, bound, keeps, added })
    }

    /// Adds what it makes of `list` to `sum`. `false` if some of that is negative.
    #[inline(always)]
    pub(super) fn append(self, list: &[i64], sum: &mut Vec<i64>) -> bool {
        let mut signs = 0;
        let kept =
            list.iter().filter(|entry| self.keeps[((*entry).cmp(&self.bound) as i64 + 1) as usize]);
        sum.extend(kept.map(|entry| entry + self.added).inspect(|entry| signs |= entry));
        signs >= 0
    }
}

/// The entry `at` an index of the sum. It is `start` plus each value of a `range`, or else minus
/// it.
#[derive(Debug)]
struct Changing {
    at: usize,
    start: Number,
    range: [Number; 2],
    subtracts: bool,
    /// Whether all else is as in the position.
    is_in_place: bool,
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
        let run = |handle: usize| {
            let run = if handle == whole { 0..len } else { places[handle - numbers].clone() };
            numbers + run.start..numbers + run.end
        };
        let (outputs, chosen) = match (&outputs[..], range) {
            ([earlier @ .., Output::Nest(last)], None) => {
                let chosen = Chosen::new(&last.steps, &last.outputs, variable)?;
                (earlier, Some((run(chosen.handle), chosen)))
            }
            (all, _) => (all, None),
        };
        for output in outputs {
            let (start, subtracts) = match *output {
                Output::Run(handle) => {
                    sum.extend(run(handle).map(|at| Number(at, 0)));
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
                is_in_place: false,
            });
            sum.push(Number(usize::MAX, 0));
        }
        sum[0].1 = sum.len() as i64 - 1;
        if let Some(changing) = &mut changing {
            let stays = |at: usize| at == changing.at || (sum[at].0, sum[at].1) == (at - 1, 0);
            changing.is_in_place = sum.len() == 1 + numbers + len && (1..sum.len()).all(stays);
        }
        range.is_none().then_some(Self { conditions, sum, changing, chosen })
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

    /// Gives `sink` the options of `position` by all but the other lines. `buffer` holds each in
    /// turn.
    #[inline(always)]
    pub(super) fn walk(
        &self,
        position: &[i64],
        buffer: &mut Vec<i64>,
        sink: &mut impl ListSink,
    ) -> Visited {
        for Placed { conditions, sum, changing, chosen } in &self.placed {
            if !conditions.iter().all(|it| it.1.holds(it.0.of(position), it.2.of(position))) {
                continue;
            }
            let (line, mut signs) = (changing.as_ref().map(|it| (it.at, it.values(position))), 0);
            let is_in_place = changing.as_ref().is_some_and(|it| it.is_in_place);
            if let Some((at, values)) = line.clone()
                && (values.is_empty() || is_in_place && sink.in_place(position, at - 1, values))
            {
                continue;
            }
            buffer.clear();
            buffer.extend(sum.iter().map(|number| {
                let entry = number.of(position);
                signs |= entry;
                entry
            }));
            if let Some((stretch, chosen)) = chosen {
                signs |= -i64::from(!chosen.append(&position[stretch.clone()], buffer));
                buffer[0] = buffer.len() as i64 - 1;
            }
            let option = &mut buffer[..];
            match line {
                _ if signs < 0 => {}
                None => sink.option(option)?,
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
