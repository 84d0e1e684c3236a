//! Wythoff's game from its rule file, beside the loop that one would write for it.

use std::hint::black_box;

use criterion::{Criterion, SamplingMode};
use nimbers::{Game, Nimber, Settings};

use crate::table;

const LAST: usize = 500;

fn by_hand(last: usize) -> Vec<u32> {
    let side = last + 1;
    let (mut values, mut seen) = (vec![0u32; side * side], vec![usize::MAX; 3 * side]);
    for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
        let here = x * side + y;
        for k in 1..x + 1 {
            seen[values[here - k * side] as usize] = here;
        }
        for k in 1..y + 1 {
            seen[values[here - k] as usize] = here;
        }
        for k in 1..x.min(y) + 1 {
            seen[values[here - k * side - k] as usize] = here;
        }
        values[here] = seen.iter().take_while(|&&stamp| stamp == here).count() as u32;
    }
    values
}

pub fn wythoff(criterion: &mut Criterion) {
    let (mut group, settings) = (criterion.benchmark_group("rule file"), Settings::default());
    group.sampling_mode(SamplingMode::Flat);
    let game = Game::from_rules("wythoff", include_str!("../../data/wythoff.game")).unwrap();
    let corner = by_hand(40).pop().map(|value| Nimber(value.into()));
    assert_eq!(table(&game, 40, &settings).nimber(&[40, 40]), corner);
    group.bench_function("by hand", |bencher| bencher.iter(|| by_hand(black_box(LAST))));
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        group.bench_function(format!("on {threads}"), |bencher| {
            bencher.iter(|| pool.install(|| table(&game, LAST as u64, &settings)));
        });
    }
}
