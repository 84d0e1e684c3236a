//! Sets of cells as the bits of a word, in several widths.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A set of cells of any board.
pub(crate) type Cells = Wide<8>;

/// A set of cells numbered from 0. A shift is by less than [`Self::BITS`].
pub(crate) trait Word:
    'static + Copy + Debug + Default + Hash + Ord + Send + Sync + Sets<Self>
{
    const BITS: u32;
    const LIMBS: usize = Self::BITS as usize / 64;
    const EMPTY: Self;

    /// Cells `64 * index` and the 63 after it.
    fn limb(self, index: usize) -> u64;

    fn from_limbs(limb: impl Fn(usize) -> u64) -> Self;

    fn limbs(self) -> impl Iterator<Item = u64> {
        (0..Self::LIMBS).map(move |index| self.limb(index))
    }

    /// The set with these `limbs`, and no others.
    fn of_limbs(limbs: &[u64]) -> Self {
        Self::from_limbs(|index| limbs.get(index).copied().unwrap_or(0))
    }

    /// The lowest cell of a set that is not empty.
    fn first(self) -> u32;

    /// The highest cell of a set that is not empty.
    fn last(self) -> u32;

    fn without_first(self) -> Self;

    #[inline(always)]
    fn cell(cell: u32) -> Self {
        Self::from_limbs(|index| u64::from(index == cell as usize / 64) << (cell % 64))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn len(self) -> u32 {
        (0..Self::LIMBS).map(|index| self.limb(index).count_ones()).sum()
    }

    /// Cell i becomes cell `BITS - 1 - i`.
    #[inline(always)]
    fn reversed(self) -> Self {
        Self::from_limbs(|index| self.limb(Self::LIMBS - 1 - index).reverse_bits())
    }

    #[inline(always)]
    fn cells(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let cell = (!self.is_empty()).then(|| self.first())?;
            self = self.without_first();
            Some(cell)
        })
    }

    #[inline(always)]
    fn has(self, cell: u32) -> bool {
        self.limb(cell as usize / 64) >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    fn includes(self, other: Self) -> bool {
        (other & !self).is_empty()
    }

    fn of(cells: impl IntoIterator<Item = u32>) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | Self::cell(cell))
    }
}

/// A set of cells of the width `W`, or a vector of several such sets, which can be masked by one.
pub(crate) trait Sets<W>:
    Copy
    + BitAnd<W, Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The cells that are in both. A second `BitAnd` would clash with the first where `Self` is `W`.
    fn meet(self, other: Self) -> Self;
}

impl<W, T> Sets<W> for T
where
    T: Copy + BitAnd<W, Output = T> + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
    T: Not<Output = T> + Shl<u32, Output = T> + Shr<u32, Output = T>,
{
    #[inline(always)]
    fn meet(self, other: Self) -> Self {
        <T as BitAnd>::bitand(self, other)
    }
}

macro_rules! primitive_word {
    ($word:ty) => {
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;
            const EMPTY: Self = 0;

            #[inline(always)]
            fn limb(self, index: usize) -> u64 {
                (self >> (64 * index)) as u64
            }

            #[inline(always)]
            fn from_limbs(limb: impl Fn(usize) -> u64) -> Self {
                (0..Self::LIMBS)
                    .fold(0, |word, index| word | Self::from(limb(index)) << (64 * index))
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn last(self) -> u32 {
                Self::BITS - 1 - self.leading_zeros()
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn cell(cell: u32) -> Self {
                1 << cell
            }
        }
    };
}

primitive_word!(u64);
primitive_word!(u128);

/// A word of `N` limbs, the lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wide<const N: usize>([u64; N]);

impl<const N: usize> Default for Wide<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> Word for Wide<N> {
    const BITS: u32 = 64 * N as u32;
    const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    fn limb(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn from_limbs(limb: impl Fn(usize) -> u64) -> Self {
        Self(std::array::from_fn(limb))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, limb| any | limb) == 0
    }

    #[inline(always)]
    fn first(self) -> u32 {
        let index = self.0.iter().position(|&limb| limb != 0).unwrap_or(0);
        64 * index as u32 + self.0[index].trailing_zeros()
    }

    #[inline(always)]
    fn last(self) -> u32 {
        let index = self.0.iter().rposition(|&limb| limb != 0).unwrap_or(0);
        64 * index as u32 + (self.0[index] | 1).ilog2()
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & !Self::cell(self.first())
    }
}

macro_rules! limb_by_limb {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Wide<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_limbs(|index| self.0[index].$method(other.0[index]))
            }
        }
    )*};
}

limb_by_limb!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_limbs(|index| !self.0[index])
    }
}

impl<const N: usize> Wide<N> {
    /// The limb at `index` and the next one. Limbs beyond either end are 0.
    #[inline(always)]
    fn two_limbs(self, index: usize) -> u128 {
        u128::from(self.limb(index)) | u128::from(self.limb(index.wrapping_add(1))) << 64
    }
}

impl<const N: usize> Shl<u32> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    #[allow(
        clippy::suspicious_arithmetic_impl,
        reason = "the limbs of a shift are found by division"
    )]
    fn shl(self, by: u32) -> Self {
        let limbs = by as usize / 64;
        Self::from_limbs(|index| {
            (self.two_limbs(index.wrapping_sub(limbs + 1)) << (by % 64) >> 64) as u64
        })
    }
}

impl<const N: usize> Shr<u32> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self::from_limbs(|index| (self.two_limbs(index + by as usize / 64) >> (by % 64)) as u64)
    }
}
