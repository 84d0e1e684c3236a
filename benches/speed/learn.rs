//! Laws that are found and proved from the rules alone. Each must be proved within its time.

use std::time::Instant;

use criterion::Criterion;
use itertools::Itertools;
use nimbers::{
    Bounds, Claim, ClaimStatus, Convention, Family, Game, LearnSearch, LearnStatus, Position,
    Settings,
};

use crate::game;
use crate::tables::{report, timed};

const TARGET_SECONDS: f64 = 10.0;

const A_WYTHOFF: &str = "\
(x, y) -> (x - i, y - j) for i in 1..x for j in max(1, i - A + 1)..min(y, i + A - 1)
(x, y) -> (x - i, y) for i in 1..x
(x, y) -> (x, y - j) for j in 1..y";

const WELTER: &str = "\
domain (a, b, c) if a != b and b != c and a != c
(a, b, c) -> (x, b, c) for x in 0..a - 1
(a, b, c) -> (a, x, c) for x in 0..b - 1
(a, b, c) -> (a, b, x) for x in 0..c - 1";

fn rules(name: &str, text: &str) -> Game {
    Game::from_rules(name, text).expect("valid rules")
}

/// Moore's Nim on four heaps, of which a move shrinks one or two.
fn moore() -> Game {
    let pairs = ["ab", "ac", "ad", "bc", "bd", "cd"].map(|pair| pair.split_at(1));
    let line = |(one, other): (&str, &str)| {
        let left = "a, b, c, d".replace(one, "x").replace(other, "y");
        format!(
            "(a, b, c, d) -> ({left}) for x in 0..{one} for y in 0..{other} if x + y < {one} + {other}"
        )
    };
    rules("Moore's Nim (4, 2)", &pairs.map(line).join("\n"))
}

fn time(name: &str, is_proved: impl FnMut() -> bool) {
    let (seconds, is_proved) = timed(is_proved);
    assert!(is_proved, "{name} is not proved");
    println!("{name}: proved in {seconds:.2} s (target {TARGET_SECONDS} s)");
}

/// The games of three vectors that are drawn for each bound on their entries, and the share of them
/// that must be proved in time.
const VECTOR_GAMES: usize = 100;
const VECTOR_TARGETS: [(u64, usize); 2] = [(6, 95), (12, 80)];

const SLOW_TARGET_SECONDS: f64 = 60.0;

const SPLYTHOFF: &str = "\
(x, y) -> (x - k, y) for k in 1..x
(x, y) -> (x, y - k) for k in 1..y
(x, y) -> (x - k, y - k) for k in 1..min(x, y)
(x, y) -> (k, abs(x - y) - k) for k in 1..abs(x - y) - 1 if x > 0 and y > 0";

/// Fraenkel's game with s = t = 2.
const ST_WYTHOFF: &str = "\
(x, y) -> (x - k, y) for k in 1..x
(x, y) -> (x, y - k) for k in 1..y
(x, y) -> (x - i, y - j) for i in 1..x for j in i..2*i + 1
(x, y) -> (x - j, y - i) for i in 1..y for j in i..2*i + 1";

/// Project Euler's problem 899.
const SMALLER_PILE: &str = "\
domain (a, b) if min(a, b) > 0
(a, b) -> (a - k, b + k - min(a, b)) for k in 0..min(a, b)";

/// Four heaps, of which a move deletes one and splits another.
fn single_delete() -> Game {
    let line = |names: Vec<char>| {
        let [split, one, other] = names[..] else { unreachable!() };
        let line =
            format!("(a, b, c, d) -> (k, {split} - k, {one}, {other}) for k in 1..{split} - 1\n");
        (one < other).then_some(line)
    };
    let moves: String = "abcd".chars().permutations(3).filter_map(line).collect();
    rules("Single-delete Nim", &format!("domain (a, b, c, d) if min(a, b, c, d) > 0\n{moves}"))
}

fn random_vectors(largest: u64, state: &mut u64) -> Game {
    let mut entry = || {
        *state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (*state >> 33) % (largest + 1)
    };
    let vectors = std::iter::repeat_with(|| (entry(), entry())).filter(|&it| it != (0, 0)).unique();
    rules(
        "vectors",
        &vectors.take(3).map(|(a, b)| format!("(x, y) -> (x - {a}, y - {b})")).join("\n"),
    )
}

fn cones(settings: &Settings) {
    for (largest, target) in VECTOR_TARGETS {
        let (mut state, mut times) = (largest, Vec::new());
        for _ in 0..VECTOR_GAMES {
            let family = Family::from(random_vectors(largest, &mut state).with_outcomes(true));
            let start = Instant::now();
            let law = nimbers::guess(&family, &Bounds::default(), settings).unwrap().law;
            times.extend(
                law.map(|_| start.elapsed().as_secs_f64()).filter(|&it| it <= TARGET_SECONDS),
            );
        }
        times.sort_by(f64::total_cmp);
        println!(
            "three vectors with entries up to {largest}: {} of {VECTOR_GAMES} proved within \
             {TARGET_SECONDS} s (target {target}); median {:.2} s, longest {:.2} s",
            times.len(),
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}

pub fn laws(_: &mut Criterion) {
    let settings = Settings::default();
    let fibonacci_nim = || rules("Fibonacci Nim", include_str!("../../data/fibonacci-nim.game"));
    report("learn/guess", || {
        let general = (2..=4)
            .map(|a| rules(&format!("{a}-Wythoff"), &A_WYTHOFF.replace('A', &a.to_string())));
        for game in [game("wythoff")].into_iter().chain(general) {
            time(&format!("guess {game}"), || {
                let found =
                    nimbers::guess(&Family::from(game.clone()), &Bounds::default(), &settings)
                        .unwrap();
                let mut proved =
                    found.guesses.iter().filter(|it| it.verdict.status == ClaimStatus::Proved);
                proved.any(|guess| guess.claim.to_string().contains("isqrt"))
            });
        }
    });
    report("learn/automata", || {
        for game in [
            game("wythoff").with_convention(Convention::Misere),
            fibonacci_nim().with_outcomes(true),
            rules("i-Mark({1}, {2})", include_str!("../../data/imark.game")),
            moore().with_outcomes(true),
            rules("Welter's game", WELTER).with_outcomes(true),
            rules("division by 2 to 6", "(n) -> (n // d) if n > 0 for d in 2..6"),
        ] {
            time(&format!("learn {game}"), || {
                nimbers::learn(&game, &LearnSearch::default(), &settings).unwrap().status
                    == LearnStatus::Proved
            });
        }
    });
    report("learn/nothing", || {
        let costly = "(n) -> (n - k) for k in 1..n if sum(gcd(i, n + k) for i in 1..n) % 5 == 0";
        for game in
            [game("grundy"), game("sub:squares"), game("chomp:3x12"), rules("costly moves", costly)]
        {
            let (family, start) = (Family::from(game), Instant::now());
            let found = nimbers::guess(&family, &Bounds::default(), &settings).unwrap();
            let (claims, seconds) = (found.guesses.len(), start.elapsed().as_secs_f64());
            println!("guess {family}: {claims} claims in {seconds:.2} s (target: a few seconds)");
        }
    });
    report("learn/cones", || cones(&settings));
    report("learn/numerations", || {
        for game in
            [rules("Splythoff", SPLYTHOFF), rules("(2, 2)-Wythoff", ST_WYTHOFF), single_delete()]
        {
            let (game, start) = (game.with_outcomes(true), Instant::now());
            let found = nimbers::learn(&game, &LearnSearch::default(), &settings).unwrap();
            assert_eq!(found.status, LearnStatus::Proved, "{game}");
            let seconds = start.elapsed().as_secs_f64();
            println!("learn {game}: proved in {seconds:.2} s (target {SLOW_TARGET_SECONDS} s)");
        }
    });
    report("learn/count", || {
        let (game, bounds) = (rules("smaller pile", SMALLER_PILE), Bounds::up_to(7u64.pow(17)));
        let losing = Claim::parse_filter("P").unwrap();
        let (seconds, counts) =
            timed(|| nimbers::count(&game, Some(&losing), Some("1"), &bounds, &settings));
        println!(
            "P-positions of {game} up to 7^17: {} in {seconds:.2} s (target 1 s)",
            counts.unwrap().positions
        );
    });
    report("learn/solve", || {
        let half = rules("up to half", "(n) -> (n - k) for k in 1..n // 2");
        for (game, position) in
            [(fibonacci_nim(), "1000000000000000,999999999999999"), (half, "1000000000")]
        {
            time(&format!("solve {game} {position}"), || {
                let position = Position::parse(&game, position).unwrap();
                !nimbers::solve(&[position], 10, &settings).unwrap().moves.is_empty()
            });
        }
    });
}
