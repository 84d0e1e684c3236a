use super::random_tests::mona_finds_valid;
use super::*;
use crate::automata::DigitTable;
use crate::expr::{Expr, Source};
use crate::game::Game;
use crate::nimber::Convention;

fn induction(game: &str, convention: Convention) -> Induction {
    let game =
        if game.contains("->") { Game::from_rules("test.game", game) } else { Game::parse(game) };
    Induction::of(&game.unwrap().with_convention(convention)).unwrap()
}

/// `formula` starts with "g = " or "P = ", or with "M = " for P in misère play.
fn candidate(formula: &str) -> Candidate {
    let expr = vec![Expr::parse(&Source::new("test", &formula[4..])).unwrap()];
    if formula.starts_with('g') { Candidate::Nimbers(expr) } else { Candidate::Losing(expr) }
}

fn attempt(game: &str, formula: &str) -> Attempt {
    let prover = induction(game, Convention::misere_if(formula.starts_with('M')));
    prover.prove(&candidate(formula), PROOF_STEPS, &Settings::default()).unwrap()
}

fn law(game: &str, formula: &str) -> InductiveLaw {
    match attempt(game, formula) {
        Attempt::Proved(law) => law,
        other => panic!("{formula} of {game}: {other:?}"),
    }
}

fn refutation(game: &str, formula: &str) -> (Vec<i128>, u128, bool) {
    match attempt(game, formula) {
        Attempt::Refuted(found) => (found.position, found.value, found.is_first),
        other => panic!("{formula} of {game}: {other:?}"),
    }
}

const LASKER: &str = "g = n if n == 0 or n % 4 in {1, 2} else n + 1 if n % 4 == 3 else n - 1";
const WYTHOFF: &str = "P = min(a, b) == (abs(a - b) + isqrt(5 * (a - b)**2)) // 2";
const MOCK_TURTLES: &str =
    "(n) -> 0\n(n) -> (a) for a in 0..n - 1\n(n) -> (a) + (b) for a in 0..n - 1 for b in 0..a - 1";

#[test]
fn known_laws_are_proved() {
    for (game, formula) in [
        ("nim:3", "g = a xor b xor c"),
        ("nim:3", "M = (a xor b xor c) == (max(a, b, c) <= 1)"),
        ("lasker", LASKER),
        ("wythoff", WYTHOFF),
        (MOCK_TURTLES, "g = 2*n + 1 - popcount(n) % 2"),
        ("(n) -> sum((i) for i in n - 2..n - 1 if i >= 0) if n > 0", "g = n % 3 == 1"),
    ] {
        assert_eq!(law(game, formula).has_nimbers(), formula.starts_with('g'));
    }
}

#[test]
fn play_may_end_for_other_reasons_than_a_falling_sum() {
    for rules in [
        "(n) -> (n + k) for k in 1..3 if n + k <= 100",
        "(a, b) -> (a + 1, b) if a < b",
        "(a, b) -> (a - 1, k) for k in 0..2*b + 9\n(a, b) -> (a, b - 1)",
        "(a, b) -> (b + 1, a - 2)",
        "(a, b, c) -> (a + k, b - k, c) for k in 1..b - a - 1\n(a, b, c) -> (a, b + k, c - k) for k in 1..c - b - 1\n\
         (a, b, c) -> (a - k, b, c + k) for k in 1..a - c - 1",
        "up(n) -> down(n + 5)\ndown(n) -> up(n - 6)",
        "fork(n) -> path(2 * n)\nfork(n) -> fork(n - 1)\npath(n) -> path(n - 1)",
    ] {
        assert_eq!(
            induction(rules, Convention::Normal).obstacle(&Settings::default()).unwrap(),
            None,
            "{rules}"
        );
    }
}

#[test]
fn trouble_far_out_is_never_proved() {
    let open = |rules: &str| match attempt(&format!("(n) -> (n - 1)\n{rules}"), "g = n % 2") {
        Attempt::Open(reason) => reason,
        other => panic!("{rules}: {other:?}"),
    };
    assert_eq!(open("(n) -> (n + 1) if n == 10**9"), Unproved::NoEnd);
    assert_eq!(open("(n) -> (n + 1) if n > 10**9"), Unproved::NoEnd);
    let division = "(n) -> (n - 1) if 1 // (n != 10**10)";
    assert_eq!(open(division), Unproved::RuleFault("n=10000000000".to_owned()));
    let late = "(n) -> (n - 1)\n(n) -> (n - 2) if n >= 10**12";
    assert_eq!(refutation(late, "g = n % 2"), (vec![10i128.pow(12)], 2, true));
    let partial = "g = n % 2 // (n != 10**10)";
    assert_eq!(refutation("(n) -> (n - 1)", partial), (vec![10i128.pow(10)], 0, true));
}

#[test]
fn a_counterexample_is_true_even_where_moves_go_up() {
    // The step also fails at 39, where the formula is right.
    let rules = "(n) -> (n + 1) if n < 50";
    assert_eq!(refutation(rules, "P = n >= 50 or n % 2 == 0 and n != 40"), (vec![40], 0, false));
}

#[test]
fn winning_moves_are_solved_for() {
    let (settings, big) = (Settings::default(), 10i64.pow(18));
    let nim = law("nim:3", "g = a xor b xor c");
    assert_eq!(nim.value(&[big, 5, 3]), Some((big ^ 6) as u128));
    assert_eq!(nim.value(&[-1, 5, 3]), None);
    assert_eq!(nim.options(&[big, 5, 3], Some(0), 9, &settings).unwrap().found, [[6, 5, 3]]);
    assert_eq!(nim.options(&[big, 5, 3], None, 9, &settings).unwrap().found.len(), 9);
    let lasker =
        law("(n) -> (k) for k in 0..n - 1\n(n) -> (k) + (n - k) for k in 1..n // 2", LASKER);
    assert_eq!(
        lasker.options(&[big], Some(0), 9, &settings).unwrap().found,
        [vec![0], vec![big / 2; 2]]
    );
    assert!(lasker.has_option(&[big], &[big - 7, 7], &settings).unwrap());
    assert!(!lasker.has_option(&[big], &[7, 7], &settings).unwrap());
    let wythoff = law("wythoff", WYTHOFF);
    assert_eq!(wythoff.options(&[big, 4], Some(0), 9, &settings).unwrap().found, [[7, 4]]);
}

/// The automaton for n % `period`.
fn remainders(numeration: Numeration, period: u64) -> DigitTable {
    let radix = numeration.radix() as u64;
    let next = (0..period * radix).map(|index| (index % period) as u32).collect();
    DigitTable { numeration, tracks: 1, next, outputs: (0..period).collect() }
}

#[test]
fn tables_are_candidates_in_any_base() {
    let (settings, prover) = (Settings::default(), induction("sub:1,2,3,4", Convention::Normal));
    for base in [2, 3, 10] {
        let table = |period| vec![remainders(Numeration::Base(base), period)];
        let prove = |candidate| prover.prove(&candidate, PROOF_STEPS, &settings).unwrap();
        assert!(matches!(prove(Candidate::NimberTables(table(5))), Attempt::Proved(_)));
        assert!(matches!(prove(Candidate::OutcomeTables(table(5))), Attempt::Proved(_)));
        let Attempt::Refuted(found) = prove(Candidate::NimberTables(table(6))) else { panic!() };
        assert_eq!((found.position, found.value), (vec![5], 0));
    }
}

#[test]
#[ignore = "needs MONA"]
fn mona_accepts_certificates_and_rejects_altered_ones() {
    let in_base_three = Candidate::NimberTables(vec![remainders(Numeration::Base(3), 4)]);
    let in_base_three = induction("sub:1,2,3", Convention::Normal).prove(
        &in_base_three,
        PROOF_STEPS,
        &Settings::default(),
    );
    let Ok(Attempt::Proved(in_base_three)) = in_base_three else { panic!() };
    assert!(mona_finds_valid(&in_base_three.certificate().unwrap()));
    for (game, formula, from, to) in [
        ("nim:3", "g = a xor b xor c", "xor c", "| c"),
        ("nim:3", "M = (a xor b xor c) == (max(a, b, c) <= 1)", "<= 1", "<= 2"),
        ("markers:3", "g = a xor c - b - 1", "- 1", "- 1 + (c == 10**6)"),
        ("lasker", LASKER, "n == 0", "n in {0, 10**12}"),
        (MOCK_TURTLES, "g = 2*n + 1 - popcount(n) % 2", "1 -", "0 +"),
        ("wythoff", WYTHOFF, "// 2", "// 2 + (a == 1000)"),
    ] {
        let law = law(game, formula);
        assert!(mona_finds_valid(&law.certificate().unwrap()), "{formula}");
        let (prover, altered) = (
            induction(game, Convention::misere_if(formula.starts_with('M'))),
            candidate(&formula.replace(from, to)),
        );
        let altered =
            prover.supposed_certificate(&altered.compile(&prover.rules).unwrap(), law.numeration());
        assert!(!mona_finds_valid(&altered.unwrap()), "{formula}");
    }
}
