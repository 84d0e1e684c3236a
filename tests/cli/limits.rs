//! The limits that a user, the system or a batch scheduler sets.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;

use crate::signals::stop;
use crate::{command, fails, file_names, folder_with, json, run_in};

/// `nimbers` with the arguments of `line`, started by a shell that has run `setup`.
fn after(setup: &str, line: &str, folder: &Path) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_nimbers")]);
    shell.current_dir(folder);
    shell
}

#[test]
fn the_limits_of_the_shell_end_a_job_with_a_message() {
    let folder = tempfile::tempdir().unwrap();
    let run = |setup, line| after(setup, line, folder.path()).assert();
    fails(run("ulimit -v 200000", "table nim --to 2e9 --threads 1"), 3, "the limit is 146.5 MiB");
    let beyond = "table nim:3 --to 999 --memory 50G --threads 1";
    fails(run("ulimit -v 200000", beyond), 3, "ulimit -v");
    fails(run("ulimit -f 8", "table kayles --to 1e5 -o x.csv"), 3, "cannot write x.csv");
    assert_eq!(file_names(folder.path()), [""; 0]);
}

#[test]
fn the_signals_of_batch_systems_save_the_checkpoint() {
    let line = "stats 0.007 --to 1e7 --threads 1 -q --checkpoint x.nimt";
    let signals = [("HUP", libc::SIGHUP), ("USR1", libc::SIGUSR1), ("XCPU", libc::SIGXCPU)];
    let cases = signals.map(|(name, number)| (":", name.to_owned(), number));
    // Under nohup the run outlives its terminal, and only the second signal ends it.
    let nohup = ("trap '' HUP", "HUP".to_owned(), libc::SIGTERM);
    for (setup, signal, number) in cases.into_iter().chain([nohup]) {
        let folder = tempfile::tempdir().unwrap();
        let mut child = after(setup, line, folder.path()).spawn().unwrap();
        while !folder.path().join("x.nimt.lock").exists() {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(300));
        let last = if number == libc::SIGTERM {
            let kill = format!("kill -{signal} {}", child.id());
            Command::new("sh").args(["-c", &kill]).assert().success();
            std::thread::sleep(Duration::from_millis(300));
            "TERM"
        } else {
            &signal
        };
        assert_eq!(stop(&mut child, last), Some(128 + number));
        assert_eq!(file_names(folder.path()), ["x.nimt"]);
    }
}

#[test]
fn a_long_sum_stays_within_the_memory_limit() {
    let folder = folder_with("(n) -> sum((i % 2) for i in 1..9*10**7) if n > 1");
    for line in ["table my.game --to 2", "table my.game --to 2 --misere", "solve my.game 2"] {
        fails(run_in(folder.path(), &format!("{line} --memory 8M")), 3, "a sum(…) in a move");
    }
}

#[test]
fn a_histogram_takes_memory_for_the_values_that_occur() {
    let stats = json("stats ruler --to 2^19 --memory 24M");
    assert_eq!(stats["histogram"].as_array().unwrap().len(), 20);
    fails(command("stats nim --to 2^19 --memory 8M").assert(), 3, "histogram");
}

#[test]
fn a_few_positions_are_chosen_from_a_table_that_would_not_fit() {
    let stats = json("stats nim --from 1 --to 2^21 --where popcount(n)==2 --memory 6M");
    assert_eq!([&stats["positions"], &stats["max"]], [21 * 20 / 2, 3 << 19]);
    // A lookup makes it hold the whole table.
    let [streamed, held] = ["g", "G(n)"]
        .map(|g| json(&format!("table 0.07 --from 77 --to 6e5 --where (n+{g})%9001==0")));
    assert!(streamed == held && held.as_array().unwrap().len() > 50);
}

#[test]
fn what_is_known_to_be_too_large_is_refused_before_the_work() {
    fails(command("stats officers --to 1e9 --where P --memory 200M").assert(), 3, "choosing");
    fails(command("stats nim --to 2^29 --memory 3G").assert(), 3, "histogram");
    let folder = folder_with("domain (a, b) if isprime(a*b)\n(a, b) -> (a - 1, b)");
    fails(run_in(folder.path(), "table my.game --to 6e4 --memory 9M"), 3, "trying the domain");
}

#[test]
fn endless_play_is_refused_without_filling_the_memory() {
    let folder = folder_with("(n) -> (n + 1)");
    fails(run_in(folder.path(), "table my.game --memory 16M"), 3, "may never end");
    let folder = folder_with("(n) -> ((n + 1) % 50000)");
    fails(run_in(folder.path(), "table my.game"), 2, "cycle");
    let folder = folder_with("(n) -> (n + 1) if n < 50001");
    run_in(folder.path(), "table my.game --to 0 --format csv").stdout("n,nimber\n0,1\n");
}

#[test]
fn work_without_steps_still_shows_that_it_goes_on() {
    // Opening a pipe that nobody writes to takes for ever, and no processor time.
    let folder = tempfile::tempdir().unwrap();
    let mut table = after("mkfifo my.game", "table my.game", folder.path());
    let mut child = table.stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(stop(&mut child, "INT"), Some(130));
    assert!(line.starts_with("still working after"), "{line}");
}
