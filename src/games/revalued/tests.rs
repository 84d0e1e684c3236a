use std::collections::HashMap;

use super::*;
use crate::fill::naive::by_rounds;
use crate::table;

/// The definition, on the game's own notation.
fn length(game: &Game, state: &[i64], measure: Measure, known: &mut HashMap<State, u64>) -> u64 {
    if let Some(&length) = known.get(state) {
        return length;
    }
    let mut options = Vec::new();
    game.notation()
        .moves(state, &mut |option| {
            options.push(option.to_vec());
            Ok(())
        })
        .unwrap();
    let lengths = options.iter().map(|option| length(game, option, measure, known));
    let (lost, won): (Vec<_>, Vec<_>) =
        lengths.partition(|length| (length % 2 == 1) == game.is_misere());
    let best = match measure {
        Measure::Remoteness => lost.iter().min().or(won.iter().max()),
        Measure::Suspense => lost.iter().max().or(won.iter().min()),
    };
    *known.entry(state.to_vec()).or_insert(best.map_or(0, |best| best + 1))
}

fn parsed(game: &str) -> Game {
    if game.contains("->") { Game::from_rules("test.game", game) } else { Game::parse(game) }
        .unwrap()
}

#[test]
fn every_kernel_counts_moves_as_the_definition_does() {
    let games = [
        ("sub:1,3,4", Some(20_000)),
        ("sub:squares", Some(1500)),
        ("sub:fibonacci", Some(300)),
        ("0.1302", Some(60)),
        ("nim", Some(300)),
        ("nim:3", Some(9)),
        ("wythoff", Some(40)),
        ("markers:3", Some(14)),
        ("grid:9x7:1,2", None),
        ("chomp:3x5", None),
        ("cram:3x3", None),
        ("cram:2", Some(5)),
        ("data/dragon.game", Some(70)),
        ("data/three-vectors.game", Some(110)),
        ("data/fibonacci-nim.game", Some(45)),
        ("data/end-nim.game", Some(6)),
        ("data/greedy.game", Some(6)),
        ("(x, y) -> (x - 2, y + 1)\n(x, y) -> (x + 1, y - 2)\n(x, y) -> 0 if x == 7", Some(100)),
        (
            "(x, y) -> (x - k, y) for k in 1..x\n(x, y) -> (x - i, y - j) for i in 1..x for j in 2..y\n(x, y) -> (x, y // 2) if y > 0",
            Some(24),
        ),
        (
            "(x, y) -> (x - k, y) for k in 1..x\n(x, y) -> (x, y - k) for k in 1..y\n(x, y) -> (x // 2, y // 3) if x > 0",
            Some(70),
        ),
        (
            "a(n) -> b(n - k) for k in 1..n if k % 3 != 0\nb(n) -> a(n - k) for k in 2..n // 2\nb(n) -> 0 if n % 5 == 0",
            Some(900),
        ),
    ];
    let ways = [Convention::Normal, Convention::Misere]
        .into_iter()
        .cartesian_product([Measure::Remoteness, Measure::Suspense]);
    for ((rules, last), (convention, measure)) in games.into_iter().cartesian_product(ways) {
        let (game, bounds) =
            (parsed(rules).with_convention(convention), Bounds::default().with_to(last));
        let table =
            table(&game.clone().with_measure(measure), &bounds, &Settings::default()).unwrap();
        let (mut known, has_kinds) = (HashMap::new(), !game.rules.kinds().is_empty());
        for position in table.iter_positions() {
            let labels = (0..position.len()).map(|column| {
                table
                    .label(column, position[column])
                    .map_or(position[column].to_string(), String::from)
            });
            let text = if has_kinds { game.notation().write(&position) } else { commas(labels) };
            let start = Position::parse(&game, &text).unwrap();
            if start.game().canonical() != game.canonical() {
                known.clear();
            }
            let expected = length(start.game(), &start.state, measure, &mut known);
            assert_eq!(
                table.length(&position),
                Some(expected),
                "{rules} {convention} {measure:?} at {text}"
            );
        }
    }
}

#[test]
fn a_loopy_table_with_compiled_moves_has_the_outcomes_of_the_definition() {
    const SIDE: i64 = 120;
    let rules = "loopy\ndomain (x, y) if x < 120\n(x, y) -> (x - 1, y)\n(x, y) -> (x, y - 2)\n(x, y) -> (y, x) if x * y % 7 == 3\n(x, y) -> 0 if x == 50";
    for convention in [Convention::Normal, Convention::Misere] {
        let game = parsed(rules).with_convention(convention);
        let options = |position: (i64, i64)| {
            let mut all = Vec::new();
            let number = |option: &[i64]| {
                option.first().map_or(SIDE * SIDE, |x| x * SIDE + option[1]) as usize
            };
            game.rules
                .options(&[position.0, position.1], &mut |option| {
                    all.push(number(option));
                    Ok(())
                })
                .unwrap();
            all
        };
        let moves =
            (0..SIDE).cartesian_product(0..SIDE).map(options).chain([Vec::new()]).collect_vec();
        let (expected, table) = (
            by_rounds(&moves, convention),
            table(&game, &Bounds::up_to(99), &Settings::default()).unwrap(),
        );
        assert!(
            table
                .iter_positions()
                .all(|it| table.outcome(&it) == Some(expected[(it[0] * SIDE + it[1]) as usize].0))
        );
    }
}
