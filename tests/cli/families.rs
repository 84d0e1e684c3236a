//! Claims for every value of their parameters, and claims about a part of a game.

use std::path::Path;

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};

use crate::{answer, command, fails, folder_with, json};

const UP_TO_K: &str = "param k = 2\n(n) -> (n - s) for s in 1..k\n";

#[track_caller]
fn verdict(line: &str, more: &[&str], code: i32) -> Value {
    answer(Path::new("."), &format!("verify {line}"), more, code)
}

/// The verdict on a game in the file `my.game`.
#[track_caller]
fn of_file(rules: &str, line: &str, more: &[&str], code: i32) -> Value {
    answer(folder_with(rules).path(), &format!("verify my.game {line}"), more, code)
}

#[test]
fn an_open_range_is_proved_for_all_its_values() {
    let on_grids = "row > 0 or g == (cols - 1 - col) % (k + 1)";
    for (line, claim, scope) in [
        ("sub:1..k --for k=1..", "g == n % (k + 1)", json!({"k": [1, null], "n": "all"})),
        (
            "sub:1..k --for k=3.. --misere",
            "P == (n % (k + 1) == 1)",
            json!({"k": [3, null], "n": "all"}),
        ),
        (
            "allbut:a --for a=1..",
            "g == n // (2*a) * a + n % a",
            json!({"a": [1, null], "n": "all"}),
        ),
        (
            "sub:a..b --for a=1.. --for b=a+1..",
            "P == (n % (a + b) < a)",
            json!({"a": [1, null], "b": ["a+1", null], "n": "all"}),
        ),
        (
            "sub:a..b --for a=1..3 --for b=3..",
            "g == n % (a + b) // a",
            json!({"a": [1, 3], "b": [3, null], "n": "all"}),
        ),
        (
            "grid:3xc:1..k --for k=1.. --for c=1..",
            on_grids,
            json!({"k": [1, null], "c": [1, null], "row": "all", "col": "all"}),
        ),
        (
            "sub:1,a --for a=1..",
            "period == (2 if a % 2 else a + 1)",
            json!({"a": [1, null], "n": "all"}),
        ),
        ("allbut:a --for a=1..", "period == 2*a", json!({"a": [1, null], "n": "all"})),
        ("sub:30..k --for k=1..", "P == (n % (k + 30) < 30)", json!({"k": [1, null], "n": "all"})),
        (
            "sub:1..k --for k=1.. --from 1000 --where isprime(k)",
            "g == n % (k + 1)",
            json!({"k": [1, null], "n": "all"}),
        ),
        (
            "sub:a,k --for a=1..4 --for k=1.. --where a%2==1",
            "g <= 2",
            json!({"a": [1, 4], "k": [1, null], "n": "all"}),
        ),
        (
            "sub:1,2 --for k=1.. --for j=k --where k==5",
            "j == k",
            json!({"k": [1, null], "j": "listed", "n": "all"}),
        ),
        (
            "kayles --for k=0.. --from 71",
            "G(n + 12*k) == g",
            json!({"k": [0, null], "n": [71, null]}),
        ),
        (
            "sub:1..k --for k=1.. --with H=sub:1..k,k+2",
            "P == (H(n) == 0)",
            json!({"k": [1, null], "n": "all"}),
        ),
    ] {
        let verdict = verdict(line, &[claim], 0);
        assert_eq!((&verdict["status"], &verdict["scope"]), (&json!("proved"), &scope), "{line}");
    }
}

#[test]
fn what_fails_for_one_far_member_is_never_proved() {
    let (range, claim) = ("--for k=1..", "g == n % (k + 1)");
    let bites = of_file(&format!("{UP_TO_K}(n) -> 0 if k == 10**9 and n > 0"), range, &[claim], 1);
    let found = json!({"k": 1_000_000_000, "n": 1_000_000_001, "g": 1_000_000_001});
    assert_eq!((&bites["counterexample"], &bites["first"]), (&found, &json!(false)));

    let small = of_file(UP_TO_K, range, &["g == n % min(k + 1, 100)"], 1);
    assert!(
        small["argument"].as_str().unwrap().ends_with("The table of that game confirms its value.")
    );

    let rules = format!("{UP_TO_K}(n) -> 0 if n % (k - 1000) < -5000");
    let faulty = of_file(&rules, range, &[claim], 0);
    assert_eq!((&faulty["status"], &faulty["scope"]["k"]), (&json!("holds"), &json!([1, 24])));
    assert!(faulty["argument"].as_str().unwrap().contains("no value at k=1000"));

    let period = verdict("sub:1..k --for k=1..", &["period == k + 1 + (k == 99)"], 0);
    assert!(
        period["status"] == "holds"
            && period["argument"].as_str().unwrap().contains("fails at k=99")
    );

    fails(
        command("verify sub:1,2 --for k=0..").arg("n % k >= 0 or k == 0").assert(),
        2,
        "division by zero",
    );
    let mut divides = command("verify sub:1..k --for k=1..");
    fails(
        divides.arg("g == n % (k + 1) + 0 * (n % (k - 1000))").assert(),
        2,
        "division by zero at k=1000",
    );
}

#[test]
fn a_counterexample_is_not_first_if_an_inner_range_has_no_end() {
    let verdict = verdict("sub:1,2 --for a=1..5 --for b=1..", &["100*a + b < 150"], 1);
    assert_eq!((&verdict["counterexample"]["a"], &verdict["first"]), (&json!(2), &json!(false)));
}

#[test]
fn a_range_that_may_be_negative_is_only_checked() {
    let verdict = verdict("nim --for k=0.. --for j=99-k..", &["g == n and j >= 0"], 0);
    assert_eq!(
        (&verdict["status"], &verdict["listed"]["j"]),
        (&json!("holds"), &json!("the first 10 of 99-k.."))
    );
}

#[test]
fn a_condition_on_the_parameters_chooses_the_members() {
    // Without the filter, the first member would have a cycle.
    let rules = "param a\nparam b\n(x, y) -> (x - a, y - b)";
    let more = ["P == (G(x + 2*a, y + 2*b) == 0)", "--where", "a + b > 0"];
    assert_eq!(of_file(rules, "--for a=0.. --for b=0..", &more, 0)["status"], "proved");
}

#[test]
fn a_claim_has_the_names_of_its_file() {
    let rules = "param k = 2\nparam m = k + 1\ndef rest(x) = x % m\n(n) -> (n - s) for s in 1..k";
    for line in ["", "--for k=1..4", "--for k=1.."] {
        assert_eq!(
            of_file(rules, line, &["g == rest(n) and g < m"], 0)["status"],
            "proved",
            "{line}"
        );
    }
    let proof = of_file(rules, "--for k=1..", &["g == rest(n)"], 0);
    assert!(proof["argument"].as_str().unwrap().contains("given by `g == rest(n)`."));
    // A loop of the file may have the name of a range that is not its parameter.
    assert_eq!(
        of_file(rules, "--for k=1.. --for s=0..", &["G(n + s * 0) == g"], 0)["status"],
        "proved"
    );
}

#[test]
fn a_range_reaches_the_other_game() {
    let folder = folder_with(UP_TO_K);
    let verdict =
        answer(folder.path(), "verify sub:1..k g==H(n) --with H=my.game --for k=1..5", &[], 0);
    assert_eq!(verdict["status"], "proved");
    // A name of the family may be a coordinate of the other game.
    let verdict = self::verdict("sub:1..a g==H(0,n%(a+1)) --with H=nim:2 --for a=1..3", &[], 0);
    assert_eq!(verdict["status"], "proved");
}

#[test]
fn each_sort_of_partial_claim_is_proved_in_its_way() {
    let ones = "(g == 1) == (a xor b == 1)";
    let nim_and_more = "(a, b) -> (s, b) for s in 0..a - 1\n(a, b) -> (a, s) for s in 0..b - 1\n";
    let delete =
        "(a, b) -> (s, a - 1 - s) for s in 0..a - 1\n(a, b) -> (s, b - 1 - s) for s in 0..b - 1";
    for (verdict, words) in [
        (verdict("wythoff", &["g == b", "--where", "a == 0"], 0), "region where `a == 0`"),
        (verdict("wythoff", &["a != 2 or G(a, b + 3) == g + 3"], 0), "region where `a <= 2`"),
        (of_file(nim_and_more, "", &[&format!("P == (a == b) and {ones}")], 0), "beside `heap`"),
        (
            verdict("nim:3", &["P == (a xor b >= c >= a xor b)", "--where", "a <= b <= c"], 0),
            "Let S",
        ),
        (verdict("nim:2", &["P == (a >= b)", "--where", "a <= b"], 0), "in 2 orders"),
        (of_file(delete, "", &["g == bitlen(lowbit((a | b) + 1)) - 1"], 0), "as 2^i"),
        (verdict("nim:2", &["P == all(a >> i & 1 == b >> i & 1 for i in 0..a + b)"], 0), "as 2^i"),
        (verdict("sub:a,b --for a=1.. --for b=1..", &["G(n + a + b) == g"], 0), "as unknowns"),
    ] {
        assert_eq!(verdict["status"], "proved", "{verdict}");
        assert!(verdict["argument"].as_str().unwrap().contains(words), "{verdict}");
    }
}

#[test]
fn a_partial_claim_that_fails_far_out_is_false() {
    let region = verdict("wythoff", &["g == b + (b == 10**12)", "--where", "a == 0"], 1);
    assert_eq!(
        region["counterexample"],
        json!({"a": 0, "b": 1_000_000_000_000u64, "g": 1_000_000_000_000u64})
    );
    // Play leaves this region, and the claim would be true if it did not.
    let open =
        verdict("wythoff --to 3", &["b < 9 or g == b - 9", "--where", "a == 0 and b >= 9"], 1);
    assert_eq!(open["counterexample"], json!({"a": 0, "b": 9, "g": 9}));
}

#[test]
fn the_first_rows_of_a_table_get_proved_periods() {
    let rows = json("period wythoff")["sequences"].as_array().unwrap()[..4].to_vec();
    let found: Vec<_> =
        rows.iter().map(|row| (row["status"].clone(), row["period"].clone())).collect();
    assert_eq!(found, [1, 3, 3, 6].map(|period| (json!("proved"), json!(period))));
}

#[test]
fn the_budget_ends_a_proof_and_the_message_says_so() {
    let verdict = verdict(
        "data/ryuoh.game --for p=1.. --budget 1e4",
        &["P == ((x + y) % p == 0 and x // p == y // p)"],
        0,
    );
    assert_eq!(verdict["status"], "holds");
    assert!(verdict["argument"].as_str().unwrap().ends_with("A larger --budget may help."));
}

#[test]
fn guess_proves_one_law_for_an_open_family() {
    let claims = json("guess sub:1..k --for k=1..")["claims"].as_array().unwrap().clone();
    let law = claims.iter().find(|it| it["claim"] == "g == n % (k + 1)").unwrap();
    assert_eq!(
        (&law["status"], &law["scope"]),
        (&json!("proved"), &json!("all k from 1 on; all n"))
    );
}

#[test]
fn a_huge_constant_is_solved_by_the_law_of_its_family() {
    // The period is k + 1, in which the values run 0, 1, 2, … and end in 3.
    for (heap, nimber) in [(333_333_333u64, 3), (333_333_334, 0), (10u64.pow(18), 1)] {
        assert_eq!(json(&format!("solve sub:1,2,333333333 {heap}"))["nimber"], nimber);
    }
    let solved = json("solve allbut:500000000 1000000007");
    assert_eq!(
        (&solved["nimber"], &solved["moves"][0]["position"]),
        (&json!(500_000_007), &json!("0"))
    );
    let window =
        crate::stdout("table sub:1,2,333333333 --from 333333333333 --to 333333333334 --format csv");
    let nimber = |heap: u64| heap % 333_333_334 % 3;
    assert_eq!(
        window,
        format!(
            "n,nimber\n333333333333,{}\n333333333334,{}\n",
            nimber(333_333_333_333),
            nimber(333_333_333_334)
        )
    );
}

#[test]
fn other_commands_and_games_need_an_end() {
    for name in ["table", "stats", "sweep", "quotient"] {
        fails(
            command(&format!("{name} sub:1..k --for k=1..")).assert(),
            2,
            "give it one, as in k=1..30",
        );
    }
    fails(
        command("verify cram:3xk g<9 --for k=1..").assert(),
        2,
        "give each range of --for an end",
    );
    fails(
        command("verify sub:a..b g==0 --for a=1.. --for b=1.. --where a>b").assert(),
        2,
        "on no position",
    );
    fails(command("verify nim g==n --for k=1,2..").assert(), 2, "stands alone");
}
