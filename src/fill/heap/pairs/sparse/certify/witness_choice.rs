//! Chooses new witnesses for a value, from the heaps that its present witnesses miss.
//!
//! There are two ways. *Gathering* keeps the moves that the searches for those heaps have found
//! anyway. *Training* is a greedy set cover. It costs more but needs less than half as many
//! witnesses, so it takes over when the table is long:
//!
//! ```text
//! for each small heap and splitting move: count the missed heaps for which it reaches the value
//! while the best move saves more searching than it costs:
//!     make it a witness, and take the heaps that it serves out of the counts
//! ```
//!
//! The tables are close to periodic. Whether a move serves a heap therefore depends mostly on where
//! in the near-period the heap lies, and much less on how frequent the move's partner is. Choosing
//! from the missed heaps favours the moves that serve the places not yet covered.
//!
//! The choice affects only the speed: each witness is checked to be a legal move before it is used.

use fearless_simd::{Level, prelude::*, u16x16};

use super::bitmaps::Layout;
use super::recent_search::{Recent, SLAB};
use super::witnesses::{Witness, Witnesses};
use crate::fill::heap::pairs::moves::Moves;
use crate::fill::heap::pairs::tuning::{
    CANDIDATES, FOUND_YIELD, GATHERED_SLABS, LEAST_COUNT, LEAST_SAMPLE, MOST_WITNESSES, NEW_SHIFT,
    RETRAINING_RATIO, SEARCH_CYCLES, SLAB_CYCLES, WITNESS_CYCLES,
};
use crate::fill::heap::vectors::{with_vectors, with_wide_vectors};

/// The witnesses for one value, and what decides how they are added to.
#[derive(Default)]
pub(super) struct Trainer {
    pub(super) witnesses: Witnesses,
    /// How many slabs a search has lately needed for each splitting move, on average.
    slabs: f64,
    /// The strips covered so far.
    strips: f64,
    is_training: bool,
    /// The cycles that searches have taken since the last training.
    debt: f64,
    /// How many trainings in a row have found nothing.
    failures: i32,
}

#[derive(Clone, Copy)]
pub(super) struct Tools<'a> {
    pub(super) moves: &'a Moves,
    pub(super) recent: &'a Recent,
    pub(super) layout: Layout,
    pub(super) level: Level,
}

/// Heaps that reach `target`, but by no witness.
pub(super) struct Sample<'a> {
    pub(super) target: u16,
    /// Where they lie in [`Recent`].
    pub(super) indices: &'a [usize],
    /// The moves by which searches settled them.
    pub(super) found: &'a [Witness],
    /// How many such heaps a strip has.
    pub(super) per_strip: f64,
    /// How many strips they came from, and how many are known to be still to come.
    pub(super) strips: (f64, f64),
}

impl Trainer {
    /// Adds witnesses for heaps like those of `sample`, if that pays.
    pub(super) fn learn(&mut self, tools: Tools, sample: &Sample) {
        self.strips += sample.strips.0;
        if sample.found.is_empty() {
            return;
        }
        let (heaps, splits) = (sample.found.len() as f64, tools.moves.splits.len() as f64);
        let slabs: usize = sample.found.iter().map(|found| found.distance / SLAB + 1).sum();
        self.slabs +=
            (slabs as f64 / heaps - self.slabs) * heaps / (heaps + LEAST_SAMPLE as f64 / 4.0);
        let slabs = self.slabs.max(1.0);
        let search = SEARCH_CYCLES + slabs * splits * SLAB_CYCLES;
        // The least share of these heaps that a witness must settle.
        let least = WITNESS_CYCLES / (sample.per_strip * search);
        let is_long = self.strips + sample.strips.1 > GATHERED_SLABS * slabs * splits;
        if is_long && !self.is_training || self.witnesses.len() > MOST_WITNESSES {
            (self.witnesses, self.is_training) = (Witnesses::default(), is_long);
        }
        if !self.is_training {
            let mean =
                sample.found.iter().map(|found| found.distance).sum::<usize>() as f64 / heaps;
            return self.gather(tools, sample, FOUND_YIELD / (mean * splits), least);
        }
        self.debt += heaps * search;
        let deepest = tools.layout.reach.saturating_sub(tools.moves.largest_removal);
        let depth = ((CANDIDATES * slabs) as usize).min(deepest.min(tools.recent.depth()) / SLAB);
        let sampled = sample.indices.len() as f64;
        let cost = 2.0 * sampled * splits * depth as f64 * SLAB_CYCLES;
        let is_due = self.debt > RETRAINING_RATIO * cost * 2f64.powi(self.failures);
        if is_due && sample.indices.len() >= LEAST_SAMPLE && depth > 0 {
            let before = self.witnesses.len();
            // The best of many candidates looks about twice as good as it is.
            let least = LEAST_COUNT.max((2.0 * least * sampled).ceil() as u16);
            self.train(tools, sample, depth * SLAB, least);
            self.failures = if self.witnesses.len() > before { 0 } else { self.failures + 1 };
            self.debt = 0.0;
        }
    }

    /// Keeps moves that were found, each expected to settle the share `expected` of what is
    /// left, until one would settle less than the share `least` of all.
    fn gather(&mut self, tools: Tools, sample: &Sample, expected: f64, least: f64) {
        let count = ((expected / least).ln().min(1.0) / expected).ceil() as usize;
        let mut kept = sample.found[..count.min(sample.found.len())].to_vec();
        kept.sort_unstable_by_key(|witness| (witness.distance, witness.partner));
        kept.dedup();
        for witness in kept.into_iter().filter(|witness| witness.distance <= tools.layout.reach) {
            self.add(tools, sample.target, witness);
        }
    }

    /// A witness that is no move would certify a wrong value, so each is checked against the rules.
    fn add(&mut self, tools: Tools, target: u16, witness: Witness) {
        let (Tools { moves, recent, layout, .. }, Witness { partner, distance }) = (tools, witness);
        let is_single = partner == target && moves.singles.contains(&distance);
        let mut smalls = moves.splits.iter().map(|split| distance.saturating_sub(split.removal));
        let is_partner = |small| {
            (1..=recent.depth()).contains(&small) && recent.small(small) ^ partner == target
        };
        assert!(distance <= layout.reach && (is_single || smalls.any(is_partner)));
        self.witnesses.add(layout, witness);
    }

    /// Adds witnesses with small heaps up to `depth`, each of which settles `least` heaps or more.
    fn train(&mut self, tools: Tools, sample: &Sample, depth: usize, least: u16) {
        let Tools { moves, recent, level, .. } = tools;
        let mut counts = vec![0; moves.splits.len() * depth];
        let count = |counts: &mut [u16], indices: &[usize], step| {
            for (split, counts) in moves.splits.iter().zip(counts.chunks_exact_mut(depth)) {
                let reach = (split.removal, sample.target);
                with_wide_vectors!(level, simd => recent.count(simd, reach, indices, step, counts));
            }
        };
        let mut left = sample.indices.to_vec();
        count(&mut counts, &left, 1);
        // Training stops at the last third of the sample, which says too little about other heaps.
        while 3 * left.len() > sample.indices.len() {
            let (count_of_best, small, removal) =
                with_vectors!(level, simd => self.best(simd, moves, &counts, depth));
            if count_of_best < least {
                break;
            }
            let witness =
                Witness { partner: recent.small(small) ^ sample.target, distance: small + removal };
            self.add(tools, sample.target, witness);
            let is_settled =
                |index: &mut usize| recent.values[*index - witness.distance] == witness.partner;
            let settled: Vec<usize> = left.extract_if(.., is_settled).collect();
            count(&mut counts, &settled, -1);
        }
    }

    /// The count, small heap and removal of the best candidate, and of those the nearest.
    #[inline(always)]
    fn best<S: Simd>(
        &self,
        simd: S,
        moves: &Moves,
        counts: &[u16],
        depth: usize,
    ) -> (u16, usize, usize) {
        let mut best = (0.0, 0, 0, 0);
        for (index, (split, counts)) in
            moves.splits.iter().zip(counts.chunks_exact(depth)).enumerate()
        {
            let mut largest = u16x16::splat(simd, 0);
            for counts in counts.as_chunks().0 {
                largest = largest.max(u16x16::load_array_ref(simd, counts));
            }
            for (lane, &count) in largest.as_slice().iter().enumerate() {
                let is_cheap = self.witnesses.has_shift(depth - lane + split.removal)
                    || self.witnesses.len() >= NEW_SHIFT.0;
                let worth = f64::from(count) * if is_cheap { 1.0 } else { NEW_SHIFT.1 };
                if worth > best.0 {
                    best = (worth, count, index, lane);
                }
            }
        }
        let (_, count, index, lane) = best;
        let rows = counts[index * depth..][..depth].as_chunks::<16>().0;
        let row = rows.iter().rev().position(|row| row[lane % 16] == count).unwrap_or(0);
        (count, 16 * (row + 1) - lane, moves.splits[index].removal)
    }
}
