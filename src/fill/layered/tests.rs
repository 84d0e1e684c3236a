use proptest::prelude::*;

use super::*;
use crate::fill::{PositionSearch, naive};
use crate::game::Game;
use crate::nimber::Convention;
use crate::table::Bounds;
use crate::testing::seeded;

/// The engine with and without line sets, the search and the public table, against the definition.
fn agrees_with_the_definition(notation: &str, bounds: &Bounds, convention: Convention) {
    let (game, settings) =
        (Game::parse(notation).unwrap().with_convention(convention), Settings::default());
    let rules = &*game.rules;
    let table = crate::table(&game, bounds, &settings).unwrap();
    let (mut oracle, mut search) =
        (naive::Oracle::new(rules), PositionSearch::new(rules, &settings));
    for (position, value) in table.iter_positions().zip(table.values.iter()) {
        if convention.is_misere() {
            assert_eq!(value == 1, oracle.wins(&position, convention), "{position:?}");
        } else {
            assert_eq!(value, oracle.nimber(&position), "{position:?}");
            assert_eq!(value, search.nimber(&position).unwrap(), "{position:?}");
        }
    }
    if !rules.splits() {
        lines_change_nothing(&game, bounds);
    }
}

fn lines_change_nothing(game: &Game, bounds: &Bounds) {
    let plan = || game.rules.plan(bounds).unwrap().unwrap();
    let [with, without] = [plan(), Plan { lines: None, ..plan() }].map(|plan| {
        fill(&*game.rules, plan, game.convention.into(), &Settings::default()).unwrap()
    });
    assert!(with.iter().eq(without.iter()), "{game}");
}

fn case() -> impl Strategy<Value = (String, Bounds)> {
    let bounds = |count: usize, span: u64| {
        prop::collection::vec((prop_oneof![Just(0), 0..4u64], 0..span), count).prop_map(|ranges| {
            let bounds = Bounds::default().with_from(ranges.iter().map(|range| range.0));
            bounds.with_to(ranges.iter().map(|range| range.0 + range.1))
        })
    };
    prop_oneof![
        (1..5usize).prop_flat_map(move |heaps| (Just(format!("nim:{heaps}")), bounds(heaps, 4))),
        (1..5usize)
            .prop_flat_map(move |count| (Just(format!("markers:{count}")), bounds(count, 9))),
        ("wythoff", bounds(2, 12)),
        ("marking", bounds(1, 5)),
        ("marking:[1-5]", Just(Bounds::default())),
        ("grid:[4-9]x[4-9]:(any|[1-4](,[1-9]){0,2})", bounds(2, 9)),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn small_tables_are_right((notation, bounds) in case(), convention: Convention) {
        agrees_with_the_definition(&notation, &bounds, convention);
    }
}

#[test]
fn tables_of_many_runs_and_long_lines_are_right() {
    agrees_with_the_definition("marking:12", &Bounds::default(), Convention::Normal);
    agrees_with_the_definition("marking", &Bounds::up_to(150), Convention::Normal);
    for (notation, to) in [
        ("nim:2", &[5, 1100][..]),
        ("nim:2", &[600, 9]),
        ("nim:3", &[2, 1, 700]),
        ("nim:8", &[1, 1, 5, 5, 5, 5, 5, 4]),
        ("markers:2", &[8, 700]),
        ("markers:4", &[25]),
        ("grid:3x900:any", &[]),
    ] {
        for convention in [Convention::Normal, Convention::Misere] {
            let game = Game::parse(notation).unwrap().with_convention(convention);
            lines_change_nothing(&game, &Bounds::default().with_to(to.iter().copied()));
        }
    }
}

#[test]
fn a_row_may_be_longer_than_a_run() {
    let game = Game::parse("grid:3x70000:1,2").unwrap();
    let table = crate::table(&game, &Bounds::default(), &Settings::default()).unwrap();
    for (position, value) in table.iter_positions().zip(table.values.iter()) {
        assert_eq!(value == 0, position[1] % 3 == 0 && position[0] % 2 == 0, "{position:?}");
    }
}

/// The move up matters only to the leftmost square, and there only in every other row.
#[test]
fn a_line_may_be_longer_than_a_run() {
    let game = Game::parse("grid:3x40000:any").unwrap();
    let plan = game.rules.plan(&Bounds::default()).unwrap().unwrap();
    let values = fill(&*game.rules, plan, Convention::Normal.into(), &Settings::default());
    let expected = (0..120_000).map(|rank| 39_999 - rank % 40_000 + u64::from(rank == 40_000));
    assert!(values.unwrap().iter().eq(expected));
}

/// What lets threads share a table, checked on the plan itself so that no lucky timing hides a fault.
#[test]
fn options_lie_in_earlier_layers_or_earlier_in_the_run() {
    for (notation, to) in [("wythoff", &[3, 530][..]), ("markers:4", &[12]), ("marking:11", &[])] {
        let rules = Game::parse(notation).unwrap().rules;
        let plan = rules.plan(&Bounds::default().with_to(to.iter().copied())).unwrap().unwrap();
        let (mut is_done, shape) = (vec![false; plan.shape.len() as usize], plan.shape);
        for layer in plan.layers {
            for (run, rank) in
                layer.iter().flat_map(|run| run.ranks.clone().map(move |it| (run, it)))
            {
                let position = shape.position(rank);
                let before =
                    if run.descending { rank + 1..run.ranks.end } else { run.ranks.start..rank };
                let visited = rules.options(&position, &mut |option| {
                    let mut parts = option.chunks(position.len()).map(|it| shape.rank(it).unwrap());
                    assert!(parts.all(|part| is_done[part as usize] || before.contains(&part)));
                    Ok(())
                });
                visited.unwrap();
            }
            for rank in layer.into_iter().flat_map(|run| run.ranks) {
                assert!(!std::mem::replace(&mut is_done[rank as usize], true));
            }
        }
        assert!(is_done.iter().all(|&is_done| is_done));
    }
}
