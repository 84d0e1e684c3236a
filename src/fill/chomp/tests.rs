use proptest::prelude::*;

use super::*;
use crate::fill::naive::Oracle;
use crate::game::Game;
use crate::nimber::Convention;
use crate::table::Bounds;

/// Checks both kernels on every position within `largest`.
fn check(largest: &[i64], convention: Convention) {
    let game = Game::parse(&format!("chomp:{}x{}", largest.len(), largest[0])).unwrap();
    let bounds = Bounds::default().with_to(largest.iter().map(|&len| len as u64));
    let (shape, settings) = (game.rules.shape(&bounds).unwrap(), Settings::default());
    let (within, mut oracle) = (Within::new(largest), Oracle::new(&*game.rules));
    let nimbers = within.nimbers(&*shape, &settings).unwrap();
    let losing = LosingPositions::find(within, convention, &settings).unwrap();
    let (mut expected, mut listed) = (Vec::new(), Vec::new());
    shape.for_each(&mut |position| {
        assert_eq!(
            nimbers.get(shape.rank(position).unwrap()),
            oracle.nimber(position),
            "{position:?}"
        );
        let loses = !oracle.wins(position, convention);
        assert_eq!(losing.loses(position), Some(loses), "{position:?}");
        expected.extend(loses.then(|| position.to_vec()));
    });
    losing.for_each(largest.len(), |position| listed.push(position.to_vec()));
    listed.sort();
    assert_eq!(listed, expected);
    assert_eq!(losing.loses(&[&[largest[0] + 1], &largest[1..]].concat()), None);
}

#[test]
fn sets_of_several_words_are_right() {
    for largest in
        [&[70, 68][..], &[66, 9, 3, 1], &[130, 3, 2, 2, 1], &[200, 2, 1, 1, 1], &[270, 2, 1, 1, 1]]
    {
        check(largest, Convention::Normal);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn chomp_follows_the_definition(mut rows in prop::collection::vec(0..8i64, 1..8), convention: Convention) {
        rows.sort_by(|a, b| b.cmp(a));
        rows[0] = rows[0].max(1);
        check(&rows, convention);
    }
}
