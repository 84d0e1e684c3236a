//! Finite subtraction: where no move removes more than k, each value follows from the k before it.

use super::period::{Proof, check};
use super::{Target, Theorem};
use crate::table::Packed;

pub(super) fn prove(values: &Packed, target: Target, k: u64) -> Option<Proof> {
    let (pattern, checked) = check(values, target, k, false, |start, _| start..start + k)?;
    let argument = format!(
        "{checked} No move removes more than {k}, so each later value follows from \
                     the {k} before it, and the equality carries on for ever."
    );
    Some(Proof { pattern, theorem: Theorem::FiniteSubtraction, argument })
}
