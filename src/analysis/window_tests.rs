//! Runs in constant memory against runs that hold the whole table.

use proptest::prelude::*;

use super::*;
use crate::fill::{HeapFill, Window};
use crate::pattern::proof::window::Repeat;
use crate::table::Packed;
use crate::{ErrorKind, Settings};

fn game(notation: &str) -> Game {
    notation.parse().unwrap()
}

fn little(bytes: u64) -> Settings {
    Settings::default().with_memory(bytes)
}

fn whole(rules: &HeapRules, len: u64) -> Packed {
    let mut fill = HeapFill::new(rules);
    fill.grow(len, &Settings::default()).unwrap();
    fill.into_values()
}

proptest! {
    #![proptest_config(crate::testing::seeded(250))]

    /// So early a window often meets a heap that it cannot certify, and must then stop.
    #[test]
    fn a_window_gives_true_values_and_true_periods(code in r"(0|4|4!)\.([0-7]|[4-7]!){1,3}[4-7]", start in 2100..5000u64) {
        let (game, settings) = (game(&code), Settings::default());
        let rules = game.rules.heap_rules().unwrap();
        let HeapRules::Code(code) = rules else { return Ok(()) };
        let Some(mut window) = Window::continuing(code, &whole(rules, start)) else { return Ok(()) };
        while window.len() < 20_000 && window.step(20_000, &settings, |_, _| ()).is_ok() {}
        let window = Window::from_parts(code, window.to_parts()).unwrap();

        let truth = whole(rules, 4 * window.len());
        let mut replayed = vec![0; window.len() as usize - 777];
        window.trail.replay(777).read(&mut replayed);
        prop_assert!(replayed.iter().zip(truth.iter().skip(777)).all(|(&a, b)| u64::from(a) == b));
        let repeat = Repeat::find(&window.trail, &settings).unwrap();
        if let Some(proved) = repeat.and_then(|repeat| repeat.prove(&window, &settings).unwrap()) {
            let least = crate::pattern::ObservedPeriod::find(&truth, false).unwrap();
            prop_assert_eq!(proved.periodicity(), least.periodicity());
            prop_assert_eq!(proved.nimber(truth.len() - 1).unwrap().0, truth.get(truth.len() - 1));
        }
    }
}

/// The periods are from Achim Flammenkamp's tables.
#[test]
fn late_periods_are_proved_in_a_window() {
    for (code, memory, expected) in
        [("0.16", 200_000, (105_351, 149_459)), ("0.56", 60_000, (326_640, 144))]
    {
        let report =
            period(&game(code), &PeriodSearch::default().with_max(2_000_000), &little(memory))
                .unwrap();
        let PeriodStatus::Proved(proved) = report.status else { panic!("{code} is not proved") };
        assert_eq!(proved.theorem(), "sparse window");
        assert_eq!((proved.periodicity().preperiod, proved.periodicity().period), expected);
    }
}

#[test]
fn a_heap_that_needs_more_history_stops_a_window() {
    let game = game("0.56");
    let rules = game.rules.heap_rules().unwrap();
    let HeapRules::Code(code) = rules else { panic!("0.56 is a code") };
    let mut window = Window::continuing(code, &whole(rules, 16_000)).unwrap();
    let error = std::iter::repeat_with(|| window.step(30_000, &Settings::default(), |_, _| ()))
        .take(99)
        .find_map(Result::err)
        .unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().starts_with("heap 22778 cannot be certified"), "{error}");
}

#[test]
fn statistics_do_not_depend_on_memory() {
    for code in ["0.104", "0.454", "kayles", "sub:2,5,7", "0.16"] {
        for from in [0, 12_345] {
            let bounds = Bounds::up_to(700_001).with_from([from]);
            let [small, large] = [little(200_000), Settings::default()]
                .map(|settings| stats(&game(code), &bounds, &settings).unwrap());
            assert_eq!(small, large, "{code} from {from}");
        }
    }
}
