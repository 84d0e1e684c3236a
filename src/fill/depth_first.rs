//! Depth-first search that remembers its results, for positions that come in no known order.
//!
//! ```text
//! value(position):
//!     if it is remembered, return that
//!     if it is on the path from the root, the moves have a cycle: fail
//!     list its options once: take in those whose parts have values, and let the others wait
//!     until it is settled, for each waiting option: find the value of each part, and take it in
//!     remember and return what the options give
//! ```
//!
//! This is the definition of a value, so it works for any game. The [`Positions`] give the moves and
//! keep the results, and a [`Valuation`] says what options give. The recursion runs on a stack of our
//! own, so that a long game cannot overflow the thread's.

use super::valuation::{Nimbers, Valuation};
use crate::error::{Error, Result};
use crate::rules::{Halt, Visit, Visited};
use crate::settings::Settings;

/// In the place of a value, for a position on the path from the root.
pub(crate) const ON_PATH: u64 = u64::MAX;

/// The steps between two looks at the memory and at a request to stop.
const CHECK_EVERY: u64 = 1 << 14;

/// A cycle is shown up to this many positions.
const SHOWN: usize = 12;

/// The positions of one game, and what a search has found out about them.
pub(crate) trait Positions {
    /// As [`Ruleset::options`](crate::rules::Ruleset::options). The last is searched first.
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited;

    /// The steps that the last listing of options took besides those that gave one.
    fn idle_steps(&self) -> u64 {
        0
    }

    /// The value of `position`, or [`ON_PATH`], if the search has met it.
    fn get(&self, position: &[i64]) -> Option<u64>;

    /// Marks `position` as [`ON_PATH`]. It fails if play seems not to end, which it may judge by the
    /// `path` that leads here and the `steps` so far.
    fn open(&mut self, position: &[i64], path: &[i64], steps: u64) -> Result<()>;

    /// Takes `position` off the path. It has no `value` if the search was broken off.
    fn close(&mut self, position: &[i64], value: Option<u64>);

    /// How many positions have been met.
    fn len(&self) -> usize;

    /// The memory that they take.
    fn bytes(&self) -> usize;

    /// The position as people write it.
    fn spell(&self, position: &[i64]) -> String;
}

pub(crate) struct DepthFirst<'a, P> {
    pub(super) positions: P,
    pub(super) settings: &'a Settings,
    /// Whether the positions met are the job's progress.
    pub(super) reports: bool,
    /// One for each option listed, and one for each of its parts.
    steps: u64,
    /// The steps at the last look at the memory.
    checked: u64,
}

/// A position on the path.
struct Frame<T> {
    so_far: T,
    is_settled: bool,
    /// The lengths of the stack's lists when the position was opened. What follows is its own.
    parts: usize,
    options: usize,
    values: usize,
    /// The memory that the frames before it own.
    bytes_before: usize,
}

#[derive(Default)]
struct Stack<T> {
    frames: Vec<Frame<T>>,
    /// The position of each frame, end to end.
    path: Vec<i64>,
    /// The parts of the waiting options, end to end, and how many each option has.
    parts: Vec<i64>,
    options: Vec<u32>,
    /// For each frame, the values of the parts that have been taken from its last waiting option.
    values: Vec<u64>,
}

impl<T> Stack<T> {
    /// With room for each list to double.
    fn bytes(&self) -> usize {
        let words = self.path.len() + self.parts.len() + self.values.len();
        2 * (size_of_val(&self.frames[..]) + size_of_val(&self.options[..]) + 8 * words)
    }
}

impl<'a, P: Positions> DepthFirst<'a, P> {
    pub(crate) fn over(positions: P, settings: &'a Settings) -> Self {
        Self { positions, settings, reports: false, steps: 0, checked: 0 }
    }

    pub(crate) fn nimber(&mut self, position: &[i64]) -> Result<u64> {
        self.value(position, &mut Nimbers)
    }

    /// Every call on one search must use the same valuation.
    pub(super) fn value(&mut self, root: &[i64], valuation: &mut impl Valuation) -> Result<u64> {
        let value = self.value_within(root, valuation, u64::MAX)?;
        Ok(value.expect("no search takes 2^64 steps"))
    }

    /// As [`Self::value`], but `None` if that takes over `steps` more. What it has found is kept.
    pub(super) fn value_within(
        &mut self,
        root: &[i64],
        valuation: &mut impl Valuation,
        steps: u64,
    ) -> Result<Option<u64>> {
        if let Some(value) = self.positions.get(root) {
            return Ok(Some(value));
        }
        let mut stack = Stack::default();
        let value = self.descend(root, &mut stack, valuation, self.steps.saturating_add(steps));
        for unfinished in stack.path.chunks(root.len()) {
            self.positions.close(unfinished, None);
        }
        value
    }

    fn descend<V: Valuation>(
        &mut self,
        root: &[i64],
        stack: &mut Stack<V::Partial>,
        valuation: &mut V,
        last_step: u64,
    ) -> Result<Option<u64>> {
        let (width, mut part) = (root.len(), root.to_vec());
        self.open(root, stack, valuation, last_step)?;
        while let Some(frame) = stack.frames.last_mut() {
            // This comes first, since the frame's options may have been listed only in part.
            if self.steps > last_step {
                return Ok(None);
            }
            if frame.is_settled || stack.options.len() == frame.options {
                self.close(width, stack, valuation);
            } else if stack.options.last() == Some(&((stack.values.len() - frame.values) as u32)) {
                frame.is_settled =
                    valuation.option(&mut frame.so_far, &stack.values[frame.values..]);
                stack.values.truncate(frame.values);
                stack.options.pop();
            } else {
                let start = stack.parts.len() - width;
                part.copy_from_slice(&stack.parts[start..]);
                stack.parts.truncate(start);
                match self.positions.get(&part) {
                    Some(ON_PATH) => return Err(cycle_among(&self.positions, &stack.path, &part)),
                    Some(value) => stack.values.push(value),
                    None => self.open(&part, stack, valuation, last_step)?,
                }
            }
        }
        Ok(stack.values.pop())
    }

    /// Puts `position` on the path, and lists its options until it is settled or the steps are used.
    fn open<V: Valuation>(
        &mut self,
        position: &[i64],
        stack: &mut Stack<V::Partial>,
        valuation: &mut V,
        last_step: u64,
    ) -> Result<()> {
        let Self { positions, settings, reports, steps, checked } = self;
        positions.open(position, &stack.path, *steps)?;
        stack.path.extend_from_slice(position);
        let owned = |last: &Frame<_>| last.bytes_before + V::partial_bytes(&last.so_far);
        let mut frame = Frame {
            so_far: V::Partial::default(),
            is_settled: false,
            parts: stack.parts.len(),
            options: stack.options.len(),
            values: stack.values.len(),
            bytes_before: stack.frames.last().map_or(0, owned),
        };
        let listed = positions.options(position, &mut |option| {
            let mut count = 0;
            for part in option.chunks(position.len()) {
                count += 1;
                match positions.get(part) {
                    // A search that needs every option is sure to meet this cycle, but perhaps only
                    // after the other options have filled the memory.
                    Some(ON_PATH) if !V::CUTS_OFF => {
                        return Err(cycle_among(positions, &stack.path, part).into());
                    }
                    Some(ON_PATH) | None => {}
                    Some(value) => stack.values.push(value),
                }
            }
            let values = &stack.values[frame.values..];
            if values.len() == count {
                frame.is_settled = valuation.option(&mut frame.so_far, values);
            } else {
                stack.parts.extend_from_slice(option);
                stack.options.push(count as u32);
            }
            stack.values.truncate(frame.values);
            *steps += 1 + count as u64;
            if *steps - *checked >= CHECK_EVERY {
                let bytes =
                    positions.bytes() + valuation.bytes() + stack.bytes() + frame.bytes_before;
                require_room(positions.len(), bytes as u128, settings)?;
                if *reports {
                    settings.progress.advance(positions.len() as u64);
                }
                settings.spend(*steps - std::mem::replace(checked, *steps))?;
            }
            if frame.is_settled || *steps > last_step { Err(Halt::Enough) } else { Ok(()) }
        });
        listed.or_else(Halt::into_result)?;
        *steps += positions.idle_steps();
        if V::CUTS_OFF && !frame.is_settled {
            put_smallest_last(&mut stack.parts[frame.parts..], position.len());
        }
        stack.frames.push(frame);
        Ok(())
    }

    /// Values the last position of the path, and leaves that value for the one before it.
    fn close<V: Valuation>(
        &mut self,
        width: usize,
        stack: &mut Stack<V::Partial>,
        valuation: &mut V,
    ) {
        let frame = stack.frames.pop().expect("a position on the path");
        let (value, start) = (valuation.finish(frame.so_far), stack.path.len() - width);
        self.positions.close(&stack.path[start..], Some(value));
        stack.path.truncate(start);
        stack.parts.truncate(frame.parts);
        stack.options.truncate(frame.options);
        stack.values.push(value);
    }
}

/// Sorts `positions`, which lie end to end. A small one is quick to decide, and as likely as any to
/// settle the position that it is an option of.
fn put_smallest_last(positions: &mut [i64], width: usize) {
    let unsorted = positions.to_vec();
    let mut sorted: Vec<_> = unsorted.chunks(width).collect();
    sorted.sort_by_key(|position| position.iter().map(|&it| i128::from(it)).sum::<i128>());
    for (place, position) in positions.rchunks_mut(width).zip(sorted) {
        place.copy_from_slice(position);
    }
}

/// Fails unless a search that has `met` so many positions may take `bytes`.
pub(crate) fn require_room(met: usize, bytes: u128, settings: &Settings) -> Result<()> {
    settings.require_memory(bytes, format_args!("a search that has met {met} positions"))
}

fn cycle_among(positions: &impl Positions, path: &[i64], again: &[i64]) -> Error {
    cycle(path.chunks(again.len()), again, |position| positions.spell(position))
}

/// The error for a move back to `again`, which is on the `path` of play.
pub(super) fn cycle<'a>(
    path: impl Iterator<Item = &'a [i64]>,
    again: &[i64],
    spell: impl Fn(&[i64]) -> String,
) -> Error {
    let round = path.skip_while(|&position| position != again);
    let mut round: Vec<_> = round.take(SHOWN + 1).map(&spell).collect();
    if let Some(beyond) = round.get_mut(SHOWN) {
        *beyond = "…".to_owned();
    }
    Error::input(format_args!(
        "the moves go round in a cycle (to allow that in a rule file, add the line `loopy`): {} -> {}",
        round.join(" -> "),
        spell(again)
    ))
}
