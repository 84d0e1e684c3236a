//! The layered engine. Each figure is a ratio of times taken in one run, or a peak of memory.
//!
//! These tables take seconds, so each is timed once and not sampled by criterion.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use criterion::Criterion;
use nimbers::{Nimber, Settings};

use crate::{game, table};

const WYTHOFF_HEAP: usize = 2000;

/// Each game at one size and at about ten times as many positions.
const SIZES: [[&str; 2]; 5] = [
    ["marking:17", "marking:20"],
    ["markers:4 --to 113", "markers:4 --to 200"],
    ["nim:3 --to 127", "nim:3 --to 275"],
    ["wythoff --to 2000", "wythoff --to 6325"],
    ["grid:6325x6325:1,2", "grid:20000x20000:1,2"],
];

pub fn ratios(_: &mut Criterion) {
    report("tables/threads", || {
        for case in ["marking:20", "markers:4 --to 200"] {
            let [one, two] =
                [1, 2].map(|threads| run(&format!("stats {case} --threads {threads}")).0);
            println!(
                "{case}: {one:.2} s on one thread, {two:.2} s on two, {:.2}× (target 1.6×)",
                one / two
            );
        }
    });
    report("tables/wythoff", || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let fill = || table(&game("wythoff"), WYTHOFF_HEAP as u64, &Settings::default());
        let ((fast, table), (slow, naive)) = (timed(|| pool.install(fill)), timed(naive_wythoff));
        let filled = table.iter_positions().map(|position| table.nimber(&position));
        assert!(filled.eq(naive.iter().map(|&value| Some(Nimber(value.into())))));
        println!(
            "wythoff, one thread: {fast:.3} s, naive {slow:.2} s, {:.0}× (target 20×)",
            slow / fast
        );
    });
    report("tables/sizes", || {
        for case in SIZES.as_flattened() {
            let (seconds, peak) = run(&format!("stats {case}"));
            let peak = peak.map_or("?".to_owned(), |bytes| (bytes / 1_000_000).to_string());
            println!("stats {case}: {seconds:.2} s, {peak} MB");
        }
    });
}

/// Runs `measure` under `cargo bench`, if no filter is given or one is part of `name`.
pub fn report(name: &str, measure: impl FnOnce()) {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let filter = arguments.iter().find(|argument| !argument.starts_with('-'));
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    if has("--bench") && !has("--list") && filter.is_none_or(|filter| name.contains(filter)) {
        println!("{name}");
        measure();
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The seconds that the program takes, and on Linux its peak resident bytes.
pub fn run(arguments: &str) -> (f64, Option<u64>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimbers"));
    command.args(arguments.split(' ')).arg("--quiet").stdout(Stdio::null());
    timed(|| {
        let (mut child, mut peak) = (command.spawn().unwrap(), None);
        loop {
            peak = peak_bytes(child.id()).or(peak);
            match child.try_wait().unwrap() {
                Some(status) => break assert!(status.success()),
                None => std::thread::sleep(Duration::from_millis(5)),
            }
        }
        peak
    })
}

fn peak_bytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// The plain loop that anyone would write: look at every option of every position.
fn naive_wythoff() -> Vec<u16> {
    let side = WYTHOFF_HEAP + 1;
    let (mut values, mut seen_at) = (vec![0u16; side * side], vec![usize::MAX; 3 * side]);
    for here in 0..values.len() {
        let (a, b) = (here / side, here % side);
        for (moves, stride) in [(a, side), (b, 1), (a.min(b), side + 1)] {
            (1..=moves).for_each(|k| seen_at[usize::from(values[here - k * stride])] = here);
        }
        values[here] = seen_at.iter().position(|&at| at != here).unwrap() as u16;
    }
    values
}
