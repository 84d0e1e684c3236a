//! The program as its users run it. One binary with a module per topic, since linking is slow.

mod boards;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod checkpoints;
mod commands;
mod docs;
mod errors;
mod every_game;
#[cfg(unix)]
mod families;
mod files;
mod graph_files;
mod guess;
mod identify;
#[cfg(unix)]
mod inputs;
mod language;
mod latex;
mod laws;
mod learn;
#[cfg(target_os = "linux")]
mod limits;
mod lists;
mod loopy;
mod misere;
mod outcomes;
#[cfg(target_os = "linux")]
mod reach;
mod reading;
#[cfg(unix)]
mod report;
mod rules;
mod saved;
mod searches;
#[cfg(unix)]
mod signals;
mod solve;
mod sweeps;
mod tables;
mod unproved;
mod verdicts;
mod verify;

use std::path::Path;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};

/// `nimbers` with the arguments of `line`, which are separated by spaces.
fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimbers"));
    command.args(line.split_whitespace()).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

fn run_in(folder: &Path, line: &str) -> Assert {
    command(line).current_dir(folder).assert()
}

/// What a command prints, provided that it succeeds and has nothing to say on standard error.
fn stdout(line: &str) -> String {
    let done = command(line).arg("--quiet").assert().success().stderr("");
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

fn json(line: &str) -> serde_json::Value {
    serde_json::from_str(&stdout(&format!("{line} --json"))).unwrap()
}

/// Checks that a command ends with `code`, no result, and a message that contains `words`.
#[track_caller]
fn fails(done: Assert, code: i32, words: &str) {
    let done = done.code(code).stdout("");
    let message = String::from_utf8_lossy(&done.get_output().stderr);
    assert!(message.contains(words), "`{words}` is not in: {message}");
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A new folder in which `my.game` holds the `rules`.
fn folder_with(rules: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my.game"), rules).unwrap();
    folder
}

/// The JSON of a run in `folder` that must exit with `code`. Each of `more` is one argument.
#[track_caller]
fn answer(folder: &Path, line: &str, more: &[&str], code: i32) -> serde_json::Value {
    let mut command = command(&format!("{line} --json --quiet"));
    let done = command.args(more).current_dir(folder).assert().code(code);
    serde_json::from_slice(&done.get_output().stdout).unwrap()
}
