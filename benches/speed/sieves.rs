//! Who wins in subtraction games and in Chomp, beside plain sieves on one thread.

use criterion::Criterion;
use nimbers::{Bounds, Game, Position, Settings};

use crate::rule_files::{file, least_time};
use crate::tables::{report, timed};
use crate::{by_hand, game, table};

pub fn ratios(_: &mut Criterion) {
    report("sieves/subtraction", subtraction);
    report("sieves/nimbers", || {
        let (seconds, _) = timed(|| table(&game("sub:squares"), 1 << 24, &Settings::default()));
        println!("nimbers of squares to 2^24: {seconds:.1} s (target 10 s)");
    });
    report("sieves/chomp", chomp);
}

/// The seconds in which we count the losing positions, and their number.
fn count_losing(game: Game, bounds: &Bounds) -> (f64, u64) {
    let game = game.with_outcomes(true);
    least_time(|| nimbers::stats(&game, bounds, &Settings::default()).unwrap().zeros)
}

fn powers(exponent: u32, last: usize) -> Vec<usize> {
    (1usize..).map(|root| root.pow(exponent)).take_while(|&power| power <= last).collect()
}

fn primes_and_semiprimes(last: usize) -> Vec<usize> {
    let mut factors = vec![0u8; last + 1];
    for prime in 2..=last {
        if factors[prime] == 0 {
            let powers = std::iter::successors(Some(prime), |power| Some(power * prime));
            for power in powers.take_while(|&power| power <= last) {
                (power..=last).step_by(power).for_each(|multiple| factors[multiple] += 1);
            }
        }
    }
    (2..=last).filter(|&number| factors[number] <= 2).collect()
}

fn subtraction() {
    type Removals = fn(usize) -> Vec<usize>;
    let cases: [(&str, Game, usize, Removals); 3] = [
        ("squares", game("sub:squares"), 1 << 26, |last| powers(2, last)),
        ("cubes", file("(n) -> (n - k**3) for k in 1..n"), 1 << 26, |last| powers(3, last)),
        (
            "primes and semiprimes",
            file("(n) -> (n - k) for k in 2..n if bigomega(k) <= 2"),
            1 << 19,
            primes_and_semiprimes,
        ),
    ];
    for (name, game, last, removals) in cases {
        let (plain, expected) = least_time(|| by_hand::subtraction_sieve(last, &removals(last)));
        let (seconds, count) = count_losing(game, &Bounds::up_to(last as u64));
        assert_eq!(count, expected, "{name}");
        let ratio = plain / seconds;
        println!("{name} to {last}: {seconds:.2} s, plain {plain:.2} s, {ratio:.1}× (target 2×)");
    }
}

fn chomp() {
    let (plain, expected) = timed(|| by_hand::chomp_sieve(10, 20));
    let (seconds, count) = count_losing(game("chomp:10x20"), &Bounds::default());
    assert_eq!(count, expected);
    let ratio = plain / seconds;
    println!("Chomp 10×20: {seconds:.2} s, plain {plain:.2} s, {ratio:.0}× (target 10×)");
    for size in ["10x30", "30x10"] {
        let board = Position::parse(&game(&format!("chomp:{size}")), "empty").unwrap();
        let (seconds, solved) = timed(|| nimbers::solve(&[board], 10, &Settings::default()));
        println!("Chomp {size}: {seconds:.2} s for {} winning moves", solved.unwrap().moves.len());
    }
}
