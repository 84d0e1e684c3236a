use proptest::prelude::*;

use crate::fill::naive::Oracle;
use crate::nimber::Convention;
use crate::testing::seeded;
use crate::{Bounds, ErrorKind, Game, PeriodSearch, PeriodStatus, Settings};

fn misere(notation: &str) -> Game {
    Game::parse(notation).unwrap().with_convention(Convention::Misere)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn heap_games_agree_with_the_definition(
        notation in r"(sub|allbut):[1-9](,[1-9]){0,3}|sub:(squares|primes)|nim|0\.[0-3]{1,4}(\[[0-3]{1,2}\])?|[04]\.[0-7F][!=]?[0-7]{0,2}",
        first in 0..3u64,
    ) {
        let (game, settings) = (misere(&notation), Settings::default());
        let last = if game.rules.splits() { 12 } else { 60 };
        let table = crate::table(&game, &Bounds::up_to(last).with_from([first]), &settings).unwrap();
        let mut oracle = Oracle::new(&*game.rules);
        for (position, value) in table.iter_positions().zip(table.values.iter()) {
            prop_assert_eq!(value == 1, oracle.wins(&position, Convention::Misere));
        }
    }

    #[test]
    fn proved_periods_last(notation in r"sub:[1-9](,1?[1-9]){0,3}|0\.[0-3]{1,8}") {
        let (game, settings) = (misere(&notation), Settings::default());
        let report = crate::period(&game, &PeriodSearch::default(), &settings).unwrap();
        let PeriodStatus::Proved(proved) = report.status else { panic!("{game} is periodic") };
        let mut oracle = Oracle::new(&*game.rules);
        for heap in 0..4 * report.computed {
            let wins = oracle.wins(&[heap as i64], Convention::Misere);
            prop_assert_eq!(proved.nimber(heap).unwrap().0, u64::from(wins));
        }
    }
}

#[test]
fn a_search_stops_at_the_memory_limit() {
    let settings = Settings::default().with_memory(1 << 20);
    let error = crate::table(&misere("officers"), &Bounds::up_to(200), &settings).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("--memory"));
}
