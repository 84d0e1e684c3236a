//! Random triples of rules, ranges and a claim, of which many are true or nearly so.
//!
//! The parameters are `p` and `q`, and the coordinates `a` and `b`. K, L and M stand for small numbers, and
//! T for one that may lie beyond the first members.

use crate::proof::random_tests::Dice;
use crate::{Bounds, Family, Settings, tabulate};

const UP_TO_P: &str = "(a) -> (a - s) for s in 1..p + L";
const BOTH_HEAPS: &str = "(a, b) -> (a - s, b) for s in 1..a\n(a, b) -> (a, b - s) for s in 1..b";
const QUEEN: &str = "(a, b) -> (a - s, b) for s in 1..a\n(a, b) -> (a, b - s) for s in 1..b\n\
                     (a, b) -> (a - s, b - s) for s in 1..a";

/// Rules, a claim that is true of them where 1 ≤ p < q, and its filter. H is `sub:1..p`.
#[rustfmt::skip]
const THEOREMS: [(&str, &str, &str); 34] = [
    (UP_TO_P, "g == a % (p + L + 1)", ""),
    (UP_TO_P, "g == a - (p + L + 1) * (a // (p + L + 1))", ""),
    (UP_TO_P, "g == -(-a % -(p + L + 1))", "a > K"),
    (UP_TO_P, "g == p + L - (-1 - a) % (p + L + 1)", ""),
    (UP_TO_P, "P == (a % (p + L + 1) == 0) and (g == 1) == (a % (p + L + 1) == 1)", ""),
    (UP_TO_P, "g == a", "a <= p"),
    ("(a) -> (a - s) for s in 1..p", "g == H(a + 0)", ""),
    ("(a) -> (a - s) for s in {1..p, p + 2}", "P == (H(a) == 0)", "p > 1"),
    ("(a) -> (a - s) for s in p..q", "P == (a % (p + q) < p + 0)", ""),
    ("(a) -> (a - s) for s in 1..q - p", "g == a % (q - p + 1)", ""),
    ("(a) -> (a - K * p)", "g == a // (K * p) % 2", ""),
    ("(a) -> (a - s * p) for s in 1..M", "g == a // p % (M + 1)", ""),
    ("(a) -> (a - s) for s in {1, 2 * p}", "g == (2 if a % (2*p + 1) == 2*p else a % (2*p + 1) % 2)", ""),
    ("(a) -> (a - s) for s in {1, p}", "g == a % 2", "p % 2 == 1"),
    ("(a) -> (a - s) for s in 1..a if s != p + 0", "g == a // (2*p) * p + a % p", ""),
    ("(a) -> (s) for s in p + L..a - 1", "g == max(0, a - p - L)", ""),
    ("(a) -> (a - s) for s in 1..a % (p + 1)", "g == a % (p + 1)", ""),
    ("domain (a) if a % p == 0\n(a) -> (a - s) for s in 1..a", "g == a // p + 0", ""),
    ("row(a) -> row(a - s) for s in 1..p\nodd(a) -> row(a)", "row(a) == a % (p + 1) and odd(a) == (row(a) == 0)", ""),
    ("(a, b) -> (a - s, b) for s in 1..p\n(a, b) -> (a, b - 1)", "g == a % (p + 1) xor b % 2", ""),
    ("(a, b) -> (a - s, b) for s in 1..p\n(a, b) -> (a, b - s) for s in 1..p", "P == (a % (p + 1) == b % (p + 1))", ""),
    ("(a, b) -> (a - p, b - L)\n(a, b) -> (a - K, b - q)", "P == (G(a + p + K, b + L + q) == 0)", ""),
    ("(a) -> (a - s) for s in {p, p + K, q}", "(g == 1) == (a >= p and G(a - p) == 0)", ""),
    ("(a) -> (a - s) for s in {p + K, q}", "(g == 1) == (a >= min(p + K, q) and G(a - min(p + K, q)) == 0)", ""),
    ("(a) -> (a - s) for s in {p, q + L}", "G(a + p + q + L) == g", ""),
    ("(a) -> (a - s) for s in {p, q, K}", "g <= 3 and g != G(a - K)", ""),
    (QUEEN, "g == b + 0", "a == 0"),
    (QUEEN, "G(a, b + 3) == g + 3", "a == 1 or a == 2"),
    (QUEEN, "g == a + b", "min(a, b) == 0"),
    (BOTH_HEAPS, "P == (a + 0 >= b)", "a <= b"),
    (BOTH_HEAPS, "(g == 0) == (a == b) and (g == 1) == (b == a + 1 and a % 2 == 0)", "a <= b"),
    (BOTH_HEAPS, "P == all(a >> i & 1 == b >> i & 1 for i in 0..a + b)", ""),
    ("(a, b) -> (s, a - 1 - s) for s in 0..a - 1\n(a, b) -> (s, b - 1 - s) for s in 0..b - 1", "g == bitlen(lowbit((a | b) + 1)) - 1", ""),
    ("(a) -> (s) for s in 0..a // 2 if a > 0", "g == bitlen(a + 0)", ""),
];

/// Conditions that first hold beyond the tables of the first members, or nowhere.
const RARE: [&str; 7] = [
    "p == T",
    "p > T and a == K",
    "a == T",
    "a == T and p == M",
    "a > T + p",
    "q == p + T",
    "p < 0",
];

const FILTERS: [&str; 9] =
    ["p % 2 == L", "p != K", "a <= K", "a == M", "a > T", "a % M == L", "a <= p", "P", "g <= K"];

#[derive(Debug)]
pub(super) struct Triple {
    pub(super) rules: String,
    pub(super) ranges: [String; 2],
    pub(super) claim: String,
    pub(super) filter: Option<String>,
    pub(super) is_misere: bool,
    /// The number for T.
    pub(super) far: i64,
}

impl Triple {
    pub(super) fn random(dice: &mut Dice) -> Self {
        let (mut rules, mut claim, mut filter) = match dice.below(4) {
            0 => any_game(dice),
            _ => {
                let (rules, claim, filter) = THEOREMS[dice.below(THEOREMS.len())];
                (rules.to_owned() + "\n", claim.to_owned(), filter.to_owned())
            }
        };
        let head = rules.lines().last().unwrap().split(" ->").next().unwrap().to_owned();
        let rare = dice.pick(&RARE);
        match dice.below(10) {
            0 => rules += &format!("{head} -> {}  if {rare}\n", head.replacen("(a", "(a - M", 1)),
            1 => rules += &format!("{head} -> 0  if {rare}\n"),
            2 => claim = format!("({claim}) != ({rare})"),
            3 => claim = format!("({claim}) and a % (p - T) < 99"),
            4 => {
                filter = if filter.is_empty() { String::new() } else { filter + " and " }
                    + dice.pick(&FILTERS)
            }
            _ => {}
        }
        let numbers = dice.numbered("K L M T");
        let numbers: Vec<_> = numbers.split(' ').collect();
        let [mut rules, mut claim, mut filter] = [rules, claim, filter].map(|text| {
            "KLMT".chars().zip(&numbers).fold(text, |text, (name, it)| text.replace(name, it))
        });
        match dice.below(10) {
            0 | 1 => claim = dice.off_by_one(&claim),
            2 => rules = dice.off_by_one(&rules),
            3 => filter = dice.off_by_one(&filter),
            _ => {}
        }
        let outer = dice.pick(&["p=1..", "p=1..", "p=2..", "p=0..", "p=30..", "p=1..3", "p=2"]);
        let inner = dice.pick(&["q=p+1..", "q=p+1..", "q=p+1..", "q=2*p..", "q=1..", "q=p+1..p+3"]);
        let is_misere =
            !claim.contains(['g', 'G', 'w']) && !rules.contains(") + ") && dice.below(8) == 0;
        Self {
            rules: format!("param p\nparam q\n{rules}"),
            ranges: [outer, inner].map(String::from),
            claim,
            filter: (!filter.is_empty()).then_some(filter),
            is_misere,
            far: numbers[3].parse().unwrap(),
        }
    }
}

/// Random rules in which some number may be `p`, and a claim that fits where p is 2.
fn any_game(dice: &mut Dice) -> (String, String, String) {
    let two = dice.pick(&["- 2)", "..2\n", "% 2 ", "{2,", "- 2,"]);
    let rules = dice.rules().replacen(two, &two.replace('2', "p"), 1);
    let table = Family::from_rules("random.game", &format!("param p\n{rules}"), ["p=2"])
        .ok()
        .and_then(|it| {
            tabulate::table(&it.first().ok()?.game, &Bounds::up_to(24), &Settings::default()).ok()
        });
    let claim = match table.filter(|table| table.positions() > 0) {
        Some(table) if dice.below(2) == 0 => dice.law(&table, 24),
        Some(table) => dice.side_claim(&table),
        None => "g <= 9".to_owned(),
    };
    (rules, claim, String::new())
}
