//! Speculation: gives each heap the least common value that none of its options has.
//!
//! An option with a common value comes from a plain removal, or from a split into a rare heap and a
//! common one. Each such move is a *term*: it leaves the heap that lies a fixed distance back, and
//! xors that heap's key with a fixed key. (`space` explains keys.)
//!
//! ```text
//! key(n) = mex { term.key xor key(n − term.distance), for every term }
//! ```
//!
//! A term with a long distance reads only keys that are already known, so it can be applied to many
//! heaps at once. Applying it is called a *pull* (see `planes`).
//!
//! ```text
//! for each span of 1024 heaps:     pull the terms of distance 1024 or more, on all threads
//!   for each strip of 128 heaps:   pull the terms of distance 128 or more
//!     for each block of 32 heaps:  pull the other terms, from the heaps before the block
//!       for each heap in turn:     take the mex, and apply it to the rest of the block
//! ```
//!
//! A splitting move that removes d more tokens than the first gives heap n the options that the
//! first gave heap n − d. So only the first move's terms are pulled. What they reach is kept (see
//! `span_sums`), and is read again d heaps later for the other move.

mod planes;
mod scalar;
mod span_sums;
mod within_block;

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::{Level, prelude::*, u8x32};
use rayon::prelude::*;

use super::space::{NO_KEY, PLANE_KEYS, Space, Term};
use crate::fill::heap::pairs::tuning::{
    CUT_REACH, PULL_CYCLES, REMOTE_KEYS, REMOTE_SHARE, is_worth_sharing,
};
use crate::fill::heap::vectors::{with_vectors, with_wide_vectors};
use crate::table::Packed;
use planes::{BLOCK, Planes, Tier, pull};
use scalar::{Scalar, Strays};
use span_sums::{SPAN, STRIP, Sums};
use within_block::{Rows, finish_block};

pub(crate) struct Speculator {
    level: Level,
    /// The bytes that the planes may take.
    memory: u64,
    planes: Planes,
    /// The next heap, and its column in `planes`.
    heap: u64,
    column: usize,
    rows: Rows,
    /// The terms of the first splitting move whose distance is at least a block, at least a strip
    /// and at least a span. `other_terms` has every other term that the planes can serve.
    block_terms: Tier,
    strip_terms: Tier,
    span_terms: Tier,
    other_terms: Tier,
    /// For each splitting move that shares the first one's sums, how many more tokens it removes.
    shifts: Vec<usize>,
    /// The keys that the present span reaches, by plane. Higher planes are left to `scalar`.
    sums: Vec<Sums>,
    stray_sums: Vec<Sums>,
    strays: Strays,
    scalar: Scalar,
    /// The last key had no plane, so nothing more can be speculated.
    outgrown: bool,
}

impl Speculator {
    /// Continues `table`, with planes of about `memory` bytes at most.
    pub(crate) fn new(space: &Space, table: &Packed, level: Level, memory: u64) -> Self {
        let (count, pulled) = (space.planes(), space.best_pull().0);
        let distances: Vec<u64> = space.terms().map(|term| term.distance).collect();
        let mut planes = Planes::new(count, choose_reach(&distances, count, memory));
        let (heap, column) = (table.len(), planes.origin());
        space.read_keys(table, heap as i64 - column as i64, &mut planes.keys[..column]);
        with_vectors!(level, simd => for start in (0..column).step_by(BLOCK) {
            planes.spread(simd, start);
        });
        // A rare heap that is still to come adds a longer term than the table.
        let shortest = distances.iter().copied().fold(heap, u64::min);
        let splits = &space.moves.splits;
        let shifts = splits[1..].iter().map(|split| split.removal - splits[0].removal);
        let mut speculator = Self {
            level,
            memory,
            planes,
            heap,
            column,
            rows: Rows::new(count, pulled, shortest),
            block_terms: Tier::new(pulled),
            strip_terms: Tier::new(pulled),
            span_terms: Tier::new(pulled),
            other_terms: Tier::new(pulled),
            shifts: shifts.take_while(|&shift| shift <= BLOCK).collect(),
            sums: vec![Sums::EMPTY; pulled],
            stray_sums: vec![Sums::EMPTY; pulled],
            strays: Strays::default(),
            scalar: Scalar::new(PLANE_KEYS * count),
            outgrown: false,
        };
        speculator.strays.crossings = space.crossings(heap);
        space.single_terms().for_each(|term| speculator.add(term, false));
        space.rare.iter().for_each(|&rare| speculator.add_rare(space, rare));
        speculator.span_terms.sort();
        speculator
    }

    fn add_rare(&mut self, space: &Space, rare: (u64, u16)) {
        let first = space.terms_of(rare).next().expect("some move splits");
        let is_shared = (BLOCK as u64..=self.planes.reach as u64).contains(&first.distance);
        if is_shared {
            let tier = match first.distance as usize {
                SPAN.. => &mut self.span_terms,
                STRIP.. => &mut self.strip_terms,
                _ => &mut self.block_terms,
            };
            tier.add(&self.planes, first);
        }
        for (index, term) in space.terms_of(rare).enumerate() {
            self.add(term, is_shared && index <= self.shifts.len());
        }
    }

    /// Hands `term` to each part that applies terms. `is_summed` says that the sums already
    /// account for it, so that it need not be pulled again.
    fn add(&mut self, term: Term, is_summed: bool) {
        let is_remote = !is_summed && term.distance > self.planes.reach as u64;
        self.scalar.add(term, is_remote);
        if is_remote {
            self.strays.remote.push(term);
        } else if !is_summed {
            self.other_terms.add(&self.planes, term);
        }
        if term.distance < BLOCK as u64 {
            self.rows.add(term);
        }
    }

    /// Takes back everything after the last rare heap of `space`, which is new and ends the table.
    /// Returns `false` if a new speculator is needed instead.
    pub(crate) fn rewind(&mut self, space: &Space) -> bool {
        let rare = *space.rare.last().expect("the last heap is rare");
        let discarded = (self.heap - (rare.0 + 1)) as usize;
        let remote_before = self.strays.remote.len();
        self.add_rare(space, rare);
        let remote = self.strays.remote.len();
        let Planes { count, reach, .. } = self.planes;
        let must_grow = remote > remote_before
            && is_too_short(count, reach, remote, self.scalar.terms(), self.memory);
        if self.outgrown || discarded + self.planes.origin() > self.column || must_grow {
            return false;
        }
        self.heap = rare.0 + 1;
        self.column -= discarded;
        self.planes.clear::<1>(self.column - 1);
        self.planes.keys[self.column - 1] = NO_KEY;
        self.strays.crossings = space.crossings(self.heap);
        true
    }

    /// Follows the table when `count` heaps are cut out of its middle.
    pub(crate) fn renumber(&mut self, count: u64) {
        self.heap -= count;
    }

    pub(crate) fn is_outgrown(&self) -> bool {
        self.outgrown
    }

    /// Readies a run of up to `count` heaps, and returns how many it may have. This is all that
    /// reads `table`, which may lag one such run behind.
    pub(crate) fn prepare(&mut self, space: &Space, table: &Packed, count: usize) -> usize {
        let count = match self.strays.remote.len() {
            0 => count,
            remote => count.min(self.planes.reach / 2).min((REMOTE_KEYS / remote).max(STRIP)),
        };
        self.strays.fetch(space, table, self.heap, count);
        count
    }

    /// Replaces `values` by those of the `count` heaps that were prepared, or fewer if the planes
    /// are outgrown.
    pub(crate) fn run(&mut self, space: &Space, count: usize, values: &mut Vec<u16>) {
        values.resize(count, 0);
        let mut filled = 0;
        while filled < count && !self.outgrown {
            let len = SPAN.min(count - filled);
            if self.column + SPAN > self.planes.stride {
                self.planes.slide(self.column);
                self.column = self.planes.origin();
            }
            self.begin_span(len);
            let last = match (self.rows.set_bytes, self.rows.lag) {
                (2, 1) => self.finish_span::<2, 1, 1>(len),
                (2, 2) => self.finish_span::<2, 1, 2>(len),
                (2, _) => self.finish_span::<2, 1, 4>(len),
                (4, 1) => self.finish_span::<4, 1, 1>(len),
                (4, 2) => self.finish_span::<4, 1, 2>(len),
                (4, _) => self.finish_span::<4, 1, 4>(len),
                (8, 1) => self.finish_span::<8, 1, 1>(len),
                (8, _) => self.finish_span::<8, 1, 2>(len),
                (16, _) => self.finish_span::<16, 2, 1>(len),
                _ => self.finish_span::<32, 4, 1>(len),
            };
            let last = last.filter(|&last| last < len);
            self.outgrown = last.is_some();
            let done = last.map_or(len, |last| last + 1);
            let (keys, values) = (&self.planes.keys[self.column..], &mut values[filled..][..done]);
            with_vectors!(self.level, _ => space.restore(self.heap, keys, values));
            filled += done;
            self.heap += done as u64;
            self.column += done;
        }
        values.truncate(filled);
    }

    /// Starts the sums of `len` heaps with every option whose heaps precede them all.
    fn begin_span(&mut self, len: usize) {
        let mut sums = std::mem::take(&mut self.sums);
        let Self { level, planes, column, block_terms, strip_terms, span_terms, .. } = &*self;
        let (column, is_shifted) = (*column, !self.shifts.is_empty());
        let threads = rayon::current_num_threads().div_ceil(sums.len());
        let begin = |(plane, sums): (usize, &mut Sums)| {
            *sums = Sums::of_span(*level, &span_terms.loads[plane], planes, (column, len), threads);
            // The shifts reach into the block before.
            for tier in [block_terms, strip_terms, span_terms].iter().filter(|_| is_shifted) {
                let (loads, place) = (&tier.loads[plane], (0, column - BLOCK));
                with_vectors!(*level, simd => sums.pull::<_, u8x32<_>, 1>(simd, loads, planes, place));
            }
        };
        if is_worth_sharing((span_terms.len() * len) as f64 * PULL_CYCLES) {
            sums.par_iter_mut().enumerate().with_max_len(1).for_each(begin);
        } else {
            sums.iter_mut().enumerate().for_each(begin);
        }
        self.sums = sums;
        if !self.strays.is_empty() {
            self.stray_sums.fill(Sums::EMPTY);
            self.strays.for_each(self.heap, len, |offset, key| {
                if let Some(sums) = self.stray_sums.get_mut(usize::from(key) / PLANE_KEYS) {
                    sums.insert(offset, usize::from(key) % PLANE_KEYS);
                }
            });
        }
    }

    /// Finds the keys of at least `len` heaps, or stops at a key that has no plane and returns
    /// its offset.
    fn finish_span<const W: usize, const N: usize, const LAG: usize>(
        &mut self,
        len: usize,
    ) -> Option<usize> {
        (0..len).step_by(STRIP).find_map(|start| {
            self.begin_strip(start);
            let lanes = start..len.min(start + STRIP);
            with_vectors!(self.level, simd => self.finish_strip::<_, W, N, LAG>(simd, lanes))
        })
    }

    fn begin_strip(&mut self, start: usize) {
        let place = (BLOCK + start, self.column + start);
        with_wide_vectors!(self.level, simd => {
            for (sums, loads) in self.sums.iter_mut().zip(&self.strip_terms.loads) {
                sums.pull_strip(simd, loads, &self.planes, place);
            }
        });
        self.planes.clear::<STRIP>(self.column + start);
    }

    #[inline(always)]
    fn finish_strip<S: Simd, const W: usize, const N: usize, const LAG: usize>(
        &mut self,
        simd: S,
        lanes: Range<usize>,
    ) -> Option<usize> {
        for start in lanes.step_by(BLOCK) {
            let (heap, column) = (self.heap + start as u64, self.column + start);
            let mut reached = [u8x32::splat(simd, 0); W];
            for plane in 0..self.sums.len().min(W / 2) {
                [reached[2 * plane], reached[2 * plane + 1]] =
                    self.before_block(simd, plane, start);
            }
            let keys = Cell::from_mut(&mut self.planes.keys[..]).as_slice_of_cells();
            let block = keys[column..].first_chunk().expect("a whole block");
            let mut escalate =
                |lane| self.scalar.key(&keys[..column + lane], &self.strays, heap + lane as u64);
            let last =
                finish_block::<S, W, N, LAG>(simd, &self.rows, reached, block, &mut escalate);
            // The span may end before `last`, and the next goes on from these planes.
            self.planes.spread(simd, column);
            if let Some(lane) = last {
                return Some(start + lane);
            }
        }
        None
    }

    /// The keys of `plane` that the block at `start` in the span reaches from earlier heaps.
    #[inline(always)]
    fn before_block<S: Simd>(&mut self, simd: S, plane: usize, start: usize) -> [u8x32<S>; 2] {
        let (sums, at, column) = (&mut self.sums[plane], BLOCK + start, self.column + start);
        let mut reached = [sums.load::<S, u8x32<S>>(simd, at)];
        pull(simd, &self.block_terms.loads[plane], &self.planes, column, &mut reached);
        sums.store(at, reached[0]);
        pull(simd, &self.other_terms.loads[plane], &self.planes, column, &mut reached);
        let [[mut low, mut high]] = reached;
        for &shift in &self.shifts {
            let shifted: [u8x32<S>; 2] = sums.load(simd, at - shift);
            (low, high) = (low | shifted[0], high | shifted[1]);
        }
        if !self.strays.is_empty() {
            let strays: [u8x32<S>; 2] = self.stray_sums[plane].load(simd, at);
            (low, high) = (low | strays[0], high | strays[1]);
        }
        [low, high]
    }
}

/// How far back the planes go.
fn choose_reach(distances: &[u64], planes: usize, memory: u64) -> usize {
    let mut reach = SPAN;
    loop {
        let remote = distances.iter().filter(|&&distance| distance > reach as u64).count();
        if !is_too_short(planes, reach, remote, distances.len() - remote, memory) {
            return reach;
        }
        reach *= 2;
    }
}

/// Whether planes that leave `remote` terms out, and hold `held`, should reach twice as far.
fn is_too_short(planes: usize, reach: usize, remote: usize, held: usize, memory: u64) -> bool {
    // Offsets into the planes are 32 bits.
    let affordable = Planes::bytes_needed(planes, 2 * reach) <= memory.min(u32::MAX.into());
    let worthwhile = reach < CUT_REACH.1 || remote * REMOTE_SHARE > held;
    remote > 0 && (reach < CUT_REACH.0 || affordable && worthwhile)
}
