//! The checkpoints of searches on boards, read as `docs/formats.md` states them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{fails, run_in};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Fact {
    position: Vec<u64>,
    /// Whether `number` is the value, and not a set of values that the position lacks.
    is_value: bool,
    number: u64,
    work: u64,
}

/// The format version of a file, its header and the values of each array.
fn archive(path: &Path) -> (u32, Value, Vec<Vec<u64>>) {
    let bytes = fs::read(path).unwrap();
    let mut rest = &bytes[..];
    let mut take = |len: usize| {
        let blocks = rest.split_off(..len + 4 * len.div_ceil(1 << 20)).unwrap();
        let blocks = blocks.chunks((1 << 20) + 4).map(|block| &block[..block.len() - 4]);
        blocks.collect::<Vec<_>>().concat()
    };
    let opening = take(16);
    let number = |at: usize| u32::from_le_bytes(opening[at..at + 4].try_into().unwrap());
    let header: Value = serde_json::from_slice(&take(number(12) as usize)).unwrap();
    let array = |array: &Value| {
        let [len, width] = ["len", "width"].map(|key| array[key].as_u64().unwrap() as usize);
        let bytes = take((len * width).div_ceil(8));
        let bit = |at: usize| u64::from(bytes[at / 8] >> (at % 8) & 1);
        (0..len).map(|index| (0..width).map(|at| bit(index * width + at) << at).sum()).collect()
    };
    let arrays = header["arrays"].as_array().unwrap().iter().map(array).collect();
    (number(8), header, arrays)
}

/// Each subject of the file `k.nimt` with its facts.
fn lists(folder: &Path) -> Vec<(Value, Vec<Fact>)> {
    let (version, header, arrays) = archive(&folder.join("k.nimt"));
    let facts = |words: Vec<u64>| {
        let (mut rest, mut facts) = (&words[..], Vec::new());
        while let Some(&head) = rest.split_off_first() {
            let position = rest.split_off(..head as u32 as usize).unwrap().to_vec();
            let last = *rest.split_off_first().unwrap();
            let (is_value, number, work) = match version {
                1 => (last >> 54 == 1, last % (1 << 48), last >> 48 & 63),
                _ => ((head >> 32) as u16 == 0, last, head >> 48),
            };
            facts.push(Fact { position, is_value, number, work });
        }
        facts
    };
    let subjects = header[if version == 1 { "boards" } else { "lists" }].as_array().unwrap();
    subjects.iter().cloned().zip(arrays.into_iter().map(facts)).collect()
}

fn all_facts(folder: &Path) -> Vec<Fact> {
    lists(folder).into_iter().flat_map(|(_, facts)| facts).collect()
}

fn output(folder: &Path, line: &str) -> String {
    let done = run_in(folder, &format!("{line} -q")).success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

/// Checks that `line` prints the same with the checkpoint `k.nimt` as without it.
#[track_caller]
fn resume(folder: &Path, line: &str) {
    assert_eq!(output(folder, &format!("{line} --checkpoint k.nimt")), output(folder, line));
}

fn folder_with(fixture: &str) -> tempfile::TempDir {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixtures.join(fixture), folder.path().join("k.nimt")).unwrap();
    fs::copy(fixtures.join("three.g6"), folder.path().join("three.g6")).unwrap();
    folder
}

/// Cram on a square board of this `side`, with only a rectangle in the corner free.
fn corner(side: usize, rows: usize, columns: usize) -> String {
    let row = |row| format!("{:x<side$}", ".".repeat(if row < rows { columns } else { 0 }));
    format!("cram:{side}x{side} {}", Vec::from_iter((0..side).map(row)).join("/"))
}

/// The name of each fixture, and the command that saved it.
fn fixtures() -> [(&'static str, String); 6] {
    let sum = [corner(9, 9, 3), corner(12, 7, 3), corner(17, 5, 4)].join(" + ");
    [
        ("table", "table cram --to 4,6".to_owned()),
        ("graphs", "table node-kayles:three.g6".to_owned()),
        ("pieces", "solve place:L3,2x2:4x6 empty --max-moves 0".to_owned()),
        ("widths", format!("solve {sum} + node-kayles:petersen:9 empty --max-moves 0")),
        ("misere", "solve cram:4x4 empty --misere".to_owned()),
        ("misere-wide", format!("solve {} --misere --max-moves 0", corner(9, 9, 2))),
    ]
}

#[test]
fn finished_searches_of_both_versions_open_whole() {
    for (version, (name, line)) in [1, 2].into_iter().flat_map(|it| fixtures().map(|of| (it, of))) {
        let folder = folder_with(&format!("v{version}-search-{name}.nimt"));
        let before = all_facts(folder.path());
        resume(folder.path(), &line);
        let mut after = lists(folder.path());
        if version == 1 {
            after.retain(|(subject, _)| subject.get("series").is_none());
            assert!(after.iter().all(|(subject, _)| subject.get("board").is_some()), "{name}");
        }
        // A search that had missed a fact would have found it again, and added it.
        let after: Vec<_> = after.into_iter().flat_map(|(_, facts)| facts).collect();
        assert!(!before.is_empty() && after == before, "{name} in version {version}");
    }
}

#[test]
fn an_unfinished_search_outlasts_other_runs_and_is_taken_up() {
    let folder = folder_with("v1-search-unfinished.nimt");
    let before = all_facts(folder.path());
    resume(folder.path(), "table cram --to 3,3");
    assert!(lists(folder.path())[0].0.get("fingerprint").is_some());
    for line in [
        "solve cram:5x7 a1-b1,a2-b2,a3-b3,a4-b4,a5-b5 --memory 40K --threads 1",
        "table cram --from 5,7 --to 5,7",
    ] {
        resume(folder.path(), line);
        let (subject, facts) = &lists(folder.path())[0];
        assert!(subject["board"]["cells"] == 35 && *facts == before, "{line}");
    }
    let after = all_facts(folder.path());
    resume(folder.path(), "solve cram:5x7 empty --max-moves 0");
    assert_eq!(all_facts(folder.path()), after);
}

#[test]
fn a_table_of_positions_saves_true_statements_about_a_stated_board() {
    let folder = tempfile::tempdir().unwrap();
    resume(folder.path(), "table node-kayles:grid:3x2");
    let [(subject, facts)] = &lists(folder.path())[..] else { panic!("one board has one list") };
    let edges = [[0, 1], [0, 2], [1, 3], [2, 3], [2, 4], [3, 5], [4, 5]];
    assert_eq!(
        *subject,
        json!({"board": {"cells": 6, "moves": {"vertices": edges}, "misere": false}})
    );
    let mut nimbers = Vec::new();
    for free in 0..64 {
        let option = |cell: usize| {
            let touching = edges.iter().filter(|edge| edge.contains(&cell)).flatten();
            nimbers[touching.fold(free, |left, end| left & !(1 << end))]
        };
        let options: Vec<u64> = (0..6).filter(|cell| free >> cell & 1 == 1).map(option).collect();
        nimbers.push((0..).find(|value| !options.contains(value)).unwrap());
    }
    assert!(facts.iter().any(|fact| fact.position == [63]));
    for fact in facts {
        assert!(fact.is_value && fact.number == nimbers[fact.position[0] as usize], "{fact:?}");
    }
}

#[test]
fn small_graphs_are_saved_and_an_edited_file_gets_its_own_values() {
    let folder = tempfile::tempdir().unwrap();
    let counts = || Vec::from_iter(lists(folder.path()).iter().map(|(_, facts)| facts.len()));
    fs::write(folder.path().join("g.g6"), "B?\nBg\nBw\n").unwrap();
    resume(folder.path(), "table node-kayles:g.g6 --to 1");
    // The second graph is a path of 3 vertices, whose nimber is 2.
    let path = Fact { position: vec![1, 3, 0b101], is_value: true, number: 2, work: 0 };
    assert_eq!(all_facts(folder.path())[1], path);
    resume(folder.path(), "stats node-kayles:g.g6");
    resume(folder.path(), "table node-kayles:g.g6 --outcomes");
    assert_eq!(counts(), [2, 1]);
    resume(folder.path(), "table node-kayles:g.g6 --misere");
    fs::write(folder.path().join("g.g6"), "B?\nBw\nBg\n").unwrap();
    resume(folder.path(), "table node-kayles:g.g6 --outcomes");
    resume(folder.path(), "table node-kayles:g.g6");
    assert_eq!(counts(), [2, 1, 3, 2, 2]);
}

#[test]
fn a_run_that_could_save_nothing_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let line = "solve cram:3x4 empty + cram:3x3 empty --misere --checkpoint k.nimt";
    fails(run_in(folder.path(), line), 2, "leave out --checkpoint");
    assert!(!folder.path().join("k.nimt").exists());
}

#[test]
fn a_damaged_search_is_refused_and_kept() {
    let folder = folder_with("v2-search-widths.nimt");
    let path = folder.path().join("k.nimt");
    let mut bytes = fs::read(&path).unwrap();
    *bytes.iter_mut().nth_back(20).unwrap() ^= 1;
    fs::write(&path, &bytes).unwrap();
    fails(run_in(folder.path(), "solve cram:3x3 empty --checkpoint k.nimt"), 2, "its checksum");
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn a_quotient_of_version_1_opens_whole() {
    let folder = folder_with("v1-quotient.nimt");
    // One step reaches no new heap, so the whole answer comes from the file.
    let resumed = output(folder.path(), "quotient 0.07 --to 20 --budget 1 --checkpoint k.nimt");
    assert_eq!(resumed, output(folder.path(), "quotient 0.07 --to 20"));
    resume(folder.path(), "quotient 0.07 --to 24");
}

#[test]
fn strips_that_fit_on_a_board_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    resume(folder.path(), "table node-kayles:cycle --to 20 --misere");
    assert_eq!(all_facts(folder.path()).iter().filter(|it| it.position == [20]).count(), 1);
    let line = "table place:1x3:1 --to 600 --checkpoint long.nimt";
    fails(run_in(folder.path(), line), 2, "leave out --checkpoint");
}

#[test]
fn chomp_saves_a_fact_for_each_length_of_its_second_row() {
    let folder = tempfile::tempdir().unwrap();
    let line = "solve chomp:4x140 empty";
    resume(folder.path(), line);
    let [(subject, facts)] = &lists(folder.path())[..] else { panic!("one board has one list") };
    assert_eq!(*subject, json!({"chomp": {"rows": [140, 140, 140, 140], "misere": false}}));
    assert!(facts.iter().map(|fact| fact.number).eq(0..=140));
    resume(folder.path(), line);
    assert_eq!(all_facts(folder.path()), *facts);
    resume(folder.path(), "table chomp:4x5 --outcomes");
    resume(folder.path(), "stats chomp:4x5 --misere");
    fails(run_in(folder.path(), "table chomp:4x5 --checkpoint k.nimt"), 2, "add --outcomes");
}
