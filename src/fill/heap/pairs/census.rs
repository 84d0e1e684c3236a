//! Every rare heap of a dense table. Only a split that leaves one of them can reach a common value,
//! so once those splits are marked, the least common value that is missing bounds the mex.

use std::ops::Range;

use crate::table::RareMask;

pub(super) struct Census {
    pub(super) mask: RareMask,
    /// Which of the first sixteen values share an odd number of bits with the mask.
    odd: u16,
    heaps: Vec<usize>,
    values: Vec<u16>,
}

impl Census {
    pub(super) fn of(mask: RareMask, values: &[u16]) -> Self {
        let is_odd = |value| u16::from(mask.is_rare(0, value) != mask.is_rare(0, 0));
        let odd = (0..16).fold(0, |odd, value| odd | is_odd(value) << value);
        let mut census = Self { mask, odd, heaps: Vec::new(), values: Vec::new() };
        values.iter().enumerate().for_each(|(heap, &value)| census.note(heap, value));
        census
    }

    /// Must be told of each heap in turn.
    pub(super) fn note(&mut self, heap: usize, value: u16) {
        if self.mask.is_rare(heap as u64, value.into()) {
            self.heaps.push(heap);
            self.values.push(value);
        }
    }

    /// The rare heaps among `heaps`, and their values.
    #[inline(always)]
    pub(super) fn among(&self, heaps: Range<usize>) -> (&[usize], &[u16]) {
        let first = self.heaps.partition_point(|&heap| heap < heaps.start);
        let end = self.heaps.partition_point(|&heap| heap < heaps.end).max(first);
        (&self.heaps[first..end], &self.values[first..end])
    }

    /// The least value that is common for `heap` and has a bit in `rows` of sixteen values each.
    #[inline(always)]
    pub(super) fn least_common(&self, heap: usize, rows: &[u16]) -> Option<usize> {
        rows.iter().enumerate().filter(|&(_, &bits)| bits != 0).find_map(|(row, &bits)| {
            let begins_rare = self.mask.is_rare(heap as u64, 16 * row as u64);
            let common = bits & if begins_rare { self.odd } else { !self.odd };
            (common != 0).then(|| 16 * row + common.trailing_zeros() as usize)
        })
    }
}
