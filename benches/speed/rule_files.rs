//! Rule files beside the built-in games and beside loops written by hand. Each figure is a ratio of
//! times taken in one run, each the least of three.

use criterion::Criterion;
use nimbers::{Bounds, Claim, Game, Position, Settings};

use crate::tables::{report, run, timed};
use crate::{by_hand, game, table};

const WYTHOFF: &str = include_str!("../../data/wythoff.game");

const WYTHOFF_IN_ONE_LINE: &str = "(x, y) -> (i, j) for i in 0..x for j in 0..y \
     if i + j < x + y and (i == x or j == y or x - i == y - j)";

const MARKERS_BY_TARGET: &str = "domain (a, b, c) if a < b and b < c
    (a, b, c) -> (j, b, c) for j in 0..a - 1
    (a, b, c) -> (a, j, c) for j in a + 1..b - 1
    (a, b, c) -> (a, b, j) for j in b + 1..c - 1";

/// The holes far out keep these moves from sliding, so that all their options are walked.
const WYTHOFF_WITH_HOLES: &str = "(x, y) -> (x - k, y) for k in 1..x if k != 10**6
    (x, y) -> (x, y - k) for k in 1..y if k != 10**6
    (x, y) -> (x - k, y - k) for k in 1..min(x, y) if k != 10**6";

type Loop = fn(usize) -> Vec<u32>;

/// Games in which nothing slides: a name, the rules, the bound and the loop.
const WALKED: [(&str, &str, u64, Loop); 8] = [
    ("Wythoff with holes", WYTHOFF_WITH_HOLES, 500, by_hand::wythoff),
    ("up to half", "(n) -> (n - k) for k in 1..n // 2", 30_000, by_hand::up_to_half),
    ("coprime", "(n) -> (n - k) for k in 1..n if gcd(n, k) == 1", 4000, by_hand::coprime),
    (
        "Fibonacci Nim",
        "(n, q) -> (n - k, min(2 * k, n - k)) for k in 1..min(n, q)",
        700,
        by_hand::fibonacci_nim,
    ),
    (
        "Turning Corners",
        "(x, y) -> (a, y) + (x, b) + (a, b) for a in 0..x - 1 for b in 0..y - 1",
        160,
        by_hand::turning_corners,
    ),
    (
        "a square or half",
        "(n) -> (n - k * k) for k in 1..isqrt(n)\n(n) -> (n // 2) if n > 0",
        400_000,
        by_hand::square_or_halve,
    ),
    (
        "Euclid",
        "(a, b) -> (a - k * b, b) if b > 0 for k in 1..(a - 1) // b
         (a, b) -> (a, b - k * a) if a > 0 for k in 1..(b - 1) // a",
        2000,
        by_hand::euclid,
    ),
    (
        "take one or divide",
        "(n) -> (n - 1)\n(n) -> (n // d) for d in {2, 3} if n > 0 and n % d == 0",
        10_000_000,
        by_hand::one_or_divide,
    ),
];

pub fn file(rules: &str) -> Game {
    Game::from_rules("bench.game", rules).expect("valid rules")
}

pub fn least_time<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let runs = [(); 3].map(|()| timed(&mut work));
    runs.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("three runs")
}

/// The sum of the coordinates of the positions up to `last` that are `chosen`.
fn sum_of_chosen(rules: &str, last: u64, chosen: &str) -> i64 {
    let (family, chosen) = (file(rules).with_outcomes(true).into(), Claim::parse(chosen).unwrap());
    let table =
        nimbers::family_table(&family, Some(&chosen), &Bounds::up_to(last), &Settings::default());
    table.unwrap().iter_positions().flatten().sum()
}

pub fn ratios(_: &mut Criterion) {
    report("rule-files/lines", lines);
    report("rule-files/walked", walked);
    report("rule-files/imark", imark);
    report("rule-files/outcomes", outcomes);
}

fn lines() {
    let settings = Settings::default();
    for (built_in, last, spellings) in [
        ("wythoff", 3000, [WYTHOFF, WYTHOFF_IN_ONE_LINE]),
        ("markers:3", 500, [include_str!("../../data/markers.game"), MARKERS_BY_TARGET]),
    ] {
        let (own, expected) = least_time(|| table(&game(built_in), last, &settings));
        let expected = nimbers::table_stats(&expected, &settings).unwrap().histogram;
        for rules in spellings {
            let (seconds, filled) = least_time(|| table(&file(rules), last, &settings));
            assert_eq!(nimbers::table_stats(&filled, &settings).unwrap().histogram, expected);
            let ratio = seconds / own;
            println!(
                "{built_in} to {last}: {seconds:.2} s as a file, {own:.2} s built in, {ratio:.2}× (target 2×)"
            );
        }
    }
}

fn walked() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (name, rules, last, by_hand) in WALKED {
        let fill = || table(&file(rules), last, &Settings::default());
        let (hand, expected) = least_time(|| by_hand(last as usize));
        let ((one, filled), (all, _)) = (least_time(|| pool.install(fill)), least_time(fill));
        let values = filled.iter_positions().map(|position| filled.nimber(&position).unwrap().0);
        assert!(values.eq(expected.into_iter().map(u64::from)), "{name}");
        let [one, all] = [one, all].map(|seconds| seconds / hand);
        println!(
            "{name} to {last}: {hand:.3} s by hand; {one:.2}× on one thread, {all:.2}× on all (target 1.3×)"
        );
    }
}

fn imark() {
    const LAST: u64 = 100_000_000;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let game = file(&include_str!("../../data/imark.game").replace("D = {2}", "D = {2, 3}"));
    let (hand, expected) = least_time(|| by_hand::imark(LAST as usize));
    let (seconds, filled) =
        least_time(|| pool.install(|| table(&game, LAST, &Settings::default())));
    assert!(
        (0..).zip(&expected).all(|(n, &value)| filled.nimber(&[n]).unwrap().0 == u64::from(value))
    );
    let ratio = seconds / hand;
    println!("i-Mark to 1e8: {seconds:.2} s, {hand:.2} s by hand, {ratio:.2}× (target 1.3×)");
    if let (_, Some(peak)) = run("stats data/imark.game --for D={2,3} --to 1e8 --threads 1") {
        let packed = LAST * u64::from(expected.iter().max().unwrap().ilog2() + 1) / 8;
        let ratio = peak as f64 / packed as f64;
        println!("its process takes {} MB, {ratio:.2}× its table (target 2×)", peak / 1_000_000);
    }
}

fn outcomes() {
    let rules = include_str!("../../data/three-piles.game");
    let (seconds, sum) = least_time(|| sum_of_chosen(rules, 1000, "P and x <= y <= z"));
    let (hand, expected) = least_time(|| by_hand::three_piles(std::hint::black_box(1000)));
    assert_eq!(sum, expected as i64);
    let ratio = seconds / hand;
    println!("three piles to 1000: {seconds:.2} s, {hand:.2} s by hand, {ratio:.2}× (target 3×)");

    for last in [100_000, 10_000_000] {
        let (rules, chosen) = (
            include_str!("../../data/proportionate.game"),
            format!("P and x <= y and x + y <= {last}"),
        );
        let (seconds, sum) = timed(|| sum_of_chosen(rules, last, &chosen));
        println!("proportionate to {last}: {seconds:.2} s for the sum {sum}");
    }

    let start = Position::parse(&file(include_str!("../../data/three-rows.game")), "300,300,300");
    let (seconds, solved) = timed(|| nimbers::solve(&[start.unwrap()], 10, &Settings::default()));
    println!(
        "three rows of 300: {seconds:.2} s to find the move to {}",
        solved.unwrap().moves[0].position
    );
}
