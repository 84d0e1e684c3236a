//! A built-in game's rule text and its kernel are two statements of one game. Proofs read the
//! first and tables come from the second, so they must agree.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::prelude::*;
use super::tests::{game, table_of};
use crate::games::marking::boards::Board;

fn printed(game: &Game) -> Game {
    Game::from_rules("printed.game", &game.to_rules().unwrap()).unwrap()
}

/// Each option of `position`, with its parts in order.
fn options(rules: &dyn Ruleset, position: &[i64]) -> BTreeSet<Vec<Vec<i64>>> {
    let mut options = BTreeSet::new();
    let visited = rules.options(position, &mut |option| {
        options.insert(option.chunks(rules.dimension()).map(<[i64]>::to_vec).sorted().collect());
        Ok(())
    });
    visited.map(|()| options).unwrap()
}

/// Checks that the text has the game's columns, positions, options and values within `bounds`.
fn check(notation: &str, bounds: &Bounds) {
    let game = game(notation);
    let file = printed(&game);
    let [own, other] = [&game, &file].map(|game| table_of(game, bounds));
    assert_eq!(own.columns(), other.columns(), "{notation}");
    assert_eq!(game.rules.kinds(), file.rules.kinds(), "{notation}");
    assert_eq!(own.positions(), other.positions(), "{notation}");
    for position in own.iter_positions() {
        let nimber = other.nimber(&position).expect("the file has the position too");
        assert_eq!(own.nimber(&position), Some(nimber), "{notation} at {position:?}");
        let [built_in, written] = [&game, &file].map(|game| options(&*game.rules, &position));
        assert_eq!(built_in, written, "{notation} at {position:?}");
    }
}

#[test]
fn the_named_games_have_the_moves_of_their_texts() {
    for (notation, to) in [
        ("nim", 20),
        ("coins", 20),
        ("wythoff", 12),
        ("marking", 14),
        ("markers", 8),
        ("chomp:3x4", 6),
        ("grid:all:any", 6),
        ("sub:squares", 60),
        ("sub:primes", 60),
        ("sub:fibonacci", 60),
        ("sub:factorials", 130),
        ("0.0", 3),
        ("0.{9}", 14),
        ("turn:2-12", 8),
        ("turn:3-10SF", 12),
    ] {
        check(notation, &Bounds::up_to(to));
    }
}

#[test]
fn a_board_of_the_marking_game_is_written_as_its_two_columns() {
    let game = game("marking:4");
    let own = table_of(&game, &Bounds::default());
    let other = table_of(&printed(&game), &Bounds::up_to(20));
    assert_eq!(own.positions(), other.positions());
    for code in own.iter_positions() {
        let Board { left, right } = Board::from_code(code[0]);
        assert_eq!(own.nimber(&code).unwrap(), other.nimber(&[left.into(), right.into()]).unwrap());
    }
    assert!(game.rule_file().is_none(), "a proof needs the game's own coordinates");
}

#[test]
fn no_proof_starts_from_a_list_that_stops_short() {
    assert!(game("sub:factorials").rule_file().is_none());
    assert!(game("powers").to_rules().is_err());
}

const SET: &str = r"[1-9](,[1-9]|,1\.\.[2-6]){0,2}";

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn codes_have_the_moves_of_their_texts(
        code in r"[048C]\.([0-9A-V][!?=]?|\{[0-3]\+\}=?){1,2}(\[[0-9A-F][!=]?[0-7]?\])?",
    ) {
        check(&code, &Bounds::up_to(9));
    }

    #[test]
    fn turning_codes_have_the_moves_of_their_texts(code in super::turning::CODES) {
        check(&format!("turn:{code}"), &Bounds::up_to(9));
    }

    #[test]
    fn games_with_sets_have_the_moves_of_their_texts(set in SET, rows in 1..5, cols in 1..9) {
        check(&format!("sub:{set}"), &Bounds::up_to(25));
        check(&format!("allbut:{set}"), &Bounds::up_to(25));
        check(&format!("grid:all:{set}"), &Bounds::up_to(5));
        for steps in [&set, "any"] {
            let game = Game::parse(&format!("grid:{rows}x{cols}:{steps}")).unwrap();
            let whole = Bounds::default().with_to([rows as u64 - 1, cols as u64 - 1]);
            check(&game.canonical(), &whole);
            let beyond = table_of(&printed(&game), &Bounds::up_to(10));
            prop_assert_eq!(beyond.positions(), (rows * cols) as u64);
        }
    }
}

#[test]
fn heaps_and_markers_in_any_number_have_the_moves_of_their_texts() {
    for count in 1..=6 {
        check(&format!("nim:{count}"), &Bounds::up_to(8 / count + 1));
        check(&format!("markers:{count}"), &Bounds::up_to(count + 2));
    }
}

#[test]
fn a_notation_with_open_ranges_has_the_moves_of_its_members() {
    let ranges = ["S={2},{1,5}", "s=0..", "k=s+1.."];
    for notation in [
        "sub:k",
        "sub:{1, 3-4, s+1..2*k}",
        "sub:S,k",
        "sub:k+1..2*s+1",
        "allbut:k",
        "allbut:2,k..k|3",
        "grid:all:1..k",
        "grid:kx4:any",
        "grid:3,k+s:2,k",
    ] {
        let family = crate::Family::parse(notation, ranges).unwrap();
        for subfamily in family.subfamilies().unwrap() {
            let (parameters, general) =
                (&subfamily.parameters, family.general(&subfamily.parameters));
            let file = general.as_ref().unwrap().rules.rule_file().unwrap();
            for values in parameters.samples.iter().step_by(7) {
                let Some(member) = family.member_at(parameters.bindings(values)).unwrap() else {
                    assert!(!file.in_domain(&[&values[..], &[0]].concat()).unwrap());
                    continue;
                };
                for position in table_of(&member.game, &Bounds::up_to(12)).iter_positions() {
                    let in_general = |position: &[i64]| [values, position].concat();
                    let own = options(&*member.game.rules, &position).into_iter();
                    // A heap game writes the empty heap as the finished game.
                    let own = own.map(|it| vec![in_general(it.first().map_or(&[0], |it| it))]);
                    assert!(file.in_domain(&in_general(&position)).unwrap());
                    assert_eq!(
                        options(file, &in_general(&position)),
                        own.collect(),
                        "{member} of {notation}"
                    );
                }
            }
        }
    }
}
