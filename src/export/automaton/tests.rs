use proptest::prelude::*;

use super::letters::words;
use super::svg::lay_out;
use crate::automata::Numeration;
use crate::laws::automata::{Automaton, Meaning, State};
use crate::pattern::learn::Reading;

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn words_cover_exactly_their_letters(base in 2..4u32, chosen in prop::collection::vec(0..5u8, 27)) {
        let reading = Reading::high_first(Numeration::Base(base), 3);
        let letters: Vec<_> = (0..reading.letters()).filter(|&letter| chosen[letter] > 0).collect();
        let words = words(reading, &letters);
        let covers = |word: &String, letter| {
            word.chars().zip(reading.digits(letter)).all(|(sign, digit)| sign == '*' || sign.to_digit(10) == Some(digit as u32))
        };
        let covered = (0..reading.letters()).filter(|&letter| words.iter().any(|word| covers(word, letter)));
        prop_assert_eq!(covered.collect::<Vec<_>>(), letters);
    }

    #[test]
    fn nothing_in_a_layout_overlaps(arrows in prop::collection::btree_map((0..12usize, 0..12usize), 1..27usize, 30)) {
        let depth = |state: usize| (state + 1).ilog2();
        let mut states = vec![State { output: None, next: Vec::new() }; 12];
        (1..12).for_each(|state| states[(state - 1) / 2].next.push((state, vec![0])));
        for ((from, to), letters) in arrows.into_iter().filter(|((from, to), _)| depth(*to) <= depth(*from) + 1) {
            states[from].next.push((to, (0..letters).step_by(2).collect()));
        }
        let (reading, starts) = (Reading::high_first(Numeration::Base(3), 3), vec![(String::new(), 0)]);
        let automaton = Automaton { reading, meaning: Meaning::Losing, tracks: Vec::new(), starts, states };
        let (graph, size) = lay_out(&automaton, &mut String::new());
        let boxes: Vec<_> = graph.iter_nodes().map(|node| graph.pos(node).bbox(false)).collect();
        for (index, (start, end)) in boxes.iter().enumerate() {
            prop_assert!(start.x.min(start.y) > -0.01 && end.x <= size.x && end.y <= size.y);
            for other in &boxes[..index] {
                let is_beside = end.x < other.0.x || other.1.x < start.x;
                prop_assert!(is_beside || end.y < other.0.y || other.1.y < start.y);
            }
        }
    }
}
