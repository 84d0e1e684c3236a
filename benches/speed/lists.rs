//! Games of lists: proofs for every length, and tables and searches against loops written by hand.

use std::collections::HashMap;

use criterion::Criterion;
use itertools::Itertools;
use nimbers::{Bounds, Claim, ClaimStatus, Convention, Family, Game, Position, Settings};

use crate::game;
use crate::rule_files::least_time;
use crate::tables::{report, timed};

const PROOF_SECONDS: f64 = 5.0;

const NIM: &str = "[*l, x, *r] -> [*l, k, *r]  for k in 0..x - 1";
const AT_MOST: &str = "param k\n[*l, x, *r] -> [*l, x - s, *r]  for s in 1..k";
const MARKERS: &str =
    "domain [*l, x, y, *r] if x < y\n[*l, x, *r] -> [*l, k, *r]  for k in 0..x - 1";
const COINS: &str = include_str!("../../data/coins.game");
const STAIRCASE: &str = "[x, *r] -> [x - k, *r]  for k in 1..x
[*l, x, y, *r] -> [*l, x + k, y - k, *r]  for k in 1..y";
const GREEDY: &str = include_str!("../../data/greedy.game");
const ODD_OR_EVEN: &str = "domain (p, {*r}) if p <= 1
(p, {x, *r}) -> (q, {x - k, *r})  for k in 1..x if k % 2 == p for q in 0..1";

const END_NIM: &str = include_str!("../../data/end-nim.game");
const ROW_OR_COLUMN: &str = include_str!("../../data/partitions.game");

const GAPS: &str =
    "g == xor(h(i) - (h(i - 1) + 1 if i > 1 else 0) for i in 1..k if (k - i) % 2 == 0)";

/// Lists the options of a list.
type Options = fn(&[i64], &mut dyn FnMut(&[i64]));

/// Gives the table up to an entry and a length.
type Loop = fn(usize, usize) -> Vec<u8>;

fn file(rules: &str) -> Game {
    Game::from_rules("file", rules).expect("valid rules")
}

fn cases() -> nimbers::Result<Vec<(Family, String)>> {
    let (any, misere) = (|notation| Family::parse(notation, ["k=1.."]), Convention::Misere);
    let file = |name, rules| Game::from_rules(name, rules).map(Family::from);
    let cases = [
        (any("nim:k")?, "g == xor(h(i) for i in 1..k)"),
        (
            any("nim:k")?.with_convention(misere),
            "P == (xor(h(i) for i in 1..k) == (max(heaps) <= 1))",
        ),
        (any("markers:k")?, GAPS),
        (file("Nim", NIM)?, "g == xor(heaps)"),
        (file("Nim", NIM)?.with_convention(misere), "P == (xor(heaps) == (max(heaps) <= 1))"),
        (file("markers", MARKERS)?, &GAPS.replace('k', "len(heaps)")),
        (file("coins", COINS)?, "g == sum(heaps) % 3"),
        (file("staircase", STAIRCASE)?, "g == xor(h(i) for i in 1..len(heaps) if i % 2 == 1)"),
        (
            file("Greedy Nim", GREEDY)?,
            "P == (sum(x == max(heaps) and x > 0 for x in heaps) % 2 == 0)",
        ),
        (
            file("odd or even", ODD_OR_EVEN)?,
            "P == (xor(heaps) <= 1 if p == 0 else xor(heaps) == 0 and all(x % 2 == 0 for x in heaps))",
        ),
        (
            Family::from_rules("at most k", AT_MOST, ["k=1.."])?,
            "g == xor(x % (k + 1) for x in heaps)",
        ),
    ];
    Ok(cases.map(|(family, claim)| (family, claim.to_owned())).into())
}

fn mex(seen: u128) -> u8 {
    seen.trailing_ones() as u8
}

/// End-Nim on heaps from 1 to `last`. A list is a number in base `last`, and each length has its
/// own array.
fn end_nim_table(last: usize, longest: u32) -> Vec<u8> {
    let (mut all, mut shorter) = (vec![0], vec![0u8]);
    for length in 1..=longest {
        let (top, mut values) = (last.pow(length - 1), Vec::<u8>::with_capacity(last.pow(length)));
        for here in 0..top * last {
            let mut seen = 1 << shorter[here % top] | 1 << shorter[here / last];
            (1..=here / top).for_each(|taken| seen |= 1 << values[here - taken * top]);
            (1..=here % last).for_each(|taken| seen |= 1 << values[here - taken]);
            values.push(mex(seen));
        }
        all.extend(&values);
        shorter = values;
    }
    all
}

/// The same for partitions, which are ranked by binomial coefficients.
fn row_or_column_table(last: usize, longest: usize) -> Vec<u8> {
    let mut choose = vec![vec![0; longest + 2]; last + longest + 1];
    for n in 0..choose.len() {
        choose[n][0] = 1;
        for k in 1..=n.min(longest + 1) {
            choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
        }
    }
    let rank = |rows: &[usize], less: usize| {
        let rows = &rows[..rows.partition_point(|&row| row > less)];
        let before = rows.len().checked_sub(1).map_or(0, |length| choose[last + length][length]);
        rows.iter()
            .rev()
            .enumerate()
            .fold(before, |rank, (after, row)| rank + choose[row - less - 1 + after][after + 1])
    };
    let mut values = vec![0u8];
    for length in 1..=longest {
        let mut rows = vec![1; length];
        loop {
            values.push(mex(1 << values[rank(&rows[1..], 0)] | 1 << values[rank(&rows, 1)]));
            let Some(row) =
                (0..length).rfind(|&it| rows[it] < if it == 0 { last } else { rows[it - 1] })
            else {
                break;
            };
            rows[row] += 1;
            rows[row + 1..].fill(1);
        }
    }
    values
}

/// Plain recursion with a memo, as one would write it for any game of lists.
fn searched(list: &[i64], memo: &mut HashMap<Vec<i64>, u32>, options: Options) -> u32 {
    if let Some(&known) = memo.get(list) {
        return known;
    }
    let mut seen = Vec::new();
    options(list, &mut |option| seen.push(searched(option, memo, options)));
    let mut is_seen = vec![false; seen.len() + 1];
    seen.iter()
        .filter(|&&it| it as usize <= seen.len())
        .for_each(|&it| is_seen[it as usize] = true);
    let value = is_seen.iter().take_while(|&&it| it).count() as u32;
    memo.insert(list.to_vec(), value);
    value
}

fn end_nim_options(list: &[i64], visit: &mut dyn FnMut(&[i64])) {
    let Some(last) = list.len().checked_sub(1) else { return };
    let mut option = list.to_vec();
    for (end, rest) in [(0, &list[1..]), (last, &list[..last])] {
        visit(rest);
        for left in 1..list[end] {
            option[end] = left;
            visit(&option);
        }
        option[end] = list[end];
    }
}

fn row_or_column_options(rows: &[i64], visit: &mut dyn FnMut(&[i64])) {
    if !rows.is_empty() {
        visit(&rows[1..]);
        visit(&rows.iter().filter(|&&row| row > 1).map(|row| row - 1).collect_vec());
    }
}

fn tables(settings: &Settings) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let cases: [(_, _, _, _, Loop); 4] = [
        ("End-Nim", END_NIM, 9, 7, |last, longest| end_nim_table(last, longest as u32)),
        ("End-Nim", END_NIM, 40, 4, |last, longest| end_nim_table(last, longest as u32)),
        ("row or column", ROW_OR_COLUMN, 13, 13, row_or_column_table),
        ("row or column", ROW_OR_COLUMN, 60, 5, row_or_column_table),
    ];
    for (name, rules, last, longest, by_hand) in cases {
        let bounds = Bounds::up_to(last as u64).with_length(longest as u64);
        let fill = || nimbers::table(&file(rules), &bounds, settings).expect("a table");
        let (hand, expected) = least_time(|| by_hand(last, longest));
        let ((one, table), (all, _)) = (least_time(|| pool.install(fill)), least_time(fill));
        assert!(
            table
                .iter_positions()
                .map(|it| table.nimber(&it).unwrap().0)
                .eq(expected.into_iter().map(u64::from))
        );
        let [one, all] = [one, all].map(|seconds| seconds / hand);
        println!(
            "{name}, {longest} entries to {last}: {hand:.3} s by hand; {one:.1}× on one thread, {all:.1}× on all (target 2×)"
        );
    }
    let own = game("markers:6");
    let (hand, _) = least_time(|| crate::table(&own, 50, settings));
    for (name, rules, bounds) in [
        ("coordinates", &own.to_rules().unwrap()[..], Bounds::up_to(50)),
        ("lists", MARKERS, Bounds::up_to(50).with_length(6)),
    ] {
        let ratio =
            least_time(|| nimbers::table(&file(rules), &bounds, settings).unwrap()).0 / hand;
        println!(
            "markers:6 to 50: {hand:.2} s built in, {ratio:.1}× as a file of {name} (target 2×)"
        );
    }
}

fn solutions(settings: &Settings) {
    let solve = |rules: &str, list: &[i64]| {
        let position = Position::parse(&file(rules), &list.iter().join(",")).expect("a position");
        nimbers::solve(&[position], 10, settings).expect("a solution")
    };
    let scattered =
        |count: i64, below: i64| (1..=count).map(|it| 1 + it * it * 7919 % below).collect_vec();
    let cases: [(_, _, _, Options); 4] = [
        ("End-Nim", END_NIM, scattered(12, 89), end_nim_options),
        ("End-Nim", END_NIM, scattered(60, 23), end_nim_options),
        ("row or column", ROW_OR_COLUMN, (1..=300).rev().collect(), row_or_column_options),
        (
            "row or column",
            ROW_OR_COLUMN,
            scattered(200, 1009).into_iter().sorted().rev().collect(),
            row_or_column_options,
        ),
    ];
    for (name, rules, list, options) in cases {
        let (hand, expected) = least_time(|| searched(&list, &mut HashMap::new(), options));
        let (seconds, solution) = least_time(|| solve(rules, &list));
        assert_eq!(solution.nimber.unwrap().0, u64::from(expected));
        println!(
            "{name}, {} entries: {hand:.3} s by hand, {:.1}× (target 2×)",
            list.len(),
            seconds / hand
        );
    }
    for (name, rules) in [("Nim", NIM), ("staircase", STAIRCASE), ("Greedy Nim", GREEDY)] {
        let (seconds, _) = timed(|| solve(rules, &scattered(100_000, 1_000_000_007)));
        println!("{name}, 10^5 heaps: solved in {seconds:.2} s");
    }
}

pub fn ratios(_: &mut Criterion) {
    let settings = &Settings::default();
    report("lists/verify", || {
        for (family, claim) in cases().expect("valid cases") {
            let verify =
                || nimbers::verify(&family, &Claim::parse(&claim)?, &Bounds::default(), settings);
            let (seconds, verdict) = timed(|| verify().expect("a verdict"));
            assert_eq!(
                verdict.status,
                ClaimStatus::Proved,
                "{family} {claim}: {}",
                verdict.argument
            );
            println!("{family} `{claim:.44}`: proved in {seconds:.2} s (target {PROOF_SECONDS} s)");
        }
    });
    report("lists/table", || tables(settings));
    report("lists/solve", || solutions(settings));
}
