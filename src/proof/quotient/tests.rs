//! Quotients against brute force, the verifier against damaged monoids, and the theorem against
//! searches that go far beyond its bound.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::verifier::verify;
use super::*;
use crate::fill::naive::Oracle;
use crate::fill::quotient::{Budget, CandidateSearch, Heaps};
use crate::game::Game;
use crate::pattern::Periodicity;
use crate::rules::file::tests::heap_file;
use crate::settings::Settings;
use crate::testing::seeded;

fn quotient(game: &Game, last: u64, steps: u64) -> Quotient {
    let (mut prover, settings) =
        (QuotientProver::new(&*game.rules).unwrap().unwrap(), Settings::default());
    let _ = prover.search(last, steps, &settings, |_| Ok(()));
    prover.quotient(&settings).unwrap().unwrap()
}

/// The heaps up to `last` and their candidate, found without the theorem.
fn searched(game: &Game, last: u64) -> Option<(Heaps<'_>, Candidate)> {
    let (settings, mut search) = (Settings::default(), CandidateSearch::default());
    let (mut heaps, mut budget) =
        (Heaps::new(&*game.rules).ok()??, Budget::new(1 << 30, &settings));
    (0..=last).try_for_each(|_| heaps.add_size(&mut budget)).ok()?;
    (0..heaps.moves.len()).try_for_each(|_| search.add_heap(&heaps.moves, &mut budget)).ok()?;
    Some((heaps, search.candidate().clone()))
}

fn sample(strategy: impl Strategy<Value = String>, count: usize) -> Vec<String> {
    let mut runner = TestRunner::new(seeded(1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

fn codes(count: usize) -> Vec<Game> {
    let codes = prop_oneof![4 => "[04]\\.[0-7]{2,4}", 1 => "0\\.[0-9A-F]{2}", 1 => "0\\.[4-7]![0-7]=?[0-7]"];
    sample(codes, count).iter().filter_map(|code| Game::parse(code).ok()).collect()
}

/// Rule files with one or two kinds of heap, in which play ends.
fn rule_files(count: usize) -> Vec<Game> {
    let games = sample(heap_file(), count)
        .into_iter()
        .map(|text| Game::from_rules("test.game", &text).unwrap());
    let ends =
        |game: &Game| crate::table(game, &crate::Bounds::up_to(20), &Settings::default()).is_ok();
    games.filter(ends).collect()
}

#[test]
fn every_sum_of_three_heaps_has_the_outcome_that_brute_force_gives() {
    let mut wild = 0;
    for game in codes(60).into_iter().chain(rule_files(40)) {
        let (found, mut naive) = (quotient(&game, 8, 2_000_000), Oracle::new(&*game.rules));
        let heaps = (0..=found.last_heap() as i64).flat_map(|size| [[0, size], [1, size]]);
        let heaps = heaps.filter(|heap| (heap[0] as usize) < found.kinds);
        let heaps = heaps.map(|heap| heap[2 - game.rules.dimension()..].to_vec());
        let heaps: Vec<_> = heaps.filter(|heap| found.class(heap).is_some()).collect();
        for (index, a) in heaps.iter().enumerate() {
            for (b, c) in
                heaps[..=index].iter().flat_map(|b| heaps.iter().take(6).map(move |c| (b, c)))
            {
                let class = found.product([a, b, c].into_iter().map(|heap| &heap[..])).unwrap();
                let sum = vec![a.clone(), b.clone(), c.clone()];
                assert_eq!(
                    found.outcome(class),
                    naive.misere_outcome(sum),
                    "{}: {a:?} {b:?} {c:?}",
                    game.canonical()
                );
            }
        }
        wild += usize::from(found.monoid().monoid.order > 6);
    }
    assert!(wild > 20, "only {wild} quotients were larger than that of *2");
}

/// A quotient in the order of least positions is unique, so any change must be refused.
#[test]
fn the_verifier_refuses_every_monoid_that_differs_in_one_place() {
    for (code, last) in [("0.123", 12), ("0.77", 9), ("0.75", 8), ("0.07", 14)] {
        let game = Game::parse(code).unwrap();
        let (heaps, right) = searched(&game, last).unwrap();
        let passes = |change: &dyn Fn(&mut Candidate)| {
            let mut candidate = right.clone();
            change(&mut candidate);
            let passes = verify(&candidate, &heaps.moves, &Settings::default()).is_ok();
            assert_eq!(passes, candidate == right, "{code}: {candidate:?}");
        };
        let order = right.monoid.order;
        for x in 0..order {
            passes(&|it| it.in_p[x] ^= true);
            (0..=last as usize).for_each(|heap| passes(&|it| it.pretending[heap] = x as Element));
            for place in x * order..(x + 1) * order {
                passes(&|it| it.monoid.products[place] = (place * 7 % (order + 1)) as Element);
            }
        }
        passes(&|it| it.in_p.push(false));
    }
}

/// The next heap is given each class of a monoid that is too small for it. Some of these go wrong
/// only in a sum of several heaps.
#[test]
fn the_verifier_refuses_every_class_for_a_heap_at_which_the_quotient_grows() {
    let mut without_winning_move = 0;
    for game in codes(60) {
        for stage in quotient(&game, 14, 300_000).growth() {
            let (heaps, _) = searched(&game, stage.heap).unwrap();
            let (_, before) = searched(&game, stage.heap - 1).unwrap();
            for class in 0..before.monoid.order as Element {
                let mut candidate = before.clone();
                candidate.pretending.push(class);
                let flaw = verify(&candidate, &heaps.moves, &Settings::default()).unwrap_err();
                without_winning_move += usize::from(flaw.to_string().contains("no move into P"));
            }
        }
    }
    assert!(without_winning_move > 100, "{without_winning_move}");
}

#[test]
fn every_proved_period_holds_four_times_as_far_as_its_proof() {
    let mut proofs = [0, 0];
    for game in codes(120).into_iter().chain(rule_files(120)) {
        // The least last heap that gives a proof puts the theorem's bound to the test.
        let Some(repeat) = quotient(&game, 63, 300_000).repeat else { continue };
        let Periodicity { preperiod, period, .. } = repeat.pattern;
        let mut earlier = (preperiod + period..=63).map(|last| quotient(&game, last, 300_000));
        let proved = earlier.find(|it| it.repeat.is_some()).unwrap();
        let (heaps, candidate) = searched(&game, 4 * proved.last_heap() + 8).unwrap();
        assert_eq!(candidate.monoid, proved.candidate.monoid, "{}", game.canonical());
        for (place, number) in heaps.listed.iter().enumerate() {
            let class = proved.class_of(place % heaps.kinds, (place / heaps.kinds) as u64);
            assert_eq!(
                class,
                number.map(|it| candidate.pretending[it as usize]),
                "{}",
                game.canonical()
            );
        }
        proofs[heaps.kinds - 1] += 1;
    }
    assert!(proofs[0] > 40 && proofs[1] > 10, "{proofs:?}");
}
