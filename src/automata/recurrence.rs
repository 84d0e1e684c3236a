//! Sequences that obey the recurrence of a numeration's weights.
//!
//! The digits that an automaton has read add V(k) to a sum if k more digits follow, and V is such a
//! sequence. So its first few terms are a state. Where the recurrence has a Pisot root, only finitely
//! many states leave the sum in doubt (Frougny).

use std::array::from_fn;

/// The most terms on which the next one depends.
pub(crate) const LONGEST_RECURRENCE: usize = 6;

/// The first terms of a sequence, as many as determine it, and then zeros.
pub(super) type Terms = [i64; LONGEST_RECURRENCE];

/// The most terms that are computed to see whether a sequence dies away, and how small it must then be.
const FOLLOWED: usize = 20_000;
const VANISHED: f64 = 1e-12;

/// U(k) = `factors[0]`·U(k − 1) + `factors[1]`·U(k − 2) + …, from k = `order` on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recurrence {
    order: usize,
    factors: Terms,
    pub(super) weights: Terms,
    /// Only if a factor is negative.
    growth: Option<Growth>,
}

impl Recurrence {
    /// There must be as many `factors` as `weights`, and a Pisot root if one is negative.
    pub(super) fn new(factors: &[i64], weights: &[i64]) -> Self {
        let padded = |terms: &[i64]| from_fn(|index| terms.get(index).copied().unwrap_or(0));
        let is_signed = factors.iter().any(|&factor| factor < 0);
        let growth = is_signed.then(|| Growth::of(factors).expect("a Pisot root"));
        Self { order: factors.len(), factors: padded(factors), weights: padded(weights), growth }
    }

    /// The sequence that `terms` begin, from its second term on, plus `multiple` times the weights.
    #[inline]
    pub(super) fn shifted(&self, terms: Terms, multiple: i64) -> Terms {
        let earlier = terms[..self.order].iter().rev();
        let next = earlier.zip(self.factors).map(|(term, factor)| term * factor).sum();
        from_fn(|index| {
            let term =
                if index + 1 == self.order { next } else { *terms.get(index + 1).unwrap_or(&0) };
            term + multiple * self.weights[index]
        })
    }

    /// `true` only if every term of the sequence, times `sign`, is at least `multiple` times its weight.
    #[inline]
    pub(super) fn reaches(&self, sign: i64, terms: Terms, multiple: i64) -> bool {
        let excess: Terms = from_fn(|index| sign * terms[index] - multiple * self.weights[index]);
        excess.iter().all(|&term| term >= 0)
            && self.growth.is_none_or(|growth| growth.keeps_sign(&excess[..self.order]))
    }
}

/// How the sequences of a recurrence with a Pisot root β grow.
///
/// The errors W(k + 1) − β·W(k) of such a sequence obey the recurrence of the other roots, and so die
/// away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Growth {
    root: f64,
    /// The sum of the sizes of all errors is at most this times the largest of the first ones.
    spread: f64,
}

impl Growth {
    /// `None` unless one root exceeds 1, and all others lie inside the unit circle.
    pub(super) fn of(factors: &[i64]) -> Option<Self> {
        // Horner's scheme gives the quotient by x − β, and then the polynomial's value.
        let horner = |at: f64| {
            let next = move |value: &mut f64, &factor: &i64| {
                *value = *value * at - factor as f64;
                Some(*value)
            };
            factors.iter().scan(1.0, next).collect::<Vec<_>>()
        };
        let is_below = |at: f64| horner(at)[factors.len() - 1] < 0.0;
        let (mut root, mut above) =
            (1.0, 1.0 + factors.iter().map(|it| it.abs()).sum::<i64>() as f64);
        if !is_below(root) {
            return None;
        }
        for _ in 0..f64::MANTISSA_DIGITS + 8 {
            let middle = f64::midpoint(root, above);
            *(if is_below(middle) { &mut root } else { &mut above }) = middle;
        }
        let (others, mut spread) = (&horner(root)[..factors.len() - 1], 0.0);
        for first in 0..others.len() {
            let mut errors = Vec::from_iter((0..others.len()).map(|it| f64::from(it == first)));
            while !errors[errors.len() - others.len()..].iter().all(|it| it.abs() < VANISHED) {
                if errors.len() > FOLLOWED {
                    return None;
                }
                errors
                    .push(-others.iter().zip(errors.iter().rev()).map(|(a, b)| a * b).sum::<f64>());
            }
            spread += errors.iter().map(|error| error.abs()).sum::<f64>();
        }
        Some(Self { root, spread })
    }

    /// Whether the sequence that begins with `terms` is never negative. W(k) / β^k differs from W(0) by
    /// less than the sum of all errors, and the factor 2 leaves room for rounding.
    fn keeps_sign(self, terms: &[i64]) -> bool {
        let errors =
            terms.windows(2).map(|pair| (pair[1] as f64 - self.root * pair[0] as f64).abs());
        terms[0] as f64 >= 2.0 * self.spread * errors.fold(0.0, f64::max)
    }
}
