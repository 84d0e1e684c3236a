//! Both kernels against the naive one, at every vector level and with one or several threads.

use proptest::prelude::*;

use super::sparse::certify::Context;
use super::*;
use crate::fill::heap::tests::{every_level_and_pool, with_threads};
use crate::fill::{HeapFill, naive};
use crate::game::Game;
use crate::rules::heap::HeapRules;
use crate::table::RareMask;
use crate::testing::{every_level, seeded};

const TUNINGS: [Tuning; 2] = [Tuning::NARROW, Tuning::WIDE];

fn rules_of(notation: &str) -> (HeapRules, Option<Moves>) {
    let rules = Game::parse(notation).unwrap().rules.heap_rules().unwrap().clone();
    let moves = match &rules {
        HeapRules::Code(code) => Moves::of(code),
        _ => None,
    };
    (rules, moves)
}

fn fill(rules: &HeapRules, len: u64, settings: &Settings) -> Vec<u64> {
    let mut fill = HeapFill::new(rules);
    fill.grow(len, settings).unwrap();
    fill.values().iter().collect()
}

fn fill_dense(moves: &Moves, mut table: Packed, len: u64, settings: &Settings) -> Vec<u64> {
    let mut dense = Dense::default();
    let tuning = Tuning::for_vectors(has_wide_vectors(settings.vectors));
    while table.len() < len {
        dense.step(moves, &mut table, len, settings.vectors, tuning.sieve);
    }
    table.iter().collect()
}

/// One step of the sparse kernel whatever it costs, with `mask` or else the best one.
fn step_sparse(
    mut kept: Option<Sparse>,
    moves: &Moves,
    table: &mut Packed,
    len: u64,
    mask: Option<RareMask>,
    settings: &Settings,
) -> Sparse {
    if !kept.as_mut().is_some_and(|sparse| sparse.resume(moves, table, len, settings)) {
        let mut space = Space::survey(moves, table, u64::MAX).unwrap();
        if let Some(mask) = mask {
            space = Space::with_mask(table, mask, space.largest);
        }
        let certifier = kept.and_then(|sparse| sparse.into_certifier(table));
        kept = Some(Sparse::new(moves, space, table, certifier, settings));
    }
    let (mut sparse, mut observed) = (kept.unwrap(), Vec::new());
    let before = table.len() as usize;
    sparse.step(moves, table, len, settings, &mut |values| observed.extend_from_slice(values));
    assert!(table.iter().skip(before).eq(observed.into_iter().map(u64::from)));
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
    fn the_engine_matches_naive(code in any_code(), level in 0..4usize) {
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
    fn sparse_is_right_with_any_mask(code in any_code(), bits in 1..16u64, parity: bool, best: bool, start in 8..200u64, level in 0..4usize) {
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
        let moves = rules_of("0.44").1.unwrap();
        let expected = continued(&moves, prefix.clone(), 7070);
        let filled = with_threads(2, || fill_dense(&moves, prefix.into_iter().collect(), 7070, &Settings::default()));
        prop_assert_eq!(filled, expected);
    }
}

/// Continues `values` to `len` by the mex rule, for heaps that are too large to be taken whole.
fn continued(moves: &Moves, mut values: Vec<u64>, len: usize) -> Vec<u64> {
    let mut mex = crate::nimber::Mex::default();
    for heap in values.len()..len {
        moves.singles.iter().for_each(|removal| mex.insert(values[heap - removal]));
        for split in &moves.splits {
            for small in 1..=split.largest_part(heap as u64) as usize {
                mex.insert(values[small] ^ values[heap - split.removal - small]);
            }
        }
        values.push(mex.take());
    }
    values
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Each value is reached by few splits here, so one that is left out shows.
    #[test]
    fn a_census_changes_no_value(
        code in "(0|4!)\\.(6|06|4!|44|024!|605|3772)",
        prefix in prop::collection::vec(0..512u64, 2500),
        masks in prop::collection::vec(prop::option::weighted(0.9, (1..512u64, any::<bool>())), 3),
        threads in 1..3usize,
        tuning in prop::sample::select(&TUNINGS),
    ) {
        let moves = rules_of(&code).1.unwrap();
        let (mut table, mut dense) = (prefix.iter().copied().collect::<Packed>(), Dense::default());
        for (mask, len) in masks.into_iter().zip([2600, 2700, 2800]) {
            let mask = mask.map(|(bits, parity)| RareMask { bits, parity: moves.parity.filter(|_| parity) });
            // So costly a heap is worth sharing.
            dense.census = mask.map(|mask| (mask, 1e5));
            with_threads(threads, || while table.len() < len {
                dense.step(&moves, &mut table, len, fearless_simd::Level::new(), tuning.sieve);
            });
        }
        prop_assert_eq!(table.iter().collect::<Vec<_>>(), continued(&moves, prefix, 2800));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Dense,
    Census,
    Sparse,
}

/// The table of `len` heaps, and the methods that filled it in turn.
fn fill_tuned(
    moves: &Moves,
    len: u64,
    tuning: Tuning,
    settings: &Settings,
) -> (Vec<u64>, Vec<Method>) {
    struct Unused;
    impl Kernel for Unused {
        fn step(&mut self, _: &mut Packed, _: u64, _: &Settings) -> Result<()> {
            unreachable!("the values fit sixteen bits")
        }
    }
    let (mut pairs, mut table) = (Pairs::new(moves.clone(), Box::new(Unused)), Packed::default());
    let mut methods = Vec::new();
    while table.len() < len {
        pairs.step_with(&mut table, len, tuning, settings).unwrap();
        methods.push(match (&pairs.sparse, pairs.dense.census) {
            (Some(_), _) => Method::Sparse,
            (None, Some(_)) => Method::Census,
            (None, None) => Method::Dense,
        });
    }
    methods.dedup();
    (table.iter().collect(), methods)
}

/// 0.6044 has few rare heaps and large values. Wide vectors put off its census.
#[test]
fn a_census_gives_way_to_the_sparse_kernel_when_memory_is_short() {
    let moves = rules_of("0.6044").1.unwrap();
    let expected = fill_dense(&moves, Packed::default(), 70_000, &Settings::default());
    for (tuning, memory, len) in
        [(Tuning::NARROW, 1_100_000, 45_000), (Tuning::WIDE, 1_900_000, 70_000)]
    {
        for (memory, last) in [(memory, Method::Sparse), (1 << 30, Method::Census)] {
            let (table, methods) =
                fill_tuned(&moves, len, tuning, &Settings::default().with_memory(memory));
            assert!(
                methods.contains(&Method::Census) && methods.ends_with(&[last]),
                "{methods:?} in {memory} bytes with {tuning:?}"
            );
            assert!(table == expected[..len as usize]);
        }
    }
}

#[test]
fn every_tuning_makes_the_same_choices_with_any_vectors() {
    for (code, last) in [("0.007", Method::Dense), ("0.106", Method::Sparse)] {
        let (rules, moves) = rules_of(code);
        let (moves, expected) = (moves.unwrap(), naive::table(&rules, 5000));
        for (tuning, settings) in
            TUNINGS.into_iter().flat_map(|it| std::iter::repeat(it).zip(every_level()))
        {
            let (table, methods) = fill_tuned(&moves, 5000, tuning, &settings);
            assert_eq!(methods.last(), Some(&last), "{code} with {tuning:?}");
            assert!(table == expected, "{code} with {tuning:?}");
        }
    }
}

/// What certifying `run` after `prefix` must find: the first heap that does not reach a rare value
/// below its own, and the least such value.
fn first_unreached(
    moves: &Moves,
    mask: RareMask,
    prefix: &[u16],
    run: &[u16],
) -> Option<(usize, u16)> {
    let values = [prefix, run].concat();
    (prefix.len()..values.len()).find_map(|heap| {
        let mut seen = [false; 512];
        moves.singles.iter().for_each(|removal| seen[usize::from(values[heap - removal])] = true);
        for split in &moves.splits {
            for small in 1..=split.largest_part(heap as u64) as usize {
                seen[usize::from(values[small] ^ values[heap - split.removal - small])] = true;
            }
        }
        let is_unreached =
            |&value: &u16| mask.is_rare(heap as u64, value.into()) && !seen[usize::from(value)];
        (0..values[heap]).find(is_unreached).map(|value| (heap - prefix.len(), value))
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Real games refute too seldom to show a witness that covers the wrong heap. These values
    /// follow no rule, and about one heap in a few hundred lacks one of the values from 16 on.
    #[test]
    fn the_certifier_refutes_what_plain_search_does(
        code in "0\\.(6|06|4!|44|024!)",
        values in prop::collection::vec(prop_oneof![55 => 0..16u16, 1 => 16..32u16], 9000),
        cuts in prop::collection::vec(1..2500usize, 12),
        parity: bool,
        goal in prop_oneof![Just(9000u64), Just(1 << 40)],
        level in 0..4usize,
    ) {
        let moves = rules_of(&code).1.unwrap();
        let mask = RareMask { bits: 1, parity: moves.parity.filter(|_| parity) };
        let levels = every_level();
        let level = levels[level % levels.len()].vectors;
        let mut accepted = values[..4000].to_vec();
        let mut table: Packed = accepted.iter().map(|&value| u64::from(value)).collect();
        let context = Context { moves: &moves, mask, table: &table, horizon: u64::MAX, level };
        let mut certifier = Certifier::new(context, 1 << 30);
        for count in cuts {
            let run = &values[accepted.len()..values.len().min(accepted.len() + count)];
            let Some(&largest) = run.iter().max() else { break };
            let expected = first_unreached(&moves, mask, &accepted, run);
            let context = Context { moves: &moves, mask, table: &table, horizon: u64::MAX, level };
            let refutation = certifier.certify(context, run, largest, goal);
            prop_assert_eq!(refutation.map(|it| (it.offset, it.value)), expected);
            accepted.extend(&run[..expected.map_or(run.len(), |(offset, _)| offset)]);
            accepted.extend(expected.map(|(_, value)| value));
            table.extend_from_slice(&accepted[table.len() as usize..]);
        }
    }
}

/// Splits that remove far more than the first do not share its sums, nor its block of marks.
#[test]
fn long_codes_match_naive() {
    for gap in [29, 31, 32, 150] {
        for (start, end) in [("0.6", "4"), ("4.1", "6"), ("0.454", "2")] {
            let code = format!("{start}{}{end}", "0".repeat(gap));
            let (rules, moves) = rules_of(&code);
            let (moves, settings) = (moves.unwrap(), Settings::default());
            let expected = naive::table(&rules, 1200);
            let prefix = expected[..200].iter().copied().collect();
            assert!(fill_sparse(&moves, prefix, 1200, None, &settings) == expected, "{code}");
            assert!(fill_dense(&moves, Packed::default(), 1200, &settings) == expected, "{code}");
        }
    }
}

#[cfg(target_arch = "aarch64")]
#[test]
fn arm_runs_on_neon() {
    assert!(Settings::default().vectors.as_neon().is_some());
}

#[test]
fn long_dense_tables_match_naive_at_every_level() {
    for code in ["0.007", "0.76", "4!.06"] {
        let (rules, moves) = rules_of(code);
        let expected = naive::table(&rules, 9000);
        for (threads, settings) in every_level_and_pool() {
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
        for (threads, settings) in every_level_and_pool() {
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
