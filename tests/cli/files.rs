//! What `-o` does to files, links and pipes.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;

use crate::{command, fails, file_names, run_in};

const TABLE: &str = "table nim --to 1 --format csv";
const CSV: &str = "n,nimber\n0,0\n1,1\n";

#[test]
fn a_failed_run_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.npy"), "old").unwrap();
    fails(run_in(folder.path(), "table officers --to 1e15 -o x.npy"), 3, "memory");
    assert_eq!(fs::read_to_string(folder.path().join("x.npy")).unwrap(), "old");
    assert_eq!(file_names(folder.path()), ["x.npy"]);
}

#[test]
fn a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let mode = |name| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    File::create(folder.path().join("ordinary")).unwrap();
    let old = File::create(folder.path().join("old")).unwrap();
    old.set_permissions(Permissions::from_mode(0o640)).unwrap();
    for (name, expected) in [("new", mode("ordinary")), ("old", 0o640)] {
        run_in(folder.path(), &format!("{TABLE} -o {name}")).success();
        assert_eq!(mode(name), expected);
    }
}

#[test]
fn a_link_is_followed_even_before_its_target_exists() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    symlink("../target", folder.path().join("inner/link")).unwrap();
    for _ in 0..2 {
        run_in(folder.path(), &format!("{TABLE} -o inner/link")).success();
        assert!(folder.path().join("inner/link").is_symlink());
        assert_eq!(fs::read_to_string(folder.path().join("target")).unwrap(), CSV);
    }
}

#[test]
fn a_named_pipe_is_written_and_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    Command::new("mkfifo").arg(&pipe).assert().success();
    let mut writer = command(TABLE).arg("-o").arg(&pipe).spawn().unwrap();
    assert_eq!(fs::read_to_string(&pipe).unwrap(), CSV);
    assert!(writer.wait().unwrap().success());
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
}

#[test]
fn a_log_reached_through_its_descriptor_is_appended_to() {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "before\n").unwrap();
    let appending = File::options().append(true).open(&log).unwrap();
    command(&format!("{TABLE} -o /dev/fd/1")).stdout(appending).assert().success();
    assert_eq!(fs::read_to_string(&log).unwrap(), format!("before\n{CSV}"));
}

#[test]
fn a_closed_pipe_is_quiet_in_every_format() {
    for format in ["text", "csv", "json", "bfile", "latex", "npy"] {
        let mut table = command(&format!("table kayles --to 1e6 --format {format}"));
        let mut child = table.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        child.wait_with_output().unwrap().assert().success().stderr("");
    }
}
