//! The summary that `report` prints, the commands that it quotes, and the ranges of default plots.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::{json, stdout};

const GAMES: [&str; 13] = [
    "kayles",
    "kayles --misere",
    "sub:1,3,4 --outcomes",
    "marking",
    "mock-turtles",
    "grid:all:1,2",
    "nim:2",
    "data/greedy.game",
    "cram:3x4",
    "chomp:3x4 --misere",
    "graph:data/crossroads.csv --to-move 2",
    "sub:1..k --for k=1..",
    "cram:2xk --for k=1..4",
];

/// What a shell prints for a `line` that must succeed, in a `folder` that has the project's data.
fn in_shell(folder: &Path, line: &str) -> String {
    let line = format!("nimbers() {{ \"$NIMBERS\" --quiet \"$@\"; }}; {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line]).env("NIMBERS", env!("CARGO_BIN_EXE_nimbers"));
    let done = shell.current_dir(folder).stdin(Stdio::null()).output().unwrap();
    assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

#[test]
fn a_summary_fits_a_screen_and_every_quoted_command_runs() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(
        concat!(env!("CARGO_MANIFEST_DIR"), "/data"),
        folder.path().join("data"),
    )
    .unwrap();
    for game in GAMES {
        let summary = in_shell(folder.path(), &format!("nimbers report {game}"));
        assert!(summary.lines().count() <= 24 && summary.contains("\nwho wins "), "{summary}");
        let page = in_shell(folder.path(), &format!("nimbers report {game} -o -"));
        let quoted = page.split("<code>").skip(1).map(|rest| rest.split_once('<').unwrap().0);
        for line in quoted.filter(|line| !line.contains(" report ")) {
            in_shell(folder.path(), line);
        }
    }
}

#[test]
fn the_summary_keeps_what_is_proved_apart_from_what_is_observed() {
    let kayles = json("report kayles");
    assert_eq!(
        (&kayles["proved"][0]["theorem"], &kayles["observed"]),
        (&"Guy–Smith".into(), &serde_json::json!([]))
    );
    let grundy = json("report grundy --misere");
    assert!(
        grundy["proved"] == serde_json::json!([])
            && grundy["who_wins"].as_str().unwrap().contains("not proved")
    );
    let family = json("report sub:1..k --for k=1..9");
    assert!(family["who_wins"].as_str().unwrap().starts_with("For k from 1 to 9 only; all n: "));
    let board = json("report cram:4x5");
    assert_eq!((&board["outcome"], &board["nimber"]), (&"N".into(), &2.into()));
    let large = json("report cram:9x9");
    assert_eq!(
        (&large["outcome"], &large["next"][0]["command"]),
        (&().into(), &"nimbers solve cram:9x9 empty".into())
    );
}

#[test]
fn a_default_plot_reaches_as_far_as_the_pattern_needs() {
    let svg = |line: &str| stdout(&format!("plot {line} --format svg"));
    assert_eq!(svg("0.156"), svg("0.156 --to 5218"));
    assert_eq!(svg("wythoff"), svg("wythoff --to 63"));
    assert!(svg("kayles").contains("14 exceptions to the period"));
    assert!(svg("cram:3x3 --misere").contains("The first player wins"));
}

#[test]
fn an_automaton_with_many_arrows_is_a_table() {
    let svg = stdout("learn nim:3 --outcomes --base 2 --format svg");
    assert!(svg.contains("<circle") && !svg.contains("-&gt;"));
    let svg =
        stdout(concat!("learn ", env!("CARGO_MANIFEST_DIR"), "/data/dragon.game --format svg"));
    assert!(svg.contains("-&gt; q21") && !svg.contains("<circle"));
}
