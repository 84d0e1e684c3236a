use proptest::prelude::*;

use super::*;
use crate::fill::{MisereSums, PositionSearch};
use crate::game::Game;
use crate::nimber::Convention;
use crate::rules::file::tests::{heap_move, searched};

/// The table, which must be the same if the moves are compiled from the first position on.
fn filled(game: &Game, bounds: &Bounds, convention: Convention) -> Result<Vec<u64>> {
    let (rules, settings) = (game.rules.rule_file().expect("a rule file"), Settings::default());
    let listed = |values: Packed| Vec::from_iter(values.iter());
    let compiled =
        walk_all(rules, (rules.axes(bounds)?, 0), convention.into(), &settings).map(listed);
    let values = fill(rules, bounds, convention.into(), &settings).map(listed);
    assert_eq!(compiled.as_ref().ok(), values.as_ref().ok());
    values
}

fn positions(game: &Game, bounds: &Bounds) -> impl Iterator<Item = Vec<i64>> + use<> {
    crate::table::tests::positions(&*game.rules.shape(bounds).unwrap()).into_iter()
}

fn game(rules: &str) -> Game {
    Game::from_rules("test.game", rules).unwrap()
}

#[test]
fn long_play_beyond_the_table_needs_no_stack() {
    let game = game("(n) -> (n + 1) if n < 100_001");
    assert_eq!(filled(&game, &Bounds::up_to(2), Convention::Normal).unwrap(), [1, 0, 1]);
}

#[test]
fn a_cycle_is_shown() {
    let game = game("up(n) -> down(n + 9) if n == 1\ndown(n) -> up(1) + down(0) if n == 10");
    let message = filled(&game, &Bounds::up_to(3), Convention::Normal).unwrap_err().to_string();
    assert!(message.ends_with("down(10) -> up(1) -> down(10)"), "{message}");
}

#[test]
fn endless_play_meets_the_memory_limit() {
    let (game, settings) = (game("(n) -> (n + 1)"), Settings::default().with_memory(1 << 20));
    let result = fill(
        game.rules.rule_file().unwrap(),
        &Bounds::up_to(3),
        Convention::Normal.into(),
        &settings,
    );
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Limit);
}

/// Lines that each lower x, or keep it and raise y. Some have faults.
const PLANE_LINES: [&str; 13] = [
    "(x, y) -> (x - k, y) for k in 1..x",
    "(x, y) -> (x, y + k) for k in 1..26 - y if k % 3",
    "(x, y) -> (x - 1, k) for k in -3..y + 4",
    "(x, y) -> (x - k, y - j) for j in {0, 2} for k in 1..9 if k != j",
    "(x, y) -> (x - 2, k) + (x - 1, y - k) for k in 0..y",
    "(x, y) -> sum((i, y) for i in k..x - 1) for k in x - 7..x - 1",
    "(x, y) -> (x - k, y // (x - k + 1)) for k in 1..20",
    "(x, y) -> (x - k, 99 // (x * y - 150)) for k in 1..7",
    "(x, y) -> sum((x - 1, y // 2) for i in 3..y)",
    "(x, y) -> 0 for k in 1..y if k * k == y",
    "domain (x, y) if x <= y + 5",
    "domain (x, y) if (x + y) % 9 == 0",
    "domain (x, y) if 7 % (x + 1) != y % 5",
];

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn planes_agree_with_the_search(
        lines in prop::sample::subsequence(&PLANE_LINES, 3..6),
        from in 0..3u64,
        convention: Convention,
    ) {
        let (game, bounds) = (game(&lines.join("\n")), Bounds::up_to(16).with_from([from * 5]));
        let (convention, settings) = (if game.rules.splits() { Convention::Normal } else { convention }, Settings::default());
        let (mut search, mut sums) = (PositionSearch::new(&*game.rules, &settings), MisereSums::new(&settings));
        let outcome = |position: Vec<i64>| {
            let tree = sums.tree(&mut search, &position)?;
            Ok(sums.outcome(&[tree])? as u64)
        };
        let expected = match convention.is_misere() {
            true => positions(&game, &bounds).map(outcome).collect(),
            false => searched(&game, positions(&game, &bounds)),
        };
        prop_assert_eq!(filled(&game, &bounds, convention).ok(), expected.ok());
    }

    #[test]
    fn heaps_agree_with_the_search(lines in prop::collection::vec(heap_move(&["p", "q"]), 2..6)) {
        let game = game(&format!("domain p(n)\ndomain q(n) if n > 0\n{}", lines.join("\n")));
        let bounds = Bounds::up_to(150);
        let expected = searched(&game, positions(&game, &bounds));
        prop_assert_eq!(filled(&game, &bounds, Convention::Normal).ok(), expected.ok());
    }
}
