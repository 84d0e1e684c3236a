//! The check that an automaton adds.
//!
//! Greedy digit strings in dictionary order are the natural numbers in their order, which defines
//! 0 and the successor without any arithmetic. Addition is then the only function with x + 0 = x
//! and x + (y + 1) = (x + y) + 1.

use std::sync::{Arc, OnceLock};

use super::{DigitTable, Formula, LARGEST_METALLIC, Numeration, Predicate, Solver};
use crate::settings::Settings;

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

/// Whether the adder of the metallic numeration with this `a` obeys the laws of addition.
pub(super) fn adder_is_verified(a: u32) -> bool {
    static VERIFIED: [OnceLock<bool>; LARGEST_METALLIC as usize + 1] =
        [const { OnceLock::new() }; _];
    *VERIFIED[a as usize].get_or_init(|| {
        let numeration = Numeration::Metallic(a);
        let unlimited = Settings::default().with_memory(u64::MAX);
        let mut solver = Solver::unverified(numeration, u64::MAX, &unlimited);
        laws_of_addition(numeration).iter().all(|law| solver.is_satisfiable(&law.1) == Ok(true))
    })
}
