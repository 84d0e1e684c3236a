//! Searches that would take too long or too much memory.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;

use crate::{command, fails, json, run_in, stdout};

/// Runs `line` in `folder`, and gives its exit code and the most memory that it held, in MiB.
fn peak_memory(folder: &Path, line: &str) -> (i32, i64) {
    let mut command = command(&format!("{line} --threads 2 -q"));
    command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    // The figure that `wait4` gives would include this process, from before the `exec`.
    let mut peak = 0;
    loop {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = kib.map_or(peak, |kib| kib.trim_end_matches("kB").trim().parse().unwrap());
        if let Some(ended) = child.try_wait().unwrap() {
            return (ended.code().unwrap(), peak >> 10);
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

/// What the program takes before it searches anything, with room to spare, in MiB.
const PROGRAM: i64 = 24;

#[test]
fn a_misere_board_stays_within_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let line = "solve node-kayles:path:500 empty --misere --memory 2M";
    let (code, peak) = peak_memory(folder.path(), line);
    assert!(code == 3 && peak <= 2 + PROGRAM, "exit code {code} after {peak} MiB");
}

#[test]
fn a_checkpoint_may_be_larger_than_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let line = "solve cram:5x7 empty --max-moves 0 --checkpoint k.nimt";
    run_in(folder.path(), line).success();
    let saved = fs::read(folder.path().join("k.nimt")).unwrap();
    assert!(saved.len() > 100_000);
    run_in(folder.path(), &format!("{line} --memory 20K --threads 1")).success();
    assert!(fs::read(folder.path().join("k.nimt")).unwrap() == saved);
}

#[test]
fn a_default_quotient_stays_small() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    for game in ["data/imark.game", "chomp:3"] {
        let (code, peak) = peak_memory(folder, &format!("quotient {game}"));
        assert!(code == 0 && peak <= 128 + PROGRAM, "{game}: exit code {code} after {peak} MiB");
    }
    let found = json("quotient chomp:3");
    assert!(found["heap"] == 3 && found["limit"] == "budget");
}

#[test]
fn a_hopeless_misere_search_is_refused_before_it_fills_the_memory() {
    for line in [
        "solve 0.007 1000 --misere",
        "table officers --to 1000 --misere",
        "solve kayles 300 + 0.07 300 --misere",
        "table kayles --genus --to 500",
        "table cram --genus --to 12",
    ] {
        fails(command(&format!("{line} --memory 1G")).assert(), 3, "grows so fast");
    }
}

#[test]
fn a_default_table_of_sums_ends_where_its_budget_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("corners.game");
    fs::write(&path, "(x, y) -> (a, y) + (x, b) + (a, b) for a in 0..x - 1 for b in 0..y - 1")
        .unwrap();
    let ruler = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/ruler.game");
    for (game, flag) in [(ruler, "--genus"), (path, "--misere")] {
        let line = format!("table {} {flag} --format csv --memory 1G", game.display());
        let rows = stdout(&line);
        let last = rows.lines().last().unwrap().split(',').next().unwrap();
        assert!(last.parse::<u32>().unwrap() >= 3, "{rows}");
        assert_eq!(rows, stdout(&format!("{line} --to {last}")));
    }
}

#[test]
fn play_that_does_not_end_is_refused_by_every_search() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("up.game"), "(n) -> (n + 1)").unwrap();
    for line in
        ["solve up.game 0", "solve up.game 0 --misere", "table up.game --genus", "quotient up.game"]
    {
        fails(run_in(folder.path(), &format!("{line} --memory 16M")), 3, "may never end");
    }
    fs::write(folder.path().join("long.game"), "(n) -> (n + 1) if n < 100001").unwrap();
    let solved = json(&format!("solve {} 0", folder.path().join("long.game").display()));
    assert_eq!(solved["nimber"], 1);
}

#[test]
fn the_prover_stays_within_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("big.game"), "(a, b) -> (a - 1, b)\n(a, b) -> (a, b - 1)")
        .unwrap();
    let line = "verify big.game (a%1009+b%1013)%997>=g-1 --memory 16M";
    let (code, peak) = peak_memory(folder.path(), line);
    assert!(code == 0 && peak <= 16 + PROGRAM, "exit code {code} after {peak} MiB");
}

#[test]
fn functions_that_double_are_refused_within_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let mut rules = String::from("def f0(n) = n % 3\n");
    for level in 1..=17 {
        rules += &format!("def f{level}(n) = f{0}(n) + f{0}(n + 1)\n", level - 1);
    }
    fs::write(folder.path().join("d.game"), rules + "(n) -> (n - 1) if f17(n) > 0").unwrap();
    let line = "table d.game --to 3 --memory 4M";
    let (code, peak) = peak_memory(folder.path(), line);
    assert!(code != 0 && peak <= 4 + PROGRAM, "exit code {code} after {peak} MiB");
    fails(run_in(folder.path(), line), code, "--memory");
}

#[test]
fn a_sieve_of_primes_that_does_not_fit_is_refused_before_it_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let (code, peak) =
        peak_memory(folder.path(), "stats sub:primes --misere --to 5e7 --memory 16M");
    assert!(code == 3 && peak <= 16 + PROGRAM, "exit code {code} after {peak} MiB");
}
