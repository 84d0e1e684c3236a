use proptest::prelude::*;

use super::*;
use crate::fill::naive::by_rounds;

fn graph() -> impl Strategy<Value = Vec<Vec<usize>>> {
    // Most moves lead down, so that values grow, and some lead anywhere.
    let options = prop::collection::vec((0..14usize, 0..6u8), 0..6);
    prop::collection::vec(options, 14).prop_map(|all| {
        let of = |(from, options): (usize, Vec<(usize, u8)>)| {
            let to =
                |(to, kind): (usize, u8)| if kind == 0 { Some(to) } else { to.checked_rem(from) };
            options.into_iter().filter_map(to).collect()
        };
        all.into_iter().enumerate().map(of).collect()
    })
}

fn adjacency(moves: &[Vec<usize>]) -> Adjacency {
    let mut all = Adjacency::default();
    for options in moves {
        all.extend(&[options.len() as u32], &options.iter().map(|&it| it as u32).collect_vec());
    }
    all
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn outcomes_and_remoteness_follow_the_definition(moves in graph(), convention: Convention) {
        let graph = adjacency(&moves);
        let solved = Retrograde::under(convention, &graph, &Settings::default()).unwrap();
        let found = (0..moves.len()).map(|it| (solved.outcome(&graph, it), solved.remoteness(&graph, it)));
        prop_assert_eq!(found.collect_vec(), by_rounds(&moves, convention));
    }

    #[test]
    fn a_value_says_who_wins_beside_each_nim_heap(moves in graph()) {
        const HEAPS: usize = 8;
        let graph = adjacency(&moves);
        let solved = Retrograde::nimbers(&graph, &Settings::default()).unwrap();
        let sums = (0..moves.len()).cartesian_product(0..HEAPS);
        let options = |(position, heap): (usize, usize)| {
            moves[position].iter().map(|to| to * HEAPS + heap).chain(position * HEAPS..position * HEAPS + heap).collect()
        };
        let expected = by_rounds(&sums.clone().map(options).collect_vec(), Convention::Normal);
        for ((position, heap), (outcome, _)) in sums.zip(expected) {
            let value = solved.nimber(&graph, position) ^ GeneralisedNimber::Finite(Nimber(heap as u64));
            prop_assert_eq!(value.outcome(), outcome);
            prop_assert!(heap > 0 || solved.outcome(&graph, position) == outcome);
        }
    }
}
