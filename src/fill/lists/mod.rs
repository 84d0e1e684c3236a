//! The values of lists: a table on all threads, and a search for single positions.
//!
//! ```text
//! each thread takes the next stretch of the table; for each position in it, in order:
//!     rank each option, and read its value
//!     search for the value of an option that lies later, outside, or in another thread's stretch
//! ```
//!
//! Short lists and small entries come first, so in most games nearly every option has its value by
//! then. No thread waits for another. Two may value the same position, and then agree.

mod search;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::error::Result;
use crate::fill::Wanted;
use crate::nimber::{Lengths, Mex};
use crate::rules::Visited;
use crate::rules::file::lists::{ListRules, ListScratch, ListSink, parts_of};
use crate::settings::Settings;
use crate::table::{Lists, Packed, Shape};
pub(crate) use search::{ListSearch, NumberedLists};

/// The positions that a thread takes at a time.
const STRETCH: u64 = 1 << 12;

/// What a cell holds in the place of a value. A nimber that is too large for one is kept apart.
const UNKNOWN: u16 = u16::MAX;
const ABSENT: u16 = u16::MAX - 1;

/// The values found so far, by rank.
struct Cells<'a> {
    region: &'a Lists,
    cells: Vec<AtomicU16>,
    large: Mutex<HashMap<u64, u64>>,
}

impl Cells<'_> {
    #[inline(always)]
    fn raw(&self, rank: u64) -> u16 {
        self.cells[rank as usize].load(Relaxed)
    }

    fn get(&self, rank: u64) -> Option<u64> {
        match self.raw(rank) {
            UNKNOWN => self.large.lock().get(&rank).copied(),
            ABSENT => None,
            value => Some(value.into()),
        }
    }

    #[inline]
    fn set(&self, rank: u64, value: u64) {
        match value < ABSENT.into() {
            true => self.cells[rank as usize].store(value as u16, Relaxed),
            false => drop(self.large.lock().insert(rank, value)),
        }
    }
}

/// The values of `shape`, which is a part of a region of `rules`.
pub(crate) fn fill(
    rules: &ListRules,
    shape: &dyn Shape,
    wanted: Wanted,
    settings: &Settings,
) -> Result<Packed> {
    let region = shape.lists().expect("the shape of a game of lists");
    let len = region.len();
    settings.require_memory(3 * u128::from(len), format_args!("a table of {len} positions"))?;
    settings.progress.begin("positions", len);
    let cells = (0..len).into_par_iter().map(|_| AtomicU16::new(UNKNOWN)).collect();
    let cells = &Cells { region, cells, large: Default::default() };
    let (next, threads) =
        (AtomicU64::new(0), rayon::current_num_threads().min(len.div_ceil(STRETCH) as usize));
    let each = settings.shared_by(threads);
    let work = |_| {
        let search = ListSearch::new(rules, wanted, &each).beside(cells);
        let (mex, scratch) = Default::default();
        let mut options = Options {
            rules,
            cells,
            search,
            scratch,
            mex,
            rank: 0,
            small: 0,
            least: Lengths::NO_OPTION,
            wanted,
        };
        let mut scratch = ListScratch::default();
        loop {
            let start = next.fetch_add(STRETCH, Relaxed);
            if start >= len {
                return None;
            }
            let filled = region.for_each_in(start..len.min(start + STRETCH), |rank, position| {
                options.settle(rank, position, &mut scratch)
            });
            if let Err(error) = filled.and_then(|()| settings.advance(start)) {
                next.fetch_max(len, Relaxed);
                return Some((start, error));
            }
            options.search.forget_the_table();
        }
    };
    let errors: Vec<_> = (0..threads).into_par_iter().filter_map(work).collect();
    if let Some((_, first)) = errors.into_iter().min_by_key(|error| error.0) {
        return Err(first);
    }
    if shape.len() < len || !cells.large.lock().is_empty() {
        let value = |position: &[i64]| {
            Ok(region.rank(position).and_then(|rank| cells.get(rank)).expect("a position"))
        };
        return super::each_position(shape, STRETCH, settings, value);
    }
    let (mut values, mut block) = (Packed::default(), Vec::new());
    for stretch in cells.cells.chunks(STRETCH as usize) {
        block.clear();
        block.extend(stretch.iter().map(|cell| cell.load(Relaxed)));
        values.extend_from_slice(&block);
    }
    Ok(values)
}

/// Takes in the options of one position after another.
struct Options<'a> {
    rules: &'a ListRules,
    cells: &'a Cells<'a>,
    search: ListSearch<'a>,
    scratch: ListScratch,
    /// The rank of the position in hand.
    rank: u64,
    /// The values so far: those below 64 as bits, and the others.
    small: u64,
    mex: Mex,
    /// Of lengths, the least key so far.
    least: u32,
    wanted: Wanted,
}

impl Options<'_> {
    #[inline]
    fn settle(&mut self, rank: u64, position: &[i64], scratch: &mut ListScratch) -> Result<()> {
        if !self.rules.has_plain_domain() && !self.rules.in_domain(position, scratch)? {
            self.cells.cells[rank as usize].store(ABSENT, Relaxed);
            return Ok(());
        }
        self.rank = rank;
        self.rules.walk(position, scratch, self).or_else(|halt| halt.into_result())?;
        let small = std::mem::take(&mut self.small);
        if small == !0 {
            (0..64).for_each(|value| self.mex.insert(value));
        }
        let large = self.mex.take();
        self.cells.set(
            rank,
            match self.wanted {
                Wanted::Nimbers => large.max(small.trailing_ones().into()),
                // Misère play is lost only where there is a move and every move reaches an
                // N-position.
                Wanted::MisereOutcomes => (small != 0b10).into(),
                Wanted::Lengths(lengths) => {
                    lengths.value(std::mem::replace(&mut self.least, Lengths::NO_OPTION)).into()
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, value: u64) {
        match self.wanted.lengths() {
            Some(lengths) => self.least = self.least.min(lengths.key(value as u32)),
            None if value < 64 => self.small |= 1 << value,
            None => self.mex.insert(value),
        }
    }

    /// The first and the last of the `values` that the entry `at` this index of `position` may
    /// have.
    #[inline(always)]
    fn allowed(&self, position: &[i64], at: usize, values: RangeInclusive<i64>) -> (i64, i64) {
        let before = (at > self.rules.numbers.len()).then(|| position[at - 1]);
        let allowed = self.rules.entries.between(before, position.get(at + 1).copied());
        (*values.start().max(allowed.start()), *values.end().min(allowed.end()))
    }

    /// Takes in the options whose ranks are `others` plus each of the `terms`, if all have values
    /// below 64, or any lengths. That is nearly always so, and needs no branch.
    #[inline(always)]
    fn insert_if_small(&mut self, others: u64, terms: &[u64]) -> bool {
        let (cells, mut small, mut all) = (&self.cells.cells[..], 0, 0);
        if let Some(lengths) = self.wanted.lengths() {
            let values =
                terms.iter().map(|term| cells[others.wrapping_add(*term) as usize].load(Relaxed));
            let (least, largest) = values.fold((self.least, 0), |(least, largest), value| {
                (least.min(lengths.key(value.into())), value.max(largest))
            });
            self.least = if largest < ABSENT { least } else { self.least };
            return largest < ABSENT;
        }
        for term in terms {
            let value = cells[others.wrapping_add(*term) as usize].load(Relaxed);
            (small, all) = (small | 1u64 << (value % 64), all | value);
        }
        self.small |= if all < 64 { small } else { 0 };
        all < 64
    }

    /// Takes in an option of which some part has no value in the table.
    #[inline(never)]
    fn search(&mut self, sum: &[i64]) -> Visited {
        if self.rules.exists(sum, &mut self.scratch)? {
            let xor = |xor: u64, part| self.search.value(part).map(|value| xor ^ value);
            let value = parts_of(sum).try_fold(0, xor)?;
            self.insert(value);
        }
        Ok(())
    }
}

impl ListSink for Options<'_> {
    #[inline(always)]
    fn in_place(&mut self, position: &[i64], at: usize, values: RangeInclusive<i64>) -> bool {
        let ((first, last), region) = (self.allowed(position, at, values), self.cells.region);
        let terms = |values| region.terms(position.len() - 1 - at, values);
        let others = self.rank.wrapping_sub(terms(position[at]..=position[at])[0]);
        first > last
            || last <= region.entries.greatest && self.insert_if_small(others, terms(first..=last))
    }

    #[inline(always)]
    fn option(&mut self, sum: &[i64]) -> Visited {
        // The finished game has nimber 0, and is an N-position under misère play.
        let mut value = u64::from(sum.is_empty() && self.wanted.is_outcomes());
        for part in parts_of(sum) {
            match self.cells.region.rank_of(part).map(|rank| self.cells.raw(rank)) {
                Some(ABSENT) => return Ok(()),
                Some(UNKNOWN) | None => return self.search(sum),
                Some(own) => value ^= u64::from(own),
            }
        }
        self.insert(value);
        Ok(())
    }

    #[inline(always)]
    fn line(&mut self, sum: &mut [i64], at: usize, values: RangeInclusive<i64>) -> Option<Visited> {
        let (first, last) = self.allowed(&sum[1..], at - 1, values);
        if first > last {
            return Some(Ok(()));
        }
        // The rank of the last shows that all are in the table.
        sum[at] = last;
        let rank = self.cells.region.rank_of(&sum[1..])?;
        let terms = self.cells.region.terms(sum.len() - 1 - at, first..=last);
        let others = rank.wrapping_sub(terms[terms.len() - 1]);
        if self.insert_if_small(others, terms) {
            return Some(Ok(()));
        }
        for (entry, term) in (first..).zip(terms) {
            match self.cells.raw(others.wrapping_add(*term)) {
                ABSENT => {}
                UNKNOWN => {
                    sum[at] = entry;
                    if let Err(halt) = self.search(sum) {
                        return Some(Err(halt));
                    }
                }
                value => self.insert(value.into()),
            }
        }
        Some(Ok(()))
    }
}
