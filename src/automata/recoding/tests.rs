use itertools::iproduct;
use proptest::prelude::*;

use crate::automata::{Formula, Modulus, Numeration, Solver, Stop};
use crate::settings::Settings;

fn solver() -> Solver {
    Solver::new(Numeration::BINARY, 1 << 26, &Settings::default())
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    /// The tracks are a parameter k, two numbers x and y, and a remainder and a quotient that are hidden.
    #[test]
    fn a_comparison_with_a_remainder_has_the_same_solutions(
        (slope, offset) in (-2i128..=2, -3i128..=3),
        factors in [-2i128..=2, -2i128..=2, -2i128..=2],
        bound in -5i128..=5,
        is_equality: bool,
    ) {
        let modulus = Modulus { terms: vec![(0, if slope == 0 { 1 } else { slope })], constant: offset };
        let comparison = Formula::linear([1, 2, 3].into_iter().zip(factors), bound, is_equality);
        let formula = Formula::division(&modulus, 1, 4, 3).and(&comparison).exists([3, 4]);
        let relation = solver().relation(&formula).unwrap();
        for (k, x, y) in iproduct!([0, 1, 2, 3, 7], 0..12, 0..12) {
            let remainder = x % (modulus.terms[0].1 * k + offset).abs().max(1);
            let sum = factors[0] * x + factors[1] * y + factors[2] * remainder;
            prop_assert_eq!(relation.accepts(&[k, x, y]), sum == bound || !is_equality && sum < bound);
        }
    }

    /// The tracks are two exponents and a power.
    #[test]
    fn a_comparison_of_exponents_has_the_same_solutions(
        factors in prop::sample::select(vec![[1, 0], [-1, 0], [1, -1], [-1, 1]]),
        bound in -4i128..=4,
        is_equality: bool,
    ) {
        let comparison = Formula::linear((0..).zip(factors), bound, is_equality);
        let relation = solver().relation(&Formula::power(0, 2).and(&comparison)).unwrap();
        for (i, j, power) in iproduct!(0..6, 0..8, 0..34) {
            let sum = factors[0] * i + factors[1] * j;
            let holds = power == 1 << i && (sum == bound || !is_equality && sum < bound);
            prop_assert_eq!(relation.accepts(&[i, j, power]), holds);
        }
    }
}

#[test]
fn a_solution_comes_back_in_the_first_coordinates() {
    let modulus = Modulus { terms: vec![(0, 1)], constant: 1 };
    let given = [Formula::is(0, 1_000_000_000), Formula::is(2, 3), Formula::is(3, 7)];
    let formula = Formula::all(given).and(&Formula::division(&modulus, 1, 2, 3));
    assert_eq!(solver().least(&formula, &[1]), Ok(Some(vec![3_000_000_010])));
}

#[test]
fn a_number_is_not_compared_with_its_own_quotient() {
    let division = Formula::division(&Modulus { terms: vec![(0, 1)], constant: 0 }, 1, 2, 3);
    let formula = division.and(&Formula::linear([(1, 1), (2, -3)], 0, true));
    assert!(matches!(solver().is_satisfiable(&formula), Err(Stop::Inexpressible(_))));
}
