//! Walking through the moves of a list.

use std::ops::{Range, RangeInclusive};

use super::compile::{Compiled, Nest, Offset, Output, Quick, Step, Value};
use super::placed::{Chosen, LONGEST, Moves, SMALL};
use super::placements::{Placement, in_any_order, in_order};
use super::{ListRules, Slot, parts_of};
use crate::error::{Error, Result};
use crate::expr::{Lookup, OneList};
use crate::rules::file::options::MOST_STEPS;
use crate::rules::{Halt, Visit, Visited};
use crate::settings::beyond_memory;

/// A handle has the length of its list in so many low bits, and where that begins above them.
const LENGTH_BITS: u32 = 32;

/// Receives the options of a position. They have no negative number, but may lie outside the
/// domain.
pub(crate) trait ListSink {
    fn option(&mut self, sum: &[i64]) -> Visited;

    /// Receives the options of one position each that differ only in the entry `at` this index of
    /// `sum`, where they have these `values`. `None` asks for them one at a time.
    fn line(
        &mut self,
        _sum: &mut [i64],
        _at: usize,
        _values: RangeInclusive<i64>,
    ) -> Option<Visited> {
        None
    }

    /// As [`Self::line`], where the options are `position` itself but for that entry. `false` asks
    /// for them in another way.
    fn in_place(&mut self, _position: &[i64], _at: usize, _values: RangeInclusive<i64>) -> bool {
        false
    }
}

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct ListScratch {
    places: Vec<Range<usize>>,
    frame: Frame,
}

#[derive(Default)]
struct Frame {
    variables: Vec<i64>,
    /// The run of a pattern in braces. Its handle points just past the position.
    rest: Vec<i64>,
    sum: Vec<i64>,
}

struct Walk<'a> {
    rules: &'a ListRules,
    position: &'a [i64],
    line: &'a Compiled,
    frame: &'a mut Frame,
    steps: &'a mut u64,
}

/// Passes on the options that are in the domain.
struct Existing<'a, 'b> {
    rules: &'a ListRules,
    scratch: ListScratch,
    visit: &'a mut Visit<'b>,
}

impl ListSink for Existing<'_, '_> {
    fn option(&mut self, sum: &[i64]) -> Visited {
        if self.rules.exists(sum, &mut self.scratch)? { (self.visit)(sum) } else { Ok(()) }
    }
}

impl ListRules {
    /// Visits each way in which a pattern with these `slots` fits the list of `position`.
    #[inline]
    pub(crate) fn placements(
        &self,
        slots: &[Slot],
        position: &[i64],
        places: &mut Vec<Range<usize>>,
        mut visit: impl FnMut(&Placement) -> Visited,
    ) -> Visited {
        let list = &position[self.numbers.len()..];
        places.resize(slots.len(), 0..0);
        match self.is_ordered {
            true => in_order(slots, list.len(), places, &mut visit),
            false => in_any_order(slots, list, places, &mut visit),
        }
    }

    /// Does some `work` at each place where one of the `lines` fits `position`.
    #[inline]
    fn at_each_place<'a>(
        &self,
        lines: impl IntoIterator<Item = &'a Compiled>,
        position: &[i64],
        ListScratch { places, frame }: &mut ListScratch,
        mut work: impl FnMut(&mut Walk<'_>) -> Visited,
    ) -> Visited {
        let steps = &mut 0;
        lines.into_iter().try_for_each(|line| {
            self.placements(&line.slots, position, places, |places| {
                let mut walk = Walk { rules: self, position, line, frame, steps };
                walk.bind(places)?;
                work(&mut walk)
            })
        })
    }

    /// Whether these natural numbers are a position. They must be sorted if their order does not
    /// matter.
    #[inline]
    pub(crate) fn in_domain(&self, position: &[i64], scratch: &mut ListScratch) -> Result<bool> {
        if !self.entries.hold(&position[self.numbers.len()..]) {
            return Ok(false);
        }
        let checked = self.at_each_place(&self.domain, position, scratch, |walk| {
            walk.line.body.steps.iter().try_for_each(|step| match step {
                Step::If(condition) if walk.value(condition)? == 0 => Err(Halt::Enough),
                _ => Ok(()),
            })
        });
        checked.map(|()| true).or_else(|halt| halt.into_result().map(|()| false))
    }

    /// Whether every part of `sum` is a position.
    #[inline]
    pub(crate) fn exists(&self, sum: &[i64], scratch: &mut ListScratch) -> Result<bool> {
        for part in parts_of(sum) {
            if !self.in_domain(part, scratch)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Gives `sink` all that may be an option of `position`.
    #[inline]
    pub(crate) fn walk(
        &self,
        position: &[i64],
        scratch: &mut ListScratch,
        sink: &mut impl ListSink,
    ) -> Visited {
        let len = position.len() - self.numbers.len();
        if !self.is_ordered || len > LONGEST || position.iter().fold(0, |all, it| all | it) >= SMALL
        {
            return self.walk_lines(&self.moves, position, scratch, sink);
        }
        let moves = self.placed[len].get_or_init(|| Moves::new(self, len));
        moves.walk(position, &mut scratch.frame.sum, sink)?;
        match moves.others.is_empty() {
            true => Ok(()),
            false => self.walk_lines(
                moves.others.iter().map(|&it| &self.moves[it]),
                position,
                scratch,
                sink,
            ),
        }
    }

    #[inline]
    fn walk_lines<'a>(
        &self,
        lines: impl IntoIterator<Item = &'a Compiled>,
        position: &[i64],
        scratch: &mut ListScratch,
        sink: &mut impl ListSink,
    ) -> Visited {
        self.at_each_place(lines, position, scratch, |walk| {
            let body = &walk.line.body;
            walk.options(body, &body.steps, sink)
        })
    }

    /// Visits the sum that each move from `position` leaves. An option may be visited more than
    /// once.
    pub(crate) fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let mut existing = Existing { rules: self, scratch: ListScratch::default(), visit };
        self.walk_lines(&self.moves, position, &mut ListScratch::default(), &mut existing)
    }
}

impl Lookup for Walk<'_> {
    #[inline]
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64> {
        OneList(self.list(arguments[0])).get(function, arguments)
    }
}

/// The entries behind a `handle`, which lie in `position` or else are the `rest`.
#[inline(always)]
fn behind<'a>(handle: i64, position: &'a [i64], rest: &'a [i64]) -> &'a [i64] {
    let (start, len) =
        ((handle >> LENGTH_BITS) as usize, (handle & ((1 << LENGTH_BITS) - 1)) as usize);
    position.get(start..start + len).unwrap_or(rest)
}

impl Walk<'_> {
    #[inline(always)]
    fn list(&self, handle: i64) -> &[i64] {
        behind(handle, self.position, &self.frame.rest)
    }

    /// Sets the variables of the line's head.
    #[inline(always)]
    fn bind(&mut self, places: &Placement) -> Visited {
        let (count, position) = (self.rules.numbers.len(), self.position);
        let Frame { variables, rest, .. } = &mut *self.frame;
        let handle = |start: usize, len: usize| ((start as i64) << LENGTH_BITS) | len as i64;
        variables.clear();
        variables.extend(position[..count].iter().copied());
        for (slot, place) in self.line.slots.iter().zip(places) {
            variables.push(match (slot.is_run, self.rules.is_ordered) {
                (false, _) => position[count + place.start],
                (true, true) => handle(count + place.start, place.end - place.start),
                (true, false) => handle(position.len() + 1, 0),
            });
        }
        variables.push(handle(count, position.len() - count));
        if !self.rules.is_ordered && self.line.reads_runs {
            let is_left = |(at, _): &(usize, _)| !places.iter().any(|place| place.contains(at));
            rest.clear();
            rest.extend(
                position[count..].iter().enumerate().filter(is_left).map(|(_, &entry)| entry),
            );
        }
        self.charge(1)
    }

    #[inline(always)]
    fn charge(&mut self, steps: u64) -> Visited {
        *self.steps += steps;
        if *self.steps <= MOST_STEPS { Ok(()) } else { Err(self.too_many_steps().into()) }
    }

    #[cold]
    fn too_many_steps(&self) -> Error {
        let position = self.rules.in_words(self.position);
        let message =
            format!("the moves from {position} take more than {MOST_STEPS} steps to list");
        Error::limit(self.rules.source.error(self.line.span, message, "try a smaller position"))
    }

    #[inline(always)]
    fn value(&self, value: &Value) -> Result<i64, Halt> {
        let variables = &self.frame.variables;
        let of =
            |(index, added): Offset| index.map_or(0, |index| variables[index]).checked_add(added);
        let quick = match value.quick {
            Quick::Offset(offset) => of(offset),
            Quick::Compare(left, comparison, right) => {
                of(left).zip(of(right)).map(|(left, right)| comparison.holds(left, right).into())
            }
            Quick::Difference(whole, taken) => variables[whole].checked_sub(variables[taken]),
            Quick::None => None,
        };
        quick.map_or_else(|| self.evaluate(value), Ok)
    }

    #[inline(never)]
    fn evaluate(&self, Value { program, .. }: &Value) -> Result<i64, Halt> {
        match program.evaluate(&self.frame.variables, self) {
            Ok(value) => Ok(value.expect("every entry that is read is in its list")),
            Err(fault) => Err(program.error(fault, self.rules.in_words(self.position)).into()),
        }
    }

    /// Does some `work` with the variable of a loop at each of its values, until that gives
    /// `false`.
    #[inline(always)]
    fn each(
        &mut self,
        values: RangeInclusive<i64>,
        value: impl Fn(&Self, i64) -> i64,
        mut work: impl FnMut(&mut Self) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        let (slot, mut goes_on) = (self.frame.variables.len(), true);
        self.frame.variables.push(0);
        for at in values {
            self.charge(1)?;
            self.frame.variables[slot] = value(self, at);
            goes_on = work(self)?;
            if !goes_on {
                break;
            }
        }
        self.frame.variables.pop();
        Ok(goes_on)
    }

    #[inline(always)]
    fn range(&self, (first, last): &(Value, Option<Value>)) -> Result<RangeInclusive<i64>, Halt> {
        let first = self.value(first)?;
        Ok(first..=last.as_ref().map_or(Ok(first), |last| self.value(last))?)
    }

    /// Does some `work` for each way through one `step`, until that gives `false`.
    #[inline(always)]
    fn through(
        &mut self,
        step: &Step,
        mut work: impl FnMut(&mut Self) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        match step {
            Step::If(condition) => Ok(self.value(condition)? == 0 || work(self)?),
            Step::Entries(handle) => {
                let handle = self.frame.variables[*handle];
                let last = self.list(handle).len() as i64 - 1;
                self.each(0..=last, |this, at| this.list(handle)[at as usize], work)
            }
            Step::Ranges(ranges) => {
                for range in ranges {
                    if !self.each(self.range(range)?, |_, at| at, &mut work)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    /// Gives `sink` an option for each way through `steps`.
    fn options(&mut self, body: &Nest, steps: &[Step], sink: &mut impl ListSink) -> Visited {
        let Some((step, later)) = steps.split_first() else {
            self.frame.sum.clear();
            return if self.emit(&body.outputs)? { sink.option(&self.frame.sum) } else { Ok(()) };
        };
        if let (Step::Ranges(ranges), [], [Output::Position(outputs)]) =
            (step, later, &body.outputs[..])
            && let [range] = &ranges[..]
            && self.rules.is_ordered
        {
            let range = self.range(range)?;
            if range.is_empty() {
                return Ok(());
            }
            if let Some(visited) = self.line(outputs, range, sink) {
                return visited;
            }
        }
        self.through(step, |this| this.options(body, later, sink).map(|()| true)).map(drop)
    }

    /// Gives `sink` the options of an innermost loop over `range` all at once, if just one entry
    /// changes, and by 1 each time. Anything unusual is left to the plain walk.
    #[inline]
    fn line(
        &mut self,
        outputs: &[Output],
        range: RangeInclusive<i64>,
        sink: &mut impl ListSink,
    ) -> Option<Visited> {
        let (variable, (first, last)) = (self.frame.variables.len(), range.into_inner());
        let (Frame { variables, sum, .. }, mut moving) = (&mut *self.frame, None);
        sum.clear();
        sum.push(0);
        for output in outputs {
            let values = match output {
                Output::Run(handle) => {
                    sum.extend_from_slice(behind(variables[*handle], self.position, &[]));
                    continue;
                }
                Output::Number(Value { quick: Quick::Offset((index, added)), .. }) => {
                    if *index != Some(variable) {
                        let value = index.map_or(0, |index| variables[index]).checked_add(*added);
                        sum.push(value.filter(|&value| value >= 0)?);
                        continue;
                    }
                    (first.checked_add(*added)?, last.checked_add(*added)?)
                }
                &Output::Number(Value { quick: Quick::Difference(whole, taken), .. })
                    if taken == variable =>
                {
                    let whole = *variables.get(whole)?;
                    (whole.checked_sub(last)?, whole.checked_sub(first)?)
                }
                _ => return None,
            };
            moving.replace((sum.len(), values.0.max(0)..=values.1)).is_none().then_some(())?;
            sum.push(0);
        }
        sum[0] = sum.len() as i64 - 1;
        let (at, values) = moving.filter(|moving| moving.0 > self.rules.numbers.len())?;
        sink.line(sum, at, values)
    }

    /// Adds what `outputs` make to the sum in hand. `false` if some number is negative.
    fn emit(&mut self, outputs: &[Output]) -> Result<bool, Halt> {
        for output in outputs {
            let exists = match output {
                Output::Number(value) => self.emit_number(value)?,
                Output::Run(handle) => {
                    let Frame { variables, rest, sum } = &mut *self.frame;
                    sum.extend_from_slice(behind(variables[*handle], self.position, rest));
                    true
                }
                Output::Nest(nest) => self.emit_nest(&nest.steps, &nest.outputs)?,
                Output::Position(outputs) => {
                    let start = self.frame.sum.len();
                    self.require_room()?;
                    self.frame.sum.push(0);
                    let exists = self.emit(outputs)?;
                    let (size, part) =
                        self.frame.sum[start..].split_first_mut().expect("it has a size");
                    *size = part.len() as i64;
                    if exists && !self.rules.is_ordered {
                        part[self.rules.numbers.len()..].sort_unstable();
                    }
                    exists
                }
            };
            if !exists {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn emit_number(&mut self, value: &Value) -> Result<bool, Halt> {
        let value = self.value(value)?;
        self.frame.sum.push(value);
        Ok(value >= 0)
    }

    fn emit_nest(&mut self, steps: &[Step], outputs: &[Output]) -> Result<bool, Halt> {
        let Frame { variables, rest, sum } = &mut *self.frame;
        if let Some(chosen) = Chosen::new(steps, outputs, variables.len()) {
            return Ok(chosen.append(behind(variables[chosen.handle], self.position, rest), sum));
        }
        match steps {
            [] => self.emit(outputs),
            [step, later @ ..] => self.through(step, |this| this.emit_nest(later, outputs)),
        }
    }

    #[inline(always)]
    fn require_room(&self) -> Visited {
        // The searches keep a few copies.
        let bytes = 4 * size_of_val(&self.frame.sum[..]) as u64;
        if bytes <= self.rules.memory {
            return Ok(());
        }
        let what = format_args!("a sum(…) in a move from {}", self.rules.in_words(self.position));
        Err(beyond_memory(bytes.into(), self.rules.memory, what).into())
    }
}
