use serde_json::Value;

use super::*;
use crate::nimber::Convention;
use crate::table::Bounds;
use crate::tabulate::table;

fn game(text: &str) -> Game {
    if text.contains("->") { Game::from_rules("test", text) } else { Game::parse(text) }.unwrap()
}

fn report(game: &Game, search: LearnSearch) -> LearnReport {
    learn(game, &search, &Settings::default()).unwrap()
}

fn up_to(max: u64) -> LearnSearch {
    LearnSearch::default().with_max(max)
}

/// The state in which the saved `automaton` ends, found as its documentation says.
fn last_state<'a>(automaton: &'a Value, kind: usize, numbers: &[u64]) -> Option<&'a Value> {
    let base: Base = automaton["base"].as_str()?.parse().ok()?;
    let digits: Vec<_> = numbers.iter().map(|&number| base.0.digits(number.into())).collect();
    let mut state = &automaton["states"][automaton["starts"][kind]["state"].as_u64()? as usize];
    for place in (0..digits.iter().map(Vec::len).max()?).rev() {
        let letter: Value =
            digits.iter().map(|it| *it.iter().rev().nth(place).unwrap_or(&0)).collect();
        let step = state["next"].as_array()?.iter().find(|step| step["digits"] == letter)?;
        state = &automaton["states"][step["to"].as_u64()? as usize];
    }
    Some(state)
}

/// Checks that `game` gets a proved automaton in `base`, whose saved form gives its table to `last`.
#[track_caller]
fn assert_proves(game: &Game, base: &str, last: u64) -> LearnReport {
    let report = report(game, LearnSearch::default());
    assert_eq!(report.status, LearnStatus::Proved, "{game}: {}", report.argument);
    let automaton = serde_json::to_value(&report.automaton).unwrap();
    assert_eq!(automaton["base"], base, "{game}");
    let table = table(game, &Bounds::up_to(last), &Settings::default()).unwrap();
    for (rank, position) in (0..).zip(table.iter_positions()) {
        let (value, has_kind) = (table.values.get(rank), table.columns()[0] == "kind");
        let kind = if has_kind { position[0] as usize } else { 0 };
        let numbers: Vec<_> = position[has_kind.into()..].iter().map(|&it| it as u64).collect();
        let accepts = |numbers: &[u64]| {
            last_state(&automaton, kind, numbers).is_some_and(|it| it["accepts"] == true)
        };
        let is_right = match automaton["gives"].as_str().unwrap() {
            "P" => accepts(&numbers) == (value == 0),
            "g" => last_state(&automaton, kind, &numbers).is_some_and(|it| it["nimber"] == value),
            _ => (0..value + 3).all(|v| accepts(&[&numbers[..], &[v]].concat()) == (v == value)),
        };
        assert!(is_right, "{game} at {position:?}");
    }
    report
}

#[test]
fn proves_laws_in_the_zeckendorf_numeration() {
    assert_proves(&game("wythoff").with_convention(Convention::Misere), "fibonacci", 60);
    assert_proves(&game("data/fibonacci-nim.game").with_outcomes(true), "fibonacci", 60);
}

#[test]
fn proves_a_law_in_the_tribonacci_numeration() {
    let splits = "(x, y) -> (k, abs(x - y) - k) for k in 1..abs(x - y) - 1 if min(x, y) >= 1";
    let wythoff = "(x, y) -> (x - k, y) for k in 1..x\n(x, y) -> (x, y - k) for k in 1..y\n\
                   (x, y) -> (x - k, y - k) for k in 1..min(x, y)\n";
    assert_proves(&game(&(wythoff.to_owned() + splits)).with_outcomes(true), "tribonacci", 60);
}

#[test]
fn takes_a_large_automaton_from_cones() {
    let report = assert_proves(&game("data/three-vectors.game"), "2", 150);
    assert!(report.law.unwrap().cones().is_some());
}

#[test]
fn writes_an_automaton_for_walnut() {
    let (report, mut text) = (report(&game("nim:2").with_outcomes(true), up_to(31)), Vec::new());
    report.automaton.unwrap().write_walnut(&mut text).unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), "msd_2 msd_2\n\n0 1\n0 0 -> 0\n1 1 -> 0\n");
}

#[test]
fn proves_bounded_nimbers_in_the_base_that_suits_them() {
    assert_proves(&game("data/imark.game"), "2", 3000);
    assert_proves(&game("(n) -> (n // d) for d in 2..6 if n > 0"), "12", 3000);
}

#[test]
fn proves_unbounded_nimbers_as_a_relation_and_describes_it() {
    let report = assert_proves(&game("nim:2"), "2", 20);
    assert_eq!(report.automaton.unwrap().states(), 1);
    assert_eq!(report.formulas[0].to_string(), "g == a xor b");
}

#[test]
fn takes_who_wins_from_the_nimbers_where_moves_leave_sums() {
    assert_proves(&game("marking").with_outcomes(true), "2", 40);
}

#[test]
fn a_bounded_coordinate_leaves_room_for_a_long_period() {
    let rules =
        "domain (a, b) if b <= 2\n(a, b) -> (a - k, b) for k in 1..22\n(a, b) -> (a, b - 1)";
    assert_proves(&game(rules).with_outcomes(true), "2", 200);
}

#[test]
fn learns_again_from_a_table_that_holds_the_counterexample() {
    assert_proves(&game("(n) -> (n - 1) if n != 5000").with_outcomes(true), "2", 6000);
}

#[test]
fn a_rule_beyond_every_table_is_named_and_nothing_is_proved() {
    let report = report(&game("(n) -> (n - 1) if n != 10**12 + 1"), up_to(2000));
    assert_eq!((report.status, report.automaton.is_some()), (LearnStatus::None, false));
    assert!(report.argument.contains("n=1000000000001"), "{}", report.argument);
}

#[test]
fn an_automaton_only_holds_where_the_moves_are_beyond_the_prover() {
    let proper_divisors =
        game("(n) -> (n - d) for d in 1..n - 1 if n % d == 0").with_outcomes(true);
    let report = report(&proper_divisors, up_to(300));
    assert_eq!((report.status, report.certificate()), (LearnStatus::Holds, None));
    assert_eq!(self::report(&game("data/kayles.txt"), up_to(200)).status, LearnStatus::None);
}

#[test]
fn finds_nothing_where_the_states_keep_growing() {
    assert_eq!(report(&game("wythoff"), up_to(40)).status, LearnStatus::None);
    let in_base_2 = up_to(100).with_base("2".parse().unwrap());
    assert_eq!(report(&game("wythoff").with_outcomes(true), in_base_2).status, LearnStatus::None);
}

#[test]
fn reads_bases_as_they_display_and_refuses_others() {
    for name in ["2", "36", "fibonacci", "pell", "metallic:3"] {
        assert_eq!(name.parse::<Base>().unwrap().to_string(), name);
    }
    for name in ["", "1", "37", "-2", "metallic", "metallic:0", "metallic:9", "golden"] {
        assert!(name.parse::<Base>().unwrap_err().to_string().contains("is no base"));
    }
}
