//! Speculation: each heap's least common value that no option reaches.
//!
//! A common option is always a rare heap beside a common one, or a plain removal, so
//! ```text
//! key(n) = mex { term.key xor key(n − term.distance) }
//! ```
//! The longer a term's distance, the more heaps it can be applied to at once: a span, shared among
//! threads; a strip; a block; and for the nearest, one heap after another (see `near`).

use fearless_simd::{Level, prelude::*};
use rayon::prelude::*;

use super::moves::Moves;
use super::near::{Pending, Rows};
use super::planes::{BLOCK, NO_KEY, Planes, Tier};
use super::space::{Space, Term, for_each_heap};
use super::tuning::{LEAST_CUT_REACH, PULL_CYCLES, REMOTE_SHARE, SHARED_CYCLES};
use super::vectors::with_vectors;
use crate::table::Packed;

const STRIP_BLOCKS: usize = 8;
const STRIP: usize = STRIP_BLOCKS * BLOCK;
const SPAN: usize = 4 * STRIP;

/// One plane of the keys that the heaps of a strip reach.
type Reached = [[u8; BLOCK]; STRIP_BLOCKS];

/// What speculation reads and never changes.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) moves: &'a Moves,
    pub(super) space: &'a Space,
    /// The certified values.
    pub(super) table: &'a Packed,
    /// The greatest distance at which the table is whole: `u64::MAX` unless its middle is cut out.
    pub(super) horizon: u64,
    pub(super) level: Level,
}

pub(super) struct Speculator {
    planes: Planes,
    /// The next heap, and its column in `planes`.
    heap: u64,
    column: usize,
    /// Keys in higher planes than these are found by `scalar_key`.
    pulled: usize,
    rows: Rows,
    block_terms: Tier,
    strip_terms: Tier,
    span_terms: Tier,
    /// All the terms within the planes' reach, and those beyond it.
    terms: Vec<Term>,
    remote: Vec<Term>,
    crossings: Vec<(u64, u16)>,
    /// By strip of the span, then by plane.
    reached: Vec<Reached>,
    seen: Box<[u8; 1 << 16]>,
    /// The last key had no plane, so nothing more can be speculated.
    outgrown: bool,
}

impl Speculator {
    /// Continues the certified table, with planes of about `memory` bytes at most.
    pub(super) fn new(context: Context, memory: u64) -> Self {
        let Context { moves, space, table, .. } = context;
        let terms: Vec<Term> = space.terms(moves).collect();
        let (count, pulled) = (space.planes(), space.best_pull(terms.len()).0);
        let reach = choose_reach(&terms, count, memory);
        let mut planes = Planes::new(count, reach);
        let heap = table.len();
        for_each_heap(table, heap.saturating_sub(reach as u64).max(1)..heap, |past, value| {
            if let Some(key) = space.common_key(past, value) {
                planes.set(reach - (heap - past) as usize, key);
            }
        });
        let mut speculator = Self {
            planes,
            heap,
            column: reach,
            pulled,
            rows: Rows::new(count, pulled),
            block_terms: Tier::new(pulled),
            strip_terms: Tier::new(pulled),
            span_terms: Tier::new(pulled),
            terms: Vec::new(),
            remote: Vec::new(),
            crossings: space.crossings(moves, heap),
            reached: vec![[[0; BLOCK]; STRIP_BLOCKS]; SPAN / STRIP * pulled],
            seen: vec![0; 1 << 16].try_into().expect("the lengths agree"),
            outgrown: false,
        };
        terms.into_iter().for_each(|term| speculator.add(term));
        speculator.strip_terms.sort();
        speculator.span_terms.sort();
        speculator
    }

    fn add(&mut self, term: Term) {
        if term.distance > self.planes.reach as u64 {
            return self.remote.push(term);
        }
        self.terms.push(term);
        match term.distance as usize {
            SPAN.. => self.span_terms.add(&self.planes, term),
            STRIP.. => self.strip_terms.add(&self.planes, term),
            distance => {
                self.block_terms.add(&self.planes, term);
                if distance < BLOCK {
                    self.rows.add(term);
                }
            }
        }
    }

    /// Takes back everything after the table's last heap, which turned out rare. Returns `false`
    /// if a new speculator is needed instead.
    pub(super) fn rewind(&mut self, context: Context) -> bool {
        let Context { moves, space, table, .. } = context;
        let discarded = (self.heap - table.len()) as usize;
        let rare = *space.rare.last().expect("the last heap is rare");
        let remote_before = self.remote.len();
        space.terms_of(moves, rare).for_each(|term| self.add(term));
        let too_remote = self.planes.reach < LEAST_CUT_REACH
            || self.remote.len() * REMOTE_SHARE > 2 * self.terms.len();
        if self.outgrown
            || discarded + self.planes.reach > self.column
            || self.remote.len() > remote_before && too_remote
        {
            return false;
        }
        self.heap = table.len();
        self.column -= discarded;
        self.planes.clear::<1>(self.column - 1);
        self.planes.keys[self.column - 1] = NO_KEY;
        self.crossings = space.crossings(moves, self.heap);
        true
    }

    /// Follows the table when `count` heaps are cut out of its middle.
    pub(super) fn renumber(&mut self, count: u64) {
        self.heap -= count;
    }

    pub(super) fn is_outgrown(&self) -> bool {
        self.outgrown
    }

    /// The longest run allowed. Remote terms read the certified table, which is two runs behind.
    pub(super) fn longest_run(&self) -> usize {
        if self.remote.is_empty() { usize::MAX } else { self.planes.reach / 2 - SPAN }
    }

    /// Replaces `values` by those of the next `count` heaps, or fewer if the planes are outgrown.
    pub(super) fn run(&mut self, context: Context, count: usize, values: &mut Vec<u16>) {
        values.clear();
        let first = self.heap;
        while values.len() < count && !self.outgrown {
            let len = SPAN.min(count - values.len());
            if self.column + SPAN > self.planes.stride {
                self.planes.slide(self.column);
                self.column = self.planes.reach;
            }
            self.pull_span(context, len.div_ceil(STRIP));
            let done = match self.rows.set_bytes {
                2 => self.finish_span::<2, 1>(context, len),
                4 => self.finish_span::<4, 1>(context, len),
                8 => self.finish_span::<8, 1>(context, len),
                16 => self.finish_span::<16, 2>(context, len),
                _ => self.finish_span::<32, 4>(context, len),
            };
            self.outgrown = done <= len;
            let done = done.min(len);
            values.extend_from_slice(&self.planes.keys[self.column..][..done]);
            self.heap += done as u64;
            self.column += done;
        }
        with_vectors!(context.level, _ => context.space.restore(first, values));
    }

    /// Starts `reached` with every option whose heaps precede the span.
    fn pull_span(&mut self, context: Context, strips: usize) {
        let mut reached = std::mem::take(&mut self.reached);
        let pull = |(strip, reached): (usize, &mut [Reached])| {
            reached.as_flattened_mut().as_flattened_mut().fill(0);
            pull_strip(
                context.level,
                &self.span_terms,
                &self.planes,
                self.column + strip * STRIP,
                reached,
            );
            self.for_each_stray(context, self.heap + (strip * STRIP) as u64, STRIP, |lane, key| {
                if let Some(plane) = reached.get_mut(usize::from(key / 8)) {
                    plane.as_flattened_mut()[lane] |= 1 << (key % 8);
                }
            });
        };
        let needed = &mut reached[..strips * self.pulled];
        if (self.span_terms.loads * strips * STRIP) as f64 * PULL_CYCLES > SHARED_CYCLES {
            needed.par_chunks_mut(self.pulled).enumerate().with_max_len(1).for_each(pull);
        } else {
            needed.chunks_mut(self.pulled).enumerate().for_each(pull);
        }
        self.reached = reached;
    }

    /// Visits the common options that the planes cannot give to `count` heaps from `first` on, as
    /// the heap's offset and the option's key.
    fn for_each_stray(
        &self,
        context: Context,
        first: u64,
        count: usize,
        mut visit: impl FnMut(usize, u16),
    ) {
        let heaps = first..first + count as u64;
        for &(heap, key) in self.crossings.iter().filter(|(heap, _)| heaps.contains(heap)) {
            visit((heap - first) as usize, key);
        }
        for term in &self.remote {
            let partners =
                first.saturating_sub(term.distance).max(1)..heaps.end.saturating_sub(term.distance);
            for_each_heap(context.table, partners, |partner, value| {
                if let Some(key) = context.space.common_key(partner, value) {
                    visit((partner + term.distance - first) as usize, key ^ term.key);
                }
            });
        }
    }

    /// Finds the keys of at least `len` heaps. Returns how many it found if the last of them has
    /// no plane, and otherwise `usize::MAX`.
    fn finish_span<const W: usize, const N: usize>(
        &mut self,
        context: Context,
        len: usize,
    ) -> usize {
        for (strip, start) in (0..len).step_by(STRIP).enumerate() {
            let reached = &mut self.reached[strip * self.pulled..][..self.pulled];
            pull_strip(
                context.level,
                &self.strip_terms,
                &self.planes,
                self.column + start,
                reached,
            );
            let lanes = start..len.min(start + STRIP);
            if let Some(last) = with_vectors!(context.level, simd => self.finish_strip::<_, W, N>(simd, context, lanes))
            {
                return last + 1;
            }
        }
        usize::MAX
    }

    /// Returns the offset in the span of a key that has no plane, if it meets one.
    #[inline(always)]
    fn finish_strip<S: Simd, const W: usize, const N: usize>(
        &mut self,
        simd: S,
        context: Context,
        lanes: std::ops::Range<usize>,
    ) -> Option<usize> {
        let pulled = self.pulled.min(W);
        for start in lanes.step_by(BLOCK) {
            let column = self.column + start;
            self.planes.clear::<BLOCK>(column);
            let mut reached = [[0; BLOCK]; W];
            for (plane, reached) in reached[..pulled].iter_mut().enumerate() {
                let mut block =
                    [self.reached[start / STRIP * pulled + plane][start % STRIP / BLOCK]];
                self.block_terms.pull(simd, &self.planes, column, plane, &mut block);
                [*reached] = block;
            }
            let mut pending = Pending::<W, N>::new(simd, &reached);
            let mut lane = 0;
            while lane < BLOCK {
                let (rows, unreached) = self.rows.by_key::<W, N>(8 * pulled);
                let keys = &mut self.planes.keys[column..][..BLOCK];
                while lane < BLOCK
                    && let key = pending.mex()
                    && key < rows.len()
                {
                    keys[lane] = key as u16;
                    pending.push(simd, &rows[key], &unreached[key], lane);
                    lane += 1;
                }
                if lane < BLOCK {
                    let key = self.scalar_key(context, start + lane);
                    self.planes.keys[column + lane] = key as u16;
                    let (rows, unreached) = self.rows.by_key::<W, N>(8 * self.planes.count);
                    if key >= rows.len() {
                        // The span may end before this heap, and the next goes on from its planes.
                        self.planes.spread(simd, column);
                        return Some(start + lane);
                    }
                    pending.push(simd, &rows[key], &unreached[key], lane);
                    lane += 1;
                }
            }
            self.planes.spread(simd, column);
        }
        None
    }

    /// The key of the heap at `offset` in the span, from every term in turn.
    #[cold]
    fn scalar_key(&mut self, context: Context, offset: usize) -> usize {
        // No xor of two keys reaches this, as both come from values of the table's width.
        let ceiling = (8 * self.planes.count).max(1 << context.table.width()).next_power_of_two();
        let mut strays = Vec::new();
        self.for_each_stray(context, self.heap + offset as u64, 1, |_, key| strays.push(key));
        let (seen, keys) = (&mut *self.seen, &self.planes.keys[..self.column + offset]);
        seen[..=ceiling].fill(0);
        strays.into_iter().for_each(|key| seen[usize::from(key)] = 1);
        let option =
            |term: &Term| usize::from(keys[keys.len() - term.distance as usize] ^ term.key);
        let (eights, rest) = self.terms.as_chunks::<8>();
        for eight in eights {
            // All loads come first: a load may have to wait for the address of every earlier store.
            let options: [usize; 8] = std::array::from_fn(|index| option(&eight[index]));
            options.into_iter().for_each(|key| seen[key] = 1);
        }
        rest.iter().for_each(|term| seen[option(term)] = 1);
        let full = seen.as_chunks::<8>().0.iter().take_while(|&&eight| eight == [1; 8]).count();
        8 * full + seen[8 * full..].iter().take_while(|&&seen| seen == 1).count()
    }
}

fn pull_strip(level: Level, tier: &Tier, planes: &Planes, column: usize, reached: &mut [Reached]) {
    with_vectors!(level, simd => {
        for (plane, reached) in reached.iter_mut().enumerate() {
            tier.pull(simd, planes, column, plane, reached);
        }
    });
}

/// How far back the planes go: far enough for nearly all terms, memory permitting.
fn choose_reach(terms: &[Term], planes: usize, memory: u64) -> usize {
    let mut reach = SPAN;
    loop {
        let remote = terms.iter().filter(|term| term.distance > reach as u64).count();
        // Offsets into the planes are 32 bits.
        let affordable = Planes::bytes_needed(planes, 2 * reach) <= memory.min(u32::MAX.into());
        if remote == 0
            || reach >= LEAST_CUT_REACH && (remote * REMOTE_SHARE <= terms.len() || !affordable)
        {
            return reach;
        }
        reach *= 2;
    }
}
