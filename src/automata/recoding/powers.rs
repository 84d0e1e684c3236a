//! The atoms of a formula, where some numbers i are held as 2^i.
//!
//! Such numbers can be compared with constants, and with one another plus a constant.

use std::sync::{Arc, LazyLock};

use crate::automata::budget::Stop;
use crate::automata::formula::Constraint;
use crate::automata::{DigitTable, Formula, Numeration, Track};

pub(super) const OUT_OF_REACH: Stop = Stop::Inexpressible(
    "an exponent or a `bitlen` that is used in any other way than to compare it with another, plus a \
     constant",
);

/// The largest exponent of a constant, and of a factor. A factor takes about as many states.
const LARGEST_CONSTANT: i128 = 118;
const LARGEST_FACTOR: i128 = 16;

static LOWEST_ONE: LazyLock<Arc<DigitTable>> =
    LazyLock::new(|| DigitTable::lowest_term(Numeration::BINARY).into());

/// Says that `track` holds a power of 2.
pub(super) fn is_power(track: Track) -> Formula {
    Formula::table(&LOWEST_ONE, &[track, track], 1).and(&!Formula::is(track, 0))
}

/// The `constraint` on the exponents whose powers are on `tracks`.
pub(super) fn linear(constraint: &Constraint, tracks: &[Track]) -> Result<Formula, Stop> {
    let Constraint { ref coefficients, bound, is_equality } = *constraint;
    let power = |exponent: i128, largest: i128| match exponent {
        ..0 => Ok(1),
        _ if exponent > largest => Err(Stop::TooLarge),
        _ => Ok(1 << exponent),
    };
    let (terms, bound) = match (&coefficients[..], tracks) {
        // A constraint that no natural number meets, or that all do, is a constant and no atom.
        (&[sign], &[track]) => (vec![(track, sign)], sign * power(sign * bound, LARGEST_CONSTANT)?),
        (&[1, -1], &[low, high]) | (&[-1, 1], &[high, low]) => {
            let [left, right] = [-bound, bound].map(|it| power(it, LARGEST_FACTOR));
            (vec![(low, left?), (high, -right?)], 0)
        }
        _ => return Err(OUT_OF_REACH),
    };
    Ok(Formula::linear(terms, bound, is_equality))
}
