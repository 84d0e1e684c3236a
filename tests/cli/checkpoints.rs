//! Runs that are stopped and resumed.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::signals::stop;
use crate::{command, fails, file_names, run_in, stdout};

fn output_in(folder: &Path, line: &str) -> String {
    let done = run_in(folder, line).success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

#[test]
fn runs_killed_at_random_end_like_unbroken_ones() {
    let lines = [
        "table 0.354 --to 1e6 --format bfile",
        "stats 0.104 --to 3e6 --memory 400K --json",
        "period 0.56 --max 1e7 --memory 60K --json",
    ];
    for line in lines {
        let folder = tempfile::tempdir().unwrap();
        let resumed = format!("{line} -q --checkpoint c.nimt --checkpoint-every 0");
        for kill in 0..20u64 {
            let mut child =
                command(&resumed).current_dir(&folder).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(5 + kill * 37 % 60));
            child.kill().unwrap();
            assert!(matches!(child.wait().unwrap().code(), None | Some(0)), "{line}");
        }
        assert!(output_in(folder.path(), &resumed) == stdout(line), "{line}");
        assert_eq!(file_names(folder.path()), ["c.nimt"]);
    }
}

#[test]
fn any_command_and_any_bound_can_use_a_checkpoint() {
    for memory in ["1G", "100K"] {
        let folder = tempfile::tempdir().unwrap();
        for line in [
            "stats 0.454 --to 4e5",
            "stats 0.454 --to 5e5",
            "stats 0.454 --to 1001",
            "table 0.454 --from 99990 --to 1e5",
        ] {
            let resumed = format!("{line} --json --memory {memory} --checkpoint c.nimt");
            assert_eq!(output_in(folder.path(), &resumed), stdout(&format!("{line} --json")));
        }
    }
}

#[test]
fn a_signal_saves_and_a_second_process_is_refused() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let folder = tempfile::tempdir().unwrap();
        let line = "stats 0.007 --to 1e6 -q --threads 1 --checkpoint c.nimt";
        let mut child = command(line).current_dir(&folder).spawn().unwrap();
        while !folder.path().join("c.nimt.lock").exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(200));
        fails(run_in(folder.path(), line), 3, "another process is using c.nimt");
        assert_eq!(stop(&mut child, signal), Some(code));
        assert_eq!(file_names(folder.path()), ["c.nimt"]);
    }
}

#[test]
fn a_failed_save_leaves_the_last_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "stats officers --to 500 --checkpoint c.nimt").success();
    let before = fs::read(folder.path().join("c.nimt")).unwrap();
    // A limit on file sizes fails a write as a full disk does.
    let script =
        "trap '' XFSZ; ulimit -f 2; exec \"$0\" stats officers --to 9000 --checkpoint c.nimt";
    let mut limited = Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_nimbers")]).current_dir(&folder);
    fails(assert_cmd::assert::OutputAssertExt::assert(&mut limited), 3, "cannot save c.nimt");
    assert_eq!(fs::read(folder.path().join("c.nimt")).unwrap(), before);
    assert_eq!(file_names(folder.path()), ["c.nimt"]);
}

#[test]
fn other_files_are_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    run("period kayles --checkpoint c.nimt").success();
    run("period .770 --checkpoint c.nimt").success();
    fails(run("period officers --checkpoint c.nimt"), 2, "it belongs to 0.77");
    fails(run("table kayles --checkpoint c.nimt -o ./c.nimt --json"), 2, "name two files");
    fails(run("table wythoff --checkpoint w.nimt"), 2, "heap game");
    fs::write(folder.path().join("notes.txt"), "my notes").unwrap();
    fails(run("period kayles --checkpoint notes.txt"), 2, "not a .nimt file");
    assert_eq!(fs::read_to_string(folder.path().join("notes.txt")).unwrap(), "my notes");
}

#[test]
fn checkpoints_of_format_1_resume() {
    for (fixture, line) in [
        ("v1-table.nimt", "stats officers --to 3000"),
        ("v1-window.nimt", "stats 0.104 --to 90000"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture);
        fs::copy(source, folder.path().join("c.nimt")).unwrap();
        assert_eq!(output_in(folder.path(), &format!("{line} --checkpoint c.nimt")), stdout(line));
    }
}
