//! A set of nimbers for each line, which grows by planes as larger nimbers appear.
//!
//! The layered engine knows a bound on its values beforehand, and keeps each line's set in one piece
//! instead. Planes would cost it up to a third more instructions.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// The words of one line in one plane.
const WORDS: usize = 2;

/// The nimbers that a plane has room for.
const PLANE_VALUES: u64 = 64 * WORDS as u64;

type Plane = Box<[[AtomicU64; WORDS]]>;

/// Positions on one line depend on each other, so no two threads are ever on the same line. The
/// words are atomic only to be shared; the end of a wave orders the accesses.
pub(super) struct LineSets {
    /// A plane holds the same range of nimbers for all lines, so a row reads it in order.
    planes: Vec<OnceLock<Plane>>,
    /// For each line, how many of its first planes are full.
    full: Vec<AtomicU32>,
}

impl LineSets {
    /// Sets that grow to at most `bytes`, in a table of some `positions`. `None` if they could not
    /// hold the nimbers below `expected`.
    pub(super) fn within(
        bytes: u128,
        lines: u64,
        (expected, positions): (u64, u64),
    ) -> Option<Self> {
        let planes = (bytes / u128::from(lines.max(1))).checked_sub(4)? / (8 * WORDS as u128);
        if planes < expected.div_ceil(PLANE_VALUES).into() {
            return None;
        }
        // Where sums or positions outside the table take part, a nimber may exceed their number.
        let planes = planes.min(((2 * positions).clamp(1 << 20, 1 << 28) / PLANE_VALUES).into());
        let planes = (0..planes).map(|_| OnceLock::new()).collect();
        Some(Self { planes, full: (0..lines).map(|_| AtomicU32::new(0)).collect() })
    }

    /// Whether there is room for `value`.
    #[inline]
    pub(super) fn can_hold(&self, value: u32) -> bool {
        u64::from(value) / PLANE_VALUES < self.planes.len() as u64
    }

    #[inline]
    fn plane(&self, index: usize) -> Option<&Plane> {
        self.planes.get(index)?.get()
    }

    /// Planes are made in order, so that the first missing one ends the sets.
    #[cold]
    fn make_planes(&self, last: usize) -> &Plane {
        let empty = || (0..self.full.len()).map(|_| Default::default()).collect();
        self.planes[..last].iter().for_each(|plane| _ = plane.get_or_init(empty));
        self.planes[last].get_or_init(empty)
    }

    /// The least nimber that is in none of the sets of `lines`, nor in the words `others`, and that
    /// `is_open` accepts.
    #[inline(always)]
    pub(super) fn mex(
        &self,
        lines: &[usize],
        others: &[u64],
        is_open: impl Fn(u32) -> bool,
    ) -> u32 {
        let mut index =
            lines.iter().fold(0, |most, &it| self.full[it].load(Relaxed).max(most)) as usize;
        loop {
            let mut union = [0; WORDS];
            if let Some(plane) = self.plane(index) {
                for &line in lines {
                    for (all, word) in union.iter_mut().zip(&plane[line]) {
                        *all |= word.load(Relaxed);
                    }
                }
            }
            if union.iter().fold(!0, |all, word| all & word) != !0 {
                for (word, at) in union.into_iter().zip(index * WORDS..) {
                    let mut open = !(word | others.get(at).unwrap_or(&0));
                    while open != 0 {
                        let value = 64 * at as u32 + open.trailing_zeros();
                        if is_open(value) {
                            return value;
                        }
                        open &= open - 1;
                    }
                }
            }
            index += 1;
        }
    }

    /// Adds `value`, for which there is room, to each of `lines`.
    #[inline(always)]
    pub(super) fn insert(&self, lines: &[usize], value: u32) {
        let (index, word) = (value as usize / (64 * WORDS), value as usize / 64 % WORDS);
        let plane = self.plane(index).unwrap_or_else(|| self.make_planes(index));
        for &line in lines {
            let bits = plane[line][word].load(Relaxed) | 1 << (value % 64);
            plane[line][word].store(bits, Relaxed);
            if bits == !0 {
                self.count_full(line);
            }
        }
    }

    /// Adds the nimbers of the line `from` to those of `to`.
    #[inline]
    pub(super) fn add_line(&self, from: usize, to: usize) {
        let full = self.full[to].load(Relaxed) as usize;
        for plane in self.planes[full..].iter().map_while(OnceLock::get) {
            for (from, to) in plane[from].iter().zip(&plane[to]) {
                to.store(to.load(Relaxed) | from.load(Relaxed), Relaxed);
            }
        }
        self.count_full(to);
    }

    #[inline]
    fn count_full(&self, line: usize) {
        let known = self.full[line].load(Relaxed);
        let planes = self.planes[known as usize..].iter().map_while(OnceLock::get);
        let more = planes.take_while(|plane| plane[line].iter().all(|it| it.load(Relaxed) == !0));
        self.full[line].store(known + more.count() as u32, Relaxed);
    }
}
