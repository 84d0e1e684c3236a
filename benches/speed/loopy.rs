//! Loopy tables beside retrograde analysis by hand, and remoteness beside nimbers. Each figure is a ratio of
//! times taken in one run, each the least of three.

use criterion::Criterion;
use nimbers::{Bounds, Game, GeneralisedNimber, Measure, Nimber, Settings, Table};

use crate::game;
use crate::tables::{report, timed};

/// The side of a table of 10^7 positions.
const SIDE: usize = 3163;

const DETOURS: &str = "loopy
    domain (x, y) if x < 3163 and y < 3163
    (x, y) -> (x - 1, y)
    (x, y) -> (x, y - 2)
    (x, y) -> (x + 1, y + 1) if x % 3 == 0 and y % 5 == 0";

/// A game for each kernel, with its bound.
const COUNTED: [(&str, u64); 11] = [
    ("wythoff", 5000),
    ("nim:3", 300),
    ("markers:3", 500),
    ("data/dragon.game", 3000),
    ("data/three-vectors.game", 5000),
    ("data/fibonacci-nim.game", 700),
    ("data/imark.game", 30_000_000),
    ("data/end-nim.game", 150),
    ("chomp:6x30", 30),
    ("sub:squares", 1_000_000),
    ("sub:1,3,4", 30_000_000),
];

const INFINITE: u8 = u8::MAX;

type Visit<'a> = &'a mut dyn FnMut(usize);

fn least<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    (0..3).map(|_| timed(&mut work)).min_by(|a, b| a.0.total_cmp(&b.0)).expect("three runs")
}

pub fn ratios(_: &mut Criterion) {
    report("loopy/tables", || {
        compare(
            "detours",
            &Game::from_rules("detours", DETOURS).expect("valid rules"),
            SIDE,
            detours,
        );
        compare("give half", &game("data/give-half.game"), 2 * SIDE, give_half);
    });
    report("loopy/remoteness", || {
        for (notation, last) in COUNTED {
            let fill = |game: Game| least(|| crate::table(&game, last, &Settings::default())).0;
            let [nimbers, lengths] =
                [game(notation), game(notation).with_measure(Measure::Remoteness)].map(fill);
            println!(
                "{notation} to {last}: {lengths:.3} s, {:.2}× the nimbers (target 2)",
                lengths / nimbers
            );
        }
    });
}

/// The loop `by_hand` gives the values in rows of this `width`.
fn compare(name: &str, game: &Game, width: usize, by_hand: fn() -> Vec<u8>) {
    let fill = || nimbers::table(game, &Bounds::up_to(SIDE as u64 - 1), &Settings::default());
    let ((ours, table), (theirs, values)) = (least(fill), least(by_hand));
    let table: Table = table.expect("a table that fits");
    assert!(table.iter_positions().step_by(7).all(|it| {
        match (table.generalised_nimber(&it), values[it[0] as usize * width + it[1] as usize]) {
            (Some(GeneralisedNimber::Infinite(_)), value) => value == INFINITE,
            (own, value) => own == Some(&GeneralisedNimber::Finite(Nimber(value.into()))),
        }
    }));
    println!("{name}: {ours:.2} s, {:.2}× the loop by hand (target 3)", ours / theirs);
}

fn detours() -> Vec<u8> {
    let turns = |x: usize, y: usize| x.is_multiple_of(3) && y.is_multiple_of(5);
    let options = |at: usize, visit: Visit| {
        let (x, y) = (at / SIDE, at % SIDE);
        (x >= 1).then(|| visit(at - SIDE));
        (y >= 2).then(|| visit(at - 2));
        (turns(x, y) && x.max(y) + 1 < SIDE).then(|| visit(at + SIDE + 1));
    };
    let earlier = |at: usize, visit: Visit| {
        let (x, y) = (at / SIDE, at % SIDE);
        (x + 1 < SIDE).then(|| visit(at + SIDE));
        (y + 2 < SIDE).then(|| visit(at + 2));
        (x.min(y) >= 1 && turns(x - 1, y - 1)).then(|| visit(at - SIDE - 1));
    };
    retrograde(SIDE * SIDE, 0..SIDE * SIDE, options, earlier)
}

/// A move keeps the sum of the heaps, so play stays within a triangle.
fn give_half() -> Vec<u8> {
    const WIDTH: usize = 2 * SIDE;
    let options = |at: usize, visit: Visit| {
        let (a, b) = (at / WIDTH, at % WIDTH);
        (a % 2 == 0).then(|| visit(a / 2 * WIDTH + b + a / 2));
        (b % 2 == 0).then(|| visit((a + b / 2) * WIDTH + b / 2));
    };
    let earlier = |at: usize, visit: Visit| {
        let (a, b) = (at / WIDTH, at % WIDTH);
        (b > a).then(|| visit(2 * a * WIDTH + b - a));
        (a > b).then(|| visit((a - b) * WIDTH + 2 * b));
    };
    let positions = (1..WIDTH).flat_map(|a| (1..WIDTH - a).map(move |b| a * WIDTH + b));
    retrograde(WIDTH * WIDTH, positions, options, earlier)
}

/// The finite values, by counting for each position the options that hold it up. No move is stored.
#[inline(always)]
fn retrograde(
    len: usize,
    positions: impl Iterator<Item = usize>,
    options: impl Fn(usize, Visit),
    earlier: impl Fn(usize, Visit),
) -> Vec<u8> {
    let (mut values, mut reached, mut counts) =
        (vec![INFINITE; len], vec![0u8; len], vec![0u8; len]);
    let (mut open, mut queue) = (Vec::from_iter(positions.map(|at| at as u32)), Vec::new());
    for round in 0u8.. {
        for at in open.iter().map(|&at| at as usize) {
            counts[at] = 0;
            options(at, &mut |option| counts[at] += u8::from(values[option] == INFINITE));
            queue.extend((counts[at] == 0).then_some(at));
        }
        while let Some(at) = queue.pop() {
            values[at] = round;
            earlier(at, &mut |before| {
                if values[before] == INFINITE && reached[before] <= round {
                    counts[before] = 0;
                    reached[before] = round + 1;
                    earlier(before, &mut |waiting| {
                        if counts[waiting] > 0 {
                            counts[waiting] -= 1;
                            queue.extend((counts[waiting] == 0).then_some(waiting));
                        }
                    });
                }
            });
        }
        open.retain(|&at| {
            counts[at as usize] = 0;
            values[at as usize] == INFINITE && reached[at as usize] > round
        });
        if open.is_empty() {
            break;
        }
    }
    values
}
