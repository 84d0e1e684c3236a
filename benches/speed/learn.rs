//! Laws that are found and proved from the rules alone. Each must be proved within its time.

use criterion::Criterion;
use nimbers::{
    Bounds, ClaimStatus, Convention, Family, Game, LearnSearch, LearnStatus, Position, Settings,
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
