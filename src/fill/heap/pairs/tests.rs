//! Both kernels against the naive one, at every vector level and with one or several threads.

use proptest::prelude::*;

use super::sparse::certify::Context;
use super::*;
use crate::fill::heap::tests::{assert_at_every_level, fill, heap_rules, with_threads};
use crate::fill::naive;
use crate::rules::heap::HeapRules;
use crate::table::{RareMask, width_of};
use crate::testing::{every_level, seeded};

const TUNINGS: [Tuning; 2] = [Tuning::NARROW, Tuning::WIDE];

fn pairs_of(notation: &str) -> Option<Pairs> {
    if let HeapRules::Code(code) = heap_rules(notation) { Pairs::of(&code) } else { None }
}

fn moves_of(notation: &str) -> Moves {
    pairs_of(notation).unwrap().moves
}

fn naive(notation: &str, len: u64) -> Vec<u64> {
    naive::table(&heap_rules(notation), len)
}

fn at_level(index: usize) -> Settings {
    every_level().into_iter().cycle().nth(index).unwrap()
}

fn fill_dense(moves: &Moves, mut table: Packed, len: u64, settings: &Settings) -> Vec<u64> {
    let mut dense = Dense::default();
    let tuning = Tuning::for_vectors(has_wide_vectors(settings.vectors));
    while table.len() < len {
        dense.step(moves, &mut table, len, settings.vectors, tuning.sieve);
    }
    table.iter().collect()
}

/// Extends `prefix` to each of the `ends` in turn by the sparse kernel, whatever that costs, with
/// `mask` or else the best one.
fn fill_sparse(
    (moves, mask): (&Moves, Option<RareMask>),
    prefix: &[u64],
    ends: impl IntoIterator<Item = u64>,
    settings: &Settings,
) -> Vec<u64> {
    let (mut table, mut kept) = (Packed::from_iter(prefix.iter().copied()), None::<Sparse>);
    for len in ends {
        while table.len() < len {
            if !kept.as_mut().is_some_and(|sparse| sparse.resume(&table, len, settings)) {
                let best = Space::survey(moves, &table, u64::MAX).unwrap();
                let space =
                    Space::with_mask(moves, &table, mask.unwrap_or(best.mask), best.largest);
                let certifier = kept.and_then(|sparse| sparse.into_certifier(&table));
                kept = Some(Sparse::new(space, &table, certifier, WHOLE, settings));
            }
            let (before, mut observed) = (table.len() as usize, Vec::new());
            let mut observe = |values: &[u16]| observed.extend_from_slice(values);
            kept.as_mut().unwrap().step(&mut table, len, settings, &mut observe);
            assert!(table.iter().skip(before).eq(observed.into_iter().map(u64::from)));
        }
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
        prop_assert_eq!(fill(&heap_rules(&code), 1500, &at_level(level)), naive(&code, 1500));
    }

    /// Runs then end in mid-block, often just before a heap that needs a new plane.
    #[test]
    fn growing_in_short_steps_changes_nothing(code in any_code(), step in 1..40usize) {
        let Some(Pairs { moves, .. }) = pairs_of(&code) else { return Ok(()) };
        let (expected, ends) = (naive(&code, 900), (8..900).step_by(step).chain([900]));
        prop_assert_eq!(fill_sparse((&moves, None), &expected[..8], ends, &Settings::default()), expected);
    }

    /// A bad mask makes half the heaps rare, so this is mostly rollbacks.
    #[test]
    fn sparse_is_right_with_any_mask(code in any_code(), bits in 1..16u64, parity: bool, best: bool, start in 8..200usize, level in 0..4usize) {
        let Some(Pairs { moves, .. }) = pairs_of(&code) else { return Ok(()) };
        let expected = naive(&code, 700);
        let width = width_of(*expected[..start].iter().max().unwrap());
        let mask = RareMask { bits, parity: moves.parity.filter(|_| parity) };
        let mask = (!best && bits < 1 << width).then_some(mask);
        prop_assert_eq!(fill_sparse((&moves, mask), &expected[..start], [700], &at_level(level)), expected);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// The kernels only apply the mex rule, so any prefix will do: these have wide values.
    #[test]
    fn dense_sieves_wide_values(prefix in prop::collection::vec(prop_oneof![0..64u64, 0..30_000u64], 7000)) {
        let moves = moves_of("0.44");
        let expected = continued(&moves, prefix.clone(), 7070);
        let filled = with_threads(2, || fill_dense(&moves, prefix.into_iter().collect(), 7070, &Settings::default()));
        prop_assert_eq!(filled, expected);
    }
}

/// Visits the values of the options of a `heap` that is too large to be taken whole.
fn visit_options(moves: &Moves, values: &[u64], heap: usize, mut visit: impl FnMut(u64)) {
    moves.singles.iter().for_each(|removal| visit(values[heap - removal]));
    for split in &moves.splits {
        for small in 1..=split.largest_part(heap as u64) as usize {
            visit(values[small] ^ values[heap - split.removal - small]);
        }
    }
}

/// Continues `values` to `len` by the mex rule.
fn continued(moves: &Moves, mut values: Vec<u64>, len: usize) -> Vec<u64> {
    let mut mex = crate::nimber::Mex::default();
    for heap in values.len()..len {
        visit_options(moves, &values, heap, |value| mex.insert(value));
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
        let moves = moves_of(&code);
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
    code: &str,
    len: u64,
    tuning: Tuning,
    settings: &Settings,
) -> (Vec<u64>, Vec<Method>) {
    let (mut pairs, mut table) = (pairs_of(code).unwrap(), Packed::default());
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
    let moves = moves_of("0.6044");
    let expected = fill_dense(&moves, Packed::default(), 70_000, &Settings::default());
    for (tuning, memory, len) in
        [(Tuning::NARROW, 1_100_000, 45_000), (Tuning::WIDE, 1_900_000, 70_000)]
    {
        for (memory, last) in [(memory, Method::Sparse), (1 << 30, Method::Census)] {
            let (table, methods) =
                fill_tuned("0.6044", len, tuning, &Settings::default().with_memory(memory));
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
        let expected = naive(code, 5000);
        for (tuning, settings) in itertools::iproduct!(TUNINGS, every_level()) {
            let (table, methods) = fill_tuned(code, 5000, tuning, &settings);
            assert_eq!(methods.last(), Some(&last), "{code} with {tuning:?}");
            assert!(table == expected, "{code} with {tuning:?}");
        }
    }
}

/// What certifying `run` must find: the first heap that does not reach a rare value
/// below its own, and the least such value.
fn first_unreached(context: Context, run: &[u16]) -> Option<(usize, u16)> {
    let values = Vec::from_iter(context.table.iter().chain(run.iter().map(|&it| it.into())));
    (values.len() - run.len()..values.len()).enumerate().find_map(|(offset, heap)| {
        let mut seen = [false; 512];
        visit_options(context.moves, &values, heap, |value| seen[value as usize] = true);
        let is_unreached = |&it: &u64| context.mask.is_rare(heap as u64, it) && !seen[it as usize];
        (0..values[heap]).find(is_unreached).map(|value| (offset, value as u16))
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
        let moves = moves_of(&code);
        let mask = RareMask { bits: 1, parity: moves.parity.filter(|_| parity) };
        let (level, horizon, mut table) = (at_level(level).vectors, WHOLE, Packed::default());
        table.extend_from_slice(&values[..4000]);
        let mut certifier = Certifier::new(Context { moves: &moves, mask, table: &table, horizon, level }, 1 << 30);
        for count in cuts {
            let rest = &values[table.len() as usize..];
            let run = &rest[..count.min(rest.len())];
            let Some(&largest) = run.iter().max() else { break };
            let context = Context { moves: &moves, mask, table: &table, horizon, level };
            let expected = first_unreached(context, run);
            let refutation = certifier.certify(context, run, largest, goal);
            prop_assert_eq!(refutation.map(|it| (it.offset, it.value)), expected);
            table.extend_from_slice(&run[..expected.map_or(run.len(), |(offset, _)| offset)]);
            table.extend_from_slice(expected.map(|(_, value)| value).as_slice());
        }
    }
}

/// Splits that remove far more than the first do not share its sums, nor its block of marks.
#[test]
fn long_codes_match_naive() {
    let parts = [("0.6", "4"), ("4.1", "6"), ("0.454", "2")];
    for (gap, (start, end)) in itertools::iproduct!([29, 31, 32, 150], parts) {
        let code = format!("{start}{}{end}", "0".repeat(gap));
        let (moves, expected, settings) =
            (moves_of(&code), naive(&code, 1200), Settings::default());
        let sparse = fill_sparse((&moves, None), &expected[..200], [1200], &settings);
        assert!(sparse == expected, "{code}");
        assert!(fill_dense(&moves, Packed::default(), 1200, &settings) == expected, "{code}");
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
        let fill = |settings: &_| fill_dense(&moves_of(code), Packed::default(), 9000, settings);
        assert_at_every_level(code, &naive(code, 9000), fill);
    }
}

/// Long enough for every tier of terms, for both windows to slide and for threads to overlap.
#[test]
fn long_sparse_tables_match_dense_at_every_level() {
    for code in ["0.106", "0.104", "0.454", "0.354", "0.161", "0.127", "grundy"] {
        let expected = fill_dense(&moves_of(code), Packed::default(), 30_000, &Settings::default());
        assert_at_every_level(code, &expected, |settings| {
            fill(&heap_rules(code), 30_000, settings)
        });
    }
}

/// 0.14 has rare heaps up to 178727, far beyond the reach that little memory allows.
#[test]
fn remote_terms_give_the_same_table() {
    let expected = fill(&heap_rules("0.14"), 200_000, &Settings::default());
    let (moves, settings) = (moves_of("0.14"), Settings::default().with_memory(1));
    assert!(fill_sparse((&moves, None), &expected[..40_000], [200_000], &settings) == expected);
}

/// Officers has 1584 rare heaps, counting heap 0, in J. P. Grossman's table of 1.4·10¹⁴ heaps.
#[test]
fn finds_the_rare_heaps_of_officers() {
    let table = Packed::from_iter(fill(&heap_rules("officers"), 25_000, &Settings::default()));
    assert_eq!(Space::survey(&moves_of("officers"), &table, u64::MAX).unwrap().rare.len(), 1583);
}
