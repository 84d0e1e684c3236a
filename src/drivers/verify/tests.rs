//! Decided claims against brute force, far beyond the tables that the proofs used.

use proptest::prelude::*;

use super::*;
use crate::fill::naive;
use crate::game::Game;
use crate::laws::Inquiry;
use crate::proof::Ruling;
use crate::table::{Cuboid, Packed, Table};
use crate::testing::seeded;
use std::sync::Arc;

fn run(game: &str, claim: &str, bounds: &Bounds) -> Result<Verdict> {
    verify(&Game::parse(game)?.into(), &claim.parse()?, bounds, &Settings::default())
}

/// The table of `game` within `bounds`, and the law that a theorem gives within them.
fn study(game: &Game, bounds: &Bounds) -> (Table, Option<Law>) {
    let settings = &Settings::default();
    let table = crate::table(game, bounds, settings).unwrap();
    let found = Inquiry::new(game, settings).having_seen(&table, bounds).by_theorem(Effort::Full);
    (table.clone(), found.unwrap().law())
}

fn statement(claim: &Claim, game: &Game, table: &Table) -> Statement {
    Statement::new(claim, &game.clone().into(), &table.shape, false, &Settings::default()).unwrap()
}

/// The status, or the counterexample.
fn outcome(game: &str, claim: &str, bounds: &Bounds) -> String {
    match run(game, claim, bounds) {
        Ok(Verdict { counterexample: Some(found), .. }) => found.to_string(),
        Ok(verdict) => format!("{:?}", verdict.status),
        Err(error) => error.to_string(),
    }
}

#[test]
fn decides_claims_with_far_thresholds() {
    let all_grids = "P == ((cols-1-col) % 3 == 0 and not (cols % 3 == 1 and row % 2 == 1))";
    for (game, claim, expected) in [
        ("kayles", "P == (n == 0)", "Proved"),
        ("kayles", "n < 10**18 or g == 0", "n=1000000000000000000"),
        ("kayles", "n < 71 or G(n + 12 * 10**15) == g", "Proved"),
        ("kayles", "n % 10**12 != 5 * 10**11", "n=500000000000"),
        ("kayles", "n < 10**12 or g > popcount(n)", "n=1000000000000"),
        ("kayles", "n // 4 < 9 * 10**18", "n=36000000000000000000"),
        ("kayles", "g <= n * n", "Holds"),
        ("kayles", "period == 12 and preperiod == 71 and saltus == 0", "Proved"),
        ("kayles", "1 // (n - 10**9) < 2", "division by zero at n=1000000000"),
        ("kayles", "n < 20000 or (-1)**(30000 - n) != 0", "a negative exponent at n=30001"),
        ("kayles", "(-1)**(n + 2) == (-1)**n", "Proved"),
        ("kayles", "G(-1 - n) == 0", "no position"),
        ("nim", "g == n and G(2 * n + 1) == 2 * g | 1", "Proved"),
        ("nim", "g != 10**15 - n", "n=500000000000000"),
        ("allbut:2,3,7", "n < preperiod or G(n + period) == g + saltus", "Proved"),
        ("allbut:2,3,7", "3 * g < n + 10**9", "n=1999999997"),
        ("coins", "g == n % 3", "Proved"),
        ("turn:1-2C", "n < 10**9 or P", "n=1000000000"),
        ("data/ring.game", "kind != ring or n < 3 or P == (row(n - 2) != 0)", "Proved"),
        ("data/ring.game", "n < 10**9 or kind == ring or g > 9", "kind=row, n=1000000000"),
        ("sub:factorials", "G(n + 25) == g", "n=5025"),
        ("sub:squares", "period > 0", "Undecided"),
        ("grid:all:1,2", all_grids, "Proved"),
        ("grid:all:1,2", "row < 10**9 or not P", "cols=1, row=1000000000, col=0"),
        ("grid:all:1,2", "cols < 1000 or g < 3", "cols=1000, row=1, col=1"),
        ("grid:all:1,2", "row != 1000 * col or col < 1000", "row=1000000, col=1000"),
        ("grid:all:any", "g <= cols", "Proved"),
        ("marking", "end(n) == n and (kind != end or G(n) == g)", "Proved"),
    ] {
        let found = outcome(game, claim, &Bounds::default());
        assert!(found.contains(expected), "{game}, {claim}: {found}");
    }
}

#[test]
fn bounds_limit_the_computing_and_start_the_claim() {
    assert_eq!(outcome("kayles", "P == (n == 0)", &Bounds::up_to(50)), "Holds");
    let verdict = run("kayles", "not P", &Bounds::default().with_from([1])).unwrap();
    assert_eq!((verdict.status, verdict.scope[0].1), (ClaimStatus::Proved, Extent::From(1)));
    let verdict = run("sub:squares", "G(n + 10) >= 0", &Bounds::up_to(100_000)).unwrap();
    assert_eq!((verdict.checked, verdict.skipped), (99_991, 10));
    let verdict = run("sub:squares", "n % 70_001 < 70_000", &Bounds::up_to(300_000)).unwrap();
    assert_eq!(verdict.checked, 70_001);
}

/// Random terms in `leaves`, mostly of the kinds that can be decided. `call` wraps one in a lookup.
fn term(
    leaves: &'static [&'static str],
    call: &'static str,
) -> impl Strategy<Value = String> + Clone {
    let leaf = prop_oneof![
        5 => prop::sample::select(leaves).prop_map(str::to_owned),
        1 => (-9..60i32).prop_map(|number| format!("({number})")),
        1 => (60..900i32).prop_map(|number| number.to_string()),
    ];
    leaf.prop_recursive(3, 8, 2, move |inner| {
        let scaling = prop::sample::select(&["*", "//", "//", "%", "%", "&", "|", "xor"][..]);
        let joining = prop::sample::select(
            &[
                "(A + B)",
                "(A - B)",
                "min(A, B)",
                "max(A, B)",
                "(A < B)",
                "(A * B)",
                "(A if B % 2 else 3)",
            ][..],
        );
        let wrapping = prop::sample::select(vec![
            call,
            call,
            "abs(A)",
            "(-A)",
            "(A >> 2)",
            "(A << 1)",
            "gcd(A, 6)",
            "(-1) ** abs(A)",
            "(A in {1, 5, 200})",
        ]);
        prop_oneof![
            (inner.clone(), scaling, prop_oneof![-7..0, 1..13])
                .prop_map(|(a, sign, b)| format!("({a} {sign} ({b}))")),
            (inner.clone(), joining, inner.clone())
                .prop_map(|(a, form, b)| form.replace('A', &a).replace('B', &b)),
            (inner, wrapping).prop_map(|(a, form)| form.replace('A', &a)),
        ]
    })
}

/// Most random comparisons fail at once, so these are made to be true often, or to fail late.
fn claim(term: impl Strategy<Value = String> + Clone) -> impl Strategy<Value = String> {
    let sign = prop::sample::select(&["==", "!=", "!=", "!=", "<", "<=", ">", ">="][..]);
    let comparison = (term.clone(), sign, term).prop_map(|(a, sign, b)| format!("{a} {sign} {b}"));
    prop::collection::vec(comparison, 1..4).prop_map(|parts| parts.join(" or "))
}

fn heap_game() -> impl Strategy<Value = String> {
    prop_oneof![
        r"sub:[1-4],[2-9](,1[0-3])?",
        r"allbut:[1-4](,[2-7])?",
        r"0\.[0-7][0-7]",
        Just("nim".to_owned())
    ]
}

/// Decides `claim` from the law alone, and compares that with a check of all of `wide`.
/// The result is whether it was proved.
fn compare(claim: &Claim, game: &Game, law: &Law, wide: &Table, from: &[i64]) -> bool {
    let statement = statement(claim, game, wide);
    let tables = Tables { own: wide, others: &[], periods: &[] };
    let checked = statement.check(tables, &Settings::default()).unwrap();
    let coordinates = |found: &crate::Counterexample| -> Vec<i64> {
        found
            .position
            .iter()
            .map(|(_, value)| value.to_string().parse().unwrap_or(i64::MAX))
            .collect()
    };
    match (statement.decide(law, &[], from).unwrap(), checked.counterexample) {
        (Ruling::True { .. }, brute) => {
            assert_eq!(brute, None, "{claim} was proved");
            return true;
        }
        (Ruling::False(found), Some(brute)) if coordinates(&found) == coordinates(&brute) => {
            assert_eq!((found.nimber, found.sides), (brute.nimber, brute.sides), "{claim}");
        }
        (Ruling::False(found), brute) => {
            let place = coordinates(&found);
            let is_before = brute.is_none_or(|brute| place < coordinates(&brute));
            assert!(is_before || !found.is_first, "{claim} fails before {found}");
            let unseen = wide.nimber(&place).is_none() || checked.skipped > 0;
            assert!(unseen || !is_before, "{claim} is true at {found}");
        }
        (Ruling::Open(_), _) => {}
    }
    false
}

#[test]
fn decisions_about_heaps_agree_with_brute_force() {
    const HEAPS: u64 = 5000;
    let term = || term(&["n", "n", "g", "g", "P"], "G(A)");
    let cases =
        prop::collection::vec((claim(term()), prop::option::weighted(0.2, claim(term()))), 25);
    let proofs = std::cell::Cell::new(0);
    let test = |(notation, claims): (String, Vec<(String, Option<String>)>)| {
        let game = Game::parse(&notation).unwrap();
        let (_, Some(law)) = study(&game, &Bounds::up_to(400)) else { return Ok(()) };
        let values: Packed =
            naive::table(game.rules.heap_rules().unwrap(), HEAPS).into_iter().collect();
        let wide = Table::new(Arc::new(Cuboid::line(0, HEAPS)), values);
        for (claim, filter) in claims {
            let claim = filter
                .iter()
                .try_fold(Claim::parse(&claim).unwrap(), |claim, it| claim.only_where(it));
            proofs
                .set(proofs.get() + u32::from(compare(&claim.unwrap(), &game, &law, &wide, &[0])));
        }
        Ok(())
    };
    proptest::test_runner::TestRunner::new(seeded(80)).run(&(heap_game(), cases), test).unwrap();
    assert!(proofs.get() > 400, "only {} claims were proved", proofs.get());
}

/// Random terms, many of which have no value at some heaps.
fn partial_term() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        prop::sample::select(&["n", "g", "(g - 1)", "(n % 5 - 1)", "1", "(-1)"][..])
            .prop_map(str::to_owned),
        (0..200).prop_map(|number| format!("({number} - n)")),
    ];
    leaf.prop_recursive(3, 6, 2, |inner| {
        #[rustfmt::skip]
        let forms = &[
            "(A + B)", "(A // B)", "(A % B)", "((-1) ** A)", "(1 ** A)", "(0 ** A)", "gcd(A, B)",
            "((A % 3 - 1) ** min(B, 3))", "(A >> B)", "(A << min(B, 3))", "isqrt(A)", "popcount(A)",
            "bitlen(A)", "lowbit(A)", "(A or B)", "(A and B)", "(0 < A < B)", "(A in {0, B})",
            "(A if B else 0)", "(0 * A)", "(A & 0)",
        ];
        (inner.clone(), prop::sample::select(&forms[..]), inner)
            .prop_map(|(a, form, b)| form.replace('A', &a).replace('B', &b))
    })
}

#[test]
fn a_proof_and_a_check_find_a_term_undefined_at_the_same_heap() {
    let (game, settings) = (Game::parse("kayles").unwrap(), Settings::default());
    let (table, law) = study(&game, &Bounds::up_to(400));
    let (law, faults) = (law.unwrap(), std::cell::Cell::new(0));
    let test = |term: String| {
        let claim = Claim::parse(&format!("n > 250 or {term} * 0 == 0")).unwrap();
        let statement = statement(&claim, &game, &table);
        let checked = statement.check(Tables { own: &table, others: &[], periods: &[] }, &settings);
        match (statement.decide(&law, &[], &[0]), checked) {
            (Ok(Ruling::True { .. }), Ok(_)) => {}
            (Err(decided), Err(checked)) => {
                assert_eq!(decided.to_string(), checked.to_string());
                faults.set(faults.get() + 1);
            }
            other => panic!("{claim}: {other:?}"),
        }
        Ok(())
    };
    proptest::test_runner::TestRunner::new(seeded(1000)).run(&partial_term(), test).unwrap();
    assert!((200..800).contains(&faults.get()), "{} terms were undefined", faults.get());
}

#[test]
fn decisions_about_all_grids_agree_with_brute_force() {
    let leaves =
        &["g", "g", "g", "P", "row", "(row % 2)", "col", "(cols % 4)", "cols", "(cols - col)"];
    let claims = prop::collection::vec(claim(term(leaves, "G(cols + 1, A, col)")), 15);
    let proofs = std::cell::Cell::new(0);
    let test = |(notation, claims, first): (String, Vec<String>, u64)| {
        let bounds = Bounds::default().with_from([3 * first, first, first]).with_to([110, 16, 110]);
        let game = Game::parse(&notation).unwrap();
        let ((table, law), from) = (study(&game, &bounds), [3, 1, 1].map(|it| it * first as i64));
        let law = law.unwrap();
        for claim in claims {
            proofs.set(
                proofs.get()
                    + u32::from(compare(&claim.parse().unwrap(), &game, &law, &table, &from)),
            );
        }
        Ok(())
    };
    let cases = (r"grid:all:[1-3](,[2-6]){0,2}", claims, 0..3u64);
    proptest::test_runner::TestRunner::new(seeded(20)).run(&cases, test).unwrap();
    assert!(proofs.get() > 50, "only {} claims were proved", proofs.get());
}

#[test]
fn all_grids_are_the_grids() {
    let table = |text: &str| {
        crate::table(&Game::parse(text).unwrap(), &Bounds::up_to(12), &Settings::default()).unwrap()
    };
    for steps in ["1,2", "2,5", "any"] {
        let all = table(&format!("grid:all:{steps}"));
        for cols in 1..=12 {
            let one = table(&format!("grid:13x{cols}:{steps}"));
            for (row, col) in (0..=12).flat_map(|row| (0..=12).map(move |col| (row, col))) {
                assert_eq!(all.nimber(&[cols, row, col]), one.nimber(&[row, col]));
            }
        }
    }
}
