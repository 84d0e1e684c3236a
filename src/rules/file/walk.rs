//! The interpreter of a rule file's moves, which gives the options of a position one at a time.

use super::RuleFile;
use super::options::{Loop, MOST_STEPS, MOST_WRITTEN, Move, Part, Place};
use crate::error::Error;
use crate::expr::{NoTables, Program};
use crate::rules::{Halt, Visit, Visited};
use crate::settings::beyond_memory;

/// What each integer of a sum takes, with the copies that a search makes of it.
const SUM_BYTES: u128 = 64;

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct Scratch {
    variables: Vec<i64>,
    parts: Vec<i64>,
    /// The most bytes for the parts of one option, if there is a limit.
    memory: Option<u64>,
    pub(crate) equal_parts: EqualParts,
    /// About how many values the loops of the last walk took without giving an option.
    pub(crate) idle_steps: u64,
    /// Whether an option has been left out for its length.
    pub(crate) has_skipped: bool,
}

/// What becomes of a sum that [repeats](Move::repeats) its parts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum EqualParts {
    #[default]
    Written,
    /// All pairs but the last are left out, which keeps the nimber and whether the option exists.
    Cancelled,
    /// The option is left out if it has more than [`MOST_WRITTEN`].
    SkippedIfMany,
}

impl Scratch {
    /// Buffers for an estimate of the work, which has no use for a long sum and refuses it.
    pub(crate) fn for_estimates() -> Self {
        Self::for_nimbers(1 << 20)
    }

    /// As [`Self::within`], for options that need only have the right nimbers.
    pub(crate) fn for_nimbers(memory: u64) -> Self {
        Self { equal_parts: EqualParts::Cancelled, ..Self::within(memory) }
    }

    /// Buffers that refuse a sum whose parts take more than `memory`.
    pub(crate) fn within(memory: u64) -> Self {
        Self { memory: Some(memory), ..Self::default() }
    }
}

struct Walk<'a, 'v> {
    rules: &'a RuleFile,
    position: &'a [i64],
    scratch: &'a mut Scratch,
    visit: &'a mut Visit<'v>,
    steps: u64,
    /// Whether an innermost loop is only counted, and visited once as if it were the finished game.
    only_counts: bool,
}

impl RuleFile {
    /// The moves of the position's kind.
    #[inline]
    pub(crate) fn moves(&self, position: &[i64]) -> &[Move] {
        &self.kinds[self.split(position).0].moves
    }

    /// Visits the options that some `moves` of its kind give from `position`. Returns how many
    /// values the loops took.
    pub(crate) fn walk_moves<'a>(
        &self,
        position: &[i64],
        moves: impl IntoIterator<Item = &'a Move>,
        scratch: &mut Scratch,
        visit: &mut Visit,
    ) -> Result<u64, Halt> {
        Walk::new(self, position, scratch, visit).all(moves)
    }

    /// How many values the loops of `moves` take from `position`, found without going through the
    /// innermost ones. `None` at a fault, or if there are more than `most_loops` of those.
    pub(crate) fn count_steps(
        &self,
        position: &[i64],
        moves: &[&Move],
        mut most_loops: u64,
    ) -> Option<u64> {
        let mut count = |_: &[i64]| {
            most_loops = most_loops.checked_sub(1).ok_or(Halt::Enough)?;
            Ok(())
        };
        let mut scratch = Scratch::for_estimates();
        let walk = Walk::new(self, position, &mut scratch, &mut count);
        Walk { only_counts: true, ..walk }.all(moves.iter().copied()).ok()
    }

    /// Visits the option that `rule` gives from `position` where its loops have these values,
    /// unless some part does not exist. The conditions of the move are taken to hold.
    pub(crate) fn walk_option(
        &self,
        position: &[i64],
        (rule, loop_values): (&Move, &[i64]),
        scratch: &mut Scratch,
        visit: &mut Visit,
    ) -> Visited {
        let mut walk = Walk::new(self, position, scratch, visit);
        walk.scratch.variables.extend_from_slice(loop_values);
        walk.descend(rule, &[], true).map(drop)
    }
}

/// These methods walk two sorts of `Move`. A `whole` move gives one option for each combination of
/// its loops' values. Any other is a `sum(…)` inside an option, which adds one part for each
/// combination; for it, the result `false` means that some part does not exist.
impl<'a, 'v> Walk<'a, 'v> {
    fn new(
        rules: &'a RuleFile,
        position: &'a [i64],
        scratch: &'a mut Scratch,
        visit: &'a mut Visit<'v>,
    ) -> Self {
        scratch.idle_steps = 0;
        scratch.variables.clear();
        scratch.variables.extend_from_slice(rules.split(position).1);
        Self { rules, position, scratch, visit, steps: 0, only_counts: false }
    }

    fn all<'m>(mut self, moves: impl IntoIterator<Item = &'m Move>) -> Result<u64, Halt> {
        moves.into_iter().try_for_each(|rule| self.start(rule, true).map(drop))?;
        Ok(self.steps)
    }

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
                self.scratch.idle_steps = self.scratch.idle_steps.saturating_sub(1);
                (self.visit)(&self.scratch.parts)?;
            }
            return Ok(true);
        };
        for (first, last) in &outer.ranges {
            let first = self.value(first)?;
            let mut last = last.as_ref().map_or(Ok(first), |last| self.value(last))?;
            if first > last {
                continue;
            }
            let further = last.abs_diff(first);
            if !whole && further > 1 && rule.repeats(self.scratch.variables.len()) {
                match self.scratch.equal_parts {
                    EqualParts::Cancelled => last = first + (further % 2) as i64,
                    EqualParts::SkippedIfMany if further >= MOST_WRITTEN => {
                        self.scratch.has_skipped = true;
                        return Ok(false);
                    }
                    _ => {}
                }
            }
            self.charge(outer, first, last)?;
            if self.only_counts
                && whole
                && inner.is_empty()
                && rule.places().count() == rule.parts.len()
            {
                (self.visit)(&[])?;
                continue;
            }
            for value in first..=last {
                self.scratch.idle_steps += 1;
                self.scratch.variables.push(value);
                let exists =
                    !self.passes(&outer.conditions)? || self.descend(rule, inner, whole)?;
                self.scratch.variables.pop();
                if !exists {
                    return Ok(false);
                }
            }
        }
        Ok(true)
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
            match self.value(coordinate)? {
                ..0 => return Ok(false),
                value => self.scratch.parts.push(value),
            }
        }
        Ok(self.rules.in_domain(&self.scratch.parts[start..])?)
    }
}
