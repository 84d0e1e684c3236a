//! Every command on every game of the catalogue, and on the smallest members of each notation.

use std::path::Path;
use std::process::Stdio;

use rayon::prelude::*;

use crate::command;

/// Small members have empty tables, constant values and periods of 1, which larger ones never show.
const SMALL: &str = "0.0 0.1 0.2 0.3 0.4 4.0 0.8 0.[3] sub:1 sub:2 allbut:1 nim:1 nim:2 markers:1 \
    markers:2 marking:1 marking:2 turn:1 grid:1x1:1 grid:2x1:1 grid:1x3:2 grid:all:1 \
    cram:1 cram:2 cram:1x1 cram:2x2 chomp:1 chomp:2 chomp:1x1 place:1x1:1 place:2x2:1 place:2x2:2 \
    place:1x1:1x1 node-kayles:grid:1 node-kayles:grid:2 node-kayles:grid:1x1 node-kayles:king:1 \
    node-kayles:king:2 node-kayles:knight:1 node-kayles:knight:2 node-kayles:queen:1 \
    node-kayles:path node-kayles:path:1 node-kayles:cycle:3 node-kayles:complete \
    node-kayles:wheel:3 node-kayles:distance:2 arc-kayles:path arc-kayles:path:1 \
    arc-kayles:complete:1 arc-kayles:grid:1 arc-kayles:king:1";

/// `GAME` stands for the game, and `BOUND` for a small bound if the game takes one.
const COMMANDS: [&str; 23] = [
    "table GAME BOUND",
    "table GAME BOUND --misere --json",
    "table GAME BOUND --outcomes --format latex",
    "table GAME BOUND --genus",
    "period GAME --max 3",
    "period GAME --max 3 --misere",
    "stats GAME BOUND",
    "stats GAME BOUND --remoteness --misere",
    "solve GAME 1 --compound selective",
    "solve GAME 1 --explain",
    "solve GAME empty --misere",
    "solve GAME 1,2 --misere --explain",
    "play GAME 1",
    "verify GAME BOUND g>=0",
    "verify GAME BOUND P==(g==0) --outcomes",
    "verify GAME BOUND g==n%2",
    "guess GAME BOUND",
    "learn GAME BOUND",
    "quotient GAME --to 2",
    "plot GAME BOUND --format svg -o -",
    "report GAME BOUND -o -",
    "sweep GAME --max 3",
    "games --rules GAME",
];

/// The exit code and the messages.
fn run(line: &str) -> (Option<i32>, String) {
    let mut command = command(&format!("{line} --quiet --threads 1"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let done = command.current_dir(folder).stdin(Stdio::null()).output().unwrap();
    (done.status.code(), String::from_utf8_lossy(&done.stderr).into_owned())
}

/// What goes wrong with `game`. A refusal is in order if it says why.
fn faults(game: &str) -> Vec<String> {
    let takes = |bound: &&str| run(&format!("table {game} {bound}")).0 == Some(0);
    let Some(bound) = ["--to 3", "", "--to 6"].into_iter().find(takes) else {
        return vec![format!("{game} has no table")];
    };
    let fault = |line: &str| {
        let line = line.replace("GAME", game).replace("BOUND", bound);
        match run(&line) {
            (Some(0 | 1), _) => None,
            (Some(2 | 3), message) if message.contains("error: ") => None,
            (code, message) => Some(format!("`{line}` ends with {code:?}: {message}")),
        }
    };
    COMMANDS.into_iter().filter_map(fault).collect()
}

#[test]
fn every_command_answers_or_says_why_not() {
    let examples = nimbers::catalogue().iter().map(|entry| entry.example);
    let games: Vec<_> = examples.chain(SMALL.split_whitespace()).collect();
    let faults: Vec<_> = games.into_par_iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
