use proptest::prelude::*;

use super::places::Places;
use super::*;

const OPEN: fn(u64) -> Side = |len| Side { len, is_whole: false };
const ZECKENDORF: Numeration = Numeration::Metallic(1);

fn truth(holds: bool) -> u32 {
    if holds { 0 } else { NOTHING }
}

fn trial(numeration: Numeration) -> Trial {
    Trial { numeration, most_states: 400, takes_periods: true }
}

/// The fit that `value` forces on `sides`, which must also be right on sides four times as long.
fn learned(sides: &[Side], numeration: Numeration, value: impl Fn(&[u64]) -> u32) -> Fit {
    let examples = Examples::new(vec![Grid::from_fn(sides.to_vec(), &value)]);
    let fit = examples.fits(trial(numeration)).into_iter().next().expect("an automaton fits");
    let longer = sides.iter().map(|side| OPEN(4 * side.len)).collect();
    assert!(fit.is_forced && Grid::from_fn(longer, value).obeys(&fit.machines[0]));
    fit
}

#[test]
fn finds_the_least_automata_of_known_sequences() {
    let thue_morse = |at: &[u64]| at[0].count_ones() % 2;
    assert_eq!(learned(&[OPEN(64)], Numeration::BINARY, thue_morse).states(), 2);
    let bouton = |at: &[u64]| truth(at[0] ^ at[1] == at[2]);
    assert_eq!(learned(&[OPEN(8); 3], Numeration::BINARY, bouton).states(), 1);
    let leading_digit = |at: &[u64]| (at[0] / 12u64.pow(at[0].max(1).ilog(12)) / 6) as u32;
    assert_eq!(learned(&[OPEN(2000)], Numeration::Base(12), leading_digit).states(), 3);
}

#[test]
fn learns_a_beatty_sequence_in_its_own_numeration_only() {
    let wythoff = |at: &[u64]| {
        let gap = at[0].abs_diff(at[1]);
        truth(at[0].min(at[1]) == (gap + (5 * gap * gap).isqrt()) / 2)
    };
    learned(&[OPEN(89); 2], ZECKENDORF, wythoff);
    let (examples, binary) = (
        Examples::new(vec![Grid::from_fn(vec![OPEN(128); 2], wythoff)]),
        trial(Numeration::BINARY),
    );
    assert!(!examples.fits(binary).iter().any(|fit| examples.is_predicted(fit, binary)));

    let pell = |at: &[u64]| u32::from((0..=at[0]).any(|k| (2 * k * k).isqrt() == at[0]));
    learned(&[OPEN(500)], Numeration::Metallic(2), pell);
}

#[test]
fn unbounded_values_become_a_relation_whose_zeros_can_be_read_off() {
    let sum = |at: &[u64]| (at[0] + at[1] / 2).saturating_sub(1) as u32;
    let fit = learned(&[OPEN(64); 2], Numeration::BINARY, sum);
    assert!(fit.machines[0].is_relation);
    let zeros = Grid::from_fn(vec![OPEN(40); 2], |at| truth(sum(at) == 0));
    assert!(zeros.obeys(&fit.machines[0].zeros()));
}

#[test]
fn a_long_period_needs_only_a_few_repeats() {
    let sides = [OPEN(128), Side { len: 3, is_whole: true }];
    learned(&sides, Numeration::BINARY, |at| truth(at[1] < 3 && at[0] > 9 && at[0] % 37 == at[1]));
}

#[test]
fn the_slope_of_the_losing_positions_suggests_a_recurrence() {
    // The positive root of x² = 3x + 2.
    let root = f64::midpoint(3.0, 17f64.sqrt());
    let grid = Grid::from_fn(vec![OPEN(900); 2], |at| truth(at[1] == (at[0] as f64 * root) as u64));
    assert_eq!(grid.suggested_numerations()[0], Numeration::obeying(&[3, 2]).unwrap());
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn continuations_are_the_numbers_with_those_digits(which in 0..7usize, number in 0..3000u64, more in 0..5usize) {
        let numeration = [Numeration::BINARY, Numeration::Base(6), ZECKENDORF, Numeration::Metallic(2), Numeration::Metallic(3), Numeration::TRIBONACCI, Numeration::obeying(&[3, 2]).unwrap()][which];
        let (places, digits) = (Places::of(numeration), numeration.digits(number.into()));
        let prefix = &digits[..digits.len().saturating_sub(more)];
        let length = prefix.len() + more;
        let begins_so = |&other: &u64| places.digits(other, length).zip(prefix).all(|(a, &b)| a == usize::from(b));
        let wanted = (0..places.weight(length)).filter(begins_so);
        prop_assert!(places.continuations(prefix, more).eq(wanted));
    }

    #[test]
    fn recovers_a_random_automaton_in_either_order(
        next in prop::collection::vec(0..4usize, 8),
        outputs in prop::collection::vec(0..2u32, 4),
        low_first: bool,
    ) {
        let value = |at: &[u64]| {
            let mut digits = Numeration::BINARY.digits(at[0].into());
            if low_first {
                digits.reverse();
            }
            outputs[digits.iter().fold(0, |state, &digit| next[2 * state + usize::from(digit)])]
        };
        let examples = Examples::new(vec![Grid::from_fn(vec![OPEN(1 << 12)], value)]);
        let far = Grid::from_fn(vec![OPEN(1 << 15)], value);
        prop_assert!(examples.fits(trial(Numeration::BINARY)).iter().any(|fit| far.obeys(&fit.machines[0])));
    }
}
