//! The simplest formulas that match a probe. They go well beyond the stored terms, because the
//! last operation is solved for and not enumerated.

use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;

use super::conditions::Condition;
use super::terms::{LANES, Lanes, Mask, Terms, combine, fingerprint, mask, operate};
use crate::expr::{Binary, Comparison, Expr};
use crate::pattern::formula::{apply, choice, equal, not};

/// Pairs tried for each stored term, where the last operation has no inverse.
const PAIRS_PER_TERM: usize = 150;

/// The most conditions that `and` and `or` join, and how many are tried in each place.
const MOST_JOINED: usize = 4;
const BREADTH: usize = 3;

/// The most terms kept that agree wherever the target is true.
const MOST_ALIKE: usize = 6;

/// The cheapest formula offered so far.
#[derive(Default)]
struct Best(Option<(usize, Expr)>);

impl Best {
    fn cost(&self) -> usize {
        self.0.as_ref().map_or(usize::MAX, |best| best.0)
    }

    fn offer(&mut self, cost: usize, formula: impl FnOnce() -> Expr) {
        if cost < self.cost() {
            self.0 = Some((cost, formula()));
        }
    }
}

/// A term's values in a few lanes. They lie close together in memory, and rule out nearly every pair.
type Sketch = [i32; SKETCHED];
const SKETCHED: usize = 16;

/// Visits pairs of terms in both orders, cheapest first, while they could beat `best`. It skips those
/// that `may_fit` rules out, given their values in the `sketched` lanes.
fn each_pair(
    terms: &Terms<'_>,
    best: &mut Best,
    sketched: [usize; SKETCHED],
    may_fit: impl Fn(&Sketch, &Sketch) -> bool,
    visit: impl Fn(&mut Best, usize, usize, usize),
) {
    let sketches = terms.lanes.iter().map(|lanes| sketched.map(|lane| lanes[lane])).collect_vec();
    let (mut budget, most) = (terms.len() * PAIRS_PER_TERM, terms.costs[terms.len() - 1]);
    for cost in 0..=2 * most {
        for large_cost in (cost.div_ceil(2)..=cost.min(most)).rev() {
            let smalls = terms.level(cost - large_cost);
            for large in terms.level(large_cost) {
                if budget < smalls.len() || cost + 1 >= best.cost() {
                    return;
                }
                budget -= smalls.len();
                for small in smalls.clone() {
                    for (left, right) in [(large, small), (small, large)] {
                        if may_fit(&sketches[left], &sketches[right]) {
                            visit(best, cost + 1, left, right);
                        }
                    }
                }
            }
        }
    }
}

/// A formula with the values of `target`.
pub(super) fn number(terms: &Terms<'_>, target: &Lanes) -> Option<Expr> {
    if let Some(term) = terms.find(target) {
        return Some(terms.formula(term));
    }
    let mut best = Best::default();
    let join = |operator, left, right| apply(operator, terms.formula(left), terms.formula(right));
    for (right, lanes) in terms.lanes.iter().enumerate() {
        if terms.costs[right] >= best.cost() {
            break;
        }
        use Binary::{Add, Subtract, Xor};
        for (operator, inverse) in [(Add, Subtract), (Subtract, Add), (Xor, Xor)] {
            if terms.allows(operator)
                && let Some(left) = combine(inverse, target, lanes).and_then(|it| terms.find(&it))
            {
                let cost = terms.costs[left] + terms.costs[right] + 1;
                best.offer(cost, || join(operator, left, right));
            }
        }
    }
    // The largest values rule out the most pairs.
    let mut hardest = (0..LANES).rev().sorted_by_key(|&lane| -target[lane]);
    let sketched = std::array::from_fn(|_| hardest.next().expect("a lane"));
    let wanted = sketched.map(|lane| i64::from(target[lane]));
    let may_fit = |left: &Sketch, right: &Sketch| {
        let each = || {
            left.iter()
                .zip(right)
                .zip(wanted)
                .map(|((&a, &b), it)| (i64::from(a), i64::from(b), it))
        };
        each().all(|(a, b, wanted)| a * b == wanted)
            || each().all(|(a, b, wanted)| (0..b).contains(&(a - wanted * b)))
            || each().all(|(a, b, wanted)| {
                (0..b).contains(&wanted)
                    && (a == wanted
                        || (a - wanted).abs() >= b && (a - wanted) as i32 % b as i32 == 0)
            })
    };
    each_pair(terms, &mut best, sketched, may_fit, |best, cost, left, right| {
        for operator in [Binary::Modulo, Binary::Divide, Binary::Multiply] {
            let fits = |lane: usize| {
                let value = operate(operator, terms.lanes[left][lane], terms.lanes[right][lane]);
                value == Some(target[lane].into())
            };
            if terms.may_join(operator, left, right) && (0..LANES).rev().all(fits) {
                best.offer(cost, || join(operator, left, right));
            }
        }
    });
    Some(best.0?.1)
}

/// A condition that is true in just the lanes of `target`.
pub(super) fn truth(terms: &Terms<'_>, conditions: &[Condition], target: Mask) -> Option<Expr> {
    let mut best = joined(terms, conditions, target, Mask::MAX, MOST_JOINED);
    equation(terms, target, &mut best, |equation| equation);
    equation(terms, !target, &mut best, not);
    // True and false lanes take turns, for as long as there are both.
    let of_truth = |truth| (0..LANES).rev().filter(move |lane| target >> lane & 1 == truth);
    let mut mixed = of_truth(0).interleave(of_truth(1));
    let sketched = std::array::from_fn(|_| mixed.next().expect("a lane"));
    let signs = sketched.map(|lane| if target >> lane & 1 == 1 { 1 } else { -1 });
    let may_fit = |low: &Sketch, high: &Sketch| {
        (0..SKETCHED).fold(0, |any, lane| any | ((high[lane] - low[lane]) * signs[lane])) >= 0
    };
    each_pair(terms, &mut best, sketched, may_fit, |best, cost, left, right| {
        let (low, high) = (&terms.lanes[left], &terms.lanes[right]);
        for comparison in [Comparison::Less, Comparison::AtMost] {
            let fits =
                |lane: usize| comparison.holds(low[lane], high[lane]) == (target >> lane & 1 == 1);
            if (0..LANES).rev().all(fits) {
                let compare =
                    || Expr::compare(terms.formula(left), comparison, terms.formula(right));
                best.offer(cost + 1, compare);
            }
        }
    });
    Some(best.0?.1)
}

/// Up to `depth` conditions, joined by `and` and `or`, that match `target` in the lanes of `care`.
fn joined(terms: &Terms<'_>, all: &[Condition], target: Mask, care: Mask, depth: usize) -> Best {
    let mut best = Best::default();
    if let Some(single) = all.iter().find(|condition| (condition.mask ^ target) & care == 0) {
        best.offer(single.cost, || single.formula(terms));
    }
    if depth == 1 {
        return best;
    }
    let simpler = &all[..all.partition_point(|condition| condition.cost < best.cost())];
    let decides = |condition: &&Condition| {
        let covered = condition.mask & care;
        covered != 0 && (covered & target == 0 || covered & !target == 0)
    };
    let mut firsts: Vec<_> = simpler.iter().filter(decides).collect();
    firsts.sort_by_cached_key(|first| {
        5 * first.cost as i64 - i64::from((first.mask & care).count_ones())
    });
    for first in firsts.into_iter().take(BREADTH) {
        if let Best(Some((cost, rest))) = joined(terms, all, target, care & !first.mask, depth - 1)
        {
            let value = Expr::number((first.mask & care & target != 0).into());
            best.offer(first.cost + cost, || choice(true, value, first.formula(terms), rest));
        }
    }
    best
}

/// Looks for two terms that are equal in just the lanes of `target`.
fn equation(terms: &Terms<'_>, target: Mask, best: &mut Best, finish: impl Fn(Expr) -> Expr) {
    let keep: Lanes = std::array::from_fn(|lane| -((target >> lane & 1) as i32));
    let mut alike = HashMap::<u64, Vec<usize>>::new();
    for (left, lanes) in terms.lanes.iter().enumerate() {
        if terms.costs[left] >= best.cost() {
            break;
        }
        let kept = std::array::from_fn(|lane| lanes[lane] & keep[lane]);
        let earlier = alike.entry(fingerprint(&kept)).or_default();
        for &right in earlier.iter() {
            if mask(|lane| lanes[lane] == terms.lanes[right][lane]) == target {
                let cost = terms.costs[left] + terms.costs[right];
                best.offer(cost, || finish(equal(terms.formula(left), terms.formula(right))));
            }
        }
        if earlier.len() < MOST_ALIKE {
            earlier.push(left);
        }
    }
}
