//! Games on boards and graphs, through every command.

use serde_json::json;

use crate::{fails, json, run_in, stdout};

/// The values are from the tests of MCGS.
#[test]
fn empty_boards_have_their_published_nimbers() {
    let rows = stdout("table cram:3 --to 9 --format csv");
    let values: Vec<_> = rows.lines().skip(1).map(|row| &row[2..]).collect();
    assert_eq!(values, ["1", "1", "0", "1", "1", "4", "1", "3", "1"]);
    assert_eq!(json("solve cram:3x6 empty")["nimber"], 4);
    assert_eq!(json("solve cram:3x6 empty + nim 4")["winner"], "second");
}

/// The periods are those of OEIS A317367 and A286332.
#[test]
fn strips_get_proved_periods() {
    for (strip, period) in [("node-kayles:distance:1,3", 62), ("place:1x1,2x2:2", 12)] {
        let found = json(&format!("period {strip}"));
        assert_eq!((&found["status"], &found["period"]), (&json!("proved"), &json!(period)));
    }
    assert!(stdout("guess node-kayles:path").contains("34"));
}

#[test]
fn every_command_has_a_default_that_suits_boards() {
    for line in
        ["learn node-kayles:petersen", "guess arc-kayles:wheel", "sweep cram:3", "sweep chomp:3"]
    {
        assert!(!stdout(line).is_empty(), "{line}");
    }
}

#[test]
fn graphs_come_from_files() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    // Three lone vertices, a path and a triangle.
    write("g.g6", "B?\nBg\nBw\n");
    run_in(folder.path(), "table node-kayles:g.g6 --format csv")
        .stdout("index,nimber\n0,1\n1,2\n2,1\n");
    fails(run_in(folder.path(), "learn node-kayles:g.g6"), 2, "only counts");
    write("bad.g6", "Bw\nC\n");
    fails(run_in(folder.path(), "table node-kayles:bad.g6"), 2, "line 2");
    write("loop.txt", "1 2\n2 2\n");
    fails(run_in(folder.path(), "solve node-kayles:loop.txt empty"), 2, "loop");
}

#[test]
fn limits_are_named() {
    let folder = tempfile::tempdir().unwrap();
    fails(run_in(folder.path(), "solve place:Q7:3x3 empty"), 2, "no polyomino");
    fails(run_in(folder.path(), "solve cram:30x30 empty"), 3, "at most 512");
    fails(run_in(folder.path(), "table cram:5x6 --memory 1M"), 3, "raise --memory");
}

#[test]
fn a_checkpoint_serves_all_sizes_of_one_game_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "table cram --to 3,5 --checkpoint k.nimt").success();
    run_in(folder.path(), "solve cram:3x5 empty --checkpoint k.nimt").success();
    let saved = || std::fs::read(folder.path().join("k.nimt")).unwrap();
    let before = saved();
    let other = run_in(folder.path(), "table node-kayles:king --to 2,2 --checkpoint k.nimt");
    fails(other, 2, "belongs to cram");
    assert_eq!(saved(), before);
}
