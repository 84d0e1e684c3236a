//! Periods and statistics, with the filling that they need.

use criterion::{Criterion, SamplingMode};
use nimbers::{Bounds, PeriodSearch, Settings};

use crate::game;

pub fn periods(criterion: &mut Criterion) {
    let (mut group, settings) = (criterion.benchmark_group("period"), Settings::default());
    group.sampling_mode(SamplingMode::Flat);
    let search = PeriodSearch::default().with_max(1_000_000);
    for notation in ["kayles", "0.16", "0.454"] {
        let game = game(notation);
        group.bench_function(notation, |bencher| {
            bencher.iter(|| nimbers::period(&game, &search, &settings).unwrap());
        });
    }
}

pub fn stats(criterion: &mut Criterion) {
    let (game, bounds, settings) = (game("kayles"), Bounds::up_to(10_000_000), Settings::default());
    criterion.bench_function("stats/kayles", |bencher| {
        bencher.iter(|| nimbers::stats(&game, &bounds, &settings).unwrap());
    });
    criterion.bench_function("stats/kayles from its table", |bencher| {
        let table = || nimbers::table_by_kernel(&game, &bounds, &settings).unwrap();
        bencher.iter(|| nimbers::table_stats(&table(), &settings).unwrap());
    });
}
