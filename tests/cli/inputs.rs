//! No output replaces a file that its command reads.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use assert_cmd::assert::OutputAssertExt;

use crate::{command, fails, file_names, run_in};

#[test]
fn an_output_that_is_an_input_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("o.game"), "(n) -> (n - 1) if n >= 1\n").unwrap();
    fs::write(at("g.csv"), "from,to\na,b\n").unwrap();
    fs::write(at("g.g6"), "Bg\n").unwrap();
    for line in [
        "table kayles --to 99 -o s.csv",
        "table kayles --to 99 --checkpoint k.nimt",
        "sweep sub:a,b --for a=1..2 --for b=3..4 -o w.csv",
    ] {
        run_in(folder.path(), line).success();
    }
    fs::create_dir(at("inner")).unwrap();
    symlink("o.game", at("soft.mona")).unwrap();
    fs::hard_link(at("s.csv"), at("hard.csv")).unwrap();
    let contents = || {
        let names = file_names(folder.path()).into_iter();
        names.map(|name| (fs::read(at(&name)).ok(), name)).collect::<Vec<_>>()
    };
    let before = contents();
    for line in [
        "verify o.game g==n%2 --certificate soft.mona",
        "verify sub:1 g==H(n) --with H=o.game --certificate soft.mona",
        "verify kayles g==H(n) --with H=s.csv -o s.csv",
        "learn o.game --certificate soft.mona",
        "games --rules o.game -o ./o.game",
        "table s.csv -o inner/../s.csv",
        "stats s.csv -o hard.csv",
        "identify s.csv -o s.csv",
        "table graph:g.csv -o g.csv",
        "solve nim 1 + arc-kayles:g.csv empty -o g.csv",
        "solve node-kayles:g.g6:0 empty -o g.g6 --json",
        "table k.nimt --to 5 -o k.nimt",
        "table k.nimt --to 500 --checkpoint k.nimt",
        "plot w.csv --kind periods -o w.csv --format svg",
        "sweep s.csv -o s.csv",
        "merge w.csv -o ./w.csv",
    ] {
        fails(run_in(folder.path(), line), 2, "which this command reads");
        assert!(contents() == before, "{line}");
    }
    for line in ["table graph:- -o g.csv", "table graph:/dev/stdin -o g.csv"] {
        let input = File::open(at("g.csv")).unwrap();
        let done = command(line).current_dir(folder.path()).stdin(input).assert();
        fails(done, 2, "which this command reads");
    }
    assert!(contents() == before);
}

#[test]
fn two_outputs_are_two_files_even_before_they_exist() {
    let folder = tempfile::tempdir().unwrap();
    symlink("proof.mona", folder.path().join("link.txt")).unwrap();
    let line = "verify nim g==n --certificate proof.mona -o link.txt";
    fails(run_in(folder.path(), line), 2, "the same file");
}
