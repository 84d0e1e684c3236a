//! Fills the table of a rule file, whose moves may lead anywhere, on all threads.
//!
//! ```text
//! each thread takes the next row; for each position in it:
//!     note the values of the options that are known, and set the others aside
//!     wait for those that an earlier row will give; search for the rest, depth first
//! ```
//!
//! A search never waits, and a position waits only for earlier ones, so no thread is stuck for
//! ever. Two searches may value the same position, and then agree.

mod job;
mod memo;
mod sliding;
#[cfg(test)]
mod tests;
mod worker;

use super::compiled::{POSITION_STEPS, WORTH_COMPILING, fills_in_order};
use super::heap::subtraction_nimbers;
use super::work::mean_steps;
use super::{by_weight, in_order, ranges};
use crate::error::{ErrorKind, Result};
use crate::fill::Wanted;
use crate::rules::file::RuleFile;
use crate::rules::file::slides::is_worth_algebra;
use crate::settings::Settings;
use crate::table::{Axis, Bounds, Packed, Shape};
use job::Job;
use memo::{Layout, Memo, SLOT_BYTES};
use worker::Worker;

/// Below this many steps a row, handing rows from thread to thread costs more than it saves.
const SHARED_STEPS: u64 = 500;

/// With fewer steps for each position, a second thread saves less than it costs to fill wide slots
/// and then pack them.
const SHARED_POSITION_STEPS: u64 = 16;

/// With fewer removals than this, a subtraction game is filled as quickly by its compiled moves.
/// Its own kernel takes about so many bits for a heap.
const FEWEST_REMOVALS: usize = 32;
const SUBTRACTION_BITS: u32 = 32;

/// The most steps of a position in a game that is filled [by weight](by_weight).
const FEW_STEPS: f64 = 64.0;

/// A smaller table is not worth an estimate of its steps.
const FEWEST_COMPILED: u64 = 1 << 8;

/// The values of `rules.shape(bounds)`.
pub(crate) fn fill(
    rules: &RuleFile,
    bounds: &Bounds,
    wanted: Wanted,
    settings: &Settings,
) -> Result<Packed> {
    let axes = rules.axes(bounds)?;
    if !wanted.is_outcomes()
        && is_worth_algebra(&axes)
        && let Some(values) = sliding::fill(rules, &axes, wanted, settings)?
    {
        return Ok(values);
    }
    if let ([heaps], Wanted::Nimbers) = (&axes[..], wanted)
        && is_worth_algebra(&axes)
        && settings
            .require_memory(
                Packed::bytes_needed(heaps.extended_to_zero().len, SUBTRACTION_BITS),
                "",
            )
            .is_ok()
        && let Some(removals) =
            rules.removals(heaps.last()).filter(|it| it.len() >= FEWEST_REMOVALS)
    {
        let len = heaps.extended_to_zero().len;
        let values = subtraction_nimbers(removals, len, settings)?;
        return Ok(if heaps.first == 0 { values } else { values.part(heaps.first as u64..len) });
    }
    if wanted.is_nimbers()
        && let Some(values) = ranges::fill(rules, &axes, settings)?
    {
        return Ok(values);
    }
    if suits_weights(rules, &axes)?
        && let Some(values) = by_weight::fill(rules, &axes, wanted, settings)?
    {
        return Ok(values);
    }
    if suits_one_thread(rules, &axes, settings)?
        && let Some(values) = in_order::fill(rules, &axes, wanted, settings)?
    {
        return Ok(values);
    }
    walk_all(rules, (axes, WORTH_COMPILING), wanted, settings)
}

/// About how many steps the nimbers from 0 to the ends of `axes` take, where a step is one option
/// of a plain loop, or a nanosecond or two.
pub(crate) fn table_steps(rules: &RuleFile, axes: &[Axis]) -> u128 {
    if let Some(steps) = ranges::steps(rules, axes[axes.len() - 1].extended_to_zero().len) {
        return steps;
    }
    let positions: f64 = axes.iter().map(|axis| axis.extended_to_zero().len as f64).product();
    let each = 1.0 + mean_steps(rules, axes, sliding::walked_moves(rules, axes), POSITION_STEPS);
    (positions * each) as u128
}

/// Whether the table is worth compiling for, and its positions have so few options that a larger
/// box costs less than searches for those that lie ahead.
fn suits_weights(rules: &RuleFile, axes: &[Axis]) -> Result<bool> {
    let is_large = rules.cuboid(axes.to_vec())?.len() >= WORTH_COMPILING / POSITION_STEPS;
    Ok(is_large && fills_in_order(rules, axes) && mean_steps(rules, axes, None, 0) <= FEW_STEPS)
}

/// Whether the table is worth compiling for, and would gain little from threads or has no room for
/// the slots that they share.
fn suits_one_thread(rules: &RuleFile, axes: &[Axis], settings: &Settings) -> Result<bool> {
    let len = rules.cuboid(axes.to_vec())?.len();
    if !fills_in_order(rules, axes) || len < FEWEST_COMPILED {
        return Ok(false);
    }
    let (steps, threads) =
        (mean_steps(rules, axes, None, 0) as u64, rayon::current_num_threads() as u64);
    let row_len = if axes.len() > 1 { axes[axes.len() - 1].len } else { 1 };
    let gains = steps * (threads - 1) >= SHARED_POSITION_STEPS
        && steps.saturating_mul(row_len) >= SHARED_STEPS;
    let has_room = u128::from(len) * SLOT_BYTES <= settings.memory.into();
    Ok(len.saturating_mul(steps + POSITION_STEPS) >= WORTH_COMPILING && !(gains && has_room))
}

/// As [`fill`], with every move walked. They are compiled after so many steps.
fn walk_all(
    rules: &RuleFile,
    (axes, compile_after): (Vec<Axis>, u64),
    wanted: Wanted,
    settings: &Settings,
) -> Result<Packed> {
    let memo = Memo::new(rules, &axes, Layout::Strided, settings)?;
    let mut job = Job::new(rules, &memo, axes, wanted, settings);
    job.compile_after = compile_after;
    let mut workers: Vec<_> =
        (0..rayon::current_num_threads()).map(|_| Worker::new(&job)).collect();
    settings.progress.begin("positions", job.rows * job.row_len);
    let (mut start, mut is_heavy) = (0, false);
    while start < job.rows {
        let rows = start..job.rows.min(start + start / 4 + 1);
        let threads = if is_heavy { workers.len() } else { 1 };
        let steps = match job.run(&mut workers[..threads], rows.clone()) {
            // One thread meets the same mistake first on every run.
            Err(error) if threads > 1 && error.kind() == ErrorKind::Input => {
                job.run(&mut [Worker::new(&job)], rows.clone()).and(Err(error))
            }
            result => result,
        };
        (start, is_heavy) = (rows.end, steps? / (rows.end - rows.start) >= SHARED_STEPS);
    }
    drop(workers);
    Ok(memo.packed(&job.axes))
}
