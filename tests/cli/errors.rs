//! Bad input and impossible jobs: a message, an exit code, and no work.

use assert_cmd::assert::OutputAssertExt;

use crate::{command, fails};

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    for (line, words) in [
        ("period 0.7Z", "`Z` is not a digit"),
        ("period sub:0", "start at 1"),
        ("period sub:", "empty"),
        ("period kaylez", "did you mean `kayles`"),
        ("table kayles --to -1", "negative"),
        ("table kayles --to 2.5", "whole number"),
        ("table kayles --to 1,000,000", "1_000_000"),
        ("table kayles --from 5 --to 4", "beyond"),
        ("period kayles --max 1e30", "too large"),
        ("table kayles --threads 0", "1 to"),
        ("table kayles --memory lots", "512M"),
        ("table kayles -o x.xlsx", "csv"),
        ("table kayles --json --format csv", "disagree"),
        ("period kayles --format npy", "json"),
        ("plot kayles", "-o FILE.png"),
        ("plot kayles -o x.jpg", "png, svg"),
    ] {
        fails(command(line).assert(), 2, words);
    }
}

#[test]
fn a_table_too_large_is_refused_with_its_size() {
    fails(command("table officers --to 1e15 -o x.npy").assert(), 3, "TiB");
    fails(command("stats 0.06 --to 1e8 --memory 1M").assert(), 3, "1.0 MiB");
}

/// The memory limit would be the complaint if the work came first.
#[test]
fn the_output_is_checked_before_the_work() {
    for (file, words) in [("missing/x.csv", "no folder missing"), (".", "is a folder")] {
        fails(command(&format!("table officers --to 1e15 -o {file}")).assert(), 3, words);
    }
}
