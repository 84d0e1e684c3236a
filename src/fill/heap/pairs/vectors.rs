//! The choice of vector instructions at run time.

/// Evaluates `$body` compiled for the best instructions that `$level` allows, with `$simd` as
/// their token. Whatever it calls must be `#[inline(always)]` to share them.
///
/// x86 gets AVX2 and the baseline only: the kernels work on 32 bytes, so AVX-512 would add build
/// time and little else. On ARM the baseline is NEON.
macro_rules! with_vectors {
    ($level:expr, $simd:pat => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match $level.as_avx2() {
            Some(token) => with_vectors!(@token token, $simd => $body),
            None => with_vectors!(@token $level.as_sse2().expect("x86-64 has SSE2"), $simd => $body),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!($level, $simd => $body);
        result
    }};
    (@token $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
}
pub(super) use with_vectors;
