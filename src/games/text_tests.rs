//! A built-in game's rule text and its kernel are two statements of one game. Proofs read the
//! first and tables come from the second, so they must agree.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::expr::Source;
use crate::game::Game;
use crate::games::marking::boards::Board;
use crate::laws::table;
use crate::rules::Ruleset;
use crate::rules::file::RuleText;
use crate::settings::Settings;
use crate::table::Bounds;

fn printed(game: &Game) -> Game {
    let text = game.to_rules().unwrap();
    RuleText::parse(Source::new("printed.game", &text)).unwrap().game(&[]).unwrap()
}

/// Each option of `position`, with its parts in order.
fn options(rules: &dyn Ruleset, position: &[i64]) -> BTreeSet<Vec<Vec<i64>>> {
    let mut options = BTreeSet::new();
    let visited = rules.options(position, &mut |option| {
        let mut parts: Vec<_> = option.chunks(rules.dimension()).map(<[i64]>::to_vec).collect();
        parts.sort();
        options.insert(parts);
        Ok(())
    });
    visited.map(|()| options).unwrap()
}

/// Checks that the text has the game's columns, positions, options and values within `bounds`.
fn check(notation: &str, bounds: &Bounds) {
    let (game, settings) = (Game::parse(notation).unwrap(), Settings::default());
    let file = printed(&game);
    let [own, other] = [&game, &file].map(|game| table(game, bounds, &settings).unwrap());
    assert_eq!(own.columns(), other.columns(), "{notation}");
    assert_eq!(game.rules.kinds(), file.rules.kinds(), "{notation}");
    assert_eq!(own.positions(), other.positions(), "{notation}");
    let mut position = vec![0; own.columns().len()];
    for rank in 0..own.positions() {
        own.shape.unrank(rank, &mut position);
        let there = other.shape.rank(&position).expect("the file has the position too");
        assert_eq!(own.values.get(rank), other.values.get(there), "{notation} at {position:?}");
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
    let (game, settings) = (Game::parse("marking:4").unwrap(), Settings::default());
    let own = table(&game, &Bounds::default(), &settings).unwrap();
    let other = table(&printed(&game), &Bounds::up_to(20), &settings).unwrap();
    assert_eq!(own.positions(), other.positions());
    let mut code = [0];
    for rank in 0..own.positions() {
        own.shape.unrank(rank, &mut code);
        let Board { left, right } = Board::from_code(code[0]);
        let there = other.shape.rank(&[left.into(), right.into()]).unwrap();
        assert_eq!(own.values.get(rank), other.values.get(there));
    }
    assert!(game.rule_file().is_none(), "a proof needs the game's own coordinates");
}

#[test]
fn no_proof_starts_from_a_list_that_stops_short() {
    assert!(Game::parse("sub:factorials").unwrap().rule_file().is_none());
    assert!(Game::parse("powers").unwrap().to_rules().is_err());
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
            let beyond = table(&printed(&game), &Bounds::up_to(10), &Settings::default()).unwrap();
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
