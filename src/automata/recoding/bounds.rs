//! Which numbers a formula keeps below a small multiple of the modulus. Those need no quotient.

use std::collections::BTreeMap;

use super::terms;
use crate::automata::diagram::Map;
use crate::automata::formula::{Constraint, Form};
use crate::automata::{Formula, Modulus, Track};

/// A larger bound would make too many cases of each comparison.
const LARGEST: Bound = Bound { moduli: 8, constant: 16 };

/// How often the bounds from the parts of a conjunction are passed around among them.
const ROUNDS: usize = 4;

/// A multiple of the modulus plus a constant. The order is that for large moduli.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bound {
    pub(super) moduli: i128,
    pub(super) constant: i128,
}

impl Bound {
    pub(super) const MODULUS: Self = Self { moduli: 1, constant: 0 };
    pub(super) const REMAINDER: Self = Self { moduli: 1, constant: -1 };

    pub(super) fn constant(constant: i128) -> Self {
        Self { moduli: 0, constant }
    }

    /// This plus `factor` times `other`.
    pub(super) fn plus(self, factor: i128, other: Self) -> Self {
        let add = |own: i128, other: i128| own.saturating_add(factor.saturating_mul(other));
        Self {
            moduli: add(self.moduli, other.moduli),
            constant: add(self.constant, other.constant),
        }
    }

    /// A bound on x, where this is one on `factor`·x.
    fn over(self, factor: i128) -> Self {
        let moduli = self.moduli.div_euclid(factor) + i128::from(self.moduli % factor != 0);
        Self { moduli, constant: self.constant.div_euclid(factor) }
    }

    fn covering(self, other: Self) -> Self {
        Self { moduli: self.moduli.max(other.moduli), constant: self.constant.max(other.constant) }
    }
}

/// An upper bound on each of some tracks.
pub(super) type Bounds = BTreeMap<Track, Bound>;

#[derive(Clone)]
pub(super) struct BoundFinder {
    modulus: Modulus,
    /// By identity. The formula is kept so that no other can take its address.
    known: Map<(usize, Bounds), (Formula, Bounds)>,
}

impl BoundFinder {
    pub(super) fn new(modulus: &Modulus) -> Self {
        Self { modulus: modulus.clone(), known: Map::default() }
    }

    /// Bounds on the free tracks of `formula` that hold wherever it and the `given` bounds do.
    pub(super) fn implied(&mut self, formula: &Formula, given: &Bounds) -> Bounds {
        let own = formula.free().iter().filter_map(|track| Some((*track, *given.get(track)?)));
        let key = (formula.identity(), own.collect::<Bounds>());
        if let Some((_, bounds)) = self.known.get(&key) {
            return bounds.clone();
        }
        let mut bounds = key.1.clone();
        self.narrow(formula, &mut bounds);
        self.known.insert(key, (formula.clone(), bounds.clone()));
        bounds
    }

    fn narrow(&mut self, formula: &Formula, bounds: &mut Bounds) {
        match formula.form() {
            Form::Linear(Constraint { coefficients, bound, is_equality }) => {
                for sign in [1, -1].into_iter().take(1 + usize::from(*is_equality)) {
                    at_most(
                        terms(formula, coefficients).map(|it| (it.0, sign * it.1)),
                        sign * bound,
                        bounds,
                    );
                }
            }
            Form::Not(inner) => {
                if let Form::Linear(Constraint { coefficients, bound, is_equality: false }) =
                    inner.form()
                {
                    at_most(terms(inner, coefficients).map(|it| (it.0, -it.1)), -bound - 1, bounds);
                }
            }
            Form::Division(modulus, [dividend, quotient, remainder]) => {
                let size = bounds.get(dividend).copied();
                tighten(bounds, size.map(|it| (*remainder, it)));
                // A quotient by another modulus gets no bound, which would tie it to this one.
                if *modulus == self.modulus {
                    let most = size.map(|it| Bound::constant(it.moduli + it.constant.max(-1)));
                    tighten(bounds, most.map(|it| (*quotient, it)));
                    tighten(bounds, [(*remainder, Bound::REMAINDER)]);
                }
            }
            Form::All(parts) => {
                for _ in 0..ROUNDS {
                    let before = bounds.clone();
                    for part in parts {
                        let implied = self.implied(part, bounds);
                        tighten(bounds, implied);
                    }
                    if *bounds == before {
                        break;
                    }
                }
            }
            Form::Any(parts) => {
                let each: Vec<_> = parts.iter().map(|part| self.implied(part, bounds)).collect();
                let in_all = |&track: &Track| {
                    let mut each = each.iter().map(|bounds| bounds.get(&track).copied());
                    let first = each.next()??;
                    Some((track, each.try_fold(first, |all, own| Some(all.covering(own?)))?))
                };
                tighten(bounds, formula.free().iter().filter_map(in_all));
            }
            Form::Exists(hidden, body) => {
                let implied = self.implied(body, bounds);
                tighten(bounds, implied.into_iter().filter(|it| !hidden.contains(&it.0)));
            }
            Form::Call(predicate, arguments) => {
                let given = predicate.formals.iter().zip(arguments);
                let given = given.filter_map(|(&formal, it)| Some((formal, *bounds.get(it)?)));
                let implied = self.implied(&predicate.body, &given.collect()).into_iter();
                tighten(bounds, implied.map(|it| (predicate.argument(arguments, it.0), it.1)));
            }
            Form::Constant(_) | Form::Bitwise(..) | Form::Table(..) | Form::Power(_) => {}
        }
    }
}

/// Adds what follows from Σ `terms` ≤ `limit`, since no track is negative.
fn at_most(terms: impl Iterator<Item = (Track, i128)> + Clone, limit: i128, bounds: &mut Bounds) {
    let mut subtracted = terms.clone().filter(|term| term.1 < 0);
    let room = subtracted.try_fold(Bound::constant(limit), |room, (track, coefficient)| {
        Some(room.plus(-coefficient, *bounds.get(&track)?))
    });
    if let Some(room) = room.filter(|it| it.moduli.max(it.constant) >> 112 <= 0) {
        tighten(bounds, terms.filter(|term| term.1 > 0).map(|it| (it.0, room.over(it.1))));
    }
}

fn tighten(bounds: &mut Bounds, found: impl IntoIterator<Item = (Track, Bound)>) {
    for (track, bound) in found {
        if bound.moduli <= LARGEST.moduli && bound.constant <= LARGEST.constant {
            // A weaker bound holds too, and fewer different ones make fewer different formulas.
            let bound = Bound { constant: bound.constant.max(-bound.moduli.min(1)), ..bound };
            bounds.entry(track).and_modify(|own| *own = bound.min(*own)).or_insert(bound);
        }
    }
}
