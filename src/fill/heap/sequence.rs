//! Subtraction games with an infinite set of removals, such as the squares or the primes.
//!
//! Both kernels here apply the mex rule as it stands, and differ in how they find the options.
//!
//! If the set is thin, as the squares are, [`Gather`] looks up every option. It does so for a block
//! of heaps at once, so that each removal reads one contiguous stretch of the table:
//!
//! ```text
//! for each removal s:       mark G(n − s) for every heap n of the block, if n − s precedes it
//! for each heap n in turn:  mark the options inside the block; G(n) = the least unmarked value
//! ```
//!
//! If the set is thick, as the primes are, [`Bitmaps`] keeps a bitmap of the heaps that have each
//! value. Heap n has an option of the value v exactly when that bitmap meets the bitmap of the heaps
//! n − s. A value that is reached is mostly found early, so only the mex needs a whole scan:
//!
//! ```text
//! options = the bitmap of the removals, reversed and shifted by n
//! G(n) = the least v for which bitmap[v] & options is empty
//! ```

use super::Kernel;
use crate::error::Result;
use crate::rules::removals::Sequence;
use crate::settings::Settings;
use crate::table::Packed;

/// Heaps in one step. Their flags should stay in the first two caches.
const BLOCK: usize = 256;

/// Bytes compared between two tests for a hit, which lets the compiler use vectors.
const CHUNK: usize = 128;

pub(super) fn kernel(sequence: Sequence) -> Box<dyn Kernel> {
    // One bit test in a word-wide scan costs about a hundredth of one look-up.
    const SAMPLE: u64 = 1 << 16;
    if 100 * sequence.up_to(SAMPLE).len() as u64 > SAMPLE {
        let (reversed, heaps_by_value) = Default::default();
        Box::new(Bitmaps { sequence, capacity: 0, reversed, heaps_by_value })
    } else {
        Box::new(Gather { sequence })
    }
}

/// The kernel for thin sets, which looks up every option.
struct Gather {
    sequence: Sequence,
}

impl Kernel for Gather {
    fn step(&mut self, table: &mut Packed, len: u64, _: &Settings) -> Result<()> {
        let start = table.len();
        let count = (len - start).min(BLOCK as u64) as usize;
        let removals = self.sequence.up_to(start + count as u64 - 1);
        // No value exceeds the number of options.
        let row = removals.len() + 1;
        let mut seen = vec![false; count * row];
        let mut options = [0u64; BLOCK];
        for &removed in &removals {
            let lanes = removed.saturating_sub(start) as usize..removed.min(count as u64) as usize;
            if !lanes.is_empty() {
                table.unpack(start + lanes.start as u64 - removed, &mut options[lanes.clone()]);
                lanes.for_each(|lane| seen[lane * row + options[lane] as usize] = true);
            }
        }
        let mut fresh = [0u64; BLOCK];
        for (lane, seen) in seen.chunks_mut(row).enumerate() {
            for &removed in removals.iter().take_while(|&&removed| removed <= lane as u64) {
                seen[fresh[lane - removed as usize] as usize] = true;
            }
            fresh[lane] = seen.iter().take_while(|&&seen| seen).count() as u64;
        }
        table.extend_from_slice(&fresh[..count]);
        Ok(())
    }
}

/// The kernel for thick sets, which intersects bitmaps.
struct Bitmaps {
    sequence: Sequence,
    /// The bitmaps serve the heaps below this.
    capacity: usize,
    /// Bit i of copy r says whether `capacity - r - i` is a removal, so any shift is whole bytes.
    reversed: Vec<Vec<u8>>,
    heaps_by_value: Vec<Vec<u8>>,
}

impl Bitmaps {
    fn blank(&self) -> Vec<u8> {
        vec![0; self.capacity / 8 + 2 * CHUNK]
    }

    fn rebuild(&mut self, table: &Packed, settings: &Settings) -> Result<()> {
        self.capacity = 2 * (table.len() as usize + BLOCK);
        let bytes = self.capacity as u128 / 8 * (16 + (1 << table.width()));
        settings.require_memory(bytes, format_args!("indexing {} heaps", self.capacity))?;
        self.reversed = vec![self.blank(); 8];
        for removed in self.sequence.up_to(self.capacity as u64) {
            let bits = (0..=self.capacity - removed as usize).rev();
            self.reversed.iter_mut().zip(bits).for_each(|(copy, bit)| set_bit(copy, bit));
        }
        self.heaps_by_value.clear();
        table.iter().enumerate().for_each(|(heap, value)| self.record(heap, value as usize));
        Ok(())
    }

    fn record(&mut self, heap: usize, value: usize) {
        // A value is a mex, so all smaller ones came before it.
        if value == self.heaps_by_value.len() {
            self.heaps_by_value.push(self.blank());
        }
        set_bit(&mut self.heaps_by_value[value], heap);
    }

    fn mex(&self, heap: usize) -> usize {
        let shift = self.capacity - heap;
        let options = self.reversed[shift % 8][shift / 8..].as_chunks::<CHUNK>().0;
        let options = &options[..heap.div_ceil(8 * CHUNK)];
        let is_reached = |heaps: &&Vec<u8>| {
            let mut chunks = heaps.as_chunks::<CHUNK>().0.iter().zip(options);
            chunks.any(|(a, b)| a.iter().zip(b).fold(0, |hits, (a, b)| hits | a & b) != 0)
        };
        self.heaps_by_value.iter().take_while(is_reached).count()
    }
}

fn set_bit(bytes: &mut [u8], bit: usize) {
    bytes[bit / 8] |= 1 << (bit % 8);
}

impl Kernel for Bitmaps {
    fn step(&mut self, table: &mut Packed, len: u64, settings: &Settings) -> Result<()> {
        let end = len.min(table.len() + BLOCK as u64) as usize;
        if end > self.capacity {
            self.rebuild(table, settings)?;
        }
        for heap in table.len() as usize..end {
            let value = self.mex(heap);
            self.record(heap, value);
            table.push(value as u64);
        }
        Ok(())
    }
}
