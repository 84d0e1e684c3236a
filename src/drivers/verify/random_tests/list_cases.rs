//! Random pairs of list rules and a claim, of which many are true or nearly so.
//!
//! K, L and M stand for small numbers, and R for a length or an entry that no small table has.

use crate::proof::random_tests::Dice;

const NIM: &str = "[*l, x, *r] -> [*l, k, *r] for k in 0..x - 1";
const HEAPS: &str = "{x, *r} -> {k, *r} for k in 0..x - 1";
const UP_TO: &str = "[*l, x, *r] -> [*l, x - k, *r] for k in 1..m";

/// Rules, whether play is misère, and a claim that is true. `m` is a parameter.
#[rustfmt::skip]
const THEOREMS: [(&str, bool, &str); 32] = [
    ("{x, *r} -> {k, *r} if x >= max(r) for k in 0..x - 1", true, "P == ((sum(x == max(heaps) and x > 0 for x in heaps) xor (max(heaps) <= 1)) % 2 == 0)"),
    ("{x, *r} -> {k, *r} for k in 0..x - 1\n{x, *r} -> {a, x - a, *r} for a in 1..x - 1", false, "g == xor(x + (x % 4 == 3) - (x % 4 == 0 and x > 0) for x in heaps)"),
    ("domain [*l, x, *r] if x <= 1\n[*l, 1, *r] -> [*l, 0, *r]\n[*l, 1, *m_, 1, *r] -> [*l, 0, *m_, 0, *r]", false, "g == sum(heaps) % 3"),
    ("{x, y, *r} -> {*r}", true, "P == (len(heaps) % 4 >= 2)"),
    (NIM, false, "g == xor(heaps) + 0"),
    (NIM, false, "P == (xor(h(i) for i in 1..len(heaps)) == 0)"),
    (NIM, false, "g % 2 == sum(heaps) % 2 and g <= 2 * max(heaps) + 0"),
    (NIM, true, "P == (xor(heaps) == (max(heaps) <= 1))"),
    (HEAPS, true, "P == (xor(heaps) == all(x < 2 for x in heaps) + 0)"),
    (HEAPS, false, "g == xor(x for x in heaps if x > 0)"),
    (UP_TO, false, "g == xor(x % (m + 1) for x in heaps)"),
    (UP_TO, true, "P == (xor(x % (m + 1) for x in heaps) == all(x % (m + 1) <= 1 for x in heaps))"),
    ("{x, *r} -> {x - K, *r}", false, "g == sum(x // K for x in heaps) % 2"),
    ("{x, *r} -> {*r}", false, "g == (len(heaps) + 0) % 2"),
    ("{x, *r} -> {*r}\n{x, y, *r} -> {*r}", true, "P == (len(heaps) % 3 == 1)"),
    ("[x, *r] -> [*r]\n[*l, x] -> [*l]", false, "g == len(heaps) % 2"),
    ("[*l, x, *r] -> [*l] + [*r]", false, "g == len(heaps) % 2 + 0"),
    ("[*l, x, *r] -> [*l, k] + [*r] for k in 0..x - 1", false, "g == xor(heaps)"),
    ("domain {x, *r} if x <= 1\n{1, *r} -> {0, *r}\n{1, 1, *r} -> {0, 0, *r}", false, "g == sum(heaps) % 3"),
    ("{x, *r} -> {k, *r} if x >= max(r) for k in 0..x - 1", false, "P == (sum(x == max(heaps) and x > 0 for x in heaps) % 2 == 0)"),
    ("[x, *r] -> [x - k, *r] for k in 1..x\n[*l, x, y, *r] -> [*l, x + k, y - k, *r] for k in 1..y", false, "g == xor(h(i) for i in 1..len(heaps) if i % 2 == 1)"),
    ("[*l, x] -> [*l, x - k] for k in 1..x\n[*l, x, y, *r] -> [*l, x - k, y + k, *r] for k in 1..x", false, "g == xor(h(len(heaps) - 2 * i) for i in 0..(len(heaps) - 1) // 2)"),
    ("[*l, x, y, *r] -> [*l, x + 1, y - 1, *r]", false, "g == sum((i - 1) * h(i) for i in 1..len(heaps)) % 2"),
    ("[*l, x, y, *r] -> [*l, y, x, *r] if x == 1 and y == 0\ndomain [*l, x, *r] if x <= 1", false, "g <= 1"),
    ("[x, *r] -> [k, *r] for k in 0..x - 1", false, "g == (h(1) if len(heaps) > 0 else 0)"),
    ("[*l, x] -> [*l, k] for k in 0..x - 1\n[x, y, *r] -> [k, y, *r] for k in 0..x - 1", false, "g == (0 if len(heaps) == 0 else h(1) if len(heaps) == 1 else h(1) xor h(len(heaps)))"),
    ("domain [*l, x, *r] if x >= 1\n[x, *r] -> [k, *r] for k in 1..x - 1\n[x, *r] -> [*r]", false, "len(heaps) == 0 or h(1) == 1 or not P"),
    ("domain [*l, x, y, *r] if x >= y\n[*l, x, *r] -> [*l, x - 1, *r]", false, "g == sum(heaps) % 2"),
    ("domain [*l, x, y, *r] if x <= y\n[*l, x, *r] -> [*l, x - 1, *r]", true, "P == (sum(heaps) % 2 == 1)"),
    ("{x, *r} -> {a, x - a, *r} for a in 1..x - 1", false, "g == sum(max(x - 1, 0) for x in heaps) % 2"),
    ("{x, y, *r} -> {x + y, *r}", false, "g == (len(heaps) > 0 and len(heaps) % 2 == 0)"),
    ("domain (p, {*r}) if p <= 1\n(p, {x, *r}) -> (q, {x - k, *r}) for k in 1..x if k % 2 == p for q in 0..1", false, "P == (xor(heaps) <= 1 if p == 0 else xor(heaps) == 0 and all(x % 2 == 0 for x in heaps))"),
];

/// Moves in a list whose order matters. Some never end.
const ORDERED: [&str; 20] = [
    NIM,
    "[*l, x, *r] -> [*l, x - K, *r]",
    "[*l, x, *r] -> [*l, x - k, *r] for k in 1..M",
    "[*l, x, *r] -> [*l, x // 2, *r] if x > 0",
    "[*l, x, *r] -> [*l, *r]",
    "[*l, L, *r] -> [*l, *r]",
    "[*l, x, *r] -> [*r, *l] if x == L",
    "[*l, x, *r] -> [*l]",
    "[*l, x, y, *r] -> [*l, x - 1, y - 1, *r]",
    "[*l, x, y, *r] -> [*l, x xor y, *r]",
    "[*l, x, y, *r] -> [*l, y, x, *r] if x > y",
    "[x, *r] -> [k, *r] for k in 0..x - 1",
    "[*l, x] -> [*l]",
    "[x, *m, y] -> [x - 1, *m, y - 1]",
    "[*l, x, *m, y, *r] -> [*l, x - 1, *m, y - 1, *r]",
    "[*l, x, *r] -> [*l, x - 1, *r] + [*r]",
    "[*l, x, *r] -> [*l, x - 1, L, *r]",
    "[x, *r] -> [*r, x]",
    "[*r] -> 0",
    "[x, *r] -> [y - 1 for y in r if y > 0]",
];

const UNORDERED: [&str; 11] = [
    HEAPS,
    "{x, *r} -> {x - K, *r}",
    "{x, *r} -> {x - k, *r} for k in 1..M",
    "{x, *r} -> {*r}",
    "{x, y, *r} -> {x - 1, y - 1, *r}",
    "{x, y, *r} -> {x, *r} if x == y",
    "{x, y, *r} -> {x - y, y, *r} if y > 0",
    "{x, y, z, *r} -> {x + y - z, *r}",
    "{x, *r} -> {k, k, *r} for k in 0..x - 1",
    "{x, *r} -> {x - 1} + {*r}",
    "{x, y} -> {x}",
];

const DOMAINS: [[&str; 4]; 2] = [
    [
        "domain {x, *r} if x <= M",
        "domain {x, *r} if x != K",
        "domain {*r} if sum(r) % 3 != K",
        "domain {x, y, *r} if x != y",
    ],
    [
        "domain [*l, x, *r] if x >= 1",
        "domain [*l, x, y, *r] if x < y",
        "domain [*l, x, y, *r] if x >= y",
        "domain [*l, x] if x != L",
    ],
];

/// Conditions that no small table meets.
const RARE: [&str; 7] = [
    "len(heaps) >= R",
    "len(heaps) == R",
    "max(heaps) == R",
    "sum(heaps) == R",
    "sum(e == 1 for e in heaps) >= R - 2",
    "len(heaps) > 2 and xor(heaps) == R - 3",
    "len(heaps) > 2 and min(heaps) == 1",
];

const CONDITIONS: [&str; 4] =
    ["len(heaps) % 2 == 0", "max(heaps) <= M", "sum(heaps) % 2 == 1", "any(e == L for e in heaps)"];

/// The last five read the order.
const FOLDS: [&str; 14] = [
    "xor(heaps)",
    "len(heaps) % M",
    "sum(heaps) % M",
    "sum(x - K for x in heaps) % 2",
    "xor(x % M for x in heaps)",
    "xor(x // K % 2 for x in heaps)",
    "any(x > L for x in heaps)",
    "min(max(heaps), K)",
    "sum(x == min(heaps) for x in heaps) % 2",
    "xor(h(i) for i in 1..len(heaps) if i % M == 1)",
    "sum(h(i) > h(i + 1) for i in 1..len(heaps) - 1) % 2",
    "(h(1) if len(heaps) > 0 else 0)",
    "(h(len(heaps) - 1) % 2 if len(heaps) > 1 else 0)",
    "xor(h(i) for i in 2..len(heaps) if (len(heaps) - i) % 2 == 0)",
];

#[derive(Debug)]
pub(super) struct Pair {
    pub(super) rules: String,
    pub(super) is_misere: bool,
    /// `None` for one that is to be guessed from a small table.
    pub(super) claim: Option<String>,
    pub(super) filter: Option<String>,
}

fn rare(dice: &mut Dice) -> String {
    let condition = dice.pick(&RARE);
    condition.replace('R', &(4 + dice.below(4)).to_string())
}

fn one_move(dice: &mut Dice, is_ordered: bool) -> String {
    let line = dice.pick(if is_ordered { &ORDERED } else { &UNORDERED });
    dice.numbered(line)
}

/// The rules of a game without numbers beside its list.
pub(super) fn rules(dice: &mut Dice) -> String {
    let (is_ordered, mut lines) = (dice.below(3) > 0, Vec::new());
    if dice.below(4) == 0 {
        lines.push(dice.pick(&DOMAINS[usize::from(is_ordered)]).to_owned());
    }
    for _ in 0..1 + dice.below(5) / 3 {
        let line = one_move(dice, is_ordered);
        lines.push(if dice.below(6) == 0 {
            format!("{line} if {}", dice.pick(&CONDITIONS))
        } else {
            line
        });
    }
    dice.numbered(&lines.join("\n"))
}

impl Pair {
    pub(super) fn random(dice: &mut Dice) -> Self {
        let mut pair = if dice.below(2) == 0 { Self::theorem(dice) } else { Self::any(dice) };
        let (is_ordered, has_number) = (pair.rules.contains('['), pair.rules.contains("(p,"));
        match (dice.below(8), &mut pair.claim) {
            (0, _) if !has_number => {
                pair.rules += &format!("\n{} if {}", one_move(dice, is_ordered), rare(dice))
            }
            (1, _) => pair.rules += &format!(" if not ({})", rare(dice)),
            (2, Some(claim)) => *claim = format!("({claim}) != ({})", rare(dice)),
            (3, Some(claim)) => {
                *claim = claim.replacen(
                    dice.pick(&["0", "1", "2", "<="]),
                    dice.pick(&["1", "2", "3"]),
                    1,
                )
            }
            (4, _) => {
                pair.filter = Some(if dice.below(2) == 0 {
                    rare(dice)
                } else {
                    dice.pick(&CONDITIONS).to_owned()
                })
            }
            _ => {}
        }
        pair.filter = pair.filter.map(|it| dice.numbered(&it));
        pair
    }

    fn theorem(dice: &mut Dice) -> Self {
        let (rules, is_misere, claim) = THEOREMS[dice.below(THEOREMS.len())];
        let both = dice.numbered(&format!("param m = 2\n{rules}@{claim}"));
        let (rules, claim) = both.split_once('@').unwrap();
        Self {
            rules: rules.into(),
            is_misere: is_misere != (dice.below(12) == 0),
            claim: Some(claim.into()),
            filter: None,
        }
    }

    fn any(dice: &mut Dice) -> Self {
        let (rules, is_misere) = (rules(dice), dice.below(4) == 0);
        let folds = &FOLDS[..if rules.contains('[') { 14 } else { 9 }];
        let claim = match dice.below(5) {
            0 if !is_misere => Some(format!("g == {}", dice.pick(folds))),
            1 => Some(format!(
                "P == ({} == {})",
                dice.pick(folds),
                dice.pick(&["0", "1", folds[1], folds[6]])
            )),
            _ => None,
        };
        Self { rules, is_misere, claim: claim.map(|it| dice.numbered(&it)), filter: None }
    }
}
