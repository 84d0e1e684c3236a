//! Games whose positions are lists.

use std::path::Path;

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};

use crate::{answer, command, fails, folder_with, run_in};

const NIM: &str = "[*l, x, *r] -> [*l, k, *r] for k in 0..x - 1\n";
const AT_MOST: &str = "param k = 3\n[*l, x, *r] -> [*l, x - s, *r] for s in 1..k\n";
const GREEDY: &str = include_str!("../../data/greedy.game");
const END_NIM: &str = include_str!("../../data/end-nim.game");
const STAIRCASE: &str =
    "[x, *r] -> [x - k, *r] for k in 1..x\n[*l, x, y, *r] -> [*l, x + k, y - k, *r] for k in 1..y";
const ODD_OR_EVEN: &str = "domain (p, {*r}) if p <= 1\n(p, {x, *r}) -> (q, {x - k, *r}) for k in 1..x if k % 2 == p for q in 0..1";
const LARGEST_ARE_EVEN: &str = "P == (sum(x == max(heaps) and x > 0 for x in heaps) % 2 == 0)";

/// The JSON of a `command` on the file with these `rules`.
#[track_caller]
fn on(rules: &str, command: &str, more: &[&str], code: i32) -> Value {
    let (name, flags) = command.split_once(' ').unwrap_or((command, ""));
    answer(folder_with(rules).path(), &format!("{name} my.game {flags}"), more, code)
}

fn printed(folder: &Path, line: &str) -> String {
    String::from_utf8(run_in(folder, line).success().get_output().stdout.clone()).unwrap()
}

#[test]
fn the_format_keeps_its_meaning() {
    let table = printed(
        env!("CARGO_MANIFEST_DIR").as_ref(),
        "table tests/fixtures/lists.game --format csv",
    );
    assert_eq!(table, include_str!("../fixtures/lists.csv"));
}

#[test]
fn claims_are_proved_for_every_length() {
    for (rules, flags, claim) in [
        (NIM, "", "g == xor(heaps)"),
        (NIM, "", "g % 2 == sum(heaps) % 2"),
        (NIM, "--misere", "P == (xor(heaps) == (max(heaps) <= 1))"),
        (NIM, "--from 2 --misere", "P == (xor(heaps) == 0) or len(heaps) == 0"),
        (STAIRCASE, "", "g == xor(h(i) for i in 1..len(heaps) if i % 2 == 1)"),
        (GREEDY, "", LARGEST_ARE_EVEN),
        (
            ODD_OR_EVEN,
            "",
            "P == (xor(heaps) <= 1 if p == 0 else xor(heaps) == 0 and all(x % 2 == 0 for x in heaps))",
        ),
        (AT_MOST, "--for k=1..", "g == xor(x % (k + 1) for x in heaps)"),
        (
            "domain [*l, x, *r] if x <= 1\n[*l, 1, *r] -> [*l, 0, *r]\n[*l, 1, *m, 1, *r] -> [*l, 0, *m, 0, *r]",
            "",
            "g == sum(heaps) % 3",
        ),
        ("{x, y, *r} -> {*r}", "--misere", "P == (len(heaps) % 4 >= 2)"),
        ("[x, *r] -> [k, *r] for k in 0..x - 1", "", "g == (h(1) if len(heaps) > 0 else 0)"),
        (
            "{x, *r} -> {k, *r} for k in 0..x - 1\n{x, *r} -> {k, k, *r} for k in 0..x - 1",
            "",
            "g == xor(heaps)",
        ),
        ("[*l, x, *r] -> [*l] + [*r]", "", "P == (len(heaps) % 2 == 0)"),
    ] {
        let verdict = on(rules, &format!("verify {flags}"), &[claim], 0);
        assert_eq!(
            (&verdict["status"], &verdict["theorem"]),
            (&json!("proved"), &json!("induction on lists")),
            "{verdict}"
        );
    }
    let any = |claim, code| answer(Path::new("."), "verify nim:k --for k=2..", &[claim], code);
    assert_eq!(
        any("g == xor(h(i) for i in 1..k)", 0)["scope"],
        json!({"k": [2, null], "heaps": "all"})
    );
    assert_eq!(
        any("g == h(1) xor h(k)", 1)["counterexample"],
        json!({"k": 3, "heaps": "0,1,0", "g": 1})
    );
}

#[test]
fn what_fails_only_in_long_lists_is_never_proved() {
    let two_at_once = format!("{NIM}[x, y, *r] -> [x - 1, y - 1, *r] if len(heaps) >= 40");
    let found = on(&two_at_once, "verify", &["g == xor(heaps)"], 1);
    assert!(found["counterexample"]["heaps"].as_str().unwrap().split(',').count() >= 40);
    let names: String = (0..40).map(|place| format!("x{place}, ")).collect();
    for rule in [
        format!("[{names}*r] -> [{}*r]", names.replace(',', " - 1,")),
        "[*l, x, *r] -> [*l, x, 0, *r] if len(heaps) >= 40".to_owned(),
        "[x, *r] -> [*r, x] if x == 1000".to_owned(),
    ] {
        let mut verify = command("verify my.game g==xor(heaps) --json");
        let folder = folder_with(&format!("{NIM}{rule}"));
        let verdict: Value =
            serde_json::from_slice(&verify.current_dir(&folder).output().unwrap().stdout).unwrap();
        assert_ne!(verdict["status"], "proved", "{rule}");
    }
    let folder = folder_with("[*l, x, *r] -> [*l, x, 0, *r] if sum(heaps) > 0");
    fails(run_in(folder.path(), "verify my.game g==0"), 3, "may never end");
}

#[test]
fn the_names_of_loops_and_runs_make_no_difference() {
    for name in ["i", "entry", "neighbour", "parameter", "place", "own", "window"] {
        for (rules, flags, claim) in [
            (
                "[x, *r] -> 0 if any(h(NAME) == 0 and h(NAME + 1) > 100 and NAME == 1 for NAME in 1..len(heaps) - 1)",
                "",
                "P",
            ),
            ("[x, *NAME] -> 0 if any(y > 100 and len(NAME) == 0 for y in heaps)", "", "P"),
            (
                "[x] -> 0 if 0",
                "--for a=0.. --for b=1..",
                "P and all(h(NAME) < 100 or NAME == 1 or b > 1 for NAME in 1..len(heaps))",
            ),
        ] {
            on(
                &rules.replace("NAME", name),
                &format!("verify --length 2 {flags}"),
                &[&claim.replace("NAME", name)],
                1,
            );
        }
    }
    for (claim, code) in [("all(k >= 1 for k in heaps)", 1), ("g == xor(h(k) for k in 1..k)", 0)] {
        answer(Path::new("."), "verify nim:k --for k=1..", &[claim], code);
    }
}

#[test]
fn an_unproved_claim_names_the_lists_that_were_checked() {
    let verdict = on(END_NIM, "verify --length 3 --to 5", &["g <= 2 * max(heaps)"], 0);
    assert_eq!((&verdict["status"], &verdict["checked"]), (&json!("holds"), &json!(156)));
    assert_eq!(verdict["listed"]["heaps"], "the lists of up to 3 entries from 0 to 5");
}

#[test]
fn laws_in_folds_are_guessed() {
    let heaps = ["a", "b", "c", "d"].map(|heap| {
        let option = "(a, b, c, d)".replace(heap, "u");
        format!("(a, b, c, d) -> {option} if {heap} == max(heaps) for u in 0..{heap} - 1\n")
    });
    for (rules, flags, claim) in [
        (GREEDY, "", LARGEST_ARE_EVEN),
        (&heaps.concat(), "--outcomes --to 9", LARGEST_ARE_EVEN),
        (STAIRCASE, "", "g == xor(h(i) for i in 1..len(heaps) if i % 2 == 1)"),
        (AT_MOST, "--for k=1..", "g == xor(x % (k + 1) for x in heaps)"),
        (include_str!("../../data/coins.game"), "", "g == sum(heaps) % 3"),
    ] {
        let report = on(rules, &format!("guess {flags}"), &[], 0).to_string();
        assert!(
            report.contains(claim) && report.contains("proved") && !report.contains("holds"),
            "{report}"
        );
    }
}

#[test]
fn long_lists_are_solved_by_a_law() {
    let heaps: Vec<_> = (1..=5000).map(|heap| (heap * 1_000_003i64).to_string()).collect();
    let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap.parse::<u64>().unwrap());
    let solved = on(NIM, "solve --max-moves 2", &[&heaps.join(",")], 0);
    assert_eq!((&solved["nimber"], solved["moves"].as_array().unwrap().len()), (&json!(xor), 2));
    let solved = on(GREEDY, "solve", &["100,7,1e18,100,100"], 0);
    assert_eq!(
        (&solved["nimber"], &solved["moves"][0]["position"]),
        (&Value::Null, &json!("7,100,100,100,100"))
    );
}

#[test]
fn a_list_whose_entries_play_alone_is_searched_as_their_sum() {
    let pins = "{x, *r} -> {a, x - t - a, *r} for t in 1..2 for a in 0..x - t";
    let kayles = crate::json("solve kayles 5,7,9,11,12,200");
    assert_eq!(on(pins, "solve", &["5,7,9,11,12,200"], 0)["nimber"], kayles["nimber"]);
}

#[test]
fn positions_are_read_as_people_write_them() {
    for (rules, spellings) in [
        (ODD_OR_EVEN, &["1,[3,5,9]", "(1, {9, 3, 5})", "1,9,5,3", "1,[3,5,9]+0,[]"][..]),
        (END_NIM, &["3,5,9", "[3, 5, 9]", "3 5 9", "[]+3,5,9"]),
    ] {
        let nimbers: Vec<_> =
            spellings.iter().map(|it| on(rules, "solve", &[it], 0)["nimber"].clone()).collect();
        assert!(nimbers.iter().all(|it| it.is_u64() && *it == nimbers[0]));
    }
    for (rules, position, words) in [
        (END_NIM, "3,0,9", "is not in the domain"),
        (END_NIM, "[3,5", "not closed"),
        (ODD_OR_EVEN, "[3,5]", "write it as p,[3,5,9]"),
    ] {
        fails(run_in(folder_with(rules).path(), &format!("solve my.game {position}")), 2, words);
    }
}

#[test]
fn a_list_game_is_played_to_its_end() {
    let mut play = assert_cmd::Command::from_std(command("play my.game 2,1"));
    let folder = folder_with(END_NIM);
    let done = play.current_dir(&folder).write_stdin("5,1\n1\n").assert().success();
    let said = [&done.get_output().stdout[..], &done.get_output().stderr].concat();
    let said = String::from_utf8(said).unwrap();
    assert!(
        said.contains("no move leads from 2,1 to 5,1") && said.contains("remove 1 at place 1"),
        "{said}"
    );
}

#[test]
fn a_saved_table_keeps_its_lists() {
    let folder = folder_with(ODD_OR_EVEN);
    for name in ["saved.nimt", "saved.csv"] {
        run_in(folder.path(), &format!("table my.game --to 5 -o {name}")).success();
        for flags in ["--to 5", "--to 2 --length 2", "--to 5 --where g==xor(heaps)"] {
            let [own, saved] = ["my.game", name]
                .map(|it| printed(folder.path(), &format!("table {it} {flags} --format csv")));
            assert_eq!(own, saved, "{name} {flags}");
        }
    }
}

#[test]
fn a_plot_shows_one_length() {
    let picture = printed(folder_with(END_NIM).path(), "plot my.game --length 3 --format svg");
    assert!(picture.contains("lists of length 3") && picture.contains("h(3)"));
}

#[test]
fn bad_patterns_get_pointed_errors() {
    for (rules, words) in [
        ("[x, x, *r] -> [*r]", "stands twice"),
        ("{*l, x, *r} -> {*r}", "one run at most"),
        ("[x + 1, *r] -> [*r]", "a name or a natural number"),
        ("[x, *r] -> {*r}", "some lists have brackets"),
        ("[x, *r] -> [*x]", "leave out the `*`"),
        ("[x, *r] -> [*s]", "no run of entries"),
        ("[x, *r] -> [r]", "is a list, and a number goes here"),
        ("[x, *r] -> (x)", "some have none"),
        ("(p, [x, *r]) -> [*r]", "the numbers beside the list change"),
        ("[x, *r] -> [x, y for y in r]", "a loop makes a whole list"),
        ("[x, *r -> [*r]", "close the list"),
        ("(n) -> [n]", "this option has a list"),
    ] {
        fails(run_in(folder_with(rules).path(), "table my.game"), 2, words);
    }
    fails(
        command("table nim:3 --length 2").assert(),
        2,
        "--length is for games whose positions are lists",
    );
    fails(run_in(folder_with(NIM).path(), "period my.game"), 2, "a fixed number of coordinates");
}
