//! Both kernels against the naive one, at every vector level and with one or several threads.

use proptest::prelude::*;

use super::*;
use crate::fill::{HeapFill, naive};
use crate::game::Game;
use crate::game::heap::HeapRules;
use crate::table::RareMask;
use crate::testing::seeded;

fn rules_of(notation: &str) -> (HeapRules, Option<Moves>) {
    let rules = Game::parse(notation).unwrap().rules.heap_rules().unwrap().clone();
    let moves = match &rules {
        HeapRules::Code(code) => Moves::of(code),
        _ => None,
    };
    (rules, moves)
}

/// Settings for each vector level that this machine can run.
fn every_level() -> Vec<Settings> {
    let best = fearless_simd::Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [best.as_sse2().map(fearless_simd::Level::Sse2), Some(best)];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(best)];
    levels
        .into_iter()
        .flatten()
        .map(|vectors| Settings { vectors, ..Settings::default() })
        .collect()
}

fn with_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

fn fill(rules: &HeapRules, len: u64, settings: &Settings) -> Vec<u64> {
    let mut fill = HeapFill::new(rules);
    fill.grow(len, settings).unwrap();
    fill.values().iter().collect()
}

fn fill_dense(moves: &Moves, mut table: Packed, len: u64, settings: &Settings) -> Vec<u64> {
    let mut dense = Dense::default();
    while table.len() < len {
        dense.step(moves, &mut table, len, settings.vectors);
    }
    table.iter().collect()
}

/// One step of the sparse kernel whatever it costs, with `mask` or else the best one.
fn step_sparse(
    kept: Option<Sparse>,
    moves: &Moves,
    table: &mut Packed,
    len: u64,
    mask: Option<RareMask>,
    settings: &Settings,
) -> Sparse {
    let mut sparse =
        kept.and_then(|sparse| sparse.resume(moves, table, len, settings)).unwrap_or_else(|| {
            let mut space = Space::survey(moves, table, u64::MAX).unwrap();
            if let Some(mask) = mask {
                space = Space::with_mask(table, mask, space.largest);
            }
            Sparse::new(moves, space, table, settings)
        });
    sparse.step(moves, table, len, settings);
    sparse
}

fn fill_sparse(
    moves: &Moves,
    mut table: Packed,
    len: u64,
    mask: Option<RareMask>,
    settings: &Settings,
) -> Vec<u64> {
    let mut kept = None;
    while table.len() < len {
        kept = Some(step_sparse(kept, moves, &mut table, len, mask, settings));
    }
    table.iter().collect()
}

fn any_code() -> impl Strategy<Value = String> {
    r"(0|0|4|4!)\.([0-7]|[0-3]|[4-7]!){1,5}"
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_engine_matches_naive(code in any_code(), level in 0..2usize) {
        let (rules, _) = rules_of(&code);
        let levels = every_level();
        prop_assert_eq!(fill(&rules, 1500, &levels[level % levels.len()]), naive::table(&rules, 1500));
    }

    /// Runs then end in mid-block, often just before a heap that needs a new plane.
    #[test]
    fn growing_in_short_steps_changes_nothing(code in any_code(), step in 1..40u64) {
        let (rules, moves) = rules_of(&code);
        let Some(moves) = moves else { return Ok(()) };
        let expected = naive::table(&rules, 900);
        let mut table: Packed = expected[..8].iter().copied().collect();
        let mut kept = None;
        while table.len() < 900 {
            let len = (table.len() + step).min(900);
            kept = Some(step_sparse(kept, &moves, &mut table, len, None, &Settings::default()));
        }
        prop_assert_eq!(table.iter().collect::<Vec<_>>(), expected);
    }

    /// A bad mask makes half the heaps rare, so this is mostly rollbacks.
    #[test]
    fn sparse_is_right_with_any_mask(code in any_code(), bits in 1..16u64, parity: bool, best: bool, start in 8..200u64, level in 0..2usize) {
        let (rules, moves) = rules_of(&code);
        let Some(moves) = moves else { return Ok(()) };
        let expected = naive::table(&rules, 700);
        let prefix: Packed = expected[..start as usize].iter().copied().collect();
        let mask = RareMask { bits, parity: moves.parity.filter(|_| parity) };
        let mask = (!best && bits < 1 << prefix.width()).then_some(mask);
        let levels = every_level();
        prop_assert_eq!(fill_sparse(&moves, prefix, 700, mask, &levels[level % levels.len()]), expected);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// The kernels only apply the mex rule, so any prefix will do: these have wide values.
    #[test]
    fn dense_sieves_wide_values(prefix in prop::collection::vec(prop_oneof![0..64u64, 0..30_000u64], 7000)) {
        let (_, moves) = rules_of("0.44");
        let mut expected = prefix.clone();
        let mut mex = crate::nimber::Mex::default();
        for heap in 7000..7070 {
            for total in [heap - 1, heap - 2] {
                (1..total).for_each(|small| mex.insert(expected[small] ^ expected[total - small]));
            }
            expected.push(mex.take());
        }
        let filled = with_threads(2, || fill_dense(&moves.unwrap(), prefix.into_iter().collect(), 7070, &Settings::default()));
        prop_assert_eq!(filled, expected);
    }
}

#[test]
fn long_dense_tables_match_naive_at_every_level() {
    for code in ["0.007", "0.76", "4!.06"] {
        let (rules, moves) = rules_of(code);
        let expected = naive::table(&rules, 9000);
        for (threads, settings) in (1..).zip(every_level()) {
            let filled = with_threads(threads, || {
                fill_dense(moves.as_ref().unwrap(), Packed::default(), 9000, &settings)
            });
            assert!(filled == expected, "{code} at {:?}", settings.vectors);
        }
    }
}

/// Long enough for every tier of terms, for both windows to slide and for threads to overlap.
#[test]
fn long_sparse_tables_match_dense_at_every_level() {
    for code in ["0.106", "0.104", "0.454", "0.354", "0.161", "0.127", "grundy"] {
        let (rules, moves) = rules_of(code);
        let expected = fill_dense(&moves.unwrap(), Packed::default(), 30_000, &Settings::default());
        for (threads, settings) in (1..).zip(every_level()) {
            let filled = with_threads(threads, || fill(&rules, 30_000, &settings));
            assert!(filled == expected, "{code} at {:?}", settings.vectors);
        }
    }
}

/// 0.14 has rare heaps up to 178727, far beyond the reach that little memory allows.
#[test]
fn remote_terms_give_the_same_table() {
    let (rules, moves) = rules_of("0.14");
    let expected = fill(&rules, 200_000, &Settings::default());
    let prefix = expected[..40_000].iter().copied().collect();
    assert!(
        fill_sparse(&moves.unwrap(), prefix, 200_000, None, &Settings::default().with_memory(1))
            == expected
    );
}

/// Officers has 1584 rare heaps, counting heap 0, in J. P. Grossman's table of 1.4·10¹⁴ heaps.
#[test]
fn finds_the_rare_heaps_of_officers() {
    let (rules, moves) = rules_of("officers");
    let table: Packed = fill(&rules, 25_000, &Settings::default()).into_iter().collect();
    assert_eq!(Space::survey(&moves.unwrap(), &table, u64::MAX).unwrap().rare.len(), 1583);
}
