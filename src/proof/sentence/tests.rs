use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::translate::Evaluation;
use super::*;
use crate::automata::{Formula, Numeration, Solver};
use crate::expr::{Expr, NoTables, Scope, Source, Vocabulary};
use crate::settings::Settings;
use crate::testing::seeded;

/// Compares the translation of `text`, in a and b, with the evaluator at each of `points`. The
/// result is `false` if `text` does not compile, since a constant part of it has a fault.
fn compare(text: &str, numeration: Numeration, points: &[[i64; 2]]) -> Decided<bool> {
    let source = Source::new("test", text);
    let (scope, mut expr) = (Scope::of(["a", "b"]), Expr::parse(&source).unwrap());
    let expanded = scope.expand(&mut expr, Vocabulary::default(), &source);
    let Ok(program) = expanded.and_then(|()| scope.compile(&expr, &source)) else {
        return Ok(false);
    };
    let mut arithmetic = Arithmetic::new(numeration, 3);
    let Evaluation { value, fault, .. } =
        arithmetic.evaluate(&program, &vec![Term::track(0), Term::track(1)])?;
    let mut solver = Solver::new(numeration, 1 << 20, &Settings::default());
    let mut has = |sign| {
        let equal = arithmetic.equal(&value, &Term::track(2).affine(sign, 0)?)?;
        Ok::<_, Unproved>(solver.relation(&Formula::all([!&fault, equal]))?)
    };
    let (plain, negated, fault) = (has(1)?, has(-1)?, solver.relation(&fault)?);
    for point in points {
        let at = point.map(i128::from);
        let expected = match program.evaluate(point, &NoTables) {
            Err(fault) if is_limit(fault.cause) => continue,
            result => result.ok().flatten().map(i128::from),
        };
        let (plain, negated) = (plain.least(2, &at), negated.least(2, &at));
        assert_eq!(plain, expected.filter(|&it| it >= 0), "{text} at {point:?}");
        assert_eq!(negated, expected.filter(|&it| it <= 0).map(|it| -it), "{text} at {point:?}");
        assert_eq!(fault.least(2, &at).is_some(), expected.is_none(), "{text} at {point:?}");
    }
    Ok(true)
}

fn expression() -> impl Strategy<Value = String> {
    const FORMS: [&str; 45] = [
        "all(X != i and 6 // (i - 4) for i in Y..Z % 300)",
        "any(X == 2 * i for i in K..Y % 300)",
        "sum(X + i for i in 0..Y % 3)",
        "xor(i for i in a..a + 2)",
        "nimmul(X % 4 - 1, Y % 4)",
        "X + Y",
        "X - Y",
        "X - Y",
        "X * K",
        "X // K",
        "X % K",
        "X % 3",
        "X * (Y % 3)",
        "X // (Y % 3)",
        "X % (Y % 3 - 1)",
        "X xor Y",
        "X & Y",
        "X | Y",
        "X xor K",
        "X & K",
        "X << Y % 3 - 1",
        "X >> K",
        "min(X, Y)",
        "max(X, Y)",
        "abs(X)",
        "-X",
        "not X",
        "X < Y",
        "X == Y",
        "X <= Y < Z",
        "X and Y",
        "X or Y",
        "X if Y else Z",
        "X in {1, K, Y}",
        "X * Y == 0",
        "0 < X * Y",
        "X * Y % 3",
        "lowbit(X)",
        "(popcount(X) + Y) % 2",
        "bitlen(X) % 3",
        "2 ** bitlen(X)",
        "gcd(X, K)",
        "(-1) ** X",
        "(X % 4) ** (Y % 3 - 1)",
        "isqrt(X % 7 - 1)",
    ];
    let leaf =
        prop::sample::select(&["a", "b", "a", "b", "0", "1", "2", "5"][..]).prop_map(str::to_owned);
    leaf.prop_recursive(3, 8, 3, |inner| {
        let parts = [inner.clone(), inner.clone(), inner];
        (prop::sample::select(&FORMS[..]), parts, -3..=6).prop_map(|(form, [x, y, z], k)| {
            let named = [("X", x), ("Y", y), ("Z", z), ("K", format!("{k}"))];
            named.iter().fold(form.to_owned(), |text, (name, part)| {
                text.replace(name, &format!("({part})"))
            })
        })
    })
}

#[test]
fn the_translation_agrees_with_the_evaluator() {
    let count = std::env::var("NIMBERS_EXPRESSIONS").map_or(150, |it| it.parse().unwrap());
    let compared = Cell::new(0);
    let test = |(text, base, far): (String, u32, Vec<[i64; 2]>)| {
        let points: Vec<_> = (0..36).map(|index| [index / 6, index % 6]).chain(far).collect();
        if compare(&text, Numeration::Base(base), &points) == Ok(true) {
            compared.set(compared.get() + 1);
        }
        Ok(())
    };
    let bases = prop::sample::select(&[2, 2, 2, 3][..]);
    let cases = (expression(), bases, prop::collection::vec([0..200i64, 0..200], 12));
    TestRunner::new(seeded(count)).run(&cases, test).unwrap();
    assert!(2 * compared.get() > count, "only {compared:?} of {count} were translated");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn long_lists_of_members_are_exact(
        factors in prop::array::uniform3(-9..=9),
        modulus in prop::option::of(1..50),
        members in prop::collection::btree_set(-40..60, 8..20),
        base in 2..4u32,
    ) {
        let ([a, b, constant], members) = (factors, itertools::join(members, ", "));
        let modulus = modulus.map_or(String::new(), |modulus| format!(" % {modulus}"));
        let text = format!("({a}*a + {b}*b + {constant}){modulus} in {{{members}}}");
        let points = itertools::iproduct!(0..12, 0..12).flat_map(|(a, b)| [[a, b], [a + 7001, b + 7000]]);
        prop_assert_eq!(compare(&text, Numeration::Base(base), &Vec::from_iter(points)), Ok(true));
    }
}

#[test]
fn terms_are_exact_in_the_metallic_numerations() {
    let points: Vec<_> = (0..150).flat_map(|a| [[a, 7], [a * 104_729, 3]]).collect();
    for (text, a) in [
        ("isqrt(5 * (a - b)**2)", 1),
        ("isqrt(20 * a * a)", 1),
        ("isqrt(2 * a**2)", 2),
        ("isqrt(a**2 * 8)", 2),
        ("isqrt(13 * a**2)", 3),
        ("zecklow(a - b)", 1),
        ("all(a != 2 * i and 6 // (i != 9) for i in b..a % 2 + 9)", 1),
        ("isqrt(9 * (a - b)**2)", 1),
    ] {
        assert_eq!(compare(text, Numeration::Metallic(a), &points), Ok(true), "{text}");
    }
}

#[test]
fn an_exponent_is_exact_where_it_is_only_compared() {
    let points: Vec<_> = (0..20).flat_map(|a| [0, 1, 5, 64, 1000].map(|b| [a, b])).collect();
    for text in ["2**a + b", "3 << a", "b >> a & 1", "bitlen(b) == a + 2", "max(a, bitlen(b)) <= 7"]
    {
        assert_eq!(compare(text, Numeration::BINARY, &points), Ok(true), "{text}");
    }
}

#[test]
fn what_automata_cannot_express_is_refused() {
    for text in [
        "a * b",
        "a // b",
        "3**a",
        "2**a + a",
        "isprime(a)",
        "popcount(a)",
        "isqrt(a)",
        "isqrt(3 * a**2)",
    ] {
        assert!(
            matches!(compare(text, Numeration::BINARY, &[]), Err(Unproved::NotDefinable(_))),
            "{text}"
        );
    }
    let in_ternary = compare("a xor b", Numeration::Base(3), &[]);
    assert!(matches!(in_ternary, Err(Unproved::OtherNumeration(_, Numeration::BINARY))));
}
