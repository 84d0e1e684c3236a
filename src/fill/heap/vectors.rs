//! The choice of vector instructions at run time, and the little that differs between them.

use fearless_simd::{prelude::*, u8x16, u8x32, u8x64};

/// Evaluates `$body` compiled for the best instructions that `$level` allows, with `$simd` as
/// their token. Whatever it calls must be `#[inline(always)]` to share them.
///
/// This is for code that works on 32 bytes, to which AVX-512 would add build time and little else.
macro_rules! with_vectors {
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx2(), level.as_sse4_2()) {
            (Some(token), _) => $crate::fill::heap::vectors::with_vectors!(@token token, $simd => $body),
            (_, Some(token)) => $crate::fill::heap::vectors::with_vectors!(@token token, $simd => $body),
            _ => $crate::fill::heap::vectors::with_vectors!(@token level.as_sse2().expect("x86-64 has SSE2"), $simd => $body),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
    (@token $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
}
pub(in crate::fill) use with_vectors;

/// As [`with_vectors`], for code that gains from AVX-512 and is compiled for that too.
macro_rules! with_wide_vectors {
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match level.as_avx512() {
            Some(token) => $crate::fill::heap::vectors::with_vectors!(@token token, $simd => $body),
            None => $crate::fill::heap::vectors::with_vectors!(level, $simd => $body),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = $crate::fill::heap::vectors::with_vectors!(level, $simd => $body);
        result
    }};
}
pub(super) use with_wide_vectors;

/// Whether `S` has 64-byte vectors, and a shuffle that looks up 64 bytes, as AVX-512 does.
pub(super) const fn is_wide<S: Simd>() -> bool {
    size_of::<S::u8s>() == 64
}

/// As [`is_wide`], where the type has no name.
#[inline(always)]
pub(super) fn is_wide_token<S: Simd>(_: S) -> bool {
    is_wide::<S>()
}

/// Whether [`with_wide_vectors`] picks instructions for `level` of which [`is_wide`] is true.
pub(super) fn has_wide_vectors(level: fearless_simd::Level) -> bool {
    with_wide_vectors!(level, simd => is_wide_token(simd))
}

/// Whether `S` has registers for sixteen 32-byte vectors, as AVX2 and NEON do.
pub(super) const fn is_roomy<S: Simd>() -> bool {
    cfg!(target_arch = "aarch64") || size_of::<S::u8s>() >= 32
}

/// A vector of bytes, of any length.
pub(super) trait ByteVector<S: Simd>:
    SimdInt<S, Element = u8, Block = u8x16<S>, ByteVector = Self>
{
}

impl<S: Simd> ByteVector<S> for u8x32<S> {}
impl<S: Simd> ByteVector<S> for u8x64<S> {}

/// The index for which [`lookup`] gives 0.
pub(super) const NO_INDEX: u8 = 0x80;

/// A table of sixteen bytes, as [`lookup`] takes it.
#[inline(always)]
pub(super) fn byte_table<S: Simd, V: ByteVector<S>>(simd: S, table: &[u8; 16]) -> V {
    V::block_splat(u8x16::load_array_ref(simd, table))
}

/// The entry of `table` for each index, which is below 16 or [`NO_INDEX`].
#[inline(always)]
pub(super) fn lookup<S: Simd, V: ByteVector<S>>(simd: S, table: V, indices: V) -> V {
    let entries = table.swizzle_dyn_within_blocks(indices);
    // `pshufb` and `tbl` give the 0 themselves. A shuffle in scalar code does not.
    #[cfg(target_arch = "x86_64")]
    let is_native = simd.level().as_sse4_2().is_some();
    #[cfg(target_arch = "aarch64")]
    let is_native = simd.level().as_neon().is_some();
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let is_native = false;
    if is_native { entries } else { indices.simd_eq(NO_INDEX).select(V::splat(simd, 0), entries) }
}

/// The low bytes and the high bytes of 32 values.
#[inline(always)]
pub(super) fn split_bytes<S: Simd>(simd: S, values: &[u16; 32]) -> (u8x32<S>, u8x32<S>) {
    let first = fearless_simd::u16x16::from_slice(simd, &values[..16]);
    let second = fearless_simd::u16x16::from_slice(simd, &values[16..]);
    (simd.narrow_u16x16(first, second), simd.narrow_u16x16(first >> 8, second >> 8))
}
