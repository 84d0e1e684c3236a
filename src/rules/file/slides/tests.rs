use proptest::prelude::*;

use super::*;
use crate::expr::Source;
use crate::rules::file::tests::with_numbers;
use crate::rules::file::{RuleText, Scratch};
use crate::table::Bounds;

pub(crate) fn compiled(rules: &str) -> RuleFile {
    RuleText::parse(Source::new("test.game", rules)).unwrap().compile(&[]).unwrap()
}

pub(crate) const WYTHOFF: &str = "(x, y) -> (x - k, y) for k in 1..x\n\
                                  (x, y) -> (x, y - k) for k in 1..y\n\
                                  (x, y) -> (x - k, y - k) for k in 1..x\n";

/// Options of the position (X, Y), with any other coordinate left as it is. All lower X, or keep it
/// and lower Y. A and B stand for small numbers, and C for one that may be 0.
const MOVES: [&str; 37] = [
    "[X - k; Y] for k in 1..X",
    "[X; Y - k] for k in 1..Y",
    "[X; j] for j in 0..Y - A",
    "[X - k; Y - k] for k in 1..min(X, Y)",
    "[X - k; Y - k] for k in A..max(X, Y)",
    "[X - A*k; Y - C*k] for k in 1..X // A",
    "[X - A*k; Y - B*k] for k in 1..min(X // A, Y // B)",
    "[X - k; Y - k] for k in 1..X // A",
    "[X; Y - A*k - B] for k in 0..Y",
    "[j; Y - X + j] for j in C..X - 1",
    "[X - k; Y + k] for k in 1..X",
    "[X - A*k; Y + k - 1 + C] for k in 1..X",
    "[X - A; Y - C]",
    "[X - 1; Y + C]",
    "[X - k; Y - C] for k in 1..A + B",
    "[X - k; Y] for k in 1..min(X, 17 + A)",
    "[i; j] for i in 0..X for j in 0..Y if i + j < X + Y - C",
    "[i; j] for i in 0..X - A for j in 0..Y - C",
    "[i; j] for i in 0..X - 1 for j in 0..Y if X - i == Y - j + C",
    "[X - k; Y - l] for k in 1..X for l in max(1, k - C)..min(Y, k + A - 1)",
    "[X - k; Y - l] for k in 1..X for l in 0..Y if abs(k - l) <= C",
    "[X - k; Y - l] for k in 1..X for l in k..A*k + C",
    "[X - k; Y - l] for k in 0..X for l in 0..Y if k + l > 0 and (k == 0 or l == C or k == l)",
    "[X - k; Y - l] for k in 1..X for l in 1..Y if (k + l) % (A + 1) == C",
    "[X - k; Y] for k in 1..X if k % (A + 1) != C",
    "[X; j] for j in 0..Y - 1 if (Y - j) & 1",
    "[X; Y - k] for k in 1..Y if k not in {A, B + 2}",
    "[X - k; Y - C] for k in 1..X if isprime(k + C)",
    "[X; Y - k] for k in 1..Y if gcd(k, X + 1) == 1",
    "[k; min(Y, k)] for k in C..X - 1",
    "[X - k; (Y if k > A else Y - k)] for k in 1..X",
    "[X - k; Y // A] for k in 1..X",
    "[X; Y - k*k] for k in 1..Y",
    "[X - 1; Y + 9 - k*(k + A) // 2] for k in C..Y + 14 if X != k*(k + A) // 2",
    "[X - (k - 7)*(k - 7) - 1; Y] for k in Y..Y + 14",
    "[X - k*k; max(Y - k*k, Y // 2)] for k in 1..X + 14",
    "0 if X == A and Y > B",
];

const CONDITIONS: [&str; 6] = ["X >= A", "X <= Y", "X > Y", "X != 7", "Y % 2 == 0", "X + Y < 14"];
const DOMAINS: [&str; 6] =
    ["X <= Y", "X >= 1", "X + Y <= 15", "X != Y", "(X + 2*Y) % 5 != 1", "X < 3 or Y >= X - 4"];

/// A rule file in two or three coordinates whose play ends. Many moves slide, and many just miss.
pub(crate) fn sliding_rules() -> impl Strategy<Value = String> {
    let numbers = || (1..4, 1..4, prop::sample::select(&[0, 0, 1, 2]));
    let line = (prop::sample::select(&MOVES), 0..30usize, 0..3usize, numbers());
    let names = prop_oneof![Just(vec!["x", "y"]), Just(vec!["x", "y", "z"])].prop_shuffle();
    (prop::collection::vec(line, 1..5), 0..14usize, names).prop_map(|(lines, domain, names)| {
        let head = format!("({})", ["x", "y", "z"][..names.len()].join(", "));
        let line = |(text, condition, pair, (a, b, c)): (&str, usize, usize, (i32, i32, i32))| {
            let (first, second) = [(0, 1), (0, 2), (1, 2)][if names.len() == 2 { 0 } else { pair }];
            let (first, second) = (names[first], names[second]);
            let option = match text.strip_prefix('[').and_then(|it| it.split_once(']')) {
                Some((option, clauses)) => {
                    let (x, y) = option.split_once(';').unwrap();
                    let own = |name| {
                        [(first, x), (second, y), (name, name)].into_iter().find(|it| it.0 == name)
                    };
                    let all = ["x", "y", "z"].map(|name| own(name).unwrap().1);
                    format!("({}){clauses}", all[..names.len()].join(", "))
                }
                None => text.to_owned(),
            };
            let condition =
                CONDITIONS.get(condition).map_or(String::new(), |it| format!(" if {it}"));
            let line = format!("{head} -> {option}{condition}\n");
            with_numbers(line, [('A', a), ('B', b), ('C', c)])
                .replace('X', first)
                .replace('Y', second)
        };
        let domain = DOMAINS.get(domain).map(|it| format!("domain {head} if {it}\n"));
        let domain = domain.unwrap_or_default().replace('X', names[0]).replace('Y', names[1]);
        domain + &lines.into_iter().map(line).collect::<String>()
    })
}

/// Such a file, and small bounds for it whose ends are below `end`.
pub(crate) fn sliding_table(end: u64) -> impl Strategy<Value = (String, Bounds)> {
    let (from, to) = (prop_oneof![Just(0), 0..4u64], prop::array::uniform3(4..end));
    (sliding_rules(), from, to).prop_map(|(text, from, to)| {
        let width = compiled(&text).columns.len();
        let to = to[..width].iter().map(|&last| if width == 3 { last / 3 + 2 } else { last });
        (text, Bounds::default().with_from([from]).with_to(to))
    })
}

/// The slides as text, with `…` for each move that is left to be walked.
fn plan(rules: &str) -> String {
    let rules = compiled(&rules.replace("->", "(x, y) ->"));
    let Slides { whole, rest, .. } = rules.slides().unwrap();
    let slides = whole.iter().map(|it| format!("{:?} + {:?}", it.offsets, it.directions));
    slides.chain(rest.iter().map(|_| "…".to_owned())).join("; ").replace(", ", ",")
}

#[test]
fn every_spelling_of_a_line_gets_the_same_plan() {
    for diagonal in [
        "-> (x - k, y - k) for k in 1..min(x, y)",
        "-> (x - k, y - k) for k in 1..x",
        "-> (x - k, y - k) for k in 1..max(x, y) + 7",
        "-> (x - k, y - k) for k in 0..x + y if k != 0 if k <= y",
        "-> (x + k, y + k) for k in -y..-1",
        "-> (x - 1 - k, -1 + y - k) for k in 0..(x if x < y else y) - 1",
        "-> (j, y - x + j) for j in max(0, x - y)..x - 1",
        "-> (i, j) for i in 0..x - 1 for j in 0..y - 1 if x - i == y - j",
        "-> (x - k, y - l) for k in 1..x for l in {k}",
        "-> (x - k, y - l) for k in 1..x for l in k..k",
        "-> (x - k, y - k) for k in 1..x if x <= y\n-> (x - k, y - k) for k in 1..y if x > y",
        "-> (x - k, y - k) for k in {1, 2, 3..x}",
    ] {
        let plan = plan(diagonal);
        assert!(plan.ends_with("[[1,1]] + [[1,1]]") && !plan.contains(';'), "{diagonal}: {plan}");
    }
    let wythoff = "[[0,1]] + [[0,1]]; [[1,0]] + [[1,0]]; [[1,1]] + [[1,1]]";
    for all in [
        "-> (x - k, y - l) for k in 0..x for l in 0..y if k + l > 0 and (k == 0 or l == 0 or k == l)",
        "-> (x - i * k, y - j * k) for i in 0..1 for j in 0..1 if i + j for k in 1..x + y",
    ] {
        assert_eq!(plan(all), wythoff, "{all}");
    }
}

#[test]
fn boxes_bands_and_steps_are_recognised() {
    for (rules, expected) in [
        ("-> (i, j) for i in 0..x for j in 0..y if i + j < x + y", "[[0,1],[1,0]] + [[0,1],[1,0]]"),
        (
            "-> (i, j) for i in 0..x for j in 0..y if i != x or j != y",
            "[[0,1],[1,0]] + [[0,1],[1,0]]",
        ),
        (
            "-> (x - k, y - l) for k in 1..x for l in 1..y if abs(k - l) < 2",
            "[[1,1],[1,2],[2,1]] + [[1,1]]",
        ),
        (
            "-> (x - k, y - l) for k in 1..x for l in max(1, k - 1)..min(y, k + 1)",
            "[[1,1],[1,2],[2,1]] + [[1,1]]",
        ),
        ("-> (x - 2 * k, y - 3 * k) for k in 1..min(x // 2, y // 3)", "[[2,3]] + [[2,3]]"),
        ("-> (x - k, y + k) for k in 1..x", "[[1,-1]] + [[1,-1]]"),
        ("-> (x - k, y) for k in 1..x if k % 3", "[[1,0],[2,0]] + [[3,0]]"),
        ("-> (x - 1, y - 2)\n-> (x - 2, y + 1) if x >= 2", "[[1,2],[2,-1]] + []"),
        ("domain (x, y) if x < y\n-> (x, j) for j in x + 1..y - 1", "[[0,1]] + [[0,1]]"),
    ] {
        assert_eq!(plan(rules), expected, "{rules}");
    }
}

#[test]
fn a_hole_in_a_line_is_never_overlooked() {
    for holed in [
        "for k in 1..x if k != 10**6",
        "for k in 1..x if k != 10**12",
        "for k in 1..x if x != 10**6",
        "for k in 1..x if x - k != 10**6",
        "for k in 1..x if k % 10**6",
        "for k in 1..x if y < 10**6",
        "for k in 1..x if k != y",
        "for k in 1..min(x, 10**6)",
        "for k in 1..x - 1",
        "for k in 1..x // 2",
        "for k in 1..y",
        "for k in 1..x if 1 // (k - 10**6) < 2",
    ] {
        assert_eq!(plan(&format!("-> (x - k, y) {holed}")), "…", "{holed}");
    }
}

fn walked<'a>(
    rules: &RuleFile,
    moves: impl IntoIterator<Item = &'a Move>,
    from: &[i64],
) -> Options {
    let mut options = Options::new();
    let mut note = |option: &[i64]| {
        options.insert(option.to_vec());
        Ok(())
    };
    rules.walk_moves(from, moves, &mut Scratch::default(), &mut note).unwrap();
    options
}

type Options = BTreeSet<Vector>;

/// Adds the existing positions that `slides` lead to from `position`.
fn slide_from(rules: &RuleFile, slides: &[Slide], position: &[i64], options: &mut Options) {
    let back =
        |from: &[i64], by: &Vector| from.iter().zip(by).map(|(a, b)| a - b).collect::<Vector>();
    for Slide { offsets, directions } in slides {
        let (mut waiting, mut seen) =
            (Vec::from_iter(offsets.iter().map(|it| back(position, it))), BTreeSet::new());
        while let Some(point) = waiting.pop() {
            if point.iter().all(|&coordinate| coordinate >= 0) && seen.insert(point.clone()) {
                waiting.extend(directions.iter().map(|direction| back(&point, direction)));
            }
        }
        options.extend(seen.into_iter().filter(|point| rules.in_domain(point).unwrap()));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn slides_and_the_rest_give_exactly_the_options(
        text in sliding_rules(),
        positions in prop::collection::vec(prop::array::uniform3(prop_oneof![0..5i64, 0..26i64]), 12),
    ) {
        let rules = compiled(&text);
        let Slides { whole, all, rest } = rules.slides().unwrap();
        let positions = positions.iter().map(|position| &position[..rules.columns.len()]);
        for position in positions.filter(|position| rules.in_domain(position).unwrap()) {
            let expected = walked(&rules, rules.moves(position), position);
            for slides in [&whole, &all] {
                let mut found = walked(&rules, rest.iter().copied(), position);
                slide_from(&rules, slides, position, &mut found);
                prop_assert_eq!(&found, &expected, "{:?} in\n{}", position, text);
            }
        }
    }
}
