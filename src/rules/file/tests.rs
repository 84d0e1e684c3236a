use std::cell::Cell;
use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::*;
use crate::fill::PositionSearch;
use crate::game::Game;
use crate::rules::Ruleset;
use crate::settings::Settings;

fn game(rules: &str) -> Result<Game> {
    Game::from_rules("test.game", rules)
}

/// The nimbers of `positions` from the moves as written, by a search that knows no kernel.
pub(crate) fn searched(game: &Game, positions: impl Iterator<Item = Vec<i64>>) -> Result<Vec<u64>> {
    let settings = Settings::default();
    let mut search = PositionSearch::new(&*game.rules, &settings);
    positions.map(|position| search.nimber(&position)).collect()
}

pub(crate) fn with_numbers(line: String, numbers: [(char, i32); 3]) -> String {
    numbers.iter().fold(line, |line, (name, value)| line.replace(*name, &value.to_string()))
}

/// A rule file with one or two kinds of heap.
pub(crate) fn heap_file() -> impl Strategy<Value = String> {
    let file = |kinds, domains: &'static [&'static str]| {
        let moves = prop::collection::vec(heap_move(kinds), 1..4);
        (prop::sample::select(domains), moves)
            .prop_map(|(domain, moves)| format!("{domain}\n{}", moves.join("\n")))
    };
    let two = &["domain p(n)\ndomain q(n)", "domain p(n) if n > 1\ndomain q(n)"];
    prop_oneof![file(&[""], &["", "domain (n) if n > 0"]), file(&["p", "q"], two)]
}

/// A move between heaps of these kinds. Many have a shape that a theorem covers, and many just miss.
pub(crate) fn heap_move(kinds: &'static [&'static str]) -> impl Strategy<Value = String> {
    const MOVES: [&str; 21] = [
        "B(n - K)",
        "B(n - K)",
        "B(n - K) + C(L)",
        "B(n - k) for k in K..K + L",
        "B(n - k) for k in 1..min(K, n - L)",
        "B(k) for k in L..n - K",
        "B(n - k) for k in 1..n if k not in {K, K + M}",
        "0 if n == K",
        "0 if n in {K, M + 1} or n > 5 + 9*L",
        "B(a) + C(n - K - a) for a in L..n - K - M",
        "B(a) + C(n - K - a) for a in 0..n",
        "B(a) + C(n - K - a) for a in L..(n - K - M) // 2",
        "B(a) + B(n - K - a) for a in L..n - K if 2*a != n - K + M",
        "B(a) + C(n - k - a) for k in {K, 3} for a in 1..n if a < n - k + M",
        "B(a) + C(n - K - 2*a) for a in L..n",
        "B(a) + C(n - a) for a in 1..n - 1 - M",
        "B(max(n - K, L)) if n > L",
        "B(n - K if n > M else n - 1)",
        "B(a) + C(r - a) for r in {n - K} for a in L..r - M",
        "B(a) + C(n - K - a) for a in (n - K + L) // 2 - M..n",
        "B(n - k) for k in 1..K + 5 if 2**(6*k) % 5 == 1 if k % 2 == M or k in {L, 3}",
    ];
    const CONDITIONS: [&str; 6] = ["n >= K", "n > K + L", "n < 9", "n != 7", "n % 3", "n > 40"];
    let (kind, small) = (|| prop::sample::select(kinds), || prop::sample::select(&[0, 0, 1, 1, 2]));
    let parts = (prop::sample::select(&MOVES), 0..20usize, 1..5, small(), small());
    (parts, [kind(), kind(), kind()]).prop_map(|((option, condition, k, l, m), [a, b, c])| {
        let condition = CONDITIONS.get(condition).map_or(String::new(), |it| format!(" if {it}"));
        let line = format!("{a}(n) -> {option}{condition}").replace('B', b).replace('C', c);
        with_numbers(line, [('K', k), ('L', l), ('M', m)])
    })
}

#[test]
fn known_shapes_become_heap_games() {
    for (rules, canonical) in [
        ("param S = {1, 3..4}\n(n) -> (n - k) for k in S", "sub:1,3,4"),
        ("(n) -> (n - k) for k in 1..min(n, 3)", "sub:1..3"),
        ("(n) -> (n - k) for k in 1..12 if isprime(k) if k <= n", "sub:2,3,5,7,11"),
        ("(n) -> (n - k) for k in 1..10**6", "sub:1..1000000"),
        ("(n) -> (n - 10**9)", "sub:1000000000"),
        ("(n) -> (n - k) for k in 1..60 if 2**k > 2**58", "sub:59,60"),
        ("(n) -> (k) for k in 0..n - 1", "nim"),
        ("(n) -> (n - k) for k in 1..n if k not in {2, 3, 7}", "allbut:2,3,7"),
        ("(n) -> (a) + (n - k - a) for k in 1..2 for a in 0..n - k", "0.77"),
        ("(n) -> (a) + (n - 1 - a) for a in 1..n - 1", "0.6"),
        ("(n) -> (a) + (n - 2 - a) for a in 0..n // 2", "0.07"),
        ("(n) -> 0 if n == 1\n(n) -> (n - 2)\n(n) -> (a) + (n - 3 - a) for a in 0..n", "0.137"),
        ("(n) -> (a) + (n - a) for a in 1..n - 1 if a != n - a", "4!.0"),
        ("(n) -> (a) + (n - a) for a in 1..(n - 1) // 2", "4!.0"),
        ("(n) -> (n - k) for k in 1..n\n(n) -> (a) + (n - a) for a in 1..n - 1", "4.[3]"),
        ("(n) -> (a) + (b) + (n - 1 - a - b) for a in 0..n for b in 0..n - a", "0.F"),
    ] {
        assert_eq!(game(rules).unwrap().canonical(), canonical, "{rules}");
    }
}

#[test]
fn rules_that_only_start_like_a_heap_game_are_not_one() {
    for rules in [
        "(n) -> (n - 1) if n != 10**9",
        "(n) -> (n - 1) if n < 10**6",
        "(n) -> (n - 1) if n % 10**6",
        "(n) -> (a) + (n - 1 - a) for a in 0..min(n, 5000)",
        "(n) -> (a) + (n - 1 - a) for a in 0..n // 3",
        "(n) -> (a) + (n - a) for a in 0..n",
        "(n) -> (n - k) for k in 0..3",
        "(n) -> (n - 1)\ndomain (n) if n != 999",
    ] {
        assert!(game(rules).unwrap().rules.heap_rules().is_none(), "{rules}");
    }
}

#[test]
fn mistakes_get_a_caret_and_a_hint() {
    let nested = format!("(n) -> {}0{}", "sum(".repeat(201), ")".repeat(201));
    for (rules, hint) in [
        ("My game\n(n) -> (n - 1)", "# comment"),
        ("(n) -> n - 1", "write a position as (n - 1)"),
        ("(n) = (n - 1)", "`->`"),
        ("(n) -> (n / 2)", "`//`"),
        ("(n) -> (n - k) for k in 1, 2", "1..n or {1, 4}"),
        ("(n) -> (n - k)", "unknown name `k`"),
        ("param width = 2\n(n) -> (n - widht)", "did you mean `width`"),
        ("param width\n(n) -> (n - width)", "--for width=2"),
        ("(n) -> (n - 1) for n in 1..2", "already in use"),
        ("(0, y) -> (0, y - 1)", "must be a name"),
        ("(x, y) -> (x)", "1 here, and 2 at first"),
        ("row(n) -> rwo(n - 1)", "write row(…)"),
        ("row(n) -> 0\n(n) -> 0", "name the kind"),
        ("(a,b,c,d,e,f,h,i,j,k,l,m,n,o,p,q,r) -> 0", "1 to 16 coordinates"),
        ("(n) -> (n - 9**9**9)", "overflow"),
        ("(n) -> (n - 1) if 1 // (n - 3)", "division by zero at n=3"),
        ("(n) -> (n - k) for k in 1..10**15", "narrow it"),
        (&nested, "nested more than 200"),
    ] {
        let nimbers = game(rules).and_then(|game| searched(&game, (0..5).map(|n| vec![n])));
        let message = nimbers.unwrap_err().to_string();
        assert!(message.contains(hint) && message.contains('^'), "{message}");
    }
}

/// The options of heap `n`, each as its heaps that are not empty.
fn heap_options(rules: &dyn Ruleset, n: i64) -> BTreeSet<Vec<i64>> {
    let mut all = BTreeSet::new();
    let visited = rules.options(&[n], &mut |option| {
        all.insert(option.iter().copied().filter(|&heap| heap > 0).sorted().collect());
        Ok(())
    });
    visited.map(|()| all).unwrap()
}

#[test]
fn a_recognised_heap_game_has_the_same_options() {
    let files = prop::collection::vec(heap_move(&[""]), 1..3);
    let recognised = Cell::new(0);
    let checked = TestRunner::new(crate::testing::seeded(2000)).run(&files, |lines| {
        let game = game(&lines.join("\n")).unwrap();
        if let Some(heap) = game.rules.heap_rules() {
            recognised.set(recognised.get() + 1);
            for n in (0..16).chain(39..44) {
                prop_assert_eq!(heap_options(heap, n), heap_options(&*game.rules, n), "heap {}", n);
            }
        }
        Ok(())
    });
    checked.unwrap();
    // Files that are not recognised check nothing, so enough of them must be.
    assert!(recognised.get() >= 400, "only {} files were recognised", recognised.get());
}
