//! Sparse spaces: the split of values into rare and common ones.

/// Splits values so that rare xor common is common, and any other xor is rare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RareMask {
    /// A value is rare when it shares an even number of bits with this, which is never 0.
    pub(crate) bits: u64,
    /// `Some(odd)` where the heap's parity counts as one more bit: `odd` says whether the moves
    /// that split a heap remove an odd number of tokens.
    pub(crate) parity: Option<bool>,
}

impl RareMask {
    /// The mask that leaves the fewest rare heaps, and how many it leaves.
    ///
    /// `counts[v]` holds how many even and how many odd heaps have value v. `parity` is `Some`
    /// where all splitting moves agree on it, which allows masks that use the heap's parity.
    pub(crate) fn best(counts: &[[u64; 2]], parity: Option<bool>) -> (Self, u64) {
        let size = counts.len().next_power_of_two().max(2);
        let mut spectrum = vec![[0i64; 2]; size];
        for (slot, count) in spectrum.iter_mut().zip(counts) {
            *slot = count.map(|count| count as i64);
        }
        walsh_hadamard(&mut spectrum);
        let heaps = spectrum[0][0] + spectrum[0][1];
        let plain = (1..size).map(|bits| (bits, None));
        let with_parity =
            parity.into_iter().flat_map(|odd| (1..size).map(move |bits| (bits, Some(odd))));
        let scored = plain.chain(with_parity).map(|(bits, parity)| {
            let [even, odd] = spectrum[bits];
            let rare_minus_common = match parity {
                None => even + odd,
                Some(false) => even - odd,
                Some(true) => odd - even,
            };
            (Self { bits: bits as u64, parity }, (heaps + rare_minus_common) as u64 / 2)
        });
        scored.min_by_key(|&(_, rare)| rare).expect("there are at least two values")
    }

    #[inline]
    pub(crate) fn is_rare(self, heap: u64, value: u64) -> bool {
        let heap_bit = self.parity.is_some_and(|odd| odd != (heap % 2 == 1));
        ((value & self.bits).count_ones() % 2 == 1) == heap_bit
    }
}

/// Replaces entry m by the sum of all entries v, negated where v & m has an odd number of bits.
fn walsh_hadamard(entries: &mut [[i64; 2]]) {
    let mut half = 1;
    while half < entries.len() {
        for block in entries.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]]);
            }
        }
        half *= 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn best_is_the_least_count_of_any_mask(
            values in prop::collection::vec(0..16u64, 1..40),
            parity in any::<Option<bool>>(),
        ) {
            let mut counts = [[0; 2]; 16];
            (0..).zip(&values).for_each(|(heap, &value)| counts[value as usize][heap % 2] += 1);
            let count = |mask: RareMask| (0..).zip(&values).filter(|&(heap, &value)| mask.is_rare(heap, value)).count() as u64;
            let masks = (1..16).flat_map(|bits| [None, parity].map(|parity| RareMask { bits, parity }));
            let (mask, rare) = RareMask::best(&counts, parity);
            prop_assert_eq!(count(mask), rare);
            prop_assert_eq!(masks.map(count).min(), Some(rare));
        }
    }
}
