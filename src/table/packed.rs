//! A vector of unsigned values, each as wide as the largest needs.

use std::ops::Range;

/// Spare bytes after the last value, so that any value is one unaligned 16-byte access.
const SLACK: usize = 16;

/// Values unpacked at a time: enough to hide the call, few enough to stay in the first cache.
const BLOCK: usize = 1024;

/// Values of 1 to 64 bits each, least significant bit first. Storing a larger value widens all.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    /// Every bit after the last value is zero.
    bytes: Vec<u8>,
    width: u32,
    len: u64,
}

/// An unsigned type that values are packed from and unpacked to in bulk.
pub(crate) trait Unsigned:
    Copy + Default + Ord + Into<u64> + std::ops::BitOr<Output = Self>
{
    const BITS: u32;

    /// The low bits of `value`.
    fn truncate(value: u64) -> Self;
}

macro_rules! unsigned {
    ($($type:ty),*) => {$(
        impl Unsigned for $type {
            const BITS: u32 = <$type>::BITS;

            #[inline]
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}
unsigned!(u8, u16, u32, u64);

/// The widest values that are packed eight at a time.
const GROUP_WIDTH: u32 = 12;

/// Calls `$function::<_, W>` for a width W up to [`GROUP_WIDTH`]: constant shifts make packing
/// several times faster.
macro_rules! with_narrow_width {
    ($width:expr, $function:ident $arguments:tt) => {
        with_narrow_width!($width, $function $arguments, 1 2 3 4 5 6 7 8 9 10 11 12)
    };
    ($width:expr, $function:ident $arguments:tt, $($narrow:literal)*) => {
        match $width {
            $($narrow => $function::<_, $narrow> $arguments,)*
            _ => {}
        }
    };
}

/// The number of bits that `value` takes in a table.
pub(crate) fn width_of(value: u64) -> u32 {
    value.max(1).ilog2() + 1
}

impl Default for Packed {
    fn default() -> Self {
        Self::zeros(0, 1)
    }
}

impl Packed {
    /// `len` zeros, `width` bits each.
    pub(crate) fn zeros(len: u64, width: u32) -> Self {
        let bytes = vec![0; Self::bytes_needed(len, width) as usize];
        Self { bytes, width, len }
    }

    /// The memory that `len` values of `width` bits take.
    pub(crate) fn bytes_needed(len: u64, width: u32) -> u128 {
        (u128::from(len) * u128::from(width)).div_ceil(8) + SLACK as u128
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// Bits per value.
    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub(crate) fn get(&self, index: u64) -> u64 {
        assert!(index < self.len, "index {index} of {} values", self.len);
        self.read(index, self.width)
    }

    /// Stores `value` at `index`, widening the table if it does not fit.
    #[inline]
    pub(crate) fn set(&mut self, index: u64, value: u64) {
        assert!(index < self.len, "index {index} of {} values", self.len);
        self.widen(width_of(value));
        self.write(index, value);
    }

    #[inline]
    pub(crate) fn push(&mut self, value: u64) {
        self.resize(self.len + 1);
        self.set(self.len - 1, value);
    }

    pub(crate) fn extend_from_slice<T: Unsigned>(&mut self, values: &[T]) {
        let all_bits = values.iter().fold(T::default(), |bits, &value| bits | value);
        self.widen(width_of(all_bits.into()));
        self.overwrite(self.len, values);
    }

    /// Stores `values`, which must fit the width, from index `start` on. Zeros fill any gap
    /// after the present end.
    pub(crate) fn overwrite<T: Unsigned>(&mut self, start: u64, values: &[T]) {
        self.resize(self.len.max(start + values.len() as u64));
        self.store(start, values);
    }

    /// As [`Self::overwrite`], where the bytes are already there.
    fn store<T: Unsigned>(&mut self, start: u64, values: &[T]) {
        let (bulk, first_byte) = self.whole_groups(start, values.len());
        let after = first_byte + bulk.len() / 8 * self.width as usize;
        let spared: [u8; SLACK] = *self.bytes[after..].first_chunk().expect("slack");
        with_narrow_width!(self.width, pack(&values[bulk.clone()], &mut self.bytes[first_byte..]));
        self.bytes[after..][..SLACK].copy_from_slice(&spared);
        for offset in (0..bulk.start).chain(bulk.end..values.len()) {
            self.write(start + offset as u64, values[offset].into());
        }
    }

    /// Passes the values of `range` to `visit` a block at a time, with the index of the first.
    pub(crate) fn for_each_block<T: Unsigned>(
        &self,
        range: Range<u64>,
        mut visit: impl FnMut(u64, &mut [T]),
    ) {
        let mut block = [T::default(); BLOCK];
        for start in range.clone().step_by(BLOCK) {
            let block = &mut block[..(range.end - start).min(BLOCK as u64) as usize];
            self.unpack(start, block);
            visit(start, block);
        }
    }

    /// The largest value, or 0 if there is none.
    pub(crate) fn max(&self) -> u64 {
        let mut max = 0;
        self.for_each_block(0..self.len, |_, block| {
            max = block.iter().copied().fold(max, u64::max)
        });
        max
    }

    /// Appends a range of `source`.
    pub(crate) fn extend_from(&mut self, source: &Self, range: Range<u64>) {
        source.for_each_block(range, |_, block: &mut [u64]| self.extend_from_slice(block));
    }

    /// A copy of the values of `range`, as narrow as they allow.
    pub(crate) fn part(&self, range: Range<u64>) -> Self {
        let mut part = Self::default();
        part.extend_from(self, range);
        part
    }

    /// Cuts out `range`, whose ends must be multiples of eight.
    pub(crate) fn remove(&mut self, range: Range<u64>) {
        assert!(
            range.start.is_multiple_of(8) && range.end.is_multiple_of(8) && range.end <= self.len
        );
        let byte = |index: u64| (index / 8 * u64::from(self.width)) as usize;
        self.bytes.drain(byte(range.start)..byte(range.end));
        self.len -= range.end - range.start;
    }

    /// Keeps at most `len` values, as narrow as they allow.
    pub(crate) fn truncate(&mut self, len: u64) {
        if len >= self.len {
            return;
        }
        self.resize(len);
        self.clear_slack();
        self.narrow();
    }

    /// Makes the values as narrow as they allow, in place.
    pub(crate) fn narrow(&mut self) {
        let (old, mut all_bits) = (self.width, 0);
        self.for_each_block(0..self.len, |_, block| {
            all_bits = block.iter().fold(all_bits, |bits, value: &u64| bits | value)
        });
        let (width, len) = (width_of(all_bits), self.len);
        if width == old {
            return;
        }
        let mut block = [0u64; BLOCK];
        for start in (0..len).step_by(BLOCK) {
            let block = &mut block[..(len - start).min(BLOCK as u64) as usize];
            self.width = old;
            self.unpack(start, block);
            self.width = width;
            self.store(start, block);
        }
        self.width = width;
        self.resize(len);
        self.clear_slack();
        self.bytes.shrink_to_fit();
    }

    /// Makes this a table of `len` values of `width` bits, of which all but the first `kept` are 0.
    pub(crate) fn widen_start(&mut self, kept: u64, len: u64, width: u32) {
        self.resize(kept);
        // The system hands out zeroed pages only when they are used, so a short start is copied.
        if kept <= len / 8 {
            let mut wider = Self::zeros(len, width);
            self.for_each_block(0..kept, |start, block: &mut [u64]| wider.store(start, block));
            *self = wider;
        } else {
            self.widen(width);
            self.resize(len);
        }
    }

    /// The values as little-endian bytes, the last one padded with zeros.
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.bytes.len() - SLACK]
    }

    /// As [`Self::as_bytes`]. The padding must stay zero.
    pub(crate) fn as_bytes_mut(&mut self) -> &mut [u8] {
        let end = self.bytes.len() - SLACK;
        &mut self.bytes[..end]
    }

    /// `len` values of `width` bits, whose bytes `fill` supplies as [`Self::as_bytes`] gives them.
    pub(crate) fn from_bytes<E>(
        len: u64,
        width: u32,
        fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut packed = Self::zeros(len, width);
        fill(packed.as_bytes_mut())?;
        packed.clear_slack();
        Ok(packed)
    }

    fn clear_slack(&mut self) {
        let bits = self.len * u64::from(self.width);
        let rest = &mut self.bytes[(bits / 8) as usize..];
        rest[0] &= (1 << (bits % 8)) - 1;
        rest[1..].fill(0);
    }

    /// Copies the values from index `start` on into `out`, whose type must be wide enough.
    pub(crate) fn unpack<T: Unsigned>(&self, start: u64, out: &mut [T]) {
        assert!(start + out.len() as u64 <= self.len && self.width <= T::BITS);
        let (bulk, first_byte) = self.whole_groups(start, out.len());
        with_narrow_width!(self.width, unpack(&self.bytes[first_byte..], &mut out[bulk.clone()]));
        for offset in (0..bulk.start).chain(bulk.end..out.len()) {
            out[offset] = T::truncate(self.read(start + offset as u64, self.width));
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        (0..self.len).map(|index| self.read(index, self.width))
    }

    /// Repacks in place, last value first, so that widening never holds two copies.
    #[inline]
    pub(crate) fn widen(&mut self, width: u32) {
        if width > self.width {
            self.repack(width);
        }
    }

    #[cold]
    fn repack(&mut self, width: u32) {
        let (old, mut block) = (self.width, [0u64; BLOCK]);
        for index in (0..self.len.div_ceil(block.len() as u64)).rev() {
            let start = index * block.len() as u64;
            let count = block.len().min((self.len - start) as usize);
            self.width = old;
            self.unpack(start, &mut block[..count]);
            self.width = width;
            self.overwrite(start, &block[..count]);
        }
        self.width = width;
    }

    #[inline]
    fn resize(&mut self, len: u64) {
        self.len = len;
        self.bytes.resize(Self::bytes_needed(len, self.width) as usize, 0);
    }

    /// Of `count` values from `start`, the offsets that form byte-aligned groups of eight narrow
    /// values, and the byte at which those begin.
    fn whole_groups(&self, start: u64, count: usize) -> (Range<usize>, usize) {
        let first = start.next_multiple_of(8);
        let head = (first - start) as usize;
        if self.width > GROUP_WIDTH || head >= count {
            return (0..0, 0);
        }
        let first_byte = (first / 8 * u64::from(self.width)) as usize;
        (head..head + (count - head) / 8 * 8, first_byte)
    }

    #[inline]
    fn read(&self, index: u64, width: u32) -> u64 {
        let bit = index * u64::from(width);
        let window = self.bytes[(bit / 8) as usize..].first_chunk().expect("slack");
        (u128::from_le_bytes(*window) >> (bit % 8)) as u64 & (u64::MAX >> (64 - width))
    }

    #[inline]
    fn write(&mut self, index: u64, value: u64) {
        let bit = index * u64::from(self.width);
        let window = self.bytes[(bit / 8) as usize..].first_chunk_mut().expect("slack");
        let field = u128::from(u64::MAX >> (64 - self.width)) << (bit % 8);
        let others = u128::from_le_bytes(*window) & !field;
        *window = (others | u128::from(value) << (bit % 8)).to_le_bytes();
    }
}

/// Writes groups of eight values. Each store spills zeros past its group.
fn pack<T: Unsigned, const WIDTH: usize>(values: &[T], bytes: &mut [u8]) {
    for (index, group) in values.as_chunks::<8>().0.iter().enumerate() {
        let half = |first: usize| {
            // The two steps of `unpack`, in reverse.
            let spread =
                (0..4).fold(0u64, |all, lane| all | group[first + lane].into() << (16 * lane));
            let pairs = spread & 0xFFFF_0000_FFFF | (spread >> 16 & 0xFFFF_0000_FFFF) << WIDTH;
            pairs & 0xFFFF_FFFF | pairs >> 32 << (2 * WIDTH)
        };
        let bits = u128::from(half(0)) | u128::from(half(4)) << (4 * WIDTH);
        let len = WIDTH.next_multiple_of(8);
        bytes[index * WIDTH..][..len].copy_from_slice(&bits.to_le_bytes()[..len]);
    }
}

fn unpack<T: Unsigned, const WIDTH: usize>(bytes: &[u8], values: &mut [T]) {
    for (index, group) in values.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let bits = u128::from_le_bytes(*bytes[index * WIDTH..].first_chunk().expect("slack"));
        for (half, word) in [bits as u64, (bits >> (4 * WIDTH)) as u64].into_iter().enumerate() {
            // Moving four values to 16 bits apart takes two steps, where one by one takes four.
            let pairs = word & ((1 << (2 * WIDTH)) - 1) | word >> (2 * WIDTH) << 32;
            let field = ((1 << WIDTH) - 1) * 0x1_0000_0001;
            let spread = pairs & field | (pairs >> WIDTH & field) << 16;
            for lane in 0..4 {
                group[4 * half + lane] = T::truncate(spread >> (16 * lane) & 0xFFFF);
            }
        }
    }
}

impl FromIterator<u64> for Packed {
    fn from_iter<I: IntoIterator<Item = u64>>(values: I) -> Self {
        let mut packed = Self::default();
        values.into_iter().for_each(|value| packed.push(value));
        packed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    fn run_of_one_width() -> impl Strategy<Value = Vec<u64>> {
        prop_oneof![1..=13u32, 1..=64u32]
            .prop_flat_map(|width| prop::collection::vec(0..=u64::MAX >> (64 - width), 0..70))
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn holds_what_a_vec_holds(runs in prop::collection::vec(run_of_one_width(), 1..5), skip in 0..20usize) {
            let mut packed = Packed::default();
            runs.iter().for_each(|run| packed.extend_from_slice(run));
            let values = runs.concat();
            prop_assert_eq!(packed.iter().collect::<Vec<_>>(), &values[..]);
            prop_assert_eq!(packed.width(), width_of(values.iter().copied().max().unwrap_or(0)));
            prop_assert_eq!(&values.iter().copied().collect::<Packed>().bytes, &packed.bytes);

            let skip = skip.min(values.len());
            let mut out = vec![0u64; values.len() - skip];
            packed.unpack(skip as u64, &mut out);
            prop_assert_eq!(out, &values[skip..]);

            packed.truncate(skip as u64);
            prop_assert_eq!(&values[..skip].iter().copied().collect::<Packed>().bytes, &packed.bytes);
        }
    }
}
