//! The check that an automaton adds.
//!
//! Greedy digit strings in dictionary order are the natural numbers in their order, which defines
//! 0 and the successor without any arithmetic. Addition is then the only function with x + 0 = x
//! and x + (y + 1) = (x + y) + 1.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{DigitTable, Formula, Numeration, Predicate, Solver};
use crate::settings::Settings;

/// The steps of one check: some seconds. An adder that needs more is too large to prove anything with.
const MOST_STEPS: u64 = 200_000_000;

/// The sentences that make the solver's `x + y = z` addition, each with its meaning.
pub(super) fn laws_of_addition(numeration: Numeration) -> Vec<(&'static str, Formula)> {
    let order = Arc::new(DigitTable::less(numeration));
    let less = |x, y| Formula::table(&order, &[x, y], 1);
    let sum = |x, y, z| Formula::linear([(x, 1), (y, 1), (z, -1)], 0, true);
    let never = |parts: Vec<Formula>| !Formula::all(parts).for_some_values();
    let between = Formula::all([less(0, 2), less(2, 1)]).exists([2]);
    let next = Formula::all([less(0, 1), !between]);
    let next = Predicate::new("successor", "X1 is the next digit string after X0.", 2, next);
    let is_zero = !less(2, 1).exists([2]);
    let stepped = Formula::all([sum(0, 1, 2), next.of(&[1, 3])]).exists([1]);
    let stepped = Formula::all([stepped, next.of(&[2, 4])]).exists([2]);
    vec![
        ("A sum has one value.", never(vec![sum(0, 1, 2), sum(0, 1, 3), less(2, 3)])),
        ("x + 0 = x.", never(vec![is_zero, !sum(0, 1, 0)])),
        ("x + (y + 1) = (x + y) + 1.", never(vec![stepped, !sum(0, 3, 4)])),
    ]
}

impl Numeration {
    /// Whether its adder obeys the laws of addition. A base needs no such check.
    pub(crate) fn has_verified_adder(self) -> bool {
        static VERIFIED: Mutex<Vec<(Numeration, bool)>> = Mutex::new(Vec::new());
        if let Self::Base(_) = self {
            return true;
        }
        let mut verified = VERIFIED.lock();
        if let Some(known) = verified.iter().find(|known| known.0 == self) {
            return known.1;
        }
        let unlimited = Settings::default().with_memory(u64::MAX);
        let mut solver = Solver::unverified(self, MOST_STEPS, &unlimited);
        let adds =
            laws_of_addition(self).iter().all(|law| solver.is_satisfiable(&law.1) == Ok(true));
        verified.push((self, adds));
        adds
    }
}
