use proptest::prelude::*;

use super::winner::Winner;
use crate::fill::WinnerSearch;
use crate::fill::naive::Oracle;
use crate::game::strategy::Judge;
use crate::game::{Game, Position};
use crate::nimber::{Convention, Outcome};
use crate::rules::file::slides::tests::{compiled, sliding_rules};
use crate::settings::Settings;

#[test]
fn one_losing_option_spares_the_search_of_the_others() {
    let rules = compiled("(n) -> (n + 1) if n >= 5\n(n) -> (0) if n == 5");
    let settings = Settings::default();
    assert_eq!(
        WinnerSearch::new(&rules, Convention::Normal, &settings).wins(&[5], 10).unwrap(),
        Some(true)
    );
}

#[test]
fn a_cycle_on_the_way_is_shown() {
    let (rules, settings) = (compiled("(n) -> ((n + 1) % 3)"), Settings::default());
    let error =
        WinnerSearch::new(&rules, Convention::Normal, &settings).wins(&[0], 100).unwrap_err();
    assert!(error.to_string().ends_with("(0) -> (1) -> (2) -> (0)"), "{error}");
}

#[test]
fn a_search_that_outgrows_its_budget_gives_way_to_the_sieve() {
    let (rules, settings) =
        (compiled(include_str!("../../data/wythoff.game")), Settings::default());
    let mut winner = Winner::new(&rules, Convention::Normal, 100, &settings);
    assert!(!winner.wins(&[161, 261]).unwrap() && winner.wins(&[161, 260]).unwrap());
    assert!(winner.source().contains("sieved"));
}

#[test]
fn a_far_position_that_reaches_little_keeps_its_nimber() {
    let game = Game::from_rules("halve.game", "(n) -> (n // d) for d in {2, 3} if n > 0").unwrap();
    let solved = crate::solve(&[Position::parse(&game, "1e18").unwrap()], 1, &Settings::default());
    let (solved, nimber) = (solved.unwrap(), Oracle::new(&*game.rules).nimber(&[10i64.pow(18)]));
    assert_eq!((solved.nimber.unwrap().0, solved.outcome == Outcome::P), (nimber, nimber == 0));
}

proptest! {
    #![proptest_config(crate::testing::seeded(80))]

    /// The small budgets break searches off and take them up again.
    #[test]
    fn the_winner_is_that_of_the_definition(
        text in sliding_rules(),
        positions in prop::array::uniform3(prop::array::uniform3(0..6i64)),
        budget in 1..200u64,
        convention: Convention,
    ) {
        let (rules, settings) = (compiled(&text), Settings::default());
        let (mut oracle, mut winner) = (Oracle::new(&rules), Winner::new(&rules, convention, budget, &settings));
        let mut search = WinnerSearch::new(&rules, convention, &settings);
        let positions = positions.iter().map(|position| &position[..rules.columns.len()]);
        for position in positions.filter(|position| rules.in_domain(position).unwrap()) {
            let wins = oracle.wins(position, convention);
            prop_assert_eq!(winner.wins(position).unwrap(), wins, "{:?} in\n{}", position, text);
            let searched = (0..).find_map(|doublings| search.wins(position, budget << doublings).unwrap());
            prop_assert_eq!(searched, Some(wins), "{:?} in\n{}", position, text);
        }
    }
}
