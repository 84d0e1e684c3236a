//! Laws that are proved by induction, as `verify`, `period`, `solve` and `play` use them.

use serde_json::{Value, json};

use crate::{answer, command, fails, folder_with, run_in, stdout};

const TWO_HEAPS: &str = "(x, y) -> (x - k, y) for k in 1..x\n(x, y) -> (x, y - k) for k in 1..y\n";

#[test]
fn claims_that_are_no_law_are_decided_against_one() {
    let folder = folder_with(TWO_HEAPS);
    for (line, claim) in [
        ("nim:3", "c != 2 or P == (b == a xor 2)"),
        ("nim:2 --where a<b", "not P"),
        ("my.game", "G(x + 1, x) % 2 == 1"),
        ("my.game --with H=nim:2", "g == H(y, x)"),
        ("marking --to 50", "end(n) == n"),
        ("lasker --to 200", "period == 4 and saltus == 4"),
        ("markers:2 --outcomes", "P == (b == a + 1)"),
    ] {
        let verdict = answer(folder.path(), &format!("verify {line}"), &[claim], 0);
        assert_eq!(verdict["status"], "proved", "{line}: {verdict}");
        assert_eq!(verdict["theorem"], "induction", "{line}");
    }
    let far = answer(folder.path(), "verify my.game", &["x < 10**12 or g != 5"], 1);
    assert_eq!(far["counterexample"], json!({"x": 1e12 as i64, "y": 1e12 as i64 + 5, "g": 5}));
}

#[test]
fn trouble_far_beyond_the_table_is_never_proved_away() {
    let plain = "(n) -> (n - 1)\n";
    for (more, code, status) in [
        ("(n) -> (n - 2) if n == 10**12", 1, "false"),
        ("(n) -> (n + 1) if n == 10**9", 0, "holds"),
        ("(n) -> (n + 1) if n >= 10**9", 0, "holds"),
        ("(n) -> (n - 1) if 1 // (n - 10**10) > 5", 0, "holds"),
    ] {
        let folder = folder_with(&format!("{plain}{more}"));
        let verdict = answer(folder.path(), "verify my.game", &["g == n % 2"], code);
        assert_eq!(verdict["status"], status, "{more}");
        let period = answer(folder.path(), "period my.game --max 200", &[], 0);
        assert_eq!(period["status"], "observed", "{more}");
    }
}

#[test]
fn bounds_are_of_the_coordinates_and_not_of_the_kind() {
    let folder = folder_with("p(x, y) -> p(x - 1, y)\n");
    let status = |claim, code| answer(folder.path(), "verify my.game --from 3,0", &[claim], code);
    assert_eq!(status("y >= 3 or x < 1000", 1)["status"], "false");
    assert_eq!(status("x >= 3", 0)["status"], "proved");
}

#[test]
fn under_outcomes_a_period_is_that_of_who_wins() {
    let folder = folder_with("(n) -> (n - k) for k in 1..n if n % 5 != 9 - n % 2\n");
    for (game, claim) in
        [("kayles", "period == 1"), ("nim", "saltus == 0"), ("my.game", "saltus == 0")]
    {
        let verdict = answer(folder.path(), &format!("verify {game} --outcomes"), &[claim], 0);
        assert_eq!(verdict["status"], "proved", "{game}");
    }
}

#[test]
fn an_automaton_that_lacks_distant_positions_is_not_proved() {
    let folder =
        folder_with("domain (n) if n % 2 == 0 or n > 10**12\n(n) -> (n - 2) + (0) if n % 2 == 0\n");
    for line in ["learn my.game --to 1000", "learn my.game --to 1000 --outcomes"] {
        assert_ne!(answer(folder.path(), line, &[], 0)["status"], "proved", "{line}");
    }
}

#[test]
fn an_observed_period_is_proved_by_induction() {
    let folder = folder_with("(n) -> (n - 1)\n(n) -> (n - 2) if n % 3 == 0\n");
    let figures = |it: &Value| json!([it["status"], it["preperiod"], it["period"], it["saltus"]]);
    let period = |line| answer(folder.path(), line, &[], 0);
    assert_eq!(figures(&period("period lasker --max 200")), json!(["proved", 1, 4, 4]));
    assert_eq!(period("period my.game")["theorem"], "induction");
    assert_eq!(period("period my.game --misere")["status"], "proved");
    assert_eq!(
        figures(&period("period marking --max 50")["sequences"][1]),
        json!(["proved", 0, 1, 1])
    );
    let rows = period("period nim:2 --max 40");
    assert_eq!(figures(&rows["sequences"][3]), json!(["proved", 0, 4, 4]));

    // The pattern lasts as far as the heaps do, and a period is about all heaps.
    let ending = folder_with("domain (n) if n != 10**6\n(n) -> (n - 1) if n % 5 != 0\n");
    assert_eq!(answer(ending.path(), "period my.game", &[], 0)["status"], "observed");
}

#[test]
fn a_rule_file_is_solved_at_any_size() {
    let folder = folder_with(TWO_HEAPS);
    let solution = answer(folder.path(), "solve my.game 1e18,5", &[], 0);
    assert_eq!(solution["nimber"], 1_000_000_000_000_000_005u64);
    assert_eq!(solution["truncated"], false);
    assert_eq!(solution["moves"].as_array().unwrap().len(), 1);
    assert_eq!(solution["moves"][0]["position"], "5,5");
    let sum = answer(folder.path(), "solve my.game 1e18,1e18 + nim 3", &["--max-moves", "9"], 0);
    assert_eq!((&sum["nimber"], &sum["moves"][0]["position"]), (&json!(3), &json!("0")));
    let misere = answer(folder.path(), "solve my.game 1e18,1 --misere", &[], 0);
    assert_eq!(misere["moves"][0]["position"], "0,1");
    let lasker = answer(folder.path(), "solve lasker 1e18 --max-moves 1", &[], 0);
    assert_eq!(lasker["nimber"], 999_999_999_999_999_999u64);
}

#[test]
fn play_knows_the_legal_moves_among_10_to_the_18() {
    let folder = folder_with(TWO_HEAPS);
    let mut play = assert_cmd::Command::from_std(command("play my.game 1e18,1e18 --quiet"));
    let done = play.current_dir(folder.path()).write_stdin("7,8\n1e18,7\n").assert().success();
    let dialogue = String::from_utf8_lossy(&done.get_output().stdout).into_owned();
    assert!(
        dialogue.contains("That is no move") && dialogue.contains("position 7,7"),
        "{dialogue}"
    );
}

#[test]
fn only_a_proof_by_induction_gets_a_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let written = |line: &str, code| {
        let _ = std::fs::remove_file(folder.path().join("c.mona"));
        run_in(folder.path(), &format!("verify {line} --certificate c.mona")).code(code);
        std::fs::read_to_string(folder.path().join("c.mona")).ok()
    };
    assert!(written("nim:2 P==(a==b)", 0).unwrap().contains("ws1s"));
    assert!(written("sub:1,2 g<3", 0).is_some(), "a period is proved again, by induction");
    assert_eq!(written("nim:2 P==(a<=b)", 1), None);
    assert_eq!(written("sub:squares g<=n --to 99", 3), None);
    assert_eq!(written("kayles P==(n==0) --misere --from 21", 3), None);
    fails(
        run_in(folder.path(), "verify nim:k g>=0 --for k=1..2 --certificate c.mona"),
        3,
        "one game",
    );
}

#[test]
fn printed_rules_are_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "games --rules 0.16 -o my.game").success();
    let copy = run_in(folder.path(), "table my.game --to 60 --format csv").success();
    copy.stdout(stdout("table 0.16 --to 60 --format csv"));
    fails(run_in(folder.path(), "games --rules powers"), 2, "no rule file");
}
