//! The choice of scalar instructions at run time.

use fearless_simd::Level;

/// Runs `work` with the instructions that count and find bits, if the processor has them.
#[inline(always)]
pub(super) fn with_bit_instructions<T>(vectors: Level, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = vectors.as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    let _ = vectors;
    work()
}
