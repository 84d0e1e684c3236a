use std::sync::Arc;

use proptest::prelude::*;

use super::relation::Order;
use super::*;
use crate::settings::Settings;
use crate::testing::seeded;

fn solver(numeration: Numeration) -> Solver {
    Solver::new(numeration, 1 << 26, &Settings::default())
}

/// A solver for each way of reading numbers that is tried.
fn solvers() -> Vec<Solver> {
    let orders = |base| {
        [Order::HighFirst, Order::LowFirst].map(|it| solver(Numeration::Base(base)).only(it))
    };
    let others =
        [[1, 1], [2, 1], [2, 2], [3, -1]].map(|it| solver(Numeration::obeying(&it).unwrap()));
    [2, 3].into_iter().flat_map(orders).chain(others).collect()
}

/// A formula in three tracks that brute force can evaluate.
#[derive(Clone, Debug)]
enum Plain {
    Linear([i128; 3], i128, bool),
    Not(Box<Plain>),
    Both(Box<[Plain; 2]>),
    Either(Box<[Plain; 2]>),
    /// For some value of the track up to the bound.
    Exists(usize, i128, Box<Plain>),
    /// With these tracks in the place of the three.
    Renamed([usize; 3], Box<Plain>),
}

impl Plain {
    fn any() -> impl Strategy<Value = Self> {
        let bound = prop_oneof![4 => -6..=6i128, 1 => -90..=90i128];
        let atom = ([-2..=2i128, -2..=2, -1..=1], bound, any::<bool>());
        atom.prop_map(|(a, b, c)| Self::Linear(a, b, c)).prop_recursive(3, 6, 2, |inner| {
            prop_oneof![
                inner.clone().prop_map(|it| Self::Not(it.into())),
                [inner.clone(), inner.clone()].prop_map(|it| Self::Both(it.into())),
                [inner.clone(), inner.clone()].prop_map(|it| Self::Either(it.into())),
                (0..3usize, 0..20i128, inner.clone()).prop_map(|(a, b, c)| Self::Exists(
                    a,
                    b,
                    c.into()
                )),
                ([0..3usize, 0..3, 0..3], inner).prop_map(|(a, b)| Self::Renamed(a, b.into())),
            ]
        })
    }

    fn holds(&self, at: [i128; 3]) -> bool {
        match self {
            Self::Linear(factors, bound, is_equality) => {
                let sum: i128 = factors.iter().zip(at).map(|(a, b)| a * b).sum();
                sum == *bound || !is_equality && sum < *bound
            }
            Self::Not(inner) => !inner.holds(at),
            Self::Both(parts) => parts.iter().all(|part| part.holds(at)),
            Self::Either(parts) => parts.iter().any(|part| part.holds(at)),
            Self::Exists(track, bound, inner) => (0..=*bound).any(|value| {
                inner.holds([0, 1, 2].map(|it| if it == *track { value } else { at[it] }))
            }),
            Self::Renamed(tracks, inner) => inner.holds(tracks.map(|track| at[track])),
        }
    }

    fn formula(&self) -> Formula {
        match self {
            Self::Linear(factors, bound, is_equality) => {
                Formula::linear((0..).zip(*factors), *bound, *is_equality)
            }
            Self::Not(inner) => !inner.formula(),
            Self::Both(parts) => Formula::all(parts.iter().map(Self::formula)),
            Self::Either(parts) => Formula::any(parts.iter().map(Self::formula)),
            Self::Exists(track, bound, inner) => {
                let track = *track as Track;
                Formula::linear([(track, 1)], *bound, false).and(&inner.formula()).exists([track])
            }
            Self::Renamed(tracks, inner) => {
                Predicate::new("inner", "", 3, inner.formula()).of(&tracks.map(|it| it as Track))
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn automata_agree_with_brute_force(
        plain in Plain::any(),
        points in prop::collection::vec([0..60i128, 0..60, 0..8], 40),
    ) {
        for mut solver in solvers() {
            let relation = solver.relation(&plain.formula()).unwrap();
            for point in &points {
                prop_assert_eq!(relation.least(3, point).is_some(), plain.holds(*point), "{:?}", point);
            }
        }
    }
}

#[test]
fn a_hidden_number_may_be_longer_than_all_others() {
    let has_multiple = Formula::linear([(0, 9), (1, -1)], -1000, true).exists([1]);
    for mut solver in solvers() {
        assert_eq!(solver.is_satisfiable(&!&has_multiple), Ok(false));
    }
}

#[test]
fn solutions_are_found_far_out() {
    let huge = 10i128.pow(18);
    let sum = Formula::linear([(0, 1), (1, 1)], huge, true);
    let formula = sum.and(&Formula::linear([(1, 1)], 2, false));
    for mut solver in solvers() {
        assert_eq!(solver.least(&formula, &[0, 1]), Ok(Some(vec![huge - 2, 2])));
        let relation = solver.relation(&formula).unwrap();
        let mut all = relation.solutions(&[1, 0], 10);
        all.sort();
        assert_eq!(all, [[0, huge], [1, huge - 1], [2, huge - 2]]);
        assert_eq!(relation.least(1, &[huge - 1]), Some(1));
    }
}

#[test]
fn tables_mean_the_same_in_both_orders() {
    let table = Arc::new(DigitTable::bitlen(3));
    for order in [Order::HighFirst, Order::LowFirst] {
        let relation = solver(Numeration::BINARY)
            .only(order)
            .relation(&Formula::output(&table, &[0], 1))
            .unwrap();
        for number in 0..300i128 {
            assert_eq!(
                relation.least(1, &[number]),
                Some(i128::from(128 - number.leading_zeros()) % 3)
            );
            assert_eq!(
                table.output(&[number as u128]),
                u64::from(128 - number.leading_zeros()) % 3
            );
        }
    }
}

#[test]
fn the_smaller_adders_are_verified() {
    for factors in [&[1, 1][..], &[2, 1], &[3, 1], &[1, 1, 1], &[3, 2], &[3, -1], &[1, 0, 1]] {
        assert!(Numeration::obeying(factors).unwrap().has_verified_adder(), "{factors:?}");
    }
}

#[test]
fn a_recurrence_needs_a_pisot_root() {
    let weights =
        |factors: &[i64]| Numeration::obeying(factors).map(|it| it.weights()[..7].to_vec());
    assert_eq!(weights(&[1, 1, 1]), Ok(vec![1, 2, 4, 7, 13, 24, 44]));
    assert_eq!(weights(&[3, 2]), Ok(vec![1, 4, 14, 50, 178, 634, 2258]));
    assert_eq!(weights(&[0, 1, 1]), Ok(vec![1, 2, 3, 4, 5, 7, 9]));
    assert!(weights(&[8; 6]).is_ok());
    for factors in [&[1][..], &[1, 3], &[1, 2], &[2, -1], &[0, 2], &[1, 1, 1, -1], &[], &[99, 1]] {
        assert!(weights(factors).is_err(), "{factors:?}");
    }
}

#[test]
fn the_greedy_strings_are_those_of_the_numbers() {
    for factors in [&[1, 1][..], &[2, 1], &[1, 1, 1], &[3, 2], &[3, -1], &[0, 1, 1], &[2, -1, 1]] {
        let numeration = Numeration::obeying(factors).unwrap();
        let (greedy, weights) = (DigitTable::greedy(numeration), numeration.weights());
        let mut ends = vec![0];
        for weight in &weights[1..8] {
            ends = ends
                .iter()
                .flat_map(|&it| &greedy.next[it * greedy.letters()..][..greedy.letters()])
                .map(|&it| it as usize)
                .collect();
            assert_eq!(
                ends.iter().map(|&it| u128::from(greedy.outputs[it])).sum::<u128>(),
                *weight
            );
        }
        assert!((0..weights[7]).all(|number| greedy.output(&[number]) == 1), "{factors:?}");
    }
}

#[test]
fn work_stops_at_the_budget() {
    let multiple = Formula::linear([(0, 1), (1, -100_003)], 0, true).exists([1]);
    let mut solver = Solver::new(Numeration::BINARY, 10_000, &Settings::default());
    assert_eq!(solver.is_satisfiable(&multiple), Err(Stop::OutOfSteps));
    assert!(solver.spent() < 11_000);
}

#[test]
fn work_stops_at_the_memory_limit_and_gives_the_memory_back() {
    let multiple = |factor: i128| Formula::linear([(0, 1), (1, -factor)], 0, true).exists([1]);
    let mut solver =
        Solver::new(Numeration::BINARY, 1 << 30, &Settings::default().with_memory(1 << 20));
    for _ in 0..3 {
        assert_eq!(solver.is_satisfiable(&multiple(100_003)), Err(Stop::OutOfMemory));
        assert_eq!(solver.is_satisfiable(&multiple(101)), Ok(true));
    }
}
