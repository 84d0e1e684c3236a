//! Certification: shows that each speculated heap reaches every rare value below its own.
//!
//! ```text
//! for each rare value w, on any thread:
//!     missing = the heaps of the run whose value exceeds w
//!     missing -= the heaps that w's witnesses cover
//!     search every move of each heap that is left
//! ```
//! A heap that does not reach w is a new rare heap, and the run is wrong from there on. Before it,
//! each option that was found rests on earlier heaps only, which are right by induction.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::search::{Found, History, find_option};
use super::space::for_each_heap;
use super::speculate::Context;
use super::tuning::{SHARED_CYCLES, TURN_COVER, TURN_DECAY, WITNESS_REACH};
use super::vectors::with_vectors;
use super::witness::{Granule, Layout, OVERREAD, STRIP_BYTES, Witnesses};

/// Runs are aligned down to a whole vector of bits.
pub(super) const ALIGN: usize = 256;

/// The first heap of a run whose speculated value is wrong.
#[derive(Clone, Copy)]
pub(super) struct Refutation {
    /// How many values of the run come before it.
    pub(super) offset: usize,
    /// Its true value, which is rare.
    pub(super) value: u16,
}

/// For each value, the recent heaps that have it.
struct Bitmaps {
    layout: Layout,
    bytes: Vec<u8>,
    /// The bit of the next heap. It equals the heap modulo [`ALIGN`].
    next: usize,
}

impl Bitmaps {
    #[inline(always)]
    fn flip(&mut self, first_bit: usize, values: &[u16]) {
        let (bytes, stride) = (&mut self.bytes[..], self.layout.stride);
        for (&value, bit) in values.iter().zip(first_bit..) {
            bytes[usize::from(value) * stride + bit / 8] ^= 1 << (bit % 8);
        }
    }

    /// Makes room for `count` more heaps, with values below `rows`.
    fn reserve(&mut self, rows: usize, count: usize) {
        let Layout { stride, reach } = self.layout;
        self.bytes.resize(self.bytes.len().max(rows * stride), 0);
        if (self.next + count) / 8 + STRIP_BYTES + 2 * OVERREAD > stride {
            let dropped = (self.next / ALIGN * ALIGN - reach) / 8;
            let used = self.next / 8 + 1;
            for row in self.bytes.chunks_exact_mut(stride) {
                row.copy_within(dropped..used, 0);
                row[used - dropped..used].fill(0);
            }
            self.next -= 8 * dropped;
        }
    }
}

pub(super) struct Certifier {
    bitmaps: Bitmaps,
    /// For each x, the distances d at which every later heap n has the option x xor G(n − d).
    distances: Vec<Vec<u32>>,
    /// The values of recent heaps with their shares, most frequent first.
    partners: Vec<(usize, f32)>,
    /// By value, made when first needed.
    witnesses: Vec<Option<Witnesses>>,
    /// For each value, the heaps of the run that exceed it.
    above: Vec<u8>,
}

impl Certifier {
    /// Continues the certified table in runs of at most `longest_run` heaps, with bitmaps of
    /// about `memory` bytes at most.
    pub(super) fn new(context: Context, longest_run: usize, memory: u64) -> Self {
        let Context { moves, space, table, .. } = context;
        let (heap, rows) = (table.len(), usize::from(space.largest) + 1);
        // A value that was out of reach until lately is likely to have few witnesses.
        let wanted = 3 * space.rare.last().map_or(0, |&(rare, _)| rare);
        let affordable = 4 * memory / rows as u64;
        let reach = (wanted.min(4 * heap).min(affordable) as usize)
            .clamp(WITNESS_REACH.0, WITNESS_REACH.1)
            .next_multiple_of(ALIGN);
        let reach = context.horizon.min(reach as u64) as usize;
        let room = longest_run.max(reach) + 2 * ALIGN;
        // Odd in cache lines, so that the rows fall into different cache sets.
        let stride = 64 * (((reach + room) / 8 + STRIP_BYTES + 2 * OVERREAD).div_ceil(64) | 1);
        let next = reach + heap as usize % ALIGN;
        let mut bitmaps =
            Bitmaps { layout: Layout { stride, reach }, bytes: vec![0; rows * stride], next };
        for_each_heap(table, heap.saturating_sub(reach as u64).max(1)..heap, |past, value| {
            bitmaps.flip(next - (heap - past) as usize, &[value]);
        });

        let mut distances = vec![Vec::new(); rows];
        distances[0].extend(
            moves
                .singles
                .iter()
                .filter(|&&removal| removal <= reach)
                .map(|&removal| removal as u32),
        );
        for_each_heap(table, 1..heap.min(reach as u64), |small, value| {
            for split in &moves.splits {
                let distance = small as usize + split.removal;
                // Where the heaps must differ, the witness must stay the smaller one.
                if distance <= reach && (!split.unequal || small <= split.largest_part(heap)) {
                    distances[usize::from(value)].push(distance as u32);
                }
            }
        });
        let mut partners: Vec<_> =
            space.shares.iter().copied().enumerate().filter(|&(_, share)| share > 0.0).collect();
        partners.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self { bitmaps, distances, partners, witnesses: Vec::new(), above: Vec::new() }
    }

    /// Checks `run`, the speculated values that follow the table. Afterwards the certifier expects
    /// the table to gain the values before the refutation and the refutation's own, or else all.
    pub(super) fn certify(&mut self, context: Context, run: &[u16]) -> Option<Refutation> {
        let largest = usize::from(run.iter().copied().max().unwrap_or(0));
        self.bitmaps.reserve(largest + 1, run.len());
        let first_bit = self.bitmaps.next;
        with_vectors!(context.level, _ => self.bitmaps.flip(first_bit, run));
        let skipped = first_bit % ALIGN;
        let len = (skipped + run.len()).next_multiple_of(ALIGN) / 8;
        with_vectors!(context.level, _ => self.find_above(largest, (first_bit - skipped) / 8, len));

        let mut witnesses = std::mem::take(&mut self.witnesses);
        witnesses.resize_with(witnesses.len().max(largest), || None);
        let check = Check {
            certifier: self,
            context,
            run,
            skipped,
            len,
            failure: AtomicU64::new(u64::MAX),
        };
        let targets = &mut witnesses[..largest];
        if rayon::current_num_threads() > 1 && (largest * run.len()) as f64 > 4.0 * SHARED_CYCLES {
            targets
                .par_iter_mut()
                .enumerate()
                .with_max_len(8)
                .for_each(|(target, list)| check.value(target, list));
        } else {
            targets.iter_mut().enumerate().for_each(|(target, list)| check.value(target, list));
        }
        let failure = check.failure.into_inner();
        self.witnesses = witnesses;

        if failure == u64::MAX {
            self.bitmaps.next += run.len();
            return None;
        }
        let (offset, value) = ((failure >> 16) as usize, failure as u16);
        self.bitmaps.flip(first_bit + offset, &run[offset..]);
        self.bitmaps.flip(first_bit + offset, &[value]);
        self.bitmaps.next += offset + 1;
        Some(Refutation { offset, value })
    }

    /// Fills `above` for the values below `largest`, over `len` bytes of the bitmaps from `start`.
    #[inline(always)]
    fn find_above(&mut self, largest: usize, start: usize, len: usize) {
        self.above.resize((largest + 1) * len, 0);
        self.above[largest * len..].fill(0);
        for value in (0..largest).rev() {
            let next =
                &self.bitmaps.bytes[(value + 1) * self.bitmaps.layout.stride + start..][..len];
            let (row, higher) = self.above[value * len..].split_at_mut(len);
            for ((byte, higher), next) in row.iter_mut().zip(&*higher).zip(next) {
                *byte = higher | next;
            }
        }
    }

    fn witnesses_for(&self, target: usize) -> Witnesses {
        // Witnesses with one partner tend to miss the same heaps, so partners take turns.
        let mut turns = Vec::new();
        for &(partner, share) in &self.partners {
            let Some(distances) = self.distances.get(partner ^ target) else { continue };
            let per_turn = (TURN_COVER / share).ceil() as usize;
            let mut worth = share;
            for distances in distances.chunks(per_turn).take(64) {
                turns.push((worth, partner, share, distances));
                worth *= TURN_DECAY;
            }
        }
        turns.sort_by(|a, b| b.0.total_cmp(&a.0));
        let candidates = turns.into_iter().flat_map(|(_, partner, share, distances)| {
            distances.iter().map(move |&distance| (partner, share, distance as usize))
        });
        Witnesses::new(self.bitmaps.layout, candidates)
    }
}

/// The checking of one run, shared among threads.
struct Check<'a> {
    certifier: &'a Certifier,
    context: Context<'a>,
    run: &'a [u16],
    /// Bits before the run's first, in the `len` bytes that hold it.
    skipped: usize,
    len: usize,
    /// The least (offset, value) found unreachable, packed as offset · 2¹⁶ + value.
    failure: AtomicU64,
}

impl Check<'_> {
    /// Certifies `target` for every heap of the run at which it is rare.
    fn value(&self, target: usize, witnesses: &mut Option<Witnesses>) {
        let Certifier { bitmaps, above, .. } = self.certifier;
        let is_rare = |heap: u64| u8::from(self.context.space.mask.is_rare(heap, target as u64));
        let rare_heaps = (0x55 * is_rare(0)) | (0xAA * is_rare(1));
        if rare_heaps == 0 {
            return;
        }
        let witnesses = witnesses.get_or_insert_with(|| self.certifier.witnesses_for(target));
        let mut granules = Vec::new();
        for (strip, above) in above[target * self.len..][..self.len].chunks(STRIP_BYTES).enumerate()
        {
            let start = strip * STRIP_BYTES;
            if self.is_after_failure((8 * start).saturating_sub(self.skipped)) {
                return;
            }
            let window =
                &bitmaps.bytes[(bitmaps.next - self.skipped - bitmaps.layout.reach) / 8 + start..];
            with_vectors!(self.context.level, simd => {
                let mut missing = [0; STRIP_BYTES + OVERREAD];
                missing.iter_mut().zip(above).for_each(|(missing, above)| *missing = above & rare_heaps);
                if strip == 0 {
                    missing[..self.skipped / 8].fill(0);
                    missing[self.skipped / 8] &= 0xFF << (self.skipped % 8);
                }
                witnesses.cover(simd, window, &mut missing, above.len(), &mut granules);
            });
            while let Some(granule) = granules.first_mut() {
                let Granule { byte, heaps } = *granule;
                granule.heaps &= heaps - 1;
                if granule.heaps == 0 {
                    granules.remove(0);
                }
                let offset = 8 * (start + byte) + heaps.trailing_zeros() as usize - self.skipped;
                let Some(found) = self.search(offset, target as u16) else { return };
                if found.holds_from <= self.context.table.len()
                    && found.distance <= bitmaps.layout.reach as u64
                {
                    let witness = (usize::from(found.partner), found.distance as usize);
                    witnesses.learn(bitmaps.layout, witness, window, &mut granules);
                }
            }
        }
    }

    fn is_after_failure(&self, offset: usize) -> bool {
        offset as u64 > self.failure.load(Relaxed) >> 16
    }

    /// Searches every move of one heap. `None` if the run is wrong there or earlier.
    fn search(&self, offset: usize, target: u16) -> Option<Found> {
        if self.is_after_failure(offset) {
            return None;
        }
        let history = History { table: self.context.table, run: &self.run[..offset] };
        let found = find_option(self.context, history, target);
        if found.is_none() {
            self.failure.fetch_min((offset as u64) << 16 | u64::from(target), Relaxed);
        }
        found
    }
}
