use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::fill::naive::Oracle;
use crate::rules::file::slides::tests::{WYTHOFF, compiled, sliding_table};
use crate::table::Bounds;

/// Checks the sieve against the definition, and tells whether it took the rules.
fn is_sieved(text: &str, bounds: &Bounds, convention: Convention, settings: &Settings) -> bool {
    let [early, late] =
        [0, u64::MAX].map(|it| is_sieved_with(text, (bounds, it), convention, settings));
    assert_eq!(early, late, "{text}");
    early
}

/// As [`is_sieved`], where the moves are compiled after so many steps.
fn is_sieved_with(
    text: &str,
    (bounds, compile_after): (&Bounds, u64),
    convention: Convention,
    settings: &Settings,
) -> bool {
    let rules = compiled(text);
    let sieve = Sieve::new(&rules, &rules.axes(bounds).unwrap(), convention, settings);
    let sieve = sieve.map(|sieve| Sieve { compile_after, ..sieve });
    let Some(sieved) = sieve.and_then(|sieve| sieve.run(0, settings).unwrap()) else {
        return false;
    };
    let (shape, mut oracle, mut expected) =
        (rules.shape(bounds).unwrap(), Oracle::new(&rules), Vec::new());
    shape.for_each(&mut |position| {
        let loses = !oracle.wins(position, convention);
        assert_eq!(sieved.loses(position), Some(loses), "{position:?} in\n{text}");
        expected.extend(loses.then(|| position.to_vec()));
    });
    let mut losing = Vec::new();
    sieved.for_each(|position| losing.push(position.to_vec()));
    if !sieved.is_in_order() {
        losing.sort();
    }
    assert_eq!((losing, sieved.existing), (expected, shape.len()), "{text}");
    true
}

#[test]
fn wythoffs_pairs_take_memory_in_proportion_to_the_side() {
    let (rules, settings) = (compiled(WYTHOFF), Settings::default().with_memory(1 << 20));
    let axes = rules.axes(&Bounds::up_to(50_000)).unwrap();
    let sieved =
        Sieve::new(&rules, &axes, Convention::Normal, &settings).unwrap().run(0, &settings);
    let mut losing = BTreeSet::new();
    sieved.unwrap().unwrap().for_each(|position| _ = losing.insert((position[0], position[1])));
    let pairs = (0i64..).map(|k| ((k + (5 * k * k).isqrt()) / 2, k)).map(|(a, k)| (a, a + k));
    let pairs = pairs.take_while(|pair| pair.1 <= 50_000).flat_map(|(a, b)| [(a, b), (b, a)]);
    assert_eq!(losing, pairs.collect());
}

#[test]
fn rows_of_many_words_are_right() {
    let (bounds, settings) = (Bounds::default().with_to([5, 200]), Settings::default());
    for text in [
        "(x, y) -> (x, y - k) for k in 1..y if k % 70 == 0\n(x, y) -> (x - 1, y - 65)",
        "(x, y) -> (x - k, y - l) for k in 1..x for l in 30 * k..40 * k\n(x, y) -> (x, y - 3)",
        "(x, y) -> (x - k, y - 2 * l) for k in 1..x for l in 33..y\n(x, y) -> (x, y - 2 * k) for k in 1..y",
    ] {
        assert!(is_sieved(text, &bounds, Convention::Normal, &settings));
    }
}

#[test]
fn a_move_that_does_not_slide_can_read_the_list() {
    let text = format!("{WYTHOFF}(x, y) -> (x - k, y // 2) for k in 1..x");
    let (rules, settings) = (compiled(&text), Settings::default().with_memory(1200));
    let axes = rules.axes(&Bounds::up_to(50)).unwrap();
    assert!(Sieve::new(&rules, &axes, Convention::Normal, &settings).unwrap().is_sparse);
    assert!(is_sieved(&text, &Bounds::up_to(50), Convention::Normal, &settings));
}

#[test]
fn a_cycle_or_a_move_ahead_is_left_to_the_general_path() {
    for text in ["(x, y) -> (x - k, y) for k in 0..x", "(x, y) -> (y, x) if x < y"] {
        assert!(!is_sieved(text, &Bounds::up_to(9), Convention::Normal, &Settings::default()));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn the_sieve_agrees_with_the_definition((text, bounds) in sliding_table(16), convention: Convention) {
        let is_sieved = is_sieved(&text, &bounds, convention, &Settings::default());
        let raises = ["x + ", "y + ", "z + "].iter().any(|sum| text.contains(sum));
        prop_assert!(is_sieved || raises, "{}", text);
    }
}
