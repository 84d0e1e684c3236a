//! Random rule files, and random claims of which many are true or off by one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::expr::{Expr, NoTables, Program, Scope, Source};
use crate::table::Table;

/// B and C stand for kinds, and the other capitals for numbers. T may lie beyond what is fitted.
const HEAP_MOVES: [&str; 24] = [
    "B(a - K)",
    "B(a - K)",
    "B(a - K - L)",
    "B(a - K) if a % M == L",
    "B(a - k) for k in K..K + L",
    "B(a - k) for k in {K, M} if (a + k) % M != L",
    "B(a - k) for k in 1..a if k % M == L",
    "B(k) for k in L..a - K",
    "B(a - k) for k in -2..K if k > 0",
    "B(a - K) if a > T",
    "B(a - K) if a != T",
    "B(a - min(K, a % M + 1))",
    "B(a - k * (1 + a % 2)) for k in 1..K",
    "B(a // M) if 0 < a < T",
    "B(a - (a & K)) if a & K",
    "B(a - lowbit(a)) if a > 0",
    "0 if a == K or a % M == L and a > T",
    "B(a - K) + C(L) if a > L + K",
    "B(k) + C(a - k) for k in 1..a - 1",
    "B(a - K) + C(a - M)",
    "sum(B(i) for i in a - K - 1..a - K if i >= L) if a > 0",
    "B(a + 1) if a == T",
    "B(a + K) if a < M",
    "B(a - 1 - abs(2 // (a - T)))",
];

const PAIR_MOVES: [&str; 18] = [
    "(a - K, b)",
    "(a, b - K)",
    "(a - K, b - L)",
    "(a - k, b) for k in 1..a",
    "(a, k) for k in 0..b - 1",
    "(k, b) for k in 0..a - 1\n(a, b) -> (a, b - k) for k in 1..b",
    "(a - k, b) for k in 1..K\n(a, b) -> (a, b - k) for k in 1..M",
    "(a - k, b - k) for k in 1..K",
    "(b, a - K)",
    "(a - K, b + L)",
    "(a - k, b) for k in 1..a if a > b",
    "(a, b - k) for k in 1..b - a",
    "(min(a, b), max(a, b) - K)",
    "(a + 1, b) if a < b",
    "(x, y) for x in a - 1..a for y in b - K..b if x + y < a + b",
    "(a - K, b) if (a + b) % M == L",
    "0 if a == b + L",
    "(a - 1, b) + (0, L) if a > L",
];

const DOMAINS: [&str; 5] = ["a >= K", "a % 5 != L", "a != T", "a <= b", "a + b != M"];

/// Claims that do not describe a whole game.
const SIDE_CLAIMS: [&str; 12] = [
    "g <= M",
    "g <= a + L",
    "P == (g == 0)",
    "a % M != L or not P",
    "a < T or g != K",
    "g != G(NEXT)",
    "G(NEXT) == g or a < T",
    "G(NEXT) xor g < 2**K",
    "not P or G(NEXT) > 0",
    "g * (a % 2) < K + a // M",
    "P or a > L or 1 // (a - K) < 2",
    "P == P or a",
];

/// SplitMix64, so that one number names a case on every machine.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % count as u64) as usize
    }

    pub(crate) fn pick<'a>(&mut self, texts: &[&'a str]) -> &'a str {
        texts[self.below(texts.len())]
    }

    pub(crate) fn numbered(&mut self, text: &str) -> String {
        let numbers = [("K", 1, 3), ("L", 0, 3), ("M", 2, 3), ("T", 3, 70)];
        numbers.iter().fold(text.to_owned(), |text, &(name, least, count)| {
            text.replace(name, &(least + self.below(count)).to_string())
        })
    }

    /// A rule file with the coordinate `a`, or with `a` and `b`.
    pub(crate) fn rules(&mut self) -> String {
        let (head, kinds, moves): (_, &[_], &[_]) = match self.below(5) {
            0 => ("(a)", &["odd", "row"], &HEAP_MOVES),
            1 | 2 => ("(a)", &[""], &HEAP_MOVES),
            _ => ("(a, b)", &[""], &PAIR_MOVES),
        };
        let mut text = String::new();
        for kind in kinds {
            if self.below(5) == 0 {
                let domain = self.pick(&DOMAINS[..if head == "(a)" { 3 } else { 5 }]);
                text += &format!("domain {kind}{head} if {}\n", self.numbered(domain));
            }
            for _ in 0..=self.below(4 - kinds.len()) {
                let rule =
                    self.pick(moves).replace('B', self.pick(kinds)).replace('C', self.pick(kinds));
                text += &format!("{kind}{head} -> {}\n", self.numbered(&rule));
            }
        }
        text
    }

    /// A claim that describes the game as it is on the first half of `table`, if a simple one does.
    /// One in three has a number changed by 1.
    pub(crate) fn law(&mut self, table: &Table, last: i64) -> String {
        let on_outcomes = table.holds_outcomes() || self.below(3) == 0;
        let formula = fit(table, last / 2, on_outcomes).unwrap_or_else(|| self.numbered("a % M"));
        let forms: &[_] = match (on_outcomes, table.holds_outcomes()) {
            (false, _) => &["g == (F)", "(F) - g == 0", "g <= (F) <= g"],
            (true, false) => &["P == ((F) == 0)", "(g > 0) == ((F) != 0)"],
            (true, true) => &["P == ((F) == 0)", "not P if (F) else P"],
        };
        let claim = self.pick(forms).replace('F', &formula);
        if self.below(3) > 0 { claim } else { self.off_by_one(&claim) }
    }

    /// `text` with one digit changed by 1, if it has any.
    pub(crate) fn off_by_one(&mut self, text: &str) -> String {
        let digits: Vec<_> = text.match_indices(|sign: char| sign.is_ascii_digit()).collect();
        let Some(&(at, digit)) = digits.get(self.below(digits.len().max(1))) else {
            return text.to_owned();
        };
        let digit: u8 = digit.parse().unwrap();
        let changed =
            if digit < 2 || digit < 9 && self.below(2) == 0 { digit + 1 } else { digit - 1 };
        format!("{}{changed}{}", &text[..at], &text[at + 1..])
    }

    pub(crate) fn side_claim(&mut self, table: &Table) -> String {
        let next: &[_] = match table.columns().last().unwrap().as_str() {
            "a" if table.columns().len() == 2 => &["a - K", "1 - kind, a + L", "a % 3, a"],
            "a" => &["a - K", "a + K * M", "a // 2", "2 * a"],
            _ => &["a - K, b", "b, a", "a + M, b + M", "min(a, b), L"],
        };
        let is_possible = |claim: &&str| !table.holds_outcomes() || !claim.contains(['g', 'G']);
        let claims: Vec<_> = SIDE_CLAIMS.into_iter().filter(is_possible).collect();
        let claim = self.pick(&claims).replace("NEXT", self.pick(next));
        self.numbered(&claim)
    }

    pub(super) fn filter(&mut self) -> Option<String> {
        let filter = self.pick(&["a % M == L", "P", "a > T", "not P and a != K"]);
        (self.below(4) == 0).then(|| self.numbered(filter))
    }
}

type Compiled = Vec<(String, Program)>;

/// For one coordinate and for two: the terms that a value may follow, and the terms on which its
/// excess over that may depend.
static SHAPES: LazyLock<[[Compiled; 2]; 2]> = LazyLock::new(|| {
    let class = |name, start, period| {
        format!("({name} if {name} < {start} else {start} + {name} % {period})")
    };
    let starts = [0, 3, 9].into_iter();
    let heaps = starts.flat_map(|start| (1..=12).map(move |period| class("a", start, period)));
    let heaps = heaps.chain(["popcount(a) % 2".to_owned(), "bitlen(lowbit(a)) % 2".to_owned()]);
    let pairs = (1..=4).flat_map(|period| {
        [
            format!("(a + b) % {period}"),
            format!("(a - b) % {period} * 2 + (a xor b == 0)"),
            format!("max(-2, min(a - b, 2)) * 4 + min(a, b) % {period}"),
            format!("a % {period} * 4 + b % 2"),
            format!("a % {period} * 4 + b % 3"),
            format!("{} * 6 + {}", class("a", 1, period), class("b", 1, period)),
        ]
    });
    let texts = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
    let compile = |text: String| {
        let source = Source::new("shape", &text);
        let program = Scope::of(["a", "b"]).compile(&Expr::parse(&source).unwrap(), &source);
        (text, program.unwrap())
    };
    [
        [texts(&["0", "a", "a // 2", "a // 3", "a // 3 * 2"]), heaps.collect()],
        [texts(&["0", "a xor b", "a", "b", "a + b", "abs(a - b)"]), pairs.collect()],
    ]
    .map(|shapes| shapes.map(|texts| texts.into_iter().map(compile).collect()))
});

/// A formula for the values of the positions up to `last`, with 1 for N if `on_outcomes`.
fn fit(table: &Table, last: i64, on_outcomes: bool) -> Option<String> {
    let has_kinds = table.columns()[0] == "kind";
    let mut kinds = vec![Vec::new(); 1 + usize::from(has_kinds)];
    for (position, value) in table.iter_positions().zip(table.values.iter()) {
        let (kind, at) = position.split_at(has_kinds.into());
        if at.iter().all(|&at| at <= last) {
            let value = if on_outcomes { value.min(1) } else { value };
            kinds[kind.first().map_or(0, |&it| it as usize)].push((at.to_vec(), value as i64));
        }
    }
    let [trends, keys] = &SHAPES[table.columns().len() - kinds.len()];
    let formula = |entries: &Vec<(Vec<i64>, i64)>| {
        let mut shapes = keys.iter().flat_map(|key| trends.iter().map(move |trend| (trend, key)));
        shapes.find_map(|(trend, key)| {
            let mut excesses = BTreeMap::new();
            for (at, value) in entries {
                let [trend, key] =
                    [trend, key].map(|it| it.1.evaluate(at, &NoTables).unwrap().unwrap());
                (*excesses.entry(key).or_insert(value - trend) == value - trend).then_some(())?;
            }
            let mut keys = BTreeMap::<_, Vec<_>>::new();
            excesses
                .iter()
                .for_each(|(key, excess)| keys.entry(excess).or_default().push(key.to_string()));
            let (last, _) = keys.pop_first()?;
            let branch = |(excess, keys): (_, Vec<_>)| {
                format!("{excess} if {} in {{{}}} else ", key.0, keys.join(", "))
            };
            Some(format!(
                "({}) + ({}{last})",
                trend.0,
                keys.into_iter().map(branch).collect::<String>()
            ))
        })
    };
    Some(kinds.iter().map(formula).collect::<Option<Vec<_>>>()?.join(" if kind == odd else "))
}
