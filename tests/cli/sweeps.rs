//! Sweeps, their shards and their files.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::{command, fails, file_names, run_in, stdout};

const PAIRS: &str = "sweep sub:a,b --for a=1..6 --for b=a+1..9";

#[test]
fn rows_come_in_order_on_any_number_of_threads() {
    let rows = stdout("sweep 0.xx --max 2000 --threads 1");
    assert_eq!(rows.lines().count(), 65);
    assert!(rows.starts_with("game,status,preperiod,period,saltus,max,computed\n"));
    assert!(rows.lines().last().unwrap().starts_with("0.77,proved,71,12,0,8,"));
    assert!(rows.contains("\n0.6,none,,,,"));
    assert_eq!(stdout("sweep 0.xx --max 2000 --threads 3"), rows);
}

#[test]
fn shards_merge_to_the_same_bytes_and_bad_sets_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    for index in 0..4 {
        run(&format!("{PAIRS} --shard {index}/4 -o {index}.csv")).success();
    }
    run(&format!("{PAIRS} -o whole.csv")).success();
    run("merge 3.csv 1.csv 0.csv 2.csv -o all.csv").success();
    assert_eq!(read("all.csv"), read("whole.csv"));
    assert_eq!(read("all.csv.manifest.json"), read("whole.csv.manifest.json"));

    run(&format!("{PAIRS} --shard 3/4 --max 99 -o other.csv")).success();
    fails(run("merge 0.csv 2.csv -o x.csv"), 2, "missing: 1/4, 3/4");
    fails(run("merge 0.csv 1.csv 2.csv 3.csv ./1.csv -o x.csv"), 2, "shard 1/4 is repeated");
    fails(run("merge 0.csv 1.csv 2.csv other.csv -o x.csv"), 2, "--max 99, not --max 16384");
    fails(run("merge 0.csv 1.csv 2.csv 3.csv -o 0.csv"), 2, "which this command reads");
    fs::write(folder.path().join("2.csv"), read("2.csv").replace("proved", "proven")).unwrap();
    fails(run("merge 0.csv 1.csv 2.csv 3.csv -o x.csv"), 2, "2.csv has changed");
    let unfinished =
        read("1.csv.manifest.json").replace("\"finished\": true", "\"finished\": false");
    fs::write(folder.path().join("1.csv.manifest.json"), unfinished).unwrap();
    fails(run("merge 0.csv 1.csv 2.csv 3.csv -o x.csv"), 2, "is unfinished");
    assert!(!folder.path().join("x.csv").exists());
}

#[test]
fn a_sweep_over_two_names_is_drawn_as_a_map() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    run(&format!("{PAIRS} -o pairs.csv")).success();
    run("plot pairs.csv --kind periods -o map.svg").success();
    assert!(
        fs::read_to_string(folder.path().join("map.svg")).unwrap().contains("Periods in pairs.csv")
    );
    let table =
        nimbers::Sweep::read_periods(folder.path().join("pairs.csv"), &Default::default()).unwrap();
    assert_eq!([[1, 3], [2, 5]].map(|pair| table.nimber(&pair).unwrap().0), [2, 7]);
    fails(run("stats pairs.csv"), 2, "this is a sweep");
    run("sweep 0.x -o codes.csv").success();
    fails(run("plot codes.csv --kind periods -o map.svg"), 2, "two --for names");
}

/// Officers has 1584 rare heaps, the last at 20627, in J. P. Grossman's table.
#[test]
fn a_sweep_counts_rare_heaps_on_request() {
    let csv = stdout("sweep 0.x --max 25000 --rare");
    assert!(csv.starts_with("game,status,preperiod,period,saltus,max,computed,rare_heaps,last_"));
    assert!(csv.lines().any(|row| row.starts_with("0.6,none,") && row.ends_with(",1584,20627")));
    assert!(csv.lines().any(|row| row.starts_with("0.4,proved,") && row.ends_with(",,")));

    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &format!("{PAIRS} --rare -o pairs.csv")).success();
    fails(run_in(folder.path(), &format!("{PAIRS} -o pairs.csv")), 2, "--rare");
    let table =
        nimbers::Sweep::read_periods(folder.path().join("pairs.csv"), &Default::default()).unwrap();
    assert_eq!(table.nimber(&[2, 5]).unwrap().0, 7);
}

#[test]
fn a_sweep_keeps_files_that_are_not_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    fs::write(folder.path().join("mine.csv"), "notes").unwrap();
    fails(run("sweep 0.x -o mine.csv"), 2, "has no manifest");
    assert_eq!(fs::read_to_string(folder.path().join("mine.csv")).unwrap(), "notes");
    run("sweep 0.x --max 99 -o x.csv").success();
    fails(run("sweep 4.x --max 99 -o x.csv"), 2, "the family 0.x, not the family 4.x");
    fails(run("sweep 0.x --shard 2/2"), 2, "no shard 2/2");
    fails(run("sweep 0.x --json"), 2, "csv");
}

#[test]
fn a_sweep_killed_at_random_ends_like_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let line = "sweep 0.xxx --max 1500 -q";
    for kill in 0..12u64 {
        let mut child = command(&format!("{line} -o x.csv")).current_dir(&folder).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(10 + kill * 37 % 90));
        if cfg!(unix) && kill % 3 == 2 {
            // Lets it commit, so that the next kills fall on a resumed file.
            std::process::Command::new("sh")
                .args(["-c", &format!("kill {}", child.id())])
                .status()
                .unwrap();
        } else {
            child.kill().unwrap();
        }
        assert!(matches!(child.wait().unwrap().code(), None | Some(0 | 143)));
    }
    run_in(folder.path(), &format!("{line} -o x.csv")).success();
    assert_eq!(
        fs::read_to_string(folder.path().join("x.csv")).unwrap(),
        stdout("sweep 0.xxx --max 1500")
    );
    assert_eq!(file_names(folder.path()), ["x.csv", "x.csv.manifest.json"]);
}

#[test]
fn a_sweep_of_format_1_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for name in ["v1-sweep.csv", "v1-sweep.csv.manifest.json"] {
        fs::copy(fixtures.join(name), folder.path().join(name)).unwrap();
    }
    run_in(folder.path(), &format!("{PAIRS} -o v1-sweep.csv")).success();
    // The last column, `computed`, may change between releases.
    let results = |csv: String| -> Vec<String> {
        csv.lines().map(|row| row.rsplit_once(',').unwrap().0.to_owned()).collect()
    };
    assert_eq!(
        results(fs::read_to_string(folder.path().join("v1-sweep.csv")).unwrap()),
        results(stdout(PAIRS))
    );
}

const DOUBLE: &str = "param a\n(n) -> (n - k) for k in {1, 2*a}\n";

/// Rules that are the same as [`DOUBLE`] for a = 1 only.
const NEXT: &str = "param a\n(n) -> (n - k) for k in {1, a + 1}\n";

const OF_FILE: &str = "sweep r.game --for a=1..4";

#[test]
fn a_sweep_sees_that_its_rule_file_changed() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    let state = |rules: &str| fs::write(folder.path().join("r.game"), rules).unwrap();
    state(DOUBLE);
    run(&format!("{OF_FILE} --shard 0/2 -o 0.csv")).success();
    state(&format!("# a comment\n\n{}", DOUBLE.replace("2*a", "2 * a")));
    run(&format!("{OF_FILE} --shard 0/2 -o 0.csv")).success();
    state(NEXT);
    fails(run(&format!("{OF_FILE} --shard 0/2 -o 0.csv")), 2, "another version of the file r.game");
    run(&format!("{OF_FILE} --shard 1/2 -o 1.csv")).success();
    fails(run("merge 0.csv 1.csv -o all.csv"), 2, "another version of the file r.game");
}

#[test]
fn a_saved_sweep_of_a_rule_file_is_taken_up_only_with_the_same_rules() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for saved in ["v1-rules-sweep.csv", "v2-rules-sweep.csv"] {
        for (rules, code) in [(DOUBLE, 0), (NEXT, 2)] {
            let folder = tempfile::tempdir().unwrap();
            let run = |line: &str| run_in(folder.path(), line);
            for name in [saved, &format!("{saved}.manifest.json")] {
                fs::copy(fixtures.join(name), folder.path().join(name)).unwrap();
            }
            fs::write(folder.path().join("r.game"), rules).unwrap();
            run(&format!("{OF_FILE} --shard 1/2 -o 1.csv")).success();
            run(&format!("merge {saved} 1.csv -o all.csv")).code(code);
            run(&format!("{OF_FILE} --shard 0/2 -o {saved}")).code(code);
        }
    }
}

#[test]
fn a_manifest_that_disagrees_with_its_rows_loses_no_game() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    let restore = |right: &str, wrong: &str| {
        let [csv, manifest] = ["v1-sweep.csv", "v1-sweep.csv.manifest.json"]
            .map(|name| fs::read_to_string(fixtures.join(name)).unwrap());
        fs::write(folder.path().join("x.csv"), &csv[..=csv.rfind('\n').unwrap()]).unwrap();
        fs::write(folder.path().join("x.csv.manifest.json"), manifest.replace(right, wrong))
            .unwrap();
    };
    restore("\"rows\": 10", "\"rows\": 12");
    fails(run(&format!("{PAIRS} -o x.csv")), 2, "has 10 rows and its manifest counts 12");
    restore("\"finished\": false", "\"finished\": true");
    fails(run("merge x.csv -o all.csv"), 2, "only the first 10 games");
    run(&format!("{PAIRS} -o x.csv")).success();
    let rows = fs::read_to_string(folder.path().join("x.csv")).unwrap();
    assert_eq!(rows.lines().count(), stdout(PAIRS).lines().count());
}
