//! Primality, factors, divisors and the count of primes.
//!
//! Tables ask about millions of small numbers, so those are answered from sieves that are made a
//! segment at a time, when first needed. Larger numbers go to num-prime one by one.
//!
//! The sieves are our own because a table needs their speed: num-prime takes five times as long to
//! factor a small number, and fifty times as long to count the primes up to a large one.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_prime::nt_funcs::{factorize64, is_prime64};

use crate::settings::Settings;

/// The numbers in a segment of least factors, which takes a byte for each.
const FACTOR_SEGMENT: u64 = 1 << 18;

/// The numbers in a segment of prime counts, which takes two bits for each.
const COUNT_SEGMENT: u64 = 1 << 21;

/// The segments of each sort that are kept. They take at most 64 MiB and 128 MiB.
const KEPT_SEGMENTS: usize = 256;

/// The sieves get one in so many bytes of the memory.
const MEMORY_SHARE: u64 = 4;

/// The segments of counts that each thread has for itself, beyond those that are kept.
const RECENT_SEGMENTS: usize = 3;

/// The bytes that the kept segments take, and the most that they may.
static KEPT_BYTES: AtomicU64 = AtomicU64::new(0);
static MOST_BYTES: AtomicU64 = AtomicU64::new(u64::MAX);

/// Keeps the sieves from growing beyond their share of the memory. All jobs of a process use the
/// same sieves, so the latest job sets the limit. It decides the speed, and never a value.
pub(crate) fn limit_sieves(settings: &Settings) {
    MOST_BYTES.store(settings.memory / MEMORY_SHARE, Relaxed);
}

/// The segment in `slot`, which is made now if there is room for its `bytes`.
#[inline]
fn kept<T>(slot: Option<&OnceLock<T>>, bytes: u64, make: impl FnOnce() -> T) -> Option<&T> {
    let slot = slot?;
    if let Some(segment) = slot.get() {
        return Some(segment);
    }
    if KEPT_BYTES.load(Relaxed) + bytes > MOST_BYTES.load(Relaxed) {
        return None;
    }
    Some(slot.get_or_init(|| {
        KEPT_BYTES.fetch_add(bytes, Relaxed);
        make()
    }))
}

/// Counting the primes up to here takes seconds.
pub(super) const LARGEST_COUNTED: u64 = 1 << 40;

/// A sieve need not cross out the multiples of a multiple of one of these.
const SMALL_PRIMES: [u64; 11] = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// For `n > 1`.
pub(super) fn is_prime(n: u64) -> bool {
    sieved_factor(n).map_or_else(|| is_prime64(n), |factor| factor == n)
}

/// Visits each odd composite number in `start..end` with each odd factor up to its root, in
/// ascending order of the factors. Some composite factors are left out.
fn cross_out(start: u64, end: u64, mut visit: impl FnMut(u64, u64)) {
    let may_be_prime =
        |&factor: &u64| SMALL_PRIMES.iter().all(|&it| it == factor || factor % it != 0);
    for factor in (3..=end.isqrt()).step_by(2).filter(may_be_prime) {
        let mut multiple = (start.div_ceil(factor).max(factor) | 1) * factor;
        while multiple < end {
            visit(multiple, factor);
            multiple += 2 * factor;
        }
    }
}

/// The least prime factor of `n > 1`, if `n` is even or small enough for the sieve.
#[inline]
fn sieved_factor(n: u64) -> Option<u64> {
    static SEGMENTS: [OnceLock<Vec<u16>>; KEPT_SEGMENTS] = [const { OnceLock::new() }; _];
    if n.is_multiple_of(2) {
        return Some(2);
    }
    let factors = kept(SEGMENTS.get((n / FACTOR_SEGMENT) as usize), FACTOR_SEGMENT, || {
        // One entry for each odd number, which stays 0 for a prime.
        let (start, mut factors) = (n - n % FACTOR_SEGMENT, vec![0; FACTOR_SEGMENT as usize / 2]);
        cross_out(start, start + FACTOR_SEGMENT, |multiple, factor| {
            let entry = &mut factors[(multiple - start) as usize / 2];
            *entry = if *entry == 0 { factor as u16 } else { *entry };
        });
        factors
    })?;
    let factor = factors[(n % FACTOR_SEGMENT) as usize / 2];
    Some(if factor == 0 { n } else { factor.into() })
}

/// Visits the prime factors of `n` in ascending order, with their multiplicity. 0 and 1 have none.
fn for_each_factor(mut n: u64, mut visit: impl FnMut(u64)) {
    while n > 1 {
        let Some(factor) = sieved_factor(n) else {
            for (prime, power) in factorize64(n) {
                (0..power).for_each(|_| visit(prime));
            }
            return;
        };
        visit(factor);
        n /= factor;
    }
}

/// 0 and 1 give themselves.
pub(super) fn least_factor(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    sieved_factor(n).unwrap_or_else(|| factorize64(n).into_keys().next().expect("n > 1"))
}

pub(super) fn count_factors(n: u64) -> u64 {
    let mut count = 0;
    for_each_factor(n, |_| count += 1);
    count
}

/// Calls `read` with the ascending divisors of `n`. A number below 1 has none.
#[inline]
pub(super) fn with_divisors<T>(n: i64, read: impl FnOnce(&[i64]) -> T) -> T {
    thread_local! {
        /// The last two numbers asked about, since one loop over divisors may lie within another.
        static RECENT: RefCell<[(i64, Vec<i64>); 2]> =
            const { RefCell::new([(0, Vec::new()), (0, Vec::new())]) };
    }
    RECENT.with_borrow_mut(|recent| {
        if recent[0].0 != n {
            recent.swap(0, 1);
            if recent[0].0 != n {
                recent[0].0 = n;
                list_divisors(n, &mut recent[0].1);
            }
        }
        read(&recent[0].1)
    })
}

fn list_divisors(n: i64, divisors: &mut Vec<i64>) {
    divisors.clear();
    divisors.extend((n > 0).then_some(1));
    let (mut factors, mut count) = ([0; 63], 0);
    for_each_factor(n.max(0) as u64, |factor| {
        factors[count] = factor as i64;
        count += 1;
    });
    for power in factors[..count].chunk_by(|a, b| a == b) {
        for index in 0..divisors.len() * power.len() {
            divisors.push(divisors[index] * power[0]);
        }
    }
    divisors.sort_unstable();
}

/// For each 64 numbers of a segment, which are prime, and how many primes come before them.
struct Counts {
    start: u64,
    words: Vec<(u64, u64)>,
}

impl Counts {
    fn around(n: u64) -> Self {
        const ODD: u64 = 0xAAAA_AAAA_AAAA_AAAA;
        let start = n - n % COUNT_SEGMENT;
        let mut words = vec![(ODD, 0); COUNT_SEGMENT as usize / 64];
        cross_out(start, start + COUNT_SEGMENT, |multiple, _| {
            words[(multiple - start) as usize / 64].0 &= !(1 << (multiple % 64));
        });
        if start == 0 {
            // 1 is not prime, and 2 is.
            words[0].0 ^= 0b110;
        }
        let mut count = count_without_sieve(start);
        for (primes, before) in &mut words {
            *before = count;
            count += u64::from(primes.count_ones());
        }
        Self { start, words }
    }

    fn up_to(&self, n: u64) -> u64 {
        let (primes, before) = self.words[(n - self.start) as usize / 64];
        before + u64::from((primes << (63 - n % 64)).count_ones())
    }
}

/// The number of primes up to `n`, which is at most [`LARGEST_COUNTED`].
pub(super) fn count_primes(n: u64) -> u64 {
    static SEGMENTS: [OnceLock<Counts>; KEPT_SEGMENTS] = [const { OnceLock::new() }; _];
    thread_local! {
        static RECENT: RefCell<Vec<Counts>> = const { RefCell::new(Vec::new()) };
    }
    let slot = SEGMENTS.get((n / COUNT_SEGMENT) as usize);
    if let Some(counts) = kept(slot, COUNT_SEGMENT / 4, || Counts::around(n)) {
        return counts.up_to(n);
    }
    RECENT.with_borrow_mut(|recent| {
        match recent.iter().position(|counts| counts.start == n - n % COUNT_SEGMENT) {
            Some(place) => recent[..=place].rotate_right(1),
            None => {
                recent.truncate(RECENT_SEGMENTS - 1);
                recent.insert(0, Counts::around(n));
            }
        }
        recent[0].up_to(n)
    })
}

/// The number of primes up to `n`, in about n^(3/4) steps. It follows how many numbers the sieve
/// of Eratosthenes leaves up to each bound n / k, as one prime after another is crossed out.
fn count_without_sieve(n: u64) -> u64 {
    let root = n.isqrt() as usize;
    let mut up_to: Vec<u64> = (0..=root as u64).map(|bound| bound.saturating_sub(1)).collect();
    let mut up_to_nth: Vec<u64> =
        (0..=root.max(1) as u64).map(|k| (n / k.max(1)).saturating_sub(1)).collect();
    for prime in 2..=root {
        let smaller_primes = up_to[prime - 1];
        if up_to[prime] == smaller_primes {
            continue;
        }
        for k in 1..=root.min(n as usize / (prime * prime)) {
            let cofactors = up_to_nth.get(k * prime).copied();
            let cofactors = cofactors.unwrap_or_else(|| up_to[n as usize / (k * prime)]);
            up_to_nth[k] -= cofactors - smaller_primes;
        }
        for bound in (prime * prime..=root).rev() {
            up_to[bound] -= up_to[bound / prime] - smaller_primes;
        }
    }
    up_to_nth[1]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factors_by_trial(mut n: u64) -> Vec<u64> {
        let (mut factors, mut factor) = (Vec::new(), 2);
        while factor * factor <= n {
            if n.is_multiple_of(factor) {
                factors.push(factor);
                n /= factor;
            } else {
                factor += 1;
            }
        }
        factors.extend((n > 1).then_some(n));
        factors
    }

    #[test]
    fn factors_agree_with_trial_division() {
        let last_sieved = FACTOR_SEGMENT * KEPT_SEGMENTS as u64;
        let around = |middle: u64| middle - 150..middle + 150;
        let stretches = [2..2000, around(FACTOR_SEGMENT), around(last_sieved), around(8209 * 8209)];
        for n in stretches.into_iter().flatten().chain([1_000_003 * 1_000_033, 41u64.pow(11)]) {
            let factors = factors_by_trial(n);
            assert_eq!(
                (least_factor(n), count_factors(n), is_prime(n)),
                (factors[0], factors.len() as u64, factors.len() == 1),
                "{n}"
            );
        }
        // The least number that passes the Miller–Rabin test to the first nine primes as bases.
        assert!(!is_prime(3_825_123_056_546_413_051));
        assert_eq!(least_factor(2_147_483_647 * 2_147_483_629), 2_147_483_629);
    }

    #[test]
    fn divisors_ascend() {
        for n in (-2..400).chain([12, 18, 12]) {
            let expected: Vec<_> = (1..=n).filter(|divisor| n % divisor == 0).collect();
            assert_eq!(with_divisors(n, <[i64]>::to_vec), expected);
        }
    }

    #[test]
    fn primes_are_counted() {
        let mut count = 0;
        for n in 0..1500 {
            count += u64::from(factors_by_trial(n).len() == 1);
            assert_eq!((count_primes(n), count_without_sieve(n)), (count, count), "{n}");
        }
        assert_eq!([10_000_000, 1_000_000_000].map(count_primes), [664_579, 50_847_534]);
    }
}
