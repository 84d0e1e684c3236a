//! The time and the size of a default page, for each class of game.

use criterion::Criterion;

use crate::tables::{report, run};

/// A default page should take at most so many seconds and bytes.
const TARGET: (f64, f64) = (5.0, 1e6);

const GAMES: [&str; 14] = [
    "kayles",
    "0.007",
    "0.354",
    "sub:squares",
    "wythoff",
    "data/dragon.game",
    "data/three-vectors.game",
    "data/three-piles.game",
    "data/greedy.game",
    "cram:4x5",
    "cram:7x7",
    "kayles --misere",
    "sub:1,k --for k=2..",
    "0.xx",
];

pub fn pages(_: &mut Criterion) {
    report("report/pages", || {
        let folder = tempfile::tempdir().expect("a folder for the pages");
        let file = folder.path().join("page.html");
        for game in GAMES {
            let (summary, _) = run(&format!("report {game}"));
            let (page, _) = run(&format!("report {game} -o {}", file.display()));
            let bytes = file.metadata().expect("a page").len() as f64;
            println!(
                "{game}: summary {summary:.2} s; page {page:.2} s and {:.0} kB, which is {:.2}× and {:.2}× the target",
                bytes / 1e3,
                page / TARGET.0,
                bytes / TARGET.1
            );
        }
    });
}
