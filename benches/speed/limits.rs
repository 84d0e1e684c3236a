//! The octal kernels beside their limits: latency, the record for Officers, and growth.

use std::hint::black_box;

use criterion::Criterion;
use fearless_simd::{Level, dispatch};
use nimbers::Settings;

use crate::tables::{report, timed};
use crate::{game, table};

/// Each game with the least distance at which one heap's value bears on another's.
const FEW_RARE_HEAPS: [(&str, u32); 3] = [("0.106", 6), ("0.454", 2), ("0.167", 2)];

/// J. P. Grossman's rate for Officers, in heaps a second, and his threads.
const PUBLISHED: (f64, f64) = (5e6, 8.0);

/// A game of each regime, with a size at which ten times as many heaps show no period yet.
const GROWING: [(&str, u64); 7] = [
    ("0.106", 20_000_000),
    ("0.454", 20_000_000),
    ("0.161", 5_000_000),
    ("0.6", 2_000_000),
    ("0.204", 300_000),
    ("0.007", 50_000),
    ("0.06", 50_000),
];

const REPEATS: usize = 3;

pub fn rates(_: &mut Criterion) {
    report("limits/latency", || {
        for (notation, lag) in FEW_RARE_HEAPS {
            let link = least(chain_seconds) * 1e9;
            let [one, two] =
                [1, 2].map(|threads| heap_seconds(notation, 50_000_000, threads) * 1e9);
            let floor = link / f64::from(lag);
            println!(
                "{notation}: a link takes {link:.2} ns and spans {lag} heaps; a heap takes \
                 {one:.2} ns on one thread and {two:.2} ns on two, {:.1}× a link and {:.1}× the floor",
                two / link,
                two / floor
            );
        }
    });
    report("limits/officers", || {
        for threads in [1, 2] {
            let rate = 1.0 / heap_seconds("officers", 10_000_000, threads) / threads as f64;
            println!(
                "officers on {threads}: {rate:.0} heaps a second and thread, {:.2}× the published",
                rate / (PUBLISHED.0 / PUBLISHED.1)
            );
        }
    });
    report("limits/growth", || {
        for (notation, last) in GROWING {
            let [one, two] = [1, 2].map(|threads| least(|| seconds(notation, last, threads)));
            let larger = seconds(notation, 10 * last, 2);
            println!(
                "{notation} to {last}: {one:.3} s on one thread and {two:.3} s on two, {:.2}×; \
                 ten times the heaps take {larger:.2} s, {:.1}×",
                one / two,
                larger / two
            );
        }
    });
}

/// The least of a few timings, which is the one that other work disturbed least.
fn least(mut seconds: impl FnMut() -> f64) -> f64 {
    (0..REPEATS).map(|_| seconds()).fold(f64::INFINITY, f64::min)
}

/// For a whole table, certified and with its warm-up.
fn seconds(notation: &str, last: u64, threads: usize) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    timed(|| pool.install(|| table(&game(notation), last, &Settings::default()))).0
}

fn heap_seconds(notation: &str, last: u64, threads: usize) -> f64 {
    least(|| seconds(notation, last, threads)) / last as f64
}

/// The least that lies between a heap's value and one that depends on it: load the values that it
/// leaves free, combine them with the others, and take the lowest.
fn chain_seconds() -> f64 {
    const LINKS: u32 = 20_000_000;
    let rows: [u64; 65] = black_box(std::array::from_fn(|key| !0 << (key * 7 % 13)));
    let others = black_box(!0b1001);
    let chain = || {
        dispatch!(Level::new(), _ => {
            (0..LINKS).fold(0, |key, _| (rows[key] & others).trailing_zeros() as usize)
        })
    };
    timed(|| black_box(chain())).0 / f64::from(LINKS)
}
