//! Simple comparisons of terms, and the probed positions at which each is true.

use foldhash::HashSet;
use itertools::Itertools;

use super::terms::{LANES, Mask, Terms, mask};
use crate::expr::{Comparison, Expr};
use crate::pattern::formula::{equal, not, number_cost, residue_among};

/// One term in this many is compared with 0, 1 and 2.
const COMPARED_SHARE: usize = 4;

/// The simplest terms are compared with each of their smallest values.
const WITH_EVERY_VALUE: usize = 120;
const VALUES: usize = 24;

/// The very simplest are also tried for sets of residues, by each modulus up to the second number
/// that their values go round so many times.
const WITH_RESIDUES: usize = 24;
const LARGEST_MODULUS: i32 = 12;
const FEWEST_TURNS: i32 = 5;

#[derive(Clone, Copy)]
enum Right {
    Term(usize),
    Number(i32),
    /// A modulus, and a bit for each of the residues.
    Residues(i32, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub(super) mask: Mask,
    pub(super) cost: usize,
    left: usize,
    comparison: Comparison,
    right: Right,
    negated: bool,
}

impl Condition {
    /// The conditions that differ on the probe, simplest first. Each comes with its negation. Sets of
    /// residues are too many to list, so they come only as far as they decide a `target`.
    pub(super) fn all(terms: &Terms<'_>, target: Option<Mask>) -> Vec<Self> {
        let mut found = Vec::new();
        let mut add = |mask, cost, left, comparison, right| {
            found.push(Self { mask, cost, left, comparison, right, negated: false });
        };
        let compared = terms.len().min(WITH_EVERY_VALUE).max(terms.len() / COMPARED_SHARE);
        for left in (0..compared).filter(|&left| !terms.is_number(left)) {
            let (lanes, own) = (&terms.lanes[left], terms.costs[left]);
            let mut numbers = vec![0, 1, 2];
            if left < WITH_EVERY_VALUE {
                numbers = lanes.to_vec();
                numbers.sort_unstable();
                numbers.dedup();
                numbers.truncate(VALUES);
            }
            for number in numbers {
                let cost = own + if number == 0 { 0 } else { number_cost(number.into()) };
                let right = Right::Number(number);
                add(mask(|lane| lanes[lane] == number), cost, left, Comparison::Equal, right);
                add(mask(|lane| lanes[lane] <= number), cost, left, Comparison::AtMost, right);
            }
            let sides = target.into_iter().flat_map(|it| [it, !it]);
            let range = || lanes.iter().minmax().into_option().map_or(0, |(low, high)| high - low);
            let largest =
                if left < WITH_RESIDUES { LARGEST_MODULUS.min(range() / FEWEST_TURNS) } else { 0 };
            for (side, modulus) in sides.cartesian_product(4..=largest) {
                let bit = |lane: usize| 1 << lanes[lane].rem_euclid(modulus);
                let others = (0..LANES).filter(|lane| side >> lane & 1 == 0);
                let residues = !others.map(bit).fold(u32::MAX << modulus, |all, bit| all | bit);
                let listed = residues.count_ones().min(modulus as u32 - residues.count_ones());
                let cost = own + 1 + number_cost(modulus.into()) + 2 * listed as usize;
                let right = Right::Residues(modulus, residues);
                add(mask(|lane| residues & bit(lane) != 0), cost, left, Comparison::Equal, right);
            }
            // The simpler a term is, the more partners it gets.
            let partners = left.min(terms.len() / 2 / (left + 1) + 8);
            for right in (0..partners).filter(|&right| !terms.is_number(right)) {
                let (other, cost) = (&terms.lanes[right], own + terms.costs[right]);
                let same = mask(|lane| lanes[lane] == other[lane]);
                let less = mask(|lane| lanes[lane] < other[lane]);
                add(same, cost, left, Comparison::Equal, Right::Term(right));
                add(less, cost, left, Comparison::Less, Right::Term(right));
                add(less | same, cost, left, Comparison::AtMost, Right::Term(right));
            }
        }
        found.sort_by_key(|condition| condition.cost);
        let mut seen = HashSet::from_iter([0]);
        found.retain(|condition| seen.insert(condition.mask.min(!condition.mask)));
        let negation = |plain: Self| Self { mask: !plain.mask, negated: true, ..plain };
        found.into_iter().flat_map(|plain| [plain, negation(plain)]).collect()
    }

    pub(super) fn formula(&self, terms: &Terms<'_>) -> Expr {
        let left = terms.formula(self.left);
        let is_bit = || terms.lanes[self.left].iter().all(|value| (0..=1).contains(value));
        let plain = match (self.comparison, self.right) {
            (_, Right::Residues(modulus, bits)) => {
                let residues =
                    (0..modulus.into()).filter(|it| (bits >> it & 1 == 1) != self.negated);
                return residue_among(left, modulus.into(), &residues.collect_vec());
            }
            (Comparison::Equal, Right::Number(0)) if self.negated && is_bit() => {
                return equal(left, 1);
            }
            (Comparison::Equal, Right::Term(right))
                if terms.costs[right] == terms.costs[self.left] =>
            {
                equal(terms.formula(right), left)
            }
            (how, Right::Number(number)) => Expr::compare(left, how, Expr::number(number.into())),
            (how, Right::Term(right)) => Expr::compare(left, how, terms.formula(right)),
        };
        if self.negated { not(plain) } else { plain }
    }
}
