use std::collections::BTreeMap;

use super::*;
use crate::nimber::{Convention, Outcome};
use crate::table::Bounds;
use crate::{Position, solve, table};

/// The options of each position, as the page's script reads them.
fn decoded(stream: &[i64], keys: Option<&[i64]>) -> BTreeMap<usize, Vec<Vec<usize>>> {
    let (mut all, mut own, mut numbers) = (BTreeMap::new(), 0, stream.iter().copied());
    let by_key: BTreeMap<_, _> = keys.into_iter().flatten().copied().zip(0..).collect();
    while let Some(step) = numbers.next() {
        own += step as usize;
        let part = |offset: i64| {
            keys.map_or((own as i64 + offset) as usize, |keys| by_key[&(keys[own] + offset)])
        };
        let mut options = Vec::new();
        while let Some(head) = numbers.next().filter(|&head| head != 0) {
            let (size, count) = (
                head.unsigned_abs() as usize - 1,
                if head < 0 { numbers.next().unwrap() } else { 1 },
            );
            let first = numbers.by_ref().take(size).collect_vec();
            let steps =
                if head < 0 { numbers.by_ref().take(size).collect() } else { vec![0; size] };
            let option = |index| {
                first
                    .iter()
                    .zip(&steps)
                    .map(|(first, step)| part(first + index * step))
                    .collect_vec()
            };
            options.extend((0..count).map(option));
        }
        all.insert(own, options);
    }
    all
}

fn games() -> Vec<(Game, Bounds)> {
    let small = |last| Bounds::up_to(last);
    let games = [
        ("kayles", small(12)),
        ("0.777", small(12).with_from([9])),
        ("0.{3+}1", small(9)),
        ("sub:squares", small(40)),
        ("wythoff", small(9)),
        ("markers:3", small(7)),
        ("mock-turtles", small(7)),
        ("marking", small(6)),
        ("grid:4x5:1,2", Bounds::default()),
        ("cram:3x3", Bounds::default()),
        ("marking:4", Bounds::default()),
        ("chomp:3x4", Bounds::default()),
        ("data/greedy.game", small(4).with_length(3)),
        ("data/partitions.game", small(4).with_length(3)),
        ("data/turtles.game", small(5).with_length(2)),
        ("data/end-nim.game", small(5).with_from([3]).with_length(2)),
    ];
    let played = |(name, bounds): (&str, Bounds)| {
        let game = Game::parse(name).unwrap();
        let others =
            [game.clone().with_convention(Convention::Misere), game.clone().with_outcomes(true)];
        [game].into_iter().chain(others).map(move |game| (game, bounds.clone()))
    };
    games.into_iter().flat_map(played).collect()
}

#[test]
fn the_moves_of_a_page_give_every_value_again_and_never_leave_it() {
    let settings = Settings::default();
    for (game, bounds) in games() {
        let table = table(&game, &bounds, &settings).unwrap();
        let (cells, keys) = (table.positions(), keys(&game, &table));
        let moves = Moves::list((&game, &table), cells, keys.as_deref(), AMPLE, &settings).unwrap();
        assert_eq!(moves.len(), cells as usize + moves.outside.len(), "{game}");
        let values = table.values.iter().chain(moves.outside.iter().map(|it| it.1)).collect_vec();
        let of_sum = |sum: &Vec<usize>| match sum[..] {
            [] => u64::from(game.is_misere()),
            _ => sum.iter().fold(0, |total, &part| total ^ values[part]),
        };
        for count in [moves.len() / 2, moves.len()] {
            let (stream, outside) = moves.first(count);
            let all = decoded(&stream, keys.as_deref());
            assert_eq!(all.len(), count);
            for (&own, options) in &all {
                assert!(own < cells as usize + outside, "{game}");
                assert!(options.iter().flatten().all(|part| all.contains_key(part)), "{game}");
                let mex = (0..).find(|value| !options.iter().map(of_sum).contains(value)).unwrap();
                let wins = mex > 0 || options.is_empty() && game.is_misere();
                let expected = if table.holds_outcomes() { wins.into() } else { mex };
                assert_eq!(values[own], expected, "{game} at {own}");
            }
        }
    }
}

#[test]
fn a_sum_outside_the_table_has_the_winner_that_solve_finds() {
    let (game, settings) =
        (Game::parse("kayles").unwrap().with_convention(Convention::Misere), Settings::default());
    let table = table(&game, &Bounds::up_to(12), &settings).unwrap();
    let moves = Moves::list((&game, &table), 13, None, BRIEF, &settings).unwrap();
    assert!(moves.outside.len() > 50);
    for (name, value) in &moves.outside {
        let position = Position::parse(&game, &name.replace('+', ",")).unwrap();
        assert_eq!(
            solve(&[position], 0, &settings).unwrap().outcome,
            Outcome::from_stored(*value),
            "{name}"
        );
    }
}

#[test]
fn names_that_count_up_share_a_run() {
    let names = ["-1", "0", "1", "a(7)", "a(8)", "b(9)", "x01", "x02", "gate"].map(String::from);
    let runs =
        json!([["", "-1", "", 3], ["a(", "7", ")", 2], ["b(", "9", ")", 1], "x01", "x02", "gate"]);
    assert_eq!(json!(names::in_runs(names.into_iter())), runs);
}
