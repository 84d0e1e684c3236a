//! The census: a list of every rare heap, which lets the dense kernel stop sieving early.
//!
//! The xor of two values is common only if exactly one of them is rare. So a split can have a common
//! value only if it leaves a rare heap, and the census says which splits those are.
//!
//! ```text
//! mark every split that leaves a rare heap
//! bound = the least common value that is still missing
//! sieve only for the rare values below the bound; if all turn up, the mex is the bound
//! ```

use std::ops::Range;

use crate::table::RareMask;

pub(super) struct Census {
    pub(super) mask: RareMask,
    /// Which of the first 64 values share an odd number of bits with the mask.
    odd: u64,
    heaps: Vec<usize>,
    values: Vec<u16>,
}

impl Census {
    pub(super) fn of(mask: RareMask, values: &[u16]) -> Self {
        let is_odd = |value| u64::from(mask.is_rare(0, value) != mask.is_rare(0, 0));
        let odd = (0..64).fold(0, |odd, value| odd | is_odd(value) << value);
        let mut census = Self { mask, odd, heaps: Vec::new(), values: Vec::new() };
        values.iter().enumerate().for_each(|(heap, &value)| census.note(heap, value));
        census
    }

    /// Adds `heap` to the census if it is rare. The caller must pass every heap, in order.
    pub(super) fn note(&mut self, heap: usize, value: u16) {
        if self.mask.is_rare(heap as u64, value.into()) {
            self.heaps.push(heap);
            self.values.push(value);
        }
    }

    /// The rare heaps among `heaps`, and their values.
    #[inline(always)]
    pub(super) fn among(&self, heaps: Range<usize>) -> (&[usize], &[u16]) {
        // Most ranges that marking asks for are empty, or lie past the last rare heap.
        if heaps.is_empty() || self.heaps.last() < Some(&heaps.start) {
            return (&[], &[]);
        }
        let first = self.heaps.partition_point(|&heap| heap < heaps.start);
        let end = self.heaps.partition_point(|&heap| heap < heaps.end);
        (&self.heaps[first..end], &self.values[first..end])
    }

    /// The least value that is common for `heap` and has a bit in `rows` of 64 values each.
    #[inline(always)]
    pub(super) fn least_common(&self, heap: usize, rows: &[u64]) -> Option<usize> {
        rows.iter().enumerate().filter(|&(_, &bits)| bits != 0).find_map(|(row, &bits)| {
            let begins_rare = self.mask.is_rare(heap as u64, 64 * row as u64);
            let common = bits & if begins_rare { self.odd } else { !self.odd };
            (common != 0).then(|| 64 * row + common.trailing_zeros() as usize)
        })
    }
}
