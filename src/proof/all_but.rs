//! All-but subtraction: where every large removal is allowed, the values repeat with a saltus.

use super::period::{Proof, check};
use super::{Target, Theorem};
use crate::table::Packed;

pub(super) fn prove(values: &Packed, target: Target, largest_excluded: u64) -> Option<Proof> {
    let state = 2 * largest_excluded + 1;
    let (pattern, checked) = check(values, target, state, true, |start, _| start..start + state)?;
    let argument = format!(
        "{checked} Every removal above {largest_excluded} is allowed, so each later \
                     value follows from the {state} before it and rises with them, and the \
                     equality carries on for ever."
    );
    Some(Proof { pattern, theorem: Theorem::AllButSubtraction, argument })
}
