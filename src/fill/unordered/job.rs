//! The rows of a rule file's table, which the threads take in turn.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use super::memo::Memo;
use super::worker::Worker;
use crate::error::Result;
use crate::nimber::Convention;
use crate::rules::file::RuleFile;
use crate::settings::Settings;
use crate::table::Axis;

/// What a position costs besides its loops, in steps.
const POSITION_STEPS: u64 = 20;

/// The steps between two reports of progress.
const REPORT_EVERY: u64 = 1 << 18;

/// What the threads share. With one coordinate a row is one size; otherwise the last coordinate
/// runs along it. Either way the kinds take turns at each place.
pub(super) struct Job<'a> {
    pub(super) rules: &'a RuleFile,
    pub(super) memo: &'a Memo,
    /// The box that was asked for.
    pub(super) axes: Vec<Axis>,
    /// The columns from the slowest to the fastest.
    order: Vec<usize>,
    /// How many of them stand still in a row.
    still: usize,
    pub(super) rows: u64,
    pub(super) row_len: u64,
    pub(super) convention: Convention,
    pub(super) settings: &'a Settings,
    /// Whether the threads take the rows in turn, so that one may wait for an earlier position.
    pub(super) takes_turns: bool,
    next_row: AtomicU64,
    pub(super) failed: AtomicBool,
    /// What the searches of all threads hold.
    pub(super) search_bytes: AtomicU64,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        rules: &'a RuleFile,
        memo: &'a Memo,
        axes: Vec<Axis>,
        convention: Convention,
        settings: &'a Settings,
    ) -> Self {
        let kinds = usize::from(rules.has_kinds());
        let columns: Vec<_> = (kinds..axes.len()).chain(0..kinds).collect();
        let still = (axes.len() - kinds - 1).max(1);
        let count = |columns: &[usize]| columns.iter().map(|&column| axes[column].len).product();
        let (rows, row_len) = (count(&columns[..still]), count(&columns[still..]));
        Self {
            rules,
            memo,
            axes,
            order: columns,
            still,
            rows,
            row_len,
            convention,
            settings,
            takes_turns: true,
            next_row: AtomicU64::new(0),
            failed: AtomicBool::new(false),
            search_bytes: AtomicU64::new(0),
        }
    }

    /// Fills `rows`, and returns the steps that it took.
    pub(super) fn run(&self, workers: &mut [Worker<'_>], rows: Range<u64>) -> Result<u64> {
        self.next_row.store(rows.start, Relaxed);
        self.failed.store(false, Relaxed);
        if let [alone] = workers {
            return self.take_rows(alone, rows);
        }
        let work = |worker: &mut Worker<'_>| {
            let taken = std::iter::repeat_with(|| self.next_row.fetch_add(1, Relaxed));
            let steps = self.take_rows(worker, taken.take_while(|&row| row < rows.end));
            steps.inspect_err(|_| self.failed.store(true, Relaxed))
        };
        workers.par_iter_mut().with_max_len(1).map(work).sum()
    }

    fn take_rows(&self, worker: &mut Worker<'_>, rows: impl Iterator<Item = u64>) -> Result<u64> {
        let (still, moving) = self.order.split_at(self.still);
        let mut position: Vec<_> = self.axes.iter().map(|axis| axis.first).collect();
        let (mut steps, mut reported) = (0, 0);
        for row in rows {
            let mut rest = row;
            for &column in still[1..].iter().rev() {
                let axis = self.axes[column];
                (position[column], rest) = (axis.first + (rest % axis.len) as i64, rest / axis.len);
            }
            position[still[0]] = self.axes[still[0]].first + rest as i64;
            for done in 0..self.row_len {
                if self.failed.load(Relaxed) {
                    return Ok(steps);
                }
                if let Some(slot) =
                    self.memo.slot(&position).filter(|&it| self.memo.get(it).is_none())
                {
                    steps += POSITION_STEPS + worker.settle(&position, slot)?;
                }
                if steps - reported > REPORT_EVERY {
                    reported = steps;
                    self.settings.advance(row * self.row_len + done)?;
                }
                for &column in moving.iter().rev() {
                    let axis = self.axes[column];
                    let wraps = position[column] == axis.last();
                    position[column] = if wraps { axis.first } else { position[column] + 1 };
                    if !wraps {
                        break;
                    }
                }
            }
        }
        Ok(steps)
    }

    /// Whether some thread has taken `other` or will reach it, without needing `position` first.
    pub(super) fn comes_before(&self, other: &[i64], position: &[i64]) -> bool {
        let mut coordinates = self.axes.iter().zip(other);
        let is_inside = coordinates.all(|(axis, &coordinate)| axis.offset(coordinate).is_some());
        let differing = self.order.iter().find(|&&column| other[column] != position[column]);
        self.takes_turns && is_inside && differing.is_some_and(|&it| other[it] < position[it])
    }
}
