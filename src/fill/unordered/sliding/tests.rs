use proptest::prelude::*;

use super::*;
use crate::fill::PositionSearch;
use crate::fill::unordered::walk_all;
use crate::nimber::Convention;
use crate::rules::Ruleset;
use crate::rules::file::slides::tests::{compiled, sliding_rules};
use crate::table::Bounds;

fn agrees_with_the_walk(text: &str, to: &[u64]) {
    let (rules, settings) = (compiled(text), Settings::default());
    let axes = rules.axes(&Bounds::default().with_to(to.iter().copied())).unwrap();
    let slid = fill(&rules, &axes, &settings).unwrap().expect("the moves slide");
    assert!(
        slid.iter().eq(walk_all(&rules, axes, Convention::Normal, &settings).unwrap().iter()),
        "{text}"
    );
}

#[test]
fn long_lines_with_large_nimbers_are_right() {
    let wythoff = "(x, y) -> (x - k, y) for k in 1..x\n(x, y) -> (x, y - k) for k in 1..y\n\
                   (x, y) -> (x - k, y - k) for k in 1..x\n";
    agrees_with_the_walk(wythoff, &[4, 420]);
    agrees_with_the_walk(wythoff, &[300, 6]);
    agrees_with_the_walk(
        "(x, y) -> (i, j) for i in 0..x for j in 0..y if i + j < x + y",
        &[3, 290],
    );
    agrees_with_the_walk(
        &format!("{wythoff}(x, y) -> (x - 1, k) + (0, y - k) for k in 0..y"),
        &[4, 150],
    );
    agrees_with_the_walk(&format!("{wythoff}(x, y) -> (y, x) if x > y"), &[30, 20]);
    agrees_with_the_walk(
        "(n) -> (n - k) for k in 1..n if k % 3\n(n) -> (n // 2) if n > 0",
        &[4200],
    );
}

#[test]
fn lines_that_do_not_fit_leave_the_table_to_the_walk() {
    let rules = compiled("(x, y) -> (x - k, y) for k in 1..x");
    let axes = rules.axes(&Bounds::default().with_to([1, 999])).unwrap();
    assert!(fill(&rules, &axes, &Settings::default().with_memory(20_000)).unwrap().is_none());
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn sliding_and_walking_agree_with_the_search(
        text in sliding_rules(),
        from in prop_oneof![Just(0), 0..4u64],
        to in prop::array::uniform3(4..12u64),
    ) {
        let (rules, settings) = (compiled(&text), Settings::default());
        let width = rules.columns.len();
        let to = to[..width].iter().map(|&last| if width == 3 { last / 3 + 2 } else { last });
        let bounds = Bounds::default().with_from([from]).with_to(to);
        let (mut search, mut expected) = (PositionSearch::new(&rules, &settings), Vec::new());
        rules.shape(&bounds).unwrap().for_each(&mut |it| expected.push(search.nimber(it).unwrap()));
        let axes = rules.axes(&bounds).unwrap();
        let slid = fill(&rules, &axes, &settings).unwrap();
        prop_assert_eq!(slid.is_some(), walked_moves(&rules, &axes).is_some());
        for values in slid.into_iter().chain([walk_all(&rules, axes, Convention::Normal, &settings).unwrap()]) {
            prop_assert_eq!(&Vec::from_iter(values.iter()), &expected, "{}", text);
        }
    }
}
