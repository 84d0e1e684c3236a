//! The definition of a nimber, run as it stands: the oracle for every kernel.

use crate::game::code::{Digit, Modifier};
use crate::game::heap::HeapRules;
use crate::nimber::Mex;

/// The nimbers of heaps `0..len`.
pub(crate) fn table(rules: &HeapRules, len: u64) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    let mut mex = Mex::default();
    for heap in 0..len {
        for_each_option(rules, heap, &mut |heaps| {
            mex.insert(heaps.iter().fold(0, |sum, &part| sum ^ values[part as usize]));
        });
        values.push(mex.take());
    }
    values
}

/// Visits the heaps that each move from `heap` leaves.
fn for_each_option(rules: &HeapRules, heap: u64, visit: &mut impl FnMut(&[u64])) {
    let remove = |removed: u64| visit(&[heap - removed]);
    match rules {
        HeapRules::Subtraction(set) => {
            (1..=heap.min(set.largest())).filter(|&removed| set.contains(removed)).for_each(remove);
        }
        HeapRules::AllBut(set) => {
            (1..=heap).filter(|&removed| !set.contains(removed)).for_each(remove)
        }
        HeapRules::Sequence(sequence) => sequence.up_to(heap).into_iter().for_each(remove),
        HeapRules::Code(code) => {
            for removed in 0..=heap.min(code.largest_removal().unwrap_or(heap)) {
                let (digit, rest) = (code.digit(removed), heap - removed);
                for count in
                    (0..=digit.most_heaps().unwrap_or(rest)).filter(|&count| digit.allows(count))
                {
                    split(digit, rest, count, &mut Vec::new(), visit);
                }
            }
        }
    }
}

/// Extends the ascending `heaps` in every way by `count` more that hold `rest` tokens.
fn split(
    digit: Digit,
    rest: u64,
    count: u64,
    heaps: &mut Vec<u64>,
    visit: &mut impl FnMut(&[u64]),
) {
    if count == 0 {
        if rest == 0 && permits(digit.modifier, heaps) {
            visit(heaps);
        }
        return;
    }
    let least = heaps.last().copied().unwrap_or(1).max(if count == 1 { rest } else { 1 });
    for size in least..=rest / count {
        heaps.push(size);
        split(digit, rest - size, count - 1, heaps, visit);
        heaps.pop();
    }
}

/// Whether a move may leave the ascending `heaps`.
fn permits(modifier: Modifier, heaps: &[u64]) -> bool {
    let mut equal = heaps.windows(2).map(|pair| pair[0] == pair[1]);
    match modifier {
        Modifier::None => true,
        Modifier::Distinct => !equal.any(|equal| equal),
        Modifier::NotAllEqual => heaps.len() < 2 || !equal.all(|equal| equal),
        Modifier::AllEqual => equal.all(|equal| equal),
    }
}
