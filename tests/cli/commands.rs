//! What each command prints.

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::{command, json, run_in, stdout};

#[test]
fn period_proves_the_classics() {
    for (game, preperiod, period) in [("kayles", 71, 12), (".4", 54, 34), ("sub:1,3,4", 0, 7)] {
        let found = json(&format!("period {game}"));
        let keys = ["status", "preperiod", "period", "saltus"].map(|key| found[key].clone());
        assert_eq!(keys, [json!("proved"), json!(preperiod), json!(period), json!(0)], "{game}");
    }
}

#[test]
fn a_search_that_finds_nothing_succeeds_with_nulls() {
    let expected = json!({
        "game": "officers", "status": "none", "preperiod": null, "period": null, "saltus": null,
        "theorem": null, "computed": 2000, "exceptions": null,
    });
    assert_eq!(json("period officers --max 2e3"), expected);
}

#[test]
fn stats_agree_with_the_table() {
    let (stats, table) = (json("stats 0.137 --to 2^9"), json("table 0.137 --to 512"));
    let rows = table.as_array().unwrap();
    let values: Vec<_> = rows.iter().map(|row| row["nimber"].as_u64().unwrap()).collect();
    let count = |value| values.iter().filter(|&&other| other == value).count();
    let max = *values.iter().max().unwrap();
    let histogram: Vec<_> =
        (0..=max).map(|value| (value, count(value))).filter(|pair| pair.1 > 0).collect();
    assert_eq!(stats["positions"], 513);
    assert_eq!(stats["max"], max);
    assert_eq!(stats["max_at"], values.iter().position(|&value| value == max).unwrap());
    assert_eq!(stats["zeros"], count(0));
    assert_eq!(stats["histogram"], json!(histogram));
}

#[test]
fn a_huge_heap_comes_from_the_period() {
    assert_eq!(
        stdout("table kayles --from 1e18 --to 10^18 --format bfile"),
        "1000000000000000000 1\n"
    );
}

#[test]
fn the_extension_picks_the_format_unless_a_flag_does() {
    let folder = tempfile::tempdir().unwrap();
    for (line, file, start) in [
        ("table nim", "x.CSV", &b"n,nimber\n0,0\n"[..]),
        ("table nim", "x.txt", b"0 0\n1 1\n"),
        ("table nim", "x.json", b"[\n{\"n\":0,"),
        ("table nim", "x.tex", b"% Nimbers"),
        ("table nim", "x.npy", b"\x93NUMPY"),
        ("table nim", "x", b"Nimbers"),
        ("table nim --format text", "y.txt", b"Nimbers"),
        ("period nim", "z.txt", b"game "),
        ("stats nim", "z.csv", b"nimber,count\n0,1\n"),
        ("plot nim", "x.png", b"\x89PNG"),
        ("plot nim", "x.svg", b"<svg"),
    ] {
        run_in(folder.path(), &format!("{line} -o {file}")).success().stdout("");
        assert!(fs::read(folder.path().join(file)).unwrap().starts_with(start), "{line} -o {file}");
    }
    assert_eq!(stdout("table nim --to 1 --format csv -o -"), "n,nimber\n0,0\n1,1\n");
}

#[test]
fn the_thread_count_changes_nothing() {
    let table = |threads| stdout(&format!("table officers --to 2e4 --json --threads {threads}"));
    assert!(table(1) == table(3));
}

#[test]
fn a_short_run_shows_no_progress() {
    command("table kayles").assert().success().stderr("");
}

#[test]
fn a_plot_names_its_parts() {
    let svg = stdout("plot kayles --to 200 --format svg");
    for words in ["Nimbers of kayles", ">nimber<", "period 12", "preperiod 71", "(proved)"] {
        assert!(svg.contains(words), "{words}");
    }
}

#[test]
fn a_png_has_its_title_drawn() {
    let png = |title| {
        let line = format!("plot kayles --title {title} --format png");
        command(&line).assert().success().get_output().stdout.clone()
    };
    assert!(png("A") != png("B"));
}

#[test]
fn any_range_can_be_plotted() {
    for table in ["0.0 --to 0", "0.0 --to 5000", "nim --from 9e18 --to 9000000000000002000"] {
        assert!(stdout(&format!("plot {table} --format svg")).ends_with("</svg>\n"), "{table}");
    }
}

#[test]
fn every_listed_example_is_a_game() {
    for entry in json("games").as_array().unwrap() {
        let example = entry["example"].as_str().unwrap();
        let example = example.replace("data/", concat!(env!("CARGO_MANIFEST_DIR"), "/data/"));
        let mut stats = crate::command("stats --json --quiet");
        let output = stats.arg(&example).output().unwrap();
        let stats: serde_json::Value = serde_json::from_slice(&output.stdout).expect(&example);
        assert!(stats["positions"].as_u64() > Some(0));
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let (help, completions) = (stdout("--help"), stdout("completions bash"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"table"));
    for name in names.into_iter().take_while(|&name| name != "help") {
        assert!(stdout(&format!("{name} --help")).contains("Examples:"), "{name}");
        assert!(completions.contains(name), "{name}");
    }
}
