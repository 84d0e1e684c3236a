//! The nimbers for a thick set of removals, such as the primes, while they are small.
//!
//! It keeps a bitmap of the heaps that have each value. Heap n has an option of the value v exactly
//! when that bitmap meets the bitmap of the heaps n − s. A value that is reached is mostly found
//! early, so only the mex needs a whole scan:
//!
//! ```text
//! options = the bitmap of the removals, reversed and shifted by n
//! G(n) = the least v for which bitmap[v] & options is empty
//! ```

use super::Removals;
use crate::error::Result;
use crate::settings::Settings;
use crate::table::Packed;

/// Heaps in one step.
const BLOCK: usize = 256;

/// Bytes compared between two tests for a hit, which lets the compiler use vectors.
const CHUNK: usize = 128;

#[derive(Default)]
pub(super) struct Bitmaps {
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

    fn rebuild(
        &mut self,
        removals: &mut Removals,
        table: &Packed,
        settings: &Settings,
    ) -> Result<()> {
        self.capacity = 2 * (table.len() as usize + BLOCK);
        let bytes = self.capacity as u128 / 8 * (16 + (1 << table.width()));
        settings.require_memory(bytes, format_args!("indexing {} heaps", self.capacity))?;
        self.reversed = vec![self.blank(); 8];
        for &removed in removals.up_to(self.capacity as u64) {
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

    pub(super) fn step(
        &mut self,
        removals: &mut Removals,
        table: &mut Packed,
        len: u64,
        settings: &Settings,
    ) -> Result<()> {
        let end = len.min(table.len() + BLOCK as u64) as usize;
        if end > self.capacity {
            self.rebuild(removals, table, settings)?;
        }
        for heap in table.len() as usize..end {
            let value = self.mex(heap);
            self.record(heap, value);
            table.push(value as u64);
        }
        Ok(())
    }
}

fn set_bit(bytes: &mut [u8], bit: usize) {
    bytes[bit / 8] |= 1 << (bit % 8);
}
