//! Rough costs of the kernels, from which searches take their default bounds.

use crate::rules::code::{Digit, Modifier};
use crate::rules::heap::HeapRules;
use crate::rules::removals::Sequence;

/// About how many nanoseconds each heap takes in a table of `len` values of `width` bits.
///
/// `count_rare` gives the table's number of rare heaps, given the parity of the splitting moves.
pub(crate) fn work_per_heap(
    rules: &HeapRules,
    len: u64,
    width: u32,
    count_rare: impl FnOnce(Option<bool>) -> u64,
) -> u64 {
    let words = 1u64 << width.saturating_sub(6);
    let work = match rules {
        HeapRules::Subtraction(set) | HeapRules::AllBut(set) => 10 * set.runs().len() as u64,
        HeapRules::Sequence(Sequence::Primes) => len / 128,
        HeapRules::Sequence(Sequence::Squares) => len.isqrt() / 2,
        HeapRules::Sequence(Sequence::Fibonacci | Sequence::Factorials) => 200,
        HeapRules::Code(code) => {
            let digits = code.all_digits().count() as u64;
            let mut parts = code.all_digits().flat_map(Digit::parts);
            let distinct = parts.any(|part| part.modifier == Modifier::Distinct);
            match (code.most_heaps(), code.largest_removal()) {
                (Some(0 | 1), Some(_)) => 10 * digits,
                (Some(0 | 1), None) => 200 + words,
                (Some(2), Some(_)) => count_rare(code.splitting_parity()),
                (Some(2), None) => len.saturating_mul(digits),
                (Some(3), Some(_)) if !distinct => len.saturating_mul(digits + words / 8),
                (most, _) => len.saturating_mul(words).saturating_mul(20 * most.unwrap_or(4)),
            }
        }
    };
    work.saturating_add(20)
}
