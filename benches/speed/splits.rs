//! Codes that split in three, and a game with several kinds, beside the plain mex loop. Each figure is
//! a ratio of times taken in one run.

use criterion::Criterion;
use nimbers::{Bounds, Nimber, Settings, Table};

use crate::game;
use crate::tables::{report, timed};

/// Each code with its digits, the heap up to which the plain loop runs, and a larger one.
const CODES: [(&str, &[u8], u64, u64); 3] = [
    ("0.3F7", &[3, 15, 7], 3000, 20_000),
    ("0.FF", &[15, 15], 3000, 10_000),
    ("0.F6", &[15, 6], 3000, 20_000),
];

const MARKING_ROWS: u64 = 10_000;

pub fn ratios(_: &mut Criterion) {
    report("splits/three", || {
        for (code, digits, last, larger) in CODES {
            let (plain, expected) = timed(|| plain_code(digits, last as usize));
            let (seconds, filled) = on_threads(2, code, last);
            assert!(nimbers(&filled).eq(expected));
            let [one, two] = [1, 2].map(|threads| on_threads(threads, code, larger).0);
            println!(
                "{code} to {last}: {seconds:.3} s, plain loop {plain:.2} s, {:.0}×; \
                 to {larger}: {one:.2} s on one thread, {two:.2} s on two, {:.2}×",
                plain / seconds,
                one / two
            );
        }
    });
    report("splits/kinds", || {
        let (plain, expected) = timed(|| plain_marking(MARKING_ROWS as usize));
        let [(one, _), (two, filled)] = [1, 2].map(|it| on_threads(it, "marking", MARKING_ROWS));
        assert!(nimbers(&filled).eq(expected));
        println!(
            "marking to {MARKING_ROWS}: {one:.2} s on one thread, {two:.2} s on two, plain loop {plain:.2} s"
        );
    });
}

fn on_threads(threads: usize, notation: &str, last: u64) -> (f64, Table) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let fill =
        || nimbers::table_by_kernel(&game(notation), &Bounds::up_to(last), &Settings::default());
    timed(|| pool.install(fill).unwrap())
}

fn nimbers(table: &Table) -> impl Iterator<Item = usize> {
    let nimber = |position: Vec<i64>| table.nimber(&position).map(|Nimber(it)| it as usize);
    table.iter_positions().filter_map(nimber)
}

fn mex(seen: &[bool]) -> usize {
    seen.iter().take_while(|&&it| it).count()
}

fn plain_code(digits: &[u8], last: usize) -> Vec<usize> {
    let mut g = vec![0];
    for n in 1..=last {
        let mut seen = vec![false; (2 * digits.len() * n).next_power_of_two()];
        for (rest, digit) in (0..n).rev().zip(digits) {
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                seen[g[rest]] = true;
            }
            for a in (1..=rest / 2).filter(|_| digit & 4 != 0) {
                seen[g[a] ^ g[rest - a]] = true;
            }
            for a in (1..=rest / 3).filter(|_| digit & 8 != 0) {
                (a..(rest - a) / 2 + 1).for_each(|b| seen[g[a] ^ g[b] ^ g[rest - a - b]] = true);
            }
        }
        g.push(mex(&seen));
    }
    g
}

/// The gaps `cross`, `end`, `open` and `same`, in table order.
fn plain_marking(last: usize) -> Vec<usize> {
    /// For each kind, the two kinds that each move leaves.
    const MOVES: [&[(usize, usize)]; 4] =
        [&[(3, 0)], &[(3, 1), (0, 1)], &[(1, 1)], &[(3, 3), (0, 0)]];
    let mut g = [(); 4].map(|()| vec![0; last + 1]);
    for n in 1..=last {
        for (kind, moves) in MOVES.iter().enumerate() {
            let mut seen = vec![false; (2 * n + 2).next_power_of_two()];
            for &(upper, lower) in *moves {
                for a in usize::from(upper == 0)..n - usize::from(lower == 0) {
                    seen[g[upper][a] ^ g[lower][n - 1 - a]] = true;
                }
            }
            g[kind][n] = mex(&seen);
        }
    }
    g.concat().split_off(1)
}
