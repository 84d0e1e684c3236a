//! The rows of a rule file's table, which the threads take in turn.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use super::memo::Memo;
use super::worker::Worker;
use crate::error::Result;
use crate::fill::Wanted;
use crate::fill::compiled::{Exit, GatherCode, Known, POSITION_STEPS, RowCode, WORTH_COMPILING};
use crate::rules::file::RuleFile;
use crate::rules::file::options::Move;
use crate::settings::Settings;
use crate::table::Axis;

/// The steps between two reports of progress.
const REPORT_EVERY: u64 = 1 << 18;

/// Some of the moves of each kind, which are compiled when they are first worth it.
pub(super) struct Moves<'a> {
    pub(super) of_kind: Vec<Vec<&'a Move>>,
    code: OnceLock<Option<GatherCode<'a>>>,
}

impl<'a> Moves<'a> {
    pub(super) fn new(of_kind: Vec<Vec<&'a Move>>) -> Self {
        Self { of_kind, code: OnceLock::new() }
    }

    #[inline]
    pub(super) fn code(&self, job: &Job<'a>) -> Option<&GatherCode<'a>> {
        let compile = || GatherCode::new(job.rules, &self.of_kind, job.memo.layout(), job.wanted);
        self.code.get_or_init(compile).as_ref()
    }
}

/// What the threads share. With one coordinate a row is one size; otherwise the last coordinate
/// runs along it. Either way the kinds take turns at each place.
pub(super) struct Job<'a> {
    pub(super) rules: &'a RuleFile,
    pub(super) memo: &'a Memo,
    pub(super) moves: Moves<'a>,
    row_code: OnceLock<Option<RowCode<'a>>>,
    /// The steps that a thread interprets before it uses compiled moves.
    pub(super) compile_after: u64,
    /// The box that was asked for.
    pub(super) axes: Vec<Axis>,
    /// The columns from the slowest to the fastest.
    order: Vec<usize>,
    /// How many of them stand still in a row.
    still: usize,
    pub(super) rows: u64,
    pub(super) row_len: u64,
    pub(super) wanted: Wanted,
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
        wanted: Wanted,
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
            moves: Moves::new(rules.kinds.iter().map(|kind| kind.moves.iter().collect()).collect()),
            row_code: OnceLock::new(),
            compile_after: WORTH_COMPILING,
            axes,
            order: columns,
            still,
            rows,
            row_len,
            wanted,
            settings,
            takes_turns: true,
            next_row: AtomicU64::new(0),
            failed: AtomicBool::new(false),
            search_bytes: AtomicU64::new(0),
        }
    }

    /// Fills `rows`, and returns the steps that it took.
    pub(super) fn run(&self, workers: &mut [Worker<'_, 'a>], rows: Range<u64>) -> Result<u64> {
        self.next_row.store(rows.start, Relaxed);
        self.failed.store(false, Relaxed);
        if let [alone] = workers {
            return self.take_rows(alone, [rows].into_iter(), false);
        }
        let work = |worker: &mut Worker<'_, 'a>| {
            let taken = std::iter::repeat_with(|| self.next_row.fetch_add(1, Relaxed));
            let taken = taken.take_while(|&row| row < rows.end).map(|row| row..row + 1);
            self.take_rows(worker, taken, true).inspect_err(|_| self.failed.store(true, Relaxed))
        };
        workers.par_iter_mut().with_max_len(1).map(work).sum()
    }

    fn take_rows(
        &self,
        worker: &mut Worker<'_, 'a>,
        taken: impl Iterator<Item = Range<u64>>,
        is_shared: bool,
    ) -> Result<u64> {
        let (last, still) = (self.axes.len() - 1, &self.order[..self.still]);
        let mut position: Vec<_> = self.axes.iter().map(|axis| axis.first).collect();
        let (along, mut steps) = (self.axes[last], 0);
        for rows in taken {
            if still == [last] {
                // Each size needs the one before, which another thread may not have finished.
                let places = along.first + rows.start as i64..along.first + rows.end as i64;
                self.fill_places(worker, &mut position, (0, places), !is_shared, &mut steps)?;
                continue;
            }
            for row in rows {
                let mut rest = row;
                for &column in still.iter().rev() {
                    let axis = self.axes[column];
                    (position[column], rest) =
                        (axis.first + (rest % axis.len) as i64, rest / axis.len);
                }
                let places = along.first..along.last() + 1;
                self.fill_places(worker, &mut position, (row, places), true, &mut steps)?;
            }
        }
        Ok(steps)
    }

    /// Values all kinds of `position` with each of `places` as its last coordinate, unless another
    /// thread fails first. If options `are_ready` as a rule, the compiled row is tried first.
    fn fill_places(
        &self,
        worker: &mut Worker<'_, 'a>,
        position: &mut [i64],
        (row, places): (u64, Range<i64>),
        are_ready: bool,
        steps: &mut u64,
    ) -> Result<()> {
        let (last, kinds) = (position.len() - 1, self.rules.kinds.len() as u64);
        position[last] = places.start;
        while position[last] < places.end && !self.failed.load(Relaxed) {
            let (start, before) = (position[last], *steps);
            let mut exit = Exit::GaveUp;
            if let Some(code) =
                (are_ready && worker.wants_code()).then(|| self.row_code()).flatten()
            {
                let end = places.end.min(start.saturating_add(REPORT_EVERY as i64));
                let taken;
                (exit, taken) = code.fill_marked(&self.memo.slots, (position, end), worker.seen());
                *steps += taken;
            }
            if exit != Exit::Done {
                for kind in 0..kinds {
                    if self.rules.has_kinds() {
                        position[0] = kind as i64;
                    }
                    let slot = self.memo.slot(position).filter(|&it| self.memo.get(it).is_none());
                    *steps += slot.map_or(Ok(0), |slot| worker.settle(position, slot))?;
                }
                position[last] += 1;
            }
            *steps += POSITION_STEPS * kinds * (position[last] - start) as u64;
            if before / REPORT_EVERY != *steps / REPORT_EVERY {
                let done = kinds * (position[last] - self.axes[last].first) as u64;
                self.settings.advance(row * self.row_len + done)?;
            }
        }
        Ok(())
    }

    fn row_code(&self) -> Option<&RowCode<'a>> {
        let compile = || RowCode::new(self.rules, self.memo.layout(), Known::Marked, self.wanted);
        self.row_code.get_or_init(compile).as_ref()
    }

    /// Whether some thread has taken `other` or will reach it, without needing `position` first.
    pub(super) fn comes_before(&self, other: &[i64], position: &[i64]) -> bool {
        let mut coordinates = self.axes.iter().zip(other);
        let is_inside = coordinates.all(|(axis, &coordinate)| axis.offset(coordinate).is_some());
        let differing = self.order.iter().find(|&&column| other[column] != position[column]);
        self.takes_turns && is_inside && differing.is_some_and(|&it| other[it] < position[it])
    }
}
