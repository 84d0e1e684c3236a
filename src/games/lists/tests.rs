//! The kernels for lists against one another, and against those of built-in games.

use itertools::Itertools;

use super::{COINS, GAPS, MARKERS, NIM};
use crate::games::markers::gaps;
use crate::table::Shape;
use crate::{Bounds, Convention, Game, Position, Settings, fill, tabulate};

/// The positions that one move leaves, as the game writes them.
fn options(game: &Game, position: &str) -> Vec<String> {
    let moves = Position::parse(game, position).unwrap().moves(usize::MAX).unwrap();
    moves.iter().map(|it| it.position.to_string()).sorted().dedup().collect()
}

#[test]
fn the_list_rules_of_nim_and_markers_have_the_moves_and_the_values_of_their_kernels() {
    let settings = Settings::default();
    for (lists, convention) in
        [&NIM, &MARKERS].into_iter().cartesian_product([false, true].map(Convention::misere_if))
    {
        let game = lists.game().with_convention(convention);
        let table = tabulate::table(&game, &Bounds::up_to(6).with_length(4), &settings).unwrap();
        let fixed = [1, 2, 3, 4].map(|count| {
            let game = Game::parse(&format!("{}:{count}", lists.name))
                .unwrap()
                .with_convention(convention);
            (tabulate::table(&game, &Bounds::up_to(6), &settings).unwrap(), game)
        });
        assert_eq!(table.positions(), 1 + fixed.iter().map(|it| it.0.positions()).sum::<u64>());
        for (position, value) in table.iter_positions().zip(table.values.iter()).skip(1) {
            let list = table.shape.lists().unwrap().spelt_out(&position);
            let ((kernel, fixed), text) = (&fixed[list.len() - 1], list.iter().join(","));
            assert_eq!(kernel.values.get(kernel.shape.rank(&list).unwrap()), value);
            assert_eq!(options(&game, &text), options(fixed, &text));
        }
    }
}

#[test]
fn the_list_rules_of_gaps_have_the_moves_of_the_markers() {
    let (lists, row) = (GAPS.game(), Game::parse("markers").unwrap());
    for spots in (0..8).powerset().skip(1).map(|spots| spots.iter().join(",")) {
        let as_list =
            |spots: &String| gaps(&Position::parse(&row, spots).unwrap().state).iter().join(",");
        let moved = options(&row, &spots).iter().map(as_list).sorted().collect_vec();
        assert_eq!(options(&lists, &as_list(&spots)), moved);
    }
}

#[test]
fn the_list_rules_of_coins_have_the_moves_of_the_row() {
    let (lists, row) = (COINS.game(), Game::parse("coins").unwrap());
    for coins in (1..6).flat_map(|length| (0..length).map(|_| ["H", "T"]).multi_cartesian_product())
    {
        let as_list =
            |row: &String| row.chars().map(|coin| u8::from(coin == 'H')).sorted().join(",");
        let turned =
            options(&row, &coins.concat()).iter().map(as_list).sorted().dedup().collect_vec();
        assert_eq!(options(&lists, &as_list(&coins.concat())), turned);
    }
}

#[test]
fn one_length_as_a_rule_file_has_the_values_of_the_kernel_for_lists() {
    let settings = Settings::default();
    for (rules, bounds) in [
        (
            "[*l, x, *r] -> [*l, x - k, *r] for k in 1..x if k != 2",
            Bounds::up_to(11).with_length(4),
        ),
        (
            "[*l, x, y, *r] -> [*l, x + k, y - k, *r] for k in 1..y",
            Bounds::up_to(11).with_from([2]).with_length(4),
        ),
        (
            "domain [*l, x, y, *r] if x < y\n[*l, x, *r] -> [*l, k, *r] for k in 0..x - 1",
            Bounds::up_to(19).with_length(6),
        ),
        (
            "domain [*l, 3, x] if x != 1\n[x, *m, y] -> [x - k, *m, y - 1] for k in 0..2",
            Bounds::up_to(25).with_length(3),
        ),
        (
            "(p, [*l, x, *r]) -> (k, [*l, x - k, *r]) for k in 1..p + 1",
            Bounds::default().with_to([3, 16]).with_length(3),
        ),
    ] {
        for convention in [false, true].map(Convention::misere_if) {
            let game = Game::from_rules("", rules).unwrap().with_convention(convention);
            let (rules, shape) = (game.list_rules().unwrap(), game.rules.shape(&bounds).unwrap());
            let by_length =
                super::table::by_length(rules, shape.lists().unwrap(), &game, &bounds, &settings);
            let plain = fill::lists::fill(rules, &*shape, convention.into(), &settings).unwrap();
            assert!(
                by_length.unwrap().expect("a file for each length").iter().eq(plain.iter()),
                "{}",
                game.canonical()
            );
        }
    }
}

#[test]
fn lists_are_ranked_densely_by_length_and_then_in_dictionary_order() {
    let (trends, bounds) =
        (["x == x", "x < y", "x <= y", "x > y", "x >= y"], Bounds::up_to(4).with_length(4));
    for (trend, least) in trends.into_iter().cartesian_product([0, 2]) {
        let text = format!(
            "domain [*l, x, y, *r] if {trend}\ndomain [*l, x, *r] if x >= {least}\n[x] -> []"
        );
        let game = Game::from_rules("", &text).unwrap();
        let rules = game.list_rules().unwrap();
        let lists = (0..=4).flat_map(|length| (0..length).map(|_| 0..=4).multi_cartesian_product());
        let lists = lists.filter(|list| rules.has(list).unwrap()).collect_vec();
        let (region, mut walked) = (rules.region(&bounds).unwrap(), Vec::new());
        region
            .for_each_in(0..region.len(), |rank, list| {
                assert!(
                    region.rank_of(list) == Some(rank)
                        && region.spelt_out(&region.position(rank)) == list
                );
                walked.push(list.to_vec());
                Ok(())
            })
            .unwrap();
        assert_eq!(walked, lists, "{text}");
    }
}

#[test]
fn coordinates_in_order_are_counted_and_not_tried() {
    let settings = Settings::default();
    let text = Game::parse("markers:8").unwrap().to_rules().unwrap();
    // The box has 10^10 positions.
    let [file, own] = [Game::from_rules("", &text), Game::parse("markers:8")]
        .map(|it| tabulate::table(&it.unwrap(), &Bounds::up_to(17), &settings).unwrap());
    assert!(
        file.iter_positions().eq(own.iter_positions()) && file.values.iter().eq(own.values.iter())
    );
}
