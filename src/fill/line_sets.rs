//! The mex for moves that slide any distance along a line, as a rook or a queen does.
//!
//! The options of a position are all the earlier positions on the lines through it. So each line
//! keeps the set of the values seen on it so far, and no line is ever walked along.
//!
//! ```text
//! for each position, after all its options:
//!     value = the least value that is in none of the sets of the lines through it
//!     add the value to each of those sets
//! ```

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::fill::Wanted;
use crate::nimber::Lengths;

/// One range of values for all lines, so that a row of positions reads it in order.
type Plane<const WORDS: usize> = Box<[[AtomicU64; WORDS]]>;

/// Positions on one line depend on each other, so no two threads are ever on the same line. The
/// words are atomic only to be shared; the end of a layer or a wave orders the accesses.
///
/// Two `WORDS` a plane are quickest, and one halves the memory where all values are below 64.
pub(super) struct LineSets<const WORDS: usize> {
    lines: usize,
    planes: Vec<OnceLock<Plane<WORDS>>>,
    /// For each line, how many of its first planes are full. Empty if there is only one plane.
    full: Vec<AtomicU32>,
    /// For lengths, which need no planes: the least key on each line.
    least: Vec<AtomicU32>,
    wanted: Wanted,
}

impl<const WORDS: usize> LineSets<WORDS> {
    /// The values that a plane has room for.
    const PLANE_VALUES: u64 = 64 * WORDS as u64;

    fn new(lines: usize, planes: usize, wanted: Wanted) -> Self {
        let full = (0..if planes > 1 { lines } else { 0 }).map(|_| AtomicU32::new(0)).collect();
        Self {
            lines,
            planes: (0..planes).map(|_| OnceLock::new()).collect(),
            full,
            least: Vec::new(),
            wanted,
        }
    }

    pub(super) fn of_lengths(lines: u64, lengths: Lengths) -> Self {
        let least = (0..lines).map(|_| AtomicU32::new(Lengths::NO_OPTION)).collect();
        Self { least, ..Self::new(lines as usize, 0, Wanted::Lengths(lengths)) }
    }

    /// The least key of the lengths on `lines`.
    #[inline(always)]
    pub(super) fn least(&self, lines: &[usize]) -> u32 {
        lines
            .iter()
            .fold(Lengths::NO_OPTION, |least, &line| least.min(self.least[line].load(Relaxed)))
    }

    #[inline(always)]
    fn insert_key(&self, lines: &[usize], key: u32) {
        lines
            .iter()
            .for_each(|&line| self.least[line].store(self.least(&[line]).min(key), Relaxed));
    }

    /// The memory of so many `lines` with values up to `largest`.
    pub(super) fn bytes_needed(lines: u64, largest: u64) -> u128 {
        let planes = u128::from(largest / Self::PLANE_VALUES + 1);
        u128::from(lines) * (8 * WORDS as u128 * planes + if planes > 1 { 4 } else { 0 })
    }

    /// Sets for values that are known to be at most `largest`.
    pub(super) fn up_to(largest: u32, lines: u64, wanted: Wanted) -> Self {
        if let Some(lengths) = wanted.lengths() {
            return Self::of_lengths(lines, lengths);
        }
        let planes = u64::from(largest) / Self::PLANE_VALUES + 1;
        let sets = Self::new(lines as usize, planes as usize, wanted);
        // In parallel, because the system takes long to hand out so many pages.
        let empty = || (0..sets.lines).into_par_iter().map(|_| no_values()).collect();
        sets.planes.iter().for_each(|plane| _ = plane.set(empty()));
        sets
    }

    /// Sets of nimbers that grow to at most `bytes`, in a table of some `positions`. `None` if they
    /// could not hold the nimbers below `expected`.
    pub(super) fn within(bytes: u128, lines: u64, expected: u64, positions: u64) -> Option<Self> {
        let planes = (bytes / u128::from(lines.max(1))).checked_sub(4)? / (8 * WORDS as u128);
        // Where sums or positions outside the table take part, a nimber may exceed their number.
        let useful = (2 * positions).clamp(1 << 20, 1 << 28) / Self::PLANE_VALUES;
        let new = || Self::new(lines as _, planes.min(useful.into()) as _, Wanted::Nimbers);
        (planes >= expected.div_ceil(Self::PLANE_VALUES).into()).then(new)
    }

    /// Values `count` positions that have no options but those on their lines, and passes each value
    /// to `keep`. The first lies on `lines`, and from one to the next each line's number rises by its
    /// entry in `advances`.
    #[inline(always)]
    pub(super) fn settle_along(
        &self,
        (lines, advances): (&mut [usize], &[usize]),
        count: usize,
        keep: impl FnMut(u32),
    ) -> Result<()> {
        // With the number of lines known, the loops over them unroll.
        match (&*lines, advances) {
            (&[a, b], &[i, j]) => self.settle([a, b], [i, j], count, keep),
            (&[a, b, c], &[i, j, k]) => self.settle([a, b, c], [i, j, k], count, keep),
            (&[a, b, c, d], &[i, j, k, l]) => self.settle([a, b, c, d], [i, j, k, l], count, keep),
            _ => self.settle(lines, advances, count, keep),
        }
    }

    /// Inlined, so that the lines and the state of `keep` stay in registers.
    #[inline(always)]
    fn settle(
        &self,
        mut lines: impl AsMut<[usize]>,
        advances: impl AsRef<[usize]>,
        count: usize,
        mut keep: impl FnMut(u32),
    ) -> Result<()> {
        let lines = lines.as_mut();
        let advance = |lines: &mut [usize]| {
            lines.iter_mut().zip(advances.as_ref()).for_each(|(line, advance)| *line += advance)
        };
        if let Some(lengths) = self.wanted.lengths() {
            for _ in 0..count {
                let value = lengths.value(self.least(lines));
                self.insert_key(lines, lengths.key(value));
                keep(value);
                advance(lines);
            }
            return Ok(());
        }
        for _ in 0..count {
            let mut value = self.mex(lines, &[], |_| true);
            if self.wanted.is_outcomes() {
                // The player to move wins if some option is lost, or if no option is won either.
                value = (value > 0 || self.mex(lines, &[1], |_| true) == 1).into();
            }
            self.require_room(value)?;
            self.insert_in_sets(lines, value);
            keep(value);
            advance(lines);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn require_room(&self, value: u32) -> Result<()> {
        let fits = u64::from(value) / Self::PLANE_VALUES < self.planes.len() as u64;
        if fits || self.wanted.lengths().is_some() { Ok(()) } else { Err(no_room(value)) }
    }

    #[inline]
    fn plane(&self, index: usize) -> Option<&Plane<WORDS>> {
        self.planes.get(index)?.get()
    }

    /// Planes are made in order, so that the first missing one ends the sets.
    #[cold]
    fn make_planes(&self, last: usize) -> &Plane<WORDS> {
        let empty = || (0..self.lines).map(|_| no_values()).collect();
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
        let mut index = lines.iter().fold(0, |most, &line| self.full_planes(line).max(most));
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
        match self.wanted.lengths() {
            Some(lengths) => self.insert_key(lines, lengths.key(value)),
            None => self.insert_in_sets(lines, value),
        }
    }

    #[inline(always)]
    fn insert_in_sets(&self, lines: &[usize], value: u32) {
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
        if self.wanted.lengths().is_some() {
            return self.insert_key(&[to], self.least(&[from]));
        }
        for plane in self.planes[self.full_planes(to)..].iter().map_while(OnceLock::get) {
            for (from, to) in plane[from].iter().zip(&plane[to]) {
                to.store(to.load(Relaxed) | from.load(Relaxed), Relaxed);
            }
        }
        self.count_full(to);
    }

    #[inline(always)]
    fn full_planes(&self, line: usize) -> usize {
        self.full.get(line).map_or(0, |full| full.load(Relaxed) as usize)
    }

    #[inline]
    fn count_full(&self, line: usize) {
        let Some(full) = self.full.get(line) else { return };
        let known = full.load(Relaxed);
        let planes = self.planes[known as usize..].iter().map_while(OnceLock::get);
        let more = planes.take_while(|plane| plane[line].iter().all(|it| it.load(Relaxed) == !0));
        full.store(known + more.count() as u32, Relaxed);
    }
}

fn no_values<const WORDS: usize>() -> [AtomicU64; WORDS] {
    [const { AtomicU64::new(0) }; WORDS]
}

#[cold]
fn no_room(value: u32) -> Error {
    Error::limit(format_args!(
        "the nimbers reach {value}, and the sets of them along the lines of the moves no longer fit \
         in memory; lower the bound or raise --memory"
    ))
}
