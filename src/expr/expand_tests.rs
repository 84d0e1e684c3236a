//! Folds, named sets and the functions of number theory, against what they are defined to mean.

use proptest::prelude::*;

use super::tests::{compile, parse, value_at};
use super::*;

#[test]
fn every_construct_has_its_value() {
    for (text, expected) in [
        ("lpf(91) + 100*bigomega(n) + 1000*primepi(n)", 5307),
        ("lpf(0) + bigomega(0) + zecklow(0) + lpf(1)", 1),
        ("nimmul(4, n) + 100*zecklow(n + 4)", 313),
        ("sum(i for i in 1..n)", 78),
        ("sum(i for i in {1..3, n, m..3} if i != 2)", 19),
        ("sum(1 for i in 1..n for j in 1..i if j % 2)", 42),
        ("sum(n for n in 1..n)", 78),
        ("xor(i for i in 1..n) + xor(1, 2, 4)", 19),
        ("all(0 for i in n..m) + 2*any(1 for i in n..m)", 1),
        ("any(n // (3 - i) for i in m..n)", 1),
        ("sum(h(i)*10**i for i in 1..2) + h(m)", 322),
        ("all(i == 2 or h(i) > h(i + 1) for i in 1..2)", 1),
        ("sum(d for d in divisors(n))", 28),
        ("sum(e for d in divisors(n) for e in divisors(d))", 55),
        ("sum(1 for d in divisors(m - 2))", 0),
        ("sum(p for p in primes if p < n)", 28),
        ("sum(p for p in primes if p*p <= 2*n + 1)", 10),
        ("sum(s for s in squares if n - s >= m)", 14),
        ("sum(f for f in fibonacci if 2 < f <= n + 1)", 29),
        ("sum(i for i in -3..n if i in fibonacci or i in {squares, 7})", 39),
        ("(m in primes) + (5 not in divisors(n)) + (0 in divisors(n))", 2),
    ] {
        assert_eq!(value_at(12, 2, text).unwrap(), Some(expected), "{text}");
    }
}

#[test]
fn mistakes_name_their_cause() {
    for (text, cause) in [
        ("sum(p for p in primes)", "infinite"),
        ("sum(p for p in primes if p > n)", "if p <= n"),
        ("sum(p for p in primes if p != n or p < n)", "infinite"),
        ("h(3)", "no such coordinate"),
        ("h(n)", "no such coordinate at n=12"),
        ("sum(n, m)", "for i in"),
        ("sum(i for i in n)", "cannot go here"),
        ("sum(i for i in 1..3) + i", "unknown name `i`"),
        ("sum(2**62 for i in 1..n)", "overflow"),
        ("lpf(n, m)", "takes 1 argument"),
        ("primes", "is a set"),
        ("lpf(-n)", "negative"),
        ("primepi(n << 40)", "2**40"),
    ] {
        let message = value_at(12, 2, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_fold_over_a_constant_range_is_written_out() {
    let source = Source::new("claim", "xor(h(i) for i in 1..k)");
    let mut expr = Expr::parse(&source).unwrap().substitute(&[("k".into(), Binding::Number(3))]);
    let scope = Scope::of(["a", "b", "c"]);
    let vocabulary = Vocabulary { coordinates: &scope.variables, ..Default::default() };
    scope.expand(&mut expr, vocabulary, &source).unwrap();
    assert_eq!(expr.to_string(), "a xor b xor c");
}

#[test]
fn terms_may_pass_64_bits() {
    for (text, expected) in [
        ("n**30", "237376313799769806328950291431424"),
        ("-(n**30) // 7 % 1000 + (-(m << 100) >> 99)", "506"),
        ("sum(m**(64*i) for i in 1..m) >> 64", "18446744073709551617"),
        ("gcd(n**40, m**90) == 2**(78 + m)", "1"),
    ] {
        let value = compile(text).unwrap().evaluate_unbounded(&[12, 2], &NoTables);
        assert_eq!(value.unwrap().unwrap().to_string(), expected, "{text}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    /// `0*m` keeps the range from being constant, so the same fold runs as a loop.
    #[test]
    fn loops_agree_with_written_out_folds_in_every_evaluator(
        fold in "all|any|sum|xor",
        body in r"(i|n|[0-3]|i\*n|h\(i\)) (\+|-|//|%|xor|<|>>|\*\*|and) (i|n|[0-3]|\(i - n\)|sum\(j for j in i\.\.n\))",
        condition in "( if i (<|!=|%) n)?",
        (first, last) in (-1..3i64, 0..5i64),
    ) {
        let text = |end| format!("n != 1 and {fold}({body} for i in {first}..{last}{end}{condition})");
        let expr = parse(&text("")).unwrap();
        prop_assert_eq!(&parse(&expr.to_string()).unwrap(), &expr);
        let [written_out, looped] = ["", " + 0*m"].map(|end| compile(&text(end)).unwrap());
        let heaps: Vec<_> = (-2..6).collect();
        let plain = |program: &Program, n| program.evaluate(&[n, 2], &NoTables).ok().flatten();
        for &n in &heaps {
            prop_assert_eq!(plain(&looped, n), plain(&written_out, n));
            let unbounded = looped.evaluate_unbounded(&[n, 2], &NoTables).ok().flatten();
            prop_assert_eq!(unbounded, plain(&looped, n).map(Into::into));
        }
        let expected: Vec<_> = heaps.iter().map_while(|&n| plain(&looped, n)).collect();
        let (mut evaluator, columns) = (Evaluator::default(), [Column::Lanes(&heaps), Column::Same(2)]);
        prop_assert_eq!(evaluator.run(&looped, &columns, heaps.len(), &NoTables).values, expected);
    }
}
