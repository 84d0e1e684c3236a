//! Runs in constant memory against runs that hold the whole table.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::*;
use crate::fill::{HeapFill, Window};
use crate::proof::window::Repeat;
use crate::rules::heap::HeapRules;
use crate::table::Packed;
use crate::{Bounds, ErrorKind, period, stats};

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

/// So early a window often meets a heap that it cannot certify, and must then stop.
#[test]
fn a_window_gives_true_values_and_true_periods() {
    let (windows, periods) = (Cell::new(0), Cell::new(0));
    let test = |(code, start): (String, u64)| {
        let Some((window, _)) = grown(&code, start, 20_000) else { return Ok(()) };
        let (game, settings) = (game(&code), Settings::default());
        let rules = game.rules.heap_rules().unwrap();
        let HeapRules::Code(code) = rules else { panic!("a window follows a code") };
        let window = Window::from_parts(code, window.to_parts()).unwrap();

        let truth = whole(rules, 4 * window.len());
        let mut replayed = vec![0; window.len() as usize - 777];
        window.replayer.replay(777).read(&mut replayed);
        prop_assert!(replayed.iter().zip(truth.iter().skip(777)).all(|(&a, b)| u64::from(a) == b));
        let repeat = Repeat::find(&window.replayer, &settings).unwrap();
        if let Some(proved) = repeat.and_then(|repeat| repeat.prove(&window, &settings).unwrap()) {
            let least = crate::pattern::ObservedPeriod::find(&truth, false).unwrap();
            prop_assert_eq!(proved.periodicity(), least.periodicity());
            prop_assert_eq!(proved.nimber(truth.len() - 1).unwrap().0, truth.get(truth.len() - 1));
            periods.set(periods.get() + 1);
        }
        windows.set(windows.get() + 1);
        Ok(())
    };
    let cases = (r"(0|4|4!)\.([0-7]|[4-7]!){1,3}[4-7]", 2100..5000u64);
    TestRunner::new(crate::testing::seeded(250)).run(&cases, test).unwrap();
    assert!(windows.get() > 20 && periods.get() > 5, "{windows:?} windows, {periods:?} periods");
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
fn a_repeat_outlasts_the_thinning_of_the_trail() {
    let settings = Settings::default();
    let (mut window, result) = grown("0.56", 90_000, 400_000).unwrap();
    result.unwrap();
    let repeat = Repeat::find(&window.replayer, &settings).unwrap().unwrap();
    let spacing = window.replayer.spacing;
    while window.len() < 430_000 {
        window.step(430_000, &settings, |_| ()).unwrap();
    }
    assert_eq!(window.replayer.spacing, 2 * spacing);
    let pattern = repeat.periodicity(&window.replayer, &settings).unwrap();
    assert_eq!((pattern.preperiod, pattern.period), (326_640, 144));
}

/// The window of `notation` from `start` heaps to `len`, and whether it got there.
fn grown(notation: &str, start: u64, len: u64) -> Option<(Window, Result<()>)> {
    let game = game(notation);
    let rules = game.rules.heap_rules().unwrap();
    let HeapRules::Code(code) = rules else { return None };
    let mut window = Window::continuing(code, &whole(rules, start))?;
    let mut result = Ok(());
    while window.len() < len && result.is_ok() {
        result = window.step(len, &Settings::default(), |_| ());
    }
    Some((window, result))
}

#[test]
fn a_heap_that_needs_more_history_stops_a_window() {
    let (window, result) = grown("officers", 170_000, 2_000_000).unwrap();
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().starts_with(&format!("heap {} cannot be certified", window.len())));
}

/// 0.56 first reaches 64 at heap 22778, which the mask so far makes a rare value.
#[test]
fn a_new_top_bit_joins_the_mask() {
    let (window, result) = grown("0.56", 16_000, 60_000).unwrap();
    result.unwrap();
    let mut values = vec![0; 60_000];
    window.replayer.replay(0).read(&mut values);
    assert_eq!(values[22_778], 64);
    assert!(
        values.into_iter().map(u64::from).eq(whole(
            game("0.56").rules.heap_rules().unwrap(),
            60_000
        )
        .iter())
    );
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
