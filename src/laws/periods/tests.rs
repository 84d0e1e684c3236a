//! The drivers against published results and against the definition.

use proptest::prelude::*;

use crate::fill::naive;
use crate::testing::seeded;
use crate::{Bounds, ErrorKind, Game, Nimber, PeriodReport, PeriodSearch, PeriodStatus, Settings};

fn game(text: &str) -> Game {
    Game::parse(text).unwrap()
}

fn search(text: &str, max: u64, outcomes: bool) -> PeriodReport {
    let search = PeriodSearch::default().with_max(max).with_outcomes(outcomes);
    crate::period(&game(text), &search, &Settings::default()).unwrap()
}

fn naive_table(text: &str, len: u64) -> Vec<u64> {
    naive::table(game(text).rules.heap_rules().unwrap(), len)
}

/// The figures are from Winning Ways, Flammenkamp's tables and Austin's thesis.
#[test]
fn proves_published_periods() {
    for (text, expected, theorem) in [
        ("kayles", (71, 12, 0), "Guy–Smith"),
        ("0.4", (54, 34, 0), "Guy–Smith"),
        ("0.0", (0, 1, 0), "Guy–Smith"),
        ("sub:1,4,10", (16, 11, 0), "finite subtraction"),
        ("nim", (0, 1, 1), "all-but subtraction"),
        ("0.28", (1, 53, 16), "Austin"),
        ("0.9C", (28, 36, 16), "Austin"),
        ("0.B8", (9, 7, 4), "Austin"),
        ("0.F8", (7, 6, 4), "Austin"),
    ] {
        let PeriodStatus::Proved(proved) = search(text, 2000, false).status else {
            panic!("{text}")
        };
        let found = proved.periodicity();
        assert_eq!((found.preperiod, found.period, found.saltus), expected, "{text}");
        assert_eq!(proved.theorem(), theorem);
    }
}

#[test]
fn kayles_has_fourteen_exceptions() {
    let exceptions = search("kayles", 1000, false).exceptions.unwrap();
    let heaps: Vec<_> = exceptions.iter().map(|&(heap, _)| heap).collect();
    assert_eq!(heaps, [0, 3, 6, 9, 11, 15, 18, 21, 22, 28, 34, 39, 57, 70]);
}

#[test]
fn patterns_that_break_late_are_only_observed() {
    for (text, max, period) in [("0.F6", 1900, 43), ("sub:factorials", 5000, 25)] {
        let report = search(text, max, false);
        assert!(matches!(report.status, PeriodStatus::Observed(_)), "{text}");
        assert_eq!((report.periodicity().unwrap().period, report.computed), (period, max));
    }
    assert!(matches!(search("officers", 3000, false).status, PeriodStatus::None));
}

#[test]
fn huge_heaps_come_from_the_period_or_are_refused() {
    let table = |text, from, to| {
        crate::table(&game(text), &Bounds::up_to(to).with_from([from]), &Settings::default())
    };
    let far = 10u64.pow(18);
    assert_eq!(table("kayles", far, far + 20).unwrap().nimber(&[far as i64]), Some(Nimber(1)));
    assert_eq!(table("nim", far, far).unwrap().nimber(&[far as i64]), Some(Nimber(far)));
    assert_eq!(table("officers", 0, far).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(table("kayles", 0, far).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(table("grundy", far, far).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(table("kayles", 5, 4).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn tables_from_a_period_equal_the_naive_ones() {
    for text in ["kayles", "allbut:2,3,7", "sub:2,5,7", "0.6"] {
        let expected = naive_table(text, 10_000);
        for from in [0, 37, 5001] {
            let bounds = Bounds::up_to(9999).with_from([from]);
            let table = crate::table(&game(text), &bounds, &Settings::default()).unwrap();
            assert!(table.values.iter().eq(expected[from as usize..].iter().copied()), "{text}");
        }
    }
}

#[test]
fn rare_heaps_are_counted_by_their_own_parity() {
    let bounds = Bounds::up_to(3000).with_from([1]);
    let rare = crate::stats(&game("0.104"), &bounds, &Settings::default()).unwrap().rare.unwrap();
    let values = naive_table("0.104", 3001);
    let is_rare = |&heap: &u64| {
        let bits = u64::from((values[heap as usize] & rare.mask).count_ones());
        (bits + heap + rare.parity.unwrap()).is_multiple_of(2)
    };
    let heaps: Vec<_> = (1..=3000).filter(is_rare).collect();
    assert_eq!((rare.heaps, rare.last_heap), (heaps.len() as u64, heaps.last().copied()));
}

/// Checks a proved period, and that it is the least, on four times the heaps that it took.
fn assert_sound(text: &str, max: u64, outcomes: bool) {
    let report = search(text, max, outcomes);
    let PeriodStatus::Proved(proved) = report.status else { return };
    let mut values = naive_table(text, 4 * (report.computed + 1));
    values.iter_mut().filter(|_| outcomes).for_each(|value| *value = (*value).min(1));
    for (heap, &value) in (0..).zip(&values) {
        assert_eq!(proved.nimber(heap), Some(Nimber(value)), "heap {heap} of {text}");
    }
    let crate::Periodicity { preperiod, period, saltus } = proved.periodicity();
    let (start, period) = (preperiod as usize, period as usize);
    let holds = |n: usize, period: usize, saltus| values[n + period] == values[n] + saltus;
    assert!((start..values.len() - period).all(|n| holds(n, period, saltus)), "{text}");
    assert!(start == 0 || !holds(start - 1, period, saltus), "{text} starts earlier");
    for shorter in (1..period).filter(|&shorter| period.is_multiple_of(shorter)) {
        let rise = saltus / (period / shorter) as u64;
        assert!(!(start..start + period).all(|n| holds(n, shorter, rise)), "{text} repeats sooner");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn proofs_for_sets_hold(text in "(sub|allbut):(([1-9]|1[0-9]),){1,5}", max in 0..200u64, outcomes: bool) {
        assert_sound(&text, max, outcomes);
    }

    #[test]
    fn proofs_for_octal_codes_hold(text in r"0\.[0-3]{1,9}|[04]\.[0-7]{1,4}", max in 0..200u64, outcomes: bool) {
        assert_sound(&text, max, outcomes);
    }

    #[test]
    fn proofs_for_larger_codes_hold(text in r"[008C]\.[0-9A-F]{1,3}|0\.[0-9A-V]{1,2}", max in 0..64u64, outcomes: bool) {
        assert_sound(&text, max, outcomes);
    }
}

/// Austin's conditions are quoted second-hand, and few random codes meet them.
#[test]
fn austin_holds_for_two_digit_codes() {
    let by_austin = |text: &String| match search(text, 120, false).status {
        PeriodStatus::Proved(proved) => proved.theorem() == "Austin",
        _ => false,
    };
    let codes: Vec<_> = (0..0x100).map(|code| format!("0.{code:02X}")).filter(by_austin).collect();
    assert!(!codes.is_empty());
    codes.iter().for_each(|text| assert_sound(text, 120, false));
}
