//! The constants that decide speed. None of them can change a value.

use super::moves::Moves;

/// Below this many heaps the dense kernel costs less than setting up the sparse one.
pub(super) const FIRST_REVIEW: u64 = 256;

/// The sparse kernel keeps a row per value; beyond this many bits the rows leave the cache.
pub(super) const SPARSE_WIDTH: u32 = 11;

/// Roughly how many cycles one call of `step` may take, so that a run stays responsive.
pub(super) const STEP_CYCLES: f64 = 1e8;

/// Work below this many cycles is not worth waking another thread for.
pub(super) const SHARED_CYCLES: f64 = 1e5;

/// Heaps that the dense kernel searches side by side. More share better among threads, but miss
/// more splits that end inside the block.
pub(super) const DENSE_BLOCK: usize = 32;

/// Splits that the dense kernel marks between two looks at what is still missing.
pub(super) const MARK_SLAB: usize = 2048;

/// Sieving pays once this few rows of 16 values have a gap below the expected mex.
pub(super) const SIEVE_ROWS: usize = 20;

/// How many recent heaps predict how often each value will occur.
pub(super) const SAMPLE: u64 = 1 << 15;

/// The shortest and longest runs that are speculated before they are certified. Short ones waste
/// little when a rare heap turns up, and long ones make the hand-over between threads cheap.
pub(super) const RUN_LENGTHS: (usize, usize) = (256, 1 << 17);

/// A run times the number of values stays below this, which keeps its bitmaps in the L2 cache.
pub(super) const RUN_BITS: usize = 1 << 22;

/// Columns added to the planes before they slide back, at least. Small enough for the L2 cache.
pub(super) const PLANE_ROOM: usize = 1 << 14;

/// Planes reach at least this far back before any term is left to scalar code.
pub(super) const LEAST_CUT_REACH: usize = 1 << 15;

/// One term in this many may lie beyond the planes: scalar code is far slower.
pub(super) const REMOTE_SHARE: usize = 128;

/// The least and greatest distance at which witnesses are kept.
pub(super) const WITNESS_REACH: (usize, usize) = (1 << 12, 1 << 20);

/// A list of witnesses is long enough when it should cover each heap this many times over.
pub(super) const WITNESS_COVER: f32 = 24.0;

/// The share of heaps that one partner's witnesses should cover in a turn, and how much less its
/// next turn is worth.
pub(super) const TURN_COVER: f32 = 0.2;
pub(super) const TURN_DECAY: f32 = 0.75;

/// The most batches of witnesses kept for one value.
pub(super) const WITNESS_BATCHES: usize = 512;

/// After this many batches in a row cover nothing, the next that does moves forward.
pub(super) const STALL: usize = 4;

/// A window is at least this long, and this many times the last rare heap. Values with no witness
/// so near are then all but unknown, and the window still takes only a few megabytes.
pub(super) const LEAST_HORIZON: u64 = 1 << 20;
pub(super) const HORIZON_FACTOR: u64 = 64;

/// The most states that a trail keeps. Recalling a heap replays up to two in this many heaps.
pub(super) const MOST_STATES: u64 = 256;

/// Cycles per heap for one term and one plane.
pub(super) const PULL_CYCLES: f64 = 0.05;

/// Cycles per heap for one term in scalar code.
pub(super) const SCALAR_CYCLES: f64 = 3.0;

/// Cycles per heap of the dense kernel.
pub(super) fn dense_cycles(moves: &Moves, heap: u64) -> f64 {
    100.0 + 0.5 * moves.pairs(heap) as f64 + moves.singles.len() as f64
}

/// Cycles per heap of the sparse kernel, where speculating takes `speculation` and a share
/// `rare_rate` of new heaps are rare. Each of those costs a full search and a wasted run.
pub(super) fn sparse_cycles(moves: &Moves, heap: u64, speculation: f64, rare_rate: f64) -> f64 {
    let steady = 30.0 + 1.3 * speculation;
    let rollback = 2e4 + 3.0 * moves.pairs(heap) as f64 + 1.5 * RUN_LENGTHS.0 as f64 * steady;
    steady + rare_rate * rollback
}
