use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use proptest::prelude::*;

use super::*;
use crate::fill::naive::Oracle;
use crate::game::Game;
use crate::nimber::Convention;
use crate::settings::facts::{FactStore, Facts, Known, SavedFact, Subject, VisitFact};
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

/// A checkpoint in memory, with the layers that a run finds there and those that it saves.
#[derive(Default)]
struct Layers {
    found: Vec<Vec<u64>>,
    saved: Mutex<Vec<Vec<u64>>>,
}

impl FactStore for Layers {
    fn identify(&self, _: u64, _: &Subject) {}

    fn read(&self, _: &Subject, visit: &mut VisitFact<'_>) -> Result<()> {
        (0..).zip(&self.found).try_for_each(|(second, position)| {
            visit(SavedFact { position, known: Known::Value(second), work: 0 })
        })
    }

    fn new_list(&self) -> u64 {
        0
    }

    fn save(&self, _: u64, _: &Subject, facts: &Facts<'_>) -> Result<()> {
        self.saved.lock().clear();
        facts(&mut |fact| {
            self.saved.lock().push(fact.position.to_vec());
            Ok(())
        })
    }

    fn discard(&self, _: u64, _: &Subject) {}

    fn interval(&self) -> Duration {
        Duration::MAX
    }
}

#[test]
fn a_run_goes_on_from_any_length_of_the_second_row() {
    let boards = [&[12; 6][..], &[70, 66, 3], &[5, 5, 5, 4, 4, 2, 2, 1]];
    for (rows, convention) in itertools::iproduct!(boards, [Convention::Normal, Convention::Misere])
    {
        let run = |found: &[Vec<u64>]| {
            let store = Arc::new(Layers { found: found.to_vec(), ..Layers::default() });
            let settings = Settings { facts: Some(store.clone()), ..Settings::default() };
            LosingPositions::find(Within::new(rows), convention, &settings).unwrap();
            store.saved.lock().clone()
        };
        let whole = run(&[]);
        assert!(whole.len() > 5);
        (1..whole.len())
            .for_each(|done| assert_eq!(run(&whole[..done]), whole[done..], "{rows:?}"));
    }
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
