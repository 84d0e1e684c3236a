use proptest::prelude::*;

use super::terms::{LANES, Terms, scatter};
use super::*;
use crate::expr::Source;

fn parse(text: &str) -> Expr {
    Expr::parse(&Source::new("test", text)).unwrap()
}

/// The values of `formula` with each of `names` up to `last`. Those named `k` or `m` are parameters,
/// and run from 1 to 12.
fn tabulate(names: &str, last: i64, formula: &str) -> Sample {
    let names: Vec<_> = names.split(' ').map(String::from).collect();
    let parameters = names.iter().filter(|name| ["k", "m"].contains(&name.as_str())).count();
    let mut sample = Sample::new(&names[..parameters], &names[parameters..]);
    let positions = (0..names.len()).fold(vec![Vec::new()], |starts, index| {
        let range = if index < parameters { 1..=12 } else { 0..=last };
        let longer =
            |start: Vec<i64>| range.clone().map(move |next| [&start[..], &[next]].concat());
        starts.into_iter().flat_map(longer).collect()
    });
    let function = sample.function(&parse(formula));
    for at in positions {
        sample.push(&at, function(sample::Point { at: &at, value: 0 }).unwrap());
    }
    sample
}

#[test]
fn recovers_values_that_hold_far_beyond_the_table() {
    for (names, last, formula) in [
        ("n", 400, "2*n + 1 - popcount(n) % 2"),
        ("n", 400, "7 if n in {3, 20} else 5*(n // 9) + n % 9 // 4"),
        ("n", 400, "(3*n + isqrt(13*n**2)) // 2"),
        ("k n", 200, "n % 2 if k % 2 == 1 else n // k"),
        ("a b", 40, "a % 7 xor lowbit(b)"),
        ("a b", 40, "a + b if a < b else a % 3"),
    ] {
        let found = values(&tabulate(names, last, formula), &Settings::default());
        let found = found.unwrap_or_else(|| panic!("nothing fits {formula}"));
        assert!(tabulate(names, 4 * last, formula).obeys(&found), "{found} for {formula}");
    }
}

#[test]
fn recovers_conditions_that_hold_far_beyond_the_table() {
    for (names, last, condition) in [
        ("a b", 40, "a % 3 == 0 and (b % 2 == 1 or a > b)"),
        ("a b", 150, "min(a, b) == isqrt(2*(abs(a - b) // 2)**2) and (a - b) % 2 == 0"),
        ("a b c d", 11, "(a xor b xor c) | (c & d) == 0"),
    ] {
        let nimbers = format!("not ({condition})");
        let found = zeros(&tabulate(names, last, &nimbers), None, false, &Settings::default());
        let found = found.unwrap_or_else(|| panic!("nothing fits {condition}"));
        assert!(
            tabulate(names, 2 * last, &nimbers).zeros().obeys(&found),
            "{found} for {condition}"
        );
    }
}

#[test]
fn offers_nothing_for_noise_a_late_break_or_a_handful_of_values() {
    let (settings, mut noise) = (Settings::default(), Sample::new(&[], &["n".to_owned()]));
    (0..60).for_each(|n| noise.push(&[n], (scatter(n as u64) % 3) as i64));
    assert_eq!(values(&noise, &settings), None);
    assert_eq!(zeros(&noise, None, false, &settings), None);
    assert_eq!(values(&tabulate("n", 200, "n % 3 + (n == 190)"), &settings), None);
    assert_eq!(values(&tabulate("n", 4, "n % 3"), &settings), None);
}

#[test]
fn a_list_of_zeros_is_no_pattern_by_itself() {
    let sample = tabulate("n", 300, "n not in {0, 1, 4, 10, 20, 30}");
    assert_eq!(zeros(&sample, None, false, &Settings::default()), None);
    assert!(zeros(&sample, None, true, &Settings::default()).is_some());
}

#[test]
fn a_large_table_is_cut_down_to_its_smallest_positions() {
    let sample = tabulate("a b", 599, "a");
    let side = sample.points().map(|point| point.at[0].max(point.at[1])).max().unwrap() + 1;
    assert!(side < 512);
    assert_eq!(sample.len() as i64, side * side);
}

proptest! {
    #![proptest_config(crate::testing::seeded(4))]

    #[test]
    fn terms_have_the_values_of_their_text(positions in prop::collection::vec([0..70i64, 0..70], LANES)) {
        let mut probe = Sample::new(&[], &["a".to_owned(), "b".to_owned()]);
        positions.iter().for_each(|at| probe.push(at, 0));
        let atoms = atoms::of(&probe);
        let terms = Terms::new(&atoms, &probe, terms::Vocabulary::Full, 3000);
        for (term, lanes) in terms.lanes.iter().enumerate() {
            let function = probe.function(&parse(&terms.formula(term).to_string()));
            prop_assert!(probe.points().map(function).eq(lanes.map(|value| Some(value.into()))));
        }
        for condition in conditions::Condition::all(&terms) {
            let function = probe.function(&parse(&condition.formula(&terms).to_string()));
            prop_assert_eq!(terms::mask(|lane| function(probe.point(lane)) == Some(1)), condition.mask);
        }
    }
}
