//! Bounded turning: where a move spans at most so many coins, each value follows from that many.

use super::period::{Proof, check};
use super::{Target, Theorem};
use crate::table::Packed;

pub(super) fn prove(values: &Packed, target: Target, span: u64) -> Option<Proof> {
    let (pattern, checked) =
        check(values, target, span, false, |start, _| start..start.max(1) + span)?;
    let argument = format!(
        "{checked} The coins of a move lie within {span} adjacent ones, so each later \
                     value follows from the {span} before it, and the equality carries on for ever."
    );
    Some(Proof { pattern, theorem: Theorem::BoundedTurning, argument })
}
