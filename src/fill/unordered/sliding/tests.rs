use proptest::prelude::*;

use super::*;
use crate::fill::PositionSearch;
use crate::fill::unordered::walk_all;
use crate::rules::Ruleset;
use crate::rules::file::slides::tests::{WYTHOFF, compiled, sliding_table};
use crate::table::Bounds;

fn agrees_with_the_walk(text: &str, to: &[u64]) {
    let (rules, settings) = (compiled(text), Settings::default());
    let axes = rules.axes(&Bounds::default().with_to(to.iter().copied())).unwrap();
    let slid = fill(&rules, &axes, Wanted::Nimbers, &settings).unwrap().expect("the moves slide");
    let walked = walk_all(&rules, (axes, u64::MAX), Wanted::Nimbers, &settings).unwrap();
    assert!(slid.iter().eq(walked.iter()), "{text}");
}

#[test]
fn long_lines_with_large_nimbers_are_right() {
    for (text, to) in [
        (WYTHOFF, &[4, 420][..]),
        (WYTHOFF, &[300, 6]),
        ("(x, y) -> (i, j) for i in 0..x for j in 0..y if i + j < x + y", &[3, 290]),
        (&format!("{WYTHOFF}(x, y) -> (x - 1, k) + (0, y - k) for k in 0..y"), &[4, 150]),
        (&format!("{WYTHOFF}(x, y) -> (y, x) if x > y"), &[30, 20]),
        ("(n) -> (n - k) for k in 1..n if k % 3\n(n) -> (n // 2) if n > 0", &[4200]),
    ] {
        agrees_with_the_walk(text, to);
    }
}

#[test]
fn lines_that_do_not_fit_leave_the_table_to_the_walk() {
    let rules = compiled("(x, y) -> (x - k, y) for k in 1..x");
    let axes = rules.axes(&Bounds::default().with_to([1, 999])).unwrap();
    assert!(
        fill(&rules, &axes, Wanted::Nimbers, &Settings::default().with_memory(20_000))
            .unwrap()
            .is_none()
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn sliding_and_walking_agree_with_the_search((text, bounds) in sliding_table(12)) {
        let (rules, settings) = (compiled(&text), Settings::default());
        let (mut search, mut expected) = (PositionSearch::new(&rules, &settings), Vec::new());
        rules.shape(&bounds).unwrap().for_each(&mut |it| expected.push(search.nimber(it).unwrap()));
        let axes = rules.axes(&bounds).unwrap();
        let slid = fill(&rules, &axes, Wanted::Nimbers, &settings).unwrap();
        prop_assert_eq!(slid.is_some(), walked_moves(&rules, &axes).is_some());
        for values in slid.into_iter().chain([walk_all(&rules, (axes, u64::MAX), Wanted::Nimbers, &settings).unwrap()]) {
            prop_assert_eq!(&Vec::from_iter(values.iter()), &expected, "{}", text);
        }
    }
}
