//! The dense kernel: looks at every split, for games that keep producing rare heaps.
//!
//! ```text
//! mark the value of each split, until few values below the expected mex are unmarked
//! sieve the other splits, round and round, for the lowest unmarked values
//! the mex is the lowest value that has been sieved for a whole round
//! ```
//! Threads take one heap of a block each, and leave out the few options that end inside the
//! block. Those are added in order afterwards, and seldom change the mex.

use std::ops::Range;

use fearless_simd::{Level, prelude::*, u8x16, u8x32};
use rayon::prelude::*;

use super::moves::Moves;
use super::sieve::{LANES, ROWS, Row, Sieve, digest};
use super::tuning::{DENSE_BLOCK, MARK_SLAB, SHARED_CYCLES, SIEVE_ROWS, STEP_CYCLES, dense_cycles};
use super::vectors::with_vectors;
use crate::table::Packed;

/// The widest table whose every mex fits a `u16`.
pub(super) const MAX_WIDTH: u32 = 15;

/// Bytes per heap of room in a [`Mirror`], which doubles its room as it grows.
pub(super) const BYTES_PER_HEAP: u64 = 2 * 8;

/// Values and their digests, in one direction.
#[derive(Default)]
struct Columns {
    values: Vec<u16>,
    low: Vec<u8>,
    high: Vec<u8>,
}

impl Columns {
    fn zeros(len: usize) -> Self {
        Self { values: vec![0; len], low: vec![0; len], high: vec![0; len] }
    }

    fn set(&mut self, index: usize, value: u16) {
        self.values[index] = value;
        [self.low[index], self.high[index]] = digest(value);
    }
}

/// The table forwards and backwards, so that both heaps of successive splits are contiguous.
#[derive(Default)]
struct Mirror {
    forward: Columns,
    backward: Columns,
    len: usize,
    all_bits: u16,
}

impl Mirror {
    fn of(table: &Packed, room: usize) -> Self {
        let (forward, backward) = (Columns::zeros(room), Columns::zeros(room));
        let mut mirror = Self { forward, backward, len: 0, all_bits: 0 };
        table.iter().for_each(|value| mirror.push(value as u16));
        mirror
    }

    fn room(&self) -> usize {
        self.forward.values.len()
    }

    fn push(&mut self, value: u16) {
        self.forward.set(self.len, value);
        self.backward.set(self.room() - 1 - self.len, value);
        self.len += 1;
        self.all_bits |= value;
    }

    /// The splits of `total` tokens whose smaller heap lies in `smaller`.
    fn stretch(&self, total: usize, smaller: Range<usize>) -> Stretch {
        let backward = self.room() - 1 - (total - smaller.start);
        Stretch { forward: smaller.start, backward, len: smaller.len() }
    }

    /// A bound above every xor of two values, and so on the mex. A whole number of rows.
    fn ceiling(&self) -> usize {
        (usize::from(self.all_bits) + 1).next_power_of_two().max(16)
    }
}

/// Successive splits of one heap, as indices into a [`Mirror`].
#[derive(Clone, Copy)]
struct Stretch {
    forward: usize,
    backward: usize,
    len: usize,
}

impl Stretch {
    fn part(self, from: usize, len: usize) -> Self {
        let len = len.min(self.len - from);
        Self { forward: self.forward + from, backward: self.backward + from, len }
    }
}

/// The search for one heap's mex.
struct Search {
    /// One byte per value, indexed by any `u16` without a bounds check.
    seen: Box<[u8; 1 << 16]>,
    /// The splits that are not marked one by one, in slabs.
    slabs: Vec<Stretch>,
    mex: usize,
}

impl Search {
    fn new() -> Self {
        let seen = vec![0; 1 << 16].try_into().expect("the lengths agree");
        Self { seen, slabs: Vec::new(), mex: 0 }
    }

    /// Finds the mex of the options of `heap` that leave only heaps already in `mirror`.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, moves: &Moves, mirror: &Mirror, heap: usize) {
        self.seen[..=mirror.ceiling()].fill(0);
        self.slabs.clear();
        self.seen[0] = u8::from(moves.wholes.contains(&heap));
        self.mark_singles(moves, mirror, heap);
        for split in &moves.splits {
            let total = heap.saturating_sub(split.removal);
            let smaller = (total + 1).saturating_sub(mirror.len).max(1)
                ..split.largest_part(heap as u64) as usize + 1;
            if !smaller.is_empty() {
                let all = mirror.stretch(total, smaller);
                self.slabs
                    .extend((0..all.len).step_by(MARK_SLAB).map(|from| all.part(from, MARK_SLAB)));
            }
        }
        // Small heaps have the most varied values, so they are the best to mark.
        self.slabs.sort_by_key(|slab| std::cmp::Reverse(slab.forward));
        let recent = &mirror.forward.values[mirror.len.saturating_sub(16)..mirror.len];
        let expected = usize::from(recent.iter().copied().max().unwrap_or(0));
        while let Some(slab) = self.slabs.pop() {
            self.mark(mirror, slab);
            let mut open_rows = 0;
            for first in (0..=expected).step_by(16) {
                open_rows += usize::from(self.unmarked(simd, first) != 0);
            }
            if open_rows <= SIEVE_ROWS {
                break;
            }
        }
        self.settle(simd, mirror);
    }

    /// Adds the options that leave one of the last `late` heaps, which `begin` did not know.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, moves: &Moves, mirror: &Mirror, late: usize) {
        let heap = mirror.len;
        self.mark_singles(moves, mirror, heap);
        for split in &moves.splits {
            let last =
                late.saturating_sub(split.removal).min(split.largest_part(heap as u64) as usize);
            if last > 0 {
                self.mark(mirror, mirror.stretch(heap - split.removal, 1..last + 1));
            }
        }
        if self.seen[self.mex] != 0 {
            self.settle(simd, mirror);
        }
    }

    fn mark_singles(&mut self, moves: &Moves, mirror: &Mirror, heap: usize) {
        for &removal in &moves.singles {
            if heap > removal && heap - removal < mirror.len {
                self.seen[usize::from(mirror.forward.values[heap - removal])] = 1;
            }
        }
    }

    #[inline(always)]
    fn mark(&mut self, mirror: &Mirror, splits: Stretch) {
        let (small, small_rest) =
            mirror.forward.values[splits.forward..][..splits.len].as_chunks::<32>();
        let (large, large_rest) =
            mirror.backward.values[splits.backward..][..splits.len].as_chunks::<32>();
        let word = |values: &[u16]| {
            (0..4).fold(0, |word, lane| word | u64::from(values[lane]) << (16 * lane))
        };
        let seen = &mut *self.seen;
        for (small, large) in small.iter().zip(large) {
            // All loads come first: a load may have to wait for the address of every earlier store.
            let words: [u64; 8] =
                std::array::from_fn(|at| word(&small[4 * at..]) ^ word(&large[4 * at..]));
            for values in words {
                (0..4).for_each(|lane| seen[usize::from((values >> (16 * lane)) as u16)] = 1);
            }
        }
        for (small, large) in small_rest.iter().zip(large_rest) {
            seen[usize::from(small ^ large)] = 1;
        }
    }

    /// A bit for each unmarked value of the row that begins at `first`.
    #[inline(always)]
    fn unmarked<S: Simd>(&self, simd: S, first: usize) -> u16 {
        u8x16::from_slice(simd, &self.seen[first..][..16]).simd_eq(0).to_bitmask() as u16
    }

    /// Sieves `slabs` until the lowest unmarked value has been sought in all of them.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, mirror: &Mirror) {
        let ceiling = mirror.ceiling();
        // The rows being sought, lowest first, and the turn at which each joined.
        let (mut rows, mut joined, mut count) = ([Row::default(); ROWS], [0; ROWS], 0);
        let mut next_row = 0;
        for turn in 0.. {
            let mut kept = 0;
            for index in 0..count {
                let first = rows[index].first;
                rows[kept] = Row { first, wanted: self.unmarked(simd, first.into()) };
                joined[kept] = joined[index];
                kept += usize::from(rows[kept].wanted != 0);
            }
            count = kept;
            while count < ROWS && next_row < ceiling {
                rows[count] = Row { first: next_row as u16, wanted: self.unmarked(simd, next_row) };
                joined[count] = turn;
                count += usize::from(rows[count].wanted != 0);
                next_row += 16;
            }
            if count == 0 {
                self.mex = ceiling;
                return;
            }
            if turn - joined[0] >= self.slabs.len() {
                self.mex = usize::from(rows[0].first) + rows[0].wanted.trailing_zeros() as usize;
                return;
            }
            let slab = self.slabs[self.slabs.len() - 1 - turn % self.slabs.len()];
            self.sift(simd, &Sieve::new(simd, &rows[..count]), mirror, slab);
        }
    }

    /// Marks the splits of `slab` that pass `sieve`.
    #[inline(always)]
    fn sift<S: Simd>(&mut self, simd: S, sieve: &Sieve<S>, mirror: &Mirror, slab: Stretch) {
        const PAIR: usize = 2 * LANES;
        let (forward, backward) = (&mirror.forward, &mirror.backward);
        let small_low = forward.low[slab.forward..][..slab.len].as_chunks::<PAIR>().0;
        let small_high = forward.high[slab.forward..][..slab.len].as_chunks::<PAIR>().0;
        let large_low = backward.low[slab.backward..][..slab.len].as_chunks::<PAIR>().0;
        let large_high = backward.high[slab.backward..][..slab.len].as_chunks::<PAIR>().0;
        for index in 0..slab.len / PAIR {
            let mut tests = [u8x32::splat(simd, 0); 2];
            for (half, test) in tests.iter_mut().enumerate() {
                let lanes = half * LANES..(half + 1) * LANES;
                let low = u8x32::from_slice(simd, &small_low[index][lanes.clone()])
                    ^ u8x32::from_slice(simd, &large_low[index][lanes.clone()]);
                let high = u8x32::from_slice(simd, &small_high[index][lanes.clone()])
                    ^ u8x32::from_slice(simd, &large_high[index][lanes]);
                *test = sieve.test(low, high);
            }
            if (tests[0] | tests[1]).simd_eq(0).all_true() {
                continue;
            }
            let mut hits =
                !(tests[0].simd_eq(0).to_bitmask() | tests[1].simd_eq(0).to_bitmask() << LANES);
            while hits != 0 {
                let at = index * PAIR + hits.trailing_zeros() as usize;
                self.seen[usize::from(
                    forward.values[slab.forward + at] ^ backward.values[slab.backward + at],
                )] = 1;
                hits &= hits - 1;
            }
        }
        self.mark(mirror, slab.part(slab.len / PAIR * PAIR, PAIR));
    }
}

#[derive(Default)]
pub(super) struct Dense {
    mirror: Mirror,
    searches: Vec<Search>,
}

impl Dense {
    /// Extends `table`, at most [`MAX_WIDTH`] wide, towards `len`. Stops when it gets wider.
    pub(super) fn step(&mut self, moves: &Moves, table: &mut Packed, len: u64, level: Level) {
        let cycles = dense_cycles(moves, len.min(2 * table.len()));
        let end = len.min(table.len() + (STEP_CYCLES / cycles) as u64 + 1) as usize;
        if self.mirror.len as u64 != table.len() || self.mirror.room() < end {
            self.mirror = Mirror::default();
            self.mirror = Mirror::of(table, 2 * end);
        }
        let shared =
            rayon::current_num_threads() > 1 && cycles * DENSE_BLOCK as f64 > SHARED_CYCLES;
        let block = if shared { DENSE_BLOCK } else { 1 };
        self.searches.resize_with(block, Search::new);
        let (start, ceiling) = (self.mirror.len, self.mirror.ceiling());
        let mut fill = || {
            while self.mirror.len < end && self.mirror.ceiling() == ceiling {
                self.fill_block(moves, block.min(end - self.mirror.len), level);
            }
        };
        // Inside the pool, each block starts without waking a thread for it.
        if shared {
            rayon::scope(|_| fill())
        } else {
            fill()
        }
        table.extend_from_slice(&self.mirror.forward.values[start..self.mirror.len]);
    }

    /// Appends up to `count` values, ending early at one that raises the ceiling.
    fn fill_block(&mut self, moves: &Moves, count: usize, level: Level) {
        let (searches, mirror) = (&mut self.searches[..count], &self.mirror);
        let (start, ceiling) = (mirror.len, mirror.ceiling());
        let begin = |(late, search): (usize, &mut Search)| {
            with_vectors!(level, simd => search.begin(simd, moves, mirror, start + late));
        };
        match searches {
            [search] => begin((0, search)),
            _ => searches.par_iter_mut().enumerate().with_max_len(1).for_each(begin),
        }
        for (late, search) in searches.iter_mut().enumerate() {
            if late > 0 {
                with_vectors!(level, simd => search.finish(simd, moves, &self.mirror, late));
            }
            self.mirror.push(search.mex as u16);
            if search.mex == ceiling {
                break;
            }
        }
    }
}
