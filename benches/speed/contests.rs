//! Games at the sizes that programming contests ask for. Each should take under two seconds.

use criterion::Criterion;
use nimbers::{Bounds, Position, Settings};

use crate::game;
use crate::rule_files::file;
use crate::tables::{report, timed};

/// A move takes one token, or replaces an even heap by k heaps of half its size.
const HALVES: &str = "(n) -> (n - 1)
    (n) -> sum((n // 2) for i in 1..k) if n > 0 and n % 2 == 0";

/// A move takes from l to r adjacent pins.
const RING: &str = "ring(n) -> row(n - t) for t in l..r
    row(n) -> row(a) + row(n - t - a) for t in l..r for a in 0..(n - t) // 2";

pub fn times(_: &mut Criterion) {
    report("contests", || {
        for (parameters, rules, position) in [
            ("k = 9", HALVES, "1e9"),
            ("k = 999999999", HALVES, "1e9"),
            ("l = 10000, r = 60000", RING, "ring(50000)"),
            ("l = 300, r = 700", RING, "ring(50000)"),
        ] {
            let (seconds, solved) = timed(|| {
                let lines = parameters.replace(", ", "\nparam ");
                let start = Position::parse(&file(&format!("param {lines}\n{rules}")), position);
                nimbers::solve(&[start.unwrap()], 10, &Settings::default()).unwrap()
            });
            let nimber = solved.nimber.expect("a nimber");
            println!("{position} with {parameters}: nimber {nimber}, {seconds:.2} s (target 2 s)");
        }
        let (ruler, coins) = (game("ruler"), Bounds::up_to(10_000_000));
        let (seconds, stats) = timed(|| nimbers::stats(&ruler, &coins, &Settings::default()));
        assert_eq!(stats.unwrap().max.0, 1 << 23);
        println!("stats of the ruler game to 1e7: {seconds:.2} s (target 2 s)");
    });
}
