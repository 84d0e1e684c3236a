//! Heaps filled per second. None of these tables is long enough to be copied from a period.

use criterion::{Criterion, SamplingMode, Throughput};
use nimbers::Settings;

use crate::{game, table};

/// What each case exercises, its game and its last heap.
const CASES: [(&str, &str, u64); 7] = [
    ("subtraction", "sub:squares", 200_000),
    ("few rare heaps", "0.454", 2_000_000),
    ("heap parity", "0.106", 2_000_000),
    ("many rare heaps", "officers", 200_000),
    ("unequal splits", "grundy", 200_000),
    ("dense", "0.007", 30_000),
    ("three-way splits", "0.F6", 2_000),
];

pub fn kernels(criterion: &mut Criterion) {
    let (mut group, settings) = (criterion.benchmark_group("fill"), Settings::default());
    group.sampling_mode(SamplingMode::Flat);
    for (name, notation, last) in CASES {
        let game = game(notation);
        group.throughput(Throughput::Elements(last + 1));
        group.bench_function(name, |bencher| bencher.iter(|| table(&game, last, &settings)));
    }
}

pub fn threads(criterion: &mut Criterion) {
    let (mut group, settings) = (criterion.benchmark_group("threads"), Settings::default());
    group.sampling_mode(SamplingMode::Flat);
    for (notation, last) in [("officers", 1_000_000), ("0.007", 60_000)] {
        let game = game(notation);
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            group.bench_function(format!("{notation} on {threads}"), |bencher| {
                bencher.iter(|| pool.install(|| table(&game, last, &settings)));
            });
        }
    }
}
