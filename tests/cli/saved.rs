//! Files of values as games.

use std::fs;
use std::path::Path;

use crate::{fails, json, run_in, stdout};

fn in_folder(folder: &Path, line: &str) -> String {
    stdout(&line.replace('@', &format!("{}/", folder.display())))
}

#[test]
fn every_kind_of_table_reads_back_from_nimt() {
    let folder = tempfile::tempdir().unwrap();
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    for game in [
        "officers --from 7 --to 300",
        "dawson-kayles --misere --to 15",
        "wythoff --to 9,4",
        "markers:3 --to 9",
        "marking --to 9",
        "marking:5",
        "ruler --to 20",
        "nim:2 --to 9 --where P",
        "sub:1,a --for a=2..4 --to 5",
        &format!("graph:{}/crossroads.csv", data.display()),
        &format!("{}/wythoff.game --to 5", data.display()),
    ] {
        in_folder(folder.path(), &format!("table {game} -o @x.nimt"));
        assert_eq!(
            in_folder(folder.path(), "table @x.nimt --format csv"),
            stdout(&format!("table {game} --format csv")),
            "{game}"
        );
    }
}

#[test]
fn a_saved_table_keeps_its_rules_and_a_sequence_has_none() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| in_folder(folder.path(), line);
    run("table kayles --to 400 -o @k.nimt");
    run("table kayles --from 10 --to 400 -o @k.txt");
    assert!(
        run("period @k.nimt --json").contains(r#""status":"proved","preperiod":71,"period":12"#)
    );
    assert!(
        run("period @k.txt --json").contains(r#""status":"observed","preperiod":71,"period":12"#)
    );
    assert_eq!(run("table @k.nimt --to 900 --json"), stdout("table kayles --to 900 --json"));
    assert_eq!(
        run("table @k.txt --from 20 --to 30 --json"),
        stdout("table kayles --from 20 --to 30 --json")
    );
    assert!(run("stats @k.nimt --json").contains(r#""positions":401"#));
    assert!(run("solve @k.nimt 10 --json").contains(r#""nimber":2"#));
    assert!(run("verify @k.txt g>0 --json").contains(r#""status":"holds""#));
    for line in ["solve k.txt 10", "play k.txt 10", "table k.txt --misere"] {
        fails(run_in(folder.path(), line), 2, "holds values and no rules");
    }
}

#[test]
fn part_of_a_table_proves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    // The first has as many positions as Kayles has by default.
    for part in [
        "kayles --to 200 --where n%2==0",
        "kayles --from 1 --to 400",
        "grid:20x6:1,2 --from 0,1",
        "marking --from 5 --to 300",
    ] {
        in_folder(folder.path(), &format!("table {part} -o @x.nimt"));
        assert!(!in_folder(folder.path(), "period @x.nimt --json").contains("proved"), "{part}");
        assert!(in_folder(folder.path(), "verify @x.nimt g>=0 --json").contains("holds"), "{part}");
    }
}

#[test]
fn a_sequence_may_begin_below_zero() {
    let folder = tempfile::tempdir().unwrap();
    let rows = (-9..30i64).map(|n| format!("{n} {}\n", if n < -4 { 7 } else { n.rem_euclid(3) }));
    let path = folder.path().join("b.txt");
    fs::write(&path, rows.collect::<String>()).unwrap();
    let period = json(&format!("period {}", path.display()));
    assert_eq!([&period["preperiod"], &period["period"], &period["computed"]], [-4, 3, 29]);
}

#[test]
fn a_damaged_table_is_never_read_as_values() {
    let folder = tempfile::tempdir().unwrap();
    in_folder(folder.path(), "table officers --to 5000 -o @x.nimt");
    let mut bytes = fs::read(folder.path().join("x.nimt")).unwrap();
    fs::write(folder.path().join("cut.nimt"), &bytes[..bytes.len() - 9]).unwrap();
    bytes[2000] ^= 4;
    fs::write(folder.path().join("flipped.nimt"), bytes).unwrap();
    fails(run_in(folder.path(), "stats cut.nimt"), 2, "ends too soon");
    fails(run_in(folder.path(), "stats flipped.nimt"), 2, "fails its checksum");
}

#[test]
fn tables_of_format_1_open() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (fixture, game) in [
        ("v1-table.nimt", "officers --to 2000"),
        ("v1-bounds.nimt", "markers:3 --to 7 --misere"),
        ("v1-listed.nimt", "marking --to 6 --where P"),
    ] {
        assert_eq!(
            in_folder(&fixtures, &format!("table @{fixture} --json")),
            stdout(&format!("table {game} --json"))
        );
    }
}
