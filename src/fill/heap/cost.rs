//! Rough costs of the kernels, from which searches take their default bounds.

use crate::game::heap::HeapRules;
use crate::game::removals::Sequence;

/// About how many nanoseconds each heap of a table of `len` takes.
///
/// `count_rare` gives the table's number of rare heaps, given the parity of the splitting moves.
pub(crate) fn work_per_heap(
    rules: &HeapRules,
    len: u64,
    count_rare: impl FnOnce(Option<bool>) -> u64,
) -> u64 {
    20 + match rules {
        HeapRules::Subtraction(set) | HeapRules::AllBut(set) => 5 * set.runs().len() as u64,
        HeapRules::Sequence(Sequence::Primes) => len / 32,
        HeapRules::Sequence(Sequence::Squares) => 2 * len.isqrt(),
        HeapRules::Sequence(Sequence::Fibonacci | Sequence::Factorials) => 200,
        HeapRules::Code(code) => match (code.most_heaps(), code.largest_removal()) {
            (Some(0 | 1), _) => 10 * code.all_digits().count() as u64,
            (Some(2), Some(_)) => count_rare(code.splitting_parity()),
            (Some(2), None) => 2 * len,
            // The sets of values of three or more heaps may grow with the table.
            _ => len.saturating_mul(4 + len / 512),
        },
    }
}
