//! `verify`, and the periods of a table's rows and columns.

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};

use crate::{command, fails};

#[track_caller]
fn verdict(line: &str, claim: &str, code: i32) -> Value {
    let done = command(&format!("verify {line} --json")).arg(claim).assert().code(code);
    serde_json::from_slice(&done.get_output().stdout).unwrap()
}

#[test]
fn true_claims_say_what_they_cover() {
    let misere_nim = "P == (a xor b xor c == (1 if max(a,b,c) <= 1 else 0))";
    let two_removals = "period == (2*a if b % (2*a) == a else a + b)";
    for (line, claim, status, scope) in [
        ("sub:1,2", "g == n % 3", "proved", json!({"n": "all"})),
        ("sub:1,2 --misere", "P == (n % 3 == 1)", "proved", json!({"n": "all"})),
        ("kayles --where n>10**15", "g in {1, 2, 4, 7, 8}", "proved", json!({"n": "all"})),
        ("0.4 --with H=0.07 --from 1", "g == H(n - 1)", "proved", json!({"n": [1, null]})),
        ("nim:2 --to 63", "g == a xor b", "proved", json!({"a": "all", "b": "all"})),
        (
            "nim:3 --misere --to 9",
            misere_nim,
            "proved",
            json!({"a": "all", "b": "all", "c": "all"}),
        ),
        ("marking --to 200", "end(n) == n", "proved", json!({"kind": "all", "n": "all"})),
        ("nim:2 --to 63", "g <= a * b + a + b", "holds", json!({"a": [0, 63], "b": [0, 63]})),
        (
            "sub:a,b --for a=1..5 --for b=a+1..20",
            two_removals,
            "proved",
            json!({"a": [1, 5], "b": "listed", "n": "all"}),
        ),
        (
            "grid:n,3*m+1:1,2 --for n=1..5 --for m=1..4",
            "P == (col % 3 == 0 and row % 2 == 0) and rows == n and cols > col",
            "proved",
            json!({"n": [1, 5], "m": [1, 4], "row": "all", "col": "all"}),
        ),
    ] {
        let verdict = verdict(line, claim, 0);
        assert_eq!((&verdict["status"], &verdict["scope"]), (&json!(status), &scope), "{line}");
    }
}

#[test]
fn a_scope_names_only_what_was_checked() {
    for (line, claim, scope) in [
        ("sub:1,a --for a=3,5,99", "period == 2", "a in {3, 5, 99} only; all n"),
        ("sub:1,a --for a=2,3,4..5", "g < 3", "a from 2 to 5 only; all n"),
        ("sub:a,b --for a=1..9 --for b=2*a..6", "g < 3", "a from 1 to 3 only; b in 2*a..6 only"),
        ("sub:a,b --for a=2 --for b=a+1..6", "g < 3", "a=2 only; b from 3 to 6 only"),
        ("sub:S --for S=subsets(1..3)", "g < 4", "S in subsets(1..3) only"),
        (
            "nim:k --for k=2..3",
            "a * b * g >= a * b - a * b",
            "k from 2 to 3 only; a from 0 to 31 only",
        ),
        ("sub:squares --to 99", "G(n + 1) != g", "n from 0 to 99 only, less the skipped"),
    ] {
        let done = command(&format!("verify {line} --format csv")).arg(claim).assert().success();
        let row = String::from_utf8_lossy(&done.get_output().stdout);
        assert!(row.contains(scope), "{row}");
    }
    let verdict = verdict("sub:1,a --for a=3,5,99", "period == 2", 0);
    assert_eq!([&verdict["scope"]["a"], &verdict["listed"]["a"]], ["listed", "{3, 5, 99}"]);
}

#[test]
fn false_claims_give_the_first_counterexample() {
    for (line, claim, expected) in [
        ("nim:3 --misere", "P == (a xor b xor c == 0)", json!({"a": 0, "b": 0, "c": 0, "P": 0})),
        (
            "sub:a,b --for a=1..30 --for b=a+1..60",
            "period == a + b",
            json!({"a": 1, "b": 3, "n": 0, "g": 0}),
        ),
        ("marking", "g == n % 2", json!({"kind": "cross", "n": 1, "g": 0})),
        ("nim:2 --where a>2", "g < 3", json!({"a": 3, "b": 0, "g": 3})),
    ] {
        assert_eq!(verdict(line, claim, 1)["counterexample"], expected, "{line}");
    }
    let verdict = verdict("0.161 --with H=0.36 --to 1000", "g == H(n)", 1);
    assert_eq!(verdict["counterexample"]["n"], 519);
    assert_eq!(verdict["sides"][1]["expression"], "H(n)");
}

#[test]
fn claims_without_an_answer_do_not_succeed() {
    assert_eq!(verdict("officers --to 500", "period > 0", 3)["status"], "undecided");
    for (line, words) in [
        ("nim:2 g>=0 --where a<0", "no position"),
        ("officers G(n+99)==g --to 9", "no position"),
        ("nim:2 g==0 --misere", "use `P`"),
        ("nim:2 1//(b-3)<9", "division by zero at a=0, b=3"),
        ("officers perod==1 --to 1e15", "did you mean `period`"),
        ("kayles g==G(n) --with G=nim", "is taken"),
        ("kayles g==0 --with nim", "H=nim"),
    ] {
        fails(command(&format!("verify {line}")).assert(), 2, words);
    }
}

#[test]
fn a_short_grid_proves_the_periods_that_a_tall_one_shows() {
    for steps in ["1,2", "2,3,7", "any", "1,4 --misere", "1,3 --outcomes"] {
        let short = crate::json(&format!("period grid:9x13:{steps}"));
        let tall = crate::json(&format!("table grid:60x13:{}", steps.replace("--outcomes", "")));
        let value = |row: u64, col: u64| {
            let square = &tall[(13 * row + col) as usize];
            let nimber = square["nimber"].as_u64().unwrap_or(u64::from(square["outcome"] == "N"));
            if steps.contains("--outcomes") { nimber.min(1) } else { nimber }
        };
        for col in 0..13 {
            let found = &short["sequences"][9 + col as usize];
            assert_eq!(found["theorem"], "token grid");
            let [start, period] = ["preperiod", "period"].map(|key| found[key].as_u64().unwrap());
            let repeats = |row| value(row, col) == value(row + period, col);
            assert!((start..50).all(repeats) && (start == 0 || !repeats(start - 1)), "{steps}");
        }
    }
}
