//! Walking through the moves of a rule file: one option at a time, or a batch of the innermost loop.

use std::ops::RangeInclusive;

use super::RuleFile;
use super::affine::Affine;
use super::options::{Coordinate, Loop, MOST_STEPS, Move, Part, Place};
use super::progressions::{Progressions, Terms};
use crate::error::Error;
use crate::expr::{BATCH, Column, Evaluator, NoTables, Program};
use crate::rules::{Halt, Visited};
use crate::settings::beyond_memory;

/// What each integer of a sum takes, with the copies that a search makes of it.
const SUM_BYTES: u128 = 64;

/// A shorter loop is quicker one value at a time.
const SHORTEST_BATCH: usize = 6;
const SHORTEST_PROGRESSION: i64 = 3;

/// Receives the options of a position, as [`Ruleset::options`](crate::rules::Ruleset) gives them.
pub(crate) trait Sink {
    const TAKES_BATCHES: bool;

    fn option(&mut self, parts: &[i64]) -> Visited;

    /// Receives `lanes` options, with a column for each integer of their parts.
    fn batch(&mut self, _parts: &[Column<'_>], _lanes: usize) -> Visited {
        unreachable!("this sink takes no batches")
    }

    /// Receives one or more options, as `terms` of a progression for each integer of their parts.
    fn progression(&mut self, _parts: &[Affine], _terms: Terms<'_>) -> Visited {
        unreachable!("this sink takes no batches")
    }
}

/// A function takes its options one at a time.
impl<F: FnMut(&[i64]) -> Visited> Sink for F {
    const TAKES_BATCHES: bool = false;

    fn option(&mut self, parts: &[i64]) -> Visited {
        self(parts)
    }
}

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct Scratch {
    variables: Vec<i64>,
    parts: Vec<i64>,
    evaluator: Evaluator,
    progressions: Progressions,
    /// The values of the innermost loop that still make a move.
    lanes: Vec<i64>,
    /// One for each coordinate of a batch's parts. A single value stands for all lanes.
    columns: Vec<Vec<i64>>,
    /// The most bytes for the parts of one option, if there is a limit.
    memory: Option<u64>,
}

impl Scratch {
    /// Buffers for an estimate of the work, which has no use for a long sum and refuses it.
    pub(crate) fn for_estimates() -> Self {
        Self::within(1 << 20)
    }

    /// Buffers that refuse a sum whose parts take more than `memory`.
    pub(crate) fn within(memory: u64) -> Self {
        Self { memory: Some(memory), ..Self::default() }
    }
}

pub(super) struct Walk<'a, S> {
    rules: &'a RuleFile,
    position: &'a [i64],
    scratch: &'a mut Scratch,
    sink: &'a mut S,
    steps: u64,
}

impl RuleFile {
    /// Gives `sink` every option of `position`. Returns how many values the loops took.
    pub(crate) fn walk(
        &self,
        position: &[i64],
        scratch: &mut Scratch,
        sink: &mut impl Sink,
    ) -> Result<u64, Halt> {
        self.walk_moves(position, self.moves(position), scratch, sink)
    }

    /// The moves of the position's kind.
    #[inline]
    pub(crate) fn moves(&self, position: &[i64]) -> &[Move] {
        &self.kinds[self.split(position).0].moves
    }

    /// As [`Self::walk`], for some of the `moves` of the position's kind.
    pub(crate) fn walk_moves<'a>(
        &self,
        position: &[i64],
        moves: impl IntoIterator<Item = &'a Move>,
        scratch: &mut Scratch,
        sink: &mut impl Sink,
    ) -> Result<u64, Halt> {
        let coordinates = self.split(position).1;
        scratch.variables.clear();
        scratch.variables.extend_from_slice(coordinates);
        let mut walk = Walk { rules: self, position, scratch, sink, steps: 0 };
        for rule in moves {
            walk.start(rule, true)?;
        }
        Ok(walk.steps)
    }
}

/// These methods walk two sorts of `Move`. A `whole` move gives one option for each combination of
/// its loops' values. Any other is a `sum(…)` inside an option, which adds one part for each
/// combination; for it, the result `false` means that some part does not exist.
impl<S: Sink> Walk<'_, S> {
    #[inline]
    fn value(&self, program: &Program) -> Result<i64, Halt> {
        match program.evaluate(&self.scratch.variables, &NoTables) {
            Ok(value) => Ok(value.unwrap_or_default()),
            Err(fault) => Err(program.error(fault, self.rules.in_words(self.position)).into()),
        }
    }

    #[inline]
    fn passes(&self, conditions: &[Program]) -> Result<bool, Halt> {
        for condition in conditions {
            if self.value(condition)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn start(&mut self, rule: &Move, whole: bool) -> Result<bool, Halt> {
        Ok(!self.passes(&rule.conditions)? || self.descend(rule, &rule.loops, whole)?)
    }

    fn descend(&mut self, rule: &Move, loops: &[Loop], whole: bool) -> Result<bool, Halt> {
        let Some((outer, inner)) = loops.split_first() else {
            if !whole {
                self.require_room()?;
                return self.add_parts(rule);
            }
            self.scratch.parts.clear();
            if self.add_parts(rule)? {
                self.sink.option(&self.scratch.parts)?;
            }
            return Ok(true);
        };
        for (first, last) in &outer.ranges {
            let first = self.value(first)?;
            let last = last.as_ref().map_or(Ok(first), |last| self.value(last))?;
            if first > last {
                continue;
            }
            self.charge(outer, first, last)?;
            let may_batch = S::TAKES_BATCHES && whole && inner.is_empty();
            let given = if may_batch { self.progressions(rule, outer, first, last)? } else { 0 };
            if given > last - first {
                continue;
            }
            for start in (first + given..=last).step_by(BATCH) {
                let values = start..=last.min(start.saturating_add(BATCH as i64 - 1));
                if may_batch && let Some(visited) = self.batch(rule, outer, values.clone()) {
                    visited?;
                    continue;
                }
                for value in values {
                    self.scratch.variables.push(value);
                    let exists =
                        !self.passes(&outer.conditions)? || self.descend(rule, inner, whole)?;
                    self.scratch.variables.pop();
                    if !exists {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Gives the options of the innermost loop from `first` on, for as long as they come in
    /// progressions. Returns how many values of the loop that took.
    #[inline]
    fn progressions(
        &mut self,
        rule: &Move,
        clause: &Loop,
        first: i64,
        last: i64,
    ) -> Result<i64, Halt> {
        let Scratch { variables, progressions, .. } = &mut *self.scratch;
        let (within, mut given) = ((self.rules, rule, clause), 0);
        while last - first + 1 - given >= SHORTEST_PROGRESSION
            && let Some((len, visited)) =
                progressions.give(within, variables, (first + given, last), self.sink)
        {
            visited?;
            given += len;
        }
        Ok(given)
    }

    #[inline]
    fn charge(&mut self, clause: &Loop, first: i64, last: i64) -> Visited {
        self.steps = self.steps.saturating_add(last.abs_diff(first)).saturating_add(1);
        if self.steps <= MOST_STEPS {
            return Ok(());
        }
        let position = self.rules.in_words(self.position);
        let message =
            format!("the moves from {position} take more than {MOST_STEPS} steps to list");
        let hint = format!("this runs from {first} to {last}; narrow it");
        Err(Error::limit(self.rules.source.error(clause.span, message, hint)).into())
    }

    /// Fails if the sum in hand has outgrown the memory limit.
    fn require_room(&self) -> Visited {
        let bytes = SUM_BYTES * self.scratch.parts.len() as u128;
        let Some(limit) = self.scratch.memory.filter(|&limit| bytes > limit.into()) else {
            return Ok(());
        };
        let position = self.rules.in_words(self.position);
        let what = format_args!("a sum(…) in a move from {position}");
        Err(beyond_memory(bytes, limit, what).into())
    }

    fn add_parts(&mut self, rule: &Move) -> Result<bool, Halt> {
        for part in &rule.parts {
            let exists = match part {
                Part::Sum(inner) => self.start(inner, false)?,
                Part::Position(place) => self.add_position(place)?,
            };
            if !exists {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn add_position(&mut self, place: &Place) -> Result<bool, Halt> {
        let start = self.scratch.parts.len();
        if self.rules.has_kinds() {
            self.scratch.parts.push(place.kind as i64);
        }
        for coordinate in &place.coordinates {
            match self.value(&coordinate.program)? {
                ..0 => return Ok(false),
                value => self.scratch.parts.push(value),
            }
        }
        Ok(self.rules.in_domain(&self.scratch.parts[start..])?)
    }

    /// `None` leaves these `values` of the innermost loop to the plain walk: they are too few, the
    /// option is a sum of any length, or some lane has a fault that may or may not count.
    fn batch(
        &mut self,
        rule: &Move,
        clause: &Loop,
        values: RangeInclusive<i64>,
    ) -> Option<Visited> {
        let (first, len) = (*values.start(), values.size_hint().0);
        if len < SHORTEST_BATCH || rule.parts.iter().any(|part| matches!(part, Part::Sum(_))) {
            return None;
        }
        let Scratch { variables, evaluator, lanes, columns, .. } = &mut *self.scratch;
        lanes.clear();
        lanes.extend((0..len).map(|offset| first + offset as i64));
        for condition in &clause.conditions {
            let truths = run(evaluator, condition, &with_lanes(variables, lanes), lanes.len())?;
            retain(lanes, truths);
        }
        let (width, mut used) = (self.rules.columns.len(), 0);
        columns.resize(columns.len().max(rule.parts.len() * width), Vec::new());
        for place in rule.places() {
            for Coordinate { program, varies } in &place.coordinates {
                let column = &mut columns[used];
                column.clear();
                used += 1;
                if *varies {
                    let variables = with_lanes(variables, lanes);
                    column.extend(run(evaluator, program, &variables, lanes.len())?);
                } else {
                    column.extend(program.evaluate(variables, &NoTables).ok()?);
                }
                if column.iter().fold(0, |signs, value| signs | value) < 0 {
                    let column = as_column(column);
                    let kept: Vec<_> =
                        (0..lanes.len()).map(|lane| !column.get(lane) >> 63).collect();
                    retain_all(lanes, &mut columns[..used], &kept);
                }
                if lanes.is_empty() {
                    return Some(Ok(()));
                }
            }
            for condition in &self.rules.kinds[place.kind].domain {
                let own: Vec<_> =
                    columns[used - width..used].iter().map(|it| as_column(it)).collect();
                let kept = run(evaluator, condition, &own, lanes.len())?;
                if kept.contains(&0) {
                    retain_all(lanes, &mut columns[..used], kept);
                }
                if lanes.is_empty() {
                    return Some(Ok(()));
                }
            }
        }
        let mut parts = Vec::with_capacity(used + rule.parts.len());
        for (place, own) in rule.places().zip(columns.chunks(width)) {
            parts.extend(self.rules.has_kinds().then_some(Column::Same(place.kind as i64)));
            parts.extend(own.iter().map(|column| as_column(column)));
        }
        Some(self.sink.batch(&parts, lanes.len()))
    }
}

pub(super) fn with_lanes<'a>(variables: &[i64], lanes: &'a [i64]) -> Vec<Column<'a>> {
    variables.iter().copied().map(Column::Same).chain([Column::Lanes(lanes)]).collect()
}

pub(super) fn as_column(values: &[i64]) -> Column<'_> {
    match values {
        &[same] => Column::Same(same),
        _ => Column::Lanes(values),
    }
}

/// The values of `program`, unless some lane has a fault.
pub(super) fn run<'a>(
    evaluator: &'a mut Evaluator,
    program: &Program,
    variables: &[Column<'_>],
    lanes: usize,
) -> Option<&'a [i64]> {
    let batch = evaluator.run(program, variables, lanes, &NoTables);
    batch.fault.is_none().then_some(batch.values)
}

/// Keeps the lanes whose truth is not 0.
pub(super) fn retain(lanes: &mut Vec<i64>, truths: &[i64]) {
    let mut kept = 0;
    for (lane, &truth) in truths.iter().enumerate() {
        lanes[kept] = lanes[lane];
        kept += usize::from(truth != 0);
    }
    lanes.truncate(kept);
}

fn retain_all(lanes: &mut Vec<i64>, columns: &mut [Vec<i64>], truths: &[i64]) {
    let varying = columns.iter_mut().filter(|column| column.len() > 1);
    varying.chain([lanes]).for_each(|column| retain(column, truths));
}
