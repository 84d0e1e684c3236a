use proptest::prelude::*;

use super::terms::{LANES, Terms, scatter};
use super::*;

#[test]
fn a_trick_with_bits_becomes_a_set_of_residues() {
    let mut sample = Sample::new(&[], &["x".to_owned(), "y".to_owned()]);
    itertools::iproduct!(0..40, 0..40).for_each(|(x, y)| sample.push(&[x, y], 0));
    let plain = |text: &str| {
        let formula = Expr::parse(&crate::expr::Source::new("", text)).unwrap();
        residues::without_tricks(&sample, formula).to_string()
    };
    assert_eq!(plain("(1 xor x) % 3 == 0 and y > x"), "x % 6 in {1, 2} and y > x");
    assert_eq!(plain("(x xor y) & 1 == 0"), "(x + y) % 2 == 0");
    assert_eq!(plain("x xor y == 1"), "x xor y == 1");
}
use crate::expr::Source;

fn parse(text: &str) -> Expr {
    Expr::parse(&Source::new("test", text)).unwrap()
}

fn values(sample: &Sample) -> Option<Expr> {
    Guesser::thorough(&Settings::default()).values(sample)
}

fn zeros(sample: &Sample, values: Option<&Expr>, periodic: bool) -> Option<Expr> {
    Guesser::thorough(&Settings::default()).zeros(sample, values, periodic)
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
        ("n", 400, "0 if n % 2 == 0 else primepi(lpf(n))"),
        ("a b", 15, "nimmul(a, b)"),
        ("k n", 200, "n % 2 if k % 2 == 1 else n // k"),
        ("a b", 40, "a % 7 xor lowbit(b)"),
        ("a b", 40, "a + b if a < b else a % 3"),
    ] {
        let found = values(&tabulate(names, last, formula));
        let found = found.unwrap_or_else(|| panic!("nothing fits {formula}"));
        assert!(tabulate(names, 4 * last, formula).obeys(&found), "{found} for {formula}");
    }
}

#[test]
fn recovers_conditions_that_hold_far_beyond_the_table() {
    for (names, last, condition) in [
        ("a b", 40, "a % 3 == 0 and (b % 2 == 1 or a > b)"),
        ("a b", 150, "min(a, b) == isqrt(2*(abs(a - b) // 2)**2) and (a - b) % 2 == 0"),
        ("a b", 60, "a == 0 or b < zecklow(a)"),
        ("a b c d", 11, "(a xor b xor c) | (c & d) == 0"),
    ] {
        let nimbers = format!("not ({condition})");
        let found = zeros(&tabulate(names, last, &nimbers), None, false);
        let found = found.unwrap_or_else(|| panic!("nothing fits {condition}"));
        assert!(
            tabulate(names, 2 * last, &nimbers).zeros().obeys(&found),
            "{found} for {condition}"
        );
    }
}

#[test]
fn a_linear_guess_multiplies_no_two_variables() {
    let (sample, settings) = (tabulate("a b", 30, "a * (b % 2)"), Settings::default());
    let multiplies = |formula: &Expr| formula.to_string().contains('*');
    assert!(multiplies(&values(&sample).unwrap()));
    let linear = Guesser::linear(&settings).values(&sample).unwrap();
    assert!(sample.obeys(&linear) && !multiplies(&linear), "{linear}");
}

#[test]
fn gives_each_value_of_a_bounded_coordinate_its_case() {
    let rows = "a % 7 in {1, 4} if b == 0 else a == 9 if b == 1 else a % 11 in {0, 2, 3} and a > 5";
    let up_to = |last| tabulate("a b", last, rows).satisfying(&parse("b <= 3"));
    let found = Guesser::linear(&Settings::default()).values(&up_to(150)).unwrap();
    assert!(up_to(300).obeys(&found), "{found}");
}

#[test]
fn offers_nothing_for_noise_a_late_break_or_a_handful_of_values() {
    let mut noise = Sample::new(&[], &["n".to_owned()]);
    (0..60).for_each(|n| noise.push(&[n], (scatter(n as u64) % 3) as i64));
    assert_eq!(values(&noise), None);
    assert_eq!(zeros(&noise, None, false), None);
    assert_eq!(values(&tabulate("n", 200, "n % 3 + (n == 190)")), None);
    assert_eq!(values(&tabulate("n", 4, "n % 3")), None);
}

#[test]
fn a_list_of_zeros_is_no_pattern_by_itself() {
    let sample = tabulate("n", 300, "n not in {0, 1, 4, 10, 20, 30}");
    assert_eq!(zeros(&sample, None, false), None);
    assert!(zeros(&sample, None, true).is_some());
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
        let terms = Terms::new(&atoms, &probe, terms::Vocabulary::Full, false, 3000);
        for (term, lanes) in terms.lanes.iter().enumerate() {
            let function = probe.function(&parse(&terms.formula(term).to_string()));
            prop_assert!(probe.points().map(function).eq(lanes.map(|value| Some(value.into()))));
        }
        for condition in conditions::Condition::all(&terms, Some(0x1249_2492_4924)) {
            let function = probe.function(&parse(&condition.formula(&terms).to_string()));
            prop_assert_eq!(terms::mask(|lane| function(probe.point(lane)) == Some(1)), condition.mask);
        }
    }
}
