//! The keys of recent heaps, stored so that one load applies a term to 32 heaps.
//!
//! A *plane* has a byte for each heap, and serves 16 keys. A heap with the key k has the byte k % 16
//! in plane k / 16, and a byte that means "none" in every other plane.
//!
//! A term xors keys with its own key x. The high bits of x only change which plane is read. The low
//! four bits are dealt with by two byte shuffles, which turn each byte into a 16-bit set with one
//! member. Applying a term in this way is called a *pull*:
//!
//! ```text
//! for each plane p, for 32 heaps n at once:
//!     byte = plane[p xor x / 16][n − distance]
//!     reached[p][n] |= 1 << (byte xor x % 16), or nothing if the byte means "none"
//! ```

use fearless_simd::{prelude::*, u8x32, u16x16};

use crate::fill::heap::pairs::sparse::space::{NO_KEY, PLANE_KEYS, Term};
use crate::fill::heap::pairs::tuning::PLANE_ROOM;
use crate::fill::heap::vectors::{ByteVector, NO_INDEX, byte_table, lookup};

/// Heaps per vector.
pub(super) const BLOCK: usize = 32;

/// `ONE_HOT[x][half][k]`: that half of the sixteen bits, with bit x xor k set.
static ONE_HOT: [[[u8; 16]; 2]; 16] = {
    let mut tables = [[[0; 16]; 2]; 16];
    let mut index = 0;
    while index < 16 * 16 {
        let (flip, key) = (index / 16, index % 16);
        tables[flip][(flip ^ key) / 8][key] = 1 << ((flip ^ key) % 8);
        index += 1;
    }
    tables
};

/// A sliding window of heaps, one per column.
pub(super) struct Planes {
    pub(super) count: usize,
    /// The longest distance of a term. A block more of history precedes the next heap.
    pub(super) reach: usize,
    /// Columns per plane.
    pub(super) stride: usize,
    bytes: Vec<u8>,
    pub(super) keys: Vec<u16>,
}

impl Planes {
    pub(super) fn new(count: usize, reach: usize) -> Self {
        let stride = Self::stride_for(reach);
        let (bytes, keys) = (vec![NO_INDEX; count * stride], vec![NO_KEY; stride]);
        Self { count, reach, stride, bytes, keys }
    }

    /// The length of a plane. It is an odd number of cache lines, so that the planes fall into
    /// different cache sets.
    fn stride_for(reach: usize) -> usize {
        reach + PLANE_ROOM.max(reach / 2) + 5 * 64
    }

    pub(super) fn bytes_needed(count: usize, reach: usize) -> u64 {
        ((count + 2) * Self::stride_for(reach)) as u64
    }

    /// The first column that has all its history.
    pub(super) fn origin(&self) -> usize {
        self.reach + BLOCK
    }

    /// Sets the bytes of a block of columns from their keys.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(&mut self, simd: S, column: usize) {
        let keys: &[u16; BLOCK] = self.keys[column..].first_chunk().expect("a whole block");
        let first = u16x16::from_slice(simd, &keys[..16]);
        let second = u16x16::from_slice(simd, &keys[16..]);
        let indices = simd.saturating_narrow_u16x16(first & 15, second & 15);
        let planes = simd.saturating_narrow_u16x16(first >> 4, second >> 4);
        for plane in 0..self.count {
            let bytes = planes.simd_eq(plane as u8).select(indices, u8x32::splat(simd, NO_INDEX));
            bytes.store_slice(&mut self.bytes[plane * self.stride + column..][..BLOCK]);
        }
    }

    /// Takes `N` columns out of every plane.
    #[inline(always)]
    pub(super) fn clear<const N: usize>(&mut self, column: usize) {
        for plane in 0..self.count {
            self.bytes[plane * self.stride + column..][..N].fill(NO_INDEX);
        }
    }

    /// Moves the history before `column` to the front, so that `column` becomes the origin.
    pub(super) fn slide(&mut self, column: usize) {
        let history = column - self.origin()..column;
        self.keys.copy_within(history.clone(), 0);
        for plane in self.bytes.chunks_exact_mut(self.stride) {
            plane.copy_within(history.clone(), 0);
        }
    }
}

/// What one term adds to one plane of reached keys: where to read, and the low bits of its key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Load {
    offset: u32,
    flip: u32,
}

/// Terms of similar distance, by the plane that they reach.
pub(super) struct Tier {
    pub(super) loads: Vec<Vec<Load>>,
}

impl Tier {
    pub(super) fn new(pulled: usize) -> Self {
        Self { loads: vec![Vec::new(); pulled] }
    }

    pub(super) fn add(&mut self, planes: &Planes, term: Term) {
        let key = usize::from(term.key);
        for (target, loads) in self.loads.iter_mut().enumerate() {
            let source = target ^ (key / PLANE_KEYS);
            if source < planes.count {
                let offset = source * planes.stride + planes.reach - term.distance as usize;
                loads.push(Load { offset: offset as u32, flip: (key % PLANE_KEYS) as u32 });
            }
        }
    }

    /// Orders the loads by address, which the cache prefers.
    pub(super) fn sort(&mut self) {
        self.loads.iter_mut().for_each(|loads| loads.sort_unstable());
    }

    pub(super) fn len(&self) -> usize {
        self.loads.iter().map(Vec::len).sum()
    }
}

/// Adds the keys that `loads` give to `N` vectors of heaps from `column` on. Each has the first
/// eight and the last eight keys of one plane that its heaps have `reached`.
#[inline(always)]
pub(super) fn pull<S: Simd, V: ByteVector<S>, const N: usize>(
    simd: S,
    loads: &[Load],
    planes: &Planes,
    column: usize,
    reached: &mut [[V; 2]; N],
) {
    let window = &planes.bytes[column - planes.reach..];
    // Comparing an offset with `last` lets the compiler drop both bounds checks of its slice.
    let last = window.len().checked_sub(N * V::LEN).expect("the planes end with room to spare");
    for load in loads {
        let offset = load.offset as usize;
        assert!(offset <= last);
        let bytes = &window[offset..][..N * V::LEN];
        let [low, high] = &ONE_HOT[load.flip as usize % PLANE_KEYS];
        let (low, high) = (byte_table(simd, low), byte_table(simd, high));
        for index in 0..N {
            let indices = V::from_slice(simd, &bytes[index * V::LEN..][..V::LEN]);
            reached[index][0] |= lookup(simd, low, indices);
            reached[index][1] |= lookup(simd, high, indices);
        }
    }
}
