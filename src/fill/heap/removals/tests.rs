use proptest::prelude::*;

use super::*;
use crate::nimber::Mex;

/// The sums of the first steps, which repeat, as far as `len`.
fn removals(steps: &[u64], len: u64) -> Vec<u64> {
    let sums = steps.iter().cycle().scan(0, |sum, step| {
        *sum += step + *sum / 500;
        Some(*sum)
    });
    sums.take_while(|&sum| sum < len).collect()
}

fn options<'a>(removals: &'a [u64], values: &'a [u64]) -> impl Iterator<Item = u64> {
    let left = removals.iter().map_while(|&removal| values.len().checked_sub(removal as usize));
    left.map(|heap| values[heap])
}

fn naive_nimbers(removals: &[u64], len: u64) -> Vec<u64> {
    let (mut values, mut mex) = (Vec::new(), Mex::default());
    for _ in 0..len {
        options(removals, &values).for_each(|value| mex.insert(value));
        values.push(mex.take());
    }
    values
}

#[test]
fn nimbers_may_outgrow_every_kernel_but_the_last() {
    let (all, settings) = (Vec::from_iter(1..70_000), Settings::default());
    let mut kernel = Subtractions::new(Removals { listed: all, source: None }, 70_000);
    for heaps in [0..3000, 65_500..65_600] {
        let mut table: Packed = (0..heaps.start).collect();
        while table.len() < heaps.end {
            kernel.step(&mut table, heaps.end, &settings).unwrap();
        }
        assert!(table.iter().eq(0..heaps.end));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn nimbers_follow_the_mex_rule(
        scale in prop::sample::select(&[1u64, 9, 300][..]),
        steps in prop::collection::vec(1..9u64, 1..9),
        len in 1..9000u64,
    ) {
        let removals = removals(&Vec::from_iter(steps.iter().map(|step| step * scale - step / 2)), len);
        let nimbers = subtraction_nimbers(removals.clone(), len, &Settings::default()).unwrap();
        prop_assert_eq!(Vec::from_iter(nimbers.iter()), naive_nimbers(&removals, len));
    }

    #[test]
    fn outcomes_follow_the_definition(
        scale in prop::sample::select(&[1u64, 30, 2000][..]),
        steps in prop::collection::vec(1..9u64, 1..9),
        run in prop::sample::select(&[0u64, 3, 400][..]),
        len in 1..300_000u64,
        convention: Convention,
    ) {
        // A run of small removals leaves few losing heaps.
        let far = removals(&Vec::from_iter(steps.iter().map(|step| step * scale - step / 2)), len);
        let removals: Vec<_> = (1..=run).chain(far.into_iter().filter(|&it| it > run)).collect();
        let mut expected = Vec::new();
        for heap in 0..len {
            let is_stuck = removals.first().is_none_or(|&least| heap < least);
            let wins = options(&removals, &expected).any(|value| value == 0);
            expected.push(u64::from(wins || (is_stuck && convention.is_misere())));
        }
        let outcomes = subtraction_outcomes(&removals, len, convention, &Settings::default()).unwrap();
        prop_assert!(outcomes.iter().eq(expected));
    }
}
