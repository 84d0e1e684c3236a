//! The nimbers for a thin set of removals, such as the squares, by looking up every option.
//!
//! A removal that is at least as long as a block of heaps leads from all of them to earlier heaps.
//! So the threads can share the block, and each removal reads one contiguous stretch of the table.
//!
//! ```text
//! for each large block:
//!     note the options by the removals that are longer than it, on all threads
//!     for each small block in it:
//!         note the options by the other removals that are longer than that, on all threads
//!         for each heap in turn: note the options that are left; G(n) = the least value not noted
//! ```
//!
//! The table outgrows the caches. Large blocks let a stretch of it serve many neighbouring removals
//! while it is in one, and small blocks leave little to one thread.

use rayon::prelude::*;

use super::Removals;
use crate::error::Result;
use crate::fill::heap::in_pool;
use crate::fill::prefetch::prefetch;
use crate::settings::Settings;
use crate::table::{Packed, Unsigned};

/// The heaps whose options are noted together. Their flags should stay in the first cache.
const LANES: usize = 32;
const SMALL_BLOCK: usize = 1 << 10;
const LARGE_BLOCK: usize = 1 << 16;

/// The options and the bytes of a large block are cut to these, so that a step stays short.
const MOST_OPTIONS: usize = 1 << 29;
const MOST_SET_BYTES: usize = 1 << 24;

/// The removals that are taken through a block together. Their stretches fit in the second cache.
const REMOVALS_AT_A_TIME: usize = 768;

/// A stretch is fetched so many removals before it is read.
const FETCH_AHEAD: usize = 12;

/// Fewer options than this are not worth sharing among threads.
const FEWEST_SHARED: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Gather<T> {
    /// The table so far, unpacked.
    values: Vec<T>,
}

impl<T: Unsigned + Send + Sync> Gather<T> {
    pub(super) fn step(
        &mut self,
        removals: &mut Removals,
        table: &mut Packed,
        len: u64,
        settings: &Settings,
    ) -> Result<()> {
        let bytes = Packed::bytes_needed(len, table.width() + T::BITS);
        settings.require_memory(bytes, format_args!("a table of {len} heaps"))?;
        let (start, known) = (table.len() as usize, self.values.len());
        self.values.resize(start, T::default());
        table.unpack(known as u64, &mut self.values[known..]);
        // Each heap has a set with a bit for every value so far.
        let words = 1 << table.width().saturating_sub(6);
        let options = removals.up_to((start + LARGE_BLOCK) as u64).len().max(1);
        let set_bytes = MOST_SET_BYTES.min(settings.memory as usize / 8);
        let count = LARGE_BLOCK.min(MOST_OPTIONS / options).min(set_bytes / (8 * words));
        // While the nimbers still grow quickly, a long block would mostly be thrown away.
        let count = count.min(start).max(LANES).min(len as usize - start);
        let removals = removals.up_to((start + count) as u64);
        let is_shared = count * removals.len() >= FEWEST_SHARED;
        let too_large = in_pool(is_shared, || self.fill(removals, count, words));
        table.extend_from_slice(&self.values[start..]);
        too_large.into_iter().for_each(|value| table.push(value));
        Ok(())
    }

    /// Appends `count` values, or stops at one that a set of so many `words` has no room for, and
    /// returns it.
    fn fill(&mut self, removals: &[u64], count: usize, words: usize) -> Option<u64> {
        let split = |least: usize| removals.partition_point(|&removal| removal < least as u64);
        let (near, far) = (split(SMALL_BLOCK.min(count)), split(count));
        let mut sets = vec![0; count * words];
        self.note_all(&removals[far..], &mut sets, words);
        for sets in sets.chunks_mut(SMALL_BLOCK * words) {
            self.note_all(&removals[near..far], sets, words);
            for set in sets.chunks_mut(words) {
                let heap = self.values.len();
                let allowed = removals[..near].iter().rev().skip_while(|&&it| it > heap as u64);
                let options = allowed.map(|&it| -> u64 { self.values[heap - it as usize].into() });
                match set {
                    // One word stays in a register, where a longer set makes each store wait.
                    [word] => *word = options.fold(*word, |word, value| word | 1 << (value % 64)),
                    _ => options.for_each(|value| set[value as usize / 64] |= 1 << (value % 64)),
                }
                let Some(word) = set.iter().position(|&word| word != !0) else {
                    return Some(64 * words as u64);
                };
                self.values
                    .push(T::truncate(64 * word as u64 + u64::from(set[word].trailing_ones())));
            }
        }
        None
    }

    /// Adds the values of the options by `removals` to the `sets` of the next heaps.
    fn note_all(&self, removals: &[u64], sets: &mut [u64], words: usize) {
        let (first, count) = (self.values.len(), sets.len() / words);
        let tasks = if count * removals.len() < FEWEST_SHARED {
            1
        } else {
            2 * rayon::current_num_threads()
        };
        let each = count.div_ceil(tasks).next_multiple_of(LANES);
        // With the length of a row known, the flags are found without arithmetic or a check.
        let note = match words {
            1 => note::<T, 64>,
            2 => note::<T, 128>,
            4 => note::<T, 256>,
            8 => note::<T, 512>,
            16 => note::<T, 1024>,
            _ => note::<T, 0>,
        };
        sets.par_chunks_mut(each * words).enumerate().for_each(|(task, sets)| {
            let mut flags = vec![0; LANES * 64 * words];
            for removals in removals.chunks(REMOVALS_AT_A_TIME.max(64 * words)) {
                for (index, sets) in sets.chunks_mut(LANES * words).enumerate() {
                    let heap = first + task * each + index * LANES;
                    note(&self.values, (heap, sets.len() / words), removals, &mut flags);
                    move_flags(&mut flags, sets);
                }
            }
        });
    }
}

/// Flags the options by `removals` of so many `lanes` from `heap` on. Each lane has a row of
/// `flags`, whose length is `ROW` unless that is 0.
fn note<T: Unsigned, const ROW: usize>(
    values: &[T],
    (heap, lanes): (usize, usize),
    removals: &[u64],
    flags: &mut [u8],
) {
    let row = if ROW > 0 { ROW } else { flags.len() / LANES };
    let flags = &mut flags[..LANES * row];
    let place = |lane: usize, value: T| lane * row + (value.into() as usize & (row - 1));
    for (index, &removal) in removals.iter().enumerate() {
        if let Some(&later) = removals.get(index + FETCH_AHEAD)
            && let Some(value) = values.get((heap + LANES - 1).wrapping_sub(later as usize))
        {
            prefetch(value);
        }
        let start = heap.wrapping_sub(removal as usize);
        match values.get(start..).and_then(|it| it.first_chunk::<LANES>()) {
            // The flags of the lanes that are not in use are never read.
            Some(options) => (0..LANES).for_each(|lane| flags[place(lane, options[lane])] = 1),
            None => {
                for lane in (removal as usize).saturating_sub(heap)..lanes {
                    flags[place(lane, values[start.wrapping_add(lane)])] = 1;
                }
            }
        }
    }
}

/// Adds `flags` to `sets`, as bits, and clears them.
pub(super) fn move_flags(flags: &mut [u8], sets: &mut [u64]) {
    // This product gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (set, flags) in sets.iter_mut().zip(flags.as_chunks::<64>().0) {
        for (index, &bytes) in flags.as_chunks::<8>().0.iter().enumerate() {
            *set |= u64::from_le_bytes(bytes).wrapping_mul(GATHER) >> 56 << (8 * index);
        }
    }
    flags.fill(0);
}
