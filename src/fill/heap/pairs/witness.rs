//! Witnesses: the moves most likely to reach one rare value, applied to many heaps at once.
//!
//! A move that leaves a small heap i beside heap n − d reaches `target` wherever
//! G(n − d) = `target` xor G(i). So the bitmap of that *partner* value, shifted by d, is a set of
//! heaps that certainly have the option. Eight witnesses whose distances agree modulo 8 form a
//! batch, which is OR-ed straight from memory and shifted once.

use fearless_simd::{prelude::*, u8x32, u64x4};

use super::tuning::{STALL, WITNESS_BATCHES, WITNESS_COVER};

/// Bytes of bitmap, at eight heaps each, that one call of [`Witnesses::cover`] handles.
pub(super) const STRIP_BYTES: usize = 512;

/// Bytes past a strip that covering it reads.
pub(super) const OVERREAD: usize = 32;

/// A word shifted by up to seven bits still holds this many whole bytes.
const GRANULE_BYTES: usize = 7;

const BATCH: usize = 8;

/// Where a value's bitmap lies: rows of `stride` bytes, with `reach` heaps of history.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) stride: usize,
    pub(super) reach: usize,
}

impl Layout {
    /// The byte offset and the right shift that line `partner`'s bitmap up, `distance` heaps on.
    fn locate(self, partner: usize, distance: usize) -> (u32, usize) {
        let offset = partner * self.stride + self.reach / 8 - distance.div_ceil(8);
        (offset as u32, distance.wrapping_neg() % 8)
    }
}

#[derive(Clone, Copy)]
struct Batch {
    offsets: [u32; BATCH],
    shift: u32,
}

impl Batch {
    /// Repeats `offsets` as needed to fill a batch.
    fn new(offsets: &[u32], shift: usize) -> Self {
        Self {
            offsets: std::array::from_fn(|index| offsets[index % offsets.len()]),
            shift: shift as u32,
        }
    }

    /// Clears the covered bits of `missing`. Returns whether any were, and how many words remain.
    #[inline(always)]
    fn cover_strip<S: Simd>(
        &self,
        simd: S,
        window: &[u8],
        missing: &mut [u8],
        unions: &mut [u8; STRIP_BYTES + OVERREAD],
    ) -> (bool, usize) {
        let vectors = (missing.len() / 32).min(STRIP_BYTES / 32);
        let mut sources = [&[[0; 32]][..]; BATCH];
        for (source, &offset) in sources.iter_mut().zip(&self.offsets) {
            *source = &window[offset as usize..].as_chunks::<32>().0[..=vectors];
        }
        for index in 0..vectors + 1 {
            let mut union = u8x32::splat(simd, 0);
            for source in sources {
                union |= u8x32::load_array_ref(simd, &source[index]);
            }
            union.store_slice(&mut unions[32 * index..][..32]);
        }
        let (mut cleared, mut empty) = (u64x4::splat(simd, 0), 0);
        for (index, bytes) in missing.as_chunks_mut::<32>().0[..vectors].iter_mut().enumerate() {
            let low: u64x4<S> = u8x32::from_slice(simd, &unions[32 * index..][..32]).bitcast();
            let high: u64x4<S> = u8x32::from_slice(simd, &unions[32 * index + 1..][..32]).bitcast();
            let before: u64x4<S> = u8x32::load_array_ref(simd, bytes).bitcast();
            let covered = before & (low >> self.shift | high << (8 - self.shift));
            cleared |= covered;
            empty += before.simd_eq(covered).to_bitmask().count_ones() as usize;
            (before ^ covered).bitcast::<u8x32<S>>().store_array(bytes);
        }
        (!cleared.simd_eq(0).all_true(), 4 * vectors - empty)
    }

    /// Clears the covered bits of `granules`, and drops those that become empty. Returns whether
    /// any bit was cleared.
    #[inline(always)]
    fn cover_granules(&self, window: &[u8], granules: &mut Vec<Granule>) -> bool {
        let (mut kept, mut cleared) = (0, 0);
        let mut sources = [&[0; STRIP_BYTES + OVERREAD]; BATCH];
        for (source, &offset) in sources.iter_mut().zip(&self.offsets) {
            *source = window[offset as usize..].first_chunk().expect("rows end with room to spare");
        }
        for index in 0..granules.len() {
            let Granule { byte, heaps } = granules[index];
            let union = sources
                .iter()
                .fold(0, |union, source| union | word_at(*source, byte % STRIP_BYTES));
            let covered = heaps & union >> self.shift;
            cleared |= covered;
            granules[kept] = Granule { byte, heaps: heaps ^ covered };
            kept += usize::from(heaps != covered);
        }
        granules.truncate(kept);
        cleared != 0
    }
}

#[inline(always)]
fn word_at(bytes: &[u8], index: usize) -> u64 {
    u64::from_le_bytes(*bytes[index..].first_chunk().expect("eight bytes"))
}

/// Up to 56 heaps of a strip that still lack a witness.
#[derive(Clone, Copy)]
pub(super) struct Granule {
    pub(super) byte: usize,
    pub(super) heaps: u64,
}

/// The witnesses for one rare value, most useful first.
pub(super) struct Witnesses {
    batches: Vec<Batch>,
}

impl Witnesses {
    /// `candidates` are (partner value, its share of heaps, distance), largest share first.
    pub(super) fn new(
        layout: Layout,
        candidates: impl Iterator<Item = (usize, f32, usize)>,
    ) -> Self {
        let mut batches = Vec::new();
        let mut by_shift: [Vec<u32>; 8] = Default::default();
        let mut cover = 0.0;
        for (partner, share, distance) in candidates {
            let (offset, shift) = layout.locate(partner, distance);
            by_shift[shift].push(offset);
            if by_shift[shift].len() == BATCH {
                batches.push(Batch::new(&by_shift[shift], shift));
                by_shift[shift].clear();
            }
            cover += share;
            if cover > WITNESS_COVER || batches.len() + 8 >= WITNESS_BATCHES {
                break;
            }
        }
        let partial = by_shift.iter().enumerate().filter(|(_, offsets)| !offsets.is_empty());
        batches.extend(partial.map(|(shift, offsets)| Batch::new(offsets, shift)));
        Self { batches }
    }

    /// Finds witnesses for the heaps set in the first `len` bytes of `missing`, a multiple of 32
    /// with zeros after it, and leaves those that have none in `granules`. `window` begins
    /// `reach` heaps before the first.
    #[inline(always)]
    pub(super) fn cover<S: Simd>(
        &mut self,
        simd: S,
        window: &[u8],
        missing: &mut [u8; STRIP_BYTES + OVERREAD],
        len: usize,
        granules: &mut Vec<Granule>,
    ) {
        let mut live =
            missing[..len].as_chunks::<8>().0.iter().filter(|&&word| word != [0; 8]).count();
        let (mut next, mut stalled) = (0, 0);
        let mut unions = [0; STRIP_BYTES + OVERREAD];
        // Vectors pay while at least a third of their words are still needed.
        while 3 * live > len / 8 && next < self.batches.len() {
            let progress;
            (progress, live) =
                self.batches[next].cover_strip(simd, window, &mut missing[..len], &mut unions);
            self.rank(&mut next, &mut stalled, progress);
        }
        granules.clear();
        if live == 0 {
            return;
        }
        granules.resize(len.div_ceil(GRANULE_BYTES), Granule { byte: 0, heaps: 0 });
        let mut kept = 0;
        for byte in (0..len).step_by(GRANULE_BYTES) {
            let heaps = word_at(missing, byte) & u64::MAX >> 8;
            granules[kept] = Granule { byte, heaps };
            kept += usize::from(heaps != 0);
        }
        granules.truncate(kept);
        while !granules.is_empty() && next < self.batches.len() {
            let progress = self.batches[next].cover_granules(window, granules);
            self.rank(&mut next, &mut stalled, progress);
        }
    }

    /// Steps past a batch. In a nearly periodic table most batches cover the same heaps, and
    /// the few that cover the others must come forward.
    #[inline(always)]
    fn rank(&mut self, next: &mut usize, stalled: &mut usize, progress: bool) {
        if progress && *stalled >= STALL {
            self.batches.swap(*next - *stalled, *next);
        }
        *stalled = if progress { 0 } else { *stalled + 1 };
        *next += 1;
    }

    /// Keeps a witness that a full search found, and applies it to `granules`.
    pub(super) fn learn(
        &mut self,
        layout: Layout,
        (partner, distance): (usize, usize),
        window: &[u8],
        granules: &mut Vec<Granule>,
    ) {
        let (offset, shift) = layout.locate(partner, distance);
        let batch = Batch::new(&[offset], shift);
        batch.cover_granules(window, granules);
        self.batches.truncate(WITNESS_BATCHES - 1);
        self.batches.push(batch);
    }
}
