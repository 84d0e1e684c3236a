//! The constants that decide speed. None of them can change a value.

use super::moves::Moves;

/// Below this many heaps the dense kernel costs less than setting up the sparse one.
pub(super) const FIRST_REVIEW: u64 = 256;

/// The sparse kernel keeps a row per value; beyond this many bits the rows leave the cache.
pub(super) const SPARSE_WIDTH: u32 = 11;

/// Roughly how many cycles one call of `step` may take, so that a run stays responsive.
pub(super) const STEP_CYCLES: f64 = 1e8;

/// Work below this many cycles is not worth waking another thread for.
const SHARED_CYCLES: f64 = 1e5;

pub(super) fn is_worth_sharing(cycles: f64) -> bool {
    cycles > SHARED_CYCLES && rayon::current_num_threads() > 1
}

/// Heaps of a block that one thread takes together, because they read the same values.
pub(super) const GROUP: usize = 8;

/// How many splits of a total the dense kernel marks at first, and how fast that adapts.
pub(super) const FIRST_DEPTH: f64 = 512.0;
pub(super) const DEPTH_STEP: f64 = 0.005;

/// Splits of one total that are sieved before those of the next have their turn.
pub(super) const SIEVE_SLAB: usize = 4096;

/// The splits that are sieved before the hits are first looked at.
pub(super) const FIRST_PIECE: usize = 256;

/// With more than one hit in this many splits, a wide sieve packs its hits by vector instructions.
pub(super) const CROWDED_SPLITS: usize = 200;

/// Cycles to mark a split.
pub(super) const MARK_CYCLES: f64 = 1.3;

/// The figures that depend on the width of the vectors. The kernels take them as an argument, so
/// any machine can test the choices that any other makes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The share of [`dense_cycles`] that a heap takes. A census gains little from wide vectors.
    pub(super) dense_share: f64,
    pub(super) sieve: SieveCosts,
}

/// What the sieve costs in cycles, as far as marking twice as many splits would spare it. The
/// figures were fitted to the times of whole tables, so they include setting the sieve up again.
#[derive(Clone, Copy, Debug)]
pub(super) struct SieveCosts {
    /// For each split that is tested.
    pub(super) split: f64,
    /// For each that passes.
    pub(super) hit: f64,
    /// For each that is tested again, for the values of higher rows.
    pub(super) repeat: f64,
    /// The hits that a piece should bring, so that setting it up is a small part of its cost.
    pub(super) piece_hits: usize,
}

impl Tuning {
    /// For vectors of up to 32 bytes.
    pub(super) const NARROW: Self = Self {
        dense_share: 1.0,
        sieve: SieveCosts { split: 0.2, hit: 90.0, repeat: 0.6, piece_hits: 32 },
    };

    /// For vectors of 64 bytes.
    pub(super) const WIDE: Self = Self {
        dense_share: 0.65,
        sieve: SieveCosts { split: 0.07, hit: 10.0, repeat: 0.4, piece_hits: 256 },
    };

    pub(super) const fn for_vectors(is_wide: bool) -> Self {
        if is_wide { Self::WIDE } else { Self::NARROW }
    }
}

/// How many recent heaps predict how often each value will occur.
pub(super) const SAMPLE: u64 = 1 << 15;

/// The shortest and longest runs that are speculated before they are certified. Short ones waste
/// little when a rare heap turns up, and long ones make the hand-over between threads cheap.
pub(super) const RUN_LENGTHS: (usize, usize) = (256, 1 << 16);

/// The next rare heap is expected no sooner than this many heaps after the last.
pub(super) const LEAST_CALM: f64 = 1000.0;

/// A run of about this length fits one strip of the bitmaps, wherever it begins.
pub(super) const ONE_STRIP: f64 = 1728.0;

/// A run times the number of values stays below this, which keeps its bitmaps in the L2 cache.
pub(super) const RUN_BITS: usize = 1 << 22;

/// Columns added to the planes before they slide back, at least. Small enough for the L2 cache.
pub(super) const PLANE_ROOM: usize = 1 << 14;

/// Loads that are applied to a whole span before the next, while their bytes are in the L1 cache.
pub(super) const CACHED_LOADS: usize = 128;

/// No term within the first distance is left to scalar code, nor within the second if memory allows.
pub(super) const CUT_REACH: (usize, usize) = (1 << 15, 1 << 21);

/// One term in this many may lie beyond the planes: scalar code is far slower.
pub(super) const REMOTE_SHARE: usize = 128;

/// The most keys that are fetched for the remote terms of one run.
pub(super) const REMOTE_KEYS: usize = 1 << 18;

/// How far back heaps are kept unpacked: at first, and at most.
pub(super) const SEARCH_REACH: (usize, usize) = (1 << 12, 1 << 21);

/// The greatest distance of a witness.
pub(super) const WITNESS_REACH: usize = 1 << 16;

/// The fewest heaps that witnesses are chosen from, and how many are enough.
pub(super) const LEAST_SAMPLE: usize = 24;
pub(super) const FULL_SAMPLE: usize = 192;

/// A move that a search found settles this many times as many heaps as any move does.
pub(super) const FOUND_YIELD: f64 = 3.0;

/// Training pays from this many strips for each slab that a search takes.
pub(super) const GATHERED_SLABS: f64 = 80.0;

/// A candidate that settles fewer heaps of a sample may just have been lucky.
pub(super) const LEAST_COUNT: u16 = 3;

/// Candidates lie this many times as far back as a search goes on average.
pub(super) const CANDIDATES: f64 = 6.0;

/// Searches must have cost this many times as much as training will.
pub(super) const RETRAINING_RATIO: f64 = 0.5;

/// Among fewer witnesses than this, one that needs a shift of its own is worth this much less.
pub(super) const NEW_SHIFT: (usize, f64) = (32, 0.7);

/// A value with more witnesses starts afresh: the table has drifted away from most of them.
pub(super) const MOST_WITNESSES: usize = 2048;

/// A window is at least this long, and this many times the last rare heap. Values with no witness
/// so near are then all but unknown, and the window still takes only a few megabytes.
pub(super) const LEAST_HORIZON: u64 = 1 << 20;
pub(super) const HORIZON_FACTOR: u64 = 64;

/// The most states that a replayer keeps. Recalling a heap replays up to two in this many heaps.
pub(super) const MOST_STATES: u64 = 256;

/// Cycles per heap for one term and one plane.
pub(super) const PULL_CYCLES: f64 = 0.06;

/// Cycles for one witness and one strip from the L2 cache, and so per heap.
pub(super) const WITNESS_CYCLES: f64 = 12.0;
pub(super) const COVER_CYCLES: f64 = WITNESS_CYCLES / 2048.0;

/// The slabs that a search compares before it looks at the hits. Their partners stay in registers.
pub(super) const PIECE_SLABS: usize = 4;

/// Cycles to begin and end the search of one heap for one value, and for each slab of splits.
pub(super) const SEARCH_CYCLES: f64 = 50.0;
pub(super) const SLAB_CYCLES: f64 = 3.0;

/// Cycles per heap of speculation, where a share `escalated` of the heaps go to scalar code.
pub(super) fn speculation_cycles(
    moves: &Moves,
    rare: usize,
    pulled: usize,
    set_bytes: usize,
    escalated: f64,
) -> f64 {
    let terms = (rare * moves.splits.len() + moves.singles.len()) as f64;
    // The nearest terms cost several times as much as the others.
    let pulls = rare as f64 + 3.0 * terms.min(12.0 * moves.splits.len() as f64);
    8.0 + set_bytes as f64 + pulls * pulled as f64 * PULL_CYCLES + escalated * (300.0 + 3.0 * terms)
}

/// Cycles per heap of the dense kernel.
pub(super) fn dense_cycles(moves: &Moves, heap: u64) -> f64 {
    100.0 + 0.5 * moves.pairs(heap) as f64 + moves.singles.len() as f64
}

/// Cycles per heap of the dense kernel with a census of `rare` heaps, where a share `rare_rate` of
/// new heaps are rare. Only those are sieved to the end.
pub(super) fn census_cycles(moves: &Moves, heap: u64, rare: usize, rare_rate: f64) -> f64 {
    2500.0 + 1.2 * rare as f64 + rare_rate * dense_cycles(moves, heap)
}

/// Cycles per heap of the sparse kernel between rare heaps, for values of the size `mean`.
/// Larger values leave more to certify, and each witness then settles fewer heaps.
pub(super) fn steady_cycles(speculation: f64, mean: f64) -> f64 {
    1.8 * speculation + 0.04 * mean * mean
}

/// Cycles per heap of the sparse kernel, where a share `rare_rate` of new heaps are rare. Each of
/// those costs a full search and a wasted run.
pub(super) fn sparse_cycles(moves: &Moves, heap: u64, steady: f64, rare_rate: f64) -> f64 {
    let rollback = 2e4 + 3.0 * moves.pairs(heap) as f64 + 1.5 * RUN_LENGTHS.0 as f64 * steady;
    steady + rare_rate * rollback
}
