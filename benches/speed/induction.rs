//! `verify` on claims that only induction proves. Each is to take under two seconds.

use criterion::Criterion;
use nimbers::{Bounds, ClaimStatus, Convention, Game, Settings};

use crate::game;
use crate::tables::{report, timed};

const TARGET_SECONDS: f64 = 2.0;

const HEAPS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

const SLOW_NIM: &str = "\
(a, b, c) -> (a - 1, b - 1, c)
(a, b, c) -> (a - 1, b, c - 1)
(a, b, c) -> (a, b - 1, c - 1)";

const SLOW_NIM_LOSSES: &str = "\
P == ((b | c) % 2 == 0 if (a + b + c) % 2 == 0 \
else 2 & (a + b + c) == 0 if (a + b + c) // 2 >= max(a, b, c) \
else (a + b + c - min(a, b, c) - max(a, b, c)) % 2 == 0 and min(a, b, c) % 2 == 0)";

/// Every binary digit is set in none of the four heaps or in three.
const MOORE_LOSSES: &str = "\
P == (a | b | c | d == (a xor b xor c xor d) & (a & b | a & c | a & d | b & c | b & d | c & d))";

/// Nim on `heaps` heaps, in which a move shrinks any of the heaps of one of the `groups`.
fn shrinking(name: &str, heaps: usize, groups: &[&str]) -> Game {
    let position = HEAPS[..heaps].join(", ");
    let line = |group: &&str| {
        let left =
            group.chars().fold(position.clone(), |left, it| left.replace(it, &format!("{it}1")));
        let loops: String = group.chars().map(|it| format!(" for {it}1 in 0..{it}")).collect();
        let shrinks: Vec<_> = group.chars().map(|it| format!("{it}1 < {it}")).collect();
        format!("({position}) -> ({left}){loops} if {}\n", shrinks.join(" or "))
    };
    Game::from_rules(name, &groups.iter().map(line).collect::<String>()).expect("valid rules")
}

fn cases() -> Vec<(Game, String)> {
    let nim_sum = |heaps: usize| HEAPS[..heaps].join(" xor ");
    let mut cases = Vec::new();
    let mut add = |game: Game, claim: &str| cases.push((game, claim.to_owned()));
    add(game("nim:2"), "P == (a == b)");
    add(game("nim:3"), "c != 2 or P == (b == a xor 2)");
    for heaps in 2..=6 {
        add(game(&format!("nim:{heaps}")), &format!("g == {}", nim_sum(heaps)));
    }
    for heaps in 1..=5 {
        let claim =
            format!("P == ({} == (max(0, {}) <= 1))", nim_sum(heaps), HEAPS[..heaps].join(", "));
        add(game(&format!("nim:{heaps}")).with_convention(Convention::Misere), &claim);
    }
    add(game("grid:all:any"), "g == max(col, row % 2) + cols - 2*col - 1");
    for markers in 2..=6 {
        let (odd, paired) = HEAPS[..markers].split_at(markers % 2);
        let gaps = paired.chunks(2).map(|pair| format!("({} - {} - 1)", pair[1], pair[0]));
        let terms: Vec<_> = odd.iter().map(|&first| first.to_owned()).chain(gaps).collect();
        add(game(&format!("markers:{markers}")), &format!("g == {}", terms.join(" xor ")));
    }
    add(game("lasker"), "g == (0 if n == 0 else n + (-1 if n % 4 == 0 else n % 4 == 3))");
    for claim in ["end(n) == n", "open(n) == n % 2", "same(n) == n % 2", "cross(n) == 1 - n % 2"] {
        add(game("marking"), claim);
    }
    add(game("mock-turtles"), "g == (popcount(n - 1) % 2) xor (2*n - 1)");
    add(shrinking("circular Nim (4, 2)", 4, &["ab", "bc", "cd", "da"]), "P == (a == c and b == d)");
    let turned = |turn: usize| {
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|heap| HEAPS[(heap + turn) % 5]);
        format!("{a} == 0 and {b} == {e} == {c} + {d}")
    };
    add(
        shrinking("circular Nim (5, 3)", 5, &["abc", "bcd", "cde", "dea", "eab"]),
        &format!("P == ({})", [0, 1, 2, 3, 4].map(turned).join(" or ")),
    );
    add(Game::from_rules("slow Nim", SLOW_NIM).expect("valid rules"), SLOW_NIM_LOSSES);
    add(shrinking("Moore's Nim (4, 2)", 4, &["ab", "ac", "ad", "bc", "bd", "cd"]), MOORE_LOSSES);
    add(shrinking("Nim as a rule file", 3, &["a", "b", "c"]), "g xor a == b xor c");
    add(game("0.3F"), "g == n // 6 * 3 + n % 3");
    cases
}

pub fn proofs(_: &mut Criterion) {
    report("induction/verify", || {
        for (game, text) in cases() {
            let (family, claim) = (game.clone().into(), text.parse().expect("a valid claim"));
            let verify =
                || nimbers::verify(&family, &claim, &Bounds::default(), &Settings::default());
            let (seconds, verdict) = timed(|| verify().expect("a verdict"));
            assert_eq!(verdict.status, ClaimStatus::Proved, "{game} {text}: {}", verdict.argument);
            println!("{game} `{text:.44}`: proved in {seconds:.2} s (target {TARGET_SECONDS} s)");
        }
    });
}
