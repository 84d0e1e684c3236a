//! Claims for every value of their parameters and about parts of games, and games with huge constants.

use criterion::Criterion;
use itertools::Itertools;
use nimbers::{Bounds, Claim, ClaimStatus, Family, PeriodSearch, PeriodStatus, Position, Settings};

use crate::game;
use crate::tables::{report, timed};

const PROOF_SECONDS: f64 = 5.0;
const SOLVE_SECONDS: f64 = 2.0;

const TWO_VECTORS: &str = "param a\nparam b\nparam c\nparam d
(x, y) -> (x - a, y - b)
(x, y) -> (x - c, y - d)";

/// Delete one heap, take a token from the other, and split the rest.
const DELETE_NIM: &str = "\
(x, y) -> (s, x - 1 - s)  for s in 0..x - 1
(x, y) -> (s, y - 1 - s)  for s in 0..y - 1";

/// Wythoff's game, in which the smaller heap may not be played alone.
const R_WYTHOFF: &str = "\
(x, y) -> (x - k, y)      if x >= y for k in 1..x
(x, y) -> (x, y - k)      if y >= x for k in 1..y
(x, y) -> (x - k, y - k)  for k in 1..min(x, y)";

const R_WYTHOFF_ONES: &str = "(g == 1) == (x == 2 and y == 2 or x == 4 and y == 6 or \
y > x and y - x != 2 and x + 1 == (y - x + isqrt(5*(y - x)**2)) // 2)";

/// Who loses Single-delete Nim on four heaps whose lowest binary digits ascend.
const SINGLE_DELETE_LOSSES: &str = "\
def has(x, p) = x & p != 0
def low(x) = lowbit(x)
def first(w, x, y) = has(w, low(x)) and all(has(w | x, p) for p in 2*low(x)..low(y) - 1 if low(p) == p)
def second(w, x, y, z) = has(w & x, low(y)) and \
all(has(w, p) + has(x, p) + has(y, p) >= 2 for p in 2*low(y)..low(z) - 1 if low(p) == p)
def third(w, x, y, z) = has(w & x & y, low(z)) and \
all(has(w, p) + has(x, p) + has(y, p) + has(z, p) in {0, 3, 4} or \
any(not has(w | x | y | z, q) for q in 2*low(z)..p if low(q) == q) \
for p in 2*low(z)..w + x + y + z if low(p) == p)
def loses(w, x, y, z) = low(w) == low(z) or low(w) < low(x) == low(z) and not has(w, low(z)) or \
low(w) < low(x) < low(y) == low(z) and not has(w | x, low(z)) and first(w, x, y) or \
low(w) < low(x) < low(y) < low(z) and first(w, x, y) and second(w, x, y, z) and \
(not has(w | x | y, low(z)) or third(w, x, y, z))
";

/// Delete one of four heaps, and split another in two.
fn single_delete() -> String {
    let line = |heaps: Vec<char>| {
        let [split, first, second] = heaps[..] else { unreachable!() };
        let option = format!("(s, {split} - s, {first}, {second})");
        (first < second).then(|| format!("(w, x, y, z) -> {option} for s in 1..{split} - 1\n"))
    };
    let moves: String = "wxyz".chars().permutations(3).filter_map(line).collect();
    format!("domain (w, x, y, z) if min(w, x, y, z) > 0\n{moves}{SINGLE_DELETE_LOSSES}")
}

fn cases() -> nimbers::Result<Vec<(Family, Claim)>> {
    let of = |notation, ranges: &str| Family::parse(notation, ranges.split_whitespace());
    let file = |name, rules: &str, ranges: &str| {
        Family::from_rules(name, rules, ranges.split_whitespace())
    };
    let claim = Claim::parse;
    let even_a =
        claim("g == (2 if n % (a + 1) == a else n % (a + 1) % 2)")?.only_where("a % 2 == 0")?;
    let on_grids =
        "P == ((cols - 1 - col) % (k + 1) == 0 and (row % 2 == 0 or (cols - 1) % (k + 1) != 0))";
    let ascending = "low(w) <= low(x) <= low(y) <= low(z)";
    Ok(vec![
        (of("sub:1..k", "k=1..")?, claim("g == n % (k + 1)")?),
        (of("sub:a..b", "a=1.. b=a..")?, claim("g == n % (a + b) // a")?),
        (of("sub:1,a", "a=2..")?, even_a),
        (of("allbut:a", "a=1..")?, claim("g == n // (2*a) * a + n % a")?),
        (
            of("sub:a,b", "a=1.. b=a+1..")?,
            claim("P == (n % (a + b) // a % 2 == 0 and n % (a + b) < b)")?,
        ),
        (of("data/ryuoh.game", "p=1..")?, claim("g == (x + y) % p + p * (x // p xor y // p)")?),
        (of("grid:all:1..k", "k=1..")?, claim(on_grids)?),
        (
            file("two vectors", TWO_VECTORS, "a=0.. b=0.. c=0.. d=0..")?,
            claim("P == (G(x + a + c, y + b + d) == 0)")?.only_where("a + b > 0 and c + d > 0")?,
        ),
        (
            of("sub:a,b,c", "a=1.. b=a+1.. c=b+1..")?,
            claim("(g == 1) == (n >= a and G(n - a) == 0)")?,
        ),
        (of("wythoff", "")?, claim("g == b")?.only_where("a == 0")?),
        (file("Delete Nim", DELETE_NIM, "")?, claim("g == bitlen(lowbit((x | y) + 1)) - 1")?),
        (
            file("Single-delete Nim", &single_delete(), "")?,
            claim("P == loses(w, x, y, z)")?.only_where(ascending)?,
        ),
        (
            file("R-Wythoff", R_WYTHOFF, "")?,
            claim("P == (H(x, y) == 0)")?.with_game("H", game("wythoff"))?,
        ),
        (file("R-Wythoff", R_WYTHOFF, "")?, claim(R_WYTHOFF_ONES)?.only_where("x <= y")?),
    ])
}

pub fn proofs(_: &mut Criterion) {
    let settings = &Settings::default();
    report("families/verify", || {
        for (family, claim) in cases().expect("valid cases") {
            let verify = || nimbers::verify(&family, &claim, &Bounds::default(), settings);
            let (seconds, verdict) = timed(|| verify().expect("a verdict"));
            assert_eq!(
                verdict.status,
                ClaimStatus::Proved,
                "{family} {claim}: {}",
                verdict.argument
            );
            let text = claim.to_string();
            println!("{family} `{text:.44}`: proved in {seconds:.2} s (target {PROOF_SECONDS} s)");
        }
        let period = || nimbers::period(&game("wythoff"), &PeriodSearch::default(), settings);
        let (seconds, found) = timed(|| period().expect("a report"));
        let rows = found
            .sequences
            .iter()
            .take_while(|it| matches!(it.report.status, PeriodStatus::Proved(_)));
        let rows = rows.count();
        assert!(rows >= 4);
        println!(
            "the periods of Wythoff's first {rows} rows: proved in {seconds:.2} s (target {PROOF_SECONDS} s)"
        );
    });
    report("families/solve", || {
        for notation in ["sub:1,2,333333333", "sub:123456789..987654321"] {
            let position = Position::parse(&game(notation), "1e9").expect("a position");
            let (seconds, _) =
                timed(|| nimbers::solve(&[position], 10, settings).expect("a solution"));
            println!("{notation} at 10^9: solved in {seconds:.2} s (target {SOLVE_SECONDS} s)");
        }
    });
}
