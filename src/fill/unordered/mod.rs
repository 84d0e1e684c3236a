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
mod listing;
mod memo;
mod sliding;
#[cfg(test)]
mod tests;
mod worker;

use crate::error::{ErrorKind, Result};
use crate::nimber::Convention;
use crate::rules::file::RuleFile;
use crate::rules::file::slides::is_worth_algebra;
use crate::settings::Settings;
use crate::table::{Axis, Bounds, Packed};
use job::Job;
use memo::{Layout, Memo};
pub(super) use sliding::walked_moves;
use worker::Worker;

/// Below this many steps a row, handing rows from thread to thread costs more than it saves.
const SHARED_STEPS: u64 = 500;

/// The values of `rules.shape(bounds)`: nimbers, or under misère play outcomes, which needs rules
/// that never split.
pub(crate) fn fill(
    rules: &RuleFile,
    bounds: &Bounds,
    convention: Convention,
    settings: &Settings,
) -> Result<Packed> {
    let axes = rules.axes(bounds)?;
    if !convention.is_misere()
        && is_worth_algebra(&axes)
        && let Some(values) = sliding::fill(rules, &axes, settings)?
    {
        return Ok(values);
    }
    walk_all(rules, axes, convention, settings)
}

/// As [`fill`], with every move walked.
fn walk_all(
    rules: &RuleFile,
    axes: Vec<Axis>,
    convention: Convention,
    settings: &Settings,
) -> Result<Packed> {
    let memo = Memo::new(rules, &axes, Layout::Strided, settings)?;
    let job = Job::new(rules, &memo, axes, convention, settings);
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
