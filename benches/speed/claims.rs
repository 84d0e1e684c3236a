//! Checking a claim, beside the loop that one would write for it.

use std::hint::black_box;

use criterion::{Criterion, SamplingMode};
use nimbers::{Bounds, Claim, Family, Settings};

use crate::game;

const HEAPS: u64 = 100_000_000;

/// Both run on one thread. `verify` also fills its table, while the loop is handed a byte per heap.
pub fn check(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("claim");
    group.sampling_mode(SamplingMode::Flat);
    let (family, claim) = (Family::from(game("sub:1,2")), Claim::parse("g == n % 3").unwrap());
    let (bounds, settings) = (Bounds::up_to(HEAPS - 1), Settings::default());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    group.bench_function("verify", |bencher| {
        bencher.iter(|| {
            pool.install(|| nimbers::verify(&family, &claim, &bounds, &settings).unwrap())
        });
    });
    group.bench_function("by hand", |bencher| {
        let values: Vec<_> = (0..HEAPS).map(|heap| (heap % 3) as u8).collect();
        bencher.iter(|| (0u64..).zip(black_box(&values)).position(|(n, &g)| u64::from(g) != n % 3));
    });
}
