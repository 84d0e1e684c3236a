use proptest::prelude::*;

use super::*;
use crate::error::Result;

/// `G(n)` is n squared, for n from 0 to 5.
struct Squares;

impl Lookup for Squares {
    fn get(&self, _: usize, arguments: &[i64]) -> Option<i64> {
        (0..=5).contains(&arguments[0]).then(|| arguments[0].pow(2))
    }
}

pub(super) fn parse(text: &str) -> Result<Expr> {
    Expr::parse(&Source::new("claim", text))
}

fn scope() -> Scope {
    Scope { functions: vec![("G".to_owned(), 1)], ..Scope::of(["n", "m"]) }
}

pub(super) fn compile(text: &str) -> Result<Program> {
    let (source, scope) = (Source::new("claim", text), scope());
    let mut expr = parse(text)?.substitute(&[("S".to_owned(), Binding::Set(vec![4, 6]))]);
    let vocabulary = Vocabulary { coordinates: &scope.variables, ..Default::default() };
    scope.expand(&mut expr, vocabulary, &source)?;
    scope.compile(&expr, &source)
}

pub(super) fn value_at(n: i64, m: i64, text: &str) -> Result<Option<i64>> {
    let program = compile(text)?;
    program.evaluate(&[n, m], &Squares).map_err(|fault| program.error(fault, format!("n={n}")))
}

#[test]
fn arithmetic_and_precedence_are_pythons() {
    for (text, expected) in [
        ("-n // 2", -4),
        ("-n % 3 + 10 * (n % -3)", -18),
        ("-2**2 + 2**3**2 + (-1)**n", 507),
        ("1 | 6 xor 3 & 2 << 1 + 0", 7),
        ("n xor 1 == 6", 1),
        ("1 < n <= 7 != 8", 1),
        ("3 > 2 > 2", 0),
        ("not n == 3 and n not in {1, 4} and n in 1..7 and n - 1 in S", 1),
        ("1 if m else 2 if n else 3", 2),
        ("m and 1 // m or n", 1),
        ("max(1, n, 3) + min(S) + gcd(12, -18) + abs(-1)", 18),
        ("isqrt(99) + popcount(n) + lowbit(12) + bitlen(8) + lowbit(m) + bitlen(m)", 20),
        ("isprime(2**61 - 1) + isprime(3215031751) + isprime(1)", 1),
        ("1e3 + 1_000 + 0x10 − 2 × G(3)", 1998),
        ("(-1 << 63) % -1 + (m << 99) + (-n >> 99)", -1),
    ] {
        assert_eq!(value_at(7, 0, text).unwrap(), Some(expected), "{text}");
    }
    assert_eq!(value_at(7, 0, "G(n) + 1").unwrap(), None);
    let primes = (0..10_000).filter(|&n| Unary::Isprime.exact(n) == Ok(1));
    assert_eq!(primes.count(), 1229);
}

#[test]
fn mistakes_get_a_caret_and_a_hint() {
    let nested = format!("{}n{}", "(".repeat(201), ")".repeat(201));
    for (text, hint) in [
        ("n ^ 2", "`xor`"),
        ("n / 2", "`//`"),
        ("n = 2", "`==`"),
        ("2n", "2*n"),
        ("1.5", "whole numbers"),
        ("N + 1", "did you mean `n`"),
        ("sqrt(n)", "did you mean `isqrt`"),
        ("G(1, 2)", "takes 1 argument"),
        ("(n + 1", "close the parenthesis"),
        ("n +", "text ends"),
        ("n mod 2", "`%`"),
        ("n in m", "a set"),
        ("9**9**9", "overflow"),
        ("n << 61", "overflow at n=7"),
        ("n % m", "division by zero at n=7"),
        (&nested, "nested more than 200"),
        (&"-".repeat(100_000), "nested more than 200"),
        (&"n + ".repeat(100_000), "more than 1000"),
    ] {
        let message = value_at(7, 0, text).unwrap_err().to_string();
        assert!(message.contains(hint) && message.contains('^'), "{message}");
    }
}

#[test]
fn the_largest_expressions_fit_the_stack() {
    for text in [format!("{}n{}", "abs(".repeat(200), ")".repeat(200)), "m + ".repeat(990) + "n"] {
        let (program, variables) =
            (compile(&text).unwrap(), [Column::Lanes(&[7]), Column::Same(0)]);
        assert_eq!(Evaluator::default().run(&program, &variables, 1, &Squares).values, [7]);
        assert_eq!(parse(&text).unwrap().to_string(), text);
    }
}

#[test]
fn printing_drops_needless_parentheses() {
    let expr = parse("((a) xor ((c - b) - 1)) == (max(max(a, b), c) * (2 ** (-n)) - (a - b))");
    assert_eq!(expr.unwrap().to_string(), "a xor (c - b - 1) == max(a, b, c)*2**-n - (a - b)");
}

fn number() -> impl Strategy<Value = i64> {
    prop_oneof![8 => -3..9i64, 1 => prop::sample::select(&[i64::MAX, -i64::MAX, 1 << 32, 63])]
}

fn expression() -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![number().prop_map(Expr::number), "[nm]".prop_map(|n| Expr::name(&n))];
    leaf.prop_recursive(5, 40, 3, |inner| {
        (0..40usize, inner.clone(), inner.clone(), inner).prop_map(|(choice, a, b, c)| {
            let comparison = Comparison::ALL[choice % 6];
            match choice {
                0..11 => Expr::binary(Binary::OPERATORS[choice], a, b),
                11..14 => Expr::binary(Binary::FUNCTIONS[choice - 11], a, b),
                14..20 => Expr::unary(Unary::FUNCTIONS[choice - 14], a),
                20..26 => Expr::compare(a, comparison, b),
                26 => Kind::Compare(a.into(), vec![(comparison, b), (comparison, c)]).into(),
                27 => Expr::unary(Unary::Not, a),
                28 => Expr::unary(Unary::Negate, a),
                29 => Kind::In(a.into(), vec![b, c]).into(),
                30..32 => Kind::And(vec![a, b, c]).into(),
                32..34 => Kind::Or(vec![a, b]).into(),
                34..37 => Expr::conditional(a, b, c),
                _ => Kind::Call("G".to_owned(), vec![a]).into(),
            }
        })
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn printed_batches_agree_with_plain_evaluation(
        expr in expression(),
        ns in prop::collection::vec(number(), 0..9),
        m in number(),
    ) {
        let (built, read) = (scope().compile(&expr, &Source::default()), compile(&expr.to_string()));
        prop_assert_eq!(built.is_ok(), read.is_ok(), "{}", expr);
        let (Ok(built), Ok(read)) = (built, read) else { return Ok(()) };
        let mut evaluator = Evaluator::default();
        let batch = evaluator.run(&read, &[Column::Lanes(&ns), Column::Same(m)], ns.len(), &Squares);
        for (lane, &value) in batch.values.iter().enumerate() {
            let value = (!batch.skipped.contains(&lane)).then_some(value);
            prop_assert_eq!(built.evaluate(&[ns[lane], m], &Squares), Ok(value), "{}", expr);
        }
        let next = ns.get(batch.values.len()).map(|&n| read.evaluate(&[n, m], &Squares));
        prop_assert_eq!(next, batch.fault.map(Err));
    }

    #[test]
    fn no_text_panics(text in r"([nm(){},.0-9é*/<=+ -]|in|if|else|not|max){0,12}") {
        if let Err(error) = value_at(7, 0, &text) {
            prop_assert!(!error.to_string().is_empty());
        }
    }
}
