//! Whether a sum is in a long list of numbers or of residues, by one automaton and not by one for each.

use std::sync::Arc;

use itertools::Itertools;

use super::term::Case;
use super::{Arithmetic, Decided, Term};
use crate::automata::{DigitTable, Formula, Numeration};

/// Fewer members, or fewer residues, are compared one by one, as a certificate reads best.
const FEWEST_MEMBERS: usize = 8;
const SMALLEST_MODULUS: i64 = 17;

/// The most transitions of the automaton.
const MOST_TRANSITIONS: i128 = 1 << 19;

impl Arithmetic {
    /// That `sum`, or its remainder by `modulus`, is one of `members`. `None` if comparisons are better.
    pub(super) fn sum_among(
        &mut self,
        sum: &Term,
        modulus: Option<i64>,
        members: &[i64],
    ) -> Decided<Option<Formula>> {
        let (Numeration::Base(base), [Case { value, .. }]) = (self.numeration, &sum.cases[..])
        else {
            return Ok(None);
        };
        let members = members.iter().map(|&member| i128::from(member));
        let members = match modulus.map(i128::from) {
            Some(modulus) => members
                .filter(|member| (0..modulus).contains(member))
                .map(|member| (member - value.constant).rem_euclid(modulus))
                .collect_vec(),
            None => members.map(|member| member - value.constant).collect(),
        };
        let factors = value.terms.iter().map(|term| term.1);
        let sizes = factors.clone().chain(members.iter().copied()).map(i128::abs);
        let largest = sizes.chain(modulus.map(i128::from)).max().unwrap_or(0);
        let letters = i128::from(base).saturating_pow(value.terms.len() as u32);
        let is_worthwhile = members.len() >= FEWEST_MEMBERS
            || !members.is_empty() && modulus >= Some(SMALLEST_MODULUS);
        // A change of coordinates can rewrite comparisons, and no table.
        if !is_worthwhile
            || self.recodes
            || value.terms.is_empty()
            || largest.saturating_mul(letters) > MOST_TRANSITIONS
        {
            return Ok(None);
        }
        let factors = factors.map(|factor| factor as i64).collect_vec();
        let members =
            members.into_iter().map(|member| member as i64).sorted_unstable().collect_vec();
        let table = Arc::new(DigitTable::sum_among(base, &factors, modulus, &members));
        self.spend(table.next.len() / 64)?;
        let tracks = value.terms.iter().map(|term| term.0).collect_vec();
        self.closed(Formula::table(&table, &tracks, 1)).map(Some)
    }
}
