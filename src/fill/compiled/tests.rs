use std::sync::atomic::AtomicU32;

use proptest::prelude::*;

use super::code::Code;
use super::frame::Frame;
use super::*;
use crate::expr::{Expr, NoTables, Scope, Source};
use crate::fill::in_order;
use crate::fill::naive::Oracle;
use crate::nimber::Convention;
use crate::rules::Ruleset;
use crate::rules::file::slides::tests::compiled;
use crate::settings::Settings;
use crate::table::{Axis, Bounds};

/// Numbers near which operations change their way or overflow.
const EDGES: [i64; 12] = [
    0,
    1,
    -1,
    7,
    -9,
    62,
    (1 << 32) - 2,
    -(1 << 32),
    3_037_000_499,
    (1 << 52) - 3,
    i64::MAX - 5,
    i64::MIN + 1,
];

fn expression() -> impl Strategy<Value = String> {
    let leaves = &["x", "y", "x", "y", "0", "1", "2", "3", "8", "(-5)", "2**32", "2**62"][..];
    let leaf = prop::sample::select(leaves).prop_map(|it| format!("({it})"));
    #[rustfmt::skip]
    let forms = &[
        "A + B", "A - B", "A * B", "A // B", "A % B", "A ** B", "A ** 3", "2 ** A", "A << B", "A >> B",
        "A & B", "A | B", "A xor B", "min(A, B)", "max(A, B)", "gcd(A, B)", "-A", "not A", "abs(A)",
        "isqrt(A)", "popcount(A)", "lowbit(A)", "bitlen(A)", "isprime(A % 99)", "zecklow(A)", "A == B",
        "A != B", "A < B", "A >= B > x", "A and B", "A or B", "not (A or y <= B)", "A if B else y",
        "A in {1, 3, B}", "A in 0..40", "sum(A + i for i in 1..B % 4)",
    ][..];
    leaf.prop_recursive(3, 8, 2, move |inner| {
        (prop::sample::select(forms), inner.clone(), inner)
            .prop_map(|(form, a, b)| format!("({})", form.replace('A', &a).replace('B', &b)))
    })
}

/// Lines all of whose options come earlier in the table.
const EARLIER_LINES: [&str; 13] = [
    "(x, y) -> (x - k, y) for k in 1..x",
    "(x, y) -> (x, y - s) for s in {1, 2, 7, 17, 33}",
    "(x, y) -> (x, y - 1)",
    "(x, y) -> (x, y // d) if y > 0 for d in {2, 3} if y % d == 0",
    "(x, y) -> (x, y - k) for k in 1..y if isprime(k) and k != x",
    "(x, y) -> (x, y - k) for k in {1..9, 20..31, 40}",
    "(x, y) -> (x, y - d) for d in divisors(y)",
    "(x, y) -> (x - 1, k) for k in {x..x + 2, y // 2, 0..y % 5}",
    "(x, y) -> (x, a) + (x, y - a - 5) for a in 0..y",
    "(x, y) -> sum((x, i) for i in k..y - 1 if i % 3) for k in y - 4..y - 1",
    "(x, y) -> (a, y) + (x, b) + (a, b) for a in 0..x - 1 for b in 0..y - 1",
    "(x, y) -> sum((x, y // 2) + (x, y - 3) for i in {1..x, 7..11} if x != 2) if y > 0",
    "(x, y) -> 0 for k in 1..y if k * k == y",
];

#[test]
fn the_table_widens_as_the_nimbers_grow() {
    let rules = compiled("(n) -> (n - 1)\n(n) -> (k) for k in 0..n - 1 if n > 200");
    let (axes, mut oracle) = ([Axis { first: 0, len: 600 }], Oracle::new(&rules));
    let table = in_order::fill(&rules, &axes, Convention::Normal.into(), &Settings::default());
    let table = table.unwrap().expect("every option comes earlier");
    assert!(table.iter().eq((0..600).map(|heap| oracle.nimber(&[heap]))));
    assert_eq!(table.width(), 9);
}

#[test]
fn a_fault_or_a_later_option_is_left_to_the_general_path() {
    for moves in
        ["(n + 1) if n == 50", "(n) if n == 50", "(n - 1) if 7 // (n - 50)", "(0) for k in 1..n**9"]
    {
        let (rules, axes) = (compiled(&format!("(n) -> {moves}")), [Axis { first: 0, len: 99 }]);
        let table = in_order::fill(&rules, &axes, Convention::Normal.into(), &Settings::default());
        assert!(table.unwrap().is_none(), "{moves}");
    }
}

#[test]
fn options_without_a_value_are_set_aside() {
    let rules = compiled("(n) -> (n - k) for k in 1..n");
    let (moves, axes) = (vec![Vec::from_iter(&rules.kinds[0].moves)], [Axis { first: 0, len: 5 }]);
    let slots = Slots::in_table_order(&axes, u32::BITS);
    let code = GatherCode::new(&rules, &moves, slots, Convention::Normal.into()).unwrap();
    let table = [0, UNKNOWN, 1, 999, UNKNOWN].map(AtomicU32::new);
    let (mut seen, mut aside) = (Seen::default(), Aside::default());
    assert_eq!(code.gather(&table, &[4], &mut seen, (&mut aside, 2)), Some(4));
    assert_eq!(seen.value(Convention::Normal.into()), 2);
    assert!(aside.options(&moves[0]).map(|option| option.1).eq([[1], [3]]));
    assert_eq!(code.gather(&table, &[4], &mut seen, (&mut aside, 1)), None);
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    /// The code may give up where the interpreter has a value, but never has another.
    #[test]
    fn expressions_agree_with_the_interpreter(
        text in expression(),
        firsts in [prop::sample::select(&EDGES[..]), prop::sample::select(&EDGES[..])],
    ) {
        let source = Source::new("test", &text);
        let Ok(program) = Scope::of(["x", "y"]).compile(&Expr::parse(&source).unwrap(), &source) else {
            return Ok(());
        };
        let (axes, mut range) = (firsts.map(|first| Axis { first: first - 1, len: 6 }), (0, 0));
        let code = Code::new(|code| {
            let position = code.position(&axes);
            let result = code.int(&program.root, &position);
            range = (result.low, result.high);
            code.set(frame::field!(end), result.value);
            code.exit(Exit::Done);
            let give_up = code.give_up;
            code.switch_to_block(give_up);
            code.exit(Exit::GaveUp);
        });
        for (x, y) in itertools::iproduct!(axes[0].first..=axes[0].last(), axes[1].first..=axes[1].last()) {
            let position = [x, y];
            let mut frame = Frame::at(&position, &axes, std::ptr::null_mut());
            // SAFETY: the code reads only the position.
            let exit = unsafe { frame.run(code.as_ref().unwrap()) };
            let expected = program.evaluate(&position, &NoTables).ok().flatten();
            if exit == Exit::Done {
                prop_assert_eq!(Some(frame.end), expected, "{} at {:?}", text, position);
                prop_assert!((range.0..=range.1).contains(&frame.end), "{} at {:?}", text, position);
            } else {
                let is_extreme = text.contains("<<") || text.contains("**") || x.min(y) == i64::MIN;
                prop_assert!(expected.is_none() || is_extreme, "{} at {:?}", text, position);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn tables_in_order_follow_the_definition(
        lines in prop::sample::subsequence(&EARLIER_LINES, 1..4),
        convention: Convention,
    ) {
        let (rules, bounds) = (compiled(&lines.join("\n")), Bounds::default().with_to([5, 70]));
        let convention = if rules.splits() { Convention::Normal } else { convention };
        let table = in_order::fill(&rules, &rules.axes(&bounds).unwrap(), convention.into(), &Settings::default());
        let (mut oracle, mut expected) = (Oracle::new(&rules), Vec::new());
        rules.shape(&bounds).unwrap().for_each(&mut |position| {
            expected.push(match convention {
                Convention::Normal => oracle.nimber(position),
                Convention::Misere => oracle.wins(position, convention).into(),
            });
        });
        prop_assert_eq!(table.unwrap().map(|table| Vec::from_iter(table.iter())), Some(expected));
    }
}
