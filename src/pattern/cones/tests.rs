use itertools::iproduct;
use proptest::prelude::*;

use super::lattice::{Lattice, plus};
use super::*;
use crate::expr::{NoTables, Scope, Source};
use crate::testing::seeded;

fn names(count: usize) -> Vec<String> {
    ["x", "y", "z"][..count].iter().map(|&name| name.to_owned()).collect()
}

fn function(formula: &str, names: &[String]) -> impl Fn(&[i64]) -> i64 + use<> {
    let source = Source::new("formula", formula);
    let program = Scope::of(names).compile(&Expr::parse(&source).unwrap(), &source).unwrap();
    move |point| program.evaluate(point, &NoTables).unwrap().unwrap()
}

fn points(width: usize, side: i64) -> impl Iterator<Item = Vec<i64>> {
    let depth = if width == 3 { side } else { 1 };
    iproduct!(0..side, 0..side, 0..depth).map(move |(x, y, z)| [x, y, z][..width].to_vec())
}

fn cones_of(formula: &str, width: usize, side: i64) -> Option<Cones> {
    let (value, mut cube) =
        (function(formula, &names(width)), Cube::new(&vec![None; width], side as u64));
    points(width, side).for_each(|point| cube.set(&point, value(&point) as u8));
    Cones::find(&cube, &names(width), true)
}

/// Both the whole formula and the list of regions must give `formula`, far beyond the table.
fn assert_found(formula: &str, width: usize, side: i64) -> Cones {
    let (cones, names) = (cones_of(formula, width, side).expect(formula), names(width));
    let (wanted, whole) =
        (function(formula, &names), function(&cones.formula().to_string(), &names));
    let regions = cones.regions();
    let regions: Vec<_> = regions
        .iter()
        .map(|it| (function(&it.region, &names), function(&it.formula, &names)))
        .collect();
    for point in points(width, 2 * side) {
        let own: Vec<_> = regions.iter().filter(|region| region.0(&point) == 1).collect();
        let exception = cones.exceptions().find(|it| it.0 == point).map(|it| it.1 as i64);
        assert_eq!(own.len(), 1, "{formula} at {point:?}");
        let found = [whole(&point), exception.unwrap_or_else(|| own[0].1(&point))];
        assert_eq!(found, [wanted(&point); 2], "{formula} at {point:?}");
    }
    cones
}

#[test]
fn finds_cones_seams_and_exceptions() {
    let law = "3 if x == 2 and y == 5 else (x + y) % 3 if 2*x > 3*y + 4 else \
               x // 3 % 2 if 2*x >= 3*y else (x % 2 + y % 4) % 3";
    let cones = assert_found(law, 2, 90);
    assert_eq!(
        cones.regions().iter().map(|it| it.is_seam).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_eq!(cones.exceptions().collect::<Vec<_>>(), [(&[2, 5][..], 3)]);
    assert_found("min(x, y // 2, z) % 2", 3, 36);
}

#[test]
fn finds_none_in_curves_or_digits() {
    for formula in ["x*x < 50*y", "x & y == 0"] {
        assert_eq!(cones_of(formula, 2, 90), None, "{formula}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn keys_tell_cosets_apart(vectors in prop::collection::vec(prop::array::uniform3(-6i64..=6), 0..4)) {
        let lattice = Lattice::of(vectors.clone());
        let given: Vec<_> = vectors.iter().map(|vector| vector.to_vec()).collect();
        let echelon = crate::rules::file::linear::Lattice::of(&given, 3).unwrap();
        let near = iproduct!(-2..=2, -2..=2, -2..=2).map(Vector::from);
        let sum = vectors.iter().fold([0; 3], |sum, &vector| plus(sum, 1, vector));
        for point in near.map(|offset| plus(sum, 1, offset)) {
            let is_member = lattice.keys.iter().all(|key| key.at(point) == 0);
            prop_assert_eq!(is_member, echelon.solve(&point).is_some());
        }
    }
}
