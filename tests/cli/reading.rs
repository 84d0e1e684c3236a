//! What is taken for a file, and how files are read.

use std::fmt::Write;
use std::fs;

use tempfile::TempDir;

use crate::{fails, run_in, stdout};

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// What a command that succeeds prints on standard output and on standard error.
fn outputs(folder: &TempDir, line: &str) -> [String; 2] {
    let done = run_in(folder.path(), &format!("{line} --quiet")).success();
    [&done.get_output().stdout, &done.get_output().stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

#[test]
fn a_path_is_never_read_as_a_game() {
    let folder = folder_with(&[("g.txt", "0 0\n1 1\n3 2\n"), ("c.ab", "0 0"), ("sub:1.csv", "7")]);
    for (name, words) in [
        ("g.txt", "g.txt: line 3: the index jumps"),
        ("k.txt", "k.txt: there is no such file"),
        ("4.TXT", "no such file"),
        ("0.xlsx", "no such file"),
        ("g.out", "no such file"),
        ("0.7x/values", "no such file"),
        ("c.ab", "For the code, write C.AB[0]"),
    ] {
        fails(run_in(folder.path(), &format!("stats {name}")), 2, words);
    }
    assert_eq!(outputs(&folder, "table sub:1.csv --format csv")[0], "n,nimber\n0,7\n");
    for code in ["c.ff", "0.vv", "G.OUT", "C.AB[0]", "0.7x"] {
        outputs(&folder, &format!("stats {code} --to 9"));
    }
}

#[test]
fn a_comment_does_not_move_the_columns_of_a_graph() {
    let folder = folder_with(&[("g.txt", "# from to\n2 1\n3 2\n4 3\n")]);
    let [table, warnings] = outputs(&folder, "table graph:g.txt --format csv");
    let outcomes: String = table.lines().skip(1).flat_map(|row| row.matches(['P', 'N'])).collect();
    assert_eq!((&*outcomes, &*warnings), ("PNPN", ""));
}

#[test]
fn reading_keeps_to_the_memory_limit() {
    let (mut csv, mut json, mut graph) = ("n,nimber\n".to_owned(), "[".to_owned(), String::new());
    for n in 0..5000 {
        writeln!(csv, "{n},0").unwrap();
        write!(json, "{}{{\"n\":{n},\"nimber\":0}}", if n == 0 { "" } else { "," }).unwrap();
        writeln!(graph, "{},{n}", n + 1).unwrap();
    }
    let folder = folder_with(&[("t.csv", &csv), ("t.json", &(json + "]")), ("g.csv", &graph)]);
    for line in ["stats t.csv", "stats t.json", "stats graph:g.csv", "solve graph:g.csv 7"] {
        // The first limit is below the size of each file, and the second above it.
        for limit in ["20K", "150K"] {
            let line = format!("{line} --memory {limit}");
            fails(run_in(folder.path(), &line), 3, "reading the file needs");
        }
        outputs(&folder, &format!("{line} --memory 4M"));
    }
}

#[test]
fn a_saved_table_of_outcomes_is_headed_so() {
    let folder = folder_with(&[("g.csv", "from,to\na,b\nb,a\n")]);
    for file in ["t.nimt", "t.csv"] {
        outputs(&folder, &format!("table graph:g.csv -o {file}"));
        assert!(outputs(&folder, &format!("table {file}"))[0].starts_with("Outcomes of"));
    }
}

#[test]
fn an_array_reads_back_and_its_indexes_are_told() {
    let folder = folder_with(&[("late.game", "domain (n) if n >= 2\n(n) -> (n - 2) if n >= 4\n")]);
    for (table, warning) in [
        ("kayles --to 300", ""),
        ("kayles --from 7 --to 30", ""),
        ("dawson-kayles --misere --to 9", ""),
        ("wythoff --to 9,4", ""),
        ("grid:3x4:1,2", ""),
        ("late.game --from 0 --to 9", "index 0 is at n = 2"),
        ("nim:2 --to 5 --where b==3", "index 0 is at a = 0 and b = 3"),
    ] {
        let [_, told] = outputs(&folder, &format!("table {table} -o t.npy"));
        assert!(told.contains(warning) && told.is_empty() == warning.is_empty(), "{table}: {told}");
        assert_eq!(
            outputs(&folder, "table t.npy --format csv"),
            outputs(&folder, &format!("table {table} --format csv"))
        );
    }
    let [_, told] = outputs(&folder, "table wythoff --where P -o t.npy");
    assert!(told.contains("without their coordinates"), "{told}");
    fails(run_in(folder.path(), "stats t.npy"), 2, "without their positions");
}

#[test]
fn codes_may_be_spelt_as_in_cgsuite() {
    for (theirs, ours) in [("0.*3", "0.{0+}3"), ("0.{1,2!}", "0.6!"), ("0.&32;", "0.{5}")] {
        let table = |code| stdout(&format!("table {code} --to 25 --json"));
        assert_eq!(table(theirs), table(ours));
    }
}

#[test]
fn an_array_begins_where_its_header_says_whatever_the_coordinates_are_called() {
    let folder = folder_with(&[("t.csv", "ñ,𝑚,nimber\n0,0,5\n0,1,6\n")]);
    outputs(&folder, "table t.csv -o t.npy");
    let bytes = fs::read(folder.path().join("t.npy")).unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert_eq!(bytes[start..], [5, 6]);
    assert_eq!(outputs(&folder, "table t.npy --format csv")[0], "ñ,𝑚,nimber\n0,0,5\n0,1,6\n");
}
