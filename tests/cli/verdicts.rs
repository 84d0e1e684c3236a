//! A verdict, a certificate or a guess says only what was shown.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{answer, command, folder_with};

#[track_caller]
fn verdict(line: &str, claim: &str, code: i32) -> Value {
    answer(Path::new("."), &format!("verify {line}"), &[claim], code)
}

#[test]
fn a_period_that_begins_before_the_first_heap_gives_every_value() {
    assert_eq!(verdict("node-kayles:grid:2", "g == n % 2", 0)["status"], "proved");
    let found = verdict("node-kayles:grid:2", "g == n % 2 and n != 10**12 + 2", 1);
    assert_eq!(found["counterexample"], json!({"n": 1_000_000_000_002u64, "g": 0}));
}

#[test]
fn a_counterexample_is_called_the_first_only_if_it_is() {
    for (line, claim, first) in [
        ("nim:2", "P == (a == b != 10**12) and g != 1000", json!({"a": 0, "b": 1000, "g": 1000})),
        ("nim", "n < 9 and G(n + 10**6) != 10**6 + 3", json!({"n": 3, "g": 3})),
        ("sub:1,2", "n != 9 and G(n - 2) < 3", json!({"n": 9, "g": 0})),
    ] {
        let found = verdict(line, claim, 1);
        assert_eq!((&found["counterexample"], &found["first"]), (&first, &json!(true)), "{claim}");
    }
    // The heaps before 9 are skipped, and nothing gives their values.
    assert_eq!(verdict("sub:squares --to 50", "n < 9 and G(n + 99) == 0", 1)["first"], false);
    // The first member has no proof, so it might fail beyond its table too.
    let claim = "(k == 2 or isqrt(n) >= 0) and (k == 1 or n != 10**9)";
    let found = verdict("sub:1..k --for k=1..2", claim, 1);
    assert_eq!((&found["counterexample"]["k"], &found["first"]), (&json!(2), &json!(false)));
}

#[test]
fn the_scope_of_a_proof_shows_that_positions_were_skipped() {
    for (line, claim, name, skipped) in [
        ("nim", "n < 10**6 or G(5 - n) == 42", "n", "n=1000000"),
        ("nim --where G(10**6-n)>=0", "n <= 10**6", "n", "n=1000001"),
        ("nim:2", "G(10**6 - a, b) == (10**6 - a) xor b", "a", "a=1000001, b=0"),
        ("kayles --with H=nim", "H(n - 2) == n - 2", "n", "n=0"),
    ] {
        let found = verdict(line, claim, 0);
        assert_eq!((&found["status"], &found["scope"][name]), (&json!("proved"), &json!("listed")));
        assert_eq!(found["listed"][name], "0.., less the skipped positions");
        assert!(
            found["argument"].as_str().unwrap().ends_with(&format!("at {skipped}.")),
            "{found}"
        );
        let text = command(&format!("verify {line}")).arg(claim).output().unwrap().stdout;
        assert!(String::from_utf8(text).unwrap().contains(", less the skipped positions\n"));
    }
    // One member of a family is enough.
    let family = verdict("sub:1..k --for k=1..3", "G(n - k % 2 * (k - 1)) >= 0", 0);
    assert_eq!(family["scope"]["n"], "listed");
    for (line, claim) in [("nim", "G(n + 1) > g"), ("nim:2", "a == 0 or G(a - 1, b) != g")] {
        assert_eq!(verdict(line, claim, 0)["listed"], json!({}), "{claim}");
    }
}

/// The comment at the top of a certificate, on one line.
fn heading(line: &str, claim: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    answer(folder.path(), &format!("verify {line} --certificate c.mona"), &[claim], 0);
    let text = fs::read_to_string(folder.path().join("c.mona")).unwrap();
    assert!(text.lines().all(|line| !line.starts_with('#') || line.len() <= 120));
    let comment = text.lines().map_while(|line| line.strip_prefix("# "));
    comment.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_certificate_states_the_whole_claim() {
    for (line, claim, words) in [
        ("nim:2 --where a==b", "P", "the claim `P` where `a == b`, by"),
        ("nim:2 --from 0,1", "a > 0 or not P", "the claim `a > 0 or not P`, for b >= 1, by"),
        ("nim:2 --with H=sub:1,2", "H(g) < 3", "H(...) is the nimber in sub:1,2."),
        ("nim:2", "G(a - 1, b) != g", "not made where it asks for a position that does not exist"),
    ] {
        let heading = heading(line, claim);
        assert!(heading.contains(words), "{heading}");
    }
    let long = format!("g == a xor b{}", " and a + b >= 0".repeat(900));
    assert!(heading("nim:2", &long).contains(&long));
}

#[test]
fn a_learned_automaton_gives_nothing_outside_the_domain() {
    let folder = folder_with("domain (n) if n < 5000\n(n) -> (n - k) for k in 1..2");
    for flags in ["", "--outcomes"] {
        let learned = answer(folder.path(), &format!("learn my.game --base 2 {flags}"), &[], 0);
        assert_eq!(learned["status"], "proved");
        let states = &learned["automaton"]["states"];
        let step = |state: usize, digit: char| {
            let mut next = states[state]["next"].as_array()?.iter();
            let next = next.find(|it| it["digits"][0] == digit.to_digit(2).unwrap())?;
            Some(next["to"].as_u64()? as usize)
        };
        for n in (4980..5020).chain([8193, 3 << 40]) {
            let end = format!("{n:b}").chars().try_fold(0, step).map(|state| &states[state]);
            let loses = end.is_some_and(|it| it["nimber"] == 0 || it["accepts"] == true);
            let has_value = loses || end.is_some_and(|it| it["nimber"].is_number());
            assert_eq!(loses, n < 5000u64 && n % 3 == 0, "{n}");
            assert!(!has_value || n < 5000, "{n}");
        }
    }
}

#[test]
fn a_few_values_show_no_period() {
    let folder = folder_with("domain (x, y) if x < 4\n(x, y) -> (x, y - k) for k in squares");
    let report = answer(folder.path(), "period my.game", &[], 0);
    let sequences = report["sequences"].as_array().unwrap().iter();
    let columns: Vec<_> = sequences.filter(|it| it["where"].get("y").is_some()).collect();
    assert!(columns.len() > 100 && columns.iter().all(|it| it["status"] == "none"), "{report}");
}

#[test]
fn a_law_refutes_formulas_that_automata_cannot_decide() {
    let found = verdict("nim:2", "a * b < 10**9 or g == 0", 1);
    let [a, b, g] = ["a", "b", "g"].map(|name| found["counterexample"][name].as_u64().unwrap());
    assert!(a * b >= 1_000_000_000 && g == a ^ b && found["first"] == false, "{found}");

    let folder = folder_with(
        "domain (a, b, c, d) if a >= b >= c >= d
         (a, b, c, d) -> (b, c, d, 0) if a > 0
         (a, b, c, d) -> (a - 1, max(b - 1, 0), max(c - 1, 0), max(d - 1, 0))",
    );
    let report = answer(folder.path(), "guess my.game", &[], 0);
    assert_eq!(report["learned"]["status"], "proved");
    for guess in report["claims"].as_array().unwrap() {
        let claim = guess["claim"].as_str().unwrap();
        answer(folder.path(), "verify my.game --to 300,12,12,12", &[claim], 0);
    }
}
