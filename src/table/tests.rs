//! Every shape ranks densely, in table order.

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// The positions by rank, having checked that ranking and stepping agree with unranking.
pub(crate) fn positions(shape: &dyn Shape) -> Vec<Vec<i64>> {
    let unrank = |rank| {
        let position = shape.position(rank);
        assert_eq!(shape.rank(&position), Some(rank));
        position
    };
    let all: Vec<_> = (0..shape.len()).map(unrank).collect();
    for (rank, pair) in (0..).zip(all.windows(2)) {
        let (mut earlier, mut later) = (pair[1].clone(), pair[0].clone());
        shape.step(rank, false, &mut earlier);
        shape.step(rank + 1, true, &mut later);
        assert_eq!([earlier, later], pair);
    }
    let mut listed = Vec::new();
    shape.for_each(&mut |position| listed.push(position.to_vec()));
    assert_eq!(listed, all);
    all
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn ascending_and_descending_positions_are_those_of_the_box(
        axes in prop::collection::vec((0..5i64, 1..7u64).prop_map(|(first, len)| Axis { first, len }), 1..5),
        ascends: bool,
    ) {
        let columns = vec![String::new(); axes.len()];
        let shape: &dyn Shape = match ascends {
            true => &Ascending::new(columns.clone(), &axes).unwrap(),
            false => &Descending::new(columns.clone(), axes.clone()).unwrap(),
        };
        let all = positions(&Cuboid::new(columns, axes).unwrap());
        prop_assert!(all.is_sorted());
        let (legal, illegal): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|position| position.is_sorted_by(|a, b| (a < b) == ascends));
        prop_assert_eq!(positions(shape), legal);
        prop_assert!(illegal.iter().all(|position| shape.rank(position).is_none()));
    }

    #[test]
    fn overwriting_spares_the_other_values(
        width in 1..20u32, start in 0..3000usize, values in prop::collection::vec(0..2u32, 0..100)
    ) {
        let mut expected = vec![1; 2500];
        let mut packed: Packed = expected.iter().copied().collect();
        packed.widen(width);
        packed.overwrite(start as u64, &values);
        expected.resize(expected.len().max(start + values.len()), 0);
        expected.splice(start..start + values.len(), values.iter().map(|&value| value.into()));
        prop_assert_eq!(packed.iter().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_kind_may_be_empty() {
    let axes = [("a", 1, 0), ("b", 0, 2), ("c", 0, 0), ("d", 5, 1)];
    let named = axes.map(|(name, first, len)| (name.to_owned(), Axis { first, len }));
    assert_eq!(positions(&*Stacked::of_kinds(named.into_iter())), [[1, 0], [1, 1], [3, 5]]);
}
