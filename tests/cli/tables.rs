//! Tables of the games that are more than one heap, of misère play and of graphs.

use std::fmt::Write;

use serde_json::json;

use crate::{command, fails, json, run_in, stdout};

/// The last cell of each row of the CSV.
fn values(line: &str) -> String {
    let csv = stdout(&format!("table {line} --format csv"));
    csv.lines().skip(1).map(|row| row.rsplit(',').next().unwrap()).collect()
}

#[test]
fn the_four_by_four_grids_are_as_published() {
    assert_eq!(values("grid:4x4:any"), "3210421032104210");
    assert_eq!(values("GRID:4×4:{1,2}"), "0210132103201321");
    assert_eq!(values("grid:4x4:1,2 --from 2,1 --to 9,2"), "3232");
}

#[test]
fn nim_is_lost_where_the_heaps_cancel() {
    let rows = json("table nim:3 --to 15,15,2");
    assert_eq!(rows.as_array().unwrap().len(), 16 * 16 * 3);
    for row in rows.as_array().unwrap() {
        let [a, b, c, nimber] = ["a", "b", "c", "nimber"].map(|key| row[key].as_u64().unwrap());
        assert_eq!(nimber, a ^ b ^ c);
    }
}

#[test]
fn misere_dawson_kayles_is_as_published() {
    let outcomes = values("dawson-kayles --to 33 --misere");
    let losing: Vec<_> = outcomes.match_indices('P').map(|(heap, _)| heap).collect();
    assert_eq!(losing, [2, 3, 7, 8, 12, 16, 17, 21, 22, 26, 30, 31]);
}

#[test]
fn kinds_and_boards_go_by_name() {
    let gaps = stdout("table marking --to 1 --format csv");
    assert!(gaps.starts_with("kind,n,nimber\ncross,1,0\nend,0,0\nend,1,1\nopen,0,0\n"), "{gaps}");
    assert_eq!(stdout("table marking:1 --format csv"), "board,nimber\n.,1\nL,0\nR,0\n");
    assert_eq!(json("stats marking --to 9")["max_at"], json!(["end", 9]));
}

#[test]
fn outcomes_have_no_largest_value() {
    let stats = json("stats nim:2 --to 3 --misere");
    assert_eq!((&stats["max"], &stats["zeros"]), (&json!(null), &json!(4)));
    assert_eq!(stats["histogram"], json!([["P", 4], ["N", 12]]));
}

#[test]
fn each_kind_has_its_own_period() {
    let found = json("period marking");
    let facts =
        |it: &serde_json::Value| json!([it["where"], it["preperiod"], it["period"], it["saltus"]]);
    assert_eq!(facts(&found["sequences"][0]), json!([{"kind": "cross"}, 1, 2, 0]));
    assert_eq!(facts(&found["sequences"][1]), json!([{"kind": "end"}, 0, 1, 1]));
    assert_eq!(json("period sub:1,2 --misere")["status"], "proved");
    assert_eq!(json("period kayles --misere --max 20")["theorem"], json!(null));
}

#[test]
fn a_graph_is_solved_for_the_player_to_move() {
    let folder = tempfile::tempdir().unwrap();
    let moves = "from,to,player,result\na,b,1,\nc,c,,\nd,,,2\n";
    std::fs::write(folder.path().join("g.csv"), moves).unwrap();
    for (flags, [a, b, d]) in
        [("", ["N", "P", "P"]), ("--to-move 2", ["P", "P", "N"]), ("--misere", ["P", "N", "P"])]
    {
        run_in(folder.path(), &format!("table graph:g.csv --format csv {flags}"))
            .stdout(format!("position,outcome\na,{a}\nb,{b}\nc,D\nd,{d}\n"));
    }
}

#[test]
fn a_chain_of_a_million_positions_is_solved() {
    let (folder, mut chain) = (tempfile::tempdir().unwrap(), "from,to\n".to_owned());
    (1..1_000_000).for_each(|position| writeln!(chain, "{position},{}", position - 1).unwrap());
    std::fs::write(folder.path().join("chain.csv"), chain).unwrap();
    run_in(folder.path(), "stats graph:chain.csv --format csv")
        .stdout("nimber,count\n0,500000\n1,500000\n");
}

#[test]
fn what_makes_no_sense_says_what_would() {
    for (line, code, words) in [
        ("table grid:4x4", 2, "grid:4x4:1,2"),
        ("table grid:4x4:1 --from 4", 2, "last row"),
        ("table grid:4x4:1 --format bfile", 2, "--format csv"),
        ("table nim --misere --format bfile", 2, "--format csv"),
        ("table nim:3 --to 1,2", 2, "a,b,c"),
        ("table nim:2 --to-move 2", 2, "graph:"),
        ("table marking:5 --to 3", 2, "marking --to"),
        ("table graph:absent.csv", 2, "no such file"),
        ("period nim:3", 2, "`table`"),
        ("table marking:40", 3, "marking --to 40"),
        ("table nim:3 --to 1e6", 3, "memory"),
        ("table nim:9 --to 1e6", 3, "2^64"),
        ("table markers:4 --to 1e5", 3, "memory"),
    ] {
        fails(assert_cmd::assert::OutputAssertExt::assert(&mut command(line)), code, words);
    }
}
