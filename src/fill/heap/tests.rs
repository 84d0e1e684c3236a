//! Every kernel against the definition.

use proptest::prelude::*;

use super::*;
use crate::fill::naive;
use crate::game::Game;
use crate::testing::{every_level, seeded};

pub(super) fn heap_rules(notation: &str) -> HeapRules {
    Game::parse(notation).unwrap().rules.heap_rules().unwrap().clone()
}

pub(super) fn fill(rules: &HeapRules, len: u64, settings: &Settings) -> Vec<u64> {
    let mut fill = HeapFill::new(rules);
    fill.grow(len, settings).unwrap();
    fill.values().iter().collect()
}

/// Checks `fill` at the best level on two threads and on many, and then at every level on one.
pub(super) fn assert_at_every_level(
    game: &str,
    expected: &[u64],
    fill: impl Fn(&Settings) -> Vec<u64> + Sync,
) {
    let shared = [2, 16].map(|threads| (threads, Settings::default()));
    for (threads, settings) in shared.into_iter().chain(every_level().into_iter().map(|it| (1, it)))
    {
        let filled = with_threads(threads, || fill(&settings));
        assert!(filled == expected, "{game} at {:?}", settings.vectors);
    }
}

pub(super) fn with_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// Fills `len` heaps in uneven stages, starting a fresh kernel from a prefix of `resumed` heaps.
fn assert_matches_naive(game: &str, len: u64, resumed: u64) {
    let rules = &heap_rules(game);
    let expected = naive::table(rules, len);
    for prefix in [0, resumed.min(len)] {
        let mut fill = HeapFill::new(rules);
        fill.table.extend_from_slice(&expected[..prefix as usize]);
        for stage in [1, len / 5, len / 2, len] {
            fill.grow(stage, &Settings::default()).unwrap();
        }
        assert_eq!(fill.values().iter().collect::<Vec<_>>(), expected, "{game} from {prefix}");
    }
}

/// Codes of such digits, with modifiers, and sometimes a tail.
fn codes(before_point: &str, digit: &str) -> impl Strategy<Value = String> + use<> {
    let digit = format!("(({digit})[!?=]?)");
    let code = format!(r"({before_point})[!?=]?\.{digit}{{1,4}}(\[{digit}{{1,3}}\])?");
    prop::string::string_regex(&code).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn subtraction_and_all_but(game in r"(sub|allbut):(([1-9]|[1-7][0-9]|[1-9]\.\.[1-9][0-9]),){1,5}", resumed in 0..400u64) {
        assert_matches_naive(&game, 400, resumed);
    }

    #[test]
    fn codes_that_never_split(game in codes("0", "[0-3]"), resumed in 0..200u64) {
        assert_matches_naive(&game, 200, resumed);
    }

    #[test]
    fn codes_that_split_in_two(game in codes("[04]", "[0-7]"), resumed in 0..140u64) {
        assert_matches_naive(&game, 140, resumed);
    }

    #[test]
    fn codes_that_split_in_three(game in codes("[0048C]", "[0-9A-F]"), resumed in 0..70u64) {
        assert_matches_naive(&game, 70, resumed);
    }

    #[test]
    fn codes_with_modifiers_inside_lists(game in r"0\.(\{([01],)?(2[!=]?,)?(3[!?=]?,)?(4[!?=]?,)?(5[!?=]?\+?)?\}){1,3}(\[\{2[!=]?,3[!?=]?\+?\}\])?", resumed in 0..18u64) {
        assert_matches_naive(&game, 18, resumed);
    }

    #[test]
    fn codes_that_split_in_many(game in codes(r"[0GK]|\{[2-4]\+\}", r"[0-9A-V]|\{[0-5]?,[0-6]\+?\}"), resumed in 0..22u64) {
        assert_matches_naive(&game, 22, resumed);
    }
}

#[test]
fn values_beyond_one_word() {
    for game in ["0.3F", "0.F?F", "C!.[3]", "0.[F]", "0.V"] {
        assert_matches_naive(game, 150, 100);
    }
}

/// Sets of 256 values or more are moved by vector instructions, and threads share the heaps.
#[test]
fn large_values_at_every_level_and_on_many_threads() {
    for (game, len) in [("0.FF", 330), ("0.F?F", 330), ("0.3F", 560), ("0.{2,3!}F", 330)] {
        let rules = &heap_rules(game);
        assert_at_every_level(game, &naive::table(rules, len), |settings| {
            fill(rules, len, settings)
        });
    }
}

#[test]
fn long_tables_of_sets() {
    for game in ["sub:squares", "sub:primes", "sub:fibonacci", "sub:factorials", "nim", "lasker"] {
        assert_matches_naive(game, 2500, 1100);
    }
    assert_matches_naive("sub:2,5..9,40", 20_000, 7000);
}
