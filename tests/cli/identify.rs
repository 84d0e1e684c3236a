//! `identify`: where the values come from, and what scripts read.

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::{command, fails, json, stdout};

#[test]
fn values_come_from_a_list_a_file_a_pipe_or_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let bfile = stdout("table 0.156 --from 1 --to 41 --format bfile");
    let file = folder.path().join("values.txt");
    std::fs::write(&file, &bfile).unwrap();
    let list: Vec<_> = bfile.lines().map(|line| line.split_once(' ').unwrap().1).collect();
    for (source, shift) in [
        (file.to_str().unwrap().to_owned(), 0),
        (list.join(","), 1),
        (list.join(" "), 1),
        ("0.156 --to 40".to_owned(), 0),
    ] {
        // Longer codes begin with the same values, so there is a warning too.
        let done = command(&format!("identify {source} --json")).assert().success();
        let found: serde_json::Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
        let best = &found["matches"][0];
        assert_eq!((&best["game"], &best["shift"]), (&json!("0.156"), &json!(shift)), "{source}");
    }
    if cfg!(unix) {
        let mut piped = assert_cmd::Command::from_std(command("identify --format csv"));
        let output = piped.write_stdin(bfile).assert().success().get_output().stdout.clone();
        assert!(output.starts_with(b"game,shift,canonical,group\n0.156,0,0.156,0\n"));
    }
}

#[test]
fn no_match_is_an_empty_list_with_the_nearest_miss() {
    let found = json("identify 0,1,2,3,1,9,3,2,1,4,2,6");
    assert_eq!(found["matches"], json!([]));
    assert_eq!(found["nearest_miss"]["game"], "kayles");
    assert_eq!(found["nearest_miss"]["first"], json!({"n": 5, "expected": 9, "value": 4}));
}

#[test]
fn what_is_no_sequence_of_nimbers_is_refused() {
    fails(command("identify 0,1,x").assert(), 2, "value 3 of the list is `x`");
    fails(command("identify wythoff").assert(), 2, "coordinates a,b");
    fails(command("identify missing.txt").assert(), 2, "no such file");
}

#[test]
fn a_line_of_the_oeis_may_be_typed() {
    for start in ["A002186 ,", "%S A002186 "] {
        let done =
            command(&format!("identify {start}0,1,2,3,1,4,3,2,1,4,2,6,4,1,2,7, --format csv"))
                .assert()
                .success();
        assert!(done.get_output().stdout.starts_with(b"game,shift,canonical,group\nkayles,0,"));
    }
}
