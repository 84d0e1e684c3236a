//! Interrupted runs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;

use crate::{command, file_names};

/// Sends `signal`, and gives what a shell would report if the child dies of a signal.
pub fn stop(child: &mut Child, signal: &str) -> Option<i32> {
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).assert().success();
    child.wait().unwrap().signal().map(|signal| 128 + signal)
}

#[test]
fn a_signal_during_the_writing_leaves_the_old_file_and_no_other() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("x.json"), "old").unwrap();
        let mut table = command("table kayles --to 3e7 -o x.json");
        let mut child = table.current_dir(&folder).spawn().unwrap();
        let has_grown = |name: &String| {
            fs::metadata(folder.path().join(name)).is_ok_and(|file| file.len() > 1000)
        };
        while !file_names(folder.path()).iter().any(has_grown) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert_eq!(stop(&mut child, signal), Some(code));
        assert_eq!(file_names(folder.path()), ["x.json"]);
        assert_eq!(fs::read_to_string(folder.path().join("x.json")).unwrap(), "old");
    }
}

#[test]
fn a_long_run_logs_its_progress_and_can_be_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let mut table = command("table 0.007 --to 1e8 --threads 1 -o x.npy");
    let mut child = table.current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(stop(&mut child, "INT"), Some(130));
    assert!(line.contains("of 100,000,001 heaps") && line.ends_with(" left"), "{line}");
    assert_eq!(file_names(folder.path()), [""; 0]);
}
