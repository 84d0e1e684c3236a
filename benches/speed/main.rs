//! Benchmarks of the public calls. One binary with a module per topic; `cargo bench -- fill` runs one.

mod by_hand;
mod claims;
mod contests;
mod export;
mod families;
mod fill;
mod identify;
mod induction;
mod learn;
mod limits;
mod lists;
mod loopy;
mod pattern;
mod quotients;
mod report;
mod rule_files;
mod sieves;
mod splits;
mod sweep;
mod tables;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use nimbers::{Bounds, Game, Settings, Table};

fn game(notation: &str) -> Game {
    Game::parse(notation).expect("a valid game")
}

fn table(game: &Game, last: u64, settings: &Settings) -> Table {
    nimbers::table(game, &Bounds::up_to(last), settings).expect("a table that fits")
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    targets = claims::check, contests::times, families::proofs, fill::kernels, fill::threads, learn::laws, limits::rates, lists::ratios, loopy::ratios, rule_files::ratios, pattern::periods, pattern::stats, export::formats,
        export::plots, identify::sixty_values, induction::proofs, quotients::ratios, report::pages, sieves::ratios, splits::ratios, sweep::ratios, tables::ratios
}
criterion_main!(benches);
