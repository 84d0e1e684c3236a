//! Who wins a subtraction game, by a sieve in blocks.
//!
//! A heap is won exactly if it is a losing heap plus a removal. A plain sieve marks all those sums
//! as it finds each losing heap, all over a table that fits in no cache. Here they are marked a
//! window at a time, and the windows of a block are shared among the threads.
//!
//! ```text
//! for each block:
//!     for each window, on any thread: mark the sums of a removal and a losing heap before the block
//!     for each heap that is still unmarked, in turn: it is losing; mark its sums within the block
//! ```
//!
//! The two sets play the same part in a sum. The smaller is gone through one by one. The other is
//! read as a list if it is thin, and as a bitmap if it is thick.

use std::convert::Infallible;

use rayon::prelude::*;

use super::THICK;
use crate::error::Result;
use crate::fill::heap::vectors::with_vectors;
use crate::nimber::Convention;
use crate::settings::Settings;
use crate::table::Packed;

/// The heaps of a window, whose flags of a byte each fit in the first cache.
const WINDOW: usize = 1 << 15;
const WINDOW_WORDS: usize = WINDOW / 64;

/// The windows of a block, for each thread.
const WINDOWS_EACH: usize = 2;

/// A list is cut at multiples of this, so a window reads a few members that lie outside it.
const BUCKET: usize = 1 << 9;

/// A set of numbers that is built in ascending order.
struct Set {
    /// After a window of zeros, so that a window may begin before 0.
    bits: Vec<u64>,
    /// The low bits of the members, which tell them apart within a window and its margins.
    low: Vec<u16>,
    /// For each bucket up to that of the last member, how many members come before it.
    before: Vec<usize>,
}

impl Set {
    fn new(len: usize) -> Self {
        Self { bits: vec![0; len / 64 + 3 * WINDOW_WORDS], low: Vec::new(), before: Vec::new() }
    }

    #[inline]
    fn push(&mut self, number: usize) {
        self.bits[(WINDOW + number) / 64] |= 1 << (number % 64);
        self.before.resize(number / BUCKET + 1, self.low.len());
        self.low.push(number as u16);
    }

    /// Adds the members to `marks`, from `start` on, which is counted from a window before 0.
    #[inline(always)]
    fn mark_from(&self, start: usize, marks: &mut [u64]) {
        let (words, shift) = (&self.bits[start / 64..][..=marks.len()], start % 64);
        for (index, mark) in marks.iter_mut().enumerate() {
            *mark |= words[index] >> shift | words[index + 1] << 1 << (63 - shift);
        }
    }

    /// Sets a bit of `marks` for each sum of a member and one of `others` in the window from
    /// `first`.
    #[inline(always)]
    fn mark_sums(&self, others: &[u64], first: usize, marks: &mut [u64; WINDOW_WORDS]) {
        // Each is where the window begins in this set, counted from a window before 0.
        let starts = others.iter().map_while(|&other| (first + WINDOW).checked_sub(other as usize));
        if THICK as usize * self.low.len() > self.before.len() * BUCKET {
            for start in starts {
                self.mark_from(start, marks);
            }
            return;
        }
        let mut flags = [0u8; 1 << u16::BITS];
        let before = |bucket: usize| self.before.get(bucket).copied().unwrap_or(self.low.len());
        for start in starts {
            let members =
                before(start.saturating_sub(WINDOW) / BUCKET)..before(start.div_ceil(BUCKET));
            let shift = WINDOW.wrapping_sub(start) as u16;
            self.low[members]
                .iter()
                .for_each(|low| flags[usize::from(low.wrapping_add(shift))] = 1);
        }
        super::gather::move_flags(&mut flags[..WINDOW], marks);
    }
}

/// The outcomes of the heaps below `len`, given the ascending `removals` up to there.
pub(crate) fn subtraction_outcomes(
    removals: &[u64],
    len: u64,
    convention: Convention,
    settings: &Settings,
) -> Result<Packed> {
    let require = |listed: usize| {
        // Three bitmaps and the buckets of two. A list may have to double.
        let bytes =
            Packed::bytes_needed(len, 7) / 2 + 4 * listed as u128 + 20 * removals.len() as u128;
        settings.require_memory(bytes, format_args!("a table of {len} heaps"))
    };
    require(0)?;
    settings.progress.begin("heaps", len);
    let len = len as usize;
    let (mut steps, mut losing) = (Set::new(len), Set::new(len));
    removals.iter().take_while(|&&it| it < len as u64).for_each(|&it| steps.push(it as usize));
    // The losing heaps in full, for as long as they are the smaller set.
    let mut first_losing = Vec::new();
    // Under misère play a heap without a move is won.
    let least =
        if convention.is_misere() { removals.first().map_or(len, |&it| it as usize) } else { 0 };
    let mut marks = vec![[0; WINDOW_WORDS]; WINDOWS_EACH * rayon::current_num_threads()];
    let block = marks.len() * WINDOW;
    let is_thick =
        THICK as usize * removals.partition_point(|&it| it < block as u64) > block.min(len);
    rayon::scope(|_| {
        for first in (0..len).step_by(block) {
            let (set, others) = match losing.low.len() <= removals.len() {
                true => (&steps, &first_losing[..]),
                false => (&losing, removals),
            };
            let count = block.min(len - first);
            marks[..count.div_ceil(WINDOW)].par_iter_mut().enumerate().for_each(|(index, marks)| {
                marks.fill(0);
                with_vectors!(settings.vectors, _ => set.mark_sums(others, first + index * WINDOW, marks));
            });
            let (marks, mut place) = (marks.as_flattened_mut(), least.saturating_sub(first));
            while place < count {
                let open = !marks[place / 64] >> (place % 64);
                place += if open == 0 { 64 - place % 64 } else { open.trailing_zeros() as usize };
                if open == 0 || place >= count {
                    continue;
                }
                losing.push(first + place);
                first_losing
                    .extend((losing.low.len() <= removals.len()).then_some((first + place) as u64));
                if is_thick {
                    let later = &mut marks[place / 64..count.div_ceil(64)];
                    with_vectors!(settings.vectors, _ => steps.mark_from(WINDOW - place % 64, later));
                } else {
                    let sums = removals.iter().map(|&removal| place + removal as usize);
                    sums.take_while(|&sum| sum < count)
                        .for_each(|sum| marks[sum / 64] |= 1 << (sum % 64));
                }
                place += 1;
            }
            require(losing.low.len())?;
            settings.advance((first + count) as u64)?;
        }
        Ok::<_, crate::error::Error>(())
    })?;
    let Ok(outcomes) = Packed::from_bytes(len as u64, 1, |bytes| {
        for (bytes, word) in bytes.chunks_mut(8).zip(&losing.bits[WINDOW_WORDS..]) {
            bytes.copy_from_slice(&(!word).to_le_bytes()[..bytes.len()]);
        }
        Ok::<_, Infallible>(())
    });
    Ok(outcomes)
}
